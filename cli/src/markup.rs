//! People's text, made safe to put in what we write.

/// `text` on one line, with nothing that a terminal would obey or that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// `text` as the content of an XML element.
pub fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
