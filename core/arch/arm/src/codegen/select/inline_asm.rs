//! GCC's constraint letters for Thumb code, and the operands that give condition flags.
//!
//! A 64-bit integer gets an even register and the next, as `ldrd` and `%H` expect.

use alloc::string::String;

use embcc_codegen::{AsmMachine, Letter, PlacedAsm, RegisterSet, Selector, VirtualRegister};
use embcc_ir::Type;
use embcc_targets::arm::Features;

use super::Selection;
use crate::Thumb;
use crate::codegen::op::{Argument, Op, Step};
use crate::isa::{Condition, Flags, Mnemonic, Register, is_modified_immediate};
use crate::registers::{GENERAL, LOW, S0, SINGLES};

/// `r8` to `r12`.
const HIGH: RegisterSet = RegisterSet(0x1f00);

impl Thumb {
    fn usable_units(&self) -> RegisterSet {
        if self.has(Features::SINGLE) { GENERAL | SINGLES } else { GENERAL }
    }
}

/// The units of a register, by any of its names.
fn all_units_named(name: &str) -> Option<RegisterSet> {
    let numbered = name.parse().ok().filter(|number| *number < S0).map(Register::General);
    Some(match numbered.or_else(|| Register::named(name.to_ascii_lowercase().as_bytes()))? {
        Register::General(number) => RegisterSet::only(number),
        Register::Single(number) => RegisterSet::only(S0 + number),
        Register::Double(number) => RegisterSet(3 << (S0 + 2 * number)),
    })
}

impl AsmMachine for Thumb {
    const PAIR_STARTS: RegisterSet = RegisterSet(0x555);
    const LENDS_FRAME_POINTER: bool = true;

    fn letter(&self, letter: char) -> Option<Letter> {
        Some(match (letter, self.has(Features::THUMB2)) {
            ('r', true) => Letter::Registers(GENERAL),
            ('r' | 'l', _) => Letter::Registers(LOW),
            ('h', _) => Letter::OneOf(HIGH),
            ('t' | 'w', _) if self.has(Features::SINGLE) => Letter::Registers(SINGLES),
            ('Q', _) => Letter::Memory,
            ('j', _) => Letter::Numbers(|number| (0..=0xffff).contains(&number)),
            ('I', true) => Letter::Numbers(|number| is_modified_immediate(number as u32)),
            ('J', true) => Letter::Numbers(|number| (-4095..=4095).contains(&number)),
            ('K', true) => Letter::Numbers(|number| is_modified_immediate(!number as u32)),
            ('L', true) => Letter::Numbers(|number| is_modified_immediate(number.wrapping_neg() as u32)),
            ('M', true) => {
                Letter::Numbers(|number| (0..=32).contains(&number) || (number as u32).is_power_of_two())
            }
            ('I', false) => Letter::Numbers(|number| (0..=255).contains(&number)),
            ('J', false) => Letter::Numbers(|number| (-255..0).contains(&number)),
            ('K', false) => {
                Letter::Numbers(|number| (number as u32).unbounded_shr(number.trailing_zeros()) <= 255)
            }
            ('L', false) => Letter::Numbers(|number| (-7..=7).contains(&number)),
            ('M', false) => Letter::Numbers(|number| (0..=1020).contains(&number) && number % 4 == 0),
            ('N', false) => Letter::Numbers(|number| (0..=31).contains(&number)),
            ('O', false) => Letter::Numbers(|number| (-508..=508).contains(&number) && number % 4 == 0),
            _ => return None,
        })
    }

    fn register_named(&self, name: &str) -> Option<u8> {
        all_units_named(name)?.next()
    }

    fn units_named(&self, name: &str) -> Option<RegisterSet> {
        let units = if name == "vfpcc" { RegisterSet::EMPTY } else { all_units_named(name)? };
        Some(units & self.usable_units())
    }

    fn type_in(&self, register: u8, ty: Type) -> Option<Type> {
        match (register >= S0, ty) {
            _ if !self.usable_units().contains(register) => None,
            (true, Type::F64) => register.is_multiple_of(2).then_some(ty),
            _ if ty.bytes() > 4 => None,
            (true, _) => Some(Type::F32),
            (false, _) => Some(ty.as_integer()),
        }
    }

    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister) {
        Selection(selector).apply(Mnemonic::Vmov, to, &[from]);
    }

    fn add_asm_ops(&self, selector: &mut Selector<'_, Self>, placed: PlacedAsm<'_>) -> Result<(), String> {
        selector.op(Op::Asm(placed.statement.into()));
        Ok(())
    }

    /// Without IT blocks, making a 0 or a 1 would destroy the flags.
    fn flag_named(&self, name: &str) -> Option<u8> {
        let condition = Condition::named(name.as_bytes())?;
        (self.has(Features::THUMB2) && condition != Condition::Always).then_some(condition as u8)
    }

    fn read_flag(&self, selector: &mut Selector<'_, Self>, condition: u8, result: u8) {
        let set = |number| {
            Step::new(Mnemonic::Mov, Flags::Keep, [Argument::Operand(result), Argument::number(number)])
        };
        selector.op(Op::Plain(set(0)));
        selector.op(Op::When(Condition::numbered(condition.into()), set(1)));
    }
}
