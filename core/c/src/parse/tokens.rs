//! The token cursor and the nesting limit.
//!
//! The cursor counts the brackets that it passes, so that [`super::recovery`] knows how far it has to skip
//! without any help from the functions that an error unwound.

use embcc_base::{Position, Reported};
use embcc_pp::{Token, TokenKind};

use super::keywords::Keyword;
use super::{NESTING_LIMIT, Parsed, Parser};

/// How many brackets have been passed and not closed.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenBrackets {
    pub parentheses: i32,
    pub braces: i32,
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

    pub(super) fn identifier(&mut self) -> Parsed<Token> {
        if self.at_identifier() { Ok(self.advance()) } else { Err(self.expected("an identifier")) }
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
}
