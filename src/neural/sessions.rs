//! Loads models, checks them against the contract, runs them, and keeps them between solves.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use ndarray::ArrayView;
use ort::ep::CUDA;
use ort::session::Session;
use ort::value::{Outlet, TensorElementType, TensorRef};

use super::model::{EDGE_FEATURES, INPUTS, Inputs, LOGITS, METADATA, NEIGHBOURS, Port};
use super::runtime;
use crate::{Device, Error, ErrorKind, Result};

static EMBEDDED: &[u8] = include_bytes!("../../models/gcn.onnx");
/// The largest model file.
const MAX_MODEL_MEBIBYTES: u64 = 256;
/// Sessions kept for later calls. Each saves a load, and holds the memory of its largest run.
const MAX_IDLE_SESSIONS: usize = 64;

/// A model's bytes, and where it is to run.
#[derive(Clone, PartialEq)]
pub(super) struct Source {
    /// `None` is the embedded model. A file is read on every call, so a change to it is never missed.
    file: Option<(PathBuf, Vec<u8>)>,
    cuda: bool,
}

impl Source {
    pub fn new(path: Option<&Path>, device: Device) -> Result<Self> {
        let file = path.map(|path| Ok((path.to_owned(), read_model(path)?))).transpose()?;
        Ok(Self { file, cuda: device == Device::Cuda })
    }

    fn refusal(&self, kind: ErrorKind, cause: impl Display) -> Error {
        let name = self.file.as_ref().map_or(Cow::from("built into Tourloom"), |(path, _)| path.to_string_lossy());
        Error::new(kind, format!("the model {name} {}", cause.to_string().trim_end()))
    }

    /// A failure of the runtime itself, which on CUDA is put down to the device.
    fn failure(&self, on_cpu: &str, cause: impl Display) -> Error {
        let (kind, what) =
            if self.cuda { (ErrorKind::Device, "cannot run on CUDA") } else { (ErrorKind::Model, on_cpu) };
        self.refusal(kind, format!("{what}: {cause}"))
    }
}

fn read_model(path: &Path) -> Result<Vec<u8>> {
    let refusal =
        |kind, cause: &dyn Display| Error::new(kind, format!("cannot read the model {}: {cause}", path.display()));
    let unreadable = |error: io::Error| refusal(ErrorKind::Io, &error);
    let file = fs::metadata(path).map_err(unreadable)?;
    if !file.is_file() {
        return Err(refusal(ErrorKind::Io, &"it is not a regular file"));
    }
    if file.len() > MAX_MODEL_MEBIBYTES << 20 {
        return Err(refusal(ErrorKind::TooLarge, &format!("it is past the limit of {MAX_MODEL_MEBIBYTES} MiB")));
    }
    fs::read(path).map_err(unreadable)
}

/// A pool of sessions, each used by one thread at a time.
pub(crate) struct Models {
    runtime: Option<PathBuf>,
    /// The one that was used last comes last.
    idle: Mutex<Vec<(Source, Session)>>,
}

impl Models {
    /// Loads nothing until a model first runs. `runtime` is the path of ONNX Runtime, if it is not to be searched for.
    pub fn new(runtime: Option<PathBuf>) -> Self {
        Self { runtime, idle: Mutex::default() }
    }

    /// The model's finite log-odds for each edge of `inputs`.
    pub(super) fn logits(&self, source: &Source, inputs: &Inputs) -> Result<Vec<f32>> {
        let (key, mut session) = match self.take_idle(source) {
            Some(entry) => entry,
            None => (source.clone(), self.load(source)?),
        };
        let logits = run(&mut session, inputs).map_err(|error| source.failure("failed to run", error))?;
        let mut idle = self.idle();
        if idle.len() == MAX_IDLE_SESSIONS {
            idle.remove(0);
        }
        idle.push((key, session));
        drop(idle);

        let (given, edges) = (logits.len(), inputs.neighbours.len());
        if given != edges {
            return Err(source.refusal(ErrorKind::Model, format!("gave {given} numbers for {edges} edges")));
        }
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(
                source.refusal(ErrorKind::Model, "gave an output that is not finite, so its weights are broken")
            );
        }
        Ok(logits)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Source, Session)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_idle(&self, source: &Source) -> Option<(Source, Session)> {
        let mut idle = self.idle();
        let at = idle.iter().rposition(|(known, _)| known == source)?;
        Some(idle.remove(at))
    }

    fn load(&self, source: &Source) -> Result<Session> {
        let environment = runtime::environment(self.runtime.as_deref())?;
        let commit = || -> ort::Result<Session> {
            // With one thread the runtime works on its caller's, and has no pool to spin.
            let builder = Session::builder(&environment)?.with_intra_threads(1)?.with_inter_threads(1)?;
            // A memory pattern would be stored for every number of stops.
            let mut builder = builder.with_memory_pattern(false)?;
            if source.cuda {
                builder =
                    builder.with_execution_providers([CUDA::default().with_tf32(false).build().error_on_failure()])?;
            }
            builder.commit_from_memory(source.file.as_ref().map_or(EMBEDDED, |(_, bytes)| bytes))
        };
        let session = commit().map_err(|error| source.failure("is corrupt, truncated or not ONNX", error))?;
        check_contract(&session).map_err(|cause| source.refusal(ErrorKind::Model, cause))?;
        Ok(session)
    }
}

fn check_contract(session: &Session) -> std::result::Result<(), String> {
    let metadata = session.metadata().map_err(|error| format!("has unreadable metadata: {error}"))?;
    for (key, wanted) in METADATA {
        let found =
            metadata.custom(key).ok_or_else(|| format!("is not a Tourloom model: its metadata has no {key}"))?;
        if found != wanted {
            return Err(format!("has {key} {found:?}, but this version of Tourloom needs {wanted:?}"));
        }
    }
    check_ports("input", session.inputs(), &INPUTS)?;
    check_ports("output", session.outputs(), &[LOGITS])
}

fn check_ports(side: &str, outlets: &[Outlet], ports: &[Port]) -> std::result::Result<(), String> {
    for &Port { name, is_index, shape } in ports {
        let outlet = outlets.iter().find(|outlet| outlet.name() == name);
        let found = outlet.ok_or_else(|| format!("has no {side} named {name}"))?.dtype();
        let element = if is_index { TensorElementType::Int64 } else { TensorElementType::Float32 };
        if found.tensor_type() != Some(element) || found.tensor_shape().is_none_or(|found| **found != *shape) {
            return Err(format!("has the {side} {name} as {found}, but it must be {element} with the shape {shape:?}"));
        }
    }
    if outlets.len() > ports.len() {
        return Err(format!("has {} {side}s, but must have {}", outlets.len(), ports.len()));
    }
    Ok(())
}

fn run(session: &mut Session, inputs: &Inputs) -> ort::Result<Vec<f32>> {
    let [features, neighbours, reverse] = INPUTS;
    let edges = (inputs.stop_count(), NEIGHBOURS);
    let whole = "inputs have a value for each edge";
    let outputs = session.run(ort::inputs![
        features.name => TensorRef::from_array_view(ArrayView::from_shape((edges.0, edges.1, EDGE_FEATURES), &inputs.features).expect(whole))?,
        neighbours.name => TensorRef::from_array_view(ArrayView::from_shape(edges, &inputs.neighbours).expect(whole))?,
        reverse.name => TensorRef::from_array_view(ArrayView::from_shape(edges, &inputs.reverse).expect(whole))?,
    ])?;
    Ok(outputs[0].try_extract_tensor::<f32>()?.1.to_vec())
}
