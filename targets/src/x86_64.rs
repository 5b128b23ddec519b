//! The x86-64 targets, which follow the System V ABI everywhere but on Windows.

use alloc::string::String;

use embcc_base::FloatFormat;

use crate::{
    Architecture, Choices, DataModel, IntegerRank, Processor, ScalarLayout, Target, VaList, VaListMember,
};

static ARCHITECTURE: Architecture = Architecture {
    name: "x86_64",
    elf_machine: 62,
    embx_machine: Some(1),
    files: crate::FileConventions {
        title: "x86-64",
        format_names: &[("elf64-x86-64", true)],
        machine_names: &[(&["i386:x86-64", "x86-64"], "elf64-x86-64")],
        usual_styles: &["att", "suffix", "x86-64"],
        describe: |_| "i386:x86-64".into(),
        macho: Some(crate::MachONumbers { processor: (0x0100_0007, 3), address: 0, subtractor: 5 }),
        coff: Some(crate::CoffNumbers {
            machine: 0x8664,
            addr64: 1,
            addr32: 2,
            addr32nb: 3,
            rel32: 4,
            secrel: 11,
        }),
        ..crate::FileConventions::PLAIN
    },
    stack: &crate::stack::x86_64::RULES,
    page_size: 4096,
    optional_extensions: &[
        "abm",
        "adx",
        "aes",
        "amx",
        "arch=",
        "avx",
        "bmi",
        "cl",
        "crc32",
        "cx16",
        "f16c",
        "fma",
        "gfni",
        "lzcnt",
        "mmx",
        "movbe",
        "pclmul",
        "popcnt",
        "prfchw",
        "rdrnd",
        "rdseed",
        "rtm",
        "sha",
        "sse",
        "ssse3",
        "tune=",
        "vaes",
        "vpclmulqdq",
        "xop",
        "xsave",
    ],
    image_base: 0x40_0000,
    macros: &[
        ("__x86_64__", "1"),
        ("__x86_64", "1"),
        ("__amd64__", "1"),
        ("__amd64", "1"),
        ("__GCC_ASM_FLAG_OUTPUTS__", "1"),
    ],
    addends_in_place: false,
    script: crate::ScriptParts::NONE,
    options: &[
        "-march",
        "-mcmodel",
        "-mfloat-abi",
        "-msse",
        "-m80387",
        "-mgeneral-regs-only",
        "-m64",
        "-fPIC",
    ],
    resolve,
};

bitflags::bitflags! {
    /// How code differs from the usual; the bits of [`Processor::features`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        /// No vector register is touched.
        const NO_SSE = 1;
        /// No x87 register is touched.
        const NO_X87 = 1 << 1;
        /// The program lies in the last 2 GiB of the address space.
        const KERNEL = 1 << 2;
        /// It may lie anywhere, so no instruction holds an address.
        const POSITION_INDEPENDENT = 1 << 3;
        /// It follows Microsoft's calling convention and rules for frames.
        const WINDOWS = 1 << 4;
        /// It follows Apple's variant of the calling convention.
        const APPLE = 1 << 5;
    }
}

fn resolve(target: &'static Target, choices: &Choices) -> Result<Processor, String> {
    // Code for the first level runs on every other, and does not depend on the host.
    let levels = ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "native"];
    target.allow_only("-march", choices.architecture.as_deref(), &levels)?;
    target.allow_only("-mcmodel", choices.code_model.as_deref(), &["small", "kernel"])?;
    target.allow_only("-mfloat-abi", choices.float_abi.as_deref(), &["hard", "soft"])?;
    let mut features = Features::empty();
    let is_off = |unit: Option<bool>| unit.map_or(choices.general_registers_only, |is_on| !is_on);
    features.set(Features::NO_SSE, is_off(choices.sse));
    features.set(Features::NO_X87, is_off(choices.x87) || choices.float_abi.as_deref() == Some("soft"));
    features.set(Features::KERNEL, choices.code_model.as_deref() == Some("kernel"));
    features.set(Features::POSITION_INDEPENDENT, choices.independence.is_some() || !target.can_link());
    features.set(Features::APPLE, target.system.object_format == crate::ObjectFormat::MachO);
    features.set(Features::WINDOWS, target.system.object_format == crate::ObjectFormat::Coff);
    if features.contains(Features::KERNEL | Features::POSITION_INDEPENDENT) {
        return Err("'-mcmodel=kernel' fixes where code lies, so it cannot be position-independent".into());
    }
    let model =
        if features.contains(Features::KERNEL) { "__code_model_kernel__" } else { "__code_model_small__" };
    Ok(Processor {
        features: features.bits(),
        macros: [(model, "1".into())].into(),
        forbidden_registers: features.contains(Features::NO_SSE).then_some("%xmm"),
        ..Processor::plain(target)
    })
}

const SYSTEM_V: DataModel = DataModel {
    char_is_signed: true,
    long_double: (ScalarLayout::natural(16), FloatFormat::Extended80),
    fast_ranks: [IntegerRank::Char, IntegerRank::Long, IntegerRank::Long],
    large_array_alignment: 16,
    va_list: VaList::Record {
        tag: "__va_list_tag",
        members: &[
            ("gp_offset", VaListMember::Unsigned),
            ("fp_offset", VaListMember::Unsigned),
            ("overflow_arg_area", VaListMember::Pointer),
            ("reg_save_area", VaListMember::Pointer),
        ],
        is_array: true,
    },
    ..DataModel::LP64
};

pub(crate) static LINUX: Target = Target {
    triple: "x86_64-linux-gnu",
    aliases: &["x86_64-linux", "x86_64-unknown-linux-gnu", "x86_64-pc-linux-gnu"],
    architecture: &ARCHITECTURE,
    system: &crate::LINUX,
    data_model: &SYSTEM_V,
};

pub(crate) static EMBLINK: Target = Target {
    triple: "x86_64-emblink",
    aliases: &["x86_64-unknown-emblink"],
    architecture: &ARCHITECTURE,
    system: &crate::EMBLINK,
    data_model: &SYSTEM_V,
};

pub(crate) static BARE: Target = Target {
    triple: "x86_64-elf",
    aliases: &["x86_64-none-elf", "x86_64-unknown-elf"],
    architecture: &ARCHITECTURE,
    system: &crate::BARE,
    data_model: &SYSTEM_V,
};

pub(crate) static DARWIN: Target = Target {
    triple: "x86_64-apple-darwin",
    aliases: &["x86_64-apple-macos", "x86_64-apple-macosx"],
    architecture: &ARCHITECTURE,
    system: &crate::DARWIN,
    data_model: &SYSTEM_V.on_darwin(),
};

pub(crate) static WINDOWS: Target = Target {
    triple: "x86_64-windows-gnu",
    aliases: &["x86_64-w64-mingw32", "x86_64-pc-windows-gnu", "x86_64-w64-windows-gnu"],
    architecture: &ARCHITECTURE,
    system: &crate::WINDOWS,
    data_model: &SYSTEM_V.on_windows(),
};
