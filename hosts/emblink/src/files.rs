//! Whole-file reads, and writes that never leave half a file, in as few calls as will do.
//!
//! Nothing here allocates while a temporary file exists, so running out of memory cannot leave one behind.

use alloc::ffi::CString;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ffi::CStr;

use embcc_base::FileMode;
use embcc_rt::abi::{kind, open};
use embcc_rt::emblink::system::{self, Descriptor, Error, Result};

const STREAM_BLOCK_SIZE: usize = 64 << 10;

/// Reads to the end, which for a regular file takes one call. Gives the file's [`kind`] as well.
pub(crate) fn read_all(file: &Descriptor) -> Result<(Vec<u8>, u8)> {
    let status = file.status()?;
    if status.kind == kind::FOLDER {
        return Err(Error::IS_A_FOLDER);
    }
    // With a byte to spare, a read that stops at the file's length shows that nothing follows.
    let mut bytes = vec![0; status.size as usize + 1];
    let mut length = 0;
    loop {
        let count = file.read(&mut bytes[length..])?;
        length += count;
        if count == 0 || status.kind == kind::FILE && length as u64 == status.size {
            bytes.truncate(length);
            return Ok((bytes, status.kind));
        } else if length == bytes.len() {
            bytes.resize(length + STREAM_BLOCK_SIZE, 0);
        }
    }
}

/// Puts `bytes` in place of the regular file at `path`, if there is one.
pub(crate) fn replace(path: &CStr, bytes: &[u8], mode: FileMode) -> Result<()> {
    let temporary = create_beside(path, bytes, mode)?;
    let Err(error) = system::rename(&temporary, path) else { return Ok(()) };
    let removed = system::unlink(&temporary);
    if error != Error::UNSUPPORTED {
        return Err(error);
    }
    // FAT32 can neither rename nor truncate. The temporary file has at least shown that there is room.
    removed?;
    match system::unlink(path) {
        Ok(()) | Err(Error::NOT_FOUND) => create(path, bytes, mode),
        Err(error) => Err(error),
    }
}

/// Makes a new file, whole or not at all.
fn create(path: &CStr, bytes: &[u8], mode: FileMode) -> Result<()> {
    let mode = if mode == FileMode::Executable { 0o777 } else { 0o666 };
    let written =
        Descriptor::open(path, open::WRITE | open::CREATE | open::EXCLUSIVE, mode)?.write_all(bytes);
    // The write's own error is the one worth reporting.
    written.inspect_err(|_| _ = system::unlink(path))
}

fn create_beside(path: &CStr, bytes: &[u8], mode: FileMode) -> Result<CString> {
    let folder = path.to_bytes().rsplitn(2, |&byte| byte == b'/').last().unwrap_or_default();
    let mut number = system::process_id();
    loop {
        // Short enough for a FAT32 name.
        let name = format!("/{number:08x}.tmp");
        let temporary = CString::new([folder, name.as_bytes()].concat()).or(Err(Error::INVALID))?;
        match create(&temporary, bytes, mode) {
            Err(Error::EXISTS) => number += 1,
            result => return result.map(|()| temporary),
        }
    }
}
