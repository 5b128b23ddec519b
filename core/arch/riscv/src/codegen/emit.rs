//! Fills in the placeholders of [`Op`]s and lists the instructions.

use embcc_asm::Symbol;
use embcc_codegen::{
    BlockWriter, Callee, Code, Emitter, Line, Listing, Machine, MachineFunction, Move, Operand, Unwind,
};

use super::RiscV;
use super::frame::Layout;
use super::listing::{self, Step};
use super::op::{Op, Place, Test, transfers};
use crate::isa::Instruction;
use crate::isa::Mnemonic::{self, *};
use crate::registers::{RA, ZERO};

pub(super) struct Writer<'a, 'unit> {
    pub machine: RiscV,
    pub emitter: &'a mut Emitter<'unit>,
    pub function: &'a MachineFunction,
    pub layout: Layout,
    pub listing: &'a mut Listing<Step>,
    /// Whether 16 bits hold any distance in the function.
    pub is_short: bool,

    /// An epilogue that other returns may jump to.
    pub shared_return: Option<Symbol>,
    pub recipes: &'a [Op],
    /// Those of the instruction being written.
    pub operands: &'a [Operand],
}

pub(super) fn list(machine: RiscV, emitter: &mut Emitter<'_>, code: &Code<Op>) -> Listing<Step> {
    let (function, recipes, mut listing) = (&code.function, &code.recipes[..], Listing::default());
    for is_short in [true, false] {
        let layout = Layout::new(machine, &function.frame, emitter.may_share_code());
        listing.saves_link = layout.return_address().is_some();
        let mut writer = Writer {
            machine,
            emitter,
            function,
            layout,
            listing: &mut listing,
            is_short,

            shared_return: None,
            recipes,
            operands: &[],
        };
        writer.prologue();
        writer.listing.prologue = writer.listing.lines.len();
        writer.write_blocks(code);
        if !is_short
            || !listing.lines.iter().any(|line| matches!(line, Line::Table(_)))
            || listing::is_short(&listing)
        {
            break;
        }
        listing.lines.clear();
        emitter.rewind();
    }
    listing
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
    fn begin_ops(&mut self, _: &embcc_codegen::Instruction, operands: &'a [Operand]) {
        self.operands = operands;
    }

    #[inline]
    fn write_op(&mut self, op: &Op) {
        const RESULT: Place = Place::Operand(0);
        match *op {
            Op::Plain(mnemonic, places, number) => {
                self.put(mnemonic, places.map(|place| self.register(place)), number)
            }
            Op::Moded(mnemonic, places, mode) => self.moded(mnemonic, places, mode),
            Op::Anchored(mnemonic, data, anchor, offset) => {
                self.anchored(mnemonic, self.register(data), anchor, offset)
            }
            Op::ThreadAddress(symbol) => self.thread_address(self.register(RESULT), symbol),
            Op::Choose(test, choices) => self.choose(test, choices),
            Op::Branch(test, edges) => self.branch_along(edges, |writer, holds, target| {
                writer.jump_if(if holds { test } else { test.opposite() }, target)
            }),
            Op::Table(table) => self.jump_through_table(table),
            Op::Call(callee) => self.call(RA, callee),
            Op::TailCall(callee) => self.tail_call(callee),
            Op::Return => self.leave_function(),
            Op::ReturnAddress => match self.layout.return_address() {
                Some(place) => self.based(transfers(self.machine.word())[0], self.register(RESULT), place),
                None => self.put(Addi, [self.register(RESULT), RA, ZERO], 0),
            },
            Op::SaveContext => self.save_context(self.register(RESULT), self.register(Place::Operand(1))),
            Op::CompareExchange(exchange) => self.exchange_in_loop(exchange),
            Op::Asm(ref statement) => self.inline_asm(statement),
            Op::Undefined | Op::Integer(_) | Op::Float(_) | Op::Address(..) => {}
        }
    }

    fn write_move(&mut self, copy: Move) {
        self.copy(copy);
    }

    fn jump(&mut self, target: Symbol) {
        self.write(Instruction::new(Jal, ZERO, ZERO, ZERO).with_value(target.into()));
    }
}

impl Writer<'_, '_> {
    /// Tells a debugger how the last instruction has changed the way to the caller's frame.
    pub fn unwind(&mut self, rules: &[Unwind]) {
        self.emitter.unwind_with(rules, self.listing.marker());
    }

    #[inline]
    pub fn write(&mut self, instruction: Instruction) {
        self.listing.push(Step::Plain(instruction));
    }

    /// Leaves the function by a jump through a register.
    pub fn leave_through(&mut self, register: u8) {
        self.listing.push(Step::Leave(register));
    }

    #[inline]
    pub fn put(&mut self, mnemonic: Mnemonic, [rd, rs1, rs2]: [u8; 3], number: i32) {
        self.write(Instruction::new(mnemonic, rd, rs1, rs2).with(number.into()));
    }

    #[inline]
    pub fn register(&self, place: Place) -> u8 {
        match place {
            Place::Operand(index) => self.operands[usize::from(index)].register().unwrap_or(ZERO),
            Place::Fixed(register) => register,
        }
    }

    pub fn jump_if(&mut self, Test(mnemonic, places): Test, target: Symbol) {
        let [first, second] = places.map(|place| self.register(place));
        self.write(Instruction::new(mnemonic, ZERO, first, second).with_value(target.into()));
    }

    pub fn call(&mut self, link: u8, callee: Callee) {
        match callee {
            Callee::Symbol(symbol) => self.listing.push(Step::Call(link, self.emitter.symbol(symbol))),
            Callee::Operand(index) if link == ZERO => {
                self.leave_through(self.register(Place::Operand(index)))
            }
            Callee::Operand(index) => self.put(Jalr, [link, self.register(Place::Operand(index)), ZERO], 0),
        }
    }

    pub fn moded(&mut self, mnemonic: Mnemonic, places: [Place; 3], mode: u8) {
        let [rd, rs1, rs2] = places.map(|place| self.register(place));
        self.write(Instruction { mode, ..Instruction::new(mnemonic, rd, rs1, rs2) });
    }
}
