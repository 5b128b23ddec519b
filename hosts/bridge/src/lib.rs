//! EmbCC on a handful of imported functions, which `imports.h` declares.
//!
//! The ISO C host and the WebAssembly host are both this crate with a heap. What serves the imports may be C,
//! JavaScript or anything else.

#![no_std]
#![allow(unsafe_code)]

extern crate alloc;

mod host;
mod imports;

use alloc::string::String;
use core::panic::PanicInfo;

use embcc_driver::{Target, tools};
use embcc_rt::fatal;

/// Runs `embcc` on the command line, and returns its exit status.
pub fn run() -> u8 {
    let words = (0..).map_while(imports::argument).map(|word| {
        String::from_utf8(word).unwrap_or_else(|error| {
            let word = error.as_bytes().escape_ascii();
            fail(&fatal::line(format_args!("the argument \"{word}\" is not valid UTF-8")))
        })
    });
    let target = Target::default_on(&imports::machine().unwrap_or_default());
    tools::embcc(&host::BridgeHost::default(), words.collect(), target)
}

/// What the heap calls when it cannot grow.
pub fn out_of_memory() -> ! {
    fail(fatal::OUT_OF_MEMORY)
}

/// What the panic handler calls.
pub fn panicked(panic: &PanicInfo) -> ! {
    fail(&fatal::panic_line(panic))
}

fn fail(line: &str) -> ! {
    imports::exit_with(line.as_bytes(), fatal::STATUS)
}
