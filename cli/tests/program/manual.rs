//! Runs the manual's examples in shell, C, CMake and Rust, with small files in place of those that they name.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::installed::{built, install, shell};
use crate::manual_blocks::{Example, checkout, examples};
use crate::support::{Folder, RECTANGLE, RECTANGLE_TSP};

/// What other tests stand in for. The trainer's run its lines, and the bindings' install the wheel and run Dask.
const OTHER_PROGRAMS: &str = "
    alias tourloom-train=: pip=: python=:
    make() { command make --dry-run -C \"$SOURCE\" \"$@\" >/dev/null; }
";

const C_PRELUDE: &str = "#include <stdio.h>
#include <tsp.h>
enum { COUNT = 4, TAKE_OFF = 0, LANDING = 3 };
double xy[] = {0, 0, 4, 3, 4, 0, 0, 3}, *lat_lon = xy, *altitudes, airspeed = 15, wind_speed = 5, wind_from;
size_t n = COUNT, stop = 1;
tsp_problem *problem;
tsp_solution *solution;
int fail(const char *message) { return fprintf(stderr, \"%s\\n\", message); }
void fly(const uint32_t *order, size_t count) { printf(\"%u\\n\", order[count - 1]); }
";

const RUST_PRELUDE: &str = "use tourloom::*;
let points = [[0.0, 0.0], [4.0, 3.0], [4.0, 0.0], [0.0, 3.0]];
let places = points.map(|[latitude, longitude]| Place { latitude: latitude / 1e3, longitude: longitude / 1e3, altitude: 0.0 });
";

/// A folder that looks like a built checkout, with the user's own files in it.
fn workplace() -> Folder {
    let folder = Folder::with("points.csv", RECTANGLE);
    for name in ["target", "tsplib"] {
        std::fs::create_dir(folder.path(name)).unwrap();
    }
    symlink(built(), folder.path("target/release")).unwrap();
    for name in ["bindings", "examples", "include"] {
        symlink(checkout().join(name), folder.path(name)).unwrap();
    }
    for (name, source) in [
        ("stops.csv", "examples/demo.csv"),
        ("survey.plan", "cli/fuzz-seeds/plan/patterns.plan"),
        ("inspection.plan", "cli/fuzz-seeds/plan/fence.plan"),
        ("minutes.csv", "cli/fuzz-seeds/csv/labelled.csv"),
        ("tsp50.txt", "cli/fuzz-seeds/line/two.txt"),
        ("theirs.sol", "cli/fuzz-seeds/tour/concorde.sol"),
        ("ours.tour", "cli/fuzz-seeds/tour/tsplib.tour"),
        ("small.onnx", "models/gcn.onnx"),
    ] {
        std::fs::copy(checkout().join(source), folder.path(name)).unwrap();
    }
    for name in ["pr1002.tsp", "berlin52.tsp", "tsplib/a.tsp"] {
        folder.write(name, RECTANGLE_TSP);
    }
    folder.write("optima.tsv", "name\toptimum\na\t14\n");
    folder.write("sites.csv", &examples("csv")[0].code);
    folder
}

#[track_caller]
fn check(example: &Example, command: &mut Command) {
    let output = command.output().unwrap();
    let (printed, complaints) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let shown = format!("{}:\n{}\n{printed}{complaints}", example.page.display(), example.code);
    assert!(output.status.success() && example.printed.lines().all(|line| printed.contains(line)), "{shown}");
}

#[test]
fn commands_and_cmake_projects() {
    let prefix = install();
    let root = prefix.path("prefix");
    let run = |example: &Example, folder: &Folder, script: &str| {
        let root = root.to_str().unwrap();
        let script = format!("PATH={root}/bin:$PATH{OTHER_PROGRAMS}{}", script.replace("DIR", root));
        check(example, &mut shell(folder, &script));
    };
    for example in examples("sh") {
        run(&example, &workplace(), &example.code);
    }
    for example in examples("cmake") {
        let folder = workplace();
        let programs = "add_executable(points examples/points.c)\nadd_executable(example bindings/cpp/example.cpp)";
        let project = format!("cmake_minimum_required(VERSION 3.13)\nproject(a)\n{programs}\n{}", example.code);
        folder.write("CMakeLists.txt", project);
        let name = example.code.split_once("target_link_libraries(").unwrap().1.split(' ').next().unwrap();
        let script = format!("cmake -B build -DCMAKE_PREFIX_PATH=DIR; cmake --build build -t {name}; build/{name}");
        run(&example, &folder, &script);
    }
}

#[test]
fn c() {
    for example in examples("c") {
        let is_function = |part: &&str| part.starts_with("static ");
        let (functions, statements): (Vec<_>, Vec<_>) = example.code.split_inclusive("\n\n").partition(is_function);
        // No call has failed while there is no last error.
        let main = format!(
            "int main(void) {{\ntsp_problem_from_points(xy, n, &problem);\n{{\n{}}}\nreturn *tsp_last_error();\n}}\n",
            statements.concat()
        );
        let folder = Folder::with("a.c", [C_PRELUDE, &functions.concat(), &main].concat());
        let script = r#"cc -Werror a.c -I"$SOURCE/include" -L"$DEPS" -Wl,-rpath,"$DEPS" -ltourloom; ./a.out"#;
        check(&example, &mut shell(&folder, script));
    }
}

#[test]
fn rust() {
    for example in examples("rust") {
        let main = format!("fn main() -> tourloom::Result<()> {{\n{RUST_PRELUDE}{{\n{}}}\nOk(())\n}}", example.code);
        let folder = Folder::with("a.rs", main);
        let script = r#"rustc --edition 2024 a.rs --extern tourloom="$DEPS/libtourloom.rlib" -L "$DEPS"; ./a"#;
        // The compiler may be found through the environment.
        check(&example, shell(&folder, script).envs(std::env::vars_os().filter(|(name, _)| name != "LD_LIBRARY_PATH")));
    }
}
