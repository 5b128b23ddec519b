//! Prints the operands of an `asm` statement into its template, with GCC's modifier letters.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Stream, Value};

use super::emit::Writer;
use super::op::Asm;
use crate::isa::{Memory, Operand, Register, Size};

impl Writer<'_, '_> {
    pub(super) fn inline_asm(&mut self, asm: &Asm) {
        let operands: Vec<(Operand, Size)> =
            asm.arguments.iter().map(|(argument, size)| (self.argument(argument), *size)).collect();
        self.emitter.inline_asm(&asm.statement, |emitter, index, letter| {
            let (operand, size) = operands[index];
            print(emitter.stream, operand, size, letter)
        });
    }
}

fn print(stream: &mut Stream, operand: Operand, size: Size, letter: Option<u8>) -> Option<Vec<u8>> {
    let memory = |stream: &mut Stream, memory: Memory| stream.operand_text(|sink| memory.write(sink));
    let named = |register: Register| format!("%{}", register.name()).into_bytes();
    let new_size = [b'b', b'w', b'k', b'q'].iter().position(|known| Some(*known) == letter);
    let new_size = new_size.map(|index| [Size::Byte, Size::Word, Size::Dword, Size::Qword][index]);
    let keeps_form = new_size.is_some() || matches!(letter, None | Some(b'h' | b'x'));
    Some(match (operand, letter) {
        (_, Some(b'z')) => String::from(*["b", "w", "l", "q", "t"].get(size as usize)?).into_bytes(),
        (_, Some(b'A')) => [&b"*"[..], &print(stream, operand, size, None)?].concat(),
        (Operand::Register(register), Some(b'h')) => named(Register::high_byte(register.as_general()?.0)?),
        (Operand::Register(register), Some(b'V')) => register.name().into(),
        (Operand::Register(register), Some(b'a')) => {
            memory(stream, Memory::based(Register::general(register.as_general()?.0, Size::Qword), 0))
        }
        (Operand::Register(register), _) if keeps_form => match register.as_general().zip(new_size) {
            Some(((number, _), size)) => named(Register::general(number, size)),
            None => named(register),
        },
        (Operand::Memory(address), Some(b'H')) => {
            memory(stream, Memory { displacement: address.displacement.wrapping_add(8), ..address })
        }
        (Operand::Memory(address), _) if keeps_form || matches!(letter, Some(b'a' | b'P' | b'p')) => {
            memory(stream, address)
        }
        (Operand::Immediate(number), Some(b'c' | b'P' | b'p' | b'a')) => stream.name_in_text(number),
        (Operand::Immediate(number), Some(b'n')) => {
            stream.name_in_text(Value::number(number.as_number()?.wrapping_neg()))
        }
        (Operand::Immediate(number), _) if keeps_form => [&b"$"[..], &stream.name_in_text(number)].concat(),
        _ => return None,
    })
}
