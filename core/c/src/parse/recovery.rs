//! Getting back in step after a syntax error, so that one mistake gives one message.
//!
//! An error unwinds to the nearest *item* (a declaration, member or statement), whose rest is skipped. An item
//! gets no syntax error once it is known to be damaged, and the names in what was skipped are not missed later.
//! Where a brace is missing or extra, counting cannot find the end of a function, and indentation is trusted.

use embcc_base::{HashSet, Name, Position, Reported};
use embcc_pp::{Standard, Token, TokenKind};

use super::declarator::Declarator;
use super::keywords::Keyword;
use super::scope::{Meaning, Namespace};
use super::tokens::OpenBrackets;
use super::{Parsed, Parser};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Type, TypeKind};

#[derive(Default)]
pub(super) struct Recovery {
    /// How many errors there were when the present item started; `None` once it uses a name that had one.
    errors_before_item: Option<u32>,
    /// Where a forgotten `;` was last assumed. Doing so twice could loop for ever.
    assumed_semicolon: Option<Token>,
    /// Whether anything has been skipped in this function.
    pub has_skipped: bool,
    has_misplaced_jump: bool,
    /// Whether the present item is the first of its line, so that the ends of lines hint at the ends of items.
    item_starts_line: bool,
    /// The last brace at the margin that closed an inner block, and so was perhaps meant for the function.
    brace_at_margin: Option<Position>,
    /// Whether any declaration at file scope has started at the margin.
    was_at_margin: bool,
    /// Whether a declaration outside any function has had a syntax error.
    has_lost_declaration: bool,
    /// Whether a declaration has lost its name, so that the next undeclared one is probably that.
    pub has_lost_name: bool,
    /// The records that may have lost members to a mistake.
    pub damaged_records: HashSet<Type>,
    /// The types of objects and members that were refused, about whose being incomplete nothing more is said.
    pub missed_definitions: HashSet<Type>,
    missed_members: HashSet<(Type, Option<Name>)>,
}

impl Recovery {
    pub fn start_function(&mut self) {
        (self.has_skipped, self.has_misplaced_jump, self.brace_at_margin) = (false, false, None);
    }

    #[inline]
    pub fn note_closing_brace(&mut self, brace: Token) {
        if brace.is_at_margin() {
            self.brace_at_margin = Some(brace.position);
        }
    }
}

/// The state that a syntax error must not leave disturbed.
struct Checkpoint {
    open: OpenBrackets,
    nesting: u32,
    scope_depth: u32,
    arguments: u32,
    derivations: u32,
    pending: u32,
    open_tags: u32,
}

