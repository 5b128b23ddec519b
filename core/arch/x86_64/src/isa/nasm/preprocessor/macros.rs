//! Multi-line macros: their definitions, their calls, and what `%` stands for in a line of their bodies.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use embcc_base::HashMap;

use super::super::cursor::{Cursor, Keyword, Kind, integer, lower_case, name_length, split_token, tokens};
use super::super::{Assembler, Parsed, text};
use super::{Line, Source};
use crate::isa::Condition;

/// How many macros may differ only in their parameters or in the case of their names.
const OVERLOAD_LIMIT: usize = 256;
const INDIRECTION_LIMIT: u32 = 16;

pub(super) struct Named<Item> {
    /// `None` if it answers to any case.
    name: Option<Vec<u8>>,
    pub item: Item,
}

/// Macros by name in lower case, the latest last.
pub(super) struct Table<Item>(HashMap<Keyword, Vec<Rc<Named<Item>>>>);

impl<Item> Default for Table<Item> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<Item> Named<Item> {
    fn answers_to(&self, name: &[u8]) -> bool {
        self.name.as_ref().is_none_or(|own| own == name)
    }
}

impl<Item> Table<Item> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find(&self, name: &[u8]) -> impl Iterator<Item = &Rc<Named<Item>>> {
        let namesakes = if self.is_empty() { None } else { self.0.get(&lower_case(name)) };
        namesakes.into_iter().flatten().rev().filter(move |each| each.answers_to(name))
    }

    pub fn insert(&mut self, name: &[u8], ignores_case: bool, item: Item) -> Parsed {
        let namesakes = self.0.entry(lower_case(name)).or_default();
        if namesakes.len() == OVERLOAD_LIMIT {
            return Err(format!("at most {OVERLOAD_LIMIT} macros can share a name"));
        }
        namesakes.push(Rc::new(Named { name: (!ignores_case).then(|| name.to_vec()), item }));
        Ok(())
    }

    pub fn remove(&mut self, name: &[u8], is_unwanted: impl Fn(&Item) -> bool) {
        if let Some(namesakes) = self.0.get_mut(&lower_case(name)) {
            namesakes.retain(|each| !(each.answers_to(name) && is_unwanted(&each.item)));
        }
    }
}

pub(super) struct Macro {
    counts: RangeInclusive<usize>,
    /// Whether the last parameter takes the rest of the line.
    is_greedy: bool,
    defaults: Vec<Vec<u8>>,
    body: Rc<[Line]>,
    /// Whether the body has `%00`, and so defines the label before a call by itself.
    takes_label: bool,
}

pub(super) struct Call {
    called: Rc<Named<Macro>>,
    name: Vec<u8>,
    label: Vec<u8>,
    pub arguments: Vec<Vec<u8>>,
    number: u32,
}

/// Cuts `text` into at most `most` arguments. Braces protect commas, and parentheses may.
pub(super) fn split_arguments(text: &[u8], most: usize, minds_parentheses: bool) -> Vec<&[u8]> {
    let (mut arguments, mut start, mut end, mut depth) = (Vec::new(), 0, 0, 0u32);
    for (_, token) in tokens(text) {
        match (token, minds_parentheses) {
            (b"{", _) | (b"(", true) => depth += 1,
            (b"}", _) | (b")", true) => depth = depth.saturating_sub(1),
            (b",", _) if depth == 0 && arguments.len() + 1 < most => {
                arguments.push(&text[start..end]);
                start = end + 1;
            }
            _ => {}
        }
        end += token.len();
    }
    arguments.extend((!text.trim_ascii().is_empty()).then(|| &text[start..]));
    for argument in &mut arguments {
        let trimmed = argument.trim_ascii();
        *argument =
            trimmed.strip_prefix(b"{").and_then(|inside| inside.strip_suffix(b"}")).unwrap_or(trimmed);
    }
    arguments
}

/// Reads `2`, `1-3` or `1-*`.
fn parameter_counts(cursor: &mut Cursor) -> Parsed<RangeInclusive<usize>> {
    let count = |cursor: &mut Cursor| {
        let digits = cursor.rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let count: u16 =
            text(&cursor.rest[..digits]).parse().map_err(|_| cursor.unexpected("a number of parameters"))?;
        cursor.advance(digits);
        Parsed::Ok(usize::from(count))
    };
    let is_range = cursor.rest.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'-');
    let least = count(cursor)?;
    Ok(match is_range && cursor.eat("-") {
        true if cursor.eat("*") => least..=usize::MAX,
        true => least..=count(cursor)?,
        false => least..=least,
    })
}

