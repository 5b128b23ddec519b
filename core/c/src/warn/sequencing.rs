//! A variable that one operand increments while another, in no set order, uses it.

use embcc_base::Warning;

use super::Analysis;
use crate::tree::{ExprId, ExprKind};

/// Such mistakes lie near the surface, and every operator is looked at.
const DEEPEST_SEARCH: u32 = 6;

impl Analysis<'_> {
    /// The first part of an expression that passes `test`, short of anything that has an order of its own.
    fn find_unordered(&self, expr: ExprId, depth: u32, test: &impl Fn(ExprKind) -> bool) -> Option<ExprId> {
        use ExprKind::*;
        let (kind, depth) = (self.body[expr].kind, depth.checked_sub(1)?);
        let inner = |inner| self.find_unordered(inner, depth, test);
        match kind {
            _ if test(kind) => Some(expr),
            Load(operand)
            | Convert(_, operand)
            | Dereference(operand)
            | Member(operand, _)
            | Unary(_, operand)
            | Update { place: operand, .. } => inner(operand),
            Binary(_, left, right)
            | Compare(_, left, right)
            | PointerAdd { pointer: left, index: right, .. } => inner(left).or_else(|| inner(right)),
            _ => None,
        }
    }

    /// Two operands that may be evaluated in either order.
    pub(super) fn check_unordered(&mut self, first: ExprId, second: ExprId) {
        let updates_variable =
            |kind| matches!(kind, ExprKind::Update { place, .. } if self.name_of(place).is_some());
        let conflict = |(one, other)| {
            let ExprKind::Update { place, .. } =
                self.body[self.find_unordered(one, DEEPEST_SEARCH, &updates_variable)?].kind
            else {
                return None;
            };
            self.find_unordered(other, DEEPEST_SEARCH, &|kind| kind == self.body[place].kind)?;
            Some(self.named(self.name_of(place)?, self.body[place].position))
        };
        if self.wants(Warning::SequencePoint)
            && let Some((name, span)) = [(first, second), (second, first)].into_iter().find_map(conflict)
        {
            self.warn(
                Warning::SequencePoint,
                span,
                format_args!("'{name}' is modified and used again in no set order"),
            );
        }
    }
}
