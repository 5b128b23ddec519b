//! `embcc.wasm`: `embcc-bridge` with a heap in the module's own memory.
//!
//! The module exports `embcc_main` and its memory. `embcc.mjs` serves its imports under Node, and
//! `selfhost/bootstrap.c` does once it has been translated to C.

#![no_std]
#![cfg(target_arch = "wasm32")]
#![allow(unsafe_code)]

use core::arch::wasm32;
use core::ptr::{self, NonNull};

use embcc_rt::heap::{Heap, Source};

const PAGE_SIZE: usize = 64 << 10;

struct Pages;

// SAFETY: new pages are aligned, and nothing else in the module grows its memory.
unsafe impl Source for Pages {
    fn grow(size: usize) -> Option<NonNull<u8>> {
        // Failure is the largest number, so it overflows.
        let start = wasm32::memory_grow(0, size.div_ceil(PAGE_SIZE)).checked_mul(PAGE_SIZE)?;
        NonNull::new(ptr::with_exposed_provenance_mut(start))
    }

    fn exhausted() -> ! {
        embcc_bridge::out_of_memory()
    }
}

// SAFETY: the module has one thread.
#[global_allocator]
static HEAP: Heap<Pages> = unsafe { Heap::new() };

#[unsafe(no_mangle)]
extern "C" fn embcc_main() -> i32 {
    embcc_bridge::run().into()
}

#[cfg(feature = "program")]
#[panic_handler]
fn panic(panic: &core::panic::PanicInfo) -> ! {
    embcc_bridge::panicked(panic)
}
