//! What a format asks of `printf` or `scanf`. Whatever is not understood here asks for everything.

use embcc_c::formats::{Amount, Directive, Directives, Family};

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

const FLAGS: [(u8, Parts); 6] = [
    (b'-', Parts::LEFT_ALIGN),
    (b'0', Parts::ZERO_PAD),
    (b'#', Parts::ALTERNATE),
    (b'+', Parts::SIGN),
    (b' ', Parts::SIGN),
    (b'*', Parts::STAR),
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
        let mut directives = Directives::new(family, format);
        let all = directives
            .try_fold(Self::empty(), |all, directive| Some(all | Self::of_directive(family, &directive)?));
        all.unwrap_or(Self::EVERYTHING)
    }

    fn of_directive(family: Family, directive: &Directive) -> Option<Self> {
        if directive.conversion == Some(b'%') && directive.range.len() == 2 {
            return Some(Self::PERCENT);
        }
        let mut parts = Self::of_conversion(family, directive).filter(|_| !directive.allocates)?;
        for flag in directive.flags {
            parts |= FLAGS.iter().find(|(known, _)| known == flag)?.1;
        }
        // A negative width aligns left.
        let amounts = [
            (directive.width, Self::WIDTH, Self::LEFT_ALIGN),
            (directive.precision, Self::PRECISION, Self::empty()),
        ];
        for (amount, part, when_negative) in amounts {
            parts |= match amount {
                None => Self::empty(),
                Some(Amount::Digits) => part,
                Some(Amount::Star) => part | Self::STAR | when_negative,
            };
        }
        Some(parts)
    }

    fn of_conversion(family: Family, directive: &Directive) -> Option<Self> {
        let &(modifier, integer, floating) =
            MODIFIERS.iter().find(|(modifier, ..)| modifier.as_bytes() == directive.length)?;
        let text = match modifier {
            "" => Some(Parts::empty()),
            "l" => Some(Parts::WIDE_TEXT | Parts::LONG),
            _ => None,
        };
        Some(match directive.conversion? {
            b'd' => Parts::SIGNED | integer?,
            b'i' if family == Family::Print => Parts::SIGNED | integer?,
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
            b'[' if family == Family::Scan => Parts::SET | text?,
            _ => return None,
        })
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
