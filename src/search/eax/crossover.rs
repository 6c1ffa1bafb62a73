//! Improves tour A from tour B: A takes B's edges along an AB-cycle, and the subtours that result are joined.

use super::ab_cycles::{AbCycles, gain, relinks};
use super::diversity::Diversity;
use super::joins::Joiner;
use super::member::{Member, Parent, Relink, Scratch};
use super::subtours::Subtours;
use crate::Rng;
use crate::circuit::{Circuit, Cost, Length};

/// A takes the best child out of each *brood* of this many cycles. More choose better, and converge later.
const BROOD: usize = 30;
/// Joining takes time by the node, so a child with two subtours larger than this is given up.
const LARGEST_JOINED: u32 = 10_000;

/// What a change to A gains in length, and loses in the population's entropy.
#[derive(Clone, Copy, Default)]
struct Worth {
    gain: Cost,
    loss: i64,
}

impl Worth {
    fn score(self) -> f64 {
        self.gain as f64 / (self.loss as f64).max(1e-3)
    }
}

pub(super) struct Crossover<'a> {
    circuit: &'a Circuit<'a>,
    /// In the same units as the Lin-Kernighan search's.
    pub work: u64,
    cycles: AbCycles,
    subtours: Subtours,
    joiner: Joiner<'a>,
    /// The gaining cycles of a brood, each with its score and worth before any subtours are joined.
    brood: Vec<(f64, Worth, usize)>,
    child: Vec<Relink>,
    best_child: Vec<Relink>,
    scratch: Scratch,
}

impl<'a> Crossover<'a> {
    pub fn new(circuit: &'a Circuit<'a>, joiner: Joiner<'a>) -> Self {
        Self {
            circuit,
            work: 0,
            cycles: AbCycles::default(),
            subtours: Subtours::default(),
            joiner,
            brood: Vec::new(),
            child: Vec::new(),
            best_child: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Gives `a` the best child of each brood, and returns all the changes made.
    ///
    /// With one child for each pair of parents, as in the paper, the time to converge would grow with the square of the size.
    pub fn cross(&mut self, a: &mut Member, b: &Parent, diversity: &Diversity, rng: &mut Rng) -> Vec<Relink> {
        let (mut cycles, mut made) = (std::mem::take(&mut self.cycles), Vec::new());
        let count = cycles.find(&a.links, &b.links, rng);
        self.work += (a.links.len() / 32 + cycles.edge_count() / 2) as u64;
        let broods = count.div_ceil(BROOD);
        for brood in 0..broods {
            self.rank_brood(&cycles, count * brood / broods..count * (brood + 1) / broods, diversity);
            let gain = self.choose_child(a, b.length, &cycles, diversity);
            if gain > 0 {
                a.change(&self.best_child, gain.into(), &mut self.scratch);
                made.extend(&self.best_child);
            }
        }
        self.cycles = cycles;
        made
    }

    fn rank_brood(&mut self, cycles: &AbCycles, brood: std::ops::Range<usize>, diversity: &Diversity) {
        self.brood.clear();
        for index in brood {
            let cycle = cycles.get(index);
            let gain = gain(self.circuit, cycle);
            if gain > 0 {
                let worth = Worth { gain, loss: diversity.loss(cycle) };
                self.brood.push((worth.score(), worth, index));
            }
        }
        self.brood.sort_unstable_by(|one, other| other.0.total_cmp(&one.0).then(one.2.cmp(&other.2)));
    }

    /// Fills `best_child` with the one that gains the most for the diversity that it costs, and returns its gain.
    fn choose_child(&mut self, a: &mut Member, b_length: Length, cycles: &AbCycles, diversity: &Diversity) -> Cost {
        let mut best = Worth::default();
        for at in 0..self.brood.len() {
            let (score, worth, index) = self.brood[at];
            // Joining seldom raises a score.
            if score <= best.score() {
                break;
            }
            // A child as long as B is most likely B itself, and would add nothing.
            if let Some(worth) = self.make_child(a, cycles.get(index), worth, diversity)
                && worth.score() > best.score()
                && a.length - Length::from(worth.gain) != b_length
            {
                best = worth;
                std::mem::swap(&mut self.child, &mut self.best_child);
            }
        }
        best.gain
    }

    /// Fills `child`, and leaves `a` as it was. `None` if joining its subtours would use up its gain.
    fn make_child(&mut self, a: &mut Member, cycle: &[u32], mut worth: Worth, diversity: &Diversity) -> Option<Worth> {
        let subtours = self.subtours.find(a, std::iter::once(cycle))?;
        self.work += cycle.len() as u64;
        self.child.clear();
        self.child.extend(relinks(cycle));
        let mut applied = 0;
        let joined = (1..subtours).try_for_each(|_| {
            let nodes = self.subtours.smallest(a, LARGEST_JOINED)?;
            self.work += 8 + nodes.len() as u64 / 4;
            self.child[applied..].iter().for_each(|relink| relink.apply(&mut a.links));
            applied = self.child.len();
            let join = self.joiner.best(&a.links, nodes, -worth.gain)?;
            self.subtours.merge(a, [join.cycle[0], join.cycle[3]]);
            self.child.extend(relinks(&join.cycle));
            worth = Worth { gain: worth.gain + join.gain, loss: worth.loss + diversity.loss(&join.cycle) };
            Some(())
        });
        self.child[..applied].iter().rev().for_each(|relink| relink.inverse().apply(&mut a.links));
        joined.map(|()| worth)
    }
}
