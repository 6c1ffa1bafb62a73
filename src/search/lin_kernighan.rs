//! Lin-Kernighan moves (Lin and Kernighan 1973) whose steps include Or-opt (Or 1976).
//!
//! A move cuts a tour edge at its *anchor*, which leaves a path with one *free* end. Each step
//! links the free end to a candidate and cuts one of the candidate's edges, whose other node is
//! the new free end. A step may close the front of the path into a loop, which a later step opens
//! again; that is how a stretch moves elsewhere, reversed or not.
//!
//! The tour is left alone until a move gains. Meanwhile a node's place on the path is its key in
//! the tour, put through the reversals that the steps so far stand for.

use super::candidates::{Candidate, Candidates};
use super::queue::Queue;
use super::tour::{Exchange, Tour, UNCUTTABLE};
use crate::circuit::{Circuit, Cost, Length};

/// A descent asks whether to stop after this much work. Reading the clock takes as long as one step.
const WORK_BETWEEN_LOOKS: u64 = 500;

/// How hard a move looks.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// Every sequence of this many steps is tried, and the move goes on from the best.
    pub first_steps: usize,
    /// The same, for the rounds after the first.
    pub later_steps: usize,
    pub rounds: usize,
}

impl Reach {
    /// Finds the most for each kick. Wider or longer rounds cost more time than they gain.
    pub const DEEP: Self = Self { first_steps: 3, later_steps: 2, rounds: 15 };
    /// For the members of a population, which gains more from their differences than from their quality.
    pub const QUICK: Self = Self { first_steps: 2, later_steps: 1, rounds: 10 };
}

/// The path so far: `anchor | head … tail | free … anchor`, where `head … tail` is the loop.
#[derive(Clone, Copy)]
struct Path {
    /// Cut edges less linked ones, and the anchor's penalty.
    gain: Cost,
    free: u32,
    head: u32,
    tail: u32,
    /// Places below this are in the loop. Zero if there is none.
    loop_end: u32,
}

/// Links the free end to `linked`, and cuts the edge from there to `freed`.
#[derive(Clone, Copy, Default)]
struct Step {
    gain: Cost,
    cut_cost: Cost,
    linked: u32,
    freed: u32,
    /// The first place beyond the cut.
    cut: u32,
    /// Whether `freed` comes after `linked` on the path.
    onwards: bool,
}

#[derive(Clone)]
pub(super) struct LinKernighan<'a> {
    pub circuit: &'a Circuit<'a>,
    pub candidates: &'a Candidates,
    pub tour: Tour,
    pub queue: Queue,
    reach: Reach,
    /// Counts the steps looked at, as a measure of time that is the same on every machine.
    pub work: u64,
    anchor: u32,
    anchor_penalty: Cost,
    /// A node's place before any step is `(key ^ backwards) - origin`.
    backwards: u32,
    origin: u32,
    /// The steps taken. Their cut edges are marked uncuttable in the tour until they are taken back.
    steps: Vec<Step>,
    /// Each reversal's first place and number of places.
    reversals: Vec<[u32; 2]>,
    exchanges: Vec<Exchange>,
    /// The steps of this round that leave the highest gain.
    best: Vec<Step>,
    best_gain: Cost,
    round_start: usize,
}

impl<'a> LinKernighan<'a> {
    pub fn new(circuit: &'a Circuit<'a>, candidates: &'a Candidates, tour: Tour, reach: Reach) -> Self {
        Self {
            queue: Queue::new(tour.len()),
            circuit,
            candidates,
            tour,
            reach,
            work: 0,
            anchor: 0,
            anchor_penalty: 0,
            backwards: 0,
            origin: 0,
            steps: Vec::new(),
            reversals: Vec::new(),
            exchanges: Vec::new(),
            best: Vec::new(),
            best_gain: 0,
            round_start: 0,
        }
    }

    /// Makes moves at `nodes` and those they touch until none is found, or until `stop` says so of the tour's length.
    pub fn descend(&mut self, nodes: impl Iterator<Item = u32>, stop: impl Fn(Length) -> bool) {
        nodes.for_each(|node| self.queue.push(node));
        let mut next_look = self.work;
        while let Some(node) = self.queue.pop() {
            if self.work >= next_look {
                if stop(self.tour.length()) {
                    break;
                }
                next_look = self.work + WORK_BETWEEN_LOOKS;
            }
            self.work += 1;
            self.improve_at(node);
            self.tour.keep_unless_longer();
        }
        self.queue.clear();
    }

