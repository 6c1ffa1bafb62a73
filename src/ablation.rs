//! What `benches/guidance.rs` needs beyond the public API, of which this is no part.

use crate::advice::Advice;
use crate::circuit::{Circuit, Edge};
use crate::guide::Guide;
use crate::neural::{LazyModel, Models};
use crate::search::{self, Candidates, Ranker, Ranking, Scope};
use crate::watch::Watch;
use crate::{Options, Problem, Result};

/// What the first population asks of its ranking.
const FIRST_SCOPE: Scope = Scope { is_wide: false, steps: 30 };

/// Ranks each node's nearest neighbours by their costs, at every stage.
struct Nearest<'a>(&'a Circuit<'a>, Vec<Edge>);

impl<'a> Nearest<'a> {
    /// As many as any stage takes.
    const COUNT: usize = 10;
    const FIRST_COUNT: usize = 6;

    fn new(circuit: &'a Circuit<'a>) -> Self {
        Self(circuit, circuit.near_edges(0..circuit.node_count() as u32, Self::COUNT))
    }
}

impl Ranker for Nearest<'_> {
    fn first(&self) -> Candidates {
        Candidates::best_ranked(self.0, Self::FIRST_COUNT, self.1.iter().map(|&edge| (edge, edge.cost)))
    }

    fn later(&self, _: &[u32], _: Scope, _: &dyn Fn() -> bool) -> Option<Ranking> {
        Some(Ranking::given(self.0, self.1.iter().map(|&edge| (edge, edge.cost))))
    }
}

/// The length of the tour that the search finds among nearest neighbours.
pub fn length_by_nearest(problem: &Problem, options: &Options) -> Result<f64> {
    let (watch, circuit) = (Watch::start(options), Circuit::new(problem, true)?);
    let nearest = Nearest::new(&circuit);
    let tour = search::greedy(&circuit, nearest.1.iter().map(|edge| edge.nodes));
    let tour = search::improve(&circuit, &nearest, tour, options, &watch)?;
    Ok(problem.no_worse_than_given(circuit.route(circuit.site_order(tour)))?.1)
}

/// For each stop of a closed tour with no repeats, the stops that the search would join it to, the best first.
///
/// They are the `nearest`, or those of the model in `options`, or else those of the first population's ascent.
pub fn ranked_neighbours(problem: &Problem, options: &Options, nearest: bool) -> Result<Vec<Vec<u32>>> {
    let (watch, circuit, models) = (Watch::start(options), Circuit::new(problem, false)?, Models::new(None));
    let model = LazyModel::new(&models, None);
    let mut ranked: Vec<([u32; 2], f64)> = match Advice::seek(&model, &circuit, options, &watch)? {
        Advice::Heat(_) => {
            let heat = Advice::heat_map(&model, &circuit, options)?;
            heat.pairs().map(|(sites, probability)| (sites, -f64::from(probability))).collect()
        }
        advice => {
            let guide = Guide::new(&circuit, &advice);
            let ranker: &dyn Ranker = if nearest { &Nearest::new(&circuit) } else { &guide };
            let ranking = ranker.later(&guide.follow(&[]), FIRST_SCOPE, &|| false).expect("nothing interrupts it");
            ranking.iter().map(|(edge, regret)| (edge.nodes, regret as f64)).collect()
        }
    };
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut neighbours = vec![Vec::new(); problem.len()];
    for [a, b] in ranked.into_iter().map(|(sites, _)| sites.map(|site| circuit.sites.stop(site))) {
        neighbours[a].push(b as u32);
        neighbours[b].push(a as u32);
    }
    Ok(neighbours)
}
