//! Cuts up a bundle that found no register.
//!
//! First the best [region](super::region) gets a register, a few times over. What is left is cut into one
//! piece for each block, then into runs of uses for which some register is free, and last into single uses.

use core::cmp::Reverse;

use super::assign::{needs_register, saving_cost};
use super::region::Setting;
use super::{Bundle, Interval, Point, Priority, Stage, Use};
use crate::mir::Run;
use crate::{MachineFunction, Register, RegisterSet};

/// How many regions one group may be given.
const MOST_REGIONS: u8 = 3;
/// How many registers that calls keep, and how many that they destroy, are tried for a region.
const CANDIDATES: usize = 2;

impl Priority {
    pub(super) fn split_across_blocks(&mut self, function: &mut MachineFunction, bundle: Bundle, round: u8) {
        let data = self.bundles.all[bundle];
        let setting = Setting { function, liveness: &self.liveness, uses: &self.bundles.uses };
        self.region.divide(setting, &self.bundles.intervals[data.intervals.indices()], data.uses);
        let may_have_region = round < MOST_REGIONS && self.region.parts.len() > 1 && !data.uses.is_empty();
        let Some(register) = may_have_region.then(|| self.best_region(function, bundle)).flatten() else {
            for index in 0..self.region.parts.len() {
                self.add_local_piece(function, bundle, self.region.parts[index].uses);
            }
            return;
        };
        let parts = core::mem::take(&mut self.region.parts);
        let start = self.next_bundle();
        for part in &parts {
            for points in part.kept_points(&self.bundles.uses) {
                self.copy_points(bundle, points, part.uses, start.0);
            }
        }
        let kept = self.finish_bundle(function, data.group, start, Stage::Region(round + 1));
        self.assign(function, kept, register);
        let is_untouched = |[top, bottom]: [(Point, Point); 2]| top.0 == top.1 && bottom.0 == bottom.1;
        let start = self.next_bundle();
        for part in &parts {
            if is_untouched(part.kept_points(&self.bundles.uses)) {
                self.copy_points(bundle, (part.from, part.to), part.uses, start.0);
            }
        }
        if self.bundles.uses.len() > start.1 {
            let rest = self.finish_bundle(function, data.group, start, Stage::Region(round + 1));
            self.enqueue(rest);
        }
        for part in &parts {
            let points @ [(_, top_end), (bottom_start, _)] = part.kept_points(&self.bundles.uses);
            if !is_untouched(points) {
                let uses = &self.bundles.uses[part.uses.indices()];
                let first =
                    part.uses.start as usize + uses.iter().take_while(|used| used.to <= top_end).count();
                let last = part.uses.start as usize
                    + uses.iter().take_while(|used| used.from < bottom_start).count();
                self.add_local_piece(function, bundle, Run::new(first, last.max(first)));
            }
        }
        self.region.parts = parts;
    }

    /// Leaves the most saving plan in `self.region` and gives its register, unless none saves anything.
    fn best_region(&mut self, function: &MachineFunction, bundle: Bundle) -> Option<Register> {
        let data = self.bundles.all[bundle];
        let class = function.class(data.group);
        let mut conflicts = [0u64; 64];
        for part in &self.region.parts {
            let taken = self.occupancy.taken_between(part.from, part.to, class.covered_by(data.allowed));
            (class.touching(taken) & data.allowed)
                .for_each(|register| conflicts[usize::from(register)] += u64::from(part.frequency));
        }
        let favourite = self.choose(function, bundle, data.allowed);
        let kept_by_calls = class.touching(function.registers.callee_saved);
        let unsaved = class.touching(function.registers.callee_saved & !function.frame.written);
        let setting = Setting { function, liveness: &self.liveness, uses: &self.bundles.uses };
        let (mut best, mut best_saving, mut planned) = (None, 0, None);
        for mut kind in [data.allowed & !kept_by_calls, data.allowed & kept_by_calls] {
            let mut last_conflict = None;
            for _ in 0..CANDIDATES {
                let rank = |register: &Register| {
                    (conflicts[usize::from(*register)], Reverse(Some(*register) == favourite))
                };
                let Some(register) = kind.min_by_key(rank) else { break };
                kind &= !RegisterSet::only(register);
                // Equal conflicts are nearly always the same ones.
                if last_conflict.replace(conflicts[usize::from(register)])
                    == Some(conflicts[usize::from(register)])
                {
                    break;
                }
                let cost = if unsaved.contains(register) { saving_cost(function) as i64 } else { 0 };
                let saving = self.region.plan(setting, &self.occupancy, class.units_of(register)) - cost;
                planned = Some(register);
                if saving > best_saving {
                    (best, best_saving) = (planned, saving);
                }
            }
        }
        if planned != best {
            self.region.plan(setting, &self.occupancy, class.units_of(best?));
        }
        best
    }

