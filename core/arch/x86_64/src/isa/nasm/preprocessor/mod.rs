//! NASM's preprocessor. Lines come from a stack of files, macro calls and repetitions, so nothing recurses.
//!
//! A line first gets its parameters and the unique names of `%%label` and `%$label`. It is then a directive, or
//! has its single-line macros expanded and is a call of a multi-line macro or a statement.

mod conditions;
mod defines;
mod directives;
mod macros;

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use embcc_base::{FileId, Position, SourceText, saved};

use self::conditions::Conditional;
use self::defines::Define;
use self::macros::{Call, Macro, Table};
use super::cursor::{Cursor, Keyword, Kind, lower_case, tokens};
use super::{Assembler, Parsed, text};

const DEPTH_LIMIT: usize = 1000;

#[derive(Default)]
pub(super) struct Preprocessor {
    frames: Vec<Frame>,
    /// The calls among the frames.
    calls: Vec<Call>,
    conditionals: Vec<Conditional>,
    defines: Table<Define>,
    macros: Table<Macro>,
    /// The name and the number of each `%push`.
    contexts: Vec<(Vec<u8>, u32)>,
    last_number: u32,
}

/// A line of a macro or a repetition.
struct Line {
    text: Vec<u8>,
    position: Position,
}

struct Frame {
    source: Source,
    /// The next byte of a file, or the next line of a body.
    next: usize,
    /// How many conditionals were open when it began.
    conditionals: usize,
}

enum Source {
    File(SourceText, Position),
    Macro(Rc<[Line]>),
    /// With the number of rounds after this one.
    Repetition(Rc<[Line]>, u64),
}

impl Preprocessor {
    pub fn is_in_macro(&self) -> bool {
        !self.calls.is_empty()
    }

    fn unique_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    /// Leaves the innermost frame that `is_wanted`, and all inside it. False if there is none.
    fn leave(&mut self, is_wanted: fn(&Source) -> bool) -> bool {
        let Some(index) = self.frames.iter().rposition(|frame| is_wanted(&frame.source)) else {
            return false;
        };
        self.conditionals.truncate(self.frames[index].conditionals);
        let calls =
            self.frames.drain(index..).filter(|frame| matches!(frame.source, Source::Macro(_))).count();
        self.calls.truncate(self.calls.len() - calls);
        true
    }
}

impl Frame {
    /// Reads a line without its comment, and gives where it starts.
    fn read(&mut self, line: &mut Vec<u8>) -> Option<Position> {
        line.clear();
        let (file, start) = match &self.source {
            Source::File(file, start) => (file, start),
            Source::Macro(lines) | Source::Repetition(lines, _) => {
                let Line { text, position } = lines.get(self.next)?;
                line.extend_from_slice(text);
                self.next += 1;
                return Some(*position);
            }
        };
        let first = Some(self.next).filter(|&first| first < file.len())?;
        loop {
            let rest = &file[self.next..];
            let (part, ending) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
            self.next += part.len() + ending.len().min(1 + usize::from(ending.starts_with(b"\r\n")));
            let continued = part.strip_suffix(b"\\").filter(|before| !saved::takes_a_trail_byte(before));
            line.extend_from_slice(continued.unwrap_or(part));
            if continued.is_none() {
                break;
            }
        }
        let indent = file[first..self.next].iter().take_while(|byte| b" \t".contains(byte)).count();
        if line.contains(&b';') {
            line.truncate(
                tokens(line).take_while(|(_, token)| *token != b";").map(|(_, token)| token.len()).sum(),
            );
        }
        Some(Position(start.0 + (first + indent) as u32))
    }
}

/// The name in lower case and the operands of the directive that `line` is, if it is one.
fn split_directive(line: &[u8]) -> Option<(Keyword, Cursor<'_>)> {
    let mut cursor = Cursor { rest: line.trim_ascii().strip_prefix(b"%")? };
    let name = cursor.take(Kind::Name).filter(|name| !name.starts_with(b"$") && !name.starts_with(b"?"))?;
    Some((lower_case(name), cursor))
}

