//! GCC's constraint letters, and the operands of `asm` statements that only this machine has: memory with a
//! full address, and the x87 stack, which is pushed before the statement and popped after it.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::SortCompactly;
use embcc_codegen::{
    AsmArgument, AsmMachine, KeptOperand, Letter, PlacedAsm, RegisterSet, Selector, VirtualRegister,
    referenced_operand,
};
use embcc_ir::{AsmOperand, AsmOperandKind, InlineAsm, Type};
use embcc_targets::x86_64::Features;

use super::Selection;
use crate::X86_64;
use crate::codegen::op::{Argument, Asm, Op, size_of};
use crate::isa::{Condition, Mnemonic, Register, Size};
use crate::registers::*;

/// Stands for the flags, the control registers and MMX, which hold nothing between instructions.
const UNTRACKED: u8 = 63;
/// The registers for which a number may stand.
const IN_GCC_ORDER: [&str; 8] = ["ax", "dx", "cx", "bx", "si", "di", "bp", "sp"];

fn is_memory(operand: &AsmOperand) -> bool {
    matches!(operand.kind, AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput)
}

impl AsmMachine for X86_64 {
    const HAS_DIALECTS: bool = true;

    fn letter(&self, letter: char) -> Option<Letter> {
        let only = |register: u8| Letter::Registers(RegisterSet::only(register));
        Some(match letter {
            'r' | 'q' | 'l' => Letter::Registers(GENERAL),
            'Q' => Letter::Registers(WITH_HIGH_BYTE),
            'R' => Letter::Registers(LEGACY),
            'x' | 'v' if !self.0.contains(Features::NO_SSE) => Letter::Registers(SSE),
            'a' | 'A' => only(RAX),
            'b' => only(RBX),
            'c' => only(RCX),
            'd' => only(RDX),
            'S' => only(RSI),
            'D' => only(RDI),
            't' | 'u' | 'f' => only(ST0),
            'V' | '<' | '>' => Letter::Memory,
            'I' => Letter::Numbers(|number| (0..32).contains(&number)),
            'J' => Letter::Numbers(|number| (0..64).contains(&number)),
            'K' => Letter::Numbers(|number| i8::try_from(number).is_ok()),
            'M' => Letter::Numbers(|number| (0..4).contains(&number)),
            'N' => Letter::Numbers(|number| u8::try_from(number).is_ok()),
            'O' => Letter::Numbers(|number| (0..128).contains(&number)),
            'e' => Letter::Numbers(|number| i32::try_from(number).is_ok()),
            'Z' => Letter::Numbers(|number| u32::try_from(number).is_ok()),
            _ => return None,
        })
    }

    fn is_general_constant(&self, number: i64) -> bool {
        i32::try_from(number).is_ok()
    }

    fn register_named(&self, name: &str) -> Option<u8> {
        let name = name.trim_start_matches('%');
        if ["flags", "fpsr", "fpcr", "dirflag"].contains(&name) || name.starts_with("mm") {
            return Some(UNTRACKED);
        }
        let numbered = name.parse().ok().and_then(|number: usize| IN_GCC_ORDER.get(number).copied());
        let register = Register::named(numbered.unwrap_or(name).as_bytes())?;
        match (register.as_general(), register.as_xmm()) {
            (Some((number, _)), _) => Some(number),
            (_, Some(number)) => Some(XMM0 + number),
            _ => (register == Register::x87(register.number())).then(|| ST0 + register.number()),
        }
    }

