//! What a machine adds to the linker's built-in scripts, as pieces of their text.

/// The sections and symbols that only some machines have.
#[derive(Debug)]
pub struct ScriptParts {
    /// Output sections that follow the vectors on a board, as names and contents.
    pub gateways: &'static [(&'static str, &'static str)],
    /// Assignments that describe those.
    pub gateway_symbols: &'static str,
    /// Output sections that follow the constants.
    pub tables: &'static [(&'static str, &'static str)],
    /// Output sections, each at an address of its own, that hold a chip's settings for a programmer.
    pub settings: &'static [(&'static str, &'static str)],
    /// Patterns of further sections of constants.
    pub small_constants: &'static str,
    /// Input sections that end the data.
    pub small_data: &'static str,
    /// Input sections that start the zeros.
    pub small_zeros: &'static str,
    /// Assignments that follow the zeros.
    pub symbols: &'static str,
    /// A symbol that is defined only if start-up code takes its stack from `__stack_top`.
    pub stack_user: Option<&'static str>,
}

impl ScriptParts {
    /// None at all.
    pub const NONE: Self = Self {
        gateways: &[],
        settings: &[],
        gateway_symbols: "",
        tables: &[],
        small_constants: "",
        small_data: "",
        small_zeros: "",
        symbols: "",
        stack_user: None,
    };
}
