//! What can be seen only once instructions have registers: two accesses to neighbouring places, an access and a
//! step of its base, and a comparison that has just been made.
//!
//! Each instruction looks back over a few others, which it or its partner must be able to pass.

use alloc::vec::Vec;

use embcc_asm::Symbol;
use embcc_base::HashSet;
use embcc_codegen::Line;

use super::listing::{Note, Step, access_scale, named_registers};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Indexing, Instruction, Operand, Register, View, is_encodable};

/// How many instructions are looked back over.
const WINDOW: usize = 6;

/// A plain access at an offset from a register.
#[derive(Clone, Copy)]
struct Access {
    mnemonic: Mnemonic,
    data: Register,
    base: u8,
    offset: i32,
}

impl Access {
    #[inline]
    fn of(step: &Step) -> Option<Self> {
        let [Operand::Register(data), Operand::Base(base, Indexing::Offset), offset, ..] =
            step.instruction.operands
        else {
            return None;
        };
        let offset = if let Operand::Number(offset) = offset { offset } else { 0 };
        (step.note == Note::Plain).then_some(Self { mnemonic: step.instruction.mnemonic, data, base, offset })
    }

    fn bytes(self) -> i32 {
        1 << access_scale(self.mnemonic, self.data)
    }

    fn is_apart_from(self, other: Self) -> bool {
        self.base == other.base
            && (self.offset + self.bytes() <= other.offset || other.offset + other.bytes() <= self.offset)
    }
}

fn is_store(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic, Str | Strb | Strh | Stp)
}

fn touches_memory(instruction: &Instruction) -> bool {
    instruction.operands.iter().any(|operand| matches!(operand, Operand::Base(..)))
}

fn sets_flags(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic, Cmp | Cmn | Tst | Fcmp | Fcmpe | Ccmp | Ccmn | Adds | Subs | Ands)
}

fn is_branch(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic, Bcond | Cbz | Cbnz | Tbz | Tbnz)
}

/// Whether all that it does is named by its operands, apart from the flags, and the next instruction may follow it.
fn is_simple(instruction: &Instruction) -> bool {
    match instruction.mnemonic {
        Ldr | Ldrb | Ldrh | Ldrsb | Ldrsh | Ldrsw | Ldp | Ldpsw => true,
        B | Bl | Br | Blr | Ret | Brk | Dmb => false,
        _ => is_store(instruction) || !touches_memory(instruction),
    }
}

fn names(instruction: &Instruction, register: Register) -> bool {
    named_registers(instruction).any(|named| named.overlaps(register))
}

fn writes(instruction: &Instruction, register: Register) -> bool {
    let results = match instruction.mnemonic {
        Ldp | Ldpsw => 2,
        Cmp | Cmn | Tst | Fcmp | Fcmpe | Ccmp | Ccmn => 0,
        _ => usize::from(!is_store(instruction) && !is_branch(instruction)),
    };
    instruction.operands.iter().enumerate().any(|(index, operand)| match *operand {
        Operand::Register(result) => index < results && result.overlaps(register),
        Operand::Base(base, indexing) => indexing != Indexing::Offset && View::X.of(base).overlaps(register),
        _ => false,
    })
}

/// The register that an instruction steps by a constant, and by how much.
fn step_of(instruction: &Instruction) -> Option<(Register, i32)> {
    match (instruction.mnemonic, instruction.operands) {
        (
            Add | Sub,
            [Operand::Register(to), Operand::Register(from), Operand::Number(by), Operand::None, _],
        ) if to == from && to.view == View::X && to.number < Register::ZERO => {
            Some((to, if instruction.mnemonic == Sub { -by } else { by }))
        }
        _ => None,
    }
}

struct Tidier {
    done: Vec<Line<Step>>,
    /// The labels that something jumps to, unless that cannot be known.
    entered: Option<HashSet<Symbol>>,
}

pub(super) fn run(lines: &mut Vec<Line<Step>>) {
    let mut tidier = Tidier { done: Vec::with_capacity(lines.len()), entered: entered_labels(lines) };
    for line in lines.drain(..) {
        match line {
            Line::Instruction(step) if tidier.absorb(&step).is_some() => {}
            line => tidier.done.push(line),
        }
    }
    *lines = tidier.done;
}

fn entered_labels(lines: &[Line<Step>]) -> Option<HashSet<Symbol>> {
    let mut entered = HashSet::default();
    for line in lines {
        match line {
            Line::Assembly(_) => return None,
            Line::Instruction(Step { instruction, note }) => match instruction.mnemonic {
                Br if *note != Note::Leaves => return None,
                B | Adr | Bcond | Cbz | Cbnz | Tbz | Tbnz => {
                    entered.extend(instruction.value.symbol.expand())
                }
                _ => {}
            },
            Line::Table(table) => entered.extend(table.1.iter().copied()),
            Line::Label(_) | Line::Mark(_) => {}
        }
    }
    Some(entered)
}

