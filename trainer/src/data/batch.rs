//! Labelled problems joined into one graph.

use tourloom::model::{Inputs, NEIGHBOURS};

use super::Instance;

#[derive(Default)]
pub struct Batch {
    pub inputs: Inputs,
    /// For each edge, 1 if it is in the tour and 0 if not.
    pub in_tour: Vec<f32>,
    /// For each edge, 0 if it is padding and 1 if not.
    pub is_real: Vec<f32>,
}

impl Batch {
    /// Takes from `instances` until it has `stops` stops, or they run out.
    pub fn fill<'a>(instances: &mut impl Iterator<Item = &'a Instance>, stops: usize) -> Self {
        let mut batch = Self::default();
        while batch.inputs.stop_count() < stops
            && let Some(instance) = instances.next()
        {
            batch.push(instance);
        }
        batch
    }

    fn push(&mut self, Instance { points, tour }: &Instance) {
        let inputs = Inputs::new(points);
        let mut next = vec![0; tour.len()];
        for (&stop, &after) in tour.iter().zip(tour.iter().cycle().skip(1)) {
            next[stop as usize] = after as usize;
        }
        for (edge, &to) in inputs.neighbours.iter().enumerate() {
            let (from, to) = (edge / NEIGHBOURS, to as usize);
            self.in_tour.push(f32::from(from != to && (next[from] == to || next[to] == from)));
            self.is_real.push(f32::from(from != to));
        }
        self.inputs.append(&inputs);
    }
}
