//! Random problems of many shapes. A network that sees only uniform points fails on real ones.

use std::f64::consts::TAU;

use rand::RngExt;
use tourloom::Rng;

type Point = [f64; 2];

/// The share of problems that are small and uniform. The rest are larger, so this is two fifths of the stops.
const UNIFORM_SHARE: f64 = 0.6;
const UNIFORM_STOPS: std::ops::RangeInclusive<usize> = 8..=125;
/// The size of the other problems. Larger ones show more structure, and cost more to label well.
const VARIED_STOPS: [f64; 2] = [25.0, 500.0];
/// The share of varied problems that are rounded to a lattice, which makes ties and repeats.
const ROUNDED_SHARE: f64 = 0.2;

const SHAPES: [fn(&mut Rng, usize) -> Vec<Point>; 9] =
    [strip, clusters, towns, nested, grid, lines, rings, board, repeats];

/// One problem from the training mix.
pub fn mixed(rng: &mut Rng) -> Vec<Point> {
    if rng.random_bool(UNIFORM_SHARE) {
        let count = rng.random_range(UNIFORM_STOPS);
        return uniform(rng, count);
    }
    let count = log_uniform(rng, VARIED_STOPS) as usize;
    varied(rng, count)
}

/// `count` stops in one shape, or in up to three laid over each other.
pub fn varied(rng: &mut Rng, count: usize) -> Vec<Point> {
    let parts = [1, 1, 2, 3][rng.random_range(0..4)];
    let mut points = Vec::new();
    for part in 0..parts {
        let (size, corner) = if part == 0 { (1.0, [0.0; 2]) } else { (log_uniform(rng, [0.2, 1.0]), anywhere(rng)) };
        let shape = SHAPES[rng.random_range(0..SHAPES.len())](rng, (count + part) / parts);
        points.extend(shape.into_iter().map(|point| shifted(corner.map(|axis| axis * (1.0 - size)), point, size)));
    }
    if rng.random_bool(ROUNDED_SHARE) {
        let cells = (count as f64).sqrt() * log_uniform(rng, [2.0, 20.0]);
        points.iter_mut().for_each(|point| *point = point.map(|axis| (axis * cells).round()));
    }
    points
}

pub fn uniform(rng: &mut Rng, count: usize) -> Vec<Point> {
    (0..count).map(|_| anywhere(rng)).collect()
}

fn strip(rng: &mut Rng, count: usize) -> Vec<Point> {
    let height = log_uniform(rng, [0.05, 1.0]).sqrt();
    uniform(rng, count).into_iter().map(|[x, y]| [x, y * height]).collect()
}

/// Gaussian blobs of different spreads.
fn clusters(rng: &mut Rng, count: usize) -> Vec<Point> {
    let spread = log_uniform(rng, [0.005, 0.1]);
    let blobs: Vec<_> =
        (0..rng.random_range(1..=12)).map(|_| (anywhere(rng), spread * log_uniform(rng, [0.5, 2.0]))).collect();
    (0..count)
        .map(|_| {
            let (centre, spread) = pick(rng, &blobs);
            shifted(centre, gaussian(rng), spread)
        })
        .collect()
}

/// Each stop settles near an earlier one, which gives the uneven density of a map.
fn towns(rng: &mut Rng, count: usize) -> Vec<Point> {
    let least = log_uniform(rng, [0.005, 0.05]);
    let mut points = Vec::new();
    while points.len() < count {
        let centre = if points.is_empty() { anywhere(rng) } else { pick(rng, &points) };
        points.push(shifted(centre, gaussian(rng), log_uniform(rng, [least, 0.3])));
    }
    points
}

/// Clusters of clusters.
fn nested(rng: &mut Rng, count: usize) -> Vec<Point> {
    if count <= rng.random_range(4..40) {
        return uniform(rng, count);
    }
    let parts = rng.random_range(2..=6);
    let cluster = |part| {
        let (corner, size) = (anywhere(rng), log_uniform(rng, [0.03, 0.6]));
        nested(rng, (count + part) / parts).into_iter().map(move |point| shifted(corner, point, size))
    };
    (0..parts).flat_map(cluster).collect()
}

/// A square, oblong or staggered lattice with holes, exact or shaken.
fn grid(rng: &mut Rng, count: usize) -> Vec<Point> {
    let filled = rng.random_range(0.3..1.2_f64).min(1.0);
    let columns = ((count as f64 / filled).sqrt() * log_uniform(rng, [0.7, 1.5])).ceil().max(1.0) as usize;
    let (pitch, stagger) = (pick(rng, &[1.0, 1.0, 0.866, 1.5, 2.0]), pick(rng, &[0.0, 0.0, 0.5]));
    let shake = pick(rng, &[0.0, 0.0, 0.03, 0.2]);
    let point = |cell: usize| {
        let (column, row) = ((cell % columns) as f64, (cell / columns) as f64);
        let point = shifted([column + stagger * (row % 2.0), row * pitch], gaussian(rng), shake);
        rng.random_bool(filled).then(|| point.map(|axis| axis / columns as f64))
    };
    (0..).filter_map(point).take(count).collect()
}

