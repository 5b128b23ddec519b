//! Writes an instruction to a stream: as text, as bytes, or as a gap if its size depends on its target.
//!
//! The stream remembers the IT block that is open, because that changes which encodings exist.

use alloc::format;
use alloc::string::String;

use embcc_asm::{BranchForm, Field, FixupKind, Stream, Value};

use super::field::{Fixup, write_instruction};
use super::machine::State;
use super::row::Encoding;
use super::select::{Setting, refusal, select};
use super::{Condition, Features, Instruction, Mnemonic, Operand, Register, Width, print};

/// Distances count from this far past an instruction's start.
pub(super) const PC_OFFSET: i64 = 4;

pub(super) fn features(stream: &Stream) -> Features {
    Features::from_bits_retain(stream.features)
}

/// Writes an instruction that was read from text, in or outside the open IT block.
pub(super) fn try_to_emit(stream: &mut Stream, instruction: Instruction) -> Result<(), String> {
    let (state, name) = (stream.machine_state::<State>().advance_block(), instruction.mnemonic.name());
    let is_last = state & 7 == 0;
    let expected = Condition::numbered(u32::from(state >> 4));
    if state != 0 && instruction.condition != expected && instruction.mnemonic != Mnemonic::Bkpt {
        return Err(format!("the IT block needs the condition '{}' on this '{name}'", expected.name()));
    }
    if !is_last && instruction.ends_block() {
        return Err(format!("this '{name}' branches, so it must be the last in its IT block"));
    }
    select_and_write(stream, instruction, state != 0)?;
    if let Operand::Block(opened) = instruction.operands[0] {
        let position = Some(stream.position());
        let state = stream.machine_state::<State>();
        (state.block, state.block_position) = (opened, position);
    }
    Ok(())
}

impl State {
    /// Moves on to the next instruction of the IT block, and gives the block as it was.
    pub fn advance_block(&mut self) -> u8 {
        let next = if self.block & 7 == 0 { 0 } else { self.block & 0xe0 | self.block << 1 & 0x1f };
        core::mem::replace(&mut self.block, next)
    }
}

pub(super) fn select_and_write(
    stream: &mut Stream,
    mut instruction: Instruction,
    is_in_block: bool,
) -> Result<(), String> {
    let setting = Setting { features: features(stream), is_in_block };
    if instruction.operands[1] == Operand::Literal {
        super::pool::replace_literal(stream, &mut instruction, setting)?;
    }
    let written = instruction;
    let encoding = select(&mut instruction, setting).ok_or_else(|| refusal(&written, setting))?;
    write(stream, &instruction, encoding);
    Ok(())
}

/// Writes an instruction that has been selected.
pub(super) fn write(stream: &mut Stream, instruction: &Instruction, encoding: Encoding) {
    if let Some(mut printer) = stream.printer() {
        return printer.line(|printer| print::write(printer, instruction, encoding.row));
    }
    if let Some(fixup) = encoding.fields.fixup {
        if fixup.counts_from_word() {
            stream.align_section(4);
        }
        if let Some(code) = growing_code(instruction, fixup, features(stream)) {
            stream.align_section(2);
            return stream.branch(code, instruction.value);
        }
        stream.fixup(field(fixup), instruction.value);
    }
    write_bits(stream, encoding.fields.bits, encoding.row.size);
}

#[inline]
pub(super) fn write_bits(stream: &mut Stream, bits: u32, size: u8) {
    stream.instruction_bits(if size == 4 { bits.rotate_left(16) } else { bits }.into(), size, 2);
}

fn field(fixup: Fixup) -> Field {
    let bias = if fixup.is_relative() { -PC_OFFSET as i8 } else { 0 };
    Field { offset: 0, kind: FixupKind::Machine(fixup as u8), bias }
}

/// A branch code is one of these plus a condition or a register.
const BRANCH: u16 = 0;
const LOAD: u16 = 16;
const ADDRESS: u16 = 32;
const ALWAYS: u16 = BRANCH + Condition::Always as u16;

/// The branch code of a 16-bit instruction that may become a 32-bit one.
fn growing_code(instruction: &Instruction, fixup: Fixup, features: Features) -> Option<u16> {
    let (code, needs) = match (fixup, instruction.operands[0]) {
        (Fixup::Jump8, _) => (BRANCH + instruction.condition as u16, Features::THUMB2),
        (Fixup::Jump11, _) => (ALWAYS, Features::BASELINE),
        (Fixup::Load8, Operand::Register(register)) => {
            let first = if instruction.mnemonic == Mnemonic::Ldr { LOAD } else { ADDRESS };
            (first + u16::from(register.number()), Features::THUMB2)
        }
        _ => return None,
    };
    (instruction.width == Width::Any && features.contains(needs)).then_some(code)
}

/// What a field reaches, counted from the start of its instruction.
pub(super) const fn reach(fixup: Fixup) -> BranchForm {
    let (least, most) = (*fixup.range().start() + PC_OFFSET, *fixup.range().end() + PC_OFFSET);
    // A load counts from its address rounded down, which its aligned target makes up for.
    let (least, target_align) = if matches!(fixup, Fixup::Load8) { (1, 4) } else { (least, 1) };
    BranchForm { size: fixup.size() as u8, backward: least as i32, forward: most as i32, target_align }
}

pub(super) fn branch_forms(code: u16) -> &'static [BranchForm] {
    match code {
        ALWAYS => &const { [reach(Fixup::Jump11), reach(Fixup::Jump24)] },
        BRANCH..LOAD => &const { [reach(Fixup::Jump8), reach(Fixup::Jump19)] },
        _ => &const { [reach(Fixup::Load8), reach(Fixup::Load12)] },
    }
}

pub(super) fn encode_branch(code: u16, bytes: &mut [u8]) -> Field {
    let operands = [Register::General(code as u8 % 16).into(), Operand::Target];
    let mut instruction = match code {
        BRANCH..LOAD => Instruction::branch(Condition::numbered(code.into()), Value::default()),
        LOAD..ADDRESS => Instruction::new(Mnemonic::Ldr, operands),
        _ => Instruction::new(Mnemonic::Adr, operands),
    };
    instruction.width = if bytes.len() == 2 { Width::Narrow } else { Width::Wide };
    let fields = select(&mut instruction, Setting { features: Features::all(), is_in_block: false })
        .expect("every branch code has both widths")
        .fields;
    write_instruction(fields.bits, bytes);
    field(fields.fixup.expect("a target has a fixup"))
}
