//! `embcc-iso`: EmbCC for any system that has an ISO C library.
//!
//! This crate is built as a static library and linked with `system.c`, which holds `main` and serves the
//! [bridge](embcc_bridge). That half is C because `errno`, `stdout` and `time_t` have no binary interface.

#![no_std]
#![allow(unsafe_code)]

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::c_int;

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut u8;
    safe fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    fn realloc(block: *mut u8, size: usize) -> *mut u8;
    fn free(block: *mut u8);
    fn memcmp(left: *const u8, right: *const u8, size: usize) -> c_int;
}

/// The C library's heap.
struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

/// `malloc` aligns for any type of C that would fit in the block.
fn malloc_aligns(size: usize, alignment: usize) -> bool {
    alignment <= size.min(2 * size_of::<usize>())
}

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { embcc_bridge::out_of_memory() } else { block }
}

// SAFETY: every block comes from the C library, with at least the size and the alignment asked for.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(if malloc_aligns(layout.size(), layout.align()) {
            malloc(layout.size())
        } else {
            let alignment = layout.align().max(size_of::<usize>());
            aligned_alloc(alignment, layout.size().next_multiple_of(alignment))
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block, and for the new size at the old alignment.
        unsafe {
            if malloc_aligns(size, layout.align()) {
                return or_exit(realloc(block, size));
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            free(block);
            moved
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn embcc_main() -> c_int {
    embcc_bridge::run().into()
}

#[cfg(feature = "program")]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    embcc_bridge::panicked(info)
}

/// LLVM calls this in place of `memcmp`, and ISO C lacks it.
#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const u8, right: *const u8, size: usize) -> c_int {
    unsafe { memcmp(left, right, size) }
}

/// Rust's prebuilt `alloc` names these two, though nothing ever unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[unsafe(export_name = "_Unwind_Resume")]
extern "C" fn resume_unwinding() -> ! {
    unreachable!("nothing unwinds")
}
