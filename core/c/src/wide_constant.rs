//! The part of the constant evaluator for `_BitInt`s wider than `long long`.
//!
//! A node that has such a type, or an operand of one, is worked out exactly on integers of any size and then
//! reduced to its type. The rest of the evaluator sees only the results that fit its own numbers.

use alloc::vec::Vec;

use embcc_base::{ByteOrder, FloatFormat, TargetFloat};
use num_bigint::{BigInt, Sign};

use crate::builtin::Builtin;
use crate::constant::{Evaluator, Real, Value};
use crate::tree::{BinaryOperator, Conversion, Expr, ExprId, ExprKind, UnaryOperator};
use crate::types::{Class, Type, Types};

/// The bits of a magnitude that decide how it rounds to any floating format.
const LEADING_BITS: u64 = 120;
/// The size of the words that the runtime works in.
const LIMB_BYTES: usize = 4;

fn low_bits(value: &BigInt, count: u32) -> BigInt {
    value & ((BigInt::from(1) << count) - 1)
}

/// Reduces a number to an integer type's range.
fn wrap(types: &Types, ty: Type, value: &BigInt) -> BigInt {
    let width = types.bits_of(ty);
    let is_negative = types.is_signed(ty) && value.bit((width - 1).into());
    low_bits(value, width) - (BigInt::from(is_negative) << width)
}

/// Turns little-endian bytes into the target's, or back. Limbs come least significant first on every target.
fn reorder_limbs(types: &Types, mut bytes: Vec<u8>) -> Vec<u8> {
    if types.model.byte_order == ByteOrder::Big {
        bytes.chunks_mut(LIMB_BYTES).for_each(<[u8]>::reverse);
    }
    bytes
}

/// The number that an object of a type holds, given its bytes up to the last that is not zero.
fn decode(types: &Types, ty: Type, stored: &[u8]) -> BigInt {
    let mut bytes = stored.to_vec();
    bytes.resize(types.size_of(ty) as usize, 0);
    BigInt::from_bytes_le(Sign::Plus, &reorder_limbs(types, bytes))
}

/// The bytes of a number of a type, as memory holds them.
pub(crate) fn encode(types: &Types, ty: Type, value: &BigInt) -> Vec<u8> {
    let mut bytes = value.to_signed_bytes_le();
    bytes.resize(types.size_of(ty) as usize, if value.sign() == Sign::Minus { 0xff } else { 0 });
    reorder_limbs(types, bytes)
}

/// The low 128 bits of a number.
pub(crate) fn truncated(value: &BigInt) -> u128 {
    u128::try_from(low_bits(value, 128)).unwrap_or(0)
}

fn to_float(value: &BigInt, format: FloatFormat) -> TargetFloat {
    let dropped = value.bits().saturating_sub(LEADING_BITS);
    let is_inexact = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let leading = truncated(&(value.magnitude() >> dropped).into()) | u128::from(is_inexact);
    let magnitude = TargetFloat::from_integer(format, leading, false).scaled(dropped as i32);
    if value.sign() == Sign::Minus { -magnitude } else { magnitude }
}

fn from_float(value: TargetFloat) -> Option<BigInt> {
    if value.is_nan() || value.is_infinite() {
        return None;
    }
    let dropped = value.exponent().saturating_sub(LEADING_BITS as i32).max(0);
    Some(BigInt::from(value.scaled(-dropped).to_integer(128, true).ok()? as i128) << dropped)
}

/// Whether the integer part of a floating value is in the range of an integer type of any width.
pub(crate) fn holds_float(types: &Types, ty: Type, value: TargetFloat) -> bool {
    from_float(value).is_some_and(|integer| wrap(types, ty, &integer) == integer)
}

