//! The x86-64 code generator: [`select`] chooses [`op`]s, and [`emit`] writes them once they have registers.
//!
//! Code is for the small or the kernel model, so an address is a 32-bit constant, or a 32-bit distance if the code is
//! position-independent. Bits above a narrow integer's width hold anything, unless the instruction that made it is known to clear them.

mod emit;
mod emit_asm;
mod emit_symbols;
mod frame;
mod moves;
mod op;
mod select;

use embcc_codegen::{Code, Emitter, Machine, Options, Recipe, RegisterFile, Selector};
use embcc_ir::{Abi, Align, AtomicOp, BinaryOp, Function, Inst, MachineTraits, Type, UnaryOp, Value};
use embcc_targets::x86_64::Features;

use self::op::Op;
use crate::{CallingConvention, isa, registers};

/// The x86-64 back end.
#[derive(Clone, Copy, Debug)]
pub struct X86_64(pub(crate) Features);

impl X86_64 {
    /// The back end for a processor's features.
    pub fn new(features: u64) -> Self {
        Self(Features::from_bits_truncate(features))
    }
}

const STACK_ALIGN: u32 = 16;

/// The usual one.
#[inline]
fn convention(features: Features) -> CallingConvention {
    if features.contains(Features::WINDOWS) {
        CallingConvention::Microsoft
    } else if features.contains(Features::APPLE) {
        CallingConvention::Apple
    } else {
        CallingConvention::SystemV
    }
}

impl Machine for X86_64 {
    type Op = Op;

    fn abi(&self) -> &dyn Abi {
        match convention(self.0) {
            CallingConvention::SystemV => &CallingConvention::SystemV,
            CallingConvention::Apple => &CallingConvention::Apple,
            CallingConvention::Microsoft => &CallingConvention::Microsoft,
        }
    }

    /// Windows can only unwind a prologue that opens its function.
    fn can_delay_frame(&self) -> bool {
        !self.0.contains(Features::WINDOWS)
    }

    fn bytes_lent_to_callees(&self) -> u32 {
        if self.0.contains(Features::WINDOWS) { crate::abi::microsoft::HOME_BYTES } else { 0 }
    }

    fn counts_locals_downwards(&self, frame: &embcc_codegen::Frame) -> bool {
        frame.has_frame_pointer
    }

    fn has_interrupt_functions(&self) -> bool {
        false
    }

    fn assembler(&self) -> &'static dyn embcc_asm::Machine {
        &isa::Assembler
    }

    fn traits(&self) -> MachineTraits {
        MachineTraits {
            registers: 14,
            offset_bits: 31,
            largest_index_shift: Some(3),
            adds_offset_to_index: true,
            largest_address_step: 0,
            steps_with_any_type: false,
            selections_per_branch: 4,
            has_multiply_high: true,
            has_byte_swap: true,
            has_unaligned_access: true,
        }
    }

    fn registers(&self) -> &'static RegisterFile {
        convention(self.0).registers()
    }

    #[inline]
    fn class_of(&self, ty: Type) -> u8 {
        registers::class_of(ty)
    }

    fn word(&self) -> Type {
        Type::I64
    }

    fn copy_type(&self, bytes: u64, _align: Align) -> Type {
        let widest = if self.0.contains(Features::NO_SSE) { Type::I64 } else { Type::F128 };
        Type::integer(1 << bytes.ilog2()).filter(|_| bytes < 16).unwrap_or(widest)
    }

    fn code_align(&self, options: &Options) -> u64 {
        if options.optimizes() && !options.for_size() { 16 } else { 1 }
    }

    fn stack_align(&self) -> u32 {
        STACK_ALIGN
    }

    fn has_float(&self, _ty: Type) -> bool {
        true
    }

    fn forbids(&self, ty: Type) -> Option<&'static str> {
        match ty {
            Type::F80 if self.0.contains(Features::NO_X87) => {
                Some("'long double' needs the x87, which -mno-80387 forbids")
            }
            Type::F32 | Type::F64 | Type::F128 if self.0.contains(Features::NO_SSE) => {
                Some("floating point and passing vectors need SSE registers, which -mno-sse forbids")
            }
            _ => None,
        }
    }

    fn can_access(&self, _ty: Type, _align: Align) -> bool {
        true
    }

    #[inline]
    fn supports(&self, function: &Function, value: Value) -> bool {
        use BinaryOp::*;
        let is_whole_register = |value: Value| matches!(function.ty(value), Type::I32 | Type::I64);
        // An SSE register can carry binary128, but no instruction computes with it.
        let is_binary128 = |value: Value| function.ty(value) == Type::F128;
        match *function.inst(value) {
            Inst::Unary(_, operand) | Inst::Binary(_, [operand, _]) | Inst::Compare(_, [operand, _])
                if is_binary128(value) || is_binary128(operand) =>
            {
                false
            }
            Inst::Unary(UnaryOp::SignedToFloat, integer) => is_whole_register(integer),
            Inst::Unary(UnaryOp::FloatToSigned, _) => is_whole_register(value),
            Inst::Unary(UnaryOp::UnsignedToFloat | UnaryOp::FloatToUnsigned | UnaryOp::CountOnes, _) => false,
            Inst::Binary(SignedMultiplyHigh | UnsignedMultiplyHigh, _) => function.ty(value) == Type::I64,
            Inst::Binary(op, _) if op.is_division() => is_whole_register(value),
            Inst::AtomicUpdate(op, ..) => {
                matches!(op, AtomicOp::Exchange | AtomicOp::Add | AtomicOp::Subtract)
            }
            _ => true,
        }
    }

    #[inline]
    fn same_register(&self, function: &Function, value: Value) -> Option<Value> {
        match *function.inst(value) {
            Inst::Unary(UnaryOp::Truncate, operand) => Some(operand),
            Inst::Unary(UnaryOp::ZeroExtend, operand) => {
                clears_upper_bits(function, operand).then_some(operand)
            }
            _ => None,
        }
    }

    #[inline]
    fn recipe(&self, function: &Function, value: Value) -> Option<Recipe<Op>> {
        select::recipe(self.0, function, value)
    }

    #[inline]
    fn select(&self, selector: &mut Selector<'_, Self>, value: Value) {
        select::Selection(selector).instruction(value);
    }

    fn dwarf_thread_offset(&self) -> Option<embcc_asm::Modifier> {
        Some(crate::isa::modifier::DTPOFF)
    }

    fn dwarf_register(&self, unit: u8) -> u16 {
        crate::registers::dwarf_number(unit)
    }

    fn emit(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) {
        emit::function(self.0, emitter, code);
    }
}

/// Narrow loads and comparisons are widened with zeros, and every 32-bit operation clears the upper half.
#[inline]
fn clears_upper_bits(function: &Function, value: Value) -> bool {
    match function.inst(value) {
        Inst::Load { .. } | Inst::Compare(..) | Inst::Unary(UnaryOp::ZeroExtend, _) => true,
        Inst::Binary(..)
        | Inst::Select(_)
        | Inst::Unary(UnaryOp::SignExtend | UnaryOp::Negate | UnaryOp::Not, _) => {
            function.ty(value) == Type::I32
        }
        _ => false,
    }
}
