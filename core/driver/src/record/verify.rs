//! `embcc verify`: repeats recorded commands in memory, and compares three things with each record: the inputs,
//! the outputs as rebuilt, and any outputs that are still on disk.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileInfo, HashSet, Host, HostError, PrefixMap, Severity};

use super::sandbox::{Log, Sandbox};
use super::text::{self, Damage};
use super::{Output, Record, TOOLCHAIN_IDENTITY, difference, hash};
use crate::message::printable;
use crate::options::{Argument, Key, Tool};
use crate::session::{Failure, Session};
use crate::tools::add_prefix;

/// Runs one of the tools that make records.
pub(crate) type Replay<'a> = &'a dyn Fn(Tool, &mut Session, Vec<Argument>) -> Result<(), Failure>;

pub(crate) fn run(session: &mut Session, arguments: Vec<Argument>, replay: Replay) -> Result<(), Failure> {
    let (mut paths, mut places, mut is_quiet) = (Vec::new(), PrefixMap::default(), false);
    for argument in arguments {
        match argument {
            Argument::Input(path) => paths.push(path),
            Argument::Option { key: Key::Quiet, .. } => is_quiet = true,
            Argument::Option { key: Key::MovedFolder, value } => add_prefix(&mut places, &value)?,
            Argument::Option { .. } => return Err(Failure::stray_option()),
        }
    }
    if paths.is_empty() {
        return Err(Failure::Usage("name the files that '--record' wrote".into()));
    }
    let mut result = Ok(());
    for path in paths {
        match verify(session, &path, &places, replay) {
            Ok(_) if is_quiet => {}
            Ok(verdict) => session.print(printable(&format!("{path}: {verdict}")) + "\n")?,
            Err(failure) => result = Err(session.report_failure(&failure)),
        }
    }
    result
}

/// Returns what to say if everything matches.
fn verify(session: &Session, path: &str, places: &PrefixMap, replay: Replay) -> Result<String, Failure> {
    let record = text::read(&session.read_file(path)?).map_err(|Damage { line, rule }| {
        Failure::Error(format!("{path}:{line}: not a valid record: {rule}"))
    })?;
    let sandbox = Sandbox::for_replay(session.host, &record, places);
    let rebuilt = record.command().and_then(|arguments| {
        let is_live = |argument: &Argument| {
            matches!(argument, Argument::Option { key: Key::Record | Key::Help | Key::Version, .. })
        };
        if arguments.iter().any(is_live) {
            return Err(Failure::Usage(
                "a recorded command has no '--record', '--help' or '--version'".into(),
            ));
        }
        replay(record.tool, &mut Session::new(&sandbox, record.tool), arguments)
    });
    let check = Check { host: session.host, places, record: &record, log: &sandbox.into_log() };

    let mut faults = check.inputs();
    let mut notes = Vec::new();
    match rebuilt {
        Ok(()) => {
            let output_faults = check.outputs();
            notes.extend(output_faults.is_empty().then(|| "the outputs still match".into()));
            faults.extend(output_faults);
        }
        Err(failure) => {
            let diagnostics = String::from_utf8_lossy(&check.log.diagnostics);
            let first_error = diagnostics.lines().find(|line| line.contains("error: "));
            faults.push(format!("the command now fails: {}", failure.text().or(first_error).unwrap_or("")));
        }
    }
    if check.log.inputs.is_empty() && !record.inputs.is_empty() {
        notes
            .push("verify in the folder where the command ran, or move its paths with '--prefix-map'".into());
    }
    let toolchains = (record.identity != TOOLCHAIN_IDENTITY).then(|| {
        let (Record { version, identity, .. }, own_version) = (&record, env!("CARGO_PKG_VERSION"));
        format!(
            "the toolchain differs: the record is by {version} ({identity:.12}), and this is {own_version} \
             ({TOOLCHAIN_IDENTITY:.12})"
        )
    });
    if faults.is_empty() {
        return Ok(
            toolchains.map_or("the bytes match".into(), |text| format!("the bytes match, though {text}"))
        );
    }
    faults.iter().for_each(|fault| session.report_line(Severity::Error, &format!("{path}: {fault}")));
    notes
        .iter()
        .chain(&toolchains)
        .for_each(|note| session.report_progress(&format!("note: {path}: {note}")));
    Err(Failure::Reported)
}

/// Compares a replay with its record. Each method returns a line for each fault.
struct Check<'a> {
    host: &'a dyn Host,
    places: &'a PrefixMap,
    record: &'a Record,
    log: &'a Log,
}

impl Check<'_> {
    /// The bytes of a file, if there is one. A device is never an input worth naming, nor an output that lasts.
    fn on_disk(&self, path: &str) -> Result<Option<Vec<u8>>, HostError> {
        let path = self.places.apply(path);
        match self.host.probe(&path) {
            None | Some(FileInfo::Special) => Ok(None),
            Some(FileInfo::Folder) => Err(HostError::IsFolder),
            Some(FileInfo::File(_)) => self.host.read_file(&path).map(Some),
        }
    }

    fn inputs(&self) -> Vec<String> {
        let mut faults = Vec::from_iter(self.record.inputs.iter().filter_map(|(path, recorded)| {
            match self
                .log
                .inputs
                .get(path)
                .cloned()
                .or_else(|| self.on_disk(path).ok()?.map(|bytes| hash(&bytes)))
            {
                Some(found) => {
                    (found != *recorded).then(|| format!("the input '{path}' differs from the record"))
                }
                None => Some(format!("the input '{path}' is missing or cannot be read")),
            }
        }));
        let recorded = HashSet::from_iter(self.record.inputs.iter().map(|(path, _)| path.as_str()));
        let unrecorded =
            self.log.sorted_inputs().into_iter().filter(|(path, _)| !recorded.contains(path.as_str()));
        faults.extend(unrecorded.map(|(path, _)| format!("the input '{path}' is not in the record")));
        faults
    }

    fn outputs(&self) -> Vec<String> {
        let Self { record, log, .. } = self;
        let mut unrecorded = Vec::from_iter(&log.outputs);
        let mut faults = Vec::new();
        for output in &record.outputs {
            match unrecorded.iter().position(|file| file.path == output.path) {
                Some(index) => faults.extend(self.output(output, &unrecorded.remove(index).bytes)),
                None => faults.push(format!("the output '{}' is no longer made", output.path)),
            }
        }
        faults
            .extend(unrecorded.iter().map(|file| format!("the output '{}' is not in the record", file.path)));
        if record.printed != log.printed_hash() {
            faults.push("the rebuilt standard output differs from the record".into());
        }
        faults
    }

    fn output(&self, Output { path, hash: recorded, pieces }: &Output, rebuilt: &[u8]) -> Option<String> {
        let on_disk = match self.on_disk(path) {
            Ok(bytes) => bytes,
            Err(error) => return Some(format!("the file '{path}' cannot be read: {error}")),
        };
        if hash(rebuilt) == *recorded {
            let place = difference::between(&on_disk.filter(|bytes| bytes != rebuilt)?, rebuilt);
            return Some(format!("the file '{path}' differs from the record and the rebuild{place}"));
        }
        let place = match on_disk.filter(|bytes| hash(bytes) == *recorded) {
            Some(original) => difference::between(&original, rebuilt),
            None => difference::from_summary(pieces, rebuilt),
        };
        Some(format!("the rebuilt '{path}' differs from the record{place}"))
    }
}
