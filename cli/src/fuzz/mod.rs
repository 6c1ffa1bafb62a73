//! What `make fuzz` runs in place of the program. A target takes any bytes, and panics if they show a fault.

mod rewriting;

use std::fs::File;

use encoding_rs::Encoding;
use tourloom::formats;

use crate::files::lines::Lines;
use rewriting::{read_optima, rewrite};

type Target = fn(&[u8]);

/// Each has a folder in `cli/fuzz-seeds`.
const PARSERS: [(&str, Target); 8] = [
    ("tsplib", |bytes| rewrite("a.tsp", bytes)),
    ("tour", tour),
    ("line", |bytes| {
        rewrite("a.txt", bytes);
        stream(bytes);
    }),
    ("csv", |bytes| {
        rewrite("a.csv", bytes);
        read_optima(bytes);
    }),
    ("waypoints", |bytes| rewrite("a.waypoints", bytes)),
    ("plan", |bytes| rewrite("a.plan", bytes)),
    ("geojson", |bytes| rewrite("a.geojson", bytes)),
    // The root element tells GPX, KML and flight plans apart.
    ("xml", |bytes| rewrite("a.gpx", bytes)),
];

/// A file of many lines, which must come back as it was if none is solved.
fn stream(bytes: &[u8]) {
    let mut lines = Lines::new(bytes.to_vec(), File::open("/dev/null").unwrap()).unwrap();
    let mut written = Vec::new();
    while let Some(line) = lines.next().unwrap() {
        line.write(None, &mut written).unwrap();
        if let Ok(instance) = formats::read_line_instance(&line.text()) {
            let (order, mut solved) = (Vec::from_iter(0..instance.problem.len() as u32), Vec::new());
            line.write(Some(&order), &mut solved).unwrap();
            assert_eq!(
                formats::read_line_instance(&String::from_utf8_lossy(solved.trim_ascii_start())).unwrap().reference,
                Some(order)
            );
        }
    }
    lines.write_rest(&mut written).unwrap();
    assert!(written == bytes || Encoding::for_bom(bytes).is_some());
}

/// TSPLIB's tours, and those of Concorde and linkern.
fn tour(bytes: &[u8]) {
    let Ok(order) = formats::read_tour(&String::from_utf8_lossy(bytes)) else { return };
    let mut stops = order.clone();
    stops.sort_unstable();
    assert!(stops.into_iter().eq(0..order.len() as u32));
    for text in [formats::write_tour("a", &order), formats::write_sol(&order)] {
        assert_eq!(formats::read_tour(&text).as_ref(), Ok(&order));
    }
}

#[cfg(feature = "fuzz")]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use std::sync::LazyLock;

    unsafe extern "C" {
        fn fuzz_calls(bytes: *const u8, size: usize);
    }
    static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TOURLOOM_FUZZ").expect("a target's name"));
    if *TARGET == "calls" {
        // SAFETY: the function reads that many bytes.
        return unsafe { fuzz_calls(bytes.as_ptr(), bytes.len()) };
    }
    PARSERS.iter().find(|(name, _)| *name == *TARGET).expect("a known target").1(bytes);
});

/// The seeds include the inputs that have shown a fault.
#[test]
fn every_seed_passes() {
    for (name, target) in PARSERS {
        for seed in std::fs::read_dir(format!("fuzz-seeds/{name}")).unwrap() {
            let path = seed.unwrap().path();
            println!("{}", path.display());
            target(&std::fs::read(path).unwrap());
        }
    }
}
