//! One run of one tool: the files that it reads and writes, and what it prints.
//!
//! A tool makes all of its outputs in memory and hands them over together. They are checked against each
//! other and against every input before the first is written, so a failed command leaves nothing behind.

use alloc::borrow::Cow;
use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::Display;

use embcc_base::{
    FileIdentity, FileInfo, FileMode, FileView, HashSet, Host, HostError, Severity, StandardStream,
};
use embcc_pp::Dependency;

use crate::message::{Message, Printer, json, printable};
use crate::options::Tool;

use crate::source::view_file;
use crate::{Insights, Outcome};

/// Stands for standard input or standard output where a file is expected.
pub(crate) const STANDARD_STREAM: &str = "-";
const MAX_STANDARD_INPUT: usize = 256 << 20;

/// Why a tool stops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// An input cannot be read.
    Unreadable(String),
    Error(String),
    /// The errors have been printed already.
    Reported,
}

impl Failure {
    /// What is still to be printed.
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Usage(text) | Self::Unreadable(text) | Self::Error(text) => Some(text),
            Self::Reported => None,
        }
    }

    /// Something is wrong with the file at `path`.
    pub(crate) fn in_file(path: &str, problem: &dyn Display) -> Self {
        Self::Error(format!("{path}: {problem}"))
    }

    /// The table gives a tool an option that it has no use for where it stands.
    pub(crate) fn stray_option() -> Self {
        Self::Usage("an option stands where it does not apply".into())
    }

    pub(crate) fn no_inputs() -> Self {
        Self::Usage("no input files".into())
    }

    /// `name` is not one of the things that can be chosen.
    pub(crate) fn unknown<'name>(what: &str, name: &str, choices: impl Iterator<Item = &'name str>) -> Self {
        Self::not_among(what, name, &Vec::from_iter(choices))
    }

    fn not_among(what: &str, name: &str, choices: &[&str]) -> Self {
        Self::Usage(format!("unsupported {what} '{name}'; the choices are {}", choices.join(", ")))
    }
}

/// A file to write.
pub(crate) struct OutputFile<'bytes> {
    pub(crate) path: String,
    pub(crate) bytes: Cow<'bytes, [u8]>,
    pub(crate) mode: FileMode,
}

impl<'bytes> OutputFile<'bytes> {
    /// One that is no program.
    pub(crate) fn plain(path: impl Into<String>, bytes: impl Into<Cow<'bytes, [u8]>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), mode: FileMode::Plain }
    }
}

pub(crate) struct Session<'host> {
    pub(crate) host: &'host dyn Host,
    printer: Printer,
    inputs: Vec<String>,
    /// What the outcomes accepted so far have found out.
    pub(crate) insights: Insights,
    /// With JSON, the messages so far, which are written together at the end.
    held: Option<RefCell<Vec<Message>>>,
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if let Some(messages) = self.held.take().map(RefCell::into_inner).filter(|held| !held.is_empty()) {
            drop(self.write_stream(StandardStream::Error, json::render(&messages).as_bytes()));
        }
    }
}

impl<'host> Session<'host> {
    pub(crate) fn new(host: &'host dyn Host, tool: Tool) -> Self {
        let printer = Printer { program: tool.name(), colour: wants_colour(host), lists_edits: false };
        Self { host, printer, inputs: Vec::new(), held: None, insights: Insights::default() }
    }

    pub(crate) fn set_json(&mut self, is_json: bool) {
        self.held = is_json.then(RefCell::default);
    }

    /// Gives each edit a line for tools to read.
    pub(crate) fn list_edits(&mut self) {
        self.printer.lists_edits = true;
    }

    /// `None` leaves the choice to the terminal.
    pub(crate) fn set_colour(&mut self, colour: Option<bool>) {
        self.printer.colour = colour.unwrap_or_else(|| wants_colour(self.host));
    }

    /// Reads a file that no output may replace.
    pub(crate) fn read_input(&mut self, path: &str) -> Result<FileView, Failure> {
        self.protect([path.to_owned()]);
        self.read_file(path)
    }

