//! The predefined macros, derived from the options and the data model.
//!
//! There are hundreds and a unit uses a few, so nothing is built ahead: a name is taken apart into a family
//! and a property, as in `__` `INT32` `_MAX__`, when it is first met. Every name starts with an underscore.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use embcc_base::{ByteOrder, OptLevel};
use embcc_targets::{DataModel, FloatRank, IntegerRank};

use crate::{Options, Standard};

type Table<Value> = &'static [(&'static str, Value)];

/// Macros that never vary.
const CONSTANTS: Table<&str> = &[
    ("__EMBCC__", "1"),
    ("__VERSION__", concat!("\"EmbCC ", env!("CARGO_PKG_VERSION"), "\"")),
    ("__GNUC__", "8"),
    ("__GNUC_MINOR__", "0"),
    ("__GNUC_PATCHLEVEL__", "0"),
    ("__STDC__", "1"),
    ("__STDC_EMBED_NOT_FOUND__", "0"),
    ("__STDC_EMBED_FOUND__", "1"),
    ("__STDC_EMBED_EMPTY__", "2"),
    ("__STDC_UTF_16__", "1"),
    ("__STDC_UTF_32__", "1"),
    ("__CHAR_BIT__", "8"),
    ("__BITINT_MAXWIDTH__", "65535"),
    ("__ORDER_LITTLE_ENDIAN__", "1234"),
    ("__ORDER_BIG_ENDIAN__", "4321"),
    ("__ORDER_PDP_ENDIAN__", "3412"),
    ("__ATOMIC_RELAXED", "0"),
    ("__ATOMIC_CONSUME", "1"),
    ("__ATOMIC_ACQUIRE", "2"),
    ("__ATOMIC_RELEASE", "3"),
    ("__ATOMIC_ACQ_REL", "4"),
    ("__ATOMIC_SEQ_CST", "5"),
    ("__GCC_ATOMIC_TEST_AND_SET_TRUEVAL", "1"),
    ("__FLT_RADIX__", "2"),
    ("__FLT_EVAL_METHOD__", "0"),
    ("__DECIMAL_DIG__", "__LDBL_DECIMAL_DIG__"),
    ("__FINITE_MATH_ONLY__", "0"),
    ("__FLOAT_WORD_ORDER__", "__BYTE_ORDER__"),
    ("__USER_LABEL_PREFIX__", ""),
    ("__REGISTER_PREFIX__", ""),
];

/// Macros that the options decide.
const SETTINGS: Table<fn(&Options) -> Option<&'static str>> = &[
    ("__STDC_VERSION__", |options| match options.standard {
        _ if options.assembler => None,
        Standard::C89 => None,
        Standard::C95 => Some("199409L"),
        Standard::C99 => Some("199901L"),
        Standard::C11 => Some("201112L"),
        Standard::C17 => Some("201710L"),
        Standard::C23 => Some("202311L"),
    }),
    ("__STDC_HOSTED__", |options| Some(if options.hosted { "1" } else { "0" })),
    ("__STDC_NO_THREADS__", |options| options.target.system.is_bare.then_some("1")),
    ("__STRICT_ANSI__", |options| options.strict.then_some("1")),
    ("__ASSEMBLER__", |options| options.assembler.then_some("1")),
    ("__GNUC_GNU_INLINE__", |options| options.gnu89_inline.then_some("1")),
    ("__GNUC_STDC_INLINE__", |options| (!options.gnu89_inline).then_some("1")),
    ("__OPTIMIZE__", |options| (options.opt_level != OptLevel::None).then_some("1")),
    ("__OPTIMIZE_SIZE__", |options| (options.opt_level == OptLevel::Size).then_some("1")),
    ("__NO_INLINE__", |options| (options.opt_level == OptLevel::None).then_some("1")),
    ("__CHAR_UNSIGNED__", |options| (!options.data_model.char_is_signed).then_some("1")),
    ("__WCHAR_UNSIGNED__", |options| (!options.data_model.wchar_is_signed).then_some("1")),
    ("__LP64__", lp64),
    ("_LP64", lp64),
    ("__BYTE_ORDER__", |options| match options.data_model.byte_order {
        ByteOrder::Little => Some("__ORDER_LITTLE_ENDIAN__"),
        ByteOrder::Big => Some("__ORDER_BIG_ENDIAN__"),
    }),
];

fn lp64(options: &Options) -> Option<&'static str> {
    let model = options.data_model;
    ((model.int.size, model.long.size, model.pointer.size) == (4, 8, 8)).then_some("1")
}

