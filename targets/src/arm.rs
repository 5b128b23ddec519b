//! Arm's M-profile processors, with the ABI of `arm-none-eabi-gcc`.
//!
//! A name from `-mcpu`, `-march` or `-mfpu` is a set of [`Features`]. Everything else, from the triple to the
//! predefined macros, follows from those.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use embcc_base::FloatFormat;

use crate::{Architecture, Choices, DataModel, Processor, ScalarLayout, Target, VaList, VaListMember};

bitflags::bitflags! {
    /// What a processor has beyond ARMv6-M, and how its code passes floating-point values.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        /// What ARMv7-M and ARMv8-M Baseline share: `movw`, `movt`, `cbz`, `b.w`, division and exclusives.
        const BASELINE = 1;
        /// All of Thumb-2: ARMv7-M and ARMv8-M Mainline.
        const THUMB2 = 1 << 1;
        /// Saturating, packed and halfword arithmetic.
        const DSP = 1 << 2;
        /// ARMv8-M: acquire and release, stack limits and TrustZone's instructions.
        const V8 = 1 << 3;
        /// Single-precision floating point. Never set under `-mfloat-abi=soft`.
        const SINGLE = 1 << 4;
        /// Double-precision arithmetic.
        const DOUBLE = 1 << 5;
        /// `vsel`, `vrint`, `vmaxnm` and conversions with a stated rounding.
        const FPV5 = 1 << 6;
        /// Floating-point arguments and results go in floating-point registers.
        const HARD_FLOAT = 1 << 7;
        /// Words and halfwords may be loaded and stored at any address.
        const UNALIGNED = 1 << 8;
        /// `-mcmse`: the code runs in TrustZone's secure state.
        const SECURE = 1 << 9;
        /// `-fno-short-enums`.
        const WIDE_ENUMS = 1 << 10;
        /// `-fshort-wchar`.
        const SHORT_WCHAR = 1 << 20;
    }
}

const V6M: Features = Features::empty();
const V7M: Features = Features::BASELINE.union(Features::THUMB2);
const V7EM: Features = V7M.union(Features::DSP);
const V8M_BASELINE: Features = Features::BASELINE.union(Features::V8);
const V8M_MAINLINE: Features = V7M.union(Features::V8);
const FPV4_SINGLE: Features = Features::SINGLE;
const FPV5_SINGLE: Features = Features::SINGLE.union(Features::FPV5);
const FPV5_DOUBLE: Features = FPV5_SINGLE.union(Features::DOUBLE);

type Names = &'static [(&'static str, Features)];

/// The first name of each is the one written.
const ARCHITECTURES: Names = &[
    ("armv6s-m", V6M),
    ("armv6-m", V6M),
    ("armv7-m", V7M),
    ("armv7e-m", V7EM),
    ("armv8-m.base", V8M_BASELINE),
    ("armv8-m.main", V8M_MAINLINE),
];

/// Each with the floating-point unit that `-mfpu=auto` means.
const CPUS: Names = &[
    ("cortex-m0", V6M),
    ("cortex-m0plus", V6M),
    ("cortex-m1", V6M),
    ("cortex-m3", V7M),
    ("cortex-m4", V7EM.union(FPV4_SINGLE)),
    ("cortex-m7", V7EM.union(FPV5_DOUBLE)),
    ("cortex-m23", V8M_BASELINE),
    ("cortex-m33", V8M_MAINLINE.union(Features::DSP).union(FPV5_SINGLE)),
    ("cortex-m35p", V8M_MAINLINE.union(Features::DSP).union(FPV5_SINGLE)),
];

const FPUS: Names = &[
    ("softvfp", Features::empty()),
    ("fpv4-sp-d16", FPV4_SINGLE),
    ("fpv5-sp-d16", FPV5_SINGLE),
    ("fpv5-d16", FPV5_DOUBLE),
];

fn look_up(names: Names, what: &str, name: &str) -> Result<Features, String> {
    names.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
        let known: Vec<_> = names.iter().map(|entry| entry.0).collect();
        format!("the {what} '{name}' is not supported; the choices are {}", known.join(", "))
    })
}

impl Features {
    /// The flags that a floating-point unit decides.
    pub const FLOATING_POINT: Self = FPV5_DOUBLE;
    /// The flags that an architecture decides.
    pub const INTEGER: Self = V8M_MAINLINE.union(Self::DSP);

    /// Those of a processor such as `cortex-m33+nodsp`.
    pub fn of_cpu(name: &str) -> Result<Self, String> {
        Self::of_extended(CPUS, "processor", &name.replace(".small-multiply", ""))
    }

    /// Those of an architecture such as `armv7e-m+fp`.
    pub fn of_architecture(name: &str) -> Result<Self, String> {
        Self::of_extended(ARCHITECTURES, "architecture", name)
    }

