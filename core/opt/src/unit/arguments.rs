//! Gives an internal function the constants that every one of its calls passes.
//!
//! The parameter is then unused, and the calls stop passing it once the function has been summarized.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Function, Inst, SymbolId, Type};

use super::{Bodies, Summaries};
use crate::analysis::Inspect;
use crate::edit::Cursor;

/// For each argument, the leaf that all calls so far agree on.
type Agreement = Vec<Option<(Inst, Type)>>;

pub(super) fn propagate_constants(bodies: &mut Bodies, summaries: &Summaries) {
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
                matches!(inst, Inst::Integer(_) | Inst::Float(_)).then_some((inst, function.ty(*argument)))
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
