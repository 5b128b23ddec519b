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
