//! `%if` and its kin. Each test has four spellings: `%ifdef`, `%ifndef`, `%elifdef` and `%elifndef`.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::Position;

use super::super::cursor::{Cursor, Kind, tokens, unquote};
use super::super::{Assembler, Parsed, look_up, text};
use super::Preprocessor;

pub(super) struct Conditional {
    is_active: bool,
    /// Whether no later branch can be taken.
    is_decided: bool,
    has_else: bool,
    pub position: Position,
}

#[derive(Clone, Copy)]
enum Test {
    Expression,
    Defined,
    Macro,
    Context,
    Identical { ignores_case: bool },
    Starts(Kind),
    TokenCount(usize),
}

const TESTS: &[(&str, Test)] = &[
    ("", Test::Expression),
    ("def", Test::Defined),
    ("macro", Test::Macro),
    ("ctx", Test::Context),
    ("idn", Test::Identical { ignores_case: false }),
    ("idni", Test::Identical { ignores_case: true }),
    ("id", Test::Starts(Kind::Name)),
    ("num", Test::Starts(Kind::Number)),
    ("str", Test::Starts(Kind::String)),
    ("empty", Test::TokenCount(0)),
    ("token", Test::TokenCount(1)),
];

impl Preprocessor {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|open| !open.is_active)
    }
}

impl Assembler<'_, '_> {
    /// Follows a conditional directive. False if `name` is not one.
    pub(super) fn conditional(&mut self, name: &[u8], operands: Cursor) -> Parsed<bool> {
        let state = &mut self.pass.preprocessor;
        if name.starts_with(b"if") {
            let (is_decided, position) = (state.is_skipping(), self.pass.position);
            state.conditionals.push(Conditional { is_active: false, is_decided, has_else: false, position });
        } else if !(name.starts_with(b"elif") || name == b"else" || name == b"endif") {
            return Ok(false);
        }
        let outer = state.frames.last().map_or(0, |frame| frame.conditionals);
        let open =
            state.conditionals.get_mut(outer..).and_then(<[_]>::last_mut).ok_or("no '%if' is open here")?;
        if name == b"endif" {
            state.conditionals.pop();
            return Ok(true);
        } else if core::mem::replace(&mut open.has_else, name == b"else") {
            return Err(format!("'%{}' follows '%else'", text(name)));
        }
        open.is_active = name == b"else" && !open.is_decided;
        if !core::mem::replace(&mut open.is_decided, true) && name != b"else" {
            let holds = self.test(name, operands)?;
            if let Some(open) = self.pass.preprocessor.conditionals.last_mut() {
                (open.is_active, open.is_decided) = (holds, holds);
            }
        }
        Ok(true)
    }

    fn test(&mut self, name: &[u8], operands: Cursor) -> Parsed<bool> {
        let ending = &name[if name.starts_with(b"if") { 2 } else { 4 }..];
        let negated = || Some((look_up(TESTS, ending.strip_prefix(b"n")?)?, false));
        let test = look_up(TESTS, ending).map(|test| (test, true)).or_else(negated);
        let (test, wanted) =
            test.ok_or_else(|| format!("unknown or unsupported directive '%{}'", text(name)))?;
        let mut operands = self.substitute(operands.rest, 0)?;
        if !matches!(test, Test::Expression | Test::Defined | Test::Context) {
            operands = self.expand(&operands)?;
        }
        let mut words = tokens(&operands).filter(|(kind, _)| *kind != Kind::Space);
        let state = &self.pass.preprocessor;
        let holds = match test {
            Test::Expression => self.evaluate(&operands)? != 0,
            Test::Defined => words
                .any(|(_, name)| state.defines.find(name).next().is_some() || self.built_in(name).is_some()),
            Test::Macro => self.has_macro(&mut Cursor::new(&operands))?,
            Test::Context => words.any(|(_, name)| {
                state.contexts.last().is_some_and(|(top, _)| top.eq_ignore_ascii_case(name))
            }),
            Test::Identical { ignores_case } => {
                let meaning = |(kind, token): (Kind, &[u8])| {
                    let bytes = if kind == Kind::String { unquote(token)? } else { token.to_vec() };
                    Ok((kind, if ignores_case { bytes.to_ascii_lowercase() } else { bytes }))
                };
                let left: Parsed<Vec<_>> =
                    words.by_ref().take_while(|(_, token)| *token != b",").map(meaning).collect();
                left? == words.map(meaning).collect::<Parsed<Vec<_>>>()?
            }
            Test::Starts(wanted) => {
                let is_sign = |token: &[u8]| wanted == Kind::Number && matches!(token, b"+" | b"-");
                words.find(|(_, token)| !is_sign(token)).is_some_and(|(kind, _)| kind == wanted)
            }
            Test::TokenCount(count) => words.count() == count,
        };
        Ok(holds == wanted)
    }
}
