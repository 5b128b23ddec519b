//! Whether EmbLinkOS would load an image, and whether the specification allows it.
//!
//! The loader's rules come first and in its order, so that the first refusal here is the kernel's. What
//! only the specification forbids comes last.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{
    ABI_VERSION, CAPABILITY_NAMES, Capabilities, CapabilityEntry, HEADER_CHECKSUM, Header, MAGIC, PAGE_SIZE,
    SegmentEntry, TYPE_APPLICATION, VERSION_MAJOR, build_id, checksum,
};

const ADDRESS_LIMIT: u64 = 1 << 47;
/// The one machine that the loader takes.
const LOADER_MACHINE: u16 = 1;
const FLAG_POSITION_INDEPENDENT: u64 = 1;

/// The kinds of refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The file's length is wrong.
    Truncated,
    /// It is not an EMBX file.
    Magic,
    /// A checksum is wrong.
    Checksum,
    /// The format is too new.
    Version,
    /// It needs a feature that the loader lacks.
    Feature,
    /// It is not an application.
    Type,
    /// It is for another machine.
    Machine,
    /// Its system call interface is too new.
    Abi,
    /// A field has an impossible value.
    Malformed,
    /// It declares a capability that its parent lacks.
    Capabilities,
    /// The loader would take it, but it breaks the specification or could not work.
    Specification,
}

impl Rule {
    /// The specification's name for a refusal by the loader.
    pub fn name(self) -> &'static str {
        match self {
            Self::Truncated => "EMBX_ETRUNC",
            Self::Magic => "EMBX_EMAGIC",
            Self::Checksum => "EMBX_ECHECKSUM",
            Self::Version => "EMBX_EVERSION",
            Self::Feature => "EMBX_EFEATURE",
            Self::Type => "EMBX_ETYPE",
            Self::Machine => "EMBX_EMACHINE",
            Self::Abi => "EMBX_EABI",
            Self::Malformed => "EMBX_EMALFORMED",
            Self::Capabilities => "EMBX_ECAPS",
            Self::Specification => "against the specification",
        }
    }
}

/// The first rule that an image breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// Its kind.
    pub rule: Rule,
    /// What is wrong, with the values found.
    pub detail: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.rule.name(), self.detail)
    }
}

/// The tables of an image that breaks no rule.
#[derive(Clone, Debug)]
pub struct Contents {
    /// Its header.
    pub header: Header,
    /// Its segments of every kind.
    pub segments: Vec<SegmentEntry>,
    /// What it declares.
    pub capabilities: Capabilities,
}

macro_rules! require {
    ($condition:expr, $rule:ident, $($detail:tt)*) => {
        if !$condition {
            return Err(Refusal { rule: Rule::$rule, detail: format!($($detail)*) });
        }
    };
}

/// Checks an image against the loader's rules, then the specification's.
pub fn check(file: &[u8], parent: Capabilities) -> Result<Contents, Refusal> {
    let contents = check_as_loader(file, parent)?;
    check_specification(file, &contents)?;
    Ok(contents)
}

/// Checks only what the kernel does when a process that holds `parent` starts an image.
pub fn check_as_loader(file: &[u8], parent: Capabilities) -> Result<Contents, Refusal> {
    let header = check_header(file)?;
    let segments = segment_table(file, &header)?;
    let capability_table = (header.capability_offset, header.capability_count, header.capability_stride);
    let entries = table(file, "capability", capability_table, CapabilityEntry::SIZE, CapabilityEntry::read)?;
    let offset = header.capability_offset;
    require!(!entries.is_empty() || offset == 0, Malformed, "the empty capability table has offset {offset}");
    check_segments(file, &segments, header.entry)?;
    let capabilities = check_capabilities(&entries)?;
    let lacking: Vec<_> = Capabilities(capabilities.0 & !parent.0).names().collect();
    require!(lacking.is_empty(), Capabilities, "the parent lacks {}", lacking.join(", "));
    for (index, segment) in loaded(&segments).filter(|(_, segment)| segment.file_size != 0) {
        let (stored, actual) = (segment.checksum, checksum(segment.payload(file).unwrap_or_default()));
        require!(
            stored == actual,
            Checksum,
            "segment {index} has checksum {actual:#010x}, not {stored:#010x}"
        );
    }
    Ok(Contents { header, segments, capabilities })
}

/// Checks only where the segments and the entry point are, which a writer does not choose itself.
pub fn check_layout(file: &[u8]) -> Result<(), Refusal> {
    let header = check_header(file)?;
    let segments = segment_table(file, &header)?;
    check_segments(file, &segments, header.entry).and_then(|()| check_pages(&segments))
}

fn segment_table(file: &[u8], header: &Header) -> Result<Vec<SegmentEntry>, Refusal> {
    let place = (header.segment_offset, header.segment_count, header.segment_stride);
    table(file, "segment", place, SegmentEntry::SIZE, SegmentEntry::read)
}

