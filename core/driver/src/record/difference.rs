//! Says where two builds of one file differ.
//!
//! With both files at hand, their symbols and sections are compared by name. A record must stay small, so it
//! keeps only a short hash for each family of sections, and from those alone only the family can be named.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::SortCompactly;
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

type Key<'a> = (PieceKind, &'a str);

/// `.text.main` is in the family `.text`, and `.rela.text.main` in `.rela.text`.
fn family(section: &str) -> &str {
    let dots_kept = if section.starts_with(".rel") { 2 } else { 1 };
    let end = section.match_indices('.').nth(dots_kept).filter(|_| section.starts_with('.'));
    &section[..end.map_or(section.len(), |(index, _)| index)]
}

fn key<'a>(piece: &'a Piece) -> Key<'a> {
    (piece.kind, &piece.name)
}

/// What a record keeps of a file.
pub(super) fn summarize(file: &[u8]) -> Vec<Summary> {
    let mut all = pieces(file);
    all.retain(|piece| piece.kind != PieceKind::Symbol);
    for piece in all.iter_mut().filter(|piece| piece.kind == PieceKind::Section) {
        piece.name = family(&piece.name).into();
    }
    all.sort_compactly_by(|left, right| key(left).cmp(&key(right)));
    let summary = |namesakes: &[Piece]| {
        let add = |hasher: Sha256, piece: &Piece| {
            hasher.chain_update(piece.size.to_le_bytes()).chain_update(piece.bytes)
        };
        let hash = format!("{:x}", namesakes.iter().fold(Sha256::new(), add).finalize());
        Summary {
            kind: namesakes[0].kind,
            name: namesakes[0].name.clone(),
            hash: hash[..SHORT_HASH_DIGITS].into(),
        }
    };
    all.chunk_by(|left, right| key(left) == key(right)).map(summary).collect()
}

/// Where `file` departs from the one that was summarized, as words to follow "differs".
pub(super) fn from_summary(recorded: &[Summary], file: &[u8]) -> String {
    let rebuilt = summarize(file);
    let sides = [recorded, &rebuilt]
        .map(|side| Vec::from_iter(side.iter().map(|it| ((it.kind, &*it.name), 0, it.hash.as_bytes()))));
    match list(&unequal_keys(sides)) {
        Some(names) => format!(" in {names}"),
        None if recorded.is_empty() => String::new(),
        None => " in its headers".into(),
    }
}

/// Where two unequal files differ, as words to follow "differs".
pub(super) fn between(left: &[u8], right: &[u8]) -> String {
    let both = [left, right].map(pieces);
    let sides =
        both.each_ref().map(|side| Vec::from_iter(side.iter().map(|it| (key(it), it.size, it.bytes))));
    let offset = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    match list(&unequal_keys(sides)) {
        Some(names) => format!(" in {names}"),
        None if str::from_utf8(left).is_ok() && !left.contains(&0) => {
            format!(" at line {}", left[..offset].split(|byte| *byte == b'\n').count())
        }
        None => format!(" at offset {offset:#x}"),
    }
}

/// The keys under which the two sides have other sizes or bytes, by kind.
fn unequal_keys<'a>(sides: [Vec<(Key<'a>, u64, &[u8])>; 2]) -> Vec<Key<'a>> {
    let mut all = Vec::from_iter((0..2).flat_map(|side| sides[side].iter().map(move |entry| (side, entry))));
    all.sort_compactly_by_key(|(_, (key, ..))| *key);
    let mut unequal = Vec::new();
    for namesakes in all.chunk_by(|(_, (left, ..)), (_, (right, ..))| left == right) {
        let (left, right) = namesakes.split_at(namesakes.partition_point(|(side, _)| *side == 0));
        let mut pairs = left.iter().zip(right).map(|((_, left), (_, right))| (left, right));
        let has_same_sizes =
            left.len() == right.len() && pairs.clone().all(|((_, left, _), (_, right, _))| left == right);
        if !has_same_sizes || pairs.any(|(left, right)| left != right) {
            let (_, (key, ..)) = namesakes[0];
            unequal.push((*key, has_same_sizes));
        }
    }
    // One function that grows moves the rest, and so changes everything that refers to them: it goes first.
    unequal.sort_compactly_by_key(|((kind, _), has_same_sizes)| (*kind, *has_same_sizes));
    unequal.into_iter().map(|(key, _)| key).collect()
}

/// As in "symbol 'f'; sections '.data', '.text'". The keys of one kind are adjacent.
fn list(keys: &[Key]) -> Option<String> {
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
