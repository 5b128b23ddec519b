//! GCC's constraint letters and operand modifiers for AArch64, and the operands that give condition flags.

use alloc::format;
use alloc::string::String;

use embcc_codegen::{
    AsmArgument, AsmMachine, AsmStatement, BlockWriter, Letter, PlacedAsm, RegisterSet, Selector,
    VirtualRegister,
};
use embcc_ir::{ConstraintKinds, Type};

use super::AArch64;
use super::emit::Writer;
use super::op::{OPEN, Op};
use super::select::Selection;
use crate::isa::{Condition, Mnemonic, Operand, View, is_arithmetic_immediate, load_constant, mask_encoding};
use crate::registers::{FLOATS, INTEGERS, LOW_FLOATS, STACK_POINTER, V0, unit_named};

fn is_word(number: i64) -> bool {
    matches!(number >> 32, 0 | -1)
}

impl AArch64 {
    /// The answer to [`embcc_ir::Abi::constraint_kinds`].
    pub(crate) fn kinds_of_constraint(&self, constraint: &str) -> Option<ConstraintKinds> {
        match constraint.trim_start_matches(['=', '+']) {
            "Ump" => Some(ConstraintKinds::MEMORY),
            other if other.contains('U') => None,
            _ => embcc_codegen::constraint_kinds(self, constraint),
        }
    }
}

impl AsmMachine for AArch64 {
    const PAIR_STARTS: RegisterSet = RegisterSet(0x5555);

    fn letter(&self, letter: char) -> Option<Letter> {
        Some(match letter {
            'r' => Letter::Registers(INTEGERS),
            'w' if self.has_float_registers() => Letter::Registers(FLOATS),
            'x' | 'y' if self.has_float_registers() => {
                Letter::Registers(LOW_FLOATS[usize::from(letter == 'y')])
            }
            'Q' | 'U' => Letter::Memory,
            'I' => Letter::Numbers(is_arithmetic_immediate),
            'J' => Letter::Numbers(|number| is_arithmetic_immediate(number.wrapping_neg())),
            'K' => Letter::Numbers(|number| is_word(number) && mask_encoding(number as u64, 32).is_some()),
            'L' => Letter::Numbers(|number| mask_encoding(number as u64, 64).is_some()),
            'M' => Letter::Numbers(|number| {
                is_word(number) && load_constant(View::W.of(0), number as u64).len() == 1
            }),
            'N' => Letter::Numbers(|number| load_constant(View::X.of(0), number as u64).len() == 1),
            'Z' => Letter::Numbers(|number| number == 0),
            'S' => Letter::Symbol,
            _ => return None,
        })
    }

    fn register_named(&self, name: &str) -> Option<u8> {
        unit_named(name)
            .or_else(|| name.parse().ok().filter(|unit| *unit < 2 * V0))
            .filter(|unit| *unit != STACK_POINTER)
    }

    /// Code that has no floating-point registers need not save them either.
    fn units_named(&self, name: &str) -> Option<RegisterSet> {
        let units = RegisterSet::only(self.register_named(name)?);
        Some(if self.has_float_registers() { units } else { units & !FLOATS })
    }

    fn type_in(&self, register: u8, ty: Type) -> Option<Type> {
        match (register >= V0, ty) {
            (false, _) => (ty.bytes() <= 8).then(|| ty.as_integer()),
            (true, _) if !self.has_float_registers() => None,
            (true, Type::I8 | Type::I16 | Type::I32) => Some(Type::F32),
            (true, Type::I64) => Some(Type::F64),
            (true, _) => ty.is_float().then_some(ty),
        }
    }

    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister) {
        Selection(selector).transfer(to, from);
    }

    fn add_asm_ops(&self, selector: &mut Selector<'_, Self>, placed: PlacedAsm<'_>) -> Result<(), String> {
        selector.op(Op::Asm(placed.statement.into()));
        Ok(())
    }

    /// The last two conditions always hold.
    fn flag_named(&self, name: &str) -> Option<u8> {
        Condition::named(name).map(|condition| condition.0).filter(|number| *number < 14)
    }

    fn read_flag(&self, selector: &mut Selector<'_, Self>, condition: u8, result: u8) {
        let operands =
            [View::W.of(OPEN + result).into(), Condition(condition).into(), Operand::None, Operand::None];
        selector.op(Op::Plain(Mnemonic::Cset, operands, 0));
    }
}

/// The text for an operand whose first register has this unit; none if the modifier does not suit it.
fn operand_text(argument: AsmArgument, unit: u8, letter: Option<u8>) -> Option<String> {
    use AsmArgument::*;
    let (letter, number) = (letter.map(char::from), unit % 32);
    Some(match (argument, letter) {
        (Register(_), Some(letter @ ('b' | 'h' | 's' | 'd' | 'q'))) if unit >= V0 => {
            format!("{letter}{number}")
        }
        (Register(_), None | Some('S')) if unit >= V0 => format!("v{number}"),
        (Register(_), _) if unit >= V0 => return None,
        (Register(_) | Pair(_), None | Some('w' | 'x')) => format!("{}{number}", letter.unwrap_or('x')),
        (Pair(_), Some('H')) => format!("x{}", number + 1),
        (Memory(_), None) | (Register(_), Some('a')) => format!("[x{number}]"),
        (Number(0), Some(letter @ ('w' | 'x'))) => format!("{letter}zr"),
        (Number(number), None | Some('w' | 'x' | 'c')) => format!("{number}"),
        (Number(number), Some('n')) => format!("{}", number.wrapping_neg()),
        _ => return None,
    })
}

impl Writer<'_, '_> {
    pub(super) fn inline_asm(&mut self, statement: &AsmStatement) {
        let text = self.emitter.fill_template(statement, |emitter, index, letter| {
            let argument = statement.arguments[index];
            let unit = match (argument, letter) {
                (AsmArgument::Symbol(symbol, offset), None | Some(b'c' | b'A' | b'L')) => {
                    let address = embcc_asm::Value::from(emitter.symbol(symbol)).plus(offset);
                    let prefix: &[u8] = if letter == Some(b'L') { b":lo12:" } else { b"" };
                    return Some([prefix, &emitter.stream.name_in_text(address)].concat());
                }
                (AsmArgument::Number(_) | AsmArgument::Symbol(..), _) => 0,
                (
                    AsmArgument::Register(first) | AsmArgument::Memory(first) | AsmArgument::Pair([first, _]),
                    _,
                ) => self.operands[usize::from(first)].register()?,
            };
            operand_text(argument, unit, letter).map(String::into_bytes)
        });
        self.listing.assembly(text, self.emitter.stream.position());
        statement.next.into_iter().for_each(|edge| self.jump_along(edge));
    }
}
