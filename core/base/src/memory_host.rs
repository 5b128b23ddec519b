//! A host whose files and streams live in memory, for editors, build tools and tests.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;

use spin::mutex::SpinMutex;

use crate::{FileIdentity, FileInfo, FileMode, Host, HostError, StandardStream, normalize_path};

/// A [`Host`] that touches nothing outside itself. Its clock stands at 0, and a folder exists while it
/// holds a file.
#[derive(Default)]
pub struct MemoryHost {
    files: SpinMutex<BTreeMap<String, Vec<u8>>>,
    environment: BTreeMap<String, String>,
    input: SpinMutex<VecDeque<u8>>,
    outputs: [SpinMutex<Vec<u8>>; 2],
    stopwatch: Option<fn() -> u64>,
}

impl MemoryHost {
    /// A host with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    #[must_use]
    pub fn with_file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.files.lock().insert(normalize_path(path), content.as_ref().to_owned());
        self
    }

    /// Sets an environment variable.
    #[must_use]
    pub fn with_environment(mut self, name: &str, value: &str) -> Self {
        self.environment.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Sets what standard input holds.
    #[must_use]
    pub fn with_input(self, content: impl AsRef<[u8]>) -> Self {
        self.input.lock().extend(content.as_ref());
        self
    }

    /// Sets the clock that times the compiler.
    #[must_use]
    pub fn with_stopwatch(self, nanoseconds: fn() -> u64) -> Self {
        Self { stopwatch: Some(nanoseconds), ..self }
    }

    /// The paths of all files, sorted.
    pub fn paths(&self) -> Vec<String> {
        self.files.lock().keys().cloned().collect()
    }

    /// Takes what has been written to `stream` so far.
    pub fn take_output(&self, stream: StandardStream) -> Vec<u8> {
        core::mem::take(&mut self.outputs[stream as usize].lock())
    }
}

impl Host for MemoryHost {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
        self.files.lock().get(&normalize_path(path)).cloned().ok_or(HostError::NotFound)
    }

    fn stage_file(&self, path: &str, bytes: &[u8], _mode: FileMode) -> Result<Option<String>, HostError> {
        self.files.lock().insert(normalize_path(path), bytes.to_owned());
        Ok(None)
    }

    fn probe(&self, path: &str) -> Option<FileInfo> {
        let path = normalize_path(path);
        let files = self.files.lock();
        if files.contains_key(&path) {
            return Some(FileInfo::File(FileIdentity::Path(path)));
        }
        let prefix = if path.is_empty() || path == "/" { path } else { path + "/" };
        files.keys().any(|file| file.starts_with(&prefix)).then_some(FileInfo::Folder)
    }

    fn remove_file(&self, path: &str) -> Result<(), HostError> {
        self.files.lock().remove(&normalize_path(path)).map(drop).ok_or(HostError::NotFound)
    }

    fn create_folder(&self, _path: &str) -> Result<(), HostError> {
        Ok(())
    }

    fn environment(&self, name: &str) -> Option<String> {
        self.environment.get(name).cloned()
    }

    fn now(&self) -> i64 {
        0
    }

    fn stopwatch(&self) -> Option<fn() -> u64> {
        self.stopwatch
    }

    fn input(&self) -> Box<dyn embedded_io::Read<Error = HostError> + '_> {
        Box::new(Buffer(&self.input))
    }

    fn output(&self, stream: StandardStream) -> Box<dyn embedded_io::Write<Error = HostError> + '_> {
        Box::new(Buffer(&self.outputs[stream as usize]))
    }
}

struct Buffer<'host, Bytes>(&'host SpinMutex<Bytes>);

impl<Bytes> embedded_io::ErrorType for Buffer<'_, Bytes> {
    type Error = HostError;
}

impl embedded_io::Read for Buffer<'_, VecDeque<u8>> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, HostError> {
        let mut pending = self.0.lock();
        let count = buffer.len().min(pending.len());
        buffer.iter_mut().zip(pending.drain(..count)).for_each(|(place, byte)| *place = byte);
        Ok(count)
    }
}

impl embedded_io::Write for Buffer<'_, Vec<u8>> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, HostError> {
        self.0.lock().extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), HostError> {
        Ok(())
    }
}
