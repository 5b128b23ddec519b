//! Says what left a loop, and why anything else that does not change in it stayed.

use alloc::format;

use embcc_ir::observer::{Decision, Remark, Topic};
use embcc_ir::{Block, Function, Inst, Loop, Value};

use super::{BLOCK_LIMIT, Hoister};
use crate::analysis::Graph;
use crate::unit::Unit;

/// How many values are live all through a loop, and how many may be.
type Pressure = (u32, u32);

pub(super) fn moved(function: &Function, unit: &Unit<'_>, value: Value, (pressure, limit): Pressure) {
    unit.options.watcher.explain(unit.module, function, |tell| {
        tell(Remark {
            decision: Decision::Hoisted,
            topic: Topic::Value(value),
            origin: function.origin(value),
            reason: "invariant",
            detail: format!(
                "it is the same in every iteration; {pressure} values live through the loop, limit {limit}"
            ),
        })
    });
}

pub(super) fn large_loops(function: &Function, graph: &Graph, unit: &Unit<'_>) {
    unit.options.watcher.explain(unit.module, function, |tell| {
        for id in graph.loops.all().filter(|id| graph.loops.blocks(*id).len() > BLOCK_LIMIT) {
            tell(Remark {
                decision: Decision::NotHoisted,
                topic: Topic::Loop,
                origin: function.origin(function.terminator(graph.loops.header(id))),
                reason: "large-loop",
                detail: format!("it has {} blocks, limit {BLOCK_LIMIT}", graph.loops.blocks(id).len()),
            });
        }
    });
}

impl Hoister {
    pub(super) fn explain_rest(
        &self,
        function: &Function,
        graph: &Graph,
        unit: &Unit<'_>,
        (id, block, is_sure_to_run): (Loop, Block, bool),
        (pressure, limit): Pressure,
    ) {
        unit.options.watcher.explain(unit.module, function, |tell| {
            for value in function.insts(block).filter(|value| graph.is_invariant(function, id, *value)) {
                let (reason, detail) = match function.inst(value) {
                    _ if self.can_move(function, unit, value, is_sure_to_run) => (
                        "no-register",
                        format!("{pressure} values live through the loop already, limit {limit}"),
                    ),
                    _ if self.can_move(function, unit, value, true) => {
                        ("may-fault", "it may fault, and is not sure to run in every iteration".into())
                    }
                    Inst::Load { access, .. } if !access.is_plain() => {
                        ("volatile", "the access is volatile or atomic".into())
                    }
                    Inst::Load { .. } => {
                        let count = self.writes.len();
                        (
                            "may-change",
                            format!("the loop may write what it reads; stores and calls in it: {count}"),
                        )
                    }
                    _ => continue,
                };
                let (topic, origin) = (Topic::Value(value), function.origin(value));
                tell(Remark { decision: Decision::NotHoisted, topic, origin, reason, detail });
            }
        });
    }
}
