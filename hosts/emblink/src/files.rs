//! Whole-file reads, and writes that never leave half a file, in as few calls as will do.

use alloc::ffi::CString;
use alloc::string::String;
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

/// Puts the file that [`create_beside`] made of `bytes` in place of the regular file at `path`, if there is one.
pub(crate) fn replace(temporary: &CStr, path: &CStr, bytes: &[u8], mode: FileMode) -> Result<()> {
    let Err(error) = system::rename(temporary, path) else { return Ok(()) };
    if error != Error::UNSUPPORTED {
        return Err(error);
    }
    // FAT32 can neither rename nor truncate. The temporary file has at least shown that there is room.
    system::unlink(temporary)?;
    match system::unlink(path) {
        Ok(()) | Err(Error::NOT_FOUND) => create(path, bytes, mode),
        Err(error) => Err(error),
    }
}

/// Makes a new file, whole or not at all.
fn create(path: &CStr, bytes: &[u8], mode: FileMode) -> Result<()> {
    let mode = if mode == FileMode::Plain { 0o666 } else { 0o777 };
    let written =
        Descriptor::open(path, open::WRITE | open::CREATE | open::EXCLUSIVE, mode)?.write_all(bytes);
    // The write's own error is the one worth reporting.
    written.inspect_err(|_| _ = system::unlink(path))
}

/// Makes a temporary file in the folder of `path`, and returns its path. `count` numbers the attempts.
pub(crate) fn create_beside(path: &str, bytes: &[u8], mode: FileMode, count: &mut u16) -> Result<String> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    loop {
        *count = count.checked_add(1).ok_or(Error::EXISTS)?;
        // Short enough for a FAT32 name.
        let temporary = format!("{folder}/{:04x}{count:04x}.tmp", system::process_id() as u16);
        match create(&CString::new(temporary.as_str()).or(Err(Error::INVALID))?, bytes, mode) {
            Err(Error::EXISTS) => {}
            result => return result.map(|()| temporary),
        }
    }
}
