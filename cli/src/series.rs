//! The numbered files that hold one flight each: `out-1.plan`, `out-2.plan` and so on for `out.plan`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::destination::{self, Destination};
use crate::report;

pub struct Series {
    path: PathBuf,
    /// The numbers that were taken before the solve, in order.
    existing: Vec<usize>,
}

impl Series {
    /// The user has named none of these files, so one that exists is replaced only with `force`.
    pub fn plan(path: &Path, input: &Path, force: bool) -> Result<Self> {
        let mut series = Self { path: path.to_owned(), existing: Vec::new() };
        Destination::new(&series.member(1))?;
        let folder = destination::folder(path);
        for entry in fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
            series.existing.extend(series.number_of(Path::new(&entry?.file_name())));
        }
        series.existing.sort_unstable();
        for member in series.existing.iter().map(|&number| series.member(number)) {
            ensure!(!Destination::new(&member)?.is(input), "cannot write {}: it is the input", member.display());
            if !force {
                bail!("{} exists: choose another name, or give --force to replace such files", member.display());
            }
        }
        Ok(series)
    }

    fn member(&self, number: usize) -> PathBuf {
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        self.path.with_file_name(name).with_added_extension(self.path.extension().unwrap_or_default())
    }

    fn number_of(&self, name: &Path) -> Option<usize> {
        let numbered = if self.path.extension().is_some() { name.file_stem()? } else { name.as_os_str() };
        let number = numbered.to_string_lossy().rsplit('-').next()?.parse().ok().filter(|&number| number > 0)?;
        (self.member(number).file_name()? == name).then_some(number)
    }

    /// Writes every file before any takes its name, so that a failure leaves no mix of old and new flights.
    pub fn write(&self, contents: impl Iterator<Item = Result<Vec<u8>>>) -> Result<()> {
        let stage =
            |(content, number): (Result<Vec<u8>>, _)| Destination::new(&self.member(number))?.stage(&content?[..]);
        let staged: Vec<_> = contents.zip(1..).map(stage).collect::<Result<_>>()?;
        let count = staged.len();
        staged.into_iter().try_for_each(|file| file.commit())?;
        let last = if count > 1 { format!(" to {}", self.member(count).display()) } else { String::new() };
        report::aside("note", &format!("wrote {}{last}, with one flight to a file", self.member(1).display()));
        if let Some(&stale) = self.existing.iter().find(|&&number| number > count) {
            let stale = self.member(stale);
            report::aside("note", &format!("{} and any after it are older, and no part of this plan", stale.display()));
        }
        Ok(())
    }
}
