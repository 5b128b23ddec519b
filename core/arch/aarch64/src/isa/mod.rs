//! The instruction set. One table gives the encoder, the parser, the printer and the decoder.

mod constant;
mod decode;
mod directives;
mod encode;
pub(crate) mod field;
mod instruction;
mod machine;
mod memory;
pub mod modifier;
pub(crate) mod names;
mod parse;
mod print;
mod slot;
mod table;
#[cfg(test)]
mod tests;
mod translate;

pub(crate) use constant::{float_immediate, is_arithmetic_immediate, load_constant, mask_encoding};
pub(crate) use encode::{emit, is_encodable, mark_descriptor_call};
pub(crate) use instruction::{Condition, Indexing, Instruction, Operand, Register, Shift, View, suffix};
pub use machine::Assembler;
pub(crate) use table::Mnemonic;
