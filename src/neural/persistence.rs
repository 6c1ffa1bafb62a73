//! Persistence edge by edge, in the filtration that adds the graph's edges, lightest first.
//!
//! Components merge at the edges of the minimum spanning tree, and an edge's weight less the H0 merge height of its
//! ends is its alpha-nearness (Helsgaun 2000). By length alone that tells the network little that it cannot see. So
//! each stop also has a penalty, which a short ascent (Held and Karp 1971) moves until the tree is nearly a tour.

use super::model::NEIGHBOURS;
use super::neighbourhood::Neighbourhood;
use crate::circuit::{Cost, Edge};
use crate::geometry::Spanner;
use crate::one_tree::alpha;

/// One bit for each step of the ascent, from the lowest. More steps help as much as more layers, for less time.
type History = u32;

/// The cost of a side of the unit square, and the bits that a cost with two penalties then takes.
const UNIT: f32 = (1u64 << 44) as f32;
const WEIGHT_BITS: u32 = 52;
/// The first step moves a penalty by this many of its stop's scales. Larger steps cross gaps sooner, and settle later.
const FIRST_STRIDE: f32 = 0.45;
const STRIDE_DECAY: f32 = 0.915;
/// The share of the direction that carries over from one step to the next. More damps zigzags, and is slower to turn.
const MOMENTUM: f32 = 0.6;
/// A stop with more edges than this too many moves no faster.
const MOST_SURPLUS: f32 = 4.0;
/// The steps that the network is told of together. The first has no penalties.
const PERIODS: [History; 4] = [0x1, 0xff0, 0x3f_f000, 0xffc0_0000];

pub(super) struct Persistence {
    /// For each place in each stop's row, its edge.
    edges: Vec<[u32; NEIGHBOURS]>,
    /// By edge, the steps at which it was in the tree.
    histories: Vec<History>,
    /// By edge, its alpha-nearness under the `penalties`.
    excesses: Vec<f32>,
    /// By stop, the mean of its penalties, in which the later count more.
    pub penalties: Vec<f32>,
}

impl Persistence {
    /// `None` once `interrupted`.
    pub fn new(graph: &Neighbourhood, interrupted: &dyn Fn() -> bool) -> Option<Self> {
        let (mut places, mut edges) = (vec![[0; NEIGHBOURS]; graph.rows.len()], Vec::new());
        graph.edges().for_each(|(stop, rank)| {
            let row = &graph.rows[stop as usize];
            places[stop as usize][rank] = edges.len() as u32;
            if let Some(back) = row.rank_back(rank) {
                places[row.stops[rank] as usize][back] = edges.len() as u32;
            }
            edges.push(Edge::new([stop, row.stops[rank]], cost(row.lengths[rank])));
        });
        let (histories, penalties) = ascend(graph, &edges, interrupted)?;
        let excesses = excesses(&edges, &penalties, interrupted)?;
        Some(Self { edges: places, histories, excesses, penalties })
    }

    /// For each period of the ascent, the share of its steps at which components merge along an edge.
    pub fn merges(&self, stop: u32, rank: usize) -> [f32; PERIODS.len()] {
        let history = self.histories[self.edges[stop as usize][rank] as usize];
        PERIODS.map(|period| (history & period).count_ones() as f32 / period.count_ones() as f32)
    }

    /// An edge's length and penalties, less the H0 merge height of its ends.
    pub fn excess(&self, stop: u32, rank: usize) -> f32 {
        self.excesses[self.edges[stop as usize][rank] as usize]
    }
}

fn cost(length: f32) -> Cost {
    (length * UNIT) as Cost
}

fn weight(&Edge { cost, nodes: [a, b] }: &Edge, penalties: &[Cost]) -> Cost {
    cost + penalties[a as usize] + penalties[b as usize]
}

