//! Says which values register allocation put on the stack, and what that costs.
//!
//! It reads the finished allocation, so it holds for any allocator. A value counts as spilled if a move or an
//! operand reaches it in memory.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use embcc_ir::observer::{Decision, Remark, Topic};
use embcc_ir::{Block, Function, Inst, Value};

use crate::mir::Home;
use crate::{Constraint, InstructionKind, Location, MachineFunction, RegisterSet, VirtualRegister};

/// How a value is reached in memory.
#[derive(Clone, Copy, Default, PartialEq)]
struct Traffic {
    stores: u32,
    loads: u32,
}

/// `register_of` gives what selection made of an IR value.
pub(crate) fn explain(
    source: &Function,
    function: &MachineFunction,
    register_of: &dyn Fn(Value) -> Option<VirtualRegister>,
    tell: &mut dyn FnMut(Remark),
) {
    let mut traffic = traffic(function);
    let values = || source.all_insts();
    let spilled: Vec<_> = values()
        .filter_map(|value| Some((value, register_of(value)?)))
        .map(|(value, register)| (value, register, core::mem::take(&mut traffic[register])))
        .filter(|(_, _, traffic)| *traffic != Traffic::default())
        .collect();
    if spilled.is_empty() {
        return;
    }
    let liveness = Liveness::of(source);
    for (value, register, Traffic { stores, loads }) in spilled {
        let (class, all) = (function.class(register), function.allocatable(register));
        let kept: RegisterSet = all & !class.touching(!function.registers.callee_saved);
        let (all, kept) = (all.count(), kept.count());
        let (reason, why) = match liveness.crosses_call(source, value) {
            _ if all == 0 => ("no-registers", "no register holds its type".into()),
            _ if function.frame.returns_twice => {
                ("returns-twice", "a call in this function returns twice".into())
            }
            true => {
                ("across-call", format!("it lives across a call, which keeps {kept} of its {all} registers"))
            }
            false => ("pressure", format!("its {all} registers hold values that are used more")),
        };
        tell(Remark {
            decision: Decision::SpilledToStack,
            topic: Topic::Value(value),
            origin: source.origin(value),
            reason,
            detail: format!("{why}; stores: {stores}, loads: {loads}"),
        });
    }
}

fn traffic(function: &MachineFunction) -> SecondaryMap<VirtualRegister, Traffic> {
    let mut traffic = SecondaryMap::<VirtualRegister, Traffic>::new();
    let blocks = function.order.iter().map(|block| function.instructions_of(*block));
    for instruction in blocks.flatten() {
        if let InstructionKind::Move(index) = instruction.kind {
            let moved = function.moves[index as usize];
            traffic[moved.value].stores += u32::from(matches!(moved.to, Location::Memory(_)));
            traffic[moved.value].loads += u32::from(matches!(moved.from, Location::Memory(_)));
        }
        for operand in &function.operands[instruction.operands()] {
            let has_slot = matches!(function.values[operand.value].home, Home::Slot(_));
            if has_slot && operand.constraint == Constraint::Anywhere && operand.register().is_none() {
                let Traffic { stores, loads } = &mut traffic[operand.value];
                *(if operand.role.is_def() { stores } else { loads }) += 1;
            }
        }
    }
    traffic
}

/// Finds where a value lives by walking back from its uses.
struct Liveness {
    predecessors: SecondaryMap<Block, Vec<Block>>,
    /// The block of each use, and how many of that block's calls come before it.
    uses: Vec<Vec<(Block, u32)>>,
    /// How many calls of its block have been made once a value is defined.
    calls_until: Vec<u32>,
    calls: SecondaryMap<Block, u32>,
}

impl Liveness {
    fn of(function: &Function) -> Self {
        let (predecessors, calls, count) = (SecondaryMap::new(), SecondaryMap::new(), function.value_count());
        let mut this = Self {
            predecessors,
            uses: alloc::vec![Vec::new(); count],
            calls_until: alloc::vec![0; count],
            calls,
        };
        for &block in &function.order {
            function.successors(block).iter().for_each(|target| this.predecessors[*target].push(block));
            for value in function.insts(block) {
                if !matches!(function.inst(value), Inst::Phi { .. }) {
                    let place = (block, this.calls[block]);
                    function
                        .operands(value)
                        .iter()
                        .for_each(|operand| this.uses[operand.index()].push(place));
                }
                this.calls[block] += u32::from(matches!(function.inst(value), Inst::Call { .. }));
                this.calls_until[value.index()] = this.calls[block];
            }
        }
        for phi in function.order.iter().flat_map(|block| function.phis(*block)) {
            function
                .phi_inputs(phi)
                .for_each(|(from, input)| this.uses[input.index()].push((from, this.calls[from])));
        }
        this
    }

    fn crosses_call(&self, function: &Function, value: Value) -> bool {
        let (mut pending, mut seen) = (self.uses[value.index()].clone(), EntitySet::new());
        while let Some((block, calls_before)) = pending.pop() {
            let is_home = function.block_of(value) == Some(block);
            if calls_before > if is_home { self.calls_until[value.index()] } else { 0 } {
                return true;
            }
            let unseen = self.predecessors[block].iter().filter(|from| !is_home && seen.insert(**from));
            pending.extend(unseen.map(|from| (*from, self.calls[*from])));
        }
        false
    }
}
