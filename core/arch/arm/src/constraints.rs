//! GCC's constraint letters for Thumb code.

use embcc_ir::ConstraintKinds;
use embcc_targets::arm::Features;

use crate::isa::is_modified_immediate;

/// A kind of register that an operand may ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bank {
    High,
    Float,
    Low,
    General,
}

/// Everything that one operand's constraint allows. Of several alternatives, only the first is read.
#[derive(Debug)]
pub(crate) struct Constraint<'text> {
    letters: &'text str,
    has_thumb2: bool,
    /// The most convenient of those named.
    pub bank: Option<Bank>,
    pub memory: bool,
    /// Whether it names another operand, to share its place.
    pub matches: bool,
}

const CONSTANT_LETTERS: [char; 13] = ['g', 'X', 'i', 'n', 's', 'j', 'I', 'J', 'K', 'L', 'M', 'N', 'O'];

impl<'text> Constraint<'text> {
    /// None if it has a letter that this processor lacks.
    pub fn parse(text: &'text str, features: Features) -> Option<Self> {
        let letters = text.split(',').next()?.trim_start_matches(['=', '+', '&', '%']);
        let has_thumb2 = features.contains(Features::THUMB2);
        let mut allowed = Self { letters, has_thumb2, bank: None, memory: false, matches: false };
        if letters.starts_with('[') {
            return Some(Self { letters: "", matches: true, ..allowed });
        }
        for letter in letters.chars() {
            let bank = match letter {
                'r' | 'g' | 'X' | 'p' => Some(Bank::General),
                'l' => Some(Bank::Low),
                'h' => Some(Bank::High),
                't' | 'w' if features.contains(Features::SINGLE) => Some(Bank::Float),
                '=' | '+' | '&' | '%' | '?' | '!' | '*' | ' ' | '0'..='9' | 'm' | 'o' | 'Q' => None,
                _ if CONSTANT_LETTERS.contains(&letter) => None,
                _ => return None,
            };
            allowed.bank = allowed.bank.max(bank);
            allowed.memory |= matches!(letter, 'm' | 'o' | 'Q' | 'g' | 'X');
            allowed.matches |= letter.is_ascii_digit();
        }
        Some(allowed)
    }

    pub fn allows_symbols(&self) -> bool {
        self.letters.contains(['g', 'X', 'i', 's'])
    }

    pub fn allows_number(&self, number: i32) -> bool {
        self.letters.chars().any(|letter| match (letter, self.has_thumb2) {
            ('g' | 'X' | 'i' | 'n', _) => true,
            ('j', _) => (0..=0xffff).contains(&number),
            ('I', true) => is_modified_immediate(number as u32),
            ('J', true) => (-4095..=4095).contains(&number),
            ('K', true) => is_modified_immediate(!number as u32),
            ('L', true) => is_modified_immediate(number.wrapping_neg() as u32),
            ('M', true) => (0..=32).contains(&number) || number.count_ones() == 1,
            ('I', false) => (0..=255).contains(&number),
            ('J', false) => (-255..0).contains(&number),
            ('K', false) => (number as u32).unbounded_shr(number.trailing_zeros()) <= 255,
            ('L', false) => (-7..=7).contains(&number),
            ('M', false) => (0..=1020).contains(&number) && number % 4 == 0,
            ('N', false) => (0..=31).contains(&number),
            ('O', false) => (-508..=508).contains(&number) && number % 4 == 0,
            _ => false,
        })
    }

    pub fn kinds(&self) -> ConstraintKinds {
        let mut kinds = ConstraintKinds::empty();
        kinds.set(ConstraintKinds::REGISTER, self.bank.is_some() || self.matches);
        kinds.set(ConstraintKinds::MEMORY, self.memory);
        kinds.set(ConstraintKinds::IMMEDIATE, self.letters.contains(CONSTANT_LETTERS));
        kinds
    }
}
