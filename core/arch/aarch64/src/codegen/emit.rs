//! Fills in the placeholders of [`Op`]s and lists the instructions.

use embcc_asm::{Symbol, Value};
use embcc_codegen::{
    BlockWriter, Callee, Code, EdgeId, Emitter, Listing, MachineFunction, Move, Route, Unwind,
};

use super::frame::Layout;
use super::listing::{Note, Step};
use super::op::{Jump, OPEN, Op, Place};
use super::{AArch64, reach, tidy};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Indexing, Instruction, Operand, Register, Shift, View};
use crate::registers::{LINK, SCRATCH};

pub(super) struct Writer<'a, 'unit> {
    pub machine: AArch64,
    pub emitter: &'a mut Emitter<'unit>,
    pub function: &'a MachineFunction,
    pub layout: Layout,
    pub listing: Listing<Step>,

    /// An epilogue that other returns may jump to.
    pub shared_return: Option<Symbol>,
    pub recipes: &'a [Op],
    /// Those of the instruction being written.
    pub operands: &'a [embcc_codegen::Operand],
}

pub(super) fn list(machine: AArch64, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Step> {
    let (function, layout) = (&code.function, Layout::new(machine, &code.function.frame));
    let mut listing = Listing { saves_link: layout.return_address().is_some(), ..Listing::default() };
    listing.lines.reserve(2 * code.ops.len());
    let mut writer = Writer {
        machine,
        emitter,
        function,
        layout,
        listing,

        shared_return: None,
        recipes: &code.recipes,
        operands: &[],
    };
    writer.emitter.tail_calls_are_jumps = true;
    writer.prologue();
    writer.listing.prologue = writer.listing.lines.len();
    writer.write_blocks(code);
    let mut listing = writer.listing;
    if emitter.options.optimizes() {
        tidy::run(&mut listing.lines);
    }
    reach::lengthen_far_branches(emitter.stream, &mut listing.lines);
    listing
}

/// The 64-bit register of this number.
#[inline]
pub(super) fn x(number: u8) -> Operand {
    View::X.of(number).into()
}

/// `[base, ...]`.
#[inline]
pub(super) fn at(base: u8) -> Operand {
    Operand::Base(base, Indexing::Offset)
}

impl<'a, 'unit> BlockWriter<'a, 'unit> for Writer<'a, 'unit> {
    type Op = Op;

    fn emitter(&self) -> &Emitter<'unit> {
        self.emitter
    }

    fn start_block(&mut self) -> Option<&'unit [embcc_codegen::Instruction]> {
        self.listing.start_block(self.emitter).inspect(|_| self.prologue())
    }

    #[inline]
    fn locate(&mut self, instruction: &embcc_codegen::Instruction) {
        self.listing.locate(self.emitter, instruction);
    }

    #[inline]
    fn begin_ops(&mut self, _: &embcc_codegen::Instruction, operands: &'a [embcc_codegen::Operand]) {
        self.operands = operands;
    }

    #[inline]
    fn write_op(&mut self, op: &Op) {
        match *op {
            Op::Plain(mnemonic, operands, suffix) => self.write(
                Instruction::new(mnemonic, operands.map(|it| self.settled_operand(it))).with_suffix(suffix),
            ),
            Op::Masked(mnemonic, operands, mask) => {
                let [first, second] = operands.map(|operand| self.settled_operand(operand));
                let last = if second == Operand::Value { Operand::None } else { Operand::Value };
                self.put_with(mnemonic, [first, second, last], Value::number(mask));
            }
            Op::Access { mnemonic, data, place, is_plain } => {
                let (data, note) =
                    (self.settled_register(data), if is_plain { Note::Plain } else { Note::None });
                match place {
                    Place::Based(base, offset) => {
                        self.based(mnemonic, data, (self.settled(base), offset), note)
                    }
                    Place::InFrame(anchor, offset) => {
                        self.based(mnemonic, data, self.in_frame(anchor, offset), note)
                    }
                    Place::OnPage(page, id, offset) => {
                        let address = Value::from(self.emitter.symbol(id)).plus(offset.into());
                        self.put_with(
                            mnemonic,
                            [data.into(), at(self.settled(page)), Operand::Value],
                            self.low_part(address),
                        );
                    }
                }
            }
            Op::Branch(jump, edges) => self.branch(jump, edges),

            Op::Table(table) => self.jump_through_table(table),
            Op::Call(callee) => self.call(callee, Note::None),
            Op::TailCall(callee) => self.leave(|writer| writer.call(callee, Note::Leaves)),
            Op::Return => self.leave_function(),
            Op::ReturnAddress => match self.layout.return_address() {
                Some(place) => self.based(Ldr, View::X.of(self.number_of(0)), place, Note::None),
                None => self.put(Mov, [x(self.number_of(0)), x(LINK)]),
            },
            Op::SaveContext => self.save_context(),
            Op::ThreadAddress(symbol) => self.thread_address(symbol),
            Op::Update(op, view, suffix) => self.update_in_loop(op, view, suffix),
            Op::CompareExchange(view, suffix) => self.exchange_in_loop(view, suffix),
            Op::Asm(ref statement) => self.inline_asm(statement),
            Op::Undefined | Op::Integer(_) | Op::Float(_) | Op::Address(..) | Op::Page(..) => {}
        }
    }

    fn write_move(&mut self, copy: Move) {
        self.copy(copy);
    }

    fn jump(&mut self, target: Symbol) {
        self.put_with(B, [Operand::Value], target);
    }
}

