//! Attributes in double brackets.
//!
//! The standard's own say what a GNU twin says, with stricter rules on their arguments and on what they may
//! stand on. `gnu::` names any GNU attribute, which is left to [`super::attributes`].

use embcc_base::{Position, Warning};
use embcc_pp::{Encoding, Standard, Token, TokenKind, bare_name};

use super::attributes::{Attributes, Subject};
use super::{Parsed, Parser};
use crate::unit::GlobalFlags;

/// Each name, and what it may stand on.
const STANDARD: [(&str, Subject); 8] = [
    ("deprecated", Subject::DECLARATION),
    ("fallthrough", Subject::NOTHING),
    ("maybe_unused", Subject::DECLARATION.union(Subject::LABEL)),
    ("nodiscard", Subject::FUNCTION.union(Subject::TAG)),
    ("noreturn", Subject::FUNCTION),
    ("_Noreturn", Subject::FUNCTION),
    ("reproducible", Subject::FUNCTION_TYPE),
    ("unsequenced", Subject::FUNCTION_TYPE),
];

/// The standard attributes that wait to learn what they stand on: a bit for each row, and the last one's place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unplaced(u8, Position);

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
    STANDARD.iter().position(|row| row.0.as_bytes() == bare_name(name))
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
        let own = core::mem::replace(&mut attributes.edit().unplaced, outer);
        self.check_standard_placement(subject, own);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn check_standard_placement(&mut self, subject: Subject, Unplaced(rows, position): Unplaced) {
        for (index, &(name, allowed)) in STANDARD.iter().enumerate() {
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
            if bare_name(self.names().bytes(first.name)) == b"gnu" {
                return self.attribute(name, attributes);
            }
            self.warn(Warning::Attributes, first, "unknown attribute '{}::{}' is ignored", &[&first, &name]);
        } else if let Some(row) = row_named(self.names().bytes(first.name)) {
            self.known_standard_attribute(row, first, attributes)?;
        } else {
            self.warn(Warning::Attributes, first, "unknown attribute '{}' is ignored", &[&first]);
        }
        if self.at(TokenKind::LeftParen) { self.skip_parentheses() } else { Ok(()) }
    }

    /// What follows the name in a row of [`STANDARD`]. Wrong arguments are left for the caller to pass.
    fn known_standard_attribute(
        &mut self,
        row: usize,
        token: Token,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        let (name, set) = (STANDARD[row].0, attributes.edit());
        set.unplaced = Unplaced(set.unplaced.0 | 1 << row, token.position);
        let mut reason = self.intern(b"");
        if self.at(TokenKind::LeftParen) && !matches!(name, "deprecated" | "nodiscard") {
            self.error(self.token, "the attribute '{}' takes no argument", &[&name]);
        } else if self.at(TokenKind::LeftParen) && self.peek().kind != TokenKind::String {
            self.error(self.token, "the argument of the attribute '{}' must be a string literal", &[&name]);
        } else if self.eat(TokenKind::LeftParen) {
            if matches!(self.concatenate_strings(), Encoding::Plain | Encoding::Utf8) {
                reason = self.preprocessor.context.names.intern(&self.text);
            }
            self.expect(TokenKind::RightParen)?;
        }
        match name {
            "deprecated" => set.advice.deprecated = Some(reason),
            "fallthrough" => self.note_fallthrough_attribute(),
            "maybe_unused" => set.flags |= GlobalFlags::UNUSED,
            "nodiscard" => set.advice.is_result_needed = true,
            "noreturn" | "_Noreturn" => set.flags |= GlobalFlags::NO_RETURN,
            _ => {}
        }
        Ok(())
    }
}
