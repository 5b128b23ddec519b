//! Where other people's toolchains keep things, for linking with their C libraries.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{EMBLINK, LINUX, Processor, Target};

/// What other toolchains have settled for a machine.
struct Customs {
    machine: &'static str,
    /// What GCC calls it without a system.
    gcc_name: &'static str,
    /// On Linux: the loader of its programs.
    interpreter: Option<&'static str>,
    /// On Linux: the assembly that reads the stack protector's secret, if that is in each thread's block.
    secret_reader: Option<&'static str>,
}

const fn bare(machine: &'static str, gcc_name: &'static str) -> Customs {
    Customs { machine, gcc_name, interpreter: None, secret_reader: None }
}

static CUSTOMS: [Customs; 5] = [
    Customs {
        interpreter: Some("/lib64/ld-linux-x86-64.so.2"),
        secret_reader: Some("movq %%fs:40, %0"),
        ..bare("x86_64", "x86_64-elf")
    },
    Customs { interpreter: Some("/lib/ld-linux-aarch64.so.1"), ..bare("aarch64", "aarch64-none-elf") },
    bare("arm", "arm-none-eabi"),
    bare("riscv", "riscv64-unknown-elf"),
    bare("avr", "avr"),
];

impl Target {
    fn customs(&self) -> Option<&'static Customs> {
        CUSTOMS.iter().find(|customs| customs.machine == self.architecture.name)
    }

    /// Debian's name for the target, if its system has a C library of its own to link with.
    pub fn multiarch(&self) -> Option<&'static str> {
        core::ptr::eq(self.system, &LINUX).then_some(self.triple)
    }

    /// The program that loads its shared libraries, if that is not the kernel.
    pub fn interpreter(&self) -> Option<&'static str> {
        self.multiarch().and(self.customs()?.interpreter)
    }

    /// If the kernel binds symbols itself, the one shared library that it loads.
    pub fn kernels_library(&self) -> Option<&'static str> {
        core::ptr::eq(self.system, &EMBLINK).then_some("libembk.so")
    }

    /// The assembly that reads the stack protector's secret, where the system keeps that in each thread's block.
    pub fn secret_reader(&self) -> Option<&'static str> {
        self.multiarch().and(self.customs()?.secret_reader)
    }

    /// The name of the folder in which GCC's cross compiler has its library.
    pub fn gcc_name(&self) -> &'static str {
        self.customs().filter(|_| self.system.is_bare).map_or(self.triple, |customs| customs.gcc_name)
    }
}

/// How other people's C libraries for bare metal are linked.
pub struct BareLibrary<'processor> {
    /// The object with the start-up code.
    pub start_file: String,
    /// Where that begins, unless at `_start`.
    pub entry: Option<&'static str>,
    /// The parts of start-up that it leaves to the compiler's runtime, and that not every object names.
    pub start_up: &'static [&'static str],
    /// What follows `-l`.
    pub libraries: Vec<&'processor str>,
    /// Whether its start-up code is made for the very chip, and so serves on a board.
    pub knows_devices: bool,
}

impl Processor {
    /// The customs of avr-libc for a chip, and else those of newlib.
    pub fn bare_library(&self) -> BareLibrary<'_> {
        match &self.chip {
            Some(chip) => BareLibrary {
                start_file: format!("crt{}.o", chip.name),
                entry: Some("__vectors"),
                start_up: &[crate::avr::COPY_DATA, crate::avr::CLEAR_ZEROS],
                libraries: Vec::from(["m", "c", &chip.name]),
                knows_devices: true,
            },
            None => BareLibrary {
                start_file: "crt0.o".into(),
                entry: None,
                start_up: &[],
                libraries: Vec::from(["c", "nosys"]),
                knows_devices: false,
            },
        }
    }

    fn macro_value(&self, wanted: &str) -> Option<&str> {
        self.macros.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_str())
    }

    /// What goes with the first of these macros that is defined.
    fn first_defined(&self, choices: &[(&str, &'static str)]) -> Option<&'static str> {
        choices.iter().find(|(name, _)| self.macro_value(name).is_some()).map(|(_, text)| *text)
    }

    /// The folders within a library's `lib` whose code the processor can run, as GCC names them, the best first.
    pub fn multilibs(&self) -> Vec<String> {
        match (self.macro_value("__AVR_ARCH__"), self.macro_value("__riscv_xlen")) {
            (Some(level), _) => Vec::from([format!("avr{level}")]),
            (_, Some(width)) => self.riscv_multilibs(width),
            _ => Vec::from_iter(self.arm_multilib()),
        }
    }

    /// Not every set of extensions is built, so each subset follows. The last letters are given up first.
    fn riscv_multilibs(&self, width: &str) -> Vec<String> {
        let base = self.first_defined(&[("__riscv_e", "e")]).unwrap_or("i");
        let mut sets = Vec::from([format!("rv{width}{base}")]);
        for letter in
            "mafdc".chars().filter(|letter| self.macro_value(&format!("__riscv_{letter}")).is_some())
        {
            sets = sets.into_iter().flat_map(|set| [format!("{set}{letter}"), set]).collect();
        }
        let model = if width == "32" { "ilp32" } else { "lp64" };
        let passing = self.first_defined(&[
            ("__riscv_abi_rve", "e"),
            ("__riscv_float_abi_single", "f"),
            ("__riscv_float_abi_double", "d"),
        ]);
        sets.iter().map(|set| format!("{set}/{model}{}", passing.unwrap_or(""))).collect()
    }

    fn arm_multilib(&self) -> Option<String> {
        let level = self.first_defined(&[
            ("__ARM_ARCH_6M__", "v6-m"),
            ("__ARM_ARCH_7M__", "v7-m"),
            ("__ARM_ARCH_7EM__", "v7e-m"),
            ("__ARM_ARCH_8M_BASE__", "v8-m.base"),
            ("__ARM_ARCH_8M_MAIN__", "v8-m.main"),
        ])?;
        let unit =
            self.macro_value("__ARM_FP").map(|sizes| if ["4", "6"].contains(&sizes) { "+fp" } else { "+dp" });
        let passing = self.first_defined(&[("__ARM_PCS_VFP", "hard"), ("__ARM_FP", "softfp")]);
        Some(format!("thumb/{level}{}/{}", unit.unwrap_or(""), passing.unwrap_or("nofp")))
    }
}