impl Assembler<'_, '_> {
    /// The rest of `%macro`.
    pub(super) fn begin_macro(&mut self, cursor: &mut Cursor, ignores_case: bool) -> Parsed {
        let body = self.body(&["macro", "imacro"], &["endmacro", "endm"])?;
        let line = self.expand(core::mem::take(&mut cursor.rest))?;
        let cursor = &mut Cursor::new(&line);
        let (name, counts, is_greedy) = (cursor.name()?, parameter_counts(cursor)?, cursor.eat("+"));
        cursor.eat(".nolist");
        let most = if is_greedy { counts.end().saturating_sub(*counts.start()) } else { usize::MAX };
        let defaults = split_arguments(cursor.rest, most, false).into_iter().map(Vec::from).collect();
        let takes_label = body.iter().any(|line| memchr::memmem::find(&line.text, b"%00").is_some());
        let macros = &mut self.pass.preprocessor.macros;
        macros.remove(name, |old| old.counts == counts);
        macros.insert(name, ignores_case, Macro { counts, is_greedy, defaults, body, takes_label })
    }

    /// The rest of `%unmacro`.
    pub(super) fn forget_macro(&mut self, cursor: &mut Cursor) -> Parsed {
        let (name, counts) = (cursor.name()?, parameter_counts(cursor)?);
        cursor.eat("+");
        self.pass.preprocessor.macros.remove(name, |old| old.counts == counts);
        Ok(())
    }

    /// The test of `%ifmacro`.
    pub(super) fn has_macro(&self, cursor: &mut Cursor) -> Parsed<bool> {
        let name = cursor.name()?;
        let counts = if cursor.is_at_end() { 0..=usize::MAX } else { parameter_counts(cursor)? };
        let overlaps = |other: &Macro| {
            other.counts.start() <= counts.end() && (other.is_greedy || counts.start() <= other.counts.end())
        };
        Ok(self.pass.preprocessor.macros.find(name).any(|each| overlaps(&each.item)))
    }

    /// Starts the macro that `line` calls, after a label if it has one. False if it calls none.
    pub(super) fn call_macro(&mut self, line: &[u8]) -> Parsed<bool> {
        let mut cursor = Cursor::new(line);
        let mut label: &[u8] = b"";
        for _ in 0..2 {
            let Some(name) = cursor.take(Kind::Name) else { break };
            let state = &self.pass.preprocessor;
            let has_colon = cursor.eat(":");
            // Inside itself a macro's name means the instruction, or another macro.
            let is_free =
                |each: &&Rc<_>| !has_colon && !state.calls.iter().any(|call| Rc::ptr_eq(&call.called, each));
            let chosen = state.macros.find(name).filter(is_free).find_map(|each| {
                let Macro { counts, is_greedy, .. } = &each.item;
                let arguments =
                    split_arguments(cursor.rest, if *is_greedy { *counts.end() } else { usize::MAX }, false);
                counts.contains(&arguments.len()).then(|| (each.clone(), arguments))
            });
            let Some((called, arguments)) = chosen else {
                if state.macros.find(name).any(|each| is_free(&each))
                    && !super::super::directives::has_meaning(name)
                {
                    return Err(format!("no macro '{}' takes this number of arguments", text(name)));
                }
                label = name;
                continue;
            };
            let Macro { counts, defaults, body, takes_label, .. } = &called.item;
            let defaults = defaults.iter().skip(arguments.len() - counts.start()).map(Vec::as_slice);
            let arguments: Vec<_> = arguments.into_iter().chain(defaults).map(Vec::from).collect();
            self.spend(arguments.iter().map(|argument| argument.len() + 1).sum(), 1)?;
            if !label.is_empty() && !takes_label {
                self.define_label(label)?;
            }
            self.enter(Source::Macro(body.clone()), 0)?;
            let state = &mut self.pass.preprocessor;
            let number = state.unique_number();
            state.calls.push(Call { called, name: name.to_vec(), label: label.to_vec(), arguments, number });
            return Ok(true);
        }
        Ok(false)
    }

