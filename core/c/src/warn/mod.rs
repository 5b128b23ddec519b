//! The analyses behind warnings about valid code, one file each.
//!
//! The tree forgets how things were written, so the parser shows an [`Analysis`] each construct as it is read,
//! and the whole function at its end. Builds use `-Werror`, so each analysis reports only what GCC or Clang
//! would, and where it is in doubt it says nothing.

mod address;
mod calls;
mod casts;
mod comparison;
mod constants;
mod conversion;
mod declarations;
mod deprecated;
mod discarded;
mod facts;
mod flow;
mod format;
mod initializers;
mod layout;
mod parameter_numbers;
mod parentheses;
mod sequencing;
mod sizes;
mod subscripts;
mod switches;
mod unused;
mod width;

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt::Arguments;

use embcc_base::{Context, Diagnostic, Name, Position, Span, Warning};
use embcc_pp::{Token, TokenKind};

use self::facts::Form;
pub(crate) use self::facts::{Advice, Facts};
pub(crate) use self::format::FormatRule;
pub(crate) use self::parameter_numbers::{NumberedParameter, Wanted};
use crate::tree::{Body, Conversion, ExprId, ExprKind};
use crate::types::{Class, EnumerationId, Type, TypeKind, Types};
use crate::unit::{FunctionDefinition, Unit};

/// How far into an expression the analyses of one operator look, which keeps their sum linear.
const DEEPEST_LOOK: u32 = 16;

/// What the parser knows at the present point.
pub(crate) struct Analysis<'a> {
    pub unit: &'a Unit,
    pub body: &'a Body,
    pub facts: &'a mut Facts,
    pub context: &'a mut Context,
    /// How many parentheses are open.
    pub parentheses: i32,
    /// Whether the tokens come from a macro or its arguments.
    pub is_in_macro: bool,
}

impl<'a> Analysis<'a> {
    /// A binary operator, with its operands as they were written.
    pub fn infix(&mut self, operator: Token, left: ExprId, right: ExprId, result: ExprId) {
        self.check_precedence(operator, left, right);
        if !matches!(operator.kind, TokenKind::AmpersandAmpersand | TokenKind::PipePipe) {
            self.check_unordered(left, right);
        }
        match self.body[result].kind {
            ExprKind::Compare(comparison, converted, _) => {
                self.check_comparison(comparison, [left, right], self.ty(converted), operator);
                self.check_compared_addresses([left, right], operator);
            }
            ExprKind::And(..) | ExprKind::Or(..) => {
                self.tested(left);
                self.tested(right);
            }
            _ if matches!(operator.kind, TokenKind::LessLess | TokenKind::GreaterGreater) => {}
            ExprKind::Binary(..) => self.check_balanced([left, right], self.ty(result)),
            _ if operator.kind == TokenKind::Slash => self.check_divided_sizes(left, right, operator),
            _ => {}
        }
        self.facts.forms[result] = Form::Operator(operator.kind, self.parentheses);
    }

    /// A prefix operator.
    pub fn prefix(&mut self, operator: Token, operand: ExprId, result: ExprId) {
        match operator.kind {
            TokenKind::Bang => self.tested(operand),
            TokenKind::Tilde => self.check_complement(operand, operator),
            _ => return,
        }
        self.facts.forms[result] = Form::Operator(operator.kind, self.parentheses);
    }

    /// A simple assignment.
    pub fn assignment(&mut self, place: ExprId, value: ExprId, result: ExprId) {
        self.check_unordered(place, value);
        self.facts.forms[result] = Form::Operator(TokenKind::Equal, self.parentheses);
    }

    /// A scalar that is compared with zero to make a choice.
    pub fn tested(&mut self, value: ExprId) {
        self.check_assignment_as_condition(value);
        self.check_tested_address(value);
    }

    /// A function, at its closing brace.
    #[inline]
    pub fn function(&mut self, definition: FunctionDefinition) {
        if self.context.diagnostics.error_count() > 0 {
            return;
        }
        self.check_discarded();
        self.check_flow(definition);
        if self.context.diagnostics.policy.is_thorough() {
            self.check_switches();
            self.check_layout();
            self.check_locals(definition.global);
        }
    }

