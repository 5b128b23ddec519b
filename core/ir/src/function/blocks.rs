//! The instructions of a block, in a doubly linked chain, so that any can be inserted, moved or removed in constant
//! time.

use core::iter;

use super::{BlockEnds, Node};
use crate::{Block, Function, Inst, Origin, Type, Value};

impl Function {
    /// A new block, not yet in [`order`](Self::order).
    #[inline]
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockEnds::default())
    }

    /// The block that holds `value`; none for a leaf or a removed instruction.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.nodes[value].block.expand()
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first.expand()
    }

    /// The last instruction of a block: its terminator, once it is complete.
    #[inline]
    pub fn last(&self, block: Block) -> Option<Value> {
        self.blocks[block].last.expand()
    }

    /// The last instruction of a complete block.
    #[inline]
    pub fn terminator(&self, block: Block) -> Value {
        self.last(block).expect("every block has a terminator")
    }

    /// The instruction after `value` in its block.
    #[inline]
    pub fn next(&self, value: Value) -> Option<Value> {
        self.nodes[value].next.expand()
    }

    /// The instruction before `value` in its block.
    #[inline]
    pub fn previous(&self, value: Value) -> Option<Value> {
        self.nodes[value].previous.expand()
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        iter::successors(self.first(block), |value| self.next(*value))
    }

    /// The instructions of all blocks, in order.
    #[inline]
    pub fn all_insts(&self) -> impl Iterator<Item = Value> + '_ {
        self.order.iter().flat_map(|block| self.insts(*block))
    }

    /// The phis of a block.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self.insts(block).take_while(|value| matches!(self.inst(*value), Inst::Phi { .. }))
    }

    /// The first instruction of a complete block that is no phi.
    #[inline]
    pub fn after_phis(&self, block: Block) -> Value {
        let found = self.insts(block).find(|value| !matches!(self.inst(*value), Inst::Phi { .. }));
        found.expect("every block has a terminator")
    }

    /// Puts an instruction that is in no block into `block`: ahead of `before`, or else at the end. It
    /// follows any notes there.
    #[inline]
    pub fn insert(&mut self, value: Value, block: Block, before: Option<Value>) {
        let link = match before {
            Some(next) => &mut self.nodes[next].previous,
            None => &mut self.blocks[block].last,
        };
        let previous = core::mem::replace(link, value.into());
        match previous.expand() {
            Some(previous) => self.nodes[previous].next = value.into(),
            None => self.blocks[block].first = value.into(),
        }
        let node = &mut self.nodes[value];
        (node.block, node.previous, node.next) = (block.into(), previous, before.into());
        if !self.notes.is_empty() {
            self.notes.adopt(value, block, before);
        }
    }

    /// Adds an instruction ahead of another, with that one's origin.
    #[inline]
    pub fn add_before(&mut self, inst: Inst, ty: Type, before: Value) -> Value {
        let value = self.new_inst(inst, ty, self.origin(before));
        self.move_before(value, before);
        value
    }

    /// Moves an instruction ahead of another.
    #[inline]
    pub fn move_before(&mut self, value: Value, before: Value) {
        self.remove(value);
        self.insert(value, self.block_of(before).expect("the place is in a block"), Some(before));
    }

    /// Gives a block that has no terminator a jump, and gives that. Phis are left as they are.
    pub fn end_with_jump(&mut self, block: Block, target: Block, origin: Origin) -> Value {
        let jump = self.new_inst(Inst::Jump(target), Type::Void, origin);
        self.insert(jump, block, None);
        jump
    }

    /// Takes an instruction out of its block, if it is in one. [`next`](Self::next) still gives what
    /// followed it, so that a walk can go on.
    #[inline]
    pub fn remove(&mut self, value: Value) {
        if !self.notes.is_empty() {
            self.pass_notes_on(value);
        }
        let Node { previous, next, .. } = self.nodes[value];
        let Some(block) = self.nodes[value].block.take() else { return };
        match previous.expand() {
            Some(previous) => self.nodes[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next.expand() {
            Some(next) => self.nodes[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Moves `first` and all after it in its block to the end of `to`. If that moves a terminator, the
    /// phis of its targets learn of their new predecessor.
    pub fn move_tail(&mut self, first: Value, to: Block) {
        let Some(from) = self.block_of(first) else { return };
        let mut cursor = Some(first);
        while let Some(value) = cursor {
            cursor = self.next(value);
            self.move_with_notes(value, to);
        }
        for index in 0..self.successors(to).len() {
            self.rename_predecessor(self.successors(to)[index], from, to);
        }
    }
}
