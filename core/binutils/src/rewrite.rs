//! Writes an edited ELF file, in which sections and symbols have new numbers.
//!
//! What a linked file loads stays where it is, byte for byte, and the other sections are laid out after it.

use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use embcc_obj::elf::{SectionEntry, SegmentEntry, SymbolEntry, Tables};
use embcc_obj::{Format, FormatError, constants as elf};

use crate::output::Output;

/// What goes in the new file.
pub struct Kept {
    pub sections: Vec<bool>,
    pub symbols: Vec<bool>,
    /// Whether the loaded bytes do.
    pub has_image: bool,
}

/// Where a relocation has its symbol's number: the size of an entry, and the bytes within it.
fn symbol_field(format: Format, section: &SectionEntry) -> (usize, core::ops::Range<usize>) {
    let word = format.address_size() as usize;
    let width = if format.is_64_bit { 4 } else { 3 };
    let start = if format.byte_order == embcc_base::ByteOrder::Big { word } else { 2 * word - width };
    (if section.kind == elf::SHT_RELA { 3 * word } else { 2 * word }, start..start + width)
}

/// The numbers of the symbols that a section's relocations name; none if it is another kind of section.
pub fn relocation_symbols<'a>(format: Format, section: &'a SectionEntry) -> impl Iterator<Item = usize> + 'a {
    let (size, field) = symbol_field(format, section);
    let entries = if section.is_relocations() { &*section.data } else { &[] };
    entries.chunks_exact(size).map(move |entry| format.byte_order.read(&entry[field.clone()]) as usize)
}

/// The new number of each of `count` things, given the old numbers in their new order. One that is gone has 0.
fn numbering(order: &[usize], count: usize) -> Vec<u32> {
    let mut numbers = alloc::vec![0; count];
    order.iter().enumerate().for_each(|(new, old)| numbers[*old] = new as u32);
    numbers
}

pub fn rewrite(original: &Tables, mut file: Tables, mut kept: Kept) -> Result<Vec<u8>, FormatError> {
    if file.sections.is_empty() {
        return Ok(original.bytes.into());
    } else if file.sections.len() >= elf::SHN_LORESERVE.into() {
        return Err(FormatError(format!(
            "a file of over {} sections cannot be edited",
            elf::SHN_LORESERVE - 1
        )));
    }
    let is_local = |index: &usize| *index == 0 || file.symbols[*index].binding == elf::STB_LOCAL;
    let (locals, globals): (Vec<_>, Vec<_>) =
        (0..file.symbols.len()).filter(|index| kept.symbols[*index]).partition(is_local);
    let symbol_order = [&locals[..], &globals].concat();
    let table = file.sections.iter().position(|section| section.kind == elf::SHT_SYMTAB);
    let strings = table.map(|table| file.sections[table].link as usize);
    if strings.into_iter().chain([file.section_names]).any(|index| {
        file.sections
            .get(index)
            .is_none_or(|names| names.kind != elf::SHT_STRTAB || names.has(elf::SHF_ALLOC))
    }) {
        return Err("the file is damaged: a table of names is missing".into());
    }
    let has_relocations =
        (file.sections.iter().zip(&kept.sections)).any(|(it, kept)| *kept && it.is_relocations());
    if symbol_order.len() <= 1 && !has_relocations {
        table.into_iter().chain(strings).for_each(|index| kept.sections[index] = false);
    }
    (kept.sections[0], kept.sections[file.section_names]) = (true, true);
    let section_order = Vec::from_iter((0..file.sections.len()).filter(|index| kept.sections[*index]));
    let numbers = Numbers {
        format: file.format,
        sections: numbering(&section_order, file.sections.len()),
        symbols: numbering(&symbol_order, file.symbols.len()),
    };

    let mut output = Output { format: file.format, bytes: loaded_bytes(original, &mut file, &kept)? };
    file.sections.iter_mut().skip(1).for_each(|section| numbers.renumber(section, &original.dynamic_symbols));
    if let Some((table, strings)) = table.zip(strings) {
        let (mut entries, mut names) = (Output { format: file.format, bytes: Vec::new() }, alloc::vec![0]);
        for symbol in symbol_order.iter().map(|index| &file.symbols[*index]) {
            entries.symbol(symbol, add_name(&mut names, &symbol.name), numbers.section_of(symbol));
        }
        (file.sections[table].data, file.sections[table].info) = (entries.bytes.into(), locals.len() as u32);
        file.sections[strings].data = names.into();
    }
    // Clang has one table for the names of both symbols and sections.
    let is_shared = strings == Some(file.section_names);
    let mut names = if is_shared { file.sections[file.section_names].data.to_vec() } else { alloc::vec![0] };
    let offsets =
        Vec::from_iter(section_order.iter().map(|it| add_name(&mut names, &file.sections[*it].name)));
    file.sections[file.section_names].data = names.into();

    let stays = |index: usize| {
        kept.has_image
            && !original.is_relocatable()
            && original.sections.get(index).is_some_and(|it| it.has(elf::SHF_ALLOC))
    };
    for &index in &section_order[1..] {
        let section = &mut file.sections[index];
        if stays(index) {
            output.overwrite(&original.sections[index], section)?;
        } else {
            output.append(section);
        }
    }
    let headers = output.align(file.format.address_size());
    section_order
        .iter()
        .zip(offsets)
        .for_each(|(index, name)| output.section_header(&file.sections[*index], name));
    embcc_obj::within_limit(output.bytes.len() as u64)?;
    output.finish_header(&file, headers, section_order.len(), numbers.sections[file.section_names]);
    Ok(output.bytes)
}

