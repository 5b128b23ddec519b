//! An [`Object`] as a COFF file, with GNU's conventions for what Microsoft's tools lack.
//!
//! A weak symbol is a *weak external* that falls back on a second symbol, which holds the definition or the
//! address 0. The alignment of a common symbol is an option for the linker, in the section `.drectve`.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::SortCompactly;
use embcc_targets::CoffNumbers;
use object::pe::*;
use object::read::coff::{CoffFile, ImageSymbol as _};
use object::write::coff::{self, AuxSymbolSection, AuxSymbolWeak, FileHeader, SectionHeader, Writer};

use crate::foreign::{Translate, Translation};
use crate::image::within_limit;
use crate::{
    Binding, FormatError, Object, Place, Relocation, Section, SectionFlags, SectionId, SectionKind, Symbol,
    SymbolId, SymbolKind,
};

const DIRECTIVES: &[u8] = b".drectve";
const LARGEST_ALIGNMENT: u64 = 8192;
/// GNU ld reads the number of a section as signed.
const MOST_SECTIONS: usize = i16::MAX as usize;

pub(crate) fn exported_symbols(bytes: &[u8]) -> Result<Vec<&[u8]>, FormatError> {
    let file = <CoffFile<'_>>::parse(bytes)?;
    let (table, mut names) = (file.coff_symbol_table(), Vec::new());
    for (index, symbol) in table.iter() {
        let is_exported = match symbol.storage_class() {
            IMAGE_SYM_CLASS_EXTERNAL => symbol.section_number() != IMAGE_SYM_UNDEFINED || symbol.value() != 0,
            IMAGE_SYM_CLASS_WEAK_EXTERNAL => {
                table.symbol(table.aux_weak_external(index)?.default_symbol())?.section_number() > 0
            }
            _ => false,
        };
        if is_exported {
            names.push(symbol.name(table.strings())?);
        }
    }
    Ok(names)
}

fn characteristics(section: &Section<'_>) -> Result<u32, FormatError> {
    if section.align > LARGEST_ALIGNMENT {
        return Err(section.error(format_args!("asks for more than COFF's alignment of {LARGEST_ALIGNMENT}")));
    }
    let align = IMAGE_SCN_ALIGN_1BYTES * (1 + section.align.ilog2());
    let has = |flag| section.flags.contains(flag);
    let contents = match section.kind {
        _ if *section.name == *DIRECTIVES => return Ok(align | IMAGE_SCN_LNK_INFO | IMAGE_SCN_LNK_REMOVE),
        SectionKind::ZEROED => IMAGE_SCN_CNT_UNINITIALIZED_DATA,
        _ if has(SectionFlags::EXECUTE) => IMAGE_SCN_CNT_CODE | IMAGE_SCN_MEM_EXECUTE,
        _ => IMAGE_SCN_CNT_INITIALIZED_DATA,
    };
    let others = [
        (has(SectionFlags::WRITE), IMAGE_SCN_MEM_WRITE),
        (!has(SectionFlags::ALLOCATE), IMAGE_SCN_MEM_DISCARDABLE),
        (has(SectionFlags::EXCLUDE), IMAGE_SCN_LNK_REMOVE),
        (section.group.is_some(), IMAGE_SCN_LNK_COMDAT),
        (section.relocations.len() > u16::MAX.into(), IMAGE_SCN_LNK_NRELOC_OVFL),
    ];
    let others = others.into_iter().filter(|(applies, _)| *applies);
    Ok(others.fold(align | contents | IMAGE_SCN_MEM_READ, |all, (_, flag)| all | flag))
}

/// A section with the options that align the common symbols, if there are any.
fn common_alignments(object: &Object<'_>) -> Option<Section<'static>> {
    let commons = object.symbols.values().filter(|symbol| symbol.place == Place::Common);
    let option = |symbol: &Symbol<'_>| {
        [b" -aligncomm:\"", &*symbol.name, format!("\",{}", symbol.value.ilog2()).as_bytes()].concat()
    };
    let data: Vec<u8> = commons.flat_map(option).collect();
    let blank = Section::new(DIRECTIVES, SectionKind::DATA, SectionFlags::empty());
    (!data.is_empty()).then(|| Section { data: data.into(), ..blank })
}

