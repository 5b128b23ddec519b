//! The registers, general, floating-point and special, and their names.

use core::fmt;

use super::Features;

/// One of `r0` to `r15`, `s0` to `s31` and `d0` to `d15`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    /// `r0` to `r15`.
    General(u8),
    /// `s0` to `s31`.
    Single(u8),
    /// `d0` to `d15`, each of which is two singles.
    Double(u8),
}

/// The other names of general registers. The first three are the ones printed.
const ROLES: [(&str, u8); 7] =
    [("sp", 13), ("lr", 14), ("pc", 15), ("ip", 12), ("fp", 11), ("sl", 10), ("sb", 9)];

impl Register {
    /// The register that calls may clobber on their way.
    pub const IP: Self = Self::General(12);
    /// The stack pointer.
    pub const SP: Self = Self::General(13);
    /// The link register.
    pub const LR: Self = Self::General(14);
    /// The program counter.
    pub const PC: Self = Self::General(15);

    /// The register with this name, in lower case.
    pub fn named(name: &[u8]) -> Option<Self> {
        let role = || ROLES.iter().find(|(role, _)| role.as_bytes() == name);
        match name.split_first().and_then(|(letter, digits)| Some((*letter, small_number(digits)?))) {
            Some((b'r', number @ 0..16)) => Some(Self::General(number)),
            Some((b'a', number @ 1..=4)) => Some(Self::General(number - 1)),
            Some((b'v', number @ 1..=8)) => Some(Self::General(number + 3)),
            Some((b's', number @ 0..32)) => Some(Self::Single(number)),
            Some((b'd', number @ 0..16)) => Some(Self::Double(number)),
            _ => role().map(|&(_, number)| Self::General(number)),
        }
    }

    /// Its number among the registers of its kind.
    pub fn number(self) -> u8 {
        let (Self::General(number) | Self::Single(number) | Self::Double(number)) = self;
        number
    }

    /// The register of the same kind with another number.
    pub(super) fn with_number(self, number: u8) -> Self {
        match self {
            Self::General(_) => Self::General(number),
            Self::Single(_) => Self::Single(number),
            Self::Double(_) => Self::Double(number),
        }
    }

    /// Whether it is one of `r0` to `r7`, which most 16-bit instructions are limited to.
    pub fn is_low(self) -> bool {
        matches!(self, Self::General(0..8))
    }
}

/// The value of one or two decimal digits.
fn small_number(digits: &[u8]) -> Option<u8> {
    match *digits {
        [units @ b'0'..=b'9'] => Some(units - b'0'),
        [tens @ b'1'..=b'9', units @ b'0'..=b'9'] => Some((tens - b'0') * 10 + (units - b'0')),
        _ => None,
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::General(number @ 13..16) => formatter.write_str(ROLES[usize::from(number) - 13].0),
            Self::General(number) => write!(formatter, "r{number}"),
            Self::Single(number) => write!(formatter, "s{number}"),
            Self::Double(number) => write!(formatter, "d{number}"),
        }
    }
}

/// The kinds of operand that are written as a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vocabulary {
    /// What `mrs` reads.
    ReadSpecial,
    /// What `msr` writes.
    WrittenSpecial,
    /// What `vmrs` and `vmsr` move.
    FloatSpecial,
    /// `APSR_nzcv`, which takes the flags of a floating-point comparison or of a coprocessor.
    ConditionFlags,
    /// The option of a barrier.
    Barrier,
    /// The masks that `cpsie` and `cpsid` change.
    InterruptMasks,
    /// `p0` to `p15`.
    Coprocessor,
    /// `c0` to `c15`.
    CoprocessorRegister,
}

