//! The code generator and the parser must make the same objects, and `-S` must say exactly what `-c` does. So
//! both describe their output to a [`Stream`], which either records it or prints it.
//!
//! Writing never fails: problems are kept, at the position last set, and reported by [`Stream::finish`].

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use cranelift_entity::PrimaryMap;
use embcc_base::{Diagnostic, Diagnostics, HashMap, Position, Reported, SortCompactly};
use embcc_obj::{Binding, Format, Object, SectionId, SymbolKind, Visibility};

use crate::evaluate::Operator;
use crate::machine::fits_in_bytes;
use crate::print::{OperandText, Printer};
use crate::section::{Alignment, Fixup, Gap, GapKind, Place, Section, SectionSpec};
use crate::symbols::{Attributes, Definition, Formula, Symbols};
use crate::{Encoded, Field, FixupKind, Machine, Symbol, Value, ValueSink, layout, object, parse};

/// How many bytes of fill and padding one object may store.
pub(crate) const FILL_LIMIT: u64 = embcc_base::work_limit(1 << 30);
/// How large a zeroed section may be.
pub(crate) const ZEROED_LIMIT: u64 = 1 << 48;

/// The name, group and unique number of a section.
type SectionKey = (Vec<u8>, Option<Symbol>, Option<u32>);

/// What a [`Stream`] made.
#[derive(Debug)]
pub enum Assembled {
    /// From [`Stream::for_object`].
    Object(Object<'static>),
    /// From [`Stream::for_text`].
    Text(Vec<u8>),
}

/// The sections and symbols of one object, written in order. It starts in `.text`.
pub struct Stream {
    pub(crate) machine: &'static dyn Machine,
    /// The machine's flags for the instructions that may be used. Its directives may change them.
    pub features: u64,
    machine_state: Option<Box<dyn Any + Send + Sync>>,
    /// The format of the object. A machine's directives may change its flags.
    pub format: Format,
    pub(crate) symbols: Symbols,
    pub(crate) sections: PrimaryMap<SectionId, Section>,
    section_ids: HashMap<SectionKey, SectionId>,
    pub(crate) current: SectionId,
    /// The section that `.previous` returns to.
    pub(crate) previous: SectionId,
    pub(crate) position: Position,
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) filled: u64,
    /// The local common symbols with their sizes and alignments, which go at the end of `.bss`.
    local_commons: Vec<(Symbol, u64, u64)>,
    pub(crate) kept_symbols: Vec<Symbol>,
    pub(crate) pools: crate::pool::Pools,
    /// What one piece of assembly text leaves for the next.
    pub(crate) parser: parse::State,
    pub(crate) stack_notes: Option<crate::stack::Notes>,
    /// Present when printing.
    pub(crate) text: Option<Vec<u8>>,
    /// Whether printed text is known to be in the current section; the user's own text may have left it.
    pub(crate) section_is_printed: bool,
    /// The tables that it makes for debuggers and unwinders. Directives may change this.
    pub dwarf: crate::DwarfOptions,
    pub(crate) tables: crate::dwarf::Tables,
    is_laid_out: bool,
}

impl Stream {
    /// A stream that builds an object.
    pub fn for_object(machine: &'static dyn Machine, format: Format) -> Self {
        let first = SectionId::from_u32(0);
        let mut stream = Self {
            machine,
            features: 0,
            machine_state: None,
            format,
            symbols: Symbols::new(format.container),
            sections: PrimaryMap::new(),
            section_ids: HashMap::default(),
            current: first,
            previous: first,
            position: Position::NONE,
            errors: Vec::new(),
            warnings: Vec::new(),
            filled: 0,
            local_commons: Vec::new(),
            pools: Default::default(),
            kept_symbols: Vec::new(),
            parser: parse::State::default(),
            stack_notes: None,
            text: None,
            section_is_printed: false,
            dwarf: Default::default(),
            tables: Default::default(),
            is_laid_out: false,
        };
        stream.section(SectionSpec::named(b".text"));
        stream
    }

    /// A stream that prints GNU assembly.
    pub fn for_text(machine: &'static dyn Machine, format: Format) -> Self {
        Self { text: Some(Vec::new()), ..Self::for_object(machine, format) }
    }

    /// Says which processor the code is for, before anything is written.
    pub fn select_processor(&mut self, features: u64) {
        self.features = features;
        self.machine.begin(self);
    }

    /// What the machine remembers from one statement to the next. It must always ask for the same type.
    pub fn machine_state<State: Any + Default + Send + Sync>(&mut self) -> &mut State {
        let state = self.machine_state.get_or_insert_with(|| Box::new(State::default()));
        state.downcast_mut().expect("a machine has one type of state")
    }

    /// Gives all code its final size. Only data of known size may be written afterwards.
    pub(crate) fn lay_out(&mut self) {
        if core::mem::replace(&mut self.is_laid_out, true) {
            return;
        }
        self.machine.end(self);
        if self.text.is_none() {
            self.allocate_local_commons();
            self.define_section_names();
            self.retain_kept_symbols();
            self.errors.extend(self.parser.loose_ends());
            crate::elastic::survey(self);
            layout::relax(self);
        }
    }

