//! The operators that make or need places (`*`, `&`, members, subscripts and assignment), and calls.
//!
//! Taking an address also marks the local that it lies in, so lowering knows which can live in registers.

use embcc_base::{Name, Position};
use embcc_pp::{Standard, Token};

use super::Purpose;
use crate::parse::Parser;
use crate::tree::{BinaryOperator, ComplexPart, Expr, ExprId, ExprKind, List};
use crate::types::{Class, Qualifiers, Signature, Type, TypeKind};
use crate::unit::GlobalFlags;

impl Parser<'_> {
    /// The whole object or value that a place is a part of.
    #[inline]
    fn whole(&self, mut expr: ExprId) -> ExprKind {
        loop {
            match self.body[expr].kind {
                ExprKind::Member(base, _) | ExprKind::Part(base, _) | ExprKind::Lane(base, _) => expr = base,
                kind => return kind,
            }
        }
    }

    #[inline]
    pub(crate) fn is_lvalue(&self, expr: ExprId) -> bool {
        self.whole(expr).is_place()
    }

    pub(crate) fn note_address_taken(&mut self, place: ExprId) {
        if let ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) = self.whole(place) {
            self.body.locals[local].is_address_taken = true;
        }
    }

    /// Notes an array that becomes a pointer, though it need have no address.
    pub(super) fn note_decay(&mut self, array: ExprId) {
        let position = self.position(array);
        match self.whole(array) {
            ExprKind::Local(local) if self.body[local].is_register => {
                self.extension(position, "the address of a 'register' array");
            }
            whole if !whole.is_place() => {
                self.since(Standard::C99, position, "the address of an array that is no lvalue")
            }
            _ => {}
        }
    }

    /// The address of a place, as a pointer of type `ty`.
    pub(crate) fn address(&mut self, place: ExprId, ty: Type, position: Position) -> ExprId {
        if let ExprKind::Dereference(pointer) = self.body[place].kind {
            return self.convert(pointer, ty);
        }
        self.note_address_taken(place);
        self.node(ExprKind::Address(place), ty, position)
    }

    #[inline(never)]
    pub(crate) fn address_of(&mut self, operand: ExprId, position: Position) -> ExprId {
        let ty = self.ty(operand);
        let problem = match self.whole(operand) {
            whole if !whole.is_place() || ty.is_error() => "only an lvalue or a function has an address",
            ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) if self.body[local].is_register => {
                "a 'register' variable has no address"
            }
            ExprKind::Global(global) if self.unit.globals[global].flags.contains(GlobalFlags::REGISTER) => {
                "a 'register' variable has no address"
            }
            _ if self.bit_field_width(operand).is_some() => "a bit-field has no address",
            _ if ty.is_reversed() && !self.types().is(ty, Class::ARRAY) => {
                "a scalar that is stored in the reverse byte order has no address"
            }
            whole => {
                if ty == Type::VOID && !matches!(whole, ExprKind::Dereference(_)) {
                    self.extension(position, "the address of something of type 'void'");
                }
                let pointer = self.unit.types.pointer_to(ty);
                return self.address(operand, pointer, position);
            }
        };
        self.invalid(position, problem, &[&ty])
    }

    #[inline(never)]
    pub(crate) fn dereference(&mut self, operand: ExprId, position: Position) -> ExprId {
        let pointer = self.value(operand);
        match self.types().pointee(self.ty(pointer)) {
            Some(pointee) => self.node(ExprKind::Dereference(pointer), pointee, position),
            None => self.invalid(position, "'*' needs a pointer, not '{}'", &[&self.ty(pointer)]),
        }
    }

    /// `operand.name`, or `operand->name`.
    #[inline(never)]
    pub(crate) fn member_access(
        &mut self,
        operand: ExprId,
        is_arrow: bool,
        name: Token,
        position: Position,
    ) -> ExprId {
        let mut place = operand;
        if is_arrow {
            let pointer = self.value(operand);
            let Some(pointee) = self.types().pointee(self.ty(pointer)) else {
                if self.is_new_mistake_about(self.ty(pointer), None) {
                    self.misplaced_arrow(self.ty(pointer), position);
                    self.distrust_parameter(operand);
                }
                return self.erroneous(position);
            };
            place = self.node(ExprKind::Dereference(pointer), pointee, position);
        }
        loop {
            let (types, ty) = (self.types(), self.ty(place));
            let Some(id) = types.as_record(ty).and_then(|record| types.find_member(record, name.name)) else {
                return self.missing_member(ty, name);
            };
            let member = types.member(id);
            let is_found = member.name.is_some();
            place = self.node(
                ExprKind::Member(place, id),
                member.ty.with(ty.qualifiers() - Qualifiers::ATOMIC),
                name.position,
            );
            if is_found {
                return place;
            }
        }
    }

    #[cold]
    pub(crate) fn missing_member(&mut self, ty: Type, name: Token) -> ExprId {
        if !self.is_new_mistake_about(ty, Some(name.name)) {
            return self.erroneous(name.position);
        }
        let types = self.types();
        let problem = match types.pointee(ty) {
            Some(pointee) if types.is(pointee, Class::RECORD) => {
                "E0004 '{}' is a pointer, so its member '{}' needs '->'"
            }
            _ if !types.is(ty, Class::RECORD) => {
                "E0004 '{}' is not a structure or union, and has no member '{}'"
            }
            _ if !types.is_complete(ty) => "E0005 '{}' is incomplete, so its member '{}' is unknown",
            _ => "E0004 '{}' has no member '{}'",
        };
        self.no_member(problem, ty, name);
        self.erroneous(name.position)
    }

    #[inline(never)]
    pub(crate) fn subscript(&mut self, base: ExprId, index: ExprId, position: Position) -> ExprId {
        let index = self.value(index);
        if self.class_of(base).contains(Class::VECTOR) && self.class_of(index).contains(Class::INTEGER) {
            let index = self.convert(index, self.types().difference_type);
            return self.node(ExprKind::Lane(base, index), self.types().element(self.ty(base)), position);
        }
        let base = self.value(base);
        let (pointer, offset) =
            if self.class_of(base).contains(Class::POINTER) { (base, index) } else { (index, base) };
        if !self.class_of(pointer).contains(Class::POINTER) || !self.class_of(offset).contains(Class::INTEGER)
        {
            return self.invalid(
                position,
                "a subscript needs an array or pointer and an integer, not '{}' and '{}'",
                &[&self.ty(base), &self.ty(index)],
            );
        }
        if self.types().signature(self.ty(pointer)).is_some() {
            return self.invalid(
                position,
                "'{}' points to a function, and has no elements",
                &[&self.ty(pointer)],
            );
        }
        let element = self.pointer_add(pointer, offset, false, position);
        self.dereference(element, position)
    }

    /// `__real__` or `__imag__`.
    #[inline(never)]
    pub(crate) fn part(&mut self, operand: ExprId, part: ComplexPart, position: Position) -> ExprId {
        let Expr { kind, ty, .. } = self.body[operand];
        match (kind, part) {
            (ExprKind::Complex(real, _), ComplexPart::Real) if self.is_literal(operand) => real,
            (ExprKind::Complex(_, imaginary), ComplexPart::Imaginary) if self.is_literal(operand) => {
                imaginary
            }
            _ if self.types().is(ty, Class::COMPLEX) => {
                self.node(ExprKind::Part(operand, part), self.types().element(ty), position)
            }
            _ if !self.types().is(ty, Class::REAL) => {
                self.invalid(position, "'{}' has no real and imaginary parts", &[&ty])
            }
            (_, ComplexPart::Real) => operand,
            (_, ComplexPart::Imaginary) => {
                let operand = self.promote_bit_field(operand);
                let zero = self.zero(self.ty(operand).unqualified(), position);
                if self.is_literal(operand) { zero } else { self.comma(operand, zero, position) }
            }
        }
    }

    /// What `__alignof__` gives for an expression, which a declaration may have changed from its type's.
    pub(crate) fn alignment_of(&self, expr: ExprId) -> u32 {
        let declared = match self.body[expr].kind {
            ExprKind::Local(local) => Some(self.body[local].align),
            ExprKind::Global(global) => self.unit.globals[global].attributes.align,
            ExprKind::Member(_, member) => Some(self.types().member(member).align),
            _ => None,
        };
        declared.unwrap_or(self.types().align_of(self.ty(expr)))
    }

    /// Whether a place may be assigned to. If not, that has been reported.
    #[inline]
    fn check_modifiable(&mut self, place: ExprId, position: Position) -> bool {
        let (types, ty) = (self.types(), self.ty(place));
        let problem = if !self.is_lvalue(place) {
            "E0007 only an lvalue can be modified"
        } else if types.class(ty) & (Class::COMPLETE | Class::ARRAY) != Class::COMPLETE {
            "E0007 something of type '{}' cannot be modified"
        } else if types.holds_const(ty) {
            if ty.is_const() {
                "E0007 something of type '{}' is read-only"
            } else {
                "E0007 '{}' has a 'const' member, and is read-only"
            }
        } else {
            return true;
        };
        self.error(position, problem, &[&ty]);
        false
    }

    #[inline(never)]
    pub(crate) fn assign(&mut self, place: ExprId, value: ExprId, position: Position) -> ExprId {
        if !self.check_modifiable(place, position) {
            return self.erroneous(position);
        }
        let ty = self.ty(place).unqualified();
        let value = self.convert_as_if_assigned(value, ty, Purpose::Assignment);
        self.node(ExprKind::Assign(place, value), ty, position)
    }

    /// A compound assignment, increment or decrement.
    #[inline(never)]
    pub(crate) fn update(
        &mut self,
        operator: BinaryOperator,
        place: ExprId,
        operand: ExprId,
        gives_old: bool,
        position: Position,
    ) -> ExprId {
        if !self.check_modifiable(place, position) {
            return self.erroneous(position);
        }
        let ty = self.ty(place).unqualified();
        let mut old = self.node(ExprKind::OldValue, ty, position);
        if self.types().is(ty, Class::INTEGER) {
            old = self.convert(old, self.promoted_type(place));
        }
        let operand = self.promote(operand);
        if self.class_of(operand).contains(Class::POINTER) && self.types().underlying(ty) == Type::BOOL {
            self.extension(position, "adding a pointer to a truth value");
        }
        let right = if self.is_literal(operand) {
            operand
        } else {
            self.node(ExprKind::Operand, self.ty(operand), position)
        };
        let result = self.binary(operator, old, right, position);
        let result = self.convert_as_if_assigned(result, ty, Purpose::Assignment);
        self.node(ExprKind::Update { place, operand, result, gives_old }, ty, position)
    }

    /// Calls with the arguments stacked from `start`, and pops them.
    #[inline(never)]
    pub(crate) fn call(&mut self, function: ExprId, start: usize, position: Position) -> ExprId {
        let mut name = None;
        if let ExprKind::Global(global) = self.body[function].kind {
            name = self.unit.globals[global].name;
            if self.unit.globals[global].flags.contains(GlobalFlags::EXPANDED_INLINE)
                && let Some(expansion) = self.expand_library_call(global, start, position)
            {
                return expansion;
            }
        }
        let callee = self.value(function);
        let call = match self.convert_arguments(self.ty(callee), name, start, position) {
            None => self.erroneous(position),
            Some(result) => {
                let arguments =
                    List::append(&mut self.body.expr_lists, self.arguments[start..].iter().copied());
                self.node(ExprKind::Call(callee, arguments), result, position)
            }
        };
        self.arguments.truncate(start);
        if self.in_static_initializer { self.call_before_start(function, call) } else { call }
    }

    /// Converts the stacked arguments for a function or a pointer to one, and gives its result type.
    pub(crate) fn convert_arguments(
        &mut self,
        callee: Type,
        name: Option<Name>,
        start: usize,
        position: Position,
    ) -> Option<Type> {
        let types = self.types();
        let TypeKind::Function(signature) = types.kind(types.pointee(callee).unwrap_or(callee)) else {
            self.error(position, "something of type '{}' cannot be called", &[&callee]);
            return None;
        };
        let Signature { result, ref parameters, is_variadic, has_prototype, .. } = types[signature];
        let (wanted, given) = (parameters.len(), self.arguments.len() - start);
        if given < wanted || (given > wanted && has_prototype && !is_variadic) {
            self.wrong_argument_count(name, wanted, given, position);
            return None;
        }
        if !types.is_complete(result) && !result.is_void() {
            self.error(position, "E0005 the function returns the incomplete type '{}'", &[&result]);
            return None;
        }
        for index in 0..given {
            let argument = self.arguments[start + index];
            self.arguments[start + index] = match self.types()[signature].parameters.get(index) {
                Some(&ty) => self.convert_as_if_assigned(
                    argument,
                    ty.unqualified(),
                    Purpose::Argument(index as u32 + 1, name),
                ),
                None => self.promote_argument(argument),
            };
        }
        Some(result)
    }

    #[cold]
    pub(crate) fn wrong_argument_count(
        &mut self,
        name: Option<Name>,
        wanted: usize,
        given: usize,
        position: Position,
    ) {
        let function =
            name.map_or("the function".into(), |name| alloc::format!("'{}'", self.names().text(name)));
        let declared = name
            .and_then(|name| self.scopes.linked(name))
            .map_or(Position::NONE, |global| self.unit.globals[global].position);
        let amount = if given < wanted { "few" } else { "many" };
        let template = "E0006 too {} arguments to {}: it takes {}, and has {}";
        self.error_with_note(
            position,
            template,
            &[&amount, &function, &wanted, &given],
            (declared, "it is declared here"),
        );
    }

    /// The default argument promotions.
    fn promote_argument(&mut self, argument: ExprId) -> ExprId {
        let value = self.promote(argument);
        match self.types().plain(self.ty(value)) {
            Type::VOID => self.invalid(self.position(value), "an argument cannot have type 'void'", &[]),
            Type::FLOAT => self.convert(value, Type::DOUBLE),
            _ => value,
        }
    }
}
