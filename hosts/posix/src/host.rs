//! The [`Host`] of a POSIX system.

use std::io::{self, ErrorKind, IsTerminal};
use std::os::unix::fs::MetadataExt;
use std::sync::{LazyLock, mpsc};
use std::time::{Instant, SystemTime};
use std::{env, fs, thread};

use embcc_base::{FileIdentity, FileInfo, FileMode, FileView, Host, HostError, StandardStream};

use crate::files;
use crate::lock::Lock;

/// How many calls a helper may fall behind: enough to even out its work, and little to hold in memory.
const HELPER_BACKLOG: usize = 6;

/// The files, environment, clock, streams and threads of this process.
#[derive(Clone, Copy, Debug, Default)]
pub struct PosixHost;

fn host_error(error: io::Error) -> HostError {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => HostError::NotFound,
        ErrorKind::IsADirectory => HostError::IsFolder,
        ErrorKind::PermissionDenied => HostError::PermissionDenied,
        ErrorKind::StorageFull => HostError::NoSpace,
        _ => HostError::Other(error.to_string()),
    }
}

impl Host for PosixHost {
    fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
        files::read(path.as_ref()).map_err(host_error)
    }

    fn view_file(&self, path: &str) -> Result<FileView, HostError> {
        files::view(path.as_ref()).map_err(host_error)
    }

    fn stage_file(&self, path: &str, bytes: &[u8], mode: FileMode) -> Result<Option<String>, HostError> {
        let staged = files::stage(path.as_ref(), bytes, mode).map_err(host_error)?;
        Ok(staged.map(|staged| staged.to_string_lossy().into_owned()))
    }

    fn commit_file(&self, staged: &str, path: &str, _bytes: &[u8], _mode: FileMode) -> Result<(), HostError> {
        files::commit(staged.as_ref(), path.as_ref()).map_err(host_error)
    }

    fn take_turn(&self, path: &str, update: &mut dyn FnMut()) {
        // Where no lock can be made, the update goes ahead, and meets any error itself.
        let _turn = Lock::on(path.as_ref());
        update();
    }

    fn probe(&self, path: &str) -> Option<FileInfo> {
        let metadata = fs::metadata(path).ok()?;
        Some(if metadata.is_file() {
            FileInfo::File(FileIdentity::Number(metadata.dev(), metadata.ino()))
        } else if metadata.is_dir() {
            FileInfo::Folder
        } else {
            FileInfo::Special
        })
    }

    fn remove_file(&self, path: &str) -> Result<(), HostError> {
        files::remove(path.as_ref()).map_err(host_error)
    }

    fn create_folder(&self, path: &str) -> Result<(), HostError> {
        fs::create_dir_all(path).map_err(host_error)
    }

    fn environment(&self, name: &str) -> Option<String> {
        env::var_os(name).map(|value| value.to_string_lossy().into_owned())
    }

    fn now(&self) -> i64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64)
    }

    fn stopwatch(&self) -> Option<fn() -> u64> {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Some(|| START.elapsed().as_nanos() as u64)
    }

    fn input(&self) -> Box<dyn embedded_io::Read<Error = HostError> + '_> {
        Box::new(Stream(io::stdin()))
    }

    fn output(&self, stream: StandardStream) -> Box<dyn embedded_io::Write<Error = HostError> + '_> {
        match stream {
            StandardStream::Output => Box::new(Stream(io::stdout())),
            StandardStream::Error => Box::new(Stream(io::stderr())),
        }
    }

    fn is_terminal(&self, stream: StandardStream) -> bool {
        match stream {
            StandardStream::Output => io::stdout().is_terminal(),
            StandardStream::Error => io::stderr().is_terminal(),
        }
    }

    fn parallelism(&self) -> usize {
        // Asking reads several files on Linux.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        *CORES
    }

    fn run_workers(&self, threads: usize, worker: &(dyn Fn() + Sync)) {
        thread::scope(|scope| {
            for _ in 1..threads {
                // The threads that did start share out the work.
                if thread::Builder::new().spawn_scoped(scope, worker).is_err() {
                    break;
                }
            }
            worker();
        });
    }

    fn run_with_helper(&self, helper: &(dyn Fn() + Sync), main: &mut dyn FnMut(&mut dyn FnMut())) {
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(HELPER_BACKLOG);
            let mut unstarted = Some(move || receiver.iter().for_each(|()| helper()));
            main(&mut || {
                unstarted
                    .take()
                    .into_iter()
                    .for_each(|serve| drop(thread::Builder::new().spawn_scoped(scope, serve)));
                // A thread that could not start has dropped its end.
                sender.send(()).unwrap_or_else(|_| helper());
            });
        });
    }
}

struct Stream<Inner>(Inner);

impl<Inner> embedded_io::ErrorType for Stream<Inner> {
    type Error = HostError;
}

impl<Inner: io::Read> embedded_io::Read for Stream<Inner> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, HostError> {
        self.0.read(buffer).map_err(host_error)
    }
}

impl<Inner: io::Write> embedded_io::Write for Stream<Inner> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, HostError> {
        self.0.write_all(bytes).map(|()| bytes.len()).map_err(host_error)
    }

    fn flush(&mut self) -> Result<(), HostError> {
        self.0.flush().map_err(host_error)
    }
}
