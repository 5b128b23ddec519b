//! An [`Object`] as a 64-bit Mach-O file.
//!
//! The records are `object`'s. Its own writer is not used, because it has no common symbols.
//!
//! The file does not claim `MH_SUBSECTIONS_VIA_SYMBOLS`: branches between neighbouring functions are settled without
//! relocations, so a section must stay whole.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::SortCompactly;
use embcc_targets::MachONumbers;
use object::macho::*;
use object::read::macho::{MachOFile64, Nlist as _};
use object::{LittleEndian as Little, U16, U32, U64, U64Bytes, bytes_of, bytes_of_slice};

use crate::foreign::{Addend, Translate, Translation};
use crate::image::within_limit;
use crate::{
    Binding, FormatError, Object, Place, Section, SectionFlags, SectionId, SectionKind, Symbol, SymbolId,
    SymbolKind, Visibility,
};

/// A symbol has one byte for the number of its section.
const MOST_SECTIONS: usize = 255;
const LARGEST_ALIGNMENT: u64 = 1 << 15;

pub(crate) fn exported_symbols(bytes: &[u8]) -> Result<Vec<&[u8]>, FormatError> {
    let file = MachOFile64::<Little>::parse(bytes)?;
    let table = file.macho_symbol_table();
    let is_exported = |symbol: &&Nlist64<Little>| {
        !symbol.is_stab()
            && symbol.n_type & N_EXT != 0
            && (!symbol.is_undefined() || symbol.n_value(Little) != 0)
    };
    table.iter().filter(is_exported).map(|symbol| Ok(symbol.name(Little, table.strings())?)).collect()
}

fn word(number: impl TryInto<u32>) -> U32<Little> {
    // The size of the file is checked before it is handed over.
    U32::new(Little, number.try_into().unwrap_or(u32::MAX))
}

fn double_word(number: u64) -> U64<Little> {
    U64::new(Little, number)
}

/// The type and attributes of a section.
fn section_flags(section: &Section<'_>) -> u32 {
    let has = |flag| section.flags.contains(flag);
    let kind = match (section.kind, has(SectionFlags::THREAD_LOCAL), section.entry_size) {
        _ if *section.name == *b"__TEXT,__eh_frame" => {
            S_COALESCED | S_ATTR_NO_TOC | S_ATTR_STRIP_STATIC_SYMS | S_ATTR_LIVE_SUPPORT
        }
        (SectionKind::ZEROED, true, _) => S_THREAD_LOCAL_ZEROFILL,
        (SectionKind::ZEROED, ..) => S_ZEROFILL,
        (SectionKind::INIT_ARRAY, ..) => S_MOD_INIT_FUNC_POINTERS,
        (SectionKind::FINI_ARRAY, ..) => S_MOD_TERM_FUNC_POINTERS,
        (SectionKind::THREAD_DESCRIPTORS, ..) => S_THREAD_LOCAL_VARIABLES,
        (_, true, _) => S_THREAD_LOCAL_REGULAR,
        _ if has(SectionFlags::STRINGS) => S_CSTRING_LITERALS,
        (.., 4) => S_4BYTE_LITERALS,
        (.., 8) => S_8BYTE_LITERALS,
        (.., 16) => S_16BYTE_LITERALS,
        _ => S_REGULAR,
    };
    let attributes = [
        (has(SectionFlags::EXECUTE), S_ATTR_PURE_INSTRUCTIONS | S_ATTR_SOME_INSTRUCTIONS),
        (has(SectionFlags::RETAIN), S_ATTR_NO_DEAD_STRIP),
        (!has(SectionFlags::ALLOCATE), S_ATTR_DEBUG),
    ];
    attributes.into_iter().filter(|(applies, _)| *applies).fold(kind, |all, (_, attribute)| all | attribute)
}

/// The section's name and its segment's.
fn names(section: &Section<'_>) -> Result<[[u8; 16]; 2], FormatError> {
    let mut names = [[0; 16]; 2];
    for (field, part) in names.iter_mut().zip(section.name.rsplitn(2, |byte| *byte == b',')) {
        let field = field.get_mut(..part.len()).ok_or_else(|| section.error("has too long a name"))?;
        field.copy_from_slice(part);
    }
    Ok(names)
}

struct Writer<'object> {
    object: &'object Object<'object>,
    translate: Translate<'object>,
    addresses: SecondaryMap<SectionId, u64>,
    table: Vec<Nlist64<Little>>,
    strings: Vec<u8>,
    /// Of each symbol in the table. The first entries there mark the start of each section.
    indices: SecondaryMap<SymbolId, u32>,
    numbers: MachONumbers,
}

