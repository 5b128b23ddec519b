//! Indices that are outside their array, or that may be negative on some targets only.

use embcc_base::Warning;

use super::{Analysis, Form};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Length, Type, TypeKind};

impl Analysis<'_> {
    /// `array[index]`. One that is out of bounds is only marked, since it may lie in code that cannot run.
    pub fn subscript(&mut self, array: ExprId, index: ExprId, result: ExprId) {
        let Some(constant) = self.constant(index) else {
            if self.types().plain(self.ty(index)) == Type::CHAR {
                self.warn(
                    Warning::CharSubscripts,
                    self.body[result].position,
                    format_args!("the index has type 'char', which is signed on some targets"),
                );
            }
            return;
        };
        if let TypeKind::Array(_, Length::Fixed(length @ 1..)) = self.types().kind(self.ty(array))
            && !(0..length.into()).contains(&constant)
            && !self.may_be_longer(array)
        {
            self.facts.forms[result] = Form::OutOfBounds(array);
        }
    }

    /// Whether an array ends a structure or lies in a union, where it often stands for a longer one.
    fn may_be_longer(&self, array: ExprId) -> bool {
        let ExprKind::Member(base, member) = self.body[array].kind else { return false };
        let types = self.types();
        types.as_record(self.ty(base)).is_none_or(|record| types.is_at_end(record, member))
    }

    /// Reports an element that [`Self::subscript`] has marked.
    pub(super) fn report_out_of_bounds(&mut self, element: ExprId) {
        if let Form::OutOfBounds(array) = self.facts.forms[element]
            && let ExprKind::Dereference(pointer) = self.body[element].kind
            && let ExprKind::PointerAdd { index, .. } = self.body[pointer].kind
            && let Some(index) = self.constant(index)
        {
            let ty = self.shown(self.ty(array));
            self.warn(
                Warning::ArrayBounds,
                self.body[element].position,
                format_args!("the index {index} is outside '{ty}'"),
            );
        }
    }
}
