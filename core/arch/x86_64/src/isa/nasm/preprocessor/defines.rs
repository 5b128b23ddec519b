//! Single-line macros. One does not expand inside its own expansion, and names may be overloaded by the number of
//! parameters.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::cell::Cell;

use super::super::cursor::{Cursor, Kind, quote, split_token, tokens};
use super::super::expression::reserved_name;
use super::super::{Assembler, Parsed, text};
use super::macros::{Named, split_arguments};

const NESTING_LIMIT: u32 = 200;
/// Parameters are found by a linear search.
pub(super) const PARAMETER_LIMIT: usize = 256;

pub(super) struct Define {
    /// `None` if it is used without parentheses.
    parameters: Option<Vec<Vec<u8>>>,
    body: Vec<u8>,
    is_active: Cell<bool>,
}

/// A macro, and its body with the arguments of one call.
type Instance = (Rc<Named<Define>>, Vec<u8>);

/// The text between the parenthesis that starts `text` and its partner, and what follows that.
fn split_parentheses(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let inside = text.trim_ascii_start().strip_prefix(b"(")?;
    let (mut depth, mut length) = (0u32, 0);
    for (_, token) in tokens(inside) {
        match token {
            b")" if depth == 0 => return Some((&inside[..length], &inside[length + 1..])),
            b")" => depth -= 1,
            b"(" => depth += 1,
            _ => {}
        }
        length += token.len();
    }
    None
}

impl Assembler<'_, '_> {
    /// Reads the name that a directive defines and its parameters, and gives it what `body` makes of the rest.
    pub(super) fn define_macro(
        &mut self,
        cursor: &mut Cursor,
        ignores_case: bool,
        body: impl FnOnce(&mut Self, &[u8]) -> Parsed<Vec<u8>>,
    ) -> Parsed {
        let has_parameters = split_token(cursor.rest).2.starts_with(b"(");
        let name = cursor.name()?;
        let mut parameters = has_parameters.then(Vec::new);
        if let Some(parameters) = parameters.as_mut().filter(|_| cursor.eat("(")) {
            while !cursor.eat(")") {
                if parameters.len() == PARAMETER_LIMIT {
                    return Err(format!("a macro can have at most {PARAMETER_LIMIT} parameters"));
                } else if !parameters.is_empty() {
                    cursor.expect(",")?;
                }
                parameters.push(cursor.name()?.to_vec());
            }
        }
        let body = body(self, core::mem::take(&mut cursor.rest))?;
        let count = parameters.as_ref().map(Vec::len);
        let is_replaced = |old: &Define| {
            old.parameters.as_ref().map(Vec::len).zip(count).is_none_or(|(old, new)| old == new)
        };
        let defines = &mut self.pass.preprocessor.defines;
        defines.remove(name, is_replaced);
        defines.insert(name, ignores_case, Define { parameters, body, is_active: Cell::new(false) })
    }

    pub(super) fn built_in(&self, name: &[u8]) -> Option<Vec<u8>> {
        let place = || self.context.sources.line(&mut Default::default(), self.pass.position);
        Some(match reserved_name(name)? {
            b"FILE" => quote(place()?.0.as_bytes()),
            b"LINE" => place()?.1.to_string().into(),
            b"BITS" => (self.pass.mode * 8).to_string().into(),
            b"OUTPUT_FORMAT" => if self.output.is_flat { "bin" } else { "elf64" }.into(),
            b"SECT" => {
                [b"[section ", &self.output.sections[self.pass.last_section].spec.name[..], b"]"].concat()
            }
            b"NASM_MAJOR" => "2".into(),
            b"NASM_MINOR" => "16".into(),
            b"NASM_VERSION_ID" => "0x02100000".into(),
            b"EMBCC" => "1".into(),
            _ => return None,
        })
    }

    /// A quick test, which most lines fail.
    pub(super) fn may_expand(&self, line: &[u8]) -> bool {
        let defines = &self.pass.preprocessor.defines;
        let is_macro = |(kind, token)| kind == Kind::Name && defines.find(token).next().is_some();
        line.windows(2).any(|pair| matches!(pair, b"%+" | b"__"))
            || !defines.is_empty() && tokens(line).any(is_macro)
    }

