//! Programs and libraries that a loader finishes: shared libraries, their users, and static programs of the system's
//! C library, whose start-up code is a small loader.
//!
//! Such a link runs the ordinary phases, with these additions:
//!
//! - [`libraries`] reads what each shared library offers, and [`exports`] decides which symbols the loader binds;
//! - [`routes`] says for each relocation whether it goes through a table, a stub or a copy, or is left to the loader;
//! - [`Plan`] holds the outcome. It sizes the sections of the linker's own making before any address is known, and
//!   [`fill`] writes them afterwards;
//! - [`checks`] refuses what the loader would.

mod checks;
mod exports;
mod fill;
mod libraries;
mod loader;
mod routes;
mod symbol_tables;
mod tags;
mod unwind_index;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, Diagnostics, HashMap, Name};
use embcc_obj::{Format, Object, Section, SectionFlags, SectionKind, constants as elf};
use embcc_targets::{ExecutableFormat, Target};

pub use self::exports::Exports;
pub use self::fill::Placed;
pub use self::libraries::{Libraries, is_shared_library, split_version};
pub use self::loader::{Demand, DynamicOptions, Loader, LoaderRelocations, Loading, SelfBinding};
pub use self::routes::{Route, route};
use self::symbol_tables::SymbolTables;
use self::tags::Tag;
use crate::contents::Contents;
use crate::globals::Globals;
use crate::inputs::{InputSection, Inputs, Origin};
use crate::live::Live;
use crate::scan::Needs;
use crate::symbols::{Definition, Identity};
use crate::{Link, Machine};

/// The size of an address; see [`refusal`].
const WORD: usize = 8;
const RELOCATION_SIZE: usize = 3 * WORD;
/// The words before the first slot of a stub: the address of the tags, and two for the loader.
const RESERVED_SLOTS: usize = 3;
/// How many bytes of a library's variables a program may store.
const MOST_STORED_COPIES: u64 = 64 << 20;
/// How many program headers a loader may need besides those of a plain program, and one for each note.
pub const MOST_VIEWS: usize = 5;

/// The sections that the linker makes, in the order of [`PARTS`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Interpreter,
    Hash,
    GnuHash,
    Symbols,
    Strings,
    SymbolVersions,
    DefinedVersions,
    NeededVersions,
    Relocations,
    StubRelocations,
    Stubs,
    UnwindIndex,
    Tags,
    StubSlots,
    Copies,
}

/// Name, type, flags besides `SHF_ALLOC`, alignment, size of an entry, and the part that `sh_link` names.
type PartHeader = (Part, &'static str, u32, u32, u64, u64, Option<Part>);

const PARTS: [PartHeader; 15] = [
    (Part::Interpreter, ".interp", elf::SHT_PROGBITS, 0, 1, 0, None),
    (Part::Hash, ".hash", elf::SHT_HASH, 0, 8, 4, Some(Part::Symbols)),
    (Part::GnuHash, ".gnu.hash", elf::SHT_GNU_HASH, 0, 8, 0, Some(Part::Symbols)),
    (Part::Symbols, ".dynsym", elf::SHT_DYNSYM, 0, 8, 24, Some(Part::Strings)),
    (Part::Strings, ".dynstr", elf::SHT_STRTAB, 0, 1, 0, None),
    (Part::SymbolVersions, ".gnu.version", elf::SHT_GNU_VERSYM, 0, 2, 2, Some(Part::Symbols)),
    (Part::DefinedVersions, ".gnu.version_d", elf::SHT_GNU_VERDEF, 0, 8, 0, Some(Part::Strings)),
    (Part::NeededVersions, ".gnu.version_r", elf::SHT_GNU_VERNEED, 0, 8, 0, Some(Part::Strings)),
    (Part::Relocations, ".rela.dyn", elf::SHT_RELA, 0, 8, 24, Some(Part::Symbols)),
    (Part::StubRelocations, ".rela.plt", elf::SHT_RELA, 0, 8, 24, Some(Part::Symbols)),
    (Part::Stubs, ".plt", elf::SHT_PROGBITS, elf::SHF_EXECINSTR, 16, 0, None),
    (Part::UnwindIndex, ".eh_frame_hdr", elf::SHT_PROGBITS, 0, 4, 0, None),
    (Part::Tags, ".dynamic", elf::SHT_DYNAMIC, elf::SHF_WRITE, 8, 16, Some(Part::Strings)),
    (Part::StubSlots, ".got.plt", elf::SHT_PROGBITS, elf::SHF_WRITE, 8, 8, None),
    (Part::Copies, ".dynbss", elf::SHT_NOBITS, elf::SHF_WRITE, 1, 0, None),
];

impl Part {
    fn empty(self) -> Section<'static> {
        let (_, name, kind, flags, align, entry_size, _) = PARTS[self as usize];
        let flags = SectionFlags::from_bits_retain(flags) | SectionFlags::ALLOCATE | SectionFlags::RETAIN;
        Section { align, entry_size, ..Section::new(name.as_bytes(), SectionKind(kind), flags) }
    }
}

