//! Most symbols are branch targets that need no name, so a symbol is a dense id with a definition, and only
//! the named ones pay for a name and attributes.
//!
//! Every operand is one symbol plus a number. Anything more, such as the distance between two labels, is an
//! anonymous symbol defined by a [`Formula`].

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Interner, Name, Position};
use embcc_obj::{Binding, ObjectFormat, SymbolKind, Visibility};

use crate::Modifier;
use crate::evaluate::Operator;
use crate::section::Place;

embcc_base::define_id! {
    /// A named symbol or an anonymous label of a [`Stream`](crate::Stream).
    pub struct Symbol, "symbol"
}

embcc_base::define_id! {
    pub(crate) struct FormulaId, "formula"
}

/// A number, or a symbol plus a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    /// The symbol, if any.
    pub symbol: PackedOption<Symbol>,
    /// What is wanted of the symbol.
    pub modifier: Modifier,
    /// The number.
    pub addend: i64,
}

impl Value {
    /// A plain number.
    #[inline]
    pub fn number(addend: i64) -> Self {
        Self { addend, ..Self::default() }
    }

    /// This value with `offset` added.
    #[inline]
    #[must_use]
    pub fn plus(self, offset: i64) -> Self {
        Self { addend: self.addend.wrapping_add(offset), ..self }
    }

    /// This value with a modifier on its symbol.
    #[inline]
    #[must_use]
    pub fn with_modifier(self, modifier: Modifier) -> Self {
        Self { modifier, ..self }
    }

    /// The number, if there is no symbol.
    #[inline]
    pub fn as_number(self) -> Option<i64> {
        self.symbol.is_none().then_some(self.addend)
    }
}

impl From<Symbol> for Value {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self { symbol: symbol.into(), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Definition {
    Undefined,
    Label(Place),
    Formula(FormulaId),
    Common { align: u64 },
}

/// An operation that must wait for addresses. A plain alias adds zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Formula {
    pub operator: Operator,
    pub left: Value,
    pub right: Value,
}

#[derive(Clone, Copy)]
struct Entry {
    definition: Definition,
    name: PackedOption<Name>,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Attributes {
    pub symbol: Symbol,
    /// Unless stated, a defined symbol is local and an undefined one global.
    pub binding: Option<Binding>,
    pub kind: SymbolKind,
    pub visibility: Visibility,
    pub size: Value,
    /// Where it was last given a size or a formula.
    pub position: Position,
}

#[derive(Default)]
pub(crate) struct Symbols {
    pub container: ObjectFormat,
    entries: PrimaryMap<Symbol, Entry>,
    names: Interner,
    /// Indexed by name.
    attributes: Vec<Attributes>,
    pub formulas: PrimaryMap<FormulaId, Formula>,
    released: Vec<Symbol>,
}

impl Symbols {
    pub fn new(container: ObjectFormat) -> Self {
        Self { container, ..Self::default() }
    }

    /// How the names start that are only for the assembler.
    #[inline]
    fn temporary_prefix(&self) -> &'static str {
        if self.container == ObjectFormat::MachO { "L" } else { ".L" }
    }

    #[inline]
    pub fn anonymous(&mut self) -> Symbol {
        let fresh = Entry { definition: Definition::Undefined, name: None.into() };
        self.released.pop().unwrap_or_else(|| self.entries.push(fresh))
    }

    /// Takes back an anonymous label that nothing refers to.
    pub fn release(&mut self, label: Symbol) {
        self.entries[label].definition = Definition::Undefined;
        self.released.push(label);
    }

    pub fn named(&mut self, name: &[u8]) -> Symbol {
        self.find(name).unwrap_or_else(|| {
            let symbol = self.anonymous();
            self.give_name(symbol, name);
            symbol
        })
    }

    pub fn find(&self, name: &[u8]) -> Option<Symbol> {
        self.names.find(name).map(|name| self.attributes[name.as_u32() as usize].symbol)
    }

    /// Makes `name` stand for the anonymous `symbol` from now on.
    pub fn give_name(&mut self, symbol: Symbol, name: &[u8]) {
        let name = self.names.intern(name);
        self.entries[symbol].name = name.into();
        match self.attributes.get_mut(name.as_u32() as usize) {
            Some(attributes) => {
                self.entries[attributes.symbol].name = None.into();
                attributes.symbol = symbol;
            }
            None => self.attributes.push(Attributes {
                symbol,
                binding: None,
                kind: SymbolKind::Unknown,
                visibility: Visibility::Default,
                size: Value::default(),
                position: Position::NONE,
            }),
        }
    }

    #[inline]
    pub fn definition(&self, symbol: Symbol) -> Definition {
        self.entries[symbol].definition
    }

    /// Defines a symbol; false if it has a definition already.
    #[inline]
    pub fn define(&mut self, symbol: Symbol, definition: Definition) -> bool {
        let slot = &mut self.entries[symbol].definition;
        let is_new = matches!(slot, Definition::Undefined);
        if is_new {
            *slot = definition;
        }
        is_new
    }

    #[inline]
    pub fn attributes(&self, symbol: Symbol) -> Option<&Attributes> {
        self.entries[symbol].name.expand().map(|name| &self.attributes[name.as_u32() as usize])
    }

    pub fn attributes_mut(&mut self, symbol: Symbol) -> Option<&mut Attributes> {
        self.entries[symbol].name.expand().map(|name| &mut self.attributes[name.as_u32() as usize])
    }

    /// The named symbols, in the order of their first mention.
    pub fn all_named(&self) -> &[Attributes] {
        &self.attributes
    }

    /// The binding of a symbol that is defined here.
    #[inline]
    pub fn binding(&self, symbol: Symbol) -> Binding {
        self.attributes(symbol).and_then(|attributes| attributes.binding).unwrap_or(Binding::Local)
    }

    /// Its name, or the one that stands for it in text.
    pub fn spelling(&self, symbol: Symbol) -> Cow<'_, [u8]> {
        match self.entries[symbol].name.expand() {
            Some(name) => Cow::Borrowed(self.names.bytes(name)),
            None => Cow::Owned(format!("{}.{}", self.temporary_prefix(), symbol.as_u32()).into_bytes()),
        }
    }

    /// Its name, for a message.
    pub fn text(&self, symbol: Symbol) -> String {
        String::from_utf8_lossy(&self.spelling(symbol)).into_owned()
    }

    #[cold]
    pub fn already_defined(&self, symbol: Symbol) -> String {
        format!("symbol '{}' is already defined", self.text(symbol))
    }

    /// Whether it stays out of the symbol table unless a relocation needs it.
    pub fn is_temporary(&self, symbol: Symbol) -> bool {
        self.binding(symbol) == Binding::Local
            && self.entries[symbol]
                .name
                .expand()
                .is_none_or(|name| self.names.bytes(name).starts_with(self.temporary_prefix().as_bytes()))
    }
}
