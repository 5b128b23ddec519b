//! The processors and ABIs that tests run on in QEMU, each with the GCC that referees it.
//!
//! A program is compiled with `-c`, by either compiler, and then given to `embcc run`. So GCC's code gets our
//! start-up code and library, and sees their headers.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use embcc_targets::{Board, Family};

use crate::compiler::{Compiler, Level};
use crate::folders::repository;
use crate::process::Invocation;

pub const PACKAGES: &[&str] = &[
    "gcc-aarch64-linux-gnu",
    "gcc-arm-none-eabi",
    "gcc-avr",
    "gcc-riscv64-unknown-elf",
    "libc6-dev-arm64-cross",
    "qemu-system-arm",
    "qemu-system-misc",
    "qemu-user",
];

/// A board, and options that both compilers take.
pub struct Platform {
    pub name: &'static str,
    board: &'static str,
    options: &'static str,
}

/// The one platform that has an operating system in place of its board. `embcc run` gives it to `qemu-aarch64`.
pub const LINUX_AARCH64: &str = "linux-aarch64";

const M0: &str = "-mcpu=cortex-m0";
const M3: &str = "-mcpu=cortex-m3";
const M4F: &str = "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard";

const fn board(name: &'static str, options: &'static str) -> Platform {
    Platform { name, board: name, options }
}

const fn variant(name: &'static str, board: &'static str, options: &'static str) -> Platform {
    Platform { name, board, options }
}

/// Those with room for any test come first, and the five that stand for the rest first of all.
pub const ALL: &[Platform] = &[
    variant("m0", "mps2-an385", M0),
    board("mps2-an385", M3),
    board("mps2-an386", M4F),
    board("virt-rv32", "-march=rv32imac -mabi=ilp32"),
    board("virt-rv64", "-march=rv64imafdc -mabi=lp64d"),
    board("mps2-an505", "-mcpu=cortex-m33 -mfpu=fpv5-sp-d16 -mfloat-abi=hard"),
    variant("m23", "mps2-an505", "-mcpu=cortex-m23"),
    variant("m33-softfp", "mps2-an505", "-mcpu=cortex-m33 -mfpu=fpv5-sp-d16 -mfloat-abi=softfp"),
    variant("m4-softfp", "mps2-an386", "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=softfp"),
    variant("rv32i", "virt-rv32", "-march=rv32i -mabi=ilp32"),
    variant("rv32e", "virt-rv32", "-march=rv32emc -mabi=ilp32e"),
    variant("rv32f", "virt-rv32", "-march=rv32imafc -mabi=ilp32f"),
    variant("rv32d", "virt-rv32", "-march=rv32imafdc -mabi=ilp32d"),
    variant("rv64f", "virt-rv64", "-march=rv64imafc -mabi=lp64f"),
    variant("rv64-soft", "virt-rv64", "-march=rv64imac -mabi=lp64"),
    board("virt-aarch64", "-mcpu=cortex-a53"),
    variant("aarch64-lse", "virt-aarch64", "-march=armv8.1-a -mstrict-align"),
    variant(LINUX_AARCH64, "virt-aarch64", "-march=armv8-a"),
    board("microbit", M0),
    board("lm3s6965evb", M3),
    board("stm32f405", M4F),
];
/// The 8-bit boards, the larger first. They are too small for much that the others run.
pub const AVR: &[Platform] = &[board("mega2560", "-mmcu=atmega2560"), board("uno", "-mmcu=atmega328p")];
pub const MAIN: &[Platform] = ALL.split_at(5).0;
pub const ROOMY: &[Platform] = ALL.split_at(18).0;

/// What `--board` takes.
pub fn named(name: &str) -> Result<&'static [Platform]> {
    let one = || ALL.iter().chain(AVR).find(|platform| platform.name == name).map(std::slice::from_ref);
    match name {
        "main" => Ok(MAIN),
        "all" => Ok(ROOMY),
        _ => one().with_context(|| format!("`{name}` is not one of main, all, {}", names())),
    }
}

pub fn names() -> String {
    ALL.iter().chain(AVR).map(|platform| platform.name).collect::<Vec<_>>().join(", ")
}

