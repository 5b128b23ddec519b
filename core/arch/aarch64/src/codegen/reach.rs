//! A conditional branch reaches 1 MiB, and a test of a bit 32 KiB. One that might not reach is turned round, to
//! skip a jump. This is done here rather than in the assembler, so that `-S` suits any assembler.

use alloc::vec::Vec;

use embcc_asm::Stream;
use embcc_base::HashMap;
use embcc_codegen::Line;

use super::listing::Step;
use crate::isa::Mnemonic::*;
use crate::isa::field::Field;
use crate::isa::{Condition, Instruction, Operand};

/// The branch that is taken exactly when this one is not.
pub(super) fn opposite(branch: Instruction) -> Instruction {
    match [[Cbz, Cbnz], [Cbnz, Cbz], [Tbz, Tbnz], [Tbnz, Tbz]].iter().find(|pair| pair[0] == branch.mnemonic)
    {
        Some(&[_, mnemonic]) => Instruction { mnemonic, ..branch },
        None => branch.with_suffix(Condition(branch.suffix).opposite().0),
    }
}

fn field_of(instruction: &Instruction) -> Option<Field> {
    match instruction.mnemonic {
        Bcond | Cbz | Cbnz => Some(Field::Branch),
        Tbz | Tbnz => Some(Field::Test),
        _ => None,
    }
}

/// As with GCC, each statement of an `asm` counts as one instruction.
fn most_bytes(line: &Line<Step>) -> i64 {
    match line {
        Line::Instruction(step) if field_of(&step.instruction).is_some() => 8,
        Line::Instruction(_) | Line::Table(_) => 4,
        Line::Label(_) | Line::Mark(_) => 0,
        Line::Assembly(text) => 4 * text.0.split(|byte| b"\n;".contains(byte)).count() as i64,
    }
}

pub(super) fn lengthen_far_branches(stream: &mut Stream, lines: &mut Vec<Line<Step>>) {
    if Field::Test.range().contains(&lines.iter().map(most_bytes).sum()) {
        return;
    }
    let (mut places, mut here) = (HashMap::default(), 0);
    for line in lines.iter() {
        if let Line::Label(label) = line {
            places.insert(*label, here);
        }
        here += most_bytes(line);
    }
    here = 0;
    for line in core::mem::take(lines) {
        let is_far = |branch: &Instruction| {
            let target = branch.value.symbol.expand().and_then(|label| places.get(&label));
            field_of(branch)
                .zip(target)
                .is_some_and(|(field, target)| !field.range().contains(&(target - here)))
        };
        let size = most_bytes(&line);
        match line {
            Line::Instruction(Step { instruction: branch, .. }) if is_far(&branch) => {
                let after = stream.new_label();
                let pair = [
                    opposite(branch).with_value(after),
                    Instruction::new(B, [Operand::Value]).with_value(branch.value),
                ];
                lines.extend(pair.map(|instruction| Line::Instruction(instruction.into())));
                lines.push(Line::Label(after));
            }
            line => lines.push(line),
        }
        here += size;
    }
}
