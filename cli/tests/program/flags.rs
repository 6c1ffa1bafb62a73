//! The flags, and what is printed.

use serde_json::Value;

use crate::support::{DEGREE, Folder, RECTANGLE, assert_close, scatter};

const TSPLIB: &str = "NAME: box\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\n\
                      NODE_COORD_SECTION\n1 0 0\n2 4 3\n3 4 0\n4 0 3\nEOF\n";

#[test]
fn json_has_the_fixed_keys_and_counts_from_one() {
    let solved = Folder::with("box.txt", TSPLIB).solve("box.txt --method classic");
    assert!(solved.order == [1, 3, 2, 4] || solved.order == [1, 4, 2, 3]);
    assert_eq!((solved.length, solved.json["given_length"].as_f64()), (14.0, Some(16.0)));
    assert_eq!([&solved.json["method"], &solved.json["device"]], ["classic", "cpu"]);
    assert!(["lower_bound", "optimal", "seconds"].iter().all(|key| solved.json.get(key).is_some()));
    assert_eq!(solved.notes, "");
}

#[test]
fn an_output_with_a_plain_name_never_replaces_a_tsplib_problem() {
    let folder = Folder::with("box.tsp", TSPLIB);
    for name in ["out.txt", "out"] {
        folder.solve(&format!("box.tsp --require 1:3 -o {name}"));
        assert!(folder.read(name).contains("TOUR_SECTION\n1\n3\n2\n4\n-1\n"));
    }
    folder.refuses("box.tsp -o box.tsp", &[".tour"]);
}

#[test]
fn the_summary_has_names_and_the_saving_in_kilometres() {
    let folder = Folder::with("a.csv", "name,lat,lon\nA,0,0\nC\x1b[2J,0,2\nB,0,1\n");
    let (summary, _) = folder.run("a.csv --open --start 1");
    assert!(summary.contains("  1  A\n  3  B\n  2  C [2J\n"), "{summary}");
    assert!(summary.contains("222.64 km") && summary.contains("111.32 km (33.3%)"), "{summary}");
}

#[test]
fn an_order_that_breaks_the_flags_is_not_compared_with() {
    let folder = Folder::with("a.csv", RECTANGLE);
    for (flags, given) in [("--end 2", None), ("--require 1-3", None), ("--require 1-2 --start 3", Some(16.0))] {
        assert_eq!(folder.solve(&format!("a.csv {flags}")).json["given_length"].as_f64(), given, "{flags}");
        assert_eq!(folder.run(&format!("a.csv {flags}")).0.contains("Saved"), given.is_some(), "{flags}");
    }
}

#[test]
fn each_line_is_a_problem_with_a_gap_to_its_own_tour() {
    let lines = "0 0 4 3 4 0 0 3 output 1 2 3 4 1 \n\n0 0 4 3 4 0 0 3 output 1 3 2 4 1 \n";
    let folder = Folder::with("set.txt", lines);
    let (stdout, _) = folder.run("set.txt --json -o out.txt");
    let gaps: Vec<Value> =
        stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["gap"].clone()).collect();
    assert_eq!(gaps, [-0.125, 0.0]);
    assert!(folder.run("set.txt").0.contains("-6.6667% to the mean"));
    assert!(folder.run("out.txt").0.contains(" 0.0000% to the mean of the file's tours, 14"));
    folder.write("mac.txt", lines.replace('\n', "\r"));
    assert!(folder.run("mac.txt").0.contains("2 of 2 problems solved"));
    folder.refuses("set.txt -o out.tour", &["several problems"]);
    folder.write("bad.txt", "\n0 0 1\n");
    folder.refuses("bad.txt", &["bad.txt: line 2"]);
    folder.write("list.txt", "0 0\n1 1\n2 0\n");
    folder.refuses("list.txt", &["header"]);
}

#[test]
fn flags_shape_the_route() {
    let folder = Folder::with("a.csv", RECTANGLE);
    assert_eq!(folder.solve("a.csv --open").length, 10.0);
    assert_eq!(folder.solve("a.csv --start 3").order[0], 3);
    assert_eq!(folder.solve("a.csv --start 1 --end 2").order, [1, 4, 3, 2]);
    assert_eq!(folder.solve("a.csv --forbid 1-3").length, 16.0);
    assert_eq!(folder.solve("a.csv --forbid 1:3").order, [1, 4, 2, 3]);
    assert_eq!(folder.solve("a.csv --require 1-2").length, 16.0);
    assert_eq!(folder.solve("a.csv --require 2:1,4:2").order, [1, 3, 4, 2]);
}

#[test]
fn a_starting_tour_is_never_made_worse() {
    let folder = Folder::with("a.csv", scatter(300));
    let good = folder.solve("a.csv -o good.tour").length;
    assert!(folder.solve("a.csv --no-improve").length > good);
    assert!(folder.solve("a.csv --no-improve --initial-tour good.tour").length <= good * (1.0 + 1e-12));
}

#[test]
fn a_table_that_is_in_good_order_keeps_it() {
    let folder = Folder::with("a.csv", scatter(300));
    folder.solve("a.csv --effort 5 -o good.csv");
    assert!(folder.solve("good.csv --effort 0").order.is_sorted());
}

#[test]
fn wind_turns_metres_into_seconds() {
    let folder = Folder::with("a.csv", "lat,lon\n0,1\n0,0\n");
    let solved = folder.solve("a.csv --open --airspeed 72km/h --wind 270@5");
    assert_eq!((solved.order, solved.json["unit"].as_str()), (vec![2, 1], Some("s")));
    assert_close(solved.length, DEGREE / 25.0);
    folder.refuses("a.csv --airspeed 10kt --wind 90@10m/s", &["wind", "airspeed"]);
}

#[test]
fn mistakes_are_refused_in_one_line() {
    let folder = Folder::with("a.csv", RECTANGLE);
    let mistakes: [(&str, &[&str]); 10] = [
        ("missing.csv", &["missing.csv"]),
        ("", &["FILE"]),
        ("a.csv --start 0", &["--start", "from 1"]),
        ("a.csv --end 5", &["a.csv", "stop 5"]),
        ("a.csv --method best", &["classic"]),
        ("a.csv --time-limit -1", &["--time-limit"]),
        ("a.csv --threads 0", &["threads"]),
        ("a.csv --wind 90@3", &["--airspeed"]),
        ("a.csv --forbid 1-2,1-3", &["infeasible"]),
        ("a.csv --initial-tour none.tour", &["none.tour"]),
    ];
    for (line, words) in mistakes {
        folder.refuses(line, words);
    }
    folder.write("cut.tsp", &TSPLIB[..TSPLIB.len() - 10]);
    folder.refuses("cut.tsp", &["cut.tsp"]);
    folder.write("empty.csv", "\n");
    folder.refuses("empty.csv", &["no stops"]);
}

#[test]
fn each_command_s_help_begins_as_the_list_of_commands_describes_it() {
    let folder = Folder::with("box.txt", TSPLIB);
    let list = folder.run("help").0;
    for command in ["solve", "score", "compare", "persistence", "info"] {
        let help = folder.run(&format!("{command} -h")).0;
        let title = help.lines().next().unwrap();
        assert!(
            list.lines().any(|line| line.trim().starts_with(command) && line.ends_with(title)),
            "{command}: {title}"
        );
    }
}
