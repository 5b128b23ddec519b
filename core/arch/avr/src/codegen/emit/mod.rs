//! Spells out [`Op`]s as [`Step`]s, now that their registers are known.
//!
//! Any register may be paired with a constant here, and the same bytes may be copied twice: [`super::finish`]
//! sees to both.

mod arithmetic;
mod frame;
mod handler;
mod memory;
mod unwind;

use embcc_asm::{Symbol, Value};
use embcc_codegen::{
    BlockWriter, Callee, Code, Emitter, Line, Listing, Location, MachineFunction, Move, Operand, RegisterSet,
};
use embcc_ir::SymbolId;
use smallvec::SmallVec;

use self::frame::Layout;
pub(super) use self::memory::FIRST_PORT;
use super::finish::{self, Step, Traffic, When};
use super::op::{Byte, Bytes, Manner, Op, Test};
use super::{Avr, inline_asm};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Immediate, Instruction, Part};
use crate::registers::{TEMPORARY, ZERO};

/// What a byte is read from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Register(u8),
    Constant(Immediate),
}

type Sources = SmallVec<[Source; 4]>;

impl Source {
    fn number(byte: u8) -> Self {
        Self::Constant(Immediate::number(byte))
    }

    fn as_number(self) -> Option<u8> {
        if let Self::Constant(constant) = self {
            constant.as_number().map(|number| number as u8)
        } else {
            None
        }
    }

    /// The bytes of a constant.
    fn bytes_of(whole: Immediate, count: u8) -> Sources {
        (0..count)
            .map(|byte| Self::Constant(Immediate { part: Part { byte: Some(byte), ..whole.part }, ..whole }))
            .collect()
    }

    fn registers(first: u8, count: u8) -> Sources {
        (first..first + count).map(Self::Register).collect()
    }
}

struct Writer<'a, 'unit> {
    machine: Avr,
    emitter: &'a mut Emitter<'unit>,
    function: &'a MachineFunction,
    layout: Layout,
    listing: Listing<Step>,
    recipes: &'a [Op],
    /// Those of the instruction being written.
    operands: &'a [Operand],
    traffic: Traffic,
}

