//! `.macro`, `.rept` and `.irp`. A body is kept as text; a call replaces each `\name` in it and reads the result.
//!
//! After `.altmacro`, a name needs no backslash, and an argument may be `%expression` or `<text>`.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::input::{EXPANSION_LIMIT, Frame, FrameKind, Origin};
use super::statement::{Keyword, is_name_byte, quoted_length};
use super::{Parsed, Parser, Statement, TextError};

/// Parameters are found by a linear search.
const PARAMETER_LIMIT: usize = 256;
const REPETITIONS: &[&[u8]] = &[b".rept", b".irp", b".irpc"];

/// A parameter's name, and the text that it stands for.
type Binding<'text> = (&'text [u8], Cow<'text, [u8]>);

pub(super) struct Macro {
    parameters: Vec<Parameter>,
    body: Vec<u8>,
}

struct Parameter {
    name: Vec<u8>,
    default: Vec<u8>,
    is_required: bool,
    takes_the_rest: bool,
}

impl Parser<'_, '_> {
    /// Reads a directive about macros or repetitions. False if `name` is not one.
    pub(super) fn macro_directive(
        &mut self,
        name: &[u8],
        statement: &mut Statement,
        start: usize,
    ) -> Parsed<bool> {
        match name {
            b".macro" => {
                let frame = self.body(statement, start, &[b".macro"], ".endm")?;
                define(statement, frame.text[frame.range].to_vec())?;
            }
            b".purgem" => {
                let name = macro_name(statement)?;
                statement
                    .stream
                    .parser
                    .macros
                    .remove(&name)
                    .ok_or_else(|| TextError::new(start, "no such macro"))?;
            }
            b".exitm" => {
                let call = self.frames.iter().rposition(|frame| frame.kind == FrameKind::Macro);
                let call = call.ok_or_else(|| TextError::new(start, "'.exitm' is outside a macro"))?;
                self.conditionals.truncate(self.frames[call].conditionals);
                self.frames.truncate(call);
            }
            b".rept" => {
                let frame = self.body(statement, start, REPETITIONS, ".endr")?;
                let count = u64::try_from(statement.number()?)
                    .map_err(|_| TextError::new(start, "count is negative"))?;
                if let Some(repeats) = count.checked_sub(1) {
                    self.enter(Frame { repeats, ..frame }, statement, start)?;
                }
            }
            b".irp" | b".irpc" => self.repeat_for_each(statement, start, name == b".irpc")?,
            b".altmacro" | b".noaltmacro" => {
                statement.stream.parser.has_alternate_macros = name == b".altmacro"
            }
            b".endm" => return Err(TextError::new(start, "no '.macro' is open here")),
            b".endr" => return Err(TextError::new(start, "no '.rept' or '.irp' is open here")),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn repeat_for_each(&mut self, statement: &mut Statement, start: usize, by_character: bool) -> Parsed {
        let frame = self.body(statement, start, REPETITIONS, ".endr")?;
        let name = statement.name()?;
        statement.eat(b',');
        let mut values: Vec<&[u8]> = Vec::new();
        while !statement.is_at_end() {
            match argument(statement) {
                value if by_character => values.extend(value.chunks(1)),
                value => values.push(value),
            }
            statement.eat(b',');
        }
        if values.is_empty() {
            values.push(b"");
        }
        let mut text = Vec::new();
        for value in values {
            substitute(&mut text, &frame.text[frame.range.clone()], &[(&name, value.into())], statement);
        }
        self.expand(text, FrameKind::Repetition, statement, start)
    }

    pub(super) fn call_macro(
        &mut self,
        definition: &Macro,
        statement: &mut Statement,
        start: usize,
    ) -> Parsed {
        let parameters = &definition.parameters;
        let mut bindings: Vec<Binding> =
            parameters.iter().map(|each| (&*each.name, Cow::from(&*each.default))).collect();
        let mut positions = 0..parameters.len();
        while !statement.is_at_end() {
            let argument_start = statement.offset();
            let word = statement.word();
            let named = parameters.iter().position(|each| each.name == word);
            let named = named.filter(|_| !statement.remaining().starts_with(b"==") && statement.eat(b'='));
            if named.is_none() {
                statement.rewind(argument_start);
            }
            let index = named.or_else(|| positions.next());
            let index =
                index.ok_or_else(|| TextError::new(argument_start, "too many arguments for this macro"))?;
            let value = match statement.stream.parser.has_alternate_macros {
                _ if parameters[index].takes_the_rest => statement.rest().into(),
                true => alternate_argument(statement)?,
                false => argument(statement).into(),
            };
            if !value.is_empty() {
                bindings[index].1 = value;
            }
            statement.eat(b',');
        }
        if let Some((missing, _)) =
            parameters.iter().zip(&bindings).find(|(each, bound)| each.is_required && bound.1.is_empty())
        {
            let name = String::from_utf8_lossy(&missing.name);
            return Err(TextError::new(start, format!("this macro needs a value for '{name}'")));
        }
        let mut text = Vec::new();
        substitute(&mut text, &definition.body, &bindings, statement);
        statement.stream.parser.macro_calls += 1;
        self.expand(text, FrameKind::Macro, statement, start)
    }

    fn expand(&mut self, text: Vec<u8>, kind: FrameKind, statement: &mut Statement, start: usize) -> Parsed {
        let origin = Origin::Expansion(self.origin.position(start));
        self.enter(Frame::new(text.into(), origin, kind, self.conditionals.len()), statement, start)
    }
}

fn macro_name(statement: &mut Statement) -> Parsed<Vec<u8>> {
    let name = statement.keyword(&mut Keyword::new()).to_vec();
    if name.is_empty() { Err(statement.unexpected("the name of a macro")) } else { Ok(name) }
}

fn define(statement: &mut Statement, body: Vec<u8>) -> Parsed {
    let start = statement.offset();
    let name = macro_name(statement)?;
    let mut parameters = Vec::new();
    statement.eat(b',');
    while !statement.is_at_end() {
        if parameters.len() == PARAMETER_LIMIT {
            return Err(TextError::new(
                start,
                format!("a macro can have at most {PARAMETER_LIMIT} parameters"),
            ));
        }
        let name = statement.name()?.into_owned();
        let qualifier_start = statement.offset();
        let (is_required, takes_the_rest) = match statement.eat(b':').then(|| statement.word()) {
            None => (false, false),
            Some(b"req") => (true, false),
            Some(b"vararg") => (false, true),
            Some(_) => return Err(TextError::new(qualifier_start, "expected ':req' or ':vararg'")),
        };
        let default = if statement.eat(b'=') { argument(statement).to_vec() } else { Vec::new() };
        parameters.push(Parameter { name, default, is_required, takes_the_rest });
        statement.eat(b',');
    }
    let macros = &mut statement.stream.parser.macros;
    if macros.contains_key(&name) {
        return Err(TextError::new(
            start,
            format!("macro '{}' is already defined", String::from_utf8_lossy(&name)),
        ));
    }
    macros.insert(name, Arc::new(Macro { parameters, body }));
    Ok(())
}

/// Reads one argument, without its quotes. It ends at a comma, or at a space that no operator bridges.
fn argument<'text>(statement: &mut Statement<'text>) -> &'text [u8] {
    let text = statement.remaining();
    if text.starts_with(b"\"") {
        let quoted = &statement.advance(quoted_length(text))[1..];
        return quoted.strip_suffix(b"\"").unwrap_or(quoted);
    }
    let is_operator = |byte: u8| b"+-*/|&^<>=!~".contains(&byte);
    let (mut end, mut depth) = (0, 0u32);
    while let Some(&byte) = text.get(end) {
        match byte {
            b',' if depth == 0 => break,
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b' ' | b'\t' if depth == 0 => {
                let rest = text[end..].trim_ascii_start();
                let continues = match rest {
                    [b'-' | b'*' | b'~', after, ..] => after.is_ascii_whitespace(),
                    [next, ..] => is_operator(*next),
                    [] => false,
                };
                if !continues && !is_operator(text[end - 1]) {
                    break;
                }
                end = text.len() - rest.len();
                continue;
            }
            _ => {}
        }
        end += quoted_length(&text[end..]);
    }
    statement.advance(end).trim_ascii_end()
}

