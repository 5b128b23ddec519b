//! The ops that become a fixed run of instructions: exclusive loops, thread-local addresses and saved contexts.

use embcc_asm::{Symbol, Value};
use embcc_codegen::BlockWriter;
use embcc_ir::{AtomicOp, SymbolId, ThreadModel};

use super::emit::{Writer, at, x};
use super::listing::Note;
use crate::isa::Mnemonic::*;
use crate::isa::names::{Family, THREAD_POINTER};
use crate::isa::{Condition, Instruction, Operand, Register, View, modifier, suffix};
use crate::registers::{FRAME_POINTER, SCRATCH, SECOND_SCRATCH};

const SIZES: u8 = suffix::BYTE | suffix::HALFWORD;

impl Writer<'_, '_> {
    fn operand_as(&self, view: View, index: u8) -> Operand {
        view.of(self.number_of(index)).into()
    }

    /// Starts a loop, and gives its label.
    fn load_exclusive(&mut self, view: View, given: u8) -> Symbol {
        let (again, mnemonic) = (
            self.listing.label_here(self.emitter.stream),
            if given & suffix::ACQUIRE == 0 { Ldxr } else { Ldaxr },
        );
        self.write(
            Instruction::new(mnemonic, [self.operand_as(view, 0), at(self.number_of(1))])
                .with_suffix(given & SIZES),
        );
        again
    }

    fn store_exclusive(&mut self, stored: Operand, given: u8, again: Symbol) {
        let (status, mnemonic) =
            (View::W.of(SECOND_SCRATCH).into(), if given & suffix::RELEASE == 0 { Stxr } else { Stlxr });
        self.write(
            Instruction::new(mnemonic, [status, stored, at(self.number_of(1))]).with_suffix(given & SIZES),
        );
        self.put_with(Cbnz, [status, Operand::Value], again);
    }

    pub fn update_in_loop(&mut self, op: AtomicOp, view: View, given: u8) {
        let (again, new) = (self.load_exclusive(view, given), view.of(SCRATCH).into());
        let [old, operand] = [0, 2].map(|index| self.operand_as(view, index));
        let mnemonic = match op {
            AtomicOp::Exchange => return self.store_exclusive(operand, given, again),
            AtomicOp::Add => Add,
            AtomicOp::Subtract => Sub,
            AtomicOp::And | AtomicOp::Nand => And,
            AtomicOp::Or => Orr,
            AtomicOp::Xor => Eor,
        };
        self.put(mnemonic, [new, old, operand]);
        if op == AtomicOp::Nand {
            self.put(Mvn, [new, new]);
        }
        self.store_exclusive(new, given, again);
    }

    pub fn exchange_in_loop(&mut self, view: View, given: u8) {
        let (again, done) = (self.load_exclusive(view, given), self.emitter.stream.new_label());
        let [old, expected, desired] = [0, 2, 3].map(|index| self.operand_as(view, index));
        self.put(Cmp, [old, expected]);
        self.write(
            Instruction::new(Bcond, [Operand::Value]).with_suffix(Condition::NOT_EQUAL.0).with_value(done),
        );
        self.store_exclusive(desired, given, again);
        self.listing.label(done);
    }

    pub fn thread_address(&mut self, id: SymbolId) {
        let (number, symbol) = (self.number_of(0), Value::from(self.emitter.symbol(id)));
        let (result, pointer) = (x(number), Operand::Name(Family::System, THREAD_POINTER));
        match self.emitter.options.addressing.thread_model(self.emitter.module, id) {
            ThreadModel::LocalExec => {
                self.put(Mrs, [result, pointer]);
                for part in [modifier::THREAD_HIGH, modifier::THREAD_LOW_CUT] {
                    self.put_with(Add, [result, result, Operand::Value], symbol.with_modifier(part));
                }
                return;
            }
            ThreadModel::InitialExec => {
                self.load_entry([number; 2], id, [modifier::THREAD_ENTRY, modifier::THREAD_ENTRY_LOW])
            }
            ThreadModel::Dynamic if self.machine.is_apple() => {
                self.load_entry(
                    [0; 2],
                    id,
                    [modifier::APPLE_DESCRIPTOR_PAGE, modifier::APPLE_DESCRIPTOR_LOW],
                );
                self.put(Ldr, [x(1), at(0)]);
                return self.put(Blr, [x(1)]);
            }
            ThreadModel::Dynamic => {
                self.load_entry([1, 0], id, [modifier::DESCRIPTOR, modifier::DESCRIPTOR_LOW]);
                self.put_with(
                    Add,
                    [x(0), x(0), Operand::Value],
                    symbol.with_modifier(modifier::DESCRIPTOR_LOW),
                );
                self.noted(Instruction::new(Blr, [x(1)]).with_value(symbol), Note::DescriptorCall);
            }
        }
        self.put(Mrs, [x(SCRATCH), pointer]);
        self.put(Add, [result, result, x(SCRATCH)]);
    }

    /// The buffer is in `x0`, and takes the frame pointer, the place to resume at, and the stack pointer.
    pub fn save_context(&mut self) {
        let [resume, done] = [(); 2].map(|()| self.emitter.stream.new_label());
        self.put_with(Adr, [x(SCRATCH), Operand::Value], resume);
        self.put(Stp, [x(FRAME_POINTER), x(SCRATCH), at(0)]);
        self.put(Mov, [x(SCRATCH), x(Register::STACK)]);
        self.put(Str, [x(SCRATCH), at(0), Operand::Number(16)]);
        self.put(Mov, [x(0), Operand::Number(0)]);
        self.jump(done);
        self.listing.label(resume);
        self.put(Mov, [x(0), Operand::Number(1)]);
        self.listing.label(done);
    }
}
