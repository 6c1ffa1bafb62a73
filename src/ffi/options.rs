//! Options, progress and cancelling.

use std::mem::MaybeUninit;
use std::sync::Arc;
use std::time::Duration;

use libc::{c_char, c_int, c_void};

use super::enums::{self, tsp_status};
use super::guard::{as_path, create, free, guard, read, required, string};
use crate::{Cancel, Error, Options, Progress, ProgressCallback, Result};

/// The settings of a solve. One handle can serve many solves.
pub struct tsp_options(pub(super) Options);

/// A flag that ends solves early.
pub struct tsp_cancel(Cancel);

/// How far a solve has come. Later versions may add fields at the end.
#[repr(C)]
pub struct tsp_progress {
    /// The length of the best route so far, to about 12 digits. INFINITY while there is none.
    pub length: f64,
    /// The share of the effort or the time limit that is used up, from 0 to 1.
    pub fraction: f64,
    /// Seconds since the solve began.
    pub seconds: f64,
}

/// Hears of `progress`, which is valid during the call, with the `user_data` that was given. It runs on the thread
/// that called the solve: for the first route, about 20 times a second, and at the end. It may call
/// tsp_cancel_request. It must return, and must not throw, longjmp, or change a handle that the solve is using.
pub type tsp_progress_callback = Option<extern "C" fn(progress: &tsp_progress, user_data: *mut c_void)>;

/// Applies a change only if the options are valid after it.
fn try_change(options: Option<&mut tsp_options>, body: impl FnOnce(&mut Options) -> Result<()>) -> tsp_status {
    guard(|| {
        let options = required(options, "options")?;
        let mut changed = options.0.clone();
        body(&mut changed)?;
        changed.validate()?;
        options.0 = changed;
        Ok(())
    })
}

fn change(options: Option<&mut tsp_options>, body: impl FnOnce(&mut Options)) -> tsp_status {
    try_change(options, |options| {
        body(options);
        Ok(())
    })
}

/// Makes options with every default. `out` receives them.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_new(out: Option<&mut MaybeUninit<*mut tsp_options>>) -> tsp_status {
    create(out, || Ok(tsp_options(Options::default())))
}

/// Frees `options`, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_free(options: Option<Box<tsp_options>>) {
    free(options);
}

/// Sets the `method` in `options`: a tsp_method, by default TSP_METHOD_AUTO.
/// A method asked for by name runs or fails; it never falls back.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_method(options: Option<&mut tsp_options>, method: c_int) -> tsp_status {
    try_change(options, |options| enums::method(method).map(|method| options.method = method))
}

/// Sets the `device` in `options`: a tsp_device, by default TSP_DEVICE_AUTO.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_device(options: Option<&mut tsp_options>, device: c_int) -> tsp_status {
    try_change(options, |options| enums::device(device).map(|device| options.device = device))
}

/// Sets in `options` the `index` of the GPU, numbered from 0 as CUDA does. The device must then be TSP_DEVICE_CUDA,
/// which by default takes the first.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_gpu(options: Option<&mut tsp_options>, index: usize) -> tsp_status {
    change(options, |options| options.gpu = Some(index))
}

/// Sets in `options` the most `bytes` that the model's weights and tensors take on the GPU. The device must then be
/// TSP_DEVICE_CUDA. The default, 0, is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_gpu_memory(options: Option<&mut tsp_options>, bytes: usize) -> tsp_status {
    change(options, |options| options.gpu_memory = (bytes > 0).then_some(bytes))
}

/// Sets in `options` whether local search is to `improve` the constructed route. By default it does.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_improve(options: Option<&mut tsp_options>, improve: bool) -> tsp_status {
    change(options, |options| options.improve = improve)
}

/// Sets in `options` the beam's `width`, or the most rollouts of an attention model, where 1 is greedy. The default, 0,
/// chooses by the size of the problem.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_width(options: Option<&mut tsp_options>, width: usize) -> tsp_status {
    change(options, |options| options.width = (width > 0).then_some(width))
}

/// Sets in `options` which of the beam's routes to `pick`: a tsp_beam_pick, by default the shortest.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_beam_pick(options: Option<&mut tsp_options>, pick: c_int) -> tsp_status {
    try_change(options, |options| enums::beam_pick(pick).map(|pick| options.beam_pick = pick))
}

/// Sets in `options` whether an attention model is to `sample` all its rollouts but the first. By default it decodes
/// greedily from other starts and in mirror images first.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_sample(options: Option<&mut tsp_options>, sample: bool) -> tsp_status {
    change(options, |options| options.sample = sample)
}

