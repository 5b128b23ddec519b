//! Turns the copies and fills of promotable slots into loads and stores that follow the slots' pieces.
//!
//! Bytes outside the pieces move in words, unless nothing can have written them or nothing can read them.

use alloc::vec::Vec;

use cranelift_entity::EntitySet;
use embcc_ir::{Function, Inst, Slot, Type, Value};
use smallvec::SmallVec;

use super::pieces::{Partition, slot_and_offset};
use crate::analysis::widest_integer;

/// How many loads and stores one copy may become.
const CHUNK_LIMIT: usize = 16;

type Chunks = SmallVec<[(u64, Type); CHUNK_LIMIT]>;

/// One end of a copy that is a promotable slot.
#[derive(Clone, Copy)]
struct End {
    slot: Slot,
    offset: u64,
    /// Whether only the bytes in its pieces matter.
    is_sparse: bool,
}

pub(super) fn split(function: &mut Function, partition: &Partition) -> bool {
    let is_candidate = |slot: Slot| !partition.slots[slot].is_pinned;
    let copies =
        partition.accesses.iter().filter(|access| access.ty == Type::Void && is_candidate(access.slot));
    let mut too_large = EntitySet::new();
    let mut plans = Vec::new();
    for copy in copies {
        match plan(function, partition, copy.inst, copy.size) {
            Some(chunks) => plans.push((copy, chunks)),
            None => _ = too_large.insert(copy.slot),
        }
    }
    plans.retain(|(copy, _)| !too_large.contains(copy.slot));
    for (copy, chunks) in &plans {
        // A copy between two slots is listed for each.
        if function.block_of(copy.inst).is_some() {
            expand(function, copy.inst, chunks);
        }
    }
    !plans.is_empty()
}

fn plan(function: &Function, partition: &Partition, copy: Value, size: u64) -> Option<Chunks> {
    let end = |index: usize| {
        let (slot, offset) = slot_and_offset(function, function.operands(copy)[index])?;
        let state = &partition.slots[slot];
        let is_sparse = if index == 0 { !state.is_copied_from } else { !state.is_copied_to };
        (!state.is_pinned).then_some(End { slot, offset: offset as u64, is_sparse })
    };
    let ends = [end(0), end(1)];
    i32::try_from(size).ok()?;
    let (mut chunks, mut position) = (Chunks::new(), 0);
    'bytes: while position < size {
        let (mut room, mut exact) = (size - position, None);
        for end in ends.iter().flatten() {
            let here = end.offset + position;
            match partition.piece_from(end.slot, here) {
                Some(piece) if piece.offset <= here => {
                    room = room.min(piece.end() - here);
                    exact = exact.or((piece.offset == here).then_some(piece.ty));
                }
                next if end.is_sparse => {
                    position = next.map_or(size, |piece| piece.offset - end.offset);
                    continue 'bytes;
                }
                next => room = next.map_or(room, |piece| room.min(piece.offset - here)),
            }
        }
        let word = u64::from(function.pointer.bytes());
        let aligned = 1 << (position | word).trailing_zeros();
        let ty =
            exact.filter(|ty| u64::from(ty.bytes()) <= room).unwrap_or(widest_integer(room.min(aligned)));
        if chunks.len() == CHUNK_LIMIT {
            return None;
        }
        chunks.push((position, ty));
        position += u64::from(ty.bytes());
    }
    Some(chunks)
}

fn expand(function: &mut Function, copy: Value, chunks: &Chunks) {
    let (Inst::MemoryCopy(access, [destination, source, _])
    | Inst::MemoryFill(access, [destination, source, _])) = *function.inst(copy)
    else {
        return;
    };
    for &(position, ty) in chunks {
        let (offset, access) = (position as i32, access.at_offset(position as i64));
        let value = match (function.inst(copy), function.as_bits(source)) {
            (Inst::MemoryFill(..), Some(byte)) => function.constant(ty, byte * (u128::MAX / 0xff)),
            _ => function.add_before(Inst::Load { address: source, offset, access }, ty, copy),
        };
        function.add_before(Inst::Store { operands: [destination, value], offset, access }, Type::Void, copy);
    }
    function.remove(copy);
}
