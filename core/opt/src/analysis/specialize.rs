//! How large a callee would be at one call, once that call's constant arguments had been folded through it.
//!
//! A search from the entry follows only the edges that the constants leave, and stops at a limit. It meets
//! every definition ahead of its uses, since a path to a use passes its definition. Phis stay unknown.

use alloc::vec::Vec;

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_ir::{Block, Function, Inst, Value, evaluate};

use super::Inspect;

#[derive(Default)]
pub(crate) struct Specializer {
    constants: SecondaryMap<Value, Option<u128>>,
    seen: EntitySet<Block>,
    pending: Vec<Block>,
}

impl Specializer {
    /// The cost of what would be left of `callee`, unless that is more than `limit`.
    pub(crate) fn size_at(
        &mut self,
        caller: &Function,
        call: Value,
        callee: &Function,
        limit: u32,
    ) -> Option<u32> {
        self.constants.clear();
        self.seen.clear();
        self.pending.clear();
        self.pending.push(callee.entry());
        let mut size = 0;
        while let Some(block) = self.pending.pop() {
            let mut targets = callee.successors(block);
            for value in callee.insts(block) {
                let known = |operand: Value| callee.as_bits(operand).or(self.constants[operand]);
                let decided = match *callee.inst(value) {
                    Inst::Branch { condition, .. } => {
                        known(condition).map(|bits| targets[usize::from(bits == 0)])
                    }
                    Inst::Switch(selector, table) => known(selector).map(|bits| {
                        callee.jump_tables[table].target_for(callee.ty(selector).sign_extend(bits) as i64)
                    }),
                    _ => None,
                };
                let constant = match *callee.inst(value) {
                    Inst::Parameter(index) => caller.as_bits(caller.operands(call)[index as usize + 1]),
                    _ => fold(callee, value, known),
                };
                if let Some(target) = decided {
                    self.pending.extend(self.seen.insert(target).then_some(target));
                    targets = &[];
                } else if constant.is_some() {
                    self.constants[value] = constant;
                } else {
                    size = Some(size + callee.cost(value)).filter(|size| *size <= limit)?;
                }
            }
            self.pending.extend(targets.iter().filter(|target| self.seen.insert(**target)));
        }
        Some(size)
    }
}

/// The bits of a unary or binary operation or a comparison whose operands are `known`.
#[inline]
pub(crate) fn fold(
    function: &Function,
    value: Value,
    mut known: impl FnMut(Value) -> Option<u128>,
) -> Option<u128> {
    match *function.inst(value) {
        Inst::Unary(op, operand) => {
            evaluate::unary(op, function.ty(operand), function.ty(value), known(operand)?)
        }
        Inst::Binary(op, [left, right]) => {
            evaluate::binary(op, function.ty(value), known(left)?, known(right)?)
        }
        Inst::Compare(condition, [left, right]) => {
            Some(evaluate::compare(condition, function.ty(left), known(left)?, known(right)?).into())
        }
        _ => None,
    }
}
