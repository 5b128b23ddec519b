//! What a process starts from: an image that the kernel would load, and the top page of its stack.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;

use embcc_obj::embx::{self, Capabilities, Rule, SegmentEntry};
use rustix::io::Errno;

use super::memory::{PAGE_SIZE, STACK_TOP};
use super::namespace::Namespace;

pub(super) const MAX_ARGUMENTS: usize = 127;
pub(super) const MAX_VARIABLES: usize = 31;
pub(super) const MAX_ENVIRONMENT_SIZE: usize = 1024;
const MAX_IMAGE_SIZE: u64 = 1 << 30;

/// The bytes of a program's file.
pub(super) fn read(file: &File) -> io::Result<Vec<u8>> {
    let metadata = file.metadata()?;
    if metadata.len() > MAX_IMAGE_SIZE {
        return Err(Errno::FBIG.into());
    }
    // A device has no length, and so reads as empty instead of for ever.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A program that the kernel would load, in whichever format.
pub(super) struct Image {
    /// What the segments are cut from.
    pub file: Vec<u8>,
    pub entry: u64,
    pub capabilities: Capabilities,
    pub segments: Vec<Segment>,
}

pub(super) struct Segment {
    pub address: u64,
    pub memory_size: u64,
    /// Where its first bytes are in the file. They are no more than its size.
    pub stored: Range<usize>,
    pub is_writable: bool,
    pub is_executable: bool,
    /// What the loader then writes, at addresses that it [holds](Self::holds).
    pub patches: Vec<(u64, Vec<u8>)>,
}

impl Segment {
    /// The whole pages that it lies in.
    pub fn pages(&self) -> Range<u64> {
        let end = self.address.wrapping_add(self.memory_size).wrapping_add(PAGE_SIZE - 1);
        self.address & !(PAGE_SIZE - 1)..end & !(PAGE_SIZE - 1)
    }

    pub fn holds(&self, address: u64, size: u64) -> bool {
        address
            .checked_sub(self.address)
            .is_some_and(|offset| offset.saturating_add(size) <= self.memory_size)
    }
}

/// Why a program is not loaded, and what `spawn` then answers.
pub(super) struct Refusal {
    pub error: Errno,
    pub reason: String,
}

impl Image {
    /// An EMBX image gets the capabilities that it declares, which `parent` must have; ELF gets `inherited`.
    pub fn load(
        file: Vec<u8>,
        [parent, inherited]: [Capabilities; 2],
        namespace: &Namespace,
    ) -> Result<Self, Refusal> {
        if embcc_obj::elf::is_elf(&file) {
            return super::elf::load(file, inherited, namespace);
        }
        let contents = embx::check_as_loader(&file, parent).map_err(|refusal| {
            let error = match refusal.rule {
                _ if !file.starts_with(&embx::MAGIC) || file.len() < embx::Header::SIZE => Errno::INVAL,
                Rule::Capabilities => Errno::PERM,
                _ => Errno::NOEXEC,
            };
            Refusal { error, reason: refusal.to_string() }
        })?;
        let loaded = contents.segments.iter().filter(|entry| entry.kind == SegmentEntry::LOAD);
        let segments = loaded.map(|entry| Segment {
            address: entry.address,
            memory_size: entry.memory_size,
            stored: entry.file_offset as usize..entry.file_offset.wrapping_add(entry.file_size) as usize,
            is_writable: entry.flags & SegmentEntry::WRITE != 0,
            is_executable: entry.flags & SegmentEntry::EXECUTE != 0,
            patches: Vec::new(),
        });
        let (entry, capabilities) = (contents.header.entry, contents.capabilities);
        Ok(Self { file, entry, capabilities, segments: segments.collect() })
    }
}

/// A limit of the kernel on what a program is started with.
pub(super) enum Limit {
    Arguments,
    Variables,
    EnvironmentSize,
    Page,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("EmbLinkOS passes a program at most ")?;
        match self {
            Self::Arguments => write!(formatter, "{MAX_ARGUMENTS} arguments, counting its name"),
            Self::Variables => write!(formatter, "{MAX_VARIABLES} environment variables"),
            Self::EnvironmentSize => write!(formatter, "{MAX_ENVIRONMENT_SIZE} bytes of environment"),
            Self::Page => write!(formatter, "{PAGE_SIZE} bytes of arguments and environment"),
        }
    }
}

/// The strings and pointer arrays at the top of the stack, laid out as the kernel does.
pub(super) struct StartPage {
    /// What lies from the first stack pointer up to [`STACK_TOP`].
    pub bytes: Vec<u8>,
    /// `argc`, `argv` and `envp`.
    pub registers: [u64; 3],
}

impl StartPage {
    pub fn new(arguments: &[Vec<u8>], environment: Option<&[Vec<u8>]>) -> Result<Self, Limit> {
        let variables = environment.unwrap_or_default();
        let size = |strings: &[Vec<u8>]| strings.iter().map(|string| string.len() + 1).sum::<usize>();
        let room = |strings: &[Vec<u8>]| size(strings) + 8 * (strings.len() + 1) + 16;
        if arguments.len() > MAX_ARGUMENTS {
            return Err(Limit::Arguments);
        } else if variables.len() > MAX_VARIABLES {
            return Err(Limit::Variables);
        } else if size(variables) > MAX_ENVIRONMENT_SIZE {
            return Err(Limit::EnvironmentSize);
        } else if room(arguments) + room(variables) > PAGE_SIZE as usize {
            return Err(Limit::Page);
        }
        let mut page = Self { bytes: Vec::new(), registers: [0; 3] };
        let (argument_array, variable_array) = (page.push_strings(arguments), page.push_strings(variables));
        let argv = page.push(&argument_array, 8);
        let envp = environment.map_or(0, |_| page.push(&variable_array, 8));
        page.push(&[], 16);
        page.registers = [arguments.len() as u64, argv, envp];
        Ok(page)
    }

    pub fn stack_pointer(&self) -> u64 {
        STACK_TOP - self.bytes.len() as u64
    }

    fn push(&mut self, item: &[u8], alignment: usize) -> u64 {
        let padding = self.bytes.len().next_multiple_of(alignment) - self.bytes.len();
        self.bytes.splice(..0, item.iter().copied().chain(std::iter::repeat_n(0, padding)));
        self.stack_pointer()
    }

    /// Gives the bytes of a null-ended array that points to the strings.
    fn push_strings(&mut self, strings: &[Vec<u8>]) -> Vec<u8> {
        let addresses = strings.iter().map(|string| self.push(&[string.as_slice(), b"\0"].concat(), 1));
        addresses.chain([0]).flat_map(u64::to_le_bytes).collect()
    }
}