impl Assembler<'_, '_> {
    pub(super) fn open(&mut self, file: FileId) -> Parsed {
        let sources = &self.context.sources;
        let (content, start) = (sources.text(file).clone(), sources.start(file));
        let Some(next) = saved::text_start(&content) else {
            return Err(self.stop(format!("{} {}", sources.path(file), saved::IS_UTF_16)));
        };
        self.enter(Source::File(content, start), next)
    }

    fn enter(&mut self, source: Source, next: usize) -> Parsed {
        let state = &mut self.pass.preprocessor;
        if state.frames.len() > DEPTH_LIMIT {
            return Err(self
                .stop(format!("macros, repetitions and included files nest more than {DEPTH_LIMIT} deep")));
        }
        state.frames.push(Frame { source, next, conditionals: state.conditionals.len() });
        Ok(())
    }

    /// Reads the next line; false at the end of all input.
    pub(super) fn next_line(&mut self, line: &mut Vec<u8>) -> bool {
        loop {
            let state = &mut self.pass.preprocessor;
            let Some(frame) = state.frames.last_mut() else { return false };
            if let Some(position) = frame.read(line) {
                // An error in a macro is shown at the outermost call.
                if state.calls.is_empty() {
                    self.pass.position = position;
                }
                return true;
            }
            let depth = frame.conditionals.min(state.conditionals.len());
            let unclosed = state.conditionals.drain(depth..).next();
            match &mut frame.source {
                Source::Repetition(_, rounds @ 1..) => (*rounds, frame.next) = (*rounds - 1, 0),
                _ => _ = state.leave(|_| true),
            }
            if let Some(open) = unclosed {
                self.pass.position = open.position;
                self.check(Err("this conditional has no '%endif'".into()), b"");
            }
        }
    }

    pub(super) fn preprocess(&mut self, line: &[u8]) -> Parsed {
        if self.pass.preprocessor.frames.len() > 1 {
            self.spend(line.len(), 1)?;
        }
        let directive = split_directive(line);
        let is_conditional =
            directive.as_ref().map_or(Ok(false), |(name, operands)| self.conditional(name, *operands))?;
        if is_conditional || self.pass.preprocessor.is_skipping() {
            return Ok(());
        }
        if let Some((name, operands)) = directive {
            let operands = self.substitute(operands.rest, 0)?;
            return self.preprocessor_directive(&name, &mut Cursor::new(&operands));
        }
        let line = if line.contains(&b'%') { &self.substitute(line, 0)? } else { line };
        let line = if self.may_expand(line) { &self.expand(line)? } else { line };
        if !self.pass.preprocessor.macros.is_empty() && self.call_macro(line)? {
            Ok(())
        } else {
            self.statement(line)
        }
    }

    /// Reads the lines up to the one of `closers` that matches the directive just read.
    fn body(&mut self, openers: &[&str], closers: &[&str]) -> Parsed<Rc<[Line]>> {
        let (mut lines, mut line, mut depth, mut size) = (Vec::new(), Vec::new(), 0u32, 0);
        while let Some(position) =
            self.pass.preprocessor.frames.last_mut().and_then(|frame| frame.read(&mut line))
        {
            let name = split_directive(&line).map(|(name, _)| name).unwrap_or_default();
            let is_among = |names: &[&str]| names.contains(&&*text(&name));
            if is_among(closers) && depth == 0 {
                return self.spend(size, 1).map(|()| lines.into());
            }
            depth = depth + u32::from(is_among(openers)) - u32::from(is_among(closers));
            size += line.len() + super::STEP_COST;
            if !line.trim_ascii().is_empty() {
                lines.push(Line { text: line.clone(), position });
            }
        }
        self.spend(size, 1)?;
        Err(format!("this has no '%{}'", closers[0]))
    }

    /// The value of an expression that may not wait for a later line.
    fn constant(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        self.symbols.has_looked_ahead = false;
        let number = self.number(cursor)?;
        if self.symbols.has_looked_ahead {
            return Err("the preprocessor cannot use a symbol before its definition".into());
        }
        Ok(number)
    }

    /// The value of all of `operands`, once their macros are expanded.
    fn evaluate(&mut self, operands: &[u8]) -> Parsed<i64> {
        let expanded = self.expand(operands)?;
        let cursor = &mut Cursor::new(&expanded);
        self.constant(cursor).and_then(|number| cursor.expect_end().map(|()| number))
    }
}
