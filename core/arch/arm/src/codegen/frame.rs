//! The stack frame, and the code that builds it and takes it down.
//!
//! From high addresses to low: the incoming arguments, the unnamed argument registers of a variadic function,
//! the saved core registers, the saved floating-point registers, padding, the local area, and the arguments of
//! calls. `r7`, if it is a frame pointer, points at the bottom, so that every offset from it is positive; it
//! serves as a base only when the stack pointer moves.

use embcc_codegen::{BlockWriter, Callee, Extent, Frame, LocalArea, RegisterSet, Unwind};
use embcc_ir::FrameArea;
use embcc_targets::arm::Features;

use super::STACK_ALIGN;
use super::emit::Writer;
use super::op::Anchor;
use crate::abi::ARGUMENT_REGISTERS;
use crate::isa::Mnemonic::*;
use crate::isa::{Operand, Register};
use crate::registers::{CALLEE_SAVED, FRAME_POINTER, LR, PC, S0, dwarf_number};

/// Saved whenever a prologue or an epilogue needs a register to work with.
const HELPER: Register = Register::General(4);
const FIRST_SAVED_DOUBLE: u8 = 8;
/// How far one 16-bit instruction can move the stack pointer.
const SHORT_STEP: i32 = 508;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// A function written wholly in assembly has no frame and no return.
    is_naked: bool,
    base: Register,
    unnamed_registers: u8,
    /// The core registers that one `push` saves.
    pushed: u16,
    /// The high registers that a processor without Thumb-2 must save one by one.
    parked: u16,
    saved_doubles: u8,
    /// The bytes below the saved registers.
    area_bytes: i32,
    outgoing_bytes: i32,
    /// The bytes below the incoming arguments.
    total_bytes: i32,
}

impl Layout {
    pub fn new(frame: &Frame, features: Features, must_save_link: bool) -> Self {
        let has_thumb2 = features.contains(Features::THUMB2);
        let written = (frame.written & CALLEE_SAVED).0;
        let unnamed_registers = frame.saves_arguments.map_or(0, |[named, _]| ARGUMENT_REGISTERS - named);
        let mut area_bytes = (frame.local_bytes + frame.outgoing_bytes) as i32;
        let mut pushed = written as u16 | u16::from(frame.has_frame_pointer) << FRAME_POINTER;
        let parked = if has_thumb2 { 0 } else { pushed & 0xf00 };
        let is_far = area_bytes + 4 > if has_thumb2 { 4095 } else { 3 * SHORT_STEP };
        if is_far || !has_thumb2 && (parked != 0 || unnamed_registers > 0 || frame.is_secure_entry) {
            pushed |= 1 << HELPER.number();
        }
        // With `lr` in the list, the `pop` returns too.
        if pushed != 0 || frame.makes_calls || must_save_link {
            pushed |= 1 << LR;
        }
        let saved_singles = 64 - (written >> (S0 + 2 * FIRST_SAVED_DOUBLE)).leading_zeros();
        let saved_doubles = saved_singles.div_ceil(2) as u8;
        let saved_bytes = 4 * (pushed.count_ones() as i32 + i32::from(unnamed_registers + 2 * saved_doubles));
        if frame.makes_calls || frame.is_dynamic || area_bytes > 0 {
            area_bytes += saved_bytes % STACK_ALIGN as i32;
        }
        Self {
            is_naked: frame.is_naked,
            base: if frame.is_dynamic { Register::General(FRAME_POINTER) } else { Register::SP },
            unnamed_registers,
            pushed: pushed & !parked,
            parked,
            saved_doubles,
            area_bytes,
            outgoing_bytes: frame.outgoing_bytes as i32,
            total_bytes: saved_bytes + area_bytes,
        }
    }

    pub fn saves_link(&self) -> bool {
        self.pushed != 0
    }

    #[inline]
    pub fn local(&self, extent: Extent) -> (Register, i32) {
        (self.base, self.outgoing_bytes + extent.start as i32)
    }

    pub fn incoming(&self) -> (Register, i32) {
        (self.base, self.total_bytes)
    }

