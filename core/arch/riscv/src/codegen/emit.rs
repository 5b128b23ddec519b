//! Fills in the placeholders of [`Op`]s and lists the instructions.

use embcc_asm::{Stream, Symbol, Value};
use embcc_codegen::{
    Anchor, Callee, Code, EdgeId, Emitter, InstructionKind, Line, Listing, Location, Machine,
    MachineFunction, Move, Operand, Unwind,
};
use embcc_ir::Type;
use embcc_targets::riscv::Features;

use super::RiscV;
use super::frame::Layout;
use super::listing::{self, Step};
use super::op::{Choice, Op, Place, Test, by_precision, transfers};
use crate::isa::Mnemonic::{self, *};
use crate::isa::form::{LOW, split};
use crate::isa::{self, Instruction, modifier};
use crate::registers::{RA, S0, SCRATCH, SP, TP, ZERO};

pub(super) struct Writer<'a, 'unit> {
    pub machine: RiscV,
    pub emitter: &'a mut Emitter<'unit>,
    pub function: &'a MachineFunction,
    pub layout: Layout,
    pub listing: &'a mut Listing<Step>,
    /// Whether 16 bits hold any distance in the function.
    is_short: bool,
    /// Whether the instruction being written has undone the frame.
    pub has_left: bool,
    /// An epilogue that other returns may jump to.
    pub shared_return: Option<Symbol>,
    recipes: &'a [Op],
    /// Those of the instruction being written.
    operands: &'a [Operand],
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
            has_left: false,
            shared_return: None,
            recipes,
            operands: &[],
        };
        writer.blocks(code);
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

fn marker(listing: &mut Listing<Step>) -> impl FnOnce(&mut Stream) -> Symbol {
    |stream| {
        let label = stream.new_label();
        listing.mark(label);
        label
    }
}

/// A load, a store or an `addi` of `data`, and the register that it may use to reach a far address.
fn access(mnemonic: Mnemonic, data: u8, base: u8) -> (Instruction, u8) {
    match mnemonic {
        Sb | Sh | Sw | Sd | Fsw | Fsd => (Instruction::new(mnemonic, ZERO, base, data), SCRATCH),
        Flw | Fld => (Instruction::new(mnemonic, data, base, ZERO), SCRATCH),
        _ => (Instruction::new(mnemonic, data, base, ZERO), if data == base { SCRATCH } else { data }),
    }
}

