//! Says where two builds of one file differ.
//!
//! With both files at hand, their symbols and sections are compared by name. A record must stay small, so it
//! keeps only a short hash for each family of sections, and from those alone only the family can be named.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_obj::outline::{Piece, PieceKind, pieces};
use sha2::{Digest, Sha256};

/// How many hexadecimal digits of a piece's hash are kept.
pub(super) const SHORT_HASH_DIGITS: usize = 16;
/// How many pieces of each kind a message names.
const MAX_NAMED: usize = 4;

/// All the pieces of a file that have one kind and name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Summary {
    pub(super) kind: PieceKind,
    pub(super) name: String,
    pub(super) hash: String,
}

type Key = (PieceKind, String);

/// `.text.main` is in the family `.text`, and `.rela.text.main` in `.rela.text`.
fn family(section: &str) -> &str {
    let dots_kept = if section.starts_with(".rel") { 2 } else { 1 };
    let end = section.match_indices('.').nth(dots_kept).filter(|_| section.starts_with('.'));
    &section[..end.map_or(section.len(), |(index, _)| index)]
}

/// What a record keeps of a file.
pub(super) fn summarize(file: &[u8]) -> Vec<Summary> {
    let mut hashers = BTreeMap::<Key, Sha256>::new();
    for Piece { kind, name, size, bytes } in pieces(file) {
        let name = match kind {
            PieceKind::Symbol => continue,
            PieceKind::Section => family(&name).into(),
            PieceKind::Segment | PieceKind::Member => name,
        };
        let hasher = hashers.entry((kind, name)).or_default();
        hasher.update(size.to_le_bytes());
        hasher.update(bytes);
    }
    let short = |hasher: Sha256| format!("{:x}", hasher.finalize())[..SHORT_HASH_DIGITS].into();
    hashers.into_iter().map(|((kind, name), hasher)| Summary { kind, name, hash: short(hasher) }).collect()
}

/// Where `file` departs from the one that was summarized, as words to follow "differs".
pub(super) fn from_summary(recorded: &[Summary], file: &[u8]) -> String {
    let by_key = |summaries: &[Summary]| -> BTreeMap<Key, String> {
        summaries.iter().cloned().map(|Summary { kind, name, hash }| ((kind, name), hash)).collect()
    };
    match list(unequal_keys(&by_key(recorded), &by_key(&summarize(file)))) {
        Some(names) => format!(" in {names}"),
        None if recorded.is_empty() => String::new(),
        None => " in its headers".into(),
    }
}

/// Where two unequal files differ, as words to follow "differs".
pub(super) fn between(left: &[u8], right: &[u8]) -> String {
    let by_key = |file| {
        let mut found = BTreeMap::<Key, Vec<(u64, &[u8])>>::new();
        for Piece { kind, name, size, bytes } in pieces(file) {
            found.entry((kind, name)).or_default().push((size, bytes));
        }
        found
    };
    let (left_pieces, right_pieces) = (by_key(left), by_key(right));
    let mut keys = unequal_keys(&left_pieces, &right_pieces);
    // One function that grows moves the rest, and so changes everything that refers to them: it goes first.
    keys.sort_by_cached_key(|key| {
        let sizes = [&left_pieces, &right_pieces]
            .map(|found| found.get(key).map(|pieces| Vec::from_iter(pieces.iter().map(|piece| piece.0))));
        (key.0, sizes[0] == sizes[1])
    });
    let offset = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    match list(keys) {
        Some(names) => format!(" in {names}"),
        None if str::from_utf8(left).is_ok() && !left.contains(&0) => {
            format!(" at line {}", left[..offset].split(|byte| *byte == b'\n').count())
        }
        None => format!(" at offset {offset:#x}"),
    }
}

fn unequal_keys<Value: PartialEq>(left: &BTreeMap<Key, Value>, right: &BTreeMap<Key, Value>) -> Vec<Key> {
    let keys: BTreeSet<&Key> = left.keys().chain(right.keys()).collect();
    keys.into_iter().filter(|key| left.get(key) != right.get(key)).cloned().collect()
}

/// As in "symbol 'f'; sections '.data', '.text'". The keys of one kind are adjacent.
fn list(keys: Vec<Key>) -> Option<String> {
    let of_one_kind = |keys: &[Key]| {
        let names =
            Vec::from_iter(keys.iter().take(MAX_NAMED).map(|(_, name)| format!("'{name}'"))).join(", ");
        match (keys[0].0.word(), keys.len()) {
            (word, 1) => format!("{word} {names}"),
            (word, ..=MAX_NAMED) => format!("{word}s {names}"),
            (word, count) => format!("{word}s {names} and {} more", count - MAX_NAMED),
        }
    };
    let lists = Vec::from_iter(keys.chunk_by(|left, right| left.0 == right.0).map(of_one_kind));
    (!lists.is_empty()).then(|| lists.join("; "))
}
