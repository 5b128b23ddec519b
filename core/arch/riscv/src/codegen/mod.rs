//! The RISC-V code generator: [`select`] chooses [`op`]s, and [`emit`] writes them once they have registers.
//!
//! On RV64 an `I32` is always sign-extended in its register. The bits above a narrower integer hold anything,
//! unless [`width`] knows better.

mod emit;
mod frame;
mod inline_asm;
mod listing;
mod moves;
mod op;
mod select;
mod sequences;
mod short_forms;
mod width;

use embcc_codegen::{
    Code, Emitter, Frame, Listed, Machine, Options, Outliner, Recipe, RegisterFile, RegisterSet, Selector,
    ShortForm,
};
use embcc_ir::{Abi, Align, AtomicOp, BinaryOp, Function, Inst, MachineTraits, Type, UnaryOp, Value};
use embcc_targets::riscv::Features;

use self::op::Op;
use self::width::Width;
use crate::{isa, registers};

/// The RISC-V back end for one processor and ABI.
#[derive(Clone, Copy, Debug)]
pub struct RiscV {
    pub(crate) features: Features,
    registers: &'static RegisterFile,
}

impl RiscV {
    /// The back end for a processor's [`Features`].
    pub fn new(features: u64) -> Self {
        let features = Features::from_bits_retain(features);
        Self { features, registers: registers::file(features) }
    }

    #[inline]
    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Whether the runtime saves registers. Unless the user says either way, it does where code `may_be_shared`.
    fn has_routines(&self, may_be_shared: bool) -> bool {
        let by_default = may_be_shared && !self.has(Features::NO_SAVE_RESTORE);
        (self.has(Features::SAVE_RESTORE) || by_default) && !self.has(Features::E_ABI)
    }

    /// The registers that a call may change.
    fn caller_saved(&self) -> RegisterSet {
        registers::present(self.features) & !self.registers.callee_saved
    }
}

impl Machine for RiscV {
    type Op = Op;

    fn abi(&self) -> &dyn Abi {
        self
    }

    fn assembler(&self) -> &'static dyn embcc_asm::Machine {
        &isa::Assembler
    }

    /// The routines that save registers are called through `t0`.
    fn can_delay_frame(&self) -> bool {
        !self.has(Features::SAVE_RESTORE)
    }

    fn traits(&self) -> MachineTraits {
        MachineTraits {
            registers: if self.has(Features::E_ABI) { 11 } else { 26 },
            offset_bits: 11,
            largest_index_shift: None,
            adds_offset_to_index: false,
            largest_address_step: 0,
            steps_with_any_type: false,
            selections_per_branch: 1,
            has_multiply_high: self.has(Features::M),
            has_byte_swap: false,
            has_unaligned_access: self.has(Features::UNALIGNED),
        }
    }

    fn registers(&self) -> &'static RegisterFile {
        self.registers
    }

    #[inline]
    fn class_of(&self, ty: Type) -> u8 {
        ty.is_float().into()
    }

    #[inline]
    fn word(&self) -> Type {
        registers::word(self.features)
    }

    fn copy_type(&self, bytes: u64, align: Align) -> Type {
        let limit = if self.has(Features::UNALIGNED) { u32::MAX } else { align.bytes() };
        Type::integer(1 << bytes.min(limit.min(self.word().bytes()).into()).ilog2()).unwrap_or(Type::I8)
    }

    fn code_align(&self, _options: &Options) -> u64 {
        if self.has(Features::C) { 2 } else { 4 }
    }

    fn stack_align(&self) -> u32 {
        self.features.stack_align()
    }

    #[inline]
    fn has_float(&self, ty: Type) -> bool {
        ty.bytes() <= self.features.float_bytes()
    }

    fn can_access(&self, _ty: Type, _align: Align) -> bool {
        self.has(Features::UNALIGNED)
    }

    #[inline]
    fn supports(&self, function: &Function, value: Value) -> bool {
        use {BinaryOp::*, UnaryOp::*};
        let (ty, word) = (function.ty(value), self.word());
        let is_whole = |ty: Type| ty == Type::I32 || ty == word;
        match *function.inst(value) {
            Inst::Unary(CountLeadingZeros | CountTrailingZeros | CountOnes, _) => false,
            Inst::Unary(SwapBytes, _) | Inst::Binary(RotateLeft, _) => false,
            Inst::Unary(SignedToFloat | UnsignedToFloat, integer) => is_whole(function.ty(integer)),
            Inst::Unary(FloatToSigned | FloatToUnsigned, _) => is_whole(ty),
            Inst::Unary(Reinterpret, _) => ty.bytes() <= word.bytes(),
            Inst::Binary(Multiply, _) => self.has(Features::M),
            Inst::Binary(SignedMultiplyHigh | UnsignedMultiplyHigh, _) => self.has(Features::M) && ty == word,
            Inst::Binary(op, _) if op.is_division() => self.has(Features::M) && is_whole(ty),
            // Without conditional moves, this shift would take sixty bytes.
            Inst::Binary(op, [_, count]) if op.is_shift() && ty == Type::I64 && ty > word => {
                function.as_integer(count).is_some()
            }
            Inst::AtomicUpdate(op, ..) => self.has(Features::A) && is_whole(ty) && op != AtomicOp::Nand,
            Inst::AtomicCompareExchange(..) => self.has(Features::A),
            _ => true,
        }
    }

    fn has_asm_pairs(&self) -> bool {
        true
    }

    #[inline]
    fn same_register(&self, function: &Function, value: Value) -> Option<Value> {
        let Inst::Unary(op, operand) = *function.inst(value) else { return None };
        let (from, width) = (function.ty(operand).bits(), || Width::of(function, operand));
        let is_same = match op {
            UnaryOp::Truncate => function.ty(value) < Type::I32 || width().signed <= 32,
            UnaryOp::ZeroExtend => width().unsigned <= from,
            UnaryOp::SignExtend => from == 32 || width().signed <= from,
            _ => false,
        };
        is_same.then_some(operand)
    }

    #[inline]
    fn recipe(&self, function: &Function, value: Value) -> Option<Recipe<Op>> {
        select::recipe(function, value)
    }

    #[inline]
    fn select(&self, selector: &mut Selector<'_, Self>, value: Value) {
        select::Selection(selector).instruction(value);
    }

    fn short_form(&self, ops: &[Op]) -> ShortForm {
        if self.has(Features::C) { short_forms::of(ops) } else { ShortForm::Indifferent }
    }

    fn destroyed_by_frame(&self, _frame: &Frame) -> RegisterSet {
        registers::DESTROYED_ON_THE_WAY
    }

    fn anchor_reach(&self) -> Option<u64> {
        Some(128)
    }

    /// A compressed form is not counted in full, since it needs the right registers too.
    fn access_bytes(&self, ty: Type, offset: i32) -> i32 {
        let size = ty.bytes() as i32;
        match offset {
            _ if size >= 4 && self.has(Features::C) && (0..32 * size).contains(&offset) => 3,
            -2048..2048 => 4,
            _ => 8,
        }
    }

    fn outliner(&self) -> Option<Outliner<Op>> {
        Some(Outliner::new(*self))
    }

    fn emit(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) {
        self.list_and_write(emitter, code);
    }
}
