//! The allocator. Running out of memory is an error like any other, and not a crash.
//!
//! The libraries refuse what is past their limits, but a cap such as `ulimit -v` can be lower than
//! any of those. Rust would then abort, and leave the drafts behind.
#![allow(unsafe_code, reason = "stable Rust has no hook for a failed allocation")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{process, thread};

use crate::output;

struct Explaining;

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

/// Nothing here allocates, short of a draft with a very long path.
#[cold]
fn give_up(bytes: usize) {
    static GIVEN_UP: AtomicBool = AtomicBool::new(false);
    if GIVEN_UP.swap(true, Relaxed) {
        // Leave the first to fail time to end the process.
        return thread::sleep(Duration::from_secs(1));
    }
    let _ = writeln!(
        io::stderr(),
        "error: out of memory, with {bytes} more bytes wanted; use a smaller input or a narrower \
         query (a higher minimum support, a maximum length), or allow more memory"
    );
    output::clear_drafts();
    process::exit(2);
}

#[inline]
fn checked(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        give_up(bytes);
    }
    #[cfg(target_os = "linux")]
    if bytes >= 4 << 20 && !block.is_null() {
        prefer_huge_pages(block, bytes);
    }
    block
}

/// Faults on small pages take a quarter of the time that a large file does, and many systems give
/// huge ones only on request.
#[cfg(target_os = "linux")]
#[cold]
fn prefer_huge_pages(block: *mut u8, bytes: usize) {
    let before = block.addr() % 4096;
    // SAFETY: this advice changes no contents, and a refusal is harmless.
    unsafe {
        libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE)
    };
}

// SAFETY: every call goes to `System` with the caller's own arguments, and its result comes back
// unchanged. Nothing unwinds.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is that of `System`.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above, and `System` gave out the block.
        checked(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above, and `System` gave out the block.
        unsafe { System.dealloc(block, layout) }
    }
}
