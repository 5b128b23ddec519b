//! A section's addresses are unknown until its branches have sizes. So it is kept as the bytes whose size is
//! known, with a list of the [`Gap`]s between them; a [`Place`] counts both.

use alloc::vec::Vec;

use embcc_base::Position;
use embcc_obj::{SectionFlags, SectionId, SectionKind};

use crate::{FixupKind, Symbol, Value};

/// Describes a section. Its name, group and `unique` number identify it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectionSpec {
    /// Its name.
    pub name: Vec<u8>,
    /// What it holds.
    pub kind: SectionKind,
    /// How it may be used.
    pub flags: SectionFlags,
    /// The size of an entry, if entries may be merged.
    pub entry_size: u64,
    /// The symbol that names its COMDAT group.
    pub group: Option<Symbol>,
    /// Tells apart sections that are otherwise the same.
    pub unique: Option<u32>,
}

/// The sections that ELF gives a meaning. `.text` covers `.text.anything` too.
const CONVENTIONS: &[(&str, SectionKind, &str)] = &[
    (".text", SectionKind::DATA, "ax"),
    (".data", SectionKind::DATA, "aw"),
    (".bss", SectionKind::ZEROED, "aw"),
    (".noinit", SectionKind::ZEROED, "aw"),
    (".rodata", SectionKind::DATA, "a"),
    (".tdata", SectionKind::DATA, "awT"),
    (".tbss", SectionKind::ZEROED, "awT"),
    (".init", SectionKind::DATA, "ax"),
    (".fini", SectionKind::DATA, "ax"),
    (".init_array", SectionKind::INIT_ARRAY, "aw"),
    (".fini_array", SectionKind::FINI_ARRAY, "aw"),
    (".preinit_array", SectionKind::PREINIT_ARRAY, "aw"),
    (".ctors", SectionKind::DATA, "aw"),
    (".dtors", SectionKind::DATA, "aw"),
    (".note", SectionKind::NOTE, ""),
];

pub(crate) const FLAG_LETTERS: &[(u8, SectionFlags)] = &[
    (b'a', SectionFlags::ALLOCATE),
    (b'w', SectionFlags::WRITE),
    (b'x', SectionFlags::EXECUTE),
    (b'M', SectionFlags::MERGE),
    (b'S', SectionFlags::STRINGS),
    (b'T', SectionFlags::THREAD_LOCAL),
    (b'R', SectionFlags::RETAIN),
    (b'e', SectionFlags::EXCLUDE),
];

pub(crate) const KIND_NAMES: &[(&str, SectionKind)] = &[
    ("progbits", SectionKind::DATA),
    ("nobits", SectionKind::ZEROED),
    ("note", SectionKind::NOTE),
    ("init_array", SectionKind::INIT_ARRAY),
    ("fini_array", SectionKind::FINI_ARRAY),
    ("preinit_array", SectionKind::PREINIT_ARRAY),
];

impl SectionSpec {
    /// A section with the kind and flags that its name implies; data with no flags if it implies none.
    pub fn named(name: &[u8]) -> Self {
        let covers = |prefix: &str| matches!(name.strip_prefix(prefix.as_bytes()), Some([] | [b'.', ..]));
        let convention = CONVENTIONS.iter().find(|(prefix, ..)| covers(prefix));
        let (kind, letters) = convention.map_or((SectionKind::DATA, ""), |&(_, kind, flags)| (kind, flags));
        let flags = FLAG_LETTERS.iter().filter(|(letter, _)| letters.as_bytes().contains(letter));
        let flags = flags.map(|&(_, flag)| flag).collect();
        Self { name: name.to_vec(), kind, flags, entry_size: 0, group: None, unique: None }
    }
}

/// A point in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub section: SectionId,
    /// How many gaps precede it.
    pub gaps: u32,
    /// How many bytes precede it, without the gaps.
    pub offset: u64,
}

