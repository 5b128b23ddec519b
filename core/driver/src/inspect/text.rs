//! Small helpers for the views' text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use embcc_ir::{Module, SymbolId};

use crate::message::printable;

/// The name of a symbol, which may be a routine of the runtime.
pub(crate) fn symbol_name(module: &Module, symbol: SymbolId) -> String {
    embcc_codegen::routine_name(symbol).unwrap_or_else(|| match module.symbol_name(symbol) {
        [] => format!("{}", symbol.as_u32()),
        name => String::from_utf8_lossy(name).into(),
    })
}

/// A variant's name, as `shift-left` for `ShiftLeft`.
pub(super) fn word_for(variant: &dyn Debug) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && word.ends_with(|last: char| last.is_ascii_lowercase()) {
            word.push('-');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_.@".contains(letter)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_word(letter))
}

/// `text`, with another word wherever `replacement` gives one.
pub(super) fn replace_words(text: &str, replacement: &dyn Fn(&str) -> Option<String>) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        result += replacement(word).as_deref().unwrap_or(word);
        result += &piece[word.len()..];
    }
    result
}

/// Adds a line that is safe for a terminal, with a comment if `note` says anything.
pub(super) fn push_line(text: &mut String, line: &str, note: &str) {
    const NOTE_COLUMN: usize = 52;
    *text += &printable(&if note.is_empty() { line.into() } else { format!("{line:NOTE_COLUMN$} ; {note}") });
    text.push('\n');
}

/// Rows in columns, of which those that `is_number` picks are aligned to the right.
pub(super) fn table(rows: &[Vec<String>], is_number: fn(usize) -> bool) -> String {
    let cells = Vec::from_iter(rows.iter().flatten().map(|cell| printable(cell)));
    embcc_report::columns(&cells, rows.first().map_or(1, Vec::len), &is_number)
}

/// `1 byte`, `2 bytes`.
pub(super) fn counted(count: u128, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
