//! Blocks: their mixture of labels, declarations and statements, and the statement expressions that they make.

use embcc_pp::{Standard, TokenKind};

use super::attributes::{Attributes, Subject};
use super::jumps::{Guard, GuardKind};
use super::keywords::Keyword;
use super::{Parsed, Parser};
use crate::tree::{ExprId, ExprKind, StmtId, StmtKind};
use crate::types::Type;

/// A kind of `block-item`, for the rules of older standards on their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Declaration,
    Statement,
    Label,
}

impl Parser<'_> {
    /// `compound-statement`.
    pub(super) fn compound_statement(&mut self) -> Parsed<StmtId> {
        let block = self.scoped(Self::block_items)?;
        self.recovery.note_closing_brace(self.token);
        self.expect(TokenKind::RightBrace)?;
        Ok(block)
    }

    /// An opening brace and every `block-item` up to the closing one.
    pub(super) fn block_items(&mut self) -> Parsed<()> {
        self.expect(TokenKind::LeftBrace)?;
        let mut last = Item::Declaration;
        while !self.at(TokenKind::RightBrace) && !self.at(TokenKind::End) {
            if self.jumps.fallthrough.is_some() {
                self.check_item_after_fallthrough();
            }
            self.recovering(|parser| parser.block_item(&mut last));
        }
        if last == Item::Label {
            self.since(Standard::C23, self.previous, "a label at the end of a block");
        }
        Ok(())
    }

    /// `block-item`, which follows the kind of item in `last` and takes its place there.
    fn block_item(&mut self, last: &mut Item) -> Parsed<()> {
        let before = core::mem::replace(last, Item::Statement);
        if self.at(TokenKind::LeftBracket) && self.attributed_item()? || self.label()? {
            *last = Item::Label;
            return Ok(());
        }
        self.maybe_extension(|parser| {
            if parser.at_declaration()
                || parser.at_unknown_type()
                || parser.leading.get().is_some()
                || parser.at_standard_attribute()
            {
                // Attributes alone are a statement in GNU C.
                let is_statement = parser.keyword == Keyword::Attribute || parser.at(TokenKind::Semicolon);
                match before {
                    _ if is_statement => *last = before.min(Item::Statement),
                    Item::Statement => {
                        parser.since(Standard::C99, parser.token, "a declaration after a statement")
                    }
                    Item::Label => parser.since(Standard::C23, parser.token, "a label before a declaration"),
                    Item::Declaration => {}
                }
                if !is_statement {
                    *last = Item::Declaration;
                }
                parser.declaration()
            } else if parser.keyword == Keyword::Label {
                *last = before;
                parser.local_label_declaration()
            } else {
                parser.unlabeled_statement()
            }
        })
    }

    /// Reads the attributes that start an item, and keeps them for it if it is a declaration. True if it is a
    /// label, which is read too.
    #[inline(never)]
    pub(super) fn attributed_item(&mut self) -> Parsed<bool> {
        let mut attributes = Attributes::default();
        self.leading_attributes(&mut attributes)?;
        if self.label()? {
            self.place_attributes(Subject::LABEL, &attributes);
            self.advise_on_label(&attributes);
            return Ok(true);
        }
        if self.keyword == Keyword::StaticAssert && attributes.get().is_some() {
            self.forbidden(self.token, "a static assertion cannot have attributes", &[]);
        } else if self.at(TokenKind::Semicolon) || self.at_declaration() || self.at_unknown_type() {
            self.leading = attributes;
        } else {
            self.place_attributes(Subject::OTHER, &attributes);
        }
        Ok(false)
    }

    #[inline(never)]
    fn local_label_declaration(&mut self) -> Parsed<()> {
        self.note_keyword();
        self.advance();
        loop {
            let name = self.identifier()?;
            self.declare_local_label(name);
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::Semicolon);
            }
        }
    }

    /// The braces of a statement expression.
    #[inline(never)]
    pub(super) fn statement_expression(&mut self) -> Parsed<ExprId> {
        let (start, outside, position) = (self.statements.len(), self.jumps.current, self.token.position);
        if self.function.is_none() {
            return Err(self.error(position, "a statement expression must be inside a function", &[]));
        }
        self.extension(position, "statement expressions");
        let was_static = core::mem::replace(&mut self.in_static_initializer, false);
        self.jumps.guard(GuardKind::StatementExpression, position);
        let inside = self.jumps.current;
        self.scopes.open();
        self.nested(Self::block_items)?;
        self.scopes.close();
        self.in_static_initializer = was_static;
        let value = self.take_last_value(start, inside);
        self.leave_guards(outside);
        self.expect(TokenKind::RightBrace)?;
        if let Some(value) = value.filter(|&value| self.statements.len() == start && self.is_literal(value)) {
            return Ok(value);
        }
        let block = self.block_from(start, position);
        Ok(self.node(
            ExprKind::Statements(block, value),
            value.map_or(Type::VOID, |value| self.ty(value)),
            position,
        ))
    }

    /// Takes back the last statement since `start`, if it is an expression with a value.
    #[inline(never)]
    fn take_last_value(&mut self, start: usize, inside: Guard) -> Option<ExprId> {
        let StmtKind::Expression(value) = self.body[*self.statements[start..].last()?].kind else {
            return None;
        };
        if self.ty(value).is_void() {
            return None;
        }
        self.statements.pop();
        self.facts.keep(value);
        if self.jumps.current == inside {
            return Some(value);
        }
        let value = self.promote_bit_field(value);
        Some(self.saved_before_exit(value))
    }
}