    /// Reads a file that the command may go on to replace.
    pub(crate) fn read_file(&self, path: &str) -> Result<FileView, Failure> {
        view_file(self.host, path).map_err(Failure::Unreadable)
    }

    pub(crate) fn read_standard_input(&self) -> Result<Vec<u8>, Failure> {
        let failure = |why: &dyn Display| Failure::Unreadable(format!("cannot read standard input: {why}"));
        let (mut input, mut bytes, mut buffer) = (self.host.input(), Vec::new(), [0; 8192]);
        while bytes.len() <= MAX_STANDARD_INPUT {
            match input.read(&mut buffer).map_err(|error| failure(&error))? {
                0 => return Ok(bytes),
                count => bytes.extend_from_slice(&buffer[..count]),
            }
        }
        Err(failure(&"it is longer than 256 MiB"))
    }

    /// Records files that were read some other way, so that no output replaces them.
    pub(crate) fn protect(&mut self, paths: impl IntoIterator<Item = String>) {
        self.inputs.extend(paths);
    }

    /// Prints those of `outputs` that are named [`STANDARD_STREAM`], and writes the others.
    pub(crate) fn print_or_write(&self, mut outputs: Vec<OutputFile>) -> Result<(), Failure> {
        let mut printed = outputs.iter().filter(|output| output.path == STANDARD_STREAM);
        printed.try_for_each(|output| self.print(&output.bytes))?;
        outputs.retain(|output| output.path != STANDARD_STREAM);
        self.write_outputs(&outputs)
    }

    /// Writes all of `outputs`. None replaces a file until the disk has had room for every one, so after a failure no
    /// new file is left, and the old ones are as they were.
    pub(crate) fn write_outputs(&self, outputs: &[OutputFile]) -> Result<(), Failure> {
        let replaced = self.check_outputs(outputs)?;
        let mut staged = Vec::with_capacity(outputs.len());
        let result = outputs.iter().try_for_each(|output @ OutputFile { path, bytes, mode }| {
            let temporary =
                self.host.stage_file(path, bytes, *mode).map_err(|error| cannot_write(path, &error))?;
            staged.push((output, temporary));
            Ok(())
        });
        let result = result.and_then(|()| self.commit(&mut staged));
        if result.is_err() {
            for (output, temporary) in &staged {
                let is_new =
                    |path: &&String| !replaced.contains(&path.as_str()) && self.identity(path).is_some();
                let created = Some(&output.path).filter(is_new);
                // The write's own error is the one worth reporting.
                temporary.as_ref().or(created).inspect(|path| drop(self.host.remove_file(path)));
            }
        }
        result
    }

    /// Puts each staged file in place, and forgets its temporary name.
    fn commit(&self, staged: &mut [(&OutputFile, Option<String>)]) -> Result<(), Failure> {
        let mut committed = Vec::new();
        for (OutputFile { path, bytes, mode }, temporary) in staged {
            // Two spellings of a file that did not exist show as one only once it does.
            if !committed.is_empty()
                && self.identity(path).is_some_and(|file| self.is_among(&file, &committed))
            {
                return Err(written_twice(path));
            }
            if let Some(name) = temporary {
                self.host
                    .commit_file(name, path, bytes, *mode)
                    .map_err(|error| cannot_write(path, &error))?;
            }
            *temporary = None;
            committed.extend(self.identity(path).map(|file| (path.as_str(), file)));
        }
        Ok(())
    }

