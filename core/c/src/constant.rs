//! The one constant evaluator.
//!
//! The checker asks it about each new node whose operands are literals, so an arithmetic constant expression
//! is always a single literal. Initializers, array sizes and the like ask it about whole trees, where it also
//! follows addresses and reads `const` objects, as GCC does.

use core::cmp::Ordering;

use embcc_base::{FloatFormat, HashMap, Interner, TargetFloat};
use smallvec::SmallVec;

use crate::builtin::Builtin;
use crate::tree::{
    BinaryOperator, Body, Comparison, ComplexPart, Conversion, Expr, ExprId, ExprKind, UnaryOperator,
};
use crate::types::{Class, Member, Type, Types, low_bits_extended};
use crate::unit::{AddressTarget, GlobalFlags, GlobalId, Relocation, StaticData, Unit};

/// Literals are folded as they are built, so only contrived trees are this deep and yet constant.
const DEEPEST_OPERAND: u32 = 64;

/// A number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Real {
    /// Extended to 128 bits by its type's sign. A pointer that is only a number is one too.
    Integer(i128),
    Float(TargetFloat),
}

/// The value of a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Real(Real),
    Complex(Real, Real),
    /// So many bytes past something that the linker places.
    Address(AddressTarget, i64),
}

impl Real {
    /// The bits that memory holds.
    pub fn encoding(self) -> u128 {
        match self {
            Self::Integer(value) => value as u128,
            Self::Float(value) => value.bits,
        }
    }

    /// A float in another format. An integer stays as it is.
    fn in_format(self, format: Option<FloatFormat>) -> Self {
        match (self, format) {
            (Self::Float(value), Some(format)) => Self::Float(value.convert(format)),
            _ => self,
        }
    }

    fn is_zero(self) -> bool {
        match self {
            Self::Integer(value) => value == 0,
            Self::Float(value) => value.is_zero(),
        }
    }
}

fn integer(value: impl Into<i128>) -> Value {
    Value::Real(Real::Integer(value.into()))
}

/// What constant expressions can see.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub unit: &'a Unit,
    pub body: &'a Body,
    pub names: &'a Interner,
    /// The contents of the objects that may be read.
    pub readable: &'a HashMap<GlobalId, StaticData>,
    /// Whether the value is needed before the program runs, when even what is not `const` is unchanged.
    pub before_start: bool,
    /// Whether the program is wrong without a value, so that nothing can be left to the optimizer.
    pub is_required: bool,
    /// Whether `const` locals may be read.
    pub reads_locals: bool,
    pub depth: u32,
}

