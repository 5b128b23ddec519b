//! Fills in the placeholders of [`Op`]s and hands the instructions to a listing.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::{Stream, Symbol};
use embcc_codegen::{
    BlockWriter, Callee, Code, EdgeId, Emitter, Listing, Location, MachineFunction, Move, Unwind,
};
use embcc_ir::{SymbolId, Type};
use embcc_targets::arm::Features;

use super::frame::Layout;
use super::listing;
use super::op::{Argument, Index, Op, Step};
use super::runtime_names::eabi_suffix;
use crate::isa::Mnemonic::*;
use crate::isa::{self, Condition, Flags, Indexing, Instruction, Mnemonic, Operand, Register};
use crate::registers::{DESTROYED_BY_CALLS, FRAME_POINTER, S0};
use crate::relocate::ENTRY_PREFIX;

pub(super) struct Writer<'a, 'unit> {
    pub features: Features,
    pub emitter: &'a mut Emitter<'unit>,
    pub function: &'a MachineFunction,
    pub recipes: &'a [Op],
    pub layout: Layout,
    pub listing: &'a mut Listing<Instruction>,
    /// The instructions since the last label, which may still be combined.
    pub run: Vec<Instruction>,
    /// Labels for debug information, each with the index of the instruction that follows it.
    marks: Vec<(usize, Symbol)>,
    /// Whether the last instruction is an access that may be merged with the next.
    pub last_may_pair: bool,
    /// For each core register, the constant or the spill slot of which it holds a copy.
    pub copies: [Option<Location>; S0 as usize],
    /// Those of the instruction being written.
    operands: &'a [embcc_codegen::Operand],
    own_labels: [Option<Symbol>; 2],
    /// An epilogue that other returns may jump to.
    pub shared_return: Option<Symbol>,
    /// How much is pushed below the frame.
    pub borrowed_bytes: i32,
}

pub(super) fn function(features: Features, emitter: &mut Emitter<'_>, code: &Code<Op>) {
    let entry = code.function.frame.is_secure_entry.then(|| emitter.define_second_name(ENTRY_PREFIX));
    let lines = list(features, emitter, code).lines;
    listing::write(emitter.stream, lines);
    entry.into_iter().for_each(|symbol| emitter.stream.end_symbol(symbol));
}

