//! Turns a switch that only chooses constants into a range check and a load from a new table.
//!
//! Every case must lead, through nothing but a jump, to one phi or to a return. The switch's range must be
//! dense, and if it has gaps the default must choose a constant too.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_ir::{
    Access, BinaryOp, Block, Builder, Data, DataReference, Extension, Function, Inst, Likelihood, Symbol,
    SymbolFlags, SymbolId, Type, Value,
};

use super::branches::build_range_test;
use crate::analysis::{Graph, Inspect};
use crate::edit::Edit;
use crate::unit::Unit;

/// The fewest and the most cases for which a table is made.
const CASE_COUNTS: core::ops::RangeInclusive<usize> = 4..=1024;
/// A table has at most this many entries for each case.
const ENTRIES_PER_CASE: u64 = 8;

#[derive(Default)]
pub(crate) struct NewTables {
    /// To be added to the module in this order, before any other symbol is.
    pub(crate) symbols: Vec<Symbol>,
    entries: Vec<Value>,
    placements: Vec<(Block, Block)>,
}

/// The value that the edge from `from` to `target` chooses, and the block whose phi gets it; none for a
/// return.
fn outcome(function: &Function, mut from: Block, mut target: Block) -> Option<(Option<Block>, Value)> {
    if let Inst::Jump(next) = *function.inst(function.first(target)?) {
        (from, target) = (target, next);
    }
    let first = function.first(target)?;
    let (join, value) = match (function.inst(first), function.operands(first)) {
        (Inst::Return(_), [value]) => (None, *value),
        (Inst::Phi { .. }, _) if function.phis(target).nth(1).is_none() => {
            (Some(target), function.on_edge(first, from, target))
        }
        _ => return None,
    };
    Some((join, value))
}

/// Whether data can hold a value. The address of what a DLL defines is only found by code.
fn can_be_stored(function: &Function, unit: &Unit<'_>, value: Value) -> bool {
    match *function.inst(value) {
        Inst::SymbolAddress(symbol) => !unit
            .module
            .symbols
            .get(symbol)
            .is_some_and(|symbol| symbol.flags.contains(SymbolFlags::IMPORTED)),
        inst => matches!(inst, Inst::Integer(_) | Inst::Float(_)),
    }
}

impl NewTables {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        // Code in a section of its own, such as one that runs while flash is erased, must stay out of others.
        if function.jump_tables.is_empty() || unit.module.symbols[function.symbol].section.is_some() {
            return false;
        }
        for &block in graph.cfg.reverse_postorder() {
            self.convert(function, unit, block);
        }
        let has_changed = !self.placements.is_empty();
        if has_changed {
            function.place_blocks(&mut self.placements);
            graph.invalidate();
        }
        has_changed
    }

    fn convert(&mut self, function: &mut Function, unit: &Unit<'_>, block: Block) -> Option<()> {
        let switch = function.terminator(block);
        let Inst::Switch(selector, table) = *function.inst(switch) else { return None };
        let table =
            Some(&function.jump_tables[table]).filter(|table| CASE_COUNTS.contains(&table.cases.len()))?;
        let (low, high, default) = (table.cases[0].low, table.cases.last()?.high, table.targets[0]);
        let span =
            Some(high.abs_diff(low)).filter(|span| *span < ENTRIES_PER_CASE * table.cases.len() as u64)?;
        let (join, sample) = outcome(function, block, table.targets[1])?;
        self.entries.clear();
        for key in low..=high {
            let chosen = outcome(function, block, table.target_for(key));
            self.entries.push(
                chosen.filter(|&(same, entry)| same == join && can_be_stored(function, unit, entry))?.1,
            );
        }
        if !function.notes.is_empty() {
            // The cases that only jump are passed over.
            for target in table.targets.clone().into_iter().filter(|target| Some(*target) != join) {
                join.into_iter().for_each(|join| function.skip_notes(block, target, join));
            }
        }
        let (ty, symbol) =
            (function.ty(sample), SymbolId::new(unit.module.symbols.len() + self.symbols.len()));
        let entry_type = self.add_table(function, unit, ty);
        let condition = build_range_test(function, block, selector, low, span as i64);
        let lookup = function.new_block();
        self.placements.push((block, lookup));
        function.set_terminator(
            block,
            Inst::Branch { condition, targets: [lookup, default], likelihood: Likelihood::Unknown },
        );
        let (origin, pointer) = (function.origin(switch), function.pointer);
        let mut builder = Builder::new(function, unit.module.byte_order);
        builder.origin = origin;
        builder.move_to_end(lookup);
        let index = builder.binary_with(BinaryOp::Add, selector, low.wrapping_neg());
        let index = builder.resize(index, pointer, Extension::Zero);
        let offset = builder.binary_with(BinaryOp::ShiftLeft, index, entry_type.bytes().ilog2().into());
        let base = builder.symbol_address(symbol);
        let address = builder.binary(BinaryOp::Add, base, offset);
        let entry = builder.load(entry_type, address, 0, Access::plain(entry_type.natural_align()));
        let value = builder.resize(entry, ty, Extension::Sign);
        let ending = join.map_or_else(|| Inst::Return(builder.function.value_list(&[value])), Inst::Jump);
        builder.terminate(ending);
        if let Some(phi) = join.and_then(|join| function.first(join)) {
            function.add_phi_input(phi, lookup, value);
        }
        Some(())
    }

    /// Makes the table of `self.entries`, and gives the narrowest type that holds each.
    fn add_table(&mut self, function: &Function, unit: &Unit<'_>, ty: Type) -> Type {
        let fits = |narrow: &Type, entry: &Value| {
            function
                .as_integer(*entry)
                .is_some_and(|integer| narrow.sign_extend(integer as u128) == integer.into())
        };
        let mut narrow_types = [Type::I8, Type::I16, Type::I32].into_iter();
        let ty =
            narrow_types.find(|narrow| self.entries.iter().all(|entry| fits(narrow, entry))).unwrap_or(ty);
        let (size, length) = (ty.bytes() as usize, self.entries.len());
        let mut data = Data {
            size: (size * length) as u64,
            bytes: alloc::vec![0; size * length],
            references: Vec::new(),
        };
        for ((entry, bytes), offset) in
            self.entries.iter().zip(data.bytes.chunks_mut(size)).zip((0..).step_by(size))
        {
            unit.module.byte_order.write(bytes, function.as_bits(*entry).unwrap_or(0));
            if let Inst::SymbolAddress(symbol) = *function.inst(*entry) {
                data.references.push(DataReference {
                    offset,
                    size: size as u8,
                    symbol,
                    minus: None,
                    addend: 0,
                });
            }
        }
        self.symbols.push(Symbol::constant(data, ty.natural_align()));
        ty
    }
}
