//! The command-line tools, each a function from words to an exit status.
//!
//! A host's `main` calls one of them. They are separate functions so that a program that calls only a small
//! tool does not carry the compiler.

mod ar;
mod assemble;
mod cc;
mod dbg;
mod doctor;
mod images;
mod ld;
mod map;
mod names;
mod pack;
mod read;
mod stack;
mod utilities;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Host, PrefixMap, Severity};
use embcc_targets::{Board, TARGETS, Target};

pub use self::names::{USUAL_PREFIXES, gnu_names, own_names, words_under_name};
use crate::options::{self, Argument, Key, Tool};
use crate::session::{Failure, Session};
use crate::{explain, record};

/// Runs `embcc` on the words after the program's name. `default_target` is used unless `--target` or
/// `EMBCC_DEFAULT_TARGET` names another.
pub fn embcc(host: &dyn Host, mut words: Vec<String>, default_target: &'static Target) -> u8 {
    let tool = match words.first().map(String::as_str) {
        Some("ld") => embld,
        Some("as") => embas,
        Some("ar") => embar,
        Some("read") => embread,
        Some("pack") => embpack,
        Some("map") => embmap,
        Some("dbg") => embdbg,
        Some("nm") => |host: &dyn Host, words| run(host, Tool::Lister, None, words, utilities::list::names),
        Some("size") => |host: &dyn Host, words| run(host, Tool::Sizer, None, words, utilities::list::sizes),
        Some("objcopy") => {
            |host: &dyn Host, words| run(host, Tool::Copier, None, words, utilities::copy::copy)
        }
        Some("strip") => {
            |host: &dyn Host, words| run(host, Tool::Stripper, None, words, utilities::copy::strip)
        }
        Some("objdump") => {
            |host: &dyn Host, words| run(host, Tool::Dumper, None, words, utilities::dump::dump)
        }
        Some("ranlib") => ranlib,
        Some("sysroot") => {
            return run(host, Tool::Compiler, None, words.split_off(1), |session, arguments| {
                cc::sysroot::run(session, arguments, default_target)
            });
        }
        Some("verify") => return verify(host, words.split_off(1), default_target),
        _ => {
            return run(host, Tool::Compiler, Some(default_target), words, |session, arguments| {
                cc::run(session, arguments, default_target)
            });
        }
    };
    tool(host, words.split_off(1))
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
    let for_program = words.drain(end..).skip(1).collect();
    let mut program = None;
    let status = run(host, Tool::Compiler, None, words, |session, arguments| {
        cc::build_to_run(session, arguments, for_program, default_target).map(|built| program = Some(built))
    });
    program.filter(|_| status == 0).ok_or(status)
}

/// Runs `embld`, the linker.
pub fn embld(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Linker, None, words, ld::run)
}

/// Runs `embas`, the assembler for NASM's syntax.
pub fn embas(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Assembler, None, words, assemble::run)
}

/// Runs `embar`, the archiver.
pub fn embar(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Archiver, None, words, ar::run)
}

/// Gives each archive an index. `-D`, `-U` and `-t` concern dates, which no archive of ours has.
fn ranlib(host: &dyn Host, mut words: Vec<String>) -> u8 {
    words.retain(|word| !matches!(word.as_str(), "-D" | "-U" | "-t"));
    let statuses = words.into_iter().map(|word| embar(host, Vec::from(["s".into(), word])));
    statuses.max().unwrap_or_else(|| embar(host, Vec::from(["s".into()])))
}

/// Runs `embread`, the EMBX checker.
pub fn embread(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Reader, None, words, read::run)
}

/// Runs `embpack`, the maker of images for flash.
pub fn embpack(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Packer, None, words, pack::run)
}

/// Runs `embmap`, the report on flash and RAM.
pub fn embmap(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Mapper, None, words, map::run)
}

/// Runs `embdbg`, which names addresses.
pub fn embdbg(host: &dyn Host, words: Vec<String>) -> u8 {
    run(host, Tool::Debugger, None, words, dbg::run)
}

fn verify(host: &dyn Host, words: Vec<String>, default_target: &'static Target) -> u8 {
    let replay = |tool, session: &mut Session, arguments| match tool {
        Tool::Linker => ld::run(session, arguments),
        Tool::Assembler => assemble::run(session, arguments),
        Tool::Archiver => ar::run(session, arguments),
        Tool::Packer => pack::run(session, arguments),
        _ => cc::run(session, arguments, default_target),
    };
    run(host, Tool::Verifier, None, words, |session, arguments| {
        record::verify::run(session, arguments, &replay)
    })
}

