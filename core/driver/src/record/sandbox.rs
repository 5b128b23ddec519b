//! A host that lets a tool read the real files, and lets it change nothing.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileInfo, FileMode, HashMap, Host, HostError, PrefixMap, SortCompactly, StandardStream};
use spin::mutex::SpinMutex;

use super::{Record, hash};
use crate::session::OutputFile;

/// What a tool did.
#[derive(Default)]
pub(super) struct Log {
    /// The hash of each file that it read.
    pub(super) inputs: HashMap<String, String>,
    /// A file that gave different bytes to two reads.
    pub(super) changed_input: Option<String>,
    pub(super) date: Option<i64>,
    pub(super) outputs: Vec<OutputFile<'static>>,
    pub(super) printed: Vec<u8>,
    /// Standard error, which is held back only in a replay.
    pub(super) diagnostics: Vec<u8>,
}

impl Log {
    /// The paths of the inputs, sorted, each with its hash.
    pub(super) fn sorted_inputs(&self) -> Vec<(String, String)> {
        let mut inputs = Vec::from_iter(self.inputs.iter().map(|(path, hash)| (path.clone(), hash.clone())));
        inputs.sort_compactly();
        inputs
    }

    /// The hash of standard output, unless that was empty.
    pub(super) fn printed_hash(&self) -> Option<String> {
        (!self.printed.is_empty()).then(|| hash(&self.printed))
    }
}

pub(super) struct Sandbox<'a> {
    host: &'a dyn Host,
    replay: Option<Replay<'a>>,
    log: SpinMutex<Log>,
}

struct Replay<'a> {
    record: &'a Record,
    /// Where the record's paths are on this host.
    places: &'a PrefixMap,
}

impl<'a> Sandbox<'a> {
    pub(super) fn for_recording(host: &'a dyn Host) -> Self {
        Self { host, replay: None, log: SpinMutex::default() }
    }

    /// The tool sees the record's date, no environment, and none of the outputs that it made before.
    pub(super) fn for_replay(host: &'a dyn Host, record: &'a Record, places: &'a PrefixMap) -> Self {
        let log = Log { date: Some(record.date.unwrap_or(0)), ..Log::default() };
        Self { host, replay: Some(Replay { record, places }), log: SpinMutex::new(log) }
    }

    pub(super) fn into_log(self) -> Log {
        self.log.into_inner()
    }

    /// What the real host calls `path`, unless the file is hidden.
    fn locate(&self, path: &str) -> Option<String> {
        let Some(Replay { record, places }) = &self.replay else { return Some(path.into()) };
        record.outputs.iter().all(|output| output.path != path).then(|| places.apply(path).into_owned())
    }
}

impl Host for Sandbox<'_> {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
        let bytes = self.host.read_file(&self.locate(path).ok_or(HostError::NotFound)?)?;
        let hash = hash(&bytes);
        let mut log = self.log.lock();
        if *log.inputs.entry(path.into()).or_insert_with(|| hash.clone()) != hash {
            log.changed_input = Some(path.into());
        }
        Ok(bytes)
    }

    fn stage_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<Option<String>, HostError> {
        self.log.lock().outputs.push(OutputFile { path: path.into(), bytes: bytes.to_vec().into(), mode });
        Ok(None)
    }

    fn probe(&self, path: &str) -> Option<FileInfo> {
        self.host.probe(&self.locate(path)?)
    }

    fn remove_file(&self, path: &str) -> Result<(), HostError> {
        self.log.lock().outputs.retain(|output| output.path != path);
        Ok(())
    }

    fn create_folder(&self, _path: &str) -> Result<(), HostError> {
        Err(HostError::Other("a build record cannot hold a folder".into()))
    }

    fn environment(&self, name: &str) -> Option<String> {
        let value = self.host.environment(name).filter(|_| self.replay.is_none())?;
        if name == "SOURCE_DATE_EPOCH" {
            self.log.lock().date = value.parse().ok();
        }
        Some(value)
    }

    /// The clock is read once, so that all the sources of a command agree on it.
    fn now(&self) -> i64 {
        *self.log.lock().date.get_or_insert_with(|| self.host.now())
    }

    fn stopwatch(&self) -> Option<fn() -> u64> {
        self.host.stopwatch()
    }

    fn input(&self) -> Box<dyn embedded_io::Read<Error = HostError> + '_> {
        Box::new(NoInput)
    }

    fn output(&self, stream: StandardStream) -> Box<dyn embedded_io::Write<Error = HostError> + '_> {
        match (stream, &self.replay) {
            (StandardStream::Error, None) => self.host.output(stream),
            _ => Box::new(Capture(&self.log, stream)),
        }
    }

    fn is_terminal(&self, stream: StandardStream) -> bool {
        self.replay.is_none() && self.host.is_terminal(stream)
    }

    fn parallelism(&self) -> usize {
        self.host.parallelism()
    }

    fn run_workers(&self, threads: usize, worker: &(dyn Fn() + Sync)) {
        self.host.run_workers(threads, worker);
    }

    fn run_with_helper(&self, helper: &(dyn Fn() + Sync), main: &mut dyn FnMut(&mut dyn FnMut())) {
        self.host.run_with_helper(helper, main);
    }
}

struct NoInput;

impl embedded_io::ErrorType for NoInput {
    type Error = HostError;
}

impl embedded_io::Read for NoInput {
    fn read(&mut self, _: &mut [u8]) -> Result<usize, HostError> {
        Err(HostError::Other("the inputs of a recorded command must be files".into()))
    }
}

struct Capture<'a>(&'a SpinMutex<Log>, StandardStream);

impl embedded_io::ErrorType for Capture<'_> {
    type Error = HostError;
}

impl embedded_io::Write for Capture<'_> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, HostError> {
        match self.1 {
            StandardStream::Output => self.0.lock().printed.extend(bytes),
            StandardStream::Error => self.0.lock().diagnostics.extend(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), HostError> {
        Ok(())
    }
}
