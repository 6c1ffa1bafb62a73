//! The files in the folder that `TOURLOOM_TEST_DATA` names.

use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, assert_close};

fn text(relative: &str) -> String {
    let root = std::env::var_os("TOURLOOM_TEST_DATA").expect("TOURLOOM_TEST_DATA is not set");
    std::fs::read_to_string(Path::new(&root).join(relative)).expect(relative)
}

fn mission(name: &str) -> (Folder, String) {
    let content = text(&format!("data/missions/{name}"));
    (Folder::with(name, &content), content)
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn every_case_has_its_expected_result() {
    let table = text("cases/expected.tsv");
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [file, flags, expected, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (folder, line) = (Folder::with(file, text(&format!("cases/{file}"))), format!("{file} {flags}"));
        match expected.strip_prefix("error:") {
            Some(word) => folder.refuses(&line, &[word]),
            None => assert_close(folder.solve(&line).length, expected.parse().unwrap()),
        }
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn sound_missions_come_back_with_the_same_items() {
    let plans = ["", "_with_digicam_control", "_with_structured_scan", "_with_survey"];
    let plans = plans.map(|kind| format!("qgroundcontrol_sample{kind}.plan"));
    for name in plans.iter().map(String::as_str).chain(["mission_planner_sample.txt"]) {
        let (folder, content) = mission(name);
        let order = folder.solve(&format!("{name} -o out.txt")).order;
        let Ok(mut expected) = serde_json::from_str::<Value>(&content) else {
            assert_eq!(folder.read("out.txt"), content);
            continue;
        };
        if !order.is_sorted() {
            // Take-off, three waypoints of which the first has a photo, and the return.
            assert_eq!(order, [1, 5, 4, 2, 3, 6]);
            let items = expected["mission"]["items"].take();
            let mut items: Vec<Value> = order.iter().map(|position| items[position - 1].clone()).collect();
            items.iter_mut().zip(1..).for_each(|(item, number)| item["doJumpId"] = Value::from(number));
            expected["mission"]["items"] = items.into();
        }
        assert_eq!(serde_json::from_str::<Value>(&folder.read("out.txt")).unwrap(), expected, "{name}");
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn broken_missions_are_refused() {
    let broken = [
        ("with_survey_missing_items", "no Items"),
        ("with_survey_wrong_version", "survey has version 9"),
        ("without_mission", "no mission"),
        ("wrong_mission_version", "mission has version 7"),
        ("wrong_overall_version", "plan has version 42"),
    ];
    for (kind, cause) in broken {
        let name = format!("qgroundcontrol_sample_{kind}.plan");
        mission(&name).0.refuses(&name, &[&name, cause]);
    }
}
