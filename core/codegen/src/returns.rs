//! Gives some of the paths that end in one return a copy of it: those that can then make a tail call, and those that
//! need no frame.

use alloc::vec::Vec;

use embcc_ir::{Block, Function, Inst, Value};

/// Phi inputs are searched linearly, so a function with more blocks than this is left alone.
const BLOCK_LIMIT: usize = 2000;

/// Whether a block has nothing but phis and a return.
pub(crate) fn only_returns(function: &Function, block: Block) -> bool {
    matches!(function.inst(function.after_phis(block)), Inst::Return(_))
}

/// Lets each call whose result is only returned be followed by a return of its own.
pub(crate) fn expose_tail_calls(function: &mut Function) {
    // A frame that something may point into must outlast the call.
    if !function.slots.is_empty() || function.order.len() > BLOCK_LIMIT {
        return;
    }
    for index in 0..function.order.len() {
        let block = function.order[index];
        if let &[exit] = function.successors(block)
            && let Some(call) = function.call_before_return(block)
            && matches!(*function.inst(call), Inst::Call { signature, .. } if function.signatures[signature].stack_bytes == 0)
        {
            let (jump, original) = (function.terminator(block), function.terminator(exit));
            let results = if function.operands(original).is_empty() { &[][..] } else { &[call] };
            *function.inst_mut(jump) = Inst::Return(function.value_list(results));
            function.set_origin(jump, function.origin(original));
            for phi in function.phis(exit).collect::<Vec<_>>() {
                function.retain_phi_inputs(phi, |from| from != block);
            }
        }
    }
}

/// Leads `predecessors` to a copy of a block that [only returns](only_returns).
pub(crate) fn copy_for(function: &mut Function, block: Block, predecessors: &[Block]) {
    let copy = function.new_block();
    function.order.push(copy);
    let mut copies: Vec<(Value, Value)> = Vec::new();
    for value in function.insts(block).collect::<Vec<_>>() {
        let (ty, origin) = (function.ty(value), function.origin(value));
        let new = if let Inst::Phi { .. } = function.inst(value) {
            let phi = function.new_phi(ty, origin);
            for (from, input) in
                function.phi_inputs(value).filter(|(from, _)| predecessors.contains(from)).collect::<Vec<_>>()
            {
                function.add_phi_input(phi, from, input);
            }
            function.retain_phi_inputs(value, |from| !predecessors.contains(&from));
            phi
        } else {
            let renamed = |result: &Value| {
                copies.iter().find(|(old, _)| old == result).map_or(*result, |(_, new)| *new)
            };
            let results: Vec<Value> = function.operands(value).iter().map(renamed).collect();
            let results = function.value_list(&results);
            function.new_inst(Inst::Return(results), ty, origin)
        };
        function.insert(new, copy, None);
        function.inherit_name(new, value);
        copies.push((value, new));
    }
    predecessors.iter().for_each(|from| function.retarget(*from, block, copy));
}
