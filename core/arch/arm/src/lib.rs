//! The back end of EmbCC for Arm's M-profile processors, which run only Thumb code.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod attributes;
mod codegen;
pub mod isa;
mod registers;
pub mod relocate;

pub use codegen::Thumb;
