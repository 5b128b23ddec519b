//! Whole-file reads, and writes that never leave half a file.
//!
//! An output is written under a temporary name in its own folder and renamed into place. There is no `fsync`:
//! the promise is against a failed or interrupted command, not a power cut.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use embcc_base::{FileMode, FileView};

use crate::temporary;

/// The largest input, which also ends a read from an endless device.
const MAX_FILE_SIZE: u64 = 1 << 30;
/// A smaller file is quicker to copy.
const LEAST_MAPPED_SIZE: u64 = 64 << 10;
const MAX_LINKS: usize = 40;

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_open(file.metadata()?.len(), file)
}

pub(crate) fn view(path: &Path) -> io::Result<FileView> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let size = metadata.len();
    if !metadata.is_file() || !(LEAST_MAPPED_SIZE..=MAX_FILE_SIZE).contains(&size) {
        return Ok(Box::new(read_open(size, file)?));
    }
    // SAFETY: as for every linker that maps its inputs, nothing may write into one while it is read. Our own tools
    // never do: they replace files.
    #[expect(unsafe_code)]
    Ok(Box::new(unsafe { memmap2::MmapOptions::new().len(size as usize).map_copy_read_only(&file) }?))
}

fn read_open(size: u64, file: File) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("File is larger than 1 GiB");
    if size > MAX_FILE_SIZE {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    if file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_SIZE {
        return Err(too_large());
    }
    Ok(bytes)
}

/// What a write to some path must change.
enum Destination {
    /// A regular file, or none yet, at the end of any symbolic links.
    File(PathBuf),
    /// A device, a pipe or an open descriptor, which renaming would not reach.
    InPlace,
}

fn destination(path: &Path) -> io::Result<Destination> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok(Destination::InPlace);
        }
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_symlink() => path = path.with_file_name(fs::read_link(&path)?),
            Ok(metadata) if !metadata.is_file() => return Ok(Destination::InPlace),
            _ => return Ok(Destination::File(path)),
        }
    }
    Err(io::Error::other("Too many levels of symbolic links"))
}

/// Returns the temporary file, unless `path` has been written in place.
pub(crate) fn stage(path: &Path, bytes: &[u8], mode: FileMode) -> io::Result<Option<PathBuf>> {
    // Opening it again would lose the offset that the shell shares with later commands.
    if path == Path::new("/dev/stdout") {
        return io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).map(|()| None);
    }
    let Destination::File(path) = destination(path)? else {
        return OpenOptions::new().append(true).open(path)?.write_all(bytes).map(|()| None);
    };
    let permissions = if mode == FileMode::Plain { 0o666 } else { 0o777 };
    let (mut file, staged) = temporary::file_beside(&path, permissions)?;
    // A private file stays private. The new one may have another owner, so it never runs as that.
    let old = fs::metadata(&path).ok().filter(|_| mode != FileMode::Executable);
    let permitted =
        old.map_or(Ok(()), |old| file.set_permissions(Permissions::from_mode(old.mode() & 0o777)));
    permitted.and_then(|()| file.write_all(bytes)).inspect_err(|_| drop(temporary::remove(&staged)))?;
    Ok(Some(staged))
}

pub(crate) fn commit(staged: &Path, path: &Path) -> io::Result<()> {
    temporary::rename(staged, &regular_file(path)?)
}

/// Removes what [`stage`] or [`commit`] made of `path`.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    temporary::remove(&regular_file(path)?)
}

/// Where `path` leads.
pub(crate) fn regular_file(path: &Path) -> io::Result<PathBuf> {
    match destination(path)? {
        Destination::File(path) => Ok(path),
        Destination::InPlace => Err(io::Error::other("Not a regular file")),
    }
}