    /// Those of a floating-point unit such as `fpv4-sp-d16`.
    pub fn of_fpu(name: &str) -> Result<Self, String> {
        look_up(FPUS, "floating-point unit", name)
    }

    fn of_extended(names: Names, what: &str, name: &str) -> Result<Self, String> {
        let mut parts = name.split('+');
        let base = look_up(names, what, parts.next().unwrap_or_default())?;
        parts.try_fold(base, Self::with_extension)
    }

    /// These with an extension such as `dsp` or `nofp`.
    pub fn with_extension(self, name: &str) -> Result<Self, String> {
        let (is_v8, may_have_fpu) = (self.contains(Self::V8), self.may_have_fpu());
        Ok(match name {
            "dsp" if self.contains(V8M_MAINLINE) => self | Self::DSP,
            "nodsp" if self.contains(V8M_MAINLINE) => self - Self::DSP,
            "fp" if may_have_fpu => self | if is_v8 { FPV5_SINGLE } else { FPV4_SINGLE },
            "fpv5" if may_have_fpu => self | FPV5_SINGLE,
            "fp.dp" if may_have_fpu => self | FPV5_DOUBLE,
            "nofp.dp" if may_have_fpu => self - Self::DOUBLE,
            "nofp" => self - Self::FLOATING_POINT,
            _ => return Err(format!("{} has no extension '{name}'", self.architecture_name())),
        })
    }

    fn may_have_fpu(self) -> bool {
        self.contains(V7EM) || self.contains(V8M_MAINLINE)
    }

    /// The name of the architecture, without extensions.
    pub fn architecture_name(self) -> &'static str {
        let base = self & if self.contains(Self::V8) { V8M_MAINLINE } else { V7EM };
        ARCHITECTURES.iter().find(|entry| entry.1 == base).unwrap_or(&ARCHITECTURES[0]).0
    }

    /// The name of the floating-point unit.
    pub fn fpu_name(self) -> &'static str {
        FPUS.iter().find(|entry| entry.1 == self & Self::FLOATING_POINT).unwrap_or(&FPUS[0]).0
    }
}

/// `EF_ARM_EABI_VER5`.
const ELF_FLAGS: u32 = 0x0500_0000;

/// The instruction set and the passing of floating-point values, from the options or else from the triple.
fn chosen_instructions(target: &Target, choices: &Choices) -> Result<Features, String> {
    let read = |option: &str, name: Option<&str>, meaning: fn(&str) -> Result<Features, String>| {
        name.map(|name| meaning(name).map_err(|why| format!("'{option}={name}': {why}"))).transpose()
    };
    let cpu = read("-mcpu", choices.cpu.as_deref(), Features::of_cpu)?;
    let architecture = read("-march", choices.architecture.as_deref(), Features::of_architecture)?;
    let fpu = read("-mfpu", choices.fpu.as_deref().filter(|name| *name != "auto"), Features::of_fpu)?;
    let default = TRIPLES.iter().find(|entry| entry.0.triple == target.triple).map_or(V7M, |entry| entry.1);
    let mut features = match (cpu, architecture) {
        (Some(cpu), Some(architecture)) if cpu.architecture_name() != architecture.architecture_name() => {
            return Err(format!(
                "-mcpu names an {} processor, but -march says otherwise",
                cpu.architecture_name()
            ));
        }
        (Some(cpu), Some(architecture)) => cpu | architecture,
        (cpu, architecture) => cpu.or(architecture).unwrap_or(default - Features::HARD_FLOAT),
    };
    if let Some(fpu) = fpu {
        features = (features - Features::FLOATING_POINT) | fpu;
    }
    let default_abi = if default.contains(Features::HARD_FLOAT) { "hard" } else { "soft" };
    match choices.float_abi.as_deref().unwrap_or(default_abi) {
        "soft" => features -= Features::FLOATING_POINT,
        "softfp" => {}
        "hard" if features.contains(Features::SINGLE) => features |= Features::HARD_FLOAT,
        "hard" => {
            return Err("'-mfloat-abi=hard' needs a floating-point unit, and this processor has none".into());
        }
        other => {
            return Err(format!(
                "'-mfloat-abi={other}' is not supported; the choices are soft, softfp, hard"
            ));
        }
    }
    Ok(features)
}

