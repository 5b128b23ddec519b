//! Writes the allocation into the function: operands get their registers, split groups their spill slots,
//! and a move is scheduled wherever a value changes its place.
//!
//! A value in SSA form never changes, so one store at its definition can stand for all the stores at the
//! ends of its pieces. Each value gets whichever is cheaper.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use cranelift_entity::EntityRef;

use super::liveness::{Liveness, points_of};
use super::{Point, Priority, Stage};
use crate::allocate::{ParallelMove, Schedule};
use crate::mir::{Home, Run};
use crate::{
    Constraint, EdgeId, Location, MachineBlock, MachineFunction, Register, RegisterSet, SpillSlot,
    VirtualRegister,
};

/// The most moves that are taken off an edge to run ahead of its branch.
const MOST_HOISTED: usize = 3;
const EVERY_UNIT: RegisterSet = RegisterSet(u64::MAX);

#[derive(Clone, Copy)]
struct Piece {
    value: VirtualRegister,
    from: Point,
    to: Point,
    register: Register,
}

#[derive(Clone, Copy, Default)]
struct Placing {
    /// The register of a value that was never split.
    whole: Option<Register>,
    pieces: Run,
    /// What its stores cost where they stand.
    store_cost: u64,
    is_stored_at_def: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Time {
    /// The instruction that it precedes; for an edge, the terminator.
    instruction: u32,
    edge: Option<EdgeId>,
}

#[derive(Clone, Copy)]
struct Transfer {
    time: Time,
    from: Location,
    to: Location,
    value: VirtualRegister,
    /// The value that this only puts into its own slot.
    stores: Option<VirtualRegister>,
}

#[derive(Default)]
pub(super) struct Resolver {
    placings: Vec<Placing>,
    pieces: Vec<Piece>,
    transfers: Vec<Transfer>,
    /// The first and last points of each group that needs a slot.
    spilled: Vec<(Point, Point, VirtualRegister)>,
}

impl Priority {
    pub(super) fn resolve(
        &mut self,
        function: &mut MachineFunction,
        moves: &mut ParallelMove,
        schedule: &mut Schedule,
    ) {
        self.record_registers(function);
        self.share_out_slots(function);
        self.resolver.transfers.clear();
        for value in function.values.keys() {
            self.resolver.join_pieces(function, &self.liveness, value);
        }
        self.resolver.pass_arguments(function, &self.liveness);
        self.resolver.choose_stores(function, &self.liveness);
        self.schedule_moves(function, moves, schedule);
    }

    fn record_registers(&mut self, function: &mut MachineFunction) {
        let Resolver { placings, pieces, .. } = &mut self.resolver;
        placings.clear();
        placings.resize(function.values.len(), Placing::default());
        pieces.clear();
        for bundle in self.bundles.all.values() {
            let Some(register) = bundle.register else { continue };
            for used in &self.bundles.uses[bundle.uses.indices()] {
                let operand = &mut function.operands[used.operand as usize];
                if !operand.constraint.is_met_by_move() {
                    operand.register = register;
                }
            }
            if matches!(bundle.stage, Stage::Whole | Stage::Region(0)) {
                self.groups
                    .members(bundle.group)
                    .for_each(|value| placings[value.index()].whole = Some(register));
            } else {
                let intervals = self.bundles.intervals[bundle.intervals.indices()].iter();
                pieces.extend(intervals.map(|at| Piece {
                    value: at.value,
                    from: at.from,
                    to: at.to,
                    register,
                }));
            }
        }
        pieces.sort_unstable_by_key(|piece| (piece.value, piece.from));
        let mut start = 0;
        for own in pieces.chunk_by(|first, second| first.value == second.value) {
            placings[own[0].value.index()].pieces = Run::new(start, start + own.len());
            start += own.len();
        }
    }

    /// Groups share a slot if one has ended before the other starts.
    fn share_out_slots(&mut self, function: &mut MachineFunction) {
        let Resolver { placings, spilled, .. } = &mut self.resolver;
        let needs_home =
            |value: &VirtualRegister| self.groups.of(*value) == *value && !function.values[*value].is_shared;
        for group in function.values.keys().filter(needs_home) {
            if let (None, intervals @ [first, ..]) =
                (placings[group.index()].whole, self.groups.intervals(&self.liveness, group))
            {
                spilled.push((first.from, intervals[intervals.len() - 1].to, group));
            }
        }
        spilled.sort_unstable();
        // For each size, the slots with the points at which they fall free.
        let mut slots: [BinaryHeap<Reverse<(Point, SpillSlot)>>; 5] = Default::default();
        for (from, to, group) in spilled.drain(..) {
            let bytes = function.spill_bytes(group);
            let slots = &mut slots[bytes.ilog2() as usize];
            // A store may come one point early, ahead of the instruction that last uses the register.
            let free =
                slots.peek().is_some_and(|Reverse((end, _))| *end < from).then(|| slots.pop()).flatten();
            let slot = free.map_or_else(|| function.frame.new_spill_slot(bytes), |Reverse((_, slot))| slot);
            slots.push(Reverse((to, slot)));
            self.groups.members(group).for_each(|value| function.values[value].home = Home::Slot(slot));
        }
    }

