//! Runs the network over a problem piece by piece, so that its memory does not grow with the problem.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;

use super::beam;
use super::features::Features;
use super::heat_map::HeatMap;
use super::model::{Inputs, NEIGHBOURS};
use super::sessions::Model;
use crate::error::check_memory;
use crate::{Error, ErrorKind, Options, Result};

/// The most stops in a tile. Larger tiles spend less on halos, but fall out of cache and delay an interruption.
const TILE_STOPS: usize = 2048;
/// How many edges beyond a tile the network sees. More is truer to an untiled run, and slower.
const HALO_HOPS: usize = 2;
/// The most tiles in progress at once, which bounds memory.
const MAX_WORKERS: usize = 16;
/// The peak memory of a heat map beside that of its tiles, with a margin.
const PEAK_BYTES_PER_STOP: usize = 768;
/// The memory of a tile's inputs and of the runtime's copy of them, with room for its halo.
const INPUT_BYTES_PER_STOP: usize = 8000;

impl Model<'_> {
    /// The network's opinion of the edges near each of `points`, which are in Hilbert order. `None` once `interrupted`.
    pub fn heat_map(
        &self,
        points: &[[f64; 2]],
        options: &Options,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<HeatMap>> {
        // The beam would refuse too, but only after the network has run.
        beam::check_memory(points.len(), options.width.unwrap_or(1))?;
        check_memory(points.len(), PEAK_BYTES_PER_STOP)?;
        let Some(features) = Features::new(points, interrupted) else { return Ok(None) };
        let probabilities = self.probabilities(&features, options.threads, interrupted)?;
        Ok(probabilities.and_then(|probabilities| HeatMap::new(&features.graph, &probabilities, interrupted)))
    }

    /// For each place in each stop's row.
    fn probabilities(
        &self,
        features: &Features,
        threads: usize,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<[f32; NEIGHBOURS]>>> {
        let mut probabilities = vec![[0.0; NEIGHBOURS]; features.graph.rows.len()];
        let tile_count = probabilities.len().div_ceil(TILE_STOPS);
        let tile_stops = probabilities.len().div_ceil(tile_count);
        let tiles = Mutex::new(probabilities.chunks_mut(tile_stops).enumerate());
        let next_tile = || tiles.lock().unwrap_or_else(PoisonError::into_inner).next();
        let stopped = AtomicBool::new(false);
        let work = |interrupted: &dyn Fn() -> bool| {
            while let Some((tile, rows)) = next_tile() {
                if stopped.load(Ordering::Relaxed) || interrupted() {
                    stopped.store(true, Ordering::Relaxed);
                    break;
                }
                let logits = check_memory(rows.len(), INPUT_BYTES_PER_STOP)
                    .and_then(|()| {
                        self.logits(&tile_inputs(features, tile * tile_stops..tile * tile_stops + rows.len()))
                    })
                    .inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
                for (probability, logit) in rows.as_flattened_mut().iter_mut().zip(logits) {
                    *probability = 1.0 / (1.0 + (-logit).exp());
                }
            }
            Ok(())
        };
        thread::scope(|scope| {
            let helpers = 1..threads.min(tile_count).min(MAX_WORKERS);
            // A helper that cannot be started leaves its tiles to the others.
            let helpers: Vec<_> =
                helpers.map_while(|_| thread::Builder::new().spawn_scoped(scope, || work(&|| false)).ok()).collect();
            let own = work(interrupted);
            let crashed = |_| Err(Error::new(ErrorKind::Runtime, "a thread that ran the model panicked"));
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(crashed)).fold(own, Result::and)
        })?;
        Ok((!stopped.into_inner()).then_some(probabilities))
    }
}

/// The graph of the stops in `tile`, which come first, and of their halo.
fn tile_inputs(features: &Features, tile: Range<usize>) -> Inputs {
    let mut stops: Vec<u32> = (tile.start as u32..tile.end as u32).collect();
    let mut halo = FxHashMap::default();
    let mut expanded = 0;
    for _ in 0..HALO_HOPS {
        for at in std::mem::replace(&mut expanded, stops.len())..stops.len() {
            for other in features.graph.rows[stops[at] as usize].stops {
                if !tile.contains(&(other as usize))
                    && let Entry::Vacant(entry) = halo.entry(other)
                {
                    entry.insert(stops.len());
                    stops.push(other);
                }
            }
        }
    }
    features.inputs(&stops, |stop| {
        if tile.contains(&(stop as usize)) { Some(stop as usize - tile.start) } else { halo.get(&stop).copied() }
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::neural::Models;
    use crate::neural::neighbourhood::Neighbourhood;
    use crate::neural::test_points::{awkward, uniform};

    fn heat_map(points: &[[f64; 2]], threads: usize, interrupted: &dyn Fn() -> bool) -> Option<HeatMap> {
        let options = Options { threads, ..Options::default() };
        Models::new(None).open(&options).unwrap().heat_map(points, &options, interrupted).unwrap()
    }

    #[test]
    fn awkward_points_get_symmetric_sorted_probabilities() {
        for points in awkward() {
            let heat = heat_map(&points, 1, &|| false).unwrap();
            for stop in 0..points.len() as u32 {
                let edges: Vec<_> = heat.edges(stop).collect();
                assert!(edges.len() >= NEIGHBOURS.min(points.len() - 1));
                assert!(edges.is_sorted_by(|a, b| a.1 >= b.1));
                for (other, probability) in edges {
                    assert!(other != stop && (0.0..=1.0).contains(&probability));
                    assert_eq!(heat.edges(other).filter(|&edge| edge == (stop, probability)).count(), 1);
                }
            }
        }
    }

    #[test]
    fn tiles_agree_with_one_run_whatever_the_threads() {
        let points = uniform(2 * TILE_STOPS + 1, 5);
        let tiled = heat_map(&points, 1, &|| false).unwrap();
        assert!(tiled == heat_map(&points, 3, &|| false).unwrap());

        let logits = Models::new(None).open(&Options::default()).unwrap().logits(&Inputs::new(&points)).unwrap();
        let probabilities: Vec<f32> = logits.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect();
        let graph = Neighbourhood::new(&points, &|| false).unwrap();
        let whole = HeatMap::new(&graph, probabilities.as_chunks().0, &|| false).unwrap();
        let stops = 0..points.len() as u32;
        let pairs = stops.flat_map(|stop| tiled.edges(stop).zip(whole.edges(stop)));
        let mean_error = pairs.map(|(a, b)| (a.1 - b.1).abs()).sum::<f32>() / (points.len() * NEIGHBOURS) as f32;
        assert!(mean_error < 1e-3, "{mean_error}");
    }

    #[test]
    fn an_interruption_at_any_moment_ends_the_work_at_once() {
        let (points, looks) = (uniform(TILE_STOPS + 1, 6), Cell::new(0));
        let stopped_at = |last| {
            looks.set(0);
            heat_map(&points, 1, &|| looks.replace(looks.get() + 1) == last).is_none()
        };
        assert!(!stopped_at(usize::MAX));
        let all = looks.get();
        assert!(all > 36, "it looks at each step of the ascent, and twice in each other stage, not {all} times");
        for last in (0..4).chain(all - 7..all) {
            assert!(stopped_at(last) && looks.get() == last + 1);
        }
    }
}
