//! The tools and the library interface of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod message;
mod options;
mod render;
mod session;
pub mod tools;

pub use embcc_base::{Host, MemoryHost, Severity};
pub use embcc_targets::Target;
pub use message::{Message, MessageNote, Place};
