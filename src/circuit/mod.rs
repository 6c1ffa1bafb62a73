//! Reduces every problem to the one that the search solves: a closed tour with symmetric, whole-number costs.
//!
//! - Stops become *sites*, numbered for locality.
//! - An open path gains one more site, the *depot*, which costs nothing to reach or leave.
//! - Each site is one *node*. With one-way costs it is two, an entry and an exit, which a fixed
//!   edge joins (Jonker and Volgenant 1983).
//! - Required legs, and those between the depot and a fixed start or end, are fixed edges.

mod all_pairs;
mod assignment;
mod cache;
mod edges;
mod embedding;
mod globe;
mod legs;
mod plane;
mod precise;
mod prices;
mod required;
mod scale;
mod sites;
mod two_way;

use assignment::Assignment;
pub(crate) use edges::Edge;
pub(crate) use embedding::{Embedding, Point};
pub(crate) use legs::{Legs, legs};
use plane::Plane;
pub(crate) use precise::Precise;
use scale::{BITS, Scale, TOO_COARSE};
pub(crate) use sites::Sites;

use crate::error::check_memory;
use crate::problem::{Costs, Rule};
use crate::{Problem, Result};

/// The cost of an edge, or the gain of a move.
pub(crate) type Cost = i64;
/// The cost of a tour.
pub(crate) type Length = i128;

/// What a forbidden leg costs the search: more than the whole of a good tour.
pub(crate) const FORBIDDEN: Cost = 1 << 46;

/// A solve's peak memory, rounded up. It is asked for first, because a later failure would abort the host.
pub(crate) const PEAK_BYTES_PER_NODE: usize = 500;
/// What the denser graph of a matrix adds.
const MATRIX_BYTES_PER_NODE: usize = 1000;

pub(crate) struct Circuit<'a> {
    pub problem: &'a Problem,
    pub sites: Sites,
    /// The site that closes an open path. It is numbered after the others.
    pub depot: Option<u32>,
    /// Pairs of sites that the tour must join, as `[from, to]` if costs are one-way.
    pub required: Vec<[u32; 2]>,
    /// Whether its costs only resemble the problem's, so that its lengths mean nothing to the user.
    pub is_stand_in: bool,
    /// A site's exit node is its entry node plus this, which is zero if costs are symmetric.
    exit_offset: u32,
    plane: Plane,
    legs: Legs<'a>,
    scale: Scale,
    assignment: Assignment,
    /// By site, the cost of the leg to or from the depot. Empty where those are free, as in every real problem.
    end_costs: Vec<Cost>,
    /// What stops and the legs within sites add to every route.
    constant: f64,
}

impl<'a> Circuit<'a> {
    /// Fails if the required legs contradict each other or the route's shape.
    pub fn new(problem: &'a Problem, merge_repeats: bool) -> Result<Self> {
        let for_matrix = if matches!(problem.costs, Costs::Matrix(_)) { MATRIX_BYTES_PER_NODE } else { 0 };
        check_memory(problem.most_nodes(), PEAK_BYTES_PER_NODE + for_matrix)?;
        let sites = Sites::new(problem, merge_repeats);
        let depot = problem.is_open().then_some(sites.count());
        let required = required::required_pairs(problem, &sites, depot)?;
        let exit_offset = if problem.is_symmetric() { 0 } else { sites.count() + u32::from(depot.is_some()) };
        let (scale, plane) = legs::scale(problem, &sites, &required);
        let within_sites = (0..sites.count()).flat_map(|site| sites.stops_at(site).array_windows());
        let within_sites: f64 = within_sites.filter_map(|&[a, b]| problem.leg(a as usize, b as usize)).sum();
        let constant = problem.cost_of_stops() + within_sites;
        Ok(Self {
            legs: legs::legs(problem, &sites),
            problem,
            sites,
            depot,
            required,
            is_stand_in: false,
            exit_offset,
            plane,
            scale,
            assignment: Assignment::default(),
            end_costs: Vec::new(),
            constant,
        })
    }

    /// The number of sites, the depot included.
    pub fn site_count(&self) -> u32 {
        self.sites.count() + u32::from(self.depot.is_some())
    }

    pub fn node_count(&self) -> usize {
        (self.site_count() + self.exit_offset) as usize
    }

    pub fn is_one_way(&self) -> bool {
        self.exit_offset > 0
    }

