//! Gives each branch the shortest form that reaches, and writes the function.
//!
//! GNU as lengthens no branch on this machine, so `-S` must show the final forms. All start at their shortest
//! and only grow. Inline assembly counts as four bytes a statement, as it does in avr-gcc; should it be longer and
//! put a target out of reach, the assembler says so. A branch over one instruction becomes a skip where it can.

use alloc::vec::Vec;

use embcc_asm::{Stream, Symbol};
use embcc_base::HashMap;
use embcc_codegen::{Line, assemble};
use embcc_targets::avr::Features;
use smallvec::{SmallVec, smallvec};

use super::{Step, When, labels};
use crate::codegen::Avr;
use crate::isa::Mnemonic::*;
use crate::isa::field::{Field, Unit};
use crate::isa::{Immediate, Instruction, Part};
use crate::registers::{Y, Z};

/// After so many sweeps, the branches that are left take their longest forms.
const MOST_SWEEPS: usize = 16;

/// How a branch gets to its target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// It is there already.
    Absent,
    Skip,
    Branch,
    Near,
    Far,
}

type Instructions = SmallVec<[Instruction; 4]>;

struct Body {
    machine: Avr,
    lines: Vec<Line<Step>>,
    forms: Vec<Form>,
    labels: HashMap<Symbol, usize>,
}

pub(super) fn write(machine: Avr, stream: &mut Stream, lines: impl Iterator<Item = Line<Step>>) {
    let lines: Vec<_> = lines.collect();
    let mut body = Body { machine, labels: labels(&lines).collect(), forms: Vec::new(), lines };
    body.forms = (0..body.lines.len()).map(|index| body.first_form(index)).collect();
    if (0..MOST_SWEEPS).all(|_| body.lengthen()) {
        let longest = if machine.has(Features::SMALL) { Form::Near } else { Form::Far };
        body.forms.iter_mut().filter(|form| **form > Form::Skip).for_each(|form| *form = longest);
    }
    body.write(stream);
}

/// Stands in where only sizes matter.
fn any_label() -> Symbol {
    Symbol::from_u32(0)
}

/// The instruction that skips the next one when a branch would be taken.
fn skip(when: When) -> Option<Instruction> {
    match when {
        When::Bit(register, bit, is_set) => {
            Some(Instruction::new(if is_set { Sbrs } else { Sbrc }, register, bit))
        }
        When::Port(port, bit, is_set) => {
            Some(Instruction::new(if is_set { Sbis } else { Sbic }, 0, bit).with_number(port))
        }
        When::Equal(first, second, true) => Some(Instruction::new(Cpse, first, second)),
        _ => None,
    }
}

/// A skip is written with no label of its own, but a branch over a jump needs the one `after` it.
fn branch(when: When, target: Symbol, form: Form, after: impl FnOnce() -> Symbol) -> Instructions {
    let jump = Instruction::bare(if form == Form::Far { Jmp } else { Rjmp }).with(target);
    let (compare, mnemonic) = match (when, form) {
        (_, Form::Absent) => return Instructions::new(),
        (_, Form::Skip) => return skip(when).into_iter().collect(),
        (When::Flags(mnemonic), _) => (None, mnemonic),
        (When::Equal(first, second, true), _) => (Some(Instruction::new(Cp, first, second)), Breq),
        _ => return skip(when.opposite()).into_iter().chain([jump]).collect(),
    };
    let rest: Instructions = match form {
        Form::Branch => smallvec![Instruction::bare(mnemonic).with(target)],
        _ => smallvec![Instruction::bare(mnemonic.opposite()).with(after()), jump],
    };
    compare.into_iter().chain(rest).collect()
}

pub(super) fn branch_bytes(when: When, distance: i32) -> u32 {
    let forms = [(Field::Branch, Form::Branch), (Field::Near, Form::Near)];
    let form = forms
        .into_iter()
        .find(|(field, _)| field.range().contains(&distance.into()))
        .map_or(Form::Far, |it| it.1);
    size_of(&branch(when, any_label(), form, any_label)) as u32
}

fn size_of(instructions: &[Instruction]) -> i64 {
    instructions.iter().map(|it| i64::from(it.mnemonic.size())).sum()
}

fn move_frame(step: i16) -> Instructions {
    let [low, high] = step.wrapping_neg().to_le_bytes();
    match step {
        -63..=63 => {
            smallvec![Instruction::new(if step > 0 { Adiw } else { Sbiw }, Y, 0).with_number(step.abs())]
        }
        _ => smallvec![
            Instruction::new(Subi, Y, 0).with_number(low),
            Instruction::new(Sbci, Y + 1, 0).with_number(high)
        ],
    }
}

fn byte_of(label: Symbol, byte: u8, is_negated: bool, unit: Unit) -> Immediate {
    Immediate { value: label.into(), part: Part { byte: Some(byte), is_negated, unit } }
}

impl Body {
    /// The index of the first line from this one on that has code.
    fn code_from(&self, line: usize) -> usize {
        let is_code = |line: &Line<Step>| !matches!(line, Line::Label(_) | Line::Mark(_));
        line + self.lines[line.min(self.lines.len())..].iter().take_while(|line| !is_code(line)).count()
    }

    fn leads_to(&self, target: Symbol, line: usize) -> bool {
        self.labels.get(&target).is_some_and(|label| self.code_from(*label) == self.code_from(line))
    }

