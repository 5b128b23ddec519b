//! What a guest's descriptor stands for, and the calls on one.

#![allow(unsafe_code)]

use std::io::IsTerminal;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;

use embcc_rt::abi::{Status, kind};
use rustix::fs::{self, FileType, SeekFrom};
use rustix::io::{self, Errno, retry_on_intr};

use super::Result;
use super::table::Table;

pub(super) type Descriptors = Table<Descriptor, 64>;

#[derive(Clone)]
pub(super) enum Descriptor {
    /// One of our own three standard streams, whatever the desktop has connected it to.
    Console(i32),
    Null,
    File(Arc<OwnedFd>),
    Pipe(Arc<OwnedFd>),
}

impl Descriptor {
    /// The reading end, then the writing end.
    pub fn pipe() -> Result<[Self; 2]> {
        let (reader, writer) = rustix::pipe::pipe()?;
        // The kernel's pipes hold 1 KiB. A page is the least that Linux has.
        rustix::pipe::fcntl_setpipe_size(&writer, 1024)?;
        Ok([reader, writer].map(|end| Self::Pipe(end.into())))
    }

    /// A copy for a fork, which could never let go of a pipe that it shared with its parent's tables.
    pub fn for_child(&self) -> Result<Self> {
        if let Self::Pipe(end) = self { Ok(Self::Pipe(io::dup(end)?.into())) } else { Ok(self.clone()) }
    }

    pub fn on_linux(&self) -> Option<BorrowedFd<'_>> {
        match self {
            // SAFETY: Rust opens the standard streams before `main`, and nothing closes them.
            Self::Console(stream) => Some(unsafe { BorrowedFd::borrow_raw(*stream) }),
            Self::Null => None,
            Self::File(file) | Self::Pipe(file) => Some(file.as_fd()),
        }
    }

    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        self.on_linux().map_or(Ok(0), |file| retry_on_intr(|| io::read(file, &mut *buffer)))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<usize> {
        self.on_linux().map_or(Ok(bytes.len()), |file| retry_on_intr(|| io::write(file, bytes)))
    }

    pub fn seek(&self, offset: i64, origin: i32) -> Result<u64> {
        match (self, origin) {
            (Self::Null, _) => Ok(0),
            (Self::Console(_) | Self::Pipe(_), _) => Err(Errno::SPIPE),
            (Self::File(file), 0) => fs::seek(file, SeekFrom::Start(offset as u64)),
            (Self::File(file), 1) => fs::seek(file, SeekFrom::Current(offset)),
            (Self::File(file), 2) => fs::seek(file, SeekFrom::End(offset)),
            (Self::File(_), _) => Err(Errno::INVAL),
        }
    }

    pub fn truncate(&self, size: u64) -> Result<()> {
        if let Self::File(file) = self { fs::ftruncate(file, size) } else { Err(Errno::INVAL) }
    }

    pub fn status(&self) -> Result<Status> {
        let kind = match self {
            Self::File(file) => return status_of(file),
            Self::Null => kind::DEVICE,
            Self::Console(_) if self.on_linux().is_some_and(|stream| stream.is_terminal()) => kind::DEVICE,
            Self::Console(_) | Self::Pipe(_) => kind::PIPE,
        };
        Ok(Status { kind, ..Status::default() })
    }
}

pub(super) fn status_of(file: impl AsFd) -> Result<Status> {
    let status = fs::fstat(file)?;
    Ok(Status {
        kind: kind_of(FileType::from_raw_mode(status.st_mode)),
        padding: [0; 3],
        mode: status.st_mode,
        size: status.st_size as u64,
        modified: status.st_mtime as u64,
        links: status.st_nlink,
    })
}

pub(super) fn kind_of(file_type: FileType) -> u8 {
    match file_type {
        FileType::RegularFile | FileType::Unknown => kind::FILE,
        FileType::Directory => kind::FOLDER,
        FileType::Symlink => kind::LINK,
        FileType::Socket => kind::ENDPOINT,
        FileType::CharacterDevice | FileType::BlockDevice => kind::DEVICE,
        FileType::Fifo => kind::PIPE,
    }
}
