//! ELF, in both classes and byte orders: objects read and written, programs written, and any file listed.

mod executable;
mod read;
mod symbol_table;
mod tables;
mod write;

use alloc::vec::Vec;

use embcc_base::ByteOrder;
pub use executable::{executable_skeleton, headers_size};
use object::Endianness;
use object::write::WritableBuffer;
use object::write::elf::{FileHeader, Writer};
pub use read::read_object;
pub use symbol_table::info_and_other;
pub use tables::{Parts, SectionEntry, SegmentEntry, SymbolEntry, Tables, as_read};
pub use write::write_object;

use crate::Format;

/// The section whose flags say whether an object needs an executable stack.
pub const STACK_NOTE: &[u8] = b".note.GNU-stack";

/// No reader needs a section's bytes aligned further than this in the file.
pub const FILE_ALIGNMENT_LIMIT: u64 = 16;

/// Whether `bytes` start as an ELF file does.
pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&object::elf::ELFMAG)
}

fn endianness(format: Format) -> Endianness {
    match format.byte_order {
        ByteOrder::Little => Endianness::Little,
        ByteOrder::Big => Endianness::Big,
    }
}

/// A file that starts as zeros. Padding is then never touched, and the host can supply the pages of an
/// executable's sections when the threads that fill them first do.
#[derive(Default)]
struct ZeroedFile {
    bytes: Vec<u8>,
    position: usize,
}

impl WritableBuffer for ZeroedFile {
    fn len(&self) -> usize {
        self.position
    }

    fn reserve(&mut self, size: usize) -> Result<(), ()> {
        self.bytes = alloc::vec![0; size];
        Ok(())
    }

    fn resize(&mut self, position: usize) {
        self.position = position;
    }

    fn write_bytes(&mut self, bytes: &[u8]) {
        self.bytes[self.position..][..bytes.len()].copy_from_slice(bytes);
        self.position += bytes.len();
    }
}

fn new_writer(format: Format, file: &mut ZeroedFile) -> Writer<'_> {
    Writer::new(endianness(format), format.is_64_bit, file)
}

fn file_header(format: Format, e_type: u16, e_entry: u64) -> FileHeader {
    FileHeader {
        os_abi: 0,
        abi_version: 0,
        e_type,
        e_machine: format.machine,
        e_entry,
        e_flags: format.flags,
    }
}
