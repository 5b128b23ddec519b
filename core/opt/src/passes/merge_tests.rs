//! Joins two tests of one value against constants, as in `c >= '0' && c <= '9'`, into one.
//!
//! Each test lets a run of values go on, perhaps wrapping round, and sends the rest to a shared exit. If
//! the values that pass both form one run too, a subtraction and an unsigned comparison find them.

use embcc_ir::{BinaryOp, Block, Condition, Function, Inst, Likelihood, Value};

use super::branches::build_range_test;
use crate::analysis::{Graph, Inspect, Operand, Test, mask_of, sign_bit_of};
use crate::edit::Cursor;

/// Phi inputs are searched linearly, so an exit with more predecessors than this is left alone.
const PREDECESSOR_LIMIT: usize = 64;

/// The values from `low` to `low + span`, with wrapping. It is never all of them.
#[derive(Clone, Copy)]
struct Run {
    low: u64,
    span: u64,
}

pub(crate) fn run(function: &mut Function, graph: &mut Graph) -> bool {
    let mut has_changed = false;
    for &block in graph.cfg.reverse_postorder() {
        has_changed |= (0..2).any(|side| merge(function, graph, block, side).is_some());
    }
    if has_changed {
        graph.invalidate();
    }
    has_changed
}

/// The value that the branch from `from` tests, and those of its values that lead to `to`.
fn run_on_edge(function: &Function, from: Block, to: Block) -> Option<(Value, Run)> {
    use Condition::*;
    let Test { condition, left, right: Operand::Constant(bound) } = Test::on_edge(function, from, to)? else {
        return None;
    };
    let (mask, bound) = (mask_of(function.ty(left)), bound as u64);
    let least = if condition.is_signed() { sign_bit_of(function.ty(left)) } else { 0 };
    let (low, end) = match condition {
        Equal => (bound, bound.wrapping_add(1)),
        NotEqual => (bound.wrapping_add(1), bound),
        SignedLess | UnsignedLess => (least, bound),
        SignedLessOrEqual | UnsignedLessOrEqual => (least, bound.wrapping_add(1)),
        SignedGreater | UnsignedGreater => (bound.wrapping_add(1), least),
        _ => (bound, least),
    };
    let (value, offset) = function.base_and_offset(left);
    let span = (end.wrapping_sub(low) & mask).checked_sub(1)?;
    Some((value, Run { low: low.wrapping_sub(offset as u64) & mask, span }))
}

/// The values in both runs, if there are any and they form one run.
fn intersection(first: Run, second: Run, mask: u64) -> Option<Run> {
    let clipped = |outer: Run, inner: Run| {
        let room = outer.span.checked_sub(inner.low.wrapping_sub(outer.low) & mask)?;
        Some(Run { low: inner.low, span: inner.span.min(room) })
    };
    match (clipped(first, second), clipped(second, first)) {
        (Some(_), Some(_)) if first.low != second.low => None,
        (one, other) => one.or(other),
    }
}

fn merge(function: &mut Function, graph: &Graph, block: Block, side: usize) -> Option<()> {
    let Inst::Branch { targets, likelihood: Likelihood::Unknown, .. } =
        *function.inst(function.terminator(block))
    else {
        return None;
    };
    let (next, exit) = (targets[side], targets[1 - side]);
    graph.only_predecessor(next)?;
    let Inst::Branch { targets, likelihood: Likelihood::Unknown, .. } =
        *function.inst(function.terminator(next))
    else {
        return None;
    };
    let goal = targets[1 - targets.iter().position(|target| *target == exit)?];
    let ((value, first), (same, second)) =
        (run_on_edge(function, block, next)?, run_on_edge(function, next, goal)?);
    // The second block now runs for both outcomes of the first test, so it may hold little but its own.
    let is_light = |(index, value): (usize, Value)| {
        index < 3
            && matches!(
                function.inst(value),
                Inst::Compare(..) | Inst::Branch { .. } | Inst::Binary(BinaryOp::Add, _)
            )
    };
    let agrees = |phi: Value| function.on_edge(phi, block, exit) == function.on_edge(phi, next, exit);
    if value != same
        || graph.cfg.predecessors(exit).len() > PREDECESSOR_LIMIT
        || !function.insts(next).enumerate().all(is_light)
        || !function.phis(exit).all(agrees)
    {
        return None;
    }
    let mask = mask_of(function.ty(value));
    let Run { low, span } = intersection(first, second, mask)?;
    let (low, span, targets) = if span > mask / 2 {
        (low.wrapping_add(span + 1), mask - span - 1, [exit, goal])
    } else {
        (low, span, [goal, exit])
    };
    let mut cursor = Cursor::over(function, next);
    while let Some(value) = cursor.next(function) {
        function.blur_notes(value, function.terminator(next));
    }
    let condition = build_range_test(function, next, value, low as i64, span as i64);
    *function.inst_mut(function.terminator(next)) =
        Inst::Branch { condition, targets, likelihood: Likelihood::Unknown };
    *function.inst_mut(function.terminator(block)) = Inst::Jump(next);
    Some(())
}
