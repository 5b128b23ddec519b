//! The x86-64 back end of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod isa;