    /// Whether one-way costs, or forbidden or required legs, rule out many of the search's moves.
    pub fn is_restricted(&self) -> bool {
        self.is_one_way() || self.problem.has_forbidden_legs() || self.problem.constraints.required().next().is_some()
    }

    pub fn site_of(&self, node: u32) -> u32 {
        if node >= self.exit_offset { node - self.exit_offset } else { node }
    }

    pub fn is_depot(&self, node: u32) -> bool {
        Some(self.site_of(node)) == self.depot
    }

    /// The edge between nodes that stands for a leg between sites.
    pub fn nodes_of(&self, [from, to]: [u32; 2]) -> [u32; 2] {
        [from + self.exit_offset, to]
    }

    /// The edges that every tour has.
    pub fn fixed_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let within_sites = (0..self.exit_offset).map(|site| [site, site]);
        within_sites.chain(self.required.iter().copied()).map(|leg| self.nodes_of(leg))
    }

    /// The cost of the edge between two nodes.
    #[inline(always)]
    pub fn cost(&self, a: u32, b: u32) -> Cost {
        self.plane.cost(a, b).unwrap_or_else(|| self.cost_off_plane(a, b))
    }

    /// Whether an edge costs less than `limit`. Most answers need no square root or geodesic.
    #[inline(always)]
    pub fn costs_less(&self, a: u32, b: u32, limit: Cost) -> bool {
        let squared_limit = limit as f64 * (limit as f64).abs();
        self.plane.squared_floor(a, b).map_or(limit > 0, |squared| squared < squared_limit) && self.cost(a, b) < limit
    }

    #[inline(never)]
    fn cost_off_plane(&self, a: u32, b: u32) -> Cost {
        self.leg_of([a, b]).map_or(FORBIDDEN, |[from, to]| self.leg(from, to))
    }

    /// The leg between sites that an edge stands for. Two entries, or two exits, have none.
    #[inline(always)]
    fn leg_of(&self, [a, b]: [u32; 2]) -> Option<[u32; 2]> {
        let (entry, exit) = (a.min(b), a.max(b));
        let is_leg = !self.is_one_way() || (entry < self.exit_offset && exit >= self.exit_offset);
        is_leg.then(|| [exit - self.exit_offset, entry])
    }

    /// The cost of going from one site to another.
    pub fn leg(&self, from: u32, to: u32) -> Cost {
        if from == to {
            return 0;
        }
        let cost = match self.plane.cost(from, to) {
            Some(cost) => return cost,
            None if Some(from.max(to)) == self.depot => *self.end_costs.get(from.min(to) as usize).unwrap_or(&0),
            None => self.scale.cost((self.legs)(from, to)),
        };
        // Only a leg that a required one rules out can fall below zero.
        if cost == FORBIDDEN { cost } else { (cost - self.assignment.price(from, to)).clamp(0, FORBIDDEN) }
    }

    /// The tour of nodes that a tour of `sites` stands for.
    pub fn node_tour(&self, sites: &[u32]) -> Vec<u32> {
        let nodes = |&site: &u32| std::iter::once(site).chain(self.is_one_way().then_some(site + self.exit_offset));
        sites.iter().flat_map(nodes).collect()
    }

    /// The sites in the order that a tour of nodes visits them.
    pub fn site_order(&self, mut tour: Vec<u32>) -> Vec<u32> {
        if self.is_one_way() {
            let entry = tour.iter().position(|&node| node == 0).expect("a tour has every node");
            if tour[(entry + 1) % tour.len()] != self.exit_offset {
                tour.reverse();
            }
            tour.retain(|&node| node < self.exit_offset);
        }
        tour
    }

    /// The closed tour of sites that visits stops in `order`.
    pub fn sites_of_route(&self, order: &[u32]) -> Vec<u32> {
        let first_at_its_site =
            |&stop: &u32| Some(self.sites.site(stop as usize)).filter(|&site| self.sites.stop(site) == stop as usize);
        order.iter().filter_map(first_at_its_site).chain(self.depot).collect()
    }

    /// The route that a closed tour of sites stands for. One that can be reversed freely leaves by its lower stop.
    pub fn route(&self, mut tour: Vec<u32>) -> Vec<u32> {
        let (start, end) = (self.problem.start(), self.problem.end());
        let anchor = self.depot.unwrap_or_else(|| self.sites.site(start.unwrap_or(0)));
        let at = tour.iter().position(|&site| site == anchor).expect("a tour has every site");
        tour.rotate_left(at);
        if !self.is_one_way() && tour.len() > 2 {
            let [first, last] = [tour[1], tour[tour.len() - 1]].map(|site| self.sites.stop(site));
            let pinned = self.depot.is_some() && start.or(end).is_some();
            let backwards = if pinned { Some(last) == start || Some(first) == end } else { last < first };
            if backwards {
                tour[1..].reverse();
            }
        }
        tour[usize::from(self.depot.is_some())..].iter().flat_map(|&site| self.sites.stops_at(site)).copied().collect()
    }

    /// The cost of a tour of nodes.
    pub fn length(&self, tour: &[u32]) -> Length {
        cycle(tour).map(|[a, b]| Length::from(self.cost(a, b))).sum()
    }

    /// Whether the shortest tour of sites, which is `length` long to the user, is the shortest route.
    ///
    /// Unless costs are a metric a second visit to a point can pay, and a huge negative cost can leave the rest too few digits.
    pub fn loses_nothing(&self, length: f64) -> bool {
        let precise =
            self.scale.floor >= 0.0 || f64::from(self.site_count()) / self.scale.factor <= 1e-9 * length.abs();
        precise && (precise::is_metric(self.problem) || self.sites.count() as usize == self.problem.len())
    }

    /// A tour's length in the user's units, infinite if it may use a forbidden leg.
    pub fn user_length(&self, length: Length) -> f64 {
        if length >= Length::from(FORBIDDEN) && self.problem.has_forbidden_legs() {
            return f64::INFINITY;
        }
        (length + self.assignment.bound) as f64 / self.scale.factor + self.user_floor()
    }

    /// The longest tour that is, to within rounding, no longer than `user_length`.
    pub fn length_within(&self, user_length: f64) -> Length {
        let rounding = if self.plane.is_whole() { 0.0 } else { f64::from(self.site_count()) / 2.0 };
        let is_approximate = matches!(&self.problem.costs, Costs::Located(located) if located.rule == Rule::Geodesic);
        let scale = self.scale.factor * if is_approximate { 1.0 + globe::RELATIVE_ERROR } else { 1.0 };
        let length = ((user_length - self.user_floor()) * scale + rounding).floor() as Length;
        let length = length.saturating_sub(self.assignment.bound);
        if self.problem.has_forbidden_legs() { length.min(Length::from(FORBIDDEN) - 1) } else { length }
    }

    /// The length at or below which the search should hand back its tour: no tour is shorter, or it needs a finer scale.
    pub fn length_floor(&self) -> Length {
        if matches!(self.problem.costs, Costs::Matrix(_)) { (TOO_COARSE - self.assignment.bound).max(0) } else { 0 }
    }

    /// Takes the scale from a tour of sites if it is so much shorter than expected that precision is lost, and says if it did.
    ///
    /// That happens when a matrix marks missing legs with a huge cost.
    pub fn refine_scale(&mut self, tour: &[u32]) -> bool {
        let length = || cycle(tour).map(|[from, to]| Length::from(self.leg(from, to))).sum::<Length>();
        if !matches!(self.problem.costs, Costs::Matrix(_)) || length() + self.assignment.bound > TOO_COARSE {
            return false;
        }
        let bound = self.excess(tour);
        let finer = Scale::new(self.scale.floor, bound);
        let refined = bound > 0.0 && finer.factor > self.scale.factor;
        if refined {
            (self.scale, self.assignment) = (finer, Assignment::default());
        }
        refined
    }

    /// By how much the legs of a tour of sites exceed the floor, in the user's units.
    fn excess(&self, tour: &[u32]) -> f64 {
        let legs = cycle(tour).filter(|&[from, to]| from != to && Some(from.max(to)) != self.depot);
        legs.map(|[from, to]| (self.legs)(from, to) - self.scale.floor).sum()
    }

    /// The length of a route whose every leg costs the search nothing.
    fn user_floor(&self) -> f64 {
        let legs = self.sites.count() - u32::from(self.depot.is_some());
        self.constant + self.scale.floor * f64::from(legs)
    }
}

/// The edges of a closed tour.
pub(crate) fn cycle(tour: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    tour.array_windows().copied().chain(tour.last().map(|&last| [last, tour[0]]))
}
