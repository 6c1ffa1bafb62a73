//! Conversions, plots, and leaving files as they were.

use std::os::unix::fs::{PermissionsExt, symlink};

use roxmltree::Document;

use crate::support::{Folder, RECTANGLE, assert_close, scatter};

const PLACES: &str = "name,lat,lon,alt\n=1+1,47.1,8.1,30\n</text>\x07&,47.3,8.4,90\nBern,47.1,8.4,40\n,47.3,8.1,60\n";

fn texts(xml: &str) -> Vec<String> {
    let document = Document::parse(xml).unwrap();
    document.descendants().filter(|node| node.is_text()).filter_map(|node| Some(node.text()?.to_owned())).collect()
}

#[test]
fn a_route_has_the_same_length_in_every_map_format() {
    let folder = Folder::with("a.csv", PLACES);
    folder.write("flat.csv", PLACES.replace("alt", "rank"));
    for (input, output) in
        [("a.csv", "b.geojson"), ("a.csv", "b.gpx"), ("a.csv", "b.KML"), ("b.gpx", "b.csv"), ("flat.csv", "b.fpl")]
    {
        let length = folder.solve(&format!("{input} -o {output}")).length;
        assert_close(folder.solve(output).json["given_length"].as_f64().unwrap(), length);
    }
    for name in ["b.gpx", "b.KML"] {
        assert!(texts(&folder.read(name)).contains(&"</text> &".to_owned()), "{name}");
    }
    assert!(folder.read("b.csv").contains(",'=1+1,"));
}

#[test]
fn a_new_mission_says_what_height_it_flies_at() {
    let folder = Folder::with("a.csv", PLACES);
    let heights = |line: &str| {
        assert!(folder.solve(&format!("{line} -o m.waypoints")).notes.contains("above home"));
        let rows = folder.read("m.waypoints");
        let is_waypoint = |row: &&str| row.contains("\t3\t16\t");
        rows.lines()
            .filter(is_waypoint)
            .map(|row| row.split('\t').nth(10).unwrap().parse::<f64>().unwrap())
            .sum::<f64>()
    };
    assert_eq!(heights("a.csv"), 220.0);
    assert_close(heights("a.csv --altitude 100ft"), 4.0 * 30.48);
    // A GPX elevation is that of the ground.
    folder.solve("a.csv --open -o a.gpx");
    assert_eq!(heights("a.gpx"), 4.0 * 50.0);
    folder.solve("a.gpx -o m.plan");
    assert_close(folder.solve("m.plan").length, folder.solve("m.waypoints").length);
}

#[test]
fn tours_are_written_for_tsplib_and_concorde() {
    let folder = Folder::with("a.csv", RECTANGLE);
    folder.solve("a.csv --require 1:3 -o a.sol");
    folder.solve("a.csv --require 1:3 -o a.tour");
    assert_eq!(folder.read("a.sol"), "4\n0 2 1 3 \n");
    assert!(folder.read("a.tour").contains("TOUR_SECTION\n1\n3\n2\n4\n-1\n"));
}

#[test]
fn what_cannot_be_written_is_refused_before_the_solve() {
    let folder = Folder::with("a.csv", scatter(100));
    folder.write("m.csv", "0,1\n1,0\n");
    std::fs::create_dir(folder.path("folder.csv")).unwrap();
    let mistakes = [
        ("a.csv -o b.xlsx", "extension"),
        ("a.csv -o none/b.csv", "folder none"),
        ("a.csv -o folder.csv", "plain file"),
        ("a.csv -o b.gpx", "latitudes"),
        ("a.csv -o b.csv --altitude 5", "--altitude"),
        ("a.csv --plot b.png", ".svg"),
        ("m.csv --matrix --plot b.svg", "coordinates"),
    ];
    for (line, word) in mistakes {
        folder.refuses(line, &[word]);
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn an_existing_file_survives_a_failure_and_keeps_its_link_and_permissions() {
    let folder = Folder::with("a.csv", RECTANGLE);
    folder.write("old.csv", "precious");
    std::fs::set_permissions(folder.path("old.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("old.csv", folder.path("link.csv")).unwrap();
    folder.refuses("a.csv --forbid 1-2,1-3 -o link.csv", &["infeasible"]);
    assert_eq!(folder.read("old.csv"), "precious");
    folder.solve("a.csv -o link.csv");
    assert!(folder.read("old.csv").starts_with("x,y\n") && folder.path("link.csv").is_symlink());
    assert_eq!(folder.path("old.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_gcn_puts_its_heat_map_beside_the_tour() {
    let folder = Folder::with("a.csv", scatter(60));
    let solved = folder.solve("a.csv --method gcn --no-improve --width 8 --most-probable --device cpu --plot a.svg");
    assert_eq!([&solved.json["method"], &solved.json["device"]], ["gcn", "cpu"]);
    assert!(folder.read("a.svg").matches("stroke-opacity").count() >= 60);
    folder.refuses("a.csv --method gcn --runtime none.so", &["none.so"]);
    folder.refuses("a.csv --model a.csv", &["model"]);
}

#[test]
fn a_plot_names_the_stops_and_has_north_up() {
    let folder = Folder::with("a.csv", PLACES);
    folder.solve("a.csv --start 1 --end 2 --method classic --plot a.svg");
    let svg = folder.read("a.svg");
    let texts = texts(&svg);
    assert!(
        ["=1+1 (start)", "</text> & (end)", "Bern"].iter().all(|name| texts.iter().any(|text| text == name)),
        "{svg}"
    );
    let document = Document::parse(&svg).unwrap();
    let line = document.descendants().find_map(|node| node.attribute("points")).unwrap();
    let numbers: Vec<f64> = line.trim().split([' ', ',']).map(|number| number.parse().unwrap()).collect();
    let [left, low, _, _, _, _, right, high] = numbers[..] else { panic!("{line}") };
    assert!(left < right && high < low);

    folder.write("one.csv", "x,y\n1,1\n");
    folder.solve("one.csv --plot one.svg");
    assert!(!folder.read("one.svg").contains("NaN"));
}

#[test]
fn neighbours_do_not_seem_to_swap_names() {
    let folder = Folder::with("a.csv", "name,x,y\nS,0,0\nWestern,400,400\nEastern,413,400\nE,760,0\nF,380,-100\n");
    folder.solve("a.csv --plot a.svg");
    let svg = folder.read("a.svg");
    let document = Document::parse(&svg).unwrap();
    let anchor = |name| document.descendants().find(|node| node.text() == Some(name))?.attribute("text-anchor");
    assert_eq!([anchor("Western"), anchor("Eastern")], [Some("end"), Some("start")]);
}
