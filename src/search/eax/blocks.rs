//! Sets of AB-cycles that gain together, though each alone would break the tour.
//!
//! A large population stops gaining while its members still differ, because what is left are such *blocks*.

use std::cmp::Reverse;

use super::ab_cycles::{AbCycles, gain, relinks};
use super::member::{Member, Parent, Scratch};
use super::subtours::Subtours;
use crate::Rng;
use crate::circuit::{Circuit, Cost};

/// Blocks grow from this many of the best cycles. Each looks at all the others, so more would take quadratic time.
const MOST_SEEDS: usize = 100;
/// A block grows to at most this many cycles.
const MOST_CYCLES: usize = 16;
/// It takes the best of this many cycles that touch two of its subtours. More find no more blocks.
const CHOICES: usize = 4;

pub(super) struct Block {
    gain: Cost,
    cycles: Vec<Vec<u32>>,
}

#[derive(Default)]
pub(super) struct BlockFinder {
    /// In the same units as the Lin-Kernighan search's.
    pub work: u64,
    cycles: AbCycles,
    subtours: Subtours,
}

impl BlockFinder {
    /// Grows a block from each gaining cycle between `a` and `b`, and returns those that leave one shorter tour.
    pub fn find(
        &mut self,
        circuit: &Circuit,
        a: &Member,
        b: &Parent,
        rng: &mut Rng,
        interrupted: impl Fn() -> bool,
    ) -> Vec<Block> {
        let count = self.cycles.find(&a.links, &b.links, rng);
        let mut ranked: Vec<_> = (0..count).map(|index| (gain(circuit, self.cycles.get(index)), index)).collect();
        ranked.sort_by_key(|&(gain, _)| Reverse(gain));
        let seeds = ranked.iter().take(MOST_SEEDS).take_while(|&&(gain, _)| gain > 0 && !interrupted());
        seeds.filter_map(|&seed| self.grow(a, seed, &ranked)).collect()
    }

    /// Adds cycles that bridge subtours until there is one. On the way the block may lose as much as its seed gains.
    fn grow(&mut self, a: &Member, (seed_gain, seed): (Cost, usize), ranked: &[(Cost, usize)]) -> Option<Block> {
        let Self { work, cycles, subtours } = self;
        let (mut chosen, mut gain) = (vec![seed], seed_gain);
        while subtours.find(a, chosen.iter().map(|&index| cycles.get(index)))? > 1 {
            let open = ranked.iter().take_while(|&&(more, _)| gain + more > -seed_gain && chosen.len() < MOST_CYCLES);
            let is_bridge = |&(_, index): &(Cost, usize)| {
                *work += 1;
                !chosen.contains(&index) && subtours.is_bridge(a, cycles.get(index))
            };
            let bridges: Vec<_> = open.copied().filter(is_bridge).take(CHOICES).collect();
            let (more, bridge) = bridges.into_iter().min_by_key(|(_, bridge)| {
                subtours.find(a, chosen.iter().chain([bridge]).map(|&index| cycles.get(index)))
            })?;
            chosen.push(bridge);
            gain += more;
        }
        (gain > 0).then(|| Block { gain, cycles: chosen.iter().map(|&index| cycles.get(index).to_vec()).collect() })
    }

    /// Gives `a` each of `blocks` that still fits it, the best first, and says whether any did.
    pub fn apply(&mut self, a: &mut Member, mut blocks: Vec<Block>) -> bool {
        let (before, scratch) = (a.length, &mut Scratch::default());
        blocks.sort_by_key(|block| Reverse(block.gain));
        for Block { gain, cycles } in blocks {
            if self.subtours.find(a, cycles.iter().map(Vec::as_slice)) == Some(1) {
                a.change(&cycles.iter().flat_map(|cycle| relinks(cycle)).collect::<Vec<_>>(), gain.into(), scratch);
            }
        }
        a.length < before
    }
}
