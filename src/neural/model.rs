//! The contract between the library and a model, for programs that train one.
//!
//! A graph network is an ONNX model with the [`METADATA`], the three inputs of [`Inputs`] and one output, [`LOGITS`].

use std::path::Path;

use ndarray::ArrayView;

use super::binding::tensor;
use super::features::Features;
use super::packer::Packable;
use super::sessions::{Model, Models};
use crate::{Method, Options, Result};

/// The edges out of each stop.
pub const NEIGHBOURS: usize = 10;
/// The numbers that describe each edge.
pub const EDGE_FEATURES: usize = 28;
/// How many of them, at the end, come from persistence.
pub const PERSISTENCE_FEATURES: usize = 8;

/// About how much memory a run of the shipped network takes for each edge.
const BYTES_PER_EDGE: usize = 1000;

/// The keys and values that a model's metadata must hold.
pub const METADATA: [(&str, &str); 3] =
    [("tourloom.kind", "gcn"), ("tourloom.format_version", "1"), ("tourloom.feature_version", "2")];

/// The name and shape of a model's input or output.
#[derive(Clone, Copy, Debug)]
pub struct Port {
    /// Its name in the ONNX graph.
    pub name: &'static str,
    /// Whether it holds 64-bit integers, and not 32-bit floats.
    pub is_index: bool,
    /// Its shape, where a negative number is one of the [`AXES`](Self::AXES).
    pub shape: &'static [i64],
}

impl Port {
    /// The names of the axes whose lengths vary, from -1 down.
    pub const AXES: [&str; 6] = ["stops", "tasks", "rollouts", "steps", "stop_features", "pair_features"];
}

/// The ports of [`Inputs::features`], [`Inputs::neighbours`] and [`Inputs::reverse`].
pub const INPUTS: [Port; 3] = [
    Port { name: "features", is_index: false, shape: &[-1, NEIGHBOURS as i64, EDGE_FEATURES as i64] },
    Port { name: "neighbours", is_index: true, shape: &[-1, NEIGHBOURS as i64] },
    Port { name: "reverse", is_index: true, shape: &[-1, NEIGHBOURS as i64] },
];
/// For each edge, the log-odds that it is in the shortest tour.
pub const LOGITS: Port = Port { name: "logits", is_index: false, shape: &[-1, NEIGHBOURS as i64, 1] };

/// The sparse graph of one or more problems, with [`NEIGHBOURS`] edges for each stop in turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// [`EDGE_FEATURES`] numbers for each edge. Units, offset and orientation of the stops do not affect them.
    pub features: Vec<f32>,
    /// The stop that each edge leads to. An edge from a stop to itself is padding.
    pub neighbours: Vec<i64>,
    /// The edge that leads back, or the edge itself where there is none.
    pub reverse: Vec<i64>,
}

impl Inputs {
    /// The graph of `points`.
    ///
    /// # Panics
    /// It may, if [`Problem::from_points`](crate::Problem::from_points) refuses the points.
    pub fn new(points: &[[f64; 2]]) -> Self {
        let stops: Vec<u32> = (0..points.len() as u32).collect();
        Features::new(points, &|| false).expect("nothing interrupts it").inputs(&stops, |stop| Some(stop as usize))
    }

    /// The number of stops.
    pub fn stop_count(&self) -> usize {
        self.neighbours.len() / NEIGHBOURS
    }

    /// Adds another problem's graph, with no edge between the two.
    pub fn append(&mut self, other: &Self) {
        let (stops, edges) = (self.stop_count() as i64, self.neighbours.len() as i64);
        self.features.extend(&other.features);
        self.neighbours.extend(other.neighbours.iter().map(|stop| stop + stops));
        self.reverse.extend(other.reverse.iter().map(|edge| edge + edges));
    }
}

/// Loads the ONNX model in `file` as a solve does, and gives its [`LOGITS`] for `inputs` on the CPU.
pub fn logits(file: &Path, inputs: &Inputs) -> Result<Vec<f32>> {
    let options = Options { method: Method::Gcn, model: Some(file.into()), ..Options::default() };
    Models::new(None).open(&options)?.logits(inputs)
}

impl Packable for Inputs {
    type Output = f32;

    fn bytes(&self) -> usize {
        BYTES_PER_EDGE * self.neighbours.len()
    }

    fn can_join(&self, _: &Self) -> bool {
        true
    }

    fn join(parts: &[&Self]) -> Self {
        let mut joined = Self::default();
        parts.iter().for_each(|part| joined.append(part));
        joined
    }

    fn output_count(&self) -> usize {
        self.neighbours.len()
    }
}

impl Model<'_> {
    /// The graph network's finite log-odds for each edge of `inputs`.
    pub(super) fn logits(&self, inputs: &Inputs) -> Result<Vec<f32>> {
        let logits = self.run_packed(inputs, |packers| &packers.graphs, |inputs| self.run_network(inputs))?;
        self.check_finite(&logits).map(|()| logits)
    }

    fn run_network(&self, inputs: &Inputs) -> Result<Vec<f32>> {
        let (edges, whole) = ([inputs.stop_count(), NEIGHBOURS], "inputs have a value for each edge");
        let indices = |indices| tensor(ArrayView::from_shape(&edges[..], indices).expect(whole));
        let features = ArrayView::from_shape(&[edges[0], edges[1], EDGE_FEATURES][..], &inputs.features).expect(whole);
        let tensors = [tensor(features), indices(&inputs.neighbours), indices(&inputs.reverse)];
        let logits = self.run(INPUTS.into_iter().zip(tensors), &[LOGITS])?.swap_remove(0);
        let (given, edges) = (logits.len(), inputs.output_count());
        if given != edges {
            return Err(self.fault(format!("gave {given} numbers for {edges} edges")));
        }
        Ok(logits)
    }
}
