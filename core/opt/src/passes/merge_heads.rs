//! Does ahead of a branch what both of its arms begin with, to save space.

use embcc_ir::{Block, Function, Inst, Value};

use crate::analysis::{Graph, Inspect};
use crate::edit::Cursor;

/// How many instructions of each arm are looked at.
const WINDOW: usize = 12;

pub(crate) fn run(function: &mut Function, graph: &Graph) -> bool {
    let mut has_changed = false;
    for &block in graph.cfg.reverse_postorder().iter().rev() {
        let branch = function.terminator(block);
        if let Inst::Branch { targets, .. } = *function.inst(branch)
            && targets[0] != targets[1]
            && targets.iter().all(|arm| graph.only_predecessor(*arm).is_some())
        {
            has_changed |= merge(function, branch, targets);
        }
    }
    if has_changed {
        function.resolve_aliases();
    }
    has_changed
}

/// Whether an instruction may move up past others of its kind. A comparison stays beside its own branch.
fn is_movable(function: &Function, value: Value) -> bool {
    match function.inst(value) {
        Inst::Load { access, .. } => access.is_plain(),
        inst => inst.is_pure() && !matches!(inst, Inst::Compare(..)),
    }
}

fn merge(function: &mut Function, branch: Value, [first, second]: [Block; 2]) -> bool {
    let mut has_changed = false;
    let mut cursor = Cursor::over(function, first);
    for _ in 0..WINDOW {
        let Some(value) = cursor.next(function).filter(|value| !function.has_side_effects(*value)) else {
            break;
        };
        let operands = |user: Value| function.operands(user).iter().map(|operand| function.resolve(*operand));
        if !is_movable(function, value)
            || operands(value).any(|operand| function.block_of(operand) == Some(first))
        {
            continue;
        }
        let is_twin =
            |other: &Value| function.are_alike(value, *other) && operands(value).eq(operands(*other));
        let twin = function
            .insts(second)
            .take(WINDOW)
            .take_while(|other| !function.has_side_effects(*other))
            .find(is_twin);
        if let Some(twin) = twin {
            function.move_before(value, branch);
            function.replace(twin, value);
            has_changed = true;
        }
    }
    has_changed
}
