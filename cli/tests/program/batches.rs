//! Files of many problems, which stream through the solver.

use std::io::{BufRead, BufReader, Write};
use std::process::{Output, Stdio};
use std::thread;

use serde_json::Value;

use crate::endings::interrupt;
use crate::support::{Folder, scatter};

const RECTANGLE: &str = "0 0 4 3 4 0 0 3";

fn line(stops: u64) -> String {
    scatter(stops).replace("x,y\n", "").replace([',', '\n'], " ")
}

fn records(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_line_gets_the_tour_that_it_would_get_alone() {
    // The first line is longer than what is read to tell a file's format.
    let lines = [8000, 30, 1, 12, 70].map(line);
    let folder = Folder::with("set.txt", lines.join("\n"));
    let alone = lines.map(|line| {
        folder.write("one.txt", line);
        folder.solve("one.txt --threads 1 --effort 0.01 --open").json["order"].clone()
    });
    for threads in [1, 3] {
        let together = records(&folder.run(&format!("set.txt --json --effort 0.01 --open --threads {threads}")).0);
        assert!(together.iter().map(|record| &record["order"]).eq(&alone));
    }
}

#[test]
fn a_bad_line_fails_alone_and_is_written_as_it_was() {
    let text = [b"0 0 1 \xff\r\n", RECTANGLE.as_bytes(), b"\r\n\r\n0 0 1 1\r\n", RECTANGLE.as_bytes(), b"\r\n"];
    let folder = Folder::with("set.txt", text.concat());
    let Output { status, stdout, stderr } = folder.command("set.txt --json --start 3 -o set.txt").output().unwrap();
    let (records, stderr) = (records(str::from_utf8(&stdout).unwrap()), String::from_utf8(stderr).unwrap());
    assert!(records[0]["error"].as_str().unwrap().starts_with("line 1: "));
    assert!(records[2]["error"].as_str().unwrap().starts_with("line 4: "));
    assert!(records.len() == 4 && records[1]["length"] == 14.0 && records[3]["length"] == 14.0);
    assert!(status.code() == Some(1) && stderr.lines().count() == 1 && stderr.contains("2 of 4 problems failed"));
    let tour = records[1]["order"].as_array().unwrap().iter().map(|stop| format!("{stop} ")).collect::<String>();
    let solved = format!("{RECTANGLE} output {tour}3 ");
    let expected = [text[0], solved.as_bytes(), text[2], solved.as_bytes(), text[4]];
    assert_eq!(std::fs::read(folder.path("set.txt")).unwrap(), expected.concat());
}

#[test]
fn what_would_fail_every_line_is_refused_once() {
    let folder = Folder::with("set.txt", format!("{RECTANGLE}\n{RECTANGLE}\n"));
    folder.refuses("set.txt --model absent.onnx", &["absent.onnx"]);
    folder.refuses("set.txt --method gcn --sample", &["sample"]);
    folder.refuses("set.txt --range 20 -o out.txt", &["--json"]);
}

#[test]
fn utf_16_and_a_plot_of_the_first_problem_serve() {
    let text = format!("\u{feff}{RECTANGLE}\r\n0 0 1 1\r\n");
    let folder = Folder::with("set.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let (stdout, notes) = folder.run("set.txt --plot first.svg");
    assert!(stdout.contains("2 of 2 problems solved") && notes.contains("first problem"), "{stdout}");
    assert!(folder.read("first.svg").contains("4 stops"));
}

#[test]
fn an_endless_pipe_gives_results_until_nobody_reads_them() {
    let folder = Folder::with("unused", "");
    let mut command = folder.command("/dev/stdin --json --threads 2");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, lines) = (child.stdin.take().unwrap(), format!("{RECTANGLE}\n").repeat(1000));
    let feeder = thread::spawn(move || while input.write_all(lines.as_bytes()).is_ok() {});
    let results = BufReader::new(child.stdout.take().unwrap()).lines().take(5000);
    assert_eq!(results.filter(|line| line.as_ref().unwrap().contains("\"length\":14.0")).count(), 5000);
    assert!(child.wait().unwrap().success());
    feeder.join().unwrap();
}

#[test]
fn after_ctrl_c_the_written_file_keeps_the_lines_that_were_not_solved() {
    // There are more lines than are read ahead.
    let text = format!("0 0 1 1\n{}", (line(500) + "\n").repeat(200));
    let folder = Folder::with("set.txt", &text);
    let mut child =
        folder.command("set.txt --time-limit 60 --threads 2 -o set.txt").stdout(Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    printed.next().unwrap();
    interrupt(&child);
    assert!(printed.collect::<String>().contains("3 of 3 problems solved, and the rest skipped"));
    assert!(child.wait().unwrap().success());
    let written = folder.read("set.txt");
    assert!(written.lines().take(3).all(|line| line.contains("output")));
    assert!(written.lines().skip(3).eq(text.lines().skip(3)));
}
