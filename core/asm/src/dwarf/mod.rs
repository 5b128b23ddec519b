//! The DWARF tables that follow from the layout of code.

mod frames;

pub use self::frames::{CallFrame, Unwind};
