//! A Rust program on EmbLinkOS: how it starts and ends, and where its memory comes from.
//!
//! The program is a static library for `x86_64-unknown-linux-gnu` that names [`crate::emblink_program!`].
//! It brings its own `memcpy` and kin, touches nothing of Linux, and `embld` turns it into an EMBX image.

pub mod system;

use core::ffi::{CStr, c_char};
use core::ptr::NonNull;

use crate::{fatal, heap};

/// The words or the variables that a program was started with.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Strings(*const *const c_char);

// SAFETY: the strings never change.
unsafe impl Sync for Strings {}

impl Iterator for Strings {
    type Item = &'static CStr;

    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: only the kernel makes these. It passes null, or a null-ended array that lasts.
        unsafe {
            let string = self.0.as_ref().filter(|string| !string.is_null())?;
            self.0 = self.0.add(1);
            Some(CStr::from_ptr(*string))
        }
    }
}

/// The kernel's heap, which grows at its break.
pub struct Break;

// SAFETY: nothing else moves the break, which starts on a page and moves by whole pages.
unsafe impl heap::Source for Break {
    fn grow(size: usize) -> Option<NonNull<u8>> {
        NonNull::new(system::grow_heap(size).ok()?)
    }

    fn exhausted() -> ! {
        fail(fatal::OUT_OF_MEMORY)
    }
}

/// Prints a last line and exits.
pub fn fail(line: &str) -> ! {
    // The status still tells if standard error is gone.
    let _ = system::Descriptor::ERROR.write_all(line.as_bytes());
    system::exit(fatal::STATUS)
}

/// Makes the calling crate a whole program, with an entry point, a heap and a panic handler.
///
/// `$main` takes the words after the program's name and the environment, both as [`Strings`], and gives the exit
/// status. It must not start threads. The panic handler needs a feature named `program` in that crate.
#[macro_export]
macro_rules! emblink_program {
    ($main:path) => {
        #[allow(unsafe_code)]
        const _: () = {
            use $crate::emblink::{Break, Strings, fail, system};

            // SAFETY: the program has one thread.
            #[global_allocator]
            static HEAP: $crate::heap::Heap<Break> = unsafe { $crate::heap::Heap::new() };

            // In a build of the whole workspace, some shared dependency brings `std` and its handler.
            #[cfg(feature = "program")]
            #[panic_handler]
            fn on_panic(panic: &::core::panic::PanicInfo) -> ! {
                fail(&$crate::fatal::panic_line(panic))
            }

            extern "C" fn run(_count: usize, mut words: Strings, environment: Strings) -> ! {
                words.next();
                system::exit($main(words, environment))
            }

            // The kernel passes arguments as to a function, but pushes no return address.
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            extern "C" fn _start() -> ! {
        ::core::arch::naked_asm!("xor ebp, ebp", "call {}", "ud2", sym run)
            }
        };
    };
}
