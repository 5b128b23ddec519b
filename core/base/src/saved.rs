//! What editors add to a text file. Every reader of text asks here, so that all agree.

/// Why a file is refused; it follows the file's name.
pub const IS_UTF_16: &str = "is encoded as UTF-16, which is not supported; save it as UTF-8";

/// Where the text of a file starts, after any UTF-8 mark. `None` for UTF-16, with or without a mark.
#[inline]
pub fn text_start(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            None
        }
        [0xef, 0xbb, 0xbf, ..] => Some(3),
        _ => Some(0),
    }
}

/// Whether a backslash after `before` is the second byte of a character in GBK, Big5 or Shift JIS. That is so if
/// an odd run of bytes above ASCII precedes it, and the run is not UTF-8.
pub fn takes_a_trail_byte(before: &[u8]) -> bool {
    let run = &before[before.iter().rposition(u8::is_ascii).map_or(0, |last| last + 1)..];
    run.len() % 2 == 1 && str::from_utf8(run).is_err()
}

/// Whether the backslash at `index` of a string's content belongs to the character before it. One that makes a
/// valid escape does not, for `é\n` in Latin-1 has the same bytes.
pub fn is_trail_byte(content: &[u8], index: usize) -> bool {
    let is_escape =
        content.get(index + 1).is_some_and(|letter| b"abefnrtvxuU01234567\\'\"?".contains(letter));
    !is_escape && takes_a_trail_byte(&content[..index])
}

/// Whether a backslash in a string of C is a trail byte, and the quote right `after` it ends the string. That is
/// so only if reading the two as an escape would leave the rest of the line malformed.
#[inline]
pub fn hides_quote(before: &[u8], after: &[u8]) -> bool {
    after.first() == Some(&b'"') && takes_a_trail_byte(before) && !closes_its_literals(&after[1..])
}

/// Whether a line of C, from within a string on, ends outside its literals and has no backslash between them.
#[cold]
fn closes_its_literals(text: &[u8]) -> bool {
    /// A longer line is trusted, which keeps the time linear.
    const LONGEST_LOOK: usize = 1024;
    let (mut rest, mut open) = (text, Some(b'"'));
    while text.len() - rest.len() < LONGEST_LOOK {
        let passed = match (rest, open) {
            ([] | [b'\n', ..], _) => return open.is_none(),
            ([b'\\', b'\r' | b'\n', ..], _) | ([b'/', b'/' | b'*', ..], None) => return true,
            ([b'\\', _, ..], Some(_)) | ([b'0'..=b'9', b'\'', ..], None) => 2,
            ([b'\\', letter, ..], None) if !b"uU".contains(letter) => return false,
            (&[quote @ (b'"' | b'\''), ..], _) if open.is_none_or(|open| open == quote) => {
                open = open.xor(Some(quote));
                1
            }
            _ => 1,
        };
        rest = &rest[passed..];
    }
    true
}

/// Where a string ends that seems to run to the end of `line`, if a trail byte has hidden its closing quote.
#[cold]
pub fn hidden_quote(line: &[u8]) -> Option<usize> {
    (1..line.len())
        .find(|&index| line[index - 1..=index] == *b"\\\"" && takes_a_trail_byte(&line[..index - 1]))
}