/// What resolution learns for a loader.
pub struct Surroundings<'data> {
    pub libraries: Libraries<'data>,
    pub exports: Exports,
    first_part: InputSection,
}

impl<'data> Surroundings<'data> {
    /// Adds the object that holds the parts, still empty.
    pub fn new(
        libraries: Libraries<'data>,
        exports: Exports,
        (inputs, globals): (&mut Inputs<'_>, &mut Globals),
        format: Format,
    ) -> Self {
        let (mut object, first_part) =
            (Object::new(format), InputSection::from_u32(inputs.section_count() as u32));
        PARTS.iter().for_each(|(part, ..)| _ = object.sections.push(part.empty()));
        globals.add_object(inputs, Origin::linker(), object);
        // A variable that is copied needs all of its names.
        let mentioned = globals.by_name.keys().filter(|name| globals.is_undefined(*name));
        let imports = Vec::from_iter(mentioned.filter_map(|name| libraries.find(globals.names.bytes(name))));
        let variables =
            imports.into_iter().filter(|import| libraries.symbol(*import).kind == elf::STT_OBJECT);
        variables
            .flat_map(|import| libraries.aliases(import))
            .for_each(|alias| _ = globals.names.intern(alias));
        Self { libraries, exports, first_part }
    }

    fn part(&self, part: Part) -> InputSection {
        InputSection::from_u32(self.first_part.as_u32() + part as u32)
    }
}

/// A word that the loader writes.
struct Fixup {
    section: InputSection,
    offset: u64,
    kind: u32,
    target: Definition,
    /// What [`Definition::selecting_addend`] gives, and the whole addend.
    addends: (u64, i64),
}

/// A function's stub.
struct Stub {
    target: Definition,
    /// Whether code takes it for the function's address, so that every module must.
    is_address: bool,
}

/// All that a loader will be told.
#[derive(Default)]
pub struct Plan {
    fixups: Vec<Fixup>,
    stubs: Vec<Stub>,
    stub_numbers: HashMap<Identity, usize>,
    /// Where in [`Part::Copies`] a library's variable is, under each of its names.
    copies: HashMap<Name, u64>,
    copies_size: u64,
    copies_align: u64,
    /// The symbols that live code leaves to the loader, in the order of first use, and whether any use is strong.
    used: Vec<Name>,
    is_strong: HashMap<Name, bool>,
    has_static_thread_locals: bool,
    tables: SymbolTables,
    tags: Vec<Tag>,
    /// Each description of unwinding: its table, its offset there, and the relocation that says what it describes.
    descriptions: Vec<(InputSection, u64, usize)>,
}

impl Plan {
    /// Ends the scan: makes the tables whose contents no address changes, and gives every part its size.
    pub fn finish(
        &mut self,
        link: Link<'_>,
        (live, needs): (&Live, &Needs),
        contents: &mut Contents<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        let Some((surroundings, loader)) = link.loader() else { return };
        self.add_table_fixups(link, needs);
        self.descriptions = unwind_index::descriptions(link, live, contents);
        let (header_size, stub_size) = loader.stub_sizes();
        let with_stubs = |fixed: usize, each: usize| {
            if self.stubs.is_empty() { 0 } else { fixed + each * self.stubs.len() }
        };
        let mut parts = Vec::from(
            [
                (Part::Relocations, self.fixups.len() * RELOCATION_SIZE),
                (Part::StubRelocations, with_stubs(0, RELOCATION_SIZE)),
                (Part::Stubs, with_stubs(header_size, stub_size)),
                (Part::StubSlots, with_stubs(RESERVED_SLOTS * WORD, WORD)),
                (Part::UnwindIndex, unwind_index::size(self.descriptions.len())),
            ]
            .map(|(part, size)| (part, alloc::vec![0; size])),
        );
        if link.options.loading.is_dynamic() {
            self.tables = SymbolTables::new(link, self, diagnostics);
            checks::references_of_libraries(link, surroundings, self, diagnostics);
            checks::rules_of_kernel(link, (surroundings, loader), self, diagnostics);
            self.tags = tags::choose(link, live, self);
            parts.push((Part::Tags, alloc::vec![0; self.tags.len() * 2 * WORD]));
            parts.extend(self.tables.parts(link));
            let interpreter =
                link.options.dynamic.interpreter.as_ref().filter(|_| link.options.loading != Loading::Shared);
            parts.extend(interpreter.map(|path| (Part::Interpreter, [path.as_bytes(), b"\0"].concat())));
        }
        for (part, bytes) in parts {
            contents.replace(surroundings.part(part), Section { data: bytes.into(), ..part.empty() });
        }
        contents.replace(surroundings.part(Part::Copies), self.copies_section(link, &surroundings.libraries));
    }

