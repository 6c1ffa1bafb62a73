//! The stops that each of the beam's routes has visited.

use crate::Result;
use crate::error::try_with_capacity;

/// Bit sets of one size, in numbered slots that are used again once released.
pub(super) struct VisitedSets {
    words_per_set: usize,
    words: Vec<u64>,
    free: Vec<u32>,
}

impl VisitedSets {
    /// Room for `slots` sets of `count` stops. Slot 0 holds the empty set.
    pub fn new(count: usize, slots: usize) -> Result<Self> {
        let words_per_set = count / 64 + 1;
        let mut words = try_with_capacity(words_per_set * slots)?;
        words.resize(words_per_set - 1, 0);
        // The bits past the last stop count as visited.
        words.push(u64::MAX << (count % 64));
        Ok(Self { words_per_set, words, free: Vec::new() })
    }

    pub fn get(&self, slot: u32) -> Visited<'_> {
        Visited(&self.words[slot as usize * self.words_per_set..][..self.words_per_set])
    }

    pub fn insert(&mut self, slot: u32, stop: u32) {
        self.words[slot as usize * self.words_per_set + stop as usize / 64] |= 1 << (stop % 64);
    }

    /// A new slot with the same stops as `slot`.
    pub fn duplicate(&mut self, slot: u32) -> u32 {
        let source = slot as usize * self.words_per_set..(slot as usize + 1) * self.words_per_set;
        if let Some(copy) = self.free.pop() {
            self.words.copy_within(source, copy as usize * self.words_per_set);
            return copy;
        }
        self.words.extend_from_within(source);
        (self.words.len() / self.words_per_set - 1) as u32
    }

    pub fn release(&mut self, slot: u32) {
        self.free.push(slot);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Visited<'a>(&'a [u64]);

impl Visited<'_> {
    pub fn contains(self, stop: u32) -> bool {
        self.0[stop as usize / 64] >> (stop % 64) & 1 == 1
    }

    /// Up to `count` unvisited stops on each side of `stop`, the nearest by number.
    pub fn unvisited_around(self, stop: u32, count: usize) -> impl Iterator<Item = u32> {
        let unvisited = move |word: usize| {
            let bits = 0..if self.0[word] == u64::MAX { 0 } else { 64 };
            bits.map(move |bit| word as u32 * 64 + bit).filter(move |&other| !self.contains(other))
        };
        let own = stop as usize / 64;
        let below = (0..=own).flat_map(unvisited).rev().filter(move |&other| other < stop);
        let above = (own..self.0.len()).flat_map(unvisited).filter(move |&other| other > stop);
        below.take(count).chain(above.take(count))
    }
}