pub(crate) fn write_object(object: &Object<'_>, translate: Translate<'_>) -> Result<Vec<u8>, FormatError> {
    let numbers = object.format.conventions().macho.ok_or("Mach-O has no number for this machine")?;
    if object.sections.len() > MOST_SECTIONS {
        return Err(FormatError(format!("a Mach-O object can have at most {MOST_SECTIONS} sections")));
    }
    let (addresses, table, indices) = Default::default();
    let mut writer = Writer { object, translate, addresses, table, strings: [0].into(), indices, numbers };
    let stored_size = writer.give_addresses(0, false)?;
    let size = writer.give_addresses(stored_size, true)?;
    let [locals, defined, undefined] = writer.list_symbols();

    let segment_size =
        size_of::<SegmentCommand64<Little>>() + object.sections.len() * size_of::<Section64<Little>>();
    let others = [
        size_of::<BuildVersionCommand<Little>>(),
        size_of::<SymtabCommand<Little>>(),
        size_of::<DysymtabCommand<Little>>(),
    ];
    let commands_size = segment_size + others.iter().sum::<usize>();
    let start = size_of::<MachHeader64<Little>>() + commands_size;
    within_limit(stored_size)?;
    let mut file = alloc::vec![0; (start + stored_size as usize).next_multiple_of(8)];
    let sections = object.sections.keys().map(|id| writer.section(id, start, &mut file));
    let sections = sections.collect::<Result<Vec<_>, _>>()?;
    let table_offset = file.len();
    file.extend(bytes_of_slice(&writer.table));
    let strings_offset = file.len();
    file.extend(&writer.strings);
    file.resize(file.len().next_multiple_of(8), 0);
    within_limit(file.len() as u64)?;

    let header = MachHeader64 {
        magic: U32::new(object::BigEndian, MH_CIGAM_64),
        cputype: word(numbers.processor.0),
        cpusubtype: word(numbers.processor.1),
        filetype: word(MH_OBJECT),
        ncmds: word(1 + others.len()),
        sizeofcmds: word(commands_size),
        flags: word(0),
        reserved: word(0),
    };
    let any_access = word(VM_PROT_READ | VM_PROT_WRITE | VM_PROT_EXECUTE);
    let segment = SegmentCommand64 {
        cmd: word(LC_SEGMENT_64),
        cmdsize: word(segment_size),
        segname: [0; 16],
        vmaddr: double_word(0),
        vmsize: double_word(size),
        fileoff: double_word(start as u64),
        filesize: double_word(stored_size),
        maxprot: any_access,
        initprot: any_access,
        nsects: word(sections.len()),
        flags: word(0),
    };
    let version = BuildVersionCommand {
        cmd: word(LC_BUILD_VERSION),
        cmdsize: word(others[0]),
        platform: word(PLATFORM_MACOS),
        minos: word(object.format.flags),
        sdk: word(0),
        ntools: word(0),
    };
    let symbols = SymtabCommand {
        cmd: word(LC_SYMTAB),
        cmdsize: word(others[1]),
        symoff: word(table_offset),
        nsyms: word(writer.table.len()),
        stroff: word(strings_offset),
        strsize: word(file.len() - strings_offset),
    };
    // The start and length of each run of symbols. The other fields are for programs, and stay zero.
    let runs =
        [LC_DYSYMTAB as usize, others[2], 0, locals, locals, defined, locals + defined, undefined].map(word);
    let parts = [
        bytes_of(&header),
        bytes_of(&segment),
        bytes_of_slice(&sections),
        bytes_of(&version),
        bytes_of(&symbols),
        bytes_of_slice(&runs),
    ];
    let head = parts.concat();
    file[..head.len()].copy_from_slice(&head);
    Ok(file)
}

