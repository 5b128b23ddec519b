//! The ops that become a run of instructions: tables, choices, saved contexts, thread-local addresses and
//! reservation loops.

use embcc_asm::Value;
use embcc_codegen::{Anchor, BlockWriter, Machine};
use embcc_ir::{SymbolId, Type};

use super::emit::Writer;
use super::listing::Step;
use super::op::{Choice, Exchange, Place, Test, transfers};
use crate::isa::Mnemonic::*;
use crate::isa::{Instruction, modifier};
use crate::registers::{S0, SCRATCH, SP, TP, ZERO};

impl Writer<'_, '_> {
    pub(super) fn jump_through_table(&mut self, table: u32) {
        let (index, word) = (self.register(Place::Operand(0)), self.machine.word());
        let (load, shift) = if self.is_short { (Lh, 1) } else { (transfers(word)[0], word.bytes().ilog2()) };
        self.put(Slli, [index, index, ZERO], shift as i32);
        self.anchored(Addi, SCRATCH, Anchor::Table(table), 0);
        self.put(Add, [index, index, SCRATCH], 0);
        self.put(load, [index, index, ZERO], 0);
        if self.is_short {
            let base = self.listing.label_here(self.emitter.stream);
            self.emitter.count_table_from(table, base);
            self.put(Auipc, [SCRATCH, ZERO, ZERO], 0);
            self.put(Add, [index, index, SCRATCH], 0);
        }
        let jump = Step::Plain(Instruction::new(Jalr, ZERO, index, ZERO));
        self.listing.table(jump, self.emitter.table_targets(table));
    }

    /// One choice is made first, if that destroys nothing, and a branch skips the other.
    pub(super) fn choose(&mut self, test: Test, [first, second]: [Choice; 2]) {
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
            self.listing.label(otherwise);
        }
        take(self, second);
        self.listing.label(done);
    }

    pub(super) fn save_context(&mut self, result: u8, buffer: u8) {
        let (word, stream) = (self.machine.word(), &mut self.emitter.stream);
        let (resume, done) = (stream.new_label(), stream.new_label());
        self.at_symbol(Addi, SCRATCH, resume.into());
        for (index, register) in (0..).zip([S0, SCRATCH, SP]) {
            self.based(transfers(word)[1], register, (buffer, index * word.bytes() as i32));
        }
        self.load_number(result, 0);
        self.jump(done);
        self.listing.label(resume);
        self.load_number(result, 1);
        self.listing.label(done);
    }

    pub(super) fn thread_address(&mut self, result: u8, id: SymbolId) {
        let symbol = Value::from(self.emitter.symbol(id));
        for (mnemonic, rs1, rs2, part) in [
            (Lui, ZERO, ZERO, modifier::THREAD_HIGH),
            (Add, result, TP, modifier::THREAD_ADD),
            (Addi, result, ZERO, modifier::THREAD_LOW),
        ] {
            self.write(Instruction::new(mnemonic, result, rs1, rs2).with_value(symbol.with_modifier(part)));
        }
    }

    pub(super) fn exchange_in_loop(&mut self, exchange: Exchange) {
        let Exchange { ty, is_ordered, address, expected, desired, mask } = exchange;
        let (again, done) = (self.listing.label_here(self.emitter.stream), self.emitter.stream.new_label());
        let (old, scratch, zero) = (Place::Operand(0), Place::Fixed(SCRATCH), Place::Fixed(ZERO));
        let [reserve, store] = if ty == Type::I64 { [LrD, ScD] } else { [LrW, ScW] };
        self.moded(reserve, [old, address, zero], 3 * u8::from(is_ordered));
        if let Some(mask) = mask {
            self.moded(And, [scratch, old, mask], 0);
        }
        self.jump_if(Test(Bne, [mask.map_or(old, |_| scratch), expected]), done);
        if mask.is_some() {
            self.moded(Xor, [scratch, old, desired], 0);
        }
        self.moded(store, [scratch, address, mask.map_or(desired, |_| scratch)], is_ordered.into());
        self.jump_if(Test(Bne, [scratch, zero]), again);
        self.listing.label(done);
    }
}
