//! Turns two ways in which a process dies into one-line errors: running out of memory, and writing past the limit
//! on a file's size.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Mutex, OnceLock};

static PROGRAM_NAME: OnceLock<&str> = OnceLock::new();

/// The system's allocator, except that the process ends with status 1 where Rust would abort. No output is touched
/// until all of them are in memory, so the old ones stay whole.
pub struct ExitWhenFull;

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

#[cold]
fn out_of_memory() -> ! {
    // Other threads that run out wait here for the end.
    static SPEAKER: Mutex<()> = Mutex::new(());
    let _turn = SPEAKER.lock();
    for text in [PROGRAM_NAME.get().unwrap_or(&"embcc"), ": error: out of memory\n"] {
        // SAFETY: the call reads only the text.
        unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
    }
    crate::temporary::remove_all();
    // SAFETY: unlike `exit`, this runs nothing that could allocate.
    unsafe { libc::_exit(1) }
}

/// A block this large is a whole file or table, and will be filled. Its page faults would cost more than filling it.
#[inline]
fn in_large_pages(block: *mut u8, size: usize) -> *mut u8 {
    const LARGE_PAGE: usize = 2 << 20;
    if size >= 2 * LARGE_PAGE {
        let skipped = block.addr().wrapping_neg() % LARGE_PAGE;
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies within the block, and the advice changes no contents.
        unsafe {
            libc::madvise(block.add(skipped).cast(), size - skipped, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: each call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for ExitWhenFull {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        in_large_pages(or_exit(unsafe { System.alloc(layout) }), layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        in_large_pages(or_exit(unsafe { System.alloc_zeroed(layout) }), layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

pub(crate) fn prepare(program_name: &'static str) {
    PROGRAM_NAME.get_or_init(|| program_name);
    // SAFETY: ignoring a signal installs no handler. The write then fails, and its temporary file is removed.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    crate::temporary::remove_on_signals();
}
