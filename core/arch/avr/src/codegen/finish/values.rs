//! A forward walk that knows which registers hold equal bytes, and which constants.
//!
//! It drops the copies that would change nothing, and reads an original in place of its copy so that the copy may
//! die. A constant that its instruction cannot hold comes from a register that has it, or else goes to one that is
//! dead. Knowledge passes a label only if every jump to that has been seen.

use alloc::vec::Vec;

use embcc_asm::Symbol;
use embcc_base::HashMap;
use embcc_codegen::{Frame, Line, RegisterSet};

use super::drift::Drift;
use super::liveness::{FLAGS, Liveness, usage};
use super::{Step, When, targets};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Immediate, Instruction};
use crate::registers::{FIRST_UPPER, TEMPORARY, W, X, Z, ZERO, bits, run};

/// Names a byte. A number stands for itself.
type Id = u32;
type Contents = [Id; 32];

const FIRST_UNKNOWN: Id = 256;
/// Each with the instruction that takes a constant in place of its second register.
const IMMEDIATE_FORMS: [(Mnemonic, Mnemonic); 6] =
    [(Mov, Ldi), (Sub, Subi), (Sbc, Sbci), (And, Andi), (Or, Ori), (Cp, Cpi)];

struct Walk<'a> {
    lines: Vec<Line<Step>>,
    /// The index of the line in hand.
    now: usize,
    out: Vec<Line<Step>>,
    liveness: &'a Liveness,
    /// The registers that may take a constant while they are dead.
    spare: RegisterSet,
    reserved: RegisterSet,
    /// None where no known way leads.
    contents: Option<Contents>,
    /// For each byte that is not a number, the register in which it first was.
    origins: Vec<u8>,
    addresses: HashMap<Immediate, Id>,
    /// For each label, how many jumps to it are still to come, and what holds after those that have been.
    arrivals: HashMap<Symbol, (u32, Option<Contents>)>,
    /// The registers whose being zero, all together, the flags tell.
    tested: RegisterSet,
    notes_drift: bool,
}

pub(super) fn run_walk(
    lines: Vec<Line<Step>>,
    liveness: &Liveness,
    frame: &Frame,
    notes_drift: bool,
) -> Vec<Line<Step>> {
    let mut arrivals: HashMap<Symbol, (u32, Option<Contents>)> = HashMap::default();
    lines.iter().flat_map(targets).for_each(|target| arrivals.entry(*target).or_default().0 += 1);
    let mut walk = Walk {
        out: Vec::with_capacity(lines.len() + lines.len() / 4),
        lines,
        now: 0,
        liveness,
        spare: (frame.written | run(Z, 2)) & run(FIRST_UPPER, 16) & !frame.reserved,
        reserved: frame.reserved,
        contents: None,
        origins: Vec::new(),
        addresses: HashMap::default(),
        arrivals,
        tested: RegisterSet::EMPTY,
        notes_drift,
    };
    while walk.now < walk.lines.len() {
        match walk.take(walk.now) {
            Line::Instruction(step) => walk.step(step),
            line => walk.pass(line),
        }
        walk.now += 1;
    }
    walk.out
}

