//! The instruction set. One table gives the encoder, the parser, the printer and the decoder.

mod decode;
pub(crate) mod field;
mod instruction;
mod machine;
mod parse;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use field::Part;
pub(crate) use instruction::{Immediate, Instruction};
pub use machine::Assembler;
pub(crate) use parse::register_number;
pub(crate) use table::Mnemonic;
