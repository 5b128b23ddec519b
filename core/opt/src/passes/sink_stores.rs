//! Moves a store out of a loop that writes the same bytes again and again, and never looks at them.
//!
//! The store must run before the loop's only exit, so that none is made that the program would not make.

use alloc::vec::Vec;

use embcc_ir::{Block, Function, Inst, Scope, Value};

use crate::analysis::{Aliases, Graph, SimpleLoop};
use crate::edit::{Edit, disown_slot};
use crate::unit::Unit;

/// A loop with more accesses and calls than this is left alone.
const ACCESS_LIMIT: usize = 48;

#[derive(Default)]
pub(crate) struct StoreSinker {
    aliases: Aliases,
    accesses: Vec<Value>,
    /// Each store to move, with the edge that it goes to.
    chosen: Vec<([Block; 2], Value)>,
    /// The slots and symbols that those write.
    objects: Vec<Value>,
    placements: Vec<(Block, Block)>,
}

impl StoreSinker {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        graph.need_loops(function);
        self.aliases.compute(function, &graph.cfg);
        self.chosen.clear();
        let has_inner_slots = function.slots.values().any(|slot| slot.scope != Scope::ROOT);
        for shape in graph.loops.all().filter_map(|id| SimpleLoop::of(graph, id)) {
            self.choose(function, graph, unit, shape, has_inner_slots);
        }
        self.objects.drain(..).for_each(|object| disown_slot(function, object));
        for stores in self.chosen.chunk_by(|first, second| first.0 == second.0) {
            let ([from, to], block) = (stores[0].0, function.new_block());
            let jump = function.end_with_jump(block, to, function.origin(function.terminator(from)));
            function.retarget(from, to, block);
            function.rename_predecessor(to, from, block);
            stores.iter().for_each(|(_, store)| function.move_before(*store, jump));
            self.placements.push((from, block));
        }
        if !self.chosen.is_empty() {
            function.place_blocks(&mut self.placements);
            graph.invalidate();
        }
        !self.chosen.is_empty()
    }

    fn choose(
        &mut self,
        function: &Function,
        graph: &Graph,
        unit: &Unit<'_>,
        shape: SimpleLoop,
        has_inner_slots: bool,
    ) {
        let mut exits = shape.exits(function, graph);
        let Some(exit) = exits.next().filter(|_| exits.next().is_none()) else { return };
        let is_access = |value: &Value| {
            let inst = function.inst(*value);
            !inst.is_pure()
                && !matches!(inst, Inst::Phi { .. } | Inst::Jump(_) | Inst::Branch { .. } | Inst::Switch(..))
        };
        self.accesses.clear();
        self.accesses
            .extend(shape.blocks(graph).iter().flat_map(|block| function.insts(*block)).filter(is_access));
        if self.accesses.len() > ACCESS_LIMIT
            || !matches!(function.inst(function.terminator(exit[0])), Inst::Branch { .. })
        {
            return;
        }
        for &store in &self.accesses {
            let Inst::Store { operands: [address, stored], offset, access } = *function.inst(store) else {
                continue;
            };
            let location =
                self.aliases.locate(function, unit, address, offset, function.ty(stored).bytes().into());
            // The exit may lie beyond the scope of a slot.
            let outlives_loop = !has_inner_slots
                || [location.named_object(), Some(location.base)].into_iter().flatten().any(|object| {
                    matches!(function.inst(object), Inst::SymbolAddress(_) | Inst::Parameter(_))
                });
            let is_touched_by = |other: &Value| {
                [self.aliases.reads(function, unit, *other), self.aliases.writes(function, unit, *other)]
                    .iter()
                    .any(|touch| self.aliases.overlaps(function, unit, touch, &location))
            };
            if access.is_plain()
                && outlives_loop
                && !graph.is_inside(function, shape.id, address)
                && function.block_of(store).is_some_and(|home| graph.dominators.dominates(home, exit[0]))
                && !self.accesses.iter().filter(|other| **other != store).any(is_touched_by)
            {
                self.chosen.push((exit, store));
                self.objects.extend(location.named_object());
            }
        }
    }
}
