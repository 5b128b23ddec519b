//! A triple names a family of processors, and the `-m` options pick one of them.
//!
//! Each machine has one function from a target and those [`Choices`] to a [`Processor`], which is plain data.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Chip, DataModel, IntegerRank, ObjectFormat, Target};

/// Where code may come to lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Placement {
    /// At the address that it is linked for.
    #[default]
    Fixed,
    /// Anywhere, and no other module's definitions take the place of its own: ELF's position-independent
    /// executables, and everything on macOS and Windows.
    Movable,
    /// Anywhere, in an ELF shared library, whose public symbols another module may preempt.
    Shared,
}

/// `-fpic` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Independence {
    /// `pic` rather than `pie`.
    pub is_shared: bool,
    /// In capitals, which changes only the value of the macros.
    pub is_large: bool,
}

/// The `-m` options, as they were given. `None` leaves a choice to the target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// `-mcpu`.
    pub cpu: Option<String>,
    /// `-mmcu`.
    pub mcu: Option<String>,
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
    /// `-fpic` and its kin.
    pub independence: Option<Independence>,
    /// `-mmacos-version-min`.
    pub oldest_macos: Option<String>,
}

impl Choices {
    /// The target that a command means if it gives these choices and no triple.
    pub fn implied_target(&self) -> Option<&'static Target> {
        let starts =
            |name: &Option<String>, prefix| name.as_ref().is_some_and(|name| name.starts_with(prefix));
        let names_aarch64 = |name: &Option<String>| {
            name.as_deref()
                .is_some_and(|name| name != "generic" && crate::aarch64::Features::named(name).is_ok())
        };
        if names_aarch64(&self.cpu) || names_aarch64(&self.architecture) {
            Some(&crate::aarch64::BARE)
        } else if starts(&self.cpu, "cortex-") || starts(&self.architecture, "armv") || self.thumb.is_some() {
            Target::named("arm-none-eabi")
        } else if starts(&self.architecture, "rv") {
            Target::named("riscv64-unknown-elf")
        } else if self.mcu.is_some() {
            Target::named("avr")
        } else {
            None
        }
    }

    /// The GCC name of each option that was given.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            ("-mcpu", self.cpu.is_some()),
            ("-mmcu", self.mcu.is_some()),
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
    /// ELF's `e_flags`. For Mach-O, the oldest macOS to run on, as that format packs a version.
    pub elf_flags: u32,
    /// The sizes and signs of C's types.
    pub data_model: DataModel,
    /// Where its code may come to lie.
    pub placement: Placement,
    /// Predefined macros beyond those of the architecture, as names and values.
    pub macros: Vec<(&'static str, String)>,
    /// How the names start of registers that code must not touch. Library members that name one are passed over.
    pub forbidden_registers: Option<&'static str>,
    /// Its memories, if it is a whole chip.
    pub chip: Option<Chip>,
}

impl Processor {
    /// A processor of `target` with no features.
    pub(crate) fn plain(target: &'static Target) -> Self {
        Self {
            target,
            features: 0,
            elf_flags: 0,
            data_model: target.data_model.clone(),
            placement: Placement::Fixed,
            macros: Vec::new(),
            forbidden_registers: None,
            chip: None,
        }
    }

    fn place(&mut self, asked: Option<Independence>) -> Result<(), String> {
        let format = self.target.system.object_format;
        let Independence { is_shared, is_large } = match (format, asked) {
            (ObjectFormat::Elf, None) => return Ok(()),
            (ObjectFormat::Elf, Some(asked)) => asked,
            _ => Independence { is_shared: true, is_large: format == ObjectFormat::MachO },
        };
        if asked.is_some() && !self.target.architecture.options.contains(&"-fPIC") {
            let name =
                [["-fpie", "-fPIE"], ["-fpic", "-fPIC"]][usize::from(is_shared)][usize::from(is_large)];
            let triple = self.target.triple;
            return Err(format!("option '{name}' is refused: '{triple}' has no position-independent code"));
        }
        self.placement =
            if is_shared && format == ObjectFormat::Elf { Placement::Shared } else { Placement::Movable };
        let names = &["__PIC__", "__pic__", "__PIE__", "__pie__"][..if is_shared { 2 } else { 4 }];
        self.macros.extend(names.iter().map(|name| (*name, if is_large { "2" } else { "1" }.into())));
        Ok(())
    }
}

impl Target {
    /// Refuses a value of `option` that is not among the few that the machine has.
    pub(crate) fn allow_only(
        &self,
        option: &str,
        given: Option<&str>,
        supported: &[&str],
    ) -> Result<(), String> {
        let Some(name) = given.filter(|name| !supported.contains(name)) else { return Ok(()) };
        let (triple, supported) = (self.triple, supported.join(" or "));
        Err(format!("'{option}={name}' is not supported for '{triple}'; choose {supported}"))
    }

    /// The processor that `choices` pick, or a message that names the option at fault.
    pub fn processor(&'static self, choices: &Choices) -> Result<Processor, String> {
        if let Some(name) = choices.given().find(|name| !self.architecture.options.contains(name)) {
            return Err(format!("option '{name}' does not apply to the target '{}'", self.triple));
        }
        let mut processor = (self.architecture.resolve)(self, choices)?;
        processor.place(choices.independence)?;
        processor.choose_macos(choices.oldest_macos.as_deref())?;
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
