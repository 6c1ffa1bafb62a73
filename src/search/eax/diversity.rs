//! The entropy of the population's edges, which selection tries to keep.

use super::member::{Member, Relink};

pub(super) struct Diversity {
    /// By node: each higher node that members link it to, and how many do.
    counts: Vec<Vec<(u32, u32)>>,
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
        let mut diversity = Self { counts: vec![Vec::new(); members[0].links.len()], gains };
        for (node, links) in members.iter().flat_map(|member| (0..).zip(&member.links)) {
            links.iter().for_each(|&link| diversity.add(node, link, 1));
        }
        diversity
    }

    /// About how much entropy is lost if a member makes these changes.
    pub fn loss(&self, relinks: &[Relink]) -> i64 {
        let loss = |&Relink { node, old, new }: &Relink| {
            let count = |link| {
                self.counts[node as usize].iter().find(|entry| entry.0 == link).map_or(0, |entry| entry.1 as usize)
            };
            let dropped = if node < old { self.gains[count(old).saturating_sub(1)] } else { 0 };
            dropped - if node < new { self.gains[count(new)] } else { 0 }
        };
        relinks.iter().map(loss).sum()
    }

    pub fn record(&mut self, relinks: &[Relink]) {
        for &Relink { node, old, new } in relinks {
            self.add(node, old, -1);
            self.add(node, new, 1);
        }
    }

    fn add(&mut self, node: u32, link: u32, change: i32) {
        if node < link {
            let counts = &mut self.counts[node as usize];
            match counts.iter_mut().find(|entry| entry.0 == link) {
                Some((_, count)) => *count = count.wrapping_add_signed(change),
                None => counts.push((link, 1)),
            }
        }
    }
}
