//! The target database: what each triple means, as data.
//!
//! Stages ask a [`Target`] questions by name and never test which one it is.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod aarch64;
pub mod arm;
pub mod avr;
mod board;
mod data_model;
mod files;
mod foreign;
mod platforms;
mod processor;
pub mod riscv;
mod script_parts;
pub mod stack;
pub mod x86_64;

use alloc::string::String;

pub use board::{BOARDS, Board, Chip, Console, Core, Family, Memory};
pub use data_model::{DataModel, FloatRank, IntegerRank, ScalarLayout, VaList, VaListMember};
pub use files::{CoffNumbers, FileConventions, FileTraits, MachONumbers, machine_name};
pub use foreign::BareLibrary;
pub use platforms::{DARWIN, MacosTriple, WINDOWS, WINDOWS_DEFINITIONS};
pub use processor::{Choices, Independence, Placement, Processor};
pub use script_parts::ScriptParts;

/// Every target, in the order that `--help` lists them. Those of one machine stand together.
pub static TARGETS: &[&Target] = &[
    &x86_64::LINUX,
    &x86_64::EMBLINK,
    &x86_64::BARE,
    &x86_64::DARWIN,
    &x86_64::WINDOWS,
    &aarch64::LINUX,
    &aarch64::EMBLINK,
    &aarch64::BARE,
    &aarch64::DARWIN,
    &arm::V6,
    &arm::V7,
    &arm::V7E,
    &arm::V7E_HARD,
    &arm::V8_BASE,
    &arm::V8_MAIN,
    &arm::V8_MAIN_HARD,
    &riscv::RV32,
    &riscv::RV64,
    &avr::BARE,
];

/// What GCC's usual cross compilers are called.
pub const USUAL_PREFIXES: [&str; 5] =
    ["arm-none-eabi", "riscv32-unknown-elf", "riscv64-unknown-elf", "avr", "aarch64-none-elf"];

/// What `embas` assembles for.
pub static NASM_TARGET: &Target = &x86_64::BARE;

/// A machine and the system that runs on it.
#[derive(Debug)]
pub struct Target {
    /// The canonical triple.
    pub triple: &'static str,
    /// Other spellings of the triple.
    pub aliases: &'static [&'static str],
    /// The machine.
    pub architecture: &'static Architecture,
    /// The operating system, or the lack of one.
    pub system: &'static System,
    /// The sizes and signs of C's types.
    pub data_model: &'static DataModel,
}

/// An instruction set.
#[derive(Debug)]
pub struct Architecture {
    /// Names the back end and the machine's folder in the library.
    pub name: &'static str,
    /// ELF's `e_machine`.
    pub elf_machine: u16,
    /// The `machine` field of an EMBX header, where the format has one.
    pub embx_machine: Option<u16>,
    /// What else its files show of it.
    pub files: FileConventions,
    /// What a bound on the stack must know of it.
    pub stack: &'static stack::StackRules,
    /// Segments of an executable never share a page of this size.
    pub page_size: u64,
    /// Where an executable starts unless told otherwise.
    pub image_base: u64,
    /// Predefined macros, as names and values.
    pub macros: &'static [(&'static str, &'static str)],
    /// Whether objects keep addends in the relocated bytes (REL) rather than beside them (RELA).
    pub addends_in_place: bool,
    /// What it adds to the linker's built-in scripts.
    pub script: ScriptParts,
    /// The GCC names of the [`Choices`] that mean something here; `-mrelax` stands for `-mno-relax` too,
    /// and `-fPIC` for its kin.
    pub options: &'static [&'static str],
    /// How the words of the attribute `target` start that only allow more instructions, which code can do without.
    pub optional_extensions: &'static [&'static str],
    /// Reads those choices. Callers use [`Target::processor`].
    pub resolve: fn(&'static Target, &Choices) -> Result<Processor, String>,
}

/// What programs run on.
#[derive(Debug)]
pub struct System {
    /// Names the system's folder in the library.
    pub name: &'static str,
    /// What `-c` writes.
    pub object_format: ObjectFormat,
    /// What the driver links, if objects are ELF.
    pub executable_format: ExecutableFormat,
    /// Whether there is no system at all: programs are firmware, and the library is compiled for size.
    pub is_bare: bool,
    /// Whether its ABI wants every function described in `.eh_frame`.
    pub has_unwind_tables: bool,
    /// Whether its own C library resolves the attribute `ifunc`.
    pub has_indirect_functions: bool,
    /// Predefined macros, as names and values.
    pub macros: &'static [(&'static str, &'static str)],
}

/// The container of an object. Only ELF can be linked; the others are for their platform's linker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ObjectFormat {
    /// That of Linux, EmbLinkOS and firmware.
    #[default]
    Elf,
    /// Apple's.
    MachO,
    /// Microsoft's.
    Coff,
}

impl ObjectFormat {
    /// What people call it.
    pub fn name(self) -> &'static str {
        ["ELF", "Mach-O", "COFF"][self as usize]
    }

    /// What stands before the name of a C function or object in a symbol table.
    pub fn symbol_prefix(self) -> &'static [u8] {
        if self == Self::MachO { b"_" } else { b"" }
    }
}

/// The container of a linked program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutableFormat {
    /// Static ELF.
    Elf,
    /// EmbLinkOS's own format.
    Embx,
}

impl Target {
    /// The default target on a machine, given by its triple: itself if EmbCC can link for it, else bare x86-64.
    pub fn default_on(machine: &str) -> &'static Self {
        Self::named(machine).filter(|target| target.can_link()).unwrap_or(&x86_64::BARE)
    }

    /// Whether EmbCC has a linker and a C library for it.
    pub fn can_link(&self) -> bool {
        self.system.object_format == ObjectFormat::Elf
    }

    /// The target that `triple` spells.
    pub fn named(triple: &str) -> Option<&'static Self> {
        TARGETS.iter().copied().find(|target| target.triple == triple || target.aliases.contains(&triple))
    }
}

static LINUX: System = System {
    name: "linux",
    object_format: ObjectFormat::Elf,
    executable_format: ExecutableFormat::Elf,
    is_bare: false,
    has_unwind_tables: true,
    has_indirect_functions: true,
    macros: &[("__ELF__", "1"), ("__linux__", "1"), ("__linux", "1"), ("__unix__", "1"), ("__unix", "1")],
};

static EMBLINK: System = System {
    name: "emblink",
    object_format: ObjectFormat::Elf,
    executable_format: ExecutableFormat::Embx,
    is_bare: false,
    has_unwind_tables: false,
    has_indirect_functions: false,
    macros: &[("__ELF__", "1"), ("__EmbLinkOS__", "1"), ("__emblink__", "1"), ("__emblink", "1")],
};

static BARE: System = System {
    name: "bare",
    object_format: ObjectFormat::Elf,
    executable_format: ExecutableFormat::Elf,
    is_bare: true,
    has_unwind_tables: false,
    has_indirect_functions: false,
    macros: &[("__ELF__", "1")],
};