    fn type_in(&self, register: u8, ty: Type) -> Option<Type> {
        match ty {
            Type::F32 | Type::F64 if GENERAL.contains(register) => Some(ty.as_integer()),
            Type::I32 if SSE.contains(register) => Some(Type::F32),
            Type::I64 if SSE.contains(register) => Some(Type::F64),
            _ => FILE.classes[usize::from(class_of(ty))].allocatable.contains(register).then_some(ty),
        }
    }

    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister) {
        let size = size_of(selector.type_of(to));
        Selection(selector).reinterpret(to, from, size);
        selector.finish();
    }

    fn keeps(&self, operand: &AsmOperand) -> bool {
        is_memory(operand) || operand.ty == Type::F80
    }

    fn add_asm_ops(&self, selector: &mut Selector<'_, Self>, placed: PlacedAsm<'_>) -> Result<(), String> {
        Selection(selector).asm_ops(placed)
    }

    fn flag_named(&self, name: &str) -> Option<u8> {
        Condition::named(name.as_bytes()).map(|condition| condition as u8)
    }

    fn read_flag(&self, selector: &mut Selector<'_, Self>, condition: u8, result: u8) {
        let [whole, low] = [Size::Dword, Size::Byte].map(|size| Argument::Operand(result, size));
        selector.op(Op::Set(Condition::ALL[usize::from(condition)], result));
        selector.op(Op::Plain(Mnemonic::Movzx8, Size::Dword, [whole, low]));
    }
}

impl Selection<'_, '_> {
    fn asm_ops(&mut self, PlacedAsm { asm, statement, kept }: PlacedAsm<'_>) -> Result<(), String> {
        let with_size = |(argument, declared): (&AsmArgument, &AsmOperand)| {
            let size = size_of(declared.ty);
            let argument = match *argument {
                AsmArgument::Number(number) => Argument::Number(number),
                AsmArgument::Symbol(symbol, offset) => Argument::Symbol(symbol, offset as i32),
                AsmArgument::Register(index) | AsmArgument::Memory(index) | AsmArgument::Pair([index, _]) => {
                    Argument::Operand(index, size)
                }
            };
            (argument, size)
        };
        let mut arguments: Vec<_> = statement.arguments.iter().zip(&asm.operands).map(with_size).collect();
        let mut stacked = Vec::new();
        for operand in &kept {
            let (number, declared) = (operand.number, &asm.operands[operand.number]);
            arguments[number].0 = match operand.argument {
                Some(address) if is_memory(declared) => Argument::Memory(self.address(address, 0)),
                _ => {
                    let depth = x87_depth(asm, operand, &stacked).ok_or_else(|| {
                        format!(
                            "operand {number} of this 'asm' cannot meet the constraint '{}'",
                            declared.constraint
                        )
                    })?;
                    stacked.push((depth, operand));
                    Argument::Register(Register::x87(depth))
                }
            };
        }
        stacked.sort_compactly_by_key(|(depth, _)| *depth);
        stacked
            .iter()
            .rev()
            .filter_map(|(_, operand)| operand.argument)
            .for_each(|argument| self.push_x87(argument));
        let next = statement.next;
        self.op(Op::Asm(Box::new(Asm { statement, arguments })));
        stacked.iter().filter_map(|(_, operand)| operand.result).for_each(|result| self.pop_x87_into(result));
        // The statement itself pops an input that is also an output, or whose register it clobbers.
        for (depth, operand) in stacked {
            let is_consumed = operand.result.is_some()
                || matched_output(asm, operand).is_some()
                || asm.clobbers.iter().any(|name| self.machine.register_named(name) == Some(ST0 + depth));
            if !is_consumed {
                self.discard_x87();
            }
        }
        next.into_iter().for_each(|edge| self.op(Op::Jump(edge)));
        Ok(())
    }
}

fn matched_output(asm: &InlineAsm, operand: &KeptOperand) -> Option<usize> {
    referenced_operand(asm, asm.operands[operand.number].constraint.as_bytes()).ok().map(|(number, _)| number)
}

/// How deep in the x87 stack an operand is, given those before it.
fn x87_depth(asm: &InlineAsm, operand: &KeptOperand, earlier: &[(u8, &KeptOperand)]) -> Option<u8> {
    let declared = &asm.operands[operand.number];
    if let Some(output) = matched_output(asm, operand) {
        return earlier.iter().find(|(_, other)| other.number == output).map(|(depth, _)| *depth);
    }
    let is_alike = |other: &KeptOperand| {
        other.argument.and(operand.argument).is_some() || other.result.and(operand.result).is_some()
    };
    let is_allowed = |depth: u8| {
        declared.ty == Type::F80 && declared.constraint.contains(['f', ['t', 'u'][usize::from(depth)]])
    };
    (0..2).find(|depth| {
        is_allowed(*depth) && !earlier.iter().any(|(taken, other)| taken == depth && is_alike(other))
    })
}
