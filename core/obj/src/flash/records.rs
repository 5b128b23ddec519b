//! Intel HEX and S-records, read back. Each line is a record in hexadecimal: a length, an address, data and a checksum.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
use embcc_base::saved::text_start;

use super::FlashFormat;
use crate::FormatError;

/// What a file of records holds.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// Each stretch of adjoining bytes after its address, in the file's order.
    pub runs: Vec<(u64, Vec<u8>)>,
    /// Where the program starts, or 0.
    pub entry: u64,
    /// What Intel HEX adds to the next addresses.
    base: u64,
    /// GNU's tools start a section at each new base, even where the bytes adjoin.
    is_base_new: bool,
    has_ended: bool,
}

impl FlashFormat {
    /// The format whose records `file` starts with.
    pub fn of_records(file: &[u8]) -> Option<Self> {
        let are_digits = |text: &[u8]| text.get(..8).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit));
        match text(file).trim_ascii_start() {
            [b':', rest @ ..] if are_digits(rest) => Some(Self::IntelHex),
            [b'S', rest @ ..] if are_digits(rest) => Some(Self::SRecord),
            _ => None,
        }
    }
}

fn text(file: &[u8]) -> &[u8] {
    // DOS ended a text with this byte.
    let file = file.strip_suffix(b"\x1a").unwrap_or(file);
    &file[text_start(file).unwrap_or(0)..]
}

impl Records {
    /// `None` if the file is of neither format.
    pub fn read(file: &[u8]) -> Result<Option<Self>, FormatError> {
        let Some(format) = FlashFormat::of_records(file) else { return Ok(None) };
        let (mut records, mut bytes) = (Self::default(), Vec::new());
        let lines = text(file).split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
        for (line, number) in lines.filter(|line| !line.is_empty()).zip(1..) {
            let added = match (format, line) {
                _ if records.has_ended => Err("follows the one that ends the file"),
                (FlashFormat::IntelHex, [b':', digits @ ..]) => {
                    decode(digits, 0, &mut bytes).and_then(|()| records.add_intel(&bytes))
                }
                (FlashFormat::SRecord, [b'S', kind, digits @ ..]) => {
                    decode(digits, 0xff, &mut bytes).and_then(|()| records.add_motorola(*kind, &bytes))
                }
                _ => Err("does not start as the first does"),
            };
            added.map_err(|fault| FormatError(format!("record {number} {fault}")))?;
        }
        if format == FlashFormat::IntelHex && !records.has_ended {
            return Err(FormatError::damaged("it lacks the record that ends it"));
        }
        Ok(Some(records))
    }

    fn add_intel(&mut self, record: &[u8]) -> Result<(), &'static str> {
        let (header, data) = record.split_first_chunk::<4>().ok_or(WRONG_LENGTH)?;
        let number = |bytes| ByteOrder::Big.read(bytes) as u64;
        match (header[3], data.len()) {
            (_, length) if length != header[0].into() => return Err(WRONG_LENGTH),
            (0, _) => self.store(self.base + number(&header[1..3]), data),
            (1, 0) => self.has_ended = true,
            (2, 2) => (self.base, self.is_base_new) = (number(data) << 4, true),
            (3, 4) => self.entry = (number(&data[..2]) << 4) + number(&data[2..]),
            (4, 2) => (self.base, self.is_base_new) = (number(data) << 16, true),
            (5, 4) => self.entry = number(data),
            _ => return Err(UNKNOWN_KIND),
        }
        Ok(())
    }

    fn add_motorola(&mut self, kind: u8, record: &[u8]) -> Result<(), &'static str> {
        let address_size = match kind {
            b'0' | b'1' | b'5' | b'9' => 2,
            b'2' | b'6' | b'8' => 3,
            b'3' | b'7' => 4,
            _ => return Err(UNKNOWN_KIND),
        };
        let counted = record.split_first().filter(|(count, _)| usize::from(**count) == record.len());
        let (address, data) =
            counted.and_then(|it| it.1.split_at_checked(address_size)).ok_or(WRONG_LENGTH)?;
        let address = ByteOrder::Big.read(address) as u64;
        match kind {
            b'1'..=b'3' => self.store(address, data),
            b'7'..=b'9' => (self.entry, self.has_ended) = (address, true),
            // A title, or a count of records.
            _ => {}
        }
        Ok(())
    }

    fn store(&mut self, address: u64, data: &[u8]) {
        let may_join = !core::mem::take(&mut self.is_base_new);
        match self.runs.last_mut().filter(|_| may_join) {
            Some((start, run)) if *start + run.len() as u64 == address => run.extend_from_slice(data),
            _ if data.is_empty() => {}
            _ => self.runs.push((address, data.into())),
        }
    }
}

const WRONG_LENGTH: &str = "is not as long as it says";
const UNKNOWN_KIND: &str = "is of no known type";

/// Puts in `bytes` all but the last of those that `digits` spell, which with it must add up to `sum`.
fn decode(digits: &[u8], sum: u8, bytes: &mut Vec<u8>) -> Result<(), &'static str> {
    let (pairs, []) = digits.as_chunks::<2>() else { return Err(WRONG_LENGTH) };
    let value = |digit: u8| char::from(digit).to_digit(16).ok_or("has a character that is not hexadecimal");
    bytes.clear();
    for &[high, low] in pairs {
        bytes.push((value(high)? << 4 | value(low)?) as u8);
    }
    let is_intact = bytes.iter().copied().fold(0, u8::wrapping_add) == sum;
    bytes.pop().filter(|_| is_intact).map(drop).ok_or("has a wrong checksum")
}
