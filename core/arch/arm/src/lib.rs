//! The back end of EmbCC for Arm's M-profile processors, which run only Thumb code.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod attributes;
pub mod isa;
pub mod relocate;
