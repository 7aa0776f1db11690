//! Stops a runaway allocation before it slows the whole machine, on every system alike.
//!
//! This guards against accidents. It is no barrier to code that means harm.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::wire::{MEMORY_LIMIT_MB, OUT_OF_MEMORY};

static HELD: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator, with a limit on the total.
pub struct Capped;

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let before = HELD.fetch_add(layout.size(), Relaxed);
        if before.saturating_add(layout.size()) > MEMORY_LIMIT_MB << 20 {
            // Exiting may itself allocate.
            HELD.fetch_sub(layout.size(), Relaxed);
            std::process::exit(OUT_OF_MEMORY);
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}
