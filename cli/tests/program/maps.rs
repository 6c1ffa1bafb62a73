//! GeoJSON, GPX, KML and Garmin flight plans.

use crate::support::{DEGREE, Folder, assert_close};

/// Checks that stops on the equator at the longitudes 0, 2, 1 and 3 are put in order, with all else untouched.
#[track_caller]
fn check(name: &str, flags: &str, stop: impl Fn(u8) -> String, separator: &str, file: impl Fn(String) -> String) {
    let text = |longitudes: [u8; 4]| file(longitudes.map(&stop).join(separator));
    let folder = Folder::with(name, text([0, 2, 1, 3]));
    assert_close(folder.solve(&format!("{name} {flags} -o out.txt")).length, 3.0 * DEGREE);
    assert_eq!(folder.read("out.txt"), text([0, 1, 2, 3]));
}

const FROM_FIRST: &str = "--open --start 1";

#[test]
fn geojson_points_and_lines_are_reordered_in_place() {
    let point = |k| {
        let geometry = format!(r#"{{"type": "Point", "coordinates": [{k}.00, 0]}}"#);
        format!(r#"{{"id": {k}, "type": "Feature", "geometry": {geometry}, "properties": null}}"#)
    };
    let area = r#"{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": []}}"#;
    check("a.geojson", FROM_FIRST, point, ",\r\n", |all| {
        format!("\u{feff}{{\"type\": \"FeatureCollection\", \"x\": 1e3, \"features\": [{area}, {all}]}}")
    });
    check(
        "a.json",
        FROM_FIRST,
        |k| format!("[{k},0]"),
        ", ",
        |all| format!(r#"{{"type":"LineString","coordinates":[{all}]}}"#),
    );
}

#[test]
fn a_group_of_one_point_is_a_stop() {
    let feature = |k| {
        format!(r#"{{"type":"Feature","properties":[],"geometry":{{"type":"MultiPoint","coordinates":[[{k},0]]}}}}"#)
    };
    check("a.geojson", FROM_FIRST, feature, ",", |all| format!(r#"{{"type":"FeatureCollection","features":[{all}]}}"#));
    let placemark = |k| {
        format!("<Placemark><MultiGeometry><Point><coordinates>{k},0</coordinates></Point></MultiGeometry></Placemark>")
    };
    check("a.kml", FROM_FIRST, placemark, "", |all| format!("<kml><Folder>{all}</Folder></kml>"));
}

#[test]
fn what_a_new_order_leaves_behind_gets_a_note() {
    let features = r#"[{"type":"Feature","geometry":null},{"type":"Point","coordinates":[0,0]}]"#;
    let folder = Folder::with("a.json", format!(r#"{{"type":"FeatureCollection","features":{features}}}"#));
    assert!(folder.solve("a.json").notes.contains("2 shapes, 1 with no single point"));
    folder.write("a.gpx", "<gpx><rte><rtept lat='0' lon='0'><extensions><rpt/></extensions></rtept></rte></gpx>");
    assert!(folder.solve("a.gpx").notes.contains("recalculate"));
}

#[test]
fn gpx_keeps_its_extensions() {
    let point = |tag| move |k| format!("<{tag} lon='{k}' lat='0'><extensions><my:id>{k}</my:id></extensions></{tag}>");
    let file =
        |all| format!("<gpx xmlns='http://www.topografix.com/GPX/1/1' xmlns:my='urn:my'><!-- ours -->{all}</gpx>");
    check("a.gpx", FROM_FIRST, point("wpt"), "\n", file);
    check("a.gpx", FROM_FIRST, point("rtept"), "\n", |all| file(format!("<rte><name>R</name>{all}</rte>")));
}

#[test]
fn kml_ignores_the_altitude_of_a_clamped_point() {
    let point = |k| {
        format!(
            "<Placemark><name><![CDATA[<{k}>]]></name><Point><coordinates> {k},0,{k}00 </coordinates></Point></Placemark>"
        )
    };
    check("a.kml", FROM_FIRST, point, "\n", |all| format!("<kml><Document><Style id='s'/>{all}</Document></kml>"));
    check(
        "a.kml",
        FROM_FIRST,
        |k| format!("{k},0"),
        " ",
        |all| {
            format!("<kml><Placemark><LineString><coordinates>\n{all}\n</coordinates></LineString></Placemark></kml>")
        },
    );
}

#[test]
fn a_flight_plan_keeps_its_departure_and_destination() {
    let waypoint = |kind, k, lon| {
        format!("<waypoint><identifier>W{k}</identifier><type>{kind}</type><lat>0</lat><lon>{lon}</lon></waypoint>")
    };
    let table: String = (0..4).map(|k| waypoint("VOR", k, 50) + &waypoint("AIRPORT", k, k)).collect();
    let point = |k| {
        format!(
            "<route-point><waypoint-identifier>W{k}</waypoint-identifier><waypoint-type>AIRPORT</waypoint-type></route-point>"
        )
    };
    check("a.fpl", "", point, "\n", |all| {
        format!("<flight-plan><waypoint-table>{table}</waypoint-table><route>{all}</route></flight-plan>")
    });
}

#[test]
fn a_ring_stays_closed() {
    let folder = Folder::with("a.json", r#"{"type":"LineString","coordinates":[[0,0],[1,1],[1,0],[0,1],[0,0]]}"#);
    let order = folder.solve("a.json").order;
    assert_eq!([order[0], order[2], order[4]], [1, 2, 5]);
}

#[test]
fn broken_maps_are_refused() {
    let route = "<rte><rtept lat='0' lon='0'/></rte>";
    let broken: [(&str, String, &[&str]); 10] = [
        ("a.json", "[[0, 0], [1, 1]]".into(), &["JSON object"]),
        ("a.geojson", "{\"type\": \"Point\",\n\"coordinates\": [8, 147]}".into(), &["latitude", "swapped"]),
        ("a.geojson", "{\"type\": \"Point\",\n\"coordinates\": [8, \"47\"]}".into(), &["line 2"]),
        ("a.geojson", "{\"type\": \"Point\",\n\"coordinates\": [8,".into(), &["line 2", "JSON"]),
        ("a.geojson", r#"{"type":"Point","coordinates":[8,4],"crs":{"name":"EPSG:2056"}}"#.into(), &["2056"]),
        ("a.gpx", "<gpx>\n<wpt lat='47,5' lon='8'/></gpx>".into(), &["line 2", "47,5"]),
        ("a.gpx", format!("<gpx>{route}{route}</gpx>"), &["2 routes"]),
        ("a.kml", "<kml>\n<Placemark>".into(), &["line 2", "XML"]),
        ("a.kml", include_str!("../../fuzz-seeds/xml/nested.kml").into(), &["line 2", "inside"]),
        ("a.fpl", "<flight-plan><route>\n<route-point/></route></flight-plan>".into(), &["line 2", "table"]),
    ];
    for (name, content, words) in broken {
        Folder::with(name, content).refuses(name, words);
    }
}
