//! What a call destroys, where the callee is in the unit and has been compiled.
//!
//! A function that calls anything unknown destroys all that the convention allows, so only those near the
//! leaves of the call graph are worth compiling ahead of their callers. They go in waves, each of which sees
//! only the earlier ones, so the number of threads changes nothing.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Function, Inst, Linkage, Module, SymbolFlags, SymbolId};

use crate::{Machine, MachineFunction, RegisterSet};

/// A longer chain of calls leaves few registers alone.
const MOST_WAVES: usize = 3;

/// For each function that is known, the units that it may leave changed.
pub(crate) type Destroyed = SecondaryMap<SymbolId, Option<RegisterSet>>;

/// The indices of the functions to compile first, wave by wave.
pub(crate) fn waves(module: &Module, functions: &[Function]) -> Vec<Vec<usize>> {
    let mut is_called: SecondaryMap<SymbolId, bool> = SecondaryMap::new();
    let mut waiting: Vec<(usize, Vec<SymbolId>)> = Vec::new();
    for (index, function) in functions.iter().enumerate() {
        let (mut callees, mut is_plain) = (Vec::new(), is_final(module, function.symbol));
        for value in function.all_insts() {
            match function.inst(value) {
                Inst::Call { .. } => match function.direct_callee(value) {
                    Some(callee) => callees.push(callee),
                    None => is_plain = false,
                },
                // An `asm` that calls or traps often relies on the convention in place of a list of clobbers.
                Inst::Asm(..) | Inst::AsmGoto(..) => is_plain = false,
                _ => {}
            }
        }
        callees.iter().for_each(|callee| is_called[*callee] = true);
        waiting.extend(is_plain.then_some((index, callees)));
    }
    waiting.retain(|(index, _)| is_called[functions[*index].symbol]);
    let mut is_known: SecondaryMap<SymbolId, bool> = SecondaryMap::new();
    let next_wave = |_| {
        let ready = waiting.extract_if(.., |(_, callees)| callees.iter().all(|callee| is_known[*callee]));
        let wave: Vec<usize> = ready.map(|(index, _)| index).collect();
        wave.iter().for_each(|index| is_known[functions[*index].symbol] = true);
        wave
    };
    (0..MOST_WAVES).map(next_wave).collect()
}

/// Whether this body is the one that a call will reach, and callers may learn from it.
fn is_final(module: &Module, id: SymbolId) -> bool {
    let symbol = &module.symbols[id];
    matches!(symbol.linkage, Linkage::Internal | Linkage::External)
        && !symbol.flags.intersects(SymbolFlags::OPAQUE | SymbolFlags::INTERPOSABLE)
}

/// What the body of a compiled function may leave changed.
pub(crate) fn destroyed_by(machine: &impl Machine, function: &MachineFunction) -> Option<RegisterSet> {
    let frame = &function.frame;
    frame
        .is_ordinary()
        .then(|| frame.written | frame.destroyed_by_tail_calls | machine.destroyed_by_frame(frame))
}
