//! An [`Object`] as an ELF relocatable file.
//!
//! The file is a list of sections in header order: groups, the object's own, their relocations, a stack note
//! and the symbol tables. Numbers are given out first, since groups and relocations refer to them; then the
//! list is walked once to reserve room, once to write contents and once to write headers.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use object::elf;
use object::write::elf::{Rel, SectionHeader, SectionIndex, Writer};

use super::symbol_table::SymbolTable;
use super::{FILE_ALIGNMENT_LIMIT, STACK_NOTE, ZeroedFile, file_header, new_writer};
use crate::error::checked_name;
use crate::image::within_limit;
use crate::{FormatError, GroupId, Object, Section, SectionFlags, SectionId, SectionKind, SymbolKind};

enum Entry<'object> {
    Group(GroupId),
    Section(&'object Section<'object>),
    Relocations(SectionId, Vec<u8>),
}

/// Writes a relocatable file. Unless the object says otherwise, it asks for a stack that cannot hold code.
pub fn write_object(object: &Object<'_>) -> Result<Vec<u8>, FormatError> {
    let format = object.format;
    let is_rela = !format.addends_in_place;
    let stack_note = Section::new(STACK_NOTE, SectionKind::DATA, SectionFlags::empty());
    let index_of = |section: SectionId| SectionIndex((1 + object.groups.len() + section.index()) as u32);

    let mut entries: Vec<Entry<'_>> = object.groups.keys().map(Entry::Group).collect();
    entries.extend(object.sections.values().map(Entry::Section));
    let mut members: SecondaryMap<GroupId, Vec<SectionIndex>> = SecondaryMap::new();
    for (id, section) in object.sections.iter() {
        let mut relocations = None;
        if !section.relocations.is_empty() {
            let prefix: &[u8] = if is_rela { b".rela" } else { b".rel" };
            entries.push(Entry::Relocations(id, [prefix, &section.name].concat()));
            relocations = Some(SectionIndex(entries.len() as u32));
        }
        if let Some(group) = section.group {
            members[group].extend([index_of(id)].into_iter().chain(relocations));
        }
    }
    if !object.sections.values().any(|section| *section.name == *STACK_NOTE) {
        entries.push(Entry::Section(&stack_note));
    }

    let mut file = ZeroedFile::default();
    let mut writer = new_writer(format, &mut file);
    writer.reserve_file_header();
    let mut headers = Vec::with_capacity(entries.len());
    for entry in &entries {
        let (name, mut header) = describe(object, entry, &members, index_of);
        writer.reserve_section_index();
        header.name = Some(writer.add_section_name(checked_name(name)?));
        let size = if header.sh_type == elf::SHT_NOBITS { 0 } else { header.sh_size };
        within_limit(writer.reserved_len() as u64 + size)?;
        let align = header.sh_addralign.min(FILE_ALIGNMENT_LIMIT);
        header.sh_offset = writer.reserve(size as usize, align as usize) as u64;
        headers.push(header);
    }
    let symbols = object.symbols.as_values_slice();
    let table =
        SymbolTable::reserve(&mut writer, symbols, |symbol| symbol.kind == SymbolKind::File, index_of)?;

    writer.write_file_header(&file_header(format, elf::ET_REL, 0))?;
    for (entry, header) in entries.iter().zip(&mut headers) {
        writer.pad_until(header.sh_offset as usize);
        match entry {
            Entry::Group(id) => {
                let group = object.groups[*id];
                (header.sh_link, header.sh_info) =
                    (table.section.0, table.indices[group.signature.index()].0);
                let mut flags = [0; 4];
                format.byte_order.write(&mut flags, if group.is_comdat { elf::GRP_COMDAT.into() } else { 0 });
                writer.write(&flags);
                members[*id].iter().for_each(|member| writer.write_comdat_entry(*member));
            }
            Entry::Section(section) => writer.write(&section.data),
            Entry::Relocations(id, _) => {
                header.sh_link = table.section.0;
                write_relocations(&mut writer, object, *id, &table, is_rela);
            }
        }
    }
    table.write_contents(&mut writer);
    headers.iter().for_each(|header| writer.write_section_header(header));
    table.write_headers(&mut writer);
    Ok(file.bytes)
}

/// The name and header of an entry, but for what depends on the symbol table and on its place in the file.
fn describe<'entry>(
    object: &Object<'_>,
    entry: &'entry Entry<'_>,
    members: &SecondaryMap<GroupId, Vec<SectionIndex>>,
    index_of: impl Fn(SectionId) -> SectionIndex,
) -> (&'entry [u8], SectionHeader) {
    let table = |sh_type, count: usize, sh_entsize, sh_addralign| SectionHeader {
        name: None,
        sh_type,
        sh_flags: 0,
        sh_addr: 0,
        sh_offset: 0,
        sh_size: count as u64 * sh_entsize,
        sh_link: 0,
        sh_info: 0,
        sh_addralign,
        sh_entsize,
    };
    let group_flag = |section: &Section<'_>| section.group.map_or(0, |_| elf::SHF_GROUP);
    match entry {
        Entry::Group(group) => (b".group", table(elf::SHT_GROUP, 1 + members[*group].len(), 4, 4)),
        Entry::Section(section) => {
            let link_flag = section.linked_to.map_or(0, |_| elf::SHF_LINK_ORDER);
            let header = SectionHeader {
                sh_flags: (section.flags.bits() | group_flag(section) | link_flag).into(),
                sh_size: section.size(),
                sh_link: section.linked_to.map_or(0, |linked| index_of(linked).0),
                ..table(section.kind.0, 0, section.entry_size, section.align)
            };
            (&section.name, header)
        }
        Entry::Relocations(id, name) => {
            let (section, word) = (&object.sections[*id], object.format.address_size());
            let (kind, words) =
                if object.format.addends_in_place { (elf::SHT_REL, 2) } else { (elf::SHT_RELA, 3) };
            let header = SectionHeader {
                sh_flags: (elf::SHF_INFO_LINK | group_flag(section)).into(),
                sh_info: index_of(*id).0,
                ..table(kind, section.relocations.len(), words * word, word)
            };
            (name, header)
        }
    }
}

fn write_relocations(
    writer: &mut Writer<'_>,
    object: &Object<'_>,
    section: SectionId,
    table: &SymbolTable,
    is_rela: bool,
) {
    for relocation in &object.sections[section].relocations {
        // A nameless zero is ELF's null symbol, which GNU ld insists on where a relocation needs none.
        let symbol = &object.symbols[relocation.symbol];
        let is_null = symbol.place == crate::Place::Absolute && symbol.value == 0 && symbol.name.is_empty();
        let r_sym = if is_null { 0 } else { table.indices[relocation.symbol.index()].0 };
        let entry =
            Rel { r_offset: relocation.offset, r_sym, r_type: relocation.kind, r_addend: relocation.addend };
        writer.write_relocation(is_rela, &entry);
    }
}
