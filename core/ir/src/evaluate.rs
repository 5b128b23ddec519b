//! What each operation gives for constant operands, which come and go as zero-extended bits.
//!
//! Where the IR leaves a result to the machine, there is no answer here, and the operation stays.

use core::cmp::Ordering;

use embcc_base::TargetFloat;

use crate::{BinaryOp, Condition, Type, UnaryOp};

fn float(ty: Type, bits: u128) -> Option<TargetFloat> {
    ty.format().map(|format| TargetFloat { format, bits })
}

/// A unary operation on a value of type `from`, giving type `to`.
pub fn unary(op: UnaryOp, from: Type, to: Type, bits: u128) -> Option<u128> {
    let unused = 128 - from.bits();
    let result = match op {
        UnaryOp::Negate => bits.wrapping_neg(),
        UnaryOp::Not => !bits,
        UnaryOp::CountLeadingZeros | UnaryOp::CountTrailingZeros if bits == 0 => return None,
        UnaryOp::CountLeadingZeros => (bits.leading_zeros() - unused).into(),
        UnaryOp::CountTrailingZeros => bits.trailing_zeros().into(),
        UnaryOp::CountOnes => bits.count_ones().into(),
        UnaryOp::SwapBytes => bits.swap_bytes() >> unused,
        UnaryOp::FloatNegate => (-float(from, bits)?).bits,
        UnaryOp::FloatAbsolute => float(from, bits)?.abs().bits,
        UnaryOp::IsConstant => 1,
        UnaryOp::FloatSquareRoot => return None,
        UnaryOp::Truncate | UnaryOp::ZeroExtend | UnaryOp::Reinterpret => bits,
        UnaryOp::SignExtend => from.sign_extend(bits) as u128,
        UnaryOp::FloatConvert => float(from, bits)?.convert(to.format()?).bits,
        UnaryOp::SignedToFloat => {
            TargetFloat::from_integer(to.format()?, from.sign_extend(bits) as u128, true).bits
        }
        UnaryOp::UnsignedToFloat => TargetFloat::from_integer(to.format()?, bits, false).bits,
        UnaryOp::FloatToSigned => float(from, bits)?.to_integer(to.bits(), true).ok()?,
        UnaryOp::FloatToUnsigned => float(from, bits)?.to_integer(to.bits(), false).ok()?,
    };
    Some(to.zero_extend(result))
}

/// A binary operation on values of type `ty`.
pub fn binary(op: BinaryOp, ty: Type, left: u128, right: u128) -> Option<u128> {
    let (signed_left, signed_right) = (ty.sign_extend(left), ty.sign_extend(right));
    let width = u128::from(ty.bits());
    let count = (right < width).then_some(right as u32);
    // Machines differ on the sign and payload of a NaN that they make.
    let number = |result: TargetFloat| (!result.is_nan()).then_some(result.bits);
    let result = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::SignedMultiplyHigh => {
            signed_left.wrapping_mul(signed_right).checked_shr(ty.bits())? as u128
        }
        BinaryOp::UnsignedMultiplyHigh => left.wrapping_mul(right).checked_shr(ty.bits())?,
        _ if op.is_division() && right == 0 => return None,
        BinaryOp::SignedDivide => signed_left.wrapping_div(signed_right) as u128,
        BinaryOp::UnsignedDivide => left / right,
        BinaryOp::SignedRemainder => signed_left.wrapping_rem(signed_right) as u128,
        BinaryOp::UnsignedRemainder => left % right,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::ShiftLeft => left << count?,
        BinaryOp::SignedShiftRight => (signed_left >> count?) as u128,
        BinaryOp::UnsignedShiftRight => left >> count?,
        BinaryOp::RotateLeft => left << (right % width) | left >> ((width - right % width) % width),
        BinaryOp::FloatAdd => number(float(ty, left)? + float(ty, right)?)?,
        BinaryOp::FloatSubtract => number(float(ty, left)? - float(ty, right)?)?,
        BinaryOp::FloatMultiply => number(float(ty, left)? * float(ty, right)?)?,
        BinaryOp::FloatDivide => number(float(ty, left)? / float(ty, right)?)?,
    };
    Some(ty.zero_extend(result))
}

/// Whether `condition` holds between values of type `ty`.
pub fn compare(condition: Condition, ty: Type, left: u128, right: u128) -> bool {
    use Condition::*;
    let order = match (float(ty, left), float(ty, right)) {
        (Some(left), Some(right)) => left.compare(right),
        _ if condition.is_signed() => Some(ty.sign_extend(left).cmp(&ty.sign_extend(right))),
        _ => Some(left.cmp(&right)),
    };
    match condition {
        Equal | FloatEqual => order.is_some_and(Ordering::is_eq),
        NotEqual | FloatNotEqual => order.is_none_or(Ordering::is_ne),
        SignedLess | UnsignedLess | FloatLess => order.is_some_and(Ordering::is_lt),
        SignedLessOrEqual | UnsignedLessOrEqual | FloatLessOrEqual => order.is_some_and(Ordering::is_le),
        SignedGreater | UnsignedGreater | FloatGreater => order.is_some_and(Ordering::is_gt),
        SignedGreaterOrEqual | UnsignedGreaterOrEqual | FloatGreaterOrEqual => {
            order.is_some_and(Ordering::is_ge)
        }
        FloatOrdered => order.is_some(),
        FloatUnordered => order.is_none(),
    }
}
