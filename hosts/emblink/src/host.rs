//! The [`Host`] of EmbLinkOS.
//!
//! The kernel takes only absolute paths and has no working directory, so the host keeps one, from `PWD`. Even a
//! failed `open` costs milliseconds, so the host remembers what each path turned out to be.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{
    FileIdentity, FileInfo, FileMode, Host, HostError, InputGuard, StandardStream, normalize_path,
};
use embcc_rt::abi::{kind, open};
use embcc_rt::emblink::Strings;
use embcc_rt::emblink::system::{self, Descriptor, Error};
use spin::Mutex;

use crate::files;

/// The kernel opens this name, but `stat` does not know it.
const NULL_DEVICE: &str = "/dev/null";

/// What a path was last seen to be.
#[derive(Clone, Copy)]
enum Seen {
    Missing,
    Folder,
    Special,
    File,
}

#[derive(Default)]
struct Memo {
    paths: BTreeMap<String, Seen>,
    temporary_count: u16,
}

pub(crate) struct EmblinkHost {
    environment: Strings,
    working_folder: String,
    memo: Mutex<Memo>,
    /// Later kernels have links, and so has the desktop under `embrun`.
    guard: InputGuard,
}

fn host_error(error: Error) -> HostError {
    match error {
        Error::NOT_FOUND | Error::NOT_A_FOLDER => HostError::NotFound,
        Error::IS_A_FOLDER => HostError::IsFolder,
        Error::NOT_PERMITTED | Error::ACCESS_DENIED => HostError::PermissionDenied,
        Error::NO_SPACE => HostError::NoSpace,
        _ => HostError::Other(error.text().map_or_else(|| format!("Error {}", error.0), String::from)),
    }
}

/// The stream that a path stands for, as it would on a desktop.
fn stream_named(path: &str) -> Option<&'static Descriptor> {
    match path {
        "/dev/stdin" => Some(Descriptor::INPUT),
        "/dev/stdout" => Some(Descriptor::OUTPUT),
        "/dev/stderr" => Some(Descriptor::ERROR),
        _ => None,
    }
}

fn descriptor_of(stream: StandardStream) -> &'static Descriptor {
    match stream {
        StandardStream::Output => Descriptor::OUTPUT,
        StandardStream::Error => Descriptor::ERROR,
    }
}

fn for_kernel(path: &str) -> Result<CString, HostError> {
    CString::new(path).or(Err(HostError::NotFound))
}

impl EmblinkHost {
    pub(crate) fn new(environment: Strings) -> Self {
        let mut host = Self {
            environment,
            working_folder: String::new(),
            memo: Mutex::default(),
            guard: InputGuard::default(),
        };
        host.working_folder =
            host.environment("PWD").filter(|folder| folder.starts_with('/')).unwrap_or_default();
        host
    }

    /// The kernel stops `..` at the root of a namespace binding, so it must not see any.
    fn absolute(&self, path: &str) -> Result<String, HostError> {
        match path.chars().next() {
            None => Err(HostError::NotFound),
            Some('/') => Ok(normalize_path(path)),
            Some(_) => Ok(normalize_path(&format!("{}/{path}", self.working_folder))),
        }
    }

    fn recall(&self, path: &str) -> Option<Seen> {
        if path == NULL_DEVICE || stream_named(path).is_some() {
            return Some(Seen::Special);
        }
        self.memo.lock().paths.get(path).copied()
    }

    fn remember(&self, path: &str, seen: Seen) {
        self.memo.lock().paths.insert(path.to_owned(), seen);
    }

    fn examine(&self, path: &str) -> Seen {
        self.recall(path).unwrap_or_else(|| {
            let status = for_kernel(path).and_then(|path| system::status(&path).map_err(host_error));
            let seen = match status.map(|status| status.kind) {
                Ok(kind::FILE) => Seen::File,
                Ok(kind::FOLDER) => Seen::Folder,
                Ok(_) => Seen::Special,
                Err(HostError::NotFound) => Seen::Missing,
                // Not remembered, so that a read or a write meets the error and reports it.
                Err(_) => return Seen::Missing,
            };
            self.remember(path, seen);
            seen
        })
    }

    fn read_and_remember(&self, path: &str) -> Result<Vec<u8>, HostError> {
        let opened = Descriptor::open(&for_kernel(path)?, open::READ, 0).map_err(host_error);
        let file = opened.inspect_err(|error| {
            if *error == HostError::NotFound {
                self.remember(path, Seen::Missing);
            }
        })?;
        let (bytes, kind) = files::read_all(&file).map_err(host_error)?;
        self.guard.note(path, bytes.len());
        if kind == kind::FILE {
            self.remember(path, Seen::File);
        }
        Ok(bytes)
    }
}

