//! The stack frame. From the top: incoming arguments, the argument registers of a variadic function, saved
//! registers with `ra` and `s0` first, locals, and outgoing arguments. The frame pointer points just above `ra`.
//!
//! Locals are reached from the stack pointer unless that moves, because compressed loads and stores favour it.

use embcc_asm::Symbol;
use embcc_codegen::{BlockWriter, Callee, Extent, Frame, Interrupt, LocalArea, Machine, RegisterSet, Unwind};
use embcc_ir::{FrameArea, Type};
use embcc_targets::riscv::Features;
use smallvec::SmallVec;

use super::RiscV;
use super::emit::Writer;
use super::listing::Step;
use super::op::transfers;
use crate::abi::integer_arguments;
use crate::isa::Mnemonic::*;
use crate::isa::form::LOW;
use crate::registers::{self, A0, F0, FLOATS, RA, S0, SAVED_INTEGERS, SCRATCH, SP, T0, ZERO};

/// DWARF's numbers for `mepc` and `sepc`, which say where an interrupt happened.
const MACHINE_COUNTER: u16 = 4096 + 0x341;
const SUPERVISOR_COUNTER: u16 = 4096 + 0x141;
const FLOAT_STATUS: i32 = 3;
/// The largest step that one `addi` can take in both directions.
const LONGEST_STEP: i32 = 2032;

/// Depths count down from the stack pointer at entry.
#[derive(Default)]
pub(super) struct Layout {
    /// Each register with its type and its depth.
    saved: SmallVec<[(u8, Type, i32); 14]>,
    /// The depth of an interrupt handler's copy of `fcsr`.
    float_status: Option<i32>,
    /// If the runtime saves the registers, how many it saves after `ra`.
    routine: Option<u32>,
    /// The depth of the first unnamed argument register.
    unnamed: i32,
    /// The depth that the frame pointer has, or would have.
    frame_pointer: i32,
    /// The depth of the stack pointer while registers are saved and restored.
    first_step: i32,
    /// The depth of the stack pointer in the body.
    total: i32,
    outgoing: i32,
    is_dynamic: bool,
}

impl Layout {
    pub fn new(machine: RiscV, frame: &Frame, may_share: bool) -> Self {
        if frame.is_naked {
            return Self::default();
        }
        let (features, word) = (machine.features, machine.word());
        let aligned = |depth: u32| depth.next_multiple_of(features.stack_align()) as i32;
        let linkage = RegisterSet::of(&[RA, S0]);
        let mut wanted = frame.written & (machine.registers.callee_saved | RegisterSet::only(RA));
        if frame.interrupt.is_some() {
            wanted = (frame.written | RegisterSet::only(SCRATCH)) & registers::present(features);
        }
        if frame.has_frame_pointer {
            wanted |= linkage;
        }
        let body = (frame.local_bytes + frame.outgoing_bytes) as i32;
        let unnamed = frame.saves_arguments.map_or(0, |[named, _]| integer_arguments(features) - named);
        let unnamed = u32::from(unnamed) * word.bytes();

        // The routines take eight bytes of code, and four more if the frame has anything else.
        let is_shorter = 4 * wanted.count() + 6 > if body > 0 { 12 } else { 8 };
        let is_possible =
            unnamed == 0 && !frame.has_frame_pointer && frame.interrupt.is_none() && !wanted.meets(FLOATS);

        let routine = (machine.has_routines(may_share) && is_possible && is_shorter).then(|| {
            let last = { wanted }.next_back().unwrap_or(RA);
            wanted = SAVED_INTEGERS & RegisterSet((2 << last) - 1) | RegisterSet::only(RA);
            wanted.count() - 1
        });

        let float = if machine.has(Features::D) { Type::F64 } else { Type::F32 };
        let mut depth = aligned(unnamed) as u32;
        let mut next = |ty: Type| {
            depth = (depth + ty.bytes()).next_multiple_of(ty.bytes());
            depth as i32
        };
        let in_order = (wanted & linkage).chain(wanted & !linkage);
        let typed = in_order.map(|register| (register, if register < F0 { word } else { float }));
        let saved: SmallVec<_> = typed.map(|(register, ty)| (register, ty, next(ty))).collect();
        let float_status = (frame.interrupt.is_some() && wanted.meets(FLOATS)).then(|| next(Type::I32));
        let total = aligned(depth) + body;
        // A second step pays if it keeps several saves within reach of the compressed forms.
        let reach =
            if machine.has(Features::C) && saved.len() > 1 { 64 * word.bytes() as i32 } else { LONGEST_STEP };
        Self {
            first_step: if total <= reach && routine.is_none() { total } else { aligned(depth) },
            saved,
            float_status,
            routine,
            unnamed: unnamed as i32,
            frame_pointer: aligned(unnamed),
            total,
            outgoing: frame.outgoing_bytes as i32,
            is_dynamic: frame.is_dynamic,
        }
    }

    /// A base register and an offset for what lies at `depth`.
    #[inline]
    fn at(&self, depth: i32) -> (u8, i32) {
        if self.is_dynamic { (S0, self.frame_pointer - depth) } else { (SP, self.total - depth) }
    }

    /// The start of a slot.
    #[inline]
    pub fn local(&self, extent: Extent) -> (u8, i32) {
        self.at(self.total - self.outgoing - extent.start as i32)
    }

    pub fn area(&self, area: FrameArea) -> (u8, i32) {
        match area {
            FrameArea::FramePointer(_) => (S0, 0),
            FrameArea::IncomingArguments => self.at(0),
            FrameArea::OutgoingArguments => (SP, 0),
            FrameArea::SavedArguments => self.at(self.unnamed),
        }
    }

