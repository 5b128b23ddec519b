//! Copies and fills become a few loads and stores, or else calls; misaligned accesses are made in parts;
//! over-aligned slots get room to spare; expansions share their temporaries.

use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::EntityRef;
use embcc_base::ByteOrder;
use embcc_ir::{
    Access, Align, BinaryOp, Extension, FrameArea, Inst, Place, Scope, SignatureId, Slot, SlotData, Type,
    Value,
};

use super::Rewriter;
use super::runtime::Stem;

impl Rewriter<'_> {
    pub(super) fn copy_memory(&mut self, copy: Value, access: Access, operands: [Value; 3]) {
        self.builder.move_before(copy);
        self.build_copy(access, operands);
        self.builder.function.remove(copy);
    }

    fn build_copy(&mut self, access: Access, operands @ [destination, source, size]: [Value; 3]) {
        let is_program = access.is_to_program();
        let written = if is_program { Access::plain(access.align) } else { access };
        let Some(chunks) = self.chunks(size, access.align) else {
            self.call_runtime(
                if is_program { Stem::COPY_FROM_PROGRAM } else { Stem::COPY },
                &operands,
                Type::Void,
            );
            return;
        };
        for group in chunks.chunks(1 + usize::from(self.pairs_accesses)) {
            let mut loaded = [source; 2];
            for (chunk, &(offset, ty)) in loaded.iter_mut().zip(group) {
                *chunk = self.builder.load(ty, source, offset, access.at_offset(offset));
            }
            for (chunk, &(offset, _)) in loaded.into_iter().zip(group) {
                self.builder.store(destination, offset, chunk, written.at_offset(offset));
            }
        }
    }

    pub(super) fn fill_memory(&mut self, fill: Value, access: Access, [destination, byte, size]: [Value; 3]) {
        self.builder.move_before(fill);
        if let Some((byte, chunks)) = self.builder.function.as_bits(byte).zip(self.chunks(size, access.align))
        {
            for (offset, ty) in chunks {
                let chunk = self.builder.function.constant(ty, u128::from_le_bytes([byte as u8; 16]));
                self.builder.store(destination, offset, chunk, access.at_offset(offset));
            }
        } else {
            let byte = self.builder.resize(byte, self.int(), Extension::Zero);
            self.call_runtime(Stem::FILL, &[destination, byte, size], Type::Void);
        }
        self.builder.function.remove(fill);
    }

    /// The offsets and types that cover `size` bytes, if that is a constant and they are few enough.
    fn chunks(&self, size: Value, align: Align) -> Option<Vec<(i64, Type)>> {
        let most = match (self.options.for_size(), self.favours_bytes) {
            (true, true) => 2,
            (true, false) | (false, true) => 3,
            (false, false) => 8,
        };
        let size = self.builder.function.as_bits(size)? as u64;
        let (mut chunks, mut offset) = (Vec::new(), 0);
        while offset < size {
            if chunks.len() == most {
                return None;
            }
            let ty = (self.copy_type)(size - offset, align.at_offset(offset as i64));
            chunks.push((offset as i64, ty));
            offset += u64::from(ty.bytes());
        }
        Some(chunks)
    }

    pub(super) fn load_in_parts(&mut self, ty: Type, address: Value, offset: i64, access: Access) -> Value {
        if ty.is_float() {
            let bits = self.builder.load(ty.as_integer(), address, offset, access);
            return self.builder.reinterpret(bits, ty);
        }
        let mut bits = self.builder.integer(ty, 0);
        for (part, at, below) in self.parts(ty, access.align) {
            let part = self.builder.load(part, address, offset + at, access);
            bits = self.builder.insert_bytes(bits, part, below);
        }
        bits
    }

    pub(super) fn store_in_parts(&mut self, address: Value, offset: i64, stored: Value, access: Access) {
        let ty = self.builder.function.ty(stored);
        if ty.is_float() {
            let bits = self.builder.bits_of(stored);
            return self.builder.store(address, offset, bits, access);
        }
        for (part, at, below) in self.parts(ty, access.align) {
            let shifted = self.builder.binary_with(BinaryOp::UnsignedShiftRight, stored, (8 * below).into());
            let part = self.builder.resize(shifted, part, Extension::Zero);
            self.builder.store(address, offset + at, part, access);
        }
    }

    /// The aligned parts of an integer: each one's type, its offset, and how many bytes are less significant.
    fn parts(&self, ty: Type, align: Align) -> impl Iterator<Item = (Type, i64, u32)> + use<> {
        let (part, byte_order) = (Type::integer(align.bytes().into()).unwrap_or(ty), self.byte_order);
        (0..ty.bytes()).step_by(part.bytes() as usize).map(move |at| {
            (
                part,
                at.into(),
                if byte_order == ByteOrder::Little { at } else { ty.bytes() - part.bytes() - at },
            )
        })
    }

    /// Copies the arguments that are passed by copy, so that selection can ignore them. `memcpy` may write the
    /// first `lent` bytes of their area, so those are filled last, without it.
    pub(super) fn copy_arguments(&mut self, call: Value, signature: SignatureId, lent: u32) {
        self.builder.move_before(call);
        let (signature, pointer) =
            (self.builder.function.signatures[signature].clone(), self.builder.function.pointer);

        let mut heads = Vec::new();
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let (Some((size, align)), Place::Stack(offset)) = (parameter.copy, parameter.place) else {
                continue;
            };
            let source = self.builder.function.operands(call)[1 + index];
            let area = self.builder.push(Inst::FrameAddress(FrameArea::OutgoingArguments), pointer);
            let destination = self.builder.binary_with(BinaryOp::Add, area, offset.into());
            let (head, access) = (lent.saturating_sub(offset).min(size), Access::plain(align));
            self.copy_part(access, [destination, source], head..size);
            heads.extend((head > 0).then_some((access, [destination, source], head)));
        }
        for (access, ends, size) in heads {
            for start in (0..size).step_by(pointer.bytes() as usize) {
                self.copy_part(access, ends, start..size.min(start + pointer.bytes()));
            }
        }
    }

    fn copy_part(&mut self, access: Access, ends: [Value; 2], bytes: Range<u32>) {
        let [destination, source] =
            ends.map(|end| self.builder.binary_with(BinaryOp::Add, end, bytes.start.into()));
        let size = self.builder.integer(self.builder.function.pointer, (bytes.end - bytes.start).into());
        self.build_copy(access.at_offset(bytes.start.into()), [destination, source, size]);
    }

    /// Trades the slots that an expansion has added, from index `first` on, for those of the earlier ones, whose
    /// contents are dead. They belong to the outermost scope: the optimizer may have moved the instruction out
    /// of its own, to where a sibling's slots are in use.
    pub(super) fn share_temporaries(&mut self, first: usize) {
        for index in first..self.builder.function.slots.len() {
            let (function, slot) = (&mut *self.builder.function, Slot::new(index));
            let Some(&shared) = self.temporaries.get(index - first) else {
                function.slots[slot].scope = Scope::ROOT;
                self.temporaries.push(slot);
                continue;
            };
            let (needed, room) = (function.slots[slot], &mut function.slots[shared]);
            (room.size, room.align) = (room.size.max(needed.size), room.align.max(needed.align));
            let [own, shared] =
                [slot, shared].map(|slot| function.leaf(Inst::SlotAddress(slot), function.pointer));
            self.replace(own, shared);
        }
    }

    /// Gives each slot that is aligned more strictly than the stack a larger one, and finds its place in that
    /// at run time. So no frame needs realigning, nor a third pointer when its size varies too.
    pub(super) fn realign_slots(&mut self, stack_align: Align) {
        for slot in self.builder.function.slots.keys() {
            let data = self.builder.function.slots[slot];
            if data.align <= stack_align {
                continue;
            }
            let function = &mut *self.builder.function;
            let address = function.leaf(Inst::SlotAddress(slot), function.pointer);
            let size = data.size.saturating_add((data.align.bytes() - stack_align.bytes()).into());
            let room = function.slots.push(SlotData { size, align: stack_align, ..data });
            let room = function.leaf(Inst::SlotAddress(room), function.pointer);
            let body = function
                .insts(function.entry())
                .find(|value| !matches!(function.inst(*value), Inst::Parameter(_)));
            body.into_iter().for_each(|first| self.builder.move_before(first));
            let aligned = self.builder.align_up(room, data.align);
            self.replace(address, aligned);
        }
    }
}
