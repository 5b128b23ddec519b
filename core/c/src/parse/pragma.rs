//! The pragmas that change a program: `pack`, `weak`, `scalar_storage_order`, `GCC visibility` and `GCC optimize`;
//! and `message`, which `-E` leaves for the compiler to show.
//!
//! They may come between any two tokens, so they are read straight from the preprocessor, behind the
//! cursor's back. Others are ignored, except those that would silently change the program.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, Diagnostic, HashSet, Name, OptLevel, Warning};
use embcc_pp::{Encoding, Number, Token, TokenKind, decode_number, decode_string};

use super::Parser;
use super::attributes::{byte_order_named, visibility_named};
use crate::unit::Visibility;

#[derive(Default)]
pub(super) struct Pragmas {
    /// The limit on members' alignment.
    pub pack: Option<u32>,
    /// The order in which records store their scalars.
    pub byte_order: Option<ByteOrder>,
    pushed_packs: Vec<(Option<Name>, Option<u32>)>,
    pub weak: HashSet<Name>,
    /// Those of the weak names that are aliases, each with its target.
    pub aliases: Vec<(Token, Name)>,
    pub visibilities: Vec<Visibility>,
    /// For the functions that are defined from here on.
    pub level: Option<OptLevel>,
    pushed_levels: Vec<Option<OptLevel>>,
}

impl Parser<'_> {
    /// Reads the rest of a pragma.
    pub(super) fn pragma(&mut self) {
        let tokens: Vec<_> = core::iter::repeat_with(|| self.preprocessor.next_token())
            .take_while(|token| !matches!(token.kind, TokenKind::PragmaEnd | TokenKind::End))
            .collect();
        let words: Vec<_> = tokens.iter().map(|token| token.spelling(self.names())).collect();
        let is_name = |index: usize| tokens[index].kind == TokenKind::Identifier;
        let is_well_formed = match words[..] {
            [b"pack", b"(", .., b")"] => self.pragma_pack(&tokens[2..tokens.len() - 1]).is_some(),
            [b"weak", _] | [b"weak", _, b"=", _] if is_name(1) && is_name(tokens.len() - 1) => {
                self.pragmas.weak.insert(tokens[1].name);
                self.pragmas.aliases.extend(tokens.get(3).map(|target| (tokens[1], target.name)));
                self.apply_weak_pragma(tokens[1].name);
                true
            }
            [b"GCC", b"visibility", b"push", b"(", name, b")"] => {
                visibility_named(name).map(|visibility| self.pragmas.visibilities.push(visibility)).is_some()
            }
            [b"GCC", b"optimize", _, ..] => {
                self.pragmas.level = super::optimize::level_among(&words[2..]).or(self.pragmas.level);
                true
            }
            [b"GCC", b"push_options"] => return self.pragmas.pushed_levels.push(self.pragmas.level),
            [b"GCC", b"pop_options"] => {
                self.pragmas.pushed_levels.pop().map(|level| self.pragmas.level = level).is_some()
            }
            [b"GCC", b"reset_options"] => return self.pragmas.level = None,
            [b"GCC", b"visibility", b"pop"] => self.pragmas.visibilities.pop().is_some(),
            [b"scalar_storage_order", ref order @ ..] => {
                let order = order.concat();
                self.pragmas.byte_order = byte_order_named(&order);
                self.pragmas.byte_order.is_some() || order == b"default"
            }
            [b"redefine_extname" | b"ms_struct", ..] => {
                self.error(tokens[0], "'#pragma {}' is not supported", &[&tokens[0]]);
                return;
            }
            [b"message", b"(", .., b")"] => self.pragma_message(tokens[0], &tokens[2..tokens.len() - 1]),
            [b"message", ..] => self.pragma_message(tokens[0], &tokens[1..]),
            [b"pack" | b"weak", ..] => false,
            [] | [b"GCC" | b"clang" | b"STDC" | b"region" | b"endregion" | b"mark", ..] => {
                return;
            }
            _ => {
                return self.warn(
                    Warning::UnknownPragmas,
                    tokens[0],
                    "'#pragma {}' is unknown, and is ignored",
                    &[&tokens[0]],
                );
            }
        };
        if !is_well_formed {
            self.warn(Warning::Pragmas, tokens[0], "malformed '#pragma {}' is ignored", &[&tokens[0]]);
        }
    }

    /// Shows the text of `strings`; false if they are something else.
    fn pragma_message(&mut self, name: Token, strings: &[Token]) -> bool {
        let (model, context) = (&self.unit.types.model, &mut *self.preprocessor.context);
        let mut text = Vec::new();
        let is_text = |token: &Token| {
            token.kind == TokenKind::String
                && decode_string(*token, Encoding::Plain, model, context, &mut text).is_ok()
        };
        let is_well_formed = !strings.is_empty() && strings.iter().all(is_text);
        if is_well_formed {
            let message = format!("#pragma message: {}", String::from_utf8_lossy(&text));
            context.diagnostics.report(Diagnostic::note(name, message));
        }
        is_well_formed
    }

    /// Applies `pack` to the tokens between its parentheses; `None` if they are malformed.
    fn pragma_pack(&mut self, tokens: &[Token]) -> Option<()> {
        let (mut action, mut label, mut limit) = (None, None, None);
        for &token in tokens {
            match token.kind {
                TokenKind::Comma => {}
                TokenKind::Identifier if action.is_none() => action = Some(token.name),
                TokenKind::Identifier => label = Some(token.name),
                TokenKind::Number => {
                    match decode_number(token, &self.unit.types.model, self.preprocessor.context).ok()? {
                        Number::Integer(number) if matches!(number.value, 0 | 1 | 2 | 4 | 8 | 16) => {
                            limit = Some(Some(number.value as u32).filter(|&limit| limit > 0));
                        }
                        _ => return None,
                    }
                }
                _ => return None,
            }
        }
        let pragmas = &mut self.pragmas;
        pragmas.pack = match action.map(|action| self.preprocessor.context.names.bytes(action)) {
            None => limit.flatten(),
            Some(b"push") => {
                pragmas.pushed_packs.push((label, pragmas.pack));
                limit.unwrap_or(pragmas.pack)
            }
            Some(b"pop") => {
                let index =
                    pragmas.pushed_packs.iter().rposition(|pushed| label.is_none() || pushed.0 == label)?;
                pragmas.pushed_packs.drain(index..).next()?.1
            }
            Some(_) => return None,
        };
        Some(())
    }
}
