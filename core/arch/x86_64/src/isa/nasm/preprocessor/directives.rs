//! The preprocessor's directives, but for the conditional ones.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::super::cursor::{Cursor, Kind, quote};
use super::super::{Assembler, Parsed, text};
use super::Source;

/// Makes the body of a single-line macro from operands whose own macros have been expanded.
type Maker = fn(&mut Assembler, &mut Cursor) -> Parsed<Vec<u8>>;

const MAKERS: &[(&str, Maker)] = &[
    ("xdefine", |_, cursor| Ok(core::mem::take(&mut cursor.rest).to_vec())),
    ("assign", |assembler, cursor| Ok(assembler.constant(cursor)?.to_string().into())),
    ("defstr", |_, cursor| Ok(quote(core::mem::take(&mut cursor.rest)))),
    ("deftok", |_, cursor| cursor.string()),
    ("strlen", |_, cursor| Ok(cursor.string()?.len().to_string().into())),
    ("strcat", |_, cursor| {
        let mut joined = cursor.string()?;
        while cursor.eat(",") || !cursor.is_at_end() {
            joined.extend(cursor.string()?);
        }
        Ok(quote(&joined))
    }),
    ("substr", |assembler, cursor| {
        let string = cursor.string()?;
        cursor.eat(",");
        let start = assembler.constant(cursor)?.saturating_sub(1).clamp(0, string.len() as i64);
        let length = if cursor.eat(",") { assembler.constant(cursor)? } else { 1 };
        let end = length.saturating_add(if length < 0 { string.len() as i64 + 1 } else { start });
        Ok(quote(&string[start as usize..end.clamp(start, string.len() as i64) as usize]))
    }),
];

impl Assembler<'_, '_> {
    pub(super) fn preprocessor_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Parsed {
        let state = &mut self.pass.preprocessor;
        match name {
            b"define" | b"idefine" => {
                self.define_macro(cursor, name[0] == b'i', |_, body| Ok(body.to_vec()))?
            }
            b"undef" => state.defines.remove(cursor.name()?, |_| true),
            b"macro" | b"imacro" => self.begin_macro(cursor, name[0] == b'i')?,
            b"unmacro" | b"unimacro" => self.forget_macro(cursor)?,
            b"exitmacro" if state.leave(|source| matches!(source, Source::Macro(_))) => {}
            b"exitrep" if state.leave(|source| matches!(source, Source::Repetition(..))) => {}
            b"endmacro" | b"endm" | b"exitmacro" => return Err("no '%macro' is open here".into()),
            b"endrep" | b"exitrep" => return Err("no '%rep' is open here".into()),
            b"rep" => self.begin_repetition(core::mem::take(&mut cursor.rest))?,
            b"rotate" => {
                let steps = self.evaluate(core::mem::take(&mut cursor.rest))?;
                let arguments =
                    &mut self.pass.preprocessor.calls.last_mut().ok_or("no '%macro' is open here")?.arguments;
                let count = arguments.len();
                arguments.rotate_left(steps.checked_rem_euclid(count as i64).unwrap_or(0) as usize);
                self.spend(count, 1)?;
            }
            b"include" => {
                let operand = self.expand(core::mem::take(&mut cursor.rest))?;
                let file = self.find_file(&Cursor::new(&operand).string()?)?;
                self.spend(self.context.sources.text(file).len(), 1)?;
                self.open(file)?;
            }
            b"push" => {
                let number = state.unique_number();
                state.contexts.push((cursor.take(Kind::Name).unwrap_or_default().to_vec(), number));
            }
            b"repl" => {
                state.contexts.last_mut().ok_or("no context is open here")?.0 = cursor.name()?.to_vec()
            }
            b"pop" => {
                let (top, _) = state.contexts.pop().ok_or("no context is open here")?;
                if cursor.take(Kind::Name).is_some_and(|wanted| !wanted.eq_ignore_ascii_case(&top)) {
                    return Err(format!("the innermost context is '{}'", text(&top)));
                }
            }
            b"error" => return Err(self.message(cursor)?),
            b"fatal" => return self.message(cursor).and_then(|message| Err(self.stop(message))),
            b"warning" => self.message(cursor).map(|message| self.warn(message))?,
            b"line" | b"pragma" => cursor.rest = b"",
            _ => {
                let find = |name: &[u8]| MAKERS.iter().find(|(known, _)| known.as_bytes() == name);
                let maker = find(name).or_else(|| find(name.strip_prefix(b"i")?));
                let (_, make) =
                    maker.ok_or_else(|| format!("unknown or unsupported directive '%{}'", text(name)))?;
                self.define_macro(cursor, name[0] == b'i', |assembler, operands| {
                    let operands = assembler.expand(operands)?;
                    let cursor = &mut Cursor::new(&operands);
                    make(assembler, cursor).and_then(|body| cursor.expect_end().map(|()| body))
                })?;
            }
        }
        cursor.expect_end()
    }

    fn begin_repetition(&mut self, operand: &[u8]) -> Parsed {
        let body = self.body(&["rep"], &["endrep"])?;
        let count = self.evaluate(operand)?;
        match u64::try_from(count).map_err(|_| format!("the count {count} is negative"))?.checked_sub(1) {
            Some(rounds) if !body.is_empty() => self.enter(Source::Repetition(body, rounds), 0),
            _ => Ok(()),
        }
    }

    fn message(&mut self, cursor: &mut Cursor) -> Parsed<String> {
        let words = self.expand(core::mem::take(&mut cursor.rest))?;
        let mut cursor = Cursor::new(&words);
        let quoted = cursor.string().ok().filter(|_| cursor.is_at_end());
        Ok(text(quoted.as_deref().unwrap_or(words.trim_ascii())).into())
    }
}
