//! Labels, assignments, and the directives that describe symbols.

use embcc_obj::{Binding, ObjectFormat, SymbolKind};

use super::data::{self, alignment_log2};
use super::expression::label_number;
use super::statement::Label;
use super::{Parsed, Statement, TextError};
use crate::Symbol;
use crate::print::{BINDING_DIRECTIVES, SYMBOL_KIND_NAMES, VISIBILITY_DIRECTIVES};
use crate::symbols::Definition;

/// The most that a common symbol is aligned to when it does not say.
const NATURAL_ALIGNMENT_LIMIT: u64 = 16;

pub(super) fn look_up<T: Copy>(names: &[(&str, T)], name: &[u8]) -> Option<T> {
    names.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, item)| item)
}

/// Reads a directive that describes symbols. False if `name` is not one.
pub(super) fn directive(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    let binding = look_up(BINDING_DIRECTIVES, if name == b".global" { b".globl" } else { name });
    let visibility = look_up(VISIBILITY_DIRECTIVES, name);
    match name {
        _ if binding.is_some() || visibility.is_some() => statement.list(|statement| {
            let (symbol, stream) = (statement.symbol()?, &mut *statement.stream);
            match (binding, visibility) {
                // Whichever comes first, `.weak` outweighs `.globl`.
                (Some(Binding::Global), _) if stream.symbols.binding(symbol) == Binding::Weak => {}
                (Some(binding), _) => stream.set_binding(symbol, binding),
                (_, visibility) => {
                    visibility.into_iter().for_each(|each| stream.set_visibility(symbol, each))
                }
            }
            Ok(())
        })?,
        b".type" => {
            let symbol = statement.symbol()?;
            statement.eat(b',');
            let start = statement.offset();
            let kind = look_up(SYMBOL_KIND_NAMES, &type_name(statement)?);
            statement
                .stream
                .set_kind(symbol, kind.ok_or_else(|| TextError::new(start, "unsupported symbol type"))?);
        }
        b".size" => {
            let symbol = statement.symbol()?;
            statement.expect(b',')?;
            let size = statement.expression()?;
            statement.stream.set_size(symbol, size);
        }
        b".set" | b".equ" | b".equiv" => drop(statement.set(name != b".equiv")?),
        b".symver" => {
            let name = statement.name()?.into_owned();
            statement.expect(b',')?;
            let mut versioned = statement.name()?.into_owned();
            statement.expect(b'@')?;
            versioned.push(b'@');
            versioned.extend(statement.eat(b'@').then_some(b'@'));
            statement.eat(b'@');
            versioned.extend(statement.word());
            statement.stream.parser.versions.push([name, versioned]);
        }
        b".comm" | b".lcomm" => common(statement, name == b".lcomm")?,
        _ => return Ok(false),
    }
    Ok(true)
}

impl super::State {
    /// A definition gains its versioned name, and a reference takes it instead.
    pub(crate) fn add_versions(&self, object: &mut embcc_obj::Object<'_>) {
        for [name, versioned] in &self.versions {
            let Some(symbol) = object.symbols.values_mut().find(|symbol| *symbol.name == **name) else {
                continue;
            };
            let renamed = embcc_obj::Symbol { name: versioned.clone().into(), ..symbol.clone() };
            if symbol.place == embcc_obj::Place::Undefined {
                *symbol = renamed;
            } else {
                object.symbols.push(renamed);
            }
        }
    }
}

impl Statement<'_> {
    /// Reads a name, and gives its symbol.
    pub fn symbol(&mut self) -> Parsed<Symbol> {
        let name = self.name()?;
        Ok(self.stream.symbol(&name))
    }

    /// Makes the next label in the text name a function.
    pub fn expect_function(&mut self) {
        self.stream.parser.next_label_is_function = true;
    }

    /// Reads `name, expression` as `.set` does, and gives the symbol.
    pub fn set(&mut self, may_reassign: bool) -> Parsed<Symbol> {
        let (start, name) = (self.offset(), self.name()?);
        self.expect(b',')?;
        assign(self, &name, may_reassign, start)?;
        Ok(self.stream.symbol(&name))
    }
}

