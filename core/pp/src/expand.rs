//! Finding macro invocations and rescanning their results.
//!
//! A replacement is pushed in reverse on a stack of pending tokens, above a mark that ends the macro's
//! activity. Tokens come from that stack before they come from the lexer, so rescanning is just reading on.
//! An argument is expanded alone by pushing it above an `End`.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Name, Position, Reported};

use crate::macros::{Form, MacroId, Role};
use crate::token::flag;
use crate::{Preprocessor, Standard, Token, TokenKind};

/// How deeply invocations may nest inside arguments.
const MAX_NESTING: u32 = 256;
/// How many tokens one replacement, with all that waits behind it, may hold.
pub(crate) const MAX_HELD_TOKENS: usize = 1 << 22;
/// How many tokens, and bytes of new spellings, one invocation in the source may make in all.
const MAX_WORK: usize = embcc_base::work_limit(1 << 24) as usize;

#[derive(Default)]
pub(crate) struct Expander {
    /// The next token is the last.
    pub pending: Vec<Token>,
    /// The tokens of the arguments of every invocation in progress.
    pub argument_tokens: Vec<Token>,
    pub arguments: Vec<Argument>,
    /// The replacement being built.
    pub replacement: Vec<Token>,
    pub nesting: u32,
    pub work: usize,
}

impl Expander {
    pub fn is_overworked(&self) -> bool {
        self.work > MAX_WORK
    }
}

/// Ranges of [`Expander::argument_tokens`].
#[derive(Clone)]
pub(crate) struct Argument {
    pub verbatim: Range<usize>,
    /// Worked out only if the body needs it.
    pub expanded: Option<Range<usize>>,
}

/// One use of a macro.
pub(crate) struct Invocation {
    pub id: MacroId,
    pub name: Token,
    /// Where its arguments start in [`Expander::arguments`].
    pub first_argument: usize,
    /// Whether it gives no variable argument at all, not even an empty one.
    pub omits_variable_argument: bool,
    /// Added, wrapping, to a position in the definition; `None` if the expansion has no positions of its own.
    shift: Option<u32>,
}

impl Invocation {
    /// A token of the definition, as a token of this expansion.
    #[inline]
    pub fn place(&self, token: Token) -> Token {
        match self.shift {
            Some(shift) => Token { position: Position(token.position.0.wrapping_add(shift)), ..token },
            None => Token { position: self.name.position, length: self.name.length, ..token },
        }
    }
}

