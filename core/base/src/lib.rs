//! What every stage of EmbCC shares: the [`Host`] it runs on, source positions, names and diagnostics.
//!
//! This crate knows no language, no machine and no file format.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod diagnostic;
pub mod exact_math;
pub mod exact_text;
pub mod float;
mod host;
mod input_guard;
mod interner;
mod memory_host;
mod parallel;
mod path;
pub mod saved;
mod sort;
mod source_map;
mod spelling;
mod warning;

use serde::{Deserialize, Serialize};

pub use diagnostic::{Diagnostic, Diagnostics, ErrorCode, Fix, Note, Reported, Severity};
pub use float::{FloatFormat, TargetFloat};
pub use host::{FileIdentity, FileInfo, FileMode, FileView, Host, HostError, StandardStream};
pub use input_guard::InputGuard;
pub use interner::{Interner, Name};
pub use memory_host::MemoryHost;
pub use parallel::{parallel_map, pipeline};
pub use path::{PrefixMap, normalize_path};
pub use sort::SortCompactly;
pub use source_map::{FileId, LineCache, Location, Position, SourceMap, SourceText, Span};
pub use spelling::nearest;
pub use warning::{Warning, WarningLevels, WarningPolicy, WarningPragma, WarningSet, reading_order};

/// The one hasher. Its seed is fixed, yet its values differ between hosts: never iterate a table into output.
pub type Hasher = foldhash::fast::FixedState;
/// A hash map with [`Hasher`].
pub type HashMap<K, V> = hashbrown::HashMap<K, V, Hasher>;
/// A hash set with [`Hasher`].
pub type HashSet<K> = hashbrown::HashSet<K, Hasher>;

/// A limit on the work or the output that a short input may ask for. A fuzzer meets these all the time, and would
/// spend its run on the way there, so its build has lower ones.
pub const fn work_limit(limit: u64) -> u64 {
    if cfg!(fuzzing) { limit >> 9 } else { limit }
}

#[doc(hidden)]
pub use cranelift_entity as entity;

/// Declares a dense `u32` id that indexes the maps of `cranelift-entity`.
#[macro_export]
macro_rules! define_id {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident, $prefix:literal) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);
        $crate::entity::entity_impl!($name, $prefix);
    };
}

/// The order of a target's bytes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ByteOrder {
    /// The least significant byte comes first.
    #[default]
    Little,
    /// The most significant byte comes first.
    Big,
}

impl ByteOrder {
    /// Fills `bytes` (at most 16) with the low part of `value`.
    #[inline]
    pub fn write(self, bytes: &mut [u8], value: u128) {
        match self {
            Self::Little => bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]),
            Self::Big => bytes.copy_from_slice(&value.to_be_bytes()[16 - bytes.len()..]),
        }
    }

    /// The unsigned number that `bytes` (at most 16) hold.
    #[inline]
    pub fn read(self, bytes: &[u8]) -> u128 {
        let append = |value: u128, byte: &u8| value << 8 | u128::from(*byte);
        match self {
            Self::Little => bytes.iter().rev().fold(0, append),
            Self::Big => bytes.iter().fold(0, append),
        }
    }
}

/// What the compiler spends its effort on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OptLevel {
    /// `-O0`: compile time and debugging.
    #[default]
    None,
    /// `-O1`: the cheap optimizations.
    Basic,
    /// `-O2`: run time.
    Speed,
    /// `-Os`: code size.
    Size,
}

/// The state that all stages of one translation unit share.
#[derive(Default)]
pub struct Context {
    /// Identifiers and the spellings of literals.
    pub names: Interner,
    /// Every file that the unit has read.
    pub sources: SourceMap,
    /// What has been reported so far.
    pub diagnostics: Diagnostics,
}
