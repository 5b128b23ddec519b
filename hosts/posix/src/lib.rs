//! EmbCC for Linux and macOS: the [`Host`](embcc_base::Host) on Rust's standard library, and what the
//! programs' `main` functions share.

mod console;
mod files;
mod host;
mod links;
mod process;
mod run;

use std::env::consts::{ARCH, OS};
use std::process::ExitCode;

use embcc_base::{Host, StandardStream};
use embcc_driver::Target;
pub use host::PosixHost;
pub use links::install_links;
pub use process::ExitWhenFull;
pub use run::run;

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
            let message = format!("{name}: error: the argument {word:?} is not valid UTF-8\n");
            // With standard error gone, the status is all that can be said.
            drop(PosixHost.output(StandardStream::Error).write_all(message.as_bytes()));
            usage_status
        }
    })
}
