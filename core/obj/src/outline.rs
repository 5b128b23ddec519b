//! The named pieces of a finished file, so that a difference between two files can be given a name.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use object::{Object, ObjectSection, ObjectSymbol};

use crate::archive::Archive;
use crate::embx;

/// What a [`Piece`] is. Symbols lie within sections; the other kinds do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PieceKind {
    /// A function or a variable of an ELF file.
    Symbol,
    /// A section of an ELF file.
    Section,
    /// A segment of an EMBX image, named by its index.
    Segment,
    /// A member of an archive.
    Member,
}

impl PieceKind {
    /// What messages call it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Symbol => "symbol",
            Self::Section => "section",
            Self::Segment => "segment",
            Self::Member => "member",
        }
    }
}

/// A named part of a file. Several may have one name.
#[derive(Clone, Debug)]
pub struct Piece<'file> {
    /// What it is.
    pub kind: PieceKind,
    /// Its name.
    pub name: String,
    /// Its size in memory, where zeros may follow the bytes.
    pub size: u64,
    /// What the file holds of it.
    pub bytes: &'file [u8],
}

/// The pieces of an ELF file, an EMBX image or an archive; none if the file is something else or is damaged.
pub fn pieces(file: &[u8]) -> Vec<Piece<'_>> {
    elf_pieces(file).or_else(|| segments(file)).or_else(|| members(file)).unwrap_or_default()
}

fn piece<'file>(kind: PieceKind, name: &[u8], size: u64, bytes: &'file [u8]) -> Piece<'file> {
    Piece { kind, name: String::from_utf8_lossy(name).into_owned(), size, bytes }
}

fn elf_pieces(file: &[u8]) -> Option<Vec<Piece<'_>>> {
    let elf = object::File::parse(file).ok()?;
    let sections = elf.sections().filter_map(|section| {
        Some(piece(PieceKind::Section, section.name_bytes().ok()?, section.size(), section.data().ok()?))
    });
    let symbols = elf.symbols().filter(|symbol| symbol.size() > 0).filter_map(|symbol| {
        let section = elf.section_by_index(symbol.section_index()?).ok()?;
        let bytes = section.data_range(symbol.address(), symbol.size()).ok()?.unwrap_or_default();
        Some(piece(PieceKind::Symbol, symbol.name_bytes().ok()?, symbol.size(), bytes))
    });
    Some(sections.chain(symbols).collect())
}

/// Checksums are not consulted: an image that fails them is just the kind worth comparing.
fn segments(file: &[u8]) -> Option<Vec<Piece<'_>>> {
    let header = embx::Header::read(file).filter(|_| file.starts_with(&embx::MAGIC))?;
    let table = file.get(usize::try_from(header.segment_offset).ok()?..)?;
    let entries = table.chunks_exact(embx::SegmentEntry::SIZE).take(header.segment_count.into());
    let segment = |(index, entry): (usize, &[u8])| {
        let entry = embx::SegmentEntry::read(entry)?;
        Some(piece(PieceKind::Segment, index.to_string().as_bytes(), entry.memory_size, entry.payload(file)?))
    };
    entries.enumerate().map(segment).collect()
}

fn members(file: &[u8]) -> Option<Vec<Piece<'_>>> {
    let members = Archive::parse(file).ok()?.members().ok()?.into_iter();
    Some(
        members
            .map(|member| piece(PieceKind::Member, member.name, member.data.len() as u64, member.data))
            .collect(),
    )
}
