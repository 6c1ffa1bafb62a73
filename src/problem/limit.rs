//! A limit on what one flight may cost, and what the stops are worth under it.

use super::{Costs, Problem, in_range, out_of_range};
use crate::error::{check_memory, try_filled};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    /// Every stop is visited, in flights that each cost at most this.
    Range(f64),
    /// One route costs at most this, and collects the most prize.
    Budget(f64),
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Range(_) => "range",
            Self::Budget(_) => "budget",
        }
    }

    pub fn most(self) -> f64 {
        let (Self::Range(most) | Self::Budget(most)) = self;
        most
    }
}

impl Problem {
    /// Asks for several flights that each cost at most `range`, and together visit every stop at the least cost.
    ///
    /// Each is a round trip from the start, which is stop 0 unless one is set. On an open path each leaves the start,
    /// which must then be set, and finishes at the end if there is one. Each pays the own costs of the start
    /// and the end.
    pub fn set_range(&mut self, range: f64) -> Result<()> {
        self.set_limit(Limit::Range(range))
    }

    /// Asks for the one route of cost at most `budget` that collects the most prize, and of those for the shortest.
    ///
    /// A closed route passes through the start, which is stop 0 unless one is set. An open path keeps its fixed ends.
    pub fn set_budget(&mut self, budget: f64) -> Result<()> {
        self.set_limit(Limit::Budget(budget))
    }

    /// Says what a visit to `stop` is worth under a budget, from 0 up. The default is 1.
    pub fn set_prize(&mut self, stop: usize, prize: f64) -> Result<()> {
        self.existing(stop, "give a prize to")?;
        check_amount("the prize of {stop}", prize).map_err(|error| error.about([stop]))?;
        if self.prizes.is_empty() {
            self.prizes = try_filled(1.0, self.len())?;
        }
        self.prizes[stop] = prize;
        Ok(())
    }

    /// Makes a route on a budget visit `stop`. The two stops of a required leg are required without this.
    pub fn require_stop(&mut self, stop: usize) -> Result<()> {
        self.existing(stop, "require")?;
        self.constraints.required_stops.insert(stop as u32);
        Ok(())
    }

    /// The most that each of several flights may cost.
    pub fn range(&self) -> Option<f64> {
        self.limit.filter(|limit| matches!(limit, Limit::Range(_))).map(Limit::most)
    }

    /// The most that the route may cost, if it may leave stops out.
    pub fn budget(&self) -> Option<f64> {
        self.limit.filter(|limit| matches!(limit, Limit::Budget(_))).map(Limit::most)
    }

    /// What a visit to `stop` is worth under a budget.
    pub fn prize(&self, stop: usize) -> f64 {
        self.prizes.get(stop).copied().unwrap_or(1.0)
    }

    /// The cost of a flight through some of the stops: the number that is held against a range or a budget.
    ///
    /// It is the sum of the legs in their order, with the leg back unless the route is open, plus the sum of the stops'
    /// own costs. It is infinite if a leg is forbidden, and an error if `order` is empty or repeats a stop.
    pub fn flight_length(&self, order: &[u32]) -> Result<f64> {
        if order.is_empty() {
            return Err(Error::invalid("the flight has no stops"));
        }
        self.check_distinct(order)?;
        check_memory(order.len(), 3 * size_of::<u32>())?;
        Ok(self.cost_of_flight(order))
    }

    /// [`flight_length`](Self::flight_length) for an order that is known to be sound.
    pub(crate) fn cost_of_flight(&self, order: &[u32]) -> f64 {
        let mut costly: Vec<u32> = order.iter().copied().filter(|&stop| self.stop_cost(stop) != 0.0).collect();
        // In the stops' own order, the sum is the same for every route through them.
        costly.sort_unstable();
        self.cost_of_legs(order) + costly.iter().fold(0.0, |sum, &stop| sum + self.stop_cost(stop))
    }

    /// Refuses a negative cost, after which a flight that has passed its limit could seem to be back within it.
    pub(crate) fn check_signs(&self, limit: Limit) -> Result<()> {
        let refuse = |what: &str, stops: &[usize]| {
            let message = format!("a {} needs costs from 0 up, but the cost {what} is negative", limit.name());
            Err(Error::new(ErrorKind::Unsupported, message).about(stops))
        };
        if let Costs::Matrix(matrix) = &self.costs
            && let Some(leg) = matrix.negative_leg()
        {
            return refuse("from {stop} to {stop}", &leg);
        }
        self.stop_costs.iter().position(|&cost| cost < 0.0).map_or(Ok(()), |stop| refuse("of {stop}", &[stop]))
    }

    fn set_limit(&mut self, limit: Limit) -> Result<()> {
        check_amount(&format!("the {}", limit.name()), limit.most())?;
        if self.limit.is_some_and(|other| other.name() != limit.name()) {
            let message = "a range and a budget cannot be combined: a range visits every stop, and a budget chooses";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.limit = Some(limit);
        Ok(())
    }
}

fn check_amount(name: &str, amount: f64) -> Result<()> {
    match amount {
        _ if !in_range(amount) => Err(Error::invalid(format!("{name} {}", out_of_range(amount)))),
        ..0.0 => Err(Error::invalid(format!("{name} must be from 0 up, not {amount}"))),
        _ => Ok(()),
    }
}