pub(super) fn list(machine: Avr, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Step> {
    let (function, layout) = (&code.function, Layout::new(machine, code, emitter.may_share_code()));
    let listing = Listing { saves_link: true, ..Listing::default() };
    let mut writer = Writer {
        machine,
        emitter,
        function,
        layout,
        listing,
        recipes: &code.recipes,
        operands: &[],
        traffic: Traffic::default(),
    };
    writer.prologue();
    writer.write_blocks(code);
    finish::tidy(&mut writer.listing.lines, &function.frame, writer.emitter);
    writer.complete_frame();
    if writer.emitter.is_traced() {
        writer.describe_frame();
    }
    writer.listing
}

/// The address of a symbol, as a pointer holds it.
pub(super) fn address_of(emitter: &mut Emitter<'_>, symbol: SymbolId, offset: i16) -> Immediate {
    let is_code = emitter.module.symbols.get(symbol).is_none_or(|symbol| symbol.kind.is_code());
    let value = Value::from(emitter.symbol(symbol)).plus(i64::from(offset) << u8::from(is_code));
    Immediate { value, part: if is_code { Part::FUNCTION } else { Part::WHOLE } }
}

impl<'a, 'unit> BlockWriter<'a, 'unit> for Writer<'a, 'unit> {
    type Op = Op;

    fn emitter(&self) -> &Emitter<'unit> {
        self.emitter
    }

    fn start_block(&mut self) -> Option<&'unit [embcc_codegen::Instruction]> {
        let mut labels = 0;
        let instructions = self.emitter.next_block_with(|_, label| {
            self.listing.label(label);
            labels += 1;
        })?;
        // Any label but the block's own is one whose address is taken.
        if labels > 1 {
            self.listing.push(Step::Opaque(Traffic::default()));
        }
        Some(instructions)
    }

    #[inline]
    fn locate(&mut self, instruction: &embcc_codegen::Instruction) {
        self.emitter.locate_with(instruction.origin, self.listing.marker());
    }

    #[inline]
    fn begin_ops(&mut self, instruction: &embcc_codegen::Instruction, operands: &'a [Operand]) {
        let [reads, writes] = self.function.traffic(instruction);
        (self.operands, self.traffic) = (operands, Traffic::of(reads, writes));
    }

    fn write_op(&mut self, op: &Op) {
        match *op {
            Op::Gather(ref bytes) => {
                let sources = self.sources(bytes);
                self.assign(self.register(0), &sources);
            }
            Op::Extend(count) => self.extend(count),
            Op::Arithmetic(op, ref bytes) => {
                let sources = self.sources(bytes);
                self.arithmetic(op, self.register(0), &sources);
            }
            Op::Negate => self.negate(),
            Op::Shift { op, first, end, bits, counter } => {
                let start = self.register(0);
                self.shift(
                    op,
                    start + first..start + end,
                    bits,
                    counter.map(|operand| self.register(operand)),
                );
            }
            Op::ShiftBy(op, count) => self.shift_by(op, count),
            Op::Multiply(ref left, ref right) => self.multiply(left, right),
            Op::Load(address, manner) => self.load(address, manner),
            Op::Store(address, manner, ref bytes) => self.store(address, manner, bytes),
            Op::Constant(address) => self.load_address(self.register(0), address),
            Op::ChangePort(mnemonic, port, bit) => {
                self.write(Instruction::new(mnemonic, 0, bit).with_number(port))
            }
            Op::Set(test) => self.set(test),
            Op::Replace(test, ref bytes) => {
                let (when, sources) = (self.test(test.opposite()), self.sources(bytes));
                self.unless(when, |writer| writer.assign(writer.register(0), &sources));
            }
            Op::Branch(test, edges) => self.branch_along(edges, |writer, holds, target| {
                let when = writer.test(if holds { test } else { test.opposite() });
                writer.branch(when, target);
            }),
            Op::Table(ref edges) => self
                .listing
                .table(Step::Dispatch, edges.iter().map(|edge| self.emitter.label(*edge)).collect()),
            Op::JumpThrough => self.listing.push(Step::Computed),
            Op::Push(ref bytes) => {
                self.sources(bytes).into_iter().rev().for_each(|byte| self.put_with(Push, 0, byte))
            }
            Op::PushCopy(size) => self.push_copy(size),
            Op::Call(callee, pushed) => {
                let instruction = self.call_of(callee, [Call, Icall]);
                self.listing.push(Step::Call {
                    instruction,
                    traffic: self.traffic,
                    has_stack_arguments: pushed > 0,
                });
                self.drop_arguments(pushed);
            }
            Op::Routine(name) => {
                let instruction = Instruction::bare(Call).with(self.emitter.stream.symbol(name.as_bytes()));
                self.listing.push(Step::Call {
                    instruction,
                    traffic: self.traffic,
                    has_stack_arguments: false,
                });
            }
            Op::TailCall(callee) => self.tail_call(callee),
            Op::Return => self.leave_function(),
            Op::ReadStackPointer => self.read_stack_pointer(self.register(0)),
            Op::WriteStackPointer(operand) => self.write_stack_pointer(self.register(operand)),
            Op::SaveContext => self.save_context(),
            Op::ResumeContext => self.resume_context(),
            Op::Asm(ref statement) => {
                let operands = self.operands;
                let register = |operand: u8| operands[usize::from(operand)].register().unwrap_or(TEMPORARY);
                let text = inline_asm::text(self.emitter, statement, register);
                self.listing.push(Step::Opaque(self.traffic));
                self.listing.assembly(text, self.emitter.stream.position());
                statement
                    .labels
                    .iter()
                    .for_each(|edge| self.branch(When::Unknown, self.emitter.label(*edge)));
                statement.next.into_iter().for_each(|edge| self.jump_along(edge));
            }
            Op::Undefined | Op::Integer(_) => {}
        }
    }

    fn write_move(&mut self, copy: Move) {
        self.copy(copy);
    }

    fn jump(&mut self, target: Symbol) {
        self.branch(When::Always, target);
    }
}

impl Writer<'_, '_> {
    fn register(&self, operand: u8) -> u8 {
        self.operands[usize::from(operand)].register().unwrap_or(TEMPORARY)
    }

    /// The first register of operand 0, and how many it has.
    fn result(&self) -> (u8, u8) {
        (self.register(0), self.function.ty(self.operands[0].value).bytes() as u8)
    }

    fn source(&mut self, byte: Byte) -> Source {
        match byte {
            Byte::Of(operand, index) => Source::Register(self.register(operand) + index),
            Byte::Number(number) => Source::number(number),
            Byte::Symbol(symbol, offset, index) => {
                Source::bytes_of(address_of(self.emitter, symbol, offset), 2)[usize::from(index)]
            }
        }
    }

    fn sources(&mut self, bytes: &Bytes) -> Sources {
        bytes.iter().map(|byte| self.source(*byte)).collect()
    }

    /// The register of a byte that is one or is zero.
    fn held(&self, byte: Byte) -> u8 {
        if let Byte::Of(operand, index) = byte { self.register(operand) + index } else { ZERO }
    }

    #[inline]
    fn write(&mut self, instruction: Instruction) {
        self.listing.push(Step::Plain(instruction));
    }

    #[inline]
    fn put(&mut self, mnemonic: Mnemonic, first: u8, second: u8) {
        self.write(Instruction::new(mnemonic, first, second));
    }

    /// An instruction that lacks only its second register.
    fn write_with(&mut self, instruction: Instruction, source: Source) {
        self.listing.push(match source {
            Source::Register(second) => Step::Plain(Instruction { second, ..instruction }),
            Source::Constant(constant) => {
                Step::Constant(instruction, constant.as_number().map_or(constant, Immediate::number))
            }
        });
    }

    fn put_with(&mut self, mnemonic: Mnemonic, first: u8, source: Source) {
        self.write_with(Instruction::new(mnemonic, first, 0), source);
    }

