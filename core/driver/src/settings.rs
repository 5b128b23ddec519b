//! What a caller may choose about a translation.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Host, OptLevel, PrefixMap};
use embcc_codegen::DebugDetail;
use embcc_opt::Pass;
use embcc_pp::{MacroOption, Standard};
use embcc_targets::{DataModel, FloatRank, Processor, Target};
use serde::{Deserialize, Serialize};

use crate::{ByteOrder, Inlining, InspectOptions, Visibility, Warnings};

/// How sources are translated. Start from [`Options::new`] and set the fields that differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The processor, ABI and system to build for; [`Target::processor`] makes one.
    pub processor: Processor,
    /// The most threads to use; `None` leaves it to the host. The output is the same for any number.
    pub threads: Option<usize>,
    /// The C library, if not the built-in one.
    pub system_library: Option<crate::SystemLibrary>,
    /// Macros and headers.
    pub preprocessor: PreprocessorOptions,
    /// `-Wa,--defsym`: the names and values of symbols that assembly sources and `asm` statements start with.
    pub assembler_symbols: Vec<(String, String)>,
    /// The dialect of C.
    pub language: LanguageOptions,
    /// The shape of the code.
    pub code: CodeOptions,
    /// Which problems are reported.
    pub warnings: Warnings,
    /// What is found out about the translation.
    pub inspect: InspectOptions,
}

/// Macros and headers. Headers are searched for in the order of the fields that name folders.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PreprocessorOptions {
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-undef`: only the standard's macros are predefined.
    pub only_standard_macros: bool,
    /// `-dD`: preprocessed text keeps each `#define` and `#undef`.
    pub keeps_definitions: bool,
    /// `-MG`: a header that is missing is taken for one that the build has yet to make.
    pub expects_generated_headers: bool,
    /// `-imacros`.
    pub macro_files: Vec<String>,
    /// `-include`.
    pub forced_includes: Vec<String>,
    /// `-iquote`.
    pub quote_folders: Vec<String>,
    /// `-I`.
    pub include_folders: Vec<String>,
    /// `-isystem`.
    pub system_folders: Vec<String>,
    /// `-nostdinc`: the built-in headers are not searched.
    pub no_built_in_headers: bool,
    /// `-idirafter`.
    pub after_folders: Vec<String>,
    /// `--embed-dir`.
    pub embed_folders: Vec<String>,
    /// The time of `__DATE__` and `__TIME__`, in seconds since 1970; `None` reads the host's clock.
    pub epoch: Option<i64>,
    /// `-fmacro-prefix-map`: rewrites the paths of `__FILE__` and `__BASE_FILE__`.
    pub prefix_map: PrefixMap,
    /// Whether the source is a member of the built-in library, and so sees its private headers.
    pub(crate) private_headers: bool,
}

/// The dialect of C. The default is hosted GNU C17.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LanguageOptions {
    /// The revision of the standard.
    pub standard: Standard,
    /// `-std=cNN` rather than `-std=gnuNN`.
    pub strict: bool,
    /// `-trigraphs`, which a strict standard before C23 implies.
    pub trigraphs: bool,
    /// `-ffreestanding`.
    pub freestanding: bool,
    /// `-fno-builtin`.
    pub no_builtins: bool,
    /// The names of `-fno-builtin-NAME`.
    pub not_builtin: Vec<String>,
    /// `-fcommon`.
    pub common: bool,
    /// `-fgnu89-inline`, which C89 implies.
    pub gnu89_inline: bool,
    /// `-fsingle-precision-constant`.
    pub single_constants: bool,
    /// `-funsigned-bitfields`.
    pub unsigned_bit_fields: bool,
    /// `-fexceptions`.
    pub exceptions: bool,
    /// `-fpack-struct`: the limit on members' alignment where no pragma sets one.
    pub pack: Option<u32>,
    /// `-fsso-struct`: the order in which structures store their scalars where nothing else says.
    pub storage_order: Option<ByteOrder>,
    /// `-mms-bitfields`; `None` follows the target.
    pub microsoft_layout: Option<bool>,
    /// `-fms-extensions`; `None` follows the target.
    pub microsoft_extensions: Option<bool>,
    /// Whether plain `char` is signed; `None` follows the target.
    pub signed_char: Option<bool>,
    /// Whether an enumeration takes the smallest type that holds it; `None` follows the target.
    pub short_enums: Option<bool>,
}

