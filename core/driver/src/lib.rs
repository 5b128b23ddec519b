//! The tools and the library interface of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod library;
mod link;
mod machines;
mod message;
mod options;
mod outcome;
mod render;
mod session;
mod settings;
mod source;
pub mod tools;
mod translate;
mod warnings;

pub use embcc_base::{Host, MemoryHost, OptLevel, Severity};
pub use embcc_link::{Options as LinkerOptions, Strip};
pub use embcc_obj::embx::Capabilities;
pub use embcc_pp::{Dependency, MacroOption, Standard, TextForm};
pub use embcc_targets::{ExecutableFormat, Target};
pub use link::{Input, LinkOptions, Program, build};
pub use message::{Message, MessageNote, Place};
pub use outcome::Outcome;
pub use settings::{CodeOptions, LanguageOptions, Options, PreprocessorOptions};
pub use source::{Language, Source};
pub use translate::{Product, translate};
pub use warnings::Warnings;
