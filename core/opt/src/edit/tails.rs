//! Moves the ends of many blocks, and tells the phis of their targets in one sweep.
//!
//! Telling them at each move would cost all their inputs each time, and a switch may have thousands of cases.

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_ir::{Block, Function, Inst, Value};

#[derive(Default)]
pub(crate) struct TailMover {
    /// The block that now holds each block's first terminator.
    heirs: SecondaryMap<Block, Option<Block>>,
}

impl TailMover {
    /// Moves `first` and all after it to the end of `to`. Only a block's first move may take a terminator
    /// whose targets have phis.
    pub(crate) fn move_tail(&mut self, function: &mut Function, first: Value, to: Block) {
        let Some(from) = function.block_of(first) else { return };
        self.heirs[from].get_or_insert(to);
        let mut cursor = Some(first);
        while let Some(value) = cursor {
            cursor = function.next(value);
            function.move_with_notes(value, to);
        }
    }

    /// Mends the phis among the first `value_count` values, those that were there before the moves.
    pub(crate) fn finish(&mut self, function: &mut Function, value_count: usize) {
        for value in (0..value_count).map(Value::new) {
            if let (Inst::Phi { mut blocks, .. }, Some(_)) = (*function.inst(value), function.block_of(value))
            {
                let blocks = blocks.as_mut_slice(&mut function.block_pool);
                blocks.iter_mut().for_each(|from| *from = self.heirs[*from].unwrap_or(*from));
            }
        }
        self.heirs.clear();
    }
}
