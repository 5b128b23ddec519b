//! The walk over a function's allocated instructions, in the order in which they are written.
//!
//! A machine says what it does at each step. The order of the steps, and which jumps are left out because their
//! target comes next, are decided here.

use embcc_asm::Symbol;

use crate::{Code, EdgeId, Emitter, Instruction, InstructionKind, Move, Operand};

/// What writes the blocks of one function for a machine.
pub trait BlockWriter<'code, 'unit> {
    /// The machine's ops.
    type Op;

    /// What knows the order of the blocks.
    fn emitter(&self) -> &Emitter<'unit>;

    /// Starts the [next block](Emitter::next_block), and gives its instructions; none after the last.
    fn start_block(&mut self) -> Option<&'unit [Instruction]>;

    /// [Says](Emitter::locate) where the code for an instruction will have come from.
    fn locate(&mut self, instruction: &Instruction);

    /// Takes the operands of the instruction whose ops come next.
    fn begin_ops(&mut self, instruction: &Instruction, operands: &'code [Operand]);

    /// Writes an op, which names those operands by their indices.
    fn write_op(&mut self, op: &Self::Op);

    /// Called after the last op of an instruction.
    #[inline]
    fn end_ops(&mut self) {}

    /// Writes a copy that allocation has added.
    fn write_move(&mut self, copy: Move);

    /// Writes an unconditional jump to a label of the function.
    fn jump(&mut self, target: Symbol);

    /// Writes every block.
    #[inline]
    fn write_blocks(&mut self, Code { function, ops, .. }: &'code Code<Self::Op>) {
        while let Some(instructions) = self.start_block() {
            for instruction in instructions {
                self.locate(instruction);
                match instruction.kind {
                    InstructionKind::Ops => {
                        self.begin_ops(instruction, &function.operands[instruction.operands()]);
                        ops[instruction.ops()].iter().for_each(|op| self.write_op(op));
                        self.end_ops();
                    }
                    InstructionKind::Move(index) => self.write_move(function.moves[index as usize]),
                    InstructionKind::Jump(edge) => self.jump_along(edge),
                    InstructionKind::Marker => {}
                }
            }
        }
    }

    /// Leaves the block by an edge.
    #[inline]
    fn jump_along(&mut self, edge: EdgeId) {
        if !self.emitter().falls_through(edge) {
            self.jump(self.emitter().label(edge));
        }
    }

    /// Leaves the block by the first edge if a test holds, and else by the second. `jump_if` writes a jump to a
    /// label, to be taken when the test has the outcome that it is given.
    #[inline]
    fn branch_along(&mut self, edges: [EdgeId; 2], jump_if: impl FnOnce(&mut Self, bool, Symbol)) {
        let ([first, second], holds) = (edges, !self.emitter().should_invert(edges));
        let (taken, otherwise) = if holds { (first, second) } else { (second, first) };
        let target = self.emitter().label(taken);
        jump_if(self, holds, target);
        self.jump_along(otherwise);
    }
}
