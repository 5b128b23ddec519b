//! The stack frame. From the top: incoming arguments, the return address, saved registers with Y last, and
//! locals. Y and the stack pointer rest one byte below those. A call's arguments are pushed and dropped around it.

use embcc_asm::Symbol;
use embcc_base::HashMap;
use embcc_codegen::{Callee, Code, Extent, LocalArea, RegisterSet};
use embcc_ir::{FrameArea, Origin};
use embcc_targets::avr::Features;

use super::{Source, Writer};
use crate::codegen::Avr;
use crate::codegen::finish::{SHARED_REGISTERS, Step, Traffic, When};
use crate::codegen::op::Op;
use crate::isa::Mnemonic::*;
use crate::isa::{Immediate, Instruction, Part};
use crate::registers::{CALLEE_SAVED, STACK_POINTER, STATUS, TEMPORARY, X, Y, Z, ZERO, bits, run};

/// The instructions that set the stack pointer from a pair, and that first move the pair.
const SETTING: u32 = 5;
const MOVING: u32 = SETTING + 1;
/// Those that a function spends on calling the shared prologue and epilogue.
const SHARING: u32 = 9;
const LARGEST_FRAME: u32 = 0x7fff;
/// Where a function may leave its result.
const RESULTS: u32 = bits(18, 8);

#[derive(Default)]
pub(super) struct Layout {
    /// The prologue pushes them from the lowest up.
    pub saved: RegisterSet,
    pub locals: u32,
    /// How many instructions make room for those, if they are pushed.
    pub pushes_of_locals: usize,
    /// The bytes from Y to the first argument, less one.
    pub depth: u32,
    /// The most bytes of arguments that a call has pushed.
    pushed: u32,
    /// The label of each loop that pushes a structure, with its size.
    pub copies: HashMap<Symbol, u16>,
    /// Whether the runtime builds the frame and takes it down.
    pub is_shared: bool,
    /// Whether returns and last calls go to one epilogue.
    has_one_exit: bool,
    exit: Option<Symbol>,
}

impl Layout {
    pub fn new(machine: Avr, code: &Code<Op>, may_share: bool) -> Self {
        let frame = &code.function.frame;
        let pointer = if frame.has_frame_pointer { run(Y, 2) } else { RegisterSet::EMPTY };
        let (locals, is_ordinary) = (frame.local_bytes, !frame.is_naked && frame.interrupt.is_none());
        let mut saved = if is_ordinary {
            frame.written & CALLEE_SAVED & !frame.reserved | pointer
        } else {
            RegisterSet::EMPTY
        };
        let own = 2 * saved.count() + pointer.count() + 2 * locals.min(MOVING);
        let is_wanted =
            machine.has(Features::CALL_PROLOGUES) || may_share && !machine.has(Features::NO_CALL_PROLOGUES);
        let is_shared = is_wanted
            && is_ordinary
            && own > SHARING + 1
            && !frame.reserved.meets(!pointer)
            && !frame.is_dynamic;
        if is_shared {
            saved = CALLEE_SAVED & !run(0, (saved | RegisterSet::only(18)).next().unwrap_or(0));
        }
        let exits = code.ops.iter().filter(|op| matches!(op, Op::Return | Op::TailCall(_))).count();
        let has_one_exit = is_shared || exits > 1 && own > 2;
        Self {
            saved,
            locals,
            depth: locals + saved.count() + machine.return_address_bytes(),
            is_shared,
            has_one_exit,
            ..Self::default()
        }
    }

    pub fn local(&self, extent: Extent) -> i32 {
        1 + extent.start as i32
    }

    pub fn area(&self, area: FrameArea) -> i32 {
        if area == FrameArea::IncomingArguments { 1 + self.depth as i32 } else { 0 }
    }
}

pub(super) fn read_port(register: u8, port: u8) -> Instruction {
    Instruction::new(In, register, 0).with_number(port)
}

pub(super) fn write_port(port: u8, register: u8) -> Instruction {
    Instruction::new(Out, 0, register).with_number(port)
}

impl Writer<'_, '_> {
    pub(super) fn read_stack_pointer(&mut self, pair: u8) {
        (0..2).for_each(|index| self.write(read_port(pair + index, STACK_POINTER + index)));
    }

    /// No interrupt is taken in the instruction after the one that allows them again.
    pub(super) fn write_stack_pointer(&mut self, pair: u8) {
        self.write(read_port(TEMPORARY, STATUS));
        self.write(Instruction::bare(Cli));
        self.write(write_port(STACK_POINTER + 1, pair + 1));
        self.write(write_port(STATUS, TEMPORARY));
        self.write(write_port(STACK_POINTER, pair));
    }

    /// The entry of the runtime's prologue or epilogue for the registers that are saved.
    fn shared(&mut self, name: &str) -> Instruction {
        let skipped = SHARED_REGISTERS - self.layout.saved.count();
        Instruction::bare(Jmp).with(
            embcc_asm::Value::from(self.emitter.stream.symbol(name.as_bytes())).plus((2 * skipped).into()),
        )
    }