/// Stops along straight roads.
fn lines(rng: &mut Rng, count: usize) -> Vec<Point> {
    let upright = rng.random_bool(0.5);
    along_curves(rng, count, |rng| {
        let angle = if upright { pick(rng, &[0.0, TAU / 4.0]) } else { rng.random_range(0.0..TAU) };
        let (middle, length) = (anywhere(rng), rng.random_range(0.1..1.0));
        move |share| shifted(middle, heading(angle), (share - 0.5) * length)
    })
}

/// Stops along circles and arcs.
fn rings(rng: &mut Rng, count: usize) -> Vec<Point> {
    let concentric = rng.random_bool(0.4);
    along_curves(rng, count, |rng| {
        let centre = if concentric { [0.5; 2] } else { anywhere(rng) };
        let (radius, sweep) = (rng.random_range(0.03..0.5), pick(rng, &[TAU, TAU, TAU / 2.0]));
        move |share| shifted(centre, heading(share * sweep), radius)
    })
}

fn along_curves<C: Fn(f64) -> Point>(rng: &mut Rng, count: usize, curve: impl Fn(&mut Rng) -> C) -> Vec<Point> {
    let (parts, even, shake) = (rng.random_range(1..=12), rng.random_bool(0.5), pick(rng, &[0.0, 0.0, 0.002, 0.01]));
    let mut points = Vec::new();
    for part in 0..parts {
        let (curve, stops) = (curve(rng), (count + part) / parts);
        for stop in 0..stops {
            let share = if even { stop as f64 / stops as f64 } else { rng.random() };
            points.push(shifted(curve(share), gaussian(rng), shake));
        }
    }
    points
}

/// The holes of a circuit board: rows and blocks of pins, and single ones, on a common pitch.
fn board(rng: &mut Rng, count: usize) -> Vec<Point> {
    let cells = ((count as f64).sqrt() * log_uniform(rng, [2.0, 8.0])).max(1.0);
    let mut points = Vec::new();
    while points.len() < count {
        let corner = anywhere(rng).map(|axis| (axis * cells).round());
        let (rows, pins) = (pick(rng, &[1, 1, 2, 2, 4]), pick(rng, &[1, 1, 2, 4, 7, 8, 12, 20]));
        let (gap, axis) = (pick(rng, &[1, 2, 3, 6]), rng.random_range(0..2));
        for pin in 0..rows * pins {
            let mut offset = [f64::from(pin % pins), f64::from(pin / pins * gap)];
            offset.swap(0, axis);
            points.push(shifted(corner, offset, 1.0).map(|axis| axis / cells));
        }
    }
    points.truncate(count);
    points
}

/// Uniform places, some of which are visited again, at the same spot or right beside it.
fn repeats(rng: &mut Rng, count: usize) -> Vec<Point> {
    let (places, shake) = ((count as f64 * rng.random_range(0.4..1.0)).ceil() as usize, pick(rng, &[0.0, 0.003]));
    let mut points = uniform(rng, places);
    while points.len() < count {
        points.push(shifted(pick(rng, &points), gaussian(rng), shake));
    }
    points
}

fn anywhere(rng: &mut Rng) -> Point {
    [rng.random(), rng.random()]
}

fn heading(angle: f64) -> Point {
    [angle.cos(), angle.sin()]
}

fn gaussian(rng: &mut Rng) -> Point {
    let radius = (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt();
    heading(rng.random_range(0.0..TAU)).map(|axis| axis * radius)
}

fn shifted(origin: Point, offset: Point, scale: f64) -> Point {
    [origin[0] + offset[0] * scale, origin[1] + offset[1] * scale]
}

fn log_uniform(rng: &mut Rng, [low, high]: [f64; 2]) -> f64 {
    low * (high / low).powf(rng.random())
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn every_shape_gives_the_number_of_finite_stops_asked_for() {
        let mut rng = Rng::seed_from_u64(1);
        for count in (0..60).chain([500]) {
            for shape in SHAPES.into_iter().chain([varied as fn(&mut Rng, usize) -> _]) {
                let points = shape(&mut rng, count);
                assert_eq!(points.len(), count);
                assert!(points.as_flattened().iter().all(|axis| axis.is_finite()));
            }
        }
    }
}
