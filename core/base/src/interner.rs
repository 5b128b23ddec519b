//! Byte strings as dense ids, so that a name indexes a vector instead of being hashed again.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hasher as _};

use hashbrown::HashTable;

crate::define_id! {
    /// An interned byte string. Names are numbered from 0 in the order they were first seen.
    pub struct Name, "name"
}

/// The table behind [`Name`].
#[derive(Clone, Default)]
pub struct Interner {
    bytes: Vec<u8>,
    extents: Vec<Extent>,
    table: HashTable<Name>,
}

#[derive(Clone, Copy)]
struct Extent {
    start: u32,
    end: u32,
}

impl Extent {
    #[inline]
    fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..self.end as usize]
    }
}

#[inline]
fn hash(text: &[u8]) -> u64 {
    let mut hasher = crate::Hasher::default().build_hasher();
    hasher.write(text);
    hasher.finish()
}

impl Interner {
    /// The name of `text`, new if need be.
    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> Name {
        self.find(text).unwrap_or_else(|| self.insert(text))
    }

    /// The name of `text`, if it has one.
    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<Name> {
        self.table.find(hash(text), |name| self.bytes(*name) == text).copied()
    }

    fn insert(&mut self, text: &[u8]) -> Name {
        let name = Name(self.extents.len() as u32);
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.extents.push(Extent { start, end: self.bytes.len() as u32 });
        let rehash = |name: &Name| hash(self.extents[name.0 as usize].of(&self.bytes));
        self.table.insert_unique(hash(text), name, rehash);
        name
    }

    /// The bytes of a name.
    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        self.extents[name.0 as usize].of(&self.bytes)
    }

    /// A name as text, for a message.
    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    /// How many names there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.extents.len()
    }
}
