//! Whether a solve runs the model.

use std::time::Duration;

use crate::circuit::Circuit;
use crate::problem::Costs;
use crate::{Device, Error, ErrorKind, Method, Options, Result};

/// The model's candidates help kicks. Below this many sites crossover takes over, and they matter less.
const FEWEST_SITES_HELPED: u32 = 5000;
/// Inference takes about an eighth of this. In a shorter run, the search alone makes better use of that time.
const TIME_PER_SITE_TO_PAY: Duration = Duration::from_micros(200);

pub(crate) enum ModelUse {
    Never,
    /// `auto` expects the model to win, and does without if it can't run.
    IfItRuns,
    /// The caller asked for it, so it runs or the solve fails.
    Always,
}

impl ModelUse {
    pub fn choose(circuit: &Circuit, options: &Options) -> Result<Self> {
        let needs_model = options.model.is_some() || options.device == Device::Cuda;
        match (options.method, &circuit.problem.costs) {
            (Method::Classic, _) if needs_model => Err(Error::new(
                ErrorKind::Unsupported,
                "the classic method runs no model, and nothing on CUDA; use gcn",
            )),
            (Method::Gcn, _) => Ok(Self::Always),
            (Method::Auto, _) if needs_model => Ok(Self::Always),
            (Method::Auto, Costs::Located(_)) if options.width.is_some() => Ok(Self::Always),
            (Method::Auto, Costs::Located(located)) if is_long_run(circuit, options) && !located.has_depth() => {
                Ok(Self::IfItRuns)
            }
            _ => Ok(Self::Never),
        }
    }
}

fn is_long_run(circuit: &Circuit, options: &Options) -> bool {
    let sites = circuit.site_count();
    let uses_all_its_time = options.improve && options.effort.is_none() && options.stop_at.is_none();
    let has_time = options.time_limit.is_some_and(|limit| limit >= TIME_PER_SITE_TO_PAY * sites);
    sites >= FEWEST_SITES_HELPED && uses_all_its_time && has_time && !circuit.is_restricted()
}