/// A word, its number in an instruction, and what a processor needs to have it.
pub(super) type Word = (&'static str, u16, Features);

const ANY: Features = Features::empty();
const MAINLINE_V8: Features = Features::V8.union(Features::THUMB2);

/// The numbers include the mask that `msr` has for a whole register.
#[rustfmt::skip]
const SPECIAL: &[Word] = &[
    ("apsr", 0x800, ANY), ("iapsr", 0x801, ANY), ("eapsr", 0x802, ANY), ("xpsr", 0x803, ANY), ("psr", 0x803, ANY),
    ("ipsr", 0x805, ANY), ("epsr", 0x806, ANY), ("iepsr", 0x807, ANY), ("msp", 0x808, ANY), ("psp", 0x809, ANY),
    ("msplim", 0x80a, Features::V8), ("psplim", 0x80b, Features::V8), ("primask", 0x810, ANY),
    ("basepri", 0x811, Features::THUMB2), ("basepri_max", 0x812, Features::THUMB2),
    ("faultmask", 0x813, Features::THUMB2), ("control", 0x814, ANY),
    ("msp_ns", 0x888, Features::V8), ("psp_ns", 0x889, Features::V8), ("msplim_ns", 0x88a, Features::V8),
    ("psplim_ns", 0x88b, Features::V8), ("primask_ns", 0x890, Features::V8), ("basepri_ns", 0x891, MAINLINE_V8),
    ("faultmask_ns", 0x893, MAINLINE_V8), ("control_ns", 0x894, Features::V8), ("sp_ns", 0x898, Features::V8),
];

#[rustfmt::skip]
const STATUS_PARTS: &[Word] = &[
    ("apsr_nzcvq", 0x800, ANY), ("iapsr_nzcvq", 0x801, ANY), ("eapsr_nzcvq", 0x802, ANY), ("xpsr_nzcvq", 0x803, ANY),
    ("apsr_g", 0x400, Features::DSP), ("iapsr_g", 0x401, Features::DSP), ("eapsr_g", 0x402, Features::DSP),
    ("xpsr_g", 0x403, Features::DSP), ("apsr_nzcvqg", 0xc00, Features::DSP), ("iapsr_nzcvqg", 0xc01, Features::DSP),
    ("eapsr_nzcvqg", 0xc02, Features::DSP), ("xpsr_nzcvqg", 0xc03, Features::DSP),
];

impl Vocabulary {
    pub(super) fn words(self) -> impl Iterator<Item = &'static Word> {
        #[rustfmt::skip]
        let lists: [&[Word]; 2] = match self {
            Self::ReadSpecial => [SPECIAL, &[]],
            Self::WrittenSpecial => [STATUS_PARTS, SPECIAL],
            Self::FloatSpecial => [&[("fpscr", 1, ANY)], &[]],
            Self::ConditionFlags => [&[("APSR_nzcv", 15, ANY)], &[]],
            Self::Barrier => [&[
                ("sy", 15, ANY), ("st", 14, ANY), ("ish", 11, ANY), ("ishst", 10, ANY), ("nsh", 7, ANY),
                ("nshst", 6, ANY), ("osh", 3, ANY), ("oshst", 2, ANY),
            ], &[]],
            Self::InterruptMasks => [&[
                ("i", 2, ANY), ("f", 1, Features::THUMB2), ("if", 3, Features::THUMB2), ("fi", 3, Features::THUMB2),
            ], &[]],
            Self::Coprocessor | Self::CoprocessorRegister => [&[], &[]],
        };
        lists.into_iter().flatten()
    }

    /// What precedes the number, if the words are numbered rather than listed.
    pub(super) fn prefix(self) -> Option<&'static str> {
        match self {
            Self::Coprocessor => Some("p"),
            Self::CoprocessorRegister => Some("c"),
            _ => None,
        }
    }

    /// The number of a word, which is in lower case.
    pub fn number(self, word: &[u8]) -> Option<u16> {
        let Some(prefix) = self.prefix() else {
            return self
                .words()
                .find(|(name, ..)| word.eq_ignore_ascii_case(name.as_bytes()))
                .map(|word| word.1);
        };
        let digits = word.strip_prefix(prefix.as_bytes())?;
        let digits = digits.strip_prefix(b"r").filter(|_| prefix == "c").unwrap_or(digits);
        small_number(digits).filter(|number| *number < 16).map(u16::from)
    }
}