/// Reads `@name`, `%name`, `"name"` or `name`.
pub(super) fn type_name<'text>(statement: &mut Statement<'text>) -> Parsed<alloc::borrow::Cow<'text, [u8]>> {
    if statement.eat(b'@') || statement.eat(b'%') { Ok(statement.word().into()) } else { statement.name() }
}

pub(super) fn check_undefined(statement: &Statement, symbol: Symbol, start: usize) -> Parsed {
    match statement.stream.symbols.definition(symbol) {
        Definition::Undefined => Ok(()),
        _ => Err(TextError::new(start, statement.stream.symbols.already_defined(symbol))),
    }
}

pub(super) fn define_label(statement: &mut Statement, label: &Label, start: usize) -> Parsed {
    let stream = &mut *statement.stream;
    let symbol = match label {
        Label::Named(name) => stream.symbol(name),
        Label::Numeric(digits) => {
            let label = stream.parser.numeric_labels.entry(label_number(digits, start)?).or_default();
            let symbol =
                label.forward.take().map_or_else(|| stream.symbols.anonymous(), |(symbol, _)| symbol);
            *label.backward.insert(symbol)
        }
    };
    // As in GNU as, a label may be repeated where it stands: a naked function's text may start with its own name.
    if !matches!(stream.symbols.definition(symbol), Definition::Label(place) if place == stream.place()) {
        check_undefined(statement, symbol, start)?;
        statement.stream.define_label(symbol);
    }
    if core::mem::take(&mut statement.stream.parser.next_label_is_function) {
        statement.stream.set_kind(symbol, SymbolKind::Function);
    }
    Ok(())
}

/// Reads `name = expression`, if that is what comes next.
pub(super) fn assignment(statement: &mut Statement) -> Parsed<bool> {
    let start = statement.offset();
    match statement.name() {
        Ok(name) if statement.eat(b'=') => assign(statement, &name, true, start).map(|()| true),
        _ => {
            statement.rewind(start);
            Ok(false)
        }
    }
}

fn assign(statement: &mut Statement, name: &[u8], may_reassign: bool, start: usize) -> Parsed {
    if name == b"." {
        return data::origin(statement);
    }
    let value = statement.expression()?;
    if value.modifier != crate::Modifier::NONE {
        return Err(TextError::new(start, "a symbol cannot be set to a value with an '@' suffix"));
    }
    let symbols = &mut statement.stream.symbols;
    let mut symbol = symbols.named(name);
    // The name moves to a new symbol, so that earlier uses keep the old value.
    if may_reassign && matches!(symbols.definition(symbol), Definition::Formula(_)) {
        symbol = symbols.anonymous();
        symbols.give_name(symbol, name);
    }
    check_undefined(statement, symbol, start)?;
    statement.stream.define_alias(symbol, value);
    Ok(())
}

fn common(statement: &mut Statement, is_local: bool) -> Parsed {
    let (start, symbol) = (statement.offset(), statement.symbol()?);
    statement.expect(b',')?;
    let size = statement.size()?;
    let container = statement.stream.format.container;
    let counts_bytes = container == ObjectFormat::Elf || container == ObjectFormat::Coff && is_local;
    let align = match statement.eat(b',') {
        true => 1 << alignment_log2(statement, counts_bytes)?,
        false if is_local => 1 << size.clamp(1, NATURAL_ALIGNMENT_LIMIT / 2).ilog2(),
        false => size.min(NATURAL_ALIGNMENT_LIMIT).next_power_of_two(),
    };
    check_undefined(statement, symbol, start)?;
    if is_local {
        statement.stream.set_binding(symbol, Binding::Local);
    }
    statement.stream.define_common(symbol, size, align);
    Ok(())
}
