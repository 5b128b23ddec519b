//! The system calls that a compiler needs, made safe. None allocates.

use core::arch::asm;
use core::ffi::CStr;

use crate::abi::{Call, Status};

/// The kernel's error number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(pub u16);

macro_rules! errors {
    ($($name:ident = $number:literal, $text:literal;)*) => {
        impl Error {
            $(#[doc = concat!($text, ".")] pub const $name: Self = Self($number);)*

            /// The usual words for it, if it is one that file calls give.
            pub fn text(self) -> Option<&'static str> {
                match self.0 {
                    $($number => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

errors! {
    NOT_PERMITTED = 1, "Operation not permitted";
    NOT_FOUND = 2, "No such file or directory";
    INPUT_OUTPUT = 5, "Input/output error";
    BAD_DESCRIPTOR = 9, "Bad file descriptor";
    NO_MEMORY = 12, "Cannot allocate memory";
    ACCESS_DENIED = 13, "Permission denied";
    EXISTS = 17, "File exists";
    NOT_A_FOLDER = 20, "Not a directory";
    IS_A_FOLDER = 21, "Is a directory";
    INVALID = 22, "Invalid argument";
    TOO_MANY_FILES = 24, "Too many open files";
    NO_SPACE = 28, "No space left on device";
    READ_ONLY = 30, "Read-only file system";
    BROKEN_PIPE = 32, "Broken pipe";
    NAME_TOO_LONG = 36, "File name too long";
    UNSUPPORTED = 38, "Function not implemented";
    CANCELED = 125, "Operation canceled";
}

/// What a call gives.
pub type Result<T> = core::result::Result<T, Error>;

/// # Safety
/// Whatever memory the call reads or writes must be valid for that.
unsafe fn call(call: Call, [first, second, third]: [usize; 3]) -> Result<usize> {
    let result: isize;
    // SAFETY: the caller's. The kernel changes no other register.
    unsafe {
        asm!(
            "int 0x80",
            inout("rax") call as isize => result, in("rdi") first, in("rsi") second, in("rdx") third,
            options(nostack),
        );
    }
    if (-4095..0).contains(&result) { Err(Error(-result as u16)) } else { Ok(result as usize) }
}

fn call_on_path(number: Call, path: &CStr, second: usize, third: usize) -> Result<usize> {
    // SAFETY: each use below passes numbers, or memory that it owns.
    unsafe { call(number, [path.as_ptr() as usize, second, third]) }
}

/// An open file or stream.
#[derive(Debug)]
pub struct Descriptor(usize);

impl Descriptor {
    /// Standard input.
    pub const INPUT: &Self = &Self(0);
    /// Standard output.
    pub const OUTPUT: &Self = &Self(1);
    /// Standard error.
    pub const ERROR: &Self = &Self(2);

    /// Opens an absolute path with flags from [`open`](crate::abi::open).
    pub fn open(path: &CStr, flags: u32, mode: u32) -> Result<Self> {
        call_on_path(Call::Open, path, flags as usize, mode as usize).map(Self)
    }

    /// Gives how many bytes were read, which is 0 at the end of the file.
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        // SAFETY: the kernel keeps within the buffer.
        unsafe { call(Call::Read, [self.0, buffer.as_mut_ptr() as usize, buffer.len()]) }
    }

    /// Takes one call, unless something goes wrong part of the way.
    pub fn write_all(&self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            // SAFETY: the kernel only reads the bytes.
            match unsafe { call(Call::Write, [self.0, bytes.as_ptr() as usize, bytes.len()]) }? {
                0 => return Err(Error::NO_SPACE),
                count => bytes = &bytes[count..],
            }
        }
        Ok(())
    }

    /// What kind of thing this is, and how long.
    pub fn status(&self) -> Result<Status> {
        let mut status = Status::default();
        // SAFETY: the record is the kernel's.
        unsafe { call(Call::DescriptorStatus, [self.0, &raw mut status as usize, 0]) }.map(|_| status)
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: no memory is involved. The kernel has no writes pending, so there is no error to lose.
        let _ = unsafe { call(Call::Close, [self.0, 0, 0]) };
    }
}

/// What an absolute path names.
pub fn status(path: &CStr) -> Result<Status> {
    let mut status = Status::default();
    call_on_path(Call::PathStatus, path, &raw mut status as usize, 0).map(|_| status)
}

/// Removes a file.
pub fn unlink(path: &CStr) -> Result<()> {
    call_on_path(Call::Unlink, path, 0, 0).map(drop)
}

/// Makes one folder.
pub fn make_folder(path: &CStr) -> Result<()> {
    call_on_path(Call::MakeFolder, path, 0, 0).map(drop)
}

/// Renames a file, replacing any that has the new name.
pub fn rename(old_path: &CStr, new_path: &CStr) -> Result<()> {
    call_on_path(Call::Rename, old_path, new_path.as_ptr() as usize, 0).map(drop)
}

/// This process's number.
pub fn process_id() -> usize {
    // SAFETY: no memory is involved.
    unsafe { call(Call::ProcessId, [0; 3]) }.unwrap_or_default()
}

/// Milliseconds since the system started.
pub fn uptime() -> u64 {
    // SAFETY: no memory is involved.
    unsafe { call(Call::Uptime, [0; 3]) }.unwrap_or_default() as u64
}

/// Seconds since 1970 began, in UTC.
pub fn now() -> u64 {
    let mut time = [0_u64; 2];
    // SAFETY: the kernel writes two words, and cannot fail to.
    let _ = unsafe { call(Call::TimeOfDay, [&raw mut time as usize, 0, 0]) };
    time[0]
}

/// Gives the start of `size` new bytes, which are not zeroed.
pub(super) fn grow_heap(size: usize) -> Result<*mut u8> {
    // The kernel would take a larger size as a request to shrink.
    isize::try_from(size).or(Err(Error::NO_MEMORY))?;
    // SAFETY: no memory is taken away.
    unsafe { call(Call::MoveBreak, [size, 0, 0]) }.map(|start| start as *mut u8)
}

/// Ends the program.
pub fn exit(status: u8) -> ! {
    loop {
        // SAFETY: no memory is involved.
        let _ = unsafe { call(Call::Exit, [status.into(), 0, 0]) };
    }
}
