//! A triple names a family of processors, and the `-m` options pick one of them.
//!
//! Each machine has one function from a target and those [`Choices`] to a [`Processor`], which is plain data.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{DataModel, IntegerRank, Target};

/// The `-m` options, as they were given. `None` leaves a choice to the target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// `-mcpu`.
    pub cpu: Option<String>,
    /// `-march`.
    pub architecture: Option<String>,
    /// `-mabi`.
    pub abi: Option<String>,
    /// `-mfpu`.
    pub fpu: Option<String>,
    /// `-mfloat-abi`.
    pub float_abi: Option<String>,
    /// `-mcmodel`.
    pub code_model: Option<String>,
    /// `-mthumb` or `-marm`.
    pub thumb: Option<bool>,
    /// `-m[no-]unaligned-access`, or the reverse of `-m[no-]strict-align`.
    pub unaligned_access: Option<bool>,
    /// `-m[no-]save-restore`.
    pub save_restore: Option<bool>,
    /// `-m[no-]relax`.
    pub relax: Option<bool>,
    /// `-mcmse`.
    pub cmse: bool,
    /// `-f[no-]short-enums`, which every target takes and some record in their objects.
    pub short_enums: Option<bool>,
    /// `-f[no-]short-wchar`, likewise.
    pub short_wchar: bool,
    /// `-m[no-]sse`.
    pub sse: Option<bool>,
    /// `-m[no-]80387`.
    pub x87: Option<bool>,
    /// `-mgeneral-regs-only`.
    pub general_registers_only: bool,
    /// `-m64`.
    pub is_64_bit: bool,
}

impl Choices {
    /// The target that a command means if it gives these choices and no triple.
    pub fn implied_target(&self) -> Option<&'static Target> {
        let starts =
            |name: &Option<String>, prefix| name.as_ref().is_some_and(|name| name.starts_with(prefix));
        if starts(&self.cpu, "cortex-") || starts(&self.architecture, "armv") || self.thumb.is_some() {
            Target::named("arm-none-eabi")
        } else if starts(&self.architecture, "rv") {
            Target::named("riscv64-unknown-elf")
        } else {
            None
        }
    }

    /// The GCC name of each option that was given.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            ("-mcpu", self.cpu.is_some()),
            ("-march", self.architecture.is_some()),
            ("-mabi", self.abi.is_some()),
            ("-mfpu", self.fpu.is_some()),
            ("-mfloat-abi", self.float_abi.is_some()),
            ("-mcmodel", self.code_model.is_some()),
            ("-mthumb", self.thumb == Some(true)),
            ("-marm", self.thumb == Some(false)),
            ("-munaligned-access", self.unaligned_access.is_some()),
            ("-msave-restore", self.save_restore.is_some()),
            ("-mrelax", self.relax.is_some()),
            ("-mcmse", self.cmse),
            ("-msse", self.sse.is_some()),
            ("-m80387", self.x87.is_some()),
            ("-mgeneral-regs-only", self.general_registers_only),
            ("-m64", self.is_64_bit),
        ];
        options.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
    }
}

/// One processor with one ABI.
#[derive(Clone, Debug)]
pub struct Processor {
    /// The triple that the choices amount to, which need not be the one that they were applied to.
    pub target: &'static Target,
    /// What the assembler and the back end may use; the machine's module says what the bits mean.
    pub features: u64,
    /// ELF's `e_flags`.
    pub elf_flags: u32,
    /// The sizes and signs of C's types.
    pub data_model: DataModel,
    /// Predefined macros beyond those of the architecture, as names and values.
    pub macros: Vec<(&'static str, String)>,
    /// How the names start of registers that code must not touch. Library members that name one are passed over.
    pub forbidden_registers: Option<&'static str>,
}

impl Processor {
    /// A processor of `target` with no features.
    pub(crate) fn plain(target: &'static Target) -> Self {
        Self {
            target,
            features: 0,
            elf_flags: 0,
            data_model: target.data_model.clone(),
            macros: Vec::new(),
            forbidden_registers: None,
        }
    }
}

impl Target {
    /// The processor that `choices` pick, or a message that names the option at fault.
    pub fn processor(&'static self, choices: &Choices) -> Result<Processor, String> {
        if let Some(name) = choices.given().find(|name| !self.architecture.options.contains(name)) {
            return Err(format!("option '{name}' does not apply to the target '{}'", self.triple));
        }
        let mut processor = (self.architecture.resolve)(self, choices)?;
        if choices.short_wchar {
            (processor.data_model.wchar_rank, processor.data_model.wchar_is_signed) =
                (IntegerRank::Short, false);
        }
        Ok(processor)
    }

    /// The processor that the triple alone means.
    pub fn default_processor(&'static self) -> Processor {
        self.processor(&Choices::default()).expect("every triple has a default processor")
    }
}