    /// Cuts a bundle within one block into runs of uses, each as long as some register stays free.
    pub(super) fn split_within_block(&mut self, function: &mut MachineFunction, bundle: Bundle) {
        let data = self.bundles.all[bundle];
        let class = function.class(data.group);
        let unsaved = class.touching(function.registers.callee_saved & !function.frame.written);
        let mut rest = self.without_leading_moves(function, data.uses);
        while !rest.is_empty() {
            let first = rest.start as usize;
            let from = self.bundles.uses[first].from;
            let (mut end, mut free, mut reached) = (first, function.allocatable(data.group) & !unsaved, from);
            while end < data.uses.end as usize {
                let next = self.end_of_instruction(end, data.uses.end as usize);
                let uses = &self.bundles.uses[end..next];
                let to = uses.iter().map(|used| used.to).fold(reached, Point::max);
                let allowed = uses.iter().fold(free, |all, used| {
                    all & function.allowed(&function.operands[used.operand as usize])
                });
                let left = allowed
                    & !class.touching(self.occupancy.taken_between(reached, to, class.covered_by(allowed)));
                if left.is_empty() {
                    break;
                }
                (end, free, reached) = (next, left, to);
            }
            if end - first >= 2 {
                let start = self.next_bundle();
                self.copy_points(bundle, (from, reached), Run::new(first, end), start.0);
                let run = self.finish_bundle(function, data.group, start, Stage::Local);
                self.choose(function, run, free)
                    .into_iter()
                    .for_each(|register| self.assign(function, run, register));
            } else {
                end = self.end_of_instruction(first, data.uses.end as usize);
                self.add_minimal_pieces(function, bundle, Run::new(first, end));
            }
            rest = self.without_leading_moves(function, Run { start: end as u32, ..rest });
        }
    }

    /// The index after the uses that share a point with the one at `first`.
    fn end_of_instruction(&self, first: usize, limit: usize) -> usize {
        let uses = &self.bundles.uses[first..limit];
        let mut to = uses[0].to;
        let shares_point = |used: &&Use| {
            let shares = used.from < to;
            to = to.max(used.to);
            shares
        };
        first + uses.iter().take_while(shares_point).count()
    }

    /// A piece does not start with a use that a move serves: that is as well served straight from memory.
    fn without_leading_moves(&self, function: &MachineFunction, uses: Run) -> Run {
        let is_moved = |used: &&Use| {
            let operand = &function.operands[used.operand as usize];
            !operand.role.is_def() && operand.constraint.is_met_by_move()
        };
        let skipped = self.bundles.uses[uses.indices()].iter().take_while(is_moved).count();
        Run { start: uses.start + skipped as u32, ..uses }
    }

    /// Queues a piece around `uses`, which lie in one block.
    fn add_local_piece(&mut self, function: &MachineFunction, bundle: Bundle, uses: Run) {
        let uses = self.without_leading_moves(function, uses);
        let listed = &self.bundles.uses[uses.indices()];
        if listed.len() < 2 {
            return self.add_minimal_pieces(function, bundle, uses);
        }
        let points = (listed[0].from, listed.iter().map(|used| used.to).fold(0, Point::max));
        let start = self.next_bundle();
        self.copy_points(bundle, points, uses, start.0);
        let piece = self.finish_bundle(function, self.bundles.all[bundle].group, start, Stage::Local);
        self.enqueue(piece);
    }

    /// Queues one piece for each point at which `uses` need a register.
    fn add_minimal_pieces(&mut self, function: &MachineFunction, bundle: Bundle, uses: Run) {
        let mut index = uses.start as usize;
        while index < uses.end as usize {
            let used = self.bundles.uses[index];
            let together = self.bundles.uses[index..uses.end as usize]
                .iter()
                .take_while(|other| other.from == used.from);
            let together = Run::new(index, index + together.count());
            index = together.end as usize;
            let listed = &self.bundles.uses[together.indices()];
            if let Some(needy) =
                listed.iter().rfind(|used| needs_register(&function.operands[used.operand as usize]))
            {
                let (start, points) = (self.next_bundle(), (needy.from, needy.to));
                self.copy_points(bundle, points, together, start.0);
                let piece =
                    self.finish_bundle(function, self.bundles.all[bundle].group, start, Stage::Minimal);
                self.enqueue(piece);
            }
        }
    }

    /// Adds what `bundle` has between two points, and those of `uses` that lie there, to the bundle whose
    /// intervals start at `first_interval`.
    fn copy_points(&mut self, bundle: Bundle, (from, to): (Point, Point), uses: Run, first_interval: usize) {
        if from >= to {
            return;
        }
        let own = self.bundles.all[bundle].intervals;
        let skipped = self.intervals_of(bundle).partition_point(|interval| interval.to <= from);
        for index in own.start as usize + skipped..own.end as usize {
            let whole = self.bundles.intervals[index];
            if whole.from >= to {
                break;
            }
            let cut = Interval { from: whole.from.max(from), to: whole.to.min(to), ..whole };
            match self.bundles.intervals[first_interval..].last_mut() {
                Some(last) if last.to == cut.from && last.value == cut.value => last.to = cut.to,
                _ => self.bundles.intervals.push(cut),
            }
        }
        for index in uses.indices() {
            let used = self.bundles.uses[index];
            if from <= used.from && used.to <= to {
                self.bundles.uses.push(used);
            }
        }
    }
}
