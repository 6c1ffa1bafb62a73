//! Numbers as spreadsheets write them, with either decimal mark and with thousands grouped.

use crate::markup::quoted;

/// What groups thousands whatever the decimal mark is.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// This mark, and the one that groups thousands beside it.
    fn letters(self) -> [char; 2] {
        if self == Self::Point { ['.', ','] } else { [',', '.'] }
    }

    /// The mark that `cell` proves to be in use. `1.5` and `1,234,567` prove the point, and `1,234` nothing.
    pub fn proved_by(cell: &str) -> Option<Self> {
        match [Self::Point, Self::Comma].map(|mark| mark.read(cell).is_some()) {
            [true, false] => Some(Self::Point),
            [false, true] => Some(Self::Comma),
            _ => None,
        }
    }

    fn read(self, cell: &str) -> Option<f64> {
        let [decimal, group] = self.letters();
        if let Some(value) = cell.parse().ok().filter(|_| self == Self::Point || !cell.contains(group)) {
            return Some(value);
        }
        let cell = cell.replace('−', "-");
        let (whole, fraction) = cell.split_once(decimal).unwrap_or((&cell, ""));
        let groups: Vec<&str> = whole.split(|letter| letter == group || SPACERS.contains(&letter)).collect();
        let first = groups[0].trim_start_matches(['-', '+']);
        let is_group = |digits: &&str| digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        let grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && groups[1..].iter().all(is_group);
        let point = if cell.contains(decimal) { "." } else { "" };
        (groups.len() == 1 || grouped).then(|| format!("{}{point}{fraction}", groups.concat()).parse().ok())?
    }
}

/// How one file writes its numbers.
#[derive(Clone, Copy)]
pub struct Notation {
    mark: DecimalMark,
    /// Whether only the delimiter speaks for the mark.
    presumed: bool,
}

impl Notation {
    /// `known` is the mark that the user gave, or that a cell proved.
    pub fn new(known: Option<DecimalMark>, delimiter: u8) -> Self {
        let usual = if delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
        Self { mark: known.unwrap_or(usual), presumed: known.is_none() }
    }

    pub fn read(self, cell: &str) -> Result<f64, String> {
        let [decimal, group] = self.mark.letters();
        let why = match self.mark.read(cell) {
            Some(_) if self.presumed && cell.contains(group) => {
                "could be a decimal or thousands: give --decimal point or --decimal comma".to_owned()
            }
            Some(value) => return Ok(value),
            None if DecimalMark::proved_by(cell).is_some() => {
                format!("does not use the file's decimal mark '{decimal}'")
            }
            None => "is not a number".to_owned(),
        };
        Err(format!("{} {why}", quoted(cell)))
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn a_cell_that_reads_one_way_only_proves_its_mark() {
        let cases = [
            ("1.5", Point, 1.5),
            ("0,125", Comma, 0.125),
            ("1234,567", Comma, 1234.567),
            ("1,234,567", Point, 1_234_567.0),
            ("-1.234,5", Comma, -1234.5),
            ("−1\u{a0}234,5", Comma, -1234.5),
            ("1'234.5", Point, 1234.5),
            ("1,5E+03", Comma, 1500.0),
        ];
        for (cell, mark, value) in cases {
            assert_eq!(DecimalMark::proved_by(cell), Some(mark), "{cell}");
            assert_eq!(Notation::new(Some(mark), b',').read(cell), Ok(value));
        }
        for cell in ["12", "1,234", "1.234", "1,2,3", "1 2", "abc", ""] {
            assert_eq!(DecimalMark::proved_by(cell), None, "{cell}");
        }
    }

    #[test]
    fn only_the_delimiters_usual_mark_is_presumed() {
        assert_eq!(Notation::new(None, b';').read("1,234"), Ok(1.234));
        assert_eq!(Notation::new(None, b',').read("1.234"), Ok(1.234));
        assert!(Notation::new(None, b';').read("1.234").unwrap_err().contains("--decimal"));
        assert!(Notation::new(None, b'\t').read("1,234").unwrap_err().contains("--decimal"));
    }
}
