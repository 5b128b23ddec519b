//! Register allocation.
//!
//! Either allocator gives every operand its place and fills a [`Schedule`] with the moves that this takes.
//! The [checker](check) can then prove the result right, and [`insert_moves`] makes the moves instructions.

mod check;
mod insert_moves;
mod one_pass;
mod parallel_move;
mod priority;
#[cfg(test)]
mod tests;

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;

use self::one_pass::OnePass;
use self::parallel_move::ParallelMove;
use self::priority::Priority;
use crate::mir::Run;
use crate::{EdgeId, Instruction, MachineFunction, Options, Refusal};

/// When each of a function's moves happens.
#[derive(Default)]
pub(crate) struct Schedule {
    /// For each instruction, the moves just before it.
    pub before: Vec<Run>,
    /// The moves on each edge.
    pub along: SecondaryMap<EdgeId, Run>,
}

/// The instruction of this index needs more registers at once than there are.
struct OutOfRegisters(usize);

#[derive(Default)]
pub(crate) struct Allocator {
    one_pass: OnePass,
    priority: Priority,
    moves: ParallelMove,
    schedule: Schedule,
    instructions: Vec<Instruction>,
}

impl Allocator {
    /// `follow` sees the function before the moves are instructions.
    pub fn run(
        &mut self,
        options: &Options,
        function: &mut MachineFunction,
        follow: impl FnOnce(&mut MachineFunction, &Schedule),
    ) -> Result<(), Refusal> {
        let outcome = self.allocate(options, function);
        let refusal = |index: usize, message| Refusal {
            position: function.instructions[index].origin.position,
            message,
        };
        if let Err(OutOfRegisters(index)) = outcome {
            return Err(refusal(
                index,
                "the operands of this 'asm' need more registers than there are".into(),
            ));
        }
        if options.verify
            && let Err((index, fault)) = check::run(function, &self.schedule)
        {
            return Err(refusal(
                index,
                format!("internal compiler error: wrong register allocation: {fault}"),
            ));
        }
        follow(function, &self.schedule);
        insert_moves::run(function, &self.schedule, &mut self.instructions);
        Ok(())
    }

    fn allocate(&mut self, options: &Options, function: &mut MachineFunction) -> Result<(), OutOfRegisters> {
        self.schedule.before.clear();
        self.schedule.along.clear();
        self.moves.reset();
        // After a second return only memory that was never shared is still good, and one pass shares none.
        let is_thorough =
            options.optimizes() && !function.frame.returns_twice && self.priority.analyze(options, function);
        match is_thorough {
            true => self.priority.run(function, &mut self.moves, &mut self.schedule),
            false => self.one_pass.run(function, &mut self.moves, &mut self.schedule),
        }
    }
}
