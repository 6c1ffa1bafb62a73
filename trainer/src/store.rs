//! The trainer's files: safetensors with a kind and a format version, written atomically.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use tch::Tensor;

/// Has `write` fill a temporary file, which then replaces `path`. A failure leaves `path` as it was.
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        let target = path::absolute(path)?;
        ensure!(target.is_file() || !target.exists(), "it is not a regular file");
        let folder = target.parent().context("it is not a file")?;
        fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        write(file.path())?;
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// A kind of file. It holds its version in a tensor named after the kind.
pub struct Format {
    pub kind: &'static str,
    pub version: i64,
}

/// The tensors of a file, by name.
pub struct Contents(BTreeMap<String, Tensor>);

impl Contents {
    pub fn get(&self, name: &str) -> Result<&Tensor> {
        self.0.get(name).with_context(|| format!("it has no tensor named {name}"))
    }

    pub fn vector<T: tch::kind::Element + Copy>(&self, name: &str) -> Result<Vec<T>> {
        Ok(Vec::try_from(self.get(name)?)?)
    }
}

impl Format {
    fn tag(&self) -> String {
        format!("tourloom {} version", self.kind)
    }

    pub fn save(&self, path: &Path, mut tensors: Vec<(String, Tensor)>) -> Result<()> {
        tensors.push((self.tag(), Tensor::from_slice(&[self.version])));
        replace(path, |file| Ok(Tensor::write_safetensors(&tensors, file)?))
    }

    pub fn load<T>(&self, path: &Path, parse: impl FnOnce(&Contents) -> Result<T>) -> Result<T> {
        let attempt = || {
            let contents = Contents(Tensor::read_safetensors(path)?.into_iter().collect());
            let version: Vec<i64> = contents.vector(&self.tag()).context("it is another kind of file")?;
            ensure!(version == [self.version], "its format version is {version:?}, and only {} is known", self.version);
            parse(&contents)
        };
        attempt().with_context(|| format!("cannot read the {} {}", self.kind, path.display()))
    }
}