impl Parser<'_> {
    /// Whether the present item is known to have a mistake already.
    pub(super) fn is_damaged(&self) -> bool {
        self.recovery.errors_before_item != Some(self.error_count())
    }

    /// Whether a type may be wrong only because of a mistake that has been reported.
    pub(super) fn is_tainted(&self, ty: Type) -> bool {
        let is_tagged = matches!(self.types().kind(ty), TypeKind::Record(_) | TypeKind::Enumeration(_));
        let is_missed = || {
            self.recovery.has_lost_declaration
                || self.recovery.missed_definitions.contains(&self.types().plain(ty))
        };
        ty.is_error() || is_tagged && !self.types().is_complete(ty) && is_missed()
    }

    /// Notes that the present item uses a name whose declaration had a mistake.
    pub(super) fn note_damage(&mut self) {
        self.recovery.errors_before_item = None;
    }

    /// Keeps quiet about the uses of a name whose declaration was not finished.
    #[cold]
    pub(super) fn abandon(&mut self, name: Option<Name>) {
        if let Some(name) = name.filter(|&name| self.scopes.meaning(name) == Meaning::Undeclared) {
            self.scopes.bind_outermost(Namespace::Ordinary, name, Meaning::Error);
        }
    }

    /// Keeps quiet about the uses of a name whose declaration was cut short, and so may give the wrong type.
    #[cold]
    pub(super) fn distrust(&mut self, name: Option<Name>) {
        if let Some(name) = name {
            self.scopes.replace_meaning(name, Meaning::Error);
        }
    }

    /// Reports that `what` is not there to name what is being declared.
    #[cold]
    pub(super) fn expected_name(&mut self, what: &str) -> Reported {
        self.recovery.has_lost_name = true;
        self.expected(what)
    }

    /// Reports that `what`, which starts with a type, is not there. A variable in its place has probably lost its
    /// `typedef`, so its other uses are passed over.
    #[cold]
    pub(super) fn expected_type(&mut self, what: &str) -> Reported {
        let name = self.token;
        let is_variable =
            self.at_identifier() && matches!(self.scopes.meaning(name.name), Meaning::Global(_));
        if !is_variable
            || self.is_damaged()
            || !matches!(self.peek().kind, TokenKind::Identifier | TokenKind::Star)
        {
            return self.expected(what);
        }
        let declared = self.scopes.get(Namespace::Ordinary, name.name).position;
        self.scopes.replace_meaning(name.name, Meaning::Type(Type::ERROR));
        self.error_with_note(
            name,
            "'{}' is not a type",
            &[&name],
            (declared, "it is declared here, without 'typedef'"),
        )
    }

    /// Keeps quiet about the calls of this function, if `misused` is a parameter that may have the wrong type.
    #[cold]
    pub(super) fn distrust_parameter(&mut self, misused: ExprId) {
        if matches!(self.body[misused].kind, ExprKind::Local(local) if self.body.parameters.contains(&local))
        {
            self.distrust(self.function.map(|function| function.name));
        }
    }

    /// Reports that the present token is not `what`.
    #[cold]
    #[inline(never)]
    pub(super) fn expected(&mut self, what: &str) -> Reported {
        self.expected_instead_of(self.token, what)
    }

    #[cold]
    pub(super) fn expected_instead_of(&mut self, token: Token, what: &str) -> Reported {
        match token.kind {
            TokenKind::End => {
                if !self.is_damaged() && !self.recovery.has_skipped {
                    self.error(self.previous, "expected {} at end of input", &[&what]);
                }
                self.give_up()
            }
            _ if token.kind == TokenKind::Other || self.is_damaged() && self.error_count() > 0 => Reported,
            _ => self.error(token, "expected {} before '{}'", &[&what, &token]),
        }
    }

    /// Reports the lack of a token. A `;` at the end of a line is assumed to be there.
    #[cold]
    #[inline(never)]
    pub(super) fn missing(&mut self, kind: TokenKind) -> Parsed<()> {
        if kind == TokenKind::Semicolon
            && (self.token.starts_line() || self.closes_block())
            && !self.at(TokenKind::Other)
            && !self.at(TokenKind::LeftBrace)
            && !(self.scopes.depth() == 0 && self.recovery.was_at_margin && !self.token.is_at_margin())
            && self.recovery.assumed_semicolon.replace(self.token) != Some(self.token)
        {
            if !self.is_damaged() || self.error_count() == 0 {
                self.forgotten_semicolon();
            }
            self.note_syntax_error();
            return Ok(());
        }
        Err(self.expected(&alloc::format!("'{}'", kind.spelling())))
    }

    /// Whether a new declaration starts right after the braces of a tag, which is then reported.
    #[inline(never)]
    pub(super) fn lacks_semicolon_after_tag(&mut self) -> bool {
        if self.previous.kind != TokenKind::RightBrace || !self.at(TokenKind::Identifier) {
            return false;
        }
        let next = self.peek();
        let next_keyword = self.keyword_of(next);
        let is_name = next.kind == TokenKind::Identifier && next_keyword == Keyword::None;
        let starts_type = match self.keyword {
            Keyword::None => self.is_typedef_name(self.token) && (is_name || next.kind == TokenKind::Star),
            keyword if keyword.is_type_specifier() => true,
            keyword => keyword.starts_declaration() && next_keyword.is_type_specifier(),
        };
        if starts_type {
            self.forgotten_semicolon();
        }
        starts_type
    }

    /// Whether a declarator without specifiers is rather a statement, left outside its function by a brace.
    pub(super) fn is_stray_statement(&self, start: Token, declarator: &Declarator) -> bool {
        let is_indented = self.recovery.was_at_margin && start.starts_line() && !start.is_at_margin();
        let has_arguments = declarator.parameters.as_ref().is_some_and(|list| !list.identifiers.is_empty());
        is_indented
            && (self.at(TokenKind::Equal) || has_arguments && self.at(TokenKind::Semicolon))
            && self.is_at_least(Standard::C99)
    }

    /// At a function inside another, gives up if that is only because the other lacks a closing brace.
    pub(super) fn check_no_brace_is_missing(&mut self) -> Parsed<()> {
        match self.recovery.brace_at_margin {
            _ if self.recovery.has_skipped => {}
            Some(brace) => {
                _ = self.error(
                    brace,
                    "this '}' does not end the function; is another missing before it?",
                    &[],
                )
            }
            None => return Ok(()),
        }
        Err(self.give_up())
    }

    /// Reports a label or jump that is outside the statement it belongs to, if it is this function's first.
    #[cold]
    pub(super) fn misplaced(&mut self, keyword: Token, enclosing: &str) {
        if !core::mem::replace(&mut self.recovery.has_misplaced_jump, true) && !self.recovery.has_skipped {
            self.error(keyword, "'{}' is not inside {}", &[&keyword, &enclosing]);
        }
    }

    /// Whether it is worth saying that a type has no such member. Of a type without members, that is said once.
    #[cold]
    pub(super) fn is_new_mistake_about(&mut self, ty: Type, member: Option<Name>) -> bool {
        let ty = self.types().plain(ty);
        let has_members = self.types().class(ty).contains(Class::RECORD | Class::COMPLETE);
        !self.recovery.damaged_records.contains(&ty)
            && self.recovery.missed_members.insert((ty, member.filter(|_| has_members)))
    }

    #[inline]
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            open: self.open,
            nesting: self.nesting,
            scope_depth: self.scopes.depth(),
            arguments: self.arguments.len() as u32,
            derivations: self.derivations.len() as u32,
            pending: self.pending.len() as u32,
            open_tags: self.open_tags.len() as u32,
        }
    }

    fn restore(&mut self, checkpoint: &Checkpoint) {
        self.nesting = checkpoint.nesting;
        self.scopes.close_to(checkpoint.scope_depth);
        self.arguments.truncate(checkpoint.arguments as usize);
        self.derivations.truncate(checkpoint.derivations as usize);
        self.pending.truncate(checkpoint.pending as usize);
        self.open_tags.truncate(checkpoint.open_tags as usize);
        self.note_syntax_error();
    }

    fn note_syntax_error(&mut self) {
        self.recovery.has_skipped = true;
        self.recovery.has_lost_declaration |= self.function.is_none();
    }

    /// Whether a list of members, of which the first was indented, has gone on past its `}`.
    #[inline]
    pub(super) fn has_left_members(&self, first: Token) -> bool {
        self.token.is_at_margin()
            && !first.is_at_margin()
            && (self.recovery.has_skipped
                || self.keyword.starts_declaration() && !self.keyword.starts_type_name())
            && self.keyword != Keyword::StaticAssert
    }

    /// Reads an item, or else skips to the start of the next.
    #[inline(always)]
    pub(super) fn recovering(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<()>) {
        let checkpoint = self.checkpoint();
        self.start_item();
        if rule(self).is_err() {
            self.skip_item(&checkpoint);
        }
    }

    #[inline]
    fn start_item(&mut self) {
        self.recovery.item_starts_line = self.token.starts_line();
        // A `;` that was assumed may have been something else.
        if self.recovery.assumed_semicolon != Some(self.token) || self.keyword != Keyword::None {
            self.recovery.errors_before_item = Some(self.error_count());
        }
    }

    /// Reads an external declaration. After an error in one at the margin, only the margin starts the next.
    #[inline(always)]
    pub(super) fn recovering_at_file_scope(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<()>) {
        let (errors, start) = (self.error_count(), self.token);
        self.recovery.was_at_margin |= start.is_at_margin();
        self.recovery.has_skipped = false;
        let names = self.names().count() as u32;
        self.recovering(rule);
        if self.error_count() > errors {
            self.finish_damaged_declaration(names);
        }
    }

    /// `names` is how many names had been seen before the declaration.
    #[cold]
    #[inline(never)]
    fn finish_damaged_declaration(&mut self, names: u32) {
        if self.recovery.has_skipped && self.body.stmts.is_empty() {
            let next = if self.at_identifier() { self.token.name.as_u32() } else { u32::MAX };
            (names..self.names().count() as u32)
                .filter(|&new| new != next)
                .for_each(|new| self.abandon(Some(Name::from_u32(new))));
        }
        let goes_on_in_line =
            !self.token.starts_line() && (self.at_declaration() || !self.recovery.has_skipped);
        if self.recovery.was_at_margin && !goes_on_in_line {
            while !self.at(TokenKind::End) && !self.starts_declaration_at_margin() {
                self.skip();
            }
            self.open = OpenBrackets::default();
        }
    }

    fn starts_declaration_at_margin(&mut self) -> bool {
        self.token.is_at_margin()
            && (self.at_standard_attribute()
                || self.at(TokenKind::Identifier) && self.peek().kind != TokenKind::Colon)
    }

    /// Passes a token that may have been meant to declare something.
    fn skip(&mut self) -> Token {
        self.abandon(self.at_identifier().then_some(self.token.name));
        self.advance()
    }

    #[cold]
    #[inline(never)]
    fn skip_item(&mut self, checkpoint: &Checkpoint) {
        self.restore(checkpoint);
        let level = checkpoint.open.braces;
        // Braces that were open at the error hold enumerators or initializers, and the item goes on after them.
        while self.open.braces > level && !self.at(TokenKind::End) && !self.ends_line_with_semicolon() {
            self.skip();
        }
        self.open.braces = level;
        // The rest of its line, and so the semicolon, went into an unterminated literal.
        let mut is_over = self.eat(TokenKind::Other);
        while !is_over && !self.at(TokenKind::End) {
            let is_closing = self.open.braces == level && self.closes_block()
                || self.token.is_at_margin() && self.open.braces > level && self.at(TokenKind::RightBrace);
            if is_closing && level > 0 {
                break;
            }
            let passed = self.skip();
            let ends = match passed.kind {
                TokenKind::RightBrace => {
                    matches!(self.token.kind, TokenKind::Identifier | TokenKind::RightBrace)
                }
                TokenKind::Semicolon => {
                    self.token.starts_line() || !self.recovery.item_starts_line || level == 0
                }
                _ => false,
            };
            let is_balanced =
                self.open.braces <= level || passed.kind == TokenKind::RightBrace && passed.is_at_margin();
            is_over = ends && is_balanced && self.keyword != Keyword::Else;
        }
        self.open = checkpoint.open;
    }

    fn ends_line_with_semicolon(&mut self) -> bool {
        self.at(TokenKind::Semicolon) && (self.peek().starts_line() || !self.recovery.item_starts_line)
    }

    /// Whether the present token is a `}` that is not a mere slip in the middle of a line.
    fn closes_block(&mut self) -> bool {
        self.at(TokenKind::RightBrace) && (self.token.starts_line() || !self.recovery.item_starts_line)
    }

    /// Reads the parenthesized head of a statement. After an error in it, the body is still checked.
    #[inline(always)]
    pub(super) fn statement_head<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        let checkpoint = self.checkpoint();
        self.expect(TokenKind::LeftParen)?;
        match rule(self).and_then(|head| self.expect(TokenKind::RightParen).map(|()| head)) {
            Ok(head) => Ok(Some(head)),
            Err(Reported) => self.skip_head(&checkpoint).map(|()| None),
        }
    }

    #[cold]
    #[inline(never)]
    fn skip_head(&mut self, checkpoint: &Checkpoint) -> Parsed<()> {
        self.restore(checkpoint);
        while self.open.parentheses > checkpoint.open.parentheses {
            let (kind, is_in_lines) = (self.token.kind, self.recovery.item_starts_line);
            match kind {
                TokenKind::LeftBrace if !is_in_lines || self.peek().starts_line() => break,
                TokenKind::End | TokenKind::Other => return Err(Reported),
                TokenKind::RightBrace if self.closes_block() => return Err(Reported),
                _ => _ = self.skip(),
            }
        }
        self.open = checkpoint.open;
        Ok(())
    }
}
