//! ELF's records as bytes, in either class and byte order.

use alloc::format;
use alloc::vec::Vec;

use embcc_obj::elf::{FILE_ALIGNMENT_LIMIT, SectionEntry, SegmentEntry, SymbolEntry, Tables};
use embcc_obj::{Format, FormatError, constants as elf};

pub struct Output {
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Output {
    /// Adds numbers, each after its width in bytes.
    pub fn fields(&mut self, fields: &[(usize, u64)]) {
        for &(width, value) in fields {
            let start = self.bytes.len();
            self.bytes.resize(start + width, 0);
            self.format.byte_order.write(&mut self.bytes[start..], value.into());
        }
    }

    fn fields_at(&mut self, offset: usize, fields: &[(usize, u64)]) {
        let mut part = Self { format: self.format, bytes: Vec::new() };
        part.fields(fields);
        self.bytes[offset..][..part.bytes.len()].copy_from_slice(&part.bytes);
    }

    fn word(&self) -> usize {
        self.format.address_size() as usize
    }

    pub fn align(&mut self, align: u64) -> u64 {
        self.bytes
            .resize(self.bytes.len().next_multiple_of(align.clamp(1, FILE_ALIGNMENT_LIMIT) as usize), 0);
        self.bytes.len() as u64
    }

    pub fn append(&mut self, section: &mut SectionEntry) {
        section.offset = self.align(section.align);
        if section.kind != elf::SHT_NOBITS {
            section.size = section.data.len() as u64;
            self.bytes.extend_from_slice(&section.data);
        }
    }

    /// Puts new contents where the old ones have been copied.
    pub fn overwrite(&mut self, old: &SectionEntry, new: &SectionEntry) -> Result<(), FormatError> {
        if new.data.len() > old.data.len() {
            let name = old.name.escape_ascii();
            return Err(FormatError(format!(
                "section '{name}' cannot grow past the {} bytes that were linked",
                old.data.len()
            )));
        } else if !core::ptr::eq(&*old.data, &*new.data)
            && let Some(place) =
                self.bytes.get_mut(old.offset as usize..).and_then(|it| it.get_mut(..old.data.len()))
        {
            let (filled, rest) = place.split_at_mut(new.data.len());
            filled.copy_from_slice(&new.data);
            rest.fill(0);
        }
        Ok(())
    }

    pub fn symbol(&mut self, symbol: &SymbolEntry, name: u64, section: u64) {
        let what = [(1, (symbol.binding << 4 | symbol.kind).into()), (1, symbol.other.into()), (2, section)];
        let extent = [(self.word(), symbol.value), (self.word(), symbol.size)];
        let parts: [&[_]; 2] = if self.format.is_64_bit { [&what, &extent] } else { [&extent, &what] };
        self.fields(&[(4, name)]);
        parts.into_iter().for_each(|part| self.fields(part));
    }

    pub fn section_header(&mut self, section: &SectionEntry, name: u64) {
        let word = self.word();
        self.fields(&[(4, name), (4, section.kind.into())]);
        self.fields(
            &[section.flags, section.address, section.offset, section.size].map(|value| (word, value)),
        );
        self.fields(&[
            (4, section.link.into()),
            (4, section.info.into()),
            (word, section.align),
            (word, section.entry_size),
        ]);
    }

    /// Mends the headers that were copied from the old file.
    pub fn finish_header(&mut self, file: &Tables, section_headers: u64, section_count: usize, names: u32) {
        let word = self.word();
        self.fields_at(24 + 2 * word, &[(word, section_headers)]);
        self.fields_at(36 + 3 * word, &[(2, section_count as u64), (2, names.into())]);
        for (index, segment) in file.segments.iter().enumerate() {
            let SegmentEntry { kind, flags, offset, address, load_address, file_size, memory_size, align } =
                *segment;
            let mut fields = Vec::from([(4, kind.into())]);
            fields.extend(
                [offset, address, load_address, file_size, memory_size, align].map(|value| (word, value)),
            );
            fields.insert(if self.format.is_64_bit { 1 } else { 6 }, (4, flags.into()));
            self.fields_at(file.segments_offset as usize + index * (8 + 6 * word), &fields);
        }
    }
}
