//! What a format asks of `printf` or `scanf`. Whatever is not understood here asks for everything.

bitflags::bitflags! {
    /// The parts of a format interpreter. Objects record these bits, so a part keeps its own, and the library
    /// knows each by its name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Parts: u32 {
        const SIGNED = 1 << 0;
        const UNSIGNED = 1 << 1;
        const OCTAL = 1 << 2;
        const HEXADECIMAL = 1 << 3;
        const BINARY = 1 << 4;
        const POINTER = 1 << 5;
        const CHARACTER = 1 << 6;
        const STRING = 1 << 7;
        const SET = 1 << 8;
        /// `%lc`, `%ls` and `%l[`.
        const WIDE_TEXT = 1 << 9;
        const COUNT = 1 << 10;
        const PERCENT = 1 << 11;
        const FIXED = 1 << 12;
        const EXPONENT = 1 << 13;
        const GENERAL = 1 << 14;
        const HEXADECIMAL_FLOAT = 1 << 15;
        /// A floating conversion with no modifier, with `l`, and with `L`.
        const FLOAT = 1 << 16;
        const DOUBLE = 1 << 17;
        const LONG_DOUBLE = 1 << 18;
        const LEFT_ALIGN = 1 << 19;
        const ZERO_PAD = 1 << 20;
        const ALTERNATE = 1 << 21;
        const SIGN = 1 << 22;
        const WIDTH = 1 << 23;
        const PRECISION = 1 << 24;
        const STAR = 1 << 25;
        /// `hh` and `h`; `l`, `z` and `t`; `ll` and `j`.
        const SHORT = 1 << 26;
        const LONG = 1 << 27;
        const LONG_LONG = 1 << 28;
        /// All else: `%w32d`, `%1$d`, `%m` and mistakes.
        const RARITIES = 1 << 29;
    }
}

/// The two interpreters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Print,
    Scan,
}

const FLAGS: [(u8, Parts); 5] = [
    (b'-', Parts::LEFT_ALIGN),
    (b'0', Parts::ZERO_PAD),
    (b'#', Parts::ALTERNATE),
    (b'+', Parts::SIGN),
    (b' ', Parts::SIGN),
];

/// Each length modifier, and what it asks of an integer conversion and of a floating one.
const MODIFIERS: [(&str, Option<Parts>, Option<Parts>); 9] = [
    ("hh", Some(Parts::SHORT), None),
    ("h", Some(Parts::SHORT), None),
    ("ll", Some(Parts::LONG_LONG), None),
    ("l", Some(Parts::LONG), Some(Parts::DOUBLE)),
    ("j", Some(Parts::LONG_LONG), None),
    ("z", Some(Parts::LONG), None),
    ("t", Some(Parts::LONG), None),
    ("L", None, Some(Parts::LONG_DOUBLE)),
    ("", Some(Parts::empty()), Some(Parts::FLOAT)),
];

impl Parts {
    /// Includes the bits that a later version may define.
    pub(super) const EVERYTHING: Self = Self::from_bits_retain(u32::MAX);

    pub(super) fn of_format(family: Family, format: &[u8]) -> Self {
        let mut reader = Reader { family, rest: format, parts: Self::empty() };
        while let Some(percent) = reader.rest.iter().position(|byte| *byte == b'%') {
            reader.rest = &reader.rest[percent + 1..];
            if reader.directive().is_none() {
                return Self::EVERYTHING;
            }
        }
        reader.parts
    }
}

struct Reader<'format> {
    family: Family,
    rest: &'format [u8],
    parts: Parts,
}

