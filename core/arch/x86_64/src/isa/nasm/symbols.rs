//! Labels and constants. A symbol keeps its value from one pass to the next, and the passes end when no line has
//! used a value that a later line then changed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Binding, SymbolKind, Visibility};
use embcc_base::{Interner, Name, Position};

use super::cursor::Cursor;
use super::expression::{Base, Sum};
use super::{Assembler, Parsed, text};

/// Each local label repeats the name before it, which counts as expansion if that is longer than this.
const USUAL_NAME_LENGTH: usize = 256;

#[derive(Default)]
struct Entry {
    value: Option<Sum>,
    /// Where it was last defined, or else used.
    position: Position,
    is_external: bool,
    /// The rest concerns the present pass.
    is_defined: bool,
    is_used_early: bool,
    is_stale: bool,
}

#[derive(Default)]
pub(super) struct Symbols {
    pub names: Interner,
    /// By name.
    entries: Vec<Entry>,
    /// Whether a pass has ended, so that a symbol without a value is an error.
    has_seen_all: bool,
    /// The symbol that `wrt` speaks of, and its value.
    pub last_used: Option<(Name, Sum)>,
    /// Whether a symbol has been used before its definition since this was cleared.
    pub has_looked_ahead: bool,
}

impl Symbols {
    fn entry(&mut self, name: Name) -> &mut Entry {
        self.entries.resize_with(self.names.count(), Entry::default);
        &mut self.entries[name.as_u32() as usize]
    }

    /// Gives a symbol whose value this pass got wrong, if there is one.
    pub fn end_pass(&mut self) -> Option<(String, Position)> {
        let mut unsettled = None;
        for (index, entry) in self.entries.iter_mut().enumerate().rev() {
            let has_gone = !entry.is_defined && entry.value.take().is_some();
            let was_guessed = !self.has_seen_all && entry.is_used_early;
            if entry.is_stale || was_guessed || has_gone && entry.is_used_early {
                unsettled = Some((Name::from_u32(index as u32), entry.position));
            }
            (entry.is_defined, entry.is_used_early, entry.is_stale) = (false, false, false);
        }
        self.has_seen_all = true;
        unsettled.map(|(name, position)| (self.names.text(name).into_owned(), position))
    }
}

#[derive(Clone, Copy)]
enum Attribute {
    Kind(SymbolKind),
    Visibility(Visibility),
    Binding(Binding),
}

const ATTRIBUTES: &[(&str, Attribute)] = &[
    ("function", Attribute::Kind(SymbolKind::Function)),
    ("data", Attribute::Kind(SymbolKind::Data)),
    ("object", Attribute::Kind(SymbolKind::Data)),
    ("notype", Attribute::Kind(SymbolKind::Unknown)),
    ("default", Attribute::Visibility(Visibility::Default)),
    ("internal", Attribute::Visibility(Visibility::Internal)),
    ("hidden", Attribute::Visibility(Visibility::Hidden)),
    ("protected", Attribute::Visibility(Visibility::Protected)),
    ("weak", Attribute::Binding(Binding::Weak)),
    ("strong", Attribute::Binding(Binding::Global)),
];

/// The directives that describe symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Declaration {
    Global,
    Static,
    /// Reaches the object only if it is used or defined.
    Extern,
    Required,
}

impl Assembler<'_, '_> {
    /// The whole name of a symbol as it is written here.
    fn qualify(&mut self, name: &[u8]) -> Parsed<Name> {
        Ok(match name.strip_prefix(b"$").unwrap_or(name) {
            local @ [b'.', ..] if !local.starts_with(b"..") => {
                if self.pass.scope.len() > USUAL_NAME_LENGTH {
                    self.spend(self.pass.scope.len(), 1)?;
                }
                self.symbols.names.intern(&[&self.pass.scope, local].concat())
            }
            name => self.symbols.names.intern(name),
        })
    }

