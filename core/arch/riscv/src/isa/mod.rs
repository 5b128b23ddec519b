//! The instruction set. One table gives the encoder, the parser, the printer and the disassembler.

mod constant;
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

pub use constant::load_constant;
pub use decode::disassemble;
pub use encode::{call, emit, emit_with_address};
pub(crate) use encode::{decode, encode};
pub use instruction::Instruction;
pub(crate) use machine::write_nops;
pub use machine::{Assembler, modifier};
pub use table::Mnemonic;
