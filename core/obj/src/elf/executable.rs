//! An [`Image`] as an ELF executable or shared library, with the section headers and symbols that debuggers and
//! profilers read.
//!
//! The file holds the headers, the segments, the sections that are not loaded, and the tables, in that order.

use alloc::vec::Vec;

use object::elf;
use object::write::elf::{Class, ProgramHeader, SectionHeader, SectionIndex};

use super::symbol_table::SymbolTable;
use super::{ZeroedFile, file_header, new_writer};
use crate::error::checked_name;
use crate::image::within_limit;
use crate::{Format, FormatError, Image, SectionId, Skeleton, ThreadLocalTemplate, View};

/// The size of the headers that start an executable with so many segments and views.
pub fn headers_size(format: Format, segments: usize, has_thread_locals: bool) -> u64 {
    let class = Class { is_64: format.is_64_bit };
    // One more program header describes the stack.
    let count = segments + usize::from(has_thread_locals) + 1;
    (class.file_header_size() + count * class.program_header_size()) as u64
}

/// Writes all of an executable but the contents of its sections.
pub fn executable_skeleton(image: &Image<'_>) -> Result<Skeleton, FormatError> {
    if image.segments.len() + image.views.len() + 3 >= usize::from(elf::PN_XNUM) {
        return Err("the program has more segments than ELF can describe".into());
    }
    let has_interpreter = image.views.iter().any(|view| view.kind == elf::PT_INTERP);
    let count = image.segments.len() + image.views.len() + usize::from(has_interpreter);
    let headers_end = headers_size(image.format, count, image.thread_local.is_some());
    let (segment_offsets, mut end) = image.segment_offsets(headers_end)?;
    let mut section_offsets = Vec::with_capacity(image.sections.len());
    for section in &image.sections {
        section_offsets.push(match image.loaded_offset(section, &segment_offsets) {
            Some(offset) => offset,
            None => {
                let offset = end.next_multiple_of(section.align.min(image.page_size));
                end = within_limit(offset.saturating_add(section.file_size()))?;
                offset
            }
        });
    }
    let program_headers = program_headers(image, &segment_offsets, &section_offsets, headers_end);

    let mut file = ZeroedFile::default();
    let mut writer = new_writer(image.format, &mut file);
    writer.reserve_file_header();
    writer.reserve_program_headers(program_headers.len() as u32);
    writer.reserve_until(end as usize);
    let mut section_headers = Vec::with_capacity(image.sections.len());
    for (section, &sh_offset) in image.sections.iter().zip(&section_offsets) {
        writer.reserve_section_index();
        section_headers.push(SectionHeader {
            name: Some(writer.add_section_name(checked_name(section.name)?)),
            sh_type: section.kind.0,
            sh_flags: section.flags.bits().into(),
            sh_addr: section.address,
            sh_offset,
            sh_size: section.size,
            sh_link: section.link,
            sh_info: section.info,
            sh_addralign: section.align,
            sh_entsize: section.entry_size,
        });
    }
    let index_of = |section: SectionId| SectionIndex(section.as_u32() + 1);
    let table = SymbolTable::reserve(&mut writer, &image.symbols, |_| false, index_of)?;

    let kind = if image.is_movable { elf::ET_DYN } else { elf::ET_EXEC };
    writer.write_file_header(&file_header(image.format, kind, image.entry))?;
    program_headers.iter().for_each(|header| writer.write_program_header(header));
    writer.pad_until(end as usize);
    table.write_contents(&mut writer);
    section_headers.iter().for_each(|header| writer.write_section_header(header));
    table.write_headers(&mut writer);
    let contents =
        image.sections.iter().zip(section_offsets).map(|(section, offset)| section.contents_at(offset));
    Ok(Skeleton { bytes: file.bytes, contents: contents.collect() })
}

fn program_headers(
    image: &Image<'_>,
    segment_offsets: &[u64],
    section_offsets: &[u64],
    headers_end: u64,
) -> Vec<ProgramHeader> {
    let permissions = |writable: bool, executable: bool| {
        elf::PF_R | if writable { elf::PF_W } else { 0 } | if executable { elf::PF_X } else { 0 }
    };
    let mut headers = Vec::with_capacity(image.segments.len() + 2);
    for (segment, &offset) in image.segments.iter().zip(segment_offsets) {
        let fits = offset < image.page_size && segment.load_address >= offset;
        let below = if image.maps_headers && headers.is_empty() && fits { offset } else { 0 };
        headers.push(ProgramHeader {
            p_type: elf::PT_LOAD,
            p_flags: permissions(segment.writable, segment.executable),
            p_offset: offset - below,
            p_vaddr: segment.address - below,
            p_paddr: segment.load_address - below,
            p_filesz: segment.file_size + below,
            p_memsz: segment.memory_size + below,
            p_align: image.page_size,
        });
    }
    let range = |p_type, p_flags, p_offset, address, size, p_align| ProgramHeader {
        p_type,
        p_flags,
        p_offset,
        p_vaddr: address,
        p_paddr: address,
        p_filesz: size,
        p_memsz: size,
        p_align,
    };
    for &View { kind, first_section, size } in &image.views {
        let section = &image.sections[first_section];
        let flags = permissions(kind == elf::PT_DYNAMIC, false);
        let header = range(kind, flags, section_offsets[first_section], section.address, size, section.align);
        if kind == elf::PT_INTERP {
            // A loader finds the program by the address of these headers. Both must precede the segments.
            let start = Class { is_64: image.format.is_64_bit }.file_header_size() as u64;
            let address = headers.first().map_or(0, |first| first.p_vaddr) + start;
            let align = image.format.address_size();
            headers.splice(
                ..0,
                [range(elf::PT_PHDR, flags, start, address, headers_end - start, align), header],
            );
        } else {
            headers.push(header);
        }
    }
    if let Some(template) = image.thread_local {
        let ThreadLocalTemplate { first_section, address, file_size, memory_size, align } = template;
        let stored = range(elf::PT_TLS, elf::PF_R, section_offsets[first_section], address, file_size, align);
        headers.push(ProgramHeader { p_memsz: memory_size, ..stored });
    }
    headers.push(range(elf::PT_GNU_STACK, permissions(true, image.executable_stack), 0, 0, 0, 16));
    headers
}
