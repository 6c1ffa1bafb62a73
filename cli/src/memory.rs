//! Turns running out of memory, on which Rust aborts, into a refusal like any other.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: each call is passed on to the system's allocator as it came, and none unwinds.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        or_refuse(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        or_refuse(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        or_refuse(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

fn or_refuse(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() { refuse(size) } else { block }
}

/// Allocates nothing.
#[cold]
fn refuse(size: usize) -> ! {
    _ = writeln!(io::stderr(), "error: not enough memory: another {} MiB are needed", size.div_ceil(1 << 20));
    signal_hook::low_level::exit(1)
}
