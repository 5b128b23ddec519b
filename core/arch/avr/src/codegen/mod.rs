//! The AVR code generator: [`select`] chooses [`op`]s on whole integers, [`emit`] spells them out byte by byte
//! once they have registers, and [`finish`] drops the bytes that nothing needs and settles the branches.

mod emit;
mod finish;
mod inline_asm;
mod op;
mod select;
mod start_up;

use embcc_codegen::{
    Code, Emitter, Frame, Listed, Machine, Options, Outliner, Recipe, RegisterFile, RegisterSet, Selector,
};
use embcc_ir::{Abi, Align, BinaryOp, Function, Inst, MachineTraits, Type, UnaryOp, Value};
use embcc_targets::avr::Features;

use self::op::Op;
use crate::isa;
use crate::registers::{self, X, Z, run};

/// The AVR back end for one chip.
#[derive(Clone, Copy, Debug)]
pub struct Avr {
    features: Features,
}

impl Avr {
    /// The back end for a processor's [`Features`].
    pub fn new(features: u64) -> Self {
        Self { features: Features::from_bits_retain(features) }
    }

    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    fn return_address_bytes(&self) -> u32 {
        if self.has(Features::LARGE) { 3 } else { 2 }
    }
}

impl Machine for Avr {
    type Op = Op;

    fn abi(&self) -> &dyn Abi {
        self
    }

    fn assembler(&self) -> &'static dyn embcc_asm::Machine {
        if self.has(Features::LARGE) {
            &isa::Assembler { is_large: true }
        } else {
            &isa::Assembler { is_large: false }
        }
    }

    fn can_delay_frame(&self) -> bool {
        false
    }

    fn traits(&self) -> MachineTraits {
        MachineTraits { has_byte_swap: true, has_unaligned_access: true, ..MachineTraits::plain(12, 6) }
    }

    fn registers(&self) -> &'static RegisterFile {
        &registers::FILE
    }

    #[inline]
    fn class_of(&self, ty: Type) -> u8 {
        (ty.bytes() / 2).min(2) as u8
    }

    fn word(&self) -> Type {
        Type::I32
    }

    /// GNU's linker scripts know no others.
    fn function_lists(&self) -> [&'static str; 2] {
        [".ctors", ".dtors"]
    }

    fn start_up_requests(&self, module: &embcc_ir::Module) -> alloc::vec::Vec<&'static str> {
        start_up::requests(module)
    }

    fn favours_bytes(&self) -> bool {
        true
    }

    fn pushes_arguments(&self) -> bool {
        true
    }

    fn has_stack_offsets(&self) -> bool {
        false
    }

    fn copy_type(&self, bytes: u64, _align: Align) -> Type {
        Type::integer(1 << bytes.min(4).ilog2()).unwrap_or(Type::I8)
    }

    fn code_align(&self, _options: &Options) -> u64 {
        2
    }

    fn stack_align(&self) -> u32 {
        1
    }

    fn has_float(&self, _ty: Type) -> bool {
        false
    }

    fn can_access(&self, _ty: Type, _align: Align) -> bool {
        true
    }

    fn supports(&self, function: &Function, value: Value) -> bool {
        use {BinaryOp::*, UnaryOp::*};
        let fits = function.ty(value) <= Type::I32;
        match *function.inst(value) {
            Inst::Unary(CountLeadingZeros | CountTrailingZeros | CountOnes, _) => false,
            Inst::Binary(SignedMultiplyHigh | UnsignedMultiplyHigh, _) => false,
            Inst::Binary(RotateLeft, [_, count]) => {
                fits && function.as_integer(count).is_some_and(|it| it % 8 == 0)
            }
            Inst::Binary(op, [_, count]) if op.is_shift() => fits || function.as_bits(count).is_some(),
            Inst::Binary(op, _) if op == Multiply || op.is_division() => fits,
            Inst::AtomicUpdate(..) | Inst::AtomicCompareExchange(..) => false,
            _ => true,
        }
    }

    fn same_register(&self, _function: &Function, _value: Value) -> Option<Value> {
        None
    }

    #[inline]
    fn recipe(&self, function: &Function, value: Value) -> Option<Recipe<Op>> {
        select::recipe(function, value)
    }

    #[inline]
    fn select(&self, selector: &mut Selector<'_, Self>, value: Value) {
        select::Selection(selector).instruction(value);
    }

    /// The shared prologue takes its operands in X and Z, and any function may use Z for a constant.
    fn destroyed_by_frame(&self, _frame: &Frame) -> RegisterSet {
        run(Z, 2) | run(X, 2)
    }

    fn dwarf_arguments_offset(&self) -> u8 {
        1
    }

    fn access_bytes(&self, _ty: Type, offset: i32) -> i32 {
        if (0..63).contains(&offset) { 2 } else { 6 }
    }

    fn outliner(&self) -> Option<Outliner<Op>> {
        Some(Outliner::new(*self))
    }

    fn emit(&self, emitter: &mut Emitter<'_>, code: &Code<Op>) {
        self.list_and_write(emitter, code);
    }
}
