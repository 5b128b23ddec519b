//! GCC's constraint letters for Thumb code, and the operands that give condition flags.
//!
//! A 64-bit integer gets an even register and the next, as `ldrd` and `%H` expect.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use embcc_codegen::{
    AsmMachine, AsmStatement, Constraint, KeptOperand, Letter, RegisterSet, Role, Selector, VirtualRegister,
};
use embcc_ir::{AsmOperand, ConstraintKinds, InlineAsm, Type};
use embcc_targets::arm::Features;

use super::Selection;
use crate::Thumb;
use crate::codegen::op::{Argument, Op, Step};
use crate::isa::{Condition, Flags, Mnemonic, Register, is_modified_immediate};
use crate::registers::{GENERAL, LOW, S0, SINGLES};

/// `r8` to `r12`.
const HIGH: RegisterSet = RegisterSet(0x1f00);

fn flag_name(constraint: &str) -> Option<&str> {
    constraint.strip_prefix("=@cc")
}

impl Thumb {
    /// The answer to [`embcc_ir::Abi::constraint_kinds`].
    pub(crate) fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds> {
        match flag_name(constraint) {
            Some(_) => self.has(Features::THUMB2).then_some(ConstraintKinds::REGISTER),
            None => embcc_codegen::constraint_kinds(self, constraint),
        }
    }

    fn usable_units(&self) -> RegisterSet {
        if self.has(Features::SINGLE) { GENERAL | SINGLES } else { GENERAL }
    }
}

/// The units of a register, by any of its names.
fn all_units_named(name: &str) -> Option<RegisterSet> {
    Some(match Register::named(name.to_ascii_lowercase().as_bytes())? {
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

    fn keeps(&self, operand: &AsmOperand) -> bool {
        flag_name(&operand.constraint).is_some()
    }

    fn add_asm_ops(
        &self,
        selector: &mut Selector<'_, Self>,
        asm: &InlineAsm,
        statement: AsmStatement,
        kept: &[KeptOperand],
    ) -> Result<(), String> {
        let next = statement.next;
        selector.op(Op::Asm(Box::new(statement)));
        for flag in kept {
            let declared = &asm.operands[flag.number];
            let condition =
                flag_name(&declared.constraint).and_then(|name| Condition::named(name.as_bytes()));
            let is_possible =
                declared.ty <= Type::I32 && next.is_none() && condition != Some(Condition::Always);
            let Some((condition, result)) = condition.zip(flag.result).filter(|_| is_possible) else {
                return Err(format!(
                    "this 'asm' cannot give '{}' to operand {}",
                    declared.constraint, flag.number
                ));
            };
            let result = Argument::Operand(selector.operand(result, Role::Def, Constraint::Register));
            let set = |number| Step::new(Mnemonic::Mov, Flags::Keep, [result, Argument::number(number)]);
            selector.op(Op::Plain(set(0)));
            selector.op(Op::When(condition, set(1)));
        }
        next.into_iter().for_each(|edge| selector.op(Op::Jump(edge)));
        Ok(())
    }
}