impl<'a> Writer<'a, '_> {
    fn blocks(&mut self, code: &'a Code<Op>) {
        self.prologue();
        self.listing.prologue = self.listing.lines.len();
        while let Some(instructions) = self.emitter.next_block_with(|_, label| self.listing.label(label)) {
            self.prologue();
            for instruction in instructions {
                if instruction.kind != InstructionKind::Marker {
                    self.emitter.locate_with(instruction.origin, marker(self.listing));
                }
                match instruction.kind {
                    InstructionKind::Ops => {
                        self.operands = &self.function.operands[instruction.operands()];
                        code.ops[instruction.ops()].iter().for_each(|op| self.op(op));
                    }
                    InstructionKind::Move(index) => self.copy(self.function.moves[index as usize]),
                    InstructionKind::Jump(edge) => self.jump_along(edge),
                    InstructionKind::Marker => {}
                }
                if core::mem::take(&mut self.has_left) {
                    self.unwind(&[Unwind::Restore]);
                }
            }
        }
    }

    /// Tells a debugger how the last instruction has changed the way to the caller's frame.
    pub fn unwind(&mut self, rules: &[Unwind]) {
        self.emitter.unwind_with(rules, marker(self.listing));
    }

    pub fn define(&mut self, label: Symbol) {
        self.listing.label(label);
    }

    pub fn label_here(&mut self) -> Symbol {
        let label = self.emitter.stream.new_label();
        self.define(label);
        label
    }

    #[inline]
    fn write(&mut self, instruction: Instruction) {
        self.listing.push(Step::Plain(instruction));
    }

    /// Leaves the function by a jump through a register.
    pub fn leave_through(&mut self, register: u8) {
        self.listing.push(Step::Leave(register));
    }

    fn jump_through_table(&mut self, table: u32) {
        let (index, word) = (self.register(Place::Operand(0)), self.machine.word());
        let (load, shift) = if self.is_short { (Lh, 1) } else { (transfers(word)[0], word.bytes().ilog2()) };
        self.put(Slli, [index, index, ZERO], shift as i32);
        self.anchored(Addi, SCRATCH, Anchor::Table(table), 0);
        self.put(Add, [index, index, SCRATCH], 0);
        self.put(load, [index, index, ZERO], 0);
        if self.is_short {
            let base = self.label_here();
            self.emitter.count_table_from(table, base);
            self.put(Auipc, [SCRATCH, ZERO, ZERO], 0);
            self.put(Add, [index, index, SCRATCH], 0);
        }
        let jump = Step::Plain(Instruction::new(Jalr, ZERO, index, ZERO));
        self.listing.table(jump, self.emitter.table_targets(table));
    }

    #[inline]
    pub fn put(&mut self, mnemonic: Mnemonic, [rd, rs1, rs2]: [u8; 3], number: i32) {
        self.write(Instruction::new(mnemonic, rd, rs1, rs2).with(number.into()));
    }

    /// A load, a store or an `addi` at any distance from a register.
    #[inline]
    pub fn based(&mut self, mnemonic: Mnemonic, data: u8, (base, offset): (u8, i32)) {
        let (near, spare) = access(mnemonic, data, base);
        if LOW.fits(offset.into()) {
            return self.write(near.with(offset.into()));
        }
        let (high, low) = split(offset.into());
        self.put(Lui, [spare, ZERO, ZERO], high as i32);
        self.put(Add, [spare, spare, base], 0);
        self.write(access(mnemonic, data, spare).0.with(low));
    }

    fn at_symbol(&mut self, mnemonic: Mnemonic, data: u8, address: Value) {
        let upper = if self.machine.has(Features::MEDANY) { modifier::RELATIVE_HIGH } else { modifier::HIGH };
        let (user, _) = access(mnemonic, data, access(mnemonic, data, ZERO).1);
        self.listing.push(Step::AtSymbol(user.with_value(address.with_modifier(upper))));
    }

    fn anchored(&mut self, mnemonic: Mnemonic, data: u8, anchor: Anchor, offset: i32) {
        let symbol = match anchor {
            Anchor::Symbol(symbol) => self.emitter.symbol(symbol),
            Anchor::Table(table) => self.emitter.table(table),
            Anchor::Slot(slot) => {
                let (base, start) = self.layout.local(self.function.frame.slot(slot));
                return self.based(mnemonic, data, (base, start.wrapping_add(offset)));
            }
            Anchor::Frame(area) => {
                let (base, start) = self.layout.area(area);
                return self.based(mnemonic, data, (base, start.wrapping_add(offset)));
            }
        };
        self.at_symbol(mnemonic, data, Value::from(symbol).plus(offset.into()));
    }

    #[inline]
    pub fn register(&self, place: Place) -> u8 {
        match place {
            Place::Operand(index) => self.operands[usize::from(index)].register().unwrap_or(ZERO),
            Place::Fixed(register) => register,
        }
    }

    fn jump_if(&mut self, Test(mnemonic, places): Test, target: Symbol) {
        let [first, second] = places.map(|place| self.register(place));
        self.write(Instruction::new(mnemonic, ZERO, first, second).with_value(target.into()));
    }

    pub fn jump(&mut self, target: Symbol) {
        self.write(Instruction::new(Jal, ZERO, ZERO, ZERO).with_value(target.into()));
    }

    pub fn jump_along(&mut self, edge: EdgeId) {
        if !self.emitter.falls_through(edge) {
            self.jump(self.emitter.label(edge));
        }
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

    #[inline]
    fn op(&mut self, op: &Op) {
        const RESULT: Place = Place::Operand(0);
        match *op {
            Op::Plain(mnemonic, places, number) => {
                self.put(mnemonic, places.map(|place| self.register(place)), number)
            }
            Op::Moded(mnemonic, places, mode) => self.moded(mnemonic, places, mode),
            Op::Anchored(mnemonic, data, anchor, offset) => {
                self.anchored(mnemonic, self.register(data), anchor, offset)
            }
            Op::ThreadAddress(symbol) => {
                let (result, symbol) = (self.register(RESULT), Value::from(self.emitter.symbol(symbol)));
                for (mnemonic, rs1, rs2, part) in [
                    (Lui, ZERO, ZERO, modifier::THREAD_HIGH),
                    (Add, result, TP, modifier::THREAD_ADD),
                    (Addi, result, ZERO, modifier::THREAD_LOW),
                ] {
                    self.write(
                        Instruction::new(mnemonic, result, rs1, rs2).with_value(symbol.with_modifier(part)),
                    );
                }
            }
            Op::Choose(test, choices) => self.choose(test, choices),
            Op::Branch(test, edges @ [first, second]) => {
                let (test, taken, otherwise) = match self.emitter.should_invert(edges) {
                    true => (test.opposite(), second, first),
                    false => (test, first, second),
                };
                self.jump_if(test, self.emitter.label(taken));
                self.jump_along(otherwise);
            }
            Op::Table(table) => self.jump_through_table(table),
            Op::Call(callee) => self.call(RA, callee),
            Op::TailCall(callee) => self.tail_call(callee),
            Op::Return => self.leave_function(),
            Op::ReturnAddress => match self.layout.return_address() {
                Some(place) => self.based(transfers(self.machine.word())[0], self.register(RESULT), place),
                None => self.put(Addi, [self.register(RESULT), RA, ZERO], 0),
            },
            Op::SaveContext => self.save_context(self.register(RESULT), self.register(Place::Operand(1))),
            Op::CompareExchange { ty, is_ordered, address, expected, desired, mask } => {
                let (again, done) = (self.label_here(), self.emitter.stream.new_label());
                let (scratch, zero) = (Place::Fixed(SCRATCH), Place::Fixed(ZERO));
                let [reserve, store] = if ty == Type::I64 { [LrD, ScD] } else { [LrW, ScW] };
                self.moded(reserve, [RESULT, address, zero], 3 * u8::from(is_ordered));
                if let Some(mask) = mask {
                    self.moded(And, [scratch, RESULT, mask], 0);
                }
                self.jump_if(Test(Bne, [mask.map_or(RESULT, |_| scratch), expected]), done);
                if mask.is_some() {
                    self.moded(Xor, [scratch, RESULT, desired], 0);
                }
                self.moded(store, [scratch, address, mask.map_or(desired, |_| scratch)], is_ordered.into());
                self.jump_if(Test(Bne, [scratch, zero]), again);
                self.define(done);
            }
            Op::Asm(ref statement) => self.inline_asm(statement),
            Op::Undefined | Op::Integer(_) | Op::Float(_) | Op::Address(..) => {}
        }
    }

    fn moded(&mut self, mnemonic: Mnemonic, places: [Place; 3], mode: u8) {
        let [rd, rs1, rs2] = places.map(|place| self.register(place));
        self.write(Instruction { mode, ..Instruction::new(mnemonic, rd, rs1, rs2) });
    }

    fn copy(&mut self, Move { from, to, value }: Move) {
        let ty = self.function.ty(value);
        let [load, store] = transfers(if ty.is_float() { ty } else { self.machine.word() });
        let spilled = |slot| self.layout.local(self.function.frame.spill_slot(slot));
        match (to, from) {
            (Location::Register(to), Location::Register(from)) => self.copy_register(ty, to, from),
            (Location::Register(to), Location::Memory(slot)) => self.based(load, to, spilled(slot)),
            (Location::Register(to), Location::Constant(recipe)) => {
                self.make_constant(ty, to, &self.recipes[recipe as usize])
            }
            (Location::Memory(slot), Location::Register(from)) => self.based(store, from, spilled(slot)),
            // Zero is the only constant that is stored directly, but for one that needs no store at all.
            (Location::Memory(slot), Location::Constant(recipe))
                if self.recipes[recipe as usize] != Op::Undefined =>
            {
                self.based(store, ZERO, spilled(slot))
            }
            _ => {}
        }
    }

    fn copy_register(&mut self, ty: Type, to: u8, from: u8) {
        match ty.is_float() {
            _ if to == from => {}
            true => self.put(by_precision(ty, [FsgnjS, FsgnjD]), [to, from, from], 0),
            false => self.put(Addi, [to, from, ZERO], 0),
        }
    }

    pub fn load_number(&mut self, to: u8, number: i64) {
        isa::load_constant(to, number, self.machine.has(Features::RV64))
            .into_iter()
            .for_each(|step| self.write(step));
    }

    fn make_constant(&mut self, ty: Type, to: u8, recipe: &Op) {
        match *recipe {
            Op::Integer(number) => self.load_number(to, number),
            Op::Address(anchor, offset) => self.anchored(Addi, to, anchor, offset),
            Op::Float(0) => self.put(by_precision(ty, [FmvWX, FcvtDW]), [to, ZERO, ZERO], 0),
            Op::Float(bits) if ty == Type::F32 => {
                self.load_number(SCRATCH, (bits as i32).into());
                self.put(FmvWX, [to, SCRATCH, ZERO], 0);
            }
            Op::Float(bits) => {
                let literal = self.emitter.literal(8, bits.into());
                self.at_symbol(Fld, to, literal.into());
            }
            _ => {}
        }
    }

    /// One choice is made first, if that destroys nothing, and a branch skips the other.
    fn choose(&mut self, test: Test, [first, second]: [Choice; 2]) {
        let (result, ty) = (self.register(Place::Operand(0)), self.function.ty(self.operands[0].value));
        let is_in_place =
            |choice| matches!(choice, Choice::Register(place) if self.register(place) == result);
        let (test, first, second) =
            if is_in_place(second) { (test.opposite(), second, first) } else { (test, first, second) };
        let may_guess = is_in_place(first) || test.1.iter().all(|place| self.register(*place) != result);
        let take = |writer: &mut Self, choice| match choice {
            Choice::Register(place) => writer.copy_register(ty, result, writer.register(place)),
            Choice::Number(number) => writer.load_number(result, number.into()),
        };
        let done = self.emitter.stream.new_label();
        if may_guess {
            take(self, first);
            self.jump_if(test, done);
        } else {
            let otherwise = self.emitter.stream.new_label();
            self.jump_if(test.opposite(), otherwise);
            take(self, first);
            self.jump(done);
            self.define(otherwise);
        }
        take(self, second);
        self.define(done);
    }

    fn save_context(&mut self, result: u8, buffer: u8) {
        let (word, stream) = (self.machine.word(), &mut self.emitter.stream);
        let (resume, done) = (stream.new_label(), stream.new_label());
        self.at_symbol(Addi, SCRATCH, resume.into());
        for (index, register) in (0..).zip([S0, SCRATCH, SP]) {
            self.based(transfers(word)[1], register, (buffer, index * word.bytes() as i32));
        }
        self.load_number(result, 0);
        self.jump(done);
        self.define(resume);
        self.load_number(result, 1);
        self.define(done);
    }
}

impl Test {
    fn opposite(self) -> Self {
        Self(self.0.opposite(), self.1)
    }
}
