//! The machine-independent assembler of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