    #[inline]
    pub fn place(&self, frame: &Frame, anchor: Anchor) -> (Register, i32) {
        let saved_arguments = self.total_bytes - 4 * i32::from(self.unnamed_registers);
        match anchor {
            Anchor::Slot(slot) => self.local(frame.slot(slot)),
            Anchor::Area(FrameArea::OutgoingArguments) => (Register::SP, 0),
            Anchor::Area(FrameArea::IncomingArguments) => self.incoming(),
            Anchor::Area(FrameArea::SavedArguments) => (self.base, saved_arguments),
            Anchor::Area(FrameArea::FramePointer(_)) => (Register::General(FRAME_POINTER), 0),
            Anchor::ReturnAddress => (self.base, saved_arguments - 4),
        }
    }
}

/// The last `count` of the argument registers.
fn last_arguments(count: u8) -> u16 {
    0xf0 >> count & 0xf
}

impl Writer<'_, '_> {
    /// Argument registers that a `push` or `pop` can add to its list in place of a step of the stack pointer.
    fn padding(&self, available: u8) -> u16 {
        let Layout { pushed, parked, saved_doubles, area_bytes, .. } = self.layout;
        let most = if self.emitter.options.for_size() { available } else { available.min(1) };
        let fits = pushed != 0 && parked == 0 && saved_doubles == 0 && area_bytes <= 4 * i32::from(most);
        if fits { last_arguments(area_bytes as u8 / 4) } else { 0 }
    }

    fn saved_doubles(&self) -> Option<Operand> {
        let count = self.layout.saved_doubles;
        (count > 0).then_some(Operand::Range(Register::Double(FIRST_SAVED_DOUBLE), count))
    }

    /// Writes nothing unless it is due.
    pub(super) fn prologue(&mut self) {
        if !self.emitter.builds_frame() {
            return;
        }
        let layout = self.layout;
        if layout.is_naked {
            return;
        }
        let padding = self.padding(ARGUMENT_REGISTERS);
        let (unnamed, saved) = (last_arguments(layout.unnamed_registers), layout.pushed | padding);
        let mut depth = self.push(0, unnamed, unnamed);
        depth = self.push(depth, saved, saved);
        for high in RegisterSet(layout.parked.into()).rev() {
            self.move_register(HELPER, Register::General(high));
            depth = self.push(depth, 1 << HELPER.number(), 1 << high);
        }
        if let Some(doubles) = self.saved_doubles() {
            self.put(Vpush, [doubles]);
            for single in (0..2 * layout.saved_doubles).rev() {
                depth += 4;
                self.unwind(&[Unwind::Saved(dwarf_number(S0 + 2 * FIRST_SAVED_DOUBLE + single), depth)]);
            }
            self.note_depth(Register::SP, depth);
        }
        if padding == 0 {
            self.move_stack(-layout.area_bytes);
        }
        self.note_depth(Register::SP, layout.total_bytes as u32);
        if self.function.frame.has_frame_pointer {
            self.move_register(Register::General(FRAME_POINTER), Register::SP);
            self.note_depth(layout.base, layout.total_bytes as u32);
        }
        self.emitter.stack_bytes = layout.total_bytes as u32;
        self.emitter.set_local_area(LocalArea::Upwards(layout.outgoing_bytes - layout.total_bytes));
    }

    /// Pushes a list that holds the values of the registers `meant`, and gives the new depth.
    fn push(&mut self, mut depth: u32, list: u16, meant: u16) -> u32 {
        if list != 0 {
            self.put(Push, [Operand::List(list)]);
            for register in RegisterSet(meant.into()).rev() {
                depth += 4;
                if CALLEE_SAVED.contains(register) {
                    self.unwind(&[Unwind::Saved(register.into(), depth)]);
                }
            }
            self.note_depth(Register::SP, depth);
        }
        depth
    }

    /// Says that the stack has become so many bytes deeper, for the time of a few instructions.
    pub(super) fn note_borrowed(&mut self, bytes: i32) {
        self.borrowed_bytes += bytes;
        if self.layout.base == Register::SP {
            let frame = if self.emitter.has_frame() { self.layout.total_bytes } else { 0 };
            self.note_depth(Register::SP, (frame + self.borrowed_bytes) as u32);
        }
    }

