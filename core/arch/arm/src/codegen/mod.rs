//! The Thumb code generator: [`select`] chooses [`op`]s, and [`emit`] writes them once they have registers.
//!
//! One selector serves every M-profile processor, and asks the features what it may use. It aims at short
//! encodings first, since code is fetched from flash and the short form is never the slower one. Bits above
//! a narrow integer's width hold anything, unless [`known_bits`] says otherwise.

mod emit;
mod emit_asm;
mod frame;
mod known_bits;
mod listing;
mod moves;
mod op;
mod pairing;
mod runtime_names;
mod secure;
mod select;
mod short_forms;

use embcc_codegen::{
    Code, Emitter, Frame, Machine, Options, Outliner, Recipe, RegisterFile, RegisterSet, Selector, ShortForm,
};
use embcc_ir::{Abi, Align, BinaryOp, Function, Inst, MachineTraits, Type, UnaryOp, Value};
use embcc_targets::arm::Features;

use self::op::Op;
use crate::abi::Aapcs;
use crate::{isa, registers};

/// The back end for one M-profile processor.
#[derive(Clone, Copy, Debug)]
pub struct Thumb {
    features: Features,
    abi: Aapcs,
    runtime_abi: Aapcs,
}

const STACK_ALIGN: u32 = 8;

impl Thumb {
    /// The back end for a processor with these [`Features`].
    pub fn new(features: u64) -> Self {
        let features = Features::from_bits_truncate(features);
        Self { features, abi: Aapcs(features), runtime_abi: Aapcs(features - Features::HARD_FLOAT) }
    }

    #[inline]
    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }
}

impl Machine for Thumb {
    type Op = Op;

    fn abi(&self) -> &dyn Abi {
        &self.abi
    }

    fn runtime_abi(&self) -> &dyn Abi {
        &self.runtime_abi
    }

