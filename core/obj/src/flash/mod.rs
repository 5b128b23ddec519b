//! What a programmer writes to flash: the stored bytes of a linked program, at their load addresses.
//!
//! [`Flash::read`] takes them from an ELF file. They may then be padded and given a checksum, and are written in
//! one of the [`FlashFormat`]s. [`Records`] reads the two that are text.

mod read;
mod records;
mod write;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
pub use records::Records;
pub use write::{FlashFormat, UF2_FAMILIES};

use crate::{Bytes, FormatError};

/// The most bytes from an image's first to its last, if its gaps are to be filled.
const SPAN_LIMIT: u64 = embcc_base::work_limit(256 << 20);
const CRC32: crc::Crc<u32, crc::NoTable> = crc::Crc::<u32, crc::NoTable>::new(&crc::CRC_32_ISO_HDLC);
const CRC_SIZE: usize = 4;

/// The stored bytes of a program.
#[derive(Clone, Debug)]
pub struct Flash<'file> {
    /// In address order. There is at least one, and none is empty or overlaps another.
    runs: Vec<Run<'file>>,
    entry: u64,
    byte_order: ByteOrder,
    /// What goes in gaps.
    pub fill: u8,
}

#[derive(Clone, Debug)]
struct Run<'file> {
    /// The section that it starts with.
    name: String,
    address: u64,
    bytes: Bytes<'file>,
}

impl Run<'_> {
    fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }
}

impl Flash<'_> {
    /// The address of the first byte.
    pub fn start(&self) -> u64 {
        self.runs[0].address
    }

    /// The address after the last byte.
    pub fn end(&self) -> u64 {
        self.runs[self.runs.len() - 1].end()
    }

    /// Fills the gaps, and the space from the end up to `end`. Gives all the bytes.
    pub fn fill_to(&mut self, end: u64) -> Result<&mut Vec<u8>, FormatError> {
        let (start, end) = (self.start(), end.max(self.end()));
        if end - start > SPAN_LIMIT {
            let widest = self.runs.array_windows().max_by_key(|[first, next]| next.address - first.end());
            let cause = widest.filter(|_| end == self.end()).map_or(String::new(), |[first, next]| {
                format!(
                    ": {} is stored at {:#x}, far from {}; store it with AT>, mark it NOLOAD, or write Intel HEX",
                    next.name, next.address, first.name
                )
            });
            let limit = SPAN_LIMIT >> 20;
            return Err(FormatError(format!(
                "the image would span more than the limit of {limit} MiB{cause}"
            )));
        }
        let mut bytes = Vec::with_capacity((end - start) as usize);
        for run in &self.runs {
            bytes.resize((run.address - start) as usize, self.fill);
            bytes.extend_from_slice(&run.bytes);
        }
        bytes.resize((end - start) as usize, self.fill);
        self.runs.truncate(1);
        self.runs[0].bytes = bytes.into();
        Ok(self.runs[0].bytes.to_mut())
    }

    /// Stores at `address` the CRC-32 of every other byte of the image, whose gaps are filled first.
    pub fn store_crc(&mut self, address: u64) -> Result<(), FormatError> {
        let (start, order) = (self.start(), self.byte_order);
        if address < start || address.saturating_add(CRC_SIZE as u64) > self.end() {
            return Err(FormatError(format!("the four bytes at {address:#x} are not in the image")));
        }
        let (before, rest) = self.fill_to(0)?.split_at_mut((address - start) as usize);
        let (place, after) = rest.split_at_mut(CRC_SIZE);
        let mut digest = CRC32.digest();
        digest.update(before);
        digest.update(after);
        order.write(place, digest.finalize().into());
        Ok(())
    }

    /// Ends the image with the CRC-32 of all before it.
    pub fn append_crc(&mut self) -> Result<(), FormatError> {
        let end = self.end();
        self.fill_to(end.saturating_add(CRC_SIZE as u64))?;
        self.store_crc(end)
    }
}
