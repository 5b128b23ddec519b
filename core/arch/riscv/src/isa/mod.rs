//! The instruction set. One table gives the encoder, the parser, the printer and the disassembler.

mod constant;
mod custom;
mod decode;
mod directives;
mod encode;
pub(crate) mod form;
mod instruction;
mod machine;
pub(crate) mod names;
mod parse;
mod print;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use constant::load_constant;
pub(crate) use encode::{call, decode, emit, emit_with_address, encode};
pub(crate) use instruction::Instruction;
pub(crate) use machine::write_nops;
pub use machine::{Assembler, modifier};
pub(crate) use table::Mnemonic;