/// Bytes whose number depends on addresses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// How many bytes precede it, without the gaps.
    pub offset: u64,
    /// The size of this gap and all before it, in the present layout.
    pub growth: u64,
    /// How many alignments precede it.
    pub region: u32,
    pub position: Position,
    /// The target, address, count or number that `kind` speaks of.
    pub value: Value,
    pub kind: GapKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum GapKind {
    Branch {
        code: u16,
        form: u8,
        is_longest: bool,
    },
    Align(Alignment),
    /// Runs to an offset in the section.
    Origin {
        fill: u8,
    },
    /// A number of equal bytes.
    Fill {
        fill: u8,
    },
    Leb128 {
        is_signed: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Alignment {
    pub log2: u8,
    /// Without one, code is padded with instructions and data with zeros.
    pub fill: Option<u8>,
    /// If more bytes than this would be needed, there is no padding at all.
    pub limit: u32,
}

impl Alignment {
    pub fn padding(self, address: u64) -> u64 {
        let padding = address.wrapping_neg() & ((1 << self.log2) - 1);
        if padding <= u64::from(self.limit) { padding } else { 0 }
    }
}

/// A field that waits for a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixup {
    /// How many bytes precede it, without the gaps.
    pub offset: u32,
    /// How many gaps precede it.
    pub gaps: u32,
    pub position: Position,
    pub kind: FixupKind,
    pub value: Value,
}

pub(crate) struct Section {
    pub spec: SectionSpec,
    pub align: u64,
    pub bytes: Vec<u8>,
    /// The zeros that a zeroed section has counted instead of storing.
    pub unstored: u64,
    pub gaps: Vec<Gap>,
    /// How many of the gaps are alignments.
    pub regions: u32,
    pub fixups: Vec<Fixup>,
    /// The runs of data among its code, if the machine marks them.
    pub data_runs: Vec<[Place; 2]>,
    /// Set if the linker may shorten it, with the number of gaps that precede the first place where it may.
    pub elastic: Option<(crate::Relaxation, u32)>,
    /// Where it was first mentioned.
    pub position: Position,
}

impl Section {
    pub fn new(spec: SectionSpec, position: Position) -> Self {
        let (bytes, gaps, fixups) = (Vec::new(), Vec::new(), Vec::new());
        Self {
            spec,
            align: 1,
            bytes,
            unstored: 0,
            gaps,
            regions: 0,
            fixups,
            data_runs: Vec::new(),
            elastic: None,
            position,
        }
    }

    /// Its size so far, without the gaps.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.bytes.len() as u64 + self.unstored
    }

    /// The size of its first `gaps` gaps in the present layout.
    #[inline]
    pub fn growth(&self, gaps: u32) -> u64 {
        gaps.checked_sub(1).map_or(0, |last| self.gaps[last as usize].growth)
    }

    /// The offset of a place in the present layout.
    #[inline]
    pub fn address(&self, place: Place) -> u64 {
        place.offset.wrapping_add(self.growth(place.gaps))
    }

    pub fn is_zeroed(&self) -> bool {
        self.spec.kind == SectionKind::ZEROED
    }

    /// Whether padding without a stated fill must be instructions.
    pub fn is_code(&self) -> bool {
        self.spec.flags.contains(SectionFlags::EXECUTE) && !self.is_zeroed()
    }
}

/// The LEB128 bytes of `value`, lengthened to `least` bytes if they are fewer.
pub(crate) fn leb128(mut value: i64, is_signed: bool, least: usize) -> heapless::Vec<u8, 10> {
    let mut bytes = heapless::Vec::new();
    loop {
        let low = value as u8 & 0x7f;
        value = if is_signed { value >> 7 } else { (value as u64 >> 7) as i64 };
        let is_last = value == -i64::from(is_signed && low >= 0x40) && bytes.len() + 1 >= least;
        if bytes.push(if is_last { low } else { low | 0x80 }).is_err() || is_last {
            return bytes;
        }
    }
}
