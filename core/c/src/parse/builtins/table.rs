//! The one table of built-in functions.
//!
//! Nothing is declared ahead: a name is looked up here only when it is used and has no declaration.
//!
//! A prototype is a string with one letter for the result and then one for each parameter:
//!
//! | | | | |
//! |---|---|---|---|
//! | `v` `void` | `i` `int` | `l` `long` | `L` `long long` |
//! | `z` `size_t` | `j` `intmax_t` | `1` `2` `4` `8` unsigned, by size | `D` `long double` |
//! | `p` `void *` | `P` `const void *` | `s` `char *` | `S` `const char *` |
//! | `a` `va_list` | `.` `...` | `T` the family's type | `U` unsigned `T` |
//! | `C` `_Complex T` | `t` `T *` | `n` `int *` | `?` any type, unconverted |
//! | `b` `_Bool` | `u` `U *` | `I` `unsigned` | `Q` `unsigned __int128` |

use embcc_ir::AtomicOp;

use super::form::{Atomic, Bits, Category, End, Form, Passing};
use crate::builtin::Builtin;
use crate::formats::{self, Channel, Formatter};
use crate::tree::{BinaryOperator, Comparison, ComplexPart};
use crate::types::Type;

/// A row of the table, as one name resolves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub form: Form,
    pub prototype: &'static str,
    /// What `T` stands for.
    pub family: Type,
}

impl Row {
    /// Whether the library's name for it is a function's, and not only a macro's.
    pub fn is_function(self) -> bool {
        self.form != Form::Infinity && !self.prototype.contains('?')
    }

    pub const fn library(prototype: &'static str) -> Self {
        Self { form: Form::Library, prototype, family: Type::INT }
    }
}

/// The row for a whole name, such as `__builtin_abs`.
pub(super) fn find(name: &[u8]) -> Option<Row> {
    let row = |(form, prototype)| Row { form, prototype, family: Type::INT };
    if let Some(name) = name.strip_prefix(b"__builtin_") {
        let without_library = |name: &[u8]| mathematics(name).filter(|(form, _)| *form != Form::Library);
        return find_in_library(name)
            .or_else(|| in_family(name, INTERCHANGE_FLOATS, without_library))
            .or_else(|| special(name).map(row))
            .or_else(|| in_family(name, INTEGERS, bit_counting))
            .or_else(|| in_family(name, FLOATS, floating))
            .or_else(|| {
                in_family(name, INTERCHANGE_FLOATS, floating).filter(|row| row.form != Form::IntegerPower)
            })
            .or_else(|| generic_bits(name).or_else(|| checked(name)).map(row))
            .or_else(|| overflow(name));
    }
    // The size in a name such as `__sync_fetch_and_add_4` is that of the object anyway.
    let sizes: [&[u8]; 5] = [b"_1", b"_2", b"_4", b"_8", b"_16"];
    let unsized_name = sizes.into_iter().find_map(|size| name.strip_suffix(size));
    let name = unsized_name.filter(|name| name.starts_with(b"__sync_")).unwrap_or(name);
    let found = name
        .strip_prefix(b"__atomic_")
        .and_then(atomic)
        .or_else(|| name.strip_prefix(b"__sync_").and_then(sync));
    found.map(|(atomic, prototype)| row((Form::Atomic(atomic), prototype)))
}

/// The row for a name that the library has too, such as `abs`.
pub(super) fn find_in_library(name: &[u8]) -> Option<Row> {
    library(name)
        .map(|(form, prototype)| Row { form, prototype, family: Type::INT })
        .or_else(|| in_family(name, FLOATS, mathematics))
}

