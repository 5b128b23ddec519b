//! Static archives: read in the GNU and BSD forms. Those of Mach-O objects are written in the BSD form, which
//! Apple's linker asks for, and the rest in the GNU form.
//!
//! A written archive holds no time, owner or mode, so equal members give equal bytes.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use object::archive::{MAGIC, THIN_MAGIC};
use object::read::archive::{ArchiveFile, ArchiveMember, ArchiveOffset};

use crate::image::within_limit;
use crate::{FormatError, ObjectFormat, elf, foreign};

const HEADER_SIZE: usize = 60;
/// The longest name that fits a header together with its closing slash.
const SHORT_NAME_LIMIT: usize = 15;

/// Whether `bytes` start as an archive does.
pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&THIN_MAGIC)
}

/// A file in an archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'data> {
    /// Its name, which need not be unique.
    pub name: &'data [u8],
    /// Its contents.
    pub data: &'data [u8],
}

/// A symbol that a member defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexEntry<'data> {
    /// The symbol's name.
    pub symbol: &'data [u8],
    /// What [`Archive::member_at`] takes.
    pub member_offset: u64,
}

/// An archive whose members are found only when asked for.
pub struct Archive<'data> {
    bytes: &'data [u8],
    file: ArchiveFile<'data>,
}

impl<'data> Archive<'data> {
    /// Reads the tables at the start of an archive.
    pub fn parse(bytes: &'data [u8]) -> Result<Self, FormatError> {
        if bytes.starts_with(&THIN_MAGIC) {
            return Err("thin archives are not supported".into());
        }
        if !is_archive(bytes) {
            return Err("the file is not an archive".into());
        }
        Ok(Self { bytes, file: ArchiveFile::parse(bytes)? })
    }

    /// Every member, in order.
    pub fn members(&self) -> Result<Vec<Member<'data>>, FormatError> {
        self.file.members().map(|member| self.contents(member?)).collect()
    }

    /// The symbol index, if there is one.
    pub fn index(&self) -> Result<Option<Vec<IndexEntry<'data>>>, FormatError> {
        let Some(symbols) = self.file.symbols()? else { return Ok(None) };
        let mut entries = Vec::new();
        for symbol in symbols {
            let symbol = symbol?;
            entries.push(IndexEntry { symbol: symbol.name(), member_offset: symbol.offset().0 });
        }
        Ok(Some(entries))
    }

    /// The member that an [`IndexEntry`] points at.
    pub fn member_at(&self, offset: u64) -> Result<Member<'data>, FormatError> {
        self.contents(self.file.member(ArchiveOffset(offset))?)
    }

    fn contents(&self, member: ArchiveMember<'data>) -> Result<Member<'data>, FormatError> {
        Ok(Member { name: member.name(), data: member.data(self.bytes)? })
    }
}

impl<'data> Member<'data> {
    /// The symbols that it defines for other objects; none unless it is an object.
    pub fn exported_symbols(&self) -> Result<Vec<&'data [u8]>, FormatError> {
        let in_member =
            |error| FormatError(format!("member '{}': {error}", String::from_utf8_lossy(self.name)));
        match self.format() {
            None => return Ok(Vec::new()),
            Some(ObjectFormat::Elf) => {}
            Some(format) => return foreign::exported_symbols(format, self.data).map_err(in_member),
        }
        let object = elf::read_object(self.data).map_err(in_member)?;
        let exported = object.symbols.into_iter().filter(|(_, symbol)| symbol.is_exported());
        let names = exported.filter_map(|(_, symbol)| match symbol.name {
            crate::Bytes::Borrowed(name) => Some(name),
            crate::Bytes::Owned(_) => None,
        });
        Ok(names.collect())
    }

    fn format(&self) -> Option<ObjectFormat> {
        elf::is_elf(self.data).then_some(ObjectFormat::Elf).or_else(|| foreign::format_of(self.data))
    }
}

