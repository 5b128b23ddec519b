//! The files that a guest can name, and the calls that take a path.
//!
//! As on the kernel, a namespace binds prefixes to folders, the longest prefix wins, and `..` stops at the
//! binding's folder. Each binding keeps its folder open and has Linux resolve the rest of a path as if that were
//! the root, so no symbolic link or racing rename leads out of it.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;

use embcc_rt::abi::{Status, kind, open};
use rustix::fs::{self, AtFlags, Dir, Mode, OFlags, ResolveFlags, SeekFrom};
use rustix::io::Errno;

use super::Result;
use super::descriptor::{self, Descriptor};

/// Nothing below it can be changed.
const SYSTEM: &[u8] = b"/system";
/// Where programs put temporary files. On a desktop that lacks it, it stands for the desktop's own place.
const SCRATCH: &[u8] = b"/data/tmp";
const MAX_PREFIX_LENGTH: usize = 63;
const FOLDER_HANDLE: OFlags = OFlags::PATH.union(OFlags::DIRECTORY);
const FOLDER_ENTRY_SIZE: usize = 72;

#[derive(Clone)]
pub(super) struct Binding {
    prefix: Vec<u8>,
    /// Nothing for the desktop's own root.
    folder: Option<Arc<OwnedFd>>,
    is_read_only: bool,
}

#[derive(Clone)]
pub(super) struct Namespace(pub Vec<Binding>);

impl Namespace {
    pub fn new(root: Option<&Path>) -> Result<Self> {
        let folder = root.map(|root| fs::open(root, FOLDER_HANDLE, Mode::empty())).transpose()?.map(Arc::new);
        let mut namespace = Self(vec![Binding { prefix: b"/".into(), folder, is_read_only: false }]);
        // Fails on a Linux too old to confine paths.
        namespace.resolve(b"/", FOLDER_HANDLE)?;
        let system = namespace.binding_for_child(SYSTEM, true);
        namespace.0.extend(system);
        if root.is_none() && namespace.status(SCRATCH).is_err() {
            let folder = fs::open(std::env::temp_dir(), FOLDER_HANDLE, Mode::empty()).ok().map(Arc::new);
            let binding =
                |folder| Binding { prefix: SCRATCH.into(), folder: Some(folder), is_read_only: false };
            namespace.0.extend(folder.map(binding));
        }
        Ok(namespace)
    }

    /// A child never gets more than its parent has.
    pub fn binding_for_child(&self, prefix: &[u8], is_read_only: bool) -> Result<Binding> {
        let folder = Some(self.resolve(prefix, OFlags::PATH)?.into());
        if prefix.len() > MAX_PREFIX_LENGTH {
            return Err(Errno::NAMETOOLONG);
        }
        Ok(Binding {
            prefix: prefix.into(),
            folder,
            is_read_only: is_read_only || self.binding(prefix)?.is_read_only,
        })
    }

    pub fn open_folders(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.0.iter().filter_map(|binding| Some(binding.folder.as_ref()?.as_fd()))
    }

    fn binding(&self, path: &[u8]) -> Result<&Binding> {
        if !path.starts_with(b"/") {
            return Err(Errno::INVAL);
        }
        let covers = |binding: &&Binding| {
            let rest = path.strip_prefix(binding.prefix.as_slice());
            binding.prefix == b"/" || rest.is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
        };
        self.0.iter().filter(covers).max_by_key(|binding| binding.prefix.len()).ok_or(Errno::NOENT)
    }

    fn require_writable(&self, path: &[u8]) -> Result<()> {
        // Where there is no such folder to bind, a program must not make one.
        let is_system = matches!(path.strip_prefix(SYSTEM), Some([] | [b'/', ..]));
        if is_system || self.binding(path)?.is_read_only { Err(Errno::ROFS) } else { Ok(()) }
    }

    fn resolve(&self, path: &[u8], flags: OFlags) -> Result<OwnedFd> {
        self.resolve_or_create(path, flags, Mode::empty())
    }

    fn resolve_or_create(&self, path: &[u8], flags: OFlags, mode: Mode) -> Result<OwnedFd> {
        let binding = self.binding(path)?;
        let mut rest = &path[binding.prefix.len()..];
        // The kernel ignores a final slash, even after a file's name.
        while let [before @ .., b'/'] = rest {
            rest = before;
        }
        let rest = [b"/", rest].concat();
        let Some(folder) = &binding.folder else {
            return fs::open(rest, flags, mode);
        };
        loop {
            match fs::openat2(folder, &rest, flags, mode, ResolveFlags::IN_ROOT | ResolveFlags::NO_MAGICLINKS)
            {
                // A rename anywhere on the machine makes Linux unsure of `..`.
                Err(Errno::AGAIN) => {}
                result => return result,
            }
        }
    }