    /// Expands the single-line macros in `line`, and joins the tokens around each `%+`.
    pub(super) fn expand(&mut self, line: &[u8]) -> Parsed<Vec<u8>> {
        let mut expanded = Vec::with_capacity(line.len());
        self.expand_into(&mut expanded, line, 0)?;
        while let Some(joined) = join_tokens(&expanded) {
            self.spend(joined.len(), 1)?;
            expanded.clear();
            self.expand_into(&mut expanded, &joined, 0)?;
        }
        Ok(expanded)
    }

    fn expand_into(&mut self, expanded: &mut Vec<u8>, mut rest: &[u8], depth: u32) -> Parsed {
        if depth > NESTING_LIMIT {
            return Err(self.stop(format!("single-line macros nest more than {NESTING_LIMIT} deep")));
        }
        while !rest.is_empty() {
            let (kind, token, after) = split_token(rest);
            rest = after;
            let mut start = expanded.len();
            expanded.extend_from_slice(token);
            let mut needs_arguments = false;
            // An expansion may end in the name of a macro whose arguments follow it.
            while kind == Kind::Name
                && let Some((define, body)) =
                    self.instantiate(&expanded[start..], &mut rest, needs_arguments, depth)?
            {
                expanded.truncate(start);
                define.item.is_active.set(true);
                let result = self.expand_into(expanded, &body, depth + 1);
                define.item.is_active.set(false);
                result?;
                if !rest.trim_ascii_start().starts_with(b"(") {
                    break;
                }
                start = expanded.len() - tokens(&expanded[start..]).last().map_or(0, |(_, last)| last.len());
                needs_arguments = true;
            }
            if let Some(value) = self.built_in(&expanded[start..]) {
                expanded.splice(start.., value);
            }
        }
        Ok(())
    }

    /// The macro that `name` calls, if any. Its arguments are taken from `rest`.
    #[inline(never)]
    fn instantiate(
        &mut self,
        name: &[u8],
        rest: &mut &[u8],
        needs_arguments: bool,
        depth: u32,
    ) -> Parsed<Option<Instance>> {
        let usable =
            || self.pass.preprocessor.defines.find(name).filter(|define| !define.item.is_active.get());
        let Some(first) = usable().next().cloned() else { return Ok(None) };
        if first.item.parameters.is_none() {
            self.spend(first.item.body.len(), 1)?;
            return Ok((!needs_arguments).then(|| (first.clone(), first.item.body.clone())));
        } else if !rest.trim_ascii_start().starts_with(b"(") {
            return Ok(None);
        }
        let (inside, after) =
            split_parentheses(rest).ok_or_else(|| format!("the call of '{}' has no ')'", text(name)))?;
        let arguments = split_arguments(inside, usize::MAX, true);
        let takes =
            |count| usable().find(|define| define.item.parameters.as_ref().map(Vec::len) == Some(count));
        let define = takes(arguments.len()).or_else(|| takes(arguments.len().max(1))).cloned();
        let define =
            define.ok_or_else(|| format!("'{}' does not take {} arguments", text(name), arguments.len()))?;
        self.spend(inside.len() + define.item.body.len(), 1)?;
        *rest = after;
        let mut values = Vec::new();
        for argument in arguments {
            self.expand_into(values.push_mut(Vec::new()), argument, depth + 1)?;
        }
        let mut body = Vec::new();
        for (_, token) in tokens(&define.item.body) {
            let index = define.item.parameters.iter().flatten().position(|parameter| parameter == token);
            let value = index.map_or(token, |index| values.get(index).map_or(&[], |value| value));
            self.spend(value.len(), index.is_some().into())?;
            body.extend_from_slice(value);
        }
        Ok(Some((define, body)))
    }
}

/// `line` without each `%+` and the spaces around it, if it has one.
fn join_tokens(mut rest: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(rest, b"%+")?;
    let (mut joined, mut has_joined) = (Vec::new(), false);
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix(b"%+") {
            joined.truncate(joined.trim_ascii_end().len());
            (rest, has_joined) = (after.trim_ascii_start(), true);
        } else {
            let (_, token, after) = split_token(rest);
            joined.extend_from_slice(token);
            rest = after;
        }
    }
    has_joined.then_some(joined)
}
