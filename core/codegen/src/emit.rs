//! What a machine needs while it writes a function: the blocks in order, their labels, and symbols.

use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_asm::{Binding, Stream, Symbol};
use embcc_ir::{Module, Origin, SymbolId};

use crate::debug::{Doubt, Site, Trace};
use crate::legalize::Routine;
use crate::output::{Heading, Mark, Table};
use crate::symbols::{Literal, Symbols};
use crate::{
    EdgeId, Instruction, InstructionKind, LocalArea, MachineBlock, MachineFunction, Options, Unwind,
};

/// A function on its way into a stream.
pub struct Emitter<'a> {
    /// Where it is written.
    pub stream: &'a mut Stream,
    /// How it is compiled.
    pub options: Options,
    /// Its unit.
    pub module: &'a Module,
    pub(crate) function: &'a MachineFunction,
    pub(crate) symbols: &'a mut Symbols,
    /// One for each block, then one for each jump table.
    pub(crate) labels: &'a mut Vec<Symbol>,
    pub(crate) marks: Option<&'a mut Vec<Mark>>,
    pub(crate) loop_align: u64,
    /// Present if debug information is wanted.
    pub(crate) trace: Option<Trace>,
    /// The size of the frame that the prologue builds, with a return address that the call has pushed.
    pub stack_bytes: u32,
    /// The most that the body pushes beyond that, for a moment.
    pub borrowed_bytes: u32,
    /// Set by a machine that takes the frame down before every tail call of this function.
    pub tail_calls_are_jumps: bool,
    /// The blocks not yet started.
    pub(crate) remaining: &'a [MachineBlock],
    /// The jump tables that hold distances, each with the label that those count from.
    pub(crate) table_bases: Vec<(u32, Symbol)>,
}

/// An observer looks for its labels in the text.
fn new_mark(stream: &mut Stream, is_observed: bool, define: impl FnOnce(&mut Stream, Symbol)) -> Symbol {
    let label = stream.new_label();
    if !is_observed {
        stream.treat_as_mark(label);
    }
    define(stream, label);
    label
}

impl<'a> Emitter<'a> {
    /// Makes the labels. Those of blocks that are gone stand at the start of the function.
    pub(crate) fn start(&mut self, mut define: impl FnMut(&mut Stream, Symbol)) {
        let count = self.function.blocks.len() + self.function.tables.len();
        self.labels.clear();
        self.labels.resize_with(count, || self.stream.new_label());
        self.define_symbols_of(None, &mut define);
        let position = self.module.symbols[self.function.symbol].position;
        let site = Origin { position, ..Origin::default() }.into();
        self.stream.set_position(position);
        let is_observed = self.marks.is_some();
        if self.trace.is_some() || is_observed {
            self.add_row(site, |stream| new_mark(stream, is_observed, define));
        }
    }

    /// What is known of the function before it is written.
    pub(crate) fn heading(&mut self) -> Heading {
        let (id, options) = (self.function.symbol, self.options);
        let declared = &self.module.symbols[id];
        Heading {
            id: Some(id),
            name: Vec::new(),
            symbol: self.symbol(id),
            position: declared.position,
            options,
            align: self.loop_align.max(declared.align.bytes().into()),
            tables: Vec::new(),
            trace: None,
        }
    }

    /// The same afterwards.
    pub(crate) fn into_heading(mut self) -> Heading {
        let table =
            |index| Table { label: self.table(index), targets: self.table_targets(index), base: None };
        let mut tables: Vec<Table> = (0..self.function.tables.len() as u32).map(table).collect();
        self.table_bases.iter().for_each(|(index, base)| tables[*index as usize].base = Some(*base));
        Heading { tables, trace: self.trace.take(), ..self.heading() }
    }

    /// Whether the function may call routines that are not in its own section.
    pub fn may_share_code(&self) -> bool {
        let symbol = &self.module.symbols[self.function.symbol];
        self.options.shares_code()
            && symbol.section.is_none()
            && !symbol.flags.contains(embcc_ir::SymbolFlags::RETAIN)
    }

    #[inline]
    fn define_symbols_of(
        &mut self,
        block: Option<MachineBlock>,
        define: &mut impl FnMut(&mut Stream, Symbol),
    ) {
        let sorted = &self.function.labels;
        let first = sorted.partition_point(|(own, _)| *own < block);
        for &(_, id) in sorted[first..].iter().take_while(|(own, _)| *own == block) {
            let symbol = self.symbol(id);
            define(self.stream, symbol);
        }
    }