    pub(super) fn value_of(&mut self, name: &[u8]) -> Parsed<Sum> {
        let name = self.qualify(name)?;
        let has_seen_all = self.symbols.has_seen_all;
        let entry = self.symbols.entry(name);
        let is_early = !entry.is_defined;
        entry.is_used_early |= is_early;
        let value = match &entry.value {
            Some(value) => value.clone(),
            None if entry.is_external => Sum::at(Base::Symbol(name), 0),
            None => Sum::unknown(),
        };
        let is_defined = entry.value.is_some();
        self.symbols.has_looked_ahead |= is_early;
        if value.is_unknown && has_seen_all && self.output.stream.is_some() {
            let problem = if is_defined { "has no value that can be worked out" } else { "is not defined" };
            // The line goes on as in the earlier passes, so that it keeps its size.
            self.check(Err(format!("symbol '{}' {problem}", self.symbols.names.text(name))), b"");
        }
        self.symbols.last_used = Some((name, value.clone()));
        Ok(value)
    }

    /// Defines a label for the present address.
    pub(super) fn define_label(&mut self, name: &[u8]) -> Parsed {
        self.define(name, self.output.here())?;
        if let name @ [first, ..] = name.strip_prefix(b"$").unwrap_or(name)
            && *first != b'.'
        {
            self.pass.scope = name.to_vec();
        }
        Ok(())
    }

    pub(super) fn define(&mut self, name: &[u8], value: Sum) -> Parsed {
        if value.terms.iter().any(|term| matches!(term.base, Base::Register(_))) {
            return Err("a symbol cannot stand for a register; use '%define'".into());
        }
        let name = self.qualify(name)?;
        let entry = self.symbols.entry(name);
        let is_same = entry.value.as_ref() == Some(&value);
        match entry.is_defined {
            true if is_same => return Ok(()),
            true => return Err(format!("symbol '{}' is already defined", self.symbols.names.text(name))),
            false => {}
        }
        entry.is_stale |= entry.is_used_early && !is_same;
        (entry.value, entry.is_defined, entry.position) = (Some(value.clone()), true, self.pass.position);
        self.output.define(&self.symbols.names, name, &value);
        Ok(())
    }

    /// Reads `name:attribute... size`.
    pub(super) fn declare(&mut self, declaration: Declaration, cursor: &mut Cursor) -> Parsed {
        let name = self.qualify(cursor.name()?)?;
        let entry = self.symbols.entry(name);
        entry.is_external |= matches!(declaration, Declaration::Extern | Declaration::Required);
        let is_listed = entry.value.is_some() || declaration == Declaration::Required;
        let mut attributes = Vec::new();
        if is_listed && declaration != Declaration::Static {
            attributes.push(Attribute::Binding(Binding::Global));
        }
        let mut size = None;
        if cursor.eat(":") {
            attributes.extend(core::iter::from_fn(|| cursor.keyword(ATTRIBUTES)));
            size =
                (!matches!(cursor.rest, [] | [b',', ..])).then(|| self.size_of(name, cursor)).transpose()?;
        }
        let Some(stream) = &mut self.output.stream else { return Ok(()) };
        let symbol = stream.symbol(self.symbols.names.bytes(name));
        for attribute in attributes {
            match attribute {
                Attribute::Kind(kind) => stream.set_kind(symbol, kind),
                Attribute::Visibility(visibility) => stream.set_visibility(symbol, visibility),
                Attribute::Binding(binding) => stream.set_binding(symbol, binding),
            }
        }
        size.into_iter().for_each(|size| stream.set_size(symbol, embcc_asm::Value::number(size as i64)));
        Ok(())
    }

    /// Reads the size of a symbol, in which local labels are its own.
    fn size_of(&mut self, name: Name, cursor: &mut Cursor) -> Parsed<u64> {
        let outer = core::mem::replace(&mut self.pass.scope, self.symbols.names.bytes(name).to_vec());
        let size = self.count(cursor);
        self.pass.scope = outer;
        size
    }

    /// Reads `name size:alignment`.
    pub(super) fn common(&mut self, cursor: &mut Cursor) -> Parsed {
        let written = cursor.name()?;
        let (name, size) = (self.qualify(written)?, self.count(cursor)?);
        let align = if cursor.eat(":") { self.alignment(cursor)? } else { 1 };
        self.symbols.entry(name).is_external = true;
        match &mut self.output.stream {
            Some(_) if self.output.is_flat => {
                return Err(format!("a flat binary cannot have the common symbol '{}'", text(written)));
            }
            Some(stream) => {
                let symbol = stream.symbol(self.symbols.names.bytes(name));
                stream.define_common(symbol, size, align);
            }
            None => {}
        }
        Ok(())
    }
}
