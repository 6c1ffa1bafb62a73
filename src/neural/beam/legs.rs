//! The legs that the beam chooses from, each with a price that blends its cost and its improbability.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::error::try_with_capacity;
use crate::neural::HeatMap;
use crate::{BeamPick, Result};

/// The cost that stands for a forbidden leg.
pub(super) const FORBIDDEN: i64 = 1 << 46;
/// The price of a forbidden leg. No other comes near it.
const FORBIDDEN_PRICE: f32 = 1e5;
const DEAREST_PRICE: f32 = 1e3;
/// No leg counts as less probable than this. Higher trusts the network less.
const LEAST_PROBABILITY: f32 = 1e-4;
/// The price of a leg of average cost, in the units of a log-probability. Higher trusts the network less.
const COST_WEIGHT: f32 = 0.3;
/// The most legs kept for a stop, which bounds the work at a hub.
const MOST_LEGS: usize = 16;
/// Log-probabilities are summed as integers, in this many steps to a unit.
const STEPS_PER_NAT: f32 = 1e6;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub to: u32,
    /// What the beam ranks unfinished routes by.
    pub price: f32,
    /// What the best route has least of: cost, or improbability.
    pub objective: i64,
}

pub(super) struct Legs<'a> {
    starts: Vec<usize>,
    legs: Vec<Leg>,
    /// For each stop, the price that it is assumed to pay once its own legs are gone.
    last_resorts: Vec<f32>,
    cost: &'a dyn Fn(u32, u32) -> i64,
    /// The legs outside the heat map that were asked for.
    jumps: RefCell<FxHashMap<[u32; 2], Leg>>,
    tariff: Tariff,
}

#[derive(Clone, Copy)]
struct Tariff {
    price_per_cost: f32,
    pick: BeamPick,
}

impl Tariff {
    fn leg(self, to: u32, cost: i64, probability: f32) -> Leg {
        if cost >= FORBIDDEN {
            return Leg { to, price: FORBIDDEN_PRICE, objective: FORBIDDEN };
        }
        let surprise = -(probability + LEAST_PROBABILITY).min(1.0).ln();
        match self.pick {
            BeamPick::Shortest => {
                Leg { to, price: (surprise + self.price_per_cost * cost as f32).min(DEAREST_PRICE), objective: cost }
            }
            BeamPick::MostProbable => Leg { to, price: surprise, objective: (surprise * STEPS_PER_NAT) as i64 },
        }
    }
}

impl<'a> Legs<'a> {
    pub fn new(heat: &HeatMap, count: usize, cost: &'a dyn Fn(u32, u32) -> i64, pick: BeamPick) -> Result<Self> {
        let edges = |stop: usize| heat.edges(stop as u32).take(MOST_LEGS);
        let mut legs: Vec<Leg> = try_with_capacity((0..count).map(|stop| edges(stop).count()).sum())?;
        let mut starts = vec![0];
        let (mut total_cost, mut total_heat) = (0.0, 0.0);
        for stop in 0..count {
            for (to, probability) in edges(stop) {
                let objective = cost(stop as u32, to);
                legs.push(Leg { to, price: probability, objective });
                if objective < FORBIDDEN {
                    total_cost += f64::from(probability) * objective as f64;
                    total_heat += f64::from(probability);
                }
            }
            starts.push(legs.len());
        }
        let tariff = Tariff { price_per_cost: COST_WEIGHT * (total_heat / total_cost.max(1.0)) as f32, pick };
        let price_row = |&[start, end]: &[usize; 2]| {
            let row = &mut legs[start..end];
            let usual = row.iter().take(3).map(|leg| leg.objective).filter(|&cost| cost < FORBIDDEN).max();
            row.iter_mut().for_each(|leg| *leg = tariff.leg(leg.to, leg.objective, leg.price));
            row.sort_by(|a, b| a.price.total_cmp(&b.price));
            tariff.leg(0, ((usual.unwrap_or(0) as f32 * 2.0) as i64).min(FORBIDDEN - 1), 0.0).price
        };
        let last_resorts = starts.array_windows().map(price_row).collect();
        Ok(Self { starts, legs, last_resorts, cost, jumps: RefCell::default(), tariff })
    }

    /// The heat map's legs from `stop`, cheapest first.
    pub fn from(&self, stop: u32) -> &[Leg] {
        &self.legs[self.starts[stop as usize]..self.starts[stop as usize + 1]]
    }

    /// Any leg, in the heat map or not.
    pub fn between(&self, from: u32, to: u32) -> Leg {
        let jump = || self.tariff.leg(to, (self.cost)(from, to), 0.0);
        let known = self.from(from).iter().find(|leg| leg.to == to).copied();
        known.unwrap_or_else(|| *self.jumps.borrow_mut().entry([from, to]).or_insert_with(jump))
    }

    /// The prices of the two cheapest legs from `stop` to stops that are `open`.
    pub fn cheapest_two(&self, stop: u32, open: impl Fn(u32) -> bool) -> [f32; 2] {
        let last_resort = self.last_resorts[stop as usize];
        let mut prices = self.from(stop).iter().filter(|leg| open(leg.to)).map(|leg| leg.price.min(last_resort));
        [(); 2].map(|()| prices.next().unwrap_or(last_resort))
    }
}
