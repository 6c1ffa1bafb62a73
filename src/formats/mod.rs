//! The field's file formats: TSPLIB problems and tours, Concorde's `.sol` and edge files, and one instance per line.
//!
//! ```
//! let text = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 4 0\n3 4 3\n";
//! let file = tourloom::formats::read_tsplib(text)?;
//! assert_eq!(file.problem.length(&[0, 1, 2])?, 12.0);
//! # Ok::<(), tourloom::Error>(())
//! ```
//!
//! Orders are numbered from 0, whatever the file does. Error messages number stops as the file does.

mod concorde;
mod file;
mod line;
mod scanner;
mod tour;
mod tsplib;

pub use concorde::{write_edges, write_sol};
pub(crate) use file::decode;
pub use file::{MAX_FILE_BYTES, read_bytes, read_rest};
pub use line::{LineInstance, read_line_instance};
pub use tour::{read_tour, tour_length, write_tour};
pub use tsplib::{TsplibFile, read_tsplib, read_tsplib_file};

use crate::Error;

/// Rewrites an error of [`Problem`](crate::Problem) with stops numbered from 1.
fn numbered_from_one(error: &Error) -> Error {
    Error::new(error.kind(), error.describe(|stop| format!("stop {}", stop + 1)))
}
