//! Gives a bundle a register: a free one, the most wished for first, or else one held by lighter bundles.

use core::cmp::Reverse;

use super::coalesce::Wish;
use super::{Bundle, BundleData, Interval, Priority, Stage};
use crate::allocate::OutOfRegisters;
use crate::mir::Run;
use crate::placement::ENTRY_FREQUENCY;
use crate::{Constraint, MachineFunction, Operand, Register, RegisterSet, VirtualRegister};

/// Added to every length, so that the shortest bundles are not heavy for that alone.
const LENGTH_BIAS: u64 = 48;
/// After so many evictions a bundle stops evicting others, which bounds the work.
const MOST_EVICTIONS: u8 = 4;

/// An operand may [lean](Constraint::Rather) towards one of the first so many subsets.
const MOST_LEANINGS: usize = 8;

/// What it costs to save and restore one more register, in the unit of a bundle's benefit.
pub(super) fn saving_cost(function: &MachineFunction) -> u64 {
    function.frame.opening.map_or(ENTRY_FREQUENCY, |opening| function.blocks[opening].frequency).into()
}

/// Whether the value of `operand` must itself be in a register there.
#[inline]
pub(super) fn needs_register(operand: &Operand) -> bool {
    matches!(operand.constraint, Constraint::Register | Constraint::Subset(_) | Constraint::Rather(_))
}

/// The free register that is worth most once its saving has been paid for.
fn best_by_worth(
    function: &MachineFunction,
    value: VirtualRegister,
    free: RegisterSet,
    worth: impl Fn(Register) -> u64,
) -> Option<Register> {
    let (class, unsaved) = (function.class(value), function.registers.callee_saved & !function.frame.written);
    let cost = |register| 2 * saving_cost(function) * u64::from((class.units_of(register) & unsaved).count());
    let net = |register: Register| worth(register) as i64 - cost(register) as i64;
    let most = Iterator::max(free.map(net))?;
    let best = free
        .filter(|register| net(*register) == most)
        .fold(RegisterSet::EMPTY, |all, register| all | RegisterSet::only(register));
    function.registers.choose(class, best, function.frame.written)
}

impl Priority {
    /// Makes each group one bundle.
    pub(super) fn bundle_groups(&mut self, function: &MachineFunction) {
        self.bundles.all.clear();
        self.bundles.intervals.clear();
        self.bundles.uses.clear();
        self.bundles.queue.clear();
        self.bundles.busiest_first = !function.short_forms.is_empty();
        for group in function.values.keys() {
            let intervals = self.groups.intervals(&self.liveness, group);
            if self.groups.of(group) != group
                || intervals.is_empty()
                || function.class(group).allocatable.is_empty()
            {
                continue;
            }
            let (first_interval, first_use) = self.next_bundle();
            self.bundles.intervals.extend_from_slice(intervals);
            self.groups.members(group).for_each(|value| self.bundles.uses.extend(self.liveness.uses(value)));
            self.bundles.uses[first_use..].sort_unstable_by_key(|used| (used.from, used.to, used.operand));
            let bundle = self.finish_bundle(function, group, (first_interval, first_use), Stage::Whole);
            self.enqueue(bundle);
        }
    }

    /// Where the intervals and uses of the next bundle start.
    pub(super) fn next_bundle(&self) -> (usize, usize) {
        (self.bundles.intervals.len(), self.bundles.uses.len())
    }

