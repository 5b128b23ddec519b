//! The stack frame. From the top: incoming arguments, the argument registers of a variadic function, locals, saved
//! registers with the frame record lowest, and outgoing arguments.
//!
//! So everything lies at a positive offset from the frame pointer too, and the first store can move the stack pointer.
//! But where a canary must part the saved registers from what `alloca` takes, the locals lie below those registers.

use embcc_codegen::{BlockWriter, Extent, Frame, LocalArea, RegisterSet, Unwind};
use embcc_ir::FrameArea;
use smallvec::SmallVec;

use super::emit::{Writer, at, x};
use super::listing::Note;
use super::{AArch64, STACK_ALIGN};
use crate::abi::ARGUMENT_REGISTERS;
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Indexing, Instruction, Operand, Register, View};
use crate::registers::{FILE, FRAME_POINTER, LINK, SCRATCH, STACK_POINTER, V0, dwarf_number};
use crate::variadic::saved_bytes;

const SP: u8 = Register::STACK;

/// One register, or two of a kind that one instruction moves, at an offset from the bottom of the saved ones.
#[derive(Clone, Copy)]
struct Group {
    first: u8,
    second: Option<u8>,
    offset: i32,
}

impl Group {
    /// `mnemonics` are for one register and for two.
    fn access(self, mnemonics: [Mnemonic; 2], base: Operand, offset: i32) -> Instruction {
        let register = |unit: u8| Operand::from(if unit < V0 { View::X } else { View::D }.of(unit % 32));
        let offset = if offset == 0 { Operand::None } else { Operand::Number(offset) };
        match self.second {
            Some(second) => {
                Instruction::new(mnemonics[1], [register(self.first), register(second), base, offset])
            }
            None => Instruction::new(mnemonics[0], [register(self.first), base, offset]),
        }
    }

    /// Whether its access can also move the stack pointer that far, both ways.
    fn can_step(self, bytes: i32) -> bool {
        bytes < if self.second.is_some() { 512 } else { 256 }
    }
}

/// Offsets count up from the lowest saved register, where a frame pointer points.
#[derive(Default)]
pub(super) struct Layout {
    saved: SmallVec<[Group; 10]>,
    has_record: bool,
    is_dynamic: bool,
    locals: i32,
    unnamed: i32,
    /// The sizes of the integer and the floating-point registers that are saved there.
    unnamed_bytes: [u32; 2],
    incoming: i32,
    /// All that lies below the saved registers.
    outgoing: i32,
}

impl Layout {
    pub fn new(machine: AArch64, frame: &Frame) -> Self {
        if frame.is_naked {
            return Self::default();
        }
        let record = RegisterSet::of(&[FRAME_POINTER, LINK]);
        let mut wanted = frame.written & (FILE.callee_saved | record);
        let has_record = frame.has_frame_pointer || machine.is_apple() && wanted.contains(LINK);
        if has_record {
            wanted |= record;
        }
        let (mut units, mut saved, mut offset) =
            ((wanted & record).chain(wanted & !record).peekable(), SmallVec::new(), 0);
        while let Some(first) = units.next() {
            let second = units.next_if(|second| (*second < V0) == (first < V0));
            saved.push(Group { first, second, offset });
            offset += if second.is_some() { 16 } else { 8 };
        }
        let saved_end = (offset as u32).next_multiple_of(STACK_ALIGN);
        let (locals, above, below) = match frame.is_dynamic && frame.has_canary {
            true => (-(frame.local_bytes as i32), 0, frame.local_bytes),
            false => (saved_end as i32, frame.local_bytes, 0),
        };
        let unnamed_bytes =
            frame.saves_arguments.map_or([0; 2], |named| saved_bytes(machine.features, named));
        let unnamed = saved_end + above;
        Self {
            saved,
            has_record,
            is_dynamic: frame.is_dynamic,
            locals,
            unnamed: unnamed as i32,
            unnamed_bytes,
            incoming: (unnamed + unnamed_bytes[1] + unnamed_bytes[0].next_multiple_of(STACK_ALIGN)) as i32,
            outgoing: (below + frame.outgoing_bytes) as i32,
        }
    }

    /// A base register and an offset from it.
    #[inline]
    fn at(&self, offset: i32) -> (u8, i32) {
        if self.is_dynamic { (FRAME_POINTER, offset) } else { (SP, self.outgoing + offset) }
    }

    /// The start of a slot.
    #[inline]
    pub fn local(&self, extent: Extent) -> (u8, i32) {
        self.at(self.locals + extent.start as i32)
    }

    pub fn area(&self, area: FrameArea) -> (u8, i32) {
        match area {
            FrameArea::FramePointer(_) => (FRAME_POINTER, 0),
            FrameArea::IncomingArguments => self.at(self.incoming),
            FrameArea::OutgoingArguments => (SP, 0),
            FrameArea::SavedArguments => self.at(self.unnamed),
        }
    }

    /// Where the link register is saved, if it is.
    pub fn return_address(&self) -> Option<(u8, i32)> {
        let group = self.saved.first()?;
        [Some(group.first), group.second]
            .iter()
            .position(|unit| *unit == Some(LINK))
            .map(|index| self.at(8 * index as i32))
    }

