//! People's text, made safe to put in what we write.

/// `text` on one line, with nothing that a terminal would obey or that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// `text` as the content of an XML element.
pub fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `text` as a cell that a spreadsheet does not take for a formula.
pub fn cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// The beginning of `text` in quotes, for a message.
pub fn quoted(text: &str) -> String {
    const MOST_LETTERS: usize = 40;
    match text.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