impl Writer<'_> {
    /// Places the sections that are zeroed, or the others, from `address` on, and gives their end.
    fn give_addresses(&mut self, mut address: u64, zeroed: bool) -> Result<u64, FormatError> {
        for (id, section) in
            self.object.sections.iter().filter(|(_, it)| (it.kind == SectionKind::ZEROED) == zeroed)
        {
            if section.align > LARGEST_ALIGNMENT {
                return Err(section
                    .error(format_args!("asks for more than Mach-O's alignment of {LARGEST_ALIGNMENT}")));
            }
            self.addresses[id] = address.next_multiple_of(section.align);
            address = self.addresses[id] + section.size();
        }
        Ok(address)
    }

    /// Fills the table with the local, the defined and the undefined symbols, and counts each.
    fn list_symbols(&mut self) -> [usize; 3] {
        let object = self.object;
        for id in object.sections.keys() {
            self.list(&Symbol {
                name: format!("ltmp{}", id.index()).into_bytes().into(),
                ..Symbol::section(id)
            });
        }
        let mut runs = [const { Vec::new() }; 3];
        for (id, symbol) in &object.symbols {
            match (symbol.kind, symbol.place) {
                (SymbolKind::File, _) => {}
                (SymbolKind::Section, Place::Section(section)) => self.indices[id] = section.as_u32(),
                (_, Place::Undefined | Place::Common) => runs[2].push(id),
                _ => runs[usize::from(symbol.binding != Binding::Local)].push(id),
            }
        }
        runs[1..].iter_mut().for_each(|run| run.sort_compactly_by_key(|id| &object.symbols[*id].name));
        for &id in runs.iter().flatten() {
            self.indices[id] = self.table.len() as u32;
            self.list(&object.symbols[id]);
        }
        [object.sections.len() + runs[0].len(), runs[1].len(), runs[2].len()]
    }

    fn list(&mut self, symbol: &Symbol<'_>) {
        let if_weak = |flag| if symbol.binding == Binding::Weak { flag } else { 0 };
        let (kind, n_sect, value, description) = match symbol.place {
            Place::Undefined => (N_UNDF, 0, 0, if_weak(N_WEAK_REF)),
            Place::Common => {
                (N_UNDF, 0, symbol.size, (symbol.value.min(LARGEST_ALIGNMENT).ilog2() as u16) << 8)
            }
            Place::Absolute => (N_ABS, 0, symbol.value, 0),
            Place::Section(id) => (
                N_SECT,
                id.index() as u8 + 1,
                self.addresses[id].wrapping_add(symbol.value),
                if_weak(N_WEAK_DEF),
            ),
        };
        let scope = match symbol.visibility {
            _ if symbol.binding == Binding::Local => 0,
            Visibility::Hidden | Visibility::Internal if symbol.place != Place::Undefined => N_EXT | N_PEXT,
            _ => N_EXT,
        };
        self.table.push(Nlist64 {
            n_strx: word(self.strings.len()),
            n_type: kind | scope,
            n_sect,
            n_desc: U16::new(Little, description),
            n_value: U64Bytes::new(Little, value),
        });
        self.strings.extend(symbol.name.iter().chain(&[0]));
    }

    /// Copies a section into the file, whose contents begin at `start`, and appends its relocations.
    fn section(
        &self,
        id: SectionId,
        start: usize,
        file: &mut Vec<u8>,
    ) -> Result<Section64<Little>, FormatError> {
        let section = &self.object.sections[id];
        let offset =
            if section.kind == SectionKind::ZEROED { 0 } else { start + self.addresses[id] as usize };
        let bytes = &mut file[offset..][..section.data.len()];
        bytes.copy_from_slice(&section.data);
        let mut entries = Vec::with_capacity(section.relocations.len());
        // Apple's linker expects them in descending order.
        for relocation in section.relocations.iter().rev() {
            self.relocate(id, relocation, bytes, &mut entries)?;
        }
        let [sectname, segname] = names(section)?;
        let reloff = word(if entries.is_empty() { 0 } else { file.len() });
        file.extend(bytes_of_slice(&entries));
        Ok(Section64 {
            sectname,
            segname,
            addr: double_word(self.addresses[id]),
            size: double_word(section.size()),
            offset: word(offset),
            align: word(section.align.ilog2()),
            reloff,
            nreloc: word(entries.len()),
            flags: word(section_flags(section)),
            reserved1: word(0),
            reserved2: word(0),
            reserved3: word(0),
        })
    }

    fn relocate(
        &self,
        id: SectionId,
        relocation: &crate::Relocation,
        bytes: &mut [u8],
        entries: &mut Vec<Relocation<Little>>,
    ) -> Result<(), FormatError> {
        let (section, symbol) = (&self.object.sections[id], &self.object.symbols[relocation.symbol]);
        let MachONumbers { address: unsigned, subtractor, .. } = self.numbers;
        let entry = |r_type, size: u8| RelocationInfo {
            r_address: relocation.offset as u32,
            r_symbolnum: self.indices[relocation.symbol],
            r_pcrel: false,
            r_length: size.ilog2() as u8,
            r_extern: true,
            r_type,
        };
        let mut push = |entry: RelocationInfo| entries.push(entry.relocation(Little));
        let translation = (self.translate)(&section.data, section.flags, relocation);
        let (size, addend) = match translation
            .ok_or_else(|| section.error("has a relocation that Mach-O lacks"))?
        {
            // Debuggers read these sections without relocating them, so they hold the object's own addresses.
            Translation::Address(size)
                if let Place::Section(home) = symbol.place
                    && !section.flags.contains(SectionFlags::ALLOCATE) =>
            {
                push(RelocationInfo {
                    r_symbolnum: home.as_u32() + 1,
                    r_extern: false,
                    ..entry(unsigned, size)
                });
                (
                    size,
                    relocation.addend.wrapping_add_unsigned(self.addresses[home].wrapping_add(symbol.value)),
                )
            }
            Translation::Address(size) => {
                push(entry(unsigned, size));
                (size, relocation.addend)
            }
            Translation::Distance(size) => {
                push(RelocationInfo { r_symbolnum: id.as_u32(), ..entry(subtractor, size) });
                push(entry(unsigned, size));
                (size, relocation.addend.wrapping_sub_unsigned(relocation.offset))
            }
            Translation::Instruction { kind, is_relative, addend } => {
                if let Addend::Before(carrier, addend) = addend
                    && addend != 0
                {
                    let r_symbolnum = addend as u32 & 0xff_ffff;
                    push(RelocationInfo { r_symbolnum, r_extern: false, ..entry(carrier, 4) });
                }
                push(RelocationInfo { r_pcrel: is_relative, ..entry(kind, 4) });
                let Addend::InField(addend) = addend else { return Ok(()) };
                (4, addend.into())
            }
        };
        section.store_addend(bytes, relocation.offset, size, addend)
    }
}