impl Evaluator<'_> {
    /// Whether two constants, of which at least one is an integer, are the same number.
    pub fn are_same_number(self, left: ExprId, right: ExprId) -> bool {
        let integer = |id: ExprId| match self.value(id) {
            Some(Value::Real(Real::Float(value)) | Value::Complex(Real::Float(value), _)) => {
                from_float(value).filter(|integer| {
                    integer.bits() == 0 && value.is_zero() || to_float(integer, value.format) == value
                })
            }
            _ => self.exact(id),
        };
        integer(left).is_some_and(|left| Some(left) == integer(right))
    }

    /// Whether a node is for [`Self::wide_node`].
    #[inline]
    pub fn involves_wide(self, expr: &Expr) -> bool {
        let operand = match expr.kind {
            ExprKind::Convert(_, first) | ExprKind::Compare(_, first, _) => Some(first),
            ExprKind::Builtin(_, arguments) => self.body[arguments].first().copied(),
            _ => None,
        };
        let is_wide = |ty| self.unit.types.is(ty, Class::WIDE);
        is_wide(expr.ty) || operand.is_some_and(|operand| is_wide(self.body[operand].ty))
    }

    /// The value of a node, unless it is too large for a [`Value`].
    #[inline(never)]
    pub fn wide_node(self, expr: &Expr) -> Option<Value> {
        let types = &self.unit.types;
        if types.is(expr.ty, Class::WIDE) {
            return Some(Value::Real(Real::Integer(self.exact_node(expr)?.try_into().ok()?)));
        }
        let number = match (expr.kind, types.float_format(expr.ty)) {
            (ExprKind::Convert(_, operand), Some(format)) => {
                return Some(Value::Real(Real::Float(to_float(&self.exact(operand)?, format))));
            }
            (ExprKind::Convert(Conversion::ToBool, operand), _) => (self.exact(operand)?.bits() > 0).into(),
            (ExprKind::Convert(Conversion::Integer, operand), _) => truncated(&self.exact(operand)?),
            (ExprKind::Compare(comparison, left, right), _) => {
                comparison.holds(Some(self.exact(left)?.cmp(&self.exact(right)?))).into()
            }
            (ExprKind::Builtin(builtin, arguments), _) => {
                let operand = self.body[arguments][0];
                let width = types.bits_of(self.body[operand].ty);
                let bits = low_bits(&self.exact(operand)?, width);
                u128::from(match builtin {
                    Builtin::CountLeadingZeros => u64::from(width) - bits.bits(),
                    Builtin::CountTrailingZeros => bits.trailing_zeros().unwrap_or(width.into()),
                    Builtin::CountOnes => bits.magnitude().count_ones(),
                    _ => return None,
                })
            }
            _ => return None,
        };
        Some(Value::Real(Real::Integer(types.wrap(expr.ty, number as i128))))
    }

    /// The value of a constant of any integer type.
    pub fn exact(self, id: ExprId) -> Option<BigInt> {
        let (types, expr) = (&self.unit.types, &self.body[id]);
        if types.is(expr.ty, Class::WIDE) {
            return self.deeper()?.exact_node(expr);
        }
        Some(wrap(types, expr.ty, &self.integer(id)?.into()))
    }

    /// The value of a node of a wide type.
    pub fn exact_node(self, expr: &Expr) -> Option<BigInt> {
        let types = &self.unit.types;
        let value = match expr.kind {
            ExprKind::Integer(value) => value.into(),
            ExprKind::Bits(bits) => (self.body[bits] as i128).into(),
            ExprKind::Wide(bytes) => decode(&self.unit.types, expr.ty, self.names.bytes(bytes)),
            ExprKind::Load(place) if !self.body[place].ty.is_volatile() => {
                let data = self.contents(place, types.size_of(expr.ty))?;
                data.relocations.is_empty().then(|| decode(&self.unit.types, expr.ty, &data.bytes))?
            }
            ExprKind::Convert(Conversion::Integer, operand) => self.exact(operand)?,
            ExprKind::Convert(Conversion::FloatToInteger, operand) => match self.value(operand)? {
                Value::Real(Real::Float(value)) => from_float(value)?,
                _ => return None,
            },
            ExprKind::Unary(UnaryOperator::Negate, operand) => -self.exact(operand)?,
            ExprKind::Unary(UnaryOperator::Complement, operand) => !self.exact(operand)?,
            ExprKind::Binary(operator, left, right) => {
                arithmetic(operator, self.exact(left)?, self.exact(right)?, types.bits_of(expr.ty))?
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.exact(if self.condition(condition)? { then } else { otherwise })?
            }
            _ => return None,
        };
        Some(wrap(types, expr.ty, &value))
    }
}

fn arithmetic(operator: BinaryOperator, left: BigInt, right: BigInt, width: u32) -> Option<BigInt> {
    use BinaryOperator::*;
    let count = || u32::try_from(&right).ok().map(|count| count.min(width));
    Some(match operator {
        Divide | Remainder if right.bits() == 0 => return None,
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide => left / right,
        Remainder => left % right,
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        ShiftLeft => left << count()?,
        ShiftRight => left >> count()?,
    })
}