impl Reader<'_> {
    /// Passes over `byte` if it is next, and then notes `parts`.
    fn accept(&mut self, byte: u8, parts: Parts) -> bool {
        let Some(rest) = self.rest.strip_prefix(&[byte]) else { return false };
        (self.rest, self.parts) = (rest, self.parts | parts);
        true
    }

    fn accept_digits(&mut self, parts: Parts) {
        while (b'0'..=b'9').any(|digit| self.accept(digit, parts)) {}
    }

    fn directive(&mut self) -> Option<()> {
        if self.accept(b'%', Parts::PERCENT) {
            return Some(());
        }
        if self.family == Family::Scan {
            self.accept(b'*', Parts::STAR);
            self.accept_digits(Parts::WIDTH);
        } else {
            while FLAGS.iter().any(|(flag, parts)| self.accept(*flag, *parts)) {}
            // A negative width aligns left.
            if !self.accept(b'*', Parts::STAR | Parts::WIDTH | Parts::LEFT_ALIGN) {
                self.accept_digits(Parts::WIDTH);
            }
            if self.accept(b'.', Parts::PRECISION) && !self.accept(b'*', Parts::STAR) {
                self.accept_digits(Parts::PRECISION);
            }
        }
        self.conversion()
    }

    fn conversion(&mut self) -> Option<()> {
        let &(modifier, integer, floating) =
            MODIFIERS.iter().find(|(modifier, ..)| self.rest.starts_with(modifier.as_bytes()))?;
        let text = match modifier {
            "" => Some(Parts::empty()),
            "l" => Some(Parts::WIDE_TEXT | Parts::LONG),
            _ => None,
        };
        let (letter, rest) = self.rest[modifier.len()..].split_first()?;
        self.rest = rest;
        self.parts |= match letter {
            b'd' => Parts::SIGNED | integer?,
            b'i' if self.family == Family::Print => Parts::SIGNED | integer?,
            b'i' => Parts::SIGNED | Parts::OCTAL | Parts::HEXADECIMAL | Parts::BINARY | integer?,
            b'u' => Parts::UNSIGNED | integer?,
            b'o' => Parts::OCTAL | integer?,
            b'x' | b'X' => Parts::HEXADECIMAL | integer?,
            b'b' | b'B' => Parts::BINARY | integer?,
            b'n' => Parts::COUNT | integer?,
            b'p' if modifier.is_empty() => {
                Parts::POINTER | Parts::HEXADECIMAL | Parts::ALTERNATE | Parts::LONG
            }
            b'f' | b'F' => Parts::FIXED | floating?,
            b'e' | b'E' => Parts::EXPONENT | floating?,
            b'g' | b'G' => Parts::GENERAL | floating?,
            b'a' | b'A' => Parts::HEXADECIMAL_FLOAT | floating?,
            b'c' => Parts::CHARACTER | text?,
            b's' => Parts::STRING | text?,
            b'[' if self.family == Family::Scan => {
                // The first member may be a bracket itself.
                let members = rest.strip_prefix(b"^").unwrap_or(rest).get(1..)?;
                self.rest = &members[members.iter().position(|byte| *byte == b']')? + 1..];
                Parts::SET | text?
            }
            _ => return None,
        };
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::{Family, Parts};

    #[test]
    fn a_format_asks_for_just_its_parts() {
        for (family, format, parts) in [
            (Family::Print, "f %d f %s", Parts::SIGNED | Parts::STRING),
            (Family::Print, "%%f", Parts::PERCENT),
            (Family::Print, "%08llx", Parts::ZERO_PAD | Parts::WIDTH | Parts::LONG_LONG | Parts::HEXADECIMAL),
            (Family::Print, "%.*Le", Parts::PRECISION | Parts::STAR | Parts::LONG_DOUBLE | Parts::EXPONENT),
            (Family::Scan, "%[^]%f]%lg", Parts::SET | Parts::DOUBLE | Parts::GENERAL),
            (Family::Scan, "%*3hu", Parts::STAR | Parts::WIDTH | Parts::SHORT | Parts::UNSIGNED),
        ] {
            assert_eq!(Parts::of_format(family, format.as_bytes()), parts, "{format}");
        }
    }

    #[test]
    fn what_is_not_understood_asks_for_everything() {
        for format in ["%", "%5%", "%1$d", "%w32d", "%'d", "%m", "%hf", "%Ld", "%[", "%[]", "%*5d%y"] {
            for family in [Family::Print, Family::Scan] {
                assert_eq!(Parts::of_format(family, format.as_bytes()), Parts::EVERYTHING, "{format}");
            }
        }
    }
}
