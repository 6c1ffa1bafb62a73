//! The `KEY: value` lines of a TSPLIB problem.

use super::set_once;
use super::weights::Layout;
use crate::formats::scanner::{Scanner, quoted};
use crate::problem::check_count;
use crate::{Error, ErrorKind, MAX_STOPS, Result, TsplibRule};

#[derive(Clone, Copy)]
pub(super) enum WeightType {
    Explicit,
    Rule(TsplibRule),
}

/// Each `TYPE`, and whether it promises symmetric costs.
const TYPES: &[(&str, bool)] = &[("TSP", true), ("ATSP", false)];

const WEIGHT_TYPES: &[(&str, WeightType)] = &[
    ("EXPLICIT", WeightType::Explicit),
    ("EUC_2D", WeightType::Rule(TsplibRule::Euc2d)),
    ("EUC_3D", WeightType::Rule(TsplibRule::Euc3d)),
    ("CEIL_2D", WeightType::Rule(TsplibRule::Ceil2d)),
    ("MAN_2D", WeightType::Rule(TsplibRule::Man2d)),
    ("MAN_3D", WeightType::Rule(TsplibRule::Man3d)),
    ("MAX_2D", WeightType::Rule(TsplibRule::Max2d)),
    ("MAX_3D", WeightType::Rule(TsplibRule::Max3d)),
    ("ATT", WeightType::Rule(TsplibRule::Att)),
    ("GEO", WeightType::Rule(TsplibRule::Geo)),
    ("GEOM", WeightType::Rule(TsplibRule::Geom)),
];

/// In a symmetric matrix, one triangle by columns is the other by rows.
const WEIGHT_FORMATS: &[(&str, Option<Layout>)] = &[
    ("FUNCTION", None),
    ("FULL_MATRIX", Some(Layout::Full)),
    ("UPPER_ROW", Some(Layout::Upper)),
    ("LOWER_ROW", Some(Layout::Lower)),
    ("UPPER_DIAG_ROW", Some(Layout::UpperWithDiagonal)),
    ("LOWER_DIAG_ROW", Some(Layout::LowerWithDiagonal)),
    ("UPPER_COL", Some(Layout::Lower)),
    ("LOWER_COL", Some(Layout::Upper)),
    ("UPPER_DIAG_COL", Some(Layout::LowerWithDiagonal)),
    ("LOWER_DIAG_COL", Some(Layout::UpperWithDiagonal)),
];

/// Each `NODE_COORD_TYPE`, and whether it has a third coordinate.
const COORDINATE_TYPES: &[(&str, bool)] = &[("TWOD_COORDS", false), ("THREED_COORDS", true), ("NO_COORDS", false)];

#[derive(Default)]
pub(super) struct Header {
    pub name: String,
    pub symmetric: Option<bool>,
    pub dimension: Option<usize>,
    pub weight_type: Option<WeightType>,
    pub layout: Option<Layout>,
    spatial: bool,
}

impl Header {
    /// Reads the value of `keyword`, and says whether the keyword is one of the header's.
    pub fn read(&mut self, keyword: &str, scanner: &mut Scanner) -> Result<bool> {
        match keyword {
            "NAME" => self.name = scanner.rest_of_line().to_owned(),
            "TYPE" => set_once(&mut self.symmetric, choose(TYPES, keyword, scanner)?, keyword, *scanner)?,
            "DIMENSION" => {
                let count = scanner.dimension()?;
                check_count(count, MAX_STOPS).map_err(|error| about_dimension(scanner, error))?;
                set_once(&mut self.dimension, count, keyword, *scanner)?;
            }
            "EDGE_WEIGHT_TYPE" => {
                set_once(&mut self.weight_type, choose(WEIGHT_TYPES, keyword, scanner)?, keyword, *scanner)?;
            }
            "EDGE_WEIGHT_FORMAT" => {
                if let Some(layout) = choose(WEIGHT_FORMATS, keyword, scanner)? {
                    set_once(&mut self.layout, layout, keyword, *scanner)?;
                }
            }
            "NODE_COORD_TYPE" => self.spatial = choose(COORDINATE_TYPES, keyword, scanner)?,
            "DISPLAY_DATA_TYPE" => _ = scanner.rest_of_line(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// How many coordinates each line of `NODE_COORD_SECTION` has.
    pub fn axes(&self) -> Option<usize> {
        Some(match self.weight_type? {
            WeightType::Rule(rule) => rule.dimensions(),
            WeightType::Explicit => 2 + usize::from(self.spatial),
        })
    }
}

/// Blames `DIMENSION` for a count that is refused.
pub(super) fn about_dimension(place: &Scanner, error: Error) -> Error {
    place.locate(Error::new(error.kind(), format!("bad DIMENSION: {error}")))
}

/// Looks the line's first word up in `table`. Real files have remarks after it.
fn choose<T: Copy>(table: &[(&str, T)], keyword: &str, scanner: &mut Scanner) -> Result<T> {
    let word = scanner.word_on_line().unwrap_or_default();
    scanner.rest_of_line();
    let found = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let known: Vec<_> = table.iter().map(|&(name, _)| name).collect();
        let message = format!("{keyword} {} is not supported; it must be one of {}", quoted(word), known.join(", "));
        scanner.locate(Error::new(ErrorKind::Unsupported, message))
    })
}
