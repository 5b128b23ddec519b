//! The RISC-V back end of EmbCC, for RV32 and RV64.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod attributes;
mod codegen;
pub mod isa;
mod registers;
mod relax;
pub mod relocate;

pub use codegen::RiscV;