    /// Makes a bundle of the intervals and uses added since `start`.
    pub(super) fn finish_bundle(
        &mut self,
        function: &MachineFunction,
        group: VirtualRegister,
        start: (usize, usize),
        stage: Stage,
    ) -> Bundle {
        let intervals = Run::new(start.0, self.bundles.intervals.len());
        let uses = Run::new(start.1, self.bundles.uses.len());
        let length: u32 =
            self.bundles.intervals[start.0..].iter().map(|interval| interval.to - interval.from).sum();
        let (mut allowed, mut benefit) = (function.allocatable(group), 0);
        for used in &self.bundles.uses[start.1..] {
            allowed &= function.allowed(&function.operands[used.operand as usize]);
            benefit += u64::from(used.frequency);
        }
        let weight = match stage {
            Stage::Minimal => u64::MAX - 2 * u64::from(allowed.count()) - u64::from(length == 1),
            _ => (benefit << 10) / (u64::from(length) + LENGTH_BIAS),
        };
        let (evictions, register) = (0, None);
        self.bundles.all.push(BundleData {
            intervals,
            uses,
            group,
            allowed,
            benefit,
            weight,
            length,
            stage,
            evictions,
            register,
        })
    }

    /// Long bundles go first, since short ones fit into the gaps. Those within one block go in order, which
    /// packs them perfectly, but for those with a wish for a fixed register. Splitting waits until last.
    pub(super) fn enqueue(&mut self, bundle: Bundle) {
        let data = &self.bundles.all[bundle];
        let (first, last) = self.ends_of(bundle);
        let within_rank = |amount: u32| amount.min((1 << 28) - 1);
        let in_order = within_rank(u32::MAX) - within_rank(first);
        let by_weight = within_rank(data.weight.min(u32::MAX.into()) as u32);
        let is_local = self.liveness.block_at(first) == self.liveness.block_at(last - 1);
        let wants_fixed =
            || self.groups.wishes(data.group).any(|(wish, _)| matches!(wish, Wish::Register(_)));
        let priority = match data.stage {
            Stage::Region(_) => by_weight,
            Stage::Whole if !is_local && self.bundles.busiest_first => 3 << 28 | by_weight,
            Stage::Whole if !is_local => 3 << 28 | within_rank(data.length),
            Stage::Whole if wants_fixed() => 2 << 28 | in_order,
            Stage::Whole | Stage::Local | Stage::Minimal => 1 << 28 | in_order,
        };
        self.bundles.queue.push((priority, Reverse(bundle)));
    }

    pub(super) fn intervals_of(&self, bundle: Bundle) -> &[Interval] {
        &self.bundles.intervals[self.bundles.all[bundle].intervals.indices()]
    }

    fn ends_of(&self, bundle: Bundle) -> (u32, u32) {
        let intervals = self.intervals_of(bundle);
        (intervals[0].from, intervals[intervals.len() - 1].to)
    }

