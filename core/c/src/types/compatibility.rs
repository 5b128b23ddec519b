//! How two types relate: promotion, the common arithmetic type, compatibility and the composite type.
//!
//! Interning settles the usual case by comparing words; only types that differ are walked. A type may name
//! another many times over, so a walk remembers the pairs of prototypes that it has met.

use embcc_base::{HashMap, HashSet};

use super::{Class, Length, Qualifiers, Signature, Type, TypeKind, Types};

impl Type {
    /// The type with no qualifier but `_Atomic`, which counts even where the others do not.
    #[inline]
    pub fn keeping_atomic(self) -> Self {
        self.unqualified().with(self.qualifiers() & Qualifiers::ATOMIC)
    }
}

impl Types {
    /// An enumeration's underlying type; any other type made [plain](Self::plain).
    #[inline]
    pub fn underlying(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Enumeration(id) => self.enumerations[id].underlying.unwrap_or(Type::UNSIGNED),
            _ => self.plain(ty),
        }
    }

    /// The type after the integer promotions, or that which `__fp16` is computed in.
    #[inline]
    pub fn promoted(&self, ty: Type) -> Type {
        let ty = self.underlying(ty);
        if !(Type::BOOL..Type::INT).contains(&ty) {
            if ty == Type::FP16 { Type::FLOAT } else { ty }
        } else if ty == Type::UNSIGNED_SHORT && self.model.short.size == self.model.int.size {
            Type::UNSIGNED
        } else {
            Type::INT
        }
    }

    /// The type after the default argument promotions.
    pub fn promoted_argument(&self, ty: Type) -> Type {
        let promoted = self.promoted(ty);
        if promoted == Type::FLOAT { Type::DOUBLE } else { promoted }
    }

    /// The usual arithmetic conversions of two promoted real types.
    #[inline]
    pub fn common_real(&self, left: Type, right: Type) -> Type {
        let (mut lower, mut higher) = (left.min(right), left.max(right));
        if self.is(higher, Class::BIT_PRECISE) && self.ranks_below(higher, lower) {
            (lower, higher) = (higher, lower);
        }
        let cannot_hold_lower =
            self.is_signed(higher) && !self.is_signed(lower) && self.bits_of(higher) == self.bits_of(lower);
        if cannot_hold_lower { higher.unsigned_version() } else { higher }
    }

    /// Whether two integer types differ at most in sign.
    pub fn same_rank(&self, left: Type, right: Type) -> bool {
        let (left, right) = (self.underlying(left), self.underlying(right));
        (left == Type::BOOL) == (right == Type::BOOL) && left.unsigned_version() == right.unsigned_version()
    }

    /// Whether two types are compatible, qualifiers included.
    #[inline]
    pub fn compatible(&self, left: Type, right: Type) -> bool {
        left == right || self.compatible_when_walked(left, right, &mut HashSet::default())
    }

    fn compatible_when_walked(
        &self,
        mut left: Type,
        mut right: Type,
        met: &mut HashSet<(Type, Type)>,
    ) -> bool {
        loop {
            if left.is_error() || right.is_error() {
                return true;
            }
            if left.qualifiers() != right.qualifiers() {
                return false;
            }
            if self.plain(left) == self.plain(right) {
                return true;
            }
            let is_folded = (self.class(left) | self.class(right)).contains(Class::FOLDED_LENGTH);
            (left, right) = match (self.kind(left), self.kind(right)) {
                (TypeKind::Pointer(left), TypeKind::Pointer(right)) => (left, right),
                (TypeKind::Array(_, Length::Fixed(left)), TypeKind::Array(_, Length::Fixed(right)))
                    if left != right && !is_folded =>
                {
                    return false;
                }
                (TypeKind::Array(left, _), TypeKind::Array(right, _)) => (left, right),
                (TypeKind::Function(_), TypeKind::Function(_)) if !met.insert((left, right)) => return true,
                (TypeKind::Function(left), TypeKind::Function(right)) => {
                    let (left, right) = (&self.signatures[left], &self.signatures[right]);
                    if left.convention != right.convention || !self.parameters_agree(left, right, met) {
                        return false;
                    }
                    (left.result, right.result)
                }
                (TypeKind::Enumeration(_), TypeKind::Integer | TypeKind::Bool)
                | (TypeKind::Integer | TypeKind::Bool, TypeKind::Enumeration(_)) => {
                    return self.class(left) == self.class(right)
                        && self.underlying(left) == self.underlying(right);
                }
                _ => return false,
            };
        }
    }

    fn parameters_agree(&self, left: &Signature, right: &Signature, met: &mut HashSet<(Type, Type)>) -> bool {
        if left.has_prototype && right.has_prototype {
            let agree = |(&left, &right): (&Type, &Type)| {
                self.compatible_when_walked(left, right, met)
                    || self.stands_for(left, right)
                    || self.stands_for(right, left)
            };
            return left.is_variadic == right.is_variadic
                && left.parameters.len() == right.parameters.len()
                && left.parameters.iter().zip(&right.parameters).all(agree);
        }
        let prototype = if left.has_prototype { left } else { right };
        let survives_promotion = |&ty: &Type| self.promoted_argument(ty) == self.underlying(ty);
        !prototype.is_variadic && prototype.parameters.iter().all(survives_promotion)
    }

    /// Whether `union` is a transparent union with a member of the other type.
    fn stands_for(&self, union: Type, other: Type) -> bool {
        let Some(id) = self.as_record(union).filter(|&id| self.record(id).is_transparent) else {
            return false;
        };
        !self.is(other, Class::RECORD)
            && self.members(id).iter().any(|member| self.compatible(member.ty.unqualified(), other))
    }

    /// The type that says everything that either of two compatible types says.
    pub fn composite(&mut self, newer: Type, older: Type) -> Type {
        self.merge(newer, older, &mut HashMap::default())
    }

    /// The type of something that is declared with both. A typedef may have given either of them more alignment.
    pub fn redeclared(&mut self, newer: Type, older: Type) -> Type {
        let (composite, align) =
            (self.composite(newer, older), self.align_of(newer).max(self.align_of(older)));
        if self.align_of(composite) < align { self.realigned(composite, align) } else { composite }
    }

    fn merge(&mut self, newer: Type, older: Type, met: &mut HashMap<(Type, Type), Type>) -> Type {
        if newer == older {
            return newer;
        }
        let pair = (newer, older);
        let composite = match (self.kind(newer), self.kind(older)) {
            (TypeKind::Pointer(newer), TypeKind::Pointer(older)) => {
                let pointee = self.merge(newer, older, met);
                self.pointer_to(pointee)
            }
            (TypeKind::Array(newer, new_length), TypeKind::Array(older, old_length)) => {
                let element = self.merge(newer, older, met);
                let older_knows_more = new_length == Length::Unknown
                    || matches!(old_length, Length::Fixed(_)) && !self.is(pair.1, Class::FOLDED_LENGTH);
                self.array_of(element, if older_knows_more { old_length } else { new_length })
            }
            (TypeKind::Function(_), _) if let Some(&known) = met.get(&pair) => known,
            (TypeKind::Function(newer), TypeKind::Function(older)) => {
                let (newer, older) = (self.signatures[newer].clone(), self.signatures[older].clone());
                let result = self.merge(newer.result, older.result, met);
                let (mut merged, other) = if newer.has_prototype { (newer, older) } else { (older, newer) };
                for (parameter, &other) in merged.parameters.iter_mut().zip(&other.parameters) {
                    *parameter = self.merge(*parameter, other, met);
                }
                *met.entry(pair).or_insert(self.function(Signature { result, ..merged }))
            }
            _ => newer,
        };
        composite.with(newer.qualifiers())
    }
}
