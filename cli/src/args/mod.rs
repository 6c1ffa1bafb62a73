//! The flags that several commands share, and those of `solve`.

mod device;
mod limit;
mod search;
mod solve;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

pub use device::DeviceArgs;
pub use limit::{LimitArgs, PerStop};
pub use search::{SearchArgs, all_cores, method};
pub use solve::{Leg, SolveArgs};

use crate::files::csv::DecimalMark;

const ROUTE: &str = "Route";
pub const SEARCH: &str = "Search";
const MODEL: &str = "Model";
pub const FILES: &str = "Input and output";

// How to read a CSV. A doc comment here would replace the description of each command that has these flags.
#[derive(Args, Clone, Copy)]
pub struct TableArgs {
    /// The CSV is a square cost matrix; row = from, column = to
    #[arg(long, help_heading = FILES)]
    pub matrix: bool,
    /// The CSV's decimal mark, for a file in which 1,234 could mean either
    #[arg(long, value_name = "MARK", help_heading = FILES)]
    pub decimal: Option<DecimalMark>,
}

/// Parses one of `choices` by its name in the library.
pub fn named<T>(choices: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().copied().map(name))
        .try_map(move |text| choices.iter().copied().find(|&choice| name(choice) == text).ok_or("unknown name"))
}
