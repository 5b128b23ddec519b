//! The Thumb instruction set: one table, and the encoder, parser, printer and decoder that read it.
//!
//! The code generator puts `Instruction`s in a `Body`. The parser builds the same values from text, so
//! both get the same encoding: the shortest, which is the one that GNU as picks.

mod body;
mod decode;
mod directives;
mod emit;
pub(crate) mod field;
mod instruction;
mod machine;
mod operands;
mod parse;
mod pool;
mod print;
mod register;
mod row;
mod select;
mod shape;
mod slot;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use body::Body;
pub use decode::disassemble;
pub use embcc_targets::arm::Features;

pub(crate) use field::{is_float_immediate, is_modified_immediate};
pub(crate) use instruction::{Condition, DataType, Flags, Indexing, Instruction, Operand, Shift, Width};
pub use machine::Assembler;
pub(crate) use machine::modifier;
pub(crate) use register::{Register, Vocabulary};
pub(crate) use select::size;
pub(crate) use table::Mnemonic;
