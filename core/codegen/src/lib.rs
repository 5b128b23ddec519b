//! The machine-independent code generator of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
