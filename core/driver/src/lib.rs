//! The tools and the library interface of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
