//! EmbCC as a library: sources and options in, bytes and diagnostics out.
//!
//! [`translate`] makes one [`Product`] of one [`Source`], and [`build`] compiles and links a program. Both read
//! files only through the [`Host`] that they are given, write and print nothing, and keep no state, so they may
//! be called any number of times and from any number of threads. The command-line [`tools`] are a thin layer
//! over them.
//!
//! # Building a program in memory
//!
//! ```
//! use embcc_driver::{Input, LinkOptions, MemoryHost, OptLevel, Options, Source, Target, build};
//!
//! let host = MemoryHost::new().with_file("greeting.h", r#"#define GREETING "hello""#);
//! let text = r#"
//!     #include <stdio.h>
//!     #include "greeting.h"
//!     int main(void) { puts(GREETING); }
//! "#;
//! let mut options = Options::new(Target::named("x86_64-linux-gnu").unwrap());
//! options.code.level = OptLevel::Speed;
//!
//! let inputs = [Input::Source(Source::text("main.c", text))];
//! let outcome = build(&host, &options, &LinkOptions::default(), &inputs);
//! assert!(outcome.output.unwrap().image.starts_with(b"\x7fELF"));
//! assert_eq!(outcome.headers[0].path, "greeting.h");
//! ```
//!
//! # Reading diagnostics as data
//!
//! ```
//! use embcc_driver::{MemoryHost, Options, Product, Severity, Source, Target, translate};
//!
//! let host = MemoryHost::new().with_file("main.c", "int main(void) {\n    return count;\n}\n");
//! let options = Options::new(Target::named("x86_64-elf").unwrap());
//! let outcome = translate(&host, &options, &Source::file("main.c"), Product::Diagnostics);
//!
//! assert!(outcome.output.is_none());
//! let message = &outcome.messages[0];
//! let place = message.place.as_ref().unwrap();
//! assert_eq!((message.severity, place.line, place.column), (Severity::Error, 2, 12));
//! assert_eq!(&place.excerpt[place.underlined.clone()], "count");
//! assert!(message.to_string().starts_with("main.c:2:12: error: "));
//! ```
//!
//! # Running a command line
//!
//! ```
//! use embcc_driver::{Host, MemoryHost, Target, tools};
//!
//! let host = MemoryHost::new().with_file("twice.c", "int twice(int x) { return 2 * x; }");
//! let words = ["-Os", "-S", "twice.c"].map(String::from).to_vec();
//! assert_eq!(tools::embcc(&host, words, Target::named("x86_64-elf").unwrap()), 0);
//! assert!(String::from_utf8(host.read_file("twice.s").unwrap()).unwrap().contains("twice:"));
//! ```

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod inspect;
mod link;
mod machines;
mod message;
mod options;
mod outcome;
mod page;
mod platforms;
mod record;
mod session;
mod settings;
mod source;
mod tailoring;
pub mod tools;
mod translate;
mod whole_program;

pub use embcc_base::{ByteOrder, ErrorCode, Host, MemoryHost, OptLevel, PrefixMap, Severity};
pub use embcc_c::unit::Visibility;
pub use embcc_c::{Inlining, StackProtection};
pub use embcc_link::{DynamicOptions, Loading, Options as LinkerOptions, OrphanHandling, SelfBinding, Strip};
pub use embcc_obj::embx::Capabilities;
pub use embcc_opt::Pass;
pub use embcc_pp::{Dependency, MacroOption, Standard, TextForm};
pub use embcc_targets::{BOARDS, Board, Choices, ExecutableFormat, Processor, Target};
pub use inspect::{Insights, InspectOptions, Remark, StepTime, Timing, View};
pub use link::{Input, LinkOptions, Program, SystemLibrary, build};
pub use message::{Edit, Message, MessageNote, Place, Warnings};
pub use outcome::Outcome;
pub use record::TOOLCHAIN_IDENTITY;
pub use settings::{CodeOptions, LanguageOptions, Options, PreprocessorOptions};
pub use source::{Language, Source};
pub use translate::{Product, translate, translate_all};

/// Runs the example in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/api.md")]
struct Manual;
