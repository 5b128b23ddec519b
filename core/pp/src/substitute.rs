//! Building a macro's replacement from its body and arguments: `#`, `##` and `__VA_OPT__`.
//!
//! There are no placemarker tokens. Instead the walk remembers whether the last operand gave anything to
//! paste to.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::expand::{Invocation, MAX_HELD_TOKENS};
use crate::lexer::intern_spelling;
use crate::macros::{Form, Item, Role};
use crate::scan::{Shape, scan};
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

/// What one item of the body leaves for the next.
#[derive(Default)]
struct Seam {
    /// Whether the last token of the replacement is the left operand of a `##` that may follow.
    has_left_operand: bool,
    /// Whether the next item is pasted because the `__VA_OPT__` that it opens is.
    inherits_paste: bool,
    /// White space before items that gave no tokens.
    spacing: u8,
}

impl Preprocessor<'_> {
    /// Fills the expander's `replacement`.
    pub(crate) fn substitute(&mut self, invocation: &Invocation) {
        self.expander.replacement.clear();
        let body = &self.macros[invocation.id].body;
        self.substitute_items(invocation, body.start as usize..body.end as usize);
    }

    fn substitute_items(&mut self, invocation: &Invocation, items: Range<usize>) {
        let mut seam = Seam::default();
        let mut next = items.start;
        while next < items.end {
            let item = self.macros.items[next];
            next += 1;
            let mut pastes = item.pastes_to_previous | core::mem::take(&mut seam.inherits_paste);
            let mut spacing = item.token.flags & flag::SPACE_BEFORE;
            let start = self.expander.replacement.len();
            let argument = invocation.first_argument + usize::from(item.index);
            match item.role {
                Role::Itself => self.expander.replacement.push(invocation.place(item.token)),
                Role::Expanded => {
                    self.append(
                        invocation,
                        self.expander.arguments[argument].expanded.clone().unwrap_or(0..0),
                    );
                }
                Role::Verbatim => {
                    self.append(invocation, self.expander.arguments[argument].verbatim.clone());
                    if pastes && seam.has_left_operand && self.follows_elidable_comma(invocation, item, start)
                    {
                        if invocation.omits_variable_argument {
                            self.expander.replacement.pop();
                            seam.has_left_operand = false;
                            continue;
                        }
                        pastes = false;
                        spacing = self.expander.replacement.get(start).map_or(0, |first| first.flags);
                    }
                }
                Role::Stringized => {
                    self.append(invocation, self.expander.arguments[argument].verbatim.clone());
                    self.stringize(invocation.place(item.token), start);
                }
                Role::Optional if item.index > 0 && self.has_variable_tokens() => {
                    seam.inherits_paste = pastes;
                    seam.spacing |= if pastes { 0 } else { spacing };
                    continue;
                }
                Role::Optional => next += usize::from(item.index),
                Role::StringizedOptional => {
                    let inner = next..next + usize::from(item.index);
                    next = inner.end;
                    if self.has_variable_tokens() {
                        self.substitute_items(invocation, inner);
                    }
                    self.stringize(invocation.place(item.token), start);
                }
            }
            if !pastes {
                seam.has_left_operand = false;
                seam.spacing |= spacing & flag::SPACE_BEFORE;
            }
            if let Some(first) = self.expander.replacement.get_mut(start) {
                first.flags = first.flags & !flag::SPACING | core::mem::take(&mut seam.spacing);
                if core::mem::replace(&mut seam.has_left_operand, true) {
                    self.paste(invocation, start);
                }
            }
        }
    }

    #[inline]
    fn append(&mut self, invocation: &Invocation, tokens: Range<usize>) {
        if self.expander.replacement.len() + tokens.len() > MAX_HELD_TOKENS {
            return self.expansion_too_large(invocation.name);
        }
        self.expander.replacement.extend_from_slice(&self.expander.argument_tokens[tokens]);
    }

    fn has_variable_tokens(&self) -> bool {
        self.expander
            .arguments
            .last()
            .and_then(|last| last.expanded.as_ref())
            .is_some_and(|all| !all.is_empty())
    }

    /// Whether `item`, whose tokens start at `start`, is the end of GNU C's `, ## __VA_ARGS__`.
    fn follows_elidable_comma(&self, invocation: &Invocation, item: Item, start: usize) -> bool {
        let definition = &self.macros[invocation.id];
        definition.form == Form::Variadic
            && usize::from(item.index) + 1 == definition.parameters.len()
            && self.expander.replacement[start - 1].kind == TokenKind::Comma
    }

    /// Turns the replacement from `start` on into one string literal, placed like `operator`.
    fn stringize(&mut self, operator: Token, start: usize) {
        let mut text = alloc::vec![b'"'];
        for (index, token) in self.expander.replacement[start..].iter().enumerate() {
            if index > 0 && token.has(flag::SPACING) {
                text.push(b' ');
            }
            let is_quoted = matches!(token.kind, TokenKind::String | TokenKind::Character);
            let spelling = token.spelling(&self.context.names);
            self.expander.work += spelling.len();
            if self.expander.is_overworked() {
                break;
            }
            for byte in spelling {
                if *byte == b'"' || *byte == b'\\' && is_quoted {
                    text.push(b'\\');
                }
                text.push(*byte);
            }
        }
        // A stray backslash at the end would escape the closing quote.
        if text.iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1 {
            text.pop();
        }
        text.push(b'"');
        self.expander.replacement.truncate(start);
        let name = self.context.names.intern(&text);
        self.expander.replacement.push(Token { kind: TokenKind::String, flags: 0, name, ..operator });
    }

    /// Joins the token at `right` of the replacement to the one before it.
    fn paste(&mut self, invocation: &Invocation, right: usize) {
        let left = self.expander.replacement[right - 1];
        let operands =
            [left, self.expander.replacement[right]].map(|token| token.spelling(&self.context.names));
        self.expander.work += operands[0].len() + operands[1].len();
        if self.expander.is_overworked() {
            return;
        }
        let text: Vec<u8> = operands.concat();
        let (shape, length) = scan(&text, self.syntax);
        let (kind, digraph) = match shape {
            Shape::Token(kind) if length == text.len() && kind != TokenKind::Other => (kind, 0),
            Shape::Digraph(kind) if length == text.len() => (kind, flag::DIGRAPH),
            // `::` is held as two colons.
            _ if self.options.assembler || text == b"::" => return,
            _ => {
                let [left, right] = operands.map(String::from_utf8_lossy);
                let message =
                    format!("pasting '{left}' and '{right}' does not give a valid preprocessing token");
                self.error(invocation.name, message);
                return;
            }
        };
        let name = intern_spelling(shape, &text, self.context);
        self.expander.replacement.remove(right);
        self.expander.replacement[right - 1] =
            Token { kind, flags: left.flags & flag::SPACING | digraph, name, ..left };
    }
}
