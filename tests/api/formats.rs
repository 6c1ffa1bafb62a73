//! The readers and writers on small files, sound and broken.

use tourloom::formats::{
    MAX_FILE_BYTES, read_line_instance, read_tour, read_tsplib, read_tsplib_file, write_sol, write_tour,
};
use tourloom::{ErrorKind, Options, Problem};

const POINTS: &str = "NAME: box\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
                      1 0 0\n2 40 0\n3 40 30\n4 0 30.25\nEOF\n";
const MATRIX: &str = "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n\
                      EDGE_WEIGHT_SECTION\n0 1 2\n1 0 7\n2 7 0\nEOF\n";

fn legs(problem: &Problem) -> Vec<Option<f64>> {
    (0..problem.len()).flat_map(|from| (0..problem.len()).map(move |to| problem.leg(from, to))).collect()
}

fn legs_in(text: &str) -> Vec<Option<f64>> {
    legs(&read_tsplib(text).unwrap_or_else(|error| panic!("{error} in {text:?}")).problem)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: tourloom::Result<T>, start: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with(start), "{message:?} does not start with {start:?}");
}

#[test]
fn every_matrix_format_gives_the_same_matrix() {
    let full = [0, 12, 13, 14, 12, 0, 23, 24, 13, 23, 0, 34, 14, 24, 34, 0].map(|cost| Some(f64::from(cost)));
    for (format, weights) in [
        ("FULL_MATRIX", "0 12 13 14 12 0\n23 24 13 23 0 34 14 24 34 0"),
        ("UPPER_ROW", "12 13 14 23 24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ] {
        let header = format!("DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {format}\n");
        assert_eq!(legs_in(&format!("{header}EDGE_WEIGHT_SECTION\n{weights}")), full, "{format}");
    }
}

#[test]
fn every_weight_type_follows_its_rule() {
    for (name, point, cost) in [
        ("EUC_2D", "3 4.1", 5.0),
        ("CEIL_2D", "3 4.1", 6.0),
        ("MAN_2D", "3 -4.5", 8.0),
        ("MAX_2D", "3 -4.5", 5.0),
        ("EUC_3D", "2 3 6", 7.0),
        ("MAN_3D", "2 3 6", 11.0),
        ("MAX_3D", "2 3 6", 6.0),
        ("ATT", "30 40", 16.0),
        // Half a degree of the equator, on a sphere of 6378.388 km.
        ("GEO", "0 0.30", 56.0),
        ("GEOM", "0 0.5", 55_662.0),
    ] {
        let origin = if name.ends_with("3D") { "0 0 0" } else { "0 0" };
        let text = format!("DIMENSION: 2\nEDGE_WEIGHT_TYPE: {name}\nNODE_COORD_SECTION\n1 {origin}\n2 {point}\n");
        assert_eq!(legs_in(&text)[1], Some(cost), "{name}");
    }
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    for clean in [POINTS, MATRIX] {
        for variant in [
            format!("\u{feff}{clean}"),
            format!("\n\n{clean}\u{1a}"),
            format!("COMMENT : a: b\nCOMMENT\nBEST_KNOWN: 140\n{clean}"),
            clean.to_lowercase(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \n\n  "),
            clean.replace(' ', "\t"),
            clean.replace(": ", " : "),
            clean.replace(": ", ":"),
            clean.replace(": ", " "),
            clean.replace("SECTION", "SECTION :"),
            clean.replace("TSP", "TSP (from a survey)"),
            clean.replace("\nEOF\n", ""),
            clean.replace("1 0 0\n2 40 0", "2 4.0e+01 -0\n0001 +0 .0"),
        ] {
            assert_eq!(legs_in(&variant), legs_in(clean), "{variant:?}");
        }
    }
}

#[test]
fn files_read_in_any_common_encoding() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{POINTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, [b"COMMENT: Gr\xf6tschel\n", POINTS.as_bytes()].concat()] {
        std::fs::write(&file, bytes).unwrap();
        let read = read_tsplib_file(&file).unwrap();
        assert_eq!((read.name.as_str(), legs(&read.problem)), ("box", legs_in(POINTS)));
    }
}

#[test]
fn an_asymmetric_matrix_may_have_anything_on_its_diagonal() {
    let text = MATRIX.replace("TSP", "ATSP").replace("0 1 2\n1 0 7\n2 7 0", "9999 1 2\n3 -1 inf\n5 6 NaN");
    assert_eq!(legs_in(&text), [0, 1, 2, 3, 0, -1, 5, 6, 0].map(|cost| (cost >= 0).then_some(f64::from(cost))));
}

#[test]
fn coordinates_beside_a_matrix_are_for_display() {
    assert_eq!(read_tsplib(POINTS).unwrap().display, None);
    for section in ["DISPLAY_DATA_SECTION", "NODE_COORD_SECTION"] {
        let file = read_tsplib(&MATRIX.replace("EOF", &format!("{section}\n2 3 4\n1 1 2\n3 5 6"))).unwrap();
        assert_eq!(file.display.unwrap(), [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);
        assert_eq!(legs(&file.problem), legs_in(MATRIX));
    }
}

#[test]
fn fixed_edges_bind_the_tour_and_have_a_direction_only_in_atsp() {
    let shortest = |text: &str, edge: &str| {
        let file = read_tsplib(&text.replace("EOF", &format!("FIXED_EDGES_SECTION\n{edge}\n-1"))).unwrap();
        tourloom::solve(&file.problem, &Options::default()).unwrap().length
    };
    assert_eq!([shortest(POINTS, ""), shortest(POINTS, "1 3"), shortest(POINTS, "3 1")], [140.0, 160.0, 160.0]);
    let one_way = MATRIX.replace("TSP", "ATSP").replace("2 7 0", "2 70 0");
    assert_eq!([shortest(&one_way, "1 2"), shortest(&one_way, "2 1")], [10.0, 73.0]);
}

#[test]
fn broken_coordinate_files_are_refused_with_line_and_cause() {
    for (old, new, message) in [
        ("4 0 30.25\nEOF\n", "", "line 8: DIMENSION is 4, but the section lists 3 stops; the file may be truncated"),
        (" 30.25\nEOF\n", "", "line 9: stop 4 needs 2 coordinates"),
        ("DIMENSION: 4", "DIMENSION: 3", "line 9: DIMENSION is 3, but the section lists 4 stops"),
        ("DIMENSION: 4", "DIMENSION: 19000000", "line 9: DIMENSION is 19000000, but the section lists 4 stops"),
        ("DIMENSION: 4", "DIMENSION: 4000000000000", "line 3: bad DIMENSION: 4000000000000 stops are past the limit"),
        ("DIMENSION: 4", "DIMENSION: 0", "line 3: bad DIMENSION: the problem has no stops"),
        ("DIMENSION: 4", "DIMENSION: -4", "line 3: DIMENSION must be a number of stops"),
        ("DIMENSION: 4\n", "", "line 4: DIMENSION must come before NODE_COORD_SECTION"),
        ("EOF", "DIMENSION: 5", "line 10: DIMENSION appears twice"),
        ("2 40 0", "2 NaN 0", "line 7: stop 2 has the coordinate \"NaN\", which is not a finite number"),
        ("2 40 0", "2 40 1e200", "line 7: the y coordinate of stop 2 is 1e200, past the limit"),
        ("2 40 0", "2 40,5 0", "line 7: \"40,5\" is not a number; write decimals with a point"),
        ("2 40 0", "2 40 0 7", "line 7: stop 2 has \"7\" after the 2 coordinates"),
        ("2 40 0", "1 40 0", "line 7: stop 1 is listed twice"),
        ("2 40 0", "0 40 0", "line 7: \"0\" is not a stop: stops are numbered from 1 to 4"),
        ("TSP", "CVRP", "line 2: TYPE \"CVRP\" is not supported"),
        ("EUC_2D", "XRAY1", "line 4: EDGE_WEIGHT_TYPE \"XRAY1\" is not supported"),
        ("EUC_2D", "EXPLICIT", "the file has no EDGE_WEIGHT_SECTION"),
        ("EOF", "EDGE_DATA_SECTION:", "line 10: \"EDGE_DATA_SECTION\" is not supported"),
        ("EOF", "FIXED_EDGES_SECTION\n1 5\n-1", "line 11: \"5\" is not a stop"),
        ("EOF", "FIXED_EDGES_SECTION\n1 2", "line 11: the fixed edges do not end with -1"),
        ("EOF", "FIXED_EDGES_SECTION\n1 -1", "line 11: a fixed edge needs two stops"),
        ("EOF", "FIXED_EDGES_SECTION\n2 2\n-1", "line 11: cannot require a leg at stop 2 that goes to itself"),
        ("NAME: box", "x,y", "line 1: expected a TSPLIB keyword"),
    ] {
        assert_refused(read_tsplib(&POINTS.replace(old, new)), message);
        assert_refused(read_tsplib(&POINTS.replace(old, new).replace('\n', "\r\n")), message);
    }
}

#[test]
fn broken_matrix_files_are_refused_with_line_and_cause() {
    for (old, new, message) in [
        ("2 7 0\nEOF\n", "2", "line 8: DIMENSION 3 needs 9 weights in this EDGE_WEIGHT_FORMAT, but there are 7"),
        ("FULL_MATRIX", "UPPER_ROW", "line 8: DIMENSION 3 needs 3 weights in this EDGE_WEIGHT_FORMAT, but there are 9"),
        ("DIMENSION: 3", "DIMENSION: 30000", "line 8: DIMENSION 30000 needs 900000000 weights"),
        ("DIMENSION: 3", "DIMENSION: 30001", "line 5: bad DIMENSION: 30001 stops are past the limit of 30000"),
        ("2 7 0", "2 8 0", "line 8: the cost from stop 3 to stop 2 differs from the cost back"),
        ("1 0 7", "1 0 nan", "line 7: the cost from stop 2 to stop 3 is not a number"),
        ("1 0 7", "1 0 NA", "line 7: \"NA\" is not a number"),
        ("FULL_MATRIX", "FUNCTION", "line 5: an EDGE_WEIGHT_FORMAT such as FULL_MATRIX must come before"),
        ("EXPLICIT", "EUC_2D", "the file has an EDGE_WEIGHT_SECTION, but EDGE_WEIGHT_TYPE is not EXPLICIT"),
    ] {
        assert_refused(read_tsplib(&MATRIX.replace(old, new)), message);
    }
}

#[test]
fn a_file_cut_before_its_last_number_is_refused() {
    for (text, last_number) in [(POINTS, "30.25\nEOF"), (MATRIX, "0\nEOF")] {
        for end in 0..=text.find(last_number).unwrap() {
            assert!(read_tsplib(&text[..end]).is_err(), "{:?}", &text[..end]);
        }
    }
}

#[test]
fn file_errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stops.tsp");
    assert_eq!(read_tsplib_file(&path).unwrap_err().kind(), ErrorKind::Io);
    std::fs::write(&path, "TYPE: HCP").unwrap();
    assert_refused(read_tsplib_file(&path), &format!("{}: line 1: ", path.display()));
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(read_tsplib_file(&path).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn tours_are_written_as_other_tools_expect() {
    let tour = write_tour("two\nlines", &[2, 0, 1]);
    assert_eq!(tour, "NAME : two lines\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n3\n1\n2\n-1\nEOF\n");
    assert_eq!(read_tour(&tour).unwrap(), [2, 0, 1]);
    assert_eq!(write_sol(&Vec::from_iter(0..12)), "12\n0 1 2 3 4 5 6 7 8 9 \n10 11 \n");
}

#[test]
fn tours_are_read_or_refused_with_line_and_cause() {
    for text in ["TOUR_SECTION\n3 1 2", "tour_section:\r\n3 1\r\n2 3 -1\r\n-1", "TOUR_SECTION\n3 1 2\nEOF"] {
        assert_eq!(read_tour(text).unwrap(), [2, 0, 1], "{text:?}");
    }
    for (text, message) in [
        ("DIMENSION: 4\nTOUR_SECTION\n1 2 3", "line 3: the tour has 3 stops, but DIMENSION is 4"),
        ("TOUR_SECTION\n1 2\n2\n3 -1", "line 3: the tour visits stop 2 twice"),
        ("TOUR_SECTION\n1\n4\n2", "line 3: the tour visits stop 4, but has only 3 stops"),
        ("TOUR_SECTION\n0 1 2", "line 2: \"0\" is not a stop"),
        ("TOUR_SECTION\n-1", "line 2: the tour has no stops"),
        (POINTS, "line 2: a tour has TYPE: TOUR"),
        ("", "the file has no TOUR_SECTION"),
    ] {
        assert_refused(read_tour(text), message);
    }
}

#[test]
fn lines_are_read_or_refused_with_the_cause() {
    let instance = read_line_instance("0 0 4 0 4 3 output 1 3 2 1 ").unwrap();
    assert_eq!(instance.problem.length(&[0, 1, 2]).unwrap(), 12.0);
    assert_eq!(instance.reference.unwrap(), [0, 2, 1]);
    assert_eq!(read_line_instance("0 0 4 0\r").unwrap().reference, None);
    for (line, message) in [
        ("", "the problem has no stops"),
        ("0 0 4", "3 coordinates do not make x y pairs"),
        ("0 0 nan 1", "the x coordinate of stop 2 is not a number"),
        ("0 0 4 0 4 3 output 1 3", "the tour has 2 stops, but the problem has 3"),
        ("0 0 4 0 4 3 output 1 2 2 1", "the tour visits stop 2 twice"),
        ("0 0 4 0 4 3 output 0 1 2 0", "\"0\" is not a stop"),
    ] {
        assert_refused(read_line_instance(line), message);
    }
}