fn check_header(file: &[u8]) -> Result<Header, Refusal> {
    let length = file.len() as u64;
    require!(file.len() >= Header::SIZE, Truncated, "the file has {length} bytes, fewer than a header's 128");
    let header = Header::read(file).unwrap_or_default();
    let Header { version_major, header_size, binary_type, machine, abi_version, image_size, .. } = header;
    let kind = if crate::elf::is_elf(file) { "is ELF, not EMBX" } else { "does not start as EMBX does" };
    require!(header.magic == MAGIC, Magic, "the file {kind}");
    let (stored, actual) = (header.checksum, checksum(&file[..HEADER_CHECKSUM.start]));
    require!(stored == actual, Checksum, "the header has checksum {actual:#010x}, not {stored:#010x}");
    require!(version_major <= VERSION_MAJOR, Version, "major version {version_major} is above 1");
    require!(header_size == Header::SIZE as u32, Version, "the header size is {header_size}, not 128");
    let features = header.incompatible_features;
    require!(features == 0, Feature, "incompatible features {features:#x} are set");
    require!(binary_type == TYPE_APPLICATION, Type, "type {binary_type} is not an application");
    require!(machine == LOADER_MACHINE, Machine, "machine {machine} is not x86-64");
    require!(abi_version <= ABI_VERSION, Abi, "ABI version {abi_version} is above 1");
    require!(
        image_size == length,
        Truncated,
        "the file has {length} bytes, but its header says {image_size}"
    );
    require!(header.grantor == 0, Malformed, "the grantor is not zero");
    let reserved = header.reserved_before_id | header.reserved_after_size;
    require!(reserved == 0, Malformed, "a reserved field of the header is not zero");
    Ok(header)
}

fn table<Entry>(
    file: &[u8],
    name: &str,
    (offset, count, stride): (u32, u16, u16),
    entry_size: usize,
    read: fn(&[u8]) -> Option<Entry>,
) -> Result<Vec<Entry>, Refusal> {
    require!(usize::from(stride) == entry_size, Malformed, "the {name} stride is {stride}, not {entry_size}");
    if count == 0 {
        return Ok(Vec::new());
    }
    require!(offset >= Header::SIZE as u32, Malformed, "the {name} table starts inside the header");
    let end = u64::from(offset) + u64::from(count) * u64::from(stride);
    require!(end <= file.len() as u64, Malformed, "the {name} table overruns the file");
    Ok(file[offset as usize..end as usize].chunks(entry_size).filter_map(read).collect())
}

fn loaded(segments: &[SegmentEntry]) -> impl Iterator<Item = (usize, &SegmentEntry)> {
    segments.iter().enumerate().filter(|(_, segment)| segment.kind == SegmentEntry::LOAD)
}

fn check_segments(file: &[u8], segments: &[SegmentEntry], entry: u64) -> Result<(), Refusal> {
    let (mut previous_end, mut entry_is_code) = (0, false);
    for (index, segment) in segments.iter().enumerate() {
        let SegmentEntry { flags, address, file_offset, file_size, memory_size, align, .. } = *segment;
        require!(segment.physical_address == 0, Malformed, "segment {index} has a physical address");
        if segment.kind != SegmentEntry::LOAD {
            continue;
        }
        require!(
            memory_size >= file_size,
            Malformed,
            "segment {index} is smaller in memory than in the file"
        );
        let is_aligned = align.is_power_of_two() && align >= PAGE_SIZE;
        require!(
            is_aligned,
            Malformed,
            "segment {index} has alignment {align}, not a power of two from 4096"
        );
        let (writable, executable) = (flags & SegmentEntry::WRITE != 0, flags & SegmentEntry::EXECUTE != 0);
        require!(!(writable && executable), Malformed, "segment {index} is both writable and executable");
        let congruent = address % align == file_offset % align;
        require!(congruent, Malformed, "segment {index}'s address and offset differ modulo its alignment");
        require!(segment.payload(file).is_some(), Malformed, "segment {index} overruns the file");
        let end = address.saturating_add(memory_size);
        require!(end < ADDRESS_LIMIT, Malformed, "segment {index} ends at {end:#x}, outside user memory");
        require!(
            address >= previous_end,
            Malformed,
            "segment {index} starts below the end of the one before"
        );
        previous_end = end;
        entry_is_code |= executable && (address..end).contains(&entry);
    }
    require!(entry != 0, Malformed, "the entry point is 0");
    require!(entry_is_code, Malformed, "the entry point {entry:#x} is in no executable segment");
    Ok(())
}

fn check_capabilities(entries: &[CapabilityEntry]) -> Result<Capabilities, Refusal> {
    let (mut capabilities, mut previous) = (Capabilities::default(), 0);
    for &CapabilityEntry { id, reserved_word, reserved_double_word } in entries {
        let is_clean = reserved_word == 0 && reserved_double_word == 0;
        require!(is_clean, Malformed, "a reserved field of capability {id} is not zero");
        require!((1..=CAPABILITY_NAMES.len() as u32).contains(&id), Malformed, "capability {id} is unknown");
        require!(id > previous, Malformed, "capability {id} follows {previous}; they must ascend");
        capabilities |= Capabilities(1 << id);
        previous = id;
    }
    Ok(capabilities)
}

fn check_specification(file: &[u8], contents: &Contents) -> Result<(), Refusal> {
    let Contents { header, segments, .. } = contents;
    require!(
        header.flags & FLAG_POSITION_INDEPENDENT == 0,
        Specification,
        "the image is position-independent"
    );
    for (index, segment) in segments.iter().enumerate() {
        require!(
            segment.kind != SegmentEntry::DYNAMIC,
            Specification,
            "segment {index} is for dynamic linking"
        );
        require!(segment.reserved == 0, Specification, "the reserved field of segment {index} is not zero");
    }
    check_pages(segments)?;
    require!(header.build_id == build_id(file), Specification, "the build id is not the file's SHA-256");
    Ok(())
}

fn check_pages(segments: &[SegmentEntry]) -> Result<(), Refusal> {
    let mut free_page = 0;
    for (index, segment) in loaded(segments).filter(|(_, segment)| segment.memory_size != 0) {
        let is_apart = segment.address / PAGE_SIZE >= free_page;
        require!(
            is_apart,
            Specification,
            "segment {index} shares a page with the one before, and would wipe it"
        );
        free_page = (segment.address + segment.memory_size).div_ceil(PAGE_SIZE);
    }
    Ok(())
}
