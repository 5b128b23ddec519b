//! The C front end of EmbCC.
//!
//! The parser reads and checks in one pass, and hands on each definition as soon as it ends: a function
//! as a typed [`tree`], an object as bytes and relocations. What outlives a definition is in the [`mod@unit`].
//! [`compile`] lowers each to IR as it comes.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod builtin;
mod constant;
mod dialect;
pub mod formats;
mod lower;
pub mod parse;
pub mod tree;
pub mod types;
pub mod unit;
mod warn;
mod wide_constant;

pub use dialect::{Dialect, Inlining, StackProtection};
pub use lower::{Compiled, Sink, compile};
pub use parse::has_feature;