type Family = &'static [(&'static [u8], Type)];
const INTEGERS: Family = &[(b"", Type::INT), (b"l", Type::LONG), (b"ll", Type::LONG_LONG)];
const FLOATS: Family = &[(b"", Type::DOUBLE), (b"f", Type::FLOAT), (b"l", Type::LONG_DOUBLE)];
const INTERCHANGE_FLOATS: Family = &[
    (b"f16", Type::FLOAT16),
    (b"f16b", Type::BFLOAT16),
    (b"f32", Type::FLOAT32),
    (b"f32x", Type::FLOAT32X),
    (b"f64", Type::FLOAT64),
    (b"f64x", Type::FLOAT64X),
    (b"f128", Type::FLOAT128),
    (b"q", Type::FLOAT128),
];

fn in_family(name: &[u8], family: Family, table: fn(&[u8]) -> Option<(Form, &'static str)>) -> Option<Row> {
    family.iter().find_map(|&(suffix, family)| {
        table(name.strip_suffix(suffix)?).map(|(form, prototype)| Row { form, prototype, family })
    })
}

#[rustfmt::skip]
fn library(name: &[u8]) -> Option<(Form, &'static str)> {
    let prototype = match name {
        b"abs" => return Some((Form::Abs, "ii")),
        b"labs" => return Some((Form::Abs, "ll")),
        b"llabs" => return Some((Form::Abs, "LL")),
        b"imaxabs" => return Some((Form::Abs, "jj")),
        b"alloca" => return Some((Form::Alloca, "pz")),
        b"memcpy" => return Some((Form::Operation(Builtin::CopyMemory), "ppPz")),
        b"memset" => return Some((Form::Operation(Builtin::FillMemory), "ppiz")),
        b"abort" => "v",
        b"exit" | b"_exit" | b"_Exit" => "vi",
        b"malloc" => "pz",
        b"calloc" | b"aligned_alloc" => "pzz",
        b"realloc" => "ppz",
        b"free" => "vp",
        b"memmove" | b"mempcpy" => "ppPz",
        b"memcmp" | b"bcmp" => "iPPz",
        b"memchr" => "pPiz",
        b"bzero" => "vpz",
        b"bcopy" => "vPpz",
        b"strlen" => "zS",
        b"strnlen" => "zSz",
        b"strcpy" | b"stpcpy" | b"strcat" => "ssS",
        b"strncpy" | b"stpncpy" | b"strncat" => "ssSz",
        b"strcmp" | b"strcasecmp" => "iSS",
        b"strncmp" | b"strncasecmp" => "iSSz",
        b"strchr" | b"strrchr" | b"index" | b"rindex" => "sSi",
        b"strstr" | b"strpbrk" => "sSS",
        b"strspn" | b"strcspn" => "zSS",
        b"strdup" => "sS",
        b"strndup" => "sSz",
        b"printf_unlocked" => "iS.",
        b"fprintf_unlocked" => "ipS.",
        _ if let Some(function) = Formatter::named(name).filter(|function| !function.is_checked) => formatting(function)?,
        b"puts" | b"puts_unlocked" => "iS",
        b"fputs" | b"fputs_unlocked" => "iSp",
        b"fputc" | b"putc" | b"fputc_unlocked" | b"putc_unlocked" => "iip",
        b"strftime" => "zszSP",
        b"posix_memalign" => "ipzz",
        b"isascii" | b"toascii" | b"putchar_unlocked" | b"feclearexcept" | b"feraiseexcept" | b"fetestexcept"
        | b"fesetround" => "ii",
        b"fegetround" => "i",
        b"fwrite" | b"fwrite_unlocked" => "zPzzp",
        b"putchar" | b"isalnum" | b"isalpha" | b"isblank" | b"iscntrl" | b"isdigit" | b"isgraph" | b"islower"
        | b"isprint" | b"ispunct" | b"isspace" | b"isupper" | b"isxdigit" | b"tolower" | b"toupper" => "ii",
        _ => return None,
    };
    Some((Form::Library, prototype))
}

#[rustfmt::skip]
fn mathematics(name: &[u8]) -> Option<(Form, &'static str)> {
    let prototype = match name {
        b"fabs" => return Some((Form::Operation(Builtin::AbsoluteValue), "TT")),
        b"copysign" => return Some((Form::Operation(Builtin::CopySign), "TTT")),
        b"creal" => return Some((Form::Part(ComplexPart::Real), "TC")),
        b"cimag" => return Some((Form::Part(ComplexPart::Imaginary), "TC")),
        b"conj" => return Some((Form::Conjugate, "CC")),
        b"inf" | b"huge_val" => return Some((Form::Infinity, "T")),
        b"nan" => return Some((Form::Nan, "TS")),
        b"signbit" => return Some((Form::SignBit, "i?")),
        b"isnan" => return Some((Form::Classify(Category::Nan), "i?")),
        b"isinf" => return Some((Form::Classify(Category::Infinite), "i?")),
        b"finite" => return Some((Form::Classify(Category::Finite), "i?")),
        b"acos" | b"acosh" | b"asin" | b"asinh" | b"atan" | b"atanh" | b"cbrt" | b"ceil" | b"cos" | b"cosh"
        | b"erf" | b"erfc" | b"exp" | b"exp2" | b"expm1" | b"floor" | b"lgamma" | b"log" | b"log10" | b"log1p"
        | b"log2" | b"logb" | b"nearbyint" | b"rint" | b"round" | b"sin" | b"sinh" | b"sqrt" | b"tan" | b"tanh"
        | b"tgamma" | b"trunc" | b"exp10" | b"roundeven" | b"significand" => "TT",
        b"sincos" => "vTtt",
        b"atan2" | b"fdim" | b"fmax" | b"fmin" | b"fmod" | b"hypot" | b"nextafter" | b"pow" | b"remainder" => "TTT",
        b"fma" => "TTTT",
        b"ldexp" | b"scalbn" => "TTi",
        b"scalbln" => "TTl",
        b"nexttoward" => "TTD",
        b"frexp" => "TTn",
        b"remquo" => "TTTn",
        b"modf" => "TTt",
        b"ilogb" => "iT",
        b"lrint" | b"lround" => "lT",
        b"llrint" | b"llround" => "LT",
        b"cabs" | b"carg" => "TC",
        b"ccos" | b"cexp" | b"clog" | b"cproj" | b"csin" | b"csqrt" | b"ctan" | b"cacos" | b"cacosh"
        | b"casin" | b"casinh" | b"catan" | b"catanh" | b"ccosh" | b"csinh" | b"ctanh" => "CC",
        b"cpow" => "CCC",
        _ => return None,
    };
    Some((Form::Library, prototype))
}

fn bit_counting(name: &[u8]) -> Option<(Form, &'static str)> {
    Some(match name {
        b"clz" => (Form::Operation(Builtin::CountLeadingZeros), "iU"),
        b"ctz" => (Form::Operation(Builtin::CountTrailingZeros), "iU"),
        b"popcount" => (Form::Operation(Builtin::CountOnes), "iU"),
        b"parity" => (Form::Bits(Bits::Parity), "iU"),
        b"ffs" => (Form::Bits(Bits::FindFirstSet), "iT"),
        b"clrsb" => (Form::Bits(Bits::RedundantSigns), "iT"),
        b"addc" => (Form::WithCarry(BinaryOperator::Add), "UUUUu"),
        b"subc" => (Form::WithCarry(BinaryOperator::Subtract), "UUUUu"),
        _ => return None,
    })
}

/// Those for each floating type that the library does not have.
fn floating(name: &[u8]) -> Option<(Form, &'static str)> {
    Some(match name {
        b"nans" => (Form::SignalingNan, "TS"),
        b"powi" => (Form::IntegerPower, "TTi"),
        _ => return None,
    })
}

fn generic_bits(name: &[u8]) -> Option<(Form, &'static str)> {
    use End::{Leading, Trailing};
    let (bits, prototype) = match name {
        b"clzg" => (Bits::Zeros(Leading), "i?."),
        b"ctzg" => (Bits::Zeros(Trailing), "i?."),
        b"clrsbg" => (Bits::RedundantSigns, "i?"),
        b"ffsg" => (Bits::FindFirstSet, "i?"),
        b"parityg" => (Bits::Parity, "i?"),
        b"popcountg" => (Bits::Count(true), "i?"),
        b"stdc_leading_zeros" => (Bits::Run(Leading, false), "I?"),
        b"stdc_leading_ones" => (Bits::Run(Leading, true), "I?"),
        b"stdc_trailing_zeros" => (Bits::Run(Trailing, false), "I?"),
        b"stdc_trailing_ones" => (Bits::Run(Trailing, true), "I?"),
        b"stdc_first_leading_zero" => (Bits::First(Leading, false), "I?"),
        b"stdc_first_leading_one" => (Bits::First(Leading, true), "I?"),
        b"stdc_first_trailing_zero" => (Bits::First(Trailing, false), "I?"),
        b"stdc_first_trailing_one" => (Bits::First(Trailing, true), "I?"),
        b"stdc_count_zeros" => (Bits::Count(false), "I?"),
        b"stdc_count_ones" => (Bits::Count(true), "I?"),
        b"stdc_has_single_bit" => (Bits::IsSingle, "b?"),
        b"stdc_bit_width" => (Bits::Width, "I?"),
        b"stdc_bit_floor" => (Bits::Floor, "??"),
        b"stdc_bit_ceil" => (Bits::Ceiling, "??"),
        b"stdc_rotate_left" => (Bits::Rotate(Leading), "???"),
        b"stdc_rotate_right" => (Bits::Rotate(Trailing), "???"),
        _ => {
            let widths = [("8", "111"), ("16", "222"), ("32", "444"), ("64", "888")];
            let (stem, prototype) = widths
                .into_iter()
                .find_map(|(width, prototype)| Some((name.strip_suffix(width.as_bytes())?, prototype)))?;
            match stem {
                b"rotateleft" => (Bits::Rotate(Leading), prototype),
                b"rotateright" => (Bits::Rotate(Trailing), prototype),
                b"bitreverse" => (Bits::Reverse, &prototype[..2]),
                _ => return None,
            }
        }
    };
    Some((Form::Bits(bits), prototype))
}

/// The prototype of a narrow function of ISO C's that takes a format, or of its checked twin.
fn formatting(function: Formatter) -> Option<&'static str> {
    let with_values_and_list = match (function.channel, function.is_checked) {
        _ if function.is_wide => return None,
        (Channel::Other, _) => return None,
        (Channel::Standard, false) => ["iS.", "iSa"],
        (Channel::Standard, true) => ["iiS.", "iiSa"],
        (Channel::Stream, false) => ["ipS.", "ipSa"],
        (Channel::Stream, true) => ["ipiS.", "ipiSa"],
        (Channel::String, _) if function.family == formats::Family::Scan => ["iSS.", "iSSa"],
        (Channel::String, false) => ["isS.", "isSa"],
        (Channel::String, true) => ["isizS.", "isizSa"],
        (Channel::BoundedString, false) => ["iszS.", "iszSa"],
        (Channel::BoundedString, true) => ["iszizS.", "iszizSa"],
    };
    Some(with_values_and_list[usize::from(function.takes_list)])
}

