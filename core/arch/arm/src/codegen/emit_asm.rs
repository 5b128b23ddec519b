//! Prints the operands of an `asm` statement into its template, with GCC's modifier letters.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::{Stream, Value};
use embcc_codegen::{AsmArgument, AsmStatement, BlockWriter};

use super::emit::Writer;
use crate::isa::Register;

#[derive(Clone, Copy)]
enum Placed {
    Constant(Value),
    Register(Register),
    Pair([Register; 2]),
    Memory(Register),
}

impl Writer<'_, '_> {
    pub(super) fn inline_asm(&mut self, asm: &AsmStatement) {
        let place = |argument: &AsmArgument| match *argument {
            AsmArgument::Number(number) => Placed::Constant(Value::number(number)),
            AsmArgument::Symbol(id, offset) => Placed::Constant(Value::from(self.symbol(id)).plus(offset)),
            AsmArgument::Register(index) => Placed::Register(self.operand(index)),
            AsmArgument::Pair(halves) => Placed::Pair(halves.map(|index| self.operand(index))),
            AsmArgument::Memory(index) => Placed::Memory(self.operand(index)),
        };
        let operands: Vec<Placed> = asm.arguments.iter().map(place).collect();
        let text = self
            .emitter
            .fill_template(asm, |emitter, index, letter| print(emitter.stream, operands[index], letter));
        self.flush();
        self.listing.assembly(text, self.emitter.stream.position());
        self.copies = Default::default();
        asm.next.into_iter().for_each(|edge| self.jump_along(edge));
    }
}

fn print(stream: &mut Stream, operand: Placed, letter: Option<u8>) -> Option<Vec<u8>> {
    let text = match (operand, letter) {
        (Placed::Constant(value), Some(b'c' | b'a')) => return Some(stream.name_in_text(value)),
        (Placed::Constant(_), None) => {
            return Some([&b"#"[..], &print(stream, operand, Some(b'c'))?].concat());
        }
        (Placed::Constant(value), Some(letter)) => match (value.as_number()?, letter) {
            (number, b'n') => format!("{}", number.wrapping_neg()),
            (number, b'B') => format!("{}", !number),
            (number, b'L') => format!("{}", number & 0xffff),
            (number, b'Q') => format!("#{}", number as i32),
            (number, b'R') => format!("#{}", number >> 32),
            _ => return None,
        },
        (Placed::Register(register), None)
        | (Placed::Register(register @ Register::Double(_)), Some(b'P'))
        | (Placed::Pair([register, _]), None | Some(b'Q'))
        | (Placed::Pair([_, register]), Some(b'R' | b'H'))
        | (Placed::Memory(register), Some(b'm')) => format!("{register}"),
        (Placed::Pair([low, high]), Some(b'M')) => format!("{{{low}, {high}}}"),
        (Placed::Memory(base), None) | (Placed::Register(base), Some(b'a')) => format!("[{base}]"),
        _ => return None,
    };
    Some(text.into_bytes())
}
