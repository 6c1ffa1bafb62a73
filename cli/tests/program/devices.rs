//! `info`, `gpu-check` and the flags of a device. Tests run on the CPU build of the runtime.

use crate::support::{Folder, RECTANGLE};

#[test]
fn cuda_is_refused_with_its_cause() {
    let folder = Folder::with("a.csv", RECTANGLE);
    for line in ["a.csv --device cuda", "a.csv --method am-d --device cuda --gpu 1 --gpu-memory 2GiB", "gpu-check"] {
        folder.refuses(line, &["CPU-only build", "make CUDA=1"]);
    }
    folder.refuses("a.csv --method am --gpu 1", &["must be cuda"]);
    folder.refuses("a.csv --device cuda --gpu-memory 0.5", &["at least 1 MiB"]);
    assert_eq!(folder.solve("a.csv --method am").json["device"], "cpu");
}

#[test]
fn info_lists_what_it_finds() {
    let folder = Folder::with("a.csv", RECTANGLE);
    let (text, _) = folder.run("info");
    for words in ["libonnxruntime.so", "CPUExecutionProvider", "none: cannot run on CUDA", "am-d, built in"] {
        assert!(text.contains(words), "{text}");
    }
    folder.refuses("info --model a.csv", &["a.csv", "not ONNX"]);
}

#[test]
fn the_check_fails_where_the_nodes_run_on_the_cpu() {
    let output = Folder::with("unused", "").command("gpu-check --device cpu --count 4 --batches 1").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let failed: Vec<_> = text.lines().filter(|line| line.starts_with("FAILED")).collect();
    assert!(failed.len() == 4 && failed.iter().all(|line| line.ends_with("no node runs on CUDA")), "{text}");
    assert!(output.status.code() == Some(1) && text.contains("4 of 4 routes are the CPU's"), "{text}");
}
