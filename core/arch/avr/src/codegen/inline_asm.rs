//! avr-gcc's constraint letters and operand modifiers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::ValueSink;
use embcc_codegen::{
    AsmArgument, AsmMachine, AsmStatement, Constraint, Emitter, Letter, PlacedAsm, RegisterSet, Selector,
    VirtualRegister,
};
use embcc_ir::Type;

use super::Avr;
use super::emit::{FIRST_PORT, address_of};
use super::op::Op;
use super::select::Selection;
use crate::isa::register_number;
use crate::registers::{ALL, SUBSETS, X, Y, Z};

impl AsmMachine for Avr {
    const ADDRESS: Constraint = Constraint::Subset(2);
    /// They ask for `rcall` and `eicall` where those are needed, which here they never are.
    const EMPTY_ESCAPES: &'static [u8] = b"~!";

    fn letter(&self, letter: char) -> Option<Letter> {
        Some(match letter {
            'r' => Letter::Registers(ALL),
            'x' | 'y' | 'z' => Letter::Registers(RegisterSet::only(X + 2 * (letter as u8 - b'x'))),
            'Q' => Letter::Memory,
            'I' => Letter::Numbers(|number| (0..64).contains(&number)),
            'J' => Letter::Numbers(|number| (-63..=0).contains(&number)),
            'K' => Letter::Numbers(|number| number == 2),
            'L' | 'G' => Letter::Numbers(|number| number == 0),
            'M' => Letter::Numbers(|number| (0..256).contains(&number)),
            'N' => Letter::Numbers(|number| number == -1),
            'O' => Letter::Numbers(|number| matches!(number, 8 | 16 | 24)),
            'P' => Letter::Numbers(|number| number == 1),
            'R' => Letter::Numbers(|number| (-6..=5).contains(&number)),
            _ => Letter::Registers(SUBSETS[1 + "debwal".find(letter)?]),
        })
    }

    fn register_named(&self, name: &str) -> Option<u8> {
        register_number(name.as_bytes()).or_else(|| name.parse().ok().filter(|number| *number < 32))
    }

    fn type_in(&self, register: u8, ty: Type) -> Option<Type> {
        let fits = register >= 2
            && u32::from(register) + ty.bytes() <= 32
            && (ty == Type::I8 || register.is_multiple_of(2));
        (fits && ty <= Type::I32).then_some(ty)
    }

    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister) {
        Selection(selector).resize(to, from);
    }

    fn add_asm_ops(&self, selector: &mut Selector<'_, Self>, placed: PlacedAsm<'_>) -> Result<(), String> {
        selector.op(Op::Asm(placed.statement.into()));
        Ok(())
    }
}

/// The text of a statement. `register` gives the first register of an operand of its instruction.
pub(super) fn text(
    emitter: &mut Emitter<'_>,
    statement: &AsmStatement,
    register: impl Fn(u8) -> u8,
) -> Vec<u8> {
    emitter.fill_template(statement, |emitter, index, letter| {
        let byte = letter.filter(|letter| (b'A'..=b'D').contains(letter)).map(|letter| letter - b'A');
        let pointer = |operand| {
            [X, Y, Z].into_iter().zip(["X", "Y", "Z"]).find(|it| it.0 == register(operand)).map(|it| it.1)
        };
        let text = match (statement.arguments[index], letter) {
            (AsmArgument::Register(operand), None | Some(b'A'..=b'D')) => {
                Some(format!("r{}", register(operand) + byte.unwrap_or(0)))
            }
            (AsmArgument::Register(operand), Some(b'r')) => Some(format!("{}", register(operand))),
            (AsmArgument::Register(operand), Some(b'a' | b'E')) | (AsmArgument::Memory(operand), None) => {
                pointer(operand).map(String::from)
            }
            (AsmArgument::Number(number), None | Some(b'c' | b'm' | b'x')) => Some(format!("{number}")),
            (AsmArgument::Number(number), Some(b'n')) => Some(format!("{}", number.wrapping_neg())),
            (AsmArgument::Number(number), Some(b'i')) => {
                Some(format!("{}", number.wrapping_sub(FIRST_PORT.into())))
            }
            (AsmArgument::Number(number), _) => byte.map(|byte| format!("{}", number >> (8 * byte) & 0xff)),
            (AsmArgument::Symbol(symbol, offset), None | Some(b'A' | b'B' | b'c' | b'm' | b'x')) => {
                let mut address = address_of(emitter, symbol, offset as i16);
                address.part.byte = byte;
                let is_plain = letter.is_some() && byte.is_none();
                return Some(emitter.stream.operand_text(|sink| {
                    if is_plain { sink.write_value(address.value) } else { address.print(sink) }
                }));
            }
            _ => None,
        };
        text.map(String::into_bytes)
    })
}
