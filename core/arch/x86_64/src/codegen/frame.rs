//! The stack frame. From the top: incoming arguments, the return address, saved registers, the save area of
//! a variadic function, locals, and outgoing arguments. Nothing lies below the stack pointer, so code that
//! takes interrupts on its own stack needs no option.
//!
//! The frame pointer points at its own saved value. On Windows it points below the saved registers instead, since the
//! unwinder counts upwards from it, and `longjmp` knows a frame by that address.

use embcc_codegen::{Extent, Frame, LocalArea, RegisterSet, Unwind};
use embcc_ir::FrameArea;
use embcc_targets::x86_64::Features;

use super::emit::Writer;
use super::{STACK_ALIGN, convention};
use crate::CallingConvention;
use crate::abi::{
    FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, SAVE_AREA_BYTES, microsoft, saved_float_offset, saved_integer_offset,
};
use crate::isa::unwind::{self, Step};
use crate::isa::{Condition, Memory, Mnemonic, Operand, Register, Size};
use crate::registers::{GENERAL, RAX, RBP, RSP, SSE, XMM0, dwarf_number};

const RBP_OPERAND: Operand = Operand::Register(Register::RBP);
const RSP_OPERAND: Operand = Operand::Register(Register::RSP);

/// Windows adds to the stack one page of this size at a time, as each is touched.
const PAGE_BYTES: i32 = 4096;
const VECTOR_BYTES: u32 = 16;

pub(super) struct Layout {
    has_frame_pointer: bool,
    /// The general registers that are pushed after the frame pointer, if there is one.
    saved: RegisterSet,
    saved_vectors: RegisterSet,
    /// On Windows, how far the stack pointer drops after the pushes before it becomes the frame pointer.
    early_drop: Option<i32>,
    /// How far it drops after that.
    drop: i32,
    /// Offsets from the frame pointer if there is one, and else from the stack pointer.
    locals: i32,
    vector_area: i32,
    save_area: i32,
    incoming: i32,
}

impl Layout {
    pub fn new(features: Features, frame: &Frame) -> Self {
        let (has_frame_pointer, convention) =
            (frame.has_frame_pointer, convention(features).or_other(frame.is_foreign));
        let kept = frame.written & convention.registers().callee_saved;
        let (saved, saved_vectors) =
            (kept & GENERAL & !RegisterSet(u64::from(has_frame_pointer) << RBP), kept & SSE);
        let (pushed, vectors) = (8 * saved.count(), VECTOR_BYTES * saved_vectors.count());
        let saves_at_home = convention == CallingConvention::Microsoft;
        let save_area = frame.saves_arguments.filter(|_| !saves_at_home).map_or(0, |_| SAVE_AREA_BYTES);
        let outgoing = frame.outgoing_bytes.next_multiple_of(STACK_ALIGN);
        let body = vectors + save_area + frame.local_bytes + outgoing;
        let above = pushed + if has_frame_pointer { 16 } else { 8 };
        let padding = if body > 0 || frame.makes_calls || frame.is_dynamic { above % STACK_ALIGN } else { 0 };
        let early_drop =
            (has_frame_pointer && features.contains(Features::WINDOWS)).then_some((padding + vectors) as i32);
        let incoming = match early_drop {
            Some(early) => early + above as i32,
            None if has_frame_pointer => 16,
            None => (body + padding + above) as i32,
        };
        let vector_area = incoming - (above + padding + vectors) as i32;
        let locals_end = vector_area - save_area as i32;
        Self {
            has_frame_pointer,
            saved,
            saved_vectors,
            early_drop,
            drop: (body + padding) as i32 - early_drop.unwrap_or(0),
            locals: if has_frame_pointer { locals_end } else { outgoing as i32 },
            vector_area,
            save_area: if saves_at_home { incoming } else { locals_end },
            incoming,
        }
    }

    /// Each saved vector register's number and offset.
    fn vectors(&self) -> impl Iterator<Item = (u8, i32)> + use<> {
        self.saved_vectors.zip((self.vector_area..).step_by(VECTOR_BYTES as usize))
    }

