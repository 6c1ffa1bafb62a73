//! The ways to extend the beam's routes by one stop, and the choice of those that go on.

/// Routes that score this much worse than the best are dropped, though the beam may have room. Less is faster.
const MARGIN: f32 = 10.0;
/// Each doubling of the width adds this much to the margin.
const MARGIN_PER_DOUBLING: f32 = 0.5;

/// A route, as its last step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The place in the beam of the route that it extends.
    pub parent: u32,
    pub stop: u32,
    /// The price so far plus an estimate of the rest, relative to other routes of its length. Less is better.
    pub score: f32,
    /// The part of `score` that pays in advance for leaving `stop`.
    pub advance: f32,
    pub objective: i64,
    /// A hash of the visited stops.
    pub visited_hash: u64,
}

/// A well-mixed number for each stop, from the finaliser of SplitMix64.
pub(super) fn stop_hash(stop: u32) -> u64 {
    let mixed = (u64::from(stop) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb)
}

pub(super) struct Frontier {
    steps: Vec<Step>,
    width: usize,
    margin: f32,
    best: f32,
    /// An open-addressed table of places in `steps`.
    table: Vec<u32>,
}

impl Frontier {
    pub fn new(width: usize) -> Self {
        let margin = MARGIN + MARGIN_PER_DOUBLING * (width as f32).log2();
        Self { steps: Vec::new(), width, margin, best: f32::INFINITY, table: Vec::new() }
    }

    /// Whether a step with `score` can still be chosen.
    pub fn admits(&self, score: f32) -> bool {
        score <= self.best + self.margin
    }

    pub fn offer(&mut self, step: Step) {
        if self.admits(step.score) {
            self.best = self.best.min(step.score);
            self.steps.push(step);
        }
    }

    /// Whether more than one route goes on.
    pub fn is_wide(&self) -> bool {
        self.width > 1
    }

    /// Keeps only the best route from now on.
    pub fn narrow(&mut self) {
        self.width = 1;
    }

    /// Moves the best of the offered steps into `chosen`, and starts afresh.
    pub fn choose(&mut self, chosen: &mut Vec<Step>) {
        self.drop_dominated(chosen);
        if chosen.len() > self.width {
            chosen.select_nth_unstable_by(self.width - 1, |a, b| a.score.total_cmp(&b.score));
            chosen.truncate(self.width);
        }
        // Scores stay near zero, where floats are finest.
        chosen.iter_mut().for_each(|step| step.score -= self.best);
        self.steps.clear();
        self.best = f32::INFINITY;
    }

    /// Routes with the same stops and the same end have the same futures. The best of them stays, with their best score.
    fn drop_dominated(&mut self, kept: &mut Vec<Step>) {
        const VACANT: u32 = u32::MAX;
        let size = (2 * self.steps.len()).next_power_of_two();
        self.table.clear();
        self.table.resize(size, VACANT);
        kept.clear();
        let limit = self.best + self.margin;
        for step in self.steps.iter().filter(|step| step.score <= limit) {
            let mut at = ((step.visited_hash >> 32) as usize + step.stop as usize) & (size - 1);
            loop {
                let Some(rival) = kept.get_mut(self.table[at] as usize) else {
                    self.table[at] = kept.len() as u32;
                    kept.push(*step);
                    break;
                };
                if (rival.visited_hash, rival.stop) == (step.visited_hash, step.stop) {
                    let better = if step.objective < rival.objective { step } else { &*rival };
                    *rival = Step { score: rival.score.min(step.score), ..*better };
                    break;
                }
                at = (at + 1) & (size - 1);
            }
        }
    }
}
