//! What `make install` leaves, moved elsewhere and used with no environment but the `PATH`.

use std::path::PathBuf;
use std::process::Command;

use crate::manual_blocks::checkout;
use crate::support::{Folder, RECTANGLE_TSP, refusal};

const PROJECT: &str = "cmake_minimum_required(VERSION 3.13)
project(client C)
find_package(tourloom 0.1 REQUIRED)
foreach(kind tourloom static)
  add_executable(${kind} $ENV{CLIENT})
  target_link_libraries(${kind} tourloom::${kind} m)
endforeach()
";

/// The client runs a model, so each build of it must also find ONNX Runtime.
const SCRIPT: &str = r#"
prefix/bin/tourloom solve r.tsp --method gcn --json
prefix/libexec/tourloom/linkern r.tsp
ls prefix/bin
for module in tourloom tourloom-static; do
    cc "$CLIENT" -o $module $(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs $module) -lm
    ./$module
done
readelf --dynamic tourloom
cmake -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"
cmake --build build
build/tourloom
rm prefix/lib/libtourloom.so*
build/static
./tourloom-static
"#;

/// The folder of the libraries.
pub fn built() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// A shell in `folder` that has no environment but the `PATH`, the checkout as `SOURCE` and the libraries' folder as `DEPS`.
pub fn shell(folder: &Folder, script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    shell.env("SOURCE", checkout()).env("DEPS", built()).args(["-euc", script]);
    shell
}

/// A folder with the installed tree in `prefix`.
pub fn install() -> Folder {
    let folder = Folder::with("r.tsp", RECTANGLE_TSP);
    let script =
        r#""$SOURCE/scripts/install" staged "$0" "$DEPS/libtourloom.a" "$DEPS/libonnxruntime.so"; mv staged prefix"#;
    assert!(shell(&folder, script).arg(env!("CARGO_BIN_EXE_tourloom")).status().unwrap().success());
    folder
}

#[test]
fn the_installed_tree_serves_the_program_pkg_config_and_cmake() {
    let folder = install();
    folder.write("CMakeLists.txt", PROJECT);
    let output = shell(&folder, SCRIPT).env("CLIENT", checkout().join("tests/c/gcn.c")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    for expected in ["\"method\":\"gcn\"", "Final Cycle: 14\n", "(seconds)\ntourloom\n", "[libtourloom.so.0.1]"] {
        assert!(printed.contains(expected), "{printed} lacks {expected}");
    }
}

/// This is the program as `cargo install` leaves it, on a system with no ONNX Runtime of its own.
#[test]
fn the_program_alone_says_how_to_add_the_runtime_and_takes_none_from_the_working_directory() {
    let (folder, alone) = (Folder::with("r.tsp", RECTANGLE_TSP), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")));
    let program = alone.as_ref().unwrap().path().join("tourloom");
    std::fs::hard_link(env!("CARGO_BIN_EXE_tourloom"), &program).unwrap();
    folder.write("libonnxruntime.so", "a decoy");
    for (path, cause) in [("", "No such file"), ("/nowhere:", "working directory"), (".", "working directory")] {
        let mut command = Command::new(&program);
        command.current_dir(folder.path("")).env_clear().env("LD_LIBRARY_PATH", path);
        refusal(command.args(["solve", "r.tsp", "--method", "gcn"]), &[cause, "pip install", "TOURLOOM_ORT_LIBRARY"]);
    }
}