/// Macros that are small numbers of the data model.
const MEASURES: Table<fn(&DataModel) -> Option<u8>> = &[
    ("__BIGGEST_ALIGNMENT__", |model| Some(model.biggest_alignment)),
    ("__SIZEOF_SHORT__", |model| Some(model.short.size)),
    ("__SIZEOF_INT__", |model| Some(model.int.size)),
    ("__SIZEOF_LONG__", |model| Some(model.long.size)),
    ("__SIZEOF_LONG_LONG__", |model| Some(model.long_long.size)),
    ("__SIZEOF_INT128__", |model| model.int128.map(|layout| layout.size)),
    ("__SIZEOF_POINTER__", |model| Some(model.pointer.size)),
    ("__SIZEOF_FLOAT__", |model| Some(model.float.0.size)),
    ("__SIZEOF_DOUBLE__", |model| Some(model.double.0.size)),
    ("__SIZEOF_LONG_DOUBLE__", |model| Some(model.long_double.0.size)),
    ("__SIZEOF_SIZE_T__", |model| Some(model.integer(model.size_rank).size)),
    ("__SIZEOF_PTRDIFF_T__", |model| Some(model.integer(model.size_rank).size)),
    ("__SIZEOF_WCHAR_T__", |model| Some(model.integer(model.wchar_rank).size)),
    ("__SIZEOF_WINT_T__", |model| Some(model.int.size)),
    ("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_1", |model| (model.widest_atomic >= 1).then_some(1)),
    ("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2", |model| (model.widest_atomic >= 2).then_some(1)),
    ("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4", |model| (model.widest_atomic >= 4).then_some(1)),
    ("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8", |model| (model.widest_atomic >= 8).then_some(1)),
    ("__GCC_ATOMIC_BOOL_LOCK_FREE", |model| lock_free(model, 1)),
    ("__GCC_ATOMIC_CHAR_LOCK_FREE", |model| lock_free(model, 1)),
    ("__GCC_ATOMIC_CHAR8_T_LOCK_FREE", |model| lock_free(model, 1)),
    ("__GCC_ATOMIC_CHAR16_T_LOCK_FREE", |model| lock_free(model, 2)),
    ("__GCC_ATOMIC_CHAR32_T_LOCK_FREE", |model| lock_free(model, 4)),
    ("__GCC_ATOMIC_WCHAR_T_LOCK_FREE", |model| lock_free(model, model.integer(model.wchar_rank).size)),
    ("__GCC_ATOMIC_SHORT_LOCK_FREE", |model| lock_free(model, model.short.size)),
    ("__GCC_ATOMIC_INT_LOCK_FREE", |model| lock_free(model, model.int.size)),
    ("__GCC_ATOMIC_LONG_LOCK_FREE", |model| lock_free(model, model.long.size)),
    ("__GCC_ATOMIC_LLONG_LOCK_FREE", |model| lock_free(model, model.long_long.size)),
    ("__GCC_ATOMIC_POINTER_LOCK_FREE", |model| lock_free(model, model.pointer.size)),
];

/// 2 for always, 1 for sometimes.
fn lock_free(model: &DataModel, size: u8) -> Option<u8> {
    Some(if size <= model.widest_atomic { 2 } else { 1 })
}

const TYPE: &str = "_TYPE__";
const MAX: &str = "_MAX__";
const MIN: &str = "_MIN__";
const WIDTH: &str = "_WIDTH__";
const CONSTANT: &str = "_C";

/// An integer type with the macros that describe it.
struct IntegerFamily {
    name: &'static str,
    rank: fn(&DataModel) -> IntegerRank,
    sign: Sign,
    properties: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Signed,
    Unsigned,
    /// Signed, with an unsigned twin whose name starts with `U` and that has no width.
    Paired,
    OfWideCharacter,
}

