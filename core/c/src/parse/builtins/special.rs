//! The builtins that ask about types and expressions, or reach the stack and variable arguments.
//!
//! Several take type names, and so read their own arguments.

use alloc::vec;

use embcc_base::{OptLevel, Position, Warning};
use embcc_pp::TokenKind;

use super::Call;
use super::form::Form;
use crate::builtin::Builtin;
use crate::constant::Value;
use crate::parse::{Parsed, Parser};
use crate::tree::{BinaryOperator, Conversion, ExprId, ExprKind};
use crate::types::{Class, Type, TypeKind};
use crate::unit::{AddressTarget, GlobalFlags};

impl Parser<'_> {
    /// The arguments and closing parenthesis of a builtin that takes a type name.
    #[inline(never)]
    pub(super) fn builtin_with_types(&mut self, call: Call) -> Parsed<ExprId> {
        let (position, pending) = (call.position, self.pending.len());
        let result = if call.row.form == Form::HasAttribute {
            let operand =
                if self.starts_type_name(self.token) { None } else { Some(self.assignment_expression()?) };
            let ty = match operand {
                Some(operand) => self.ty(operand),
                None => self.type_name()?,
            };
            self.expect(TokenKind::Comma)?;
            let answer = self.has_attribute(ty, operand)?;
            self.integer(answer.into(), Type::INT, position)
        } else if matches!(call.row.form, Form::VaArg | Form::ConvertVector) {
            let operand = self.assignment_expression()?;
            self.expect(TokenKind::Comma)?;
            let ty = self.type_name()?.unqualified();
            if call.row.form == Form::VaArg {
                self.va_arg(operand, ty, position)
            } else {
                self.convert_vector(operand, ty, position)
            }
        } else {
            let ty = self.type_name()?;
            self.expect(TokenKind::Comma)?;
            if call.row.form == Form::Offsetof {
                self.member_designator(ty, position)?
            } else {
                let other = self.type_name()?;
                self.pending.truncate(pending);
                self.integer(
                    self.types().compatible(ty.unqualified(), other.unqualified()).into(),
                    Type::INT,
                    position,
                )
            }
        };
        self.expect(TokenKind::RightParen)?;
        Ok(self.after_pending(pending, result))
    }

    /// The second argument of `offsetof`, as the address of that member in an object at 0.
    fn member_designator(&mut self, ty: Type, position: Position) -> Parsed<ExprId> {
        let pointer_type = self.unit.types.pointer_to(ty);
        let null = self.integer(0, pointer_type, position);
        let name = self.identifier()?;
        let mut place = self.member_access(null, true, name, position);
        let mut depth = self.nesting;
        while matches!(self.token.kind, TokenKind::Dot | TokenKind::Arrow | TokenKind::LeftBracket) {
            depth += 1;
            self.reach_depth(depth)?;
            place = self.postfix_operator(place)?;
        }
        let address = self.address_of(place, position);
        let offset = self.convert(address, self.types().size_type);
        Ok(self
            .evaluator()
            .integer(offset)
            .map_or(offset, |offset| self.integer(offset, self.types().size_type, position)))
    }

    #[inline(never)]
    fn convert_vector(&mut self, operand: ExprId, to: Type, position: Position) -> ExprId {
        let value = self.value(operand);
        match (self.types().kind(self.ty(value)), self.types().kind(to)) {
            (TypeKind::Vector(_, from), TypeKind::Vector(_, count)) if from == count => {
                self.converted(Conversion::Elementwise, value, to)
            }
            _ => self.invalid(position, "cannot convert '{}' to '{}' lane by lane", &[&self.ty(value), &to]),
        }
    }

    /// The address of a `va_list`'s storage.
    fn va_list_address(&mut self, list: ExprId) -> ExprId {
        let (ty, position) = (self.va_list_type(), self.position(list));
        let address = if self.types().is(ty, Class::ARRAY) {
            self.value(list)
        } else {
            self.address_of(list, position)
        };
        if self
            .types()
            .pointee(self.ty(address))
            .is_some_and(|pointee| self.types().plain(pointee) == self.types().element(ty))
        {
            return address;
        }
        self.invalid(position, "a 'va_list' is needed here, not '{}'", &[&self.ty(list), &self.ty(address)])
    }

    #[inline(never)]
    fn va_arg(&mut self, list: ExprId, ty: Type, position: Position) -> ExprId {
        let list = self.va_list_address(list);
        if self.types().class(ty) & (Class::COMPLETE | Class::ARRAY) != Class::COMPLETE {
            return self.invalid(position, "no argument can have type '{}'", &[&ty]);
        }
        let promoted = self.types().promoted_argument(ty);
        let passed = if promoted == self.types().underlying(ty) { ty } else { promoted };
        if passed != ty {
            self.warn(
                Warning::Varargs,
                position,
                "'{}' is promoted to '{}' when passed through '...'",
                &[&ty, &passed],
            );
        }
        let argument = self.builtin(Builtin::VaArg, &[list], passed, position);
        self.convert(argument, ty)
    }

    /// `None` if the arguments do not suit the form.
    pub(super) fn expand_special(&mut self, call: Call, arguments: &[ExprId]) -> Option<ExprId> {
        let (position, size_type) = (call.position, self.types().size_type);
        Some(match (call.row.form, arguments) {
            (Form::First, &[first, ref rest @ ..]) => {
                self.discard(rest);
                self.value(first)
            }
            (Form::Nothing, _) => {
                self.discard(arguments);
                self.zero(Type::INT, position)
            }
            (Form::Expect, &[value, ref rest @ ..]) => {
                self.discard(rest);
                if self.is_literal(rest[0]) {
                    self.builtin(Builtin::Expect, &[value, rest[0]], Type::LONG, position)
                } else {
                    value
                }
            }
            (Form::Alloca | Form::AllocaAligned, &[size, ref bits @ ..]) => {
                let align = match bits {
                    &[bits, ..] => {
                        self.evaluator()
                            .integer(bits)
                            .filter(|bits| bits.count_ones() == 1 && (8..1 << 31).contains(bits))?
                            / 8
                    }
                    _ => self.types().model.biggest_alignment.into(),
                };
                let align = self.integer(align, size_type, position);
                self.jumps.keep_stack();
                self.builtin(Builtin::Alloca, &[size, align], Type::VOID_POINTER, position)
            }
            (Form::Level(builtin), &[level]) if self.is_literal(level) => {
                self.builtin(builtin, &[level], Type::VOID_POINTER, position)
            }
            (Form::LongJump, &[buffer, value]) if self.evaluator().integer(value) == Some(1) => {
                self.builtin(Builtin::LongJump, &[buffer], Type::VOID, position)
            }
            (Form::Choose, &[condition, then, otherwise]) => {
                if !self.has_constant_form(condition) {
                    self.extension(
                        self.position(condition),
                        "this in place of an integer constant expression",
                    );
                }
                match self.integer_constant(condition, "the choice") {
                    Some(0) => otherwise,
                    Some(_) => then,
                    None => self.erroneous(position),
                }
            }
            (Form::ClassifyType, &[operand]) => {
                self.integer(self.type_class(self.ty(operand)), Type::INT, position)
            }
            (Form::IsConstant, &[operand]) => self.is_constant(operand, position),
            (Form::ObjectSize, &[pointer, kind]) => self.object_size(pointer, kind)?,
            (Form::SpeculationSafe, &[value, ref rest @ ..]) if rest.len() < 2 => {
                let value = self.stable(value);
                self.discard(rest);
                let barrier = self.builtin(Builtin::SpeculationBarrier, &[], Type::VOID, position);
                self.comma(barrier, value, position)
            }
            (Form::ClearPadding, &[pointer]) => {
                let pointer = self.value(pointer);
                let types = self.types();
                let ty =
                    types.pointee(self.ty(pointer)).filter(|ty| types.is_complete(*ty) && !ty.is_const())?;
                let size = self.size_expression(ty, position);
                self.builtin(Builtin::ClearPadding, &[pointer, size], Type::VOID, position)
            }
            (Form::ArgumentPack, _) => self.argument_pack(call)?,
            (Form::VaStart, _) if !self.function.is_some_and(|function| function.is_variadic) => {
                self.invalid(position, "'va_start' must be in a function whose parameters end in '...'", &[])
            }
            (Form::VaStart, &[list, ..]) => {
                let list = self.va_list_address(list);
                self.builtin(Builtin::VaStart, &[list], Type::VOID, position)
            }
            (Form::VaCopy, &[destination, source]) => {
                let lists = [destination, source].map(|list| self.va_list_address(list));
                self.builtin(Builtin::VaCopy, &lists, Type::VOID, position)
            }
            (Form::Line, _) => self.integer(
                self.preprocessor.context.sources.locate(position)?.line.into(),
                Type::INT,
                position,
            ),
            (Form::File, _) => {
                self.text = self.preprocessor.context.sources.locate(position)?.path.into();
                let string = self.string_of_text(Type::CHAR, position);
                self.value(string)
            }
            (Form::Function, _) => {
                let string = self.function_name(position);
                self.value(string)
            }
            _ => return None,
        })
    }

    /// Nothing passes on unnamed arguments, but an `extern inline` function that would can be left uninlined.
    fn argument_pack(&mut self, call: Call) -> Option<ExprId> {
        let global = self.scopes.linked(self.function.filter(|function| function.is_variadic)?.name)?;
        let global = &mut self.unit.globals[global];
        if !global.is_inline_definition() {
            let problem = "'{}' is supported only in a function that also has an external definition";
            return Some(self.invalid(call.position, problem, &[&call.name]));
        }
        global.flags |= GlobalFlags::FORWARDS_ARGUMENTS;
        Some(self.zero(Type::INT, call.position))
    }

    /// GCC's number for the class of an argument's type.
    fn type_class(&self, ty: Type) -> i128 {
        match self.types().kind(ty) {
            TypeKind::Error | TypeKind::Void => 0,
            TypeKind::Bool | TypeKind::Integer | TypeKind::Enumeration(_) => 1,
            TypeKind::Pointer(_) | TypeKind::NullPointer | TypeKind::Array(..) | TypeKind::Function(_) => 5,
            TypeKind::Float(_) => 8,
            TypeKind::Complex(_) => 9,
            TypeKind::Record(id) => 12 + i128::from(self.types().record(id).is_union),
            TypeKind::BitInt(_) => 18,
            TypeKind::Vector(..) => 19,
        }
    }

    /// `__builtin_constant_p`, which is left to the optimizer if inlining could still make it true.
    fn is_constant(&mut self, operand: ExprId, position: Position) -> ExprId {
        let value = self.value(operand);
        let is_constant = self.is_literal(value)
            || matches!(
                self.evaluator().required().value(value),
                Some(Value::Real(_) | Value::Complex(..) | Value::Address(AddressTarget::String(_), 0))
            );
        let may_become_so = self.present_level() != OptLevel::None
            && self.function.is_some()
            && self.class_of(value).intersects(Class::REAL)
            && !self.class_of(value).contains(Class::WIDE);
        if !is_constant && may_become_so && self.is_safe_to_evaluate(value) {
            return self.builtin(Builtin::IsConstant, &[value], Type::INT, position);
        }
        self.integer(is_constant.into(), Type::INT, position)
    }

    /// Whether an expression can neither have an effect nor trap.
    pub(super) fn is_safe_to_evaluate(&self, value: ExprId) -> bool {
        use BinaryOperator::{Divide, Remainder};
        let mut unvisited = vec![value];
        while let Some(expr) = unvisited.pop() {
            match self.body[expr].kind {
                _ if self.ty(expr).is_volatile() || self.ty(expr).is_atomic() => return false,
                ExprKind::Integer(_) | ExprKind::Bits(_) | ExprKind::Local(_) => {}
                ExprKind::Global(global) if !self.unit.globals[global].flags.contains(GlobalFlags::WEAK) => {}
                ExprKind::Binary(Divide | Remainder, _, divisor)
                    if !matches!(self.body[divisor].kind, ExprKind::Integer(1..)) =>
                {
                    return false;
                }
                ExprKind::Load(first)
                | ExprKind::Member(first, _)
                | ExprKind::Convert(_, first)
                | ExprKind::Unary(_, first)
                | ExprKind::Not(first) => unvisited.push(first),
                ExprKind::Binary(_, first, second)
                | ExprKind::Compare(_, first, second)
                | ExprKind::And(first, second)
                | ExprKind::Or(first, second) => unvisited.extend([first, second]),
                ExprKind::Conditional(first, second, third) => unvisited.extend([first, second, third]),
                _ => return false,
            }
        }
        true
    }
}
