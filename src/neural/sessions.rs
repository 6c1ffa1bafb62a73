//! Loads models, runs them, and keeps them between solves.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ort::ep::CPU;
use ort::session::Session;
use ort::session::builder::SessionBuilder;
use ort::value::DynValue;

use super::contract::Contract;
use super::cuda::{self, Gpu};
use super::model::Port;
use super::origin::Origin;
use super::packer::{Packable, Packer, Seats};
use super::runtime::{self, Runtime};
use super::{attention, binding, model};
use crate::{Error, ErrorKind, Method, Options, Result};

/// Models kept for later calls. More spare a load to hosts that go round many files, and hold their weights.
const MOST_KEPT: usize = 16;

/// A model, and where it is to run.
#[derive(Clone, PartialEq)]
struct Source {
    origin: Origin,
    cuda: Option<cuda::Settings>,
}

impl Source {
    fn new(options: &Options) -> Result<Self> {
        Ok(Self { origin: Origin::new(options)?, cuda: cuda::Settings::new(options) })
    }

    fn refusal(&self, kind: ErrorKind, cause: impl Display) -> Error {
        Error::new(kind, format!("the model {} {}", self.origin, cause.to_string().trim_end()))
    }

    /// A failure of the runtime itself, which on CUDA is put down to the device.
    fn failure(&self, on_cpu: &str, error: &ort::Error) -> Error {
        match self.cuda {
            Some(settings) if cuda::is_out_of_memory(error) => {
                self.refusal(ErrorKind::TooLarge, format!("needs more than {settings}"))
            }
            Some(_) => self.refusal(ErrorKind::Device, format!("cannot run on CUDA: {}", cuda::cause(error))),
            None => self.refusal(ErrorKind::Model, format!("{on_cpu}: {error}")),
        }
    }
}

/// The queues of the two kinds of model.
pub(super) struct Packers {
    pub graphs: Packer<model::Inputs>,
    pub tasks: Packer<attention::Inputs>,
}

impl Packers {
    fn new(memory: Option<usize>) -> Self {
        Self { graphs: Packer::new(memory), tasks: Packer::new(memory) }
    }
}

struct Loaded {
    source: Source,
    session: Session,
    contract: Contract,
    gpu: Option<Gpu>,
    /// `None` on the CPU, where each thread runs its own inputs.
    packers: Option<Packers>,
}

/// The models of one solver, each loaded once.
pub(crate) struct Models {
    runtime: Option<PathBuf>,
    /// The one that was used last comes last.
    kept: Mutex<Vec<Arc<Loaded>>>,
    /// Whether the CPU takes the path of a GPU, which lets tests follow that path.
    packs_on_cpu: bool,
}

/// A loaded model, which any number of threads may run.
pub(crate) struct Model<'a> {
    loaded: Arc<Loaded>,
    seats: Option<&'a Seats>,
    pub contract: Contract,
}

/// The one model of a solve or a batch, opened when it is first needed.
pub(crate) struct LazyModel<'a> {
    models: &'a Models,
    seats: Option<&'a Seats>,
    opened: OnceLock<Result<Model<'a>>>,
}

impl<'a> LazyModel<'a> {
    /// With `seats`, every thread that runs the model holds one of them.
    pub fn new(models: &'a Models, seats: Option<&'a Seats>) -> Self {
        Self { models, seats, opened: OnceLock::new() }
    }

    /// The first call's `options` decide.
    pub fn open(&self, options: &Options) -> Result<&Model<'a>> {
        let open = || self.models.open(options).map(|model| Model { seats: self.seats, ..model });
        self.opened.get_or_init(open).as_ref().map_err(Clone::clone)
    }
}

impl Models {
    /// Loads nothing until a model first runs. `runtime` is the path of ONNX Runtime, if it is not to be searched for.
    pub fn new(runtime: Option<PathBuf>) -> Self {
        Self { runtime, kept: Mutex::default(), packs_on_cpu: false }
    }

    #[cfg(test)]
    pub fn packing_on_cpu() -> Self {
        Self { packs_on_cpu: true, ..Self::new(None) }
    }

    /// Whether models that run with `options` join the inputs of many threads into one run.
    pub fn packs(&self, options: &Options) -> bool {
        self.packs_on_cpu || cuda::Settings::new(options).is_some()
    }

    pub(super) fn runtime(&self) -> Result<Runtime> {
        runtime::start(self.runtime.as_deref())
    }

