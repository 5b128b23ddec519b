//! Finds the accesses of each slot, and cuts the slot at every edge of a load or a store.

use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use embcc_base::define_id;
use embcc_ir::{
    BinaryOp, Block, Content, Function, Holder, HolderData, Inst, Note, Slot, Type, Value, Variable,
};

use crate::analysis::{Graph, Inspect, reset, widest_integer};

/// How many differently placed or typed accesses a slot may have.
const SHAPE_LIMIT: usize = 96;

define_id! {
    pub(super) struct PieceId, "piece"
}

/// Bytes of a slot that become one value.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) offset: u64,
    pub(super) ty: Type,
    variable: Option<Variable>,
    /// Set if a debugger is to follow it.
    holder: Option<Holder>,
}

impl Piece {
    pub(super) fn end(self) -> u64 {
        self.offset + u64::from(self.ty.bytes())
    }

    /// Says that the piece holds `value` from now on.
    pub(super) fn binding(self, value: Value) -> Option<Note> {
        Some(Note::Binding(self.holder?, Content::of(value, self.ty)))
    }

    /// Names `value` after the variable, if the piece is the whole of one.
    pub(super) fn give_name(self, function: &mut Function, value: Value) {
        if self.variable.is_some() && function.value_names[value].is_none() && !function.inst(value).is_leaf()
        {
            function.value_names[value] = self.variable.into();
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SlotAccess {
    pub(super) inst: Value,
    pub(super) block: Block,
    pub(super) slot: Slot,
    pub(super) offset: u64,
    pub(super) size: u64,
    /// `Void` for a copy or a fill.
    pub(super) ty: Type,
    pub(super) is_write: bool,
}

#[derive(Clone, Default)]
pub(super) struct SlotState {
    /// Whether it must stay in memory, whatever is done about its copies.
    pub(super) is_pinned: bool,
    pub(super) is_copied_from: bool,
    pub(super) is_copied_to: bool,
    pieces: Range<u32>,
    last_shape: Option<(u64, Type)>,
}

#[derive(Default)]
pub(super) struct Partition {
    /// In the preorder of the dominator tree.
    pub(super) accesses: Vec<SlotAccess>,
    pub(super) slots: SecondaryMap<Slot, SlotState>,
    pub(super) pieces: PrimaryMap<PieceId, Piece>,
    shapes: Vec<(Slot, u64, Type)>,
    cuts: Vec<u64>,
}

/// The slot that an address points into, and the offset.
#[inline]
pub(super) fn slot_and_offset(function: &Function, address: Value) -> Option<(Slot, i64)> {
    let (base, offset) = function.base_and_offset(address);
    if let Inst::SlotAddress(slot) = *function.inst(base) { Some((slot, offset)) } else { None }
}

impl Partition {
    pub(super) fn compute(&mut self, function: &Function, graph: &Graph) {
        self.accesses.clear();
        self.shapes.clear();
        self.pieces.clear();
        reset(&mut self.slots, function.slots.len());
        for &block in graph.dominators.preorder() {
            for user in function.insts(block) {
                for (index, operand) in function.operands(user).iter().enumerate() {
                    if let Some((slot, offset)) = slot_and_offset(function, *operand) {
                        self.slots[slot].is_pinned |=
                            self.note_use(function, block, user, index, slot, offset).is_none();
                    }
                }
            }
        }
        let mut shapes = core::mem::take(&mut self.shapes);
        shapes.retain(|(slot, ..)| !self.slots[*slot].is_pinned);
        shapes.sort_unstable();
        shapes.dedup();
        for shapes in shapes.chunk_by(|first, second| first.0 == second.0) {
            let (slot, first) = (shapes[0].0, self.pieces.len() as u32);
            if let [(_, offset, ty)] = *shapes {
                let variable = function.slots[slot]
                    .variable
                    .filter(|_| function.slots[slot].size <= ty.natural_align().bytes().into());
                self.pieces.push(Piece { offset, ty, variable, holder: None });
            } else {
                self.slots[slot].is_pinned = shapes.len() > SHAPE_LIMIT || !self.cut(shapes);
            }
            self.slots[slot].pieces = first..self.pieces.len() as u32;
        }
        self.shapes = shapes;
    }

    /// None if the use pins the slot.
    #[inline]
    fn note_use(
        &mut self,
        function: &Function,
        block: Block,
        inst: Value,
        index: usize,
        slot: Slot,
        base_offset: i64,
    ) -> Option<()> {
        let scalar = |ty: Type, offset: i32| (ty, i64::from(offset), ty.bytes().into());
        let (access, (ty, offset, size)) = match (*function.inst(inst), index) {
            (Inst::Binary(BinaryOp::Add, _), 0) => return slot_and_offset(function, inst).map(drop),
            (Inst::Load { offset, access, .. }, 0) => (access, scalar(function.ty(inst), offset)),
            (Inst::Store { operands: [_, value], offset, access }, 0) => {
                (access, scalar(function.ty(value), offset))
            }
            (Inst::MemoryCopy(access, [.., size]), 0 | 1) => {
                (access, (Type::Void, 0, function.as_integer(size)?))
            }
            (Inst::MemoryFill(access, [_, byte, size]), 0) => {
                (access, (Type::Void, 0, function.as_integer(byte).and(function.as_integer(size))?))
            }
            _ => return None,
        };
        let (offset, size) =
            (u64::try_from(base_offset.checked_add(offset)?).ok()?, u64::try_from(size).ok()?);
        if !access.is_plain() || offset + size > function.slots[slot].size {
            return None;
        }
        let is_write = index == 0 && function.ty(inst) == Type::Void;
        let state = &mut self.slots[slot];
        if ty == Type::Void {
            *(if is_write { &mut state.is_copied_to } else { &mut state.is_copied_from }) = true;
        } else if state.last_shape.replace((offset, ty)) != Some((offset, ty)) {
            self.shapes.push((slot, offset, ty));
        }
        self.accesses.push(SlotAccess { inst, block, slot, offset, size, ty, is_write });
        Some(())
    }

    /// Makes the pieces of a slot with several shapes; false if one cannot be put together from integers.
    fn cut(&mut self, shapes: &[(Slot, u64, Type)]) -> bool {
        let end = |offset: u64, ty: Type| offset + u64::from(ty.bytes());
        self.cuts.clear();
        self.cuts.extend(shapes.iter().flat_map(|&(_, offset, ty)| [offset, end(offset, ty)]));
        self.cuts.sort_unstable();
        self.cuts.dedup();
        for bounds in self.cuts.windows(2) {
            let (mut start, stop) = (bounds[0], bounds[1]);
            let covering =
                shapes.iter().filter(|(_, offset, ty)| *offset <= start && stop <= end(*offset, *ty));
            let Some(narrowest) = covering.clone().map(|(.., ty)| *ty).min_by_key(|ty| (ty.bytes(), *ty))
            else {
                continue;
            };
            let is_whole = u64::from(narrowest.bytes()) == stop - start;
            if covering.clone().any(|(.., ty)| *ty > Type::F64) && (!is_whole || covering.count() > 1) {
                return false;
            }
            while start < stop {
                let ty = if is_whole { narrowest } else { widest_integer(stop - start) };
                self.pieces.push(Piece { offset: start, ty, variable: None, holder: None });
                start = end(start, ty);
            }
        }
        true
    }

    /// Forgets the accesses of slots that stay in memory.
    pub(super) fn keep_promotable(&mut self) {
        self.accesses.retain(|access| {
            let state = &self.slots[access.slot];
            !(state.is_pinned || state.is_copied_from || state.is_copied_to)
        });
    }

    /// Gives the pieces of the variables that are promoted their holders.
    pub(super) fn add_holders(&mut self, function: &mut Function) {
        if function.variables.is_empty() {
            return;
        }
        for access in &self.accesses {
            let (slot, pieces) = (function.slots[access.slot], self.slots[access.slot].pieces.clone());
            // A slot that only carries a value across duplicated code has that value's name.
            let (Some(variable), Ok(variable_size)) = (slot.variable, u32::try_from(slot.size)) else {
                continue;
            };
            if core::mem::replace(&mut function.variables[variable].is_noted, true) {
                continue;
            }
            for id in pieces.map(PieceId::from_u32) {
                let (Piece { offset, ty, .. }, variable) = (self.pieces[id], variable.into());
                let data = HolderData { variable, offset: offset as u32, variable_size, ty };
                self.pieces[id].holder = Some(function.notes.holders.push(data));
            }
        }
    }

    /// The pieces of a slot that end after `offset`.
    #[inline]
    fn pieces_after(&self, slot: Slot, offset: u64) -> Range<usize> {
        let Range { start, end } = self.slots[slot].pieces;
        let pieces = &self.pieces.as_values_slice()[start as usize..end as usize];
        start as usize + pieces.partition_point(|piece| piece.end() <= offset)..end as usize
    }

    /// The piece that holds the byte at `offset`, or else the next one.
    pub(super) fn piece_from(&self, slot: Slot, offset: u64) -> Option<Piece> {
        self.pieces_after(slot, offset).next().map(|index| self.pieces[PieceId::new(index)])
    }

    /// The pieces that make up a load or a store.
    #[inline]
    pub(super) fn pieces_of(&self, access: &SlotAccess) -> impl Iterator<Item = PieceId> + use<> {
        let beyond = self.pieces_after(access.slot, access.offset + access.size).start;
        (self.pieces_after(access.slot, access.offset).start..beyond).map(PieceId::new)
    }
}
