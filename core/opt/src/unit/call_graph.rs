//! The order in which functions are optimized: in *waves*, each after the waves of its callees.
//!
//! A cycle of calls has to be broken somewhere, and the call where it breaks cannot be inlined. So a
//! postorder over all calls is refined twice: by the calls that might be inlined, then by those that must be.

use alloc::vec::Vec;

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_ir::{Module, SymbolFlags, SymbolId};

use super::Summaries;
use crate::passes::inline::SMALL_SIZE;

/// For each function, those with bodies that it refers to.
pub(super) type Callees = SecondaryMap<SymbolId, Vec<SymbolId>>;

pub(super) fn waves(
    module: &Module,
    summaries: &Summaries,
    callees: &Callees,
    functions: &[SymbolId],
) -> Vec<Vec<SymbolId>> {
    let order = postorder(callees, functions, |_| true);
    let order = postorder(callees, &order, |callee| {
        let summary = summaries[callee];
        summary.can_be_inlined && (summary.has_one_use || summary.size <= SMALL_SIZE)
    });
    let order = postorder(callees, &order, |callee| {
        module.symbols[callee].flags.contains(SymbolFlags::ALWAYS_INLINE)
    });
    let mut first_wave_after: SecondaryMap<SymbolId, usize> = SecondaryMap::new();
    let mut waves: Vec<Vec<SymbolId>> = Vec::new();
    for function in order {
        let wave = callees[function].iter().map(|callee| first_wave_after[*callee]).max().unwrap_or(0);
        first_wave_after[function] = wave + 1;
        waves.resize(waves.len().max(wave + 1), Vec::new());
        waves[wave].push(function);
    }
    waves
}

fn postorder(callees: &Callees, roots: &[SymbolId], is_followed: impl Fn(SymbolId) -> bool) -> Vec<SymbolId> {
    let (mut order, mut seen) = (Vec::with_capacity(roots.len()), EntitySet::new());
    let mut stack = Vec::new();
    for &root in roots {
        stack.extend(seen.insert(root).then(|| (root, callees[root].iter())));
        while let Some((function, remaining)) = stack.last_mut() {
            match remaining.find(|callee| is_followed(**callee) && seen.insert(**callee)) {
                Some(&callee) => stack.push((callee, callees[callee].iter())),
                None => {
                    order.push(*function);
                    stack.pop();
                }
            }
        }
    }
    order
}