    pub(super) fn place(
        &mut self,
        function: &mut MachineFunction,
        bundle: Bundle,
    ) -> Result<(), OutOfRegisters> {
        let data = self.bundles.all[bundle];
        let class = function.class(data.group);
        let mut candidates = data.allowed;
        if data.stage != Stage::Minimal && data.benefit <= saving_cost(function) {
            candidates &= !class.touching(function.registers.callee_saved & !function.frame.written);
        }
        // What is left of a group after a region would only trade loads for moves.
        if !matches!(data.stage, Stage::Region(1..)) {
            let taken = self.occupancy.taken_in(self.intervals_of(bundle), class.covered_by(candidates));
            let may_evict = data.stage == Stage::Minimal || data.evictions < MOST_EVICTIONS;
            let register = self.choose(function, bundle, candidates & !class.touching(taken));
            if let Some(register) =
                register.or_else(|| may_evict.then(|| self.evict(function, bundle, candidates))?)
            {
                self.assign(function, bundle, register);
                return Ok(());
            }
        }
        match data.stage {
            Stage::Whole => {
                self.bundles.all[bundle].stage = Stage::Region(0);
                self.enqueue(bundle);
            }
            Stage::Region(round) => self.split_across_blocks(function, bundle, round),
            Stage::Local => self.split_within_block(function, bundle),
            Stage::Minimal => return Err(OutOfRegisters(self.ends_of(bundle).0 as usize / 2)),
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, function: &mut MachineFunction, bundle: Bundle, register: Register) {
        let data = &mut self.bundles.all[bundle];
        data.register = Some(register);
        let units = function.class(data.group).units_of(register);
        function.frame.written |= units;
        self.groups.set_last_register(data.group, register);
        self.occupancy.claim(&self.bundles.intervals[data.intervals.indices()], units, bundle);
    }

    /// The best of the `free` registers for a bundle.
    pub(super) fn choose(
        &self,
        function: &MachineFunction,
        bundle: Bundle,
        mut free: RegisterSet,
    ) -> Option<Register> {
        let data = &self.bundles.all[bundle];
        if function.frame.opening.is_some()
            && function.blocks[self.liveness.block_at(self.ends_of(bundle).0)].shuns_saved_registers
        {
            let unsaved = free & !function.class(data.group).touching(function.frame.saved_by_prologue);
            free = if unsaved.is_empty() { free } else { unsaved };
        }
        let mut wished: heapless::LinearMap<Register, u64, 8> = heapless::LinearMap::new();
        let mut wish = |register: Option<Register>, weight: u32| {
            if let Some(register) = register.filter(|register| free.contains(*register)) {
                // With more wishes than fit, the later ones are dropped.
                wished.insert(register, wished.get(&register).unwrap_or(&0) + u64::from(weight)).ok();
            }
        };
        let mut leanings = [0; MOST_LEANINGS];
        if matches!(data.stage, Stage::Whole | Stage::Region(0)) {
            self.groups.wishes(data.group).for_each(|(wanted, weight)| match wanted {
                Wish::Register(register) => wish(Some(register), weight),
                Wish::SameAs(other) => wish(self.groups.last_register(other), weight),
                Wish::Among(subset) => leanings[usize::from(subset)] += u64::from(weight),
            });
        } else {
            wish(self.groups.last_register(data.group), 1);
            for used in &self.bundles.uses[data.uses.indices()] {
                match function.operands[used.operand as usize].constraint {
                    Constraint::Fixed(register) => wish(Some(register), used.frequency),
                    Constraint::Rather(subset) => {
                        leanings[usize::from(subset)] += u64::from(used.frequency / 2)
                    }
                    _ => {}
                }
            }
        }
        if leanings != [0; MOST_LEANINGS] {
            return best_by_worth(function, data.group, free, |register| {
                let subsets = function.registers.subsets.iter().zip(leanings);
                let leaning: u64 =
                    subsets.filter(|(subset, _)| subset.contains(register)).map(|(_, weight)| weight).sum();
                leaning + wished.get(&register).unwrap_or(&0)
            });
        }
        let favourite = wished.iter().max_by_key(|(_, weight)| **weight).map(|(register, _)| *register);
        favourite
            .or_else(|| function.registers.choose(function.class(data.group), free, function.frame.written))
    }

    /// Empties the register whose holders are the lightest, if they are all lighter than `bundle`.
    fn evict(
        &mut self,
        function: &MachineFunction,
        bundle: Bundle,
        candidates: RegisterSet,
    ) -> Option<Register> {
        let class = function.class(self.bundles.all[bundle].group);
        let intervals = &self.bundles.intervals[self.bundles.all[bundle].intervals.indices()];
        let (mut best, mut limit) = (None, self.bundles.all[bundle].weight);
        for register in candidates {
            let mut heaviest = 0;
            if self.occupancy.all_holders(intervals, class.units_of(register), |holder| {
                heaviest = heaviest.max(self.bundles.all[holder].weight);
                heaviest < limit
            }) {
                (best, limit) = (Some(register), heaviest);
            }
        }
        self.occupancy.all_holders(intervals, class.units_of(best?), |holder| {
            self.victims.push(holder);
            true
        });
        while let Some(victim) = self.victims.pop() {
            let data = &mut self.bundles.all[victim];
            let Some(register) = data.register.take() else { continue };
            data.evictions = data.evictions.saturating_add(1);
            let units = function.class(data.group).units_of(register);
            self.occupancy.give_up(&self.bundles.intervals[data.intervals.indices()], units);
            self.enqueue(victim);
        }
        best
    }
}
