//! Spends a width on rollouts, and keeps the shortest route.
//!
//! By default that is greedy rollouts from many starts in up to eight mirror images (Kwon et al. 2020), then samples.

use std::time::Duration;

use rand::SeedableRng;

use super::inputs::BYTES_PER_PAIR;
use super::{Design, Inputs, Kind, MAX_STOPS, Rollout, Shape, Task, roll_out};
use crate::circuit::{Cost, cycle};
use crate::error::check_memory;
use crate::geometry::bounds;
use crate::neural::{Ends, Model};
use crate::search::Crew;
use crate::{Error, ErrorKind, Options, Result, Rng};

const MIRROR_IMAGES: usize = 8;
/// A job is one encoding and the rollouts that share it, up to this many over the square of the stops. More spread the
/// encoding's cost, and delay an interruption.
const JOB_WORK: usize = 8_000_000;
/// AM-D's rollouts share only their first encoding, and each costs as much as this many of the others.
const DYNAMIC_COST: usize = 200;
const MOST_IN_JOB: usize = 256;
/// The most bytes that the encodings of a solve's threads take together.
const MOST_BYTES: usize = 2 << 30;
/// The default width where no search follows, times the square of the stops.
const DEFAULT_WORK: usize = 8_000_000;
/// About how long one encoding takes for each pair of stops. Nothing can interrupt it.
const TIME_PER_PAIR: Duration = Duration::from_nanos(400);
/// Where there is no time for that, the model sees this many stops at a time. Fewer are faster, and give longer routes.
const STRETCH_STOPS: usize = 100;

/// One problem for an attention model.
pub(crate) struct Decoding<'a> {
    pub model: &'a Model<'a>,
    pub design: Design,
    /// In Hilbert order.
    pub points: &'a [[f64; 2]],
    /// The true cost of a leg, by which routes are compared.
    pub cost: &'a (dyn Fn(u32, u32) -> Cost + Sync),
    pub options: &'a Options,
    pub time_left: Option<Duration>,
    /// Once this holds, AM-D finishes its routes from one more encoding.
    pub interrupted: &'a (dyn Fn() -> bool + Sync),
    /// Hears of the best route and the share of the width that is spent, on the caller's thread. No job starts once it holds.
    pub is_enough: &'a (dyn Fn(&[u32], f64) -> bool + Sync),
}

/// The stops that a route's task begins and ends with, and whether the route may be flown forwards and backwards.
#[derive(Clone, Copy)]
struct Course {
    shape: Shape,
    first: u32,
    last: Option<u32>,
    directions: [bool; 2],
}

/// Some of the rollouts of one mirror image.
struct Job {
    image: usize,
    rollouts: Vec<Rollout>,
}

