//! An attention model in libtorch: its routes, and how likely it finds given ones.

use std::cell::RefCell;

use anyhow::Result;
use ndarray::{Array, Dimension};
use rand::SeedableRng;
use rayon::prelude::*;
use tch::{Device, Kind, Tensor};
use tourloom::Rng;
use tourloom::attention::{self, Decoded, Rollout, Shape, Task, WIDTH, roll_out};

use super::{Attention, Decoder, Inputs};
use crate::ops::{AttentionOps, Ops, Torch, Weights};

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub model: Attention,
    pub weights: &'a Weights,
    /// Whether this is a step of training.
    pub learning: bool,
}

/// One encoding of a batch.
pub struct Encoded<'a> {
    ops: Torch<'a>,
    decoder: Decoder<Tensor>,
}

impl Attention {
    /// Untrained weights for this model.
    pub fn weights(self, device: Device, seed: u64) -> Result<Weights> {
        let weights = Weights::new(device, seed);
        Policy { model: self, weights: &weights, learning: false }.encode(&self.sample_inputs()?);
        Ok(weights)
    }

    /// Inputs on which the model asks for all its weights.
    pub fn sample_inputs(self) -> Result<attention::Inputs> {
        let task = Task { points: vec![[0.0; 2]], shape: Shape::Closed };
        self.inputs(&[task], &[Rollout::GREEDY])
    }

    /// [`attention::Inputs::new`], on all the workers.
    pub fn inputs(self, tasks: &[Task], rollouts: &[Rollout]) -> Result<attention::Inputs> {
        let shares = tasks.par_chunks(1).zip(rollouts.par_chunks(rollouts.len() / tasks.len()));
        let parts = shares.map(|(task, rollouts)| attention::Inputs::new(self.design(), task, rollouts));
        Ok(attention::Inputs::join(&parts.collect::<Result<Vec<_>, _>>()?.iter().collect::<Vec<_>>()))
    }
}

impl<'a> Policy<'a> {
    fn ops(self) -> Torch<'a> {
        Torch { weights: self.weights, learning: self.learning }
    }

    fn tensors(self, inputs: &attention::Inputs) -> Inputs<Tensor> {
        let attention::Inputs { stops, pairs, landscapes, starts, ends, draws } = inputs;
        let mut all = [tensor(stops), tensor(pairs), tensor(landscapes), tensor(starts), tensor(ends), tensor(draws)]
            .into_iter()
            .map(|tensor| tensor.to(self.weights.device));
        Inputs::new(self.model.design().inputs().map(|port| port.and(all.next())))
    }

    pub fn encode(self, inputs: &attention::Inputs) -> Encoded<'a> {
        let (ops, Inputs { stops, pairs, landscapes, starts, ends, .. }) = (self.ops(), self.tensors(inputs));
        Encoded { decoder: self.model.decoder(&ops, stops, pairs, landscapes, [starts, ends]), ops }
    }

    /// A tensor for each of the graph's outputs.
    pub fn outputs(self, inputs: &attention::Inputs) -> Vec<Tensor> {
        self.model.outputs(&self.ops(), self.tensors(inputs), Tensor::shallow_clone)
    }

    /// The greedy route through each of `tasks`, which have one size and shape.
    pub fn greedy_routes(self, tasks: &[Task]) -> Result<Vec<Vec<u32>>> {
        let (_guard, rng) = (tch::no_grad_guard(), &mut Rng::seed_from_u64(0));
        let decode = |tasks: &[Task], rollouts: &[Rollout], steps| {
            let inputs = self.model.inputs(tasks, rollouts)?.with_steps(steps, rollouts, rng);
            Ok(self.encode(&inputs).decode(&inputs)?.into_iter().map(|decoded| decoded.route).collect())
        };
        roll_out(self.model.kind, tasks, &vec![Rollout::GREEDY; tasks.len()], || false, decode)
    }

    /// The critic's guess at the cost of each task, from an encoder of its own.
    pub fn criticise(self, inputs: &attention::Inputs) -> Tensor {
        let (ops, Inputs { stops, pairs, .. }) = (self.ops(), self.tensors(inputs));
        let graph = ops.mean(&self.model.encode(&ops, "critic", &stops, pairs.as_ref()));
        ops.affine("critic.value", &ops.relu(&ops.affine("critic.hidden", &graph, [WIDTH; 2])), [WIDTH, 1]).view(-1)
    }
}

/// One step of a rollout's route, counted from 0.
#[derive(Clone, Copy)]
pub struct Step {
    pub rollout: usize,
    pub number: usize,
}

