//! Fills in the placeholders of [`Op`]s and hands the instructions to the table.

use embcc_asm::{Modifier, ObjectFormat, Symbol, Value};
use embcc_codegen::{BlockWriter, Code, Emitter, InstructionKind, Location, MachineFunction, Move, Unwind};
use embcc_ir::Type;
use embcc_targets::x86_64::Features;

use super::frame::Layout;
use super::op::{Address, Anchor, Argument, Index, Op, working_size};
use crate::isa::unwind::Step;
use crate::isa::{self, Condition, Instruction, Memory, Mnemonic, Operand, Register, Size, modifier};
use crate::registers::XMM0;

pub(super) struct Writer<'a, 'unit> {
    pub emitter: &'a mut Emitter<'unit>,
    pub function: &'a MachineFunction,
    pub layout: Layout,
    pub features: Features,
    pub recipes: &'a [Op],
    /// Those of the instruction being written.
    operands: &'a [embcc_codegen::Operand],
    /// The register whose value the zero and sign flags describe.
    flags_describe: Option<Register>,
    /// An epilogue that other returns may jump to.
    shared_return: Option<Symbol>,
    /// Whether the instruction being written has taken down the frame.
    pub has_left: bool,
    /// Whether the last instruction so far never leads to the next.
    is_closed: bool,
}

pub(super) fn function(features: Features, emitter: &mut Emitter<'_>, code: &Code<Op>) {
    let (function, recipes) = (&code.function, &code.recipes[..]);
    let layout = Layout::new(features, &function.frame);
    let mut writer = Writer {
        emitter,
        function,
        layout,
        features,
        recipes,
        operands: &[],
        flags_describe: None,
        shared_return: None,
        has_left: false,
        is_closed: false,
    };
    if !function.frame.is_naked {
        writer.prologue();
    }
    writer.write_blocks(code);
    // These systems look a return address up as it is, so it must not be the start of the next function.
    if !writer.is_closed
        && !function.frame.is_naked
        && writer.emitter.options.addressing.format != ObjectFormat::Elf
    {
        writer.put(Mnemonic::Ud2, Size::None, []);
    }
    writer.describe(Step::End);
}

/// The register of an allocator's number.
#[inline]
fn register(number: u8, size: Size) -> Register {
    if number < XMM0 { Register::general(number, size) } else { Register::xmm(number - XMM0) }
}

impl<'a, 'unit> BlockWriter<'a, 'unit> for Writer<'a, 'unit> {
    type Op = Op;

    fn emitter(&self) -> &Emitter<'unit> {
        self.emitter
    }

    fn start_block(&mut self) -> Option<&'unit [embcc_codegen::Instruction]> {
        let instructions = self.emitter.next_block()?;
        self.flags_describe = None;
        self.prologue();
        Some(instructions)
    }

    #[inline]
    fn locate(&mut self, instruction: &embcc_codegen::Instruction) {
        if !matches!(instruction.kind, InstructionKind::Jump(edge) if self.emitter.falls_through(edge)) {
            self.emitter.locate(instruction.origin);
        }
    }

    #[inline]
    fn begin_ops(&mut self, _: &embcc_codegen::Instruction, operands: &'a [embcc_codegen::Operand]) {
        self.operands = operands;
    }

    #[inline]
    fn end_ops(&mut self) {
        if core::mem::take(&mut self.has_left) {
            self.emitter.unwind(&[Unwind::Restore]);
        }
    }

    #[inline]
    fn write_op(&mut self, op: &Op) {
        match *op {
            Op::Plain(mnemonic, size, ref arguments) | Op::Locked(mnemonic, size, ref arguments) => {
                let operands = [self.argument(&arguments[0]), self.argument(&arguments[1])];
                self.write(&Instruction::new(mnemonic, size, operands).with_prefix(op.prefix()));
            }
            Op::Commutative(mnemonic, size, ref right) => self.commutative(mnemonic, size, right),
            Op::MultiplyBy(size, ref source, factor) => {
                let operands = [self.operand(0, size), self.argument(source), Operand::number(factor.into())];
                self.put(Mnemonic::Imul, size, operands);
            }
            Op::TestOperand { operand, size, reads_zero_or_sign } => match self.operand(operand, size) {
                Operand::Register(tested) if reads_zero_or_sign && self.flags_describe == Some(tested) => {}
                tested @ Operand::Register(_) => self.put(Mnemonic::Test, size, [tested, tested]),
                tested => self.put(Mnemonic::Cmp, size, [tested, Operand::number(0)]),
            },
            Op::Set(condition, result) => {
                self.write(
                    &Instruction::new(Mnemonic::Setcc, Size::None, [self.operand(result, Size::Byte)])
                        .when(condition),
                );
            }
            Op::Choose(condition) => self.choose(condition),
            Op::JumpIf(condition, edge) => self.jump_if(condition, self.emitter.label(edge)),
            Op::Branch(condition, edges) => self.branch_along(edges, |writer, holds, target| {
                writer.jump_if(if holds { condition } else { condition.negated() }, target)
            }),
            Op::Jump(edge) => self.jump_along(edge),
            Op::Epilogue { ends_in_register } => {
                self.epilogue();
                // By this prefix the unwinder of Windows tells a jump that leaves the function from a switch.
                if ends_in_register && self.features.contains(Features::WINDOWS) {
                    self.emitter.stream.integer(0x48, 1);
                }
            }
            Op::ProbeStack => self.probe_stack(),
            Op::Return => self.leave_function(),
            Op::SaveContext => self.save_context(),
            Op::FindThreadLocal(symbol) => self.find_thread_local(symbol),
            Op::Asm(ref asm) => {
                (self.flags_describe, self.is_closed) = (None, false);
                self.inline_asm(asm);
            }
            Op::Undefined | Op::Integer(_) | Op::Float(..) | Op::AddressOf(..) => {}
        }
    }

    fn write_move(&mut self, Move { from, to, value }: Move) {
        self.copy(self.function.ty(value), to, from);
    }

    fn jump(&mut self, target: Symbol) {
        self.put(Mnemonic::Jmp, Size::None, [Operand::target(target)]);
    }
}

