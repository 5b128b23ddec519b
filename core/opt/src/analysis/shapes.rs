//! Small questions about instructions and blocks that many passes ask.

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_ir::{BinaryOp, Block, Function, Inst, Type, UnaryOp, Value};

/// How many additions of constants are looked through to find an address's base.
const OFFSET_DEPTH: usize = 8;

/// Gives the first `length` keys of a scratch table the default value.
#[inline]
pub(crate) fn reset<K: EntityRef, V: Clone>(table: &mut SecondaryMap<K, V>, length: usize) {
    table.clear();
    table.resize(length);
}

/// The widest integer of at most 64 bits that fits in `bytes`, which is not 0.
pub(crate) fn widest_integer(bytes: u64) -> Type {
    [Type::I8, Type::I16, Type::I32, Type::I64][bytes.min(8).ilog2() as usize]
}

/// More methods of [`Function`].
pub(crate) trait Inspect {
    /// The value that a phi takes from `from`; the value itself if it is no phi of `block`.
    fn on_edge(&self, value: Value, from: Block, block: Block) -> Value;

    /// An operation whose right operand is an integer constant.
    fn with_constant(&self, value: Value) -> Option<(BinaryOp, Value, i64)>;

    /// A value as a base and the constant that is added to it.
    fn base_and_offset(&self, value: Value) -> (Value, i64);

    /// Whether two instructions do the same but for their operands. For rare kinds the answer is no.
    fn are_alike(&self, first: Value, second: Value) -> bool;

    /// Roughly how many machine instructions it takes.
    fn cost(&self, value: Value) -> u32;

    /// Every instruction in a block, in no particular order.
    fn placed(&self) -> impl Iterator<Item = Value>;
}

impl Inspect for Function {
    #[inline]
    fn on_edge(&self, value: Value, from: Block, block: Block) -> Value {
        if self.block_of(value) != Some(block) {
            return value;
        }
        self.phi_inputs(value)
            .find(|(source, _)| *source == from)
            .map_or(value, |(_, input)| self.resolve(input))
    }

    #[inline]
    fn with_constant(&self, value: Value) -> Option<(BinaryOp, Value, i64)> {
        let Inst::Binary(op, [left, right]) = *self.inst(value) else { return None };
        Some((op, left, self.as_integer(right)?))
    }

    #[inline]
    fn base_and_offset(&self, value: Value) -> (Value, i64) {
        let (mut base, mut offset) = (self.resolve(value), 0i64);
        for _ in 0..OFFSET_DEPTH {
            let Some((BinaryOp::Add, inner, constant)) = self.with_constant(base) else { break };
            (base, offset) = (self.resolve(inner), offset.wrapping_add(constant));
        }
        (base, offset)
    }

    fn are_alike(&self, first: Value, second: Value) -> bool {
        let does_the_same = match (*self.inst(first), *self.inst(second)) {
            (Inst::Unary(one, _), Inst::Unary(other, _)) => one == other,
            (Inst::Binary(one, _), Inst::Binary(other, _)) => one == other,
            (Inst::Compare(one, _), Inst::Compare(other, _)) => one == other,
            (
                Inst::Load { offset, access, .. },
                Inst::Load { offset: other_offset, access: other_access, .. },
            )
            | (
                Inst::Store { offset, access, .. },
                Inst::Store { offset: other_offset, access: other_access, .. },
            ) => (offset, access) == (other_offset, other_access),
            (Inst::MemoryCopy(one, _), Inst::MemoryCopy(other, _))
            | (Inst::MemoryFill(one, _), Inst::MemoryFill(other, _)) => one == other,
            (
                Inst::Call { signature, effects, .. },
                Inst::Call { signature: other, effects: other_effects, .. },
            ) => {
                let signature = &self.signatures[signature];
                effects == other_effects
                    && signature.results.len() <= 1
                    && *signature == self.signatures[other]
            }
            (Inst::Select(_), Inst::Select(_)) | (Inst::Return(_), Inst::Return(_)) => true,
            (one, other) => one == other && matches!(one, Inst::Jump(_) | Inst::Unreachable),
        };
        let types = |value: Value| self.operands(value).iter().map(|operand| self.ty(*operand));
        does_the_same && self.ty(first) == self.ty(second) && types(first).eq(types(second))
    }

    fn cost(&self, value: Value) -> u32 {
        match *self.inst(value) {
            Inst::Parameter(_)
            | Inst::Phi { .. }
            | Inst::ExtraResult(..)
            | Inst::Unary(UnaryOp::Truncate, _) => 0,
            Inst::Jump(_) | Inst::Return(_) | Inst::Unreachable => 0,
            Inst::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend, operand) => {
                (!matches!(self.inst(operand), Inst::Load { .. })).into()
            }
            Inst::Call { .. } => self.operands(value).len() as u32 + 1,
            Inst::Switch(_, table) => 2 + self.jump_tables[table].cases.len() as u32,
            Inst::MemoryCopy(..) | Inst::MemoryFill(..) => 4,
            Inst::Asm(asm, _) | Inst::AsmGoto(asm, ..) => {
                self.asms[asm].template.split(|byte| matches!(byte, b'\n' | b';')).count() as u32
            }
            _ => 1,
        }
    }

    #[inline]
    fn placed(&self) -> impl Iterator<Item = Value> {
        self.values().filter(|value| self.block_of(*value).is_some())
    }
}
