//! The x86-64 instruction set: one table, and the encoder, parser, printer and decoder that read it.
//!
//! The code generator builds an [`Instruction`] and calls [`emit`]. The parser builds the same value from
//! text, so both get the same encoding: the shortest, which is the one that GNU as picks.

mod decode;
mod encode;
mod instruction;
mod length;
mod machine;
mod names;
mod nasm;
mod parse;
mod print;
mod register;
mod row;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod translate;
pub(crate) mod unwind;
mod vex;

pub use encode::emit;
pub use instruction::{Condition, Instruction, Memory, Operand, Prefix, Size};
pub use machine::{Assembler, modifier};
pub use register::Register;
pub use table::Mnemonic;
