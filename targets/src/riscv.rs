//! The RISC-V targets, with the ABI of `riscv64-unknown-elf-gcc`.
//!
//! One string names an instruction set in `-march`, in assembly and in an object's attributes, so it is read
//! and written here for all three.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::{Architecture, Choices, DataModel, Processor, Target};

bitflags::bitflags! {
    /// What a processor has beyond RV32I, and the conventions that its code follows.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        /// Registers of 64 bits.
        const RV64 = 1;
        /// Only sixteen integer registers.
        const E = 1 << 1;
        /// Multiplication and division.
        const M = 1 << 2;
        /// Atomic instructions.
        const A = 1 << 3;
        /// Single-precision floating point.
        const F = 1 << 4;
        /// Double-precision floating point.
        const D = 1 << 5;
        /// Compressed instructions.
        const C = 1 << 6;
        /// Access to control and status registers.
        const ZICSR = 1 << 7;
        /// `fence.i`.
        const ZIFENCEI = 1 << 8;
        /// Version 2.0 of the base set, which includes what became Zicsr and Zifencei.
        const OLDER_BASE = 1 << 9;
        /// `float` travels in floating-point registers.
        const SINGLE_ABI = 1 << 10;
        /// `float` and `double` travel in floating-point registers.
        const DOUBLE_ABI = 1 << 11;
        /// ILP32E: six argument registers, and a stack aligned to four bytes.
        const E_ABI = 1 << 12;
        /// Addresses are made from the program counter.
        const MEDANY = 1 << 13;
        /// Functions may leave the saving of registers to the runtime.
        const SAVE_RESTORE = 1 << 14;
        /// The linker may shorten the code.
        const RELAX = 1 << 15;
        /// Loads and stores may be misaligned.
        const UNALIGNED = 1 << 16;
        /// Functions save their own registers, even when size matters most.
        const NO_SAVE_RESTORE = 1 << 24;
        /// Conditional zeroing.
        const ZICOND = 1 << 25;
        /// Additions for addresses.
        const ZBA = 1 << 26;
        /// Basic bit manipulation.
        const ZBB = 1 << 27;
        /// Carry-less multiplication.
        const ZBC = 1 << 28;
        /// Bit manipulation for cryptography.
        const ZBKB = 1 << 29;
        /// Operations on single bits.
        const ZBS = 1 << 30;

        /// The flags that an architecture string decides.
        const INSTRUCTION_SET = ((1 << 10) - 1) | ((1 << 31) - (1 << 25));
    }
}

/// Each extension's name, flag, version and macro, in canonical order.
const EXTENSIONS: [(&str, Features, [u32; 2], &str); 13] = [
    ("m", Features::M, [2, 0], "__riscv_m"),
    ("a", Features::A, [2, 1], "__riscv_a"),
    ("f", Features::F, [2, 2], "__riscv_f"),
    ("d", Features::D, [2, 2], "__riscv_d"),
    ("c", Features::C, [2, 0], "__riscv_c"),
    ("zicond", Features::ZICOND, [1, 0], "__riscv_zicond"),
    ("zicsr", Features::ZICSR, [2, 0], "__riscv_zicsr"),
    ("zifencei", Features::ZIFENCEI, [2, 0], "__riscv_zifencei"),
    ("zba", Features::ZBA, [1, 0], "__riscv_zba"),
    ("zbb", Features::ZBB, [1, 0], "__riscv_zbb"),
    ("zbc", Features::ZBC, [1, 0], "__riscv_zbc"),
    ("zbkb", Features::ZBKB, [1, 0], "__riscv_zbkb"),
    ("zbs", Features::ZBS, [1, 0], "__riscv_zbs"),
];

/// Parts of other extensions, which newer tools list beside the whole.
const PARTS: [(&str, Features); 6] = [
    ("zmmul", Features::M),
    ("zaamo", Features::A),
    ("zalrsc", Features::A),
    ("zca", Features::C),
    ("zcf", Features::C),
    ("zcd", Features::C),
];

const ABIS: [(&str, Features); 7] = [
    ("ilp32", Features::empty()),
    ("ilp32e", Features::E_ABI),
    ("ilp32f", Features::SINGLE_ABI),
    ("ilp32d", Features::DOUBLE_ABI),
    ("lp64", Features::RV64),
    ("lp64f", Features::RV64.union(Features::SINGLE_ABI)),
    ("lp64d", Features::RV64.union(Features::DOUBLE_ABI)),
];

/// The bits of ELF's `e_flags`.
const ELF_FLAGS: [(Features, u32); 4] =
    [(Features::C, 1), (Features::SINGLE_ABI, 2), (Features::DOUBLE_ABI, 4), (Features::E_ABI, 8)];

