//! Lets commands that update one file take turns, so that none undoes another's work.
//!
//! The file itself cannot carry the lock: it may not exist yet, and an update replaces it. So an empty file beside it
//! does, and its holder removes it. One that a killed process has left is no longer locked, and serves the next.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::{files, temporary};

/// The turn to update a file, until this is dropped.
pub(crate) struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    /// Waits for the turn.
    pub(crate) fn on(file: &Path) -> io::Result<Self> {
        let file = files::regular_file(file)?;
        let path =
            file.with_file_name(format!(".{}.embcc-lock", file.file_name().unwrap_or_default().display()));
        loop {
            match temporary::create(&path, || try_to_take(&path)) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => wait_for_holder(&path)?,
                result => return result.map(|held| Self { path, _held: held }),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        drop(temporary::remove(&self.path));
    }
}

fn try_to_take(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().append(true).create(true).open(path)?;
    if let Err(error) = file.try_lock() {
        if let TryLockError::Error(_) = error {
            // This file system has no locks.
            fs::remove_file(path)?;
        }
        return Err(error.into());
    }
    // The last holder may have removed it since it was opened.
    let opened = file.metadata()?;
    let is_current = fs::metadata(path).is_ok_and(|named| named.ino() == opened.ino());
    if is_current { Ok(file) } else { Err(ErrorKind::WouldBlock.into()) }
}

fn wait_for_holder(path: &Path) -> io::Result<()> {
    File::open(path).map_or(Ok(()), |file| file.lock_shared())
}
