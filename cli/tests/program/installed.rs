//! What `make install` leaves, moved elsewhere and used with no environment but the `PATH`.

use std::path::Path;
use std::process::Command;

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
"$SOURCE/scripts/install" staged "$PROGRAM" "$DEPS/libtourloom.a" "$DEPS/libonnxruntime.so"
mv staged prefix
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

#[test]
fn the_installed_tree_serves_the_program_pkg_config_and_cmake() {
    let folder = Folder::with("r.tsp", RECTANGLE_TSP);
    folder.write("CMakeLists.txt", PROJECT);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    shell.env("CLIENT", source.join("tests/c/gcn.c")).env("SOURCE", source);
    shell
        .env("PROGRAM", env!("CARGO_BIN_EXE_tourloom"))
        .env("DEPS", std::env::current_exe().unwrap().parent().unwrap());
    let output = shell.args(["-euc", SCRIPT]).output().unwrap();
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
