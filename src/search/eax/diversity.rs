//! The entropy of the population's edges, which selection tries to keep.

use super::ab_cycles::swaps;
use super::member::{Member, Relink};

/// The edges to higher nodes that are counted at a node. The rare ones beyond these count as new.
const SLOTS: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tally {
    links: [u32; SLOTS],
    counts: [u32; SLOTS],
}

pub(super) struct Diversity {
    /// By node: higher nodes that members link it to, and how many do.
    tallies: Vec<Tally>,
    /// By count: the entropy that an edge gains when one more member takes it.
    /// Whole numbers, so that the last bit of a platform's logarithm decides nothing.
    gains: Vec<i64>,
}

impl Diversity {
    pub fn new(members: &[Member]) -> Self {
        let entropy = |count: usize| {
            let share = count as f64 / members.len() as f64;
            if count == 0 { 0 } else { (-share * share.ln() * 1e6).round() as i64 }
        };
        let gains = (0..=members.len()).map(|count| entropy(count + 1) - entropy(count)).collect();
        let mut diversity = Self { tallies: vec![Tally::default(); members[0].links.len()], gains };
        for (node, links) in members.iter().flat_map(|member| (0..).zip(&member.links)) {
            links.iter().for_each(|&link| diversity.add(node, link, 1));
        }
        diversity
    }

    #[inline(always)]
    fn count(&self, [a, b]: [u32; 2]) -> usize {
        let (Tally { links, counts }, link) = (&self.tallies[a.min(b) as usize], a.max(b));
        (0..SLOTS).map(|slot| counts[slot] & u32::from(links[slot] == link).wrapping_neg()).sum::<u32>() as usize
    }

    /// About how much entropy is lost if a member changes along an alternating cycle.
    pub fn loss(&self, cycle: &[u32]) -> i64 {
        let loss = |[dropped, taken]: [[u32; 2]; 2]| {
            self.gains[self.count(dropped).saturating_sub(1)] - self.gains[self.count(taken)]
        };
        swaps(cycle).map(loss).sum()
    }

    pub fn record(&mut self, relinks: &[Relink]) {
        for &Relink { node, old, new } in relinks {
            self.add(node, old, -1);
            self.add(node, new, 1);
        }
    }

    fn add(&mut self, node: u32, link: u32, change: i32) {
        if node < link {
            let Tally { links, counts } = &mut self.tallies[node as usize];
            let known = links.iter().position(|&known| known == link);
            if let Some(slot) = known.or_else(|| counts.iter().position(|&count| count == 0)) {
                (links[slot], counts[slot]) = (link, counts[slot].saturating_add_signed(change));
            }
        }
    }
}
