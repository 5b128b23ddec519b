//! The word for each variant of the IR's enumerations, in tables that the printer and the parser share.

use embcc_base::OptLevel;

use crate::{
    AsmOperandKind, AtomicOp, BinaryOp, CallEffects, Condition, Inst, Likelihood, Linkage, MemoryOrder,
    SymbolFlags, ThreadModel, Type, UnaryOp, Visibility,
};

pub(super) trait Keyword: Copy + PartialEq + 'static {
    const WORDS: &'static [(Self, &'static str)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(variant, _)| *variant == self).map_or("", |(_, word)| word)
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(_, known)| *known == word).map(|(variant, _)| *variant)
    }
}

macro_rules! keywords {
    ($($enumeration:ident { $($variant:ident $word:literal),* $(,)? })*) => {$(
        impl Keyword for $enumeration {
            const WORDS: &'static [(Self, &'static str)] = &[$(($enumeration::$variant, $word)),*];
        }
    )*};
}

keywords! {
    Type {
        Void "void", I8 "i8", I16 "i16", I32 "i32", I64 "i64", I128 "i128",
        F32 "f32", F64 "f64", F80 "f80", F128 "f128",
    }
    UnaryOp {
        Negate "negate", Not "not", CountLeadingZeros "count_leading_zeros",
        CountTrailingZeros "count_trailing_zeros", CountOnes "count_ones", SwapBytes "swap_bytes",
        FloatNegate "float_negate", FloatAbsolute "float_absolute", FloatSquareRoot "float_square_root",
        Truncate "truncate", ZeroExtend "zero_extend", SignExtend "sign_extend",
        FloatConvert "float_convert", SignedToFloat "signed_to_float", UnsignedToFloat "unsigned_to_float",
        FloatToSigned "float_to_signed", FloatToUnsigned "float_to_unsigned", Reinterpret "reinterpret",
        IsConstant "is_constant",
    }
    BinaryOp {
        Add "add", Subtract "subtract", Multiply "multiply", SignedMultiplyHigh "signed_multiply_high",
        UnsignedMultiplyHigh "unsigned_multiply_high", SignedDivide "signed_divide",
        UnsignedDivide "unsigned_divide", SignedRemainder "signed_remainder",
        UnsignedRemainder "unsigned_remainder", And "and", Or "or", Xor "xor", ShiftLeft "shift_left",
        SignedShiftRight "signed_shift_right", UnsignedShiftRight "unsigned_shift_right",
        RotateLeft "rotate_left", FloatAdd "float_add", FloatSubtract "float_subtract",
        FloatMultiply "float_multiply", FloatDivide "float_divide",
    }
    Condition {
        Equal "equal", NotEqual "not_equal", SignedLess "signed_less",
        SignedLessOrEqual "signed_less_or_equal", SignedGreater "signed_greater",
        SignedGreaterOrEqual "signed_greater_or_equal", UnsignedLess "unsigned_less",
        UnsignedLessOrEqual "unsigned_less_or_equal", UnsignedGreater "unsigned_greater",
        UnsignedGreaterOrEqual "unsigned_greater_or_equal", FloatEqual "float_equal",
        FloatNotEqual "float_not_equal", FloatLess "float_less", FloatLessOrEqual "float_less_or_equal",
        FloatGreater "float_greater", FloatGreaterOrEqual "float_greater_or_equal",
        FloatOrdered "float_ordered", FloatUnordered "float_unordered",
    }
    MemoryOrder {
        Relaxed "relaxed", Acquire "acquire", Release "release", AcquireRelease "acquire_release",
        SequentiallyConsistent "sequentially_consistent",
    }
    AtomicOp { Exchange "exchange", Add "add", Subtract "subtract", And "and", Or "or", Xor "xor", Nand "nand" }
    CallEffects { None "no_effects", Reads "only_reads", Any "any_effects", ReturnsTwice "returns_twice" }
    Likelihood { Likely "likely", Unlikely "unlikely" }
    AsmOperandKind {
        Input "input", Output "output", InputOutput "input_output", MemoryInput "memory_input",
        MemoryOutput "memory_output",
    }
    Linkage { Internal "internal", External "external", Weak "weak", Common "common", InlineOnly "inline_only" }
    OptLevel { None "none", Basic "basic", Speed "speed", Size "size" }
    ThreadModel { Dynamic "dynamic", InitialExec "initial_exec", LocalExec "local_exec" }
    Visibility { Default "default", Internal "internal", Hidden "hidden", Protected "protected" }
}

/// What to call an instruction, or its result, in a message.
pub fn operation_word(inst: &Inst) -> &'static str {
    match *inst {
        Inst::Unary(op, _) => op.word(),
        Inst::Binary(op, _) => op.word(),
        Inst::Compare(condition, _) => condition.word(),
        Inst::Parameter(_) => "parameter",
        Inst::Phi { .. } => "phi",
        Inst::Select(_) => "select",
        Inst::Load { .. } => "load",
        Inst::Call { .. } | Inst::ExtraResult(..) => "call",
        _ => "value",
    }
}

/// A flag's word is its name in lower case.
pub(super) fn flag_from_word(word: &str) -> Option<SymbolFlags> {
    SymbolFlags::from_name(&word.to_ascii_uppercase())
}
