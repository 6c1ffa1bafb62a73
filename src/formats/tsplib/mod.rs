//! TSPLIB95 problems (Reinelt 1995) of type `TSP` and `ATSP`.

mod coordinates;
mod header;
mod weights;

use std::path::Path;

use self::coordinates::Coordinates;
use self::header::{Header, WeightType};
use self::weights::Weights;
use super::file::{decode, read_bytes};
use super::scanner::{Scanner, stop};
use crate::error::try_push;
use crate::{Error, Problem, Result};

/// What a TSPLIB file holds.
#[derive(Clone, Debug)]
pub struct TsplibFile {
    /// The file's `NAME`, or nothing if it has none.
    pub name: String,
    /// The problem, in which the file's node `k` is stop `k - 1`.
    pub problem: Problem,
    /// Where to draw each stop, if the file has coordinates that are for display only.
    pub display: Option<Vec<[f64; 2]>>,
}

/// Reads a TSPLIB file. Errors begin with its path.
pub fn read_tsplib_file(path: impl AsRef<Path>) -> Result<TsplibFile> {
    let path = path.as_ref();
    read_bytes(path)
        .and_then(|bytes| read_tsplib(&decode(&bytes)?))
        .map_err(|error| Error::new(error.kind(), format!("{}: {error}", path.display())))
}

/// Reads the text of a TSPLIB file. Errors begin with `line N:` where one line is at fault.
pub fn read_tsplib(text: &str) -> Result<TsplibFile> {
    let mut scanner = Scanner::new(text);
    let mut header = Header::default();
    let mut sections = Sections::default();
    while let Some((keyword, colon)) = scanner.keyword() {
        if !(header.read(&keyword, &mut scanner)? || sections.read(&keyword, &mut scanner, &header)?) {
            scanner.skip_remark(&keyword, colon)?;
        }
    }
    sections.into_file(header)
}

/// The data part of a file.
#[derive(Default)]
struct Sections<'a> {
    nodes: Option<Coordinates<'a>>,
    display: Option<Coordinates<'a>>,
    weights: Option<Weights<'a>>,
    fixed_edges: Option<Vec<([usize; 2], Scanner<'a>)>>,
}

impl<'a> Sections<'a> {
    /// Reads the section that `keyword` begins, and says whether it begins one.
    fn read(&mut self, keyword: &str, scanner: &mut Scanner<'a>, header: &Header) -> Result<bool> {
        let start = *scanner;
        let missing = |what: &str| start.invalid(format!("{what} must come before {keyword}"));
        let count = || header.dimension.ok_or_else(|| missing("DIMENSION"));
        match keyword {
            "NODE_COORD_SECTION" => {
                let axes = header.axes().ok_or_else(|| missing("EDGE_WEIGHT_TYPE"))?;
                set_once(&mut self.nodes, Coordinates::read(scanner, count()?, axes)?, keyword, start)
            }
            "DISPLAY_DATA_SECTION" => {
                set_once(&mut self.display, Coordinates::read(scanner, count()?, 2)?, keyword, start)
            }
            "EDGE_WEIGHT_SECTION" => {
                let layout = header.layout.ok_or_else(|| missing("an EDGE_WEIGHT_FORMAT such as FULL_MATRIX"))?;
                set_once(&mut self.weights, Weights::read(scanner, count()?, layout)?, keyword, start)
            }
            "FIXED_EDGES_SECTION" | "FIXED_EDGES" => {
                set_once(&mut self.fixed_edges, read_fixed_edges(scanner, count()?)?, keyword, start)
            }
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    fn into_file(self, header: Header) -> Result<TsplibFile> {
        let missing = |what: &str| Error::invalid(format!("the file has no {what}; it may be truncated"));
        let (mut problem, display) = match header.weight_type.ok_or_else(|| missing("EDGE_WEIGHT_TYPE"))? {
            WeightType::Explicit => {
                let weights = self.weights.ok_or_else(|| missing("EDGE_WEIGHT_SECTION"))?;
                (weights.into_problem(header.symmetric == Some(true))?, self.display.or(self.nodes))
            }
            WeightType::Rule(_) if self.weights.is_some() => {
                return Err(Error::invalid(
                    "the file has an EDGE_WEIGHT_SECTION, but EDGE_WEIGHT_TYPE is not EXPLICIT",
                ));
            }
            WeightType::Rule(rule) => {
                (self.nodes.ok_or_else(|| missing("NODE_COORD_SECTION"))?.to_problem(rule)?, self.display)
            }
        };
        let directed = header.symmetric.map_or_else(|| !problem.is_symmetric(), |symmetric| !symmetric);
        for ([from, to], place) in self.fixed_edges.unwrap_or_default() {
            let required = if directed { problem.require_leg(from, to) } else { problem.require_edge(from, to) };
            required.map_err(|error| place.locate(error))?;
        }
        Ok(TsplibFile { name: header.name, problem, display: display.map(Coordinates::into_plane) })
    }
}

fn read_fixed_edges<'a>(scanner: &mut Scanner<'a>, count: usize) -> Result<Vec<([usize; 2], Scanner<'a>)>> {
    let mut edges = Vec::new();
    loop {
        let edge = match scanner.datum() {
            Some("-1") => return Ok(edges),
            Some(from) => read_fixed_edge(from, scanner, count),
            None => Err(Error::invalid("the fixed edges do not end with -1; the file may be truncated")),
        };
        try_push(&mut edges, (edge.map_err(|error| scanner.locate(error))?, *scanner))?;
    }
}

fn read_fixed_edge(from: &str, scanner: &mut Scanner, count: usize) -> Result<[usize; 2]> {
    let to = scanner.datum().filter(|&to| to != "-1").ok_or_else(|| Error::invalid("a fixed edge needs two stops"))?;
    Ok([stop(from, count)?, stop(to, count)?])
}

fn set_once<T>(slot: &mut Option<T>, value: T, keyword: &str, place: Scanner) -> Result<()> {
    match slot.replace(value) {
        None => Ok(()),
        Some(_) => Err(place.invalid(format!("{keyword} appears twice"))),
    }
}
