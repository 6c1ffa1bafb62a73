//! How a run ends early.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Folder, RECTANGLE, scatter};

/// Presses Ctrl-C, after a pause that sets it apart from any press before.
pub fn interrupt(child: &Child) {
    sleep(Duration::from_millis(500));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
}

#[test]
fn a_closed_pipe_is_no_error_and_the_file_is_still_written() {
    let folder = Folder::with("a.csv", RECTANGLE);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("a.csv -o out.csv").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert_eq!(folder.read("out.csv").len(), RECTANGLE.len());
}

#[test]
fn ctrl_c_returns_the_best_route_so_far() {
    // The first problem is done at once, so its result shows that the handler is in place.
    let large = scatter(500).replace("x,y", "").replace([',', '\n'], " ");
    let folder = Folder::with("set.txt", format!("0 0 1 1\n{large}\n{large}\n"));
    let mut child =
        folder.command("set.txt --json --time-limit 60 --threads 1").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    interrupt(&child);
    let rest: Vec<Value> = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert!(child.wait().unwrap().success());
    assert_eq!((rest.len(), rest[0]["ending"].as_str()), (1, Some("cancelled")));
    assert_eq!(rest[0]["order"].as_array().unwrap().len(), 500);
}

#[test]
fn a_second_ctrl_c_quits_and_writes_nothing() {
    let folder = Folder::with("a.csv", scatter(20_000));
    folder.write("old.csv", "precious");
    let mut child = folder.command("a.csv --json --time-limit 0 -o old.csv").stdout(Stdio::piped()).spawn().unwrap();
    // The result is more than a pipe holds, so the program now waits for its reader.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("old.csv"), "precious");
}

#[test]
fn reading_the_file_counts_against_the_time_limit() {
    let folder = Folder::with("a.csv", scatter(300));
    let mut command = folder.command("/dev/stdin --json --threads 1 --time-limit 0.3");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // This is more than a pipe holds, so the program has begun to read by the end of it.
    input.write_all((scatter(300) + &"\n".repeat(1 << 17)).as_bytes()).unwrap();
    sleep(Duration::from_millis(400));
    drop(input);
    let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(result["order"], folder.solve("a.csv --threads 1 --time-limit 0").json["order"]);
}
