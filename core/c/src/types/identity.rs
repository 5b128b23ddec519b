//! C23's rule that tagged types with the same tag and contents are compatible.
//!
//! The question is asked when a definition ends, and again if the answer waited for another. A type that matches
//! an earlier one takes that as its [plain](Types::plain) type, and from then on every comparison finds the two
//! alike at no cost.

use alloc::vec::Vec;

use embcc_base::SortCompactly;

use super::{Class, Length, Member, RecordId, SignatureId, Type, TypeKind, Types};

/// How many pairs of types one comparison looks at for further records that it depends on.
const MOST_VISITED_PAIRS: usize = 4096;

/// How two definitions of a tag compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    /// They now stand for one type.
    Same,
    /// Their contents differ.
    Different,
    /// They differ at least until this record, which a member points to, is complete.
    Awaiting(Type),
}

impl Types {
    /// Makes a new structure, union or enumeration stand for an earlier one if it has the same contents.
    /// With `exactly`, members must have the same types, and not merely compatible ones.
    pub fn identify(&mut self, new: Type, earlier: Type, exactly: bool) -> Identity {
        // Members may lead back to the types themselves, so each match is assumed while all are checked.
        let mut assumed = Vec::new();
        let mut identity = self.assume_matches(new, earlier, &mut assumed);
        if identity == Identity::Same
            && !assumed.iter().all(|&(left, right)| self.have_same_contents(left, right, exactly))
        {
            identity = Identity::Different;
        }
        if identity != Identity::Same {
            assumed.iter().for_each(|&(left, _)| self.entries[left.index()].plain = left);
        }
        identity
    }

    /// Assumes that two types match, and so do the records with one tag that their members lead to.
    fn assume_matches(&mut self, new: Type, earlier: Type, assumed: &mut Vec<(Type, Type)>) -> Identity {
        let mut unvisited = alloc::vec![(new, earlier)];
        for _ in 0..MOST_VISITED_PAIRS {
            let Some((left, right)) = unvisited.pop() else { break };
            let (left, right) = (self.plain(left), self.plain(right));
            let (later, first) = (left.max(right), left.min(right));
            match (self.kind(later), self.kind(first)) {
                _ if later == first => continue,
                (TypeKind::Pointer(left), TypeKind::Pointer(right))
                | (TypeKind::Array(left, _), TypeKind::Array(right, _)) => {
                    unvisited.push((left, right));
                    continue;
                }
                (TypeKind::Function(left), TypeKind::Function(right)) => {
                    let parts =
                        |id: SignatureId| self[id].parameters.iter().copied().chain([self[id].result]);
                    unvisited.extend(parts(left).zip(parts(right)));
                    continue;
                }
                (TypeKind::Record(left), TypeKind::Record(right))
                    if self.record(left).tag.is_some() && self.record(left).tag == self.record(right).tag =>
                {
                    if let Some(awaited) = [later, first].into_iter().find(|&ty| !self.is_complete(ty)) {
                        return Identity::Awaiting(awaited);
                    }
                    if self.members(left).len() != self.members(right).len() {
                        return Identity::Different;
                    }
                    let members = self.members(left).iter().zip(self.members(right));
                    let namesakes =
                        members.filter(|(left, right)| left.name == right.name && left.ty != right.ty);
                    unvisited.extend(namesakes.map(|(left, right)| (left.ty, right.ty)));
                }
                _ if assumed.is_empty() => {}
                _ => continue,
            }
            self.entries[later.index()].plain = first;
            assumed.push((later, first));
        }
        Identity::Same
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
                        values.sort_compactly();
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
                members.sort_compactly_by_key(|member| member.name);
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
