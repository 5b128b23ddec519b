//! The patterns of selection that do not depend on an instruction set: folding, common operands and the frame.

use alloc::format;

use embcc_ir::{BinaryOp, FrameArea, Function, Inst, Slot, SymbolId, Type, Value};

use crate::{Constraint, Machine, Role, Selector, VirtualRegister};

/// How many frames `__builtin_frame_address` and `__builtin_return_address` may walk.
const DEEPEST_FRAME: u32 = 1000;

/// An address that needs no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// That of a slot.
    Slot(Slot),
    /// That of a part of the function's own frame.
    Frame(FrameArea),
    /// That of a symbol.
    Symbol(SymbolId),
    /// That of the jump table of this number.
    Table(u32),
}

impl Anchor {
    /// `value` as an anchor and an offset, if that is less than `reach` in size.
    #[inline]
    pub fn of(function: &Function, value: Value, reach: u32) -> Option<(Self, i32)> {
        let (base, offset) = match *function.inst(value) {
            Inst::Binary(BinaryOp::Add, [base, offset]) => (base, function.as_integer(offset)?),
            _ => (value, 0),
        };
        let anchor = match *function.inst(base) {
            Inst::SlotAddress(slot) => Self::Slot(slot),
            Inst::SymbolAddress(symbol) => Self::Symbol(symbol),
            Inst::FrameAddress(FrameArea::FramePointer(1..)) => return None,
            Inst::FrameAddress(area) => Self::Frame(area),
            _ => return None,
        };
        (offset.unsigned_abs() < reach.into()).then_some((anchor, offset as i32))
    }
}

impl<M: Machine> Selector<'_, M> {
    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    /// The instruction of `value`, if it can be folded into its only user.
    #[inline]
    pub fn foldable(&self, value: Value) -> Option<Inst> {
        (self.has_one_use(value) && self.is_local(value)).then(|| *self.function.inst(value))
    }

    /// The operands of `value`, if it is this operation and can be folded.
    #[inline]
    pub fn folded(&self, op: BinaryOp, value: Value) -> Option<[Value; 2]> {
        match self.foldable(value)? {
            Inst::Binary(own, operands) if own == op => Some(operands),
            _ => None,
        }
    }

    /// Adds an operand that may be in any register of its class, and gives its index.
    #[inline]
    pub fn in_register(&mut self, register: VirtualRegister, role: Role) -> u8 {
        self.operand(register, role, Constraint::Register)
    }

    /// Adds a result that starts as a copy of `source`, and gives its index.
    #[inline]
    pub fn in_place_of(&mut self, result: VirtualRegister, source: VirtualRegister) -> u8 {
        let index = self.in_register(result, Role::EarlyDef);
        self.operand(source, Role::Use, Constraint::Tied(index));
        index
    }

    /// Adds `value` as an operand that is read from a fixed register, and gives its index.
    #[inline]
    pub fn read_fixed(&mut self, value: Value, register: u8) -> u8 {
        let input = self.input(value);
        self.operand(input, Role::Use, Constraint::Fixed(register))
    }

    /// Adds `value` as a result that comes in a fixed register.
    #[inline]
    pub fn write_fixed(&mut self, value: Value, register: u8) {
        let result = self.output(value);
        self.operand(result, Role::Def, Constraint::Fixed(register));
    }

    /// Completes the instruction being built with one more op.
    #[inline]
    pub fn complete(&mut self, op: M::Op) {
        self.op(op);
        self.finish();
    }

    /// Whether that many frames may be walked. If not, the function is refused.
    pub fn may_walk_frames(&mut self, depth: u32) -> bool {
        if depth > DEEPEST_FRAME {
            self.refuse(format!("at most {DEEPEST_FRAME} frames can be walked"));
        }
        depth <= DEEPEST_FRAME
    }

    /// Refuses an instruction that legalization should have removed.
    #[cold]
    pub fn refuse_unknown(&mut self, value: Value) {
        self.refuse(format!("internal compiler error: cannot select {:?}", self.function.inst(value)));
    }
}
