//! A triple names a family of processors, and the `-m` options pick one of them.
//!
//! Each machine has one function from a target and those [`Choices`] to a [`Processor`], which is plain data.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{DataModel, Target};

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
}

impl Processor {
    /// A processor of `target` with no features.
    pub(crate) fn plain(target: &'static Target) -> Self {
        Self { target, features: 0, elf_flags: 0, data_model: target.data_model.clone(), macros: Vec::new() }
    }
}

impl Target {
    /// The processor that `choices` pick, or a message that names the option at fault.
    pub fn processor(&'static self, choices: &Choices) -> Result<Processor, String> {
        match choices.given().find(|name| !self.architecture.options.contains(name)) {
            Some(name) => Err(format!("option '{name}' does not apply to the target '{}'", self.triple)),
            None => (self.architecture.resolve)(self, choices),
        }
    }

    /// The processor that the triple alone means.
    pub fn default_processor(&'static self) -> Processor {
        self.processor(&Choices::default()).expect("every triple has a default processor")
    }
}