impl Writer<'_, '_> {
    #[inline]
    fn write(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        self.is_closed = matches!(instruction.mnemonic, Ret | Jmp | Ud2);
        self.flags_describe = match (instruction.mnemonic, instruction.operands[0]) {
            (Add | Sub | And | Or | Xor | Neg | Inc | Dec, Operand::Register(result)) => Some(result),
            (Mov | Lea, Operand::Register(written)) => {
                self.flags_describe.filter(|old| old.number() != written.number())
            }
            (Mov, _) => self.flags_describe,
            _ => None,
        };
        isa::emit(self.emitter.stream, instruction);
    }

    #[inline]
    pub fn put<const COUNT: usize>(&mut self, mnemonic: Mnemonic, size: Size, operands: [Operand; COUNT]) {
        self.write(&Instruction::new(mnemonic, size, operands));
    }

    pub fn jump_if(&mut self, condition: Condition, target: Symbol) {
        self.write(&Instruction::new(Mnemonic::Jcc, Size::None, [Operand::target(target)]).when(condition));
    }

    #[inline]
    fn location(&self, index: Index) -> Location {
        self.function.location(&self.operands[usize::from(index)])
    }

    #[inline]
    pub fn place(&self, location: Location, size: Size) -> Operand {
        match location {
            Location::Register(number) => register(number, size).into(),
            Location::Memory(slot) => self.layout.local(self.function.frame.spill_slot(slot)).into(),
            Location::Constant(_) => Operand::None,
        }
    }

    #[inline]
    pub fn operand(&self, index: Index, size: Size) -> Operand {
        self.place(self.location(index), size)
    }

    #[inline]
    pub fn argument(&mut self, argument: &Argument) -> Operand {
        match *argument {
            Argument::None => Operand::None,
            Argument::Operand(index, size) => self.operand(index, size),
            Argument::Register(register) => register.into(),
            Argument::Memory(ref address) => self.memory(address).into(),
            Argument::Number(number) => Operand::number(number),
            Argument::Symbol(symbol, offset) => {
                Operand::Immediate(Value::from(self.emitter.symbol(symbol)).plus(offset.into()))
            }
            Argument::Target(symbol) => self.callee(symbol),
            Argument::Literal(size, bits) => {
                Memory::at_symbol(self.emitter.literal(size, bits.into()), 0).into()
            }
        }
    }