/// Splits a version such as `2p1` from the front of `text`.
fn split_version(text: &str) -> (&str, &str) {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let major = digits(text);
    let minor = text[major..].strip_prefix('p').map_or(0, digits);
    text.split_at(if major > 0 && minor > 0 { major + 1 + minor } else { major })
}

impl Features {
    /// Reads a string such as `rv32imac_zicsr`. A base without a version is taken to be 2.0 unless Zicsr and
    /// Zifencei are both named, because most projects still expect `rv32imac` to have them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut features, rest) = match text.split_at_checked(4) {
            Some(("rv32", rest)) => (Self::empty(), rest),
            Some(("rv64", rest)) => (Self::RV64, rest),
            _ => return Err("it must start with 'rv32' or 'rv64'".into()),
        };
        let (base, rest) = rest.split_at_checked(1).unwrap_or_default();
        features |= match base {
            "i" => Self::empty(),
            "e" if features.is_empty() => Self::E,
            "g" => Self::M | Self::A | Self::F | Self::D | Self::ZICSR | Self::ZIFENCEI,
            _ => return Err("its base must be 'i', 'g', or on RV32 'e'".into()),
        };
        let (base_version, mut rest) = split_version(rest);
        let mut parts = Vec::new();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                'z' | 's' | 'x' => rest.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let name = &rest[..length];
            rest = split_version(&rest[length..]).1;
            match PARTS.iter().find(|part| part.0 == name) {
                Some(part) => parts.push(part),
                None if name == "_" => {}
                None => features = features.with_extension(name, true)?,
            }
        }
        if let Some((name, _)) = parts.into_iter().find(|part| !features.contains(part.1)) {
            return Err(format!("the extension '{name}' is not supported on its own"));
        }
        let is_older = matches!(base_version, "" | "2" | "2p0" | "1p9");
        features.set(Self::OLDER_BASE, is_older && !features.contains(Self::ZICSR | Self::ZIFENCEI));
        Ok(features)
    }

    /// These features with the extension `name` added, along with what it needs, or taken away.
    pub fn with_extension(self, name: &str, is_added: bool) -> Result<Self, String> {
        let known = EXTENSIONS.iter().find(|extension| extension.0 == name);
        let flag = known.ok_or_else(|| format!("the extension '{name}' is not supported"))?.1;
        Ok(match (flag, is_added) {
            (Self::F | Self::D, true) => self | flag | Self::F | Self::ZICSR,
            (_, true) => self | flag,
            (Self::F, false) => self - Self::F - Self::D,
            (_, false) => self - flag,
        })
    }

    /// The size of an integer register, in bytes.
    #[inline]
    pub const fn word_bytes(self) -> u32 {
        if self.contains(Self::RV64) { 8 } else { 4 }
    }

    /// The size of a floating-point register, in bytes.
    #[inline]
    pub const fn float_bytes(self) -> u32 {
        4 * (self.contains(Self::F) as u32 + self.contains(Self::D) as u32)
    }

    /// The size of the widest value that travels in a floating-point register.
    #[inline]
    pub const fn abi_float_bytes(self) -> u32 {
        4 * self.contains(Self::SINGLE_ABI) as u32 + 8 * self.contains(Self::DOUBLE_ABI) as u32
    }

    /// The alignment of the stack pointer, in bytes.
    #[inline]
    pub const fn stack_align(self) -> u32 {
        if self.contains(Self::E_ABI) { 4 } else { 16 }
    }

    /// The name, the version and the macro of the base and of each extension.
    fn components(self) -> impl Iterator<Item = (&'static str, [u32; 2], &'static str)> {
        let base = match (self.contains(Self::E), self.contains(Self::OLDER_BASE)) {
            (true, _) => ("e", [1, 9], "__riscv_e"),
            (false, is_older) => ("i", [2, u32::from(!is_older)], "__riscv_i"),
        };
        let present = EXTENSIONS.into_iter().filter(move |extension| self.contains(extension.1));
        [base].into_iter().chain(present.map(|(name, _, version, macro_name)| (name, version, macro_name)))
    }

    /// The canonical string, with versions.
    pub fn architecture_string(self) -> String {
        let spelled = self.components().map(|(name, [major, minor], _)| format!("{name}{major}p{minor}"));
        format!("rv{}{}", 8 * self.word_bytes(), spelled.collect::<Vec<_>>().join("_"))
    }

    /// ELF's `e_flags`.
    pub fn elf_flags(self) -> u32 {
        ELF_FLAGS.iter().filter(|(feature, _)| self.contains(*feature)).map(|(_, flag)| flag).sum()
    }

    /// What an object's header says of it.
    pub fn of_object(elf_flags: u32, is_64_bit: bool) -> Self {
        let stated = ELF_FLAGS.iter().filter(|(_, flag)| elf_flags & flag != 0).map(|(feature, _)| *feature);
        stated.chain(is_64_bit.then_some(Self::RV64)).collect()
    }

    /// The name of the ABI, as `-mabi` has it.
    pub fn abi_name(self) -> &'static str {
        let abi = self & (Self::RV64 | Self::SINGLE_ABI | Self::DOUBLE_ABI | Self::E_ABI);
        ABIS.iter().find(|known| known.1 == abi).map_or("unknown", |known| known.0)
    }

    fn macros(self) -> Vec<(&'static str, String)> {
        let (has, float_abi) = (|flag| self.contains(flag), self.abi_float_bytes());
        let switches: [(bool, &[&str]); 11] = [
            (has(Self::M), &["__riscv_mul", "__riscv_div", "__riscv_muldiv"]),
            (has(Self::A), &["__riscv_atomic"]),
            (has(Self::F), &["__riscv_fdiv", "__riscv_fsqrt"]),
            (has(Self::C), &["__riscv_compressed"]),
            (has(Self::E), &["__riscv_32e"]),
            (has(Self::E_ABI), &["__riscv_abi_rve"]),
            (float_abi == 0, &["__riscv_float_abi_soft"]),
            (float_abi == 4, &["__riscv_float_abi_single"]),
            (float_abi == 8, &["__riscv_float_abi_double"]),
            (has(Self::MEDANY), &["__riscv_cmodel_medany"]),
            (!has(Self::MEDANY), &["__riscv_cmodel_medlow"]),
        ];
        let set = switches.into_iter().filter(|(is_set, _)| *is_set).flat_map(|(_, names)| names);
        let versions =
            self.components().map(|(_, [major, minor], name)| (name, 1000 * (1000 * major + minor)));
        let sizes = [("__riscv_xlen", 8 * self.word_bytes()), ("__riscv_flen", 8 * self.float_bytes())];
        let all =
            set.map(|name| (*name, 1)).chain(versions).chain(sizes.into_iter().filter(|size| size.1 > 0));
        all.map(|(name, value)| (name, value.to_string())).collect()
    }
}

