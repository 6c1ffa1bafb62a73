//! What only a QGroundControl plan has: patterns, a fence and a vehicle type.

use serde_json::{Value, json};

use crate::support::{DEGREE, Folder, assert_close};

/// `[latitude, longitude]`, from thousandths of a degree east and north of home.
fn at(east: f64, north: f64) -> [f64; 2] {
    [north / 1000.0, 10.0 + east / 1000.0]
}

fn item(command: u16, first: f64, [latitude, longitude]: [f64; 2]) -> Value {
    json!({"type": "SimpleItem", "command": command, "frame": 3, "note": {"doJumpId": 99}, "doJumpId": 0,
           "params": [first, 0, 0, null, latitude, longitude, 0]})
}

fn waypoint(east: f64, north: f64) -> Value {
    item(16, 0.0, at(east, north))
}

fn plan(mut items: Vec<Value>) -> Value {
    let mut number = 0;
    for entry in &mut items {
        let simple = match entry.pointer_mut("/TransectStyleComplexItem/Items") {
            Some(listed) => listed.as_array_mut().unwrap(),
            None => std::slice::from_mut(entry),
        };
        for id in simple.iter_mut().filter_map(|item| item.get_mut("doJumpId")) {
            number += 1;
            *id = json!(number);
        }
    }
    json!({"fileType": "Plan", "version": 1, "ours": [1.50], "rallyPoints": {"version": 2, "points": [[0, 10, 5]]},
           "mission": {"version": 2, "vehicleType": 2, "plannedHomePosition": [0, 10, 400], "items": items}})
}

fn order(plan: &Value) -> Vec<usize> {
    Folder::with("a.plan", plan.to_string()).solve("a.plan").order
}

#[test]
fn a_survey_is_one_block_and_all_is_numbered_afresh() {
    let transects = [
        waypoint(2.0, 0.0),
        item(206, 25.0, [0.0; 2]),
        waypoint(7.0, 0.0),
        waypoint(5.0, 0.0),
        item(206, 0.0, [0.0; 2]),
    ];
    let survey = json!({"type": "ComplexItem", "complexItemType": "survey", "version": 4,
                        "TransectStyleComplexItem": {"Items": transects}});
    let looped = |target: f64| [waypoint(6.0, 0.0), waypoint(9.0, 0.0), item(177, target, [0.0; 2])];
    let given = plan(looped(1.0).into_iter().chain([survey.clone(), waypoint(1.0, 0.0)]).collect());
    let mut expected = plan([waypoint(1.0, 0.0), survey].into_iter().chain(looped(0.0)).collect());
    expected["mission"]["items"][4]["params"][0] = json!(7.0);
    let folder = Folder::with("a.plan", format!("{given:#}"));
    let solved = folder.solve("a.plan -o b.plan");
    assert_eq!(folder.read("b.plan"), format!("{expected:#}"));
    assert_eq!(solved.order, [5, 4, 1, 2, 3]);
    assert_close(solved.length, 0.013 * DEGREE);
    // Two of the thirteen thousandths are flown against the wind, inside the survey.
    assert_close(
        folder.solve("a.plan --airspeed 20 --wind 270@5").length,
        0.011 * DEGREE / 25.0 + 0.002 * DEGREE / 15.0,
    );
}

#[test]
fn a_gate_binds_only_the_leg_that_it_stands_in() {
    let around = |items: &[Value]| {
        let survey = json!({"type": "ComplexItem", "complexItemType": "CorridorScan", "version": 2,
                            "TransectStyleComplexItem": {"Items": items}});
        Folder::with("a.plan", plan(vec![waypoint(8.0, 0.0), survey, waypoint(1.0, 0.0)]).to_string()).solve("a.plan")
    };
    let (entry, gate, exit) = (waypoint(3.0, 0.0), item(4501, 0.0, at(4.0, 0.0)), waypoint(5.0, 0.0));
    assert_eq!(around(&[entry.clone(), gate.clone(), exit.clone()]).order, [3, 2, 1]);
    assert_eq!(around(&[entry.clone(), exit.clone(), gate.clone()]).order, [2, 3, 1]);
    let opened = around(&[gate, entry, exit]);
    assert_eq!(opened.order, [3, 1, 2]);
    assert!(opened.notes.contains("because of item 2 (corridor scan)"), "{}", opened.notes);
}

#[test]
fn with_no_takeoff_any_waypoint_may_be_the_start() {
    let folder = Folder::with("a.plan", plan([2.0, 9.0, 1.0, 3.0].map(|east| waypoint(east, 0.0)).into()).to_string());
    assert_eq!(folder.solve("a.plan").order, [3, 1, 4, 2]);
    assert_eq!(folder.solve("a.plan --start 1").order, [1, 3, 4, 2]);
    assert_eq!(folder.solve("a.plan --start 2").order, [2, 4, 1, 3]);
}

