//! What a host stands on where Rust has no standard library.

#![no_std]

pub mod abi;