    fn note_depth(&mut self, base: Register, depth: u32) {
        self.unwind(&[Unwind::FrameAddress(base.number().into(), depth)]);
    }

    fn move_stack(&mut self, mut bytes: i32) {
        let longest = if self.has_thumb2() { 4092 } else { SHORT_STEP };
        if bytes.abs() > if self.has_thumb2() { longest } else { 3 * longest } {
            self.load_number(HELPER, bytes);
            return self.put(Add, [Register::SP.into(), Register::SP.into(), HELPER.into()]);
        }
        while bytes != 0 {
            let step = bytes.clamp(-longest, longest);
            self.add_number(Register::SP, Register::SP, step);
            bytes -= step;
        }
    }

    /// Takes the frame down without touching the first `kept` argument registers. Returns too if it `may_return`
    /// and that comes free; says whether it did.
    pub(super) fn epilogue(&mut self, kept: u8, may_return: bool) -> bool {
        let layout = self.layout;
        let mut unnamed_bytes = 4 * i32::from(layout.unnamed_registers);
        let returns = may_return && unnamed_bytes == 0 && layout.saves_link();
        let pops_link = returns || self.has_thumb2();
        let padding = if pops_link { self.padding(ARGUMENT_REGISTERS - kept) } else { 0 };
        self.unwind(&[Unwind::Remember]);
        self.move_register(Register::SP, layout.base);
        let mut depth = (layout.total_bytes - layout.area_bytes) as u32;
        if padding == 0 {
            self.move_stack(layout.area_bytes);
            self.note_depth(Register::SP, depth);
        }
        if let Some(doubles) = self.saved_doubles() {
            self.put(Vpop, [doubles]);
            depth -= 8 * u32::from(layout.saved_doubles);
            self.note_depth(Register::SP, depth);
        }
        for high in RegisterSet(layout.parked.into()) {
            self.put(Pop, [Operand::List(1 << HELPER.number())]);
            depth -= 4;
            self.note_depth(Register::SP, depth);
            self.unwind(&[Unwind::Saved(high.into(), depth + 4)]);
            self.move_register(Register::General(high), HELPER);
            self.unwind(&[Unwind::Restored(high.into())]);
        }
        if layout.saves_link() {
            let mut list = layout.pushed & !(1 << LR) | padding;
            if pops_link {
                list |= 1 << if returns { PC } else { LR };
            } else {
                self.put(Ldr, [HELPER.into(), Operand::memory(Register::SP, 4 * list.count_ones() as i32)]);
                self.move_register(Register::LR, HELPER);
                unnamed_bytes += 4;
            }
            self.put(Pop, [Operand::List(list)]);
            self.note_depth(Register::SP, unnamed_bytes as u32);
        }
        if unnamed_bytes > 0 {
            self.move_stack(unnamed_bytes);
            self.note_depth(Register::SP, 0);
        }
        returns
    }

    pub(super) fn return_from_function(&mut self, results: u8) {
        if self.layout.is_naked {
            return;
        } else if !self.emitter.has_frame() {
            return self.put(Bx, [Register::LR.into()]);
        } else if let Some(shared) = self.shared_return {
            return self.jump(shared);
        }
        self.flush();
        if !self.epilogue(results, true) {
            self.put(Bx, [Register::LR.into()]);
        }
        self.unwind(&[Unwind::Restore]);
        let bytes: u32 =
            self.run.iter().filter_map(|instruction| self.size(instruction)).map(u32::from).sum();
        if self.emitter.options.for_size() && bytes > 2 {
            self.shared_return = Some(self.listing.label_here(self.emitter.stream));
        }
    }

    pub(super) fn tail_call(&mut self, callee: Callee, results: u8) {
        // A `pop` that returns is shorter than one that restores `lr`.
        if self.emitter.options.for_size() && self.function.frame.makes_calls {
            self.call(callee, [Bl, Blx]);
            return self.return_from_function(results);
        }
        self.emitter.tail_calls_are_jumps = true;
        self.epilogue(ARGUMENT_REGISTERS, false);
        self.call(callee, [B, Bx]);
        self.unwind(&[Unwind::Restore]);
    }
}
