//! Guessing what a misspelt word was meant to be, by the number of slips of the hand between two words.

use alloc::vec::Vec;

/// Longer words are generated, not typed.
const LONGEST_WORD: usize = 100;

/// The first of the candidates that `word` is most likely a misspelling of.
pub fn nearest<Text: AsRef<[u8]>>(word: &[u8], candidates: impl Iterator<Item = Text>) -> Option<Text> {
    let limit = if word.len() > LONGEST_WORD { 0 } else { ((word.len() + 1) / 4).min(4) };
    candidates
        .filter(|candidate| {
            candidate.as_ref().len().abs_diff(word.len()) <= limit && candidate.as_ref() != word
        })
        .filter_map(|candidate| Some((slips(word, candidate.as_ref(), limit)?, candidate)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, candidate)| candidate)
}

/// How many bytes must be added, dropped, changed or swapped, if no more than `limit`. Case is free.
fn slips(left: &[u8], right: &[u8], limit: usize) -> Option<usize> {
    if left.eq_ignore_ascii_case(right) {
        return Some(0);
    }
    let mut rows: [Vec<usize>; 3] = core::array::from_fn(|_| (0..=right.len()).collect());
    for (row, &byte) in left.iter().enumerate() {
        rows.rotate_left(1);
        let [older, above, current] = &mut rows;
        current[0] = row + 1;
        for (column, &other) in right.iter().enumerate() {
            let mut best =
                (above[column] + usize::from(byte != other)).min(above[column + 1].min(current[column]) + 1);
            if row > 0 && column > 0 && byte == right[column - 1] && other == left[row - 1] {
                best = best.min(older[column - 1] + 1);
            }
            current[column + 1] = best;
        }
        current.iter().find(|&&count| count <= limit)?;
    }
    Some(rows[2][right.len()]).filter(|&count| count <= limit)
}

#[test]
fn only_likely_slips_are_guessed() {
    let guess = |word: &str| nearest(word.as_bytes(), ["count", "length", "i", "printf"].into_iter());
    let words = ["cuont", "lenght", "LENGTH", "prinf", "I", "j", "count", "amount"];
    let meant = ["count", "length", "length", "printf", "i", "", "", ""];
    assert_eq!(words.map(|word| guess(word).unwrap_or("")), meant);
}
