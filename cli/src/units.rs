//! Quantities as people type and read them.

use std::time::Duration;

use anyhow::bail;

pub const METRES_PER_FOOT: f64 = 0.3048;
const NAUTICAL_MILE: f64 = 1852.0;
const KNOT: f64 = NAUTICAL_MILE / 3600.0;
const MEBIBYTE: f64 = (1 << 20) as f64;
const LENGTHS: [(&str, f64); 6] = [
    ("m", 1.0),
    ("km", 1000.0),
    ("ft", METRES_PER_FOOT),
    ("mi", 1609.344),
    ("nmi", NAUTICAL_MILE),
    ("nm", NAUTICAL_MILE),
];
const TIMES: [(&str, f64); 4] = [("s", 1.0), ("ms", 0.001), ("min", 60.0), ("h", 3600.0)];

/// What a problem's lengths measure.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// Whatever the file's numbers measure.
    Unknown,
    Metres,
    Seconds,
}

impl Unit {
    /// The symbol that goes with the unrounded number.
    pub fn symbol(self) -> Option<&'static str> {
        match self {
            Self::Unknown => None,
            Self::Metres => Some("m"),
            Self::Seconds => Some("s"),
        }
    }

    /// `length` as a flag would take it, rounded up so that it is enough.
    pub fn show_enough(self, length: f64) -> String {
        self.symbol().map_or(length.to_string(), |symbol| format!("{} {symbol}", length.ceil()))
    }

    /// `length`, rounded for reading.
    pub fn show(self, length: f64) -> String {
        match self {
            Self::Unknown => plain(length),
            Self::Metres if length < 1000.0 => format!("{length:.1} m"),
            Self::Metres => format!("{:.2} km", length / 1000.0),
            Self::Seconds => time(length),
        }
    }
}

/// A length or a time as it was typed. Its unit is unknown if it was a bare number.
#[derive(Clone, Copy)]
pub struct Amount {
    value: f64,
    pub unit: Unit,
}

impl Amount {
    /// The number that stands for this amount among costs that measure `costs`.
    pub fn in_costs(self, costs: Unit) -> anyhow::Result<f64> {
        match (self.unit, costs) {
            (Unit::Metres | Unit::Seconds, Unit::Unknown) => bail!("the file's costs have no unit: give a bare number"),
            (Unit::Seconds, Unit::Metres) => bail!("a time needs --airspeed, which turns lengths into flight times"),
            (Unit::Metres, Unit::Seconds) => bail!("with --airspeed the costs are times: give one, such as 25min"),
            _ => Ok(self.value),
        }
    }
}

pub fn amount(text: &str) -> Result<Amount, String> {
    let read = |units: &[(&str, f64)], unit| quantity(text, units).map(|value| Amount { value, unit });
    read(&[], Unit::Unknown)
        .or_else(|_| read(&LENGTHS, Unit::Metres))
        .or_else(|_| read(&TIMES, Unit::Seconds))
        .map_err(|_| expected(&[&LENGTHS[..], &TIMES].concat()))
}

pub fn prize(text: &str) -> Result<f64, String> {
    quantity(text, &[]).map_err(|_| "a prize is a number from 0 up".to_owned())
}

/// A whole number in full, and any other to seven digits or so.
fn plain(value: f64) -> String {
    match value.abs() {
        size if size != 0.0 && !(1e-4..1e15).contains(&size) => format!("{value:.6e}"),
        _ if value.fract() == 0.0 => value.to_string(),
        size => {
            let decimals = (6.0 - size.log10().floor()).max(1.0) as usize;
            format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    }
}

pub fn time(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match seconds {
        ..1.0 => format!("{:.2} ms", seconds * 1000.0),
        ..60.0 => format!("{seconds:.2} s"),
        _ if whole < 3600 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", (whole + 30) / 3600, (whole + 30) / 60 % 60),
    }
}

#[derive(Clone, Copy, Default)]
pub struct WindReport {
    pub from_degrees: f64,
    pub speed: f64,
}

pub fn wind(text: &str) -> Result<WindReport, String> {
    let (from, strength) = text.split_once('@').ok_or("write where it comes from and its speed, as in 270@12kt")?;
    let from_degrees = quantity(from, &[("deg", 1.0), ("°", 1.0)])?;
    if from_degrees > 360.0 {
        return Err("the wind's direction must be from 0 to 360 degrees".to_owned());
    }
    Ok(WindReport { from_degrees, speed: speed(strength)? })
}

/// In metres a second.
pub fn speed(text: &str) -> Result<f64, String> {
    let per_hour = 1.0 / 3.6;
    let units = [
        ("m/s", 1.0),
        ("km/h", per_hour),
        ("kph", per_hour),
        ("kt", KNOT),
        ("kts", KNOT),
        ("kn", KNOT),
        ("mph", 0.44704),
    ];
    quantity(text, &units)
}

/// In metres.
pub fn height(text: &str) -> Result<f64, String> {
    quantity(text, &[("m", 1.0), ("ft", METRES_PER_FOOT)])
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text, &TIMES)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| "that is too long a time".to_owned())
}

/// In bytes. A bare number is mebibytes.
pub fn memory(text: &str) -> Result<usize, String> {
    let units = [("mib", 1.0), ("gib", 1024.0), ("mb", 1e6 / MEBIBYTE), ("gb", 1e9 / MEBIBYTE)];
    quantity(text, &units).map(|mebibytes| (mebibytes * MEBIBYTE) as usize)
}

/// A number from 0 up, times the factor of the unit that follows it, if one does.
fn quantity(text: &str, units: &[(&str, f64)]) -> Result<f64, String> {
    let text = text.trim().to_lowercase();
    let value = |&(unit, factor): &(&str, f64)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * factor);
    let value = units.iter().chain(&[("", 1.0)]).find_map(value);
    value.filter(|value| (0.0..f64::INFINITY).contains(value)).ok_or_else(|| expected(units))
}

fn expected(units: &[(&str, f64)]) -> String {
    let names: Vec<&str> = units.iter().map(|unit| unit.0).collect();
    format!("expected a number from 0 up, bare or with a unit ({})", names.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_agree_with_the_definitions_of_their_units() {
        for (text, metres_an_hour) in [("1", 3600.0), ("1 KT", 1852.0), ("1mph", 1609.344), ("1km/h", 1000.0)] {
            assert!((speed(text).unwrap() * 3600.0 - metres_an_hour).abs() < 1e-9, "{text}");
        }
        for text in ["", "-1", "nan", "inf", "3 furlongs"] {
            assert!(speed(text).is_err(), "{text}");
        }
    }

    #[test]
    fn lengths_are_rounded_for_reading() {
        assert_eq!(Unit::Unknown.show(31_341_380_200.0), "31341380200");
        assert_eq!(Unit::Unknown.show(1.351_584_211), "1.351584");
        assert_eq!(Unit::Unknown.show(11.75), "11.75");
        assert_eq!(Unit::Metres.show(42_453.98), "42.45 km");
        assert_eq!(Unit::Seconds.show(125.0), "2 min 5 s");
        assert_eq!(Unit::Seconds.show(7190.0), "2 h 0 min");
    }
}
