//! Tests of the library's public interfaces. They share one binary, because each binary costs link time.

mod data;
mod formats;
mod tsplib_files;