    /// Where `ra` is saved, if it is.
    pub fn return_address(&self) -> Option<(u8, i32)> {
        self.saved.first().filter(|saved| saved.0 == RA).map(|saved| self.at(saved.2))
    }
}

impl Writer<'_, '_> {
    /// Writes nothing unless it is due.
    pub(super) fn prologue(&mut self) {
        if !self.emitter.builds_frame() {
            return;
        }
        let Layout { routine, first_step, total, frame_pointer, unnamed, .. } = self.layout;
        let word = self.machine.word();
        if let Some(privilege) = self.function.frame.interrupt {
            let counter = if privilege == Interrupt::Machine { MACHINE_COUNTER } else { SUPERVISOR_COUNTER };
            self.unwind(&[Unwind::Interrupted(counter)]);
        }
        match routine {
            Some(count) => {
                let save = self.routine("save", count);
                self.listing.push(Step::Call(T0, save));
                self.note_depth(first_step);
            }
            None => self.move_stack_pointer(0, first_step, true),
        }
        for (register, ty, depth) in self.layout.saved.clone() {
            if routine.is_none() {
                self.based(transfers(ty)[1], register, (SP, first_step - depth));
            }
            self.unwind(&[Unwind::Saved(register.into(), depth as u32)]);
        }
        if let Some(depth) = self.layout.float_status {
            self.put(Csrrs, [SCRATCH, ZERO, ZERO], FLOAT_STATUS);
            self.based(Sw, SCRATCH, (SP, first_step - depth));
        }
        let arguments = (A0..A0 + integer_arguments(self.machine.features)).rev();
        let depths = (1..).map(|count| count * word.bytes() as i32).take_while(|depth| *depth <= unnamed);
        arguments
            .zip(depths)
            .for_each(|(register, depth)| self.based(transfers(word)[1], register, (SP, first_step - depth)));

        let has_frame_pointer = self.function.frame.has_frame_pointer;
        if has_frame_pointer {
            self.based(Addi, S0, (SP, first_step - frame_pointer));
            self.unwind(&[Unwind::FrameAddress(S0.into(), frame_pointer as u32)]);
        }
        self.move_stack_pointer(first_step, total, !has_frame_pointer);
        self.emitter.stack_bytes = total as u32;
        self.emitter.set_local_area(LocalArea::Upwards(self.layout.outgoing - total));
    }

    fn note_depth(&mut self, depth: i32) {
        self.unwind(&[Unwind::FrameAddress(SP.into(), depth as u32)]);
    }

    fn move_stack_pointer(&mut self, from: i32, to: i32, is_noted: bool) {
        match from - to {
            0 => return,
            step if LOW.fits(step.into()) => self.put(Addi, [SP, SP, ZERO], step),
            step => {
                self.load_number(SCRATCH, step.into());
                self.put(Add, [SP, SP, SCRATCH], 0);
            }
        }
        if is_noted {
            self.note_depth(to);
        }
    }

    fn routine(&mut self, verb: &str, count: u32) -> Symbol {
        self.emitter.stream.symbol(alloc::format!("__riscv_{verb}_{count}").as_bytes())
    }

    /// Takes the frame down, and has `last` write the instruction that leaves.
    fn leave(&mut self, last: impl FnOnce(&mut Self)) {
        self.unwind(&[Unwind::Remember]);
        self.epilogue();
        last(self);
        self.unwind(&[Unwind::Restore]);
    }

    /// Leaves to a routine what the routine will do.
    fn epilogue(&mut self) {
        let Layout { routine, first_step, total, frame_pointer, is_dynamic, .. } = self.layout;

        if is_dynamic {
            self.based(Addi, SP, (S0, frame_pointer - first_step));
        } else {
            self.move_stack_pointer(total, first_step, false);
        }
        self.note_depth(first_step);
        if routine.is_some() {
            return;
        }
        if let Some(depth) = self.layout.float_status {
            self.based(Lw, SCRATCH, (SP, first_step - depth));
            self.put(Csrrw, [ZERO, SCRATCH, ZERO], FLOAT_STATUS);
        }
        for (register, ty, depth) in self.layout.saved.clone() {
            self.based(transfers(ty)[0], register, (SP, first_step - depth));
        }
        self.move_stack_pointer(first_step, 0, true);
    }

    pub(super) fn leave_function(&mut self) {
        if !self.emitter.has_frame() {
            return self.put(Jalr, [ZERO, RA, ZERO], 0);
        } else if let Some(shared) = self.shared_return {
            return self.jump(shared);
        } else if self.emitter.options.for_size() && self.layout.total > 0 {
            self.shared_return = Some(self.listing.label_here(self.emitter.stream));
        }
        self.leave(|writer| match (writer.layout.routine, writer.function.frame.interrupt) {
            (Some(count), _) => {
                let restore = writer.routine("restore", count);
                writer.listing.push(Step::Restore(restore));
            }
            (_, Some(Interrupt::Machine)) => writer.put(Mret, [ZERO; 3], 0),
            (_, Some(Interrupt::Supervisor)) => writer.put(Sret, [ZERO; 3], 0),
            (None, None) => writer.leave_through(RA),
        });
    }

    /// A routine that restores registers also returns, so it must come after the call.
    pub(super) fn tail_call(&mut self, callee: Callee) {
        if self.layout.routine.is_some() {
            self.call(RA, callee);
            return self.leave_function();
        }
        self.emitter.tail_calls_are_jumps = true;
        self.leave(|writer| writer.call(ZERO, callee));
    }
}