impl Preprocessor<'_> {
    /// The next token, with macros expanded.
    #[inline(never)]
    pub fn next_token(&mut self) -> Token {
        match self.expander.pending.last().copied() {
            Some(token) if self.is_inert(token) => {
                self.expander.pending.pop();
                return token;
            }
            Some(_) => {}
            None => match self.lexer.next_common(&self.context.names) {
                Some(token) if self.is_inert(token) => return token,
                Some(token) => self.expander.pending.push(token),
                None => {}
            },
        }
        self.next_after_work()
    }

    /// Whether a token surely stands for itself.
    #[inline(always)]
    fn is_inert(&self, token: Token) -> bool {
        match token.kind {
            TokenKind::Identifier => self.macros.is_surely_no_macro(token.name),
            kind => kind != TokenKind::Hash && kind != TokenKind::End,
        }
    }

    #[inline(never)]
    fn next_after_work(&mut self) -> Token {
        let first = self.expander.pending.pop().unwrap_or_else(|| self.lexer.next_of_any_sort(self.context));
        let mut token = self.settle(first, true);
        while token.kind == TokenKind::Identifier
            && let Some(id) = self.enabled_macro(&mut token)
            && self.expand(id, token)
        {
            let spacing = token.flags & flag::SPACING;
            token = self.next_raw();
            token = self.settle(token, true);
            token.flags |= spacing;
        }
        token
    }

    /// The next token, not expanded, and not from beyond the end of this file.
    #[inline]
    pub(crate) fn next_unexpanded(&mut self) -> Token {
        let token = self.next_raw();
        self.settle(token, false)
    }

    #[inline]
    fn next_raw(&mut self) -> Token {
        self.expander.pending.pop().unwrap_or_else(|| self.lex())
    }

    /// Acts on `token` if it ends a macro or a file or starts a directive, until one comes that does not.
    #[inline]
    fn settle(&mut self, mut token: Token, may_leave_file: bool) -> Token {
        loop {
            match token.kind {
                TokenKind::End if token.has(flag::MACRO_END) => self.end_macro(token),
                TokenKind::End if token.has(flag::EMBEDDED) => return self.next_embedded(token),
                TokenKind::End if may_leave_file && self.is_reading_file() && self.leave_file() => {}
                TokenKind::Hash if token.has(flag::LINE_START) && self.directive(token) => {}
                _ => return token,
            }
            token = self.next_raw();
        }
    }

    /// Whether tokens come from a file's running text, not from an argument or a directive.
    pub(crate) fn is_reading_file(&self) -> bool {
        self.expander.nesting == 0 && !self.lexer.in_directive
    }

    #[inline]
    fn end_macro(&mut self, mark: Token) {
        self.macros[MacroId::from_u32(mark.name.as_u32())].is_active = false;
    }

    /// Drops what is left of the expansions in a directive.
    pub(crate) fn discard_pending(&mut self) {
        while let Some(token) = self.expander.pending.pop() {
            if token.has(flag::MACRO_END) {
                self.end_macro(token);
            }
        }
    }

    /// The macro that an identifier may invoke. One that names an active macro is painted for good.
    #[inline]
    fn enabled_macro(&mut self, identifier: &mut Token) -> Option<MacroId> {
        let id = self.macro_named(identifier.name)?;
        if self.macros[id].is_active {
            identifier.flags |= flag::PAINTED;
        }
        (!identifier.has(flag::PAINTED)).then_some(id)
    }

    /// Replaces the macro `name` and its arguments; `false` if the name stays as it is.
    fn expand(&mut self, id: MacroId, name: Token) -> bool {
        if self.expander.pending.is_empty() {
            self.expander.work = 0;
        }
        let first_argument = self.expander.arguments.len();
        let mut invocation =
            Invocation { id, name, first_argument, omits_variable_argument: false, shift: None };
        match self.macros[id].form {
            Form::Plain => {
                self.activate(&mut invocation);
                let body = self.macros.body(&self.macros[id]);
                self.expander.pending.extend(body.iter().rev().map(|item| invocation.place(item.token)));
                self.expander.work += body.len();
            }
            Form::Pasting => self.replace(&mut invocation),
            Form::Function | Form::Variadic => {
                if !self.take_left_paren() {
                    return false;
                }
                let first_token = self.expander.argument_tokens.len();
                if self.collect_arguments(&mut invocation).is_ok() {
                    self.expand_arguments(&invocation);
                    self.replace(&mut invocation);
                }
                self.expander.argument_tokens.truncate(first_token);
                self.expander.arguments.truncate(first_argument);
            }
            Form::Builtin(builtin) => return self.expand_builtin(builtin, name),
            // Macros defined before the poisoning may still use the name.
            Form::Poisoned => return !name.position.is_expanded() && self.check_not_poisoned(name).is_err(),
        }
        if self.expander.is_overworked() || self.expander.pending.len() > MAX_HELD_TOKENS {
            self.expansion_too_large(name);
        }
        true
    }

    #[cold]
    pub(crate) fn expansion_too_large(&mut self, name: Token) {
        let limits = format!("{MAX_HELD_TOKENS} tokens at once, {MAX_WORK} in all");
        self.stop(name, format!("macro expansion is too large (the limits are {limits})"));
    }

    #[inline]
    fn activate(&mut self, invocation: &mut Invocation) {
        let definition = &mut self.macros[invocation.id];
        definition.is_active = true;
        let source = definition.definition;
        if source.length > 0 && !definition.body.is_empty() {
            let start = self.context.sources.add_expansion(source, invocation.name.span());
            invocation.shift = start.map(|start| start.0.wrapping_sub(source.start.0));
        }
        let end = Token::new(TokenKind::End, invocation.name.position);
        let name = Name::from_u32(invocation.id.as_u32());
        self.expander.pending.push(Token { flags: flag::MACRO_END, name, ..end });
    }

    fn replace(&mut self, invocation: &mut Invocation) {
        self.activate(invocation);
        self.substitute(invocation);
        let Expander { pending, replacement, work, .. } = &mut self.expander;
        *work += replacement.len();
        if self.stopped {
            pending.clear();
        } else {
            pending.extend(replacement.iter().rev());
        }
    }

    /// Reads a `(` if that comes next. The search stops at a directive and at the end of the file.
    fn take_left_paren(&mut self) -> bool {
        while let Some(token) = self.expander.pending.pop_if(|token| token.has(flag::MACRO_END)) {
            self.end_macro(token);
        }
        if !self.expander.pending.is_empty() {
            return self.expander.pending.pop_if(|token| token.kind == TokenKind::LeftParen).is_some();
        }
        let (bookmark, errors) = (self.lexer.bookmark(), self.context.diagnostics.error_count());
        let found = self.lex().kind == TokenKind::LeftParen;
        // An unterminated comment is not read, and so reported, twice.
        if !found && errors == self.context.diagnostics.error_count() {
            self.lexer.return_to(bookmark);
        }
        found
    }

    fn collect_arguments(&mut self, invocation: &mut Invocation) -> Result<(), Reported> {
        let definition = &self.macros[invocation.id];
        let (wanted, is_variadic) = (definition.parameters.len(), definition.form == Form::Variadic);
        let first_token = self.expander.argument_tokens.len();
        let (mut start, mut given, mut depth, mut holds_macro) = (first_token, 0, 0u32, false);
        loop {
            let mut token = self.next_unexpanded();
            match token.kind {
                TokenKind::Identifier => holds_macro |= self.enabled_macro(&mut token).is_some(),
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if depth > 0 => depth -= 1,
                TokenKind::Comma if depth > 0 || is_variadic && given + 1 >= wanted => {}
                TokenKind::Comma | TokenKind::RightParen => {
                    let verbatim = start..self.expander.argument_tokens.len();
                    let expanded = (!holds_macro).then(|| verbatim.clone());
                    (start, given, holds_macro) = (verbatim.end, given + 1, false);
                    self.expander.arguments.push(Argument { verbatim, expanded });
                    if token.kind == TokenKind::RightParen {
                        break;
                    }
                    continue;
                }
                TokenKind::End => {
                    self.put_back(token);
                    let name = self.context.names.text(invocation.name.name);
                    let message = format!("unterminated argument list invoking macro '{name}'");
                    return Err(self.error(invocation.name, message));
                }
                _ => {}
            }
            if token.has(flag::LINE_START) {
                token.flags = token.flags & !flag::LINE_START | flag::SPACE_BEFORE;
            }
            self.expander.argument_tokens.push(token);
        }
        let is_empty = given == 1 && start == first_token;
        if is_variadic && given + 1 == wanted {
            self.expander.arguments.push(Argument { verbatim: 0..0, expanded: Some(0..0) });
        } else if given != wanted && !(wanted == 0 && is_empty) {
            let name = self.context.names.text(invocation.name.name);
            let (least, wanted) = if is_variadic { ("at least ", wanted - 1) } else { ("", wanted) };
            let plural = if wanted == 1 { "" } else { "s" };
            let message =
                format!("macro '{name}' takes {least}{wanted} argument{plural}, but is given {given}");
            return Err(self.error(invocation.name, message));
        }
        if self.options.pedantic {
            self.note_arguments(invocation, given < wanted);
        }
        invocation.omits_variable_argument = given < wanted || is_empty && !self.options.strict;
        Ok(())
    }

    #[cold]
    fn note_arguments(&mut self, invocation: &Invocation, omits_variable_argument: bool) {
        let definition = &self.macros[invocation.id];
        let arguments = &self.expander.arguments[invocation.first_argument..];
        if self.context.sources.is_system(definition.definition.start) || definition.parameters.is_empty() {
            return;
        }
        if omits_variable_argument {
            self.since(Standard::C23, invocation.name, "leaving out the argument for a macro's '...'");
        } else if arguments.iter().any(|argument| argument.verbatim.is_empty()) {
            self.since(Standard::C99, invocation.name, "empty macro arguments");
        }
    }

    /// Makes sure that an `End` which was read too eagerly is read again. The lexer repeats its own.
    fn put_back(&mut self, token: Token) {
        if token.kind == TokenKind::End && self.expander.nesting > 0 {
            self.expander.pending.push(token);
        }
    }

    /// Expands the arguments that the body needs expanded, in the order that it names them.
    fn expand_arguments(&mut self, invocation: &Invocation) {
        let arguments = &self.expander.arguments[invocation.first_argument..];
        if arguments.iter().all(|argument| argument.expanded.is_some()) {
            return;
        }
        for index in self.macros[invocation.id].body.clone() {
            let item = self.macros.items[index as usize];
            let index = match item.role {
                Role::Expanded => invocation.first_argument + usize::from(item.index),
                Role::Optional | Role::StringizedOptional => self.expander.arguments.len() - 1,
                _ => continue,
            };
            if let Argument { verbatim, expanded: None } = self.expander.arguments[index].clone() {
                self.expander.arguments[index].expanded = Some(self.expand_alone(invocation.name, verbatim));
            }
        }
    }

    fn expand_alone(&mut self, name: Token, tokens: Range<usize>) -> Range<usize> {
        let start = self.expander.argument_tokens.len();
        let Expander { pending, argument_tokens, .. } = &mut self.expander;
        pending.push(Token::new(TokenKind::End, name.position));
        pending.extend(argument_tokens[tokens].iter().rev());
        if self.expander.nesting == MAX_NESTING {
            self.stop(name, format!("macro invocations are nested more than {MAX_NESTING} deep"));
        }
        self.expander.nesting += 1;
        while !self.stopped
            && let token = self.next_token()
            && token.kind != TokenKind::End
        {
            self.expander.argument_tokens.push(token);
            if self.expander.argument_tokens.len() > MAX_HELD_TOKENS {
                self.expansion_too_large(name);
            }
        }
        self.expander.nesting -= 1;
        start..self.expander.argument_tokens.len()
    }

    /// The operands of `operator`, with their macros expanded.
    pub(crate) fn expanded(&mut self, operator: Token, operands: &[Token]) -> Vec<Token> {
        let start = self.expander.argument_tokens.len();
        self.expander.argument_tokens.extend_from_slice(operands);
        let range = self.expand_alone(operator, start..start + operands.len());
        let expanded = self.expander.argument_tokens[range].to_vec();
        self.expander.argument_tokens.truncate(start);
        expanded
    }

    /// The tokens between the parentheses after `name`, an operator such as `_Pragma`; expanded if `expand`
    /// says so of them.
    pub(crate) fn operands(&mut self, name: Token, expand: impl Fn(&[Token]) -> bool) -> Option<Vec<Token>> {
        let mut operands = Vec::new();
        let mut depth = u32::from(self.take_left_paren());
        let mut is_closed = false;
        while depth > 0 {
            let mut token = self.next_unexpanded();
            match token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::End => {
                    self.put_back(token);
                    break;
                }
                _ => {}
            }
            is_closed = depth == 0;
            token.flags &= !flag::LINE_START;
            operands.extend((!is_closed).then_some(token));
        }
        is_closed.then(|| if expand(&operands) { self.expanded(name, &operands) } else { operands })
    }
}
