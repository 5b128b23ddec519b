//! The AArch64 code generator: [`select`] chooses [`op`]s, and [`emit`] lists them once they have registers.
//!
//! An integer of up to 32 bits is computed in a `w` register. The bits above its type hold anything, unless
//! [`width`] knows better.

mod emit;
mod frame;
mod inline_asm;
mod listing;
mod moves;
mod op;
mod reach;
mod select;
mod sequences;
mod tidy;
mod width;

use embcc_codegen::{
    Code, Emitter, Frame, Listed, Machine, Options, Outliner, Recipe, RegisterFile, RegisterSet, Selector,
};
use embcc_ir::{Abi, Align, BinaryOp, Function, Inst, MachineTraits, Type, UnaryOp, Value};
use embcc_targets::aarch64::Features;

use self::op::Op;
use self::width::significant_bits;
use crate::{isa, registers};

const STACK_ALIGN: u32 = 16;

/// The AArch64 back end for one processor and ABI.
#[derive(Clone, Copy, Debug)]
pub struct AArch64 {
    pub(crate) features: Features,
}

impl AArch64 {
    /// The back end for a processor's [`Features`].
    pub fn new(features: u64) -> Self {
        Self { features: Features::from_bits_retain(features) }
    }

    #[inline]
    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    #[inline]
    fn has_float_registers(&self) -> bool {
        !self.has(Features::GENERAL_REGISTERS_ONLY)
    }

    #[inline]
    pub(crate) fn is_apple(&self) -> bool {
        self.has(Features::APPLE)
    }
}

impl Machine for AArch64 {
    type Op = Op;

    fn abi(&self) -> &dyn Abi {
        self
    }

    fn skips_missing_callees(&self) -> bool {
        !self.is_apple()
    }

    fn has_interrupt_functions(&self) -> bool {
        false
    }

    fn assembler(&self) -> &'static dyn embcc_asm::Machine {
        &isa::Assembler
    }

    fn traits(&self) -> MachineTraits {
        MachineTraits {
            registers: registers::INTEGERS.count(),
            offset_bits: 14,
            largest_index_shift: Some(3),
            adds_offset_to_index: false,
            largest_address_step: 255,
            steps_with_any_type: true,
            selections_per_branch: 4,
            has_multiply_high: true,
            has_byte_swap: true,
            has_unaligned_access: !self.has(Features::STRICT_ALIGN),
        }
    }

    fn registers(&self) -> &'static RegisterFile {
        &registers::FILE
    }

    #[inline]
    fn class_of(&self, ty: Type) -> u8 {
        u8::from(ty.is_float()) + u8::from(ty == Type::F128)
    }

    #[inline]
    fn word(&self) -> Type {
        Type::I64
    }

    fn copy_type(&self, bytes: u64, align: Align) -> Type {
        let bytes = if self.has(Features::STRICT_ALIGN) { bytes.min(align.bytes().into()) } else { bytes };
        match bytes {
            16.. if self.has_float_registers() => Type::F128,
            _ => Type::integer(1 << bytes.min(8).ilog2()).unwrap_or(Type::I8),
        }
    }

    fn pairs_accesses(&self) -> bool {
        true
    }

    fn code_align(&self, _options: &Options) -> u64 {
        4
    }

    fn stack_align(&self) -> u32 {
        STACK_ALIGN
    }

    #[inline]
    fn has_float(&self, ty: Type) -> bool {
        ty != Type::F80
    }

    fn forbids(&self, ty: Type) -> Option<&'static str> {
        (ty.is_float() && !self.has_float_registers())
            .then_some("floating point needs the registers that '-mgeneral-regs-only' or '+nofp' forbids")
    }

    fn can_access(&self, _ty: Type, _align: Align) -> bool {
        !self.has(Features::STRICT_ALIGN)
    }

    #[inline]
    fn supports(&self, function: &Function, value: Value) -> bool {
        use {BinaryOp::*, UnaryOp::*};
        let ty = function.ty(value);
        let is_whole = |ty: Type| matches!(ty, Type::I32 | Type::I64);
        match *function.inst(value) {
            // A vector register can carry binary128, but no instruction computes with it.
            Inst::Unary(_, operand) | Inst::Binary(_, [operand, _]) | Inst::Compare(_, [operand, _])
                if ty == Type::F128 || function.ty(operand) == Type::F128 =>
            {
                false
            }
            Inst::Unary(SignedToFloat | UnsignedToFloat, integer) => is_whole(function.ty(integer)),
            Inst::Unary(FloatToSigned | FloatToUnsigned, _) => is_whole(ty),
            Inst::Unary(CountOnes, _) => self.has_float_registers(),
            Inst::Binary(RotateLeft | SignedMultiplyHigh | UnsignedMultiplyHigh, _) => is_whole(ty),
            Inst::Binary(op, _) if op.is_division() => is_whole(ty),
            _ => true,
        }
    }

    fn has_asm_pairs(&self) -> bool {
        true
    }

    #[inline]
    fn same_register(&self, function: &Function, value: Value) -> Option<Value> {
        let Inst::Unary(op, operand) = *function.inst(value) else { return None };
        let is_same = match op {
            UnaryOp::Truncate => true,
            UnaryOp::ZeroExtend => significant_bits(function, operand) <= function.ty(operand).bits(),
            UnaryOp::SignExtend => significant_bits(function, operand) < function.ty(operand).bits(),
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

    fn destroyed_by_frame(&self, _frame: &Frame) -> RegisterSet {
        registers::DESTROYED_ON_THE_WAY
    }

    fn anchor_reach(&self) -> Option<u64> {
        Some(256)
    }

    fn outliner(&self) -> Option<Outliner<Op>> {
        Some(Outliner::new(*self))
    }

    fn dwarf_register(&self, unit: u8) -> u16 {
        registers::dwarf_number(unit)
    }

    fn emit(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) {
        self.list_and_write(emitter, code);
    }
}