/// The ABI that `-mabi` names, or else the one that makes most of the registers.
fn choose_abi(name: Option<&str>, features: Features) -> Result<Features, String> {
    let Some(name) = name else {
        let uses = [
            (Features::E, Features::E_ABI),
            (Features::D, Features::DOUBLE_ABI),
            (Features::F, Features::SINGLE_ABI),
        ];
        return Ok(uses
            .iter()
            .find(|(has, _)| features.contains(*has))
            .map_or(Features::empty(), |pair| pair.1));
    };
    let abi = ABIS.iter().find(|abi| abi.0 == name).map(|abi| abi.1).ok_or_else(|| {
        format!("unknown ABI in '-mabi={name}'; the choices are {}", ABIS.map(|abi| abi.0).join(", "))
    })?;
    let need = match () {
        () if abi.word_bytes() < features.word_bytes() => "an rv32 architecture",
        () if abi.word_bytes() > features.word_bytes() => "an rv64 architecture",
        () if abi.contains(Features::DOUBLE_ABI) && !features.contains(Features::D) => "the D extension",
        () if abi.abi_float_bytes() > features.float_bytes() => "the F extension",
        () if features.contains(Features::E) && abi != Features::E_ABI => "the base I rather than E",
        () => return Ok(abi),
    };
    Err(format!("'-mabi={name}' needs {need} in '-march'"))
}

fn resolve(target: &'static Target, choices: &Choices) -> Result<Processor, String> {
    let abi = choices.abi.as_deref();
    let is_64_bit = abi.map_or(target.data_model.pointer.size == 8, |abi| abi.starts_with("lp64"));
    let usual = match abi {
        _ if is_64_bit => "rv64gc",
        Some("ilp32f") => "rv32imafc",
        Some("ilp32d") => "rv32gc",
        _ => "rv32imac",
    };
    let text = choices.architecture.as_deref().unwrap_or(usual);
    let mut features =
        Features::parse(text).map_err(|why| format!("invalid option '-march={text}': {why}"))?;
    features |= choose_abi(abi, features)?;
    if features.contains(Features::E_ABI | Features::D) {
        return Err("'-mabi=ilp32e' cannot be used with the D extension in '-march'".into());
    }
    let is_medany = match choices.code_model.as_deref() {
        // RV64 boards have their memory at 2 GiB, where medlow does not reach.
        None => features.contains(Features::RV64),
        Some("medany") => true,
        Some("medlow") => false,
        Some(other) => {
            return Err(format!("unknown code model in '-mcmodel={other}'; the choices are medlow, medany"));
        }
    };
    features.set(Features::MEDANY, is_medany);
    features.set(Features::SAVE_RESTORE, choices.save_restore == Some(true));
    features.set(Features::NO_SAVE_RESTORE, choices.save_restore == Some(false));
    features.set(Features::RELAX, choices.relax != Some(false));
    features.set(Features::UNALIGNED, choices.unaligned_access == Some(true));
    let plain = Processor::plain(if features.contains(Features::RV64) { &RV64 } else { &RV32 });
    Ok(Processor {
        features: features.bits(),
        elf_flags: features.elf_flags(),
        macros: features.macros(),
        ..plain
    })
}

