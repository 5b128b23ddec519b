//! The AArch64 back end of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod codegen;
pub mod isa;
mod loader;
mod registers;
pub mod relocate;
mod variadic;

pub use codegen::AArch64;
