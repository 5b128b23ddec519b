//! Which bits of an integer of at most 64 bits may be set.
//!
//! A walk that meets definitions ahead of their uses notes each value once, from its operands. What it has
//! not met yet, such as a value that comes round a loop, may have any bits.

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Function, Inst, Type, UnaryOp, Value};

use super::reset;

/// The low 64 bits of a type.
#[inline]
pub(crate) fn mask_of(ty: Type) -> u64 {
    u64::MAX.unbounded_shr(64u32.saturating_sub(ty.bits()))
}

#[inline]
pub(crate) fn sign_bit_of(ty: Type) -> u64 {
    mask_of(ty) ^ (mask_of(ty) >> 1)
}

/// The bits of every number up to `limit`; all bits if there is no limit.
fn up_to(limit: Option<u64>) -> u64 {
    limit.map_or(u64::MAX, |limit| u64::MAX.unbounded_shr(limit.leading_zeros()))
}

#[derive(Default)]
pub(crate) struct KnownBits {
    zeros: SecondaryMap<Value, u64>,
}

impl KnownBits {
    pub(crate) fn start(&mut self, function: &Function) {
        reset(&mut self.zeros, function.value_count());
    }

    /// The bits of `value` that may be set.
    #[inline]
    pub(crate) fn possible(&self, function: &Function, value: Value) -> u64 {
        mask_of(function.ty(value))
            & function.as_integer(value).map_or(!self.zeros[value], |bits| bits as u64)
    }

    /// Works out and gives the possible bits of an instruction.
    #[inline]
    pub(crate) fn note(&mut self, function: &Function, value: Value) -> u64 {
        let ty = function.ty(value);
        if !ty.is_integer() || ty == Type::I128 {
            return u64::MAX;
        }
        let of = |operand: Value| self.possible(function, operand);
        let possible = match *function.inst(value) {
            Inst::Compare(..) => 1,
            Inst::Select([_, first, second]) => of(first) | of(second),
            Inst::Phi { .. } => function
                .operands(value)
                .iter()
                .filter(|input| **input != value)
                .fold(0, |bits, input| bits | of(*input)),
            Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::Truncate, operand) => of(operand),
            Inst::Unary(UnaryOp::CountOnes, _) => 0x7f,
            Inst::Binary(op, [left, right]) => {
                let count = function.as_integer(right).map(|count| count as u32);
                binary(op, ty, of(left), of(right), count)
            }
            _ => return mask_of(ty),
        };
        self.zeros[value] = !possible;
        possible & mask_of(ty)
    }
}

/// `count` is the right operand if that is a constant.
fn binary(op: BinaryOp, ty: Type, left: u64, right: u64, count: Option<u32>) -> u64 {
    let above = |zeros: u32| u64::MAX.unbounded_shl(zeros);
    let is_in_range = right < ty.bits().into();
    match (op, count) {
        (BinaryOp::And, _) => left & right,
        (BinaryOp::Or | BinaryOp::Xor, _) => left | right,
        (BinaryOp::Add, _) if left & right == 0 => left | right,
        (BinaryOp::Add, _) => up_to(left.checked_add(right)) & above((left | right).trailing_zeros()),
        (BinaryOp::Multiply, _) => {
            up_to(left.checked_mul(right)) & above(left.trailing_zeros() + right.trailing_zeros())
        }
        (BinaryOp::ShiftLeft, Some(count)) if is_in_range => left << count,
        (BinaryOp::UnsignedShiftRight, Some(count)) if is_in_range => left >> count,
        (BinaryOp::UnsignedShiftRight, None) => up_to(Some(left)),
        (BinaryOp::UnsignedDivide, Some(_)) => up_to(left.checked_div(right)),
        (BinaryOp::UnsignedRemainder, Some(_)) => up_to(right.checked_sub(1)),
        _ => u64::MAX,
    }
}
