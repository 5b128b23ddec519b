//! The one in-memory object, which the assembler and the code generator fill and the linker consumes.
//!
//! Names and contents are [`Cow`]s: an object read from a file borrows the file's bytes, and a compiled one
//! owns them. Flags and relocation types keep ELF's numbers, the richest of the formats; a writer for another
//! format translates them.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::ByteOrder;
use object::elf;

embcc_base::define_id! {
    /// A section of an [`Object`].
    pub struct SectionId, "section"
}

embcc_base::define_id! {
    /// A symbol of an [`Object`].
    pub struct SymbolId, "symbol"
}

embcc_base::define_id! {
    /// A section group of an [`Object`].
    pub struct GroupId, "group"
}

/// Bytes borrowed from a file or owned.
pub type Bytes<'data> = Cow<'data, [u8]>;

/// The machine that an object is for, and how its files are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The kind of file.
    pub container: embcc_targets::ObjectFormat,
    /// ELF's `e_machine`.
    pub machine: u16,
    /// ELF's `e_flags`. For Mach-O, the oldest macOS to run on, as that format packs a version.
    pub flags: u32,
    /// Whether addresses have 64 bits rather than 32.
    pub is_64_bit: bool,
    /// The order of bytes in headers and data.
    pub byte_order: ByteOrder,
    /// Whether addends live in the relocated bytes (REL), leaving [`Relocation::addend`] zero.
    pub addends_in_place: bool,
}

impl Format {
    /// The format of a target's objects.
    pub fn of(target: &embcc_targets::Target) -> Self {
        Self {
            container: target.system.object_format,
            machine: target.architecture.elf_machine,
            flags: 0,
            is_64_bit: target.data_model.pointer.size == 8,
            byte_order: target.data_model.byte_order,
            addends_in_place: target.architecture.addends_in_place,
        }
    }

    /// What is particular to the machine's files.
    pub fn conventions(self) -> &'static embcc_targets::FileConventions {
        embcc_targets::FileConventions::of(self.machine)
    }

    /// The size of an address in the file, in bytes.
    pub fn address_size(self) -> u64 {
        if self.is_64_bit { 8 } else { 4 }
    }
}

/// A relocatable object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object<'data> {
    /// Its machine.
    pub format: Format,
    /// Its sections, without symbol, string, relocation and group tables.
    pub sections: PrimaryMap<SectionId, Section<'data>>,
    /// Its symbols, local and global in any order.
    pub symbols: PrimaryMap<SymbolId, Symbol<'data>>,
    /// Its section groups.
    pub groups: PrimaryMap<GroupId, Group>,
}

impl Object<'_> {
    /// An object that holds nothing.
    pub fn new(format: Format) -> Self {
        Self { format, sections: PrimaryMap::new(), symbols: PrimaryMap::new(), groups: PrimaryMap::new() }
    }

    /// Whether it holds any instruction.
    pub fn has_code(&self) -> bool {
        self.sections
            .values()
            .any(|section| section.flags.contains(SectionFlags::EXECUTE) && section.size() > 0)
    }

    /// What to call a symbol in a message: a section's symbol goes by the name of its section.
    pub fn symbol_name(&self, symbol: SymbolId) -> &[u8] {
        match &self.symbols[symbol] {
            Symbol { kind: SymbolKind::Section, place: Place::Section(section), .. } => {
                &self.sections[*section].name
            }
            symbol => &symbol.name,
        }
    }
}

/// What a section holds, as ELF's `sh_type`. Machines define more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SectionKind(pub u32);

impl SectionKind {
    /// Code or data (`@progbits`).
    pub const DATA: Self = Self(elf::SHT_PROGBITS);
    /// Zeros that take no room in a file (`@nobits`).
    pub const ZEROED: Self = Self(elf::SHT_NOBITS);
    /// Notes.
    pub const NOTE: Self = Self(elf::SHT_NOTE);
    /// Addresses of constructors.
    pub const INIT_ARRAY: Self = Self(elf::SHT_INIT_ARRAY);
    /// Addresses of destructors.
    pub const FINI_ARRAY: Self = Self(elf::SHT_FINI_ARRAY);
    /// Addresses of functions that run before constructors.
    pub const PREINIT_ARRAY: Self = Self(elf::SHT_PREINIT_ARRAY);
    /// Mach-O's descriptors of thread-local variables.
    pub const THREAD_DESCRIPTORS: Self = Self(elf::SHT_LOUSER);
}

bitflags::bitflags! {
    /// ELF's `sh_flags`. Group membership and link order follow from the fields of [`Section`] instead.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SectionFlags: u32 {
        /// The program may write to it (`w`).
        const WRITE = elf::SHF_WRITE;
        /// It takes memory at run time (`a`).
        const ALLOCATE = elf::SHF_ALLOC;
        /// It holds code (`x`).
        const EXECUTE = elf::SHF_EXECINSTR;
        /// Equal entries may be merged (`M`).
        const MERGE = elf::SHF_MERGE;
        /// Its entries are terminated strings (`S`).
        const STRINGS = elf::SHF_STRINGS;
        /// Each thread has a copy (`T`).
        const THREAD_LOCAL = elf::SHF_TLS;
        /// Its contents are compressed.
        const COMPRESSED = elf::SHF_COMPRESSED;
        /// Garbage collection keeps it (`R`).
        const RETAIN = elf::SHF_GNU_RETAIN;
        /// The linker leaves it out (`e`).
        const EXCLUDE = elf::SHF_EXCLUDE;
        const _ = !0;
    }
}

