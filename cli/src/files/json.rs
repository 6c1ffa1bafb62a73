//! JSON, parsed a part at a time so that each part keeps its place in the text.

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::Text;

/// Parses `part`, a slice of `text`. A refusal names its line in the whole text.
pub fn parse<'a, T: Deserialize<'a>>(text: &Text, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let line = text.line(text.span_of(part).start) + error.line().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let kind = if error.is_data() { "" } else { "broken JSON: " };
        anyhow!("line {line}: {kind}{cause}")
    })
}
