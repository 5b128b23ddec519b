//! Gives some of a block's predecessors a copy of it.
//!
//! The block's values then have two definitions. Those that are used elsewhere go through a new stack slot,
//! which the next promotion turns into phis: so there is only one construction of SSA form.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{Access, BinaryOp, Block, Function, Inst, Scope, Type, Value};

use super::{Cursor, Edit};
use crate::analysis::{Graph, Inspect};

#[derive(Default)]
pub(crate) struct Duplicator {
    /// Each original with one of its copies.
    copies: Vec<(Value, Value)>,
    newest_copy: SecondaryMap<Value, Option<Value>>,
    slots: SecondaryMap<Value, Option<Value>>,
    placements: Vec<(Block, Block)>,
}

impl Duplicator {
    /// Whether a block ends in a branch or a switch, and the rest may be copied and costs at most `budget`.
    pub(crate) fn can_copy(function: &Function, block: Block, mut budget: u32) -> bool {
        let terminator = function.terminator(block);
        matches!(function.inst(terminator), Inst::Branch { .. } | Inst::Switch(..))
            && function.insts(block).take_while(|value| *value != terminator).all(|value| {
                let is_affordable =
                    budget.checked_sub(function.cost(value)).map(|rest| budget = rest).is_some();
                is_affordable && !matches!(function.inst(value), Inst::Asm(..) | Inst::StackAllocate(..))
            })
    }

    /// Leads `predecessors` to a copy of `block` that ends in `terminator`: a jump to one of the block's
    /// successors, or its own branch. Gives the copy.
    pub(crate) fn duplicate(
        &mut self,
        function: &mut Function,
        block: Block,
        predecessors: &[Block],
        terminator: Inst,
    ) -> Block {
        let (new_block, first_copy) = (function.new_block(), self.copies.len());
        let mut cursor = Cursor::over(function, block);
        while let Some(value) = cursor.next(function) {
            let (mut inst, ty, origin) = (*function.inst(value), function.ty(value), function.origin(value));
            let copy = if let Inst::Phi { .. } = inst {
                let phi = function.new_phi(ty, origin);
                for &from in predecessors {
                    function.add_phi_input(phi, from, function.on_edge(value, from, block));
                }
                phi
            } else {
                if let Inst::Call { operands, .. } = &mut inst {
                    *operands = operands.deep_clone(&mut function.value_pool);
                }
                let copy =
                    function.new_inst(if inst.is_terminator() { terminator } else { inst }, ty, origin);
                for index in 0..function.operands(copy).len() {
                    function.operands_mut(copy)[index] =
                        self.renamed(function, block, function.operands(copy)[index]);
                }
                copy
            };
            function.insert(copy, new_block, None);
            function.inherit_name(copy, value);
            self.newest_copy[value] = Some(copy);
            self.copies.push((value, copy));
        }
        for &(value, copy) in &self.copies[first_copy..] {
            function.copy_notes(value, copy, |function, value| self.renamed(function, block, value));
        }
        for index in 0..function.successors(new_block).len() {
            let successor = function.successors(new_block)[index];
            let mut cursor = Cursor::over(function, successor);
            while let Some(phi) = cursor.next_phi(function) {
                let input = self.renamed(function, block, function.on_edge(phi, block, successor));
                function.set_phi_input(phi, new_block, input);
            }
        }
        predecessors.iter().for_each(|from| function.retarget(*from, block, new_block));
        self.placements.push((predecessors[0], new_block));
        new_block
    }

    fn renamed(&self, function: &Function, block: Block, value: Value) -> Value {
        self.newest_copy[value].filter(|_| function.block_of(value) == Some(block)).unwrap_or(value)
    }

    /// Mends the uses of all that was copied; false if nothing was.
    pub(crate) fn finish(&mut self, function: &mut Function, graph: &mut Graph) -> bool {
        if self.copies.is_empty() {
            return false;
        }
        function.place_blocks(&mut self.placements);
        if !function.notes.is_empty() {
            super::notes::follow_copies(function, &self.copies, |value| self.newest_copy[value].is_some());
        }
        for user in function.values() {
            let Some(home) = function.block_of(user) else { continue };
            for index in 0..function.operands(user).len() {
                let operand = function.operands(user)[index];
                if self.newest_copy[operand].is_none() {
                    continue;
                }
                let edge = match function.inst(user) {
                    Inst::Phi { blocks, .. } => blocks.get(index, &function.block_pool),
                    _ => None,
                };
                if function.block_of(operand) != edge.or(Some(home)) {
                    let place = edge.map_or(user, |from| function.terminator(from));
                    function.operands_mut(user)[index] = self.reload(function, operand, place);
                }
            }
        }
        for (original, copy) in self.copies.drain(..) {
            let Some(slot) = self.slots[original] else { continue };
            store_at_end(function, slot, copy);
            if self.newest_copy[original] == Some(copy) {
                store_at_end(function, slot, original);
            }
        }
        self.newest_copy.clear();
        self.slots.clear();
        graph.invalidate();
        true
    }

    fn reload(&mut self, function: &mut Function, value: Value, before: Value) -> Value {
        let ty = function.ty(value);
        // A constant address stays one, as an `asm` may need.
        if let sum @ Inst::Binary(BinaryOp::Add, terms) = *function.inst(value)
            && terms.iter().all(|term| function.inst(*term).is_leaf())
        {
            return function.add_before(sum, ty, before);
        }
        let align = ty.natural_align();
        let address = *self.slots[value].get_or_insert_with(|| {
            let variable = function.value_names[value].expand();
            function.new_slot(align.bytes().into(), align, Scope::ROOT, variable)
        });
        function.add_before(Inst::Load { address, offset: 0, access: Access::plain(align) }, ty, before)
    }
}

fn store_at_end(function: &mut Function, slot: Value, value: Value) {
    let Some(block) = function.block_of(value) else { return };
    let access = Access::plain(function.ty(value).natural_align());
    function.add_before(
        Inst::Store { operands: [slot, value], offset: 0, access },
        Type::Void,
        function.terminator(block),
    );
}
