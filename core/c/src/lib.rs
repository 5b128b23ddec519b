//! The C front end of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
