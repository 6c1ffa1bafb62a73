//! Finds, checks and starts ONNX Runtime. A process has one, which stays loaded.

use std::error::Error as _;
use std::ffi::CStr;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

use libloading::Library;
use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::sys::OrtApiBase;

use crate::{Error, ErrorKind, Result};

const FILE_NAME: &str = "libonnxruntime.so";
const PATH_VARIABLE: &str = "TOURLOOM_ORT_LIBRARY";
const SOURCE: &str = "`pip install onnxruntime==1.22.1` gives it as onnxruntime/capi/libonnxruntime.so.1.22.1";
/// Runtimes from 1.29 on send telemetry unless this variable is 1.
const TELEMETRY_VARIABLE: &str = "ORT_DISABLE_TELEMETRY";
const FIRST_MINOR_WITH_TELEMETRY: u32 = 29;

static STARTED: Mutex<Option<Runtime>> = Mutex::new(None);

#[derive(Clone)]
pub(super) struct Runtime {
    pub environment: Environment,
    pub path: PathBuf,
    pub version: String,
    /// The execution providers that it was built with.
    pub providers: Vec<String>,
}

/// The process's runtime. The first call that succeeds decides which it is; `given` is checked in any case.
pub(super) fn start(given: Option<&Path>) -> Result<Runtime> {
    let mut started = STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    if let (Some(runtime), None) = (&*started, given) {
        return Ok(runtime.clone());
    }
    let path = locate(given);
    let refusal = |cause: String| {
        let (path, advice) = (path.display(), format!("set {PATH_VARIABLE} to its path, or use the classic method"));
        Error::new(ErrorKind::Runtime, format!("cannot load ONNX Runtime from {path}: {cause}; {advice}; {SOURCE}"))
    };
    // `ort` keeps the first library that it opens, so that one has to be known as sound.
    let (_library, version) = open_checked(&path).map_err(refusal)?;
    let runtime = match started.take() {
        Some(runtime) => runtime,
        None => initialise(&path, version).map_err(refusal)?,
    };
    Ok(started.insert(runtime).clone())
}

/// An absolute path, or the bare name for the system's loader.
fn locate(given: Option<&Path>) -> PathBuf {
    let from_variable = || env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    match given.map(Path::to_path_buf).or_else(from_variable) {
        Some(path) => path::absolute(&path).unwrap_or(path),
        None => {
            let beside = own_file().map(|file| file.with_file_name(FILE_NAME));
            beside.filter(|path| path.exists()).unwrap_or_else(|| FILE_NAME.into())
        }
    }
}

/// The shared library or executable that holds this code.
fn own_file() -> Option<PathBuf> {
    file_holding(own_file as *const () as usize)
}

/// `dladdr` would give the path as it was typed, which may be relative to a working directory that has since changed.
fn file_holding(address: usize) -> Option<PathBuf> {
    let maps = fs::read("/proc/self/maps").ok()?;
    String::from_utf8_lossy(&maps).lines().find_map(|line| {
        let (start, end) = line.split_once(' ')?.0.split_once('-')?;
        let range = usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?;
        range.contains(&address).then_some(line[line.find('/')?..].into())
    })
}

pub(super) fn open_library(path: &Path) -> std::result::Result<Library, String> {
    // An empty entry, which `DIR:$LD_LIBRARY_PATH` often leaves, makes the loader search the working directory.
    let searched = env::var_os("LD_LIBRARY_PATH").filter(|folders| path.is_relative() && !folders.is_empty());
    if searched.iter().flat_map(env::split_paths).any(|folder| folder.is_relative() && folder.join(path).exists()) {
        return Err("LD_LIBRARY_PATH leads to one in the working directory, which is not trusted".into());
    }
    // SAFETY: opening a library runs its initialisers, and this is the one that the user installed or named.
    unsafe { Library::new(path) }.map_err(|error| error.source().unwrap_or(&error).to_string())
}

/// The library, and its version.
fn open_checked(path: &Path) -> std::result::Result<(Library, String), String> {
    let library = open_library(path)?;
    // SAFETY: the type is that of ONNX Runtime's C API, whose result and version string last as long as the library.
    let version = unsafe {
        let entry = library.get::<unsafe extern "C" fn() -> *const OrtApiBase>(b"OrtGetApiBase");
        let api =
            entry.ok().and_then(|entry| entry().as_ref()).ok_or("it is another library, with no OrtGetApiBase")?;
        CStr::from_ptr((api.GetVersionString)()).to_string_lossy().into_owned()
    };
    check_version(&version, env::var_os(TELEMETRY_VARIABLE).is_some_and(|value| value == "1"))?;
    Ok((library, version))
}

fn check_version(version: &str, telemetry_is_off: bool) -> std::result::Result<(), String> {
    match version.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok()) {
        Some(FIRST_MINOR_WITH_TELEMETRY..) if !telemetry_is_off => {
            Err(format!("version {version} sends telemetry unless the process starts with {TELEMETRY_VARIABLE}=1"))
        }
        Some(ort::MINOR_VERSION..) => Ok(()),
        _ => Err(format!("its version is {version}, and 1.{} or a later 1.x is needed", ort::MINOR_VERSION)),
    }
}

fn initialise(path: &Path, version: String) -> std::result::Result<Runtime, String> {
    let builder = ort::init_from(path).map_err(|error| error.to_string())?;
    let silent = builder.with_name("tourloom").with_telemetry(false).with_logger(Arc::new(|_, _, _, _, _| ()));
    let environment = silent.build().map_err(|error| error.to_string())?;
    environment.set_log_level(LogLevel::Fatal);
    let providers = providers().map_err(|error| error.to_string())?;
    let found = path.is_relative().then(|| file_holding(ort::api().CreateEnv as usize)).flatten();
    Ok(Runtime { environment, path: found.unwrap_or_else(|| path.into()), version, providers })
}

fn providers() -> ort::Result<Vec<String>> {
    let (api, mut names, mut count) = (ort::api(), std::ptr::null_mut(), 0);
    // SAFETY: the runtime gives `count` strings, which are read before they are released.
    unsafe {
        ort::Error::result_from_status((api.GetAvailableProviders)(&mut names, &mut count))?;
        let copies = (0..count as usize).map(|at| CStr::from_ptr(*names.add(at)).to_string_lossy().into()).collect();
        ort::Error::result_from_status((api.ReleaseAvailableProviders)(names, count)).map(|()| copies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_and_telemetry_sending_versions_are_refused() {
        for version in ["1.21.0", "1.22.1", "1.28.0"] {
            assert_eq!(check_version(version, false), Ok(()));
        }
        assert!(check_version("1.29.0", false).unwrap_err().contains("ORT_DISABLE_TELEMETRY=1"));
        assert_eq!(check_version("1.30.0", true), Ok(()));
        for version in ["1.20.1", "2.0.0", ""] {
            assert!(check_version(version, true).unwrap_err().contains("1.21 or"));
        }
    }

    #[test]
    fn a_linked_executable_finds_itself() {
        assert_eq!(own_file(), env::current_exe().ok());
    }
}