fn add_name(names: &mut Vec<u8>, name: &[u8]) -> u64 {
    let offset = names.len();
    if name.is_empty() {
        return 0;
    }
    names.extend(name);
    names.push(0);
    offset as u64
}

/// The start of the new file: the headers and all that is loaded, less the sections that are removed.
fn loaded_bytes(original: &Tables, file: &mut Tables, kept: &Kept) -> Result<Vec<u8>, FormatError> {
    let (header_size, entry_size) = if file.format.is_64_bit { (64, 56) } else { (52, 32) };
    let sections = || original.sections.iter().zip(&kept.sections).filter(|(it, _)| it.has(elf::SHF_ALLOC));
    for segment in &mut file.segments {
        let inside = |section: &SectionEntry| {
            section.size != 0 && section.address.wrapping_sub(segment.address) < segment.memory_size
        };
        if segment.kind == elf::PT_LOAD && sections().any(|(section, is_kept)| !is_kept && inside(section)) {
            let remaining = sections().filter(|(section, is_kept)| **is_kept && inside(section));
            *segment = around(*segment, &Vec::from_iter(remaining.map(|(section, _)| section)));
        }
        if !kept.has_image {
            (segment.offset, segment.file_size) = (segment.offset.checked_rem(segment.align).unwrap_or(0), 0);
        }
    }
    let table_end = file.segments_offset.saturating_add(entry_size * file.segments.len() as u64);
    let stored = sections().filter(|(it, is_kept)| **is_kept && it.is_stored() && !file.is_relocatable());
    let ends = (stored.map(|(section, _)| (section.offset, section.size)))
        .chain(file.segments.iter().map(|segment| (segment.offset, segment.file_size)))
        .filter(|(_, size)| kept.has_image && *size != 0)
        .map(|(offset, size)| offset.saturating_add(size));
    let end = usize::try_from(ends.fold(table_end.max(header_size), u64::max)).unwrap_or(usize::MAX);
    let mut bytes =
        original.bytes.get(..end).ok_or("the file is damaged: a segment lies outside it")?.to_vec();
    for (section, _) in
        sections().filter(|(it, is_kept)| !**is_kept && it.offset >= table_end.max(header_size))
    {
        bytes.iter_mut().skip(section.offset as usize).take(section.data.len()).for_each(|byte| *byte = 0);
    }
    Ok(bytes)
}

/// The least part of `segment` that holds these sections.
fn around(segment: SegmentEntry, sections: &[&SectionEntry]) -> SegmentEntry {
    let distance = |section: &SectionEntry| section.address.wrapping_sub(segment.address);
    let Some(start) = sections.iter().map(|section| distance(section)).min() else {
        return SegmentEntry { kind: elf::PT_NULL, file_size: 0, memory_size: 0, ..segment };
    };
    let end = |is_counted: fn(&SectionEntry) -> bool| {
        let ends = sections.iter().filter(|it| is_counted(it)).map(|it| distance(it).saturating_add(it.size));
        ends.max().unwrap_or(start) - start
    };
    SegmentEntry {
        offset: segment.offset.wrapping_add(start),
        address: segment.address.wrapping_add(start),
        load_address: segment.load_address.wrapping_add(start),
        file_size: end(|section| section.is_stored()),
        memory_size: end(|_| true),
        ..segment
    }
}

/// New numbers by old ones.
struct Numbers {
    format: Format,
    sections: Vec<u32>,
    symbols: Vec<u32>,
}

impl Numbers {
    fn section(&self, old: u32) -> u32 {
        self.sections.get(old as usize).copied().unwrap_or(0)
    }

    fn symbol(&self, old: u32) -> u32 {
        self.symbols.get(old as usize).copied().unwrap_or(0)
    }

    fn section_of(&self, symbol: &SymbolEntry) -> u64 {
        symbol.section.map_or(symbol.special.into(), |section| self.sections[section].into())
    }

    fn renumber(&self, section: &mut SectionEntry, dynamic_symbols: &[SymbolEntry]) {
        const LLVM_ADDRESS_SIGNIFICANCE: u32 = 0x6fff_4c03;
        let order = self.format.byte_order;
        // That table lists symbols by their old numbers. Without its link, linkers ignore it.
        section.link = if section.kind == LLVM_ADDRESS_SIGNIFICANCE { 0 } else { self.section(section.link) };
        if section.is_relocations() || section.has(elf::SHF_INFO_LINK) {
            section.info = self.section(section.info);
        }
        if section.is_relocations() {
            let (size, field) = symbol_field(self.format, section);
            for entry in section.data.to_mut().chunks_exact_mut(size) {
                let field = &mut entry[field.clone()];
                order.write(field, self.symbol(order.read(field) as u32).into());
            }
        } else if section.kind == elf::SHT_GROUP {
            let mut words = section.data.chunks_exact(4).map(|word| order.read(word) as u32);
            let flags = words.next();
            let mut group = Output { format: self.format, bytes: Vec::new() };
            let members = words.map(|member| self.section(member)).filter(|member| *member != 0);
            flags.into_iter().chain(members).for_each(|word| group.fields(&[(4, word.into())]));
            (section.data, section.info) = (Cow::Owned(group.bytes), self.symbol(section.info));
        } else if section.kind == elf::SHT_DYNSYM {
            let (size, place) = if self.format.is_64_bit { (24, 6) } else { (16, 14) };
            for (entry, symbol) in section.data.to_mut().chunks_exact_mut(size).zip(dynamic_symbols) {
                order.write(&mut entry[place..][..2], self.section_of(symbol).into());
            }
        }
    }
}
