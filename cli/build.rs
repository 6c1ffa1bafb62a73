//! Links the program so that it starts sooner, which is most of the time of a small solve.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The unwinder is a few pages, and cheaper to hold than to load as libgcc_s.so.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
}
