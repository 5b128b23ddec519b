//! EmbCC for Linux and macOS: the [`Host`] on Rust's standard library, and what the
//! programs' `main` functions share.

mod child;
mod console;
mod files;
mod host;
mod links;
mod lock;
mod process;
mod run;
mod temporary;

use std::env::consts::{ARCH, OS};
use std::io::{self, Write};
use std::process::ExitCode;

use embcc_base::Host;
use embcc_driver::Target;
pub use host::PosixHost;
pub use links::install_links;
pub use process::ExitWhenFull;
pub use run::run;

/// What a shell adds to the number of a signal, to make a status of it.
const SIGNAL_BASE: i32 = 128;

/// The machine in use where EmbCC can link for it, else bare x86-64.
pub fn default_target() -> &'static Target {
    Target::default_on(&format!("{ARCH}-{OS}"))
}

/// Runs `tool` on the process's arguments. `usage_status` is how the tool exits on a bad command line.
pub fn main(
    name: &'static str,
    usage_status: u8,
    tool: impl FnOnce(&dyn Host, Vec<String>) -> u8,
) -> ExitCode {
    process::prepare(name);
    let words: Result<_, _> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    ExitCode::from(match words {
        Ok(words) => tool(&PosixHost, words),
        Err(word) => {
            complain_as(name, &format!("the argument {word:?} is not valid UTF-8"));
            usage_status
        }
    })
}

fn complain(text: &str) {
    complain_as("embcc", text);
}

fn complain_as(name: &str, text: &str) {
    // With standard error gone, the status is all that can be said.
    drop(writeln!(io::stderr(), "{name}: error: {text}"));
}
