//! Persistence diagrams of points on a plane, and their landscapes.
//!
//! No boundary matrix is built: all follows from the Delaunay triangulation (Clémot, Digne and Tierny 2025).
//!
//! ```
//! use tourloom::topology::{Complex, diagram, landscapes};
//!
//! let rectangle = diagram(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0]], Complex::Rips)?;
//! assert_eq!(rectangle.h0, [[0.0, 3.0], [0.0, 3.0], [0.0, 4.0]]);
//! assert_eq!(rectangle.h1, [[4.0, 5.0]]);
//! assert_eq!(landscapes(&rectangle.h1, 1, 5, [4.0, 5.0])?, [0.0, 0.25, 0.5, 0.25, 0.0]);
//! # Ok::<(), tourloom::Error>(())
//! ```

mod boundary;
mod death;
mod faces;
mod filtration;
mod landscape;
mod lune;
mod plane;

pub use landscape::{MAX_LANDSCAPE_VALUES, landscapes};

use crate::error::check_memory;
use crate::geometry::exact::{ROUNDING, Rescaled};
use crate::geometry::hilbert_order;
use crate::watch::Watch;
use crate::{Error, ErrorKind, Options, Problem, Result};

/// Fails once the work should end.
type GoOn<'a> = &'a dyn Fn() -> Result<()>;

/// The peak memory of a diagram, with a margin.
const PEAK_BYTES_PER_STOP: usize = 256;

/// The filtration: the rule by which points are joined as the scale grows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Complex {
    /// Vietoris-Rips. Points span a simplex once all their distances are within the scale.
    #[default]
    Rips,
    /// Čech. Points span a simplex once the discs round them, with the scale as radius, share a point.
    Cech,
}

impl Complex {
    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rips => "rips",
            Self::Cech => "cech",
        }
    }
}

/// The pairs `[birth, death]` that are finite and last longer than rounding error, in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    /// Components. All are born at 0, and the one that never dies is left out.
    pub h0: Vec<[f64; 2]>,
    /// Holes.
    pub h1: Vec<[f64; 2]>,
}

/// The persistence diagram of `points`. It refuses the coordinates that [`Problem::from_points`] does.
pub fn diagram(points: &[[f64; 2]], complex: Complex) -> Result<Diagram> {
    if points.is_empty() {
        return Ok(Diagram::default());
    }
    diagram_of(&Problem::from_points(points)?, complex, &Options::default())
}

/// The persistence diagram of where a problem's stops are, by straight distance. Its other settings play no part.
///
/// Places on the Earth are seen from above, in metres. These are refused as unsupported: a matrix, points in space
/// that differ in height, TSPLIB's spheres, and places more than 250 km from their centre.
///
/// Of `options`, only `cancel` and `time_limit` count. They end the work with [`ErrorKind::Interrupted`].
pub fn diagram_of(problem: &Problem, complex: Complex, options: &Options) -> Result<Diagram> {
    let watch = Watch::start(options);
    let go_on = || {
        let refusal = || Error::new(ErrorKind::Interrupted, "the diagram was cancelled, or ran out of time");
        (!watch.interrupted()).then_some(()).ok_or_else(refusal)
    };
    check_memory(problem.len(), PEAK_BYTES_PER_STOP)?;
    let points = plane::points_of(problem)?;
    let at = |index: u32| points[index as usize];
    let order = hilbert_order(&points, |a, b| at(a).partial_cmp(&at(b)).expect("coordinates are finite"));
    let rescaled = Rescaled::new(order.into_iter().map(at).collect());
    let Diagram { h0, h1 } = filtration::pairs(&rescaled.points, complex, &go_on)?;
    let tidy = |mut pairs: Vec<[f64; 2]>| {
        pairs.as_flattened_mut().iter_mut().for_each(|scale| *scale = rescaled.original_length(*scale));
        pairs.retain(|&[birth, death]| death - birth > ROUNDING * death);
        // Floats that are not negative are ordered as their bits are.
        pairs.sort_unstable_by_key(|pair| pair.map(f64::to_bits));
        pairs
    };
    Ok(Diagram { h0: tidy(h0), h1: tidy(h1) })
}
