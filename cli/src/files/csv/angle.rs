//! Latitudes and longitudes: `47.3978`, `47°23'52"N`, `N47 23.868` and `472352N`.

use crate::markup::quoted;

/// What may stand between degrees, minutes and seconds.
const MARKS: &str = "°º˚'′’´\"″”: \u{a0}-";

/// The letters of the positive and of the negative hemisphere.
pub type Axis = [char; 2];
pub const LATITUDE: Axis = ['N', 'S'];
pub const LONGITUDE: Axis = ['E', 'W'];

/// The angle in degrees. No angle reaches a thousand, so a comma is always a decimal mark.
pub fn read(cell: &str, axis: Axis) -> Result<f64, String> {
    if let Ok(degrees) = cell.parse() {
        return Ok(degrees);
    }
    let refuse = |why: &str| format!("{} {why}", quoted(cell));
    let text = cell.to_uppercase().replace(',', ".").replace('−', "-");
    let other = if axis == LATITUDE { LONGITUDE } else { LATITUDE };
    let digits_beside = |letter: char| text.strip_prefix(letter).or_else(|| text.strip_suffix(letter)).map(str::trim);
    if other.into_iter().filter_map(digits_beside).any(|digits| unsigned(digits, true).is_some()) {
        return Err(refuse("is of the other axis; the columns may be swapped"));
    }
    let degrees = match (axis.map(digits_beside), text.strip_prefix('-')) {
        ([Some(digits), None], _) => unsigned(digits, true),
        ([None, Some(digits)], _) => unsigned(digits, true).map(|degrees| -degrees),
        (_, Some(digits)) => unsigned(digits, false).map(|degrees| -degrees),
        (_, None) => unsigned(text.trim_start_matches('+'), false),
    };
    let degrees = degrees.or_else(|| text.parse().ok());
    degrees.ok_or_else(|| refuse("is not an angle such as 47.3978, 47°23'52\"N, N47 23.868 or 472352N"))
}

/// Degrees, with minutes and seconds set off by marks or, if `lettered`, perhaps by their place alone.
fn unsigned(text: &str, lettered: bool) -> Option<f64> {
    let mut parts: Vec<&str> = text.split(|letter| MARKS.contains(letter)).filter(|part| !part.is_empty()).collect();
    // A dash sets minutes off only beside a hemisphere's letter. Elsewhere it may be a sign, or a range.
    if text.ends_with('-') || !lettered && text.contains('-') {
        return None;
    }
    let is_number = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if !text.starts_with(|letter: char| letter.is_ascii_digit()) || !parts.iter().all(is_number) {
        return None;
    }
    if let ([only], true) = (&parts[..], lettered) {
        parts = match only.find('.').unwrap_or(only.len()) {
            digits @ (4 | 5) => vec![&only[..digits - 2], &only[digits - 2..]],
            digits @ (6 | 7) => vec![&only[..digits - 4], &only[digits - 4..digits - 2], &only[digits - 2..]],
            _ => vec![only],
        };
    }
    let values: Vec<f64> = parts.iter().map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let sound = values.len() <= 3
        && values[1..].iter().all(|&value| value <= 60.0)
        && values[..values.len() - 1].iter().all(|value| value.fract() == 0.0);
    sound.then(|| values.iter().rev().fold(0.0, |finer, value| value + finer / 60.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_gives_the_same_angle() {
        let north =
            ["47.3975", "47,3975", "47.3975° N", "47°23'51\"N", "47° 23′ 51″ n", "N47 23.85", "472351N", "4723.85N"];
        for cell in north {
            assert!((read(cell, LATITUDE).unwrap() - 47.3975).abs() < 1e-12, "{cell}");
        }
        for cell in ["-0.51", "−0,51", "-0°30'36\"", "W000 30.6", "0003036W", "0:30:36 W", "000-30-36.00W", "-5,1E-01"]
        {
            assert!((read(cell, LONGITUDE).unwrap() + 0.51).abs() < 1e-12, "{cell}");
        }
    }

    #[test]
    fn doubtful_angles_are_refused() {
        for cell in
            ["", "N", "-47.5S", "S-47.5", "N47S", "47 75", "47.5 30", "47.397.742", "1 2 3 4", "north", "0.5-", "47-48"]
        {
            assert!(read(cell, LATITUDE).is_err(), "{cell}");
        }
        assert!(read("8°32'E", LATITUDE).unwrap_err().contains("swapped"));
    }
}