impl<'a> Evaluator<'a> {
    fn types(self) -> &'a Types {
        &self.unit.types
    }

    /// For a place where the language demands a constant.
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn reading_locals(self) -> Self {
        Self { reads_locals: true, ..self }
    }

    pub fn deeper(self) -> Option<Self> {
        (self.depth < DEEPEST_OPERAND).then_some(Self { depth: self.depth + 1, ..self })
    }

    /// The value of an expression, if it is constant.
    #[inline]
    pub fn value(self, expr: ExprId) -> Option<Value> {
        match self.body.integer(self.types(), expr) {
            Some(literal) => Some(integer(literal)),
            None => self.deeper()?.node(&self.body[expr]),
        }
    }

    /// The value of a node that need not be in the tree yet.
    pub fn node(self, mut expr: &'a Expr) -> Option<Value> {
        let mut chain = SmallVec::<[&Expr; 4]>::new();
        while let Some(first) = expr.kind.chained_operand().filter(|_| !self.involves_wide(expr)) {
            chain.push(expr);
            expr = &self.body[first];
        }
        let mut value = if self.involves_wide(expr) { self.wide_node(expr) } else { self.unchained(expr) }?;
        while let Some(link) = chain.pop() {
            value = self.link(link, value, expr.ty)?;
            expr = link;
        }
        Some(value)
    }

    /// Whether a constant scalar is other than zero.
    fn truth(self, value: Value) -> Option<bool> {
        match value {
            Value::Real(real) => Some(!real.is_zero()),
            Value::Complex(real, imaginary) => Some(!real.is_zero() || !imaginary.is_zero()),
            Value::Address(AddressTarget::Global(global), _) => {
                (!self.unit.globals[global].flags.contains(GlobalFlags::WEAK)).then_some(true)
            }
            Value::Address(AddressTarget::LabelDifference(..), _) => None,
            Value::Address(..) => Some(true),
        }
    }

    /// Whether a condition holds, if it is constant.
    pub fn condition(self, expr: ExprId) -> Option<bool> {
        self.truth(self.value(expr)?)
    }

    fn real(self, expr: ExprId) -> Option<Real> {
        if let Value::Real(real) = self.value(expr)? { Some(real) } else { None }
    }

    /// The value of an integer expression, if it is constant.
    pub fn integer(self, expr: ExprId) -> Option<i128> {
        if let Real::Integer(value) = self.real(expr)? { Some(value) } else { None }
    }

    fn decode(self, ty: Type, bits: u128) -> Real {
        match self.types().float_format(ty) {
            Some(format) => Real::Float(TargetFloat { format, bits }),
            None => Real::Integer(self.types().wrap(ty, bits as i128)),
        }
    }

    fn unchained(self, expr: &Expr) -> Option<Value> {
        Some(match expr.kind {
            ExprKind::Integer(value) => integer(self.types().wrap(expr.ty, value.into())),
            ExprKind::Bits(bits) => Value::Real(self.decode(expr.ty, self.body[bits])),
            ExprKind::Complex(real, imaginary) => Value::Complex(self.real(real)?, self.real(imaginary)?),
            ExprKind::Address(place) => self.address(place)?,
            ExprKind::LabelAddress(label) => Value::Address(AddressTarget::Label(label), 0),
            ExprKind::Load(place) => self.load(place, expr.ty)?,
            ExprKind::Unary(operator, operand) => self.unary(operator, self.value(operand)?, expr.ty)?,
            ExprKind::Not(operand) => integer(!self.condition(operand)?),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.value(if self.condition(condition)? { then } else { otherwise })?
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(builtin, &self.body[arguments])?,
            _ => return None,
        })
    }

    /// Applies a node to the value, of type `from`, of its chained operand.
    fn link(self, expr: &Expr, first: Value, from: Type) -> Option<Value> {
        match expr.kind {
            ExprKind::Convert(conversion, _) => self.convert(conversion, first, from, expr.ty),
            ExprKind::Binary(operator, _, right) => self.binary(operator, first, self.value(right)?, expr.ty),
            ExprKind::Compare(comparison, _, right) => {
                self.compare(comparison, first, self.value(right)?, from)
            }
            ExprKind::PointerAdd { index, scale, .. } => {
                self.offset(first, self.integer(index)?.wrapping_mul(scale.into()))
            }
            ExprKind::And(_, right) => Some(integer(self.truth(first)? && self.condition(right)?)),
            ExprKind::Or(_, right) => Some(integer(self.truth(first)? || self.condition(right)?)),
            _ => None,
        }
    }

    fn offset(self, pointer: Value, bytes: i128) -> Option<Value> {
        let types = self.types();
        match pointer {
            Value::Address(target, addend) => {
                let addend = types.wrap(types.difference_type, bytes.wrapping_add(addend.into()));
                Some(Value::Address(target, addend as i64))
            }
            Value::Real(Real::Integer(value)) => {
                Some(integer(types.wrap(types.size_type, value.wrapping_add(bytes))))
            }
            _ => None,
        }
    }

    fn address(self, place: ExprId) -> Option<Value> {
        let Expr { kind, ty, .. } = self.body[place];
        let (base, offset) = match kind {
            ExprKind::Global(id) => {
                let global = &self.unit.globals[id];
                let is_placed = !global.flags.contains(GlobalFlags::THREAD_LOCAL)
                    && (global.name.is_some() || self.readable.contains_key(&id));
                return is_placed.then_some(Value::Address(AddressTarget::Global(id), 0));
            }
            ExprKind::String(string) => return Some(Value::Address(AddressTarget::String(string), 0)),
            ExprKind::Dereference(pointer) => return self.value(pointer),
            ExprKind::Member(base, member) if self.types().member(member).bit_field.is_none() => {
                (base, self.types().member(member).offset.into())
            }
            ExprKind::Part(base, ComplexPart::Real) => (base, 0),
            ExprKind::Part(base, ComplexPart::Imaginary) => (base, self.types().size_of(ty).into()),
            ExprKind::Lane(base, index) => {
                (base, self.integer(index)? * i128::from(self.types().size_of(ty)))
            }
            _ => return None,
        };
        self.offset(self.deeper()?.address(base)?, offset)
    }

    /// The `size` bytes at a place, if they are known.
    pub fn contents(self, place: ExprId, size: u64) -> Option<StaticData> {
        self.contents_at(self.address(place)?, size)
    }

    fn contents_at(self, address: Value, size: u64) -> Option<StaticData> {
        let Value::Address(target, offset) = address else { return None };
        let (bytes, relocations, whole) = match target {
            AddressTarget::Global(global) => {
                let is_unchanged = self.before_start || self.unit.globals[global].ty.is_const();
                let data = self.readable.get(&global).filter(|_| is_unchanged)?;
                (&data.bytes[..], &data.relocations[..], data.size)
            }
            AddressTarget::String(string) => {
                let bytes = self.names.bytes(self.unit.strings[string].bytes);
                (bytes, &[][..], bytes.len() as u64)
            }
            _ => return None,
        };
        let start = u64::try_from(offset).ok()?;
        let end = start.checked_add(size).filter(|&end| end <= whole)?;
        let stored = |offset: u64| offset.min(bytes.len() as u64) as usize;
        let mut data =
            StaticData { size, bytes: bytes[stored(start)..stored(end)].to_vec(), ..StaticData::default() };
        let first = relocations.partition_point(|relocation| relocation.end() <= start);
        for relocation in relocations[first..].iter().take_while(|relocation| relocation.offset < end) {
            let offset = relocation.offset.checked_sub(start).filter(|_| relocation.end() <= end)?;
            data.relocations.push(Relocation { offset, ..*relocation });
        }
        Some(data)
    }

    fn load(self, place: ExprId, ty: Type) -> Option<Value> {
        let types = self.types();
        if let ExprKind::Part(base, part) = self.body[place].kind
            && let Some(Value::Complex(real, imaginary)) = self.value(base)
        {
            return Some(Value::Real(if part == ComplexPart::Real { real } else { imaginary }));
        }
        if !types.is(ty, Class::SCALAR) || self.body[place].ty.is_volatile() {
            return None;
        }
        if let ExprKind::Local(local) = self.body[place].kind {
            return self.value(self.body[local].literal.expand().filter(|_| self.reads_locals)?);
        }
        if let ExprKind::Member(base, member) = self.body[place].kind
            && let &Member { offset, bit_field: Some(field), .. } = types.member(member)
        {
            let unit = self.offset(self.address(base)?, offset.into())?;
            let mut data = self.contents_at(unit, field.unit_bytes.into())?;
            data.bytes.resize(field.unit_bytes.into(), 0);
            let bits = types.model.byte_order.read(&data.bytes) >> field.shift;
            let value = low_bits_extended(bits as i128, field.width.into(), types.is_signed(ty));
            return data.relocations.is_empty().then_some(integer(value));
        }
        let mut data = self.contents(place, types.size_of(ty))?;
        if let Some(relocation) = data.relocations.first() {
            let is_whole =
                u64::from(relocation.size) == data.size && types.is(ty, Class::INTEGER | Class::POINTER);
            return is_whole.then_some(Value::Address(relocation.target, relocation.addend));
        }
        data.bytes.resize(data.size as usize, 0);
        let part = types.element(ty);
        let (length, order) = (types.value_bytes(part), types.byte_order(self.body[place].ty));
        let read = |bytes: &[u8]| self.decode(part, order.read(&bytes[..length]));
        let mut parts = data.bytes.chunks(types.size_of(part) as usize).map(read);
        let real = parts.next()?;
        Some(parts.next().map_or(Value::Real(real), |imaginary| Value::Complex(real, imaginary)))
    }

    fn convert(self, conversion: Conversion, value: Value, from: Type, to: Type) -> Option<Value> {
        let types = self.types();
        Some(match (conversion, value) {
            (Conversion::ToBool, _) => integer(self.truth(value)?),
            (Conversion::ToVoid | Conversion::Splat | Conversion::Reinterpret, _) => return None,
            (Conversion::RealToComplex, Value::Real(real)) => Value::Complex(real, self.decode(from, 0)),
            (Conversion::ComplexToReal, Value::Complex(real, _)) => Value::Real(real),
            (_, Value::Complex(real, imaginary)) => {
                let (from, to) = (types.element(from), types.element(to));
                Value::Complex(self.convert_real(real, from, to), self.convert_real(imaginary, from, to))
            }
            (_, Value::Real(real)) => Value::Real(self.convert_real(real, from, to)),
            (Conversion::Integer, Value::Address(AddressTarget::LabelDifference(..), _)) => value,
            (Conversion::Integer, _) if types.size_of(to) == types.size_of(from) => value,
            _ => return None,
        })
    }

    fn convert_real(self, value: Real, from: Type, to: Type) -> Real {
        let types = self.types();
        match (value, types.float_format(to)) {
            (Real::Integer(value), None) => Real::Integer(types.wrap(to, value)),
            (Real::Integer(value), Some(format)) => {
                Real::Float(TargetFloat::from_integer(format, value as u128, types.is_signed(from)))
            }
            (Real::Float(value), Some(format)) => Real::Float(value.convert(format)),
            (Real::Float(value), None) => {
                let (Ok(bits) | Err(bits)) = value.to_integer(types.bits_of(to), types.is_signed(to));
                self.decode(to, bits)
            }
        }
    }

    fn unary(self, operator: UnaryOperator, operand: Value, ty: Type) -> Option<Value> {
        let negate = |real| match real {
            Real::Integer(value) => self.decode(self.types().element(ty), value.wrapping_neg() as u128),
            Real::Float(value) => Real::Float(-value),
        };
        Some(match (operator, operand) {
            (UnaryOperator::Negate, Value::Real(real)) => Value::Real(negate(real)),
            (UnaryOperator::Negate, Value::Complex(real, imaginary)) => {
                Value::Complex(negate(real), negate(imaginary))
            }
            (UnaryOperator::Complement, Value::Real(real)) => Value::Real(self.decode(ty, !real.encoding())),
            (UnaryOperator::Complement, Value::Complex(real, imaginary)) => {
                Value::Complex(real, negate(imaginary))
            }
            (_, Value::Address(..)) => return None,
        })
    }

    fn binary(self, operator: BinaryOperator, left: Value, right: Value, ty: Type) -> Option<Value> {
        use BinaryOperator::{Add, Subtract};
        match (operator, left, right) {
            (_, Value::Real(left), Value::Real(right)) => {
                self.arithmetic(operator, left, right, ty).map(Value::Real)
            }
            (Add, address @ Value::Address(..), Value::Real(Real::Integer(bytes)))
            | (Add, Value::Real(Real::Integer(bytes)), address @ Value::Address(..)) => {
                self.offset(address, bytes)
            }
            (Subtract, Value::Address(..), Value::Real(Real::Integer(bytes))) => {
                self.offset(left, bytes.wrapping_neg())
            }
            (Subtract, Value::Address(to, plus), Value::Address(from, minus)) => {
                let distance = plus.wrapping_sub(minus);
                match (to, from) {
                    _ if to == from => Some(integer(self.types().wrap(ty, distance.into()))),
                    (AddressTarget::Label(to), AddressTarget::Label(from)) => {
                        Some(Value::Address(AddressTarget::LabelDifference(to, from), distance))
                    }
                    _ => None,
                }
            }
            _ => self.complex_arithmetic(operator, left, right, self.types().element(ty)),
        }
    }

    #[inline(never)]
    fn complex_arithmetic(
        self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
        part: Type,
    ) -> Option<Value> {
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
        let apply = |operator, left, right| self.arithmetic(operator, left, right, part);
        let products =
            |operator, (a, b), (c, d)| apply(operator, apply(Multiply, a, b)?, apply(Multiply, c, d)?);
        let (real, imaginary) = match (operator, left, right) {
            (Add | Subtract, Value::Complex(a, b), Value::Real(c)) => (apply(operator, a, c)?, b),
            (_, Value::Complex(a, b), Value::Real(c)) => (apply(operator, a, c)?, apply(operator, b, c)?),
            (Add | Multiply, Value::Real(_), Value::Complex(..)) => {
                return self.complex_arithmetic(operator, right, left, part);
            }
            (Subtract, Value::Real(a), Value::Complex(c, Real::Float(d))) => {
                (apply(operator, a, c)?, Real::Float(-d))
            }
            (Add | Subtract, Value::Complex(a, b), Value::Complex(c, d)) => {
                (apply(operator, a, c)?, apply(operator, b, d)?)
            }
            (Multiply, Value::Complex(a, b), Value::Complex(c, d)) => {
                (products(Subtract, (a, c), (b, d))?, products(Add, (a, d), (b, c))?)
            }
            (Divide, Value::Complex(a, b), Value::Complex(c, d)) => {
                // The squares of narrower floats neither overflow nor vanish in the widest format.
                let [a, b, c, d] = [a, b, c, d].map(|real| real.in_format(Some(FloatFormat::Binary128)));
                let norm = products(Add, (c, c), (d, d))?;
                if matches!(norm, Real::Float(norm) if norm.is_infinite() || norm.is_zero()) {
                    return None;
                }
                let (real, imaginary) = (products(Add, (a, c), (b, d))?, products(Subtract, (b, c), (a, d))?);
                let format = self.types().float_format(part);
                (
                    apply(Divide, real, norm)?.in_format(format),
                    apply(Divide, imaginary, norm)?.in_format(format),
                )
            }
            _ => return None,
        };
        // Where the plain formulas lose an infinity, the runtime recovers it.
        if matches!((real, imaginary), (Real::Float(x), Real::Float(y)) if x.is_nan() && y.is_nan())
            && !self.before_start
        {
            return None;
        }
        Some(Value::Complex(real, imaginary))
    }

    fn arithmetic(self, operator: BinaryOperator, left: Real, right: Real, ty: Type) -> Option<Real> {
        use BinaryOperator::*;
        let (left, right) = match (left, right) {
            (Real::Integer(left), Real::Integer(right)) => (left, right),
            (Real::Float(left), Real::Float(right)) => {
                return Some(Real::Float(match operator {
                    Add => left + right,
                    Subtract => left - right,
                    Multiply => left * right,
                    Divide => left / right,
                    _ => return None,
                }));
            }
            _ => return None,
        };
        let signed = self.types().is_signed(ty);
        let count = || u128::try_from(right).ok().map(|count| count.min(128) as u32);
        let result = match operator {
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Multiply => left.wrapping_mul(right),
            Divide | Remainder if right == 0 => return None,
            Divide if signed => left.wrapping_div(right),
            Divide => (left as u128 / right as u128) as i128,
            Remainder if signed => left.wrapping_rem(right),
            Remainder => (left as u128 % right as u128) as i128,
            And => left & right,
            Or => left | right,
            Xor => left ^ right,
            ShiftLeft => left.unbounded_shl(count()?),
            ShiftRight if signed => left.unbounded_shr(count()?),
            ShiftRight => (left as u128).unbounded_shr(count()?) as i128,
        };
        Some(Real::Integer(self.types().wrap(ty, result)))
    }

    fn compare(self, comparison: Comparison, left: Value, right: Value, ty: Type) -> Option<Value> {
        let order_reals = |left: Real, right: Real| match (left, right) {
            (Real::Float(left), Real::Float(right)) => left.compare(right),
            (Real::Integer(left), Real::Integer(right)) if self.types().is_signed(ty) => {
                Some(left.cmp(&right))
            }
            _ => Some(left.encoding().cmp(&right.encoding())),
        };
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let is_above_zero =
            |address| (is_equality || !self.types().is_signed(ty)) && self.truth(address) == Some(true);
        let order = match (left, right) {
            (Value::Real(left), Value::Real(right)) => order_reals(left, right),
            (Value::Complex(a, b), Value::Complex(c, d)) => {
                order_reals(a, c).zip(order_reals(b, d)).map(|(x, y)| x.then(y))
            }
            (Value::Address(left, from), Value::Address(right, to)) if left == right => Some(from.cmp(&to)),
            (Value::Address(..), Value::Address(..)) if is_equality && self.are_apart(left, right) => None,
            (address, Value::Real(Real::Integer(0))) if is_above_zero(address) => Some(Ordering::Greater),
            (Value::Real(Real::Integer(0)), address) if is_above_zero(address) => Some(Ordering::Less),
            _ => return None,
        };
        Some(integer(comparison.holds(order)))
    }

    /// Whether addresses in two things surely differ. One that is just past an object may be that of the next, and
    /// two strings may share their bytes.
    fn are_apart(self, left: Value, right: Value) -> bool {
        let is_inside = |address| match address {
            Value::Address(AddressTarget::Global(id), offset) => {
                let global = &self.unit.globals[id];
                let may_be_another = global.flags.contains(GlobalFlags::WEAK)
                    || global.attributes.alias.or(global.attributes.asm_name).is_some();
                !may_be_another && (offset as u64) < self.types().size_of(global.ty)
            }
            Value::Address(AddressTarget::String(id), offset) => {
                (offset as u64) < self.names.bytes(self.unit.strings[id].bytes).len() as u64
            }
            _ => false,
        };
        let is_string = |address| matches!(address, Value::Address(AddressTarget::String(_), _));
        // A later declaration may still make an alias, so only a program that needs an answer gets one.
        self.before_start && is_inside(left) && is_inside(right) && !(is_string(left) && is_string(right))
    }

    fn builtin(self, builtin: Builtin, arguments: &[ExprId]) -> Option<Value> {
        let &first = arguments.first()?;
        if builtin == Builtin::IsConstant {
            return self.is_required.then(|| integer(0));
        }
        let (ty, operand) = (self.body[first].ty, self.real(first)?);
        let spare = 128 - self.types().bits_of(ty);
        let bits = operand.encoding() << spare >> spare;
        Some(match (builtin, operand) {
            (Builtin::Expect, _) => Value::Real(operand),
            (Builtin::CountLeadingZeros, _) => integer(bits.leading_zeros() - spare),
            (Builtin::CountTrailingZeros, _) => integer(bits.trailing_zeros().min(128 - spare)),
            (Builtin::CountOnes, _) => integer(bits.count_ones()),
            (Builtin::SwapBytes, _) => Value::Real(self.decode(ty, bits.swap_bytes() >> spare)),
            (Builtin::AbsoluteValue, Real::Float(value)) => Value::Real(Real::Float(value.abs())),
            (Builtin::QuietBit, Real::Float(value)) => {
                integer(value.bits >> (value.format.precision() - 2) & 1 != 0)
            }
            (Builtin::SignBit, Real::Float(value)) => integer(value.is_negative()),
            (Builtin::CopySign, Real::Float(value)) => {
                let Real::Float(sign) = self.real(arguments[1])? else { return None };
                Value::Real(Real::Float(if sign.is_negative() { -value.abs() } else { value.abs() }))
            }
            _ => return None,
        })
    }
}
