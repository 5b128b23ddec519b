//! Chooses Thumb instructions for the IR, greedily, folding constants, shifts, addresses and comparisons into
//! their users.

mod atomic;
mod bitwise;
mod calls;
mod carries;
mod choices;
mod conditions;
mod float;
mod inline_asm;
mod integer;
mod memory;
mod stack;

use embcc_codegen::{Recipe, Role, VirtualRegister};
use embcc_ir::{BinaryOp, Condition, FrameArea, Function, Inst, Parameter, Place, Type, Value};
use embcc_targets::arm::Features;

use super::Thumb;
use super::known_bits::word_of;
use super::op::{Anchor, Argument, Constant, Op, Step};
use crate::isa::{self, Flags, Mnemonic, Shift, is_modified_immediate};

embcc_codegen::define_selection!(Thumb);

/// The last source of an arithmetic instruction.
#[derive(Clone, Copy)]
enum Source {
    Register(VirtualRegister),
    Number(i32),
    Shifted(VirtualRegister, Shift, u8),
}

/// An address that needs no register.
#[inline]
fn fixed_address(function: &Function, value: Value) -> Option<Constant> {
    let (base, offset) = match *function.inst(value) {
        Inst::Binary(BinaryOp::Add, [base, offset]) => (base, function.as_integer(offset)? as i32),
        _ => (value, 0),
    };
    match *function.inst(base) {
        Inst::SymbolAddress(symbol) => Some(Constant::Symbol(symbol, offset)),
        Inst::SlotAddress(slot) => Some(Constant::Frame(Anchor::Slot(slot), offset)),
        Inst::FrameAddress(FrameArea::FramePointer(1..)) => Some(Constant::Bits((offset as u32).into())),
        Inst::FrameAddress(area) => Some(Constant::Frame(Anchor::Area(area), offset)),
        Inst::Parameter(index) => match function.signature.parameters[index as usize] {
            Parameter { place: Place::Stack(start), copy: Some(_), .. } => Some(Constant::Frame(
                Anchor::Area(FrameArea::IncomingArguments),
                offset.wrapping_add(start as i32),
            )),
            _ => None,
        },
        _ => None,
    }
}

/// How to make a value again, if that can be done anywhere in its function.
#[inline]
pub(super) fn constant_of(function: &Function, value: Value) -> Option<Constant> {
    match *function.inst(value) {
        Inst::Undefined => Some(Constant::Undefined),
        Inst::Integer(_) | Inst::Float(_) => Some(Constant::Bits(function.as_bits(value)? as u64)),
        Inst::Parameter(index) => match function.signature.parameters[index as usize] {
            Parameter { place: Place::Stack(offset), copy: None, .. } => Some(Constant::Argument(offset)),
            _ => fixed_address(function, value),
        },
        // The outgoing arguments move with the stack pointer.
        _ => fixed_address(function, value).filter(|address| {
            !matches!(address, Constant::Frame(Anchor::Area(FrameArea::OutgoingArguments), _))
        }),
    }
}

#[inline]
pub(super) fn recipe(constant: Constant) -> Recipe<Op> {
    let cost = match constant {
        Constant::Undefined | Constant::Bits(0..256) | Constant::Frame(..) => 0,
        _ => 2,
    };
    Recipe { op: Op::Constant(constant), is_storable: false, cost }
}

impl Selection<'_, '_> {
    fn compare_to_integer(&mut self, value: Value, condition: Condition, operands: [Value; 2]) {
        let test = self.comparison(condition, operands);
        self.test_to_integer(value, test);
    }

    fn jump_to_address(&mut self, target: Value) {
        let target = self.read_value(target);
        self.instruction_of(Mnemonic::Mov, [Argument::Exact(isa::Register::PC.into()), target]);
    }

    fn trap(&mut self) {
        self.instruction_of(Mnemonic::Udf, [Argument::number(255)]);
    }

    #[inline]
    fn has_thumb2(&self) -> bool {
        self.machine.features.contains(Features::THUMB2)
    }

    /// The operand and the constant of `value`, if it is this operation and can be folded.
    #[inline]
    fn folded_with(&self, op: BinaryOp, value: Value) -> Option<(Value, u32)> {
        self.folded(op, value).and_then(|[left, right]| Some((left, self.word(right)?)))
    }

    #[inline]
    fn word(&self, value: Value) -> Option<u32> {
        word_of(self.function, value)
    }

    /// Whether the logical instructions can hold this constant.
    #[inline]
    fn is_immediate(&self, word: u32) -> bool {
        self.has_thumb2() && is_modified_immediate(word)
    }

    /// A register that holds a number.
    fn number(&mut self, word: u32) -> VirtualRegister {
        self.constant(Type::I32, recipe(Constant::Bits(word.into())))
    }

    /// Adds an op that keeps the flags.
    #[inline]
    fn step<const COUNT: usize>(&mut self, mnemonic: Mnemonic, arguments: [Argument; COUNT]) {
        self.op(Op::Plain(Step::new(mnemonic, Flags::Keep, arguments)));
    }

    /// Adds an op that may set the flags.
    #[inline]
    fn short_step<const COUNT: usize>(&mut self, mnemonic: Mnemonic, arguments: [Argument; COUNT]) {
        self.op(Op::Plain(Step::new(mnemonic, Flags::Either, arguments)));
    }

