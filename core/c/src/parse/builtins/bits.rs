//! The builtins that count, find and move the bits of an integer of any width, and checked arithmetic.
//!
//! Each is spelt with operators and the three counting operations, so it folds wherever they do.

use embcc_base::Position;

use super::form::{Bits, End};
use crate::builtin::Builtin;
use crate::parse::Parser;
use crate::tree::BinaryOperator::{self, Add, And, Or, Remainder, ShiftLeft, ShiftRight, Subtract, Xor};
use crate::tree::{Comparison, ExprId, UnaryOperator};
use crate::types::{Class, Type};

impl Parser<'_> {
    /// `None` if the arguments do not suit the operation.
    pub(super) fn expand_bits(&mut self, bits: Bits, value: ExprId, rest: &[ExprId]) -> Option<ExprId> {
        let (types, position) = (self.types(), self.position(value));
        let ty = types.underlying(self.ty(value));
        let wants_signed = matches!(bits, Bits::FindFirstSet | Bits::RedundantSigns);
        let are_integers = rest.iter().all(|other| self.class_of(*other).contains(Class::INTEGER));
        if !types.is(ty, Class::INTEGER)
            || ty == Type::BOOL
            || types.is_signed(ty) != wants_signed
            || !are_integers
        {
            return None;
        }
        let (width, unsigned) = (types.bits_of(ty), ty.unsigned_version());
        let value = self.stable(value);
        let (signed, value) = (value, self.convert(value, unsigned));
        let [minus_one, zero, whole] =
            [-1, 0, width.into()].map(|number| self.integer(number, Type::INT, position));
        let flipped_if = |this: &mut Self, flips: bool| {
            let flipped = this.unary(flips.then_some(UnaryOperator::Complement), value, position);
            this.convert(flipped, unsigned)
        };
        let result = match (bits, rest) {
            (Bits::Zeros(end), []) => self.zeros_at(end, value, None),
            (Bits::Zeros(end), &[if_zero]) => {
                let if_zero = self.stable(if_zero);
                self.zeros_at(end, value, Some(if_zero))
            }
            (Bits::Zeros(_), _) => return None,
            (Bits::Run(end, ones), _) => {
                let value = flipped_if(self, ones);
                self.zeros_at(end, value, Some(whole))
            }
            (Bits::First(end, one), _) => {
                let value = flipped_if(self, !one);
                let before = self.zeros_at(end, value, Some(minus_one));
                self.with_constant(Add, before, 1)
            }
            (Bits::FindFirstSet, _) => self.expand_bits(Bits::First(End::Trailing, true), value, rest)?,
            (Bits::Count(ones), _) => {
                let value = flipped_if(self, !ones);
                self.builtin(Builtin::CountOnes, &[value], Type::INT, position)
            }
            (Bits::Parity, _) => {
                let ones = self.builtin(Builtin::CountOnes, &[value], Type::INT, position);
                self.with_constant(And, ones, 1)
            }
            (Bits::RedundantSigns, _) => {
                let sign = self.with_constant(ShiftRight, signed, width - 1);
                let magnitude = self.binary(Xor, signed, sign, position);
                let shifted = self.with_constant(ShiftLeft, magnitude, 1);
                let never_zero = self.with_constant(Or, shifted, 1);
                let never_zero = self.convert(never_zero, unsigned);
                self.zeros_at(End::Leading, never_zero, None)
            }
            (Bits::IsSingle, _) => {
                let below = self.with_constant(Subtract, value, 1);
                let below = self.convert(below, unsigned);
                let changed = self.binary(Xor, value, below, position);
                self.compare(Comparison::Greater, changed, below, position)
            }
            (Bits::Width, _) => {
                let zeros = self.zeros_at(End::Leading, value, Some(whole));
                self.binary(Subtract, whole, zeros, position)
            }
            (Bits::Floor, _) => {
                let floor = self.leading_one(value);
                self.conditional(value, floor, zero, position)
            }
            (Bits::Ceiling, _) => {
                let (below, one) =
                    (self.with_constant(Subtract, value, 1), self.integer(1, unsigned, position));
                let below = self.convert(below, unsigned);
                let half = self.leading_one(below);
                let ceiling = self.with_constant(ShiftLeft, half, 1);
                let is_large = self.compare(Comparison::Greater, value, one, position);
                self.conditional(is_large, ceiling, one, position)
            }
            (Bits::Rotate(end), _) => {
                let reduced = |this: &mut Self, count| match width.is_power_of_two() {
                    true => this.with_constant(And, count, width - 1),
                    false => this.with_constant(Remainder, count, width),
                };
                let count = self.stable(rest[0]);
                let count = reduced(self, count);
                let back = self.binary(Subtract, whole, count, position);
                let back = reduced(self, back);
                let (up, down) = if end == End::Leading { (count, back) } else { (back, count) };
                let (high, low) = (
                    self.binary(ShiftLeft, value, up, position),
                    self.binary(ShiftRight, value, down, position),
                );
                self.binary(Or, high, low, position)
            }
            (Bits::Reverse, _) => self.reversed_bits(value, position),
        };
        let keeps_type = matches!(bits, Bits::Floor | Bits::Ceiling | Bits::Rotate(_));
        Some(if keeps_type { self.convert(result, unsigned) } else { result })
    }

    /// The zeros at an end of a value that may be evaluated twice.
    fn zeros_at(&mut self, end: End, value: ExprId, if_zero: Option<ExprId>) -> ExprId {
        let count =
            if end == End::Leading { Builtin::CountLeadingZeros } else { Builtin::CountTrailingZeros };
        let position = self.position(value);
        let zeros = self.builtin(count, &[value], Type::INT, position);
        if_zero.map_or(zeros, |if_zero| self.conditional(value, zeros, if_zero, position))
    }

    /// The highest set bit of a value that is not zero.
    fn leading_one(&mut self, value: ExprId) -> ExprId {
        let (ty, position) = (self.ty(value), self.position(value));
        let one = self.integer(1, ty, position);
        let top = self.with_constant(ShiftLeft, one, self.types().bits_of(ty) - 1);
        let zeros = self.zeros_at(End::Leading, value, None);
        let zeros = if self.is_zero(value) { value } else { zeros };
        self.binary(ShiftRight, top, zeros, position)
    }

    fn reversed_bits(&mut self, mut value: ExprId, position: Position) -> ExprId {
        let ty = self.ty(value);
        for distance in [1, 2, 4] {
            let mask = self.integer((u64::MAX / ((1 << distance) + 1)).into(), ty, position);
            let (low, lowered) =
                (self.binary(And, value, mask, position), self.with_constant(ShiftRight, value, distance));
            let (high, low) =
                (self.with_constant(ShiftLeft, low, distance), self.binary(And, lowered, mask, position));
            let swapped = self.binary(Or, high, low, position);
            value = self.stable(swapped);
        }
        let value = self.convert(value, ty);
        if self.types().size_of(ty) > 1 {
            self.builtin(Builtin::SwapBytes, &[value], ty, position)
        } else {
            value
        }
    }

    /// `__builtin_add_overflow` and its kin.
    pub(super) fn overflow(
        &mut self,
        operator: BinaryOperator,
        [left, right, result]: [ExprId; 3],
        position: Position,
    ) -> Option<ExprId> {
        let arguments = [self.promote(left), self.promote(right), self.value(result)];
        let ty = self.types().pointee(self.ty(arguments[2])).filter(|ty| !ty.is_const())?;
        let classes = self.overflow_classes([arguments[0], arguments[1]], ty)?;
        if !classes.contains(Class::BIT_PRECISE) {
            return Some(self.builtin(Builtin::Overflow(operator), &arguments, Type::BOOL, position));
        }
        let (wrapped, overflows) = self.exactly(operator, [arguments[0], arguments[1]], ty.unqualified());
        let place = self.dereference(arguments[2], position);
        let store = self.assign(place, wrapped, position);
        Some(self.comma(store, overflows, position))
    }

    /// `__builtin_add_overflow_p` and its kin, which are constant if their operands are.
    pub(super) fn would_overflow(
        &mut self,
        operator: BinaryOperator,
        [left, right, example]: [ExprId; 3],
        position: Position,
    ) -> Option<ExprId> {
        let (operands, mut ty) = ([self.promote(left), self.promote(right)], self.ty(example).unqualified());
        self.overflow_classes(operands, ty)?;
        if let Some(width) = self.bit_field_width(example) {
            ty = self.unit.types.bit_int(width, self.types().is_signed(ty));
        }
        if !self.is_safe_to_evaluate(example) {
            self.discard(&[example]);
        }
        if operands.iter().all(|operand| self.is_literal(*operand)) {
            return Some(self.exactly(operator, operands, ty).1);
        }
        let local = self.add_local(None, ty, position);
        let place = self.local_place(local, position);
        let result = self.address_of(place, position);
        self.overflow(operator, [operands[0], operands[1], result], position)
    }

    /// The classes of the operands and the result together, if those are all integers that can overflow.
    fn overflow_classes(&self, operands: [ExprId; 2], result: Type) -> Option<Class> {
        let classes = [self.class_of(operands[0]), self.class_of(operands[1]), self.types().class(result)];
        (self.types().plain(result) != Type::BOOL
            && classes.iter().all(|class| class.contains(Class::INTEGER)))
        .then(|| classes.into_iter().collect())
    }

    /// Computes in a type that holds any result. Gives that as `ty`, and whether this changes it.
    fn exactly(&mut self, operator: BinaryOperator, operands: [ExprId; 2], ty: Type) -> (ExprId, ExprId) {
        let position = self.position(operands[0]);
        let [first, second] = operands.map(|operand| self.types().bits_of(self.ty(operand)));
        let width = if operator == BinaryOperator::Multiply { first + second } else { first.max(second) + 1 };
        let roomy = self.unit.types.bit_int(width.max(self.types().bits_of(ty)) + 1, true);
        let [left, right] = operands.map(|operand| self.convert(operand, roomy));
        let exact = self.binary(operator, left, right, position);
        let exact = self.stable(exact);
        let wrapped = self.convert(exact, ty);
        (wrapped, self.compare(Comparison::NotEqual, wrapped, exact, position))
    }

    /// `__builtin_addc` and `__builtin_subc`.
    pub(super) fn with_carry(
        &mut self,
        operator: BinaryOperator,
        [left, right, carry, carry_out]: [ExprId; 4],
        position: Position,
    ) -> Option<ExprId> {
        let local = self.assign_temporary(left);
        let place = self.local_place(local, position);
        let result = self.address_of(place, position);
        let first = self.overflow(operator, [place, right, result], position)?;
        let first = self.stable(first);
        let second = self.overflow(operator, [place, carry, result], position)?;
        let (either, carry_out) =
            (self.binary(Or, first, second, position), self.dereference(carry_out, position));
        let store = self.assign(carry_out, either, position);
        Some(self.comma(store, place, position))
    }
}