const INTEGERS: &[IntegerFamily] = {
    use IntegerRank::*;
    use Sign::*;
    const fn family(
        name: &'static str,
        rank: fn(&DataModel) -> IntegerRank,
        sign: Sign,
        properties: &'static [&'static str],
    ) -> IntegerFamily {
        IntegerFamily { name, rank, sign, properties }
    }
    &[
        family("SCHAR", |_| Char, Signed, &[MAX, WIDTH]),
        family("SHRT", |_| Short, Signed, &[MAX, WIDTH]),
        family("INT", |_| Int, Signed, &[MAX, WIDTH]),
        family("LONG", |_| Long, Signed, &[MAX, WIDTH]),
        family("LONG_LONG", |_| LongLong, Signed, &[MAX, WIDTH]),
        family("SIZE", |model| model.size_rank, Unsigned, &[TYPE, MAX, WIDTH]),
        family("PTRDIFF", |model| model.size_rank, Signed, &[TYPE, MAX, WIDTH]),
        family("WCHAR", |model| model.wchar_rank, OfWideCharacter, &[TYPE, MAX, MIN, WIDTH]),
        family("WINT", |_| Int, Unsigned, &[TYPE, MAX, MIN, WIDTH]),
        family(
            "SIG_ATOMIC",
            |model| if model.widest_atomic == 1 { Char } else { Int },
            Signed,
            &[TYPE, MAX, MIN, WIDTH],
        ),
        family("CHAR8", |_| Char, Unsigned, &[TYPE]),
        family("CHAR16", |model| model.int16_rank(), Unsigned, &[TYPE]),
        family("CHAR32", |model| model.int32_rank, Unsigned, &[TYPE]),
        family("INTPTR", |model| model.size_rank, Paired, &[TYPE, MAX, WIDTH]),
        family("INTMAX", DataModel::widest_rank, Paired, &[TYPE, MAX, WIDTH, CONSTANT]),
        family("INT8", |_| Char, Paired, &[TYPE, MAX, CONSTANT]),
        family("INT16", |model| model.int16_rank(), Paired, &[TYPE, MAX, CONSTANT]),
        family("INT32", |model| model.int32_rank, Paired, &[TYPE, MAX, CONSTANT]),
        family("INT64", |model| model.int64_rank, Paired, &[TYPE, MAX, CONSTANT]),
        family("INT_LEAST8", |_| Char, Paired, &[TYPE, MAX, WIDTH]),
        family("INT_LEAST16", |model| model.int16_rank(), Paired, &[TYPE, MAX, WIDTH]),
        family("INT_LEAST32", |model| model.int32_rank, Paired, &[TYPE, MAX, WIDTH]),
        family("INT_LEAST64", |model| model.int64_rank, Paired, &[TYPE, MAX, WIDTH]),
        family("INT_FAST8", |model| model.fast_ranks[0], Paired, &[TYPE, MAX, WIDTH]),
        family("INT_FAST16", |model| model.fast_ranks[1], Paired, &[TYPE, MAX, WIDTH]),
        family("INT_FAST32", |model| model.fast_ranks[2], Paired, &[TYPE, MAX, WIDTH]),
        family("INT_FAST64", |model| model.int64_rank, Paired, &[TYPE, MAX, WIDTH]),
    ]
};

/// The prefix of a floating type's macros, and the suffix of its constants.
const FLOATS: &[(&str, FloatRank, &str)] = &[
    ("__FLT_", FloatRank::Float, "F"),
    ("__DBL_", FloatRank::Double, ""),
    ("__LDBL_", FloatRank::LongDouble, "L"),
    ("__BFLT16_", FloatRank::BFloat16, "BF16"),
    ("__FLT16_", FloatRank::Float16, "F16"),
    ("__FLT32_", FloatRank::Float32, "F32"),
    ("__FLT32X_", FloatRank::Float32x, "F32x"),
    ("__FLT64_", FloatRank::Float64, "F64"),
    ("__FLT64X_", FloatRank::Float64x, "F64x"),
    ("__FLT128_", FloatRank::Float128, "F128"),
];

/// The shape of a floating type.
struct Float {
    /// Bits of precision.
    digits: i32,
    /// Numbers are below two to this power.
    max_exponent: i32,
    suffix: &'static str,
}

impl Float {
    fn power_of_two(&self, exponent: i32) -> String {
        format!("0x1p{exponent}{}", self.suffix)
    }

    fn max(&self) -> String {
        format!("{:#x}p{}{}", (1u128 << self.digits) - 1, self.max_exponent - self.digits, self.suffix)
    }
}

/// The decimal logarithm of two to the power `exponent`, rounded towards zero.
fn log10_of_power(exponent: i32) -> i32 {
    exponent * 30_103 / 100_000
}

const FLOAT_PROPERTIES: Table<fn(&Float) -> String> = &[
    ("MANT_DIG__", |float| float.digits.to_string()),
    ("DIG__", |float| log10_of_power(float.digits - 1).to_string()),
    ("DECIMAL_DIG__", |float| (log10_of_power(float.digits) + 2).to_string()),
    ("MAX_EXP__", |float| float.max_exponent.to_string()),
    ("MIN_EXP__", |float| format!("({})", 3 - float.max_exponent)),
    ("MAX_10_EXP__", |float| log10_of_power(float.max_exponent).to_string()),
    ("MIN_10_EXP__", |float| format!("({})", log10_of_power(2 - float.max_exponent))),
    ("MAX__", Float::max),
    ("NORM_MAX__", Float::max),
    ("MIN__", |float| float.power_of_two(2 - float.max_exponent)),
    ("EPSILON__", |float| float.power_of_two(1 - float.digits)),
    ("DENORM_MIN__", |float| float.power_of_two(3 - float.max_exponent - float.digits)),
    ("HAS_DENORM__", |_| "1".into()),
    ("HAS_INFINITY__", |_| "1".into()),
    ("HAS_QUIET_NAN__", |_| "1".into()),
];