    /// The folder that holds a name which is about to be made or removed, and that name.
    fn parent<'path>(&self, path: &'path [u8]) -> Result<(OwnedFd, &'path [u8])> {
        self.require_writable(path)?;
        let slash = path.iter().rposition(|&byte| byte == b'/').ok_or(Errno::INVAL)?;
        match &path[slash + 1..] {
            b"" | b"." | b".." => Err(Errno::INVAL),
            name => Ok((self.resolve(&path[..slash.max(1)], FOLDER_HANDLE)?, name)),
        }
    }

    pub fn open(&self, path: &[u8], flags: u32, mode: u32) -> Result<Descriptor> {
        use open::*;
        if flags & ACCESS == ACCESS || flags & !(ACCESS | CREATE | EXCLUSIVE | TRUNCATE | APPEND) != 0 {
            return Err(Errno::INVAL);
        } else if path == b"/dev/null" {
            return Ok(Descriptor::Null);
        } else if flags & (ACCESS | CREATE | TRUNCATE) != 0 {
            self.require_writable(path)?;
        }
        if flags & (ACCESS | TRUNCATE) == READ | TRUNCATE {
            return self.status(path).and(Err(Errno::INVAL));
        }
        // The flags have Linux's values. The kernel's APPEND only sets the first offset.
        // It ignores the mode, but the desktop needs to know which files are programs.
        let (ignored, mode) =
            if flags & CREATE == 0 { (APPEND | EXCLUSIVE, 0) } else { (APPEND, 0o666 | mode & 0o111) };
        let linux_flags = OFlags::from_bits_retain(flags & !ignored) | OFlags::NOCTTY;
        let file = match self.resolve_or_create(path, linux_flags, mode.into()) {
            // The kernel opens a folder even for writing.
            Err(Errno::ISDIR) => self.resolve(path, OFlags::DIRECTORY),
            result => result,
        }?;
        if flags & APPEND != 0 {
            // A device of the desktop may have no end to seek to.
            let _ = fs::seek(&file, SeekFrom::End(0));
        }
        Ok(Descriptor::File(file.into()))
    }

    pub fn read_program(&self, path: &[u8]) -> Result<Vec<u8>> {
        let file = self.resolve(path, OFlags::RDONLY | OFlags::NONBLOCK)?;
        super::program::read(&file.into()).map_err(|error| Errno::from_io_error(&error).unwrap_or(Errno::IO))
    }

    pub fn status(&self, path: &[u8]) -> Result<Status> {
        descriptor::status_of(self.resolve(path, OFlags::PATH)?)
    }

    /// Up to `count` of the kernel's folder entries: an inode number, a kind, and a name cut to fit.
    pub fn list(&self, path: &[u8], count: usize) -> Result<Vec<[u8; FOLDER_ENTRY_SIZE]>> {
        let mut records = Vec::new();
        for entry in Dir::new(self.resolve(path, OFlags::DIRECTORY)?)? {
            let entry = entry?;
            let name = entry.file_name().to_bytes();
            if records.len() == count {
                break;
            } else if matches!(name, b"." | b"..") {
                continue;
            }
            let mut kind = descriptor::kind_of(entry.file_type());
            // Every other call follows links, so the guest may as well never see one.
            if kind == kind::LINK || entry.file_type() == fs::FileType::Unknown {
                kind = self.status(&[path, name].join(&b'/')).map_or(kind, |status| status.kind);
            }
            let mut record = [0; FOLDER_ENTRY_SIZE];
            let fields = [&entry.ino().to_le_bytes()[..], &[kind], &name[..name.len().min(58)]].concat();
            record[..fields.len()].copy_from_slice(&fields);
            records.push(record);
        }
        Ok(records)
    }

    pub fn unlink(&self, path: &[u8]) -> Result<()> {
        match self.parent(path).and_then(|(folder, name)| fs::unlinkat(folder, name, AtFlags::empty())) {
            // The kernel unlinks an empty folder too.
            Err(Errno::ISDIR) => self.remove_folder(path),
            result => result,
        }
    }

    pub fn make_folder(&self, path: &[u8]) -> Result<()> {
        self.parent(path).and_then(|(folder, name)| fs::mkdirat(folder, name, Mode::from(0o777)))
    }

    pub fn remove_folder(&self, path: &[u8]) -> Result<()> {
        self.parent(path).and_then(|(folder, name)| fs::unlinkat(folder, name, AtFlags::REMOVEDIR))
    }

    pub fn rename(&self, old_path: &[u8], new_path: &[u8]) -> Result<()> {
        let ((old_folder, old_name), (new_folder, new_name)) =
            (self.parent(old_path)?, self.parent(new_path)?);
        fs::renameat(old_folder, old_name, new_folder, new_name)
    }

    pub fn change_mode(&self, path: &[u8], mode: u32) -> Result<()> {
        self.require_writable(path)?;
        // The kernel never consults permissions, so the owner must stay able to read and write.
        fs::fchmod(self.resolve(path, OFlags::RDONLY | OFlags::NONBLOCK)?, Mode::from(mode & 0o777 | 0o600))
    }
}