/// The functions behind `_FORTIFY_SOURCE`. The object's size, where they take one, is the last added argument.
fn checked(name: &[u8]) -> Option<(Form, &'static str)> {
    let (start, count, prototype) = match name.strip_prefix(b"__")?.strip_suffix(b"_chk")? {
        b"memcpy" | b"memmove" | b"mempcpy" => (3, 1, "ppPzz"),
        b"memset" => (3, 1, "ppizz"),
        b"strcpy" | b"stpcpy" | b"strcat" => (2, 1, "ssSz"),
        b"strncpy" | b"stpncpy" | b"strncat" => (3, 1, "ssSzz"),
        _ if let Some(function) = Formatter::named(name) => {
            let (start, count) = function.checking_arguments();
            (start.into(), count.into(), formatting(function)?)
        }
        _ => return None,
    };
    Some((Form::Checked(start, count), prototype))
}

/// `add_overflow`, `add_overflow_p`, `uaddl_overflow` and so on.
fn overflow(name: &[u8]) -> Option<Row> {
    fn operator(name: &[u8]) -> Option<BinaryOperator> {
        let all = [
            (b"add", BinaryOperator::Add),
            (b"sub", BinaryOperator::Subtract),
            (b"mul", BinaryOperator::Multiply),
        ];
        all.into_iter().find(|&(spelling, _)| spelling == name).map(|(_, operator)| operator)
    }
    let generic = |form| Row { form, prototype: "b???", family: Type::INT };
    if let Some(stem) = name.strip_suffix(b"_overflow_p") {
        return operator(stem).map(Form::WouldOverflow).map(generic);
    }
    let stem = name.strip_suffix(b"_overflow")?;
    operator(stem).map(Form::Overflow).map(generic).or_else(|| {
        in_family(stem, INTEGERS, |stem| match stem {
            [b's', rest @ ..] => Some((Form::Overflow(operator(rest)?), "bTTt")),
            [b'u', rest @ ..] => Some((Form::Overflow(operator(rest)?), "bUUu")),
            _ => None,
        })
    })
}