/// Writes an archive, with a symbol index if `with_index` holds and any member is an object.
pub fn write_archive(members: &[Member<'_>], with_index: bool) -> Result<Vec<u8>, FormatError> {
    let mut long_names = Vec::new();
    let mut header_names = Vec::with_capacity(members.len());
    for member in members {
        if member.name.is_empty() || member.name.iter().any(|byte| matches!(byte, b'/' | b'\n')) {
            return Err(FormatError(format!("'{}' cannot name a member", member.name.escape_ascii())));
        }
        if member.name.len() <= SHORT_NAME_LIMIT {
            header_names.push([member.name, b"/"].concat());
        } else {
            header_names.push(format!("/{}", long_names.len()).into_bytes());
            long_names.extend([member.name, b"/\n"].concat());
        }
    }
    if members.iter().any(|member| member.format() == Some(ObjectFormat::MachO)) {
        return write_bsd_archive(members, with_index);
    }
    long_names.resize(long_names.len().next_multiple_of(2), b'\n');

    let mut bytes = MAGIC.to_vec();
    if with_index && members.iter().any(|member| member.format().is_some()) {
        let names_size = if long_names.is_empty() { 0 } else { stored_size(long_names.len()) };
        append(&mut bytes, b"/", Some("0"), &symbol_index(members, names_size)?);
    }
    if !long_names.is_empty() {
        append(&mut bytes, b"//", None, &long_names);
    }
    for (member, name) in members.iter().zip(&header_names) {
        within_limit(bytes.len() as u64 + stored_size(member.data.len()))?;
        append(&mut bytes, name, Some("644"), member.data);
    }
    Ok(bytes)
}

/// A count, the offset of a member for each symbol, and the symbols' names. Numbers are big-endian.
fn symbol_index(members: &[Member<'_>], long_names_size: u64) -> Result<Vec<u8>, FormatError> {
    let (mut names, mut offsets, mut offset) = (Vec::new(), Vec::new(), 0);
    for member in members {
        for name in member.exported_symbols()? {
            names.extend_from_slice(name);
            names.push(0);
            offsets.push(offset);
        }
        offset += stored_size(member.data.len());
    }
    names.resize(names.len().next_multiple_of(2), 0);
    let first_member =
        MAGIC.len() as u64 + stored_size(4 + 4 * offsets.len() + names.len()) + long_names_size;
    let mut index = (offsets.len() as u32).to_be_bytes().to_vec();
    index.extend(offsets.iter().flat_map(|offset| ((first_member + offset) as u32).to_be_bytes()));
    index.extend(names);
    Ok(index)
}

/// Each name follows its header, and all is padded so that every member starts at a multiple of 8.
fn write_bsd_archive(members: &[Member<'_>], with_index: bool) -> Result<Vec<u8>, FormatError> {
    let append_member = |bytes: &mut Vec<u8>, Member { name, data }: Member<'_>| {
        let mut stored = name.to_vec();
        stored.resize((HEADER_SIZE + name.len()).next_multiple_of(8) - HEADER_SIZE, 0);
        let header_name = format!("#1/{}", stored.len());
        stored.extend(data);
        stored.resize(stored.len() + data.len().next_multiple_of(8) - data.len(), b'\n');
        append(bytes, header_name.as_bytes(), Some("644"), &stored);
    };
    let (mut body, mut names, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    for member in members {
        for name in if with_index { member.exported_symbols()? } else { Vec::new() } {
            entries.push([names.len(), body.len()]);
            names.extend(name.iter().chain(&[0]));
        }
        within_limit(body.len() as u64 + stored_size(member.data.len()))?;
        append_member(&mut body, *member);
    }
    names.resize(names.len().next_multiple_of(8), 0);
    // The index has the size of its entries, each a name's offset and a member's; then the same for its names.
    let head = |first_member: usize| {
        let numbers = entries.iter().flat_map(|&[name, member]| [name, first_member + member]);
        let numbers = [8 * entries.len()].into_iter().chain(numbers).chain([names.len()]);
        let index: Vec<u8> =
            numbers.flat_map(|number| (number as u32).to_le_bytes()).chain(names.clone()).collect();
        let mut bytes = MAGIC.to_vec();
        if with_index {
            append_member(&mut bytes, Member { name: b"__.SYMDEF", data: &index });
        }
        bytes
    };
    Ok([head(head(0).len()), body].concat())
}

fn stored_size(data_size: usize) -> u64 {
    (HEADER_SIZE + data_size.next_multiple_of(2)) as u64
}

/// Without a `mode`, the time and the owner are left blank too.
fn append(bytes: &mut Vec<u8>, name: &[u8], mode: Option<&str>, data: &[u8]) {
    let start = bytes.len();
    bytes.extend_from_slice(name);
    bytes.resize(start + SHORT_NAME_LIMIT + 1, b' ');
    let (zero, mode) = mode.map_or(("", ""), |mode| ("0", mode));
    bytes.extend(format!("{zero:12}{zero:6}{zero:6}{mode:8}{:<10}`\n", data.len()).bytes());
    bytes.extend_from_slice(data);
    bytes.resize(bytes.len().next_multiple_of(2), b'\n');
}