/// The same after `.altmacro`, where a string keeps its quotes and `!` escapes a byte between angle brackets.
fn alternate_argument<'text>(statement: &mut Statement<'text>) -> Parsed<Cow<'text, [u8]>> {
    let text = statement.remaining();
    match text {
        [b'%', ..] => {
            statement.advance(1);
            Ok(statement.number()?.to_string().into_bytes().into())
        }
        [b'"', ..] => Ok(statement.advance(quoted_length(text)).into()),
        [b'<', inside @ ..] => {
            let (mut value, mut depth, mut bytes) = (Vec::new(), 0u32, inside.iter());
            while let Some(&byte) = bytes.next() {
                match byte {
                    b'>' if depth == 0 => {
                        statement.advance(text.len() - bytes.len());
                        return Ok(value.into());
                    }
                    b'!' => value.extend(bytes.next()),
                    _ => value.push(byte),
                }
                depth = depth + u32::from(byte == b'<') - u32::from(byte == b'>');
            }
            Err(TextError::new(statement.offset(), "this '<' has no '>'"))
        }
        _ => Ok(argument(statement).into()),
    }
}

/// `body` with a backslash before each parameter that is written `name`, `&name` or `&name&`.
fn with_backslashes(mut body: &[u8], bindings: &[Binding]) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some(&first) = body.first() {
        let named = &body[usize::from(matches!(first, b'&' | b'\\'))..];
        let (name, rest) = named.split_at(named.iter().take_while(|&&byte| is_name_byte(byte)).count());
        if bindings.iter().any(|(known, _)| *known == name) {
            text.extend([b"\\", name, b"\\()"].concat());
            body = rest.strip_prefix(b"&").filter(|_| first == b'&').unwrap_or(rest);
        } else {
            let other;
            (other, body) = body.split_at((body.len() - rest.len()).max(1));
            text.extend_from_slice(other);
        }
    }
    text
}

