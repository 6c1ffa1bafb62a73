//! What a solve sets out to prove, and what that takes from the search's effort and time.

use crate::circuit::Circuit;
use crate::one_tree::Pace;
use crate::problem::Costs;
use crate::search::{self, WORK_PER_SECOND};
use crate::watch::Watch;
use crate::{Bound, Error, ErrorKind, MAX_EXACT_STOPS, Options, Problem, Result};

/// A step of the ascent costs about this much of the search's work for each node.
const STEP_WORK: f64 = 2.0;
/// The same for spanning the complete graph, and for the ascent's set-up.
const ROUND_WORK: f64 = 40.0;
/// A round costs this much more for each pair of nodes, where geometry rules out few.
const PAIR_WORK: f64 = 0.5;
/// Exact geodesics make a round this much dearer.
const ON_EARTH: f64 = 4.0;
/// This much takes a few hundredths of a second.
const BRIEF_WORK: f64 = 1e6;

/// The most that a bound which was not asked for may add to the search's work.
const UNASKED_SHARE: f64 = 0.09;
/// The most of a time limit that the search leaves to a bound that was asked for.
const ASKED_SHARE: f64 = 0.4;
/// Fewer steps leave a bound too loose to be of use.
const FEWEST_STEPS: f64 = 30.0;
/// More steps gain under 0.01%.
const MOST_STEPS: f64 = 2000.0;
/// The steps of an ascent, times its nodes, that take a few seconds.
const MOST_NODE_STEPS: f64 = 3e7;
/// The share of a time limit that the search leaves to an exact solve.
const EXACT_SHARE: f64 = 0.7;
/// An exact solve searches with effort 1 at this many sites, and in proportion at others. A poorer tour costs it branches.
const SITES_PER_EFFORT: f64 = 200.0;
/// Past this many sites a proof is unlikely, so the search makes full use of most of a time limit.
const MOST_SITES_LIKELY_PROVED: u32 = 1500;

#[derive(Clone, Copy, Default)]
pub(crate) struct Plan {
    /// The steps of the ascent. Zero for no bound.
    pub(super) steps: usize,
    /// Whether the caller asked for a bound.
    pub(super) is_asked: bool,
    /// Whether it was, and a first one is so quick that it is given even after time is up.
    pub(super) is_brief: bool,
    /// Whether to branch and cut after it.
    pub(super) exact: bool,
    /// The share of the time limit, and of the progress reported, that the proof takes.
    pub(super) share: f64,
    /// The search's effort.
    pub(super) effort: Option<f64>,
}

impl Plan {
    /// Refuses an exact solve that is past the limit.
    pub fn new(circuit: &Circuit, options: &Options) -> Result<Self> {
        let stops = circuit.problem.len();
        let exact = options.exact && stops <= MAX_EXACT_STOPS;
        if options.exact && !exact && options.time_limit.is_none() {
            let message = format!(
                "{stops} stops are past the limit of {MAX_EXACT_STOPS} for an exact solve; \
                 with a time limit it gives the best route and lower bound that it finds"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let most_steps = (MOST_NODE_STEPS / circuit.node_count() as f64).clamp(FEWEST_STEPS, MOST_STEPS);
        let is_asked = options.exact || options.bound == Bound::Always;
        let is_brief = is_asked && ascent_work(circuit.problem, 0.0) <= BRIEF_WORK;
        let plan = Self { effort: options.effort, is_asked, is_brief, ..Self::default() };
        Ok(match options.bound {
            _ if exact => plan.with_proof(circuit.site_count(), most_steps),
            _ if is_asked => plan.with_ascent(circuit, options, most_steps, ASKED_SHARE),
            Bound::Auto => plan.with_cheap_ascent(circuit, options, most_steps),
            _ => plan,
        })
    }

    /// The options for the search, which `watch` then holds to its share.
    pub fn for_search(&self, options: &Options, watch: &mut Watch) -> Options {
        watch.hold_back(self.share);
        Options { effort: self.effort, ..options.clone() }
    }

    fn with_proof(self, sites: u32, most_steps: f64) -> Self {
        // The linear program finds the same bound by itself. The ascent only has to rule out most edges.
        let steps = f64::from(sites).clamp(FEWEST_STEPS, most_steps) as usize;
        if sites > MOST_SITES_LIKELY_PROVED {
            return Self { steps, exact: true, share: ASKED_SHARE, ..self };
        }
        let effort = self.effort.unwrap_or(f64::from(sites) / SITES_PER_EFFORT);
        Self { steps, exact: true, share: EXACT_SHARE, effort: Some(effort), ..self }
    }

    /// As many steps as fit in a small share of the search's work, if that is enough.
    fn with_cheap_ascent(self, circuit: &Circuit, options: &Options, most_steps: f64) -> Self {
        // A search for a target may end at any moment, so its work is not known.
        if !options.improve || options.stop_at.is_some() {
            return self;
        }
        let by_time = options.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64() * WORK_PER_SECOND);
        let spare = UNASKED_SHARE * search::work_per_thread(circuit, options).min(by_time);
        // The first steps gain most, so more are taken only within half the share.
        let fits =
            |steps: f64| ascent_work(circuit.problem, steps) <= if steps == FEWEST_STEPS { spare } else { spare / 2.0 };
        let choices = std::iter::successors(Some(FEWEST_STEPS), |steps| Some(1.25 * steps));
        let fit = choices.take_while(|&steps| steps <= most_steps && fits(steps));
        fit.last().map_or(self, |steps| self.with_ascent(circuit, options, steps, UNASKED_SHARE))
    }

    fn with_ascent(self, circuit: &Circuit, options: &Options, steps: f64, most_share: f64) -> Self {
        let seconds = ascent_work(circuit.problem, steps) / WORK_PER_SECOND;
        let share = options.time_limit.map_or(most_share, |limit| (seconds / limit.as_secs_f64()).min(most_share));
        Self { steps: steps as usize, share, ..self }
    }
}

/// The work of an ascent, in the units of the search's.
fn ascent_work(problem: &Problem, steps: f64) -> f64 {
    let nodes = problem.most_nodes() as f64;
    let round = match &problem.costs {
        Costs::Matrix(_) => ROUND_WORK + PAIR_WORK * problem.len() as f64,
        Costs::Located(located) => {
            let flat = ROUND_WORK + if located.is_symmetric() { 0.0 } else { PAIR_WORK * problem.len() as f64 };
            flat * if located.is_spherical() { ON_EARTH } else { 1.0 }
        }
    };
    nodes * ((1.0 + Pace::rounds(steps)) * round + STEP_WORK * steps)
}
