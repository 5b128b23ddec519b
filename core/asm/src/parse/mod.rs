//! GNU assembly text, parsed into a stream.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Stream;

/// A problem in a piece of assembly text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    /// Where in the text it is.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

#[derive(Default)]
pub(crate) struct State {}

impl Stream {
    /// Assembles the text of an `asm` statement, or copies it if this stream makes text.
    pub fn assemble_text(&mut self, text: &[u8]) -> Result<(), Vec<TextError>> {
        let Some(mut printer) = self.printer() else {
            return Err(alloc::vec![TextError {
                offset: 0,
                message: "assembly text is not supported".into()
            }]);
        };
        printer.verbatim(text);
        self.section_is_printed = false;
        Ok(())
    }
}