impl Encoded<'_> {
    /// The rollouts of the `inputs` that were encoded.
    pub fn decode(&self, inputs: &attention::Inputs) -> Result<Vec<Decoded>> {
        if self.ops.weights.device.is_cuda() { self.decode_on_device(inputs) } else { self.decode_natively(inputs) }
    }

    /// Steps all rollouts at once. The tables stay where they are, and nothing comes back before the last step.
    fn decode_on_device(&self, inputs: &attention::Inputs) -> Result<Vec<Decoded>> {
        let (Self { ops, decoder }, _guard) = (self, tch::no_grad_guard());
        let draws = tensor(&inputs.draws).to(ops.weights.device);
        let chances = RefCell::new(vec![decoder.starts.ones_like().to_kind(Kind::Float)]);
        let observe =
            |logits: &Tensor, next: &Tensor| chances.borrow_mut().push(ops.softmax(logits).gather(3, next, false));
        let routes = Tensor::cat(&[decoder.starts.unsqueeze(0), decoder.choices(ops, &draws, observe)], 0);
        let chances =
            Tensor::stack(&chances.into_inner(), 0).narrow(0, 1, draws.size()[0]).masked_fill(&draws.lt(0.0), 1.0);

        let steps = inputs.draws.dim().0;
        let by_rollout = |by_step: Tensor| by_step.flatten(1, -1).transpose(0, 1).reshape(-1).to(Device::Cpu);
        let (routes, chances) = (Vec::<i64>::try_from(by_rollout(routes))?, Vec::<f32>::try_from(by_rollout(chances))?);
        let decoded = |(at, route): (usize, &[i64])| Decoded {
            route: route.iter().map(|&stop| stop as u32).collect(),
            probabilities: chances[at * steps..][..steps].to_vec(),
        };
        Ok(routes.chunks(steps + 1).enumerate().map(decoded).collect())
    }

    /// By the library's own decoder, which is faster on the CPU.
    fn decode_natively(&self, inputs: &attention::Inputs) -> Result<Vec<Decoded>> {
        let numbers = |table: &Tensor| Vec::try_from(table.detach().to(Device::Cpu).to_kind(Kind::Float).reshape(-1));
        let tables = self.decoder.outputs(&self.decoder.ends).map(numbers).collect::<Result<Vec<_>, _>>()?;
        Ok(attention::decode(inputs, &tables))
    }

    /// The log-probability of each of `steps` along the rollouts' `routes`, all in one pass.
    ///
    /// The tasks have equal shares of `steps`, in turn.
    pub fn log_probabilities(&self, routes: &[Vec<u32>], steps: &[Step]) -> Result<Tensor> {
        let Self { ops, decoder } = self;
        let ((tasks, _, rollouts, stops), device) = (decoder.scores_by_rollout.size4()?, ops.weights.device);
        let index = |of: &dyn Fn(&Step) -> i64| {
            Tensor::from_slice(&steps.iter().map(of).collect::<Vec<_>>()).view([tasks, 1, -1, 1]).to(device)
        };
        let [current, next] = [0, 1].map(|ahead| index(&|step| routes[step.rollout][step.number + ahead].into()));
        let rollout = index(&|step| step.rollout as i64 % rollouts);

        // Each step becomes a rollout of its own.
        let (same, own) = (Tensor::shallow_clone, |table: &Tensor| ops.rows(table, table.size()[1], &rollout));
        let stepwise = Decoder {
            starts: same(&current),
            ends: own(&decoder.ends),
            scores_by_current: same(&decoder.scores_by_current),
            scores_by_rollout: own(&decoder.scores_by_rollout),
            values: same(&decoder.values),
            pointers: same(&decoder.pointers),
            biases: decoder.biases.as_ref().map(|[current, visited, end]| [same(current), same(visited), own(end)]),
        };
        // A stop is visited if its place in the route is no later than the step, or it is the end.
        let mut places = vec![f32::MAX; routes.len() * stops as usize];
        for (places, route) in places.chunks_mut(stops as usize).zip(routes) {
            route.iter().enumerate().for_each(|(place, &stop)| places[stop as usize] = place as f32);
        }
        let places = own(&Tensor::from_slice(&places).view([tasks, 1, rollouts, stops]).to(device));
        let visited = places.le_tensor(&index(&|step| step.number as i64)).to_kind(Kind::Float);
        let visited = visited.scatter_value(3, &stepwise.ends, 1.0);
        Ok(stepwise.logits(ops, &current, &visited).log_softmax(-1, Kind::Float).gather(3, &next, false).view(-1))
    }
}

fn tensor<T: tch::kind::Element, D: Dimension>(array: &Array<T, D>) -> Tensor {
    let shape: Vec<i64> = array.shape().iter().map(|&length| length as i64).collect();
    Tensor::from_slice(array.as_slice().expect("inputs are laid out in order")).view(&shape[..])
}

#[cfg(test)]
mod tests {
    use tourloom::attention::Hints;

    use super::*;
    use crate::attention::Norm;
    use crate::data::shapes;

    #[test]
    fn both_decoders_and_the_scoring_pass_agree() {
        let model =
            Attention { kind: attention::Kind::Am, hints: Hints::Distances, norm: Norm::Layer, imported: false };
        let (weights, rng) = (model.weights(Device::Cpu, 1).unwrap(), &mut Rng::seed_from_u64(1));
        for (shape, stops) in [(Shape::Closed, 9), (Shape::FixedEnds, 9), (Shape::FixedEnds, 2)] {
            let tasks = [(); 3].map(|()| Task { points: shapes::uniform(rng, stops), shape });
            let rollouts = [false, true].map(|sampled| Rollout { start: Some(0), sampled }).repeat(tasks.len());
            let inputs = model.inputs(&tasks, &rollouts).unwrap().with_steps(tasks[0].steps(), &rollouts, rng);
            let encoded = Policy { model, weights: &weights, learning: false }.encode(&inputs);
            let (native, stepped) =
                (encoded.decode_natively(&inputs).unwrap(), encoded.decode_on_device(&inputs).unwrap());
            let routes: Vec<_> = native.iter().map(|decoded| decoded.route.clone()).collect();
            assert!(stepped.iter().map(|decoded| &decoded.route).eq(&routes));
            let chances = |decoded: &[Decoded]| {
                Tensor::from_slice(&decoded.iter().flat_map(|one| one.probabilities.clone()).collect::<Vec<_>>())
            };
            assert!(chances(&stepped).allclose(&chances(&native), 1e-3, 1e-5, false));

            for number in 0..tasks[0].steps() {
                let sampled = [1, 3, 5].map(|rollout| Step { rollout, number });
                let drawn = Tensor::from_slice(&sampled.map(|step| native[step.rollout].probabilities[number]));
                assert!(
                    encoded.log_probabilities(&routes, &sampled).unwrap().exp().allclose(&drawn, 1e-3, 1e-5, false)
                );
            }
        }
    }
}
