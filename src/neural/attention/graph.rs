//! Runs an attention model's ONNX graph.

use std::path::Path;

use ndarray::{ArrayView5, Axis, Slice};

use super::{Design, Inputs, native};
use crate::neural::binding::tensor;
use crate::neural::{Contract, Model, Models};
use crate::{Options, Result};

/// An attention model in a file, loaded as a solve loads it, to run on the CPU.
pub struct Graph {
    models: Models,
    options: Options,
}

impl Graph {
    /// Nothing is read until the graph runs.
    pub fn new(file: &Path) -> Self {
        Self { models: Models::new(None), options: Options { model: Some(file.into()), ..Options::default() } }
    }

    /// The numbers in each of [`Design::outputs`].
    pub fn outputs(&self, inputs: &Inputs) -> Result<Vec<Vec<f32>>> {
        let model = self.models.open(&self.options)?;
        let Contract::Attention(design) = model.contract else { return Err(model.fault("is not an attention model")) };
        model.outputs(design, inputs, inputs.draws.view(), design.outputs().len())
    }
}

impl Model<'_> {
    /// For each rollout, its first stop and then one for each step.
    ///
    /// On CUDA the graph's loop takes the steps. On the CPU the graph takes none, and the native decoder reads its tables.
    pub(super) fn decode(&self, design: Design, inputs: &Inputs) -> Result<Vec<Vec<u32>>> {
        let routes = if self.is_packed() {
            self.run_packed(inputs, |packers| &packers.tasks, |inputs| self.decode_in_graph(design, inputs))?
        } else {
            self.decode_natively(design, inputs)?
        };
        let stops = inputs.stops.len_of(Axis(2));
        let repeats_none = |(route, &end): (&Vec<u32>, &i64)| {
            let mut is_taken: Vec<bool> =
                (0..stops as i64).map(|stop| stop == end && stop != i64::from(route[0])).collect();
            route
                .iter()
                .all(|&stop| is_taken.get_mut(stop as usize).is_some_and(|taken| !std::mem::replace(taken, true)))
        };
        if !routes.iter().zip(&inputs.ends).all(repeats_none) {
            return Err(self.fault("gave a route that does not visit each stop once"));
        }
        Ok(routes)
    }

    pub(super) fn decode_in_graph(&self, design: Design, inputs: &Inputs) -> Result<Vec<Vec<u32>>> {
        let stops = self.outputs(design, inputs, inputs.draws.view(), 2)?.concat();
        let rollouts = inputs.starts.len();
        Ok((0..rollouts).map(|at| stops[at..].iter().step_by(rollouts).map(|&stop| stop as u32).collect()).collect())
    }

    fn decode_natively(&self, design: Design, inputs: &Inputs) -> Result<Vec<Vec<u32>>> {
        let no_steps = inputs.draws.slice_axis(Axis(0), Slice::from(..0));
        let tables = self.outputs(design, inputs, no_steps, design.outputs().len())?;
        Ok(native::decode(inputs, &tables).into_iter().map(|decoded| decoded.route).collect())
    }

    /// The first `count` outputs, which are finite and of the right size.
    fn outputs(&self, design: Design, inputs: &Inputs, draws: ArrayView5<f32>, count: usize) -> Result<Vec<Vec<f32>>> {
        let ports = &design.outputs()[..count];
        let Inputs { stops, pairs, landscapes, starts, ends, .. } = inputs;
        let [stops, pairs, landscapes] = [stops, pairs, landscapes].map(|array| tensor(array.view().into_dyn()));
        let [starts, ends] = [starts, ends].map(|array| tensor(array.view().into_dyn()));
        let tensors =
            design.inputs().into_iter().zip([stops, pairs, landscapes, starts, ends, tensor(draws.into_dyn())]);
        let outputs = self.run(tensors.filter_map(|(port, tensor)| Some((port?, tensor))), ports)?;
        let ((steps, tasks, _, rollouts, _), stops) = (draws.dim(), inputs.stops.len_of(Axis(2)));
        for (port, output) in ports.iter().zip(&outputs) {
            let length = |&axis: &i64| {
                if axis < 0 { [stops, tasks, rollouts, steps][(-1 - axis) as usize] } else { axis as usize }
            };
            let (given, wanted) = (output.len(), port.shape.iter().map(length).product::<usize>());
            if given != wanted {
                return Err(self.fault(format!("gave {given} numbers as {}, and not {wanted}", port.name)));
            }
            self.check_finite(output)?;
        }
        if outputs[0].iter().any(|first| !(0.0..stops as f32).contains(first)) {
            return Err(self.fault("gave a first stop that does not exist"));
        }
        Ok(outputs)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::{Rollout, Shape, Task};
    use super::*;
    use crate::neural::test_points::uniform;
    use crate::{Method, Rng};

    #[test]
    fn the_native_decoder_takes_the_steps_of_the_graph() {
        let (models, rng) = (Models::new(None), &mut Rng::seed_from_u64(1));
        for (method, shape) in
            [(Method::Am, Shape::Closed), (Method::AmP, Shape::Open), (Method::AmD, Shape::FixedEnds)]
        {
            let model = models.open(&Options { method, ..Options::default() }).unwrap();
            let Contract::Attention(design) = model.contract else { panic!("{method:?} is an attention model") };
            let tasks = [1, 2, 3].map(|seed| Task { points: uniform(61, seed), shape });
            let rollout =
                |at| Rollout { start: Some(if shape == Shape::Closed { at } else { 0 }), sampled: at % 4 > 0 };
            let rollouts: Vec<_> = (0..24).map(rollout).collect();
            let inputs = Inputs::new(design, &tasks, &rollouts).unwrap().with_steps(tasks[0].steps(), &rollouts, rng);
            let routes = model.decode(design, &inputs).unwrap();
            assert_eq!(routes, model.decode_in_graph(design, &inputs).unwrap());
            assert!(routes.chunks(8).any(|routes| routes[0] != routes[1]), "the samples are all greedy");
        }
    }
}
