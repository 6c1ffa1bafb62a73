//! Output files, which appear whole or not at all.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempPath};

/// A path that has been found writable.
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    /// Checks now what would otherwise fail after the solve.
    pub fn new(path: &Path) -> Result<Self> {
        // Renaming onto a link would replace the link, and leave the file that it names as it was.
        let destination = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()) };
        destination.temporary().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(destination)
    }

    /// Whether writing would replace the file at `path`.
    pub fn is(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|path| path == self.path)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.stage(bytes)?.commit()
    }

    /// Writes the file under a temporary name.
    pub fn stage(&self, mut content: impl Read) -> Result<Staged> {
        let mut write = || -> Result<Staged> {
            let mut file = self.temporary()?;
            io::copy(&mut content, file.as_file_mut())?;
            file.as_file().sync_all()?;
            Ok(Staged { file: file.into_temp_path(), path: self.path.clone() })
        };
        write().with_context(|| self.refusal())
    }

    /// A file on the same disk that has no name, so that nothing is left of it however the program ends.
    pub fn scratch(&self) -> Result<fs::File> {
        tempfile::tempfile_in(folder(&self.path)).with_context(|| self.refusal())
    }

    pub fn refusal(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// A new file beside the destination, with the permissions that the destination has or would get.
    fn temporary(&self) -> Result<NamedTempFile> {
        let folder = folder(&self.path);
        ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
        let file = tempfile::Builder::new().prefix(".tourloom").make_in(folder, |path| fs::File::create_new(path))?;
        if let Ok(existing) = fs::metadata(&self.path) {
            ensure!(existing.is_file(), "it is not a plain file");
            ensure!(!existing.permissions().readonly(), "it is read-only");
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(file)
    }
}

/// A whole file that lacks only its name. It is deleted if it is dropped.
pub struct Staged {
    file: TempPath,
    path: PathBuf,
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        self.file.persist(&self.path).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// The folder that holds `path`.
pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
