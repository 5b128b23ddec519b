//! The machine-independent assembler of EmbCC.
//!
//! The code generator and the parser of assembly text both write into a [`Stream`], which becomes an object
//! or, for `-S`, text. What differs between instruction sets comes through [`Machine`].

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod attributes;
mod decode;
mod dialect;
mod dwarf;
mod elastic;
mod evaluate;
mod layout;
mod machine;
mod object;
mod parse;
mod platform;
mod pool;
mod print;
mod section;
mod stack;
mod stream;
mod symbols;

pub use attributes::BuildAttributes;
pub use decode::{Decoded, Decoder, Numbers};
pub use dialect::{Dialect, Request, Translator};
pub use dwarf::{
    CallFrame, CodePoint, Draft, DwarfOptions, Entries, Entry, LineFlags, LineRow, Stretch, Unwind,
};
pub use elastic::Relaxation;
pub use embcc_obj::foreign::{Addend, Translation};
pub use embcc_obj::{
    Binding, ObjectFormat, SectionFlags, SectionId, SectionKind, SymbolKind, Visibility, description,
};
pub use machine::{
    BranchForm, Encoded, Field, FixupKind, Machine, Modifier, ModifierSpelling, Reference, Syntax,
};
pub use parse::{ReadFile, Statement, TextError};
pub use print::{OperandText, Printer, ValueSink};
pub use section::SectionSpec;
pub use stream::{Assembled, Stream};
pub use symbols::{Symbol, Value};
