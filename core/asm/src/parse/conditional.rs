//! `.if` and its relatives. Open conditionals form a stack; under a false one, only these directives are read.

use alloc::borrow::Cow;

use embcc_base::Position;

use super::{Parsed, Parser, Statement, TextError};
use crate::symbols::Definition;

pub(super) struct Conditional {
    pub position: Position,
    is_active: bool,
    /// Whether no later branch may be taken.
    is_settled: bool,
    has_else: bool,
}

impl Parser<'_, '_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|conditional| !conditional.is_active)
    }

    /// Reads a conditional directive. False if `name` is not one.
    pub(super) fn conditional(
        &mut self,
        name: &[u8],
        statement: &mut Statement,
        start: usize,
    ) -> Parsed<bool> {
        let test = match name {
            [b'.', b'i', b'f', test @ ..] => {
                let (position, is_settled) = (self.origin.position(start), self.is_skipping());
                self.conditionals.push(Conditional {
                    position,
                    is_active: false,
                    is_settled,
                    has_else: false,
                });
                Some(test)
            }
            b".elseif" => Some(&b""[..]),
            b".else" | b".endif" => None,
            _ => return Ok(false),
        };
        let open =
            self.conditionals.last_mut().ok_or_else(|| TextError::new(start, "no '.if' is open here"))?;
        if name == b".endif" {
            self.conditionals.pop();
            return statement.expect_end().map(|()| true);
        }
        if open.has_else {
            return Err(TextError::new(start, "this conditional has had its '.else'"));
        }
        (open.is_active, open.has_else) = (false, test.is_none());
        if !open.is_settled {
            // If the test is malformed, neither branch is read.
            open.is_settled = true;
            open.is_active = test.map_or(Ok(true), |test| holds(test, statement, start))?;
            open.is_settled = open.is_active;
            statement.expect_end()?;
        }
        Ok(true)
    }
}

/// Whether the condition of `.if` followed by `test` holds.
fn holds(test: &[u8], statement: &mut Statement, start: usize) -> Parsed<bool> {
    Ok(match test {
        b"" | b"ne" => statement.number()? != 0,
        b"eq" => statement.number()? == 0,
        b"lt" => statement.number()? < 0,
        b"le" => statement.number()? <= 0,
        b"gt" => statement.number()? > 0,
        b"ge" => statement.number()? >= 0,
        b"b" | b"nb" => statement.rest().is_empty() == (test == b"b"),
        b"def" | b"ndef" | b"notdef" => {
            let (name, symbols) = (statement.name()?, &statement.stream.symbols);
            let definition = symbols.find(&name).map(|symbol| symbols.definition(symbol));
            matches!(definition, None | Some(Definition::Undefined)) != (test == b"def")
        }
        b"c" | b"nc" | b"eqs" | b"nes" => {
            let first = text(statement, b',')?;
            statement.expect(b',')?;
            (first == text(statement, b'\n')?) == matches!(test, b"c" | b"eqs")
        }
        _ => return Err(TextError::new(start, "unknown kind of conditional")),
    })
}

/// A string, or else whatever precedes `end`.
fn text<'text>(statement: &mut Statement<'text>, end: u8) -> Parsed<Cow<'text, [u8]>> {
    if statement.remaining().starts_with(b"\"") {
        return statement.string().map(Cow::Owned);
    }
    Ok(Cow::Borrowed(statement.take_while(|byte| byte != end).trim_ascii_end()))
}
