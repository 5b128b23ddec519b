//! `_BitInt` values.
//!
//! One that fits `long long` is an integer of its size, whose spare bits repeat its sign. A wider one is
//! handled by address, and the runtime computes with it. In memory the spare bits of either may be anything.

use alloc::vec::Vec;

use embcc_ir as ir;
use embcc_ir::{Access, Align, BinaryOp, Extension, UnaryOp, Value};

use super::function::Lowerer;
use super::layouts::{extension, value_align};
use super::place::low_bits;
use crate::tree::{BinaryOperator, UnaryOperator};
use crate::types::{Class, Type};
use crate::wide_constant::encode;

/// How the runtime's numbers are aligned.
const LIMB_ALIGN: Align = Align::of(4);

/// An argument of one of the runtime's routines, with its type.
type Argument = (Type, Value);

fn pointer(address: Value) -> Argument {
    (Type::VOID_POINTER, address)
}

impl Lowerer<'_, '_> {
    /// Makes the spare bits of a narrow `_BitInt` what they should be. Any other value stays as it is.
    #[inline]
    pub fn reduced(&mut self, ty: Type, value: Value) -> Value {
        let is_narrow = self.types.class(ty) & (Class::BIT_PRECISE | Class::WIDE) == Class::BIT_PRECISE;
        if is_narrow { self.extend_own_width(ty, value) } else { value }
    }

    #[inline(never)]
    fn extend_own_width(&mut self, ty: Type, value: Value) -> Value {
        let width = self.types.bits_of(ty);
        let spare = (self.scalar_type(ty).bits() - width).into();
        if spare > 0 && !self.types.is_signed(ty) {
            return self.masked(value, low_bits(width as u8));
        }
        let raised = self.builder.binary_with(BinaryOp::ShiftLeft, value, spare);
        self.builder.binary_with(BinaryOp::SignedShiftRight, raised, spare)
    }

    /// A constant of any integer type, or with 0 the zero of any real one.
    pub fn number(&mut self, ty: Type, value: i128) -> Value {
        if self.types.is(ty, Class::WIDE) {
            return self.wide_number(ty, value);
        }
        self.builder.function.constant(self.scalar_type(ty), value as u128)
    }

    #[inline(never)]
    pub fn wide_number(&mut self, ty: Type, value: i128) -> Value {
        self.wide_constant(ty, encode(self.types, ty, &value.into()))
    }

    #[inline(never)]
    pub fn wide_constant(&mut self, ty: Type, bytes: Vec<u8>) -> Value {
        let symbol = self.shared.symbols.constant(bytes, value_align(self.types, ty));
        self.builder.symbol_address(symbol)
    }

    /// An integer as an IR value: of a wide one, the low 128 bits, spare or not.
    pub fn low_bits_of(&mut self, ty: Type, value: Value) -> Value {
        if !self.types.is(ty, Class::WIDE) {
            return value;
        }
        self.builder.load(ir::Type::I128, value, 0, Access::plain(value_align(self.types, ty)))
    }

    fn int_argument(&mut self, value: i64) -> Argument {
        (Type::INT, self.builder.integer(self.scalar_type(Type::INT), value))
    }

    /// How the runtime is told of an integer type: by its width, negated if it is signed.
    fn precision(&mut self, width: u32, sign: Extension) -> Argument {
        let width = i64::from(width);
        (
            Type::LONG,
            self.builder
                .integer(self.scalar_type(Type::LONG), if sign == Extension::Sign { -width } else { width }),
        )
    }

    fn precision_of(&mut self, ty: Type) -> Argument {
        self.precision(self.types.bits_of(ty), extension(self.types, ty))
    }

    /// Calls a routine that writes its result through its first argument, and gives the result's address.
    fn call_for_memory(&mut self, name: &str, ty: Type, arguments: &[Argument]) -> Value {
        let size = self.types.size_of(ty).next_multiple_of(8);
        let result = self.builder.new_slot(size, value_align(self.types, ty).max(LIMB_ALIGN), None);
        self.call_runtime(name, Type::VOID, &[&[pointer(result)], arguments].concat());
        result
    }

