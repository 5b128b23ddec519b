//! `#embed` and `__has_embed`.
//!
//! A file's bytes are never held as tokens. A mark among the pending tokens stands for all that are left, and
//! turns into one number or comma each time it is read. An initializer takes whole runs instead.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use embcc_base::{FileInfo, HostError, Name, Reported};

use crate::expand::MAX_HELD_TOKENS;
use crate::include::{HeaderName, joined};
use crate::token::flag;
use crate::{Preprocessor, Standard, Token, TokenKind, bare_name};

/// What `__has_embed` gives, as the `__STDC_EMBED_` macros name it.
const NOT_FOUND: u32 = 0;
const FOUND: u32 = 1;
const EMPTY: u32 = 2;

#[derive(Default)]
pub(crate) struct Embedding {
    /// The bytes of the directive that is being read, and how many of them have been given.
    bytes: Vec<u8>,
    given: usize,
    is_at_comma: bool,
    /// The spellings of 0 to 255.
    numbers: Vec<Name>,
    /// Every file that has been embedded.
    pub paths: Vec<String>,
}

/// A resource and its parameters.
struct Request {
    name: HeaderName,
    limit: Option<u64>,
    offset: u64,
    prefix: Vec<Token>,
    suffix: Vec<Token>,
    if_empty: Vec<Token>,
    /// The first parameter that is not supported.
    unknown: Option<(Token, String)>,
}

/// The tokens inside the parentheses that start `tokens`, which are then passed.
fn balanced<'t>(tokens: &mut &'t [Token]) -> Option<&'t [Token]> {
    use TokenKind::*;
    tokens.first().filter(|first| first.kind == LeftParen)?;
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            LeftParen => open.push(RightParen),
            LeftBracket => open.push(RightBracket),
            LeftBrace => open.push(RightBrace),
            close @ (RightParen | RightBracket | RightBrace) if open.pop() != Some(close) => return None,
            _ => {}
        }
        if open.is_empty() {
            return Some(&tokens.split_off(..=index)?[1..index]);
        }
    }
    None
}

