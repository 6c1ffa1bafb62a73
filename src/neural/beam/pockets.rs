//! Finds groups of unvisited stops that a route has cut off from the rest.

use super::legs::Legs;
use super::visited::Visited;

/// Legs up to this price hold stops together. Higher finds fewer pockets, and takes longer.
const JOINING_PRICE: f32 = 3.0;
/// A group with more stops than this is not explored to its end. Higher finds larger pockets, and takes longer.
const LARGEST_POCKET: usize = 32;

pub(super) struct Pockets {
    /// For each stop, the last flood that reached it.
    reached_by: Vec<u64>,
    floods: u64,
    queue: Vec<u32>,
    seeds: Vec<u32>,
}

/// How a flood ended.
enum Group {
    /// It is joined to an earlier group, or to all the stops that matter.
    Joined,
    Large,
    /// All of it was found, and it has this many stops.
    Closed(usize),
}

impl Pockets {
    pub fn new(count: usize) -> Self {
        Self { reached_by: vec![0; count], floods: 0, queue: Vec::new(), seeds: Vec::new() }
    }

    /// How many groups of two or more stops are cut off from the rest, now that `stop` is visited.
    pub fn count(&mut self, legs: &Legs, visited: Visited, stop: u32) -> usize {
        self.seeds.clear();
        self.seeds.extend(joined(legs, visited, stop));
        if self.seeds.len() < 2 {
            return 0;
        }
        let first_flood = self.floods + 1;
        let (mut pockets, mut found_the_rest) = (0_usize, false);
        for seed in 0..self.seeds.len() {
            if self.reached_by[self.seeds[seed] as usize] < first_flood {
                match self.flood(legs, visited, self.seeds[seed], first_flood) {
                    Group::Large => found_the_rest = true,
                    Group::Closed(2..) => pockets += 1,
                    Group::Closed(_) | Group::Joined => {}
                }
            }
        }
        pockets.saturating_sub(usize::from(!found_the_rest))
    }

    fn flood(&mut self, legs: &Legs, visited: Visited, seed: u32, first_flood: u64) -> Group {
        self.floods += 1;
        self.reached_by[seed as usize] = self.floods;
        self.queue.clear();
        self.queue.push(seed);
        let mut other_seeds = self.seeds.len() - 1;
        let mut expanded = 0;
        while let Some(&stop) = self.queue.get(expanded) {
            if self.queue.len() > LARGEST_POCKET {
                return Group::Large;
            }
            expanded += 1;
            for next in joined(legs, visited, stop) {
                let earlier = std::mem::replace(&mut self.reached_by[next as usize], self.floods);
                if earlier == self.floods {
                    continue;
                }
                other_seeds -= usize::from(self.seeds.contains(&next));
                if earlier >= first_flood || other_seeds == 0 {
                    return Group::Joined;
                }
                self.queue.push(next);
            }
        }
        Group::Closed(self.queue.len())
    }
}

/// The unvisited stops that a likely leg joins to `stop`.
fn joined(legs: &Legs, visited: Visited, stop: u32) -> impl Iterator<Item = u32> {
    let likely = legs.from(stop).iter().take_while(|leg| leg.price < JOINING_PRICE);
    likely.map(|leg| leg.to).filter(move |&to| !visited.contains(to))
}
