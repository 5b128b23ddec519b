//! Finds the part of a function in which a bundle should have a register that it cannot have everywhere.
//!
//! For one register, a backward sweep estimates at each block border the chance that the value is *needed*
//! before something else takes the register. A forward sweep finds the chance that it is *there* already.
//! The value is kept in the register where the two add up to more than one: then reloading it on the paths
//! that lost it is cheaper than reloading it at the use. Each sweep runs twice, to see round loops.

use alloc::vec::Vec;

use cranelift_entity::EntityRef;

use super::liveness::{Liveness, points_of};
use super::occupancy::Occupancy;
use super::{Interval, Point, Use};
use crate::mir::Run;
use crate::{EdgeId, MachineBlock, MachineFunction, RegisterSet};

/// Chances are fractions of this.
const CERTAIN: u64 = 1 << 10;

/// The share of a bundle that lies in one block.
#[derive(Clone, Copy)]
pub(super) struct Part {
    block: MachineBlock,
    pub from: Point,
    pub to: Point,
    /// Of the vector that the uses were taken from.
    pub uses: Run,
    pub frequency: u32,
    is_live_in: bool,
    is_live_out: bool,
    /// The first and last points at which the register is taken.
    conflict: Option<(Point, Point)>,
    /// At its top and bottom; none until a sweep has found out.
    needed: [Option<u16>; 2],
    kept: [Option<bool>; 2],
}

#[derive(Default)]
pub(super) struct Region {
    pub parts: Vec<Part>,
    /// For each block, the index of its part if it has one.
    part_of_block: Vec<u32>,
}

/// What a region is planned from.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub function: &'a MachineFunction,
    pub liveness: &'a Liveness,
    pub uses: &'a [Use],
}

impl Setting<'_> {
    fn is_def(&self, used: &Use) -> bool {
        self.function.operands[used.operand as usize].role.is_def()
    }
}

impl Part {
    /// The uses before the first conflict and those after the last. Without a conflict, both are all of them.
    fn free_uses<'a>(&self, uses: &'a [Use]) -> (&'a [Use], &'a [Use]) {
        let uses = &uses[self.uses.indices()];
        let Some((first, last)) = self.conflict else { return (uses, uses) };
        let before = uses.iter().take_while(|used| used.to <= first).count();
        let after = uses.iter().rev().take_while(|used| used.from & !1 > last).count();
        (&uses[..before], &uses[uses.len() - after..])
    }

    /// The points at its top and at its bottom in which it keeps the register. Either may be empty.
    pub fn kept_points(&self, uses: &[Use]) -> [(Point, Point); 2] {
        let (leading, trailing) = self.free_uses(uses);
        let [at_top, at_bottom] = self.kept.map(|kept| kept == Some(true));
        if at_top && at_bottom && self.conflict.is_none() {
            return [(self.from, self.to), (self.to, self.to)];
        }
        let top_end = leading.iter().map(|used| used.to).fold(self.from + 2, Point::max).min(self.to);
        // A register can only be filled between two instructions.
        let bottom_start = trailing.first().map_or(self.to, |used| (used.from & !1).max(self.from));
        [
            (self.from, if at_top { top_end } else { self.from }),
            (if at_bottom { bottom_start } else { self.to }, self.to),
        ]
    }
}

impl Region {
    /// Cuts a bundle at block borders.
    pub fn divide(&mut self, setting: Setting<'_>, intervals: &[Interval], uses: Run) {
        self.parts.clear();
        self.part_of_block.resize(self.part_of_block.len().max(setting.function.blocks.len()), 0);
        for interval in intervals {
            let blocks = setting.liveness.block_at(interval.from).index()
                ..=setting.liveness.block_at(interval.to - 1).index();
            for block in blocks.map(MachineBlock::new) {
                let (top, bottom) = points_of(setting.function, block);
                let (from, to) = (interval.from.max(top), interval.to.min(bottom));
                match self.parts.last_mut() {
                    Some(part) if part.block == block => (part.to, part.is_live_out) = (to, to == bottom),
                    _ => {
                        self.part_of_block[block.index()] = self.parts.len() as u32;
                        self.parts.push(Part {
                            block,
                            from,
                            to,
                            uses: Run::default(),
                            frequency: setting.liveness.frequency(setting.function, block),
                            is_live_in: from == top,
                            is_live_out: to == bottom,
                            conflict: None,
                            needed: [None; 2],
                            kept: [None; 2],
                        });
                    }
                }
            }
        }
        let mut next = uses.start as usize;
        for part in &mut self.parts {
            let count =
                setting.uses[next..uses.end as usize].iter().take_while(|used| used.from < part.to).count();
            part.uses = Run::new(next, next + count);
            next += count;
        }
    }