fn resolve(target: &'static Target, choices: &Choices) -> Result<Processor, String> {
    if choices.thumb == Some(false) {
        return Err("'-marm' is not supported: M-profile processors run only Thumb code".into());
    }
    if let Some(abi) = choices.abi.as_deref().filter(|abi| *abi != "aapcs") {
        return Err(format!("'-mabi={abi}' is not supported; the one choice is aapcs"));
    }
    let mut features = chosen_instructions(target, choices)?;
    if choices.general_registers_only && features.contains(Features::SINGLE) {
        return Err("'-mgeneral-regs-only' is supported only with '-mfloat-abi=soft'".into());
    }
    let name = features.architecture_name();
    if features.contains(Features::SINGLE) && !features.may_have_fpu() {
        return Err(format!("'-mfpu={}': {name} has no floating-point unit", features.fpu_name()));
    }
    if choices.cmse && !features.contains(Features::V8) {
        return Err(format!("'-mcmse' needs ARMv8-M, and {name} has no TrustZone"));
    }
    features.set(Features::SHORT_WCHAR, choices.short_wchar);
    features.set(Features::WIDE_ENUMS, choices.short_enums == Some(false));
    features.set(Features::SECURE, choices.cmse);
    features.set(
        Features::UNALIGNED,
        features.contains(Features::THUMB2) && choices.unaligned_access != Some(false),
    );

    let is_hard = |features: Features| features.contains(Features::HARD_FLOAT);
    let same = TRIPLES
        .iter()
        .find(|entry| entry.1.architecture_name() == name && is_hard(entry.1) == is_hard(features));
    let mut processor = Processor::plain(same.map_or(target, |entry| entry.0));
    (processor.features, processor.elf_flags, processor.macros) =
        (features.bits(), ELF_FLAGS, macros(features));
    Ok(processor)
}

fn macros(features: Features) -> Vec<(&'static str, String)> {
    let has = |wanted| features.contains(wanted);
    let (version, name) = match features.architecture_name() {
        "armv7-m" => (7, "__ARM_ARCH_7M__"),
        "armv7e-m" => (7, "__ARM_ARCH_7EM__"),
        "armv8-m.base" => (8, "__ARM_ARCH_8M_BASE__"),
        "armv8-m.main" => (8, "__ARM_ARCH_8M_MAIN__"),
        _ => (6, "__ARM_ARCH_6M__"),
    };
    let conditional = [
        (V6M, name, 1),
        (V6M, "__ARM_ARCH", version),
        (V6M, "__ARM_ARCH_ISA_THUMB", if has(Features::THUMB2) { 2 } else { 1 }),
        (V6M, if has(Features::HARD_FLOAT) { "__ARM_PCS_VFP" } else { "__ARM_PCS" }, 1),
        (V6M, "__ARM_SIZEOF_WCHAR_T", if has(Features::SHORT_WCHAR) { 2 } else { 4 }),
        (V6M, "__ARM_SIZEOF_MINIMAL_ENUM", if has(Features::WIDE_ENUMS) { 4 } else { 1 }),
        (Features::BASELINE, "__ARM_ARCH_EXT_IDIV__", 1),
        (Features::BASELINE, "__ARM_FEATURE_IDIV", 1),
        (Features::BASELINE, "__ARM_FEATURE_LDREX", 7),
        (Features::THUMB2, "__thumb2__", 1),
        (Features::THUMB2, "__GCC_ASM_FLAG_OUTPUTS__", 1),
        (Features::THUMB2, "__ARM_32BIT_STATE", 1),
        (Features::THUMB2, "__ARM_ASM_SYNTAX_UNIFIED__", 1),
        (Features::THUMB2, "__ARM_FEATURE_CLZ", 1),
        (Features::THUMB2, "__ARM_FEATURE_COPROC", 15),
        (Features::THUMB2, "__ARM_FEATURE_QBIT", 1),
        (Features::THUMB2, "__ARM_FEATURE_SAT", 1),
        (Features::UNALIGNED, "__ARM_FEATURE_UNALIGNED", 1),
        (Features::DSP, "__ARM_FEATURE_DSP", 1),
        (Features::DSP, "__ARM_FEATURE_SIMD32", 1),
        (Features::V8, "__ARM_FEATURE_CMSE", if has(Features::SECURE) { 3 } else { 1 }),
        (Features::SINGLE, "__ARM_FEATURE_FMA", 1),
        (Features::SINGLE, "__ARM_FP", if has(Features::DOUBLE) { 14 } else { 4 }),
    ];
    let defined = conditional.into_iter().filter(|entry| has(entry.0)).map(|entry| (entry.1, entry.2));
    let soft = (!has(Features::SINGLE)).then_some(("__SOFTFP__", 1));
    defined.chain(soft).map(|(name, value): (_, u8)| (name, value.to_string())).collect()
}

fn describe_file(file: &crate::FileTraits) -> String {
    const TAG_CPU_ARCH: u64 = 6;
    const VERSIONS: &str = "3m 4 4t 5t 5te 5tej 6 6kz 6t2 6k 7 6-m 6s-m 7e-m 8-a 8-r 8-m.base 8-m.main \
        8.1-a 8.2-a 8.3-a 8.1-m.main 9-a";
    let version = (file.attribute)(TAG_CPU_ARCH).and_then(|it| VERSIONS.split(' ').nth(it.try_into().ok()?));
    version.map_or("arm".into(), |version| alloc::format!("armv{version}"))
}

