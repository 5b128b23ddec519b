//! Shell wildcards, as scripts use them for the names of files and sections.
//!
//! Every input section is tried against every pattern, and nearly all patterns are a name or a prefix, so
//! the plain part at the start is compared first and on its own.

use alloc::vec::Vec;

/// A name that may have wildcards.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: Vec<u8>,
    /// How many bytes precede the first wildcard.
    plain_length: usize,
}

impl Pattern {
    /// Reads `*`, `?`, `[…]` and `\`.
    pub fn new(text: &[u8]) -> Self {
        let plain_length = text.iter().position(|byte| b"*?[\\".contains(byte)).unwrap_or(text.len());
        Self { text: text.to_vec(), plain_length }
    }

    /// Whether the whole of `name` fits.
    #[inline]
    pub fn matches(&self, name: &[u8]) -> bool {
        let (plain, wild) = self.text.split_at(self.plain_length);
        match wild {
            [] => name == plain,
            [b'*'] => name.starts_with(plain),
            _ => name.strip_prefix(plain).is_some_and(|rest| matches_wildcards(wild, rest)),
        }
    }
}

/// After a mismatch only the latest `*` need take more, so the time is at most the product of the lengths.
fn matches_wildcards(mut pattern: &[u8], mut name: &[u8]) -> bool {
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            pattern = rest;
            retry = Some((pattern, name));
            continue;
        }
        let Some((&byte, name_rest)) = name.split_first() else { return pattern.is_empty() };
        if let Some(pattern_rest) = match_one(pattern, byte) {
            (pattern, name) = (pattern_rest, name_rest);
        } else if let Some((after_star, [_, shorter @ ..])) = retry {
            (pattern, name) = (after_star, shorter);
            retry = Some((pattern, name));
        } else {
            return false;
        }
    }
}

/// The rest of `pattern`, if its first element matches `byte`.
fn match_one(pattern: &[u8], byte: u8) -> Option<&[u8]> {
    match pattern {
        [b'?', rest @ ..] => Some(rest),
        [b'[', rest @ ..] if let Some(close) = rest.iter().skip(1).position(|byte| *byte == b']') => {
            let (mut class, wanted) = match &rest[..close + 1] {
                [b'!' | b'^', class @ ..] => (class, false),
                class => (class, true),
            };
            let mut found = false;
            while let [low, b'-', high, more @ ..] | [low @ high, more @ ..] = class {
                found |= (*low..=*high).contains(&byte);
                class = more;
            }
            (found == wanted).then_some(&rest[close + 2..])
        }
        [b'\\', plain, rest @ ..] | [plain, rest @ ..] => (*plain == byte).then_some(rest),
        [] => None,
    }
}

/// `FILE`, `ARCHIVE:MEMBER`, `ARCHIVE:` or `:FILE`.
#[derive(Clone, Debug)]
pub enum FilePattern {
    /// Any object of that name, in an archive or not.
    Anywhere(Pattern),
    InArchive {
        archive: Pattern,
        member: Pattern,
    },
    OutsideArchives(Pattern),
}

impl FilePattern {
    pub fn new(text: &[u8]) -> Self {
        match text.iter().position(|byte| *byte == b':').map(|colon| (&text[..colon], &text[colon + 1..])) {
            None => Self::Anywhere(Pattern::new(text)),
            Some(([], file)) => Self::OutsideArchives(Pattern::new(file)),
            Some((archive, member)) => Self::InArchive {
                archive: Pattern::new(archive),
                member: Pattern::new(if member.is_empty() { b"*" } else { member }),
            },
        }
    }

    /// Whether it matches the file at `path`, or the `member` of the archive there.
    pub fn matches(&self, path: &[u8], member: Option<&[u8]>) -> bool {
        match (self, member) {
            (Self::Anywhere(file), _) => file.matches(member.unwrap_or(path)),
            (Self::InArchive { archive, member }, Some(name)) => {
                archive.matches(path) && member.matches(name)
            }
            (Self::OutsideArchives(file), None) => file.matches(path),
            _ => false,
        }
    }

    /// As [`Self::matches`], but in `EXCLUDE_FILE` an archive's name also stands for all its members.
    pub fn excludes(&self, path: &[u8], member: Option<&[u8]>) -> bool {
        self.matches(path, member) || matches!(self, Self::Anywhere(file) if file.matches(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_as_in_a_shell() {
        for (pattern, name, expected) in [
            (".text", ".text", true),
            (".text", ".text.a", false),
            (".text.*", ".text", false),
            ("*crtbegin?.o", "/lib/crtbeginT.o", true),
            ("*crtbegin?.o", "/lib/crtbegin.o", false),
            ("*a*b", "xaxbxab", true),
            ("*a*b", "xaxbxa", false),
            (".init[0-9]", ".init7", true),
            (".init[!0-9]", ".init7", false),
            ("[a-cx]y", "xy", true),
            ("a[", "a[", true),
            ("a\\*", "a*", true),
            ("a\\*", "ab", false),
        ] {
            assert_eq!(
                Pattern::new(pattern.as_bytes()).matches(name.as_bytes()),
                expected,
                "{pattern} {name}"
            );
        }
    }
}
