//! One tour of the population.

use crate::circuit::{Length, cycle};

/// At `node`, the link to `old` becomes a link to `new`. An edge changes at both its ends.
#[derive(Clone, Copy)]
pub(super) struct Relink {
    pub node: u32,
    pub old: u32,
    pub new: u32,
}

impl Relink {
    pub fn apply(self, links: &mut [[u32; 2]]) {
        let links = &mut links[self.node as usize];
        let kept = links[0] ^ links[1] ^ self.old;
        *links = [kept.min(self.new), kept.max(self.new)];
    }

    pub fn inverse(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

pub(super) struct Member {
    /// By node, its two neighbours, the lower first.
    pub links: Vec<[u32; 2]>,
    pub order: Vec<u32>,
    /// Each node's index in `order`.
    pub positions: Vec<u32>,
    pub length: Length,
}

/// What other members see of one.
pub(super) struct Parent {
    pub links: Vec<[u32; 2]>,
    pub length: Length,
}

impl Parent {
    pub fn of(member: &Member) -> Self {
        Self { links: member.links.clone(), length: member.length }
    }

    /// Catches up with a member that has made these changes.
    pub fn follow(&mut self, relinks: &[Relink], length: Length) {
        relinks.iter().for_each(|relink| relink.apply(&mut self.links));
        self.length = length;
    }
}

/// Buffers for [`Member::change`].
#[derive(Default)]
pub(super) struct Scratch {
    cuts: Vec<u32>,
    /// Stretches that move: where to, and how many nodes of `moved`.
    moves: Vec<[usize; 2]>,
    moved: Vec<u32>,
}

impl Member {
    pub fn new(order: Vec<u32>, length: Length) -> Self {
        let (mut links, mut positions) = (vec![[0; 2]; order.len()], vec![0; order.len()]);
        let mut before = order[order.len() - 1];
        for (position, [node, after]) in (0..).zip(cycle(&order)) {
            (links[node as usize], positions[node as usize]) = ([before.min(after), before.max(after)], position);
            before = node;
        }
        Self { links, order, positions, length }
    }

    /// The position that follows an edge of the tour, if `order` has that edge.
    #[inline(always)]
    pub fn cut_at(&self, [a, b]: [u32; 2]) -> Option<u32> {
        let (a, b) = (self.positions[a as usize], self.positions[b as usize]);
        match a.abs_diff(b) {
            1 => Some(a.max(b)),
            apart => (apart as usize == self.order.len() - 1).then_some(0),
        }
    }

    /// Makes changes that leave one tour, shorter by `gain`. The longest unchanged stretch keeps its positions.
    pub fn change(&mut self, relinks: &[Relink], gain: Length, Scratch { cuts, moves, moved }: &mut Scratch) {
        relinks.iter().for_each(|relink| relink.apply(&mut self.links));
        self.length -= gain;
        let count = self.order.len();
        cuts.clear();
        cuts.extend(relinks.iter().filter_map(|relink| self.cut_at([relink.node, relink.old])));
        cuts.sort_unstable();
        cuts.dedup();
        cuts.push(cuts[0] + count as u32);
        let wrap = |position: usize| if position >= count { position - count } else { position };
        let longest = cuts.array_windows().max_by_key(|[start, end]| end - start).expect("a change cuts an edge");
        let (mut placed, mut to) = ((longest[1] - longest[0]) as usize, wrap(longest[1] as usize));
        let [mut inside, mut exit] = [2, 1].map(|back| self.order[(to + count - back) % count]);
        if placed == 1 {
            inside = self.links[exit as usize][0];
        }
        while placed < count {
            let entry = self.links[exit as usize][0] ^ self.links[exit as usize][1] ^ inside;
            let position = self.positions[entry as usize];
            let position = if position < cuts[0] { position + count as u32 } else { position };
            let stretch = cuts.partition_point(|&cut| cut <= position);
            let (start, end) = (cuts[stretch - 1] as usize, cuts[stretch] as usize);
            let forwards = position as usize == start;
            if !forwards || wrap(start) != to {
                let first = moved.len();
                moved.extend(&self.order[start.min(count)..end.min(count)]);
                moved.extend(&self.order[start.max(count) - count..end.max(count) - count]);
                if !forwards {
                    moved[first..].reverse();
                }
                moves.push([to, end - start]);
            }
            let at = |position| self.order[wrap(position)];
            (inside, exit) = match end - start {
                1 => (exit, entry),
                _ if forwards => (at(end - 2), at(end - 1)),
                _ => (at(start + 1), at(start)),
            };
            (placed, to) = (placed + end - start, wrap(to + end - start));
        }
        let mut nodes = &moved[..];
        for [to, size] in moves.drain(..) {
            for (to, size) in [(to, size.min(count - to)), (0, size.saturating_sub(count - to))] {
                let run = nodes.split_off(..size).expect("each move has its nodes");
                self.order[to..to + size].copy_from_slice(run);
                run.iter().zip(to as u32..).for_each(|(&node, position)| self.positions[node as usize] = position);
            }
        }
        moved.clear();
        debug_assert!(cycle(&self.order).all(|[a, b]| self.links[a as usize].contains(&b)));
    }
}
