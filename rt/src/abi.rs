//! The numbers and records of EmbLinkOS's system calls, for those who make them and for `embrun`, which serves
//! them.

/// The room for a path, with its NUL.
pub const PATH_SIZE: usize = 256;

/// Flags of [`Call::Open`].
pub mod open {
    /// For reading.
    pub const READ: u32 = 0;
    /// For writing.
    pub const WRITE: u32 = 1;
    /// For both.
    pub const READ_WRITE: u32 = 2;
    /// Selects one of the three above.
    pub const ACCESS: u32 = 3;
    /// Makes the file if it is missing.
    pub const CREATE: u32 = 0x40;
    /// With [`CREATE`], fails if it is not.
    pub const EXCLUSIVE: u32 = 0x80;
    /// Empties the file.
    pub const TRUNCATE: u32 = 0x200;
    /// Starts at the file's end.
    pub const APPEND: u32 = 0x400;
}

macro_rules! calls {
    ($($variant:ident = $number:literal, $signature:literal;)*) => {
        /// A system call.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Call {
            $(#[doc = concat!("`", $signature, "`")] $variant = $number,)*
        }

        impl Call {
            /// The call that has this number.
            pub fn numbered(number: u64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The kernel's name for the call, then its parameters in parentheses.
            pub fn signature(self) -> &'static str {
                match self {
                    $(Self::$variant => $signature,)*
                }
            }
        }
    };
}

calls! {
    Write = 1, "write(descriptor, address, count)";
    Exit = 2, "exit(status)";
    Yield = 3, "yield()";
    Open = 4, "open(path, flags, mode)";
    Close = 5, "close(descriptor)";
    Read = 6, "read(descriptor, address, count)";
    Seek = 7, "lseek(descriptor, offset, origin)";
    PathStatus = 8, "stat(path, address)";
    ListFolder = 9, "readdir(path, address, count)";
    Spawn = 10, "spawn(path, address, count, address, count, address)";
    Wait = 11, "wait(handle)";
    ProcessId = 12, "getpid()";
    Kill = 13, "kill(handle)";
    CreateThread = 14, "thread_create(address, argument)";
    JoinThread = 15, "thread_join(thread)";
    ExitThread = 16, "thread_exit(status)";
    MoveBreak = 17, "sbrk(offset)";
    DescriptorStatus = 18, "fstat(descriptor, address)";
    TimeOfDay = 19, "gettimeofday(address)";
    Uptime = 38, "uptime_ms()";
    Sleep = 46, "sleep_ms(count)";
    IsAlive = 47, "proc_alive(handle)";
    Pipe = 49, "pipe(address)";
    CloseHandle = 50, "handle_close(handle)";
    InstallHandle = 51, "fd_install_obj(handle, descriptor)";
    Unlink = 53, "unlink(path)";
    MakeFolder = 54, "mkdir(path)";
    RemoveFolder = 57, "rmdir(path)";
    SetThreadPointer = 58, "set_fs_base(address)";
    Rename = 62, "rename(path, path)";
    Truncate = 63, "ftruncate(descriptor, count)";
    ChangeMode = 64, "chmod(path, mode)";
    Capabilities = 68, "getcaps()";
    Synchronize = 100, "fsync(descriptor)";
}

/// Values of [`Status::kind`].
pub mod kind {
    /// A regular file.
    pub const FILE: u8 = 1;
    /// A folder.
    pub const FOLDER: u8 = 2;
    /// A symbolic link.
    pub const LINK: u8 = 3;
    /// A place to connect to.
    pub const ENDPOINT: u8 = 4;
    /// The console, or `/dev/null`.
    pub const DEVICE: u8 = 5;
    /// A pipe.
    pub const PIPE: u8 = 6;
}

/// What `stat` and `fstat` tell.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Status {
    /// One of [`kind`].
    pub kind: u8,
    /// Zero.
    pub padding: [u8; 3],
    /// Permissions, which the kernel never consults.
    pub mode: u32,
    /// In bytes.
    pub size: u64,
    /// In seconds since 1970.
    pub modified: u64,
    /// How many names the file has.
    pub links: u64,
}