    /// Decides where to keep the value in `units`, and says how much that saves over keeping it in memory.
    pub fn plan(&mut self, setting: Setting<'_>, occupancy: &Occupancy, units: RegisterSet) -> i64 {
        for part in &mut self.parts {
            part.conflict = occupancy.first_and_last_taken(part.from, part.to, units);
            (part.needed, part.kept) = Default::default();
        }
        for _ in 0..2 {
            (0..self.parts.len()).rev().for_each(|index| self.estimate_need(setting, index));
        }
        for _ in 0..2 {
            (0..self.parts.len()).for_each(|index| self.decide(setting, index));
        }
        self.saving(setting)
    }

    fn part_in(&self, block: MachineBlock) -> Option<&Part> {
        self.parts.get(self.part_of_block[block.index()] as usize).filter(|part| part.block == block)
    }

    /// The mean of the chances that are known, weighted by the frequencies of their edges.
    fn mean(setting: Setting<'_>, chances: impl Iterator<Item = (EdgeId, Option<u64>)>) -> Option<u64> {
        let (mut sum, mut total) = (0, 0);
        for (edge, chance) in chances {
            let frequency =
                chance.map_or(0, |_| u64::from(setting.liveness.edge_frequency(setting.function, edge)));
            sum += chance.unwrap_or(0) * frequency;
            total += frequency;
        }
        sum.checked_div(total)
    }

    fn estimate_need(&mut self, setting: Setting<'_>, index: usize) {
        let (function, part) = (setting.function, &self.parts[index]);
        let need_along = |edge: EdgeId| match self.part_in(function.edges[edge].to) {
            Some(next) if next.is_live_in => (edge, next.needed[0].map(u64::from)),
            _ => (edge, Some(0)),
        };
        let at_bottom = if part.is_live_out {
            Self::mean(setting, function.outgoing(part.block).map(need_along))
        } else {
            Some(0)
        };
        let at_top = match part.free_uses(setting.uses).0.first() {
            Some(used) => Some(if setting.is_def(used) { 0 } else { CERTAIN }),
            None if part.conflict.is_some() => Some(0),
            None => at_bottom,
        };
        self.parts[index].needed = [at_top, at_bottom].map(|chance| chance.map(|chance| chance as u16));
    }

    fn decide(&mut self, setting: Setting<'_>, index: usize) {
        let (function, part) = (setting.function, &self.parts[index]);
        let there_along = |edge: &EdgeId| match self.part_in(function.edges[*edge].from) {
            Some(before) if before.is_live_out => {
                (*edge, before.kept[1].map(|kept| u64::from(kept) * CERTAIN))
            }
            // An argument from outside the bundle costs a move wherever the parameter is.
            _ => (*edge, Some(if function.parameters(part.block).is_empty() { 0 } else { CERTAIN })),
        };
        let is_worth =
            |there: u64, needed: Option<u16>| there + needed.map_or(CERTAIN / 2, u64::from) > CERTAIN;
        let there = Self::mean(setting, function.incoming(part.block).iter().map(there_along)).unwrap_or(0);
        let is_top_free = part.conflict.is_none_or(|(first, _)| first >= part.from + 2);
        let at_top = part.is_live_in && is_top_free && is_worth(there, part.needed[0]);
        let is_there = !part.free_uses(setting.uses).1.is_empty() || at_top && part.conflict.is_none();
        let at_bottom = part.is_live_out && is_there && is_worth(CERTAIN, part.needed[1]);
        self.parts[index].kept = [Some(at_top), Some(at_bottom)];
    }

    fn saving(&self, setting: Setting<'_>) -> i64 {
        let function = setting.function;
        // Stores never cost more than one at each definition.
        let (mut loads_saved, mut stores, mut stores_at_defs) = (0, 0, 0);
        for part in &self.parts {
            let (frequency, [at_top, at_bottom]) =
                (i64::from(part.frequency), part.kept.map(|kept| kept == Some(true)));
            let (leading, trailing) = part.free_uses(setting.uses);
            let has_def = |uses: &[Use]| uses.iter().any(|used| setting.is_def(used));
            let is_defined = has_def(&setting.uses[part.uses.indices()]);
            stores_at_defs += if is_defined && part.is_live_out { frequency } else { 0 };
            loads_saved += if at_top && !leading.is_empty() { frequency } else { 0 };
            let is_dropped = at_top && (part.conflict.is_some() || part.is_live_out && !at_bottom);
            stores += if is_dropped || is_defined && part.is_live_out && !(at_bottom && has_def(trailing)) {
                frequency
            } else {
                0
            };
            for &edge in function.incoming(part.block).iter().filter(|_| part.is_live_in) {
                let before = self.part_in(function.edges[edge].from).filter(|before| before.is_live_out);
                let frequency = i64::from(setting.liveness.edge_frequency(function, edge));
                match (before.map(|before| before.kept[1] == Some(true)), at_top) {
                    (Some(true), false) => stores += frequency,
                    (Some(false), true) => loads_saved -= frequency,
                    (None, true) if function.parameters(part.block).is_empty() => loads_saved -= frequency,
                    _ => {}
                }
            }
        }
        loads_saved + stores_at_defs - stores.min(stores_at_defs)
    }
}
