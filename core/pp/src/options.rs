//! What the command line and the language tell the preprocessor.

use alloc::string::String;

use embcc_base::{OptLevel, PrefixMap};
use embcc_targets::{DataModel, Target};

/// The folder under which embedded headers are shown.
pub const EMBEDDED_FOLDER: &str = "<embcc>";

/// Finds a header embedded in the toolchain by the name in its `#include`, such as `sys/types.h`.
pub type EmbeddedHeaders<'a> = &'a dyn Fn(&str) -> Option<embcc_base::SourceText>;

/// A revision of ISO C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    /// C89 and C90.
    C89,
    /// C90 with its first amendment.
    C95,
    /// C99.
    C99,
    /// C11.
    C11,
    /// C17.
    #[default]
    C17,
    /// C23.
    C23,
}

impl Standard {
    /// Its name, for messages.
    pub fn name(self) -> &'static str {
        ["C89", "C95", "C99", "C11", "C17", "C23"][self as usize]
    }
}

/// A `-D` or a `-U`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(String),
    /// `NAME`.
    Undefine(String),
}

/// A question that `#if` asks of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureQuery {
    /// `__has_builtin`.
    Builtin,
    /// `__has_attribute`, with the name as written.
    Attribute,
    /// `__has_c_attribute`, with a name that has no prefix.
    StandardAttribute,
    /// `__has_feature` and `__has_extension`.
    Feature,
}

/// The preprocessor's settings. Headers are searched for in the order of the fields that name folders.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Gives the machine's and the system's macros.
    pub target: &'a Target,
    /// The macros of the processor, as names and values.
    pub processor_macros: &'a [(&'static str, String)],
    /// The target's data model, as options such as `-funsigned-char` have changed it.
    pub data_model: &'a DataModel,
    /// Sets `__STDC_VERSION__`.
    pub standard: Standard,
    /// `-std=cNN` rather than `-std=gnuNN`: defines `__STRICT_ANSI__`.
    pub strict: bool,
    /// `-pedantic`: whether what the standard lacks is reported.
    pub pedantic: bool,
    /// Whether trigraphs are replaced.
    pub trigraphs: bool,
    /// Whether `inline` has its GNU C89 meaning.
    pub gnu89_inline: bool,
    /// Sets `__STDC_HOSTED__`.
    pub hosted: bool,
    /// Sets `__OPTIMIZE__` and its kin.
    pub opt_level: OptLevel,
    /// The input is assembly: unknown directives and failed pastes pass through.
    pub assembler: bool,
    /// `-D` and `-U`, in order.
    pub macros: &'a [MacroOption],
    /// The text is a preprocessor's output, which must not be expanded again. So nothing is predefined, and a
    /// `#define` that it has kept defines nothing.
    pub is_expanded: bool,
    /// `-undef`: only the standard's macros are predefined.
    pub only_standard_macros: bool,
    /// `-dD`: the text keeps each `#define` and `#undef`.
    pub keeps_definitions: bool,
    /// `-MG`: a header that is missing is taken for one that the build has yet to make.
    pub expects_generated_headers: bool,
    /// `-imacros`, in order: files that give their macros and nothing else.
    pub macro_files: &'a [String],
    /// `-include`, in order.
    pub forced_includes: &'a [String],
    /// `--embed-dir`.
    pub embed_folders: &'a [String],
    /// `-iquote`.
    pub quote_folders: &'a [String],
    /// `-I`.
    pub include_folders: &'a [String],
    /// `-isystem`.
    pub system_folders: &'a [String],
    /// The toolchain's headers. A file under [`EMBEDDED_FOLDER`] also finds its neighbours here.
    pub embedded_headers: Option<EmbeddedHeaders<'a>>,
    /// What other units of the same command have read.
    pub shared_headers: Option<&'a crate::SharedHeaders>,
    /// `-idirafter`.
    pub after_folders: &'a [String],
    /// The time of `__DATE__` and `__TIME__`, in seconds since 1970; without it they read the host's clock.
    pub epoch: Option<i64>,
    /// Rewrites the paths of `__FILE__` and `__BASE_FILE__`.
    pub prefix_map: &'a PrefixMap,
    /// Whether the program will have a loader or start-up code that resolves `ifunc`.
    pub has_indirect_functions: bool,
    /// Whether the compiler has the builtin, attribute or feature of this name.
    pub has_feature: fn(&Options, FeatureQuery, &[u8]) -> bool,
}

impl<'a> Options<'a> {
    /// Hosted GNU C17 with no folders to search.
    pub fn new(target: &'a Target) -> Self {
        Self {
            target,
            processor_macros: &[],
            data_model: target.data_model,
            standard: Standard::default(),
            strict: false,
            pedantic: false,
            trigraphs: false,
            gnu89_inline: false,
            hosted: true,
            opt_level: OptLevel::None,
            assembler: false,
            macros: &[],
            is_expanded: false,
            only_standard_macros: false,
            keeps_definitions: false,
            expects_generated_headers: false,
            macro_files: &[],
            forced_includes: &[],
            embed_folders: &[],
            quote_folders: &[],
            include_folders: &[],
            system_folders: &[],
            embedded_headers: None,
            shared_headers: None,
            after_folders: &[],
            epoch: None,
            prefix_map: PrefixMap::EMPTY,
            has_indirect_functions: false,
            has_feature: |_, _, _| false,
        }
    }
}
