//! `ldr r0, =value` in assembly text: a move if the value allows one, and otherwise a load from the section's
//! literal pool.

use alloc::string::String;

use embcc_asm::{Stream, Symbol, Value};

use super::select::{Setting, select};
use super::{Instruction, Mnemonic, Operand, Register};

/// A word or a doubleword to be loaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Literal {
    pub value: Value,
    pub size: u8,
}

impl Literal {
    pub fn of(load: &Instruction) -> Self {
        match load.operands[0] {
            Operand::Register(Register::Double(_)) => Self { value: load.value, size: 8 },
            _ => Self { value: Value { addend: (load.value.addend as i32).into(), ..load.value }, size: 4 },
        }
    }

    pub fn write(self, stream: &mut Stream, label: Symbol) {
        stream.define_label(label);
        stream.value(self.value, self.size);
    }
}

/// Turns a load of `=value` into an instruction that the table has.
pub(super) fn replace_literal(
    stream: &mut Stream,
    load: &mut Instruction,
    setting: Setting,
) -> Result<(), String> {
    let literal = Literal::of(load);
    if literal.size == 4 && !(i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&load.value.addend) {
        return Err("this value does not fit in 32 bits".into());
    }
    if let (Mnemonic::Ldr, Some(number)) = (load.mnemonic, literal.value.as_number()) {
        let mut moved = Instruction::new(Mnemonic::Mov, [load.operands[0], (number as i32).into()]);
        (moved.condition, moved.width) = (load.condition, super::Width::Wide);
        if select(&mut moved, setting).is_some() {
            *load = moved;
            return Ok(());
        }
    }
    (load.operands[1], load.value) = (Operand::Target, stream.pooled(literal.value, literal.size).into());
    Ok(())
}