    /// A kernel that binds symbols itself fills a copy from its first definition, which is the program's own. So
    /// there the program stores the values.
    fn copies_section(&self, link: Link<'_>, libraries: &Libraries<'_>) -> Section<'static> {
        let empty = Section { align: self.copies_align.max(1), ..Part::Copies.empty() };
        if link.target.kernels_library().is_none() || self.copies_size > MOST_STORED_COPIES {
            return Section { zeroed_size: self.copies_size, ..empty };
        }
        let mut data = alloc::vec![0; self.copies_size as usize];
        for (name, offset) in &self.copies {
            let value =
                libraries.find(link.symbols.globals.names.bytes(*name)).map(|it| libraries.contents(it));
            data[*offset as usize..]
                .iter_mut()
                .zip(value.unwrap_or_default())
                .for_each(|(to, from)| *to = *from);
        }
        Section { kind: SectionKind::DATA, data: data.into(), ..empty }
    }
}

/// Why a link for a loader cannot be made, if that is so.
pub fn refusal(target: &Target, machine: &dyn Machine, format: ExecutableFormat) -> Option<String> {
    let Format { is_64_bit, byte_order, .. } = Format::of(target);
    if format != ExecutableFormat::Elf {
        Some("an EMBX image has no dynamic linking".into())
    } else if machine.loader().is_none() {
        Some(format!("{} has no dynamic linking", target.triple))
    } else if !is_64_bit || byte_order != ByteOrder::Little {
        Some(format!("the tables for a loader are 64-bit and little-endian, and {} is not", target.triple))
    } else {
        None
    }
}

/// Little-endian numbers, each after its width in bytes.
fn put(bytes: &mut Vec<u8>, fields: &[(usize, u64)]) {
    fields.iter().for_each(|(width, value)| bytes.extend(&value.to_le_bytes()[..*width]));
}