/// Takes `OLD=NEW`. As in GCC, only the old part may hold an equals sign.
pub(crate) fn add_prefix(map: &mut PrefixMap, value: &str) -> Result<(), Failure> {
    let malformed = || Failure::Usage(format!("a prefix map is written OLD=NEW, not '{value}'"));
    value.rsplit_once('=').map(|(old, new)| map.add(old, new)).ok_or_else(malformed)
}

/// Reads a number as a linker script would, which allows `0x100` and `64K`.
fn number<Number: TryFrom<u64>>(word: &str, what: &str) -> Result<Number, Failure> {
    let number = embcc_link::parse_number(word.as_bytes()).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| Failure::Usage(format!("'{word}' is not {what}")))
}

fn choose<Choice: Copy>(what: &str, name: &str, choices: &[(&[&str], Choice)]) -> Result<Choice, Failure> {
    let found = choices.iter().find(|(names, _)| names.contains(&name)).map(|(_, choice)| *choice);
    found.ok_or_else(|| {
        Failure::unknown(what, name, choices.iter().flat_map(|(names, _)| names.iter().copied()))
    })
}

fn target(triple: &str) -> Result<&'static Target, Failure> {
    let triples = TARGETS.iter().map(|target| target.triple);
    Target::named(triple).ok_or_else(|| Failure::unknown("target", triple, triples))
}

/// `default_target` is what `body` builds for if neither the words nor the environment choose. A compiler's
/// command without one cannot be recorded.
fn run(
    host: &dyn Host,
    tool: Tool,
    default_target: Option<&Target>,
    words: Vec<String>,
    body: impl FnOnce(&mut Session, Vec<Argument>) -> Result<(), Failure>,
) -> u8 {
    let mut session = Session::new(host, tool);
    let result = options::expand_response_files(&mut session, words).and_then(|words| {
        let arguments = options::parse_with_spellings(tool, &words)?;
        let has = |wanted| {
            arguments
                .iter()
                .any(|(_, argument)| matches!(argument, Argument::Option { key, .. } if *key == wanted))
        };
        if has(Key::Help) {
            session.print(options::help(tool))
        } else if has(Key::HelpWarnings) {
            session.print(explain::list_warnings())
        } else if has(Key::Explain) {
            // The subject may also be the next word.
            let subject = arguments.iter().find_map(|(_, argument)| match argument {
                Argument::Option { key: Key::Explain, value } | Argument::Input(value)
                    if !value.is_empty() =>
                {
                    Some(value.as_str())
                }
                _ => None,
            });
            session.print(explain::explain(subject.unwrap_or_default())?)
        } else if has(Key::Version) {
            session.print(options::version(tool))
        } else if let Some(shell) =
            arguments.iter().find_map(|(_, argument)| argument.value_of(Key::Completions))
        {
            session.print(options::completions(shell)?)
        } else if has(Key::Record) && tool == Tool::Compiler && default_target.is_none() {
            Err(Failure::Usage("'--record' needs an output, which 'embcc run' does not keep".into()))
        } else if has(Key::Record) {
            let machine = cc::MachineOptions::of(arguments.iter().map(|(_, argument)| argument));
            let triple = default_target.map(|target| match machine.processor(host, target) {
                Ok(processor) => processor.target.triple.into(),
                Err(_) => machine.triple(host, target),
            });
            record::run(&mut session, tool, arguments, triple, body)
        } else {
            body(&mut session, arguments.into_iter().map(|(_, argument)| argument).collect())
        }
    });
    let Err(failure) = result else { return 0 };
    if let Some(text) = failure.text() {
        session.report_line(Severity::Error, text);
    }
    match (tool, failure) {
        (Tool::Compiler | Tool::Verifier, _) => 1,
        (Tool::Lister | Tool::Sizer | Tool::Copier | Tool::Stripper | Tool::Dumper, _) => 1,
        (Tool::Packer, _)
        | (_, Failure::Usage(_))
        | (Tool::Reader | Tool::Mapper | Tool::Debugger, Failure::Unreadable(_)) => 2,
        _ => 1,
    }
}