    /// The group that moves the stack pointer, if one can.
    fn stepping(&self) -> Option<Group> {
        self.saved.first().copied().filter(|group| group.can_step(self.incoming))
    }
}

impl Writer<'_, '_> {
    /// Writes nothing unless it is due.
    pub(super) fn prologue(&mut self) {
        if !self.emitter.builds_frame() {
            return;
        }
        let Layout { has_record, incoming, outgoing, locals, .. } = self.layout;
        let stepping = self.layout.stepping();
        match stepping {
            Some(group) => {
                self.write(group.access([Str, Stp], Operand::Base(SP, Indexing::Before), -incoming));
                self.note_depth(incoming);
            }
            None => self.move_stack_pointer(0, incoming, true),
        }
        for group in self.layout.saved.clone() {
            if stepping.is_none() || group.offset > 0 {
                self.write(group.access([Str, Stp], at(SP), group.offset));
            }
            for (unit, offset) in
                [group.first].into_iter().chain(group.second).zip([group.offset, group.offset + 8])
            {
                self.unwind(&[Unwind::Saved(dwarf_number(unit), (incoming - offset) as u32)]);
            }
        }
        if has_record {
            self.put(Mov, [x(FRAME_POINTER), x(SP)]);
            self.unwind(&[Unwind::FrameAddress(FRAME_POINTER.into(), incoming as u32)]);
        }
        self.save_unnamed_arguments();
        self.move_stack_pointer(incoming, incoming + outgoing, !has_record);
        self.emitter.stack_bytes = (incoming + outgoing) as u32;
        self.emitter.set_local_area(LocalArea::Upwards(locals - incoming));
    }

    fn save_unnamed_arguments(&mut self) {
        let Layout { unnamed, unnamed_bytes: [integers, floats], incoming, .. } = self.layout;
        let (mut base, mut origin) = (SP, 0);
        if incoming > 504 && integers + floats > 0 {
            (base, origin) = (SCRATCH, unnamed);
            self.add_number(SCRATCH, SP, unnamed);
        }
        for (view, bytes, top) in [(View::X, integers, incoming), (View::Q, floats, unnamed + floats as i32)]
        {
            let first = ARGUMENT_REGISTERS - (bytes >> view.scale()) as u8;
            for number in (first..ARGUMENT_REGISTERS).step_by(2) {
                let offset =
                    Operand::Number(top - origin - (i32::from(ARGUMENT_REGISTERS - number) << view.scale()));
                match number + 1 < ARGUMENT_REGISTERS {
                    true => {
                        self.put(Stp, [view.of(number).into(), view.of(number + 1).into(), at(base), offset])
                    }
                    false => self.put(Str, [view.of(number).into(), at(base), offset]),
                }
            }
        }
    }

    fn note_depth(&mut self, depth: i32) {
        self.unwind(&[Unwind::FrameAddress(STACK_POINTER.into(), depth as u32)]);
    }

    /// From one depth to another, in steps of one instruction each so that a debugger can follow.
    fn move_stack_pointer(&mut self, from: i32, to: i32, is_noted: bool) {
        let rough = if (to - from).abs() < 1 << 24 { to - (to - from) % 0x1000 } else { to };
        for (from, to) in [(from, rough), (rough, to)].into_iter().filter(|(from, to)| from != to) {
            self.add_number(SP, SP, from - to);
            if is_noted {
                self.note_depth(to);
            }
        }
    }

    /// Takes the frame down, if there is one, and has `last` write the instruction that leaves.
    pub(super) fn leave(&mut self, last: impl FnOnce(&mut Self)) {
        if !self.emitter.has_frame() || self.layout.incoming + self.layout.outgoing == 0 {
            return last(self);
        }
        self.unwind(&[Unwind::Remember]);
        self.epilogue();
        last(self);
        self.unwind(&[Unwind::Restore]);
    }

    fn epilogue(&mut self) {
        let Layout { has_record, is_dynamic, incoming, outgoing, .. } = self.layout;
        if is_dynamic {
            self.put(Mov, [x(SP), x(FRAME_POINTER)]);
        } else {
            self.move_stack_pointer(incoming + outgoing, incoming, !has_record);
        }
        if has_record {
            self.note_depth(incoming);
        }
        let stepping = self.layout.stepping();
        for group in self.layout.saved.clone().into_iter().skip(stepping.iter().len()).rev() {
            self.write(group.access([Ldr, Ldp], at(SP), group.offset));
        }
        match stepping {
            Some(group) => {
                self.write(group.access([Ldr, Ldp], Operand::Base(SP, Indexing::After), incoming));
                self.note_depth(0);
            }
            None => self.move_stack_pointer(incoming, 0, true),
        }
    }

    pub(super) fn leave_function(&mut self) {
        if self.emitter.has_frame() && self.emitter.options.for_size() && self.layout.incoming > 0 {
            if let Some(shared) = self.shared_return {
                return self.jump(shared);
            }
            self.shared_return = Some(self.listing.label_here(self.emitter.stream));
        }
        self.leave(|writer| writer.noted(Instruction::new(Ret, []), Note::Leaves));
    }
}
