//! The header's enumerations. Those that come from C arrive as integers, and are looked up.

use libc::c_int;

use crate::topology::Complex;
use crate::{BeamPick, Bound, Device, Ending, Error, ErrorKind, Method, Result, TsplibRule};

/// How a call went. tsp_last_error names the cause of any status but TSP_OK.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum tsp_status {
    /// The call succeeded.
    TSP_OK = 0,
    /// A value, an option or the content of a file is wrong, or a pointer is NULL.
    TSP_ERROR_INVALID_INPUT = 1,
    /// A file could not be read.
    TSP_ERROR_IO = 2,
    /// The input is past a stated limit, or does not fit in memory.
    TSP_ERROR_TOO_LARGE = 3,
    /// The input is sound, but the reader or the method asked for cannot serve it.
    TSP_ERROR_UNSUPPORTED = 4,
    /// It is certain that no route obeys the constraints.
    TSP_ERROR_INFEASIBLE = 5,
    /// No route that obeys the constraints was found, though one may exist.
    TSP_ERROR_NO_ROUTE_FOUND = 6,
    /// The model is corrupt, or not one that this version runs.
    TSP_ERROR_MODEL = 7,
    /// ONNX Runtime is missing or failed, or a thread could not be started.
    TSP_ERROR_RUNTIME = 8,
    /// The device asked for cannot be used.
    TSP_ERROR_DEVICE = 9,
    /// A fault in Tourloom itself.
    TSP_ERROR_INTERNAL = 10,
    /// Work that has no partial result was cancelled, or ran out of time. A solve gives its best route instead.
    TSP_ERROR_INTERRUPTED = 11,
}

impl From<ErrorKind> for tsp_status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::InvalidInput => Self::TSP_ERROR_INVALID_INPUT,
            ErrorKind::Io => Self::TSP_ERROR_IO,
            ErrorKind::TooLarge => Self::TSP_ERROR_TOO_LARGE,
            ErrorKind::Unsupported => Self::TSP_ERROR_UNSUPPORTED,
            ErrorKind::Infeasible => Self::TSP_ERROR_INFEASIBLE,
            ErrorKind::NoRouteFound => Self::TSP_ERROR_NO_ROUTE_FOUND,
            ErrorKind::Model => Self::TSP_ERROR_MODEL,
            ErrorKind::Runtime => Self::TSP_ERROR_RUNTIME,
            ErrorKind::Device => Self::TSP_ERROR_DEVICE,
            ErrorKind::Interrupted => Self::TSP_ERROR_INTERRUPTED,
        }
    }
}

/// How a route is found.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tsp_method {
    /// Whichever measures best: the GCN for long runs on large problems, or if a model, a width or CUDA is asked for.
    TSP_METHOD_AUTO = 0,
    /// Local search on geometric candidates. It needs no ONNX Runtime.
    TSP_METHOD_CLASSIC = 1,
    /// The graph network's heat map drives a beam search and ranks the search's candidates.
    TSP_METHOD_GCN = 2,
    /// The Attention Model builds the route that the search starts from. It takes up to 1,000 stops.
    TSP_METHOD_AM = 3,
    /// The same, with persistence landscapes as its graph embedding.
    TSP_METHOD_AM_P = 4,
    /// The same, encoding the remaining stops again after every tenth of them.
    TSP_METHOD_AM_D = 5,
}

impl From<Method> for tsp_method {
    fn from(method: Method) -> Self {
        match method {
            Method::Auto => Self::TSP_METHOD_AUTO,
            Method::Classic => Self::TSP_METHOD_CLASSIC,
            Method::Gcn => Self::TSP_METHOD_GCN,
            Method::Am => Self::TSP_METHOD_AM,
            Method::AmP => Self::TSP_METHOD_AM_P,
            Method::AmD => Self::TSP_METHOD_AM_D,
        }
    }
}

pub(super) fn method(value: c_int) -> Result<Method> {
    look_up(value, "tsp_method", Method::ALL.map(|method| (tsp_method::from(method) as c_int, method)))
}

/// Where a model runs. The search always runs on the CPU.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum tsp_device {
    /// The CPU, since no GPU has been measured against it. tsp_solution_device names the device that ran.
    TSP_DEVICE_AUTO = 0,
    /// The CPU.
    TSP_DEVICE_CPU = 1,
    /// The GPU of tsp_options_set_gpu. The solve fails if the model cannot run there.
    TSP_DEVICE_CUDA = 2,
}

impl From<Device> for tsp_device {
    fn from(device: Device) -> Self {
        match device {
            Device::Auto => Self::TSP_DEVICE_AUTO,
            Device::Cpu => Self::TSP_DEVICE_CPU,
            Device::Cuda => Self::TSP_DEVICE_CUDA,
        }
    }
}

pub(super) fn device(value: c_int) -> Result<Device> {
    let all = [Device::Auto, Device::Cpu, Device::Cuda];
    look_up(value, "tsp_device", all.map(|device| (tsp_device::from(device) as c_int, device)))
}

/// Which of the beam's finished routes is taken.
#[repr(C)]
pub enum tsp_beam_pick {
    /// The shortest.
    TSP_BEAM_PICK_SHORTEST = 0,
    /// The one that the model finds most probable.
    TSP_BEAM_PICK_MOST_PROBABLE = 1,
}

