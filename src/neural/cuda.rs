//! The CUDA provider: its settings, the driver, and why it cannot run.

use std::ffi::{CStr, c_char, c_int, c_uint};
use std::fmt::{self, Display};
use std::sync::{Once, OnceLock};

use libloading::Library;
use ort::ep::{CUDA, ExecutionProvider, ExecutionProviderDispatch};

use super::runtime::{Runtime, open_library};
use crate::{Device, Error, ErrorKind, Options, Result};

const DRIVER: &str = "libcuda.so.1";
/// What the provider links, each after those that it needs itself. It does not look for them in its own folder.
const LIBRARIES: [&str; 4] = ["libcudart.so.13", "libcublasLt.so.13", "libcublas.so.13", "libcurand.so.10"];
/// The runtime has no code for a lack of memory. These are the words of its arena, of CUDA, of cuBLAS and of C++.
const OUT_OF_MEMORY: [&str; 5] =
    ["is smaller than requested bytes", "Failed to allocate memory", "out of memory", "ALLOC_FAILED", "bad_alloc"];

/// Which GPU a model runs on, and the most bytes that it takes there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Settings {
    pub index: usize,
    memory: Option<usize>,
}

impl Settings {
    /// `None` unless `options` ask for CUDA.
    pub fn new(options: &Options) -> Option<Self> {
        (options.device == Device::Cuda).then(|| Self { index: options.gpu.unwrap_or(0), memory: options.gpu_memory })
    }
}

/// Says how much memory there is.
impl Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.memory {
            Some(bytes) => write!(f, "the {} MiB allowed on GPU {}, or than is free there", bytes >> 20, self.index),
            None => write!(f, "the free memory of GPU {}", self.index),
        }
    }
}

pub(super) fn provider(Settings { index, memory }: Settings) -> ExecutionProviderDispatch {
    // TF32 keeps 10 bits of each factor, which would change routes.
    let cuda = CUDA::default().with_device_id(index as i32).with_tf32(false);
    memory.into_iter().fold(cuda, CUDA::with_memory_limit).build()
}

pub(super) fn is_out_of_memory(error: &ort::Error) -> bool {
    OUT_OF_MEMORY.iter().any(|words| error.message().contains(words))
}

/// The runtime's message, without the place in its own source that it begins with.
pub(super) fn cause(error: &ort::Error) -> &str {
    error.message().rsplit(" : FAIL : ").next().unwrap_or_default()
}

fn refusal(cause: impl Display) -> Error {
    Error::new(ErrorKind::Device, format!("cannot run on CUDA: {cause}"))
}

