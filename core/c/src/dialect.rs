//! The settings of the front end, which the parser, the warnings and lowering all read.

use alloc::string::String;

use embcc_base::ByteOrder;
use embcc_targets::ObjectFormat;

use crate::unit::Visibility;

/// The options that the preprocessor's do not cover.
#[derive(Clone, Copy, Debug)]
pub struct Dialect<'a> {
    /// `-fcommon`: tentative definitions are common symbols.
    pub common_symbols: bool,
    /// `-fbuiltin`: in a hosted unit, names such as `abs` have their library meaning.
    pub library_builtins: bool,
    /// `-fno-builtin-NAME`: the names that do not.
    pub not_builtin: &'a [String],
    /// Whether the library calls functions such as `write` that the program defines, as on bare metal.
    pub library_has_hooks: bool,
    /// `-g`: the IR describes the program's types and variables.
    pub debug: bool,
    /// Whether to list its macros for that too.
    pub debug_macros: bool,
    /// `-fpack-struct`: the limit on members' alignment where no pragma sets one.
    pub pack: Option<u32>,
    /// `-fsso-struct`: the order in which records store their scalars where nothing else says.
    pub storage_order: Option<ByteOrder>,
    /// Which functions may be inlined.
    pub inlining: Inlining,
    /// `-fstack-protector`.
    pub stack_protection: StackProtection,
    /// The assembly that reads the stack protector's secret, if that is not in a variable.
    pub secret_reader: Option<&'static str>,
    /// `-fvisibility`: that of the definitions that have none of their own.
    pub visibility: Visibility,
    /// Whether another module may put functions that do something else in place of the public ones.
    pub allows_interposition: bool,
    /// That of the object to be made.
    pub object_format: ObjectFormat,
    /// `-mms-bitfields`: records are laid out by Microsoft's rules where no attribute says otherwise.
    pub microsoft_layout: bool,
    /// `-fms-extensions`: a member without a name may be a structure or union that has a tag or a typedef.
    pub microsoft_extensions: bool,
    /// `-funsigned-bitfields`: a bit-field is signed only if its type says so.
    pub unsigned_bit_fields: bool,
    /// `-fexceptions`: the exceptions of C++ may pass through functions.
    pub exceptions: bool,
    /// `-ffixed-NAME`: the registers that code must leave alone.
    pub fixed_registers: &'a [String],
}

/// Which functions may be inlined, besides those that have `always_inline`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    /// Any.
    #[default]
    Any,
    /// Those that are declared `inline`.
    Declared,
    /// None.
    Never,
}

/// Which functions check their stack. Each takes those before it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum StackProtection {
    /// None.
    #[default]
    None,
    /// Those with the attribute `stack_protect`.
    Explicit,
    /// Those with a buffer of eight bytes or more, or with `alloca`.
    Buffers,
    /// Those with any array, or that take a local's address.
    Strong,
    /// All.
    All,
}

impl Dialect<'_> {
    /// Whether the function of this name may be taken for the library's.
    pub(crate) fn knows_builtin(&self, name: &[u8]) -> bool {
        self.library_builtins && !self.not_builtin.iter().any(|other| other.as_bytes() == name)
    }
}

impl Default for Dialect<'_> {
    fn default() -> Self {
        Self {
            stack_protection: StackProtection::None,
            secret_reader: None,
            common_symbols: false,
            library_builtins: true,
            not_builtin: &[],
            library_has_hooks: false,
            debug: false,
            debug_macros: false,
            pack: None,
            storage_order: None,
            inlining: Inlining::Any,
            visibility: Visibility::Default,
            allows_interposition: false,
            object_format: Default::default(),
            microsoft_layout: false,
            microsoft_extensions: false,
            unsigned_bit_fields: false,
            exceptions: false,
            fixed_registers: &[],
        }
    }
}