    pub(super) fn prologue(&mut self) {
        let (frame, &Layout { saved, locals, .. }) = (&self.function.frame, &self.layout);
        if locals > LARGEST_FRAME {
            self.emitter
                .stream
                .error(alloc::format!("the function needs more than {LARGEST_FRAME} bytes of stack"));
        }
        if self.layout.is_shared {
            self.assign(X, &Source::bytes_of(Immediate::number(locals), 2));
            let jump = self.shared("__prologue_saves__");
            return self.listing.push(Step::Enter(jump));
        }
        saved.for_each(|register| self.put(Push, 0, register));
        if !frame.has_frame_pointer {
            return;
        }
        // A call of the next instruction makes room for a return address.
        let step = self.machine.return_address_bytes();
        let pushes = locals / step + locals % step;
        let is_pushed = pushes < MOVING;
        if is_pushed {
            self.layout.pushes_of_locals = pushes as usize;
            (0..locals / step).for_each(|_| self.write(Instruction::bare(Rcall).with_number(2)));
            (0..locals % step).for_each(|_| self.put(Push, 0, TEMPORARY));
        }
        self.read_stack_pointer(Y);
        if !is_pushed {
            self.move_frame(-(locals as i32));
            self.write_stack_pointer(Y);
        }
    }

    fn epilogue(&mut self) {
        let locals = self.layout.locals;
        if locals > MOVING || self.function.frame.is_dynamic {
            self.move_frame(locals as i32);
            self.write_stack_pointer(Y);
        } else {
            (0..locals).for_each(|_| self.put(Pop, TEMPORARY, 0));
        }
        self.layout.saved.rev().for_each(|register| self.put(Pop, register, 0));
    }

    pub(super) fn leave_function(&mut self) {
        let frame = &self.function.frame;
        if frame.is_naked {
            return;
        } else if let Some(exit) = self.layout.exit {
            return self.branch(When::Always, exit);
        } else if self.layout.has_one_exit && self.emitter.options.for_size() {
            // What is known of the variables on this way out need not hold on the others.
            let origin = Origin { position: self.emitter.stream.position(), ..Origin::default() };
            self.emitter.locate_with(origin.into(), self.listing.marker());
            self.layout.exit = Some(self.label_here());
        }
        // A last call may come this way too, but it writes its results itself.
        let mut reads = self.traffic.reads;
        let last = if self.layout.is_shared {
            match frame.has_frame_pointer {
                true => self.move_frame(self.layout.locals as i32),
                false => self.read_stack_pointer(Y),
            }
            self.put_with(Mov, Z, Source::number(self.layout.saved.count() as u8));
            reads |= bits(Y, 3);
            self.shared("__epilogue_restores__")
        } else {
            self.epilogue();
            Instruction::bare(if frame.interrupt.is_some() { Reti } else { Ret })
        };
        self.listing.push(Step::Leave(last, reads));
    }

    pub(super) fn tail_call(&mut self, callee: Callee) {
        if self.layout.is_shared || self.layout.has_one_exit && self.emitter.options.for_size() {
            let (instruction, writes) = (
                self.call_of(callee, [Call, Icall]),
                self.traffic.writes | RESULTS | bits(X, 2) | bits(Z, 2),
            );
            self.listing.push(Step::Call {
                instruction,
                traffic: Traffic { writes, ..self.traffic },
                has_stack_arguments: false,
            });
            self.traffic.reads = RESULTS | 1 << ZERO;
            return self.leave_function();
        }
        self.epilogue();
        let jump = self.call_of(callee, [Jmp, Ijmp]);
        self.listing.push(Step::Leave(jump, self.traffic.reads));
    }

    pub(super) fn drop_arguments(&mut self, bytes: u16) {
        let (frame, bytes) = (&self.function.frame, u32::from(bytes));
        self.layout.pushed = self.layout.pushed.max(bytes);
        if bytes > SETTING && frame.has_frame_pointer && !frame.is_dynamic {
            self.write_stack_pointer(Y);
        } else if bytes > MOVING + 2 {
            self.read_stack_pointer(Z);
            self.add_number(Z, bytes as i32);
            self.write_stack_pointer(Z);
        } else {
            (0..bytes).for_each(|_| self.put(Pop, TEMPORARY, 0));
        }
    }

    /// Adds what depends on the finished body, and reports the frame.
    pub(super) fn complete_frame(&mut self) {
        let frame = &self.function.frame;
        if frame.is_naked {
            return;
        } else if frame.interrupt.is_some() {
            self.guard_handler();
        }
        // A shared routine may call another.
        let routines =
            if self.emitter.may_share_code() { 2 * self.machine.return_address_bytes() } else { 0 };
        self.emitter.stack_bytes = self.layout.depth + self.layout.pushed + routines;
        if frame.has_frame_pointer {
            self.emitter.set_local_area(LocalArea::UpwardsOfListed(1 - self.layout.depth as i32));
        }
    }

    /// The buffer holds Y, the place to resume and the stack pointer.
    pub(super) fn save_context(&mut self) {
        let (resume, (result, size)) = (self.new_label(), self.result());
        self.assign(result, &Source::bytes_of(Immediate { value: resume.into(), part: Part::FUNCTION }, 2));
        self.read_stack_pointer(result + 2);
        for register in (Y..Z).chain(result..result + 4) {
            self.write(Instruction::new(StUp, 0, register).through(Z));
        }
        self.put_with(Mov, result, Source::number(0));
        self.listing.label(resume);
        self.listing
            .push(Step::Opaque(Traffic { reads: 1 << result, writes: self.traffic.writes & !(1 << result) }));
        (result + 1..result + size).for_each(|above| self.put_with(Mov, above, Source::number(0)));
    }

    pub(super) fn resume_context(&mut self) {
        const RESULT: u8 = 22;
        for register in (Y..Z).chain(RESULT..RESULT + 4) {
            self.write(Instruction::new(LdUp, register, 0).through(Z));
        }
        self.write_stack_pointer(RESULT + 2);
        self.put(Movw, Z, RESULT);
        self.put_with(Mov, RESULT, Source::number(1));
        self.listing.push(Step::Computed);
    }
}
