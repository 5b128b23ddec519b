//! Why bytes could not be read as an object, or an object not written.

use alloc::string::{String, ToString};
use core::fmt;

/// What is wrong with a file, in words that follow its name and a colon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError(pub String);

impl FormatError {
    pub(crate) fn damaged(detail: impl fmt::Display) -> Self {
        Self(alloc::format!("the file is damaged: {detail}"))
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl core::error::Error for FormatError {}

impl From<&str> for FormatError {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

impl From<object::read::Error> for FormatError {
    fn from(error: object::read::Error) -> Self {
        Self::damaged(error)
    }
}

impl From<object::write::Error> for FormatError {
    fn from(error: object::write::Error) -> Self {
        Self(error.to_string())
    }
}

/// A name that a string table can hold.
pub(crate) fn checked_name(name: &[u8]) -> Result<&[u8], FormatError> {
    if name.contains(&0) {
        let name = name.escape_ascii();
        return Err(FormatError(alloc::format!(
            "the name '{name}' holds a zero byte, which no object can store"
        )));
    }
    Ok(name)
}
