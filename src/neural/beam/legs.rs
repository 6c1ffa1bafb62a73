//! The legs that the beam chooses from.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::error::try_with_capacity;
use crate::neural::HeatMap;
use crate::{BeamPick, Result};

/// The cost that stands for a forbidden leg, and its price.
const FORBIDDEN_COST: i64 = 1 << 46;
const FORBIDDEN_PRICE: f32 = 1e5;
/// No allowed leg is dearer than this, in the heat map or not. Lower trusts the network less.
const DEAREST_PRICE: f32 = 13.0;
/// The most legs kept for a stop, which bounds the work at a hub.
const MOST_LEGS: usize = 16;
/// Prices are summed as integers, with this many steps to a unit.
const STEPS_PER_PRICE: f32 = 1e6;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub to: u32,
    /// Minus the logarithm of the leg's probability. It ranks unfinished routes.
    pub price: f32,
    /// What the best route has least of: cost, or price.
    pub objective: i64,
}

impl Leg {
    fn new(to: u32, cost: i64, probability: f32, pick: BeamPick) -> Self {
        if cost >= FORBIDDEN_COST {
            return Self { to, price: FORBIDDEN_PRICE, objective: FORBIDDEN_COST };
        }
        let price = (-probability.ln()).min(DEAREST_PRICE);
        let objective = match pick {
            BeamPick::Shortest => cost,
            BeamPick::MostProbable => (price * STEPS_PER_PRICE) as i64,
        };
        Self { to, price, objective }
    }

    pub fn is_allowed(&self) -> bool {
        self.objective < FORBIDDEN_COST
    }
}

pub(super) struct Legs<'a> {
    starts: Vec<usize>,
    legs: Vec<Leg>,
    cost: &'a dyn Fn(u32, u32) -> i64,
    pick: BeamPick,
    /// The legs outside the heat map that were asked for.
    jumps: RefCell<FxHashMap<[u32; 2], Leg>>,
}

impl<'a> Legs<'a> {
    pub fn new(heat: &HeatMap, count: usize, cost: &'a dyn Fn(u32, u32) -> i64, pick: BeamPick) -> Result<Self> {
        let edges = |stop| heat.edges(stop).take(MOST_LEGS);
        let mut legs = try_with_capacity((0..count as u32).map(|stop| edges(stop).count()).sum())?;
        let mut starts = vec![0];
        for stop in 0..count as u32 {
            legs.extend(edges(stop).map(|(to, probability)| Leg::new(to, cost(stop, to), probability, pick)));
            legs[starts[stop as usize]..].sort_by(|a, b| a.price.total_cmp(&b.price));
            starts.push(legs.len());
        }
        Ok(Self { starts, legs, cost, pick, jumps: RefCell::default() })
    }

    /// The heat map's legs from `stop`, cheapest first.
    pub fn from(&self, stop: u32) -> &[Leg] {
        &self.legs[self.starts[stop as usize]..self.starts[stop as usize + 1]]
    }

    /// Any leg, in the heat map or not.
    pub fn between(&self, from: u32, to: u32) -> Leg {
        let jump = || Leg::new(to, (self.cost)(from, to), 0.0, self.pick);
        let known = self.from(from).iter().find(|leg| leg.to == to).copied();
        known.unwrap_or_else(|| *self.jumps.borrow_mut().entry([from, to]).or_insert_with(jump))
    }

    /// The prices of the two cheapest legs from `stop` to stops that are `open`.
    pub fn cheapest_two(&self, stop: u32, open: impl Fn(u32) -> bool) -> [f32; 2] {
        let cheap = self.from(stop).iter().take_while(|leg| leg.price < DEAREST_PRICE);
        let mut prices = cheap.filter(|leg| open(leg.to)).map(|leg| leg.price);
        [(); 2].map(|()| prices.next().unwrap_or(DEAREST_PRICE))
    }
}
