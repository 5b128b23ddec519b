//! The file formats that flash programmers and boot loaders take.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::Flash;
use crate::FormatError;

/// The data in one line of a text format. Lines start at its multiples, so none crosses 64 KiB.
const LINE_SIZE: u64 = 16;
/// A start, a length, an address, the data, a checksum and an end, each byte in two characters.
const LONGEST_LINE: usize = 2 * (1 + 1 + 4 + LINE_SIZE as usize + 1 + 1);
/// The data in one block of UF2.
const PAGE_SIZE: u64 = 256;

/// The ids by which UF2's boot loaders know their own images.
pub const UF2_FAMILIES: &[(&str, u32)] = &[
    ("nrf52", 0x1b57_745f),
    ("nrf52840", 0xada5_2840),
    ("rp2040", 0xe48b_ff56),
    ("rp2350-arm-s", 0xe48b_ff59),
    ("rp2350-riscv", 0xe48b_ff5a),
    ("samd21", 0x68ed_2b88),
    ("samd51", 0x5511_4460),
    ("stm32f4", 0x5775_5a57),
];

/// How a [`Flash`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlashFormat {
    /// The bytes from the first address to the last.
    Binary,
    /// Intel HEX.
    IntelHex,
    /// Motorola S-records.
    SRecord,
    /// Blocks for a boot loader that poses as a disk.
    Uf2,
}

impl FlashFormat {
    /// Each format's suffix, then what objcopy calls it.
    pub const NAMES: [(Self, [&str; 2]); 4] = [
        (Self::Binary, ["bin", "binary"]),
        (Self::IntelHex, ["hex", "ihex"]),
        (Self::SRecord, ["srec", "srec"]),
        (Self::Uf2, ["uf2", "uf2"]),
    ];

    /// What objcopy calls it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1[1]
    }

    /// A file that stores nothing.
    pub fn empty_file(self) -> &'static [u8] {
        match self {
            Self::IntelHex => b":00000001FF\r\n",
            Self::SRecord => b"S0030000FC\r\nS9030000FC\r\n",
            Self::Binary | Self::Uf2 => b"",
        }
    }
}

impl Flash<'_> {
    /// The file. Only UF2 has a use for `family`.
    pub fn write(mut self, format: FlashFormat, family: Option<u32>) -> Result<Vec<u8>, FormatError> {
        if format != FlashFormat::Binary && (self.end() > 1 << 32 || self.entry >= 1 << 32) {
            return Err(FormatError(format!(
                "the format holds no address past 4 GiB, as {:#x} is",
                self.end().max(self.entry)
            )));
        }
        Ok(match format {
            FlashFormat::Binary => core::mem::take(self.fill_to(0)?),
            FlashFormat::IntelHex => self.intel_hex(),
            FlashFormat::SRecord => self.s_records(),
            FlashFormat::Uf2 => self.uf2(family),
        })
    }

    /// The bytes with their addresses, cut at every multiple of `size`.
    fn pieces(&self, size: u64) -> impl Iterator<Item = (u32, &[u8])> {
        self.runs.iter().flat_map(move |run| {
            let head_size = ((size - run.address % size) as usize).min(run.bytes.len());
            let (head, rest) = run.bytes.split_at(head_size);
            [head].into_iter().chain(rest.chunks(size as usize)).scan(run.address, |next, piece| {
                Some((core::mem::replace(next, *next + piece.len() as u64) as u32, piece))
            })
        })
    }

    /// Growing would copy the text several times.
    fn room_for_lines(&self) -> Vec<u8> {
        let lines = self.runs.iter().map(|run| run.bytes.len() / LINE_SIZE as usize + 2).sum::<usize>();
        Vec::with_capacity(lines * LONGEST_LINE)
    }

    fn intel_hex(&self) -> Vec<u8> {
        let (data, end_of_file, upper_address, entry) = (0, 1, 4, 5);
        let mut text = self.room_for_lines();
        let mut record = |kind: u8, address: u16, bytes: &[u8]| {
            let [high, low] = address.to_be_bytes();
            write_line(&mut text, b":", &[&[bytes.len() as u8, high, low, kind], bytes], u8::wrapping_neg);
        };
        let mut upper = 0;
        for (address, bytes) in self.pieces(LINE_SIZE) {
            if core::mem::replace(&mut upper, address >> 16) != upper {
                record(upper_address, 0, &(upper as u16).to_be_bytes());
            }
            record(data, address as u16, bytes);
        }
        record(entry, 0, &(self.entry as u32).to_be_bytes());
        record(end_of_file, 0, &[]);
        text
    }

    fn s_records(&self) -> Vec<u8> {
        let mut text = self.room_for_lines();
        let mut record = |kind: u8, address: &[u8], bytes: &[u8]| {
            let fields = [&[(address.len() + bytes.len() + 1) as u8], address, bytes];
            write_line(&mut text, &[b'S', b'0' + kind], &fields, |sum| !sum);
        };
        // Types 1 to 3 hold data at addresses of two to four bytes, and types 9 to 7 end them.
        let width = ((self.end() - 1).max(self.entry).max(0x100).ilog2() / 8 + 1) as u8;
        let unused = usize::from(4 - width);
        record(0, &[0, 0], &[]);
        for (address, bytes) in self.pieces(LINE_SIZE) {
            record(width - 1, &address.to_be_bytes()[unused..], bytes);
        }
        record(11 - width, &(self.entry as u32).to_be_bytes()[unused..], &[]);
        text
    }

    fn uf2(&self, family: Option<u32>) -> Vec<u8> {
        const BLOCK_SIZE: usize = 512;
        const MAGIC: [u32; 3] = [0x0a32_4655, 0x9e5d_5157, 0x0ab1_6f30];
        const HAS_FAMILY: u32 = 0x2000;
        let mut pages = BTreeMap::new();
        for (address, bytes) in self.pieces(PAGE_SIZE) {
            let offset = address % PAGE_SIZE as u32;
            let page = pages.entry(address - offset).or_insert([self.fill; PAGE_SIZE as usize]);
            page[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        let (flags, count) = (family.map_or(0, |_| HAS_FAMILY), pages.len() as u32);
        let mut file = Vec::new();
        for ((address, page), number) in pages.into_iter().zip(0..) {
            let end = file.len() + BLOCK_SIZE;
            let header =
                [MAGIC[0], MAGIC[1], flags, address, PAGE_SIZE as u32, number, count, family.unwrap_or(0)];
            file.extend(header.into_iter().flat_map(u32::to_le_bytes).chain(page));
            file.resize(end - 4, 0);
            file.extend(MAGIC[2].to_le_bytes());
        }
        file
    }
}

/// Writes `fields` in hexadecimal, and then what `check` makes of their sum.
fn write_line(text: &mut Vec<u8>, start: &[u8], fields: &[&[u8]], check: fn(u8) -> u8) {
    let digits = |byte: u8| [byte >> 4, byte & 15].map(|nibble| b"0123456789ABCDEF"[usize::from(nibble)]);
    let (mut pairs, mut count, mut sum) = ([[0; 2]; LONGEST_LINE / 2], 0, 0u8);
    for field in fields {
        for (pair, &byte) in pairs[count..].iter_mut().zip(*field) {
            (*pair, sum) = (digits(byte), sum.wrapping_add(byte));
        }
        count += field.len();
    }
    pairs[count..][..2].copy_from_slice(&[digits(check(sum)), *b"\r\n"]);
    text.extend_from_slice(start);
    text.extend_from_slice(pairs[..count + 2].as_flattened());
}
