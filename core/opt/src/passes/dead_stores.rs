//! Removes writes that nothing reads: to a slot that is never read, to a slot just before a return, and to
//! bytes that the same block writes again. Each block is walked backwards with a short list of such bytes.

use alloc::vec::Vec;

use embcc_ir::{Block, Function, Inst};

use crate::analysis::{Aliases, Graph, Location, Touch};
use crate::edit::{disown_slot, skip_store};
use crate::unit::Unit;

/// How many later writes are kept in mind.
const OVERWRITTEN_LIMIT: usize = 16;

#[derive(Default)]
pub(crate) struct DeadStores {
    aliases: Aliases,
    overwritten: Vec<Location>,
}

impl DeadStores {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &Graph, unit: &Unit<'_>) -> bool {
        self.aliases.compute(function, &graph.cfg);
        let blocks = graph.cfg.reverse_postorder().iter();
        blocks.fold(false, |has_changed, block| self.sweep(function, unit, *block) | has_changed)
    }

    fn sweep(&mut self, function: &mut Function, unit: &Unit<'_>, block: Block) -> bool {
        self.overwritten.clear();
        let terminator = function.terminator(block);
        let mut are_slots_dead = matches!(function.inst(terminator), Inst::Return(_));
        let mut has_changed = false;
        let mut cursor = function.previous(terminator);
        while let Some(value) = cursor {
            cursor = function.previous(value);
            if let Inst::Store { access, .. } | Inst::MemoryCopy(access, _) | Inst::MemoryFill(access, _) =
                *function.inst(value)
                && access.is_plain()
                && let Touch::Only(location) = self.aliases.writes(function, unit, value)
            {
                let slot = location
                    .named_object()
                    .filter(|leaf| matches!(function.inst(*leaf), Inst::SlotAddress(_)));
                let is_unread = slot
                    .map(|leaf| self.aliases.usage(leaf))
                    .is_some_and(|usage| are_slots_dead || !(usage.escapes || usage.is_read));
                if is_unread || self.overwritten.iter().any(|later| later.covers(&location)) {
                    match slot.map(|leaf| (leaf, self.aliases.usage(leaf))) {
                        Some((leaf, usage)) if usage.escapes || usage.is_read => {
                            skip_store(function, value, leaf, block)
                        }
                        Some((leaf, _)) => disown_slot(function, leaf),
                        None => {}
                    }
                    function.remove(value);
                    has_changed = true;
                    continue;
                } else if self.overwritten.len() < OVERWRITTEN_LIMIT {
                    self.overwritten.push(location);
                }
            }
            if are_slots_dead || !self.overwritten.is_empty() {
                let read = self.aliases.reads(function, unit, value);
                are_slots_dead &= matches!(read, Touch::Nothing);
                self.overwritten.retain(|later| !self.aliases.overlaps(function, unit, &read, later));
            }
        }
        has_changed
    }
}
