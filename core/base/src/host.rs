//! The core's only window on the world.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// Why the host could not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostError {
    /// The file, or a folder on the way to it, does not exist.
    NotFound,
    /// The path names a folder where a file was expected.
    IsFolder,
    /// The host refuses access.
    PermissionDenied,
    /// The disk is full.
    NoSpace,
    /// Anything else, in the host's words.
    Other(String),
}

impl fmt::Display for HostError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotFound => "No such file or directory",
            Self::IsFolder => "Is a directory",
            Self::PermissionDenied => "Permission denied",
            Self::NoSpace => "No space left on device",
            Self::Other(message) => message,
        })
    }
}

impl core::error::Error for HostError {}

impl embedded_io::Error for HostError {
    fn kind(&self) -> embedded_io::ErrorKind {
        match self {
            Self::NotFound => embedded_io::ErrorKind::NotFound,
            Self::PermissionDenied => embedded_io::ErrorKind::PermissionDenied,
            _ => embedded_io::ErrorKind::Other,
        }
    }
}

/// Whether a written file may be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileMode {
    /// Data.
    Plain,
    /// A program.
    Executable,
    /// A program that is edited in place. It keeps its permissions, if the host can see to that.
    Edited,
}

/// Equal for two paths exactly when they name one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileIdentity {
    /// A device and an inode.
    Number(u64, u64),
    /// A normalized path, on a host without links.
    Path(String),
}

/// What [`Host::probe`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileInfo {
    /// A regular file.
    File(FileIdentity),
    /// A folder.
    Folder,
    /// A device or a pipe, such as `/dev/null`.
    Special,
}

/// One of the two standard output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandardStream {
    /// Results.
    Output,
    /// Diagnostics.
    Error,
}

/// The bytes of a file, wherever the host keeps them.
pub type FileView = Box<dyn core::ops::Deref<Target = [u8]> + Send + Sync>;

/// Files, environment, clock, standard streams and threads. Paths separate their parts with `/`.
pub trait Host: Sync {
    /// The whole content of a file.
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError>;

    /// The same, for a caller that only looks at it, and perhaps at little of it. A host may map the file.
    fn view_file(&self, path: &str) -> Result<FileView, HostError> {
        Ok(Box::new(self.read_file(path)?))
    }

    /// Writes what is to replace `path` beside it, whole or not at all, and returns the temporary file's path.
    /// What cannot wait, such as a [special](FileInfo::Special) file, is written in place, and gives `None`.
    fn stage_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<Option<String>, HostError>;

    /// Puts a staged file in place of `path`, atomically. The content is given again for file systems that cannot
    /// rename. A host that stages nothing need not implement this.
    fn commit_file(&self, staged: &str, path: &str, bytes: &[u8], mode: FileMode) -> Result<(), HostError> {
        let _ = (path, bytes, mode);
        Err(HostError::Other(alloc::format!("'{staged}' was not staged")))
    }

    /// Replaces one file: after a failure the old content is whole.
    fn write_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<(), HostError> {
        let Some(staged) = self.stage_file(path, bytes, mode)? else { return Ok(()) };
        self.commit_file(&staged, path, bytes, mode).inspect_err(|_| drop(self.remove_file(&staged)))
    }

    /// Runs `update`, which reads the file at `path` and replaces it, while no other command is updating that file.
    fn take_turn(&self, _path: &str, update: &mut dyn FnMut()) {
        update();
    }

    /// What `path` names, if anything.
    fn probe(&self, path: &str) -> Option<FileInfo>;

    /// Removes a file.
    fn remove_file(&self, path: &str) -> Result<(), HostError>;

    /// Makes a folder; one that exists already is no error.
    fn create_folder(&self, path: &str) -> Result<(), HostError>;

    /// The value of an environment variable.
    fn environment(&self, name: &str) -> Option<String>;

    /// Seconds since 1970 began, in UTC.
    fn now(&self) -> i64;

    /// A clock for timing the compiler, if there is one: it counts nanoseconds from any moment.
    fn stopwatch(&self) -> Option<fn() -> u64> {
        None
    }

    /// Standard input.
    fn input(&self) -> Box<dyn embedded_io::Read<Error = HostError> + '_>;

    /// Standard output or standard error.
    fn output(&self, stream: StandardStream) -> Box<dyn embedded_io::Write<Error = HostError> + '_>;

    /// Whether a person is reading `stream`.
    fn is_terminal(&self, _stream: StandardStream) -> bool {
        false
    }

    /// How many threads are worth running at once.
    fn parallelism(&self) -> usize {
        1
    }

    /// Runs `worker` on up to `threads` threads, at least one, and returns when all have finished.
    /// Workers share a queue, so that any number of them does all the work.
    fn run_workers(&self, _threads: usize, worker: &(dyn Fn() + Sync)) {
        worker();
    }

    /// Runs `main` on this thread. Each time that it calls its argument, `helper` runs once, perhaps later and on another
    /// thread, but never beside itself. A call may wait for the helper to catch up. Returns when both have finished.
    fn run_with_helper(&self, helper: &(dyn Fn() + Sync), main: &mut dyn FnMut(&mut dyn FnMut())) {
        main(&mut || helper());
    }
}
