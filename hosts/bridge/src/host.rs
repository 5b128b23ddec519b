//! The [`Host`] on the imported functions.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{
    FileIdentity, FileInfo, FileMode, Host, HostError, InputGuard, StandardStream, normalize_path,
};

use crate::imports::{self, Found};

/// Runs on one thread, as the imports require.
#[derive(Default)]
pub(crate) struct BridgeHost {
    /// For the systems that give files no identity.
    guard: InputGuard,
}

impl Host for BridgeHost {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
        imports::read_file(path).inspect(|bytes| self.guard.note(path, bytes.len()))
    }

    fn stage_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<Option<String>, HostError> {
        if let Some(Found::File(None)) = imports::probe(path) {
            self.guard.check(path, bytes, |path| imports::read_file(path).ok())?;
        }
        imports::stage_file(path, bytes, mode)
    }

    fn commit_file(&self, staged: &str, path: &str, _bytes: &[u8], _mode: FileMode) -> Result<(), HostError> {
        imports::commit_file(staged, path)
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
