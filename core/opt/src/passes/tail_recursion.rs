//! Turns a function's last call of itself into a jump back to its start.
//!
//! Each parameter becomes a phi there. The function must have no memory of its own, since each call would need a
//! copy of that.

use embcc_ir::{Block, Function, Inst, Linkage, Value};
use smallvec::SmallVec;

use crate::analysis::{Graph, Inspect};
use crate::edit::Edit;
use crate::unit::Unit;

pub(crate) fn run(function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) -> bool {
    if !function.slots.is_empty() {
        return false;
    }
    let calls: SmallVec<[Value; 4]> =
        function.order.iter().filter_map(|block| last_call(function, *block)).collect();
    let is_tied_to_frame = |value| {
        matches!(
            function.inst(value),
            Inst::FrameAddress(_) | Inst::ReturnAddress(_) | Inst::StackAllocate(..)
        )
    };
    if calls.is_empty()
        || unit.module.symbols[function.symbol].linkage == Linkage::Weak
        || function.signature.parameters.iter().any(|parameter| parameter.copy.is_some())
        || function.placed().any(is_tied_to_frame)
    {
        return false;
    }
    let (entry, start) = (function.entry(), function.new_block());
    let is_parameter = |value: &Value| matches!(function.inst(*value), Inst::Parameter(_));
    let parameters: SmallVec<[Value; 8]> = function.insts(entry).take_while(is_parameter).collect();
    let first = function.insts(entry).nth(parameters.len()).expect("every block has a terminator");
    function.move_tail(first, start);
    function.order.insert(1, start);
    function.end_with_jump(entry, start, function.origin(first));
    for &old in &parameters {
        let (parameter @ Inst::Parameter(index), ty) = (*function.inst(old), function.ty(old)) else {
            continue;
        };
        let (incoming, phi) = (function.add_before(parameter, ty, old), function.add_phi(start, ty));
        function.add_phi_input(phi, entry, incoming);
        for &call in &calls {
            let (from, argument) = (function.block_of(call), function.operands(call)[1 + index as usize]);
            function.add_phi_input(phi, from.expect("a call is in a block"), argument);
        }
        function.inherit_name(incoming, old);
        function.replace(old, phi);
    }
    for call in calls {
        function.set_terminator(function.block_of(call).expect("a call is in a block"), Inst::Jump(start));
        function.remove(call);
    }
    graph.invalidate();
    graph.refresh(function);
    function.resolve_aliases();
    true
}

fn last_call(function: &Function, block: Block) -> Option<Value> {
    let call = function
        .call_before_return(block)
        .filter(|call| function.direct_callee(*call) == Some(function.symbol))?;
    let Inst::Call { signature, .. } = *function.inst(call) else { return None };
    let (called, own) = (&function.signatures[signature], &function.signature);
    (called.parameters == own.parameters && called.results == own.results).then_some(call)
}
