//! The intervals and uses of every value.
//!
//! In SSA form no fixed point is needed: from each use, a walk against the edges marks blocks until it meets
//! the definition. Its cost is the size of the answer.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use super::{Interval, Point, Use};
use crate::mir::{Home, Run};
use crate::placement::ENTRY_FREQUENCY;
use crate::{Constraint, EdgeId, MachineBlock, MachineFunction, Options, Register, Role, VirtualRegister};

/// How many blocks all the walks together may mark, for each instruction.
const STEPS_PER_INSTRUCTION: usize = 128;
/// In place of an operand: the value is an argument of an edge.
const ON_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Life {
    pub intervals: Run,
    uses: Run,
    /// The instruction that defines it; for a parameter, the first of its block.
    pub defined_at: u32,
    /// The first point of its interval there.
    pub start: Point,
    /// The register in which its definition leaves it, if that is fixed.
    pub born_in: Option<Register>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_live_in: bool,
    /// One past the last point at which the value is live.
    end: Point,
}

#[derive(Default)]
pub(super) struct Liveness {
    pub lives: Vec<Life>,
    intervals: Vec<Interval>,
    uses: Vec<Use>,
    block_of_instruction: Vec<MachineBlock>,
    /// Whether every block counts the same, because only size matters.
    is_flat: bool,
    marks: Vec<Marks>,
    marked: Vec<MachineBlock>,
    waiting: Vec<MachineBlock>,
}

/// A block's first point, and the one after its last.
#[inline]
pub(super) fn points_of(function: &MachineFunction, block: MachineBlock) -> (Point, Point) {
    let Run { start, end } = function.blocks[block].instructions;
    (2 * start, 2 * end)
}

impl Liveness {
    pub fn compute(&mut self, options: &Options, function: &MachineFunction) -> bool {
        self.is_flat = options.for_size();
        self.block_of_instruction.clear();
        for (block, data) in &function.blocks {
            self.block_of_instruction.resize(data.instructions.end as usize, block);
        }
        self.list_uses(function);
        self.intervals.clear();
        self.marks.clear();
        self.marks.resize(function.blocks.len(), Marks::default());
        let mut budget = STEPS_PER_INSTRUCTION * function.instructions.len();
        for value in function.values.keys().filter(|value| !function.is_constant(*value)) {
            let Some(left) = budget.checked_sub(self.trace(function, value)) else { return false };
            budget = left;
        }
        true
    }

    #[inline]
    pub fn intervals(&self, value: VirtualRegister) -> &[Interval] {
        &self.intervals[self.lives[value.index()].intervals.indices()]
    }

    /// The operands that lie in the intervals of `value`. A fixed result counts as one at its first point.
    pub fn uses(&self, value: VirtualRegister) -> impl Iterator<Item = Use> {
        let life = self.lives[value.index()];
        let has_start = life.born_in.is_some() && self.is_live_at(value, life.start);
        self.uses[life.uses.indices()].iter().filter(|used| used.operand != ON_EDGE).filter_map(move |used| {
            match life.born_in.is_some() && used.to == life.start {
                true => (has_start && used.from == used.to).then_some(Use { to: used.to + 1, ..*used }),
                false => Some(*used),
            }
        })
    }

    pub fn is_live_at(&self, value: VirtualRegister, point: Point) -> bool {
        let intervals = self.intervals(value);
        intervals
            .get(intervals.partition_point(|interval| interval.to <= point))
            .is_some_and(|found| found.from <= point)
    }

    #[inline]
    pub fn block_at(&self, point: Point) -> MachineBlock {
        self.block_of_instruction[point as usize / 2]
    }

    #[inline]
    pub fn frequency(&self, function: &MachineFunction, block: MachineBlock) -> u32 {
        if self.is_flat { ENTRY_FREQUENCY } else { function.blocks[block].frequency }
    }

    #[inline]
    pub fn edge_frequency(&self, function: &MachineFunction, edge: EdgeId) -> u32 {
        if self.is_flat { ENTRY_FREQUENCY } else { function.edges[edge].frequency }
    }