    /// Replaces parameters, the names that are local to a call or a context, and `%[...]`.
    pub(super) fn substitute(&mut self, mut rest: &[u8], depth: u32) -> Parsed<Vec<u8>> {
        let mut line = Vec::with_capacity(rest.len());
        let plain_tail = rest.iter().rev().take_while(|&&byte| byte != b'%').count();
        while rest.len() > plain_tail {
            let (_, token, after) = split_token(rest);
            rest = after;
            let replacement = match (token, rest) {
                (b"%", [b'[', inside @ ..]) if depth < INDIRECTION_LIMIT => {
                    let mut open = 1;
                    let length = inside.iter().position(|&byte| {
                        open += i32::from(byte == b'[') - i32::from(byte == b']');
                        open == 0
                    });
                    let (inside, after) = inside.split_at(length.ok_or("'%[' has no ']'")?);
                    rest = &after[1..];
                    let inside = self.substitute(inside, depth + 1)?;
                    Some(self.expand(inside.trim_ascii())?)
                }
                (b"%", [b'{', inside @ ..]) => {
                    let (inside, after) =
                        inside.split_at(memchr::memchr(b'}', inside).ok_or("'%{' has no '}'")?);
                    rest = &after[1..];
                    let mut tail = inside;
                    Some(if inside.contains(&b':') {
                        self.argument_range(inside).ok_or("the macro has no such range of arguments")?
                    } else {
                        [&self.reference(&mut tail)?.unwrap_or_default(), tail].concat()
                    })
                }
                (b"%", _) => self.reference(&mut rest)?,
                _ => None,
            };
            self.spend(replacement.as_ref().map_or(0, Vec::len), replacement.is_some().into())?;
            line.extend_from_slice(replacement.as_deref().unwrap_or(token));
        }
        line.extend_from_slice(rest);
        Ok(line)
    }

    /// What `%{first:last}` stands for. A negative number counts from the end.
    fn argument_range(&self, inside: &[u8]) -> Option<Vec<u8>> {
        let arguments = &self.pass.preprocessor.calls.last()?.arguments;
        let index = |number: &str| {
            let number: isize = number.parse().ok()?;
            let index = if number < 0 {
                arguments.len().checked_add_signed(number)
            } else {
                (number as usize).checked_sub(1)
            };
            index.filter(|&index| index < arguments.len())
        };
        let (first, last) =
            text(inside).split_once(':').and_then(|(first, last)| index(first).zip(index(last)))?;
        let mut chosen = arguments[first.min(last)..=first.max(last)].to_vec();
        if first > last {
            chosen.reverse();
        }
        Some(chosen.join(&b','))
    }

    /// Reads what follows a `%`, if it stands for anything here.
    fn reference(&self, rest: &mut &[u8]) -> Parsed<Option<Vec<u8>>> {
        let state = &self.pass.preprocessor;
        let unique = |number: u32| format!("..@{number}.").into_bytes();
        let sign = usize::from(matches!(rest, [b'+' | b'-', ..]));
        let digits = &rest[sign..][..rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let (length, replacement) = match (*rest, state.calls.last()) {
            ([b'$', ..], _) => {
                let dollars = rest.iter().take_while(|&&byte| byte == b'$').count();
                let context = state.contexts.iter().nth_back(dollars - 1);
                (dollars, unique(context.ok_or("the stack of contexts is not deep enough for this name")?.1))
            }
            ([b'%', name @ ..], Some(call)) if name_length(name) > 0 => (1, unique(call.number)),
            ([b'?', after @ ..], Some(call)) => (1 + usize::from(after.starts_with(b"?")), call.name.clone()),
            (_, Some(call)) if !digits.is_empty() => {
                let argument = || call.arguments.get(usize::try_from(integer(digits)?).ok()?.checked_sub(1)?);
                let argument = argument().cloned().unwrap_or_default();
                let replacement = match digits {
                    b"00" => call.label.clone(),
                    b"0" => call.arguments.len().to_string().into(),
                    _ if sign == 0 => argument,
                    _ => {
                        let condition = Condition::named(&lower_case(&argument));
                        let condition =
                            condition.ok_or_else(|| String::from("this argument is not a condition code"))?;
                        if rest[0] == b'-' { condition.negated() } else { condition }.name().into()
                    }
                };
                (sign + digits.len(), replacement)
            }
            _ => return Ok(None),
        };
        *rest = &rest[length..];
        Ok(Some(replacement))
    }
}
