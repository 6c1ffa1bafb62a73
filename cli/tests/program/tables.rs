//! CSV as people save it.

use crate::support::{DEGREE, Folder, assert_close};

fn length(content: impl AsRef<[u8]>, flags: &str) -> f64 {
    Folder::with("a.csv", content).solve(&format!("a.csv {flags}")).length
}

#[track_caller]
fn refused(content: impl AsRef<[u8]>, flags: &str, words: &[&str]) {
    Folder::with("a.csv", content).refuses(&format!("a.csv {flags}"), words);
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_dialect_gives_the_clean_result() {
    let dialects = [
        "x,y\n0,0\n1.5,2\n",
        "\u{feff}Y , X\r\n0,0\r\n2, 1.5",
        "x,y\r0,0\r1.5,2\r",
        "sep=;\nx;y\n0;0\n1,5;2\n",
        "x\ty\n0\t0\n1,5\t2\n",
        "Stops, March;;\n;;\nname;x;y;\n\"a;b\";0;0;\n;;;\n\nc;1,5;2;\n",
        "x,y,name\n0,0,\"two\nlines\"\nx,y,name\n\"1,5\",2\n",
        "x;y\n1.000;0\n1.001,5;2\n",
        "x,y,z\n0,0,0\n0,1.5,2\n",
        "name,x_coord,Y (m)\nTotal,1.5,2\nShell,0,0\n",
        "x,y,note\n0,0,a,\n1.5,2,b,\n",
    ];
    for dialect in dialects {
        assert_eq!(length(dialect, ""), 5.0, "{dialect:?}");
        assert_eq!(length(utf16(dialect.trim_start_matches('\u{feff}')), ""), 5.0, "{dialect:?}");
    }
}

#[test]
fn places_are_read_in_any_notation_and_from_known_exports() {
    let tables = [
        "lat,lng\n0,179\n0,-179\n",
        "lat_dms,lon_dms,lat,lat_min,lon,dir\n-,-,0,5,179,N\n-,-,0,5,-179,N\n",
        "LATITUDE,N/S,LONGITUDE,E/W\n0,N,179.0,E\n0,S,179.0,W\n",
        "lat,lat_dir,lon,lon_dir\n0000.00,N,17900.00,E\n0,,-179,W\n",
        "lat_deg,lat_min,lon_deg,lon_min,lon_sec\n0,0,0,29,60\n0,0,-1,30,0\n",
        "X,Y,Latitude (WGS 84),Longitude (decimal degrees)\n1,2,0,179\n3,4,0,-179\n",
        "Longitude;Latitude\n179°00'00\"E;0°N\nW179 00,0;000000N\n",
        "\"id\",\"name\",\"latitude_deg\",\"longitude_deg\",\"elevation_ft\"\n1,\"A\",0,179,9000\n2,\"B\",0,-179,\n",
    ];
    for table in tables {
        assert_close(length(table, "--open"), 2.0 * DEGREE);
    }
    let litchi = "latitude,longitude,altitude(ft),heading(deg),altitudemode,poi_latitude,poi_longitude\n\
                  47,8,100,0,0,0,0\n47,8,200,0,0,0,0\n";
    assert_close(length(litchi, "--open"), 30.48);
}

#[test]
fn a_missing_height_is_not_zero() {
    let solved = Folder::with("a.csv", "lat,lon,alt\n0,0,900\n0,1,\n").solve("a.csv --open");
    assert_close(solved.length, DEGREE);
    assert!(solved.notes.contains("line 3"));
}

#[test]
fn doubtful_tables_are_refused_with_their_line() {
    refused("x,y\n0,0\n1,5,2,5\n", "", &["a.csv: line 3", "4 cells"]);
    refused("x,y\r\n0,0\r\n\r\n1,\r\n", "", &["line 4", "y is empty"]);
    refused("x,y\n0,0\nNaN,1\n", "", &["line 3", "stop 2", "not a number"]);
    refused("lat,lon\n0,0\n91,8\n", "", &["line 3", "latitude", "swapped"]);
    refused("x,y,name\n0,0,\"A\n1,1,B\n", "", &["line 2", "quotation mark"]);
    refused("lat,latitude,lon\n1,2,3\n", "", &["line 1", "same"]);
    refused("x;y\n0,5;1.5\n", "", &["line 2", "decimal mark"]);
    refused("0,1\n1,0\n", "", &["header", "--matrix"]);
    refused("name,x,y\nA,1,2\nB,3,4\nTotal,4,6\n", "", &["line 4", "sum"]);
    refused("x,y,name\n1,2,A\n3,4,B\n4,6,Sum:\n9,9,C\n", "", &["line 4", "sum"]);
    refused("name,lat,lon,note\nA,47,8,\nMain St, 12,47,9,\n", "", &["line 3", "5 cells"]);
    refused("x,y\n", "", &["no stops"]);
    refused("x\ty\n0\t0\n1,500\t0\n", "", &["line 3", "--decimal"]);
    assert_eq!(length("x\ty\n0\t0\n1,500\t0\n", "--decimal point"), 3000.0);
    assert_eq!(length("x\ty\n0\t0\n1,500\t0\n", "--decimal comma"), 3.0);
}

#[test]
fn output_moves_the_rows_and_changes_nothing_else() {
    let table = |rows: [&str; 3]| utf16(&format!("Title\r\nx;y;name\r\n{}\r\n\r\n{}\r\n{}", rows[0], rows[1], rows[2]));
    let [a, b, c] = ["0;0;\"Zürich\"", "1,50;0;\"two\r\nlines\"", "2;0; =1+1"];
    let folder = Folder::with("a.csv", table([a, c, b]));
    folder.solve("a.csv --open --start 1 -o a.csv");
    assert_eq!(std::fs::read(folder.path("a.csv")).unwrap(), table([a, b, c]));
}

#[test]
fn a_legacy_encoding_is_solved_but_not_written_with_letters_lost() {
    let folder = Folder::with("a.csv", b"x,y,name\n0,0,Z\xfcrich\n3,4,Bern\n");
    assert!(folder.solve("a.csv").notes.contains("line 2 is not UTF-8"));
    folder.refuses("a.csv -o b.csv", &["UTF-8"]);
}

#[test]
fn a_matrix_may_have_labels() {
    let matrices = [
        "0,7,9\n9,0,7\n7.5,9,0\n",
        "n/a,7,9\n9,0,7\n7.5,9,0\n",
        ",7,9\n9,,7\n7.5,9,\n",
        "-,7,inf\n,-,7\n7.5,,-\n",
        "Minutes;;;\n;;;\n0;7;9;\n9;0;7;\n7,5;9;0;\n",
        "Minutes,,,\n0,7,9,\n9,0,7,\n7.5,9,0,\n",
        "0,7,9,\n9,0,7,\n,,,\n7.5,9,0,\n",
        ",A,B,C,\nA,0,7,9,\nB,9,0,7,\nC,7.5,9,0,\n,,,,\n",
        ",a,b,c\nA,0,7,9\nB,9,0,7\nC,7.5,9,0\n",
        ",0,1,2\n0,0,7,9\n1,9,0,7\n2,7.5,9,0\n",
        ",0,2,1\n0,0,7,9\n2,9,0,7\n1,7.5,9,0\n",
        "0,2,1\n0,7,9\n9,0,7\n7.5,9,0\n",
        "from,15,31,12\n15,0,7,9\n31,9,0,7\n12,7.5,9,0\n",
        "A,B,C\n0,7,9\n9,0,7\n7.5,9,0\n",
        "0,1,2\n0,7,9\n9,0,7\n7.5,9,0\n",
        "A,0,7,9\nB,9,0,7\nC,7.5,9,0\n",
        "A,B,C\nA,0,7,9\nB,9,0,7\nC,7.5,9,0\n",
    ];
    for matrix in matrices {
        let solved = Folder::with("a.csv", matrix).solve("a.csv --matrix");
        assert_eq!((solved.order, solved.length), (vec![1, 2, 3], 21.5), "{matrix:?}");
    }
    assert_eq!(length(",4,7\n4,,2\n7,2,\n", "--matrix"), 13.0);
    assert_eq!(length(",,\n1,,5\n9,2,\n", "--matrix --open"), 3.0);
    assert_eq!(length(",,\n1,,\n9,2,\n", "--matrix --open"), 3.0);
}

#[test]
fn costs_that_look_like_labels_get_a_note() {
    let notes = |matrix: &str| Folder::with("a.csv", matrix).solve("a.csv --matrix").notes;
    assert!(notes(",11,25,37\n11,,9,1\n25,2,,8\n37,7,3,\n").contains("labels"));
    assert!(notes(",25,11\n25,0,9\n11,2,0\n").contains("labels"));
    assert_eq!(notes(",25,11,37\n25,,9,1\n11,9,,8\n37,1,8,\n"), "");
}

#[test]
fn a_title_does_not_make_a_table_tsplib() {
    assert_eq!(Folder::with("a.txt", "Name: Monday\nx,y\n0,0\n3,4\n").solve("a.txt").length, 10.0);
}

#[test]
fn a_broken_matrix_is_refused_with_its_line() {
    refused("0,1,2\n1,0\n2,3,0\n", "--matrix", &["line 2", "square"]);
    refused("0,5,2\n1,0,3\n", "--matrix", &["line 1", "square"]);
    refused("0,1\n1,0\n2,3\n", "--matrix", &["line 1", "square"]);
    refused("0,1\nfar,0\n", "--matrix", &["line 2", "far"]);
    refused("0,1\nnan,0\n", "--matrix", &["line 2", "stop 2"]);
    refused(",B,A\nA,1,0\nB,0,2\n", "--matrix", &["line 1", "same order"]);
}

#[test]
fn a_matrix_is_written_with_rows_and_columns_moved_alike() {
    let folder = Folder::with("a.csv", ",A,B,C\nA,0,9,1\nB,2,0,8\nC,7,3,0\n");
    folder.solve("a.csv --matrix -o b.csv");
    assert_eq!(folder.read("b.csv"), ",A,C,B\nA,0,1,9\nC,7,0,3\nB,2,8,0\n");
    folder
        .write("r.csv", "\"\",\"A\",\"B, \"\"b\"\"\",C,\r\nA,0, 9,\"1,5\",\r\n\"B, \"\"b\"\"\",2,0,8,\r\nC,7,3,0,\r\n");
    folder.solve("r.csv --matrix -o b.csv");
    assert_eq!(
        folder.read("b.csv"),
        "\"\",\"A\",C,\"B, \"\"b\"\"\",\r\nA,0,\"1,5\", 9,\r\nC,7,0,3,\r\n\"B, \"\"b\"\"\",2,8,0,\r\n"
    );
}