/// A run of bytes that the linker places as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section<'data> {
    /// Its name, which need not be unique.
    pub name: Bytes<'data>,
    /// What it holds.
    pub kind: SectionKind,
    /// How it may be used.
    pub flags: SectionFlags,
    /// A power of two.
    pub align: u64,
    /// The size of an entry, or of a character if it holds strings; 0 if it has no entries.
    pub entry_size: u64,
    /// Its contents; empty if it is [zeroed](SectionKind::ZEROED).
    pub data: Bytes<'data>,
    /// Its size if it is [zeroed](SectionKind::ZEROED), else 0.
    pub zeroed_size: u64,
    /// The places in `data` that wait for addresses.
    pub relocations: Vec<Relocation>,
    /// The group that it is kept or dropped with.
    pub group: Option<GroupId>,
    /// The section that it describes, and that decides its order and whether it is kept.
    pub linked_to: Option<SectionId>,
}

impl<'data> Section<'data> {
    /// An empty section aligned to one byte.
    pub fn new(name: impl Into<Bytes<'data>>, kind: SectionKind, flags: SectionFlags) -> Self {
        Self {
            name: name.into(),
            kind,
            flags,
            align: 1,
            entry_size: 0,
            data: Cow::Borrowed(&[]),
            zeroed_size: 0,
            relocations: Vec::new(),
            group: None,
            linked_to: None,
        }
    }

    /// Whether `data` is compressed debugging information. Its relocations are then not read.
    pub fn is_compressed(&self) -> bool {
        let is_marked = self.flags.contains(SectionFlags::COMPRESSED) || self.name.starts_with(b".zdebug");
        is_marked && !self.flags.contains(SectionFlags::ALLOCATE)
    }

    /// Its size in memory.
    #[inline]
    pub fn size(&self) -> u64 {
        self.data.len() as u64 + self.zeroed_size
    }
}

/// A place in a section that waits for the address of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// From the start of the section.
    pub offset: u64,
    /// The machine's ELF relocation type.
    pub kind: u32,
    /// The symbol referred to.
    pub symbol: SymbolId,
    /// Added to the symbol's address.
    pub addend: i64,
}

impl Relocation {
    /// On any machine, the kind for a symbol's 32-bit offset in its section of the program.
    pub const SECTION_OFFSET: u32 = u32::MAX - 1;
    /// The same for its offset in the whole program.
    pub const IMAGE_OFFSET: u32 = u32::MAX;
}

/// Who can refer to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// Only its own object.
    Local,
    /// Every object.
    Global,
    /// Every object; a global definition overrides it, and a reference need not be satisfied.
    Weak,
}

/// What a symbol names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// Nothing in particular.
    Unknown,
    /// A variable or a constant.
    Data,
    /// A function.
    Function,
    /// The start of a section; such a symbol has no name.
    Section,
    /// The source file; such a symbol is local and absolute.
    File,
    /// A thread-local variable.
    ThreadLocal,
    /// A function that returns the address of the real one.
    IndirectFunction,
}

/// Whether a symbol is seen outside the linked image, in ELF's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// As its binding says.
    Default,
    /// Hidden, and never called from outside.
    Internal,
    /// Not seen outside.
    Hidden,
    /// Seen outside, but never overridden.
    Protected,
}

/// Where a symbol is defined, and so what [`Symbol::value`] means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In another object.
    Undefined,
    /// Nowhere: the value is a number.
    Absolute,
    /// In zeroed memory that the linker allocates: the value is the alignment.
    Common,
    /// In a section: the value is an offset from its start.
    Section(SectionId),
}

/// A name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol<'data> {
    /// Its name; a local symbol may have none.
    pub name: Bytes<'data>,
    /// Who can refer to it.
    pub binding: Binding,
    /// What it names.
    pub kind: SymbolKind,
    /// Whether it is seen outside the linked image.
    pub visibility: Visibility,
    /// Where it is defined.
    pub place: Place,
    /// See [`Place`].
    pub value: u64,
    /// The size of what it names, or 0.
    pub size: u64,
}

impl<'data> Symbol<'data> {
    /// A reference to a global symbol that another object defines.
    pub fn undefined(name: impl Into<Bytes<'data>>) -> Self {
        Self {
            name: name.into(),
            binding: Binding::Global,
            kind: SymbolKind::Unknown,
            visibility: Visibility::Default,
            place: Place::Undefined,
            value: 0,
            size: 0,
        }
    }

    /// The symbol for the start of a section.
    pub fn section(section: SectionId) -> Self {
        let (binding, kind, place) = (Binding::Local, SymbolKind::Section, Place::Section(section));
        Self { binding, kind, place, ..Self::undefined(Cow::Borrowed(&[][..])) }
    }

    /// Whether it is a definition that other objects can refer to.
    pub fn is_exported(&self) -> bool {
        self.binding != Binding::Local && self.place != Place::Undefined
    }
}

/// Sections that are kept or dropped together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    /// The symbol whose name identifies the group.
    pub signature: SymbolId,
    /// Whether the linker keeps only the first group of that name.
    pub is_comdat: bool,
}
