//! Reading the directives of a format for `printf` or `scanf`.

use core::ops::Range;

/// One `%` and what belongs to it.
pub(super) struct Directive<'text> {
    /// Where it lies in the format.
    pub range: Range<usize>,
    /// How many `*` take an `int` before its value.
    pub stars: usize,
    /// Whether `scanf` stores nothing.
    pub is_suppressed: bool,
    /// Whether `scanf` allocates the string.
    pub allocates: bool,
    /// The length modifier, such as `ll`.
    pub length: &'text [u8],
    /// `None` if the format ends first.
    pub conversion: Option<u8>,
}

/// The first directive from `offset` on.
pub(super) fn next_directive(text: &[u8], offset: usize, is_scan: bool) -> Option<Directive<'_>> {
    let start = offset + text.get(offset..)?.iter().position(|&byte| byte == b'%')?;
    let mut end = start + 1;
    let mut take = |bytes: &[u8]| {
        let taken = &text[end..][..text[end..].iter().take_while(|byte| bytes.contains(byte)).count()];
        end += taken.len();
        taken
    };
    let options = take(if is_scan { b"*'I0123456789m" } else { b"-+ #'I0123456789.*" });
    let length = match take(b"hlLqjzZt") {
        [] if !take(b"w").is_empty() => {
            take(b"f0123456789");
            b"w"
        }
        length => length,
    };
    let conversion = text.get(end).copied();
    end = text.len().min(end + 1);
    if is_scan && conversion == Some(b'[') {
        let first = end + usize::from(text.get(end) == Some(&b'^')) + 1;
        let closing = text.get(first..).and_then(|set| set.iter().position(|&byte| byte == b']'));
        end = closing.map_or(text.len(), |closing| first + closing + 1);
    }
    let stars = options.iter().filter(|&&byte| byte == b'*').count();
    Some(Directive {
        range: start..end,
        stars: if is_scan { 0 } else { stars },
        is_suppressed: is_scan && stars > 0,
        allocates: options.contains(&b'm'),
        length,
        conversion,
    })
}