static ARCHITECTURE: Architecture = Architecture {
    name: "arm",
    elf_machine: 40,
    embx_machine: None,
    files: crate::FileConventions {
        title: "Arm",
        format_names: &[("elf32-littlearm", false)],
        machine_names: &[(
            &["arm", "armv6-m", "armv6s-m", "armv7", "armv7e-m", "armv8-m.base", "armv8-m.main"],
            "elf32-littlearm",
        )],
        usual_styles: &["force-thumb", "reg-names-std"],
        describe: describe_file,
        flag_words: Some(&[
            (0xff00_0000, 0x0500_0000, "Version5 EABI"),
            (0x200, 0x200, "soft-float ABI"),
            (0x400, 0x400, "hard-float ABI"),
        ]),
        string_attributes: &[4, 5, 67],
        mode_bits: 1,
        has_mapping_symbols: true,
        ..crate::FileConventions::PLAIN
    },
    stack: &crate::stack::arm::RULES,
    page_size: 4096,
    optional_extensions: &["thumb"],
    image_base: 0x8000,
    macros: &[
        ("__arm__", "1"),
        ("__thumb__", "1"),
        ("__ARMEL__", "1"),
        ("__THUMBEL__", "1"),
        ("__THUMB_INTERWORK__", "1"),
        ("__APCS_32__", "1"),
        ("__VFP_FP__", "1"),
        ("__ARM_EABI__", "1"),
        ("__ARM_ARCH_PROFILE", "77"),
        ("__ARM_FP16_FORMAT_IEEE", "1"),
        ("__ARM_FP16_ARGS", "1"),
    ],
    addends_in_place: true,
    script: crate::ScriptParts {
        gateways: &[(".gnu.sgstubs", "KEEP(*(.gnu.sgstubs*))")],
        gateway_symbols: "PROVIDE(__gateways_start = ADDR(.gnu.sgstubs));
            PROVIDE(__gateways_end = __gateways_start + SIZEOF(.gnu.sgstubs));",
        tables: &[
            (".ARM.extab", "*(.ARM.extab*)"),
            (".ARM.exidx", "PROVIDE(__exidx_start = .); *(.ARM.exidx*) PROVIDE(__exidx_end = .);"),
        ],
        ..crate::ScriptParts::NONE
    },
    options: &[
        "-mcpu",
        "-march",
        "-mabi",
        "-mfpu",
        "-mfloat-abi",
        "-mthumb",
        "-marm",
        "-munaligned-access",
        "-mcmse",
        "-mgeneral-regs-only",
    ],
    resolve,
};

static AAPCS: DataModel = DataModel {
    long_double: (ScalarLayout::natural(8), FloatFormat::Binary64),
    wchar_is_signed: false,
    short_enums: true,
    unnamed_bit_fields_align: true,
    biggest_alignment: 8,
    largest_vector_alignment: 8,
    large_array_alignment: 4,
    va_list: VaList::Record {
        tag: "__va_list",
        members: &[("__ap", VaListMember::Pointer)],
        is_array: false,
    },
    ..DataModel::ILP32
};

const fn target(triple: &'static str, aliases: &'static [&'static str]) -> Target {
    Target { triple, aliases, architecture: &ARCHITECTURE, system: &crate::BARE, data_model: &AAPCS }
}

/// ARMv6-M.
pub static V6: Target = target("thumbv6m-none-eabi", &[]);
/// ARMv7-M.
pub static V7: Target = target("thumbv7m-none-eabi", &["arm-none-eabi"]);
/// ARMv7E-M.
pub static V7E: Target = target("thumbv7em-none-eabi", &[]);
/// ARMv7E-M with hard float.
pub static V7E_HARD: Target = target("thumbv7em-none-eabihf", &[]);
/// ARMv8-M Baseline.
pub static V8_BASE: Target = target("thumbv8m.base-none-eabi", &[]);
/// ARMv8-M Mainline.
pub static V8_MAIN: Target = target("thumbv8m.main-none-eabi", &[]);
/// ARMv8-M Mainline with hard float.
pub static V8_MAIN_HARD: Target = target("thumbv8m.main-none-eabihf", &[]);

/// What each triple means when no option says more.
static TRIPLES: [(&Target, Features); 7] = [
    (&V6, V6M),
    (&V7, V7M),
    (&V7E, V7EM),
    (&V7E_HARD, V7EM.union(FPV4_SINGLE).union(Features::HARD_FLOAT)),
    (&V8_BASE, V8M_BASELINE),
    (&V8_MAIN, V8M_MAINLINE),
    (&V8_MAIN_HARD, V8M_MAINLINE.union(FPV5_SINGLE).union(Features::HARD_FLOAT)),
];
