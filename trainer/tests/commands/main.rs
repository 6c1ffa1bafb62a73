//! The trainer, run as its users run it.

mod attention;
mod gcn;
mod manual;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// A working folder with a labelled data set called `set`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.succeeds("generate -o set --count 12 --stops 30 --seed 1");
        folder.succeeds("label set");
        folder
    }

    /// The exit code, and all that was printed.
    fn run(&self, arguments: &str) -> (Option<i32>, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tourloom-train"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn succeeds(&self, arguments: &str) -> String {
        let (code, text) = self.run(arguments);
        assert_eq!(code, Some(0), "{arguments}: {text}");
        text
    }

    fn refuses(&self, arguments: &str, cause: &str) {
        let (code, text) = self.run(arguments);
        assert!(code == Some(1) && text.contains(cause), "{arguments}: {code:?} {text}");
    }

    fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.0.path().join(file)).unwrap()
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8(self.read(file)).unwrap()
    }
}
