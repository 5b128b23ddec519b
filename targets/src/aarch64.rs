//! The AArch64 targets, which follow AAPCS64.
//!
//! `-march`, `-mcpu` and the directives of assembly name processors in the same words, which are read here.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::{Architecture, Choices, DataModel, IntegerRank, Processor, Target, VaList, VaListMember};

static ARCHITECTURE: Architecture = Architecture {
    name: "aarch64",
    elf_machine: 183,
    embx_machine: None,
    files: crate::FileConventions {
        title: "AArch64",
        format_names: &[("elf64-littleaarch64", true)],
        machine_names: &[(&["aarch64"], "elf64-littleaarch64")],
        describe: |_| "aarch64".into(),
        flag_words: Some(&[]),
        has_mapping_symbols: true,
        macho: Some(crate::MachONumbers { processor: (0x0100_000c, 0), address: 0, subtractor: 1 }),
        ..crate::FileConventions::PLAIN
    },
    stack: &crate::stack::aarch64::RULES,
    // Linux may run with pages of 4, 16 or 64 KiB.
    page_size: 64 << 10,
    optional_extensions: &[
        "aes", "arch=", "bf16", "cpu=", "crc", "crypto", "dotprod", "fp16", "i8mm", "lse", "rcpc", "sha",
        "simd", "sm4", "sve", "tune=",
    ],
    image_base: 0x40_0000,
    macros: &[
        ("__aarch64__", "1"),
        ("__AARCH64EL__", "1"),
        ("__AARCH64_CMODEL_SMALL__", "1"),
        ("__ARM_64BIT_STATE", "1"),
        ("__ARM_ARCH_8A", "1"),
        ("__ARM_ARCH_ISA_A64", "1"),
        ("__ARM_ARCH_PROFILE", "65"),
        ("__ARM_ALIGN_MAX_STACK_PWR", "16"),
        ("__ARM_FEATURE_CLZ", "1"),
        ("__ARM_FEATURE_IDIV", "1"),
        ("__ARM_PCS_AAPCS64", "1"),
        ("__GCC_ASM_FLAG_OUTPUTS__", "1"),
    ],
    addends_in_place: false,
    script: crate::ScriptParts { stack_user: Some("__start_program"), ..crate::ScriptParts::NONE },
    options: &["-mcpu", "-march", "-mabi", "-mcmodel", "-munaligned-access", "-mgeneral-regs-only", "-fPIC"],
    resolve,
};

bitflags::bitflags! {
    /// How a processor and its code differ from plain Armv8.0-A; the bits of [`Processor::features`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        /// Atomic instructions that need no loop.
        const LSE = 1;
        /// The CRC-32 instructions.
        const CRC = 1 << 1;
        /// Loads that acquire more weakly.
        const RCPC = 1 << 2;
        /// Compiled code touches no floating-point register.
        const GENERAL_REGISTERS_ONLY = 1 << 3;
        /// Every access is aligned, as it must be while the MMU is off.
        const STRICT_ALIGN = 1 << 4;
        /// Apple's calling convention, and its spelling of addresses.
        const APPLE = 1 << 5;

        /// The flags that the name of a processor decides.
        const INSTRUCTION_SET = 7;
    }
}

/// Each extension that changes what is assembled, with the minor version of Armv8 that always has it.
pub const EXTENSIONS: [(&str, Features, u8); 3] =
    [("lse", Features::LSE, 1), ("crc", Features::CRC, 1), ("rcpc", Features::RCPC, 3)];

/// Extensions that a processor may be said to have, although no instruction of theirs is known here.
const UNUSED_EXTENSIONS: &str = "simd crypto aes sha2 sha3 sm4 fp16 fp16fml rdma dotprod sve sve2 i8mm bf16 memtag \
    rng sb ssbs predres profile flagm pauth ls64 mops";

/// Processors by the minor version of Armv8 that they follow; 9.0 counts as 8.5. All have CRC-32.
const PROCESSORS: [(u8, &str); 3] = [
    (0, "cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73"),
    (2, "cortex-a55 cortex-a75 cortex-a76 cortex-a77 cortex-a78 cortex-x1 neoverse-e1 neoverse-n1"),
    (4, "cortex-a510 cortex-a710 cortex-x2 neoverse-n2 neoverse-v1 neoverse-v2 apple-m1 apple-m2"),
];

impl Features {
    /// Reads the name of an architecture or a processor with its extensions, such as `armv8-a+lse`.
    pub fn named(text: &str) -> Result<Self, String> {
        let mut parts = text.split('+');
        let name = parts.next().unwrap_or(text);
        let is_listed = |names: &str| names.split(' ').any(|known| known == name);
        let of_processor = PROCESSORS.iter().find(|(_, names)| is_listed(names));
        let (minor, own) = match name.strip_prefix("armv").and_then(|rest| rest.strip_suffix("-a")) {
            Some("8") => (0, Self::empty()),
            Some(version) if let [b'8', b'.', minor @ b'1'..=b'9'] = version.as_bytes() => {
                (minor - b'0', Self::empty())
            }
            Some("9" | "9.1" | "9.2" | "9.3" | "9.4") => (5, Self::empty()),
            _ if name == "generic" => (0, Self::empty()),
            // Every listed processor of Armv8.2 but the first has the later loads.
            _ if let Some(&(minor, _)) = of_processor => {
                (minor + u8::from(minor == 2 && name != "cortex-a75"), Self::CRC)
            }
            _ => return Err(format!("'{name}' is not a known AArch64 architecture or processor")),
        };
        let implied = EXTENSIONS.iter().filter(|extension| extension.2 <= minor).map(|extension| extension.1);
        parts.try_fold(own | implied.collect(), Self::with_extension)
    }