    /// Adds an op that sets the flags.
    #[inline]
    fn setting_step<const COUNT: usize>(&mut self, mnemonic: Mnemonic, arguments: [Argument; COUNT]) {
        self.op(Op::Plain(Step::new(mnemonic, Flags::Set, arguments)));
    }

    /// Completes the instruction with one op that keeps the flags.
    #[inline]
    fn instruction_of<const COUNT: usize>(&mut self, mnemonic: Mnemonic, arguments: [Argument; COUNT]) {
        self.step(mnemonic, arguments);
        self.finish();
    }

    #[inline]
    fn read(&mut self, register: VirtualRegister) -> Argument {
        Argument::Operand(self.in_register(register, Role::Use))
    }

    /// A source that had best share the register of the first operand.
    #[inline]
    fn reuse(&mut self, register: VirtualRegister) -> Argument {
        Argument::Operand(self.in_register(register, Role::ReusableUse))
    }

    #[inline]
    fn read_value(&mut self, value: Value) -> Argument {
        let register = self.input(value);
        self.read(register)
    }

    #[inline]
    fn write(&mut self, register: VirtualRegister) -> Argument {
        Argument::Operand(self.in_register(register, Role::Def))
    }

    #[inline]
    fn write_value(&mut self, value: Value) -> Argument {
        let register = self.output(value);
        self.write(register)
    }

    /// A result that is written while sources are still to be read.
    #[inline]
    fn write_early(&mut self, register: VirtualRegister) -> Argument {
        Argument::Operand(self.in_register(register, Role::EarlyDef))
    }

    /// A result that starts as a copy of `source`.
    #[inline]
    fn overwrite(&mut self, result: VirtualRegister, source: VirtualRegister) -> Argument {
        Argument::Operand(self.in_place_of(result, source))
    }

    #[inline]
    fn new_word(&mut self) -> VirtualRegister {
        self.temporary(Type::I32)
    }

    /// The one or two arguments of a source.
    #[inline]
    fn read_source(&mut self, source: Source, role: Role) -> [Argument; 2] {
        match source {
            Source::Register(register) => {
                [Argument::Operand(self.in_register(register, role)), Argument::NONE]
            }
            Source::Number(number) => [Argument::number(number), Argument::NONE],
            Source::Shifted(register, shift, amount) => {
                [self.read(register), Argument::Exact(isa::Operand::Shift(shift, amount))]
            }
        }
    }

    /// `result = left mnemonic right`.
    fn compute(&mut self, mnemonic: Mnemonic, result: VirtualRegister, left: VirtualRegister, right: Source) {
        use Mnemonic::*;
        let is_register = matches!(right, Source::Register(_));
        let commutes = is_register && matches!(mnemonic, And | Orr | Eor | Mul);
        let overwrites = is_register && matches!(mnemonic, Bic | Lsl | Lsr | Asr | Ror);
        let [result, left] = if overwrites && !self.has_thumb2() {
            [self.overwrite(result, left); 2]
        } else {
            [self.write(result), if commutes || overwrites { self.reuse(left) } else { self.read(left) }]
        };
        let [right, shift] = self.read_source(right, if commutes { Role::ReusableUse } else { Role::Use });
        self.short_step(mnemonic, [result, left, right, shift]);
        self.finish();
    }

    /// `result = mnemonic sources`, by an instruction that never sets the flags.
    fn apply(&mut self, mnemonic: Mnemonic, result: VirtualRegister, sources: &[VirtualRegister]) {
        let mut arguments = [self.write(result), Argument::NONE, Argument::NONE, Argument::NONE];
        for (argument, source) in arguments[1..].iter_mut().zip(sources) {
            *argument = self.read(*source);
        }
        self.instruction_of(mnemonic, arguments);
    }

    /// The same, into a new register.
    fn applied(&mut self, mnemonic: Mnemonic, sources: &[VirtualRegister]) -> VirtualRegister {
        let result = self.new_word();
        self.apply(mnemonic, result, sources);
        result
    }

    /// `value` as a shift that the instruction using it can do for itself.
    #[inline]
    fn as_shifted(&self, value: Value) -> Option<(Value, Shift, u8)> {
        let Inst::Binary(op, [shifted, count]) = self.foldable(value).filter(|_| self.has_thumb2())? else {
            return None;
        };
        let count = self.word(count).filter(|count| (1..32).contains(count))? as u8;
        match op {
            BinaryOp::ShiftLeft => Some((shifted, Shift::Lsl, count)),
            _ if self.ty(value) != Type::I32 => None,
            BinaryOp::UnsignedShiftRight => Some((shifted, Shift::Lsr, count)),
            BinaryOp::SignedShiftRight => Some((shifted, Shift::Asr, count)),
            BinaryOp::RotateLeft => Some((shifted, Shift::Ror, 32 - count)),
            _ => None,
        }
    }

    /// A register, shifted if that saves an instruction.
    #[inline]
    fn shifted_source(&mut self, value: Value) -> Source {
        match self.as_shifted(value) {
            Some((shifted, shift, amount)) => Source::Shifted(self.input(shifted), shift, amount),
            None => Source::Register(self.input(value)),
        }
    }

    /// The operands of a commutative operation, with the one that folds best on the right.
    #[inline]
    fn ordered(&self, [left, right]: [Value; 2]) -> [Value; 2] {
        let swaps =
            self.word(left).is_some() || self.word(right).is_none() && self.as_shifted(left).is_some();
        if swaps { [right, left] } else { [left, right] }
    }
}
