//! The assignment problem, by shortest augmenting paths (Jonker and Volgenant 1987).
//!
//! It gives each site a successor at least total cost, and prices that show which legs are really
//! cheap. With one-way costs, the cheapest legs of many sites often lead to the same few.

use super::{Cost, Length};

const NONE: usize = usize::MAX;

/// Taking a leg's two prices off its cost shortens every tour alike, and leaves no cost below zero.
#[derive(Default)]
pub(super) struct Assignment {
    /// `[from, to]` for each site. These legs cost nothing after the prices.
    pub legs: Vec<[u32; 2]>,
    pub leaving_prices: Vec<Cost>,
    pub arriving_prices: Vec<Cost>,
    /// The sum of all prices, which no tour is shorter than.
    pub bound: Length,
}

impl Assignment {
    /// Solves the square matrix `costs`, unless `interrupted` turns true first.
    pub fn solve(costs: &[Cost], interrupted: impl Fn() -> bool) -> Option<Self> {
        let count = costs.len().isqrt();
        let (mut leaving, mut arriving) = (vec![0; count], vec![0; count]);
        let mut predecessor = vec![NONE; count];
        for source in 0..count {
            if interrupted() {
                return None;
            }
            // Dijkstra's search over the sites to arrive at, until it settles one that has no predecessor.
            let (mut distance, mut via) = (vec![Cost::MAX; count], vec![NONE; count]);
            let (mut open, mut settled): (Vec<usize>, _) = ((0..count).collect(), Vec::new());
            let (mut from, mut last, mut reached) = (source, NONE, 0);
            while from != NONE {
                let (row, base) = (&costs[from * count..][..count], reached - leaving[from]);
                let mut nearest = (Cost::MAX, 0);
                for (index, &to) in open.iter().enumerate() {
                    if base + row[to] - arriving[to] < distance[to] {
                        (distance[to], via[to]) = (base + row[to] - arriving[to], last);
                    }
                    if distance[to] < nearest.0 || (distance[to] == nearest.0 && predecessor[to] == NONE) {
                        nearest = (distance[to], index);
                    }
                }
                (reached, last) = (nearest.0, open.swap_remove(nearest.1));
                settled.push(last);
                from = predecessor[last];
            }
            leaving[source] += reached;
            for &to in &settled[..settled.len() - 1] {
                leaving[predecessor[to]] += reached - distance[to];
                arriving[to] -= reached - distance[to];
            }
            while last != NONE {
                predecessor[last] = *predecessor.get(via[last]).unwrap_or(&source);
                last = via[last];
            }
        }
        Some(Self {
            legs: (0..).zip(predecessor).map(|(to, from)| [from as u32, to]).collect(),
            bound: leaving.iter().chain(&arriving).map(|&price| Length::from(price)).sum(),
            leaving_prices: leaving,
            arriving_prices: arriving,
        })
    }

    /// What to take off the cost of a leg. Zero if nothing has been solved.
    pub fn price(&self, from: u32, to: u32) -> Cost {
        self.leaving_prices.get(from as usize).map_or(0, |leaving| leaving + self.arriving_prices[to as usize])
    }
}
