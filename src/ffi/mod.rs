//! The C ABI: conversions and nothing else. Doc comments here become `include/tsp.h`.
//!
//! A handle crosses as `Option<&T>`, `Option<&mut T>` or `Option<Box<T>>`, which have the layout of a pointer that
//! may be null. The functions that are `unsafe` need arrays and strings to be as their comments say.

#![expect(non_camel_case_types, reason = "the names are those of the C header")]

mod batch;
mod diagram;
mod enums;
mod flights;
mod guard;
mod heat_map;
mod inventory;
mod options;
mod problem;
mod route;
mod solution;
mod solver;

use libc::c_char;

/// The most stops that a problem with coordinates may have.
pub const TSP_MAX_STOPS: usize = 20_000_000;
/// The most stops that a cost matrix may have.
pub const TSP_MAX_MATRIX_STOPS: usize = 30_000;
/// The most stops that an exact solve proves.
pub const TSP_MAX_EXACT_STOPS: usize = 5000;
/// The widest beam, and the most rollouts.
pub const TSP_MAX_WIDTH: usize = 1_048_576;
/// The most threads that one solve takes.
pub const TSP_MAX_THREADS: usize = 1024;
/// The largest TSPLIB file.
pub const TSP_MAX_FILE_BYTES: u64 = 4_294_967_296;

// cbindgen needs literals.
const _: () =
    assert!(TSP_MAX_EXACT_STOPS == crate::MAX_EXACT_STOPS && TSP_MAX_FILE_BYTES == crate::formats::MAX_FILE_BYTES);
const _: () = assert!(TSP_MAX_WIDTH == crate::MAX_WIDTH && TSP_MAX_THREADS == crate::MAX_THREADS);
const _: () = assert!(TSP_MAX_STOPS == crate::MAX_STOPS && TSP_MAX_MATRIX_STOPS == crate::MAX_MATRIX_STOPS);

/// The library's version, such as "0.1.0". The string lasts as long as the library.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