impl Decoding<'_> {
    /// The shortest route found. A closed one is decoded first from `home`.
    pub fn route(&self, ends: Ends, home: u32) -> Result<Vec<u32>> {
        if self.points.len() > MAX_STOPS {
            let (method, stops) = (self.design.kind.name(), self.points.len());
            let message =
                format!("the {method} method takes at most {MAX_STOPS} stops, not {stops}; use gcn or classic");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let needed = TIME_PER_PAIR * self.points.len().pow(2) as u32;
        let is_hurried = self.time_left.is_some_and(|left| left < needed) || (self.interrupted)();
        if is_hurried && self.points.len() > 2 * STRETCH_STOPS {
            return self.in_stretches(ends);
        }
        let open = |first, directions| Course { shape: Shape::Open, first, last: None, directions };
        let closed = Course { shape: Shape::Closed, ..open(home, [true; 2]) };
        let (_, route) = match ends {
            Ends::Closed => self.best(closed)?,
            Ends::Open { start: Some(first), end: Some(last) } if first != last => {
                self.best(Course { shape: Shape::FixedEnds, first, last: Some(last), directions: [true, false] })?
            }
            Ends::Open { start: Some(start), .. } => self.best(open(start, [true, false]))?,
            Ends::Open { start: None, end: Some(end) } => self.best(open(end, [false, true]))?,
            Ends::Open { start: None, end: None } => {
                // The longest leg of a tour leaves a path, and two good places to begin another.
                let (cost, mut path) = self.run(closed, &Job { image: 0, rollouts: vec![Rollout::GREEDY] }, 0)?;
                let legs = cycle(&path).map(|[from, to]| (self.cost)(from, to));
                let (longest, after) = legs.zip(1..).max().unwrap_or_default();
                path.rotate_left(after);
                let mut best = (cost - longest, path.clone());
                for first in [path[0], path[path.len() - 1]] {
                    if !(self.is_enough)(&best.1, 0.0) {
                        best = best.min(self.best(open(first, [true; 2]))?);
                    }
                }
                best
            }
        };
        Ok(route)
    }

    fn best(&self, course: Course) -> Result<(Cost, Vec<u32>)> {
        let (count, bytes) = (self.jobs(course.shape).count(), BYTES_PER_PAIR * self.points.len().pow(2));
        let threads = self.options.threads.min(count).min(MOST_BYTES / bytes);
        check_memory(threads, bytes)?;
        Crew::hire(threads, |crew| {
            let (mut jobs, mut best) = (self.jobs(course.shape).enumerate(), (Cost::MAX, Vec::new()));
            for done in (0..count).step_by(threads) {
                if done > 0 && (self.is_enough)(&best.1, done as f64 / count as f64) {
                    break;
                }
                let mut wave: Vec<_> = jobs.by_ref().take(threads).collect();
                for found in crew.each(&mut wave, |_, (number, job)| self.run(course, job, *number)) {
                    best = std::cmp::min_by_key(best, found?, |(cost, _)| *cost);
                }
            }
            Ok(best)
        })?
    }

    fn jobs(&self, shape: Shape) -> impl Iterator<Item = Job> {
        let (stops, &Options { width, improve, sample, .. }) = (self.points.len(), self.options);
        let work = stops * stops * if self.design.kind == Kind::AmD { DYNAMIC_COST } else { 1 };
        let width = width.unwrap_or(if improve { 1 } else { (DEFAULT_WORK / work).clamp(1, MIRROR_IMAGES * stops) });
        let starts = if shape == Shape::Closed && !sample { stops } else { 1 };
        let images = if sample { 1 } else { width.div_ceil(starts).min(MIRROR_IMAGES) };
        let (in_job, chooses_start) =
            ((JOB_WORK / work).clamp(1, MOST_IN_JOB), self.design.imported && shape == Shape::Closed);
        (0..images).flat_map(move |image| {
            let count = (width + images - 1 - image) / images;
            let greedy = count.min(starts);
            let rollout = move |at: usize| {
                let start = (at % greedy * stops / greedy) as u32;
                Rollout { start: (start > 0 || !chooses_start).then_some(start), sampled: at >= greedy }
            };
            let job =
                move |first: usize| Job { image, rollouts: (first..count.min(first + in_job)).map(rollout).collect() };
            (0..count).step_by(in_job).map(job)
        })
    }

    fn run(&self, course: Course, job: &Job, number: usize) -> Result<(Cost, Vec<u32>)> {
        let inner = (0..self.points.len() as u32).filter(|&stop| stop != course.first && Some(stop) != course.last);
        let mut stops: Vec<u32> = [course.first].into_iter().chain(inner).chain(course.last).collect();
        if course.shape == Shape::Closed {
            // The hints depend a little on which stop is first, so this makes the images differ more.
            stops.rotate_left(job.image * self.points.len() / MIRROR_IMAGES);
        }
        let mirror = mirror(self.points, job.image);
        let task = Task {
            points: stops.iter().map(|&stop| mirror(self.points[stop as usize])).collect(),
            shape: course.shape,
        };
        let routes = self.roll_out(task, &job.rollouts, number)?;

        let flown = routes.into_iter().flat_map(|route| {
            let forwards: Vec<u32> = route.into_iter().map(|at| stops[at as usize]).collect();
            let backwards = forwards.iter().rev().copied().collect();
            [forwards, backwards]
                .into_iter()
                .zip(course.directions)
                .filter_map(|(route, allowed)| allowed.then_some(route))
        });
        let priced = flown.map(|route: Vec<u32>| {
            let onwards = route[1..].iter().chain(route.first().filter(|_| course.shape == Shape::Closed));
            (route.iter().zip(onwards).map(|(&from, &to)| (self.cost)(from, to)).sum(), route)
        });
        Ok(priced.min_by_key(|(cost, _)| *cost).expect("a job has a rollout"))
    }

    /// The routes of job `number`.
    fn roll_out(&self, task: Task, rollouts: &[Rollout], number: usize) -> Result<Vec<Vec<u32>>> {
        let rng = &mut Rng::seed_from_u64(self.options.seed.rotate_left(32) ^ number as u64);
        roll_out(self.design.kind, &[task], rollouts, self.interrupted, |tasks, rollouts, steps| {
            self.model.decode(self.design, &Inputs::new(self.design, tasks, rollouts)?.with_steps(steps, rollouts, rng))
        })
    }

    /// One route, of paths that the model finds through stretches of the stops. Its time is linear in their number.
    fn in_stretches(&self, ends: Ends) -> Result<Vec<u32>> {
        let (first, last) = match ends {
            Ends::Closed => (None, None),
            Ends::Open { start, end } => (start, end.filter(|_| end != start)),
        };
        let inner = (0..self.points.len() as u32).filter(|&stop| ![first, last].contains(&Some(stop)));
        let stops: Vec<u32> = first.into_iter().chain(inner).chain(last).collect();
        let mut route = vec![stops[0]];
        for from in (0..stops.len() - 1).step_by(STRETCH_STOPS) {
            let stretch = &stops[from..stops.len().min(from + STRETCH_STOPS + 1)];
            let points = stretch.iter().map(|&stop| self.points[stop as usize]).collect();
            let paths = self.roll_out(Task { points, shape: Shape::FixedEnds }, &[Rollout::GREEDY], 0)?;
            route.extend(paths[0][1..].iter().map(|&at| stretch[at as usize]));
        }
        Ok(route)
    }
}

/// One of the eight symmetries of a square, which keeps points in the unit square if they are there.
fn mirror(points: &[[f64; 2]], image: usize) -> impl Fn([f64; 2]) -> [f64; 2] + use<> {
    let [low, high] = bounds(points);
    move |point| {
        let [x, y] = [0, 1]
            .map(|axis| if image >> axis & 1 == 1 { high[axis] - (point[axis] - low[axis]) } else { point[axis] });
        if image & 4 == 0 { [x, y] } else { [y, x] }
    }
}