impl Platform {
    pub fn board(&self) -> &'static Board {
        Board::named(self.board).expect("every platform is on a known board")
    }

    fn family(&self) -> &'static Family {
        self.board().core.family
    }

    /// The first platform of the same family, on which a portable program gives the same results.
    pub fn representative(&self) -> &'static Self {
        let is_kin = |other: &&Self| {
            (other.family().triple, other.is_linux()) == (self.family().triple, self.is_linux())
        };
        ALL.iter().chain(AVR).find(is_kin).expect("a platform is of its own family")
    }

    pub fn is_board(&self) -> bool {
        self.name == self.board
    }

    pub fn is_arm(&self) -> bool {
        self.family().triple.starts_with("arm")
    }

    pub fn is_aarch64(&self) -> bool {
        self.family().triple.starts_with("aarch64")
    }

    pub fn is_avr(&self) -> bool {
        self.family().triple == "avr"
    }

    pub fn is_linux(&self) -> bool {
        self.name == LINUX_AARCH64
    }

    pub fn is_64_bit(&self) -> bool {
        self.family().triple.contains("64")
    }

    fn options(&self) -> Vec<&'static str> {
        self.options.split(' ').collect()
    }

    /// `compiler`, building for this platform.
    pub fn select(&self, compiler: &Compiler) -> Compiler {
        let machine = if self.is_linux() {
            "--target=aarch64-linux-gnu".into()
        } else {
            format!("--board={}", self.board)
        };
        compiler.clone().with_options(&[&machine]).with_options(&self.options())
    }

    /// With no library or headers chosen.
    pub fn bare_gcc(&self) -> Compiler {
        let compiler = if self.is_arm() {
            Compiler::new("arm-none-eabi-gcc").with_options(&["-mthumb"])
        } else if self.is_avr() {
            Compiler::new("avr-gcc")
        } else if self.is_linux() {
            Compiler::new("aarch64-linux-gnu-gcc")
        } else if self.is_aarch64() {
            Compiler::new("aarch64-linux-gnu-gcc").with_options(&[
                "-fno-pie",
                "-mno-outline-atomics",
                "-U__linux__",
            ])
        } else {
            Compiler::new("riscv64-unknown-elf-gcc").with_options(&["-mcmodel=medany", "-misa-spec=2.2"])
        };
        compiler.with_options(&self.options()).with_options(&["-Wno-psabi"])
    }

    /// Good for `-c` alone.
    pub fn gcc(&self) -> Compiler {
        self.with_our_headers(self.bare_gcc())
    }

    /// What its gcc has in place of `level`.
    pub fn gcc_level(&self, level: Level) -> Level {
        if self.is_avr() && level == Level::Oz { Level::Os } else { level }
    }

    /// Good for `-c` alone.
    pub fn clang(&self) -> Compiler {
        let triple = self.family().triple;
        let compiler =
            Compiler::clang().with_options(&[&format!("--target={triple}"), "-D__SIG_ATOMIC_TYPE__=int"]);
        self.with_our_headers(compiler.with_options(&self.options()))
    }

    fn with_our_headers(&self, compiler: Compiler) -> Compiler {
        let target = embcc_targets::Target::named(self.family().triple).expect("a board has a known target");
        let (system, machine) = (if self.is_linux() { "linux" } else { "bare" }, target.architecture.name);
        let folders = [
            format!("os/{system}/{machine}/include"),
            format!("os/{system}/include"),
            format!("arch/{machine}/include"),
            "include".into(),
        ];
        let folders = folders.map(|folder| format!("-isystem{}/{folder}", repository("lib").display()));
        compiler.with_options(&["-nostdinc"]).with_options(&folders.each_ref().map(String::as_str))
    }

    pub fn gnu_linker(&self) -> Invocation {
        if self.is_arm() {
            return Invocation::new("arm-none-eabi-ld");
        } else if self.is_aarch64() {
            return Invocation::new("aarch64-linux-gnu-ld");
        }
        Invocation::new("riscv64-unknown-elf-ld").arg(if self.is_64_bit() {
            "-melf64lriscv"
        } else {
            "-melf32lriscv"
        })
    }

    /// The command that links `inputs`, leaves them in the file `program`, and runs that.
    pub fn run(&self, compiler: &Compiler, inputs: impl IntoIterator<Item: AsRef<OsStr>>) -> Invocation {
        self.select(compiler).command().subcommand("run").args(inputs).args(["-o", "program"]).time_limit(20)
    }
}
