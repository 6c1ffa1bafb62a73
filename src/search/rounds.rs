//! The plan of the search: how long it kicks, and how large each population is.
//!
//! A population pays only once it converges, and how near the optimum it ends depends on its size. So sizes grow.

use super::budget::Budget;
use super::ranking::{Ranking, Scope};
use crate::circuit::{Circuit, Length};
use crate::error::check_memory;

/// The first kicks' work for each node. It takes most tours within 1% of the optimum.
const FIRST_KICKS: f64 = 150.0;
/// A large population is long in showing a gain, so the kicks before it take at least this share of its work.
const FIRST_KICK_SHARE: f64 = 0.2;
/// Below this many nodes a population is so quick that the first kicks are cut in proportion.
const NODES_FOR_FIRST_KICKS: f64 = 200.0;
/// A population's best tour gets this share of its work in kicks, which find edges that no member had.
const KICK_SHARE: f64 = 0.3;
/// In a smaller problem kicks find nothing that a population has missed.
const FEWEST_NODES_KICKED: usize = 25;
/// A member of n nodes takes about this times n log₂ n work, from its founding to convergence.
const MEMBER_WORK: f64 = 3.6;
/// The first population's size. Larger ones end nearer the optimum, and take longer in proportion.
const FIRST_MEMBERS: usize = 12;
/// A larger problem has less luck, so its first has a member for this many nodes, up to twice as many.
const NODES_PER_FIRST_MEMBER: usize = 250;
/// A smaller population converges before it finds anything.
const FEWEST_MEMBERS: usize = 6;
/// Several fresh populations of this size do better than one larger.
const MOST_MEMBERS: usize = 500;
/// Each population is this many times the last. Faster growth overshoots a target more, slower repeats more work.
const GROWTH: f64 = 1.6;
/// A population's members hold at most this many nodes in all.
const MOST_NODES_HELD: usize = 1 << 24;
/// For each node: a member's arrays and the order of its founder, and all else that a round needs.
const BYTES_PER_MEMBER: usize = 28;
const BYTES_PER_ROUND: usize = 800;
/// Beyond this many nodes, the steps of a round that cannot be interrupted would delay a cancel too long.
const MOST_NODES_EVOLVED: usize = 150_000;
/// The same for finding more edges than the first stage had.
const MOST_NODES_WIDENED: usize = 40_000;
/// The candidates for each node, round by round. More are slower, and miss fewer edges of drilling patterns.
const WIDTHS: [usize; 3] = [6, 8, 10];
/// The ascent's steps, by the rounds since one gained. More rank no better, and a change lets in edges that were missed.
const STEPS: [usize; 4] = [30, 30, 8, 0];
/// With one-way costs an ascent misleads more often than it helps.
const ONE_WAY_STEPS: [usize; 4] = [0, 0, 8, 30];
/// After this many rounds with no gain, every other one leaves out the best tour, which may be what misleads them.
const ROUNDS_TO_BE_STUCK: usize = 3;

/// Kicks, then a population.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// The work of the kicks.
    pub kicks: f64,
    pub members: usize,
    pub ends_the_work: bool,
    /// How many of the last round's founders it takes over.
    pub founders_kept: usize,
    pub width: usize,
    pub scope: Scope,
    pub has_leader: bool,
}

pub(super) struct Rounds<'a> {
    circuit: &'a Circuit<'a>,
    count: usize,
    /// The last round, with the best length and the work spent when its population began.
    last: Option<(Round, Length, f64)>,
    without_gain: usize,
}

impl<'a> Rounds<'a> {
    pub fn new(circuit: &'a Circuit<'a>) -> Self {
        Self { circuit, count: 0, last: None, without_gain: 0 }
    }

    /// The next round, no larger than there is work and memory left for.
    pub fn next(&self, budget: &Budget) -> Option<Round> {
        let count = self.circuit.node_count();
        let (nodes, last_members) = (count as f64, self.last.map_or(0, |(last, ..)| last.members));
        let usual_work = MEMBER_WORK * f64::from(count.ilog2()) * nodes;
        let (kicks, member_work, wanted) = match self.last {
            None => {
                let members = (count / NODES_PER_FIRST_MEMBER).clamp(FIRST_MEMBERS, 2 * FIRST_MEMBERS);
                let share = (nodes / NODES_FOR_FIRST_KICKS).min(1.0);
                let kicks = (FIRST_KICKS * nodes).max(FIRST_KICK_SHARE * usual_work * members as f64);
                (kicks * share * share, usual_work, members)
            }
            Some((.., spent)) => {
                let (work, members) = (budget.spent() - spent, last_members as f64);
                (KICK_SHARE * work, usual_work.max(work / members), (GROWTH * members) as usize)
            }
        };
        let left = budget.left() - kicks - Ranking::work(self.circuit);
        let affordable = (left / (member_work * (1.0 + KICK_SHARE))) as usize;
        // With too little left for a larger round after it, a round takes all.
        let is_last = (affordable as f64) < (1.0 + GROWTH) * wanted as f64;
        let most = MOST_MEMBERS.min(MOST_NODES_HELD / count);
        let members = if is_last { affordable } else { wanted }.min(most);
        let steps = if self.circuit.is_one_way() { ONE_WAY_STEPS } else { STEPS };
        let fits = || check_memory(count, BYTES_PER_ROUND + members * BYTES_PER_MEMBER).is_ok();
        (members >= FEWEST_MEMBERS.max(last_members / 2) && count <= MOST_NODES_EVOLVED && fits()).then(|| Round {
            kicks,
            members,
            ends_the_work: is_last && budget.is_all_work(),
            founders_kept: if last_members == most { 0 } else { members - 1 },
            width: WIDTHS[self.count.min(WIDTHS.len() - 1)],
            scope: Scope {
                is_wide: self.count > 0 && count <= MOST_NODES_WIDENED,
                steps: steps[self.without_gain % steps.len()],
            },
            has_leader: self.without_gain < ROUNDS_TO_BE_STUCK || self.count.is_multiple_of(2),
        })
    }

    /// The work at which the kicks end when no round follows.
    pub fn last_kicks(&self, budget: &Budget) -> f64 {
        let is_tiny = self.circuit.node_count() < FEWEST_NODES_KICKED && !self.circuit.is_restricted();
        if is_tiny && self.count > 0 && budget.is_all_work() { 0.0 } else { f64::INFINITY }
    }

    /// Whether only the guess at the machine's pace, which is low, rules out a first round within the time limit.
    pub fn needs_pace(&self, budget: &Budget) -> bool {
        !budget.is_all_work() && self.circuit.node_count() <= MOST_NODES_EVOLVED && self.next(budget).is_none()
    }

    /// Notes that the population of `round` begins, and the `best` length so far.
    pub fn begin(&mut self, round: Round, best: Length, budget: &Budget) {
        let has_gained = self.last.is_none_or(|(_, before, _)| best < before);
        self.without_gain = if has_gained { 0 } else { self.without_gain + 1 };
        (self.count, self.last) = (self.count + 1, Some((round, best, budget.spent())));
    }
}
