//! The edges between blocks. A terminator names where they lead, and each phi there names where they come from.

use core::{iter, slice};

use super::Node;
use crate::{Block, BlockList, Function, Inst, Origin, Type, Value, ValueList};

impl Function {
    /// The targets of a block's terminator. One may stand there more than once.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        match self.last(block).map(|last| self.inst(last)) {
            Some(Inst::Jump(target)) => slice::from_ref(target),
            Some(Inst::Branch { targets, .. }) => targets,
            Some(Inst::Switch(_, table) | Inst::IndirectJump(_, table) | Inst::AsmGoto(_, _, table)) => {
                &self.jump_tables[*table].targets
            }
            _ => &[],
        }
    }

    /// The targets of a block's terminator, to change in place.
    #[inline]
    pub fn successors_mut(&mut self, block: Block) -> &mut [Block] {
        match self.last(block).map(|last| &mut self.nodes[last].inst) {
            Some(Inst::Jump(target)) => slice::from_mut(target),
            Some(Inst::Branch { targets, .. }) => targets,
            Some(Inst::Switch(_, table) | Inst::IndirectJump(_, table) | Inst::AsmGoto(_, _, table)) => {
                &mut self.jump_tables[*table].targets
            }
            _ => &mut [],
        }
    }

    /// Makes every edge from `block` to `old` lead to `new`. Phis are left as they are.
    pub fn retarget(&mut self, block: Block, old: Block, new: Block) {
        self.successors_mut(block)
            .iter_mut()
            .filter(|target| **target == old)
            .for_each(|target| *target = new);
    }

    /// A new phi, in no block yet.
    pub fn new_phi(&mut self, ty: Type, origin: Origin) -> Value {
        self.new_inst(Inst::Phi { values: ValueList::new(), blocks: BlockList::new() }, ty, origin)
    }

    /// Each predecessor of a phi's block with the value that it brings; nothing for another instruction.
    #[inline]
    pub fn phi_inputs(&self, phi: Value) -> impl Iterator<Item = (Block, Value)> + '_ {
        let (blocks, values): (&[Block], &[Value]) = match self.inst(phi) {
            Inst::Phi { values, blocks } => {
                (blocks.as_slice(&self.block_pool), values.as_slice(&self.value_pool))
            }
            _ => (&[], &[]),
        };
        iter::zip(blocks.iter().copied(), values.iter().copied())
    }

    /// Gives a phi one more input.
    pub fn add_phi_input(&mut self, phi: Value, from: Block, value: Value) {
        if let Inst::Phi { values, blocks } = &mut self.nodes[phi].inst {
            values.push(value, &mut self.value_pool);
            blocks.push(from, &mut self.block_pool);
        }
    }

    /// Keeps the inputs of a phi that come from blocks that `keep` accepts.
    pub fn retain_phi_inputs(&mut self, phi: Value, mut keep: impl FnMut(Block) -> bool) {
        let Inst::Phi { values, blocks } = &mut self.nodes[phi].inst else { return };
        let (inputs, sources) =
            (values.as_mut_slice(&mut self.value_pool), blocks.as_mut_slice(&mut self.block_pool));
        let mut kept = 0;
        for index in 0..inputs.len() {
            (inputs[kept], sources[kept]) = (inputs[index], sources[index]);
            kept += usize::from(keep(sources[index]));
        }
        values.truncate(kept, &mut self.value_pool);
        blocks.truncate(kept, &mut self.block_pool);
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        let mut cursor = self.first(block);
        while let Some(Node { inst: Inst::Phi { blocks, .. }, next, .. }) =
            cursor.map(|phi| &mut self.nodes[phi])
        {
            let blocks = blocks.as_mut_slice(&mut self.block_pool);
            blocks.iter_mut().filter(|from| **from == old).for_each(|from| *from = new);
            cursor = next.expand();
        }
    }

    /// The call that a block ends with, if the function then does nothing but return its result, or return nothing.
    pub fn call_before_return(&self, block: Block) -> Option<Value> {
        let mut last = self.last(block)?;
        let call = self.previous(last).filter(|call| matches!(self.inst(*call), Inst::Call { .. }))?;
        if let Inst::Jump(exit) = *self.inst(last) {
            last = self.after_phis(exit);
        }
        let is_result = |value: Value| {
            value == call
                || self.block_of(value) == self.block_of(last)
                    && self.block_of(last) != Some(block)
                    && self.phi_inputs(value).any(|input| input == (block, call))
        };
        let passes_on =
            |results: &[Value]| results.len() <= 1 && results.iter().all(|result| is_result(*result));
        (matches!(self.inst(last), Inst::Return(_)) && passes_on(self.operands(last))).then_some(call)
    }
}
