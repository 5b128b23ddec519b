//! How many low bits of a value's 64-bit register may be set, so that extensions that change nothing are left out.
//!
//! Selection keeps the promises made here: loads and constants are widened with zeros, and a narrow operation
//! writes a `w` register, which clears the upper half.

use embcc_ir::{BinaryOp, Function, Inst, Type, UnaryOp, Value};

const DEPTH: u8 = 4;
const MOST_PHI_INPUTS: usize = 4;

#[inline]
pub(super) fn significant_bits(function: &Function, value: Value) -> u32 {
    within(function, value, DEPTH)
}

fn within(function: &Function, value: Value, depth: u8) -> u32 {
    use {BinaryOp::*, UnaryOp::*};
    let ty = function.ty(value);
    let written = if ty <= Type::I32 { 32 } else { 64 };
    let of = |operand| if depth == 0 { 64 } else { within(function, operand, depth - 1) };
    match *function.inst(value) {
        Inst::Integer(number) => 128 - ty.zero_extend(number as u128).leading_zeros(),
        Inst::Compare(..) => 1,
        Inst::Load { .. } => ty.bits(),
        Inst::Unary(Truncate, operand) => of(operand),
        Inst::Unary(ZeroExtend, operand) => of(operand).min(function.ty(operand).bits()),
        Inst::Unary(SignExtend, operand) => {
            Some(of(operand)).filter(|bits| *bits < function.ty(operand).bits()).unwrap_or(written)
        }
        Inst::Unary(CountLeadingZeros | CountTrailingZeros | CountOnes, _) => 7,
        Inst::Binary(And, [left, right]) => of(left).min(of(right)).min(written),
        // A field that is inserted leaves the bits above a narrow type as they were.
        Inst::Binary(Or, parts)
            if ty < Type::I32
                && parts.iter().any(|part| matches!(function.inst(*part), Inst::Binary(And, _))) =>
        {
            written
        }
        Inst::Binary(Or | Xor, [left, right]) | Inst::Select([_, left, right]) => {
            of(left).max(of(right)).min(written)
        }
        Inst::Binary(UnsignedShiftRight, [operand, count]) => {
            let count = function.as_integer(count).map_or(0, |count| count as u32 & (ty.bits() - 1));
            of(operand).min(ty.bits()).saturating_sub(count)
        }
        // The upper half of a product is shifted down in one step, in the whole register.
        Inst::Binary(SignedShiftRight, [operand, _])
            if matches!(function.inst(operand), Inst::Binary(SignedMultiplyHigh, _)) =>
        {
            64
        }
        Inst::Unary(..) | Inst::Binary(..) => written,
        Inst::Phi { .. } if function.operands(value).len() <= MOST_PHI_INPUTS && depth > 0 => {
            let inputs = function.operands(value).iter();
            inputs.map(|input| within(function, *input, (depth - 1).min(1))).max().unwrap_or(64)
        }
        _ => 64,
    }
}