static ARCHITECTURE: Architecture = Architecture {
    name: "riscv",
    elf_machine: 243,
    embx_machine: None,
    files: crate::FileConventions {
        title: "RISC-V",
        format_names: &[("elf32-littleriscv", false), ("elf64-littleriscv", true)],
        machine_names: &[
            (&["riscv:rv32"], "elf32-littleriscv"),
            (&["riscv:rv64", "riscv"], "elf64-littleriscv"),
        ],
        describe: |file| if file.is_64_bit { "riscv:rv64" } else { "riscv:rv32" }.into(),
        has_mapping_symbols: true,
        keeps_labels: true,
        ..crate::FileConventions::PLAIN
    },
    stack: &crate::stack::riscv::RULES,
    page_size: 4096,
    optional_extensions: &[],
    image_base: 0x1_0000,
    macros: &[("__riscv", "1"), ("__riscv_arch_test", "1")],
    addends_in_place: false,
    script: crate::ScriptParts {
        // Small variables lie together, where the global pointer reaches the most of them.
        small_constants: ".srodata .srodata.*",
        small_data: "*(.sdata .sdata.*)",
        small_zeros: "*(.sbss .sbss.*)",
        symbols: "PROVIDE(__global_pointer$ = MAX(ADDR(.data) + 0x800, ADDR(.bss)));",
        stack_user: Some("__global_pointer$"),
        ..crate::ScriptParts::NONE
    },
    options: &["-march", "-mabi", "-mcmodel", "-munaligned-access", "-msave-restore", "-mrelax"],
    resolve,
};

pub(crate) static RV32: Target = Target {
    triple: "riscv32-unknown-elf",
    aliases: &["riscv32-none-elf"],
    architecture: &ARCHITECTURE,
    system: &crate::BARE,
    data_model: &DataModel::ILP32,
};

pub(crate) static RV64: Target = Target {
    triple: "riscv64-unknown-elf",
    aliases: &["riscv64-none-elf"],
    architecture: &ARCHITECTURE,
    system: &crate::BARE,
    data_model: &DataModel::LP64,
};

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(architecture: &str, abi: Option<&str>) -> String {
        let choices = Choices {
            architecture: Some(architecture.into()),
            abi: abi.map(Into::into),
            ..Choices::default()
        };
        RV64.processor(&choices).map_or_else(
            |message| message,
            |processor| {
                let features = Features::from_bits_retain(processor.features);
                format!(
                    "{} {} {}",
                    processor.target.triple,
                    features.architecture_string(),
                    features.abi_name()
                )
            },
        )
    }

    #[test]
    fn options_resolve_or_name_their_fault() {
        for (architecture, abi, expected) in [
            ("rv32imac", None, "riscv32-unknown-elf rv32i2p0_m2p0_a2p1_c2p0 ilp32"),
            ("rv32ec", None, "riscv32-unknown-elf rv32e1p9_c2p0 ilp32e"),
            ("rv32i2p1_m2p0_zmmul1p0", None, "riscv32-unknown-elf rv32i2p1_m2p0 ilp32"),
            (
                "rv64g",
                Some("lp64f"),
                "riscv64-unknown-elf rv64i2p1_m2p0_a2p1_f2p2_d2p2_zicsr2p0_zifencei2p0 lp64f",
            ),
            (
                "rv32imac_zfh",
                None,
                "invalid option '-march=rv32imac_zfh': the extension 'zfh' is not supported",
            ),
            ("rv32i_zbs_zba", None, "riscv32-unknown-elf rv32i2p0_zba1p0_zbs1p0 ilp32"),
            ("rv32imafc", Some("ilp32d"), "'-mabi=ilp32d' needs the D extension in '-march'"),
            ("rv32i", Some("lp64"), "'-mabi=lp64' needs an rv64 architecture in '-march'"),
        ] {
            assert_eq!(describe(architecture, abi), expected);
        }
    }
}
