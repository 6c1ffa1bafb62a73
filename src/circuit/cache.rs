//! Remembers costs that are slow to work out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Slots per site: more miss less and take more memory.
const SLOTS_PER_SITE: usize = 128;
/// 16 MiB.
const MOST_SLOTS: usize = 1 << 20;

/// A direct-mapped cache that threads share without locks.
///
/// A slot holds the value and `key ^ value`, so a torn write reads as a miss (Hyatt and Mann 2002).
pub(super) struct LegCache {
    slots: Vec<[AtomicU64; 2]>,
}

impl LegCache {
    pub fn new(sites: u32) -> Self {
        let count = (sites as usize * SLOTS_PER_SITE).next_power_of_two().min(MOST_SLOTS);
        Self { slots: (0..count).map(|_| Default::default()).collect() }
    }

    pub fn get_or(&self, from: u32, to: u32, work_out: impl FnOnce() -> f64) -> f64 {
        // The complement is never zero, which marks an empty slot.
        let key = !(u64::from(from) << 32 | u64::from(to));
        let index = (from.wrapping_mul(0x9E37_79B1) >> 8).wrapping_add(to) as usize & (self.slots.len() - 1);
        let [value, check] = &self.slots[index];
        let bits = value.load(Relaxed);
        if bits ^ check.load(Relaxed) == key {
            return f64::from_bits(bits);
        }
        let leg = work_out();
        value.store(leg.to_bits(), Relaxed);
        check.store(leg.to_bits() ^ key, Relaxed);
        leg
    }
}