/// Makes the names of this object's fallbacks differ from those of other objects with the same weak symbols.
fn unique_suffix<'object>(object: &'object Object<'_>) -> Cow<'object, [u8]> {
    let is_sole = |symbol: &&Symbol<'_>| match symbol.place {
        Place::Section(id) => symbol.binding == Binding::Global && object.sections[id].group.is_none(),
        _ => false,
    };
    object.symbols.values().find(is_sole).map_or_else(
        || {
            let crc = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
            let mut digest = crc.digest();
            object.sections.values().for_each(|section| digest.update(&section.data));
            object.symbols.values().for_each(|symbol| digest.update(&symbol.name));
            format!("{:08x}", digest.finalize()).into_bytes().into()
        },
        |symbol| Cow::Borrowed(&*symbol.name),
    )
}

/// The entry for a symbol, or for the fallback of a weak one.
fn entry(symbol: &Symbol<'_>, name: coff::Name) -> Result<coff::Symbol, FormatError> {
    let (section_number, value) = match symbol.place {
        Place::Undefined if symbol.binding == Binding::Weak => (IMAGE_SYM_ABSOLUTE as u16, 0),
        Place::Undefined => (0, 0),
        Place::Common => (0, symbol.size.max(1)),
        Place::Absolute => (IMAGE_SYM_ABSOLUTE as u16, symbol.value),
        Place::Section(id) => (id.index() as u16 + 1, symbol.value),
    };
    let too_large =
        || FormatError(format!("the value of '{}' is too large for COFF", symbol.name.escape_ascii()));
    let is_function = symbol.kind == SymbolKind::Function;
    Ok(coff::Symbol {
        name,
        value: u32::try_from(value)
            .or(i32::try_from(value as i64).map(i32::cast_unsigned))
            .map_err(|_| too_large())?,
        section_number,
        typ: if is_function { IMAGE_SYM_DTYPE_FUNCTION << IMAGE_SYM_DTYPE_SHIFT } else { 0 },
        storage_class: if symbol.binding == Binding::Local {
            IMAGE_SYM_CLASS_STATIC
        } else {
            IMAGE_SYM_CLASS_EXTERNAL
        },
        number_of_aux_symbols: 0,
    })
}

pub(crate) fn write_object(object: &Object<'_>, translate: Translate<'_>) -> Result<Vec<u8>, FormatError> {
    let numbers = object.format.conventions().coff.ok_or("COFF has no number for this machine")?;
    let mut sections: Vec<_> = object.sections.values().map(Cow::Borrowed).collect();
    if let Some(options) = common_alignments(object) {
        match sections.iter_mut().find(|section| *section.name == *DIRECTIVES) {
            Some(section) => section.to_mut().data.to_mut().extend(&*options.data),
            None => sections.push(Cow::Owned(options)),
        }
    }
    if sections.len() > MOST_SECTIONS {
        return Err(FormatError(format!("a COFF object can have at most {MOST_SECTIONS} sections")));
    }
    let suffix = unique_suffix(object);
    let is_listed = |symbol: &Symbol<'_>| !matches!(symbol.kind, SymbolKind::Section | SymbolKind::File);
    let mut listed: Vec<_> = object.symbols.iter().filter(|(_, symbol)| is_listed(symbol)).collect();
    // The first symbol in a COMDAT section names it.
    listed.sort_compactly_by_key(|(id, symbol)| {
        let group = if let Place::Section(home) = symbol.place { object.sections[home].group } else { None };
        group.is_none_or(|group| object.groups[group].signature != *id)
    });
    let fallback = |symbol: &Symbol<'_>| [b".weak.", &*symbol.name, b".", &suffix].concat();
    let fallbacks: Vec<_> =
        listed.iter().map(|(_, it)| (it.binding == Binding::Weak).then(|| fallback(it))).collect();

    let mut file = Vec::new();
    let mut writer = Writer::new(&mut file);
    writer.reserve_file_header();
    writer.reserve_section_headers(sections.len() as u16);
    let headers = sections.iter().map(|section| reserve_section(&mut writer, section));
    let headers = headers.collect::<Result<Vec<_>, _>>()?;
    let mut indices: SecondaryMap<SymbolId, u32> = SecondaryMap::new();
    for (id, symbol) in &object.symbols {
        if let (SymbolKind::Section, Place::Section(section)) = (symbol.kind, symbol.place) {
            indices[id] = section_symbol_index(section);
        }
    }
    let mut entries = Vec::with_capacity(listed.len());
    for (&(id, symbol), fallback) in listed.iter().zip(&fallbacks) {
        let fallback = fallback.as_ref().map(|name| (writer.reserve_symbol_index(), writer.add_name(name)));
        indices[id] = writer.reserve_symbol_index();
        fallback.iter().for_each(|_| _ = writer.reserve_aux_weak_external());
        entries.push((entry(symbol, writer.add_name(&symbol.name))?, fallback));
    }
    writer.reserve_symtab_strtab();
    within_limit(writer.reserved_len() as u64)?;

    writer.write_file_header(FileHeader { machine: numbers.machine, ..FileHeader::default() })?;
    headers.iter().for_each(|header| writer.write_section_header(header.clone()));
    for section in &sections {
        write_section(&mut writer, section, &indices, translate, numbers)?;
    }
    (1..).zip(&headers).for_each(|(number, header)| write_section_symbol(&mut writer, number, header));
    entries.into_iter().for_each(|(entry, fallback)| write_symbol(&mut writer, entry, fallback));
    writer.write_strtab();
    Ok(file)
}

