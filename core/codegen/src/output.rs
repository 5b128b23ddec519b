//! What surrounds a function's instructions: its section, its symbol, its jump tables and its trace.

use alloc::vec::Vec;

use embcc_asm::{SectionFlags, SectionId, SectionSpec, Stream, Symbol, SymbolKind};
use embcc_base::Position;
use embcc_ir::observer::Watcher;
use embcc_ir::{Module, Origin, SymbolFlags, SymbolId};

use crate::data::{section_name, suffixed};
use crate::debug::{DebugDetail, Described, Trace};
use crate::stack_usage::StackUsage;
use crate::symbols::Symbols;
use crate::{Emitter, Machine, MachineFunction, Options};

/// A unit's stream, with what has been written to it.
pub(crate) struct Output {
    pub options: Options,
    pub stream: Stream,
    pub symbols: Symbols,
    pub described: Vec<Described>,
    pub usages: Vec<StackUsage>,
    pub text: SectionId,
    /// Present if an observer wants to know where the code came from.
    pub marks: Option<Vec<Mark>>,
    labels: Vec<Symbol>,
}

/// A label, and the origin of the code after it.
pub(crate) type Mark = (Symbol, SymbolId, Origin);

/// A jump table.
pub(crate) struct Table {
    pub label: Symbol,
    pub targets: Vec<Symbol>,
    /// If its entries are distances rather than addresses, the label that they count from.
    pub base: Option<Symbol>,
}

/// All of a function but its instructions.
pub(crate) struct Heading {
    /// None for a routine that the outliner made.
    pub id: Option<SymbolId>,
    /// The name of such a routine.
    pub name: Vec<u8>,
    pub symbol: Symbol,
    pub position: Position,
    pub options: Options,
    pub align: u64,
    pub tables: Vec<Table>,
    pub trace: Option<Trace>,
}

impl Output {
    pub fn new(options: Options, stream: Stream) -> Self {
        let (symbols, described, usages, labels) = Default::default();
        Self {
            options,
            text: stream.current_section(),
            stream,
            symbols,
            described,
            usages,
            labels,
            marks: None,
        }
    }

    pub fn report_marks(&mut self, watcher: &Watcher) {
        let Some((observer, marks)) = watcher.observer().zip(self.marks.take()) else { return };
        for (label, function, origin) in marks {
            observer.mark(self.stream.name_in_text(label), function, origin);
        }
    }

    /// An emitter that has written nothing yet.
    pub fn emitter<'a>(
        &'a mut self,
        machine: &impl Machine,
        module: &'a Module,
        function: &'a MachineFunction,
    ) -> Emitter<'a> {
        let Self { options, stream, symbols, labels, marks, .. } = self;
        let (symbol, options) =
            (Some(function.symbol), options.for_function(&module.symbols[function.symbol]));
        Emitter {
            stream,
            options,
            module,
            function,
            symbols,
            labels,
            marks: marks.as_mut(),
            loop_align: machine.code_align(&options),
            trace: (options.debug != DebugDetail::None).then(|| Trace {
                symbol,
                source: function.source.clone(),
                ..Trace::default()
            }),
            remaining: &function.order,
            table_bases: Vec::new(),
            stack_bytes: 0,
            borrowed_bytes: 0,
            tail_calls_are_jumps: false,
        }
    }

    /// Writes a function at once.
    pub fn write<M: Machine>(&mut self, machine: &M, module: &Module, code: &crate::Code<M::Op>) {
        let heading = self.emitter(machine, module, &code.function).heading();
        self.enter_section(module, &heading);
        self.declare(module, &heading);
        self.stream.define_label(heading.symbol);
        let mut emitter = self.emitter(machine, module, &code.function);
        emitter.start(Stream::define_label);
        machine.emit(&mut emitter, code);
        let usage = emitter.describe();
        let (heading, end) = (emitter.into_heading(), self.stream.label_here());
        self.usages.push(usage);
        self.close(module, heading, end);
    }

    pub fn enter_section(&mut self, module: &Module, heading: &Heading) {
        let is_retained = heading.id.is_some_and(|id| module.symbols[id].flags.contains(SymbolFlags::RETAIN));
        let separately = self.options.function_sections || is_retained;
        let name = match heading.id {
            Some(id) if separately || module.symbols[id].section.is_some() => {
                Some(section_name(module, id, ".text", separately))
            }
            _ => separately.then(|| suffixed(".text", &heading.name)),
        };
        self.stream.set_position(heading.position);
        let mut flags = SectionFlags::ALLOCATE | SectionFlags::EXECUTE;
        flags.set(SectionFlags::RETAIN, is_retained);
        let section = name.map_or(self.text, |name| {
            let spec = SectionSpec { flags, ..SectionSpec::named(&name) };
            let is_named = heading.id.is_some_and(|id| module.symbols[id].section.is_some());
            if is_named { self.stream.named_section(spec) } else { self.stream.section(spec) }
        });
        self.stream.switch_section(section);
        self.stream.align(heading.align);
    }

    pub fn declare(&mut self, module: &Module, heading: &Heading) {
        match heading.id {
            Some(id) => self.symbols.declare(module, &mut self.stream, id),
            None => self.stream.set_kind(heading.symbol, SymbolKind::Function),
        }
    }

    /// Completes a function whose code ends at the label `end`.
    pub fn close(&mut self, module: &Module, heading: Heading, end: Symbol) {
        let stream = &mut self.stream;
        let size = stream.difference(end, heading.symbol);
        stream.set_size(heading.symbol, size);
        if let Some(trace) = heading.trace {
            self.described.extend(trace.close(stream, end));
            // The outliner counts on marks being made in ascending order.
            stream.reuse_marks(if self.options.shares_code() { &[] } else { &trace.marks });
        }
        for Table { label, targets, base } in heading.tables {
            let owner = heading.id.filter(|_| self.options.function_sections);
            let name = suffixed(".rodata", owner.map_or(b"", |id| module.symbol_name(id)));
            // In Mach-O a distance to another section would take two relocations.
            let is_in_code = stream.format.container == embcc_asm::ObjectFormat::MachO;
            let section =
                if is_in_code { stream.current_section() } else { stream.section(SectionSpec::named(&name)) };
            let (base, size) = match base {
                Some(base) => (Some(base), if base == label { 4 } else { 2 }),
                None if self.options.addressing.is_position_independent() => (Some(label), 4),
                None => (None, module.pointer.bytes() as u8),
            };
            stream.switch_section(section);
            stream.align(size.into());
            stream.define_label(label);
            for target in targets {
                let entry = base.map_or(target.into(), |base| stream.difference(target, base));
                stream.value(entry, size);
            }
        }
    }
}