    /// The model that `options` name by file or by method, and otherwise the graph network.
    pub fn open(&self, options: &Options) -> Result<Model<'_>> {
        let source = Source::new(options)?;
        // The lock is held through a load, so that threads which ask at once wait for one.
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let loaded = match kept.iter().position(|loaded| loaded.source == source) {
            Some(at) => kept.remove(at),
            None => Arc::new(self.load(source, options, Ok)?),
        };
        kept.retain(|other| !loaded.source.origin.replaces(&other.source.origin));
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.extend(loaded.source.origin.is_settled().then(|| loaded.clone()));
        let (found, wanted) = (loaded.contract.method(), options.method);
        if ![Method::Auto, found].contains(&wanted) {
            let cause = format!("is of the kind {}, but the method is {}", found.name(), wanted.name());
            return Err(loaded.source.refusal(ErrorKind::Model, cause));
        }
        Ok(Model { contract: loaded.contract, loaded, seats: None })
    }

    /// Loads the model of `options` with settings that `adjust` has changed, and gives its method. Nothing is kept.
    pub(super) fn try_out(
        &self,
        options: &Options,
        adjust: impl FnOnce(SessionBuilder) -> ort::Result<SessionBuilder>,
    ) -> Result<Method> {
        self.load(Source::new(options)?, options, adjust).map(|loaded| loaded.contract.method())
    }

    fn load(
        &self,
        source: Source,
        options: &Options,
        adjust: impl FnOnce(SessionBuilder) -> ort::Result<SessionBuilder>,
    ) -> Result<Loaded> {
        let (bytes, runtime) = (source.origin.bytes()?, self.runtime()?);
        let gpu = source.cuda.map(|settings| Gpu::open(&runtime, settings.index)).transpose()?;
        let commit = || -> ort::Result<Session> {
            // With one thread the runtime works on its caller's, and has no pool to spin.
            let builder = Session::builder(&runtime.environment)?.with_intra_threads(1)?.with_inter_threads(1)?;
            // A memory pattern would be stored for every number of stops, and an arena is one lock for all threads.
            let provider =
                source.cuda.map_or_else(|| CPU::default().with_arena_allocator(false).build(), cuda::provider);
            let builder =
                builder.with_memory_pattern(false)?.with_execution_providers([provider.error_on_failure()])?;
            adjust(builder)?.commit_from_memory(&bytes)
        };
        let session = cuda::on(gpu.as_ref(), commit);
        let session = session.map_err(|error| source.failure("is corrupt, truncated or not ONNX", &error))?;
        let contract = Contract::read(&session).map_err(|cause| source.refusal(ErrorKind::Model, cause))?;
        let packers = self.packs(options).then(|| Packers::new(options.gpu_memory));
        Ok(Loaded { source, session, contract, gpu, packers })
    }
}

impl Model<'_> {
    /// The numbers in each of `outputs`. The graph's other outputs never leave the device.
    pub(super) fn run(
        &self,
        inputs: impl IntoIterator<Item = (Port, ort::Result<DynValue>)>,
        outputs: &[Port],
    ) -> Result<Vec<Vec<f32>>> {
        let Loaded { source, session, gpu, .. } = &*self.loaded;
        let numbers = cuda::on(gpu.as_ref(), || binding::run(session, inputs, outputs));
        numbers.map_err(|error| source.failure("failed to run", &error))
    }

    /// What `run` gives for `inputs`. On a GPU they go through their `packer`, and share a run with other threads'.
    pub(super) fn run_packed<P: Packable>(
        &self,
        inputs: &P,
        packer: fn(&Packers) -> &Packer<P>,
        run: impl Fn(&P) -> Result<Vec<P::Output>>,
    ) -> Result<Vec<P::Output>> {
        match &self.loaded.packers {
            Some(packers) => packer(packers).run(inputs.clone(), self.seats, run),
            None => run(inputs),
        }
    }

    pub(super) fn is_packed(&self) -> bool {
        self.loaded.packers.is_some()
    }

    /// The error for an output that no sound model gives.
    pub(super) fn fault(&self, cause: impl Display) -> Error {
        self.loaded.source.refusal(ErrorKind::Model, cause)
    }

    pub(super) fn check_finite(&self, output: &[f32]) -> Result<()> {
        let is_finite = output.iter().fold(true, |so_far, value| so_far & value.is_finite());
        is_finite
            .then_some(())
            .ok_or_else(|| self.fault("gave an output that is not finite, so its weights are broken"))
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};
    use std::{fs, thread};

    use super::*;

    #[test]
    fn threads_that_ask_at_once_share_one_load_until_the_file_changes() {
        let (folder, models) = (tempfile::tempdir().unwrap(), Models::new(None));
        let options = Options { model: Some(folder.path().join("model.onnx")), ..Options::default() };
        let write = |bytes: &[u8]| {
            fs::write(folder.path().join("model.onnx"), bytes).unwrap();
            let file = fs::File::options().write(true).open(folder.path().join("model.onnx")).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        };
        write(include_bytes!("../../models/gcn.onnx"));
        let opened = thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(|| models.open(&options).unwrap())).map(|thread| thread.join().unwrap())
        });
        assert!(opened.iter().all(|model| Arc::ptr_eq(&model.loaded, &opened[0].loaded)));

        write(include_bytes!("../../models/am.onnx"));
        assert_eq!(models.open(&options).unwrap().contract.method(), Method::Am);
        assert_eq!(models.kept.lock().unwrap().len(), 1);
    }
}