    #[inline]
    fn wants(&self, warning: Warning) -> bool {
        self.context.diagnostics.policy.wants(warning)
    }

    #[cold]
    fn warn(&mut self, warning: Warning, span: impl Into<Span>, message: Arguments) {
        self.report(Diagnostic::warning(warning, span, alloc::fmt::format(message)));
    }

    /// After an error the tree has holes, and what a system header's macro wrote is not the user's to mend.
    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) {
        let Context { sources, diagnostics, .. } = &mut *self.context;
        if diagnostics.error_count() == 0
            && !self.facts.is_moot(diagnostic.option)
            && !(diagnostic.span.start.is_expanded() && sources.is_written_in_system(diagnostic.span.start))
        {
            diagnostics.report(diagnostic);
        }
    }

    #[inline]
    fn types(&self) -> &'a Types {
        &self.unit.types
    }

    #[inline]
    fn ty(&self, expr: ExprId) -> Type {
        self.body[expr].ty
    }

    #[inline]
    fn is(&self, expr: ExprId, class: Class) -> bool {
        self.types().is(self.ty(expr), class)
    }

    /// The value of an integer or pointer constant.
    #[inline]
    fn constant(&self, expr: ExprId) -> Option<i128> {
        self.body.integer(self.types(), expr)
    }

    fn text(&self, name: Name) -> Cow<'_, str> {
        self.context.names.text(name)
    }

    /// A name as a message shows it, and what to underline for it at `start`.
    fn named(&self, name: Name, start: Position) -> (String, Span) {
        (self.text(name).into(), Span { start, length: self.context.names.bytes(name).len() as u32 })
    }

    fn shown(&self, ty: Type) -> String {
        self.types().display(ty.unqualified(), &self.context.names)
    }

    /// An expression as it was written: without the read, decay and conversions that the parser adds.
    fn written(&self, mut expr: ExprId) -> ExprId {
        loop {
            expr = match self.body[expr].kind {
                _ if self.facts.forms[expr] == Form::Cast => return expr,
                ExprKind::Convert(Conversion::Integer, inner) | ExprKind::Load(inner) => inner,
                _ => return expr,
            };
        }
    }

    /// The object that a place is a member or an element of.
    fn whole(&self, mut place: ExprId) -> ExprId {
        loop {
            place = match self.body[place].kind {
                ExprKind::Member(base, _) | ExprKind::Part(base, _) | ExprKind::Lane(base, _) => base,
                ExprKind::Dereference(pointer) => match self.pointed_to(pointer) {
                    Some(array) if self.is(array, Class::ARRAY) => array,
                    _ => return place,
                },
                _ => return place,
            };
        }
    }

    /// The place from whose address a pointer is worked out.
    fn pointed_to(&self, mut pointer: ExprId) -> Option<ExprId> {
        loop {
            pointer = match self.body[pointer].kind {
                ExprKind::PointerAdd { pointer, .. } => pointer,
                ExprKind::Convert(_, inner) if self.is(inner, Class::POINTER) => inner,
                ExprKind::Address(place) => return Some(place),
                _ => return None,
            };
        }
    }

    /// The name of the variable or function that an expression is.
    fn name_of(&self, expr: ExprId) -> Option<Name> {
        match self.body[expr].kind {
            ExprKind::Local(local) => self.body[local].name,
            ExprKind::Global(global) => self.unit.globals[global].name,
            _ => None,
        }
    }

    fn enumeration_of(&self, ty: Type) -> Option<EnumerationId> {
        if let TypeKind::Enumeration(id) = self.types().kind(ty) { Some(id) } else { None }
    }

    /// Whether an expression is 0 or 1 by its nature.
    fn is_truth_value(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        let is_logical = matches!(self.body[expr].kind, Compare(..) | Not(_) | And(..) | Or(..));
        self.types().plain(self.ty(expr)) == Type::BOOL
            || (is_logical && self.is(expr, Class::INTEGER) && self.facts.forms[expr] != Form::Cast)
    }
}