    #[inline]
    pub fn memory(&mut self, address: &Address) -> Memory {
        let in_register = |index: Index| {
            Register::general(self.operands[usize::from(index)].register().unwrap_or(0), Size::Qword)
        };
        let (base, index) = (address.base.map(in_register), address.index.map(in_register));
        let plain = Memory { base, ..Memory::absolute(0) };
        let memory = match address.anchor {
            Anchor::None => plain,
            Anchor::Slot(slot) => self.layout.local(self.function.frame.slot(slot)),
            Anchor::Symbol(symbol) if base.or(index).is_none() => {
                Memory::at_symbol(self.emitter.symbol(symbol), 0)
            }
            Anchor::Symbol(symbol) => plain.with_symbol(self.emitter.symbol(symbol), Modifier::NONE),
            Anchor::ThreadLocal(symbol) => {
                plain.with_symbol(self.emitter.symbol(symbol), modifier::TPOFF).in_segment(Register::FS)
            }
            Anchor::ThreadOffset(symbol) => plain.with_symbol(self.emitter.symbol(symbol), modifier::TPOFF),
            Anchor::Thread => plain.in_segment(Register::FS),
            Anchor::AddressSlot(symbol) => self.address_slot(symbol),
            Anchor::ThreadOffsetSlot(symbol) => {
                Memory::based(Register::RIP, 0).with_symbol(self.emitter.symbol(symbol), modifier::GOTTPOFF)
            }
            Anchor::Table(table) if index.is_none() => Memory::at_symbol(self.emitter.table(table), 0),
            Anchor::Table(table) => plain.with_symbol(self.emitter.table(table), Modifier::NONE),
            Anchor::Frame(area) => self.layout.area(area),
            Anchor::Spill(operand) => match self.operand(operand, Size::None) {
                Operand::Memory(memory) => memory,
                _ => plain,
            },
        };
        Memory {
            index,
            scale: address.scale,
            displacement: memory.displacement.wrapping_add(address.displacement),
            ..memory
        }
    }

    fn commutative(&mut self, mnemonic: Mnemonic, size: Size, right: &Argument) {
        let (result, left, right) = (self.operand(0, size), self.operand(1, size), self.argument(right));
        let wide = |operand: Operand| match operand {
            Operand::Register(narrow) => Some(Register::general(narrow.number(), Size::Qword)),
            _ => None,
        };
        if result == right {
            return self.put(mnemonic, size, [result, left]);
        }
        let step = if let (Mnemonic::Add, Operand::Immediate(number)) = (mnemonic, right) {
            number.as_number()
        } else {
            None
        };
        if result != left {
            let sum = wide(left).filter(|_| mnemonic == Mnemonic::Add).and_then(|base| match step {
                Some(step) => Some(Memory::based(base, step as i32)),
                None => wide(right).map(|index| Memory::based(base, 0).indexed(index, 1)),
            });
            match sum {
                Some(sum) => return self.put(Mnemonic::Lea, size, [result, sum.into()]),
                None => {
                    self.copy(self.function.ty(self.operands[0].value), self.location(0), self.location(1))
                }
            }
        }
        match step {
            Some(1) => self.put(Mnemonic::Inc, size, [result]),
            Some(-1) => self.put(Mnemonic::Dec, size, [result]),
            _ => self.put(mnemonic, size, [result, right]),
        }
    }

    fn choose(&mut self, condition: Condition) {
        let ([result, first, second], ty) =
            ([0, 1, 2].map(|index| self.location(index)), self.function.ty(self.operands[0].value));
        let (condition, chosen, otherwise) =
            if result == first { (condition.negated(), second, first) } else { (condition, first, second) };
        if result != otherwise {
            self.copy(ty, result, otherwise);
        }
        if ty.is_integer() {
            let size = working_size(ty);
            let operands = [self.place(result, size), self.place(chosen, size)];
            return self.write(&Instruction::new(Mnemonic::Cmovcc, size, operands).when(condition));
        }
        let done = self.emitter.stream.new_label();
        self.jump_if(condition.negated(), done);
        self.copy(ty, result, chosen);
        self.emitter.stream.define_label(done);
    }

    fn leave_function(&mut self) {
        if !self.emitter.has_frame() {
            return self.put(Mnemonic::Ret, Size::None, []);
        } else if let Some(shared) = self.shared_return {
            return self.jump(shared);
        }
        if self.emitter.options.for_size() && self.layout.has_long_epilogue() {
            let shared = *self.shared_return.insert(self.emitter.stream.new_label());
            self.emitter.stream.define_label(shared);
        }
        self.epilogue();
        self.put(Mnemonic::Ret, Size::None, []);
    }

    fn save_context(&mut self) {
        let (resume, done) = (self.emitter.stream.new_label(), self.emitter.stream.new_label());
        let scratch = self.operand(0, Size::Qword);
        self.put(Mnemonic::Lea, Size::Qword, [scratch, Memory::at_symbol(resume, 0).into()]);
        let saved = [Register::RBP.into(), scratch, Register::RSP.into()];
        for (offset, word) in [0, 8, 16].into_iter().zip(saved) {
            let place = self.memory(&Address::based(1, offset));
            self.put(Mnemonic::Mov, Size::Qword, [place.into(), word]);
        }
        self.make_constant(Type::I32, self.location(0), &Op::Integer(0));
        self.jump(done);
        self.emitter.stream.define_label(resume);
        self.make_constant(Type::I32, self.location(0), &Op::Integer(1));
        self.emitter.stream.define_label(done);
    }
}