    /// Starts the next block and gives its instructions; none after the last.
    #[inline]
    pub fn next_block(&mut self) -> Option<&'a [Instruction]> {
        self.next_block_with(Stream::define_label)
    }

    /// The same for a machine that holds its code back, and so must `define` the labels itself.
    #[inline]
    pub fn next_block_with(
        &mut self,
        mut define: impl FnMut(&mut Stream, Symbol),
    ) -> Option<&'a [Instruction]> {
        let block;
        (block, self.remaining) = self.remaining.split_first()?;
        let data = &self.function.blocks[*block];
        // Any instruction may be as aligned as a word, and padding would keep a linker from shortening the code.
        if data.is_aligned && self.loop_align > 4 {
            self.stream.align_within(self.loop_align, self.loop_align as u32 * 5 / 8);
        }
        define(self.stream, self.labels[block.index()]);
        self.define_symbols_of(Some(*block), &mut define);
        let instructions = &self.function.instructions[data.instructions.indices()];
        if self.function.source.is_some() {
            self.trace_block(self.labels[block.index()], instructions);
        }
        Some(instructions)
    }

    #[inline(never)]
    fn trace_block(&mut self, label: Symbol, instructions: &[Instruction]) {
        let falls_through = |last: &&Instruction| matches!(last.kind, InstructionKind::Jump(edge) if self.falls_through(edge));
        let silent = instructions.last().filter(falls_through).map(|jump| jump.origin);
        let first = instructions.first().filter(|_| self.builds_frame()).map(|first| (label, first.origin));
        let is_entry = self.function.order.len() == self.remaining.len() + 1;
        self.trace.iter_mut().for_each(|trace| trace.enter_block(is_entry, first, silent));
    }

    /// Whether the prologue comes now: before the first block, or just after the start of a later one.
    #[inline]
    pub fn builds_frame(&self) -> bool {
        self.function.order.len() - self.remaining.len() == self.function.frame.blocks_before_prologue
    }

    /// Whether the block being written runs after the prologue.
    #[inline]
    pub fn has_frame(&self) -> bool {
        self.function.order.len() - self.remaining.len() >= self.function.frame.blocks_before_prologue
    }

    /// Starts again from the first block, for a machine that has written nothing to the stream yet.
    pub fn rewind(&mut self) {
        self.remaining = &self.function.order;
        self.table_bases.clear();
        if let Some(trace) = &mut self.trace {
            trace.rows.truncate(1);
            trace.unwinding.clear();
            trace.entry_rows = None;
        }
    }

    /// Says where what is written next came from.
    #[inline]
    pub fn locate(&mut self, site: Site) {
        let is_observed = self.marks.is_some();
        self.locate_with(site, |stream| new_mark(stream, is_observed, Stream::define_label));
    }

    /// The same, with the label that `mark` gives for this point.
    #[inline]
    pub fn locate_with(&mut self, site: Site, mark: impl FnOnce(&mut Stream) -> Symbol) {
        self.stream.set_position(site.position);
        if self.marks.is_some() || self.trace.as_ref().is_some_and(|trace| trace.needs_row(site)) {
            self.add_row(site, mark);
        }
    }

    #[inline(never)]
    fn add_row(&mut self, site: Site, mark: impl FnOnce(&mut Stream) -> Symbol) {
        // An observer that wants marks asks for no debug information.
        if let Some(marks) = &mut self.marks {
            return marks.push((mark(self.stream), self.function.symbol, site.origin()));
        }
        if let Some(trace) = &mut self.trace {
            let label = trace.own(mark(self.stream), self.stream);
            trace.rows.push((label, site));
        }
    }

    /// Whether anything listens to [`Self::unwind`].
    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// Says how the instruction just written has changed the way to the caller's frame.
    #[inline]
    pub fn unwind(&mut self, rules: &[Unwind]) {
        self.unwind_with(rules, |stream| new_mark(stream, false, Stream::define_label));
    }

    /// The same, with the label that `mark` gives for this point.
    #[inline]
    pub fn unwind_with(&mut self, rules: &[Unwind], mark: impl FnOnce(&mut Stream) -> Symbol) {
        if let Some(trace) = &mut self.trace {
            let label = trace.own(mark(self.stream), self.stream);
            trace.unwinding.extend(rules.iter().map(|rule| (label, *rule)));
        }
    }

    /// Whether a debugger may be told that a variable is in a register.
    pub fn shows_registers(&self) -> bool {
        self.function.source.as_ref().is_some_and(|source| source.has_views())
    }

    /// Says where work on the written code has changed registers. The marks are those of [`Self::locate_with`].
    pub fn doubt(&mut self, doubts: Vec<(Symbol, Doubt)>) {
        if let Some(trace) = &mut self.trace {
            trace.doubts = doubts;
        }
    }

    /// Says where a debugger finds the function's slots.
    #[inline]
    pub fn set_local_area(&mut self, area: LocalArea) {
        self.trace.iter_mut().for_each(|trace| trace.local_area = Some(area));
    }

    /// The label that an edge leads to.
    #[inline]
    pub fn label(&self, edge: EdgeId) -> Symbol {
        self.labels[self.function.edges[edge].to.index()]
    }

    /// Whether an edge leads to the block that comes next, and so needs no jump.
    #[inline]
    pub fn falls_through(&self, edge: EdgeId) -> bool {
        self.remaining.first() == Some(&self.function.edges[edge].to)
    }

    /// Whether the first of a branch's two edges should be the one that is left to last, as a fall-through or
    /// a plain jump.
    #[inline]
    pub(crate) fn should_invert(&self, [first, second]: [EdgeId; 2]) -> bool {
        let frequency = |edge: EdgeId| self.function.edges[edge].frequency;
        self.falls_through(first) || !self.falls_through(second) && frequency(second) > frequency(first)
    }

    /// The address of a jump table, which holds one address for each entry. In position-independent code
    /// it holds their 32-bit distances from itself.
    pub fn table(&self, index: u32) -> Symbol {
        self.labels[self.function.blocks.len() + index as usize]
    }

    /// The labels that a jump table leads to.
    pub fn table_targets(&self, index: u32) -> Vec<Symbol> {
        self.function.tables[index as usize].iter().map(|edge| self.label(*edge)).collect()
    }

    /// Has a jump table hold distances from `base` instead: of 32 bits from its own label, and else of 16.
    pub fn count_table_from(&mut self, index: u32, base: Symbol) {
        self.table_bases.push((index, base));
    }

    /// The assembler's symbol for one of the module's, or for a routine of the runtime.
    #[inline]
    pub fn symbol(&mut self, id: SymbolId) -> Symbol {
        self.symbols.get(self.module, self.stream, id)
    }

    /// The same, as the target of a call whose [route](crate::Addressing::route) is not through a slot.
    #[inline]
    pub fn callee(&mut self, id: SymbolId) -> Symbol {
        match self.module.symbols.get(id) {
            Some(symbol) if self.options.addressing.calls_own_copy(symbol) => {
                self.symbols.private_name(self.module, self.stream, id)
            }
            _ => self.symbol(id),
        }
    }

    /// For COFF, the slot that holds a symbol's address.
    pub fn address_slot(&mut self, id: SymbolId) -> Symbol {
        self.symbols.address_slot(self.module, self.stream, id)
    }

    /// Defines here a second name for the function, which is its own after `prefix`, and has the same linkage.
    pub fn define_second_name(&mut self, prefix: &[u8]) -> Symbol {
        let id = self.function.symbol;
        let symbol = self.stream.symbol(&[prefix, self.module.symbol_name(id)].concat());
        let is_weak = self.module.symbols[id].linkage == embcc_ir::Linkage::Weak;
        self.stream.set_binding(symbol, if is_weak { Binding::Weak } else { Binding::Global });
        self.stream.set_kind(symbol, embcc_asm::SymbolKind::Function);
        self.stream.define_label(symbol);
        symbol
    }

    /// libgcc's name for a routine of the runtime; none for the module's own symbols.
    pub fn routine_name(&self, id: SymbolId) -> Option<String> {
        Routine::from_symbol(id).map(Routine::name)
    }

    /// The address of a constant of 4, 8 or 16 bytes, aligned to its size.
    pub fn literal(&mut self, size: u8, bits: u128) -> Symbol {
        self.symbols.literal(self.stream, Literal { size, bits })
    }
}
