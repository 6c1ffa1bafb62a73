//! A genetic search with edge assembly crossover (Nagata and Kobayashi 2013), on locally optimal tours.

mod ab_cycles;
mod crossover;
mod diversity;
mod member;

use crossover::Crossover;
use diversity::Diversity;
use member::Member;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::candidates::Candidates;
use super::lin_kernighan::{LinKernighan, Reach};
use super::tour::Tour;
use super::{Search, greedy};
use crate::Rng;
use crate::circuit::{Circuit, Edge};

/// The first population's size. Larger ones end nearer the optimum, and take longer in proportion.
const FIRST_MEMBERS: usize = 16;
/// A smaller population converges before it finds anything.
const FEWEST_MEMBERS: usize = 8;
/// A population's members hold at most this many nodes in all, at 16 bytes each.
const MOST_NODES_HELD: usize = 1 << 24;
/// A new member sees each edge's cost multiplied by up to this. More gives poorer but more varied tours.
const NOISE: f32 = 3.0;
/// A population that is cut short has been wasted, so it may stretch the effort this far to converge.
const OVERRUN: f64 = 2.0;
/// A population has converged after this many generations in which no member gains.
const IDLE_GENERATIONS: usize = 3;
/// The nearest neighbours that new members may use beside Delaunay edges, which miss a few optimal ones.
const NEAREST: usize = 6;
/// The neighbours that new members' moves and the joining of subtours use.
/// Fewer are quicker, and fail more often between clusters.
const NEIGHBOURS: usize = 10;

impl Search<'_> {
    /// Evolves ever larger populations, each with the best tour so far in it, until the search is over.
    pub(super) fn evolve(&mut self, best: &Tour) -> Vec<u32> {
        let (circuit, count) = (self.circuit, self.circuit.node_count());
        let edges = circuit.near_edges(0..count as u32, NEAREST);
        let neighbours = Candidates::alpha_nearest(circuit, NEIGHBOURS, &edges);
        let fixed = fixed_links(circuit);
        let mut crossovers: Vec<_> =
            (0..self.crew.size()).map(|_| Crossover::new(circuit, &neighbours, &fixed)).collect();
        let mut best = Member::new(best.order(), best.length());
        let mut size = FIRST_MEMBERS;
        while !self.is_over(best.length) {
            let (mut members, spent) = (vec![best], self.budget.spent());
            self.populate(&mut members, size, &edges, &neighbours);
            self.converge(&mut members, &mut crossovers);
            best = members.into_iter().min_by_key(|member| member.length).expect("the best tour is a member");
            // A population pays only once it converges, so the next is no larger than there is work left for.
            let affordable = (self.budget.left() / (self.budget.spent() - spent) * size as f64 * 0.8) as usize;
            if affordable < FEWEST_MEMBERS && self.budget.is_all_work() {
                break;
            }
            size = (2 * size).min(affordable).min(MOST_NODES_HELD / count).max(FEWEST_MEMBERS);
        }
        best.order
    }

    /// Adds local optima of randomised greedy tours.
    fn populate(&mut self, members: &mut Vec<Member>, size: usize, edges: &[Edge], candidates: &Candidates) {
        let (circuit, watch) = (self.circuit, self.watch);
        while members.len() < size && !self.is_over(members[0].length) {
            let mut rngs = self.forked_rngs(self.crew.size());
            let born = self.crew.each(&mut rngs, |_, rng| {
                // The bits of positive floats sort as the floats do.
                let noisy =
                    |edge: &Edge| (((edge.cost + 1) as f32 * rng.random_range(1.0..NOISE)).to_bits(), edge.nodes);
                let mut ranked: Vec<_> = edges.iter().map(noisy).collect();
                ranked.sort_by_key(|&(rank, _)| rank);
                let tour = Tour::new(circuit, greedy(circuit, ranked.iter().map(|&(_, nodes)| nodes)));
                let mut moves = LinKernighan::new(circuit, candidates, tour, Reach::QUICK);
                moves.descend(0..circuit.node_count() as u32, |_| watch.interrupted());
                (Member::new(moves.tour.order(), moves.tour.length()), moves.work + 2 * edges.len() as u64)
            });
            for (member, work) in born {
                members.push(member);
                self.budget.spend(work);
            }
        }
    }

    /// Crosses each member with another, generation by generation, until that no longer helps.
    fn converge(&mut self, members: &mut [Member], crossovers: &mut [Crossover]) {
        let mut diversity = Diversity::new(members);
        let mut shortest = members.iter().map(|member| member.length).min().unwrap_or_default();
        let mut ring: Vec<usize> = (0..members.len()).collect();
        let mut idle_generations = 0;
        while idle_generations < IDLE_GENERATIONS {
            idle_generations += 1;
            ring.shuffle(&mut self.rng);
            let pairs: Vec<[usize; 2]> = (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]).collect();
            for batch in pairs.chunks(if crossovers.len() == 1 { 1 } else { 4 * crossovers.len() }) {
                if self.is_past(OVERRUN, shortest) {
                    return;
                }
                let (seed, share) = (self.rng.random::<u64>(), batch.len().div_ceil(crossovers.len()));
                let children = self.crew.each(crossovers, |worker, crossover| {
                    let mut rng = Rng::seed_from_u64(seed.wrapping_add(worker as u64));
                    let cross = |&[a, b]: &[usize; 2]| {
                        Some((a, crossover.best_child(&members[a], &members[b], &diversity, &mut rng)?))
                    };
                    batch.iter().skip(worker * share).take(share).filter_map(cross).collect::<Vec<_>>()
                });
                for (parent, child) in children.into_iter().flatten() {
                    members[parent].change(&child.relinks, child.gain);
                    diversity.record(&child.relinks);
                    shortest = shortest.min(members[parent].length);
                    idle_generations = 0;
                }
                crossovers.iter_mut().for_each(|crossover| self.budget.spend(std::mem::take(&mut crossover.work)));
            }
        }
    }
}

/// By node, the nodes that fixed edges link it to. Empty if there are none at all.
fn fixed_links(circuit: &Circuit) -> Vec<[u32; 2]> {
    let mut links = Vec::new();
    for (node, link) in circuit.fixed_edges().flat_map(|[a, b]| [(a, b), (b, a)]) {
        links.resize(circuit.node_count(), [u32::MAX; 2]);
        links[node as usize] = [link, links[node as usize][0]];
    }
    links
}
