//! Chooses RISC-V instructions for the IR, greedily, folding constants, offsets and comparisons into their users.

mod calls;
mod conditions;
mod float;
mod integer;
mod memory;
mod stack;

use embcc_codegen::{Anchor, Machine, Recipe, Role, VirtualRegister};
use embcc_ir::{Function, Inst, SymbolId, Value};

use super::RiscV;
use super::op::{Op, Place};
use crate::isa::Mnemonic::{self, *};
use crate::isa::form::{LOW, SIX_NOT_ZERO, split};
use crate::registers;

embcc_codegen::define_selection!(RiscV);

/// A register that an instruction reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Virtual(VirtualRegister),
    Fixed(u8),
}

const ZERO: Source = Source::Fixed(registers::ZERO);
const NOWHERE: Place = Place::Fixed(registers::ZERO);

/// Where a result goes: to the register of a value, or else to a new one.
type Target = Option<VirtualRegister>;

/// How to make a constant or a fixed address.
#[inline]
pub(super) fn recipe(function: &Function, value: Value) -> Option<Recipe<Op>> {
    let (op, cost) = match *function.inst(value) {
        Inst::Undefined => return Some(Recipe { op: Op::Undefined, is_storable: true, cost: 0 }),
        Inst::Integer(number) => return Some(integer_recipe(number)),
        Inst::Float(bits) => (Op::Float(bits), if bits == 0 { 0 } else { 4 }),
        _ => {
            let (anchor, offset) = Anchor::of(function, value, memory::FARTHEST_FROM_ANCHOR)?;
            (Op::Address(anchor, offset), if matches!(anchor, Anchor::Symbol(_)) { 6 } else { 0 })
        }
    };
    Some(Recipe { op, is_storable: false, cost })
}

#[inline]
fn integer_recipe(number: i64) -> Recipe<Op> {
    let bytes = |part| {
        if part == 0 {
            0
        } else if SIX_NOT_ZERO.fits(part) {
            2u8
        } else {
            4
        }
    };
    let (high, low) = split(number);
    let size = if i32::try_from(number).is_ok() { bytes(high) + bytes(low) } else { 12 };
    Recipe { op: Op::Integer(number), is_storable: number == 0, cost: size.saturating_sub(2) }
}

impl Selection<'_, '_> {
    fn jump_to_address(&mut self, target: Value) {
        let target = self.source(target);
        self.act(Jalr, [target, ZERO], 0);
    }

    fn trap(&mut self) {
        self.act(Ebreak, [ZERO; 2], 0);
    }

    fn thread_local_address(&mut self, value: Value, symbol: SymbolId) {
        self.define(value);
        self.complete(Op::ThreadAddress(symbol));
    }

    /// The number of bits in an integer register.
    #[inline]
    fn word_bits(&self) -> i64 {
        self.machine.word().bits().into()
    }

    /// `value`, if it is a constant of twelve bits.
    #[inline]
    fn immediate(&self, value: Value) -> Option<i64> {
        self.function.as_integer(value).filter(|number| LOW.fits(*number))
    }

    #[inline]
    fn source(&mut self, value: Value) -> Source {
        if *self.function.inst(value) == Inst::Integer(0) { ZERO } else { Source::Virtual(self.input(value)) }
    }

    fn number(&mut self, number: i64) -> Source {
        let word = self.machine.word();
        if number == 0 { ZERO } else { Source::Virtual(self.constant(word, integer_recipe(number))) }
    }

    #[inline]
    fn target(&mut self, value: Value) -> Target {
        Some(self.output(value))
    }

    /// Adds an operand to the instruction being built.
    #[inline]
    fn read(&mut self, source: Source, role: Role) -> Place {
        match source {
            Source::Virtual(register) => Place::Operand(self.in_register(register, role)),
            Source::Fixed(register) => Place::Fixed(register),
        }
    }

    /// Adds the result to the instruction being built.
    #[inline]
    fn write(&mut self, target: Target) -> (Source, Place) {
        let word = self.machine.word();
        let result = Source::Virtual(target.unwrap_or_else(|| self.temporary(word)));
        (result, self.read(result, Role::Def))
    }

    #[inline]
    fn define(&mut self, value: Value) -> Place {
        let target = self.target(value);
        self.write(target).1
    }

    /// An instruction with a result, which it asks to have where a compressed form wants it.
    #[inline]
    fn compute(
        &mut self,
        target: Target,
        mnemonic: Mnemonic,
        [first, second]: [Source; 2],
        number: i64,
    ) -> Source {
        let roles = match mnemonic {
            Add | Addw | And | Or | Xor => [Role::ReusableUse; 2],
            Addi | Addiw | Andi if !SIX_NOT_ZERO.fits(number) && number != 0 => [Role::Use; 2],
            Addi | Addiw | Andi | Sub | Subw | Slli | Srli | Srai => [Role::ReusableUse, Role::Use],
            _ => [Role::Use; 2],
        };
        let (result, place) = self.write(target);
        let places = [place, self.read(first, roles[0]), self.read(second, roles[1])];
        self.complete(Op::Plain(mnemonic, places, number as i32));
        result
    }

    /// The same, on one register and an immediate.
    #[inline]
    fn with_number(&mut self, target: Target, mnemonic: Mnemonic, source: Source, number: i64) -> Source {
        self.compute(target, mnemonic, [source, ZERO], number)
    }

    /// `source + number`, for any number.
    fn add_number(&mut self, target: Target, source: Source, number: i64) -> Source {
        if LOW.fits(number) {
            return self.with_number(target, Addi, source, number);
        }
        let number = self.number(number);
        self.compute(target, Add, [source, number], 0)
    }

    /// An instruction without a result.
    #[inline]
    fn act(&mut self, mnemonic: Mnemonic, sources: [Source; 2], number: i64) {
        let [first, second] = sources.map(|source| self.read(source, Role::Use));
        self.complete(Op::Plain(mnemonic, [NOWHERE, first, second], number as i32));
    }
}
