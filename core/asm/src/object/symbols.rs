//! The object's symbol table. Most labels never reach it: a symbol is entered when it is declared with a name that
//! matters, or when a relocation first needs it.

use alloc::borrow::Cow;
use alloc::format;

use embcc_obj::{self as obj, Binding, SectionFlags, SectionId, SymbolId, SymbolKind};

use super::Builder;
use crate::Symbol;
use crate::evaluate::Resolved;
use crate::symbols::{Attributes, Definition};

impl Builder<'_> {
    /// Enters a named symbol in the table, unless it is of interest only if something refers to it.
    pub(super) fn declare(&mut self, attributes: &Attributes) {
        let (symbols, symbol) = (self.scene.symbols, attributes.symbol);
        let is_wanted = match symbols.definition(symbol) {
            Definition::Undefined => attributes.binding == Some(Binding::Global),
            Definition::Formula(_) => match self.evaluator.evaluate(self.scene, symbol.into()) {
                Ok(value) => value.symbol.is_none_or(|named| named == symbol) && value.relative_to.is_none(),
                Err(problem) => return self.error(attributes.position, problem),
            },
            _ => true,
        };
        if is_wanted && !symbols.is_temporary(symbol) {
            self.symbol_id(symbol);
        } else if matches!(symbols.definition(symbol), Definition::Formula(_))
            && symbols.binding(symbol) != Binding::Local
        {
            let message = format!(
                "global symbol '{}' is set to a value that this object does not define",
                symbols.text(symbol)
            );
            self.error(attributes.position, message);
        }
    }

    #[inline]
    pub(super) fn symbol_id(&mut self, symbol: Symbol) -> SymbolId {
        self.symbol_ids[symbol].expand().unwrap_or_else(|| self.add_symbol(symbol))
    }

    #[inline(never)]
    fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        let symbols = self.scene.symbols;
        let mut entry = obj::Symbol::undefined(symbols.spelling(symbol).into_owned());
        if let Some(attributes) = symbols.attributes(symbol) {
            (entry.kind, entry.visibility) = (attributes.kind, attributes.visibility);
            match self.evaluator.evaluate(self.scene, attributes.size).map(Resolved::as_number) {
                Ok(Some(size)) => entry.size = size as u64,
                _ => self.error(
                    attributes.position,
                    format!("size of '{}' is not a number", symbols.text(symbol)),
                ),
            }
        }
        let value = self.evaluator.evaluate(self.scene, symbol.into()).unwrap_or_default();
        (entry.place, entry.value) = match (symbols.definition(symbol), value.section) {
            (Definition::Undefined, _) => (obj::Place::Undefined, 0),
            (Definition::Common { align }, _) => (obj::Place::Common, align),
            (_, Some(section)) => (obj::Place::Section(section), value.offset() as u64),
            (_, None) => (obj::Place::Absolute, value.addend as u64),
        };
        if entry.place != obj::Place::Undefined || symbols.binding(symbol) == Binding::Weak {
            entry.binding = symbols.binding(symbol);
        }
        self.inherit_from_aliased(symbol, &mut entry);
        if entry.kind == SymbolKind::Function && entry.place != obj::Place::Undefined {
            entry.value |= u64::from(self.machine.syntax().function_bit);
        }
        if value
            .section
            .is_some_and(|id| self.scene.sections[id].spec.flags.contains(SectionFlags::THREAD_LOCAL))
        {
            entry.kind = SymbolKind::ThreadLocal;
        }
        let id = self.object.symbols.push(entry);
        self.symbol_ids[symbol] = id.into();
        id
    }

    /// Adds a symbol wherever a section of `size` bytes turns from data to code or back.
    pub(super) fn mark_code_and_data(&mut self, id: SectionId, size: u64, [code, data]: [&'static str; 2]) {
        let section = &self.scene.sections[id];
        let mut mark = |name: &'static str, value| {
            let (name, kind) = (name.as_bytes().into(), SymbolKind::Unknown);
            self.object.symbols.push(obj::Symbol { name, kind, value, ..obj::Symbol::section(id) });
        };
        let mut data_end = None;
        for [start, end] in section.data_runs.iter().map(|run| run.map(|place| section.address(place))) {
            if start < end {
                if data_end.unwrap_or(0) < start {
                    mark(code, data_end.unwrap_or(0));
                }
                if data_end.is_none_or(|end| end < start) {
                    mark(data, start);
                }
                // Padding is code only from where an instruction can start.
                data_end = Some(end.next_multiple_of(self.machine.instruction_align()));
            }
        }
        if data_end.unwrap_or(0) < size {
            mark(code, data_end.unwrap_or(0));
        }
    }

    /// An alias has the kind and size of its original, unless it was given its own.
    fn inherit_from_aliased(&mut self, symbol: Symbol, entry: &mut obj::Symbol) {
        let symbols = self.scene.symbols;
        let Definition::Formula(formula) = symbols.definition(symbol) else { return };
        let aliased = symbols.formulas[formula].left.symbol.expand();
        let Some(original) = aliased.and_then(|aliased| symbols.attributes(aliased)) else { return };
        if entry.kind == SymbolKind::Unknown {
            entry.kind = original.kind;
        }
        if entry.size == 0 {
            entry.size =
                self.evaluator.evaluate(self.scene, original.size).map_or(0, |size| size.addend as u64);
        }
    }

    /// The symbol that names a group. If nothing defines or uses it, it is put in the group's first section.
    pub(super) fn signature(&mut self, symbol: Symbol, section: SectionId) -> SymbolId {
        let symbols = self.scene.symbols;
        if !matches!(symbols.definition(symbol), Definition::Undefined) {
            return self.symbol_id(symbol);
        }
        let name = Cow::Owned(symbols.spelling(symbol).into_owned());
        self.object.symbols.push(obj::Symbol {
            name,
            kind: SymbolKind::Unknown,
            ..obj::Symbol::section(section)
        })
    }

    /// What a symbol names, or else what the symbol that it is an alias of does.
    pub(super) fn kind_of(&self, symbol: Symbol) -> SymbolKind {
        let symbols = self.scene.symbols;
        let own =
            |symbol| symbols.attributes(symbol).map_or(SymbolKind::Unknown, |attributes| attributes.kind);
        match (own(symbol), symbols.definition(symbol)) {
            (SymbolKind::Unknown, Definition::Formula(formula)) => {
                symbols.formulas[formula].left.symbol.expand().map_or(SymbolKind::Unknown, own)
            }
            (kind, _) => kind,
        }
    }

    pub(super) fn zero(&mut self) -> SymbolId {
        let zero = obj::Symbol {
            binding: Binding::Local,
            place: obj::Place::Absolute,
            ..obj::Symbol::undefined(&[][..])
        };
        *self.zero.get_or_insert_with(|| self.object.symbols.push(zero))
    }

    pub(super) fn section_symbol(&mut self, section: SectionId) -> SymbolId {
        let known = self.section_symbols[section].expand();
        let id = known.unwrap_or_else(|| self.object.symbols.push(obj::Symbol::section(section)));
        self.section_symbols[section] = id.into();
        id
    }
}
