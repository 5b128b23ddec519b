//! Build records: what a command read and what it made, so that any host can repeat it and compare.
//!
//! Both halves run the ordinary tool on a [`Sandbox`], which notes every read and keeps every write in memory.
//! `--record` then writes the outputs for real, with the record; [`verify`] only compares them.

mod difference;
mod sandbox;
mod text;
pub(crate) mod verify;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::FileInfo;
use embcc_targets::Target;
use sha2::{Digest, Sha256};

use self::difference::Summary;
use self::sandbox::Sandbox;
use crate::options::{self, Argument, CommandKey, CompileKey, Key, Tool};
use crate::session::{Failure, OutputFile, Session};
use crate::tools::Body;

/// A hash of the toolchain's sources, the same on every host; `build/identity.rs` computes it.
pub const TOOLCHAIN_IDENTITY: &str = env!("EMBCC_TOOLCHAIN_IDENTITY");

/// One command.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Record {
    version: String,
    identity: String,
    tool: Tool,
    /// The archiver has none, and the linker may take its inputs'.
    target: Option<String>,
    /// The time of `__DATE__` and `__TIME__`, if one was given or needed.
    date: Option<i64>,
    /// Each is an input, or an option with its value.
    arguments: Vec<Vec<String>>,
    /// Paths, sorted, each with its hash.
    inputs: Vec<(String, String)>,
    outputs: Vec<Output>,
    /// The hash of standard output, unless that was empty.
    printed: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Output {
    path: String,
    hash: String,
    pieces: Vec<Summary>,
}

fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl Record {
    /// The command to run: it names its target, so no host's default matters.
    fn command(&self) -> Result<Vec<Argument>, Failure> {
        let target = self.target.iter().map(|triple| format!("--target={triple}"));
        options::parse(self.tool, self.arguments.iter().flatten().cloned().chain(target).collect())
    }
}

/// Runs a command that has `--record` among its `arguments`, which `spellings` spell. `default_target` is used
/// unless they name one.
pub(crate) fn run(
    session: &mut Session,
    tool: Tool,
    spellings: &[&[String]],
    arguments: Vec<Argument>,
    default_target: Option<String>,
    body: Body,
) -> Result<(), Failure> {
    let mut record = Record {
        version: env!("CARGO_PKG_VERSION").into(),
        identity: TOOLCHAIN_IDENTITY.into(),
        tool,
        target: default_target,
        date: None,
        arguments: Vec::new(),
        inputs: Vec::new(),
        outputs: Vec::new(),
        printed: None,
    };
    let (mut path, mut unrecorded) = (String::new(), Vec::new());
    for (spelling, argument) in spellings.iter().zip(arguments) {
        match argument {
            Argument::Option { key: Key::Record, value } => path = value,
            Argument::Option { key: Key::Compile(CompileKey::Target), value } => {
                // A compiler's target has been resolved already, with this option among the rest.
                if tool != Tool::Compiler {
                    record.target = Some(value);
                }
            }
            // These cannot change an output, and would make equal builds have different records.
            Argument::Option {
                key: Key::Compile(CompileKey::Jobs) | Key::Command(CommandKey::Colour(_)),
                ..
            } => unrecorded.push(argument),
            _ => record.arguments.push(spelling.to_vec()),
        }
    }
    if let Some(target) = record.target.as_deref().and_then(Target::named) {
        record.target = Some(target.triple.into());
    }

    let sandbox = Sandbox::for_recording(session.host);
    body(&mut Session::new(&sandbox, tool), [record.command()?, unrecorded].concat())?;
    let log = sandbox.into_log();
    let refuse = |why: String| Err(Failure::Error(format!("this command cannot be recorded: {why}")));
    if let Some(input) = &log.changed_input {
        return refuse(format!("'{input}' changed while it ran"));
    }
    record.inputs = log.sorted_inputs();
    for (input, input_hash) in &record.inputs {
        if log.outputs.iter().any(|output| output.path == *input) {
            return refuse(format!("it reads '{input}' and replaces it; remove that file first"));
        } else if session.host.probe(input) == Some(FileInfo::Special) && *input_hash != hash(&[]) {
            return refuse(format!("'{input}' is not a regular file, so it could not be read again"));
        }
    }

    session.protect(record.inputs.iter().map(|(path, _)| path.clone()));
    record.date = log.date;
    record.outputs = Vec::from_iter(log.outputs.iter().map(|OutputFile { path, bytes, .. }| Output {
        path: path.clone(),
        hash: hash(bytes),
        pieces: difference::summarize(bytes),
    }));
    record.printed = log.printed_hash();
    session.print(&log.printed)?;
    let (file, mut outputs) = (OutputFile::plain(path, text::write(&record).into_bytes()), log.outputs);
    outputs.insert(0, file);
    session.print_or_write(outputs)
}
