//! A genetic search with edge assembly crossover (Nagata and Kobayashi 2013), on locally optimal tours.

mod ab_cycles;
mod blocks;
mod crossover;
mod diversity;
mod founders;
mod joins;
mod member;
mod subtours;

use std::cmp::Reverse;

use blocks::BlockFinder;
use crossover::Crossover;
use diversity::Diversity;
use founders::Founders;
use joins::Joiner;
use member::{Member, Parent};
use rand::RngExt;

use super::candidates::Candidates;
use super::rounds::Round;
use super::tour::Tour;
use super::{Ranking, Search};
use crate::circuit::Length;

/// A population that is cut short has been wasted, so it may stretch the effort this far to converge.
const OVERRUN: f64 = 2.0;
/// A population has converged after this many idle generations in a row.
const IDLE_GENERATIONS: usize = 3;
/// A generation is idle if its best stays, and the others gain under one part in this many of their distance from that.
const IDLE_PARTS: Length = 64;
/// The winner looks at this many members between changes. More suit more threads, and find more that no longer fits.
const GIVERS_AT_ONCE: usize = 8;
/// The joining of subtours has this many more candidates than moves have. Fewer fail more often between clusters.
const MORE_NEIGHBOURS: usize = 2;

/// The order and length of a tour that populations start from. The next population starts from it too.
pub(super) type Founder = (Vec<u32>, Length);

impl Search<'_> {
    /// The best tour of the round's population, once that has converged.
    pub(super) fn evolve(
        &mut self,
        round: Round,
        leader: &Tour,
        founders: &mut Vec<Founder>,
        ranking: &Ranking,
        candidates: &Candidates,
    ) -> Tour {
        let (circuit, watch, crew) = (self.circuit, self.watch, self.crew);
        founders.truncate(round.founders_kept);
        let source = Founders::new(circuit, ranking, candidates);
        while founders.len() + 1 < round.members && !self.is_past(OVERRUN, leader.length()) {
            let mut rngs = self.forked_rngs(self.batch_size().min(round.members - 1 - founders.len()));
            for (founder, work) in crew.each(&mut rngs, |_, rng| source.draw(rng, || watch.interrupted())) {
                founders.push(founder);
                self.budget.spend(work);
            }
        }
        if self.is_past(OVERRUN, leader.length()) {
            return leader.clone();
        }
        let own = round.has_leader.then(|| (leader.order(), leader.length()));
        let tours = founders.iter().cloned().chain(own);
        let (mut members, neighbours): (Vec<Member>, _) = crew.join(
            || tours.map(|(order, length)| Member::new(order, length)).collect(),
            || Candidates::ranked(circuit, round.width + MORE_NEIGHBOURS, ranking),
        );
        if !watch.interrupted() {
            self.converge(&mut members, &neighbours);
        }
        members.sort_by_key(|member| Reverse(member.length));
        let mut winner = members.pop().expect("a population has members");
        self.absorb(&mut winner, members);
        debug_assert_eq!(winner.length, circuit.length(&winner.order));
        Tour::new(circuit, winner.order)
    }

    /// Threads meet after this many founders, so that progress is heard of.
    fn batch_size(&self) -> usize {
        if self.crew.size() == 1 { 1 } else { self.crew.size() * (20_000 / self.circuit.node_count() + 1) }
    }

    /// Crosses each member with another, generation by generation, until that no longer helps.
    fn converge(&mut self, members: &mut [Member], neighbours: &Candidates) {
        let (circuit, watch, fixed) = (self.circuit, self.watch, joins::fixed_links(self.circuit));
        let crossover = |_| Crossover::new(circuit, Joiner::new(circuit, neighbours, &fixed));
        let mut crossovers: Vec<_> = (0..self.crew.size()).map(crossover).collect();
        // Members take from each other as they were when the generation began, so no tour is read while it changes.
        let (mut parents, mut diversity): (Vec<Parent>, _) =
            self.crew.join(|| members.iter().map(Parent::of).collect(), || Diversity::new(members));
        let mut idle_generations = 0;
        let mut ring: Vec<usize> = (0..members.len()).collect();
        while idle_generations < IDLE_GENERATIONS {
            let (shortest, excess) = spread(members);
            if self.is_past(OVERRUN, shortest) {
                return;
            }
            // This is Sattolo's shuffle, which makes nobody their own mate.
            ring.sort_unstable();
            (1..ring.len()).rev().for_each(|at| ring.swap(at, self.rng.random_range(0..at as u32) as usize));
            let rngs = self.forked_rngs(members.len());
            let pairs = members.iter_mut().zip(&ring).zip(rngs);
            let changes = self.crew.share(&mut crossovers, pairs, |crossover, ((a, &b), mut rng)| {
                if watch.interrupted() { Vec::new() } else { crossover.cross(a, &parents[b], &diversity, &mut rng) }
            });
            for ((parent, member), changes) in parents.iter_mut().zip(&*members).zip(&changes) {
                parent.follow(changes, member.length);
                diversity.record(changes);
            }
            crossovers.iter_mut().for_each(|crossover| self.budget.spend(std::mem::take(&mut crossover.work)));
            let now = spread(members);
            let is_idle = now.0 == shortest && excess - now.1 <= excess / IDLE_PARTS;
            idle_generations = if is_idle { idle_generations + 1 } else { 0 };
        }
    }

    /// Gives the `winner` the blocks that the others have and it lacks.
    fn absorb(&mut self, winner: &mut Member, others: Vec<Member>) {
        let (circuit, watch) = (self.circuit, self.watch);
        let others: Vec<Parent> =
            others.into_iter().rev().map(|Member { links, length, .. }| Parent { links, length }).collect();
        let mut finders: Vec<_> = (0..self.crew.size()).map(|_| BlockFinder::default()).collect();
        for group in others.chunks(GIVERS_AT_ONCE) {
            if self.is_past(OVERRUN, winner.length) {
                return;
            }
            let rngs = self.forked_rngs(group.len());
            let blocks = self.crew.share(&mut finders, group.iter().zip(rngs), |finder, (other, mut rng)| {
                finder.find(circuit, winner, other, &mut rng, || watch.interrupted())
            });
            finders[0].apply(winner, blocks.into_iter().flatten().collect());
            finders.iter_mut().for_each(|finder| self.budget.spend(std::mem::take(&mut finder.work)));
        }
    }
}

/// The shortest length, and by how much all exceed it.
fn spread(members: &[Member]) -> (Length, Length) {
    let shortest = members.iter().map(|member| member.length).min().unwrap_or_default();
    (shortest, members.iter().map(|member| member.length - shortest).sum())
}
