//! The command-line tools, each a function from words to an exit status.
//!
//! A host's `main` calls one of them. They are separate functions so that a program that calls only a small
//! tool does not carry the compiler.

mod ar;
mod cc;
mod ld;
mod read;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Host, Severity};
use embcc_targets::{TARGETS, Target};

use crate::options::{self, Argument, Key, Tool};
use crate::session::{Failure, Session};

/// Runs `embcc` on the words after the program's name. `default_target` is used unless `--target` or
/// `EMBCC_DEFAULT_TARGET` names another.
pub fn embcc(host: &dyn Host, mut words: Vec<String>, default_target: &'static Target) -> u8 {
    let tool = match words.first().map(String::as_str) {
        Some("ld") => embld,
        Some("ar") => embar,
        Some("read") => embread,
        _ => {
            return run(host, Tool::Compiler, words, |session, arguments| {
                cc::run(session, arguments, default_target)
            });
        }
    };
    tool(host, words.split_off(1))
}

/// Runs `embld`, the linker.
pub fn embld(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Linker, words, ld::run)
}

/// Runs `embar`, the archiver.
pub fn embar(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Archiver, words, ar::run)
}

/// Runs `embread`, the EMBX checker.
pub fn embread(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Reader, words, read::run)
}

fn target(triple: &str) -> Result<&'static Target, Failure> {
    let triples = TARGETS.iter().map(|target| target.triple);
    Target::named(triple).ok_or_else(|| Failure::unknown("target", triple, triples))
}

fn run(
    host: &dyn Host,
    tool: Tool,
    words: Vec<String>,
    body: impl FnOnce(&mut Session, Vec<Argument>) -> Result<(), Failure>,
) -> u8 {
    let mut session = Session::new(host, tool);
    let arguments =
        options::expand_response_files(&mut session, words).and_then(|words| options::parse(tool, words));
    let result = arguments.and_then(|arguments| {
        let has = |wanted| {
            arguments
                .iter()
                .any(|argument| matches!(argument, Argument::Option { key, .. } if *key == wanted))
        };
        if has(Key::Help) {
            session.print(options::help(tool))
        } else if has(Key::Version) {
            session.print(format!("{} (EmbCC) {}\n", tool.name(), env!("CARGO_PKG_VERSION")))
        } else {
            body(&mut session, arguments)
        }
    });
    let Err(failure) = result else { return 0 };
    if let Failure::Usage(text) | Failure::Unreadable(text) | Failure::Error(text) = &failure {
        session.report_line(Severity::Error, text);
    }
    match (tool, failure) {
        (Tool::Compiler, _) => 1,
        (_, Failure::Usage(_)) | (Tool::Reader, Failure::Unreadable(_)) => 2,
        _ => 1,
    }
}