/// NVIDIA's driver, started. Its functions return 0 or the number of an error.
struct Driver(&'static Library);

/// Calls a function of the driver. Each argument comes with its type in `cuda.h`, where a context is a pointer.
macro_rules! call {
    ($driver:expr, $name:literal($($argument:expr => $type:ty),*)) => {
        match $driver.0.get::<unsafe extern "C" fn($($type),*) -> c_int>($name) {
            Ok(function) => $driver.check($name, function($($argument),*)),
            Err(_) => Err(refusal(format!("the NVIDIA driver has no {}, so it is too old", $name))),
        }
    };
}

impl Driver {
    fn start(runtime: &Runtime) -> Result<Self> {
        if !runtime.providers.iter().any(|name| name == CUDA::NAME) {
            let path = runtime.path.display();
            return Err(refusal(format!(
                "ONNX Runtime at {path} is a CPU-only build; `make CUDA=1` fetches the GPU build"
            )));
        }
        let library =
            open_library(DRIVER.as_ref()).map_err(|cause| refusal(format!("there is no NVIDIA driver ({cause})")))?;
        // A driver that has started has threads of its own, so it is never unloaded.
        static LOADED: OnceLock<Library> = OnceLock::new();
        let driver = Self(LOADED.get_or_init(|| library));
        // SAFETY: the types are those of `cuda.h`.
        unsafe { call!(driver, "cuInit"(0 => c_uint)) }?;
        Ok(driver)
    }

    fn check(&self, function: &str, status: c_int) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let mut text = std::ptr::null();
        // SAFETY: the type is that of `cuda.h`, which gives a static string, or a null pointer for an unknown number.
        let text = unsafe {
            let describe = self.0.get::<unsafe extern "C" fn(c_int, *mut *const c_char) -> c_int>("cuGetErrorString");
            let is_known = describe.is_ok_and(|describe| describe(status, &mut text) == 0);
            if is_known { CStr::from_ptr(text).to_string_lossy() } else { "unknown error".into() }
        };
        Err(refusal(format!("the NVIDIA driver says: {text} ({function} gave {status})")))
    }

    fn count(&self) -> Result<usize> {
        let mut count = 0;
        // SAFETY: the types are those of `cuda.h`.
        unsafe { call!(self, "cuDeviceGetCount"(&mut count => *mut c_int)) }.map(|()| count as usize)
    }

    fn device(&self, index: usize) -> Result<c_int> {
        let (count, mut device) = (self.count()?, 0);
        if index >= count {
            return Err(refusal(format!("there is no GPU {index}: the driver finds {count}, numbered from 0")));
        }
        // SAFETY: the types are those of `cuda.h`.
        unsafe { call!(self, "cuDeviceGet"(&mut device => *mut c_int, index as c_int => c_int)) }.map(|()| device)
    }

    fn describe(&self, index: usize) -> Result<String> {
        let (device, mut name, mut bytes) = (self.device(index)?, [0u8; 256], 0);
        // SAFETY: the types are those of `cuda.h`, and the name's length is given with it.
        unsafe {
            call!(self, "cuDeviceGetName"(name.as_mut_ptr() => *mut u8, name.len() as c_int => c_int, device => c_int))?;
            call!(self, "cuDeviceTotalMem_v2"(&mut bytes => *mut usize, device => c_int))?;
        }
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
        Ok(format!("{name}, {} MiB", bytes >> 20))
    }
}

/// The name and memory of each GPU.
pub(super) fn describe_gpus(runtime: &Runtime) -> Result<Vec<String>> {
    let driver = Driver::start(runtime)?;
    (0..driver.count()?).map(|index| driver.describe(index)).collect()
}

/// A hold on one GPU's primary context, which is the one that the provider works in.
pub(super) struct Gpu {
    driver: Driver,
    device: c_int,
    context: usize,
}

impl Gpu {
    /// Readies the provider for GPU `index`, or says why it cannot run there.
    pub fn open(runtime: &Runtime, index: usize) -> Result<Self> {
        let driver = Driver::start(runtime)?;
        let (device, mut context) = (driver.device(index)?, 0);
        // Any that are not beside the runtime are left to the system's loader, whose error names the first missing one.
        static PRELOAD: Once = Once::new();
        PRELOAD.call_once(|| std::mem::forget(LIBRARIES.map(|name| open_library(&runtime.path.with_file_name(name)))));
        // SAFETY: the types are those of `cuda.h`.
        unsafe { call!(driver, "cuDevicePrimaryCtxRetain"(&mut context => *mut usize, device => c_int)) }?;
        Ok(Self { driver, device, context })
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: the type is that of `cuda.h`, and this gives up the hold that `open` took.
        _ = unsafe { call!(self.driver, "cuDevicePrimaryCtxRelease_v2"(self.device => c_int)) };
    }
}

/// Does `work` with `gpu`, if there is one, as the thread's current device, and then gives the thread its own back.
///
/// The runtime copies bound inputs through the current device, which on a new thread is GPU 0.
pub(super) fn on<T>(gpu: Option<&Gpu>, work: impl FnOnce() -> ort::Result<T>) -> ort::Result<T> {
    let Some(Gpu { driver, context, .. }) = gpu else { return work() };
    // SAFETY: the type is that of `cuda.h`, and the context is held.
    unsafe { call!(driver, "cuCtxPushCurrent_v2"(*context => usize)) }.map_err(ort::Error::wrap)?;
    let result = work();
    // SAFETY: the type is that of `cuda.h`, and this undoes the push.
    unsafe { call!(driver, "cuCtxPopCurrent_v2"(&mut 0 => *mut usize)) }.map_err(ort::Error::wrap)?;
    result
}
