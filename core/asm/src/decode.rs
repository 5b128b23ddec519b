//! What a disassembler asks of an instruction set: where an instruction ends, how it is written, and what it names.

use alloc::string::String;
use core::fmt::{self, Write};

use crate::{Value, ValueSink};

/// Reads instructions in the order of their addresses, since one may change what the next means.
pub trait Decoder {
    /// The instruction that starts `bytes`, which lie at `address` and are not empty.
    fn decode(&mut self, bytes: &[u8], address: u64) -> Decoded;

    /// Forgets the instructions so far.
    fn restart(&mut self) {}

    /// For a listing of `length` bytes of code: how many make one number, and how many a line has room for.
    fn grouping(&self, length: usize) -> (usize, usize);
}

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// In bytes. It may reach past those that were given, and then there is no text.
    pub length: usize,
    /// As the assembler reads it; `None` if no row of the table has these bytes.
    pub text: Option<String>,
    /// The address that its last operand stands for.
    pub target: Option<u64>,
    /// An address that it works out, perhaps with the help of an earlier instruction.
    pub reaches: Option<u64>,
}

impl Decoded {
    /// One that names no address.
    pub fn new(length: usize, text: Option<String>) -> Self {
        Self { length, text, target: None, reaches: None }
    }
}

/// Text whose values are all numbers.
impl ValueSink for String {
    fn write_value(&mut self, value: Value) -> fmt::Result {
        write!(self, "{}", value.addend)
    }
}

/// The same, with those of more than one digit in hexadecimal.
#[derive(Debug)]
pub struct Numbers(pub String);

impl Write for Numbers {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write_str(text)
    }
}

impl ValueSink for Numbers {
    fn write_value(&mut self, value: Value) -> fmt::Result {
        match value.addend {
            small @ -9..=9 => write!(self, "{small}"),
            negative @ ..0 => write!(self, "-{:#x}", negative.unsigned_abs()),
            positive => write!(self, "{positive:#x}"),
        }
    }
}