    /// Makes a gaining move that cuts an edge of `anchor`, if one is found, and queues the nodes it touches.
    pub fn improve_at(&mut self, anchor: u32) -> bool {
        (0..2).any(|side| self.improve_edge(anchor, side))
    }

    fn improve_edge(&mut self, anchor: u32, side: usize) -> bool {
        let (free, cost) = (self.tour.node(anchor).links[side], self.tour.node(anchor).costs[side]);
        self.anchor_penalty = self.candidates.penalty(anchor);
        if cost + self.anchor_penalty <= self.candidates.nearby(free)[0].cost {
            return false;
        }
        self.anchor = anchor;
        self.backwards = if self.tour.place(anchor).1 == side { 0 } else { u32::MAX };
        self.origin = self.tour.place(free).0 ^ self.backwards;
        self.steps.push(Step { cut_cost: cost, linked: anchor, freed: free, ..Step::default() });
        self.tour.set_cost([anchor, free], UNCUTTABLE);
        let gain =
            self.find_move(Path { gain: cost + self.anchor_penalty, free, head: free, tail: anchor, loop_end: 0 });
        for step in &self.steps {
            self.tour.set_cost([step.linked, step.freed], step.cut_cost);
        }
        if let Some(gain) = gain {
            let before = self.tour.length();
            self.exchanges.iter().for_each(|&exchange| self.tour.exchange(self.circuit, exchange));
            debug_assert_eq!(before - self.tour.length(), Length::from(gain));
            self.steps.iter().flat_map(|step| [step.linked, step.freed]).for_each(|node| self.queue.push(node));
        }
        self.steps.clear();
        self.reversals.clear();
        self.exchanges.clear();
        gain.is_some()
    }

    fn find_move(&mut self, mut path: Path) -> Option<Cost> {
        for round in 0..self.reach.rounds {
            (self.best_gain, self.round_start) = (0, self.steps.len());
            let steps = if round == 0 { self.reach.first_steps } else { self.reach.later_steps };
            if let Some(gain) = self.explore(&path, steps) {
                return Some(gain);
            }
            if self.best_gain == 0 {
                break;
            }
            for index in 0..self.best.len() {
                path = self.take(&path, self.best[index]);
            }
        }
        None
    }

    /// Tries every sequence of up to `steps_left` steps that keeps a gain. One that closes with a gain stays taken.
    #[inline(always)]
    fn explore(&mut self, path: &Path, steps_left: usize) -> Option<Cost> {
        if steps_left == 1 { self.explore_last(path) } else { self.explore_further(path, steps_left) }
    }

    fn explore_further(&mut self, path: &Path, steps_left: usize) -> Option<Cost> {
        for candidate in self.affordable(path) {
            self.work += 1;
            let (place, onward_side) = self.locate(candidate.node);
            let (in_loop, no_loop) = (place < path.loop_end, path.loop_end == 0);
            // There is never a second loop.
            for onwards in [false, true].into_iter().take(1 + usize::from(in_loop | no_loop)) {
                let step = self.step(path, candidate, (place, onward_side), onwards);
                if (in_loop | (no_loop & !onwards))
                    && let Some(gain) = self.close(path, step)
                {
                    return Some(gain);
                }
                if self.spare(step) > 0 {
                    let reversals = self.reversals.len();
                    let longer = self.take(path, step);
                    if let Some(gain) = self.explore(&longer, steps_left - 1) {
                        return Some(gain);
                    }
                    self.tour.set_cost([step.linked, step.freed], step.cut_cost);
                    self.steps.pop();
                    self.reversals.truncate(reversals);
                    self.exchanges.truncate(reversals);
                }
            }
        }
        None
    }

    /// A round's last step must leave no loop.
    #[inline(always)]
    fn explore_last(&mut self, path: &Path) -> Option<Cost> {
        for candidate in self.affordable(path) {
            self.work += 1;
            let place = self.locate(candidate.node);
            let choices = if path.loop_end == 0 { 1 } else { 2 * usize::from(place.0 < path.loop_end) };
            for onwards in [false, true].into_iter().take(choices) {
                let step = self.step(path, candidate, place, onwards);
                if let Some(gain) = self.close(path, step) {
                    return Some(gain);
                }
                let spare = self.spare(step);
                if spare > self.best_gain {
                    self.best_gain = spare;
                    self.best.clear();
                    self.best.extend(self.steps[self.round_start..].iter().chain([&step]));
                }
            }
        }
        None
    }

