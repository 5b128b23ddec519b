//! A function after each pass, kept as what changed.
//!
//! Ordinary IR text is numbered afresh each time, so one new value would seem to change every line after it. Here a
//! value keeps its number for life. Where the optimizer copies a function, which gives it new ids, instructions are
//! recognized by their position and kind.

use alloc::vec::Vec;
use core::mem::{Discriminant, discriminant};

use embcc_base::entity::EntitySet;
use embcc_base::{HashMap, HashSet, Position, SortCompactly};
use embcc_ir::observer::Change;
use embcc_ir::text::{Numbering, Subject};
use embcc_ir::{Function, Inst, Module, Scope, Slot, SlotData, Type, Value, Variable};

use super::ir::{Row, rows};

/// Instructions without a result are numbered from here, so that the numbers which show stay small.
const FIRST_HIDDEN: u32 = 1 << 30;

/// Equal for the rows of two steps that show the same thing.
pub(super) type Key = i64;
type Fingerprint = (Position, Discriminant<Inst>, bool);

type SlotPrint = (u64, Scope, Option<Variable>);

/// What one pass did.
pub(super) struct Step {
    pub(super) name: &'static str,
    /// The rows that are new or changed.
    pub(super) rows: Vec<(Key, Row)>,
    /// The function, as starts and lengths in the rows of the step before followed by `rows`. None if it is as it was.
    pub(super) runs: Vec<[usize; 2]>,
}

#[derive(Default)]
pub(super) struct History {
    pub(super) steps: Vec<Step>,
    rows: Vec<(Key, Row)>,
    numbering: Numbering,
    /// Each instruction of the last step, with its number and that of its block.
    known: Vec<(Fingerprint, u32, u32)>,
    /// The slots that those use, with their numbers.
    slots: Vec<(SlotPrint, u32)>,
    /// How many values, other instructions, blocks and slots have had a number.
    counts: [u32; 4],
}

fn fingerprint(function: &Function, value: Value) -> Fingerprint {
    (function.origin(value).position, discriminant(function.inst(value)), function.ty(value) == Type::Void)
}

/// The slots that instructions name, in the order of their first use.
fn used_slots(function: &Function) -> impl Iterator<Item = (Slot, SlotPrint)> {
    let mut seen = EntitySet::new();
    let insts = function.order.iter().flat_map(|block| function.insts(*block));
    insts.flat_map(|value| function.operands(value)).filter_map(move |operand| {
        let Inst::SlotAddress(slot) = *function.inst(*operand) else { return None };
        let SlotData { size, scope, variable, .. } = function.slots[slot];
        seen.insert(slot).then_some((slot, (size, scope, variable)))
    })
}

impl History {
    pub(super) fn add(&mut self, name: &'static str, module: &Module, function: &Function, change: Change) {
        let mut step = Step { name, rows: Vec::new(), runs: Vec::new() };
        if change == Change::Copied {
            self.recognize(function);
        }
        if change != Change::None {
            self.number(function);
            self.compare(module, function, &mut step);
        }
        if change != Change::Copied || !step.runs.is_empty() {
            self.steps.push(step);
        }
    }

    fn recognize(&mut self, function: &Function) {
        let mut candidates: HashMap<Fingerprint, Vec<(u32, u32)>> = HashMap::default();
        self.known
            .drain(..)
            .rev()
            .for_each(|(print, value, block)| candidates.entry(print).or_default().push((value, block)));
        self.numbering = Numbering::default();
        for ((slot, print), (old, number)) in used_slots(function).zip(&self.slots) {
            self.numbering.slots[slot] = (print == *old).then_some(*number);
        }
        for &block in &function.order {
            for value in function.insts(block) {
                let found = candidates.get_mut(&fingerprint(function, value)).and_then(Vec::pop);
                self.numbering.values[value] = found.map(|(number, _)| number);
                // The last is the terminator, of which a block has just one.
                self.numbering.blocks[block] = found.map(|(_, number)| number);
            }
        }
    }

    fn number(&mut self, function: &Function) {
        let Self { numbering, known, slots, counts, .. } = self;
        let mut next = |kind: usize| {
            counts[kind] += 1;
            counts[kind] - 1
        };
        known.clear();
        *slots = used_slots(function)
            .map(|(slot, print)| (print, *numbering.slots[slot].get_or_insert_with(|| next(3))))
            .collect();
        for &block in &function.order {
            let home = *numbering.blocks[block].get_or_insert_with(|| next(2));
            for value in function.insts(block) {
                let (is_hidden, number) = (function.ty(value) == Type::Void, &mut numbering.values[value]);
                number.take_if(|number| (*number >= FIRST_HIDDEN) != is_hidden);
                let number =
                    number.get_or_insert_with(|| if is_hidden { FIRST_HIDDEN + next(1) } else { next(0) });
                known.push((fingerprint(function, value), *number, home));
            }
        }
    }

    fn compare(&mut self, module: &Module, function: &Function, step: &mut Step) {
        let used = HashSet::from_iter(self.slots.iter().map(|(_, number)| *number));
        let keyed = |(subject, row)| {
            let (kind, number) = match subject {
                Subject::Instruction(value) => match self.numbering.values[value]? {
                    number @ FIRST_HIDDEN.. => (1, number - FIRST_HIDDEN),
                    number => (0, number),
                },
                Subject::Block(block) => (2, self.numbering.blocks[block]?),
                Subject::Slot(slot) => (3, self.numbering.slots[slot].filter(|it| used.contains(it))? + 1),
                Subject::Heading => (3, 0),
                Subject::Other => return None,
            };
            Some((4 * Key::from(number) + kind, row))
        };
        let mut after = Vec::from_iter(rows(module, function, &self.numbering).into_iter().filter_map(keyed));
        // They follow the heading, in an order that a copy changes.
        after[1..=self.slots.len()].sort_compactly_by_key(|(key, _)| *key);
        let before = core::mem::replace(&mut self.rows, after);
        if before == self.rows {
            return;
        }
        let indices: HashMap<Key, usize> = before.iter().map(|(key, _)| *key).zip(0..).collect();
        for entry in &self.rows {
            let index =
                indices.get(&entry.0).copied().filter(|index| before[*index] == *entry).unwrap_or_else(
                    || {
                        step.rows.push(entry.clone());
                        before.len() + step.rows.len() - 1
                    },
                );
            match step.runs.last_mut() {
                Some([start, length]) if *start + *length == index => *length += 1,
                _ => step.runs.push([index, 1]),
            }
        }
    }
}
