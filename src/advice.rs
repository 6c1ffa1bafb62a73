//! Whether a solve runs a model, and what that model advises.

use std::sync::OnceLock;

use crate::circuit::{Circuit, cycle};
use crate::neural::attention::Decoding;
use crate::neural::{Contract, Ends, HeatMap, LazyModel, Model};
use crate::problem::Costs;
use crate::search::greedy;
use crate::watch::Watch;
use crate::{BeamPick, Device, Error, ErrorKind, Method, Options, Result, proof};

pub(crate) enum Advice<'a> {
    /// No model runs.
    None,
    Heat(Heat<'a>),
    /// An attention model's method, and its closed tour of sites.
    Tour(Method, Vec<u32>),
}

/// The graph network, which runs when its heat map is first needed.
pub(crate) struct Heat<'a> {
    model: &'a Model<'a>,
    map: OnceLock<Result<Option<HeatMap>>>,
}

impl Heat<'_> {
    /// `None` if the solve was cancelled or ran out of time first.
    pub fn map(&self, circuit: &Circuit, options: &Options, watch: &Watch) -> Result<Option<&HeatMap>> {
        let run = || self.model.heat_map(&circuit.sites.plane, options, &|| watch.interrupted());
        self.map.get_or_init(run).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }
}

impl<'a> Advice<'a> {
    /// Takes the model that the caller asks for, or fails. Unasked, `auto` takes none: the search is sooner done alone.
    pub fn seek(model: &'a LazyModel, circuit: &Circuit, options: &Options, watch: &Watch) -> Result<Self> {
        let is_located = matches!(circuit.problem.costs, Costs::Located(_));
        let wants_beam = options.method == Method::Auto && options.width.is_some() && is_located;
        if !names_model(options) && !wants_beam {
            return Ok(Self::None);
        }
        Self::from_model(open(model, circuit, options)?, circuit, options, watch)
    }

    /// The graph network's heat map, whatever the method in `options`.
    pub fn heat_map(model: &LazyModel, circuit: &Circuit, options: &Options) -> Result<HeatMap> {
        let options = Options { method: Method::Gcn, sample: false, ..options.clone() };
        check(&options)?;
        let heat = open(model, circuit, &options)?.heat_map(&circuit.sites.plane, &options, &|| false)?;
        Ok(heat.expect("nothing interrupts it"))
    }

    pub fn method(&self) -> Method {
        match self {
            Self::None => Method::Classic,
            Self::Heat(_) => Method::Gcn,
            Self::Tour(method, _) => *method,
        }
    }

    fn from_model(model: &'a Model<'a>, circuit: &Circuit, options: &Options, watch: &Watch) -> Result<Self> {
        let (points, interrupted) = (&circuit.sites.plane, &|| watch.interrupted());
        let Contract::Attention(design) = model.contract else {
            let heat = Heat { model, map: OnceLock::new() };
            // An exhaustive search would never ask, and a model that is named runs or fails.
            if proof::is_small(circuit) {
                heat.map(circuit, options, watch)?;
            }
            return Ok(Self::Heat(heat));
        };
        let closed = |route: &[u32]| route.iter().copied().chain(circuit.depot).collect::<Vec<_>>();
        let is_enough = &|route: &[u32], spent: f64| {
            // An exhaustive search would make no use of a better start.
            (options.improve && proof::is_small(circuit)) || {
                let tour = greedy(circuit, cycle(&closed(route)).map(|leg| circuit.nodes_of(leg)));
                watch.should_stop(circuit, circuit.length(&tour), if options.improve { 0.0 } else { spent })
            }
        };
        let decoding = Decoding {
            model,
            design,
            points,
            cost: &|from, to| circuit.leg(from, to),
            options,
            time_left: watch.time_limit().map(|limit| limit.saturating_sub(watch.elapsed())),
            interrupted,
            is_enough,
        };
        let route = decoding.route(ends(circuit), circuit.sites.site(circuit.problem.start().unwrap_or(0)))?;
        Ok(Self::Tour(model.contract.method(), closed(&route)))
    }
}

/// Refuses options that no problem could be solved with.
pub(crate) fn check(options: &Options) -> Result<()> {
    options.validate()?;
    if options.device != Device::Cuda && (options.gpu.is_some() || options.gpu_memory.is_some()) {
        return Err(Error::invalid("a GPU or its memory is given, so the device must be cuda"));
    }
    match options.method {
        Method::Classic if names_model(options) => {
            Err(Error::new(ErrorKind::Unsupported, "the classic method runs no model, and nothing on CUDA; use gcn"))
        }
        // Only the file knows its method.
        Method::Auto if options.model.is_some() => Ok(()),
        method => check_decoding(method, options),
    }
}

fn check_decoding(method: Method, options: &Options) -> Result<()> {
    let refusal = match method {
        Method::Am | Method::AmP | Method::AmD => {
            (options.beam_pick != BeamPick::Shortest).then_some("only the gcn method can pick the most probable route")
        }
        _ => options.sample.then_some("only the am, am-p and am-d methods can sample routes"),
    };
    refusal.map_or(Ok(()), |message| Err(Error::new(ErrorKind::Unsupported, message)))
}

/// Whether `options` ask for a model, whatever the problem.
fn names_model(options: &Options) -> bool {
    Method::MODELS.contains(&options.method) || options.model.is_some() || options.device == Device::Cuda
}

/// Fails now if every problem would fail for its model.
pub(crate) fn open_if_named(model: &LazyModel, options: &Options) -> Result<()> {
    if names_model(options) { open_checked(model, options).map(drop) } else { Ok(()) }
}

fn open_checked<'a>(model: &'a LazyModel, options: &Options) -> Result<&'a Model<'a>> {
    let model = model.open(options)?;
    check_decoding(model.contract.method(), options).map(|()| model)
}

fn open<'a>(model: &'a LazyModel, circuit: &Circuit, options: &Options) -> Result<&'a Model<'a>> {
    if let Costs::Matrix(_) = circuit.problem.costs {
        let method = if options.method == Method::Auto { Method::Gcn } else { options.method }.name();
        let message =
            format!("the {method} method needs coordinates, and this problem has only a cost matrix; use classic");
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    open_checked(model, options)
}

/// The route's shape, in sites.
pub(crate) fn ends(circuit: &Circuit) -> Ends {
    let Circuit { problem, sites, depot, .. } = circuit;
    let [start, end] = [problem.start(), problem.end()].map(|stop| stop.map(|stop| sites.site(stop)));
    if depot.is_some() { Ends::Open { start, end } } else { Ends::Closed }
}
