//! GCC's constraint letters and operand modifiers for RISC-V.

use alloc::format;
use alloc::string::String;

use embcc_codegen::{
    AsmArgument, AsmMachine, AsmStatement, BlockWriter, Letter, Machine, PlacedAsm, RegisterSet, Selector,
    VirtualRegister,
};
use embcc_ir::Type;
use embcc_targets::riscv::Features;

use super::RiscV;
use super::emit::Writer;
use super::op::Op;
use super::select::Selection;
use crate::isa::form::LOW;
use crate::isa::names::{F0, REGISTERS, register_named};
use crate::registers::{FLOATS, INTEGERS};

impl AsmMachine for RiscV {
    /// The even ones from `a0` on.
    const PAIR_STARTS: RegisterSet = RegisterSet(0x5555_5400);

    fn letter(&self, letter: char) -> Option<Letter> {
        Some(match letter {
            'r' => Letter::Registers(INTEGERS),
            'f' if self.has(Features::F) => Letter::Registers(FLOATS),
            'A' => Letter::Memory,
            'I' => Letter::Numbers(|number| LOW.fits(number)),
            'J' => Letter::Numbers(|number| number == 0),
            'K' => Letter::Numbers(|number| (0..32).contains(&number)),
            'L' => Letter::Numbers(|number| number & 0xfff == 0 && i32::try_from(number).is_ok()),
            'S' => Letter::Symbol,
            _ => return None,
        })
    }

    fn register_named(&self, name: &str) -> Option<u8> {
        register_named(name.as_bytes())
            .or_else(|| name.parse().ok().filter(|number| *number < 2 * F0))
            .filter(|register| !(self.has(Features::E) && (16..F0).contains(register)))
    }

    /// An integer counts as a whole word, so that an `I32` result is extended afterwards.
    fn type_in(&self, register: u8, ty: Type) -> Option<Type> {
        match (register >= F0, ty) {
            _ if self.has(Features::E) && (16..F0).contains(&register) => None,
            _ if ty.is_float() != (register >= F0) && ty.bytes() > self.word().bytes() => None,
            (false, Type::I32 | Type::F32 | Type::F64) => Some(self.word()),
            (false, _) => Some(ty),
            (true, Type::I32 | Type::F32) => self.has(Features::F).then_some(Type::F32),
            (true, Type::I64 | Type::F64) => self.has(Features::D).then_some(Type::F64),
            (true, _) => None,
        }
    }

    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister) {
        Selection(selector).transfer(to, from);
    }

    fn add_asm_ops(&self, selector: &mut Selector<'_, Self>, placed: PlacedAsm<'_>) -> Result<(), String> {
        selector.op(Op::Asm(placed.statement.into()));
        Ok(())
    }
}

impl Writer<'_, '_> {
    pub(super) fn inline_asm(&mut self, statement: &AsmStatement) {
        let name = |index: u8| Some(REGISTERS[usize::from(self.operands[usize::from(index)].register()?)]);
        let text = self.emitter.fill_template(statement, |emitter, index, letter| {
            let text: String = match (statement.arguments[index], letter) {
                (AsmArgument::Register(_) | AsmArgument::Pair(_), Some(b'i')) => "".into(),
                (_, Some(b'i')) => "i".into(),
                (AsmArgument::Register(operand) | AsmArgument::Pair([operand, _]), None | Some(b'z')) => {
                    name(operand)?.into()
                }
                (AsmArgument::Memory(base), None) | (AsmArgument::Register(base), Some(b'a')) => {
                    format!("0({})", name(base)?)
                }
                (AsmArgument::Number(0), Some(b'z')) => "zero".into(),
                (AsmArgument::Number(number), None | Some(b'z' | b'c')) => format!("{number}"),
                (AsmArgument::Number(number), Some(b'n')) => format!("{}", number.wrapping_neg()),
                (AsmArgument::Symbol(symbol, offset), None | Some(b'c')) => {
                    let address = embcc_asm::Value::from(emitter.symbol(symbol)).plus(offset);
                    return Some(emitter.stream.name_in_text(address));
                }
                _ => return None,
            };
            Some(text.into_bytes())
        });
        self.listing.assembly(text, self.emitter.stream.position());
        statement.next.into_iter().for_each(|edge| self.jump_along(edge));
    }
}
