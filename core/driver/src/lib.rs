//! The tools and the library interface of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod message;
mod options;
mod render;
mod session;
mod settings;
mod source;
pub mod tools;
mod translate;
mod warnings;

pub use embcc_base::{Host, MemoryHost, OptLevel, Severity};
pub use embcc_pp::{Dependency, MacroOption, Standard, TextForm};
pub use embcc_targets::Target;
pub use message::{Message, MessageNote, Place};
pub use settings::{CodeOptions, LanguageOptions, Options, PreprocessorOptions};
pub use source::{Language, Source};
pub use translate::{Outcome, Product, translate};
pub use warnings::Warnings;
