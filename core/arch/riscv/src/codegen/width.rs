//! How much of a value's register matters, so that extensions that would change nothing are left out.
//!
//! This speaks of the register as selection fills it, and looks only a few instructions back.

use embcc_ir::{BinaryOp, Extension, Function, Inst, Type, UnaryOp, Value};

const DEPTH: u8 = 4;
const MOST_PHI_INPUTS: usize = 4;

/// From how many low bits the register is known to be extended, with zeros and with the sign.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub unsigned: u32,
    pub signed: u32,
}

impl Width {
    const UNKNOWN: Self = Self { unsigned: 64, signed: 64 };
    const ZERO: Self = Self { unsigned: 0, signed: 1 };

    pub fn of(function: &Function, value: Value) -> Self {
        Self::within(function, value, DEPTH)
    }

    fn unsigned(bits: u32) -> Self {
        Self { unsigned: bits, ..Self::UNKNOWN }
    }

    fn widest(self, other: Self) -> Self {
        Self { unsigned: self.unsigned.max(other.unsigned), signed: self.signed.max(other.signed) }
    }

    fn within(function: &Function, value: Value, depth: u8) -> Self {
        let ty = function.ty(value);
        let of =
            |operand| if depth == 0 { Self::UNKNOWN } else { Self::within(function, operand, depth - 1) };
        let width = match *function.inst(value) {
            Inst::Integer(number) => Self {
                unsigned: 64 - number.leading_zeros(),
                signed: 65 - (number ^ number >> 63).leading_zeros(),
            },
            Inst::Compare(..) => Self::unsigned(1),
            Inst::Load { .. } if ty < Type::I32 => Self::unsigned(ty.bits()),
            Inst::Unary(UnaryOp::ZeroExtend, operand) => {
                Self::unsigned(of(operand).unsigned.min(function.ty(operand).bits()))
            }
            Inst::Unary(op @ (UnaryOp::SignExtend | UnaryOp::Truncate), operand)
                if op != UnaryOp::Truncate || ty == Type::I32 =>
            {
                let (kept, width) = (function.ty(operand).min(ty).bits(), of(operand));
                if width.signed <= kept { width } else { Self { signed: kept, ..Self::UNKNOWN } }
            }
            Inst::Unary(UnaryOp::Truncate, operand) => of(operand),
            Inst::Binary(BinaryOp::And, operands) => {
                let [left, right] = operands.map(of);
                Self { unsigned: left.unsigned.min(right.unsigned), ..left.widest(right) }
            }
            Inst::Binary(BinaryOp::Or | BinaryOp::Xor, [left, right]) | Inst::Select([_, left, right]) => {
                of(left).widest(of(right))
            }
            Inst::Binary(BinaryOp::UnsignedShiftRight, [_, count]) => match function.as_integer(count) {
                Some(count) if (1..ty.bits().into()).contains(&count) => {
                    Self::unsigned(ty.bits() - count as u32)
                }
                _ => Self::UNKNOWN,
            },
            Inst::Binary(BinaryOp::ShiftLeft, [shifted, count]) => {
                let bits = function.as_integer(count).filter(|count| (0..32).contains(count));
                let bits = bits.map(|count| of(shifted).unsigned + count as u32);
                bits.filter(|bits| *bits <= ty.bits().min(31)).map_or(Self::UNKNOWN, Self::unsigned)
            }
            Inst::Phi { .. } if function.operands(value).len() <= MOST_PHI_INPUTS => {
                function.operands(value).iter().copied().map(of).fold(Self::ZERO, Self::widest)
            }
            _ => match function.promised_extension(value) {
                Some((narrow, Extension::Zero)) if narrow < Type::I32 => Self::unsigned(narrow.bits()),
                Some((narrow, Extension::Sign)) => Self { signed: narrow.bits(), ..Self::UNKNOWN },
                _ => Self::UNKNOWN,
            },
        };
        let by_type = if ty == Type::I32 { 32 } else { 64 };
        Self { signed: width.signed.min(width.unsigned + 1).min(by_type), ..width }
    }
}
