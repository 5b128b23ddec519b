//! The token cursor, the nesting limit, and getting back in step after a syntax error.
//!
//! The cursor counts the brackets that it passes, so recovery knows how far it has to skip without any help
//! from the functions that the error unwound.

use embcc_base::{Position, Reported};
use embcc_pp::{Token, TokenKind};

use super::keywords::Keyword;
use super::{NESTING_LIMIT, Parsed, Parser};

/// How many brackets have been passed and not closed.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenBrackets {
    parentheses: i32,
    braces: i32,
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
    /// Moves to the next token, and gives the one that was passed.
    #[inline]
    pub(super) fn advance(&mut self) -> Token {
        self.step();
        self.previous
    }

    #[inline(never)]
    fn step(&mut self) {
        self.previous = self.token;
        match self.token.kind {
            TokenKind::LeftParen => self.open.parentheses += 1,
            TokenKind::RightParen => self.open.parentheses -= 1,
            TokenKind::LeftBrace => self.open.braces += 1,
            TokenKind::RightBrace => self.open.braces -= 1,
            _ => {}
        }
        self.token = match self.lookahead {
            None => self.read_token(),
            Some(token) => {
                self.lookahead = self.has_given_up.then(|| Token::new(TokenKind::End, Position::NONE));
                token
            }
        };
        self.keyword = self.keyword_of(self.token);
    }

    #[inline(always)]
    fn read_token(&mut self) -> Token {
        let token = self.preprocessor.next_token();
        if matches!(token.kind, TokenKind::Other | TokenKind::Pragma) { self.read_past(token) } else { token }
    }

    /// Deals with pragmas and stray characters, which may come anywhere.
    #[cold]
    #[inline(never)]
    fn read_past(&mut self, mut token: Token) -> Token {
        loop {
            match (token.kind, token.spelling(self.names())) {
                (TokenKind::Pragma, _) => self.pragma(),
                (TokenKind::Other, spelling) => {
                    if let Some(&quote) = spelling.iter().find(|byte| b"'\"".contains(byte)) {
                        self.error(
                            token,
                            "missing terminating {} character",
                            &[if quote == b'"' { &"\"" } else { &"'" }],
                        );
                        return token;
                    }
                    let shown = alloc::format!("{}", spelling.escape_ascii());
                    self.error(token, "stray '{}' in program", &[&shown]);
                    if self.has_given_up {
                        return self.token;
                    }
                }
                _ => return token,
            }
            token = self.preprocessor.next_token();
        }
    }

    #[inline]
    pub(super) fn keyword_of(&self, token: Token) -> Keyword {
        if token.kind == TokenKind::Identifier { self.keywords.get(token.name) } else { Keyword::None }
    }

    /// The token after the present one.
    #[inline(never)]
    pub(super) fn peek(&mut self) -> Token {
        let token = self.lookahead.unwrap_or_else(|| self.read_token());
        self.lookahead = Some(token);
        token
    }

    #[inline]
    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    /// Whether the token is an identifier and no keyword.
    #[inline]
    pub(super) fn at_identifier(&self) -> bool {
        self.at(TokenKind::Identifier) && self.keyword == Keyword::None
    }

    #[inline]
    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        self.at(kind).then(|| self.step()).is_some()
    }

    #[inline]
    pub(super) fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        (self.keyword == keyword).then(|| self.step()).is_some()
    }

    #[inline]
    pub(super) fn expect(&mut self, kind: TokenKind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { self.missing(kind) }
    }

    #[cold]
    #[inline(never)]
    fn missing(&mut self, kind: TokenKind) -> Parsed<()> {
        let line =
            |token: Token| self.preprocessor.context.sources.locate(token.position).map(|place| place.line);
        let is_forgotten = self.at(TokenKind::RightBrace) || line(self.previous) != line(self.token);
        let is_first_time = core::mem::replace(&mut self.assumed_semicolon, self.token) != self.token;
        if kind == TokenKind::Semicolon
            && is_forgotten
            && is_first_time
            && !self.at(TokenKind::Other)
            && !self.at(TokenKind::LeftBrace)
        {
            self.error(self.previous, "expected ';' after '{}'", &[&{ self.previous }]);
            return Ok(());
        }
        Err(self.expected(&alloc::format!("'{}'", kind.spelling())))
    }

    pub(super) fn identifier(&mut self) -> Parsed<Token> {
        if self.at_identifier() { Ok(self.advance()) } else { Err(self.expected("an identifier")) }
    }

    /// Reports that the present token is not `what`.
    #[cold]
    #[inline(never)]
    pub(super) fn expected(&mut self, what: &str) -> Reported {
        let token = self.token;
        match token.kind {
            TokenKind::Other => Reported,
            TokenKind::End => {
                self.error(self.previous, "expected {} at end of input", &[&what]);
                self.give_up()
            }
            _ => self.error(token, "expected {} before '{}'", &[&what, &token]),
        }
    }

    /// Skips a parenthesized run of tokens.
    pub(super) fn skip_parentheses(&mut self) -> Parsed<()> {
        let outside = self.open.parentheses;
        self.expect(TokenKind::LeftParen)?;
        while self.open.parentheses > outside {
            if self.at(TokenKind::End) {
                return Err(self.expected("')'"));
            }
            self.step();
        }
        Ok(())
    }

    /// Reads something one level of nesting down.
    #[inline(always)]
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nesting += 1;
        self.reach_depth(self.nesting)?;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    /// Notes that the tree is `depth` levels deep here.
    #[inline]
    pub(super) fn reach_depth(&mut self, depth: u32) -> Parsed<()> {
        self.deepest = self.deepest.max(depth);
        if depth > NESTING_LIMIT { Err(self.too_deep()) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn too_deep(&mut self) -> Reported {
        self.error(self.token, "the code nests more than {} levels deep", &[&NESTING_LIMIT]);
        self.give_up()
    }

    /// Makes the unit seem to end here, with nothing more reported.
    pub(super) fn give_up(&mut self) -> Reported {
        self.has_given_up = true;
        (self.token, self.keyword) = (Token::new(TokenKind::End, Position::NONE), Keyword::None);
        self.lookahead = Some(self.token);
        Reported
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
    }

    /// Reads a statement or declaration, or else skips to the start of the next.
    #[inline(always)]
    pub(super) fn recovering(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<()>) {
        let checkpoint = self.checkpoint();
        if rule(self).is_err() {
            self.skip_item(&checkpoint);
        }
    }

    #[cold]
    #[inline(never)]
    fn skip_item(&mut self, checkpoint: &Checkpoint) {
        self.restore(checkpoint);
        let level = checkpoint.open.braces;
        // Braces that were open at the error hold enumerators or initializers, and the item goes on after them.
        while self.open.braces > level && !self.at(TokenKind::End) && !self.at(TokenKind::Semicolon) {
            self.step();
        }
        self.open.braces = level;
        // The rest of its line, and so the semicolon, went into an unterminated literal.
        let mut is_over = self.eat(TokenKind::Other);
        while !is_over && !self.at(TokenKind::End) {
            if self.at(TokenKind::RightBrace) && self.open.braces == level && level > 0 {
                break;
            }
            let ends = match self.advance().kind {
                TokenKind::RightBrace => {
                    matches!(self.token.kind, TokenKind::Identifier | TokenKind::RightBrace)
                }
                passed => passed == TokenKind::Semicolon,
            };
            is_over = ends && self.open.braces <= level && self.keyword != Keyword::Else;
        }
        self.open = checkpoint.open;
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
            match self.token.kind {
                TokenKind::LeftBrace if self.open.braces == checkpoint.open.braces => {
                    self.open = checkpoint.open
                }
                TokenKind::End | TokenKind::RightBrace | TokenKind::Other => return Err(Reported),
                _ => self.step(),
            }
        }
        Ok(())
    }
}
