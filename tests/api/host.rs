//! The library as a guest: in hosts that unload it, crowd it with threads, or are short of threads and memory.

use std::process::Command;

use tempfile::NamedTempFile;

use crate::c_programs::{build, library_folder, output_of, sanitized};

#[test]
fn eight_threads_get_what_one_does_in_100_000_mixed_calls() {
    let progress = sanitized("tests/c/soak.c", &["100000"]);
    let calls: usize = progress.lines().last().and_then(|line| line.split(' ').next()?.parse().ok()).unwrap();
    assert!(calls >= 100_000, "{progress}");
}

#[test]
fn it_can_be_unloaded_before_the_threads_that_used_it_end() {
    let library = library_folder().join("libtourloom.so");
    assert_eq!(output_of(Command::new(build("tests/c/unloading.c", &[])).arg(library)), "");
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    assert_eq!(output_of(&mut Command::new(build("tests/c/no_threads.c", &[]))), "");
}

#[test]
fn a_host_with_one_gibibyte_is_refused_what_does_not_fit() {
    let scratch = NamedTempFile::new().unwrap();
    assert_eq!(output_of(Command::new(build("tests/c/memory_cap.c", &[])).arg(scratch.path())), "");
}

#[test]
fn too_little_memory_never_makes_a_solve_abort() {
    assert_eq!(output_of(&mut Command::new(build("tests/c/squeeze.c", &[]))), "");
}

#[test]
fn a_model_opens_no_socket_writes_no_file_and_handles_no_signal() {
    let trace = NamedTempFile::new().unwrap();
    let traced = "trace=%network,%file,/write,rt_sigaction,/fork";
    let mut strace = Command::new("strace");
    strace.args(["-f", "-qq", "-e", traced, "-o"]).arg(trace.path());
    output_of(strace.arg(build("tests/c/gcn.c", &[])));
    let trace = std::fs::read_to_string(trace).unwrap();
    let only_reads = |call: &&str| {
        let is_look = ["execve(", "access", "stat", "readlink", "getcwd("]
            .iter()
            .any(|name| call.split_inclusive('(').next().is_some_and(|called| called.contains(name)));
        is_look || call.contains(" openat(") && call.contains("O_RDONLY") && !call.contains("O_CREAT")
    };
    assert!(trace.contains("/libonnxruntime.so\", O_RDONLY"), "{trace}");
    assert_eq!(trace.lines().filter(|call| !only_reads(call)).collect::<Vec<_>>(), [""; 0]);
}
