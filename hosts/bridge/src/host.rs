//! The [`Host`] on the imported functions.
//!
//! Some systems cannot say whether two paths name one file. There a file's identity is its normalized path,
//! which misses links, and absolute beside relative paths. So that an input is still never lost, a file is not
//! replaced while it holds the same bytes as one that was read under another name.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileIdentity, FileInfo, FileMode, Host, HostError, StandardStream, normalize_path};
use spin::mutex::SpinMutex;

use crate::imports::{self, Found};

/// Runs on one thread, as the imports require.
#[derive(Default)]
pub(crate) struct BridgeHost {
    /// The path and the size of each file that has been read.
    files_read: SpinMutex<Vec<(String, usize)>>,
}

impl BridgeHost {
    /// A file that was read, and that may be lost if `path` gets `new_bytes`.
    fn input_at_risk(&self, path: &str, new_bytes: &[u8]) -> Option<String> {
        let Found::File(None) = imports::probe(path)? else { return None };
        // Files that `mktemp` made are all alike, and have nothing to lose.
        let old_bytes = imports::read_file(path).ok().filter(|old| !old.is_empty() && old != new_bytes)?;
        let (name, files_read) = (normalize_path(path), self.files_read.lock());
        let mut suspects = files_read
            .iter()
            .filter(|(input, size)| *size == old_bytes.len() && normalize_path(input) != name);
        let is_alike = |input: &str| imports::read_file(input).is_ok_and(|bytes| bytes == old_bytes);
        suspects.find(|(input, _)| is_alike(input)).map(|(input, _)| input.clone())
    }
}

impl Host for BridgeHost {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
        imports::read_file(path).inspect(|bytes| self.files_read.lock().push((path.into(), bytes.len())))
    }

    fn write_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<(), HostError> {
        match self.input_at_risk(path, bytes) {
            Some(input) => Err(HostError::Other(format!(
                "that could overwrite the input '{input}', which holds the same bytes; if it is a copy, remove it"
            ))),
            None => imports::write_file(path, bytes, mode),
        }
    }

    fn probe(&self, path: &str) -> Option<FileInfo> {
        Some(match imports::probe(path)? {
            Found::File(identity) => {
                FileInfo::File(FileIdentity::Path(identity.unwrap_or_else(|| normalize_path(path))))
            }
            Found::Folder => FileInfo::Folder,
            Found::Special => FileInfo::Special,
        })
    }

    fn remove_file(&self, path: &str) -> Result<(), HostError> {
        imports::remove_file(path)
    }

    fn create_folder(&self, path: &str) -> Result<(), HostError> {
        imports::create_folder(path)
    }

    fn environment(&self, name: &str) -> Option<String> {
        imports::environment(name)
    }

    fn now(&self) -> i64 {
        imports::embcc_now()
    }

    fn input(&self) -> Box<dyn embedded_io::Read<Error = HostError> + '_> {
        Box::new(Input)
    }

    fn output(&self, stream: StandardStream) -> Box<dyn embedded_io::Write<Error = HostError> + '_> {
        Box::new(Output(stream))
    }
}

struct Input;

impl embedded_io::ErrorType for Input {
    type Error = HostError;
}

impl embedded_io::Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, HostError> {
        imports::read_input(buffer)
    }
}

struct Output(StandardStream);

impl embedded_io::ErrorType for Output {
    type Error = HostError;
}

impl embedded_io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, HostError> {
        imports::print(self.0, bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> Result<(), HostError> {
        Ok(())
    }
}
