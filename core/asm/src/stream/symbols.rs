//! What a stream is told of symbols and labels: their definitions, their attributes, and distances between them.

use alloc::vec::Vec;
use core::fmt;

use embcc_obj::{Binding, SymbolKind, Visibility};

use crate::evaluate::Operator;
use crate::print::OperandText;
use crate::section::{Place, SectionSpec};
use crate::symbols::{Attributes, Definition, Formula};
use crate::{Stream, Symbol, Value, ValueSink};

impl Stream {
    /// The symbol called `name`. It reaches the object only if it is defined, referred to or given a binding.
    pub fn symbol(&mut self, name: &[u8]) -> Symbol {
        self.symbols.named(name)
    }

    /// A new anonymous label.
    #[inline]
    pub fn new_label(&mut self) -> Symbol {
        self.symbols.anonymous()
    }

    /// Text by which assembly given to [`Stream::assemble_text`] can refer to a symbol, a label or any other value.
    pub fn name_in_text(&mut self, value: impl Into<Value>) -> Vec<u8> {
        self.operand_text(|sink| sink.write_value(value.into()))
    }

    /// Collects text for [`Stream::assemble_text`] that may refer to symbols and labels.
    pub fn operand_text(&mut self, write: impl FnOnce(&mut OperandText) -> fmt::Result) -> Vec<u8> {
        let mut sink =
            OperandText { text: Vec::new(), symbols: &mut self.symbols, syntax: self.machine.syntax() };
        let result = write(&mut sink);
        debug_assert!(result.is_ok());
        sink.text
    }

    /// Defines a symbol or a label as the present address.
    #[inline]
    pub fn define_label(&mut self, symbol: Symbol) {
        let place = if self.text.is_some() { self.print_label(symbol) } else { self.place() };
        self.define(symbol, Definition::Label(place));
    }

    /// A new label for the present address.
    pub fn label_here(&mut self) -> Symbol {
        let label = self.new_label();
        self.define_label(label);
        label
    }

    /// Defines `symbol` as another name for `value`.
    pub fn define_alias(&mut self, symbol: Symbol, value: Value) {
        let formula = Formula { operator: Operator::Add, left: value, right: Value::default() };
        let formula = self.symbols.formulas.push(formula);
        self.define(symbol, Definition::Formula(formula));
        let position = self.position;
        self.update(symbol, |attributes| attributes.position = position);
        if let Some(mut printer) = self.printer() {
            printer.directive(".set", &[symbol.into(), value]);
        }
    }

    /// Defines a symbol as zeros that the linker allocates and merges with others of its name. If the symbol has
    /// been made local, the zeros go in `.bss`.
    pub fn define_common(&mut self, symbol: Symbol, size: u64, align: u64) {
        let binding = self.symbols.attributes(symbol).and_then(|attributes| attributes.binding);
        if binding == Some(Binding::Local) {
            self.local_commons.push((symbol, size, align));
        } else {
            self.define(symbol, Definition::Common { align });
        }
        let size = Value::number(size as i64);
        self.update(symbol, |attributes| {
            attributes.size = size;
            attributes.kind = SymbolKind::Data;
            attributes.binding.get_or_insert(Binding::Global);
        });
        if let Some(mut printer) = self.printer() {
            printer.common(symbol, size, align);
        }
    }

    /// Sets who can refer to a named symbol. By default a defined symbol is local, an undefined one global.
    pub fn set_binding(&mut self, symbol: Symbol, binding: Binding) {
        self.update(symbol, |attributes| attributes.binding = Some(binding));
        if let Some(mut printer) = self.printer() {
            printer.binding(symbol, binding);
        }
    }

    /// Sets whether a named symbol is seen outside the linked image.
    pub fn set_visibility(&mut self, symbol: Symbol, visibility: Visibility) {
        self.update(symbol, |attributes| attributes.visibility = visibility);
        if let Some(mut printer) = self.printer() {
            printer.visibility(symbol, visibility);
        }
    }

    /// Sets what a named symbol names.
    pub fn set_kind(&mut self, symbol: Symbol, kind: SymbolKind) {
        self.update(symbol, |attributes| attributes.kind = kind);
        if let Some(mut printer) = self.printer() {
            printer.kind(symbol, kind);
        }
    }

    /// Sets the size of what a named symbol names.
    pub fn set_size(&mut self, symbol: Symbol, size: Value) {
        let position = self.position;
        self.update(symbol, |attributes| (attributes.size, attributes.position) = (size, position));
        if let Some(mut printer) = self.printer() {
            printer.size(symbol, size);
        }
    }

    /// Says that what a named symbol names ends at the present address.
    pub fn end_symbol(&mut self, symbol: Symbol) {
        let end = self.label_here();
        let size = self.difference(end, symbol);
        self.set_size(symbol, size);
    }

    /// The distance from `start` to `end`. Either both are in one section, or `start` is in the section where
    /// the value is written.
    pub fn difference(&mut self, end: Symbol, start: Symbol) -> Value {
        self.defer(Operator::Subtract, end.into(), start.into())
    }

    /// The distance from `start` to `end`, which are in one section, in units of so many bytes.
    pub fn scaled_difference(&mut self, end: Value, start: Symbol, unit: u8) -> Value {
        let difference = self.defer(Operator::Subtract, end, start.into());
        self.defer(Operator::Divide, difference, Value::number(unit.into()))
    }

    /// An anonymous symbol for an operation whose operands are not known yet.
    pub(crate) fn defer(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let formula = self.symbols.formulas.push(Formula { operator, left, right });
        let symbol = self.new_label();
        self.define(symbol, Definition::Formula(formula));
        symbol.into()
    }

    pub(super) fn allocate_local_commons(&mut self) {
        for (symbol, size, align) in core::mem::take(&mut self.local_commons) {
            self.current = self.section(SectionSpec::named(b".bss"));
            self.align(align);
            self.define_label(symbol);
            self.zeros(size);
        }
    }

    /// A name such as `.debug_abbrev` stands for the start of its section, unless it has been given a meaning.
    pub(super) fn define_section_names(&mut self) {
        for (section, data) in self.sections.iter().filter(|(_, data)| data.spec.name.starts_with(b".")) {
            if let Some(symbol) = self.symbols.find(&data.spec.name)
                && matches!(self.symbols.definition(symbol), Definition::Undefined)
            {
                self.symbols.define(symbol, Definition::Label(Place { section, gaps: 0, offset: 0 }));
            }
        }
    }

    #[inline]
    fn define(&mut self, symbol: Symbol, definition: Definition) {
        if !self.symbols.define(symbol, definition) {
            self.error(self.symbols.already_defined(symbol));
        }
    }

    fn update(&mut self, symbol: Symbol, change: impl FnOnce(&mut Attributes)) {
        if let Some(attributes) = self.symbols.attributes_mut(symbol) {
            change(attributes);
        }
    }
}
