//! macOS and Windows, for which EmbCC makes objects and the platform's own linker makes programs.

use alloc::format;
use alloc::string::String;

use embcc_base::FloatFormat;

use crate::{
    Choices, DataModel, ExecutableFormat, IntegerRank, ObjectFormat, Processor, ScalarLayout, System, Target,
    VaList,
};

/// macOS.
pub static DARWIN: System = System {
    name: "darwin",
    object_format: ObjectFormat::MachO,
    executable_format: ExecutableFormat::Elf,
    is_bare: false,
    has_unwind_tables: true,
    has_indirect_functions: false,
    macros: &[
        ("__APPLE__", "1"),
        ("__APPLE_CC__", "6000"),
        ("__MACH__", "1"),
        ("__DYNAMIC__", "1"),
        ("__LITTLE_ENDIAN__", "1"),
        ("__NO_MATH_ERRNO__", "1"),
        ("__STDC_NO_THREADS__", "1"),
        ("__USER_LABEL_PREFIX__", "_"),
        ("__WINT_TYPE__", "int"),
        ("__WINT_MAX__", "0x7fffffff"),
        ("__WINT_MIN__", "(-__WINT_MAX__ - 1)"),
    ],
};

/// Windows with MinGW-w64's library.
pub static WINDOWS: System = System {
    name: "windows",
    object_format: ObjectFormat::Coff,
    executable_format: ExecutableFormat::Elf,
    is_bare: false,
    has_unwind_tables: false,
    has_indirect_functions: false,
    macros: &[
        ("_WIN32", "1"),
        ("_WIN64", "1"),
        ("__WIN32", "1"),
        ("__WIN32__", "1"),
        ("__WIN64", "1"),
        ("__WIN64__", "1"),
        ("__WINNT", "1"),
        ("__WINNT__", "1"),
        ("__MINGW32__", "1"),
        ("__MINGW64__", "1"),
        ("__MSVCRT__", "1"),
        ("__SEH__", "1"),
        ("_INTEGRAL_MAX_BITS", "64"),
        ("__WINT_TYPE__", "short unsigned int"),
        ("__WINT_MAX__", "0xffff"),
        ("__WINT_MIN__", "0"),
        ("__WINT_WIDTH__", "16"),
        ("__SIZEOF_WINT_T__", "2"),
        ("__cdecl", "__attribute__((__cdecl__))"),
        ("__fastcall", "__attribute__((__fastcall__))"),
        ("__stdcall", "__attribute__((__stdcall__))"),
        ("__thiscall", "__attribute__((__thiscall__))"),
    ],
};

/// The first version that runs on both of its machines.
const DEFAULT_MACOS: &str = "11.0";

/// A triple that ends in a version, such as `arm64-apple-macos11` or `x86_64-apple-darwin23.1.0`.
pub struct MacosTriple<'a> {
    target: &'static Target,
    version: &'a str,
    /// Whether the version is that of the kernel.
    is_darwin: bool,
}

impl<'a> MacosTriple<'a> {
    /// `None` for any other triple.
    pub fn parse(triple: &'a str) -> Option<Self> {
        let name = triple.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let target =
            Target::named(name).filter(|target| target.system.object_format == ObjectFormat::MachO)?;
        let version = Some(&triple[name.len()..]).filter(|version| !version.is_empty())?;
        Some(Self { target, version, is_darwin: name.ends_with("darwin") })
    }

    /// Chooses the oldest macOS, and gives the target. As with Clang, only a kernel's version yields to an option.
    pub fn apply(&self, choices: &mut Choices) -> &'static Target {
        let kernel = self.version.split('.').next().and_then(|major| major.parse::<u8>().ok());
        match kernel.filter(|_| self.is_darwin) {
            Some(_) if choices.oldest_macos.is_some() => {}
            Some(major @ ..20) => choices.oldest_macos = Some(format!("10.{}", major.saturating_sub(4))),
            Some(major @ 20..25) => choices.oldest_macos = Some(format!("{}", major - 9)),
            // macOS 26 followed 15.
            Some(major) => choices.oldest_macos = Some(format!("{}", u32::from(major) + 1)),
            None => choices.oldest_macos = Some(self.version.into()),
        }
        self.target
    }
}

impl Processor {
    pub(crate) fn choose_macos(&mut self, asked: Option<&str>) -> Result<(), String> {
        if self.target.system.object_format != ObjectFormat::MachO {
            let triple = self.target.triple;
            let refusal = || format!("option '-mmacos-version-min' does not apply to the target '{triple}'");
            return asked.map_or(Ok(()), |_| Err(refusal()));
        }
        let text = asked.unwrap_or(DEFAULT_MACOS);
        let mut parts = text.split('.').map(|part| part.parse::<u8>().ok().filter(|number| *number < 100));
        let version = [(); 3].map(|()| parts.next().unwrap_or(Some(0)));
        let ([Some(major), Some(minor), Some(patch)], None) = (version, parts.next()) else {
            return Err(format!("'{text}' is not a version of macOS, such as {DEFAULT_MACOS}"));
        };
        if (major, minor) < (10, 10) {
            return Err(format!("macOS {text} is not supported; the oldest is 10.10"));
        }
        self.elf_flags = u32::from_be_bytes([0, major, minor, patch]);
        let names =
            ["__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__", "__ENVIRONMENT_OS_VERSION_MIN_REQUIRED__"];
        self.macros.extend(names.map(|name| (name, format!("{major}{minor:02}{patch:02}"))));
        Ok(())
    }
}

/// What MinGW's gcc defines beyond [`WINDOWS`]'s macros, as `-D` would; with whether a strict standard allows it.
pub const WINDOWS_DEFINITIONS: &[(&str, bool)] = &[
    ("__declspec(x)=__attribute__((x))", true),
    // `<windows.h>` needs this one of GCC's builtins for x86.
    ("__builtin_ia32_sfence()=(__extension__({ __asm__ __volatile__(\"sfence\" ::: \"memory\"); }))", true),
    ("WIN32", false),
    ("WIN64", false),
    ("WINNT", false),
    ("_cdecl=__cdecl", false),
    ("_fastcall=__fastcall", false),
    ("_stdcall=__stdcall", false),
    ("_thiscall=__thiscall", false),
];

const EXACT_FAST_TYPES: [IntegerRank; 3] = [IntegerRank::Char, IntegerRank::Short, IntegerRank::Int];

impl DataModel {
    /// A 64-bit model, as Apple changes it on every machine.
    pub const fn on_darwin(self) -> Self {
        Self {
            char_is_signed: true,
            int64_rank: IntegerRank::LongLong,
            fast_ranks: EXACT_FAST_TYPES,
            wchar_is_signed: true,
            unnamed_bit_fields_align: false,
            largest_vector_alignment: 16,
            ..self
        }
    }

    /// The same, as Apple changes it further on its own processors.
    pub const fn on_apple_silicon(self) -> Self {
        let long_double = (ScalarLayout::natural(8), FloatFormat::Binary64);
        Self { long_double, va_list: VaList::Pointer, ..self.on_darwin() }
    }

    /// A 64-bit model, as Windows changes it: LLP64.
    pub const fn on_windows(self) -> Self {
        Self {
            long: ScalarLayout::natural(4),
            size_rank: IntegerRank::LongLong,
            int64_rank: IntegerRank::LongLong,
            fast_ranks: EXACT_FAST_TYPES,
            wchar_rank: IntegerRank::Short,
            wchar_is_signed: false,
            va_list: VaList::Pointer,
            ..self
        }
    }
}
