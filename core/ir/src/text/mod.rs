//! The IR as text, for people and for tests. `docs/ir.md` describes it.
//!
//! Printing numbers values and blocks afresh in layout order, so the text does not depend on the history
//! of a function. Parsing that text and printing it again gives the same text.

mod keywords;
mod lexer;
mod parse_function;
mod parse_module;
mod print_function;
mod print_module;

pub use keywords::operation_word;
pub use lexer::ParseError;
pub use parse_module::parse;
pub(crate) use print_function::print_with_remark;
pub use print_function::{Numbering, Subject, print_lines};
pub use print_module::{Detail, print_function, print_module, print_module_with};

use crate::{Parameter, Place, Type};

/// What the text leaves unsaid of the parameter or result of this index.
fn plain_parameter(index: usize, ty: Type) -> Parameter {
    Parameter { ty, place: Place::Register(index as u8), copy: None, widened: None }
}
