//! The x86-64 back end of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod codegen;
pub mod isa;
mod loader;
mod registers;
pub mod relocate;

pub use abi::CallingConvention;
pub use codegen::X86_64;