    fn schedule_moves(
        &mut self,
        function: &mut MachineFunction,
        moves: &mut ParallelMove,
        schedule: &mut Schedule,
    ) {
        let mut transfers = core::mem::take(&mut self.resolver.transfers);
        transfers.sort_by_key(|transfer| transfer.time);
        let mut batches = transfers.chunk_by(|first, second| first.time == second.time).peekable();
        let add_all = |moves: &mut ParallelMove, batch: &[Transfer]| {
            batch.iter().for_each(|transfer| moves.add(transfer.from, transfer.to, transfer.value));
        };
        for index in 0..function.instructions.len() as u32 {
            let first_move = function.moves.len();
            batches
                .next_if(|batch| batch[0].time == Time { instruction: index, edge: None })
                .into_iter()
                .for_each(|batch| add_all(moves, batch));
            self.resolver.add_operand_moves(function, &self.liveness, index, moves);
            moves.flush(function, || self.occupancy.taken_between(2 * index - 1, 2 * index + 1, EVERY_UNIT));
            schedule.before.push(Run::new(first_move, function.moves.len()));
            let mut may_hoist = true;
            while let Some(batch) = batches.next_if(|batch| batch[0].time.instruction == index) {
                let Some(edge) = batch[0].time.edge else { continue };
                add_all(moves, batch);
                let is_hoisted =
                    core::mem::take(&mut may_hoist) && self.can_hoist(function, edge, index, moves);
                let (first_move, (top, _)) =
                    (function.moves.len(), points_of(function, function.edges[edge].to));
                let taken_at = |point: Point| self.occupancy.taken_between(point, point + 1, EVERY_UNIT);
                moves.flush(function, || taken_at(2 * index) | taken_at(2 * index + 1) | taken_at(top));
                match is_hoisted {
                    true => schedule.before[index as usize].end = function.moves.len() as u32,
                    false => schedule.along[edge] = Run::new(first_move, function.moves.len()),
                }
            }
        }
        self.resolver.transfers = transfers;
    }

    /// Whether the pending moves of an edge that would need a block of its own are better made before its
    /// branch: they are few, the edge is not rare, and they only fill registers that hold nothing there.
    fn can_hoist(&self, function: &MachineFunction, edge: EdgeId, branch: u32, moves: &ParallelMove) -> bool {
        let (from, to) = (function.edges[edge].from, function.edges[edge].to);
        let is_critical = function.blocks[from].edges.count() > 1 && function.incoming(to).len() > 1;
        let frequency = u64::from(self.liveness.edge_frequency(function, edge));
        let taken = self.occupancy.taken_between(2 * branch, 2 * branch + 2, EVERY_UNIT);
        is_critical
            && frequency * 4 >= u64::from(self.liveness.frequency(function, from))
            && moves.pending().len() <= MOST_HOISTED
            && moves.pending().iter().all(|step| match step.to {
                Location::Register(register) => !function.class(step.value).units_of(register).meets(taken),
                _ => false,
            })
    }
}

impl Resolver {
    fn location(
        &self,
        function: &MachineFunction,
        liveness: &Liveness,
        value: VirtualRegister,
        point: Point,
    ) -> Location {
        let (life, placing) = (&liveness.lives[value.index()], &self.placings[value.index()]);
        let in_piece = || {
            let pieces = &self.pieces[placing.pieces.indices()];
            let piece = pieces.get(pieces.partition_point(|piece| piece.to <= point))?;
            (piece.from <= point).then_some(piece.register)
        };
        let register = life.born_in.filter(|_| point + 1 == life.start).or(placing.whole).or_else(in_piece);
        register.map_or_else(|| function.home(value), Location::Register)
    }

    fn transfer(&mut self, time: Time, from: Location, to: Location, value: VirtualRegister) {
        if from != to {
            let stores = matches!(to, Location::Memory(_)).then_some(value);
            self.transfers.push(Transfer { time, from, to, value, stores });
        }
    }