impl Tidier {
    /// The simple instructions that lead straight here, nearest first, with their indices.
    fn behind(&self) -> impl Iterator<Item = (usize, &Step)> {
        let is_passed = |line: &Line<Step>| match line {
            Line::Label(label) => self.entered.as_ref().is_some_and(|entered| !entered.contains(label)),
            _ => matches!(line, Line::Mark(_)),
        };
        let lines = self.done.iter().enumerate().rev().filter(move |(_, line)| !is_passed(line));
        let steps =
            lines.map_while(
                |(index, line)| if let Line::Instruction(step) = line { Some((index, step)) } else { None },
            );
        steps.take_while(|(_, step)| is_simple(&step.instruction)).take(WINDOW)
    }

    /// The same, as far as the last branch.
    fn straight_behind(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.behind().take_while(|(_, step)| !is_branch(&step.instruction))
    }

    /// Does the work of `step` in an earlier instruction, if it can.
    #[inline]
    fn absorb(&mut self, step: &Step) -> Option<()> {
        let instruction = &step.instruction;
        match instruction.mnemonic {
            Cmp | Cmn | Tst | Fcmp | Fcmpe => {
                let ends = |other: &Instruction| {
                    sets_flags(other) || named_registers(instruction).any(|it| writes(other, it))
                };
                self.behind()
                    .map(|(_, step)| &step.instruction)
                    .find(|other| ends(other))
                    .filter(|other| *other == instruction)
                    .map(drop)
            }
            Add | Sub => self.step_in_access(step_of(instruction)?),
            _ => {
                let access = Access::of(step)?;
                self.pair(access).or_else(|| self.access_after_step(access))
            }
        }
    }

    fn replace(&mut self, index: usize, instruction: Instruction, is_moved_here: bool) -> Option<()> {
        // A pair that is still plain may take a step of its base too.
        let is_pair = matches!(instruction.operands[2], Operand::Base(_, Indexing::Offset));
        let line =
            Line::Instruction(Step { instruction, note: if is_pair { Note::Plain } else { Note::None } });
        is_encodable(&instruction).then(|| {
            self.done[index] = line;
            if is_moved_here {
                self.done[index..].rotate_left(1);
            }
        })
    }

    /// A second load moves up to the first, and a first store moves down to the second.
    fn pair(&mut self, second: Access) -> Option<()> {
        let paired = [(Ldr, Ldp), (Ldrsw, Ldpsw), (Str, Stp)].iter().find(|it| it.0 == second.mnemonic)?.1;
        let (base, is_load) = (View::X.of(second.base), paired != Stp);
        let (index, first) = self.straight_behind().find_map(|(index, step)| {
            let first = Access::of(step)
                .filter(|first| (first.mnemonic, first.data.view) == (second.mnemonic, second.data.view))?;
            (first.base == second.base && (first.offset - second.offset).abs() == second.bytes())
                .then_some((index, first))
        })?;
        let moved = if is_load { second } else { first };
        let can_pass = |step: &Step| {
            let other = &step.instruction;
            let may_conflict = touches_memory(other) && (is_store(other) || !is_load);
            let keeps_data = if is_load { !names(other, moved.data) } else { !writes(other, moved.data) };
            keeps_data
                && !writes(other, base)
                && (!may_conflict || Access::of(step).is_some_and(|it| it.is_apart_from(moved)))
        };
        let is_possible = (!is_load || !first.data.overlaps(base) && first.data != second.data)
            && self.straight_behind().take_while(|(other, _)| *other > index).all(|(_, step)| can_pass(step));
        let [low, high] = if first.offset < second.offset { [first, second] } else { [second, first] };
        let operands = [
            low.data.into(),
            high.data.into(),
            Operand::Base(low.base, Indexing::Offset),
            Operand::Number(low.offset),
        ];
        is_possible.then(|| self.replace(index, Instruction::new(paired, operands), !is_load))?
    }

    /// `ldr x0, [x1]; add x1, x1, #8` becomes `ldr x0, [x1], #8`.
    fn step_in_access(&mut self, (base, by): (Register, i32)) -> Option<()> {
        let (index, step) = self.straight_behind().find(|(_, step)| names(&step.instruction, base))?;
        let mut access = Some(step.instruction).filter(|_| step.note == Note::Plain)?;
        let place =
            access.operands.iter().position(|it| *it == Operand::Base(base.number, Indexing::Offset))?;
        let indexing = match access.operands[place + 1] {
            _ if named_registers(&access).filter(|named| named.overlaps(base)).count() > 1 => return None,
            Operand::None | Operand::Number(0) => Indexing::After,
            Operand::Number(offset) if offset == by => Indexing::Before,
            _ => return None,
        };
        (access.operands[place], access.operands[place + 1]) =
            (Operand::Base(base.number, indexing), Operand::Number(by));
        self.replace(index, access, false)
    }

    /// `add x1, x1, #8; ldr x0, [x1]` becomes `ldr x0, [x1, #8]!`.
    fn access_after_step(&mut self, access: Access) -> Option<()> {
        let base = View::X.of(access.base);
        let (index, step) = self.straight_behind().find(|(_, step)| names(&step.instruction, base))?;
        let (_, by) = step_of(&step.instruction).filter(|_| !access.data.overlaps(base))?;
        let indexing = match access.offset {
            0 => Indexing::Before,
            offset if offset == -by => Indexing::After,
            _ => return None,
        };
        let operands = [access.data.into(), Operand::Base(access.base, indexing), Operand::Number(by)];
        self.replace(index, Instruction::new(access.mnemonic, operands), true)
    }
}