/// Each edge's history, and each stop's mean penalty.
fn ascend(graph: &Neighbourhood, edges: &[Edge], interrupted: &dyn Fn() -> bool) -> Option<(Vec<History>, Vec<f32>)> {
    let scales: Vec<f32> = graph.rows.iter().map(|row| row.scale).collect();
    // A tour has one edge more than a tree. The loneliest stop takes it.
    let hub = (0..).zip(&graph.rows).max_by_key(|(_, row)| row.lengths[1].to_bits()).map_or(0, |(stop, _)| stop);
    let spokes: Vec<usize> = (0..edges.len()).filter(|&edge| edges[edge].nodes.contains(&hub)).collect();
    let [mut surpluses, mut directions, mut positions, mut means] = [(); 4].map(|()| vec![0.0f32; scales.len()]);
    let (mut histories, mut penalties) = (vec![0; edges.len()], vec![0; scales.len()]);
    let (mut spanner, mut stride) = (Spanner::default(), FIRST_STRIDE);
    for step in 0..History::BITS {
        if interrupted() {
            return None;
        }
        surpluses.fill(-2.0);
        let mut take = |histories: &mut [History], edge: usize| {
            histories[edge] |= 1 << step;
            edges[edge].nodes.into_iter().for_each(|end| surpluses[end as usize] += 1.0);
        };
        let links = edges.iter().map(|edge| (weight(edge, &penalties), edge.nodes));
        spanner.span(scales.len(), links, WEIGHT_BITS, |edge| take(&mut histories, edge));
        let free = spokes.iter().filter(|&&edge| histories[edge] >> step == 0);
        if let Some(&edge) = free.min_by_key(|&&edge| weight(&edges[edge], &penalties)) {
            take(&mut histories, edge);
        }
        for stop in 0..scales.len() {
            directions[stop] += (1.0 - MOMENTUM) * (surpluses[stop].min(MOST_SURPLUS) - directions[stop]);
            positions[stop] += stride * directions[stop] * scales[stop];
            means[stop] += (positions[stop] - means[stop]) * 3.0 / (3 + step) as f32;
        }
        penalties.iter_mut().zip(&positions).for_each(|(penalty, &position)| *penalty = cost(position));
        stride *= STRIDE_DECAY;
    }
    Some((histories, means))
}

fn excesses(edges: &[Edge], penalties: &[f32], interrupted: &dyn Fn() -> bool) -> Option<Vec<f32>> {
    let penalties: Vec<Cost> = penalties.iter().copied().map(cost).collect();
    let mut order: Vec<_> = edges.iter().map(|edge| weight(edge, &penalties)).zip(0..).collect();
    order.sort_unstable_by_key(|&(weight, _)| weight);
    if interrupted() {
        return None;
    }
    let sorted: Vec<_> = order.iter().map(|&(cost, edge): &(Cost, usize)| Edge { cost, ..edges[edge] }).collect();
    let mut excesses = vec![0.0; edges.len()];
    for (&(_, edge), alpha) in order.iter().zip(alpha(penalties.len(), std::iter::empty(), &sorted)) {
        excesses[edge] = alpha as f32 / UNIT;
    }
    Some(excesses)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::test_points::uniform;
    use crate::topology::{Complex, diagram};

    fn persistence(points: &[[f64; 2]]) -> (Neighbourhood, Persistence) {
        let graph = Neighbourhood::new(points, &|| false).unwrap();
        let persistence = Persistence::new(&graph, &|| false).unwrap();
        (graph, persistence)
    }

    #[test]
    fn an_excess_is_the_weight_less_the_lowest_pass_between_the_ends() {
        let (graph, found) = persistence(&uniform(60, 1));
        let ends = |(stop, rank): (u32, usize)| [stop as usize, graph.rows[stop as usize].stops[rank] as usize];
        let weight = |edge| match ends(edge) {
            [a, b] => graph.rows[a].lengths[edge.1] + found.penalties[a] + found.penalties[b],
        };
        let mut passes = [[f32::INFINITY; 60]; 60];
        for edge in graph.edges() {
            let [a, b] = ends(edge);
            (passes[a][b], passes[b][a]) = (weight(edge), weight(edge));
        }
        for (via, a, b) in (0..60 * 60 * 60).map(|at| (at / 3600, at / 60 % 60, at % 60)) {
            passes[a][b] = passes[a][b].min(passes[a][via].max(passes[via][b]));
        }
        for edge in (0..60).flat_map(|stop| (0..NEIGHBOURS).map(move |rank| (stop, rank))) {
            let [a, b] = ends(edge);
            assert!((found.excess(edge.0, edge.1) - (weight(edge) - passes[a][b])).abs() < 1e-6);
        }
    }

    #[test]
    fn the_first_merges_are_the_deaths_of_the_diagram_and_one_more() {
        let (graph, found) = persistence(&uniform(200, 2));
        let first = graph.edges().filter(|&(stop, rank)| found.merges(stop, rank)[0] == 1.0);
        let lengths: Vec<_> = first.map(|(stop, rank)| f64::from(graph.rows[stop as usize].lengths[rank])).collect();
        assert_eq!(lengths.len(), 200);
        for [_, death] in diagram(&graph.points, Complex::Rips).unwrap().h0 {
            assert!(lengths.iter().any(|length| (length - death).abs() < 1e-7));
        }
    }

    #[test]
    fn the_ascent_brings_stops_near_to_two_edges() {
        let (_, found) = persistence(&uniform(500, 3));
        let error = |period: usize| {
            let degree = |stop| (0..NEIGHBOURS).map(|rank| found.merges(stop, rank)[period]).sum::<f32>();
            (0..500).map(|stop| (degree(stop) - 2.0).abs()).sum::<f32>()
        };
        assert!(error(3) < error(0) / 3.0, "from {} to {}", error(0), error(3));
    }
}
