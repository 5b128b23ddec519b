//! Objects, archives and executable images for EmbCC.
//!
//! This crate knows file formats. It knows no instruction set, and not what a relocation type means.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod archive;
#[cfg(feature = "coff")]
mod coff;
pub mod description;
pub mod elf;
pub mod embx;
mod error;
pub mod flash;
pub mod foreign;
mod image;
#[cfg(feature = "macho")]
mod macho;
mod model;
pub mod outline;

pub use embcc_targets::ObjectFormat;
pub use error::FormatError;
pub use image::{Image, ImageSection, Segment, Skeleton, ThreadLocalTemplate, View, within_limit};
pub use model::{
    Binding, Bytes, Format, Group, GroupId, Object, Place, Relocation, Section, SectionFlags, SectionId,
    SectionKind, Symbol, SymbolId, SymbolKind, Visibility,
};
/// ELF's constants, among them every machine's relocation types.
pub use object::elf as constants;
