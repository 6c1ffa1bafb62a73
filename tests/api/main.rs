//! Tests of the library's public interfaces. They share one binary, because each binary costs link time.

mod c_programs;
mod data;
mod formats;
mod header;
mod neural;
mod tsplib_files;
