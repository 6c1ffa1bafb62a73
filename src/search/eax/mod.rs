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
use super::lin_kernighan::LinKernighan;
use super::tour::Tour;
use super::{Search, greedy, tune};
use crate::Rng;
use crate::circuit::{Circuit, Edge};

/// A smaller population converges before it finds anything.
const FEWEST_MEMBERS: usize = 8;
/// A population's members hold at most this many nodes in all, at 16 bytes each.
const MOST_NODES_HELD: usize = 1 << 24;

impl Search<'_> {
    /// Evolves ever larger populations, each with the best tour so far in it, until the search is over.
    pub(super) fn evolve(&mut self, best: &Tour) -> Vec<u32> {
        let (circuit, count) = (self.circuit, self.circuit.node_count());
        let edges = circuit.near_edges(0..count as u32, tune(10));
        let neighbours = Candidates::best_ranked(circuit, tune(11), edges.iter().map(|&edge| (edge, edge.cost)));
        let fixed = fixed_links(circuit);
        let mut crossovers: Vec<_> =
            (0..self.crew.size()).map(|_| Crossover::new(circuit, &neighbours, &fixed)).collect();
        let mut best = Member::new(best.order(), best.length());
        let mut size = tune(12);
        while !self.is_over(best.length) {
            let (mut members, spent) = (vec![best], self.budget.spent());
            self.populate(&mut members, size, &edges);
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
    fn populate(&mut self, members: &mut Vec<Member>, size: usize, edges: &[Edge]) {
        let (circuit, candidates, watch) = (self.circuit, self.candidates, self.watch);
        while members.len() < size && !self.is_over(members[0].length) {
            let mut rngs = self.forked_rngs(self.crew.size());
            let born = self.crew.each(&mut rngs, |_, rng| {
                let mut noisy = |edge: &Edge| {
                    ((edge.cost as f32 + 1.0) * (1.0 + rng.random::<f32>() * tune(14) as f32 / 100.0)).to_bits()
                };
                let mut ranked: Vec<(u32, [u32; 2])> =
                    edges.iter().map(|edge| (noisy(edge), edge.nodes)).collect::<Vec<_>>();
                ranked.sort_by_key(|&(rank, _)| rank);
                let tour = Tour::new(circuit, greedy(circuit, ranked.iter().map(|&(_, nodes)| nodes)));
                let mut search = LinKernighan::new(circuit, candidates, tour);
                search.reach =
                    super::lin_kernighan::Reach { first_steps: tune(16), later_steps: tune(17), rounds: tune(18) };
                search.descend(|_| watch.interrupted());
                (Member::new(search.tour.order(), search.tour.length()), search.work + 2 * edges.len() as u64)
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
        while idle_generations < tune(15) {
            idle_generations += 1;
            ring.shuffle(&mut self.rng);
            let pairs: Vec<[usize; 2]> = (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]).collect();
            for batch in pairs.chunks(if crossovers.len() == 1 { 1 } else { 4 * crossovers.len() }) {
                if self.is_over(shortest) {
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
        if tune(19) == 1 {
            eprintln!(
                "pop {} best {} mean {} work {} at {:?}",
                members.len(),
                shortest,
                members.iter().map(|m| m.length).sum::<i128>() / members.len() as i128,
                self.budget.spent(),
                self.watch.elapsed()
            );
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