/// The table opens with two entries for each section.
fn section_symbol_index(section: SectionId) -> u32 {
    2 * section.as_u32()
}

fn reserve_section<'a>(
    writer: &mut Writer<'a>,
    section: &'a Section<'_>,
) -> Result<SectionHeader, FormatError> {
    writer.reserve_symbol_index();
    writer.reserve_aux_section();
    within_limit((writer.reserved_len() + section.data.len()) as u64)?;
    Ok(SectionHeader {
        name: writer.add_name(&section.name),
        size_of_raw_data: section.size().try_into().map_err(|_| section.error("is too large for COFF"))?,
        pointer_to_raw_data: writer.reserve_section(section.data.len()),
        pointer_to_relocations: writer.reserve_relocations(section.relocations.len()),
        number_of_relocations: section.relocations.len() as u32,
        characteristics: characteristics(section)?,
        ..SectionHeader::default()
    })
}

fn write_section(
    writer: &mut Writer<'_>,
    section: &Section<'_>,
    indices: &SecondaryMap<SymbolId, u32>,
    translate: Translate<'_>,
    numbers: CoffNumbers,
) -> Result<(), FormatError> {
    let (mut bytes, mut entries) = (section.data.to_vec(), Vec::with_capacity(section.relocations.len()));
    for relocation @ &Relocation { offset, kind, symbol, addend } in &section.relocations {
        let (typ, size, addend) = match (kind, translate(&section.data, section.flags, relocation)) {
            (Relocation::SECTION_OFFSET, _) => (numbers.secrel, 4, addend),
            (Relocation::IMAGE_OFFSET, _) => (numbers.addr32nb, 4, addend),
            (_, Some(Translation::Address(8))) => (numbers.addr64, 8, addend),
            (_, Some(Translation::Address(4))) => (numbers.addr32, 4, addend),
            // It counts from the end of the field.
            (_, Some(Translation::Distance(4))) => (numbers.rel32, 4, addend.saturating_add(4)),
            _ => return Err(section.error("has a relocation that COFF lacks")),
        };
        section.store_addend(&mut bytes, offset, size, addend)?;
        entries.push(coff::Relocation { virtual_address: offset as u32, symbol: indices[symbol], typ });
    }
    writer.write_section(&bytes);
    writer.write_relocations_count(entries.len());
    entries.into_iter().for_each(|entry| writer.write_relocation(entry));
    Ok(())
}

fn write_section_symbol(writer: &mut Writer<'_>, section_number: u16, header: &SectionHeader) {
    writer.write_symbol(coff::Symbol {
        name: header.name,
        section_number,
        storage_class: IMAGE_SYM_CLASS_STATIC,
        number_of_aux_symbols: 1,
        ..coff::Symbol::default()
    });
    writer.write_aux_section(AuxSymbolSection {
        length: header.size_of_raw_data,
        number_of_relocations: header.number_of_relocations,
        selection: if header.characteristics & IMAGE_SCN_LNK_COMDAT == 0 {
            0
        } else {
            IMAGE_COMDAT_SELECT_ANY
        },
        ..AuxSymbolSection::default()
    });
}

fn write_symbol(writer: &mut Writer<'_>, entry: coff::Symbol, fallback: Option<(u32, coff::Name)>) {
    let Some((weak_default_sym_index, name)) = fallback else { return writer.write_symbol(entry) };
    writer.write_symbol(coff::Symbol { name, ..entry });
    writer.write_symbol(coff::Symbol {
        value: 0,
        section_number: 0,
        storage_class: IMAGE_SYM_CLASS_WEAK_EXTERNAL,
        number_of_aux_symbols: 1,
        ..entry
    });
    writer.write_aux_weak_external(AuxSymbolWeak {
        weak_default_sym_index,
        weak_search_type: IMAGE_WEAK_EXTERN_SEARCH_NOLIBRARY,
    });
}