fn special(name: &[u8]) -> Option<(Form, &'static str)> {
    Some(match name {
        b"__clear_cache" => (Form::Operation(Builtin::ClearCache), "vpp"),
        b"alloca_with_align" => (Form::AllocaAligned, "pzz"),
        b"alloca_with_align_and_max" => (Form::AllocaAligned, "pzzz"),
        b"assoc_barrier" => (Form::First, "??"),
        b"assume_aligned" => (Form::First, "pPz."),
        b"bswap16" => (Form::Operation(Builtin::SwapBytes), "22"),
        b"bswap32" => (Form::Operation(Builtin::SwapBytes), "44"),
        b"bswap64" => (Form::Operation(Builtin::SwapBytes), "88"),
        b"bswap128" => (Form::Operation(Builtin::SwapBytes), "QQ"),
        b"clear_padding" => (Form::ClearPadding, "v?"),
        b"has_attribute" => (Form::HasAttribute, ""),
        b"issignaling" => (Form::Classify(Category::Signaling), "i?"),
        b"speculation_safe_value" => (Form::SpeculationSafe, "??."),
        b"tgmath" => (Form::TypeGeneric, "????."),
        b"va_arg_pack" | b"va_arg_pack_len" => (Form::ArgumentPack, "i"),
        b"choose_expr" => (Form::Choose, "????"),
        b"classify_type" => (Form::ClassifyType, "i?"),
        b"complex" => (Form::MakeComplex, "???"),
        b"constant_p" => (Form::IsConstant, "i?"),
        b"convertvector" => (Form::ConvertVector, ""),
        b"expect" => (Form::Expect, "lll"),
        b"expect_with_probability" => (Form::Expect, "lllD"),
        b"extract_return_addr" | b"frob_return_addr" => (Form::First, "pp"),
        b"FILE" => (Form::File, "S"),
        b"fpclassify" => (Form::Classify(Category::Which), "iiiiii?"),
        b"frame_address" => (Form::Level(Builtin::FrameAddress), "p4"),
        b"FUNCTION" => (Form::Function, "S"),
        b"isfinite" => (Form::Classify(Category::Finite), "i?"),
        b"isgreater" => (Form::Quiet(Comparison::Greater), "i??"),
        b"isgreaterequal" => (Form::Quiet(Comparison::GreaterOrEqual), "i??"),
        b"isinf_sign" => (Form::Classify(Category::InfiniteSign), "i?"),
        b"isless" => (Form::Quiet(Comparison::Less), "i??"),
        b"islessequal" => (Form::Quiet(Comparison::LessOrEqual), "i??"),
        b"islessgreater" => (Form::LessOrGreater, "i??"),
        b"isnormal" => (Form::Classify(Category::Normal), "i?"),
        b"isunordered" => (Form::Unordered, "i??"),
        b"LINE" => (Form::Line, "i"),
        b"longjmp" => (Form::LongJump, "vpi"),
        b"object_size" | b"dynamic_object_size" => (Form::ObjectSize, "zPi"),
        b"offsetof" => (Form::Offsetof, ""),
        b"prefetch" => (Form::Nothing, "v?."),
        b"return_address" => (Form::Level(Builtin::ReturnAddress), "p4"),
        b"setjmp" => (Form::Operation(Builtin::SetJump), "ip"),
        b"shuffle" => (Form::Shuffle, "???."),
        b"shufflevector" => (Form::ShuffleVector, "????."),
        b"stack_restore" => (Form::Operation(Builtin::StackRestore), "vp"),
        b"stack_save" => (Form::Operation(Builtin::StackSave), "p"),
        b"trap" => (Form::Operation(Builtin::Trap), "v"),
        b"types_compatible_p" => (Form::TypesCompatible, ""),
        b"unreachable" => (Form::Operation(Builtin::Unreachable), "v"),
        b"va_arg" => (Form::VaArg, ""),
        b"va_copy" => (Form::VaCopy, "v??"),
        b"va_end" => (Form::Nothing, "v?"),
        b"va_start" | b"c23_va_start" => (Form::VaStart, "v?."),
        _ => return None,
    })
}

