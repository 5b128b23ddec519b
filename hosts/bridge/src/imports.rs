//! The functions that `imports.h` declares and describes, and safe ways to call them.

use alloc::ffi::CString;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::{c_char, c_int};

use embcc_base::{FileMode, HostError, StandardStream};

#[link(wasm_import_module = "embcc")]
unsafe extern "C" {
    fn embcc_reply(buffer: *mut u8, capacity: usize) -> usize;
    safe fn embcc_argument(index: usize) -> c_int;
    fn embcc_environment(name: *const c_char) -> c_int;
    safe fn embcc_machine() -> c_int;
    pub(crate) safe fn embcc_now() -> i64;
    fn embcc_read_file(path: *const c_char) -> c_int;
    fn embcc_stage_file(path: *const c_char, bytes: *const u8, size: usize, is_executable: c_int) -> c_int;
    fn embcc_commit_file(staged: *const c_char, path: *const c_char) -> c_int;
    fn embcc_probe(path: *const c_char) -> c_int;
    fn embcc_remove_file(path: *const c_char) -> c_int;
    fn embcc_create_folder(path: *const c_char) -> c_int;
    safe fn embcc_read_input(limit: usize) -> c_int;
    fn embcc_print(stream: c_int, bytes: *const u8, size: usize) -> c_int;
    safe fn embcc_exit(status: c_int) -> !;
}

const DONE: c_int = 0;
const NOT_FOUND: c_int = 1;
const IS_FOLDER: c_int = 2;
const IS_SPECIAL: c_int = 3;
const PERMISSION_DENIED: c_int = 4;
const NO_SPACE: c_int = 5;

/// What a path names.
pub(crate) enum Found {
    /// A regular file, with its identity if the system knows one.
    File(Option<String>),
    Folder,
    Special,
}

fn reply() -> Vec<u8> {
    let mut bytes = Vec::new();
    // SAFETY: a call writes at most `capacity` bytes, and the second writes all of those that it counts.
    unsafe {
        let size = embcc_reply(bytes.as_mut_ptr(), 0);
        bytes.reserve_exact(size);
        let size = embcc_reply(bytes.as_mut_ptr(), bytes.capacity());
        assert!(size <= bytes.capacity(), "the reply changed between two calls");
        bytes.set_len(size);
    }
    bytes
}

fn reply_text() -> String {
    String::from_utf8_lossy(&reply()).into_owned()
}

fn check(status: c_int) -> Result<(), HostError> {
    Err(match status {
        DONE => return Ok(()),
        NOT_FOUND => HostError::NotFound,
        IS_FOLDER => HostError::IsFolder,
        PERMISSION_DENIED => HostError::PermissionDenied,
        NO_SPACE => HostError::NoSpace,
        _ => HostError::Other(reply_text()),
    })
}

/// Gives `call` the name as a C string. Nothing has a name with a null character in it.
fn with_name(name: &str, call: impl FnOnce(*const c_char) -> c_int) -> c_int {
    CString::new(name).map_or(NOT_FOUND, |name| call(name.as_ptr()))
}

pub(crate) fn argument(index: usize) -> Option<Vec<u8>> {
    (embcc_argument(index) == DONE).then(reply)
}

pub(crate) fn environment(name: &str) -> Option<String> {
    // SAFETY: here and below, the string and the slice outlive the call, which only reads them.
    (with_name(name, |name| unsafe { embcc_environment(name) }) == DONE).then(reply_text)
}

pub(crate) fn machine() -> Option<String> {
    (embcc_machine() == DONE).then(reply_text)
}

pub(crate) fn read_file(path: &str) -> Result<Vec<u8>, HostError> {
    check(with_name(path, |path| unsafe { embcc_read_file(path) })).map(|()| reply())
}

pub(crate) fn stage_file(path: &str, bytes: &[u8], mode: FileMode) -> Result<Option<String>, HostError> {
    let is_executable = c_int::from(mode != FileMode::Plain);
    check(with_name(path, |path| unsafe {
        embcc_stage_file(path, bytes.as_ptr(), bytes.len(), is_executable)
    }))?;
    Ok(Some(reply_text()).filter(|staged| !staged.is_empty()))
}

pub(crate) fn commit_file(staged: &str, path: &str) -> Result<(), HostError> {
    check(with_name(staged, |staged| with_name(path, |path| unsafe { embcc_commit_file(staged, path) })))
}

pub(crate) fn probe(path: &str) -> Option<Found> {
    match with_name(path, |path| unsafe { embcc_probe(path) }) {
        DONE => Some(Found::File(Some(reply_text()).filter(|identity| !identity.is_empty()))),
        IS_FOLDER => Some(Found::Folder),
        IS_SPECIAL => Some(Found::Special),
        _ => None,
    }
}

pub(crate) fn remove_file(path: &str) -> Result<(), HostError> {
    check(with_name(path, |path| unsafe { embcc_remove_file(path) }))
}

pub(crate) fn create_folder(path: &str) -> Result<(), HostError> {
    check(with_name(path, |path| unsafe { embcc_create_folder(path) }))
}

pub(crate) fn read_input(buffer: &mut [u8]) -> Result<usize, HostError> {
    check(embcc_read_input(buffer.len()))?;
    // SAFETY: the call writes at most the buffer's length.
    Ok(unsafe { embcc_reply(buffer.as_mut_ptr(), buffer.len()) })
}

pub(crate) fn print(stream: StandardStream, bytes: &[u8]) -> Result<(), HostError> {
    let stream = if stream == StandardStream::Output { 1 } else { 2 };
    check(unsafe { embcc_print(stream, bytes.as_ptr(), bytes.len()) })
}

/// Prints last words, without allocating.
pub(crate) fn exit_with(line: &[u8], status: u8) -> ! {
    unsafe { embcc_print(2, line.as_ptr(), line.len()) };
    embcc_exit(status.into())
}
