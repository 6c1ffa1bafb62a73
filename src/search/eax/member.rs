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
        links[usize::from(links[1] == self.old)] = self.new;
    }

    pub fn inverse(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

pub(super) struct Member {
    pub links: Vec<[u32; 2]>,
    pub order: Vec<u32>,
    /// Each node's index in `order`.
    pub positions: Vec<u32>,
    pub length: Length,
}

impl Member {
    pub fn new(order: Vec<u32>, length: Length) -> Self {
        let mut links = vec![[0; 2]; order.len()];
        for [a, b] in cycle(&order) {
            (links[a as usize][1], links[b as usize][0]) = (b, a);
        }
        let mut member = Self { links, positions: vec![0; order.len()], order, length };
        member.renumber();
        member
    }

    /// Makes changes that leave one tour, shorter by `gain`.
    pub fn change(&mut self, relinks: &[Relink], gain: Length) {
        relinks.iter().for_each(|relink| relink.apply(&mut self.links));
        self.length -= gain;
        self.renumber();
    }

    fn renumber(&mut self) {
        self.order.clear();
        self.order.extend(walk(&self.links, 0));
        debug_assert_eq!(self.order.len(), self.links.len());
        (0..).zip(&self.order).for_each(|(position, &node)| self.positions[node as usize] = position);
    }
}

/// The nodes of the loop through `first`.
pub(super) fn walk(links: &[[u32; 2]], first: u32) -> impl Iterator<Item = u32> {
    let step = move |&(previous, node): &(u32, u32)| {
        let [one, other] = links[node as usize];
        Some((node, one ^ other ^ previous)).filter(|&(_, next)| next != first)
    };
    std::iter::successors(Some((links[first as usize][0], first)), step).map(|(_, node)| node)
}
