//! Initializers that leave out braces or members. `{0}` is the way to zero anything, and does neither.

use embcc_base::{Position, Warning};

use super::Analysis;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Type};

impl Analysis<'_> {
    fn is_zero(&self, value: ExprId) -> bool {
        self.constant(value) == Some(0)
            || matches!(self.body[value].kind, ExprKind::Bits(bits) if self.body[bits] == 0)
    }

    /// A value that starts `part`, inside the braces of `whole`, without braces of its own.
    pub fn unbraced(&mut self, value: ExprId, part: Type, whole: Type) {
        if !self.is_zero(value)
            && !self.types().is(part, Class::VECTOR)
            && self.facts.unbraced.replace(whole) != Some(whole)
        {
            let part = self.shown(part);
            self.warn(
                Warning::MissingBraces,
                self.body[value].position,
                format_args!("the initializer of '{part}' has no braces of its own"),
            );
        }
    }

    /// The closing brace of a list without designators, which gave values to the first `count` parts of `ty`.
    pub fn list_ended(&mut self, ty: Type, count: u64, last_value: Option<ExprId>, position: Position) {
        let types = self.types();
        if count > 0
            && self.wants(Warning::MissingFieldInitializers)
            && let Some(record) = types.as_record(ty).filter(|&record| !types.record(record).is_union)
            && let Some(rest) =
                usize::try_from(count).ok().and_then(|count| types.members(record).get(count..))
            && let Some(name) =
                rest.iter().filter(|member| types.size_of(member.ty) > 0).find_map(|member| member.name)
            && (count > 1 || last_value.is_some_and(|value| !self.is_zero(value)))
        {
            let (name, ty) = (self.text(name).into_owned(), self.shown(ty));
            self.warn(
                Warning::MissingFieldInitializers,
                position,
                format_args!("the member '{name}' of '{ty}' has no initializer"),
            );
        }
    }
}