impl Walk<'_> {
    fn take(&mut self, index: usize) -> Line<Step> {
        core::mem::replace(&mut self.lines[index], Line::Instruction(Step::Nothing))
    }

    fn note(&mut self, drift: Drift) {
        if self.notes_drift {
            self.out.push(Line::Instruction(Step::Drift(drift)));
        }
    }

    /// Drops a later line, whose write of some registers is about to be done here.
    fn anticipate(&mut self, line: usize, registers: u32) {
        self.note(Drift::Away(registers));
        self.lines[line] = Line::Instruction(Step::Drift(Drift::Back(registers)));
    }

    /// The next step after a line and its index, unless a label comes first.
    fn step_after(&self, line: usize) -> Option<(usize, Step)> {
        let is_code = |index: &usize| {
            !matches!(self.lines[*index], Line::Mark(_) | Line::Instruction(Step::Nothing | Step::Drift(_)))
        };
        let index = (line + 1..self.lines.len()).find(is_code)?;
        if let Line::Instruction(step) = self.lines[index] { Some((index, step)) } else { None }
    }

    fn unknown(&mut self, register: u8) -> Id {
        self.origins.push(register);
        FIRST_UNKNOWN + self.origins.len() as Id - 1
    }

    fn contents(&mut self) -> &mut Contents {
        if self.contents.is_none() {
            self.contents =
                Some(core::array::from_fn(|at| if at == ZERO.into() { 0 } else { self.unknown(at as u8) }));
        }
        self.contents.get_or_insert_default()
    }

    fn id(&mut self, register: u8) -> Id {
        self.contents()[usize::from(register)]
    }

    fn id_of(&mut self, constant: Immediate) -> Id {
        if let Some(number) = constant.as_number() {
            return (number as u8).into();
        }
        let new = self.unknown(TEMPORARY);
        *self.addresses.entry(constant).or_insert(new)
    }

    /// What holds after either of two ways. Registers that are equal on both stay so.
    fn meet(&mut self, one: Option<Contents>, other: Option<Contents>) -> Option<Contents> {
        let (Some(one), Some(other)) = (one, other) else { return one.or(other) };
        let mut both = one;
        for at in (0..32).filter(|at| one[*at] != other[*at]) {
            let twin = (0..at).find(|earlier| (one[*earlier], other[*earlier]) == (one[at], other[at]));
            both[at] = twin.map_or_else(|| self.unknown(at as u8), |twin| both[twin]);
        }
        Some(both)
    }

    /// Adds a line, and follows what it does.
    fn pass(&mut self, line: Line<Step>) {
        match line {
            Line::Instruction(Step::Nothing) => return,
            Line::Instruction(Step::Drift(drift)) => return self.note(drift),
            Line::Instruction(Step::Plain(Instruction {
                mnemonic: mnemonic @ (Mov | Movw),
                first,
                second,
                ..
            })) => {
                let count = if mnemonic == Mov { 1 } else { 2 };
                self.contents().copy_within(usize::from(second)..usize::from(second + count), first.into());
                self.forget_test(run(first, count));
            }
            Line::Instruction(Step::Opaque(_)) => (self.contents, self.tested) = (None, RegisterSet::EMPTY),
            Line::Instruction(ref step) => self.note_writes(step),
            Line::Table(ref table) => self.note_writes(&table.0),
            Line::Label(label) => {
                if let Some((waiting, arrived)) = self.arrivals.get(&label).copied() {
                    self.contents = self.meet(self.contents, arrived).filter(|_| waiting == 0);
                    self.tested = RegisterSet::EMPTY;
                }
                self.contents();
            }
            Line::Assembly(_) => _ = self.contents(),
            Line::Mark(_) => {}
        }
        for &target in targets(&line) {
            let (here, (waiting, arrived)) = (*self.contents(), self.arrivals[&target]);
            let arrived = self.meet(arrived, Some(here));
            self.arrivals.insert(target, (waiting - 1, arrived));
        }
        match line {
            Line::Instruction(step) if !step.may_go_on() => self.contents = None,
            Line::Table(_) => self.contents = None,
            Line::Instruction(Step::Opaque(_)) => _ = self.contents(),
            _ => {}
        }
        self.out.push(line);
    }

    fn forget_test(&mut self, written: RegisterSet) {
        if written.meets(self.tested | FLAGS) {
            self.tested = RegisterSet::EMPTY;
        }
    }

    fn note_writes(&mut self, step: &Step) {
        let (writes, before) = (usage(step).writes, self.tested);
        let shared = if matches!(step, Step::Call { .. }) { self.reserved } else { RegisterSet::EMPTY };
        for register in (writes | shared) & run(0, 32) {
            self.contents()[usize::from(register)] = self.unknown(register);
        }
        self.forget_test(writes);
        let Step::Plain(Instruction { mnemonic, first, immediate, .. }) = *step else { return };
        match mnemonic {
            Ldi => self.contents()[usize::from(first)] = self.id_of(immediate),
            Clr => self.contents()[usize::from(first)] = 0,
            Add | Sub | Subi | And | Andi | Or | Ori | Eor | Inc | Dec | Lsl | Lsr | Asr | Neg | Com => {
                self.tested = run(first, 1)
            }
            Adiw | Sbiw => self.tested = run(first, 2),
            Sbc | Sbci if !before.is_empty() && !before.contains(first) => {
                self.tested = before | run(first, 1)
            }
            _ => {}
        }
    }

    fn write(&mut self, instruction: Instruction) {
        self.pass(Line::Instruction(Step::Plain(instruction)));
    }

    /// The register that has held the same byte for longest.
    fn original(&mut self, register: u8) -> u8 {
        let id = self.id(register);
        match id.checked_sub(FIRST_UNKNOWN).map(|index| self.origins[index as usize]) {
            Some(origin) if origin != TEMPORARY && self.id(origin) == id => origin,
            None if id == 0 && self.id(ZERO) == 0 && self.liveness.before(self.now).contains(ZERO) => ZERO,
            _ => register,
        }
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Plain(instruction) => self.plain(instruction),
            Step::Constant(instruction, constant) => self.with_constant(instruction, constant),
            Step::Branch(When::Bit(register, bit, is_set), target) => {
                let register = self.original(register);
                self.pass(Line::Instruction(Step::Branch(When::Bit(register, bit, is_set), target)));
            }
            _ => self.pass(Line::Instruction(step)),
        }
    }

    fn plain(&mut self, mut instruction: Instruction) {
        let Instruction { mnemonic, first, second, .. } = instruction;
        match mnemonic {
            Mov | Movw
                if self.id(first) == self.id(second)
                    && (mnemonic == Mov || self.id(first + 1) == self.id(second + 1)) =>
            {
                return;
            }
            Movw => {
                let [low, high] = [second, second + 1].map(|register| self.original(register));
                instruction.second = if low % 2 == 0 && high == low + 1 { low } else { second };
            }
            Mov if let Some((line, Step::Plain(next))) = self.step_after(self.now)
                && (first ^ second) & 1 == 0
                && next == Instruction::new(Mov, first ^ 1, second ^ 1) =>
            {
                self.anticipate(line, bits(next.first, 1));
                return self.plain(Instruction::new(Movw, first & !1, second & !1));
            }
            Sbc if first == second => {}
            Mov | Add | Adc | Sub | Sbc | And | Or | Eor | St | Std | Sts | Out => {
                instruction.second = self.original(second)
            }
            Cp | Cpc | Mul => {
                (instruction.first, instruction.second) = (self.original(first), self.original(second))
            }
            _ => {}
        }
        let is_merged = mnemonic == Cp && self.compare_and_branch(instruction.first, instruction.second);
        if !is_merged && !self.step_pointer(instruction) {
            self.write(instruction);
        }
    }

    /// The index of a branch on equality that follows a line and leaves the flags dead, with its target.
    fn branch_on_equality(&self, line: usize) -> Option<(usize, bool, Symbol)> {
        let (index, Step::Branch(When::Flags(branch @ (Breq | Brne)), target)) = self.step_after(line)?
        else {
            return None;
        };
        (!(self.liveness.before(index + 1) | self.liveness.at(target)).meets(FLAGS)).then_some((
            index,
            branch == Breq,
            target,
        ))
    }

    /// `cpse` may do the work of both.
    fn compare_and_branch(&mut self, first: u8, second: u8) -> bool {
        let Some((line, are_equal, target)) = self.branch_on_equality(self.now) else { return false };
        let is_known = second == ZERO && self.tested == run(first, 1);
        if !is_known {
            self.lines[line] = Line::Instruction(Step::Branch(When::Equal(first, second, are_equal), target));
        }
        true
    }

    /// Has the access of a byte add one to its pointer, if the next step would.
    fn step_pointer(&mut self, access: Instruction) -> bool {
        let (mnemonic, data) = match access.mnemonic {
            Ld => (LdUp, access.first),
            St => (StUp, access.second),
            _ => return false,
        };
        let step = Step::Plain(Instruction::new(Adiw, access.pointer, 0).with_number(1));
        let is_possible =
            |&(line, next): &(usize, Step)| next == step && !self.liveness.before(line + 1).meets(FLAGS);
        let Some((line, _)) =
            self.step_after(self.now).filter(is_possible).filter(|_| data & !1 != access.pointer)
        else {
            return false;
        };
        self.anticipate(line, bits(access.pointer, 2));
        self.write(Instruction { mnemonic, ..access });
        true
    }

    /// The registers that can be overwritten ahead of the step in hand, those with the least to lose first.
    fn dead(&self) -> RegisterSet {
        self.spare & !self.liveness.before(self.now)
    }

    fn with_constant(&mut self, mut instruction: Instruction, constant: Immediate) {
        let (id, Instruction { mnemonic, first, .. }) = (self.id_of(constant), instruction);
        let next = self.step_after(self.now).and_then(|(line, step)| match step {
            Step::Constant(next, high) if first % 2 == 0 && next.first == first + 1 => {
                Some((line, next.mnemonic, high))
            }
            _ => None,
        });
        match (mnemonic, next) {
            (Mov, _) if self.id(first) == id => return,
            (Mov, Some((line, Mov, high))) if self.load_pair(first, [constant, high]) => {
                return self.anticipate(line, bits(first + 1, 1));
            }
            (Cp, Some((line, Cpc, high)))
                if high.as_number() == Some(0) && self.compare_pair(first, id, line) =>
            {
                return;
            }
            (Cp | Cpc, _) => {
                let original = self.original(first);
                instruction.first =
                    if original >= FIRST_UPPER || first < FIRST_UPPER || id == 0 { original } else { first };
            }
            _ => {}
        }
        if mnemonic == Cp && id == 0 && self.compare_and_branch(instruction.first, ZERO) {
            return;
        }
        let form = IMMEDIATE_FORMS.iter().find(|form| form.0 == mnemonic && instruction.first >= FIRST_UPPER);
        if let Some(&(_, mnemonic)) = form {
            return self.write(Instruction { mnemonic, ..instruction }.with(constant));
        }
        let holder =
            (1..32).find(|register| self.id(*register) == id && (*register != first || mnemonic != Sbc));
        if let Some(second) = holder {
            self.write(Instruction { second, ..instruction });
        } else if let Some(second) = self.dead().next() {
            self.borrow(second, constant);
            self.write(Instruction { second, ..instruction });
        } else {
            // With none free, one that the instruction does not use waits in `r0`. Callers expect no function to
            // keep these two, so it does not matter if the way back is dropped as dead.
            let second = if instruction.first == X || instruction.pointer == X { Z } else { X };
            self.write(Instruction::new(Mov, TEMPORARY, second));
            self.borrow(second, constant);
            self.write(Instruction { second, ..instruction });
            self.write(Instruction::new(Mov, second, TEMPORARY));
        }
    }

    fn borrow(&mut self, register: u8, constant: Immediate) {
        self.write(Instruction::new(Ldi, register, 0).with(constant));
        self.note(Drift::Lost(bits(register, 1)));
    }

    /// Gives a pair two constants by one copy, if that is shorter.
    fn load_pair(&mut self, pair: u8, constants: [Immediate; 2]) -> bool {
        let ids = constants.map(|constant| self.id_of(constant));
        if self.id(pair + 1) == ids[1] {
            return false;
        }
        let holder = (2..32).step_by(2).find(|other| [self.id(*other), self.id(other + 1)] == ids);
        let (dead, are_new) =
            (self.dead(), ids.iter().all(|id| !self.contents().contains(id)) && ids[0] != ids[1]);
        let free = (FIRST_UPPER..32)
            .step_by(2)
            .find(|other| pair < FIRST_UPPER && are_new && (run(*other, 2) & !dead).is_empty());
        let Some(source) = holder.or(free) else { return false };
        if holder.is_none() {
            (source..).zip(constants).for_each(|(register, constant)| self.borrow(register, constant));
        }
        self.write(Instruction::new(Movw, pair, source));
        true
    }

    /// Compares a pair with a small number in one instruction or in none. Its high byte is compared at `line`.
    fn compare_pair(&mut self, pair: u8, number: Id, line: usize) -> bool {
        let (after, is_equality) = (self.liveness.before(line + 1), self.branch_on_equality(line).is_some());
        let instruction = match number {
            0 if is_equality && self.tested == run(pair, 2) => None,
            ..64 if pair >= W && (number == 0 || !after.meets(run(pair, 2))) => {
                Some(Instruction::new(Sbiw, pair, 0).with_number(number))
            }
            0 if is_equality && !after.contains(pair) && pair >= 18 && self.spare.contains(pair) => {
                Some(Instruction::new(Or, pair, pair + 1))
            }
            _ => return false,
        };
        self.take(line);
        let known = *self.contents();
        instruction.into_iter().for_each(|instruction| self.write(instruction));
        if number == 0 && pair >= W {
            self.contents = Some(known);
        } else if instruction.is_some() {
            self.note(Drift::Lost(bits(pair, 2)));
        }
        true
    }
}