    fn new_label(&mut self) -> Symbol {
        self.emitter.stream.new_label()
    }

    fn label_here(&mut self) -> Symbol {
        self.listing.label_here(self.emitter.stream)
    }

    fn branch(&mut self, when: When, target: Symbol) {
        self.listing.push(Step::Branch(when, target));
    }

    /// Copies bytes, all at once, to the registers from `first` on.
    fn assign(&mut self, first: u8, sources: &[Source]) {
        let moves = (first..).zip(sources).filter_map(|(to, source)| match *source {
            Source::Register(from) if from != to => Some((to, from)),
            _ => None,
        });
        let mut moves: SmallVec<[(u8, u8); 4]> = moves.collect();
        while !moves.is_empty() {
            let is_free = |register: u8| moves.iter().all(|(_, from)| *from != register);
            let is_pair =
                |&(to, from): &(u8, u8)| (to | from) & 1 == 0 && moves.contains(&(to + 1, from + 1));
            if let Some(&(to, from)) =
                moves.iter().find(|it| is_pair(it) && is_free(it.0) && is_free(it.0 + 1))
            {
                self.put(Movw, to, from);
                moves.retain(|(other, _)| *other & !1 != to);
            } else if let Some(index) = moves.iter().position(|(to, _)| is_free(*to)) {
                let (to, from) = moves.remove(index);
                self.put(Mov, to, from);
            } else {
                let blocked = moves[0].0;
                self.put(Mov, TEMPORARY, blocked);
                moves.iter_mut().filter(|(_, from)| *from == blocked).for_each(|(_, from)| *from = TEMPORARY);
            }
        }
        let constants = (first..).zip(sources).filter(|(_, source)| matches!(source, Source::Constant(_)));
        constants.for_each(|(to, source)| self.put_with(Mov, to, *source));
    }

    fn copy(&mut self, Move { from, to, value }: Move) {
        let size = self.function.ty(value).bytes() as u8;
        let sources = match (from, to) {
            (Location::Register(from), _) => Source::registers(from, size),
            (Location::Memory(slot), Location::Register(to)) => {
                return self.load_from(self.spilled(slot), Manner::Plain, to, size);
            }
            (Location::Constant(recipe), _) => match (&self.recipes[recipe as usize], to) {
                (&Op::Integer(number), _) => Source::bytes_of(Immediate::number(number), size),
                (&Op::Constant(address), Location::Register(to)) => return self.load_address(to, address),
                _ => return,
            },
            (Location::Memory(_), _) => return,
        };
        match to {
            Location::Register(to) => self.assign(to, &sources),
            Location::Memory(slot) => self.store_to(self.spilled(slot), Manner::Plain, &sources),
            Location::Constant(_) => {}
        }
    }

    /// Prepares a test, and says when it holds.
    fn test(&mut self, test: Test) -> When {
        match test {
            Test::Compare(branch, left, right) => {
                for (index, (left, right)) in left.iter().zip(self.sources(&right)).enumerate() {
                    self.put_with(if index == 0 { Cp } else { Cpc }, self.held(*left), right);
                }
                When::Flags(branch)
            }
            Test::Bit(byte, bit, is_set) => When::Bit(self.held(byte), bit, is_set),
            Test::Port(port, bit, is_set) => When::Port(port, bit, is_set),
        }
    }

    /// Does something unless `when`.
    fn unless(&mut self, when: When, write: impl FnOnce(&mut Self)) {
        let after = self.new_label();
        self.branch(when, after);
        write(self);
        self.listing.label(after);
    }

    /// Neither a move nor a constant changes the flags.
    fn set(&mut self, test: Test) {
        let (result, size) = self.result();
        let when = match self.test(test) {
            When::Bit(register, bit, is_set) if register == result => {
                self.put(Bst, register, bit);
                When::Flags(if is_set { Brts } else { Brtc })
            }
            when => when,
        };
        self.put_with(Mov, result, Source::number(1));
        self.unless(when, |writer| writer.put_with(Mov, result, Source::number(0)));
        (result + 1..result + size).for_each(|above| self.put_with(Mov, above, Source::number(0)));
    }

    fn call_of(&mut self, callee: Callee, [direct, indirect]: [Mnemonic; 2]) -> Instruction {
        match callee {
            Callee::Symbol(symbol) => Instruction::bare(direct).with(self.emitter.symbol(symbol)),
            Callee::Operand(_) => Instruction::bare(indirect),
        }
    }

    /// The last step, unless a label follows it.
    fn last_step(&mut self) -> Option<&mut Step> {
        match self.listing.lines.iter_mut().rfind(|line| !matches!(line, Line::Mark(_)))? {
            Line::Instruction(step) => Some(step),
            _ => None,
        }
    }
}

impl Traffic {
    /// Code that is not ours may expect zero in `r1`, and may change `r0`.
    fn of(reads: RegisterSet, writes: RegisterSet) -> Self {
        Self { reads: reads.0 as u32 | 1 << ZERO, writes: writes.0 as u32 | 1 << TEMPORARY }
    }
}
