//! The operators that compute values: arithmetic, comparison, logic, `?:` and the comma.
//!
//! Each tries the common case of arithmetic operands first, then pointers, then vectors.

use embcc_base::{Position, Warning};
use embcc_pp::Standard;

use crate::parse::Parser;
use crate::tree::{BinaryOperator, Comparison, Conversion, ExprId, ExprKind, UnaryOperator};
use crate::types::{Class, Qualifiers, Type, TypeKind};

const SPELLINGS: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];

/// What the operands of an operator, or their lanes, may be.
fn domain(operator: BinaryOperator) -> Class {
    use BinaryOperator::*;
    if matches!(operator, Add | Subtract | Multiply | Divide) { Class::ARITHMETIC } else { Class::INTEGER }
}

impl Parser<'_> {
    #[inline]
    fn operand(&mut self, expr: ExprId) -> (ExprId, Class) {
        let value = self.value(expr);
        (value, self.class_of(value))
    }

    #[inline(never)]
    pub(crate) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: ExprId,
        right: ExprId,
        position: Position,
    ) -> ExprId {
        use BinaryOperator::*;
        let ((left, left_class), (right, right_class)) = (self.operand(left), self.operand(right));
        if !left_class.intersects(domain(operator)) || !right_class.intersects(domain(operator)) {
            return match operator {
                Add | Subtract
                    if left_class.contains(Class::POINTER) && right_class.contains(Class::INTEGER) =>
                {
                    self.pointer_add(left, right, operator == Subtract, position)
                }
                Add if left_class.contains(Class::INTEGER) && right_class.contains(Class::POINTER) => {
                    self.pointer_add(right, left, false, position)
                }
                Subtract if (left_class & right_class).contains(Class::POINTER) => {
                    self.pointer_difference(left, right, position)
                }
                _ => match self.vector_operands(left, right, domain(operator)) {
                    Some((left, right)) => {
                        self.node(ExprKind::Binary(operator, left, right), self.ty(left), position)
                    }
                    None => self.invalid_operands(SPELLINGS[operator as usize], left, right, position),
                },
            };
        }
        let (ty, left, right) = if matches!(operator, ShiftLeft | ShiftRight) {
            let (left, mut right) = (self.promote(left), self.promote(right));
            if self.class_of(right).contains(Class::WIDE) {
                right = self.convert(right, Type::LONG_LONG);
            }
            (self.ty(left), left, right)
        } else {
            let ty = self.common_type(left, right);
            let (mut left_type, mut right_type) = (ty, ty);
            // A real operand has no imaginary zero, which would disturb signed zeros and infinities.
            if (left_class ^ right_class).contains(Class::COMPLEX)
                && self.types().is(self.types().element(ty), Class::FLOAT)
            {
                if left_class.contains(Class::COMPLEX) {
                    right_type = self.types().element(ty);
                } else if operator != Divide {
                    left_type = self.types().element(ty);
                }
            }
            (ty, self.convert(left, left_type), self.convert(right, right_type))
        };
        if let ExprKind::Integer(constant) = self.body[right].kind {
            self.check_right_operand(operator, constant, ty, position);
        }
        self.folded(ExprKind::Binary(operator, left, right), [right, left], ty, position)
    }

    #[inline]
    fn check_right_operand(&mut self, operator: BinaryOperator, constant: i64, ty: Type, position: Position) {
        use BinaryOperator::*;
        match operator {
            Divide | Remainder if constant == 0 => {
                self.warn(Warning::DivByZero, position, "division by zero", &[])
            }
            ShiftLeft | ShiftRight if constant < 0 => {
                self.warn(Warning::ShiftCountNegative, position, "the shift count is negative", &[])
            }
            ShiftLeft | ShiftRight if constant >= self.types().bits_of(ty).into() => {
                self.warn(
                    Warning::ShiftCountOverflow,
                    position,
                    "the shift count is not less than the width of '{}'",
                    &[&ty],
                );
            }
            _ => {}
        }
    }

    #[cold]
    fn invalid_operands(
        &mut self,
        operator: &str,
        left: ExprId,
        right: ExprId,
        position: Position,
    ) -> ExprId {
        self.invalid(
            position,
            "'{}' cannot apply to '{}' and '{}'",
            &[&operator, &self.ty(left), &self.ty(right)],
        )
    }

    /// Brings a vector and a vector or real to one type, whose lanes must be in `domain`.
    fn vector_operands(&mut self, left: ExprId, right: ExprId, domain: Class) -> Option<(ExprId, ExprId)> {
        let vector =
            [left, right].into_iter().find(|&operand| self.class_of(operand).contains(Class::VECTOR))?;
        let ty = self.types().plain(self.ty(vector));
        let lane = Some(self.types().element(ty)).filter(|&lane| self.types().is(lane, domain))?;
        let scalars = if self.types().is(lane, Class::FLOAT) { Class::REAL } else { Class::INTEGER };
        let mut widen = |operand| {
            if !self.class_of(operand).intersects(scalars) {
                return self.vectors_mix(self.ty(operand), ty).then(|| self.convert(operand, ty));
            }
            let scalar = self.convert(operand, lane);
            Some(self.converted(Conversion::Splat, scalar, ty))
        };
        Some((widen(left)?, widen(right)?))
    }

    /// The type that a pointer steps over, if it has a size.
    #[inline]
    fn stride_type(&mut self, pointer: ExprId, position: Position) -> Option<Type> {
        let Some(pointee) = self.types().pointee(self.ty(pointer)) else {
            self.error(position, "there is no arithmetic on '{}'", &[&self.ty(pointer)]);
            return None;
        };
        if self.types().is_complete(pointee) {
            return Some(pointee);
        }
        if self.types().is(pointee, Class::FUNCTION) || pointee.is_void() {
            self.extension(position, "arithmetic on a pointer to 'void' or to a function");
            return Some(pointee);
        }
        self.error(position, "E0005 arithmetic on a pointer to the incomplete type '{}'", &[&pointee]);
        None
    }

    pub(super) fn pointer_add(
        &mut self,
        pointer: ExprId,
        index: ExprId,
        subtracts: bool,
        position: Position,
    ) -> ExprId {
        let Some(pointee) = self.stride_type(pointer, position) else { return self.erroneous(position) };
        let difference_type = self.types().difference_type;
        let mut index = self.convert(index, difference_type);
        let fixed_size = i32::try_from(self.types().size_of(pointee))
            .ok()
            .filter(|_| !self.types().is_variable_array(pointee));
        let size = fixed_size.unwrap_or_else(|| {
            let size = self.signed_size(pointee, position);
            index = self.binary(BinaryOperator::Multiply, index, size, position);
            1
        });
        let kind = ExprKind::PointerAdd { pointer, index, scale: if subtracts { -size } else { size } };
        self.folded(kind, [pointer, index], self.ty(pointer), position)
    }

    fn signed_size(&mut self, ty: Type, position: Position) -> ExprId {
        let size = self.size_expression(ty, position);
        self.convert(size, self.types().difference_type)
    }

    fn pointer_difference(&mut self, left: ExprId, right: ExprId, position: Position) -> ExprId {
        let Some(pointee) = self.stride_type(left, position) else { return self.erroneous(position) };
        let types = self.types();
        if !types.pointee(self.ty(right)).is_some_and(|other| {
            pointee.is_atomic() == other.is_atomic()
                && types.compatible(pointee.unqualified(), other.unqualified())
        }) {
            return self.invalid_operands("-", left, right, position);
        }
        let (ty, size) = (types.difference_type, types.size_of(pointee));
        if types.is(pointee, Class::ARRAY) && self.stride_type(right, position).is_none() {
            return self.erroneous(position);
        }
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        let bytes = self.binary(BinaryOperator::Subtract, left, right, position);
        // The division is exact, so a shift will do.
        let (operator, operand) = match size {
            1 => return bytes,
            _ if size.is_power_of_two() => {
                (BinaryOperator::ShiftRight, self.integer(size.ilog2().into(), Type::INT, position))
            }
            _ => (BinaryOperator::Divide, self.signed_size(pointee, position)),
        };
        self.binary(operator, bytes, operand, position)
    }

    #[inline(never)]
    pub(crate) fn compare(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
        position: Position,
    ) -> ExprId {
        let ((left, left_class), (right, right_class)) = (self.operand(left), self.operand(right));
        let both = |class| left_class.intersects(class) && right_class.intersects(class);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let ty = if both(if is_equality { Class::ARITHMETIC } else { Class::REAL }) {
            self.common_type(left, right)
        } else if !self.suit_null_pointer(left, right, is_equality) {
            return self.compare_vectors(comparison, left, right, position);
        } else if both(Class::POINTER) {
            self.check_compared_pointers(left, right, is_equality, position);
            return self.folded(
                ExprKind::Compare(comparison, left, right),
                [right, left],
                Type::INT,
                position,
            );
        } else if both(Class::POINTER | Class::INTEGER) {
            let (pointer, integer) =
                if left_class.contains(Class::POINTER) { (left, right) } else { (right, left) };
            if !self.is_null_pointer_constant(integer) {
                self.violation(
                    Warning::PointerIntegerCompare,
                    position,
                    "comparison between a pointer and an integer",
                    &[],
                );
            } else if !is_equality {
                self.extension(position, "ordering a pointer and 0");
            }
            self.ty(pointer)
        } else {
            return self.compare_vectors(comparison, left, right, position);
        };
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        self.folded(ExprKind::Compare(comparison, left, right), [right, left], Type::INT, position)
    }

    /// False if an operand is a `nullptr_t`, which is only ever equal or unequal to a pointer.
    #[inline]
    fn suit_null_pointer(&self, left: ExprId, right: ExprId, is_equality: bool) -> bool {
        let is_pointer =
            |value| self.class_of(value).contains(Class::POINTER) || self.is_null_pointer_constant(value);
        !self.is_null_pointer_type(self.ty(left)) && !self.is_null_pointer_type(self.ty(right))
            || is_equality && is_pointer(left) && is_pointer(right)
    }

    fn check_compared_pointers(
        &mut self,
        left: ExprId,
        right: ExprId,
        is_equality: bool,
        position: Position,
    ) {
        let (types, first, second) = (self.types(), self.ty(left), self.ty(right));
        if first == second && !self.is_pedantic() {
            return;
        }
        let (Some(from), Some(to)) = (types.pointee(first), types.pointee(second)) else { return };
        if self.pointee_mismatch(from.keeping_atomic(), to.keeping_atomic()).is_some() {
            let template = "comparison of distinct pointer types '{}' and '{}'";
            self.violation(Warning::CompareDistinctPointerTypes, position, template, &[&first, &second]);
        } else if !is_equality && (from.is_void() != to.is_void() || types.is(from, Class::FUNCTION)) {
            self.extension(position, "ordering pointers to functions, or 'void *' and another pointer");
        } else if !is_equality && types.is_complete(from) != types.is_complete(to) {
            self.since(Standard::C11, position, "ordering pointers to a complete and an incomplete type");
        } else if self.is_pedantic() && !self.is_null_pointer_constant(right) {
            self.check_pointer_kinds(left, second);
            self.note_array_qualifiers(from, to, position);
        }
    }

    #[cold]
    fn compare_vectors(
        &mut self,
        comparison: Comparison,
        left: ExprId,
        right: ExprId,
        position: Position,
    ) -> ExprId {
        if let Some((left, right)) = self.vector_operands(left, right, Class::REAL)
            && let TypeKind::Vector(lane, count) = self.types().kind(self.ty(left))
            && let Some(mask) = self.types().integer_of_size(self.types().size_of(lane), true)
        {
            let ty = self.unit.types.vector_of(mask, count);
            return self.node(ExprKind::Compare(comparison, left, right), ty, position);
        }
        self.invalid_operands(["==", "!=", "<", "<=", ">", ">="][comparison as usize], left, right, position)
    }

    /// `&&` or `||`, as `make` says.
    #[inline(never)]
    pub(crate) fn logical(
        &mut self,
        make: fn(ExprId, ExprId) -> ExprKind,
        left: ExprId,
        right: ExprId,
        position: Position,
    ) -> ExprId {
        let (left, right) = (self.condition(left), self.condition(right));
        if self.ty(left).is_error() || self.ty(right).is_error() {
            return self.erroneous(position);
        }
        let kind = make(left, right);
        let is_decided = self.is_literal(left) && self.is_zero(left) == matches!(kind, ExprKind::And(..));
        self.folded(kind, [left, if is_decided { left } else { right }], Type::INT, position)
    }

    #[inline(never)]
    pub(crate) fn not(&mut self, operand: ExprId, position: Position) -> ExprId {
        let operand = self.condition(operand);
        if self.ty(operand).is_error() {
            operand
        } else {
            self.folded(ExprKind::Not(operand), [operand], Type::INT, position)
        }
    }

    /// `-`, `~`, or with no operator `+`.
    #[inline(never)]
    pub(crate) fn unary(
        &mut self,
        operator: Option<UnaryOperator>,
        operand: ExprId,
        position: Position,
    ) -> ExprId {
        let operand = self.promote(operand);
        let (types, ty) = (self.types(), self.ty(operand));
        let (spelling, domain) = match operator {
            None => ("+", Class::ARITHMETIC),
            Some(UnaryOperator::Negate) => ("-", Class::ARITHMETIC),
            Some(UnaryOperator::Complement) => ("~", Class::INTEGER | Class::COMPLEX),
        };
        if !types.is(ty, domain) && !types.is(types.element(ty), domain) {
            return self.invalid(position, "'{}' cannot apply to '{}'", &[&spelling, &ty]);
        }
        if operator == Some(UnaryOperator::Complement) && types.is(ty, Class::COMPLEX) {
            self.extension(position, "'~' on complex values");
        }
        operator.map_or(operand, |operator| {
            self.folded(ExprKind::Unary(operator, operand), [operand], ty, position)
        })
    }

    #[inline(never)]
    pub(crate) fn comma(&mut self, left: ExprId, right: ExprId, position: Position) -> ExprId {
        let (left, right) = (self.value(left), self.value(right));
        self.node(ExprKind::Comma(left, right), self.ty(right), position)
    }

    #[inline(never)]
    pub(crate) fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        position: Position,
    ) -> ExprId {
        let (condition, then, otherwise) =
            (self.condition(condition), self.value(then), self.value(otherwise));
        let Some(ty) =
            self.conditional_type(then, otherwise, position).filter(|_| !self.ty(condition).is_error())
        else {
            let template = "the branches of '?:' have the incompatible types '{}' and '{}'";
            return self.invalid(
                position,
                template,
                &[&self.ty(then), &self.ty(otherwise), &self.ty(condition)],
            );
        };
        let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
        let is_decidable = self.is_literal(condition) || self.in_static_initializer;
        match is_decidable.then(|| self.evaluator().condition(condition)).flatten() {
            Some(holds) => self.without_width(if holds { then } else { otherwise }),
            None => self.node(ExprKind::Conditional(condition, then, otherwise), ty, position),
        }
    }

    fn conditional_type(&mut self, then: ExprId, otherwise: ExprId, position: Position) -> Option<Type> {
        let (types, left, right) = (self.types(), self.ty(then), self.ty(otherwise));
        if types.is(left, Class::ARITHMETIC) && types.is(right, Class::ARITHMETIC) {
            return Some(self.common_type(then, otherwise));
        }
        let mismatch = "the branches of '?:' have the mismatched types '{}' and '{}'";
        Some(match (types.pointee(left), types.pointee(right)) {
            _ if types.plain(left) == types.plain(right) || self.vectors_mix(left, right) => left,
            _ if left.is_void() || right.is_void() => {
                self.extension(position, "'?:' with only one branch of type 'void'");
                Type::VOID
            }
            (Some(_), _) if self.is_null_pointer_constant(otherwise) => left,
            (_, Some(_)) if self.is_null_pointer_constant(then) => right,
            (Some(first), Some(second)) => {
                let same_atomicity = first.is_atomic() == second.is_atomic();
                let pointee = if same_atomicity && types.compatible(first.unqualified(), second.unqualified())
                {
                    self.note_array_qualifiers(first, second, position);
                    self.unit.types.composite(first.unqualified(), second.unqualified())
                } else {
                    if first.keeping_atomic() != Type::VOID && second.keeping_atomic() != Type::VOID {
                        self.violation(
                            Warning::IncompatiblePointerTypes,
                            position,
                            mismatch,
                            &[&left, &right],
                        );
                    } else {
                        self.check_pointer_kinds(then, right);
                    }
                    Type::VOID
                };
                // Before C23, qualifiers belong to the elements of an array and not to the array.
                let keeps_all = pointee != Type::VOID || self.is_at_least(Standard::C23);
                let kept =
                    [first, second].into_iter().filter(|&ty| keeps_all || !self.types().is(ty, Class::ARRAY));
                let mut qualifiers: Qualifiers = kept.map(Type::qualifiers).collect();
                qualifiers.set(Qualifiers::ATOMIC, first.is_atomic() && second.is_atomic());
                self.unit.types.pointer_to(pointee.with(qualifiers))
            }
            (None, None) => return None,
            (first, _) if [left, right].iter().all(|&ty| types.is(ty, Class::POINTER | Class::INTEGER)) => {
                self.violation(Warning::IntConversion, position, mismatch, &[&left, &right]);
                if first.is_some() { left } else { right }
            }
            _ => return None,
        })
    }
}