pub(super) fn list(features: Features, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Instruction> {
    let mut listing = Listing::default();
    // Only the layout shows whether a branch is so far that it must be a `bl`.
    for must_save_link in [false, true] {
        let layout = Layout::new(&code.function.frame, features, must_save_link);
        let mut writer = Writer {
            features,
            emitter,
            function: &code.function,
            recipes: &code.recipes,
            layout,
            listing: &mut listing,
            run: Vec::new(),
            marks: Vec::new(),
            last_may_pair: false,
            copies: Default::default(),
            operands: &[],
            own_labels: [None; 2],
            shared_return: None,
            borrowed_bytes: 0,
        };
        writer.prologue();
        writer.flush();
        writer.listing.prologue = writer.listing.lines.len();
        writer.write_blocks(code);
        listing.saves_link = layout.saves_link();
        listing.may_join =
            listing.saves_link || features.contains(Features::BASELINE) || listing::is_small(&listing);
        if listing.may_join || !listing::has_far_branch(emitter.stream, &listing) {
            break;
        }
        listing.lines.clear();
        emitter.rewind();
    }
    listing
}

fn marker(marks: &mut Vec<(usize, Symbol)>, before: usize) -> impl FnOnce(&mut Stream) -> Symbol {
    move |stream| {
        let label = stream.new_label();
        marks.push((before, label));
        label
    }
}

/// The register of an allocator's number.
#[inline]
pub(super) fn register(number: u8, ty: Type) -> Register {
    match number.checked_sub(S0) {
        None => Register::General(number),
        Some(single) if ty == Type::F64 => Register::Double(single / 2),
        Some(single) => Register::Single(single),
    }
}

impl<'a, 'unit> BlockWriter<'a, 'unit> for Writer<'a, 'unit> {
    type Op = Op;

    fn emitter(&self) -> &Emitter<'unit> {
        self.emitter
    }

    fn start_block(&mut self) -> Option<&'unit [embcc_codegen::Instruction]> {
        self.flush();
        let instructions = self.listing.start_block(self.emitter)?;
        self.copies = Default::default();
        self.prologue();
        Some(instructions)
    }

    #[inline]
    fn locate(&mut self, instruction: &embcc_codegen::Instruction) {
        self.emitter.locate_with(instruction.origin, marker(&mut self.marks, self.run.len()));
    }

    #[inline]
    fn begin_ops(&mut self, _: &embcc_codegen::Instruction, operands: &'a [embcc_codegen::Operand]) {
        (self.operands, self.own_labels) = (operands, [None; 2]);
    }

    #[inline]
    fn end_ops(&mut self) {
        let results = self.operands.iter().filter(|operand| operand.role.is_def());
        results.filter_map(|result| result.register()).for_each(|unit| self.forget(unit));
    }

    #[inline]
    fn write_op(&mut self, op: &Op) {
        match *op {
            Op::Plain(ref step) => self.step(step),
            Op::When(condition, ref step) => self.conditionally(condition, |writer| writer.step(step)),
            Op::Convert([(result_type, result), (source_type, source)]) => {
                let operands = [self.operand(result).into(), self.operand(source).into()];
                self.write(Instruction::new(Vcvt, operands).with_types(result_type, source_type));
            }
            Op::Constant(constant) => self.make_constant(self.operand(0), constant),
            Op::AddNumber(result, source, number) => {
                self.add_number(self.operand(result), self.operand(source), number)
            }
            Op::Access { mnemonic, value, address, may_pair } => {
                self.access_address(mnemonic, self.operand(value), address, may_pair)
            }
            Op::TestZero(tested) => self.test_zero(self.operand(tested)),
            Op::Choose(condition, arms) => self.choose(condition, arms.map(|arm| self.argument(arm))),
            Op::Label(index) => {
                let label = self.own_label(index);
                self.define(label);
            }
            Op::GoTo(condition, index) => {
                let label = self.own_label(index);
                self.write(Instruction::branch(condition, label));
            }
            Op::Branch(condition, edges) => self.branch(condition, edges, None),
            Op::BranchIfZero(tested, edges) => self.branch(Condition::Eq, edges, Some(self.operand(tested))),

            Op::Table(ref edges) => {
                let targets: Vec<Symbol> = edges.iter().map(|edge| self.emitter.label(*edge)).collect();
                let index = self.operand(0);
                self.flush();
                self.listing.table(Instruction::new(Tbb, [index.into()]), targets);
                self.copies = Default::default();
            }
            Op::Call(callee) => self.call(callee, [Bl, Blx]),
            Op::ReadThreadPointer => {
                DESTROYED_BY_CALLS.for_each(|unit| self.forget(unit));
                let routine = self.emitter.stream.symbol(b"__aeabi_read_tp");
                self.write(Instruction::new(Bl, [Operand::Target]).with_value(routine));
            }
            Op::TailCall(callee, results) => self.tail_call(callee, results),
            Op::Return(results) => self.return_from_function(results),
            Op::NonSecureCall(arguments) => self.call_non_secure(arguments),
            Op::SecureReturn(results) => self.return_to_non_secure(results),
            Op::SaveContext => self.save_context(),
            Op::Asm(ref asm) => self.inline_asm(asm),
        }
    }

    fn write_move(&mut self, Move { from, to, value }: Move) {
        self.copy(self.function.ty(value), to, from);
    }

    fn jump(&mut self, target: Symbol) {
        self.write(Instruction::branch(Condition::Always, target));
    }
}

impl Writer<'_, '_> {
    #[inline]
    pub fn has_thumb2(&self) -> bool {
        self.features.contains(Features::THUMB2)
    }

    #[inline]
    pub fn size(&self, instruction: &Instruction) -> Option<u8> {
        isa::size(instruction, self.features)
    }