/// Appends `body` with each `\name` replaced. It stops once the text is too long to be accepted.
fn substitute(text: &mut Vec<u8>, body: &[u8], bindings: &[Binding], statement: &mut Statement) {
    let state = &mut statement.stream.parser;
    let marked = state.has_alternate_macros.then(|| with_backslashes(body, bindings));
    let mut body = marked.as_deref().unwrap_or(body);
    // A call that expands to little still takes time.
    state.expanded = state.expanded.saturating_add((body.len() + bindings.len()) as u64);
    while state.expanded.saturating_add(text.len() as u64) <= EXPANSION_LIMIT {
        let Some(backslash) = memchr::memchr(b'\\', body) else {
            text.extend_from_slice(body);
            return text.push(b'\n');
        };
        text.extend_from_slice(&body[..backslash]);
        body = &body[backslash + 1..];
        let name = &body[..body.iter().take_while(|&&byte| is_name_byte(byte)).count()];
        if let Some((_, value)) = bindings.iter().find(|(known, _)| *known == name) {
            text.extend_from_slice(value);
            body = &body[name.len()..];
        } else if let Some(rest) = body.strip_prefix(b"@") {
            text.extend_from_slice(state.macro_calls.to_string().as_bytes());
            body = rest;
        } else if let Some(rest) = body.strip_prefix(b"()") {
            body = rest;
        } else {
            text.push(b'\\');
        }
    }
}