/// Sets in `options` the `path` of an ONNX model, which a solver loads once, and again if the file changes. The default,
/// NULL, is the embedded model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_options_set_model(options: Option<&mut tsp_options>, path: *const c_char) -> tsp_status {
    // SAFETY: `path` is null or a C string.
    change(options, |options| options.model = unsafe { string(path) }.map(|path| as_path(path).into()))
}

/// Sets the `effort` in `options`, a factor from 0 up on the work of the search.
/// Until it is set it is 1, or there is no bound on work if there is a time limit.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_effort(options: Option<&mut tsp_options>, effort: f64) -> tsp_status {
    change(options, |options| options.effort = Some(effort))
}

/// Sets in `options` the most `seconds` that a solve takes, set-up included. Without an effort, the solve uses them
/// all, unless its route is proved shortest or is short enough. The default, INFINITY, is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_time_limit(options: Option<&mut tsp_options>, seconds: f64) -> tsp_status {
    try_change(options, |options| {
        let refusal = |_| Error::invalid(format!("the time limit must be from 0 to 1e19 seconds, not {seconds}"));
        let limit = (seconds != f64::INFINITY).then(|| Duration::try_from_secs_f64(seconds).map_err(refusal));
        limit.transpose().map(|limit| options.time_limit = limit)
    })
}

/// Sets in `options` a `length` that is short enough to end the solve. The default, -INFINITY, is none.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_stop_at(options: Option<&mut tsp_options>, length: f64) -> tsp_status {
    change(options, |options| options.stop_at = (length != f64::NEG_INFINITY).then_some(length))
}

/// Sets in `options` whether the solve is `exact`: it goes on until its route is proved shortest. By default it is not.
/// At a time limit it returns the best route and the best bound. Past TSP_MAX_EXACT_STOPS it finds only the bound, and
/// is refused without a time limit.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_exact(options: Option<&mut tsp_options>, exact: bool) -> tsp_status {
    change(options, |options| options.exact = exact)
}

/// Sets in `options` when a lower `bound` is found: a tsp_bound, by default TSP_BOUND_AUTO.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_bound(options: Option<&mut tsp_options>, bound: c_int) -> tsp_status {
    try_change(options, |options| enums::bound(bound).map(|bound| options.bound = bound))
}

/// Sets in `options` the most `threads` that work at a time. With 1, the default, none is started, but for a batch on
/// CUDA.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_threads(options: Option<&mut tsp_options>, threads: usize) -> tsp_status {
    change(options, |options| options.threads = threads)
}

/// Sets the `seed` in `options`, by default 0.
/// The same problem, seed and number of threads give the same order, unless a time limit ends the solve.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_seed(options: Option<&mut tsp_options>, seed: u64) -> tsp_status {
    change(options, |options| options.seed = seed)
}

/// Sets the progress `callback` in `options`, or none with NULL. `user_data` may be NULL, and is only passed on.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_progress(
    options: Option<&mut tsp_options>,
    callback: tsp_progress_callback,
    user_data: *mut c_void,
) -> tsp_status {
    let address = user_data.expose_provenance();
    let listener = |callback: extern "C" fn(&tsp_progress, *mut c_void)| -> ProgressCallback {
        Arc::new(move |&Progress { length, fraction, elapsed }| {
            let progress = tsp_progress { length, fraction, seconds: elapsed.as_secs_f64() };
            callback(&progress, std::ptr::with_exposed_provenance_mut(address));
        })
    };
    change(options, |options| options.progress = callback.map(listener))
}

/// Makes solves with `options` watch the flag `cancel`, or none with NULL. Either handle may be freed first.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_options_set_cancel(options: Option<&mut tsp_options>, cancel: Option<&tsp_cancel>) -> tsp_status {
    change(options, |options| options.cancel = cancel.map(|cancel| cancel.0.clone()))
}

/// Makes a flag that is not raised. `out` receives it.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_cancel_new(out: Option<&mut MaybeUninit<*mut tsp_cancel>>) -> tsp_status {
    create(out, || Ok(tsp_cancel(Cancel::default())))
}

/// Raises the flag `cancel` for good, from any thread or a signal handler; NULL does nothing. Every solve that
/// watches it, now or later, returns its best route so far, with TSP_ENDING_CANCELLED.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_cancel_request(cancel: Option<&tsp_cancel>) {
    if let Some(cancel) = cancel {
        cancel.0.cancel();
    }
}

/// Whether the flag `cancel` is raised.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_cancel_is_requested(cancel: Option<&tsp_cancel>) -> bool {
    read(cancel, false, |cancel| cancel.0.is_cancelled())
}

/// Frees `cancel`, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_cancel_free(cancel: Option<Box<tsp_cancel>>) {
    free(cancel);
}