#[test]
fn no_new_leg_breaks_the_fence() {
    // The given route goes round the point (2, 0). The shortest runs through it.
    let mut plan = plan(vec![waypoint(1.0, 0.0), waypoint(2.0, 6.0), waypoint(3.0, 0.0), waypoint(4.0, 0.0)]);
    assert_eq!(order(&plan), [1, 3, 4, 2]);
    let square = [at(1.8, -0.2), at(2.2, -0.2), at(2.2, 0.2), at(1.8, 0.2)];
    let notched =
        [at(-1.0, -1.0), at(1.9, -1.0), at(2.0, 0.5), at(2.1, -1.0), at(5.0, -1.0), at(5.0, 7.0), at(-1.0, 7.0)];
    let fences = [
        json!({"version": 2, "circles": [{"inclusion": false, "circle": {"center": at(2.0, 0.0), "radius": 30}}]}),
        json!({"version": 2, "polygons": [{"inclusion": false, "polygon": square}]}),
        json!({"version": 2, "polygons": [{"inclusion": true, "polygon": notched}]}),
        json!({"version": 1, "polygon": notched}),
    ];
    for fence in fences {
        plan["geoFence"] = fence;
        assert_eq!(order(&plan), [1, 2, 3, 4], "{}", plan["geoFence"]);
    }
    let wide = json!({"inclusion": true, "circle": {"center": at(2.0, 0.0), "radius": 900}});
    plan["geoFence"] = json!({"version": 2, "circles": [wide], "polygons": []});
    assert_eq!(order(&plan), [1, 3, 4, 2]);
    plan["geoFence"]["version"] = json!(3);
    Folder::with("a.plan", plan.to_string()).refuses("a.plan", &["fence has version 3"]);
}

#[test]
fn an_added_return_keeps_clear_of_the_fence() {
    // The fence lies between home and the last waypoint.
    let fenced = |items: Vec<Value>| {
        let mut plan = plan(items);
        let circle = json!({"inclusion": false, "circle": {"center": at(0.0, 2.0), "radius": 50}});
        plan["geoFence"] = json!({"version": 2, "circles": [circle]});
        Folder::with("a.plan", plan.to_string())
    };
    let mut items = vec![waypoint(2.0, 0.0), waypoint(3.0, 4.0), waypoint(0.0, 4.0)];
    let solved = fenced(items.clone()).solve("a.plan --range 5km");
    assert!(solved.order.len() == 4 && solved.order[1] == 3 && !solved.notes.contains("as given"), "{}", solved.json);
    items.push(item(206, 25.0, [0.0; 2]));
    fenced(items).refuses("a.plan --range 5km", &["no ending", "break the fence"]);
}

#[test]
fn a_plane_keeps_its_approach() {
    let mut plan = plan(vec![waypoint(3.0, 0.0), waypoint(1.0, 0.0), waypoint(2.0, 0.0), item(21, 0.0, at(9.0, 0.0))]);
    assert_eq!(order(&plan), [2, 3, 1, 4]);
    plan["mission"]["vehicleType"] = json!(1);
    assert_eq!(order(&plan), [2, 1, 3, 4]);
}

#[test]
fn a_structure_scan_moves_whole_and_a_landing_pattern_stays_last() {
    let scan = json!({"type": "ComplexItem", "complexItemType": "StructureScan", "version": 3, "Layers": 2,
                      "EntranceAltitude": 20, "CameraCalc": {"DistanceToSurface": 10},
                      "polygon": [at(5.0, 0.0), at(5.2, 0.0), at(5.1, 0.2)]});
    let landing = json!({"type": "ComplexItem", "complexItemType": "fwLandingPattern", "version": 2,
                         "altitudesAreRelative": true, "landingApproachCoordinate": [0, 10.02, 40],
                         "landCoordinate": [0, 10, 0]});
    let mut plan = plan(vec![waypoint(9.0, 0.0), scan, waypoint(1.0, 0.0), landing]);
    let items = plan["mission"]["items"].as_array_mut().unwrap();
    items.iter_mut().filter_map(|item| item.pointer_mut("/params/6")).for_each(|altitude| *altitude = json!(20));
    assert_eq!(order(&plan), [3, 2, 1, 4]);
    Folder::with("a.plan", plan.to_string()).refuses("a.plan -o a.waypoints", &["structure scan"]);
    plan["mission"]["items"][1]["complexItemType"] = json!("Orbit");
    Folder::with("a.plan", plan.to_string()).refuses("a.plan", &["item 2", "Orbit"]);
}

#[test]
fn whole_numbers_may_have_a_point() {
    let plain = include_str!("../../fuzz-seeds/plan/fence.plan");
    let pointed = plain.replace("16,", "16.0,").replace(":2,", ":2.0,").replace(":3,", ":3.0,");
    let solve = |text: &str| Folder::with("a.plan", text).solve("a.plan -o b.plan");
    assert_eq!((solve(&pointed).order, solve(&pointed).length), (solve(plain).order, solve(plain).length));
    for command in ["16.5", "-16", "65536"] {
        Folder::with("a.plan", plain.replace("16,", &format!("{command},"))).refuses("a.plan", &["line 6", "to 65535"]);
    }
}
