//! C23's rule that tagged types with the same tag and contents are compatible.
//!
//! The question is asked once, when a definition ends. A type that matches an earlier one takes that as its
//! [plain](Types::plain) type, and from then on every comparison finds the two alike at no cost.

use alloc::vec::Vec;

use super::{Class, Length, Member, RecordId, Type, TypeKind, Types};

impl Types {
    /// Makes a new structure, union or enumeration stand for an earlier one if it has the same contents.
    /// With `exactly`, members must have the same types, and not merely compatible ones.
    pub fn identify(&mut self, new: Type, earlier: Type, exactly: bool) -> bool {
        // A member may point to the type itself, so the match is assumed while it is checked.
        let own = self.plain(new);
        self.entries[new.index()].plain = self.plain(earlier);
        let agree = self.have_same_contents(new, earlier, exactly);
        if !agree {
            self.entries[new.index()].plain = own;
        }
        agree
    }

    fn have_same_contents(&self, left: Type, right: Type, exactly: bool) -> bool {
        let shape = |ty| (self.class(ty), self.size_of(ty), self.align_of(ty));
        shape(left) == shape(right)
            && match (self.kind(left), self.kind(right)) {
                (TypeKind::Record(left), TypeKind::Record(right)) => {
                    self.have_same_members(left, right, exactly)
                }
                (TypeKind::Enumeration(left), TypeKind::Enumeration(right)) => {
                    let [left, right] = [left, right].map(|id| {
                        let enumeration = self.enumeration(id);
                        let mut values = enumeration.values.clone();
                        values.sort_unstable();
                        (enumeration.underlying, values)
                    });
                    left == right
                }
                _ => false,
            }
    }

    fn have_same_members(&self, left: RecordId, right: RecordId, exactly: bool) -> bool {
        let is_union = self.record(left).is_union;
        let [first, second] = [left, right].map(|id| {
            let mut members: Vec<&Member> = self.members(id).iter().collect();
            if is_union && !exactly {
                members.sort_by_key(|member| member.name);
            }
            members
        });
        let place = |member: &Member| (member.name, member.offset, member.bit_field, member.align);
        let agree = |(left, right): (&&Member, &&Member)| {
            place(left) == place(right)
                && match left.name {
                    None if self.is(left.ty, Class::RECORD) => {
                        self.have_same_contents(left.ty, right.ty, exactly)
                    }
                    _ if exactly => self.same(left.ty, right.ty),
                    _ => self.compatible(left.ty, right.ty),
                }
        };
        is_union == self.record(right).is_union
            && first.len() == second.len()
            && first.iter().zip(&second).all(agree)
    }

    /// Whether two types are the same, which is more than being compatible.
    pub fn same(&self, left: Type, right: Type) -> bool {
        if left == right || left.is_error() || right.is_error() {
            return true;
        }
        self.compatible(left, right)
            && match (self.kind(left), self.kind(right)) {
                (TypeKind::Pointer(left), TypeKind::Pointer(right)) => self.same(left, right),
                (TypeKind::Array(left, length), TypeKind::Array(right, other)) => {
                    let varies = |length| matches!(length, Length::Variable(_) | Length::Unspecified);
                    (length == other || varies(length) && varies(other)) && self.same(left, right)
                }
                (TypeKind::Function(left), TypeKind::Function(right)) => {
                    let (left, right) = (&self[left], &self[right]);
                    left.has_prototype == right.has_prototype
                        && self.same(left.result, right.result)
                        && left
                            .parameters
                            .iter()
                            .zip(&right.parameters)
                            .all(|(&left, &right)| self.same(left, right))
                }
                _ => self.plain(left) == self.plain(right),
            }
    }
}