pub(super) fn beam_pick(value: c_int) -> Result<BeamPick> {
    let table = [
        (tsp_beam_pick::TSP_BEAM_PICK_SHORTEST as c_int, BeamPick::Shortest),
        (tsp_beam_pick::TSP_BEAM_PICK_MOST_PROBABLE as c_int, BeamPick::MostProbable),
    ];
    look_up(value, "tsp_beam_pick", table)
}

/// When a solve finds a lower bound, which tsp_solution_lower_bound gives.
#[repr(C)]
pub enum tsp_bound {
    /// Where it adds under a tenth to the solve.
    TSP_BOUND_AUTO = 0,
    /// Always, unless the solve is cut short first.
    TSP_BOUND_ALWAYS = 1,
    /// Only as part of a proof.
    TSP_BOUND_NEVER = 2,
}

pub(super) fn bound(value: c_int) -> Result<Bound> {
    use tsp_bound::*;
    let table = [(TSP_BOUND_AUTO, Bound::Auto), (TSP_BOUND_ALWAYS, Bound::Always), (TSP_BOUND_NEVER, Bound::Never)];
    look_up(value, "tsp_bound", table.map(|(code, bound)| (code as c_int, bound)))
}

/// A TSPLIB EDGE_WEIGHT_TYPE that computes whole-number costs from coordinates.
#[repr(C)]
pub enum tsp_tsplib_rule {
    /// The straight line, rounded to the nearest whole number with halves going up.
    TSP_TSPLIB_EUC_2D = 0,
    /// The same in space.
    TSP_TSPLIB_EUC_3D = 1,
    /// The straight line, rounded up.
    TSP_TSPLIB_CEIL_2D = 2,
    /// The sum of the distances along the axes, rounded.
    TSP_TSPLIB_MAN_2D = 3,
    /// The same in space.
    TSP_TSPLIB_MAN_3D = 4,
    /// The largest rounded distance along an axis.
    TSP_TSPLIB_MAX_2D = 5,
    /// The same in space.
    TSP_TSPLIB_MAX_3D = 6,
    /// The straight line over the square root of 10, rounded up.
    TSP_TSPLIB_ATT = 7,
    /// Kilometres on a sphere, from latitude and longitude written as degrees.minutes.
    TSP_TSPLIB_GEO = 8,
    /// Metres on a sphere, from latitude and longitude in decimal degrees.
    TSP_TSPLIB_GEOM = 9,
}

pub(super) fn tsplib_rule(value: c_int) -> Result<TsplibRule> {
    use tsp_tsplib_rule::*;
    let table = [
        (TSP_TSPLIB_EUC_2D, TsplibRule::Euc2d),
        (TSP_TSPLIB_EUC_3D, TsplibRule::Euc3d),
        (TSP_TSPLIB_CEIL_2D, TsplibRule::Ceil2d),
        (TSP_TSPLIB_MAN_2D, TsplibRule::Man2d),
        (TSP_TSPLIB_MAN_3D, TsplibRule::Man3d),
        (TSP_TSPLIB_MAX_2D, TsplibRule::Max2d),
        (TSP_TSPLIB_MAX_3D, TsplibRule::Max3d),
        (TSP_TSPLIB_ATT, TsplibRule::Att),
        (TSP_TSPLIB_GEO, TsplibRule::Geo),
        (TSP_TSPLIB_GEOM, TsplibRule::Geom),
    ];
    look_up(value, "tsp_tsplib_rule", table.map(|(code, rule)| (code as c_int, rule)))
}

/// The filtration that a persistence diagram is taken of.
#[repr(C)]
pub enum tsp_complex {
    /// Vietoris-Rips, whose scales are edge lengths.
    TSP_COMPLEX_RIPS = 0,
    /// Cech, whose scales are radii.
    TSP_COMPLEX_CECH = 1,
}

pub(super) fn complex(value: c_int) -> Result<Complex> {
    let table = [(tsp_complex::TSP_COMPLEX_RIPS, Complex::Rips), (tsp_complex::TSP_COMPLEX_CECH, Complex::Cech)];
    look_up(value, "tsp_complex", table.map(|(code, complex)| (code as c_int, complex)))
}

/// Why a solve ended.
#[repr(C)]
pub enum tsp_ending {
    /// The work asked for is done.
    TSP_ENDING_FINISHED = 0,
    /// The route is proved shortest.
    TSP_ENDING_PROVED = 1,
    /// The route is as short as tsp_options_set_stop_at asked.
    TSP_ENDING_TARGET_REACHED = 2,
    /// The time limit ran out.
    TSP_ENDING_TIME_LIMIT = 3,
    /// The caller cancelled.
    TSP_ENDING_CANCELLED = 4,
}

impl From<Ending> for tsp_ending {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Finished => Self::TSP_ENDING_FINISHED,
            Ending::Proved => Self::TSP_ENDING_PROVED,
            Ending::TargetReached => Self::TSP_ENDING_TARGET_REACHED,
            Ending::TimeLimit => Self::TSP_ENDING_TIME_LIMIT,
            Ending::Cancelled => Self::TSP_ENDING_CANCELLED,
        }
    }
}

fn look_up<T>(value: c_int, name: &str, table: impl IntoIterator<Item = (c_int, T)>) -> Result<T> {
    let found = table.into_iter().find_map(|(code, meaning)| (code == value).then_some(meaning));
    found.ok_or_else(|| Error::invalid(format!("{value} is not a {name}")))
}