    /// Returns the paths of the outputs that exist already.
    fn check_outputs<'a>(&self, outputs: &'a [OutputFile]) -> Result<Vec<&'a str>, Failure> {
        let mut names = HashSet::default();
        let mut replaced: Vec<(&str, FileIdentity)> = Vec::new();
        for OutputFile { path, .. } in outputs {
            match self.host.probe(path) {
                Some(FileInfo::Special) => continue,
                Some(FileInfo::Folder) => return Err(cannot_write(path, &HostError::IsFolder)),
                Some(FileInfo::File(identity)) if self.is_among(&identity, &replaced) => {
                    return Err(written_twice(path));
                }
                Some(FileInfo::File(identity)) => replaced.push((path, identity)),
                None => {}
            }
            if !names.insert(path) {
                return Err(written_twice(path));
            }
        }
        let mut probed = HashSet::default();
        for input in self.inputs.iter().filter(|input| !replaced.is_empty() && probed.insert(*input)) {
            let identity = self.identity(input);
            if let Some((output, _)) = replaced.iter().find(|(_, output)| Some(output) == identity.as_ref()) {
                return Err(Failure::Error(format!("output '{output}' would overwrite the input '{input}'")));
            }
        }
        Ok(replaced.into_iter().map(|(path, _)| path).collect())
    }

    /// A match is looked at again: another command may have replaced that file, and its number gone to this one.
    fn is_among(&self, file: &FileIdentity, seen: &[(&str, FileIdentity)]) -> bool {
        seen.iter().any(|(path, earlier)| earlier == file && self.identity(path).as_ref() == Some(file))
    }

    fn identity(&self, path: &str) -> Option<FileIdentity> {
        match self.host.probe(path)? {
            FileInfo::File(identity) => Some(identity),
            FileInfo::Folder | FileInfo::Special => None,
        }
    }

    /// Writes to standard output.
    pub(crate) fn print(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.write_stream(StandardStream::Output, bytes.as_ref())
            .map_err(|error| Failure::Error(format!("cannot write to standard output: {error}")))
    }

    /// Writes messages to standard error.
    pub(crate) fn report(&self, messages: &[Message]) {
        if let Some(held) = &self.held {
            return held.borrow_mut().extend_from_slice(messages);
        }
        let text: String = messages.iter().map(|message| self.printer.render(message)).collect();
        // There is nowhere left to say that standard error failed; the exit status still tells.
        drop(self.write_stream(StandardStream::Error, text.as_bytes()));
    }

    /// Prints an outcome's messages and protects its headers.
    pub(crate) fn accept<Output>(
        &mut self,
        outcome: Outcome<Output>,
    ) -> Result<(Output, Vec<Dependency>), Failure> {
        self.report(&outcome.messages);
        self.insights.absorb(outcome.insights);
        self.protect(outcome.headers.iter().map(|header| header.path.clone()));
        Ok((outcome.output.ok_or(Failure::Reported)?, outcome.headers))
    }

    /// Tells on standard error of something that is neither an error nor a warning.
    pub(crate) fn report_progress(&self, text: &str) {
        let line = format!("{}: {}\n", self.printer.program, printable(text));
        if self.held.is_none() {
            drop(self.write_stream(StandardStream::Error, line.as_bytes()));
        }
    }

    /// Writes a report to standard error, as it stands.
    pub(crate) fn report_text(&self, text: &str) {
        drop(self.write_stream(StandardStream::Error, text.as_bytes()));
    }

    /// Prints what is still to be said of a failure.
    pub(crate) fn report_failure(&self, failure: &Failure) -> Failure {
        failure.text().inspect(|text| self.report_line(Severity::Error, text));
        Failure::Reported
    }

    /// Prints one line about the command as a whole.
    pub(crate) fn report_line(&self, severity: Severity, text: &str) {
        self.report(&[Message::new(severity, text)]);
    }

    fn write_stream(&self, stream: StandardStream, bytes: &[u8]) -> Result<(), HostError> {
        let mut output = self.host.output(stream);
        output.write_all(bytes)?;
        output.flush()
    }
}

fn wants_colour(host: &dyn Host) -> bool {
    host.is_terminal(StandardStream::Error)
        && host.environment("NO_COLOR").is_none_or(|value| value.is_empty())
        && host.environment("TERM").is_none_or(|value| value != "dumb")
}

/// Whether an output is a file that others can be named after, and no stream or device.
pub(crate) fn has_neighbours(output: &str) -> bool {
    output != STANDARD_STREAM && !output.starts_with("/dev/")
}

pub(crate) fn cannot_write(path: &str, error: &HostError) -> Failure {
    Failure::Error(format!("cannot write '{path}': {error}"))
}

fn written_twice(path: &str) -> Failure {
    Failure::Error(format!("two outputs of this command are both '{path}'"))
}
