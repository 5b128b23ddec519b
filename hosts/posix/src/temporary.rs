//! The files that must not outlive the process, even if it is interrupted.
//!
//! They are on one list, and each is made, renamed or removed while the list is locked. A signal that finds it locked
//! leaves its number for the holder to act on. So does one that comes once the first output is in place, so that an
//! object and its make rule are replaced together.

#![allow(unsafe_code)]

use std::ffi::{CString, c_int};
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

use spin::Mutex;

struct List {
    paths: Vec<CString>,
    /// From the first renaming until the list is empty.
    is_finishing: bool,
}

static LIST: Mutex<List> = Mutex::new(List { paths: Vec::new(), is_finishing: false });
static PENDING_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Has the signals that ask a process to end remove the files first. One that is ignored stays so.
pub(crate) fn remove_on_signals() {
    extern "C" fn handle(signal: c_int) {
        PENDING_SIGNAL.store(signal, Ordering::SeqCst);
        end_if_signalled();
    }
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: zeros are a valid record, and the handler neither waits nor allocates.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = handle as *const () as libc::sighandler_t;
                action.sa_flags = libc::SA_RESTART | libc::SA_NODEFER;
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
    }
}

fn end_if_signalled() {
    let signal = PENDING_SIGNAL.load(Ordering::SeqCst);
    if signal != 0
        && let Some(list) = LIST.try_lock().filter(|list| !list.is_finishing)
    {
        unlink_all(&list);
        // SAFETY: the calls touch no memory.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
            // The first process of a container survives that.
            libc::_exit(crate::SIGNAL_BASE + signal);
        }
    }
}

/// For a process that is about to end, and cannot allocate.
pub(crate) fn remove_all() {
    LIST.try_lock().inspect(|list| unlink_all(list));
}

fn unlink_all(list: &List) {
    for path in &list.paths {
        // SAFETY: the call only reads the string.
        unsafe { libc::unlink(path.as_ptr()) };
    }
}

fn with_list<Output>(change: impl FnOnce(&mut List) -> Output) -> Output {
    let mut list = LIST.lock();
    let output = change(&mut list);
    list.is_finishing &= !list.paths.is_empty();
    drop(list);
    end_if_signalled();
    output
}

/// Lists `path` if `make` succeeds, which must not wait for anything.
pub(crate) fn create<Made>(path: &Path, make: impl FnOnce() -> io::Result<Made>) -> io::Result<Made> {
    let name = CString::new(path.as_os_str().as_bytes())?;
    with_list(|list| make().inspect(|_| list.paths.push(name)))
}

/// Has `make` make something under a new name in the folder of `path`, and gives that name too.
pub(crate) fn create_beside<Made>(
    path: &Path,
    make: impl Fn(&Path) -> io::Result<Made>,
) -> io::Result<(Made, PathBuf)> {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    loop {
        let attempt = NEXT.fetch_add(1, Ordering::Relaxed);
        let temporary = path.with_file_name(format!(".embcc-{}-{attempt}.tmp", process::id()));
        match create(&temporary, || make(&temporary)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => return result.map(|made| (made, temporary)),
        }
    }
}

/// The same for a file to write. The system applies the umask to `permissions`.
pub(crate) fn file_beside(path: &Path, permissions: u32) -> io::Result<(File, PathBuf)> {
    create_beside(path, |name| OpenOptions::new().write(true).create_new(true).mode(permissions).open(name))
}

/// Makes a temporary file a lasting one.
pub(crate) fn rename(temporary: &Path, path: &Path) -> io::Result<()> {
    with_list(|list| {
        fs::rename(temporary, path)?;
        list.forget(temporary);
        list.is_finishing = true;
        Ok(())
    })
}

/// Removes a file, listed or not.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    with_list(|list| {
        list.forget(path);
        fs::remove_file(path)
    })
}

impl List {
    fn forget(&mut self, path: &Path) {
        self.paths.retain(|listed| listed.as_bytes() != path.as_os_str().as_bytes());
    }
}
