//! Removes instructions that no side effect depends on, cycles of phis among them, by marking and sweeping.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Function, Value};

use crate::analysis::{Inspect, reset};

#[derive(Default)]
pub(crate) struct DeadCode {
    is_live: SecondaryMap<Value, bool>,
    pending: Vec<Value>,
}

impl DeadCode {
    pub(crate) fn run(&mut self, function: &mut Function) -> bool {
        reset(&mut self.is_live, function.value_count());
        for root in function.placed().filter(|value| function.has_side_effects(*value)) {
            self.is_live[root] = true;
            let mut next = Some(root);
            while let Some(user) = next {
                for &operand in function.operands(user) {
                    if !core::mem::replace(&mut self.is_live[operand], true) {
                        self.pending.push(operand);
                    }
                }
                next = self.pending.pop();
            }
        }
        let mut has_changed = false;
        for value in function.values() {
            if !self.is_live[value] && function.block_of(value).is_some() {
                function.remove(value);
                has_changed = true;
            }
        }
        has_changed
    }
}
