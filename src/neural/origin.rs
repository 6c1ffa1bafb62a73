//! Where a model's bytes come from: the library itself, or a file.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Error, ErrorKind, Method, Options, Result};

/// The largest model file.
const MAX_MODEL_MEBIBYTES: u64 = 256;
/// File times move in steps of up to 10 ms, so a file that is younger than this may change again and keep its times.
const SETTLING_TIME: Duration = Duration::from_millis(20);

#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    Embedded(Method),
    File(PathBuf, Version),
}

/// Tells one content of a file from the next, without reading it.
#[derive(Clone, PartialEq)]
pub(super) struct Version {
    device_node_and_size: [u64; 3],
    times: [i64; 4],
    is_settled: bool,
}

impl Origin {
    /// The model that `options` name by file or by method, and otherwise the graph network.
    pub fn new(options: &Options) -> Result<Self> {
        let Some(path) = &options.model else {
            return Ok(Self::Embedded(if options.method == Method::Auto { Method::Gcn } else { options.method }));
        };
        let file = fs::metadata(path).map_err(|error| unreadable(path, ErrorKind::Io, error))?;
        if !file.is_file() {
            return Err(unreadable(path, ErrorKind::Io, "it is not a regular file"));
        }
        if file.len() > MAX_MODEL_MEBIBYTES << 20 {
            let cause = format!("it is past the limit of {MAX_MODEL_MEBIBYTES} MiB");
            return Err(unreadable(path, ErrorKind::TooLarge, cause));
        }
        let age = file.modified().ok().and_then(|modified| modified.elapsed().ok());
        let version = Version {
            device_node_and_size: [file.dev(), file.ino(), file.len()],
            times: [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()],
            is_settled: age.is_none_or(|age| age > SETTLING_TIME),
        };
        Ok(Self::File(path.clone(), version))
    }

    pub fn bytes(&self) -> Result<Cow<'static, [u8]>> {
        static GCN: &[u8] = include_bytes!("../../models/gcn.onnx");
        static AM: &[u8] = include_bytes!("../../models/am.onnx");
        static AM_P: &[u8] = include_bytes!("../../models/am-p.onnx");
        static AM_D: &[u8] = include_bytes!("../../models/am-d.onnx");
        Ok(match self {
            Self::File(path, _) => fs::read(path).map_err(|error| unreadable(path, ErrorKind::Io, error))?.into(),
            Self::Embedded(Method::Am) => AM.into(),
            Self::Embedded(Method::AmP) => AM_P.into(),
            Self::Embedded(Method::AmD) => AM_D.into(),
            Self::Embedded(_) => GCN.into(),
        })
    }

    /// Whether any later change of the bytes makes another origin, so that what was loaded from this one may be kept.
    pub fn is_settled(&self) -> bool {
        !matches!(self, Self::File(_, Version { is_settled: false, .. }))
    }

    /// Whether `other` is what the same file held before.
    pub fn replaces(&self, other: &Self) -> bool {
        matches!((self, other), (Self::File(path, new), Self::File(same, old)) if path == same && new != old)
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Embedded(_) => f.write_str("built into Tourloom"),
            Self::File(path, _) => path.display().fmt(f),
        }
    }
}

fn unreadable(path: &Path, kind: ErrorKind, cause: impl Display) -> Error {
    Error::new(kind, format!("cannot read the model {}: {cause}", path.display()))
}