    /// These with the extension `name`, or without it if the name starts with `no`.
    pub fn with_extension(mut self, name: &str) -> Result<Self, String> {
        let (stem, is_on) = name.strip_prefix("no").map_or((name, true), |stem| (stem, false));
        match EXTENSIONS.iter().find(|extension| extension.0 == stem) {
            Some(extension) => self.set(extension.1, is_on),
            None if stem == "fp" => self.set(Self::GENERAL_REGISTERS_ONLY, !is_on),
            None if UNUSED_EXTENSIONS.split_whitespace().any(|known| known == stem) => {}
            None => return Err(format!("'{name}' is not a known AArch64 extension")),
        }
        Ok(self)
    }
}

fn resolve(target: &'static Target, choices: &Choices) -> Result<Processor, String> {
    target.allow_only("-mabi", choices.abi.as_deref(), &["lp64"])?;
    target.allow_only("-mcmodel", choices.code_model.as_deref(), &["small"])?;
    let of_cpu = choices.cpu.as_deref().map(Features::named).transpose()?;
    let mut features =
        choices.architecture.as_deref().map(Features::named).transpose()?.or(of_cpu).unwrap_or_default();
    if choices.general_registers_only {
        features |= Features::GENERAL_REGISTERS_ONLY;
    }
    features.set(Features::STRICT_ALIGN, choices.unaligned_access == Some(false));
    features.set(Features::APPLE, target.system.object_format == crate::ObjectFormat::MachO);
    let has_floats = !features.contains(Features::GENERAL_REGISTERS_ONLY);
    let conditional = [
        ("__ARM_ARCH", 8, true),
        ("__ARM_SIZEOF_WCHAR_T", if choices.short_wchar { 2 } else { 4 }, true),
        ("__ARM_SIZEOF_MINIMAL_ENUM", if choices.short_enums == Some(true) { 1 } else { 4 }, true),
        ("__arm64__", 1, features.contains(Features::APPLE)),
        ("__arm64", 1, features.contains(Features::APPLE)),
        ("__ARM_FP", 14, has_floats),
        ("__ARM_FP16_FORMAT_IEEE", 1, has_floats),
        ("__ARM_FP16_ARGS", 1, has_floats),
        ("__ARM_FEATURE_FMA", 1, has_floats),
        ("__ARM_FEATURE_UNALIGNED", 1, !features.contains(Features::STRICT_ALIGN)),
        ("__ARM_FEATURE_ATOMICS", 1, features.contains(Features::LSE)),
        ("__ARM_FEATURE_CRC32", 1, features.contains(Features::CRC)),
    ];
    let macros: Vec<_> = conditional
        .iter()
        .filter(|entry| entry.2)
        .map(|(name, value, _)| (*name, value.to_string()))
        .collect();
    Ok(Processor { features: features.bits(), macros, ..Processor::plain(target) })
}

const AAPCS64: DataModel = DataModel {
    fast_ranks: [IntegerRank::Char, IntegerRank::Long, IntegerRank::Long],
    wchar_is_signed: false,
    bit_ints_use_int128: true,
    unnamed_bit_fields_align: true,
    largest_vector_alignment: 16,
    va_list: VaList::Record {
        tag: "__va_list",
        members: &[
            ("__stack", VaListMember::Pointer),
            ("__gr_top", VaListMember::Pointer),
            ("__vr_top", VaListMember::Pointer),
            ("__gr_offs", VaListMember::Signed),
            ("__vr_offs", VaListMember::Signed),
        ],
        is_array: false,
    },
    ..DataModel::LP64
};

pub(crate) static LINUX: Target = Target {
    triple: "aarch64-linux-gnu",
    aliases: &["aarch64-linux", "aarch64-unknown-linux-gnu"],
    architecture: &ARCHITECTURE,
    system: &crate::LINUX,
    data_model: &AAPCS64,
};

/// The system's loader of EMBX takes only x86-64.
pub(crate) static EMBLINK: Target = Target {
    triple: "aarch64-emblink",
    aliases: &["aarch64-unknown-emblink"],
    architecture: &ARCHITECTURE,
    system: &crate::System { executable_format: crate::ExecutableFormat::Elf, ..crate::EMBLINK },
    data_model: &AAPCS64,
};

/// AArch64 without a system.
pub static BARE: Target = Target {
    triple: "aarch64-elf",
    aliases: &["aarch64-none-elf", "aarch64-unknown-elf", "aarch64-unknown-none-elf"],
    architecture: &ARCHITECTURE,
    system: &crate::BARE,
    data_model: &AAPCS64,
};

pub(crate) static DARWIN: Target = Target {
    triple: "aarch64-apple-darwin",
    aliases: &[
        "arm64-apple-darwin",
        "arm64-apple-macos",
        "arm64-apple-macosx",
        "aarch64-apple-macos",
        "aarch64-apple-macosx",
    ],
    architecture: &ARCHITECTURE,
    system: &crate::DARWIN,
    data_model: &AAPCS64.on_apple_silicon(),
};
