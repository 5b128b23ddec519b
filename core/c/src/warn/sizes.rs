//! `sizeof` of a pointer, where the size of what it points to was meant.

use embcc_base::Warning;
use embcc_pp::Token;

use super::{Analysis, Form};
use crate::tree::{ExprId, ExprKind};
use crate::types::Class;

impl Analysis<'_> {
    /// `sizeof`.
    #[inline]
    pub fn measured(&mut self, operand: ExprId, result: ExprId) {
        if self.context.diagnostics.policy.is_thorough() {
            self.facts.forms[result] = Form::SizeOf(operand);
        }
        if self.is_array_parameter(operand)
            && let Some(name) = self.name_of(operand)
        {
            let ((name, span), ty) =
                (self.named(name, self.body[operand].position), self.shown(self.ty(operand)));
            self.warn(
                Warning::SizeofArrayArgument,
                span,
                format_args!("'{name}' is a parameter, so this is the size of '{ty}', not of an array"),
            );
        }
    }

    fn is_array_parameter(&self, expr: ExprId) -> bool {
        let ExprKind::Local(local) = self.body[expr].kind else { return false };
        self.facts.array_parameters.contains(&(self.body[local].name, self.body[local].position))
    }

    pub(super) fn check_divided_sizes(&mut self, left: ExprId, right: ExprId, operator: Token) {
        if let [Form::SizeOf(whole), Form::SizeOf(part)] = [left, right].map(|side| self.facts.forms[side])
            && self.body[whole].kind.is_place()
            && !self.is_array_parameter(whole)
            && self
                .types()
                .pointee(self.ty(whole))
                .is_some_and(|pointee| pointee.unqualified() == self.ty(part).unqualified())
        {
            let ty = self.shown(self.ty(whole));
            self.warn(
                Warning::SizeofPointerDiv,
                operator,
                format_args!("'{ty}' is a pointer, so this is not a number of elements"),
            );
        }
    }

    /// A call of a library function that works on `size` bytes at `pointers`.
    pub(super) fn check_byte_count(&mut self, pointers: &[ExprId], size: ExprId) {
        if let Form::SizeOf(operand) = self.facts.forms[size]
            && self.is(operand, Class::POINTER)
            && let Some(name) = self.name_of(operand)
            && pointers.iter().any(|&pointer| self.body[pointer].kind == self.body[operand].kind)
        {
            let (name, span) = self.named(name, self.body[operand].position);
            self.warn(
                Warning::SizeofPointerMemaccess,
                span,
                format_args!("this is the size of the pointer '{name}', not of what it points to"),
            );
        }
    }
}
