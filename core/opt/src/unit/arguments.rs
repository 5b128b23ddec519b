//! Gives an internal function the constants that every one of its calls passes, and spares it the
//! results that none of them uses.
//!
//! A constant parameter is then unused, and the calls stop passing it once the function has been summarized.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Function, Inst, Module, SymbolId, SymbolKind, Type};

use super::{Bodies, Summaries};
use crate::analysis::Inspect;
use crate::edit::Cursor;

/// For each argument, the leaf that all calls so far agree on.
type Agreement = Vec<Option<(Inst, Type)>>;

pub(super) fn propagate_constants(module: &Module, bodies: &mut Bodies, summaries: &Summaries) {
    let mut agreements: SecondaryMap<SymbolId, Option<Agreement>> = SecondaryMap::new();
    for function in bodies.values().flatten() {
        for call in function.placed() {
            let Some(callee) =
                function.direct_callee(call).filter(|callee| summaries[*callee].is_only_called)
            else {
                continue;
            };
            let mut leaves = function.operands(call)[1..].iter().map(|argument| {
                let inst = *function.inst(*argument);
                let is_constant = match inst {
                    Inst::SymbolAddress(symbol) => module.symbols[symbol].kind == SymbolKind::Data,
                    _ => matches!(inst, Inst::Integer(_) | Inst::Float(_)),
                };
                is_constant.then_some((inst, function.ty(*argument)))
            });
            match &mut agreements[callee] {
                Some(agreement) => agreement.iter_mut().for_each(|agreed| {
                    *agreed = leaves.next().flatten().filter(|leaf| Some(*leaf) == *agreed)
                }),
                unseen => *unseen = Some(leaves.collect()),
            }
        }
    }
    for function in bodies.values_mut().flatten() {
        if let Some(agreement) =
            agreements[function.symbol].as_ref().filter(|agreement| agreement.iter().any(Option::is_some))
        {
            substitute(function, agreement);
        }
    }
}

fn substitute(function: &mut Function, agreement: &Agreement) {
    let mut cursor = Cursor::over(function, function.entry());
    while let Some(value) = cursor.next(function)
        && let Inst::Parameter(index) = *function.inst(value)
    {
        if let Some(&Some((inst, ty))) = agreement.get(index as usize)
            && ty == function.ty(value)
            && function.signature.parameters[index as usize].copy.is_none()
        {
            let constant = function.leaf(inst, ty);
            function.replace(value, constant);
        }
    }
    function.resolve_aliases();
}

/// Has an internal function return nothing in particular if no call uses its results.
pub(super) fn drop_results(bodies: &mut Bodies, summaries: &Summaries) {
    let mut is_used: SecondaryMap<SymbolId, bool> = SecondaryMap::new();
    for function in bodies.values().flatten() {
        let operands = function.placed().flat_map(|user| function.operands(user));
        operands
            .filter_map(|operand| function.direct_callee(*operand))
            .for_each(|callee| is_used[callee] = true);
    }
    for function in bodies.values_mut().flatten() {
        if !summaries[function.symbol].is_only_called || is_used[function.symbol] {
            continue;
        }
        for index in 0..function.order.len() {
            let exit = function.terminator(function.order[index]);
            // The result of a last call stays, so that the call can become a jump.
            if let (Inst::Return(_), &[result]) = (function.inst(exit), function.operands(exit))
                && !matches!(function.inst(result), Inst::Call { .. })
            {
                function.operands_mut(exit)[0] = function.leaf(Inst::Undefined, function.ty(result));
            }
        }
    }
}
