//! Chooses AArch64 instructions for the IR, greedily, folding constants, shifts, extensions, addresses and
//! comparisons into their users.

mod atomic;
mod bits;
mod calls;
mod choices;
mod conditions;
mod float;
mod integer;
mod memory;
mod stack;

use embcc_codegen::{Anchor, Recipe, Role, VirtualRegister};
use embcc_ir::{BinaryOp, Function, Inst, Type, Value};

use super::AArch64;
use super::op::{OPEN, Op};
use crate::isa::{Condition, Indexing, Mnemonic, Operand, Register, Shift, View};
use crate::registers::view_of;

embcc_codegen::define_selection!(AArch64);

/// An offset beyond this might take an address out of `adrp`'s range, or out of Mach-O's for an addend.
const FARTHEST_FROM_ANCHOR: u32 = 1 << 20;

/// An operand whose register is not part of an instruction yet.
#[derive(Clone, Copy)]
enum Argument {
    Read(VirtualRegister, View),
    Written(VirtualRegister, View),
    /// `[register]`.
    Base(VirtualRegister),
    Number(i64),
    Exact(Operand),
}

impl Argument {
    const NONE: Self = Self::Exact(Operand::None);

    #[inline]
    fn exact(view: View, number: u8) -> Self {
        Self::Exact(view.of(number).into())
    }

    #[inline]
    fn zero(view: View) -> Self {
        Self::exact(view, Register::ZERO)
    }

    #[inline]
    fn shift(shift: Shift, by: u32) -> Self {
        Self::Exact(Operand::Shift(shift, Some(by as u8)))
    }

    #[inline]
    fn count(number: u32) -> Self {
        Self::Number(number.into())
    }

    /// The same register, seen otherwise.
    #[inline]
    fn viewed(self, view: View) -> Self {
        match self {
            Self::Read(register, _) => Self::Read(register, view),
            Self::Written(register, _) => Self::Written(register, view),
            Self::Exact(Operand::Register(register)) => Self::exact(view, register.number),
            _ => self,
        }
    }

    /// A result, as the source of a later instruction.
    #[inline]
    fn again(self) -> Self {
        if let Self::Written(register, view) = self { Self::Read(register, view) } else { self }
    }
}

impl From<Condition> for Argument {
    #[inline]
    fn from(condition: Condition) -> Self {
        Self::Exact(condition.into())
    }
}

/// How to make a constant or a fixed address.
#[inline]
pub(super) fn recipe(function: &Function, value: Value) -> Option<Recipe<Op>> {
    let (op, cost) = match *function.inst(value) {
        Inst::Undefined => return Some(Recipe { op: Op::Undefined, is_storable: true, cost: 0 }),
        Inst::Integer(number) => {
            return Some(integer_recipe(function.ty(value).zero_extend(number as u128) as u64));
        }
        Inst::Float(_) | Inst::Wide(_) => {
            let bits = function.as_bits(value)?;
            (Op::Float([bits as u64, (bits >> 64) as u64]), if bits == 0 { 0 } else { 4 })
        }
        _ => {
            let (anchor, offset) = Anchor::of(function, value, FARTHEST_FROM_ANCHOR)?;
            (Op::Address(anchor, offset), if matches!(anchor, Anchor::Symbol(_)) { 4 } else { 0 })
        }
    };
    Some(Recipe { op, is_storable: false, cost })
}

#[inline]
fn integer_recipe(number: u64) -> Recipe<Op> {
    let more = if number <= 0xffff { 0 } else { super::moves::integer(0, number).len() - 1 };
    Recipe { op: Op::Integer(number), is_storable: number == 0, cost: 4 * more as u8 }
}

impl Selection<'_, '_> {
    fn jump_to_address(&mut self, target: Value) {
        let target = self.read(target);
        self.step(Mnemonic::Br, &[target]);
    }

    fn trap(&mut self) {
        self.step(Mnemonic::Brk, &[Argument::Number(1000)]);
    }

    #[inline]
    fn view(&self, value: Value) -> View {
        view_of(self.ty(value))
    }

    /// A constant as its register holds it.
    #[inline]
    fn bits(&self, value: Value) -> Option<u64> {
        self.function.as_integer(value).map(|number| self.ty(value).zero_extend(number as u128) as u64)
    }

    /// The operand and the constant of `value`, if it is this operation and can be folded.
    #[inline]
    fn folded_with(&self, op: BinaryOp, value: Value) -> Option<(Value, u64)> {
        self.folded(op, value).and_then(|[left, right]| Some((left, self.bits(right)?)))
    }

    #[inline]
    fn read(&mut self, value: Value) -> Argument {
        Argument::Read(self.input(value), self.view(value))
    }

    /// The same, for a place that can name the zero register.
    #[inline]
    fn read_or_zero(&mut self, value: Value) -> Argument {
        if *self.function.inst(value) == Inst::Integer(0) {
            Argument::zero(self.view(value))
        } else {
            self.read(value)
        }
    }

    #[inline]
    fn write(&mut self, value: Value) -> Argument {
        Argument::Written(self.output(value), self.view(value))
    }

    /// A result that no value stands for.
    #[inline]
    fn fresh(&mut self, ty: Type) -> Argument {
        Argument::Written(self.temporary(ty), view_of(ty))
    }

    /// A register that holds a number.
    fn number(&mut self, view: View, number: u64) -> Argument {
        Argument::Read(self.constant(Type::I64, integer_recipe(number)), view)
    }

    /// Adds a register to the instruction being built, and gives the number that stands for it.
    #[inline]
    fn open(&mut self, register: VirtualRegister, role: Role) -> u8 {
        OPEN + self.in_register(register, role)
    }

    #[inline]
    fn add_argument(&mut self, argument: Argument) -> Operand {
        match argument {
            Argument::Read(register, view) => view.of(self.open(register, Role::Use)).into(),
            Argument::Written(register, view) => view.of(self.open(register, Role::Def)).into(),
            Argument::Base(register) => Operand::Base(self.open(register, Role::Use), Indexing::Offset),
            Argument::Number(number) => i32::try_from(number).map_or(Operand::Value, Operand::Number),
            Argument::Exact(operand) => operand,
        }
    }

    #[inline]
    fn add_register(&mut self, argument: Argument) -> Register {
        let Operand::Register(register) = self.add_argument(argument) else {
            unreachable!("it is a register")
        };
        register
    }

    /// Adds an op to the instruction being built.
    #[inline]
    fn step(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) {
        self.suffixed_step(mnemonic, 0, arguments);
    }

    #[inline]
    fn suffixed_step(&mut self, mnemonic: Mnemonic, suffix: u8, arguments: &[Argument]) {
        let mut operands = [Operand::None; 4];
        for (operand, argument) in operands.iter_mut().zip(arguments) {
            *operand = self.add_argument(*argument);
        }
        self.op(match (operands, arguments) {
            ([first, Operand::Value, ..], [_, Argument::Number(mask), ..]) => {
                Op::Masked(mnemonic, [first, Operand::Value], *mask)
            }
            ([first, second, Operand::Value, _], [_, _, Argument::Number(mask), ..]) => {
                Op::Masked(mnemonic, [first, second], *mask)
            }
            _ => Op::Plain(mnemonic, operands, suffix),
        });
    }

    /// Completes an instruction, and gives its first argument as a source for later ones.
    #[inline]
    fn compute(&mut self, mnemonic: Mnemonic, arguments: &[Argument]) -> Argument {
        self.step(mnemonic, arguments);
        self.finish();
        arguments[0].again()
    }
}