    /// Sorts all operands and edge arguments by value, counting first.
    fn list_uses(&mut self, function: &MachineFunction) {
        self.lives.clear();
        self.lives.resize(function.values.len(), Life::default());
        let mentioned = function.operands.iter().map(|operand| &operand.value).chain(&function.passed);
        mentioned.for_each(|value| self.lives[value.index()].uses.end += 1);
        let total = Run::share_out(self.lives.iter_mut().map(|life| &mut life.uses));
        self.uses.resize(total, Use { from: 0, to: 0, operand: 0, frequency: 0 });
        for (block, data) in &function.blocks {
            let (frequency, (top, bottom)) = (self.frequency(function, block), points_of(function, block));
            for parameter in function.parameters(block) {
                let life = &mut self.lives[parameter.index()];
                (life.defined_at, life.start) = (data.instructions.start, top);
                self.add_use(*parameter, Use { from: top, to: top + 2, operand: ON_EDGE, frequency });
            }
            for index in data.instructions.start..data.instructions.end {
                for position in function.instructions[index as usize].operands() {
                    self.add_operand(function, index, position, frequency);
                }
            }
            for (_, argument) in function.outgoing(block).flat_map(|edge| function.bindings(edge)) {
                self.add_use(argument, Use { from: bottom - 1, to: bottom, operand: ON_EDGE, frequency });
            }
        }
    }

    #[inline]
    fn add_operand(&mut self, function: &MachineFunction, index: u32, position: usize, frequency: u32) {
        let (operand, read) = (&function.operands[position], 2 * index);
        let (from, to) = match (operand.role, operand.constraint) {
            (Role::Def | Role::EarlyDef, Constraint::Fixed(register)) => {
                self.lives[operand.value.index()].born_in = Some(register);
                (read + 2, read + 2)
            }
            (Role::Def, _) => (read + 1, read + 2),
            (Role::EarlyDef, _) => (read, read + 2),
            (_, constraint) if constraint.is_met_by_move() => (read - 1, read),
            _ => (read, read + 1),
        };
        if operand.role.is_def() {
            let life = &mut self.lives[operand.value.index()];
            (life.defined_at, life.start) = (index, from);
        }
        // A shared constant saves no store, and less than a load at each use.
        let frequency = match function.values[operand.value].home {
            Home::Recipe(_) if operand.role.is_def() => 0,
            Home::Recipe(recipe) if self.is_flat => {
                frequency / 6 * u32::from(function.recipe_traits[recipe as usize].cost)
            }
            Home::Recipe(_) => frequency / 3,
            _ => frequency,
        };
        self.add_use(operand.value, Use { from, to, operand: position as u32, frequency });
    }

    #[inline]
    fn add_use(&mut self, value: VirtualRegister, used: Use) {
        let uses = &mut self.lives[value.index()].uses;
        self.uses[uses.end as usize] = used;
        uses.end += 1;
    }

    /// Finds the intervals of one value, and says how many blocks that took.
    fn trace(&mut self, function: &MachineFunction, value: VirtualRegister) -> usize {
        let life = self.lives[value.index()];
        let home = self.block_of_instruction[life.defined_at as usize];
        let first = self.intervals.len();
        let mut end_at_home = 0;
        for index in life.uses.indices() {
            let to = self.uses[index].to;
            match self.block_at(to - 1) {
                block if block == home => end_at_home = end_at_home.max(to),
                block => self.mark_live_in(block, to),
            }
        }
        while let Some(block) = self.waiting.pop() {
            for from in function.incoming(block).iter().map(|edge| function.edges[*edge].from) {
                let (_, bottom) = points_of(function, from);
                if from == home { end_at_home = bottom } else { self.mark_live_in(from, bottom) }
            }
        }
        if end_at_home > life.start {
            self.marks[home.index()].end = end_at_home;
            self.marked.push(home);
        }
        self.marked.sort_unstable();
        for &block in &self.marked {
            let from = if block == home { life.start } else { points_of(function, block).0 };
            let to = core::mem::take(&mut self.marks[block.index()]).end;
            match self.intervals[first..].last_mut() {
                Some(last) if last.to == from => last.to = to,
                _ => self.intervals.push(Interval { from, to, value }),
            }
        }
        self.lives[value.index()].intervals = Run::new(first, self.intervals.len());
        self.marked.drain(..).len()
    }

    #[inline]
    fn mark_live_in(&mut self, block: MachineBlock, until: Point) {
        let marks = &mut self.marks[block.index()];
        marks.end = marks.end.max(until);
        if !core::mem::replace(&mut marks.is_live_in, true) {
            self.marked.push(block);
            self.waiting.push(block);
        }
    }
}
