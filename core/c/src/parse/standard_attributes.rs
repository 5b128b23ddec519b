//! Attributes in double brackets.
//!
//! The standard's own each have a GNU twin, and `gnu::` names any GNU attribute, so all are carried out by
//! [`super::attributes`]. This file adds the syntax, and the rules on what each standard one may apply to.

use embcc_base::{Position, Warning};
use embcc_pp::{Encoding, Standard, TokenKind};

use super::attributes::{Attributes, bare};
use super::{Parsed, Parser};

bitflags::bitflags! {
    /// What an attribute stands on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Subject: u8 {
        /// An object, typedef name, member or enumerator.
        const NAME = 1;
        const FUNCTION = 1 << 1;
        /// The definition of a structure, union or enumeration.
        const TAG = 1 << 2;
        const LABEL = 1 << 3;
        /// Nothing but a `;`.
        const NOTHING = 1 << 4;
        const FUNCTION_TYPE = 1 << 5;
        /// Any other statement or type.
        const OTHER = 1 << 6;
        const DECLARATION = Self::NAME.bits() | Self::FUNCTION.bits() | Self::TAG.bits();
    }
}

/// Name, GNU twin, and what it may stand on.
const STANDARD: [(&str, &str, Subject); 8] = [
    ("deprecated", "deprecated", Subject::DECLARATION),
    ("fallthrough", "fallthrough", Subject::NOTHING),
    ("maybe_unused", "unused", Subject::DECLARATION.union(Subject::LABEL)),
    ("nodiscard", "warn_unused_result", Subject::FUNCTION.union(Subject::TAG)),
    ("noreturn", "noreturn", Subject::FUNCTION),
    ("_Noreturn", "noreturn", Subject::FUNCTION),
    ("reproducible", "", Subject::FUNCTION_TYPE),
    ("unsequenced", "", Subject::FUNCTION_TYPE),
];

/// The standard attributes that wait to learn what they stand on: a bit for each row, and the last one's place.
#[derive(Clone, Copy, Default)]
pub(super) struct Unplaced(u8, Position);

impl Unplaced {
    /// Whether any brackets were written, if only empty ones.
    pub fn is_written(self) -> bool {
        self.1 != Position::NONE
    }

    /// Where `fallthrough` is, if it is among them.
    pub fn fallthrough(self) -> Option<Position> {
        row_named(b"fallthrough").filter(|row| self.0 >> row & 1 != 0).map(|_| self.1)
    }
}

fn row_named(name: &[u8]) -> Option<usize> {
    STANDARD.iter().position(|row| row.0.as_bytes() == bare(name))
}

/// Answers `__has_c_attribute` for a name without a prefix.
pub(super) fn exists(name: &[u8]) -> bool {
    row_named(name).is_some()
}

impl Parser<'_> {
    #[inline]
    pub(super) fn at_standard_attribute(&mut self) -> bool {
        self.at(TokenKind::LeftBracket) && self.peek().kind == TokenKind::LeftBracket
    }

    /// `attribute-specifier-sequence`, if there is one, where only later tokens show what it stands on.
    #[inline]
    pub(super) fn leading_attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        while self.at_standard_attribute() {
            self.standard_attribute_specifier(attributes)?;
        }
        Ok(())
    }

    /// `attribute-specifier-sequence`, if there is one, that stands on `subject`.
    #[inline]
    pub(super) fn attributes_of(&mut self, subject: Subject, attributes: &mut Attributes) -> Parsed<()> {
        if self.at_standard_attribute() { self.placed_attributes(subject, attributes) } else { Ok(()) }
    }

    #[inline(never)]
    fn placed_attributes(&mut self, subject: Subject, attributes: &mut Attributes) -> Parsed<()> {
        let outer = core::mem::take(&mut attributes.edit().unplaced);
        self.leading_attributes(attributes)?;
        self.place_attributes(subject, attributes);
        attributes.edit().unplaced = outer;
        Ok(())
    }

    /// Checks that the leading attributes may stand on `subject`.
    #[inline]
    pub(super) fn place_attributes(&mut self, subject: Subject, attributes: &Attributes) {
        if let Some(set) = attributes.get() {
            self.check_subject(subject, set.unplaced);
        }
    }

    #[inline(never)]
    fn check_subject(&mut self, subject: Subject, Unplaced(rows, position): Unplaced) {
        for (index, &(name, _, allowed)) in STANDARD.iter().enumerate() {
            if rows >> index & 1 == 0 {
                continue;
            }
            if !allowed.intersects(subject) {
                self.forbidden(position, "the attribute '{}' is not allowed here", &[&name]);
            } else if subject == Subject::NOTHING && self.jumps.switches.is_empty() {
                self.error(position, "'{}' is not inside a switch", &[&name]);
            }
        }
    }

    #[inline(never)]
    fn standard_attribute_specifier(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let open = self.advance();
        self.since(Standard::C23, open, "attributes in '[[]]'");
        self.advance();
        attributes.edit().unplaced.1 = open.position;
        loop {
            if self.at(TokenKind::Identifier) {
                self.nested(|parser| parser.standard_attribute(attributes))?;
            }
            if !self.eat(TokenKind::Comma) {
                self.expect(TokenKind::RightBracket)?;
                return self.expect(TokenKind::RightBracket);
            }
        }
    }

    fn standard_attribute(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let first = self.advance();
        if self.eat(TokenKind::Colon) {
            self.expect(TokenKind::Colon)?;
            if !self.at(TokenKind::Identifier) {
                return Err(self.expected("the name of an attribute"));
            }
            let name = self.advance();
            if bare(self.names().bytes(first.name)) == b"gnu" {
                return self.attribute(name, attributes);
            }
            self.warn(Warning::Attributes, first, "unknown attribute '{}::{}' is ignored", &[&first, &name]);
        } else if let Some(row) = row_named(self.names().bytes(first.name)) {
            let (name, twin, _) = STANDARD[row];
            let Unplaced(rows, position) = &mut attributes.edit().unplaced;
            (*rows, *position) = (*rows | 1 << row, first.position);
            if self.at(TokenKind::LeftParen) && !matches!(name, "deprecated" | "nodiscard") {
                self.error(self.token, "the attribute '{}' takes no argument", &[&name]);
            } else if self.at(TokenKind::LeftParen) && self.peek().kind != TokenKind::String {
                self.error(
                    self.token,
                    "the argument of the attribute '{}' must be a string literal",
                    &[&name],
                );
            } else if self.eat(TokenKind::LeftParen) {
                let is_narrow = matches!(self.concatenate_strings(), Encoding::Plain | Encoding::Utf8);
                let reason = self.preprocessor.context.names.intern(if is_narrow { &self.text } else { b"" });
                match name {
                    "deprecated" => attributes.edit().advice.deprecated = Some(reason),
                    _ => attributes.edit().advice.is_result_needed = true,
                }
                return self.expect(TokenKind::RightParen);
            } else if !twin.is_empty() {
                let mut token = first;
                token.name = self.intern(twin.as_bytes());
                return self.attribute(token, attributes);
            }
        } else {
            self.warn(Warning::Attributes, first, "unknown attribute '{}' is ignored", &[&first]);
        }
        if self.at(TokenKind::LeftParen) { self.skip_parentheses() } else { Ok(()) }
    }
}