    /// Lays out the sections, fills in what is known, and reports every problem met on the way.
    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Result<Assembled, Reported> {
        self.lay_out();
        self.write_tables();
        let format = self.format;
        if let Some(mut printer) = self.printer() {
            printer.epilogue(format);
        }
        let assembled = match self.text.take() {
            Some(text) => Some(Assembled::Text(text)),
            None => self.errors.is_empty().then(|| {
                let mut object = object::build(&mut self);
                self.parser.add_versions(&mut object);
                Assembled::Object(object)
            }),
        };
        let assembled = assembled.filter(|_| self.errors.is_empty());
        self.errors.append(&mut self.warnings);
        self.errors.sort_compactly_by_key(|diagnostic| diagnostic.span.start);
        for diagnostic in self.errors {
            diagnostics.report(diagnostic);
        }
        assembled.ok_or(Reported)
    }

    /// Says where in the source to report problems with what is written next.
    #[inline]
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    /// The position last set.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Keeps an error for [`Stream::finish`].
    #[cold]
    pub fn error(&mut self, message: impl Into<String>) {
        self.errors.push(Diagnostic::error(self.position, message));
    }

    /// The printer, if this stream makes text. A machine prints its instructions instead of encoding them.
    #[inline]
    pub fn printer(&mut self) -> Option<Printer<'_>> {
        let text = self.text.as_mut()?;
        Some(Printer { text, symbols: &self.symbols, syntax: self.machine.syntax() })
    }

    pub(crate) fn section_as_described(&mut self, spec: SectionSpec) -> SectionId {
        let key = (spec.name.clone(), spec.group, spec.unique);
        *self.section_ids.entry(key).or_insert_with(|| self.sections.push(Section::new(spec, self.position)))
    }

    /// The section being written.
    pub fn current_section(&self) -> SectionId {
        self.current
    }

    /// Continues at the end of `section`.
    pub fn switch_section(&mut self, section: SectionId) {
        if let Some(text) = &mut self.text
            && (section != self.current || !self.section_is_printed)
        {
            Printer { text, symbols: &self.symbols, syntax: self.machine.syntax() }
                .section(&self.sections[section].spec);
            self.section_is_printed = true;
        }
        self.previous = core::mem::replace(&mut self.current, section);
    }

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
        if self
            .symbols
            .attributes(symbol)
            .is_some_and(|attributes| attributes.binding == Some(Binding::Local))
        {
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

    /// Writes bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        match self.printer() {
            Some(mut printer) => printer.bytes(bytes),
            None => self.as_data(|stream| stream.sections[stream.current].bytes.extend_from_slice(bytes)),
        }
    }

    /// Writes zeros.
    pub fn zeros(&mut self, count: u64) {
        match self.printer() {
            Some(_) if count == 0 => {}
            Some(mut printer) => printer.directive(".zero", &[Value::number(count as i64)]),
            None => self.repeat(&[0], count),
        }
    }

    /// Writes the low `size` bytes (1, 2, 4 or 8) of a number in the target's order.
    pub fn integer(&mut self, number: u64, size: u8) {
        let unused_bits = 64 - 8 * u32::from(size);
        self.value(Value::number((number << unused_bits >> unused_bits) as i64), size);
    }

    /// Writes a number as LEB128.
    pub fn leb128(&mut self, number: i64, is_signed: bool) {
        self.bytes(&crate::section::leb128(number, is_signed, 0));
    }

    /// Writes a value in `size` bytes (1, 2, 4 or 8).
    pub fn value(&mut self, value: Value, size: u8) {
        if let Some(mut printer) = self.printer() {
            return printer.data(value, size);
        }
        let number = value.as_number().filter(|&number| fits_in_bytes(number, size));
        if number.is_none() {
            self.fixup(Field { offset: 0, kind: FixupKind::Data(size), bias: 0 }, value);
        }
        let bytes = &mut [0; 8][..usize::from(size)];
        self.format.byte_order.write(bytes, number.unwrap_or(0) as u128);
        self.bytes(bytes);
    }

    /// Writes a pointer to code, or with a `start` the difference of two, in `size` bytes.
    pub fn code_address(&mut self, target: Symbol, start: Option<Symbol>, addend: i64, size: u8) {
        let distance = match (start, self.machine.code_address_unit()) {
            (None, _) => {
                return self.machine.write_code_address(self, Value::from(target).plus(addend), size);
            }
            (Some(start), 1) => self.difference(target, start),
            (Some(start), unit) => self.scaled_difference(target.into(), start, unit),
        };
        self.value(distance.plus(addend), size);
    }

    /// Pads to a multiple of `align`, a power of two: code with instructions, data with zeros.
    pub fn align(&mut self, align: u64) {
        self.align_within(align, u32::MAX);
    }

    /// Like [`Stream::align`], but does nothing if more than `limit` bytes would be needed.
    pub fn align_within(&mut self, align: u64, limit: u32) {
        if align > 1 && limit > 0 {
            self.pad(Alignment { log2: align.trailing_zeros() as u8, fill: None, limit });
        }
    }

    /// Pads to a multiple of `align` with zeros, even in code. Only for a stream without a printer.
    pub fn align_with_zeros(&mut self, align: u64) {
        let log2 = align.trailing_zeros() as u8;
        self.as_data(|stream| stream.pad(Alignment { log2, fill: Some(0), limit: u32::MAX }));
    }

    /// Makes the current section start at a multiple of `align`, without padding here.
    #[inline]
    pub fn align_section(&mut self, align: u64) {
        let section = &mut self.sections[self.current];
        section.align = section.align.max(align);
    }

    /// Says that a field of the instruction written next holds `value`. Only for a stream without a printer.
    #[inline]
    pub fn fixup(&mut self, field: Field, value: Value) {
        let section = &mut self.sections[self.current];
        section.fixups.push(Fixup {
            offset: (section.bytes.len() + usize::from(field.offset)) as u32,
            gaps: section.gaps.len() as u32,
            position: self.position,
            kind: field.kind,
            value: field.biased(value),
        });
    }

    /// Writes an instruction. Only for a stream without a printer.
    #[inline]
    pub fn instruction(&mut self, encoded: &Encoded) {
        encoded.append_to(&mut self.sections[self.current].bytes);
    }

    /// Writes the shortest form of the machine's branch `code` that reaches `target`. Only for a stream without
    /// a printer.
    #[inline]
    pub fn branch(&mut self, code: u16, target: Value) {
        self.gap(GapKind::Branch { code, form: 0, is_longest: false }, target);
    }

    #[inline]
    pub(crate) fn place(&self) -> Place {
        let section = &self.sections[self.current];
        Place { section: self.current, gaps: section.gaps.len() as u32, offset: section.offset() }
    }

    #[inline]
    pub(crate) fn gap(&mut self, kind: GapKind, value: Value) {
        let section = &mut self.sections[self.current];
        let (offset, region) = (section.offset(), section.regions);
        section.gaps.push(Gap { offset, growth: 0, region, position: self.position, value, kind });
    }

    pub(crate) fn pad(&mut self, alignment: Alignment) {
        if let Some(mut printer) = self.printer() {
            return printer.alignment(alignment);
        }
        let section = &mut self.sections[self.current];
        section.align = section.align.max(1 << alignment.log2);
        // Data seldom has gaps, and without them the distances between its labels are known at once.
        if section.gaps.is_empty() && !section.is_code() {
            let padding = alignment.padding(section.offset());
            self.repeat(&[alignment.fill.unwrap_or(0)], padding);
        } else {
            self.gap(GapKind::Align(alignment), Value::default());
            self.sections[self.current].regions += 1;
        }
    }

    /// Notes that what `write` adds is not instructions.
    #[inline]
    pub(crate) fn as_data(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.place();
        write(self);
        if self.sections[self.current].is_code() && self.machine.syntax().mapping_symbols.is_some() {
            let end = self.place();
            let runs = &mut self.sections[self.current].data_runs;
            match runs.last_mut() {
                Some([_, last]) if *last == start => *last = end,
                _ => runs.push([start, end]),
            }
        }
    }

    /// Writes `pattern` `count` times. Only for a stream without a printer.
    pub fn repeat(&mut self, pattern: &[u8], count: u64) {
        self.as_data(|stream| stream.store_repeated(pattern, count));
    }

    fn store_repeated(&mut self, pattern: &[u8], count: u64) {
        let section = &mut self.sections[self.current];
        let size = count.saturating_mul(pattern.len() as u64);
        let is_zero = pattern.iter().all(|&byte| byte == 0);
        if is_zero && section.is_zeroed() && size <= ZEROED_LIMIT - section.unstored {
            section.unstored += size;
        } else if size <= FILL_LIMIT - self.filled {
            self.filled += size;
            match pattern {
                [byte] => section.bytes.resize(section.bytes.len() + size as usize, *byte),
                _ => section.bytes.append(&mut pattern.repeat(count as usize)),
            }
        } else {
            let message = layout::too_large(section);
            self.error(message);
        }
    }

    /// An anonymous symbol for an operation whose operands are not known yet.
    pub(crate) fn defer(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let formula = self.symbols.formulas.push(Formula { operator, left, right });
        let symbol = self.new_label();
        self.define(symbol, Definition::Formula(formula));
        symbol.into()
    }

    fn allocate_local_commons(&mut self) {
        for (symbol, size, align) in core::mem::take(&mut self.local_commons) {
            self.current = self.section(SectionSpec::named(b".bss"));
            self.align(align);
            self.define_label(symbol);
            self.zeros(size);
        }
    }

    /// A name such as `.debug_abbrev` stands for the start of its section, unless it has been given a meaning.
    fn define_section_names(&mut self) {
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
