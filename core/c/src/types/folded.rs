//! Arrays that are of variable length to ISO C, but whose length is known, as in `const int n = 2; int a[n];`.
//!
//! They are laid out and compiled as fixed arrays. Their types are marked, so that the rules on variably modified
//! types can still be checked.

use super::{Class, Type, Types};

impl Types {
    /// A marked twin of an array of fixed length.
    pub fn with_folded_length(&mut self, array: Type) -> Type {
        let twin = self.realigned(array, self.entry(array).align);
        self.entries[twin.index()].class |= Class::FOLDED_LENGTH | Class::HAS_FOLDED_LENGTH;
        twin
    }

    /// Whether such a length goes into the size of a type.
    pub fn has_folded_size(&self, mut ty: Type) -> bool {
        while self.class(ty).contains(Class::ARRAY | Class::HAS_FOLDED_LENGTH) {
            if self.is(ty, Class::FOLDED_LENGTH) {
                return true;
            }
            ty = self.element(ty);
        }
        false
    }
}