/// `fetch_add` or `add_fetch`, where `fetch` is joined to the operator by `joint`.
fn modification(name: &[u8], joint: &[u8]) -> Option<Atomic> {
    let after = || name.strip_prefix(b"fetch")?.strip_prefix(joint).map(|operator| (operator, false));
    let before = || name.strip_suffix(b"fetch")?.strip_suffix(joint).map(|operator| (operator, true));
    let (operator, gives_new) = after().or_else(before)?;
    let operator = match operator {
        b"add" => AtomicOp::Add,
        b"sub" => AtomicOp::Subtract,
        b"and" => AtomicOp::And,
        b"or" => AtomicOp::Or,
        b"xor" => AtomicOp::Xor,
        b"nand" => AtomicOp::Nand,
        _ => return None,
    };
    Some(Atomic::Modify(operator, gives_new))
}

fn atomic(name: &[u8]) -> Option<(Atomic, &'static str)> {
    Some(match name {
        b"load_n" => (Atomic::Load(Passing::ByValue), "??i"),
        b"load" => (Atomic::Load(Passing::ByPointer), "v??i"),
        b"store_n" => (Atomic::Store(Passing::ByValue), "v??i"),
        b"store" => (Atomic::Store(Passing::ByPointer), "v??i"),
        b"exchange_n" => (Atomic::Exchange(Passing::ByValue), "???i"),
        b"exchange" => (Atomic::Exchange(Passing::ByPointer), "v???i"),
        b"compare_exchange_n" => (Atomic::CompareExchange(Passing::ByValue), "b???bii"),
        b"compare_exchange" => (Atomic::CompareExchange(Passing::ByPointer), "b???bii"),
        b"test_and_set" => (Atomic::TestAndSet, "b?i"),
        b"clear" => (Atomic::Clear, "v?i"),
        b"thread_fence" => (Atomic::ThreadFence, "vi"),
        b"signal_fence" => (Atomic::SignalFence, "vi"),
        b"always_lock_free" | b"is_lock_free" => (Atomic::IsLockFree, "bz?"),
        _ => (modification(name, b"_")?, "???i"),
    })
}

fn sync(name: &[u8]) -> Option<(Atomic, &'static str)> {
    Some(match name {
        b"bool_compare_and_swap" => (Atomic::CompareAndSwap(true), "b???"),
        b"val_compare_and_swap" => (Atomic::CompareAndSwap(false), "????"),
        b"lock_test_and_set" => (Atomic::Exchange(Passing::ByValue), "???"),
        b"lock_release" => (Atomic::Release, "v?"),
        b"synchronize" => (Atomic::ThreadFence, "v"),
        _ => (modification(name, b"_and_")?, "???"),
    })
}
