//! Ways of changing a function that several passes share.

mod copy;
mod duplicate;
mod notes;
mod preheaders;
mod tails;

use alloc::vec::Vec;

pub(crate) use copy::Copier;
use cranelift_entity::SecondaryMap;
pub(crate) use duplicate::Duplicator;
use embcc_base::HashMap;
use embcc_ir::{Block, Function, Inst, Type, Value};

pub(crate) use notes::{disown_slot, skip_store};
pub(crate) use preheaders::add_preheaders;
pub(crate) use tails::TailMover;

/// A walk through a block that lets the function change. It skips what is removed ahead of it, and does not
/// see what is inserted just after the instruction it last gave.
pub(crate) struct Cursor(Option<Value>);

impl Cursor {
    #[inline]
    pub(crate) fn over(function: &Function, block: Block) -> Self {
        Self(function.first(block))
    }

    #[inline]
    pub(crate) fn next(&mut self, function: &Function) -> Option<Value> {
        loop {
            let value = self.0?;
            self.0 = function.next(value);
            if function.block_of(value).is_some() {
                return Some(value);
            }
        }
    }

    /// The next instruction if it is a phi.
    #[inline]
    pub(crate) fn next_phi(&mut self, function: &Function) -> Option<Value> {
        self.next(function).filter(|value| matches!(function.inst(*value), Inst::Phi { .. }))
    }
}

/// Empties a scratch table. That costs its capacity, so one left by a far larger function is let go.
pub(crate) fn clear_table<K, V>(table: &mut HashMap<K, V>, function: &Function) {
    if table.capacity() > 4096 + 8 * function.value_count() {
        *table = HashMap::default();
    }
    table.clear();
}

/// More methods of [`Function`].
pub(crate) trait Edit {
    /// Adds a phi without inputs to a complete block.
    fn add_phi(&mut self, block: Block, ty: Type) -> Value;

    /// Makes `input` what a phi takes from `from`.
    fn set_phi_input(&mut self, phi: Value, from: Block, input: Value);

    /// Gives `block` another terminator.
    fn set_terminator(&mut self, block: Block, inst: Inst);

    /// Puts each new block, in turn, just after its anchor in the order, and empties the list.
    fn place_blocks(&mut self, anchors_and_blocks: &mut Vec<(Block, Block)>);
}

impl Edit for Function {
    fn add_phi(&mut self, block: Block, ty: Type) -> Value {
        let first = self.first(block).expect("every block has a terminator");
        let phi = self.new_phi(ty, self.origin(first));
        self.insert(phi, block, Some(first));
        phi
    }

    fn set_phi_input(&mut self, phi: Value, from: Block, input: Value) {
        let index = self.phi_inputs(phi).position(|(source, _)| source == from);
        match index {
            Some(index) => self.operands_mut(phi)[index] = input,
            None => self.add_phi_input(phi, from, input),
        }
    }

    fn set_terminator(&mut self, block: Block, inst: Inst) {
        *self.inst_mut(self.terminator(block)) = inst;
    }

    fn place_blocks(&mut self, anchors_and_blocks: &mut Vec<(Block, Block)>) {
        let mut following = SecondaryMap::with_capacity(self.block_count());
        self.order.windows(2).for_each(|pair| following[pair[0]] = Some(pair[1]));
        for (anchor, block) in anchors_and_blocks.drain(..) {
            following[block] = following[anchor].replace(block);
        }
        self.order.truncate(1);
        self.order.extend(core::iter::successors(following[self.order[0]], |block| following[*block]));
    }
}