    pub fn flush(&mut self) {
        let mut marks = self.marks.drain(..).peekable();
        for (index, instruction) in self.run.drain(..).enumerate() {
            while let Some((_, label)) = marks.next_if(|(before, _)| *before <= index) {
                self.listing.mark(label);
            }
            self.listing.push(instruction);
        }
        marks.for_each(|(_, label)| self.listing.mark(label));
        self.last_may_pair = false;
    }

    #[inline]
    pub fn write(&mut self, instruction: Instruction) {
        self.run.push(instruction);
        self.last_may_pair = false;
    }

    /// Writes an instruction that keeps the flags.
    #[inline]
    pub fn put<const COUNT: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; COUNT]) {
        self.write(Instruction::new(mnemonic, operands));
    }

    /// Writes an instruction that may set the flags.
    #[inline]
    pub fn put_short<const COUNT: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; COUNT]) {
        self.write(Instruction::new(mnemonic, operands).with_flags(Flags::Either));
    }

    /// Tells a debugger how the last instruction has changed the way to the caller's frame.
    pub fn unwind(&mut self, rules: &[Unwind]) {
        self.emitter.unwind_with(rules, marker(&mut self.marks, self.run.len()));
    }

    pub fn define(&mut self, label: Symbol) {
        self.flush();
        self.listing.label(label);
    }

    pub fn symbol(&mut self, id: SymbolId) -> Symbol {
        match self.emitter.routine_name(id).and_then(|name| eabi_suffix(&name)) {
            Some(suffix) => self.emitter.stream.symbol(format!("__aeabi_{suffix}").as_bytes()),
            None => self.emitter.symbol(id),
        }
    }

    #[inline]
    pub fn operand(&self, index: Index) -> Register {
        let operand = &self.operands[usize::from(index)];
        let number = operand.register().expect("selection asks for every operand in a register");
        register(number, self.function.ty(operand.value))
    }

    #[inline]
    fn argument(&self, argument: Argument) -> Operand {
        match argument {
            Argument::Operand(index) => self.operand(index).into(),
            Argument::At(index) => Operand::memory(self.operand(index), 0),
            Argument::Exact(operand) => operand,
        }
    }

    fn own_label(&mut self, index: u8) -> Symbol {
        *self.own_labels[usize::from(index)].get_or_insert_with(|| self.emitter.stream.new_label())
    }

    /// The short forms of most operations overwrite their first source.
    #[inline]
    fn step(&mut self, &Step { mnemonic, flags, arguments }: &Step) {
        let mut operands = arguments.map(|argument| self.argument(argument));
        if let [result, first, second @ Operand::Register(_), Operand::None] = operands {
            if second == result && matches!(mnemonic, Add | Adc | And | Orr | Eor | Mul) {
                operands.swap(1, 2);
            } else if first != result && !self.has_thumb2() && matches!(mnemonic, Adc | And | Orr | Eor | Mul)
            {
                self.put(Mov, [result, first]);
                operands[1] = result;
            }
        }
        self.write(Instruction::new(mnemonic, operands).with_flags(flags));
    }

    /// Makes what `write` writes depend on a condition.
    fn conditionally(&mut self, condition: Condition, write: impl FnOnce(&mut Self)) {
        if !self.has_thumb2() {
            let skip = self.emitter.stream.new_label();
            self.write(Instruction::branch(condition.inverse(), skip));
            write(self);
            return self.define(skip);
        }
        let start = self.run.len();
        write(self);
        for instruction in &mut self.run[start..] {
            *instruction = instruction.when(condition).with_flags(Flags::Keep);
        }
    }

    fn assign(&mut self, result: Register, source: Operand) {
        match source {
            Operand::Register(source) => self.move_register(result, source),
            Operand::Immediate(number) => self.load_number(result, number),
            _ => {}
        }
    }

    fn choose(&mut self, mut condition: Condition, [mut chosen, mut other]: [Operand; 2]) {
        let result = self.operand(0);
        // The arm that is taken first must leave the flags and the other arm alone.
        if chosen == result.into() || other != result.into() && matches!(other, Operand::Immediate(_)) {
            (condition, chosen, other) = (condition.inverse(), other, chosen);
        }
        match other {
            Operand::Register(_) => self.assign(result, other),
            _ => self.conditionally(condition.inverse(), |writer| writer.assign(result, other)),
        }
        if chosen != result.into() {
            self.conditionally(condition, |writer| writer.assign(result, chosen));
        }
    }

    fn test_zero(&mut self, tested: Register) {
        if !self.reuse_flags(tested) {
            self.put(Cmp, [tested.into(), 0.into()]);
        }
    }

    /// Has the instruction that computed `tested` set the flags, if nothing since has changed them.
    fn reuse_flags(&mut self, tested: Register) -> bool {
        let tested = Operand::from(tested);
        for index in (0..self.run.len()).rev().take(4) {
            let earlier = self.run[index];
            let [result, source, ..] = earlier.operands;
            let is_plain_access =
                matches!(source, Operand::Memory(_, _, Indexing::Offset) | Operand::Indexed(..));
            let describes = match earlier.mnemonic {
                _ if earlier.condition != Condition::Always => return false,
                Mov => result == tested || source == tested,
                Add | Adc | Sub | Sbc | Rsb | And | Orr | Orn | Eor | Bic | Mvn | Lsl | Lsr | Asr => {
                    result == tested
                }
                Str | Strb | Strh if is_plain_access => continue,
                Ldr | Ldrb | Ldrh if is_plain_access && result != tested => continue,
                _ => return false,
            };
            let setting = earlier.with_flags(Flags::Set);
            if describes && self.size(&setting).is_some() {
                self.run[index] = setting;
                return true;
            } else if earlier.mnemonic != Mov || earlier.flags != Flags::Keep || describes {
                return false;
            }
        }
        false
    }

    fn branch(&mut self, condition: Condition, edges: [EdgeId; 2], tested: Option<Register>) {
        self.branch_along(edges, |writer, holds, target| {
            writer.jump_if(if holds { condition } else { condition.inverse() }, tested, target)
        });
    }

    /// With a register, the condition is about how that compares with zero.
    fn jump_if(&mut self, condition: Condition, tested: Option<Register>, target: Symbol) {
        let mut branch = Instruction::branch(condition, target);
        if let Some(tested) = tested.filter(|tested| !self.reuse_flags(*tested)) {
            if tested.is_low() && self.features.contains(Features::BASELINE) {
                let mnemonic = if condition == Condition::Eq { Cbz } else { Cbnz };
                branch = Instruction::new(mnemonic, [tested.into(), Operand::Target]).with_value(target);
            } else {
                self.put(Cmp, [tested.into(), 0.into()]);
            }
        }
        self.write(branch);
    }

    /// Takes the mnemonics for a direct call and for one through a register.
    pub fn call(&mut self, callee: Callee, [direct, indirect]: [Mnemonic; 2]) {
        DESTROYED_BY_CALLS.for_each(|unit| self.forget(unit));
        let symbol = match callee {
            Callee::Operand(index) => return self.put(indirect, [self.operand(index).into()]),
            Callee::Symbol(id) => self.symbol(id),
        };
        self.write(Instruction::new(direct, [Operand::Target]).with_value(symbol));
    }

    fn save_context(&mut self) {
        let [buffer, word] = [0, 1].map(Register::General);
        let [resumed, done] = [0, 1].map(|index| self.own_label(index));
        self.put(Str, [Register::General(FRAME_POINTER).into(), Operand::memory(buffer, 0)]);
        self.write(Instruction::literal(word, resumed));
        self.put(Str, [word.into(), Operand::memory(buffer, 4)]);
        self.put(Mov, [word.into(), Register::SP.into()]);
        self.put(Str, [word.into(), Operand::memory(buffer, 8)]);
        self.load_number(buffer, 0);
        self.jump(done);
        self.define(resumed);
        self.load_number(buffer, 1);
        self.define(done);
        self.copies = Default::default();
    }
}