fn find<Value: Copy>(table: &[(&str, Value)], name: &[u8]) -> Option<Value> {
    table.iter().find(|entry| entry.0.as_bytes() == name).map(|entry| entry.1)
}

fn target_macros<'a>(options: &Options<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let fixed = options.target.architecture.macros.iter().chain(options.target.system.macros).copied();
    options.processor_macros.iter().map(|(name, value)| (*name, value.as_str())).chain(fixed)
}

/// What follows `name` in its `#define`, if it is predefined.
pub(crate) fn definition(name: &[u8], options: &Options) -> Option<String> {
    let is_standard = || name.starts_with(b"__STDC") || name == b"__ASSEMBLER__";
    if options.is_expanded || options.only_standard_macros && !is_standard() {
        return None;
    }
    let model = options.data_model;
    let of_target = target_macros(options).find(|entry| entry.0.as_bytes() == name).map(|entry| entry.1);
    if of_target.is_none() && !matches!(name, [b'_', b'_', b'A'..=b'Z', ..] | b"_LP64") {
        return None;
    }
    let fixed = of_target.or_else(|| find(CONSTANTS, name)).or_else(|| find(SETTINGS, name)?(options));
    let body = fixed.map(String::from).or_else(|| Some(find(MEASURES, name)?(model)?.to_string()));
    match body.or_else(|| float_body(name, model)) {
        Some(body) => Some([" ", &body].concat()),
        None => integer_definition(name.strip_prefix(b"__")?, model),
    }
}

fn float_body(name: &[u8], model: &DataModel) -> Option<String> {
    let &(prefix, rank, suffix) = FLOATS.iter().find(|row| name.starts_with(row.0.as_bytes()))?;
    let (_, format) = model.floating(rank)?;
    let (digits, max_exponent) = (format.precision() as i32, 1 << (format.exponent_bits() - 1));
    // Only a suffix keeps a `double` from being read as a `float`.
    let suffix = if rank == FloatRank::Double && rank != model.unsuffixed_float { "D" } else { suffix };
    Some(find(FLOAT_PROPERTIES, &name[prefix.len()..])?(&Float { digits, max_exponent, suffix }))
}

fn integer_definition(name: &[u8], model: &DataModel) -> Option<String> {
    let property =
        [TYPE, MAX, MIN, WIDTH, CONSTANT].into_iter().find(|end| name.ends_with(end.as_bytes()))?;
    let stem = &name[..name.len() - property.len()];
    let (is_twin, stem) = stem.strip_prefix(b"U").map_or((false, stem), |signed| (true, signed));
    let family = INTEGERS.iter().find(|family| family.name.as_bytes() == stem)?;
    if !family.properties.contains(&property) || is_twin && (family.sign != Sign::Paired || property == WIDTH)
    {
        return None;
    }
    let is_signed = match family.sign {
        Sign::OfWideCharacter => model.wchar_is_signed,
        sign => sign != Sign::Unsigned && !is_twin,
    };
    let rank = (family.rank)(model);
    let size = model.integer(rank).size;
    let width = 8 * u32::from(size);
    let promotes_to_int = is_signed || size < model.int.size;
    let suffix = [if promotes_to_int { "" } else { "U" }, ["", "", "", "L", "LL"][rank as usize]].concat();
    let max = u64::MAX >> (64 - width + u32::from(is_signed));
    Some(match property {
        TYPE if rank == IntegerRank::Char => if is_signed { " signed char" } else { " unsigned char" }.into(),
        TYPE => {
            let length = ["", " short", "", " long", " long long"][rank as usize];
            [length, if is_signed { " int" } else { " unsigned int" }].concat()
        }
        MAX => format!(" {max:#x}{suffix}"),
        MIN if is_signed => format!(" (-{max:#x}{suffix} - 1)"),
        MIN => format!(" 0{suffix}"),
        WIDTH => format!(" {width}"),
        _ if suffix.is_empty() => "(c) c".into(),
        _ => format!("(c) c ## {suffix}"),
    })
}

/// Every name that may be predefined, and a few that are not.
pub(crate) fn candidate_names(options: &Options) -> Vec<String> {
    let fixed = target_macros(options).chain(CONSTANTS.iter().copied());
    let whole = fixed.map(|entry| entry.0).chain(SETTINGS.iter().map(|entry| entry.0));
    let mut names: Vec<String> =
        whole.chain(MEASURES.iter().map(|entry| entry.0)).map(String::from).collect();
    for &(prefix, ..) in FLOATS {
        names.extend(FLOAT_PROPERTIES.iter().map(|property| [prefix, property.0].concat()));
    }
    for (family, prefix) in INTEGERS.iter().flat_map(|family| [(family, "__"), (family, "__U")]) {
        names.extend(family.properties.iter().map(|property| [prefix, family.name, property].concat()));
    }
    names
}
