//! The lexer and preprocessor of EmbCC.

#![no_std]
#![forbid(unsafe_code)]
