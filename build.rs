//! Keeps the shared library in memory after `dlclose`.
//!
//! A thread that has solved runs our destructors when it ends, and ONNX Runtime keeps a pointer to our logger.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
}