/// The shape of the code. An object that carries its IR stores those that still matter once there is IR.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CodeOptions {
    /// `-O`.
    pub level: OptLevel,
    /// `-Oz`: at [`OptLevel::Size`], also share repeated code at the cost of calls.
    pub smallest: bool,
    /// The passes of the optimizer to leave out.
    #[serde(skip)]
    pub skipped_passes: Vec<Pass>,
    /// Those of the code generator.
    #[serde(skip)]
    pub skipped_code_passes: embcc_codegen::Passes,
    /// `-ffunction-sections`.
    pub function_sections: bool,
    /// `-fstack-usage`: fill [`Outcome::stack_usage`](crate::Outcome::stack_usage).
    #[serde(skip)]
    pub stack_usage: bool,
    /// `-fstack-protector`.
    #[serde(skip)]
    pub stack_protection: crate::StackProtection,
    /// Describe call frames to a debugger even without the rest of `-g`.
    pub call_frames: bool,
    /// `-fdata-sections`.
    pub data_sections: bool,
    /// `-fno-omit-frame-pointer`.
    pub frame_pointer: bool,
    /// `-falign-functions`: in bytes, which are rounded up to a power of two.
    #[serde(skip)]
    pub function_alignment: Option<u16>,
    /// Which functions may be inlined.
    #[serde(skip)]
    pub inlining: Inlining,
    /// `-fno-jump-tables`.
    pub no_jump_tables: bool,
    /// `-fno-optimize-sibling-calls`.
    pub no_tail_calls: bool,
    /// `-fvisibility`: that of the definitions that have none of their own.
    #[serde(skip)]
    pub visibility: Visibility,
    /// `-fno-plt`.
    pub no_plt: bool,
    /// `-fno-semantic-interposition`.
    #[serde(skip)]
    pub no_semantic_interposition: bool,
    /// `-ftls-model`.
    pub thread_model: embcc_ir::ThreadModel,
    /// The names of `-ffixed-NAME`.
    pub fixed_registers: Vec<String>,
    /// `-g`.
    pub debug: bool,
    /// With `debug`: `-g1` for lines alone, or `-g3` for macros too.
    pub debug_level: Option<u8>,
    /// `-gdwarf-4`.
    pub dwarf_4: bool,
    /// `-fno-asynchronous-unwind-tables`: leave out the `.eh_frame` that the system's ABI asks for.
    pub no_unwind_tables: bool,
    /// `-fdebug-prefix-map`: rewrites the paths in debug information.
    #[serde(skip)]
    pub debug_prefix_map: PrefixMap,
    /// Whether the compiler checks its own work: the IR after every pass, and every register allocation.
    #[serde(skip)]
    pub verify: bool,
    /// `-flto`: objects carry their IR, and a link compiles those that do again, as one unit.
    pub whole_program: bool,
}

impl CodeOptions {
    /// Whether they differ only in what each function can have its own way, or in what changes no behaviour.
    pub(crate) fn can_share_unit_with(&self, other: &Self) -> bool {
        let Self { level, function_sections, data_sections, debug, debug_level, dwarf_4, .. } = *other;
        let levelled =
            Self { level, function_sections, data_sections, debug, debug_level, dwarf_4, ..self.clone() };
        postcard::to_allocvec(&levelled) == postcard::to_allocvec(other)
    }
}

impl Options {
    /// The defaults of the command line, for `target`.
    pub fn new(target: &'static Target) -> Self {
        Self::for_processor(target.default_processor())
    }

    /// The defaults of the command line, for one processor of a target.
    pub fn for_processor(processor: Processor) -> Self {
        Self {
            processor,
            threads: None,
            system_library: None,
            assembler_symbols: Vec::new(),
            preprocessor: PreprocessorOptions::default(),
            language: LanguageOptions::default(),
            code: CodeOptions::default(),
            warnings: Warnings::default(),
            inspect: InspectOptions::default(),
        }
    }

    pub(crate) fn target(&self) -> &'static Target {
        self.processor.target
    }

    /// The processor's data model, as the language options change it.
    pub(crate) fn data_model(&self) -> DataModel {
        let model = &self.processor.data_model;
        DataModel {
            char_is_signed: self.language.signed_char.unwrap_or(model.char_is_signed),
            short_enums: self.language.short_enums.unwrap_or(model.short_enums),
            unsuffixed_float: if self.language.single_constants {
                FloatRank::Float
            } else {
                model.unsuffixed_float
            },
            ..model.clone()
        }
    }

    pub(crate) fn has_unwind_tables(&self) -> bool {
        self.target().system.has_unwind_tables && (!self.code.no_unwind_tables || self.language.exceptions)
    }

    pub(crate) fn debug_detail(&self) -> DebugDetail {
        match self.code.debug_level {
            Some(1) if self.code.debug => DebugDetail::Lines,
            _ if self.code.debug => DebugDetail::Variables,
            _ if self.code.call_frames || self.has_unwind_tables() => DebugDetail::Frames,
            _ => DebugDetail::None,
        }
    }

    /// The tables of an object, which is made of `assembly` if that is a path.
    pub(crate) fn dwarf(&self, assembly: Option<&String>) -> embcc_asm::DwarfOptions {
        let (code, unwind_tables) = (&self.code, self.has_unwind_tables());
        embcc_asm::DwarfOptions {
            version: if code.dwarf_4 { 4 } else { 5 },
            unwind_tables,
            debug_frames: !unwind_tables && self.debug_detail() != DebugDetail::None,
            described_assembly: assembly.filter(|_| code.debug).cloned(),
            prefix_map: code.debug_prefix_map.clone(),
        }
    }

    pub(crate) fn thread_count(&self, host: &dyn Host) -> usize {
        self.threads.unwrap_or_else(|| host.parallelism()).max(1)
    }
}

impl LanguageOptions {
    pub(crate) fn has_gnu89_inline(&self) -> bool {
        self.gnu89_inline || self.standard < Standard::C99
    }

    pub(crate) fn has_trigraphs(&self) -> bool {
        self.trigraphs || self.strict && self.standard < Standard::C23
    }
}