impl Writer<'_, '_> {
    /// Tells a debugger how the last instruction has changed the way to the caller's frame.
    pub fn unwind(&mut self, rules: &[Unwind]) {
        self.emitter.unwind_with(rules, self.listing.marker());
    }

    #[inline]
    pub fn noted(&mut self, instruction: Instruction, note: Note) {
        self.listing.push(Step { instruction, note });
    }

    #[inline]
    pub fn write(&mut self, instruction: Instruction) {
        self.noted(instruction, Note::None);
    }

    #[inline]
    pub fn put<const COUNT: usize>(&mut self, mnemonic: Mnemonic, operands: [Operand; COUNT]) {
        self.write(Instruction::new(mnemonic, operands));
    }

    /// The same, for an instruction one of whose operands is `value`.
    #[inline]
    pub fn put_with<const COUNT: usize>(
        &mut self,
        mnemonic: Mnemonic,
        operands: [Operand; COUNT],
        value: impl Into<Value>,
    ) {
        self.write(Instruction::new(mnemonic, operands).with_value(value));
    }

    /// The number of the register that was given to an operand of the instruction being written.
    #[inline]
    pub fn number_of(&self, index: u8) -> u8 {
        self.operands[usize::from(index)].register().unwrap_or(0) % 32
    }

    #[inline]
    fn settled(&self, number: u8) -> u8 {
        number.checked_sub(OPEN).map_or(number, |index| self.number_of(index))
    }

    #[inline]
    fn settled_register(&self, register: Register) -> Register {
        register.view.of(self.settled(register.number))
    }

    #[inline]
    fn settled_operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Register(register) => self.settled_register(register).into(),
            Operand::Base(base, indexing) => Operand::Base(self.settled(base), indexing),
            _ => operand,
        }
    }

    fn branch(&mut self, jump: Jump, edges: [EdgeId; 2]) {
        let branch = match jump {
            Jump::Flags(condition) => Instruction::new(Bcond, [Operand::Value]).with_suffix(condition.0),
            Jump::Zero { register, bit: None, is_zero } => Instruction::new(
                if is_zero { Cbz } else { Cbnz },
                [self.settled_register(register).into(), Operand::Value],
            ),
            Jump::Zero { register, bit: Some(bit), is_zero } => {
                let tested =
                    [self.settled_register(register).into(), Operand::Number(bit.into()), Operand::Value];
                Instruction::new(if is_zero { Tbz } else { Tbnz }, tested)
            }
        };
        self.branch_along(edges, |writer, holds, target| {
            writer.write(if holds { branch } else { reach::opposite(branch) }.with_value(target));
        });
    }

    /// A call, or with [`Note::Leaves`] a jump.
    pub fn call(&mut self, callee: Callee, note: Note) {
        let [direct, indirect] = if note == Note::Leaves { [B, Br] } else { [Bl, Blr] };
        let register = match callee {
            Callee::Operand(index) => self.number_of(index),
            Callee::Symbol(id)
                if self.emitter.options.addressing.route(self.emitter.module, id) == Route::Slot =>
            {
                self.load_from_table(SCRATCH, id);
                SCRATCH
            }
            Callee::Symbol(id) => {
                let target = self.emitter.callee(id);
                return self.noted(Instruction::new(direct, [Operand::Value]).with_value(target), note);
            }
        };
        self.noted(Instruction::new(indirect, [x(register)]), note);
    }

    /// The table holds distances from itself, so that it works wherever the code runs.
    fn jump_through_table(&mut self, table: u32) {
        let (start, index) = (self.number_of(0), self.number_of(1));
        self.emitter.count_table_from(table, self.emitter.table(table));
        self.put(Ldrsw, [x(SCRATCH), at(start), x(index), Operand::Shift(Shift::Lsl, Some(2))]);
        self.put(Add, [x(SCRATCH), x(start), x(SCRATCH)]);
        let jump = Instruction::new(Br, [x(SCRATCH)]).into();
        self.listing.table(jump, self.emitter.table_targets(table));
    }
}
