//! The examples in the README and in `docs/`. The program's tests and the trainer's share this file.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Example {
    pub page: PathBuf,
    pub code: String,
    /// Lines that it prints, if a `text` block comes straight after it.
    pub printed: String,
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The fenced blocks of one `language`, of which there is at least one.
pub fn examples(language: &str) -> Vec<Example> {
    let pages = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain(["README.md", "models/README.md"].map(|name| checkout().join(name)));
    let mut found = Vec::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let parts: Vec<&str> = text.split("```").collect();
        for (at, block) in parts.iter().enumerate().skip(1).step_by(2) {
            let Some(code) = block.strip_prefix(language).and_then(|rest| rest.strip_prefix('\n')) else { continue };
            let next = parts.get(at + 2).filter(|_| parts[at + 1].trim().is_empty());
            let printed = next.and_then(|next| next.strip_prefix("text\n")).unwrap_or_default().to_owned();
            found.push(Example { page: page.clone(), code: code.replace("\\\n", ""), printed });
        }
    }
    assert!(!found.is_empty());
    found
}
