//! EmbCC for Linux and macOS: a C compiler, assembler, linker and C library in one file.

#![no_std]
#![forbid(unsafe_code)]