impl Host for EmblinkHost {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
        let path = self.absolute(path)?;
        match (self.recall(&path), stream_named(&path)) {
            (_, Some(stream)) => files::read_all(stream).map(|(bytes, _)| bytes).map_err(host_error),
            (Some(Seen::Missing), _) => Err(HostError::NotFound),
            _ => self.read_and_remember(&path),
        }
    }

    fn stage_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<Option<String>, HostError> {
        // A final slash asks for a folder, and is about to be normalized away.
        if path.ends_with('/') {
            return Err(HostError::IsFolder);
        }
        let path = self.absolute(path)?;
        let name = for_kernel(&path)?;
        if matches!(self.examine(&path), Seen::File)
            && system::status(&name).is_ok_and(|status| self.guard.has_size(status.size))
        {
            self.guard.check(&path, bytes, |path| {
                let file = Descriptor::open(&for_kernel(path).ok()?, open::READ, 0).ok()?;
                files::read_all(&file).map(|(bytes, _)| bytes).ok()
            })?;
        }
        match (self.examine(&path), stream_named(&path)) {
            (_, Some(stream)) => stream.write_all(bytes).map(|()| None),
            (Seen::Folder, _) => Err(Error::IS_A_FOLDER),
            (Seen::Special, _) => {
                Descriptor::open(&name, open::WRITE, 0).and_then(|file| file.write_all(bytes)).map(|()| None)
            }
            _ => files::create_beside(&path, bytes, mode, &mut self.memo.lock().temporary_count).map(Some),
        }
        .map_err(host_error)
    }

    fn commit_file(&self, staged: &str, path: &str, bytes: &[u8], mode: FileMode) -> Result<(), HostError> {
        let path = self.absolute(path)?;
        files::replace(&for_kernel(staged)?, &for_kernel(&path)?, bytes, mode).map_err(host_error)?;
        self.remember(&path, Seen::File);
        Ok(())
    }

    fn probe(&self, path: &str) -> Option<FileInfo> {
        let path = self.absolute(path).ok()?;
        match self.examine(&path) {
            Seen::Missing => None,
            Seen::Folder => Some(FileInfo::Folder),
            Seen::Special => Some(FileInfo::Special),
            Seen::File => Some(FileInfo::File(FileIdentity::Path(path))),
        }
    }

    fn remove_file(&self, path: &str) -> Result<(), HostError> {
        let path = self.absolute(path)?;
        system::unlink(&for_kernel(&path)?).map(|()| self.remember(&path, Seen::Missing)).map_err(host_error)
    }

    fn create_folder(&self, path: &str) -> Result<(), HostError> {
        let path = self.absolute(path)?;
        if !matches!(self.examine(&path), Seen::Folder) {
            if let Some((parent, _)) = path.rsplit_once('/').filter(|(parent, _)| !parent.is_empty()) {
                self.create_folder(parent)?;
            }
            system::make_folder(&for_kernel(&path)?).map_err(host_error)?;
            self.remember(&path, Seen::Folder);
        }
        Ok(())
    }

    fn environment(&self, name: &str) -> Option<String> {
        let mut variables = self.environment;
        let value = variables
            .find_map(|variable| variable.to_bytes().strip_prefix(name.as_bytes())?.strip_prefix(b"="));
        value.map(|value| String::from_utf8_lossy(value).into_owned())
    }

    fn now(&self) -> i64 {
        system::now() as i64
    }

    fn stopwatch(&self) -> Option<fn() -> u64> {
        Some(|| system::uptime() * 1_000_000)
    }

    fn input(&self) -> Box<dyn embedded_io::Read<Error = HostError> + '_> {
        Box::new(Stream(Descriptor::INPUT))
    }

    fn output(&self, stream: StandardStream) -> Box<dyn embedded_io::Write<Error = HostError> + '_> {
        Box::new(Stream(descriptor_of(stream)))
    }

    fn is_terminal(&self, stream: StandardStream) -> bool {
        // The kernel's own console, which sets no `TERM`, would print colours as stray characters.
        self.environment("TERM").is_some()
            && descriptor_of(stream).status().is_ok_and(|status| status.kind == kind::DEVICE)
    }
}

struct Stream(&'static Descriptor);

impl embedded_io::ErrorType for Stream {
    type Error = HostError;
}

impl embedded_io::Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, HostError> {
        self.0.read(buffer).map_err(host_error)
    }
}

impl embedded_io::Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, HostError> {
        self.0.write_all(bytes).map(|()| bytes.len()).map_err(host_error)
    }

    fn flush(&mut self) -> Result<(), HostError> {
        Ok(())
    }
}
