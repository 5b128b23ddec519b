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
//! # Building firmware
//!
//! ```
//! use embcc_driver::{Board, Choices, Input, LinkOptions, MemoryHost, OptLevel, Options, Source, Target, build};
//!
//! let board = Board::named("stm32f405").unwrap();
//! let target = Target::named(board.core.family.triple).unwrap();
//! let mut options = Options::new(target);
//! options.processor = target.processor(&board.choices(Choices::default())).unwrap();
//! options.processor.macros.extend(board.predefined_macros());
//! options.code.level = OptLevel::Size;
//! let mut link = LinkOptions::default();
//! link.linker.board = Some(board);
//!
//! let source = Source::text("main.c", "#include <board.h>\nint main(void) { board_led(1); }");
//! let program = build(&MemoryHost::new(), &options, &link, &[Input::Source(source)]).output.unwrap();
//! let entry = u32::from_le_bytes(program.image[24..28].try_into().unwrap());
//! assert_eq!(entry >> 24, 0x08, "the entry point is in flash");
//! ```
//!
//! # Reading diagnostics as data
//!
//! A [`Message`] has its place, its notes and perhaps an [`Edit`] that mends the source.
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
//!
//! let mut text = String::from("int one(void) { return 1 }");
//! let outcome = translate(&host, &options, &Source::text("one.c", text.clone()), Product::Diagnostics);
//! let edit = outcome.messages[0].edit.as_ref().unwrap();
//! text.replace_range(edit.bytes.clone(), &edit.text);
//! assert_eq!(text, "int one(void) { return 1; }");
//! ```
//!
//! # Implementing a host
//!
//! A [`Host`] is all that EmbCC knows of the world. [`translate`] and [`build`] only read and probe files, read the
//! clock and ask for threads; the other methods serve the [`tools`]. This one makes up a header when asked for it.
//!
//! ```
//! use embcc_driver::embedded_io::{Read, Write};
//! use embcc_driver::{FileIdentity, FileInfo, FileMode, Host, HostError, MemoryHost, StandardStream};
//! use embcc_driver::{Options, Product, Source, Target, translate};
//!
//! struct Configuration {
//!     baud_rate: u32,
//!     streams: MemoryHost,
//! }
//!
//! impl Host for Configuration {
//!     fn read_file(&self, path: &str) -> Result<Vec<u8>, HostError> {
//!         match path {
//!             "config.h" => Ok(format!("#define BAUD_RATE {}\n", self.baud_rate).into_bytes()),
//!             // The search for a header then goes on to the next folder.
//!             _ => Err(HostError::NotFound),
//!         }
//!     }
//!
//!     fn probe(&self, path: &str) -> Option<FileInfo> {
//!         (path == "config.h").then(|| FileInfo::File(FileIdentity::Path(path.into())))
//!     }
//!
//!     fn stage_file(&self, _: &str, _: &[u8], _: FileMode) -> Result<Option<String>, HostError> {
//!         Err(HostError::PermissionDenied)
//!     }
//!
//!     fn remove_file(&self, _: &str) -> Result<(), HostError> {
//!         Err(HostError::PermissionDenied)
//!     }
//!
//!     fn create_folder(&self, _: &str) -> Result<(), HostError> {
//!         Err(HostError::PermissionDenied)
//!     }
//!
//!     fn environment(&self, _: &str) -> Option<String> {
//!         None
//!     }
//!
//!     fn now(&self) -> i64 {
//!         0
//!     }
//!
//!     fn input(&self) -> Box<dyn Read<Error = HostError> + '_> {
//!         self.streams.input()
//!     }
//!
//!     fn output(&self, stream: StandardStream) -> Box<dyn Write<Error = HostError> + '_> {
//!         self.streams.output(stream)
//!     }
//! }
//!
//! let host = Configuration { baud_rate: 9600, streams: MemoryHost::new() };
//! let source = Source::text("uart.c", "#include \"config.h\"\nint divisor = 153600 / BAUD_RATE;");
//! let options = Options::new(Target::named("thumbv7m-none-eabi").unwrap());
//! let object = translate(&host, &options, &source, Product::Object);
//! assert_eq!(object.headers[0].path, "config.h");
//! assert!(object.output.unwrap().starts_with(b"\x7fELF"));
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

pub use embcc_base::{
    ByteOrder, ErrorCode, FileIdentity, FileInfo, FileMode, FileView, Host, HostError, MemoryHost, OptLevel,
    PrefixMap, Severity, StandardStream,
};
pub use embcc_c::unit::Visibility;
pub use embcc_c::{Inlining, StackProtection};
pub use embcc_link::{DynamicOptions, Loading, Options as LinkerOptions, OrphanHandling, SelfBinding, Strip};
pub use embcc_obj::embx::Capabilities;
pub use embcc_opt::Pass;
pub use embcc_pp::{Dependency, MacroOption, Standard, TextForm};
pub use embcc_targets::{BOARDS, Board, Choices, ExecutableFormat, Processor, Target};
pub use embedded_io;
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
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
