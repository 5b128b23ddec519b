//! A machine may have a second assembly language, with a parser of its own that writes to a stream.

use alloc::vec::Vec;

use embcc_base::{Context, FileId, Reported};
use embcc_obj::{Format, Object};

use crate::ReadFile;

/// What such a parser can make.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// An object.
    pub object: Translator<Object<'static>>,
    /// An image of memory.
    pub flat_binary: Translator<Vec<u8>>,
}

/// Assembles a file, and reports its errors.
pub type Translator<Output> = fn(&mut Context, Request) -> Result<Output, Reported>;

/// A file to assemble.
pub struct Request<'a, 'reader> {
    /// The source.
    pub file: FileId,
    /// Lines that are read before it, such as the definition of a `-D`.
    pub prelude: &'a str,
    /// Finds the files that it names.
    pub read_file: &'a mut ReadFile<'reader>,
    /// The format of the object.
    pub format: Format,
}
