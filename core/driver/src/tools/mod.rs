//! The command-line tools, each a function from words to an exit status.
//!
//! A host's `main` calls one of them. They are separate functions so that a program that calls only a small
//! tool does not carry the compiler.

mod ar;
mod assemble;
mod cc;
mod dbg;
mod doctor;
mod explain;
mod images;
mod ld;
mod map;
mod names;
mod pack;
mod read;
mod run;
mod stack;
mod utilities;
mod values;

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Host;
use embcc_targets::{Board, Target};

pub use embcc_targets::USUAL_PREFIXES;

pub use self::names::{gnu_names, own_names, words_under_name};
pub(crate) use self::run::Body;
use self::run::{run, run_for};
pub(crate) use self::values::add_prefix;
use self::values::{choose, number};
use crate::options::Tool;
use crate::record;
use crate::session::Session;

/// Runs `embcc` on the words after the program's name. `default_target` is used unless `--target` or
/// `EMBCC_DEFAULT_TARGET` names another.
pub fn embcc(host: &dyn Host, words: Vec<String>, default_target: &'static Target) -> u8 {
    let rest = |mut words: Vec<String>| words.split_off(1);
    match words.first().map_or("", String::as_str) {
        "ld" => embld(host, rest(words)),
        "as" => embas(host, rest(words)),
        "ar" => embar(host, rest(words)),
        "read" => embread(host, rest(words)),
        "pack" => embpack(host, rest(words)),
        "map" => embmap(host, rest(words)),
        "dbg" => embdbg(host, rest(words)),
        "nm" => run(host, Tool::Lister, rest(words), &mut utilities::list::names),
        "size" => run(host, Tool::Sizer, rest(words), &mut utilities::list::sizes),
        "objcopy" => run(host, Tool::Copier, rest(words), &mut utilities::copy::copy),
        "strip" => run(host, Tool::Stripper, rest(words), &mut utilities::copy::strip),
        "objdump" => run(host, Tool::Dumper, rest(words), &mut utilities::dump::dump),
        "ranlib" => ranlib(host, rest(words)),
        "verify" => verify(host, rest(words), default_target),
        "sysroot" => run(host, Tool::Compiler, rest(words), &mut |session, arguments| {
            cc::sysroot::run(session, arguments, default_target)
        }),
        _ => run_for(host, Tool::Compiler, Some(default_target), words, &mut |session, arguments| {
            cc::run(session, arguments, default_target)
        }),
    }
}

/// A program that is ready to be started.
#[non_exhaustive]
pub struct Runnable {
    /// The executable file.
    pub image: Vec<u8>,
    /// What it was built for.
    pub target: &'static Target,
    /// The board whose emulator it needs.
    pub board: Option<&'static Board>,
    /// Its `argv`, which a board's image holds already.
    pub arguments: Vec<String>,
}

/// The half of `embcc run` that any host can do. `words` are options and inputs, then perhaps `--` and the
/// program's arguments. The error is the status to exit with, which is 0 after `--help`.
pub fn build_to_run(
    host: &dyn Host,
    mut words: Vec<String>,
    default_target: &'static Target,
) -> Result<Runnable, u8> {
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let for_program: Vec<_> = words.drain(end..).skip(1).collect();
    let mut program = None;
    let status = run(host, Tool::Compiler, words, &mut |session, arguments| {
        cc::build_to_run(session, arguments, &for_program, default_target).map(|built| program = Some(built))
    });
    program.filter(|_| status == 0).ok_or(status)
}

/// Runs `embld`, the linker.
pub fn embld(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Linker, words, &mut ld::run)
}

/// Runs `embas`, the assembler for NASM's syntax.
pub fn embas(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Assembler, words, &mut assemble::run)
}

/// Runs `embar`, the archiver.
pub fn embar(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Archiver, words, &mut ar::run)
}

/// Gives each archive an index. `-D`, `-U` and `-t` concern dates, which no archive of ours has.
fn ranlib(host: &dyn Host, mut words: Vec<String>) -> u8 {
    words.retain(|word| !matches!(word.as_str(), "-D" | "-U" | "-t"));
    let statuses = words.into_iter().map(|word| embar(host, Vec::from(["s".into(), word])));
    statuses.max().unwrap_or_else(|| embar(host, Vec::from(["s".into()])))
}

/// Runs `embread`, the EMBX checker.
pub fn embread(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Reader, words, &mut read::run)
}

/// Runs `embpack`, the maker of images for flash.
pub fn embpack(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Packer, words, &mut pack::run)
}

/// Runs `embmap`, the report on flash and RAM.
pub fn embmap(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Mapper, words, &mut map::run)
}

/// Runs `embdbg`, which names addresses.
pub fn embdbg(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Debugger, words, &mut dbg::run)
}

fn verify(host: &dyn Host, words: Vec<String>, default_target: &'static Target) -> u8 {
    let replay = |tool, session: &mut Session, arguments| match tool {
        Tool::Linker => ld::run(session, arguments),
        Tool::Assembler => assemble::run(session, arguments),
        Tool::Archiver => ar::run(session, arguments),
        Tool::Packer => pack::run(session, arguments),
        _ => cc::run(session, arguments, default_target),
    };
    run(host, Tool::Verifier, words, &mut |session, arguments| {
        record::verify::run(session, arguments, &replay)
    })
}