impl Preprocessor<'_> {
    pub(crate) fn embed_directive(&mut self, directive: Token) {
        self.since(Standard::C23, directive, "#embed");
        let bookmark = self.lexer.bookmark();
        let first = self.lex();
        let written =
            if first.kind == TokenKind::End { None } else { self.lexer.header_name(first.position) };
        let request = if let Some(text) = written {
            let parameters = self.rest_of_line(Self::next_token);
            self.request(first, HeaderName::parse(&text), &parameters)
        } else {
            self.lexer.return_to(bookmark);
            let tokens = self.rest_of_line(Self::next_token);
            self.computed_request(first, &tokens)
        };
        self.finish_directive();
        let Ok(request) = request else { return };
        if let Some((token, name)) = &request.unknown {
            self.error(*token, format!("unknown #embed parameter '{name}'"));
        }
        let Some((path, bytes)) = self.read_resource(&request, first) else {
            return self.stop(first, format!("{}: No such file or directory", request.name.name));
        };
        if !self.embedding.paths.contains(&path) {
            self.embedding.paths.push(path);
        }
        // They have been expanded already.
        let pending = &mut self.expander.pending;
        if bytes.is_empty() {
            pending.extend(request.if_empty.iter().rev().map(Token::painted));
        } else {
            pending.extend(request.suffix.iter().rev().map(Token::painted));
            pending.push(Token { kind: TokenKind::End, flags: flag::EMBEDDED, ..directive });
            pending.extend(request.prefix.iter().rev().map(Token::painted));
        }
        let Self { embedding, context, .. } = self;
        (embedding.bytes, embedding.given, embedding.is_at_comma) = (bytes, 0, false);
        if embedding.numbers.is_empty() {
            embedding
                .numbers
                .extend((0..=255u8).map(|byte| context.names.intern(byte.to_string().as_bytes())));
        }
    }

    pub(crate) fn has_embed(&mut self, operator: Token) -> u32 {
        let tokens = self.operands(operator, |_| true).unwrap_or_default();
        let Ok(request) = self.computed_request(operator, &tokens) else { return NOT_FOUND };
        match self.read_resource(&request, operator).filter(|_| request.unknown.is_none()) {
            None => NOT_FOUND,
            Some((_, bytes)) if bytes.is_empty() => EMPTY,
            Some(_) => FOUND,
        }
    }

    fn computed_request(&mut self, start: Token, tokens: &[Token]) -> Result<Request, Reported> {
        let ends_name = |token: &Token| matches!(token.kind, TokenKind::String | TokenKind::Greater);
        let (name, parameters) =
            tokens.split_at(tokens.iter().position(ends_name).map_or(0, |last| last + 1));
        self.request(start, HeaderName::from_tokens(name, &self.context.names), parameters)
    }

    fn request(
        &mut self,
        start: Token,
        name: Option<HeaderName>,
        mut tokens: &[Token],
    ) -> Result<Request, Reported> {
        use TokenKind::{Colon, Identifier, LeftParen};
        let name = name.ok_or_else(|| self.error(start, "#embed takes \"FILENAME\" or <FILENAME>"))?;
        let (prefix, suffix, if_empty) = Default::default();
        let mut request = Request { name, limit: None, offset: 0, prefix, suffix, if_empty, unknown: None };
        let mut seen = Vec::new();
        while let Some(&first) = tokens.split_off_first() {
            if first.kind != Identifier {
                return Err(self.error(first, "expected the name of an #embed parameter"));
            }
            let mut name = self.parameter_name(first);
            if let [Token { kind: Colon, .. }, Token { kind: Colon, .. }, second, rest @ ..] = tokens {
                (name, tokens) = (format!("{name}::{}", self.parameter_name(*second)), rest);
            }
            let has_clause = tokens.first().is_some_and(|token| token.kind == LeftParen);
            let clause = balanced(&mut tokens);
            match (name.as_str(), clause) {
                _ if seen.contains(&name) => {
                    return Err(self.error(first, format!("'{name}' is given twice")));
                }
                ("limit", Some(clause)) => request.limit = Some(self.embed_count(first, clause)?),
                ("gnu::offset" | "clang::offset", Some(clause)) => {
                    request.offset = self.embed_count(first, clause)?
                }
                ("prefix", Some(clause)) => request.prefix = clause.to_vec(),
                ("suffix", Some(clause)) => request.suffix = clause.to_vec(),
                ("if_empty", Some(clause)) => request.if_empty = clause.to_vec(),
                (known, None)
                    if has_clause || matches!(known, "limit" | "prefix" | "suffix" | "if_empty") =>
                {
                    return Err(self.error(first, format!("'{name}' takes balanced tokens in parentheses")));
                }
                _ => {
                    request.unknown.get_or_insert((first, name));
                    continue;
                }
            }
            seen.push(name);
        }
        Ok(request)
    }

    fn parameter_name(&self, token: Token) -> String {
        String::from_utf8_lossy(bare_name(token.spelling(&self.context.names))).into()
    }

    fn embed_count(&mut self, parameter: Token, clause: &[Token]) -> Result<u64, Reported> {
        let is_defined =
            |token: &&Token| token.kind == TokenKind::Identifier && token.name == self.known.defined;
        if let Some(&defined) = clause.iter().find(is_defined) {
            return Err(self.error(defined, "'defined' cannot be used in an #embed parameter"));
        }
        let count = self.evaluate_tokens(parameter, clause)?;
        count.ok_or_else(|| self.error(parameter, format!("'{}' cannot be negative", self.shown(parameter))))
    }

    /// The path of a resource, and the bytes of it that are asked for.
    fn read_resource(&mut self, request: &Request, at: Token) -> Option<(String, Vec<u8>)> {
        let HeaderName { name, is_angled } = &request.name;
        let nearby = (!is_angled).then(|| self.headers[self.file.header].folder());
        let folders = nearby.into_iter().chain(self.options.embed_folders.iter().map(String::as_str));
        let paths: Vec<_> = match name.starts_with('/') {
            true => alloc::vec![name.clone()],
            false => folders.map(|folder| joined(folder, name)).collect(),
        };
        for path in paths {
            if self.host.probe(&path) == Some(FileInfo::Special) {
                self.stop(at, format!("{path} is a device or a pipe, and #embed takes only files"));
                break;
            }
            match self.host.read_file(&path) {
                Ok(mut bytes) => {
                    let within = |count: u64, bytes: &[u8]| count.min(bytes.len() as u64) as usize;
                    bytes.drain(..within(request.offset, &bytes));
                    bytes.truncate(within(request.limit.unwrap_or(u64::MAX), &bytes));
                    return Some((path, bytes));
                }
                Err(HostError::NotFound | HostError::IsFolder) => {}
                Err(error) => self.stop(at, format!("{path}: {error}")),
            }
        }
        None
    }

    /// The token that `mark` turns into. The mark goes back unless that is the last.
    #[inline(never)]
    pub(crate) fn next_embedded(&mut self, mark: Token) -> Token {
        let embedding = &mut self.embedding;
        let mut token = Token { kind: TokenKind::Comma, flags: 0, ..mark };
        if !core::mem::take(&mut embedding.is_at_comma) {
            let byte = embedding.bytes[embedding.given];
            (token.kind, token.name) = (TokenKind::Number, embedding.numbers[usize::from(byte)]);
            token.flags = if embedding.given.is_multiple_of(32) { flag::LINE_START } else { 0 };
            (embedding.given, embedding.is_at_comma) = (embedding.given + 1, true);
        }
        if embedding.given == embedding.bytes.len() {
            embedding.bytes = Vec::new();
        } else if self.expander.argument_tokens.len() > MAX_HELD_TOKENS {
            self.expansion_too_large(mark);
        } else {
            self.expander.pending.push(mark);
        }
        token
    }

    /// Whether bytes of an `#embed` are still to come.
    #[inline]
    pub fn is_embedding(&self) -> bool {
        !self.embedding.bytes.is_empty()
    }

    /// Right after a comma of an `#embed`, passes at most `count` numbers and the comma after each.
    pub fn take_embedded(&mut self, count: usize) -> &[u8] {
        let Embedding { bytes, given, is_at_comma, .. } = &mut self.embedding;
        let is_next = self.expander.pending.last().is_some_and(|mark| mark.has(flag::EMBEDDED));
        if !is_next || *is_at_comma || *given == 0 {
            return &[];
        }
        // The last number stays a token, since it may be an operand of what follows.
        let start = *given;
        *given += count.min(bytes.len() - 1 - start);
        &bytes[start..*given]
    }
}