    fn first_form(&self, index: usize) -> Form {
        let Line::Instruction(Step::Branch(when, target)) = self.lines[index] else { return Form::Near };
        let next = self.code_from(index + 1);
        let is_single = match self.lines.get(next) {
            Some(Line::Instruction(Step::Plain(_) | Step::Kept(_))) => true,
            // QEMU 7 loses its place when it skips a return or an indirect call.
            Some(Line::Instruction(Step::Call { instruction, .. } | Step::Leave(instruction, _))) => {
                matches!(instruction.mnemonic, Call | Jmp)
            }
            _ => false,
        };
        match when {
            // A port is read even if nothing depends on that.
            _ if !matches!(when, When::Port(..)) && self.leads_to(target, next) => Form::Absent,
            _ if is_single && skip(when).is_some() && self.leads_to(target, next + 1) => Form::Skip,
            When::Flags(_) | When::Equal(_, _, true) => Form::Branch,
            _ => Form::Near,
        }
    }

    /// Adds the table's address to the index, and jumps to the jump that is there.
    fn dispatch(&self, table: Symbol, form: Form) -> Instructions {
        let add = |mnemonic, register, byte| {
            Instruction::new(mnemonic, register, 0).with(byte_of(table, byte, true, Unit::Words))
        };
        let doubling = [Instruction::new(Lsl, Z, 0), Instruction::new(Rol, Z + 1, 0)]
            .into_iter()
            .filter(|_| form == Form::Far);
        let mut all: Instructions = doubling.chain([add(Subi, Z, 0), add(Sbci, Z + 1, 1)]).collect();
        let push = |register| Instruction::new(Push, 0, register);
        match self.machine.has(Features::LARGE) {
            // Only a return takes an address of three bytes.
            true => all.extend([
                push(Z),
                push(Z + 1),
                Instruction::new(Ldi, Z, 0),
                add(Sbci, Z, 2),
                push(Z),
                Instruction::bare(Ret),
            ]),
            false => all.push(Instruction::bare(Ijmp)),
        }
        all
    }

    /// The instructions of a line. Those that lead to a label of their own get that from `label`, and it belongs
    /// just after them.
    fn instructions(&self, index: usize, label: impl FnOnce() -> Symbol) -> Instructions {
        match self.lines[index] {
            Line::Instruction(step) => match step {
                Step::Plain(instruction)
                | Step::Kept(instruction)
                | Step::Leave(instruction, _)
                | Step::Call { instruction, .. } => {
                    smallvec![instruction]
                }
                Step::MoveFrame(step) => move_frame(step),
                Step::Branch(when, target) => branch(when, target, self.forms[index], label),
                Step::Computed => smallvec![Instruction::bare(Ijmp)],
                Step::Enter(jump) => {
                    let back = label();
                    let load = |byte| {
                        Instruction::new(Ldi, Z + byte, 0).with(byte_of(back, byte, false, Unit::Callable))
                    };
                    smallvec![load(0), load(1), jump]
                }
                _ => Instructions::new(),
            },
            Line::Table(_) => self.dispatch(label(), self.forms[index]),
            _ => Instructions::new(),
        }
    }

    fn size(&self, index: usize) -> i64 {
        let code = || size_of(&self.instructions(index, any_label));
        match &self.lines[index] {
            Line::Instruction(Step::Plain(instruction)) => instruction.mnemonic.size().into(),
            Line::Label(_) | Line::Mark(_) => 0,
            Line::Assembly(text) => {
                4 * text
                    .0
                    .split(|byte| b"\n$".contains(byte))
                    .filter(|it| !it.trim_ascii().is_empty())
                    .count() as i64
            }
            Line::Table(table) => {
                code() + table.1.len() as i64 * if self.forms[index] == Form::Far { 4 } else { 2 }
            }
            Line::Instruction(_) => code(),
        }
    }

    /// Says whether any branch has grown.
    fn lengthen(&mut self) -> bool {
        let mut addresses = Vec::with_capacity(self.lines.len() + 1);
        addresses.push(0);
        (0..self.lines.len()).for_each(|index| addresses.push(addresses[index] + self.size(index)));
        let mut has_grown = false;
        for (index, line) in self.lines.iter().enumerate() {
            let reaches = |field: Field, from: i64, target: &Symbol| {
                self.labels.get(target).is_some_and(|line| field.range().contains(&(addresses[*line] - from)))
            };
            let last = addresses[index + 1] - 2;
            let longer = match (line, self.forms[index]) {
                (Line::Instruction(Step::Branch(_, target)), Form::Branch)
                    if !reaches(Field::Branch, last, target) =>
                {
                    Form::Near
                }
                _ if self.machine.has(Features::SMALL) => continue,
                (Line::Instruction(Step::Branch(_, target)), Form::Near)
                    if !reaches(Field::Near, last, target) =>
                {
                    Form::Far
                }
                (Line::Table(table), Form::Near)
                    if !table
                        .1
                        .iter()
                        .rev()
                        .zip(0..)
                        .all(|(it, back)| reaches(Field::Near, last - 2 * back, it)) =>
                {
                    Form::Far
                }
                _ => continue,
            };
            (self.forms[index], has_grown) = (longer, true);
        }
        has_grown
    }

    fn write(&self, stream: &mut Stream) {
        for (index, line) in self.lines.iter().enumerate() {
            let mut own = None;
            self.instructions(index, || *own.insert(stream.new_label()))
                .iter()
                .for_each(|instruction| instruction.emit(stream));
            own.into_iter().for_each(|label| stream.define_label(label));
            match line {
                Line::Label(label) | Line::Mark(label) => stream.define_label(*label),
                Line::Table(table) => {
                    let jump = Instruction::bare(if self.forms[index] == Form::Far { Jmp } else { Rjmp });
                    table.1.iter().for_each(|target| jump.with(*target).emit_as(stream, false));
                }
                Line::Assembly(assembly) => {
                    let section = stream.current_section();
                    stream.set_position(assembly.1);
                    assemble(stream, &assembly.0);
                    stream.switch_section(section);
                }
                Line::Instruction(_) => {}
            }
        }
    }
}
