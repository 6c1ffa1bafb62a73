//! The scale at which the Rips complex fills a face of the relative neighbourhood graph.
//!
//! That is the longest edge in the face's min-max length triangulation (Edelsbrunner and Tan 1993), and it is found as
//! the shortest diagonal whose lune is split. A long boundary has too many diagonals to try. But leaving out points
//! within a distance of others delays the death by at most twice that, so a thinner boundary says where to look.

use super::GoOn;
use super::boundary::{farthest_left_out, is_diagonal, may_be_inside, side_lengths, thin};
use super::lune::Lune;
use crate::geometry::exact::{ROUNDING, squared_distance};
use crate::geometry::{Patch, PatchTree, coarse_to_fine};
use crate::{Error, ErrorKind, Result};

/// By Jung's theorem, a face is not filled before this share of its longest Delaunay edge: √3 / 2, rounded down.
const EARLIEST_SHARE: f64 = 0.866;
/// The most chords that one face may try, and how many more for each corner. A smooth curve takes about 15 a corner.
const MOST_TRIES: usize = 10_000_000;
const MORE_TRIES_PER_CORNER: usize = 100;

/// Whether the chord from a corner of a boundary to a point is the face's own, and not that of a hole beside it.
type Belongs = fn(&[[f64; 2]], usize, [f64; 2]) -> bool;

/// The death of the face within `boundary`, whose longest Delaunay edge is `longest`.
pub(super) fn rips_death(boundary: &[[f64; 2]], longest: f64, go_on: GoOn) -> Result<f64> {
    let earliest = side_lengths(boundary).fold(0.0, f64::max);
    let mut tries = Tries { left: MOST_TRIES + MORE_TRIES_PER_CORNER * boundary.len(), go_on };
    let window = [earliest.max(EARLIEST_SHARE * longest), longest];
    narrow_down(boundary, window, is_diagonal, &mut tries).ok_or(()).or_else(|()| {
        go_on()?;
        let count = boundary.len();
        let cause = format!("too many distances nearly tie across a hole with {count} points round it");
        Err(Error::new(ErrorKind::TooLarge, format!("{cause}; thin the points, or use the Čech complex")))
    })
}

/// The chords that one face may still try.
struct Tries<'a> {
    left: usize,
    go_on: GoOn<'a>,
}

impl Tries<'_> {
    /// `None` if they have run out, or the work should end.
    fn spend(&mut self, count: usize) -> Option<()> {
        self.left = self.left.checked_sub(count)?;
        if count > 0 { (self.go_on)().ok() } else { Some(()) }
    }
}

/// As [`shortest_split`], for a boundary that is not filled before `low`, trying as few chords as it can.
fn narrow_down(boundary: &[[f64; 2]], [mut low, high]: [f64; 2], belongs: Belongs, allowed: &mut Tries) -> Option<f64> {
    let (mut end, mut width) = (high, high);
    if let Some(kept) = thin(boundary, low) {
        let thinner: Vec<_> = kept.iter().map(|&corner| boundary[corner]).collect();
        let delay = 2.0 * farthest_left_out(boundary, &kept) + ROUNDING * high;
        let bound = narrow_down(&thinner, [low, high + delay], may_be_inside, allowed)?;
        (low, width) = (low.max(bound - delay), delay);
        end = high.min(bound * (1.0 + 2.0 * ROUNDING));
    }
    let corners = PatchTree::new(boundary);
    loop {
        let length = shortest_split(&corners, [low, end], belongs, allowed)?;
        if length < end || end == high {
            return Some(length);
        }
        (low, end, width) = (end, high.min(end + width), 2.0 * width);
    }
}

/// The length of the shortest chord from `low` up that belongs and whose lune is split, or `high` if that is less.
///
/// Gives `None` if no more tries are allowed.
fn shortest_split(
    corners: &PatchTree,
    [low, mut high]: [f64; 2],
    belongs: Belongs,
    allowed: &mut Tries,
) -> Option<f64> {
    let least = low * low * (1.0 - 2.0 * ROUNDING);
    // In this order `high` falls in a few large steps, rather than in many small ones.
    for corner in coarse_to_fine(corners.points.len()).map(|corner| corner as usize) {
        let (from, most) = (corners.points[corner], high * high);
        let may_hold = |patch: &Patch| {
            squared_distance(from, patch.corner_away_from(from)) >= least && Patch::at(from).may_be_within(patch, most)
        };
        let mut tries = 0;
        corners.find(corner + 1, may_hold, |to| {
            let square = squared_distance(from, to);
            if is_between(square, least, most) && square.sqrt() < high {
                tries += 1;
                if Lune::new([from, to]).is_split(corners) && belongs(corners.points, corner, to) {
                    high = square.sqrt();
                }
            }
            false
        });
        allowed.spend(tries)?;
    }
    Some(high)
}

/// Whether `low <= value < high`, for floats that are not negative. One comparison is easier to predict than two.
fn is_between(value: f64, low: f64, high: f64) -> bool {
    value.to_bits().wrapping_sub(low.to_bits()) < high.to_bits().saturating_sub(low.to_bits())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn bumpy_ring(rng: &mut crate::Rng, count: u32) -> Vec<[f64; 2]> {
        let (waves, depth) = (f64::from(rng.random_range(2..5)), rng.random_range(0.0..0.15));
        let corner = |index| {
            let angle = std::f64::consts::TAU * (f64::from(index) + rng.random::<f64>()) / f64::from(count);
            [angle.cos(), angle.sin()].map(|value| value * (1.0 + depth * (waves * angle).sin()))
        };
        (0..count).map(corner).collect()
    }

    #[test]
    fn thinning_finds_the_same_chord_in_far_fewer_tries() {
        let mut rng = crate::Rng::seed_from_u64(1);
        for _ in 0..5 {
            let boundary = bumpy_ring(&mut rng, 1000);
            let allow = |left| Tries { left, go_on: &|| Ok(()) };
            let mut all = allow(usize::MAX);
            let plain = shortest_split(&PatchTree::new(&boundary), [1.0, 3.0], is_diagonal, &mut all).unwrap();
            let mut fewer = allow((usize::MAX - all.left) / 4);
            assert!(plain < 3.0);
            assert_eq!(narrow_down(&boundary, [1.0, 3.0], is_diagonal, &mut fewer), Some(plain));
            assert_eq!(narrow_down(&boundary, [1.0, 3.0], is_diagonal, &mut allow(100)), None);
            let interrupted = Error::new(ErrorKind::Interrupted, "");
            assert_eq!(rips_death(&boundary, 2.0, &|| Err(interrupted.clone())), Err(interrupted.clone()));
        }
    }
}
