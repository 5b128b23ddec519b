//! `ldr r0, =value` in assembly text: a move if the value allows one, and otherwise a load from the section's
//! literal pool, which is written at the next `.ltorg` or at the section's end.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{SectionId, Stream, Symbol, Value};
use embcc_base::HashMap;

use super::machine::State;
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

#[derive(Default)]
struct Pool {
    entries: Vec<(Literal, Symbol)>,
    labels: HashMap<Literal, Symbol>,
}

/// The literals that wait to be written.
#[derive(Default)]
pub(super) struct Pools(BTreeMap<SectionId, Pool>);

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
    let (section, fresh) = (stream.current_section(), stream.new_label());
    let pool = stream.machine_state::<State>().pools.0.entry(section).or_default();
    let label = *pool.labels.entry(literal).or_insert_with(|| {
        pool.entries.push((literal, fresh));
        fresh
    });
    (load.operands[1], load.value) = (Operand::Target, label.into());
    Ok(())
}

/// Writes the current section's pool here.
pub(super) fn flush(stream: &mut Stream) {
    let section = stream.current_section();
    let Some(pool) = stream.machine_state::<State>().pools.0.remove(&section) else { return };
    match stream.printer() {
        Some(_) => stream.align(4),
        None => stream.align_with_zeros(4),
    }
    pool.entries.into_iter().for_each(|(literal, label)| literal.write(stream, label));
}

/// Writes every pool at the end of its section.
pub(super) fn flush_all(stream: &mut Stream) {
    while let Some((&section, _)) = stream.machine_state::<State>().pools.0.first_key_value() {
        stream.switch_section(section);
        flush(stream);
    }
}
