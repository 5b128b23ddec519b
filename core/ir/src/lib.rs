//! The SSA intermediate representation of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
