//! Loads, stores, copies and fills: constant offsets, constant data, and values that are already at hand.

use embcc_base::{ByteOrder, OptLevel};
use embcc_ir::{BinaryOp, Block, Data, Extension, Inst, Scope, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::control::Progress;
use super::{Mode, Simplifier};
use crate::analysis::{Inspect, Location, Query, Record, widest_integer};
use crate::edit::Edit;

/// A load is replaced by a phi only where at most this many paths meet.
const PATH_LIMIT: usize = 8;
/// How far above its block a load looks for a place where paths meet.
const CLIMB_LIMIT: usize = 6;
/// How far from the start of its block a load may be, to move into a predecessor.
const LEAD_LIMIT: usize = 48;

impl Simplifier<'_> {
    pub(super) fn pass_write(&mut self, value: Value) {
        if self.mode == Mode::Loads {
            self.scratch.memory.pass(value);
        }
    }

    /// Moves a constant from the address of a load or a store into its offset.
    fn fold_offset(&mut self, access: Value) {
        let Some((BinaryOp::Add, base, constant)) =
            self.function.with_constant(self.function.operands(access)[0])
        else {
            return;
        };
        if let Inst::Load { address, offset, .. } | Inst::Store { operands: [address, _], offset, .. } =
            self.function.inst_mut(access)
            && let Some(sum) = i32::try_from(constant).ok().and_then(|constant| constant.checked_add(*offset))
        {
            self.scratch.uses[*address] = self.scratch.uses[*address].saturating_sub(1);
            self.scratch.uses[base] += 1;
            (*address, *offset, self.has_changed) = (base, sum, true);
        }
    }

    fn locate(&self, address: Value, offset: i32, ty: Type) -> Location {
        self.scratch.memory.aliases.locate(self.function, self.unit, address, offset, ty.bytes().into())
    }

    fn content(&mut self, location: &Location) -> Option<Value> {
        let query = Query { function: self.function, graph: self.graph, unit: self.unit, location };
        self.scratch.memory.content(query, self.block)
    }

    pub(super) fn load(&mut self, load: Value) -> Option<Value> {
        self.fold_offset(load);
        let (Inst::Load { address, offset, access }, ty) = (self.inst(load), self.function.ty(load)) else {
            return None;
        };
        if self.function.has_side_effects(load) {
            self.pass_write(load);
            return None;
        } else if let Inst::SymbolAddress(symbol) = self.inst(address)
            && let Some(data) = self.unit.constant_data(symbol)
            && let Some(constant) = u64::try_from(offset).ok().and_then(|offset| self.read(data, offset, ty))
        {
            return Some(constant);
        } else if self.mode != Mode::Loads || !access.is_plain() {
            return None;
        }
        let location = self.locate(address, offset, ty);
        let content = self.content(&location);
        let known = content.and_then(|content| self.leading_part(content, ty));
        let record = self.scratch.memory.remember(self.graph, self.block, &location, known.unwrap_or(load));
        self.scratch.loads.extend(known.is_none().then_some(record));
        known
    }

    /// What a load of type `ty` finds at the address where `content` was stored.
    fn leading_part(&mut self, content: Value, ty: Type) -> Option<Value> {
        let from = self.function.ty(content);
        if from == ty {
            Some(content)
        } else if from.bits() == ty.bits() && ty.bits() <= 64 {
            Some(self.unary(UnaryOp::Reinterpret, ty, content))
        } else {
            let is_low_part =
                ty < from && from.is_integer() && self.unit.module.byte_order == ByteOrder::Little;
            is_low_part.then(|| self.unary(UnaryOp::Truncate, ty, content))
        }
    }

    fn read(&mut self, data: &Data, offset: u64, ty: Type) -> Option<Value> {
        let end = Some(offset + u64::from(ty.bytes())).filter(|end| *end <= data.size)?;
        let first = data
            .references
            .partition_point(|reference| reference.offset + u64::from(reference.size) <= offset);
        if let Some(reference) = data.references.get(first).filter(|reference| reference.offset < end) {
            let is_whole = reference.offset == offset
                && u32::from(reference.size) == ty.bytes()
                && ty == self.function.pointer;
            return (is_whole && reference.minus.is_none() && self.unit.has_plain_address(reference.symbol))
                .then(|| {
                    let address = self.function.leaf(Inst::SymbolAddress(reference.symbol), ty);
                    self.binary_with(BinaryOp::Add, address, reference.addend)
                });
        }
        let byte_at = |offset: u64| usize::try_from(offset).ok().and_then(|offset| data.bytes.get(offset));
        let bytes: SmallVec<[u8; 16]> =
            (offset..end).map(|offset| byte_at(offset).copied().unwrap_or(0)).collect();
        Some(self.function.constant(ty, self.unit.module.byte_order.read(&bytes)))
    }

    pub(super) fn store(&mut self, store: Value) {
        self.fold_offset(store);
        let Inst::Store { operands: [address, value], offset, access } = self.inst(store) else { return };
        let location = (self.mode == Mode::Loads && access.is_plain())
            .then(|| self.locate(address, offset, self.function.ty(value)));
        let content = location.and_then(|at| self.content(&at));
        if content == Some(value) && self.keeps_its_content(address)
            || access.is_plain() && self.inst(value) == Inst::Undefined
        {
            self.function.remove(store);
            self.has_changed = true;
        } else if let (true, Inst::Unary(UnaryOp::Reinterpret, source)) =
            (access.is_plain(), self.inst(value))
        {
            self.function.operands_mut(store)[1] = source;
            self.has_changed = true;
        }
        self.pass_write(store);
        if let Some(location) = location {
            self.scratch.memory.remember(self.graph, self.block, &location, value);
        }
    }

    /// Whether memory is surely not a slot of an inner scope, whose bytes others use once that has ended.
    fn keeps_its_content(&self, address: Value) -> bool {
        match self.inst(self.function.base_and_offset(address).0) {
            Inst::SlotAddress(slot) => self.function.slots[slot].scope == Scope::ROOT,
            base => {
                matches!(base, Inst::SymbolAddress(_) | Inst::Parameter(_)) || self.function.slots.is_empty()
            }
        }
    }

    /// One that is no larger than a register becomes a store.
    pub(super) fn copy_or_fill(&mut self, value: Value) {
        let (Inst::MemoryCopy(access, [address, source, size])
        | Inst::MemoryFill(access, [address, source, size])) = self.inst(value)
        else {
            return;
        };
        let (size, is_copy) = (
            self.function.as_bits(size).filter(|_| access.is_plain()),
            matches!(self.inst(value), Inst::MemoryCopy(..)),
        );
        if size == Some(0) || access.is_plain() && is_copy && address == source {
            self.function.remove(value);
            self.has_changed = true;
        } else if let Some(ty) =
            size.and_then(|size| Type::integer(size as u64)).filter(|ty| *ty <= self.function.pointer)
        {
            let stored = if is_copy {
                let load =
                    self.function.add_before(Inst::Load { address: source, offset: 0, access }, ty, value);
                self.load(load).unwrap_or(load)
            } else {
                let byte = self.resize(source, ty, Extension::Zero);
                self.binary_with(BinaryOp::Multiply, byte, (u64::MAX / 0xff) as i64)
            };
            *self.function.inst_mut(value) = Inst::Store { operands: [address, stored], offset: 0, access };
            self.has_changed = true;
            return self.store(value);
        } else if is_copy
            && let Some(size) = size
            && self.store_constants(value, size as u64).is_some()
        {
            return;
        }
        self.pass_write(value);
    }

    /// Replaces a short copy of constant data by stores. Each is a write that [`Mode::Loads`] would not know.
    fn store_constants(&mut self, copy: Value, size: u64) -> Option<()> {
        let Inst::MemoryCopy(access, [address, source, _]) = self.inst(copy) else { return None };
        let ((base, start), word) =
            (self.function.base_and_offset(source), u64::from(self.function.pointer.bytes()));
        let Inst::SymbolAddress(symbol) = self.inst(base) else { return None };
        let data =
            self.unit.constant_data(symbol).filter(|_| self.mode != Mode::Loads && size <= 2 * word)?;
        let (mut stores, mut position): (SmallVec<[(u64, Value); 4]>, _) = (SmallVec::new(), 0);
        while position < size {
            let ty = widest_integer(word.min(size - position));
            stores.push((position, self.read(data, u64::try_from(start).ok()? + position, ty)?));
            position += u64::from(ty.bytes());
        }
        for (position, value) in stores {
            let store = Inst::Store {
                operands: [address, value],
                offset: position as i32,
                access: access.at_offset(position as i64),
            };
            self.function.add_before(store, Type::Void, copy);
        }
        self.function.remove(copy);
        self.has_changed = true;
        Some(())
    }

    /// Replaces each remaining load by a phi if its value is at hand on every path to it. If it is on all
    /// but one, and that path is sure to reach the load, the load moves there.
    pub(super) fn merge_loads(&mut self) {
        let mut loads = core::mem::take(&mut self.scratch.loads);
        for record in loads.drain(..) {
            if let Some(phi) = self.merge_load(record) {
                self.replace(record.value, phi);
            }
        }
        self.scratch.loads = loads;
    }

    fn merge_load(&mut self, record: Record) -> Option<Value> {
        let (load, graph) = (record.value, self.graph);
        let (Inst::Load { address, offset, access }, ty) = (self.inst(load), self.function.ty(load)) else {
            return None;
        };
        let (address, home) = (self.function.resolve(address), self.function.block_of(load)?);
        let location = self.locate(address, offset, ty);
        let mut chain =
            core::iter::successors(Some(home), |block| graph.dominators.parent(*block)).take(CLIMB_LIMIT);
        let meeting = chain.find(|block| graph.only_predecessor(*block).is_none())?;
        let paths = graph.cfg.predecessors(meeting);
        let is_above = |block: Block| block != meeting && graph.dominators.dominates(block, meeting);
        let memory = &mut self.scratch.memory;
        let query = Query { function: self.function, graph, unit: self.unit, location: &location };
        if !(2..=PATH_LIMIT).contains(&paths.len())
            || !memory.is_shared(&location)
            || !self.function.block_of(address).is_none_or(is_above)
            || paths.iter().any(|from| self.scratch.progress[*from] != Progress::Live)
            || !memory.is_same_since(query, meeting, record)
        {
            return None;
        }
        let mut inputs: SmallVec<[(Block, Option<Value>); PATH_LIMIT]> = SmallVec::new();
        for &from in paths {
            let content = memory.content_at_end(query, from);
            inputs.push((from, content.filter(|content| self.function.ty(*content) == ty)));
        }
        let mut missing = inputs.iter().filter(|(_, content)| content.is_none()).map(|(from, _)| *from);
        if let Some(from) = missing.next() {
            let mut lead = self.function.insts(meeting).take(LEAD_LIMIT);
            let is_sure = matches!(self.inst(self.function.terminator(from)), Inst::Jump(_))
                && lead.find(|value| *value == load || self.may_stop(*value)) == Some(load);
            if missing.next().is_some() || !is_sure || self.unit.options.level != OptLevel::Speed {
                return None;
            }
        }
        let phi = self.function.add_phi(meeting, ty);
        for (from, content) in inputs {
            let reload = || {
                self.function.add_before(
                    Inst::Load { address, offset, access },
                    ty,
                    self.function.terminator(from),
                )
            };
            let input = content.unwrap_or_else(reload);
            self.function.add_phi_input(phi, from, input);
        }
        Some(phi)
    }

    /// Whether control may not get past an instruction, or the outside world may notice that it did.
    fn may_stop(&self, value: Value) -> bool {
        self.function.has_side_effects(value)
            && !matches!(self.inst(value), Inst::Store { access, .. } if access.is_plain())
    }
}
