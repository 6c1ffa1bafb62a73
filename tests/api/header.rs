//! `include/tsp.h` against the code that it describes.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::c_programs::{STRICT, library_folder, output_of};

const HEADER: &str = "include/tsp.h";

/// `make header` runs this with `TOURLOOM_WRITE_HEADER` set.
#[test]
fn is_up_to_date() {
    let config = cbindgen::Config::from_file("src/ffi/cbindgen.toml").unwrap();
    let mut expected = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate().unwrap().write(&mut expected);
    if std::env::var_os("TOURLOOM_WRITE_HEADER").is_some() {
        fs::write(HEADER, &expected).unwrap();
    }
    assert!(fs::read(HEADER).unwrap() == expected, "{HEADER} does not match src/ffi: run `make header`");
}

#[test]
fn compiles_alone_as_c99_and_as_cpp() {
    for (compiler, language) in [("cc", ["-xc", "-std=c99"]), ("c++", ["-xc++", "-std=c++11"])] {
        assert_eq!(output_of(Command::new(compiler).args(STRICT).args(language).args(["-fsyntax-only", HEADER])), "");
    }
}

/// Each function's comment, name and parameter list.
fn functions(header: &str) -> Vec<(&str, &str, &str)> {
    let blocks = header.split_once("extern \"C\"").unwrap().1.split("\n\n").filter(|block| block.ends_with(");"));
    blocks
        .map(|block| {
            let (before, parameters) = block.trim_end_matches(");").rsplit_once('(').unwrap();
            let (comment, name) = before.rsplit_once([' ', '*']).unwrap();
            (comment, name, parameters)
        })
        .collect()
}

#[test]
fn declares_exactly_what_the_library_exports() {
    let library = library_folder().join("libtourloom.so");
    let symbols = output_of(Command::new("nm").args(["--dynamic", "--defined-only"]).arg(library));
    let exported: BTreeSet<_> = symbols.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    let header = fs::read_to_string(HEADER).unwrap();
    assert_eq!(exported, functions(&header).iter().map(|&(_, name, _)| name).collect());
    assert!(exported.contains("tsp_solve") && exported.iter().all(|name| name.starts_with("tsp_")));
}

#[test]
fn documents_every_parameter() {
    for (comment, name, parameters) in functions(&fs::read_to_string(HEADER).unwrap()) {
        for parameter in parameters.split(',').filter_map(|parameter| Some(parameter.rsplit_once([' ', '*'])?.1)) {
            assert!(comment.contains(&format!("`{parameter}")), "{name} does not describe {parameter}");
        }
    }
}
