//! JSON, parsed a part at a time so that each part keeps its place in the text.

use anyhow::{Result, anyhow};
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};

use super::Text;

/// Parses `part`, a slice of `text`. A refusal names its line in the whole text.
pub fn parse<'a, T: Deserialize<'a>>(text: &Text, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let line = text.line(text.span_of(part).start) + error.line().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = cause.replace("expected f64", "expected a number");
        let kind = if error.is_data() { "" } else { "broken JSON: " };
        anyhow!("line {line}: {kind}{cause}")
    })
}

/// A whole number, which some programs write as `16.0`.
#[derive(Clone, Copy, Default)]
pub struct Whole<T>(pub T);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let whole = T::try_from(number as u64).ok().filter(|_| number as u64 as f64 == number);
        whole.map(Self).ok_or_else(|| {
            let expected = format!("a whole number from 0 to {}", (1u64 << (8 * size_of::<T>())) - 1);
            Error::invalid_value(Unexpected::Other(&number.to_string()), &expected.as_str())
        })
    }
}
