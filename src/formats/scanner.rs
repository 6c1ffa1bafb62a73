//! Splits text into words, and finds the line of a word when an error needs it.

use std::fmt::Display;

use crate::{Error, ErrorKind, Result};

/// How much of a word an error message shows.
const QUOTED_CHARS: usize = 40;
/// How much of a keyword or its value is kept. These are copied, and a file may be one long word.
const KEPT_BYTES: usize = 1000;

/// A place in a text. A copy remembers the place, so lines are counted only for errors.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.trim_start_matches('\u{feff}'), at: 0 }
    }

    /// The most words that can still follow, which bounds what is worth allocating.
    pub fn most_words_left(&self) -> usize {
        (self.text.len() - self.at).div_ceil(2)
    }

    /// The next word, on this line or a later one.
    pub fn word(&mut self) -> Option<&'a str> {
        self.word_until(is_space)
    }

    /// The next word, if this line has one.
    pub fn word_on_line(&mut self) -> Option<&'a str> {
        self.take_while(is_blank);
        Some(self.take_while(|byte| !is_space(byte))).filter(|word| !word.is_empty())
    }

    /// The next word, unless the section ends first. The keyword that ends it stays unread.
    pub fn datum(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        let word = ahead.word().filter(|word| !is_keyword(word))?;
        *self = ahead;
        Some(word)
    }

    /// The next keyword in upper case, and whether a colon followed it. `None` at `EOF` or the text's end.
    pub fn keyword(&mut self) -> Option<(String, bool)> {
        let keyword = self.word_until(|byte| is_space(byte) || byte == b':').unwrap_or_default();
        let colon = self.take_while(|byte| is_blank(byte) || byte == b':').contains(':');
        let ended = keyword.eq_ignore_ascii_case("EOF") || (keyword.is_empty() && !colon);
        (!ended).then(|| (shortened(keyword).to_ascii_uppercase(), colon))
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        shortened(self.take_while(|byte| !is_line_end(byte)).trim())
    }

    /// Reads the value of a `DIMENSION` line.
    pub fn dimension(&mut self) -> Result<usize> {
        let value = self.rest_of_line();
        value.parse().map_err(|_| self.invalid(format!("DIMENSION must be a number of stops, not {}", quoted(value))))
    }

    /// Passes over a `KEY: value` line that has no bearing on the result, and refuses any other line.
    pub fn skip_remark(&mut self, keyword: &str, colon: bool) -> Result<()> {
        if keyword.ends_with("_SECTION") {
            return Err(
                self.locate(Error::new(ErrorKind::Unsupported, format!("{} is not supported", quoted(keyword))))
            );
        }
        if !(colon || matches!(keyword, "NAME" | "COMMENT")) {
            return Err(self.invalid(format!("expected a TSPLIB keyword, found {}", quoted(keyword))));
        }
        self.rest_of_line();
        Ok(())
    }

    /// An error about the line that was read last.
    pub fn invalid(&self, cause: impl Display) -> Error {
        self.locate(Error::invalid(cause.to_string()))
    }

    /// Puts the line that was read last in front of `error`.
    pub fn locate(&self, error: Error) -> Error {
        let read = &self.text[..self.at];
        let line = 1 + read.matches(['\n', '\r']).count() - read.matches("\r\n").count();
        Error::new(error.kind(), format!("line {line}: {}", super::numbered_from_one(&error)))
    }

    fn word_until(&mut self, ends: impl Fn(u8) -> bool) -> Option<&'a str> {
        self.take_while(is_space);
        Some(self.take_while(|byte| !ends(byte))).filter(|word| !word.is_empty())
    }

    /// `wanted` must treat all bytes past ASCII alike, so that no character is split.
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(KEPT_BYTES)]
}

/// Control characters count as space: old files end in Ctrl-Z.
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_blank(byte: u8) -> bool {
    is_space(byte) && !is_line_end(byte)
}

/// Whether `word` ends a section's data. Other words, such as `NA`, are data that fails to parse.
fn is_keyword(word: &str) -> bool {
    word.as_bytes()[0].is_ascii_alphabetic()
        && (word.contains(['_', ':'])
            || ["EOF", "NAME", "TYPE", "COMMENT", "DIMENSION"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword)))
}

pub(super) fn number(word: &str) -> Result<f64> {
    word.parse().map_err(|_| {
        let hint = if word.contains(',') { "; write decimals with a point, and part numbers with spaces" } else { "" };
        Error::invalid(format!("{} is not a number{hint}", quoted(word)))
    })
}

/// Turns a node's number, which runs from 1 to `count`, into its stop.
pub(super) fn stop(word: &str, count: usize) -> Result<usize> {
    match word.parse::<usize>() {
        Ok(node) if (1..=count).contains(&node) => Ok(node - 1),
        _ => Err(Error::invalid(format!("{} is not a stop: stops are numbered from 1 to {count}", quoted(word)))),
    }
}

/// The start of `word` in quotes, with control characters escaped.
pub(super) fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(QUOTED_CHARS).collect();
    format!("{shown:?}{}", if shown.len() < word.len() { "..." } else { "" })
}
