//! What is known of the calls that a function makes through pointers. Only the bound on the stack reads it.

use serde::{Deserialize, Serialize};

/// The built-in library sorts its function pointers into families, each a bit here. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pointers {
    /// The families of all the pointers that it calls, if they are known.
    pub calls_through: Option<u8>,
    /// For a function of the library, the families whose pointers may lead to it.
    pub reached_through: Option<u8>,
}

impl Pointers {
    /// What holds once `callee` has been inlined.
    #[must_use]
    pub fn with_inlined(self, callee: Self) -> Self {
        let both = self.calls_through.zip(callee.calls_through);
        Self { calls_through: both.map(|(own, more)| own | more), ..self }
    }
}
