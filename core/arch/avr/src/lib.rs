//! The AVR back end of EmbCC, for the ATmega328P and the ATmega2560.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod codegen;
pub mod isa;
mod registers;
pub mod relocate;

pub use codegen::Avr;