    fn assembler(&self) -> &'static dyn embcc_asm::Machine {
        &isa::Assembler
    }

    fn skips_missing_callees(&self) -> bool {
        true
    }

    fn saved_registers(&self) -> RegisterSet {
        registers::CALLEE_SAVED
    }

    /// Without Thumb-2, a far branch needs `lr`.
    fn can_delay_frame(&self) -> bool {
        self.has(Features::THUMB2)
    }

    fn traits(&self) -> MachineTraits {
        let has_thumb2 = self.has(Features::THUMB2);
        MachineTraits {
            registers: if has_thumb2 { 14 } else { 8 },
            offset_bits: if has_thumb2 { 12 } else { 7 },
            largest_index_shift: Some(if has_thumb2 { 3 } else { 0 }),
            adds_offset_to_index: false,
            largest_address_step: if has_thumb2 { 255 } else { 0 },
            steps_with_any_type: false,
            selections_per_branch: if has_thumb2 { 2 } else { 1 },
            has_multiply_high: has_thumb2,
            has_byte_swap: true,
            has_unaligned_access: self.has(Features::UNALIGNED),
        }
    }

    fn registers(&self) -> &'static RegisterFile {
        if self.has(Features::THUMB2) { &registers::THUMB2_FILE } else { &registers::THUMB1_FILE }
    }

    #[inline]
    fn class_of(&self, ty: Type) -> u8 {
        registers::class_of(ty)
    }

    fn word(&self) -> Type {
        Type::I32
    }

    fn copy_type(&self, bytes: u64, align: Align) -> Type {
        let widest = if self.has(Features::UNALIGNED) { 4 } else { align.bytes().min(4) };
        Type::integer(1 << bytes.min(widest.into()).ilog2()).unwrap_or(Type::I8)
    }

    fn code_align(&self, _options: &Options) -> u64 {
        2
    }

    fn stack_align(&self) -> u32 {
        STACK_ALIGN
    }

    #[inline]
    fn has_float(&self, ty: Type) -> bool {
        ty == Type::F32 && self.has(Features::SINGLE) || ty == Type::F64 && self.has(Features::DOUBLE)
    }

    fn can_access(&self, ty: Type, align: Align) -> bool {
        if ty.is_float() { align.bytes() >= 4 } else { self.has(Features::UNALIGNED) }
    }

    #[inline]
    fn supports(&self, function: &Function, value: Value) -> bool {
        use BinaryOp::*;
        use UnaryOp::*;
        let is_word = |value: Value| function.ty(value).bytes() == 4;
        let is_wide = function.ty(value).bytes() > 4;
        match *function.inst(value) {
            Inst::Unary(SignedToFloat | UnsignedToFloat, integer) => is_word(integer),
            Inst::Unary(FloatToSigned | FloatToUnsigned | Reinterpret, _) => is_word(value),
            Inst::Unary(CountLeadingZeros | CountTrailingZeros, bits) => {
                is_word(bits) && !is_wide && self.has(Features::THUMB2)
            }
            Inst::Unary(CountOnes, _) => false,
            Inst::Binary(Multiply, _) => !is_wide || self.has(Features::THUMB2),
            Inst::Binary(SignedMultiplyHigh | UnsignedMultiplyHigh, _) => {
                is_word(value) && self.has(Features::THUMB2)
            }
            Inst::Binary(RotateLeft, _) => is_word(value),
            Inst::Binary(op, [_, count]) if op.is_shift() => !is_wide || function.as_bits(count).is_some(),
            Inst::Binary(op, _) if op.is_division() => is_word(value) && self.has(Features::BASELINE),
            Inst::AtomicUpdate(..) | Inst::AtomicCompareExchange(..) => {
                !is_wide && self.has(Features::BASELINE)
            }
            _ => true,
        }
    }

    #[inline]
    fn same_register(&self, function: &Function, value: Value) -> Option<Value> {
        known_bits::same_register(function, value)
    }

    #[inline]
    fn recipe(&self, function: &Function, value: Value) -> Option<Recipe<Op>> {
        select::constant_of(function, value).map(select::recipe)
    }

    #[inline]
    fn select(&self, selector: &mut Selector<'_, Self>, value: Value) {
        select::Selection(selector).instruction(value);
    }

    fn has_asm_pairs(&self) -> bool {
        true
    }

    fn short_form(&self, ops: &[Op]) -> ShortForm {
        short_forms::of(ops)
    }

    /// A `pop` may step over locals by loading them into argument registers.
    fn destroyed_by_frame(&self, frame: &Frame) -> RegisterSet {
        if frame.local_bytes + frame.outgoing_bytes > 0 { RegisterSet(0xf) } else { RegisterSet::EMPTY }
    }

    fn anchor_reach(&self) -> Option<u64> {
        Some(128)
    }

    /// With Thumb-2 a short form is not counted in full, since it needs low registers too.
    fn access_bytes(&self, ty: Type, offset: i32) -> i32 {
        let size = ty.bytes() as i32;
        let is_short = offset % size == 0 && (0..32 * size).contains(&offset);
        match (self.has(Features::THUMB2), offset) {
            (_, -1020..=1020) if ty.is_float() => 4,
            _ if ty.is_float() => 8,
            (true, _) if is_short => 3,
            (true, -255..4096) => 4,
            (true, _) => 7,
            (false, _) if is_short => 2,
            (false, 0..256) => 4,
            (false, _) => 5,
        }
    }

    fn outliner(&self) -> Option<Outliner<Op>> {
        Some(Outliner::new(*self))
    }

    /// The way to an outlined routine destroys these if they are dead.
    fn changed_after_allocation(&self, options: &Options) -> RegisterSet {
        RegisterSet::of(if options.shares_code() {
            &[crate::registers::IP, crate::registers::LR]
        } else {
            &[]
        })
    }

    fn dwarf_register(&self, unit: u8) -> u16 {
        crate::registers::dwarf_number(unit)
    }

    fn emit(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) {
        emit::function(self.features, emitter, code);
    }
}
