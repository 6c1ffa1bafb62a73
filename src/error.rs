//! Why a call was refused.

use std::fmt;

/// The result of every call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// The class of an [`Error`], for callers that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A value, an option or the content of a file is wrong.
    InvalidInput,
    /// A file could not be read.
    Io,
    /// The input is past a stated limit, or does not fit in memory.
    TooLarge,
    /// The input is sound, but the method asked for cannot serve it.
    Unsupported,
    /// It is certain that no route obeys the constraints.
    Infeasible,
    /// No route that obeys the constraints was found, though one may exist.
    NoRouteFound,
    /// The model is corrupt, or not one that this version runs.
    Model,
    /// ONNX Runtime is missing or failed, or a thread could not be started.
    Runtime,
    /// The device asked for cannot be used.
    Device,
    /// Work that has no partial result was cancelled, or ran out of time.
    Interrupted,
}

/// A refusal, with a message that names the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    /// Holds one `{stop}` for each entry of `stops`, so that callers can name stops their own way.
    message: String,
    stops: Vec<usize>,
    needed: Option<f64>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), stops: Vec::new(), needed: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// For a problem that is certain to have no route. Callers look for the word that the message begins with.
    pub(crate) fn infeasible(cause: &str) -> Self {
        Self::new(ErrorKind::Infeasible, format!("infeasible: {cause}"))
    }

    /// Says which stops the `{stop}` marks in the message stand for.
    pub(crate) fn about(self, stops: impl Into<Vec<usize>>) -> Self {
        Self { stops: stops.into(), ..self }
    }

    /// Ends the message with the range or budget that is needed.
    pub(crate) fn needing(self, cost: f64) -> Self {
        Self { message: format!("{} {cost}", self.message), needed: Some(cost), ..self }
    }

    /// The range or budget that is needed, if the one given is too small. The message ends with this number.
    pub fn needed(&self) -> Option<f64> {
        self.needed
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The stops that the message mentions, in its order.
    pub fn stops(&self) -> &[usize] {
        &self.stops
    }

    /// The message, with each stop written by `name`. `Display` writes `stop 0`, `stop 1` and so on.
    pub fn describe(&self, name: impl Fn(usize) -> String) -> String {
        let mut parts = self.message.splitn(self.stops.len() + 1, "{stop}");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (&stop, part) in self.stops.iter().zip(parts) {
            text += &name(stop);
            text += part;
        }
        text
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(|stop| format!("stop {stop}")))
    }
}

/// An empty vector with room for `count` items, or a refusal where a plain allocation would abort.
pub(crate) fn try_with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(count).map_err(|_| out_of_memory::<T>(count))?;
    Ok(buffer)
}

/// Refuses work that takes `bytes_each` for `count` items, if that much cannot be allocated now.
pub(crate) fn check_memory(count: usize, bytes_each: usize) -> Result<()> {
    // The compiler would drop an allocation that nothing uses.
    try_with_capacity::<u8>(count.saturating_mul(bytes_each)).map(|room| drop(std::hint::black_box(room)))
}

/// `count` copies of `value`, or a refusal.
pub(crate) fn try_filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    try_collect(std::iter::repeat_n(value, count))
}

/// All the `items`, or a refusal.
pub(crate) fn try_collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut buffer = try_with_capacity(items.len())?;
    buffer.extend(items);
    Ok(buffer)
}

/// Adds `item`, or refuses.
pub(crate) fn try_push<T>(buffer: &mut Vec<T>, item: T) -> Result<()> {
    buffer.try_reserve(1).map_err(|_| out_of_memory::<T>(2 * buffer.len()))?;
    buffer.push(item);
    Ok(())
}

pub(crate) fn out_of_memory<T>(count: usize) -> Error {
    let mebibytes = count.saturating_mul(size_of::<T>()).div_ceil(1 << 20);
    Error::new(ErrorKind::TooLarge, format!("not enough memory: {mebibytes} MiB are needed"))
}
