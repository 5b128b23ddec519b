//! Inputs that are not ELF, in ELF's terms: raw bytes, Intel HEX and S-records. Also the names that GNU's tools give to
//! formats.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
use embcc_obj::elf::{SectionEntry, Tables};
use embcc_obj::flash::Records;
use embcc_obj::{
    Bytes, Format, FormatError, Object, Place, Section, SectionFlags, SectionKind, Symbol, constants as elf,
};

/// The name of each format, its machine, and whether its addresses have 64 bits.
fn formats() -> impl Iterator<Item = (&'static str, u16, bool)> {
    embcc_targets::Architecture::all().flat_map(|machine| {
        machine.files.format_names.iter().map(|&(name, is_64_bit)| (name, machine.elf_machine, is_64_bit))
    })
}

/// The names that [`format_named`] knows.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    BTreeSet::from_iter(formats().map(|(name, ..)| name)).into_iter()
}

/// The format that GNU's tools call `name`.
pub fn format_named(name: &str) -> Option<Format> {
    let (_, machine, is_64_bit) = formats().find(|(known, ..)| *known == name)?;
    Some(Format {
        container: Default::default(),
        machine,
        flags: 0,
        is_64_bit,
        byte_order: ByteOrder::Little,
        addends_in_place: false,
    })
}

/// An object whose `.data` is `bytes`, between symbols that are named after `path`.
pub fn object_holding(bytes: &[u8], path: &str, format: Format) -> Result<Vec<u8>, FormatError> {
    let mut object = Object::new(format);
    let empty = Section::new(&b".data"[..], SectionKind::DATA, SectionFlags::ALLOCATE | SectionFlags::WRITE);
    let data = Place::Section(object.sections.push(Section { data: bytes.into(), ..empty }));
    let stem: String =
        path.bytes().map(|byte| if byte.is_ascii_alphanumeric() { byte.into() } else { '_' }).collect();
    let size = bytes.len() as u64;
    for (suffix, place, value) in [("start", data, 0), ("end", data, size), ("size", Place::Absolute, size)] {
        let name = alloc::format!("_binary_{stem}_{suffix}").into_bytes();
        object.symbols.push(Symbol { place, value, ..Symbol::undefined(name) });
    }
    embcc_obj::elf::write_object(&object)
}

/// What GNU's tools call a format. One that they would not know goes by its class and byte order.
pub(crate) fn format_name(format: Format) -> String {
    let order = if format.byte_order == ByteOrder::Little { "little" } else { "big" };
    let known = formats().find(|it| (it.1, it.2) == (format.machine, format.is_64_bit) && order == "little");
    known.map_or_else(|| alloc::format!("elf{}-{order}", 8 * format.address_size()), |it| it.0.into())
}

/// A file without symbols, whose `.data` is `bytes` at `address`.
pub fn tables_holding(bytes: &[u8], address: u64, format: Format) -> Tables<'_> {
    tables_of_data(bytes, [(b".data".into(), address, bytes.into())], address, format)
}

/// A file without symbols, whose `.sec1`, `.sec2` and so on are the runs of `records`, moved by `distance`.
pub fn tables_of_records(file: &[u8], records: Records, distance: u64, format: Format) -> Tables<'_> {
    let sections = records.runs.into_iter().zip(1..).map(|((address, bytes), number)| {
        (alloc::format!(".sec{number}").into_bytes().into(), address.wrapping_add(distance), bytes.into())
    });
    tables_of_data(file, sections, records.entry.wrapping_add(distance), format)
}

/// Each section is a name, an address and contents.
fn tables_of_data<'data>(
    file: &'data [u8],
    sections: impl IntoIterator<Item = (Bytes<'data>, u64, Bytes<'data>)>,
    entry: u64,
    format: Format,
) -> Tables<'data> {
    let sections = sections.into_iter().map(|(name, address, data)| SectionEntry {
        name,
        kind: elf::SHT_PROGBITS,
        flags: (elf::SHF_ALLOC | elf::SHF_WRITE).into(),
        address,
        size: data.len() as u64,
        data,
        ..SectionEntry::default()
    });
    Tables {
        bytes: file,
        format,
        kind: elf::ET_NONE,
        entry,
        segments_offset: 0,
        segments: Vec::new(),
        sections: [SectionEntry::default()].into_iter().chain(sections).collect(),
        section_names: 0,
        symbols: Vec::new(),
        dynamic_symbols: Vec::new(),
    }
}
