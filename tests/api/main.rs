//! Tests of the library's public interfaces. They share one binary, because each binary costs link time.

mod attention;
mod batches;
mod c_programs;
mod cases;
mod cuda;
mod data;
mod flight_cases;
mod flights;
mod formats;
mod header;
mod host;
mod neural;
mod problems;
mod proofs;
mod routes;
mod search;
mod topology;
mod tsplib_files;
