//! Words that are put together from bytes: those of another word in reverse, or neighbours in memory.

use embcc_base::ByteOrder;
use embcc_ir::{Access, Align, BinaryOp, Extension, Inst, Type, UnaryOp, Value};

use super::{Mode, Simplifier};

/// How many operations are looked at for one word.
const OPERATION_LIMIT: u32 = 48;
/// How far back the loads of its bytes may be.
const DISTANCE_LIMIT: usize = 64;

/// For each byte from the lowest up, which byte of which value it is; none if it is zero.
type Bytes = [Option<(Value, u8)>; 8];

impl Simplifier<'_> {
    /// A swap or a load that stands for `left | right`.
    pub(super) fn gather_bytes(&mut self, ty: Type, operands: [Value; 2]) -> Option<Value> {
        let possible = self.possible(operands[0]) | self.possible(operands[1]);
        let whole = Type::integer(u64::from(64 - possible.leading_zeros()) / 8)
            .filter(|whole| (Type::I16..=self.function.pointer).contains(whole))?;
        let machine = self.unit.options.machine;
        if !machine.has_byte_swap && !machine.has_unaligned_access {
            return None;
        }
        let bytes = self.joined_bytes(operands, &mut { OPERATION_LIMIT })?;
        let (bytes, above) = bytes.split_at(whole.bytes() as usize);
        let (first, _) = bytes[0].filter(|_| above.iter().all(Option::is_none))?;
        let (word, is_reversed) =
            if bytes.iter().rev().zip(0..).all(|(byte, index)| *byte == Some((first, index))) {
                (machine.has_byte_swap.then(|| self.resize(first, whole, Extension::Zero))?, true)
            } else {
                (self.mode == Mode::Strength).then(|| self.load_together(whole, bytes))??
            };
        let word = if is_reversed { self.unary(UnaryOp::SwapBytes, whole, word) } else { word };
        Some(self.resize(word, ty, Extension::Zero))
    }

    /// One load of all the bytes, and whether it has them in reverse.
    fn load_together(&mut self, ty: Type, bytes: &[Option<(Value, u8)>]) -> Option<(Value, bool)> {
        let (machine, is_little) =
            (self.unit.options.machine, self.unit.module.byte_order == ByteOrder::Little);
        let place_of = |byte: &Option<(Value, u8)>| {
            let (load, index) = (*byte)?;
            let Inst::Load { address, offset, access } = self.inst(load) else { return None };
            let within =
                if is_little { index.into() } else { self.function.ty(load).bytes() - 1 - u32::from(index) };
            access.is_plain().then_some((address, i64::from(offset) + i64::from(within)))
        };
        let ((address, first), (_, second)) = (place_of(&bytes[0])?, place_of(&bytes[1])?);
        let direction = second - first;
        let is_reversed = (direction == 1) != is_little;
        let is_run = direction.abs() == 1
            && bytes
                .iter()
                .zip(0..)
                .all(|(byte, index)| place_of(byte) == Some((address, first + direction * index)));
        let earlier = core::iter::successors(self.function.previous(self.place), |value| {
            self.function.previous(*value)
        });
        let undisturbed =
            earlier.take(DISTANCE_LIMIT).take_while(|value| !self.function.has_side_effects(*value));
        let is_near = |&(load, _): &(Value, u8)| undisturbed.clone().any(|value| value == load);
        if !is_run
            || !machine.has_unaligned_access
            || is_reversed && !machine.has_byte_swap
            || !bytes.iter().flatten().all(is_near)
        {
            return None;
        }
        let offset = i32::try_from(first.min(first + direction * (bytes.len() as i64 - 1))).ok()?;
        let load = Inst::Load { address, offset, access: Access::plain(Align::BYTE) };
        Some((self.function.add_before(load, ty, self.place), is_reversed))
    }

    fn joined_bytes(&self, [left, right]: [Value; 2], fuel: &mut u32) -> Option<Bytes> {
        let (left, right) = (self.bytes_of(left, fuel)?, self.bytes_of(right, fuel)?);
        let are_apart = left.iter().zip(&right).all(|(left, right)| left.is_none() || right.is_none());
        are_apart.then(|| core::array::from_fn(|index| left[index].or(right[index])))
    }

    fn bytes_of(&self, value: Value, fuel: &mut u32) -> Option<Bytes> {
        *fuel = fuel.checked_sub(1)?;
        let size = self.function.ty(value).bytes() as usize;
        let (source, pick): (Bytes, &dyn Fn(usize) -> usize) = match self.inst(value) {
            Inst::Binary(BinaryOp::Or, operands) if let Some(bytes) = self.joined_bytes(operands, fuel) => {
                return Some(bytes);
            }
            Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::Truncate, operand)
                if self.function.ty(operand) <= Type::I64 =>
            {
                (self.bytes_of(operand, fuel)?, &|index| index)
            }
            Inst::Unary(UnaryOp::SwapBytes, operand) => {
                (self.bytes_of(operand, fuel)?, &|index| size - 1 - index)
            }
            Inst::Binary(op, [operand, right]) if let Some(constant) = self.function.as_integer(right) => {
                let (mask, count) = (constant.to_le_bytes(), constant as usize / 8);
                let is_by_bytes = constant % 8 == 0 && (0..8 * size as i64).contains(&constant);
                let pick = |index: usize| match op {
                    BinaryOp::And if mask[index] == 0xff => Some(index),
                    BinaryOp::And if mask[index] == 0 => Some(usize::MAX),
                    BinaryOp::ShiftLeft if is_by_bytes => Some(index.wrapping_sub(count)),
                    BinaryOp::UnsignedShiftRight if is_by_bytes => Some(index + count),
                    _ => None,
                };
                if !(0..size).all(|index| pick(index).is_some()) {
                    return Some(self.own_bytes(value));
                }
                return Some(picked(self.bytes_of(operand, fuel)?, size, |index| {
                    pick(index).unwrap_or(index)
                }));
            }
            _ => return Some(self.own_bytes(value)),
        };
        Some(picked(source, size, pick))
    }

    fn own_bytes(&self, value: Value) -> Bytes {
        let possible = self.possible(value).to_le_bytes();
        core::array::from_fn(|index| (possible[index] != 0).then_some((value, index as u8)))
    }
}

/// `size` bytes, each from the place in `source` that `pick` gives. Those from beyond it are zero.
fn picked(source: Bytes, size: usize, pick: impl Fn(usize) -> usize) -> Bytes {
    core::array::from_fn(|index| *source.get(pick(Some(index).filter(|index| *index < size)?))?)
}
