//! The manual's training commands, cut down to a moment's work.

#[expect(dead_code, reason = "only the code of each example is used here")]
#[path = "../../../cli/tests/program/manual_blocks.rs"]
mod manual_blocks;

use crate::Folder;

const SMALLER: [(&str, &str); 4] =
    [("--count", "4"), ("--steps", "2"), ("--validation-count", "8"), ("--batch-stops", "80")];

#[test]
fn its_commands_run() {
    let mut commands = 0;
    for example in manual_blocks::examples("sh") {
        let folder = Folder(tempfile::tempdir().unwrap());
        for line in example.code.lines().filter_map(|line| line.split('#').next()?.strip_prefix("tourloom-train ")) {
            let mut words: Vec<&str> = line.split_whitespace().collect();
            for at in 1..words.len() {
                words[at] = SMALLER.iter().find(|(flag, _)| *flag == words[at - 1]).map_or(words[at], |small| small.1);
            }
            words.extend(match words[..] {
                ["experiment", "curves", ..] => {
                    Some("--stops 5 --runs 2 --epochs 2 --epoch-steps 1 --batch 4 --validation-count 8")
                }
                ["experiment", ..] => Some("--stops 5 --runs 2 --count 8"),
                _ => None,
            });
            folder.succeeds(&words.join(" "));
            commands += 1;
        }
    }
    assert!(commands > 0);
}
