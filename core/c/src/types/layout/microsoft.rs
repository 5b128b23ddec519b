//! Microsoft's rules for bit-fields, as GCC combines them with `packed`, `aligned` and `#pragma pack`.
//!
//! A bit-field opens a unit of its declared type. Those that follow share the unit while they fit and their types
//! have its size; nothing else does.

use super::{MemberDeclaration, Placement, RecordRules, round_up_to_bytes};
use crate::types::Types;

/// The unit that the last member was put in, in bits.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    size: u128,
    first_free: u128,
    pub end: u128,
}

impl Types {
    /// Places a member in the `open` unit, or at or after the bit `next`, where that ends.
    pub(super) fn place_as_microsoft(
        &self,
        member: &MemberDeclaration,
        next: u128,
        rules: RecordRules,
        open: &mut Option<Unit>,
    ) -> Placement {
        let (previous, size) = (open.take(), u128::from(self.size_of(member.ty)) * 8);
        let Some(width) = member.width.map(u128::from) else { return self.place(member, next, rules) };
        let limited = |align: u32| align.min(rules.pack.unwrap_or(align));
        let (is_packed, asked) = (member.is_packed || rules.is_packed, limited(member.align.unwrap_or(1)));
        let natural = limited(self.align_of(member.ty)).max(asked);
        let alike = previous.filter(|unit| unit.size == size);
        let fresh = round_up_to_bytes(next, if is_packed || alike.is_some() { asked } else { natural });
        if width == 0 {
            // It only closes a unit, and means nothing where none is open.
            let (start, align) =
                if previous.is_some() { (fresh, natural) } else { (round_up_to_bytes(next, asked), 1) };
            return Placement { start, end: start, align };
        }
        let shared = alike.filter(|unit| unit.first_free + width <= unit.end);
        let unit = shared.unwrap_or(Unit { size, first_free: fresh, end: fresh + size });
        let as_integer = self.alignment_as_integer(member, unit.first_free, rules);
        *open = Some(Unit { first_free: unit.first_free + width, ..unit });
        Placement {
            start: unit.first_free,
            end: unit.first_free + width,
            align: if is_packed { 1 } else { natural.max(limited(as_integer.unwrap_or(1))) },
        }
    }
}