    #[inline]
    fn base(&self) -> Register {
        if self.has_frame_pointer { Register::RBP } else { Register::RSP }
    }

    /// The start of a slot. The local area is counted away from the base register.
    #[inline]
    pub fn local(&self, extent: Extent) -> Memory {
        let offset = if self.has_frame_pointer { -(extent.end as i32) } else { extent.start as i32 };
        Memory::based(self.base(), self.locals + offset)
    }

    pub fn area(&self, area: FrameArea) -> Memory {
        match area {
            FrameArea::FramePointer(_) => Memory::based(Register::RBP, 0),
            FrameArea::IncomingArguments => Memory::based(self.base(), self.incoming),
            FrameArea::OutgoingArguments => Memory::based(Register::RSP, 0),
            FrameArea::SavedArguments => Memory::based(self.base(), self.save_area),
        }
    }

    /// Whether the epilogue is longer than a jump to a copy of it.
    pub fn has_long_epilogue(&self) -> bool {
        self.saved.count() > 2 || !self.saved_vectors.is_empty() || self.drop > 8 && !self.has_frame_pointer
    }
}

impl Writer<'_, '_> {
    /// Writes nothing unless it is due.
    pub(super) fn prologue(&mut self) {
        if !self.emitter.builds_frame() {
            return;
        }
        let Layout { has_frame_pointer, saved, early_drop, drop, locals, incoming, .. } = self.layout;
        if self.features.contains(Features::WINDOWS) {
            let function = self.emitter.symbol(self.function.symbol);
            self.describe(Step::Start(function));
        }
        let mut depth = 8;
        for register in has_frame_pointer.then_some(RBP).into_iter().chain(saved) {
            self.put(Mnemonic::Push, Size::Qword, [Register::general(register, Size::Qword).into()]);
            depth += 8;
            self.describe(Step::Push(register));
            self.emitter.unwind(&[Unwind::Saved(dwarf_number(register), depth)]);
            if !has_frame_pointer || register == RBP || early_drop.is_some() {
                self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RSP), depth)]);
            }
            if has_frame_pointer && register == RBP && early_drop.is_none() {
                self.set_frame_pointer(depth);
            }
        }
        if let Some(early) = early_drop {
            self.grow_stack(early);
            depth += early as u32;
            self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RSP), depth)]);
            self.set_frame_pointer(depth);
        }
        self.grow_stack(drop);
        self.note_depth(depth + drop as u32);
        for (register, offset) in self.layout.vectors() {
            let place = Memory::based(self.layout.base(), offset);
            self.put(Mnemonic::Movaps, Size::None, [place.into(), Register::xmm(register - XMM0).into()]);
            self.describe(Step::SaveVector(register - XMM0, offset as u32));
            self.emitter.unwind(&[Unwind::Saved(dwarf_number(register), (incoming - offset) as u32)]);
        }
        self.describe(Step::EndPrologue);
        let area = if has_frame_pointer { LocalArea::Downwards } else { LocalArea::Upwards };
        self.emitter.stack_bytes = depth + drop as u32;
        self.emitter.tail_calls_are_jumps = true;
        self.emitter.set_local_area(area(locals - incoming));
        let frame = &self.function.frame;
        if frame.outgoing_align.bytes() > STACK_ALIGN {
            self.put(
                Mnemonic::And,
                Size::Qword,
                [RSP_OPERAND, Operand::number(-i64::from(frame.outgoing_align.bytes()))],
            );
        }
        frame.saves_arguments.into_iter().for_each(|named| self.save_arguments(named));
    }

    /// Says how far the stack pointer is below the caller's, unless the frame pointer serves instead.
    fn note_depth(&mut self, depth: u32) {
        if !self.layout.has_frame_pointer {
            self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RSP), depth)]);
        }
    }

    /// Tells the unwinder of Windows what the instruction just written did.
    #[inline]
    pub(super) fn describe(&mut self, step: Step) {
        if self.features.contains(Features::WINDOWS) && !self.function.frame.is_naked {
            unwind::note(self.emitter.stream, step);
        }
    }

    fn set_frame_pointer(&mut self, depth: u32) {
        self.put(Mnemonic::Mov, Size::Qword, [RBP_OPERAND, RSP_OPERAND]);
        self.describe(Step::SetFrame(RBP, 0));
        self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RBP), depth)]);
    }

    fn grow_stack(&mut self, bytes: i32) {
        if bytes >= PAGE_BYTES && self.features.contains(Features::WINDOWS) {
            self.put(
                Mnemonic::Mov,
                Size::Dword,
                [Register::general(RAX, Size::Dword).into(), Operand::number(bytes.into())],
            );
            self.probe_stack();
        }
        self.move_stack_pointer(bytes, Mnemonic::Sub, Mnemonic::Push);
        if bytes > 0 {
            self.describe(Step::Allocate(bytes as u32));
        }
    }

    /// A push or a pop moves it by one word in fewer bytes; `r10` holds no argument and no result.
    fn move_stack_pointer(&mut self, bytes: i32, by_number: Mnemonic, by_word: Mnemonic) {
        match bytes {
            0 => {}
            8 if self.emitter.options.for_size() => self.put(by_word, Size::Qword, [Register::R10.into()]),
            _ => self.put(by_number, Size::Qword, [RSP_OPERAND, Operand::number(bytes.into())]),
        }
    }

    fn save_arguments(&mut self, [integers, floats]: [u8; 2]) {
        let area = self.layout.area(FrameArea::SavedArguments);
        let at =
            |offset: u32| Operand::Memory(Memory { displacement: area.displacement + offset as i32, ..area });
        if self.function.frame.is_foreign {
            let message =
                "'va_start' is not supported in a function whose 'ms_abi' or 'sysv_abi' is not the system's";
            return self.emitter.stream.error(message);
        }
        let is_microsoft = self.features.contains(Features::WINDOWS);
        let registers: &[u8] = if is_microsoft { &microsoft::ARGUMENTS } else { &INTEGER_ARGUMENTS };
        for (index, &register) in (0..).zip(registers).skip(integers.into()) {
            self.put(
                Mnemonic::Mov,
                Size::Qword,
                [at(saved_integer_offset(index)), Register::general(register, Size::Qword).into()],
            );
        }
        if is_microsoft || self.features.contains(Features::NO_SSE) {
            return;
        }
        // The caller says in `al` whether it used any SSE register.
        let (count, done) = (Register::general(RAX, Size::Byte).into(), self.emitter.stream.new_label());
        self.put(Mnemonic::Test, Size::Byte, [count, count]);
        self.jump_if(Condition::Equal, done);
        for index in floats..FLOAT_ARGUMENTS {
            self.put(
                Mnemonic::Movaps,
                Size::None,
                [at(saved_float_offset(index)), Register::xmm(index).into()],
            );
        }
        self.emitter.stream.define_label(done);
    }

    pub(super) fn epilogue(&mut self) {
        let Layout { has_frame_pointer, saved, early_drop, drop, .. } = self.layout;
        self.emitter.unwind(&[Unwind::Remember]);
        self.has_left = true;
        for (register, offset) in self.layout.vectors() {
            let place = Memory::based(self.layout.base(), offset);
            self.put(Mnemonic::Movaps, Size::None, [Register::xmm(register - XMM0).into(), place.into()]);
        }
        if !has_frame_pointer {
            self.move_stack_pointer(drop, Mnemonic::Add, Mnemonic::Pop);
        } else if !saved.is_empty() || early_drop.is_some() {
            let pushed = Memory::based(Register::RBP, early_drop.unwrap_or(-8 * saved.count() as i32));
            self.put(Mnemonic::Lea, Size::Qword, [RSP_OPERAND, pushed.into()]);
        }
        for (left, register) in (1..=saved.count()).rev().zip(saved.rev()) {
            self.note_depth(8 + 8 * left);
            self.put(Mnemonic::Pop, Size::Qword, [Register::general(register, Size::Qword).into()]);
        }
        if early_drop.is_some() {
            self.put(Mnemonic::Pop, Size::Qword, [RBP_OPERAND]);
        } else if has_frame_pointer {
            self.put(Mnemonic::Leave, Size::Qword, []);
        }
        self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RSP), 8)]);
    }
}
