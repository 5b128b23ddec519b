//! The linker of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
