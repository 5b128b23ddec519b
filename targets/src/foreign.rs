//! Where other people's toolchains keep things, for linking with their C libraries.

use alloc::format;
use alloc::string::String;

use crate::{LINUX, Processor, Target};

/// Each machine, what GCC calls it without a system, and the loader of its Linux programs.
const MACHINES: [(&str, &str, Option<&str>); 5] = [
    ("x86_64", "x86_64-elf", Some("/lib64/ld-linux-x86-64.so.2")),
    ("aarch64", "aarch64-none-elf", Some("/lib/ld-linux-aarch64.so.1")),
    ("arm", "arm-none-eabi", None),
    ("riscv", "riscv64-unknown-elf", None),
    ("avr", "avr", None),
];

impl Target {
    /// Debian's name for the target, if its system has a C library of its own to link with.
    pub fn multiarch(&self) -> Option<&'static str> {
        core::ptr::eq(self.system, &LINUX).then_some(self.triple)
    }

    /// The program that loads its shared libraries, if that is not the kernel.
    pub fn interpreter(&self) -> Option<&'static str> {
        self.multiarch().and(MACHINES.iter().find(|(name, ..)| *name == self.architecture.name)?.2)
    }

    /// The assembly that reads the stack protector's secret, where the system keeps that in each thread's block.
    pub fn secret_reader(&self) -> Option<&'static str> {
        (self.triple == crate::x86_64::LINUX.triple).then_some("movq %%fs:40, %0")
    }

    /// The name of the folder in which GCC's cross compiler has its library.
    pub fn gcc_name(&self) -> &'static str {
        let bare = MACHINES.iter().find(|(name, ..)| *name == self.architecture.name && self.system.is_bare);
        bare.map_or(self.triple, |(_, name, _)| name)
    }
}

impl Processor {
    fn macro_value(&self, wanted: &str) -> Option<&str> {
        self.macros.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_str())
    }

    /// The folder within a library's `lib` that GCC would choose for the processor.
    pub fn multilib(&self) -> Option<String> {
        let has = |name: &str| self.macro_value(name).is_some();
        let first =
            |choices: &[(&str, &'static str)]| choices.iter().find(|(name, _)| has(name)).map(|it| it.1);
        if let Some(level) = self.macro_value("__AVR_ARCH__") {
            return Some(format!("avr{level}"));
        } else if let Some(width) = self.macro_value("__riscv_xlen") {
            let letters = [
                ("__riscv_m", "m"),
                ("__riscv_a", "a"),
                ("__riscv_f", "f"),
                ("__riscv_d", "d"),
                ("__riscv_c", "c"),
            ];
            let letters: String =
                letters.iter().filter(|(name, _)| has(name)).map(|(_, letter)| *letter).collect();
            let passing = [
                ("__riscv_abi_rve", "e"),
                ("__riscv_float_abi_single", "f"),
                ("__riscv_float_abi_double", "d"),
            ];
            let (base, model) =
                (if has("__riscv_e") { "e" } else { "i" }, if width == "32" { "ilp32" } else { "lp64" });
            return Some(format!("rv{width}{base}{letters}/{model}{}", first(&passing).unwrap_or("")));
        }
        let level = first(&[
            ("__ARM_ARCH_6M__", "v6-m"),
            ("__ARM_ARCH_7M__", "v7-m"),
            ("__ARM_ARCH_7EM__", "v7e-m"),
            ("__ARM_ARCH_8M_BASE__", "v8-m.base"),
            ("__ARM_ARCH_8M_MAIN__", "v8-m.main"),
        ])?;
        let unit =
            self.macro_value("__ARM_FP").map(|sizes| if ["4", "6"].contains(&sizes) { "+fp" } else { "+dp" });
        let passing = if has("__ARM_PCS_VFP") { "hard" } else { unit.map_or("nofp", |_| "softfp") };
        Some(format!("thumb/{level}{}/{passing}", unit.unwrap_or("")))
    }
}
