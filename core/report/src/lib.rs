//! What can be told of a linked program: what fills its memories, why, how deep its stack can get, and where in the
//! source an address is.
//!
//! Everything starts from a [`Program`], which is an image's ELF tables and the
//! [description](embcc_obj::description) that the linker has left in it. Any byte of those may be wrong, so every
//! index is checked and no sum may overflow.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod difference;
pub mod keepers;
pub mod lines;
mod program;
pub mod sizes;
pub mod stack;
pub mod symbolize;
mod table;

pub use program::{Lack, Program};
pub use table::columns;
