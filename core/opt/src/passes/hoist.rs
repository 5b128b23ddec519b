//! Moves what does not change out of loops, innermost first.
//!
//! Each hoisted value holds a register for the whole loop. So what runs on every iteration moves while some
//! are left, and what runs on only some paths moves only if there are plenty. A load moves if nothing in the
//! loop may write its bytes, and it is either sure to run or sure not to fault.

mod explain;

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Block, Function, Inst, Loop, Value};

use crate::analysis::{Aliases, Graph, Touch};
use crate::edit::{Cursor, add_preheaders};
use crate::unit::Unit;

/// A loop with more blocks than this is left alone.
const BLOCK_LIMIT: usize = 100;
/// No load leaves a loop with more writes than this.
const WRITE_LIMIT: usize = 48;

#[derive(Default)]
pub(crate) struct Hoister {
    aliases: Aliases,
    writes: Vec<Touch>,
    /// The blocks at whose end an iteration may end.
    ends: Vec<Block>,
    /// The last loop that each outside value was counted for.
    counted_for: SecondaryMap<Value, Option<Loop>>,
}

/// What a loop does, as far as hoisting cares.
struct Survey {
    has_calls: bool,
    /// Whether it has a volatile or atomic read, and so may be waiting until something is safe to do.
    waits: bool,
    /// How many values are live all through it.
    pressure: u32,
}

impl Hoister {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        let mut has_changed =
            add_preheaders(function, graph, |graph, id| graph.loops.blocks(id).len() <= BLOCK_LIMIT);
        self.aliases.compute(function, &graph.cfg);
        self.counted_for.clear();
        explain::large_loops(function, graph, unit);
        for id in graph.loops.all().filter(|id| graph.loops.blocks(*id).len() <= BLOCK_LIMIT) {
            if let Some(preheader) = graph.preheader(function, id) {
                has_changed |= self.hoist(function, graph, unit, id, function.terminator(preheader));
            }
        }
        has_changed
    }

    fn survey(&mut self, function: &Function, graph: &Graph, unit: &Unit<'_>, id: Loop) -> Survey {
        let header = graph.loops.header(id);
        let mut survey =
            Survey { has_calls: false, waits: false, pressure: function.phis(header).count() as u32 };
        self.writes.clear();
        self.ends.clear();
        for &block in graph.loops.blocks(id) {
            if function
                .successors(block)
                .iter()
                .any(|target| *target == header || !graph.loops.contains(id, *target))
            {
                self.ends.push(block);
            }
            for value in
                function.insts(block).filter(|value| !matches!(function.inst(*value), Inst::Phi { .. }))
            {
                survey.has_calls |= matches!(function.inst(value), Inst::Call { .. } | Inst::Asm(..));
                survey.waits |= matches!(
                    function.inst(value),
                    Inst::Load { .. } | Inst::AtomicUpdate(..) | Inst::AtomicCompareExchange(..)
                ) && function.has_side_effects(value);
                if Aliases::may_write(function, unit, value) {
                    self.writes.push(self.aliases.writes(function, unit, value));
                }
                for &operand in function.operands(value) {
                    let is_outside =
                        function.block_of(operand).is_some_and(|home| !graph.loops.contains(id, home));
                    survey.pressure +=
                        u32::from(is_outside && self.counted_for[operand].replace(id) != Some(id));
                }
            }
        }
        survey
    }

    fn hoist(
        &mut self,
        function: &mut Function,
        graph: &Graph,
        unit: &Unit<'_>,
        id: Loop,
        place: Value,
    ) -> bool {
        let Survey { has_calls, waits, mut pressure } = self.survey(function, graph, unit, id);
        // Only about half of the registers survive a call.
        let registers = unit.options.machine.registers >> u32::from(has_calls);
        let header = graph.loops.header(id);
        let latches = graph.cfg.predecessors(header).iter().filter(|from| graph.loops.contains(id, **from));
        let mut has_changed = false;
        for &block in
            graph.loops.blocks(id).iter().take_while(|block| graph.loops.innermost(**block) == Some(id))
        {
            let is_regular = latches.clone().all(|latch| graph.dominators.dominates(block, *latch));
            let is_sure =
                !has_calls && !waits && self.ends.iter().all(|end| graph.dominators.dominates(block, *end));
            let limit = if is_regular { registers + registers / 4 } else { registers * 2 / 3 };
            let mut cursor = Cursor::over(function, block);
            while let Some(value) = cursor.next(function).filter(|_| pressure < limit) {
                if graph.is_invariant(function, id, value) && self.can_move(function, unit, value, is_sure) {
                    // A value that was itself hoisted has most likely just lost its only user in the loop.
                    let frees_register =
                        function.operands(value).iter().any(|operand| function.next(*operand) == Some(place));
                    pressure += u32::from(!frees_register);
                    function.move_before(value, place);
                    explain::moved(function, unit, value, (pressure, limit));
                    has_changed = true;
                }
            }
            self.explain_rest(function, graph, unit, (id, block, is_sure), (pressure, limit));
        }
        has_changed
    }

    fn can_move(&self, function: &Function, unit: &Unit<'_>, value: Value, is_sure_to_run: bool) -> bool {
        match *function.inst(value) {
            Inst::Binary(op, _) if op.is_division() => is_sure_to_run,
            Inst::Compare(..) => false,
            Inst::Load { address, offset, access }
                if access.is_plain() && self.writes.len() <= WRITE_LIMIT =>
            {
                let location =
                    self.aliases.locate(function, unit, address, offset, function.ty(value).bytes().into());
                (is_sure_to_run || unit.is_inside_object(function, &location))
                    && !self
                        .writes
                        .iter()
                        .any(|write| self.aliases.overlaps(function, unit, write, &location))
            }
            inst => inst.is_pure() && (is_sure_to_run || !matches!(inst, Inst::FrameAddress(_))),
        }
    }
}
