//! Input that is past a limit, or too large for a process with 1 GiB.

use std::fs::File;
use std::process::Command;

use crate::support::{Folder, RECTANGLE, refusal, scatter};

/// Checks that `solve` with the words of `line` is refused under the cap, with all of `words`.
#[track_caller]
fn refuses_under_cap(folder: &Folder, line: &str, words: &[&str]) {
    let mut capped = Command::new("sh");
    capped.current_dir(folder.path("")).args(["-c", "ulimit -v 1048576 && exec \"$@\"", "sh"]);
    refusal(capped.args([env!("CARGO_BIN_EXE_tourloom"), "solve"]).args(line.split(' ')), words);
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let entity = |level: u8| format!("<!ENTITY e{} \"{}\">", level + 1, format!("&e{level};").repeat(10));
    let entities: String = (0..9).map(entity).collect();
    let matrix = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0";
    let files: [(&str, String, &[&str]); 7] = [
        ("a.tsp", "DIMENSION: 4000000000\n".into(), &["DIMENSION", "limit"]),
        ("a.tsp", format!("DIMENSION: 30001\n{matrix}"), &["DIMENSION", "limit"]),
        ("a.tsp", format!("DIMENSION: 30000\n{matrix}"), &["truncated"]),
        ("a.kml", "<kml>".repeat(100_000) + &"</kml>".repeat(100_000), &["nesting", "128"]),
        ("a.gpx", format!("<!DOCTYPE gpx [<!ENTITY e0 \"a\">{entities}]><gpx>&e9;</gpx>"), &["entities"]),
        ("a.geojson", "{\"geometry\":".repeat(100_000) + "null" + &"}".repeat(100_000), &["recursion limit"]),
        ("a.plan", "{\"mission\":".to_owned() + &"[".repeat(1_000_000), &["broken JSON"]),
    ];
    for (name, content, words) in files {
        refuses_under_cap(&Folder::with(name, content), name, words);
    }
}

#[test]
fn a_flag_past_a_limit_is_refused() {
    let folder = Folder::with("a.csv", RECTANGLE);
    refuses_under_cap(&folder, "a.csv --width 4000000000", &["width", "1048576"]);
    refuses_under_cap(&folder, "a.csv --threads 1025", &["threads", "1024"]);
}

#[test]
fn what_does_not_fit_is_refused() {
    let folder = Folder::with("a.csv", scatter(2000));
    refuses_under_cap(&folder, "a.csv --width 1048576 --threads 1", &["width"]);
    folder.write("a.txt", "0 1 ".repeat(3_000_000));
    refuses_under_cap(&folder, "a.txt", &["memory"]);
    for (bytes, cause) in [(5 << 30, "limit of 4 GiB"), (2 << 30, "memory")] {
        File::create(folder.path("holes.csv")).unwrap().set_len(bytes).unwrap();
        refuses_under_cap(&folder, "holes.csv", &[cause]);
    }
}
