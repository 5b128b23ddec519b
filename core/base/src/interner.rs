//! Byte strings as dense ids, so that a name indexes a vector instead of being hashed again.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hasher as _};

use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

crate::define_id! {
    /// An interned byte string. Names are numbered from 0 in the order they were first seen.
    #[derive(Serialize, Deserialize)]
    pub struct Name, "name"
}

/// The table behind [`Name`].
#[derive(Clone, Default)]
pub struct Interner {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    table: HashTable<Name>,
}

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    start: u32,
    end: u32,
}

/// A short text itself, padded with zeros and ending in its length; or the hash of a long one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u64, u64);

/// For each length, the bytes of a window that belong to the text.
static MASKS: [u128; Interner::WINDOW] = {
    let mut masks = [0; Interner::WINDOW];
    let mut length = 0;
    while length < Interner::WINDOW {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

impl Key {
    #[inline(always)]
    fn short(window: &[u8; Interner::WINDOW], length: usize) -> Self {
        let bytes = u128::from_le_bytes(*window) & MASKS[length];
        Self(bytes as u64, (bytes >> 64) as u64 | (length as u64) << 56)
    }

    #[inline]
    fn of(text: &[u8]) -> Self {
        if text.len() < Interner::WINDOW {
            let mut window = [0; Interner::WINDOW];
            window[..text.len()].copy_from_slice(text);
            return Self::short(&window, text.len());
        }
        let mut hasher = crate::Hasher::default().build_hasher();
        hasher.write(text);
        Self(hasher.finish(), u64::MAX)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let product = u128::from(self.0 ^ 0x243f_6a88_85a3_08d3) * u128::from(self.1 ^ 0x9319_8a2e_0370_7345);
        product as u64 ^ (product >> 64) as u64
    }
}

impl Serialize for Interner {
    fn serialize<Format: serde::Serializer>(&self, format: Format) -> Result<Format::Ok, Format::Error> {
        format.collect_seq((0..self.entries.len() as u32).map(|index| self.bytes(Name(index))))
    }
}

impl<'data> Deserialize<'data> for Interner {
    fn deserialize<Format: serde::Deserializer<'data>>(format: Format) -> Result<Self, Format::Error> {
        let mut interner = Self::default();
        Vec::<Vec<u8>>::deserialize(format)?.iter().for_each(|text| _ = interner.intern(text));
        Ok(interner)
    }
}

impl Interner {
    /// Texts shorter than this are compared as two words.
    pub const WINDOW: usize = 16;

    /// Makes room for this many more names.
    pub fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
        self.table.reserve(count, |name| self.entries[name.0 as usize].key.hash());
    }

    /// The name of `text`, new if need be.
    pub fn intern(&mut self, text: &[u8]) -> Name {
        let key = Key::of(text);
        self.find_keyed(key, text).unwrap_or_else(|| self.insert(key, text))
    }

    /// The name of `text`, if it has one.
    pub fn find(&self, text: &[u8]) -> Option<Name> {
        self.find_keyed(Key::of(text), text)
    }

    /// [`find`](Self::find) for the first `length` bytes of `window`, which are fewer than all. A scanner that
    /// can read past its word saves a copy this way.
    #[inline(always)]
    pub fn find_short(&self, window: &[u8; Self::WINDOW], length: usize) -> Option<Name> {
        let key = Key::short(window, length);
        let is_match = |name: &Name| self.entries.get(name.0 as usize).is_some_and(|entry| entry.key == key);
        self.table.find(key.hash(), is_match).copied()
    }

    #[inline]
    fn find_keyed(&self, key: Key, text: &[u8]) -> Option<Name> {
        let is_match = |name: &Name| {
            self.entries[name.0 as usize].key == key
                && (text.len() < Self::WINDOW || self.bytes(*name) == text)
        };
        self.table.find(key.hash(), is_match).copied()
    }

    fn insert(&mut self, key: Key, text: &[u8]) -> Name {
        let name = Name(self.entries.len() as u32);
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text);
        self.entries.push(Entry { key, start, end: self.bytes.len() as u32 });
        self.table.insert_unique(key.hash(), name, |name| self.entries[name.0 as usize].key.hash());
        name
    }

    /// The bytes of a name.
    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        let entry = &self.entries[name.0 as usize];
        &self.bytes[entry.start as usize..entry.end as usize]
    }

    /// A name as text, for a message.
    pub fn text(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(name))
    }

    /// How many names there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}
