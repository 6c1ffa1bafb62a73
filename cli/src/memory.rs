//! Turns running out of memory, on which Rust aborts, into a refusal like any other.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

/// Each thread keeps freed blocks up to this size, wherever they came from. glibc's `realloc` locks the arena of such a
/// block and takes the next one from it too, so that soon all threads wait for one arena. These are moved by hand.
const MOST_CACHED_BYTES: usize = 1032;

struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: every block is the system allocator's, and no call unwinds.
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
        if layout.size() > MOST_CACHED_BYTES {
            // SAFETY: the caller's promise.
            return or_refuse(unsafe { System.realloc(block, layout, size) }, size);
        }
        // SAFETY: the caller promises that `size` makes a layout, and the two blocks are apart.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
            moved
        }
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
