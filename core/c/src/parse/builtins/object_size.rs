//! `__builtin_object_size`, as far as the pointer's own expression shows it.
//!
//! The expression is followed from the outside in, adding up constant offsets, until it reaches an object.

use crate::parse::Parser;
use crate::tree::{Conversion, ExprId, ExprKind};
use crate::types::Class;
use crate::unit::GlobalFlags;

impl Parser<'_> {
    /// `None` unless `kind` is from 0 to 3. Its low bit asks about the nearest member, and its high bit for a
    /// lower bound where the answer is unknown.
    pub(super) fn object_size(&mut self, pointer: ExprId, kind: ExprId) -> Option<ExprId> {
        let (position, kind) = (self.position(kind), self.evaluator().integer(kind)?);
        let unknown = *[-1, -1, 0, 0].get(usize::try_from(kind).ok()?)?;
        let size = self.bytes_left(pointer, kind % 2 == 1).unwrap_or(unknown);
        Some(self.integer(size, self.types().size_type, position))
    }

    fn bytes_left(&self, mut expr: ExprId, in_member: bool) -> Option<i128> {
        let (types, mut offset) = (self.types(), 0i128);
        // The last member of what a pointer points to may stand for an array of any length.
        let mut last_member = None;
        let left = |size: u64, offset: i128| if offset < 0 { 0 } else { (i128::from(size) - offset).max(0) };
        loop {
            let ty = self.ty(expr);
            expr = match self.body[expr].kind {
                ExprKind::Convert(Conversion::Integer, inner)
                    if self.class_of(inner).contains(Class::POINTER) =>
                {
                    inner
                }
                ExprKind::Address(inner) | ExprKind::Dereference(inner) => inner,
                ExprKind::PointerAdd { pointer, index, scale } => {
                    offset = offset.checked_add(self.evaluator().integer(index)? * i128::from(scale))?;
                    pointer
                }
                ExprKind::Member(record, id) => {
                    let (member, outer) = (types.member(id), types.as_record(self.ty(record))?);
                    if in_member && types.is_complete(ty) {
                        last_member = last_member.or(Some(left(types.size_of(ty), offset)));
                        if !types.is_at_end(outer, id) || !types.is(ty, Class::ARRAY | Class::RECORD) {
                            return last_member;
                        }
                    }
                    offset += i128::from(member.offset);
                    record
                }
                ExprKind::Global(global) if self.unit.globals[global].flags.contains(GlobalFlags::WEAK) => {
                    return None;
                }
                ExprKind::Global(_)
                | ExprKind::Local(_)
                | ExprKind::String(_)
                | ExprKind::CompoundLiteral(..) => {
                    let last = types.as_record(ty).and_then(|record| types.members(record).last());
                    let is_exact =
                        types.is_complete(ty) && last.is_none_or(|member| types.is_complete(member.ty));
                    return last_member.or(is_exact.then(|| left(types.size_of(ty), offset)));
                }
                _ => return None,
            };
        }
    }
}
