//! Says which variables the optimizer left in memory, and why.
//!
//! Promotion runs many times, and only the end matters. So this reads the finished function: a variable is in memory
//! if a slot of its own is still used, and the uses give the reason.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::HashMap;
use embcc_base::entity::SecondaryMap;
use embcc_ir::observer::{Decision, Remark, Topic};
use embcc_ir::{CallEffects, Function, Inst, Module, Slot, Value};

use super::remarks::Decided;

/// What keeps a slot, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Whole,
    Computed,
    Escapes,
    Volatile,
}

pub(super) fn explain(module: &Module, function: &Function, remarks: &mut Vec<Decided>) {
    // The slot that each computed address points into.
    let mut derived = SecondaryMap::<Value, Option<Slot>>::new();
    let (mut held, mut returns_twice) = (HashMap::default(), false);
    for value in function.order.iter().flat_map(|block| function.insts(*block)) {
        let inst = *function.inst(value);
        returns_twice |=
            matches!(inst, Inst::Call { effects: CallEffects::ReturnsTwice, .. } | Inst::SaveContext(_));
        for (index, &operand) in function.operands(value).iter().enumerate() {
            let slot = match *function.inst(operand) {
                Inst::SlotAddress(slot) => slot,
                _ if let Some(slot) = derived[operand] => slot,
                _ => continue,
            };
            if inst.is_pure() && !matches!(inst, Inst::Compare(..)) {
                derived[value] = Some(slot);
            }
            let Some(variable) = function.slots[slot].variable else { continue };
            let hold = match inst {
                Inst::Store { .. } if index > 0 => Hold::Escapes,
                Inst::Load { access, .. } | Inst::Store { access, .. } if !access.is_plain() => {
                    Hold::Volatile
                }
                Inst::Load { .. } | Inst::Store { .. } | Inst::MemoryCopy(..) | Inst::MemoryFill(..) => {
                    Hold::Whole
                }
                Inst::Phi { .. } => Hold::Computed,
                _ if inst.is_pure() => Hold::Computed,
                _ => Hold::Escapes,
            };
            let (known, _) = held.entry(variable).or_insert((hold, function.slots[slot].size));
            *known = hold.max(*known);
        }
        if let (Inst::Parameter(index), Some(variable)) = (inst, function.value_names[value].expand())
            && let Some((size, _)) = function.signature.parameters[index as usize].copy
        {
            held.insert(variable, (Hold::Whole, size.into()));
        }
    }
    for (variable, data) in function.variables.iter().filter(|(_, data)| !data.is_indirect) {
        let (decision, reason, detail) = match held.get(&variable) {
            None => (Decision::PromotedToRegister, "no-address", "nothing needs its address".into()),
            Some((hold, size)) => {
                let (reason, why) = match hold {
                    Hold::Volatile => ("volatile", "it is volatile or atomic"),
                    Hold::Escapes => ("address-escapes", "its address is passed on or stored"),
                    _ if returns_twice => ("returns-twice", "a call in this function returns twice"),
                    Hold::Computed => ("computed-address", "it is reached through a computed address"),
                    Hold::Whole => ("whole", "it is passed or copied whole, or read in pieces that overlap"),
                };
                (Decision::KeptInMemory, reason, format!("{why}; size {size}"))
            }
        };
        let remark =
            Remark { decision, topic: Topic::Variable(variable), origin: data.origin, reason, detail };
        remarks.push(Decided::of(module, function, remark));
    }
}