    /// Adds the moves into and out of each register that holds `value`.
    fn join_pieces(&mut self, function: &MachineFunction, liveness: &Liveness, value: VirtualRegister) {
        let life = liveness.lives[value.index()];
        let before = |point: Point| Time { instruction: point / 2, edge: None };
        if let Some(register) = life.born_in.filter(|_| liveness.is_live_at(value, life.start)) {
            let to = self.location(function, liveness, value, life.start);
            self.transfer(before(life.start), Location::Register(register), to, value);
        }
        // The block in which memory was last seen to hold the value.
        let mut stored_in = None;
        for index in self.placings[value.index()].pieces.indices() {
            let piece = self.pieces[index];
            let (first, last) = (liveness.block_at(piece.from), liveness.block_at(piece.to - 1));
            if piece.from != life.start && piece.from != points_of(function, first).0 {
                let from = self.location(function, liveness, value, piece.from - 1);
                stored_in = if matches!(from, Location::Memory(_)) { Some(first) } else { stored_in };
                self.transfer(before(piece.from), from, Location::Register(piece.register), value);
            }
            if piece.to != points_of(function, last).1
                && liveness.is_live_at(value, piece.to)
                && let to @ Location::Memory(_) = self.location(function, liveness, value, piece.to)
                && stored_in.replace(last) != Some(last)
            {
                let from = self.location(function, liveness, value, (piece.to & !1) - 1);
                self.transfer(before(piece.to), from, to, value);
            }
            for block in (first.index()..=last.index()).map(MachineBlock::new) {
                self.join_at_borders(function, liveness, piece, block, stored_in == Some(block));
            }
        }
    }

    /// Adds the moves into a piece at the top of `block`, and from it to memory at the bottom.
    fn join_at_borders(
        &mut self,
        function: &MachineFunction,
        liveness: &Liveness,
        piece: Piece,
        block: MachineBlock,
        is_stored: bool,
    ) {
        let (value, here, (top, bottom)) =
            (piece.value, Location::Register(piece.register), points_of(function, block));
        let start = liveness.lives[value.index()].start;
        if piece.from <= top && top != start {
            for &edge in function.incoming(block) {
                let time = Time::along(function, edge);
                self.transfer(
                    time,
                    self.location(function, liveness, value, 2 * time.instruction + 1),
                    here,
                    value,
                );
            }
        }
        if piece.to >= bottom && !is_stored {
            for edge in function.outgoing(block) {
                let (arrival, _) = points_of(function, function.edges[edge].to);
                if arrival != start
                    && liveness.is_live_at(value, arrival)
                    && let to @ Location::Memory(_) = self.location(function, liveness, value, arrival)
                {
                    self.transfer(Time::along(function, edge), here, to, value);
                }
            }
        }
    }

    fn pass_arguments(&mut self, function: &MachineFunction, liveness: &Liveness) {
        for (edge, data) in &function.edges {
            for (parameter, argument) in function.bindings(edge) {
                let time = Time::along(function, edge);
                let from = self.location(function, liveness, argument, 2 * time.instruction + 1);
                let to = self.location(function, liveness, parameter, points_of(function, data.to).0);
                let shares_slot = matches!((to, function.values[argument].home), (Location::Memory(slot), Home::Slot(own)) if slot == own);
                if from != to {
                    self.transfers.push(Transfer {
                        time,
                        from,
                        to,
                        value: parameter,
                        stores: shares_slot.then_some(argument),
                    });
                }
            }
        }
    }

    fn choose_stores(&mut self, function: &MachineFunction, liveness: &Liveness) {
        for transfer in &self.transfers {
            let Some(value) = transfer.stores else { continue };
            self.placings[value.index()].store_cost += u64::from(match transfer.time.edge {
                Some(edge) => liveness.edge_frequency(function, edge),
                None => liveness.frequency(function, liveness.block_at(2 * transfer.time.instruction)),
            });
        }
        let listed = self.transfers.len();
        for index in 0..listed {
            let Some(value) = self.transfers[index].stores else { continue };
            let (placing, made) =
                (self.placings[value.index()], 2 * liveness.lives[value.index()].defined_at + 1);
            let (from, to) = (self.location(function, liveness, value, made), function.home(value));
            let cost = if from == to { 0 } else { liveness.frequency(function, liveness.block_at(made)) };
            // Frequencies are rounded, and one store is less code than several.
            if !placing.is_stored_at_def && u64::from(cost - cost / 8) <= placing.store_cost {
                self.placings[value.index()].is_stored_at_def = true;
                let time = Time { instruction: made / 2 + 1, edge: None };
                self.transfers.extend((from != to).then_some(Transfer {
                    time,
                    from,
                    to,
                    value,
                    stores: None,
                }));
            }
        }
        self.transfers.retain(|transfer| {
            transfer.stores.is_none_or(|value| !self.placings[value.index()].is_stored_at_def)
        });
    }

    #[inline]
    fn add_operand_moves(
        &self,
        function: &MachineFunction,
        liveness: &Liveness,
        index: u32,
        moves: &mut ParallelMove,
    ) {
        let operands = &function.operands[function.instructions[index as usize].operands()];
        for operand in operands.iter().filter(|operand| !operand.role.is_def()) {
            let target = match operand.constraint {
                Constraint::Fixed(_) => operand,
                Constraint::Tied(result) => &operands[usize::from(result)],
                _ => continue,
            };
            let from = self.location(function, liveness, operand.value, 2 * index - 1);
            moves.add(from, function.location(target), operand.value);
        }
    }
}

impl Time {
    fn along(function: &MachineFunction, edge: EdgeId) -> Self {
        Self {
            instruction: function.blocks[function.edges[edge].from].instructions.end - 1,
            edge: Some(edge),
        }
    }
}