    /// The candidates that the free end can be linked to. They are picked with no branch, which would be taken at random.
    #[inline(always)]
    fn affordable(&self, path: &Path) -> impl Iterator<Item = Candidate> + use<'a> {
        let [one, other] = self.tour.node(path.free).links;
        let all: &'a Candidates = self.candidates;
        // A link to the depot would draw later rounds away to the route's ends.
        let candidates = if self.round_start == 1 { all.all(path.free) } else { all.nearby(path.free) };
        let is_open = |&Candidate { cost, node }: &Candidate| (cost < path.gain) & (node != one) & (node != other);
        let mut bits = candidates.iter().rev().fold(0, |bits, candidate| bits << 1 | u32::from(is_open(candidate)));
        std::iter::from_fn(move || {
            let next = candidates.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*next)
        })
    }

    #[inline(always)]
    fn step(&self, path: &Path, candidate: Candidate, (place, onward_side): (u32, usize), onwards: bool) -> Step {
        let (linked, side) = (candidate.node, (onward_side ^ usize::from(!onwards)) & 1);
        let (freed, cut_cost) = (self.tour.node(linked).links[side], self.tour.node(linked).costs[side]);
        let gain = path.gain - candidate.cost + self.candidates.penalty(linked) + cut_cost;
        Step { gain, cut_cost, linked, freed, cut: place.wrapping_add(u32::from(onwards)), onwards }
    }

    /// Takes a `step` that leaves no loop, if the tour that it closes is shorter, and says by how much.
    #[inline(always)]
    fn close(&mut self, path: &Path, step: Step) -> Option<Cost> {
        let gain = step.gain - self.anchor_penalty;
        if !self.circuit.costs_less(step.freed, self.anchor, gain) {
            return None;
        }
        self.take(path, step);
        Some(gain - self.circuit.cost(step.freed, self.anchor))
    }

    /// The gain that is left after a `step` and the cheapest link that can follow it.
    #[inline(always)]
    fn spare(&self, step: Step) -> Cost {
        step.gain - self.candidates.nearby(step.freed)[0].cost
    }

    /// A node's place on the path, and its side that faces away from the free end.
    #[inline(always)]
    fn locate(&self, node: u32) -> (u32, usize) {
        let (key, mut onward_side) = self.tour.place(node);
        let mut place = (key ^ self.backwards).wrapping_sub(self.origin);
        onward_side ^= self.backwards as usize & 1;
        for &[first, count] in &self.reversals {
            let offset = place.wrapping_sub(first);
            place = std::hint::select_unpredictable(offset < count, (first + count - 1).wrapping_sub(offset), place);
            onward_side ^= usize::from(offset < count);
        }
        (place, onward_side)
    }

    #[inline(always)]
    fn take(&mut self, path: &Path, step: Step) -> Path {
        let Path { free, head, tail, loop_end, .. } = *path;
        let Step { gain, linked, freed, cut, onwards, .. } = step;
        self.tour.set_cost([linked, freed], UNCUTTABLE);
        self.steps.push(step);
        let loopless = Path { gain, free: freed, head: freed, tail: self.anchor, loop_end: 0 };
        if cut - u32::from(onwards) < loop_end {
            // The loop opens at the cut. Both its parts turn round; then, for Or-opt, the two turn back as one.
            let (near, far) = if onwards { (linked, freed) } else { (freed, linked) };
            self.reverse(0..cut, [self.anchor, head, near, far]);
            self.reverse(cut..loop_end, [head, far, tail, free]);
            if onwards {
                self.reverse(0..loop_end, [self.anchor, near, far, free]);
            }
            loopless
        } else if onwards {
            Path { head: free, tail: linked, loop_end: cut, ..loopless }
        } else {
            self.reverse(loop_end..cut, [tail, free, freed, linked]);
            if loop_end == 0 { loopless } else { Path { gain, free: freed, ..*path } }
        }
    }

    #[inline(always)]
    fn reverse(&mut self, places: std::ops::Range<u32>, exchange: Exchange) {
        self.reversals.push([places.start, places.end - places.start]);
        self.exchanges.push(exchange);
    }
}
