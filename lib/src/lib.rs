//! The headers, C library and compiler runtime that EmbCC embeds.

#![no_std]
#![forbid(unsafe_code)]
