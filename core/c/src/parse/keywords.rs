//! Which names are keywords in the chosen dialect.
//!
//! They are interned before any source is read, so a short table indexed by name covers them all.

use alloc::vec::Vec;

use embcc_base::{Interner, Name};
use embcc_pp::Standard;

macro_rules! keywords {
    ($($keyword:ident $($spelling:literal)*,)*) => {
        /// A keyword, whatever its spelling; `None` for any other token.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Keyword { None, $($keyword),* }

        /// The spellings that exist in every dialect.
        const EVERYWHERE: &[(Keyword, &str)] = &[$($((Keyword::$keyword, $spelling),)*)*];
    };
}

keywords! {
    Alignof "_Alignof" "__alignof" "__alignof__", Asm "__asm" "__asm__", Break "break", Case "case",
    Continue "continue", Default "default", Do "do", Else "else", Extension "__extension__", False, For "for",
    FunctionName "__func__" "__FUNCTION__" "__PRETTY_FUNCTION__", Generic "_Generic", Goto "goto", If "if",
    Imaginary "__imag" "__imag__", Label "__label__", Nullptr, Real "__real" "__real__", Return "return",
    Sizeof "sizeof", Switch "switch", True, While "while",

    // These start a declaration,
    Auto "auto", Constexpr, Extern "extern", Inline "__inline" "__inline__", Noreturn "_Noreturn", Register "register",
    Static "static", StaticAssert "_Static_assert", ThreadLocal "_Thread_local" "__thread", Typedef "typedef",

    // and these a type name as well.
    Alignas "_Alignas", Atomic "_Atomic", Attribute "__attribute" "__attribute__", AutoType "__auto_type",
    BitInt "_BitInt", Bool "_Bool", Char "char", Complex "_Complex" "__complex" "__complex__",
    Const "const" "__const" "__const__", Double "double", Enum "enum", Flash, Float "float",
    Float16 "_Float16", Float32 "_Float32", Float32x "_Float32x", Float64 "_Float64", Float64x "_Float64x",
    Float128 "_Float128" "__float128", Fp16 "__fp16", BFloat16 "__bf16", Int "int", Int128 "__int128", Long "long",
    Restrict "__restrict" "__restrict__", Short "short", Signed "signed" "__signed" "__signed__",
    Struct "struct", Typeof "__typeof" "__typeof__", TypeofUnqualified "__typeof_unqual" "__typeof_unqual__",
    Union "union", Unsigned "unsigned", UnsupportedType "_Decimal32" "_Decimal64" "_Decimal128" "_Imaginary",
    VaList "__builtin_va_list", Void "void", Volatile "volatile" "__volatile" "__volatile__",
}

impl Keyword {
    pub fn starts_declaration(self) -> bool {
        self >= Self::Auto
    }

    /// Whether it can follow the `(` of a cast or compound literal.
    pub fn starts_literal_type(self) -> bool {
        self.starts_declaration() && self != Self::StaticAssert
    }

    pub fn is_type_specifier(self) -> bool {
        use Keyword::*;
        self.starts_type_name()
            && !matches!(self, Alignas | Atomic | Attribute | Const | Flash | Restrict | Volatile)
    }

    pub fn starts_type_name(self) -> bool {
        self >= Self::Alignas
    }
}

/// Spellings that a program may otherwise use as names: the first standard with each, and whether GNU C has it.
const BY_DIALECT: &[(Keyword, &str, Option<Standard>, bool)] = &[
    (Keyword::Asm, "asm", None, true),
    (Keyword::Inline, "inline", Some(Standard::C99), true),
    (Keyword::Restrict, "restrict", Some(Standard::C99), false),
    (Keyword::Typeof, "typeof", Some(Standard::C23), true),
    (Keyword::Alignas, "alignas", Some(Standard::C23), false),
    (Keyword::Alignof, "alignof", Some(Standard::C23), false),
    (Keyword::Bool, "bool", Some(Standard::C23), false),
    (Keyword::Constexpr, "constexpr", Some(Standard::C23), false),
    (Keyword::False, "false", Some(Standard::C23), false),
    (Keyword::Nullptr, "nullptr", Some(Standard::C23), false),
    (Keyword::StaticAssert, "static_assert", Some(Standard::C23), false),
    (Keyword::ThreadLocal, "thread_local", Some(Standard::C23), false),
    (Keyword::True, "true", Some(Standard::C23), false),
    (Keyword::TypeofUnqualified, "typeof_unqual", Some(Standard::C23), false),
];

/// Those of a machine whose code has an address space of its own. Elsewhere linker scripts use such names.
#[rustfmt::skip]
const OF_FLASH: &[(Keyword, &str)] = {
    use Keyword::{Flash, UnsupportedType as Refused};
    &[
        (Flash, "__flash"), (Refused, "__flash1"), (Refused, "__flash2"), (Refused, "__flash3"), (Refused, "__memx"),
        (Refused, "__int24"), (Refused, "__uint24"),
    ]
};

pub(super) struct Keywords(Vec<Keyword>);

impl Keywords {
    pub fn new(names: &mut Interner, standard: Standard, strict: bool, has_flash: bool) -> Self {
        let in_dialect = BY_DIALECT.iter().filter_map(|&(keyword, spelling, since, is_gnu)| {
            (since.is_some_and(|since| standard >= since) || (is_gnu && !strict))
                .then_some((keyword, spelling))
        });
        let mut table = Vec::new();
        for (keyword, spelling) in
            EVERYWHERE.iter().copied().chain(in_dialect).chain(OF_FLASH.iter().copied().filter(|_| has_flash))
        {
            let index = names.intern(spelling.as_bytes()).as_u32() as usize;
            table.resize(table.len().max(index + 1), Keyword::None);
            table[index] = keyword;
        }
        Self(table)
    }

    #[inline]
    pub fn get(&self, name: Name) -> Keyword {
        self.0.get(name.as_u32() as usize).copied().unwrap_or(Keyword::None)
    }
}