    /// The address and the precision of an integer that is an IR value.
    fn scalar_limbs(&mut self, value: Value, sign: Extension) -> [Argument; 2] {
        let ty = self.builder.function.ty(value).max(ir::Type::I64);
        let (value, slot) = (
            self.builder.resize(value, ty, sign),
            self.builder.new_slot(ty.bytes().into(), LIMB_ALIGN, None),
        );
        self.builder.store(slot, 0, value, Access::plain(LIMB_ALIGN));
        [pointer(slot), self.precision(ty.bits(), sign)]
    }

    /// The address and the precision of any integer.
    fn limbs(&mut self, ty: Type, value: Value) -> [Argument; 2] {
        if self.types.is(ty, Class::WIDE) {
            return [pointer(value), self.precision_of(ty)];
        }
        self.scalar_limbs(value, extension(self.types, ty))
    }

    /// An integer that is an IR value, as a wide type.
    pub fn widened(&mut self, value: Value, sign: Extension, to: Type) -> Value {
        let [source, precision] = self.scalar_limbs(value, sign);
        let wanted = self.precision_of(to);
        self.call_for_memory("__bitint_convert", to, &[wanted, source, precision])
    }

    /// Converts between an integer type and any real one, by the runtime.
    pub fn convert_wide(&mut self, from: Type, to: Type, value: Value) -> Value {
        let format = self.types.float_format(from).or(self.types.float_format(to));
        let [bits, exponent_bits] = format
            .map_or([0; 2], |format| [format.bits(), format.exponent_bits()])
            .map(|count| self.int_argument(count.into()));
        let result = if self.types.is(from, Class::FLOAT) {
            let slot = self.builder.new_slot(16, value_align(self.types, from).max(LIMB_ALIGN), None);
            self.store(&self.place_of_value(from, slot), value);
            let wanted = self.precision_of(to);
            self.call_for_memory("__bitint_from_float", to, &[wanted, pointer(slot), bits, exponent_bits])
        } else if format.is_some() {
            let [source, precision] = self.limbs(from, value);
            self.call_for_memory("__bitint_to_float", to, &[bits, exponent_bits, source, precision])
        } else {
            let ([source, precision], wanted) = (self.limbs(from, value), self.precision_of(to));
            self.call_for_memory("__bitint_convert", to, &[wanted, source, precision])
        };
        self.load(&self.place_of_value(to, result))
    }

    pub fn bit_precise_unary(&mut self, operator: UnaryOperator, ty: Type, operand: Value) -> Value {
        let minuend = self.number(ty, if operator == UnaryOperator::Negate { 0 } else { -1 });
        self.binary(BinaryOperator::Subtract, ty, minuend, operand)
    }

    pub fn wide_binary(&mut self, operator: BinaryOperator, ty: Type, left: Value, right: Value) -> Value {
        use BinaryOperator::*;
        let name = match operator {
            Add => "__bitint_add",
            Subtract => "__bitint_subtract",
            Multiply => "__bitint_multiply",
            Divide => "__bitint_divide",
            Remainder => "__bitint_remainder",
            And => "__bitint_and",
            Or => "__bitint_or",
            Xor => "__bitint_xor",
            ShiftLeft => "__bitint_shift_left",
            ShiftRight => "__bitint_shift_right",
        };
        let right = match operator {
            ShiftLeft | ShiftRight => {
                (Type::LONG, self.builder.resize(right, self.scalar_type(Type::LONG), Extension::Zero))
            }
            _ => pointer(right),
        };
        let precision = self.precision_of(ty);
        self.call_for_memory(name, ty, &[precision, pointer(left), right])
    }

    /// An `int` that compares with 0 as the operands do with each other.
    pub fn wide_order(&mut self, ty: Type, [left, right]: [Value; 2]) -> Value {
        let precision = self.precision_of(ty);
        self.call_runtime("__bitint_compare", Type::INT, &[precision, pointer(left), pointer(right)])
    }

    /// Counts bits, as an `int`.
    pub fn wide_count(&mut self, op: UnaryOp, ty: Type, value: Value) -> Value {
        let name = match op {
            UnaryOp::CountLeadingZeros => "__bitint_leading_zeros",
            UnaryOp::CountTrailingZeros => "__bitint_trailing_zeros",
            _ => "__bitint_ones",
        };
        let arguments = self.limbs(ty, value);
        self.call_runtime(name, Type::INT, &arguments)
    }
}
