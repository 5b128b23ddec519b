//! The stack frame. From the top: incoming arguments, the return address, saved registers, the save area of
//! a variadic function, locals, and outgoing arguments. Nothing lies below the stack pointer, so code that
//! takes interrupts on its own stack needs no option.

use embcc_codegen::{Extent, Frame, LocalArea, RegisterSet, Unwind};
use embcc_ir::FrameArea;
use embcc_targets::x86_64::Features;

use super::STACK_ALIGN;
use super::emit::Writer;
use crate::abi::{
    FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, SAVE_AREA_BYTES, saved_float_offset, saved_integer_offset,
};
use crate::isa::{Condition, Memory, Mnemonic, Operand, Register, Size};
use crate::registers::{CALLEE_SAVED, RAX, RBP, RSP, dwarf_number};

const RBP_OPERAND: Operand = Operand::Register(Register::RBP);
const RSP_OPERAND: Operand = Operand::Register(Register::RSP);

pub(super) struct Layout {
    has_frame_pointer: bool,
    /// Those pushed after the frame pointer, if there is one.
    saved: RegisterSet,
    /// How far the stack pointer drops after the pushes.
    drop: i32,
    /// Offsets from the frame pointer if there is one, and else from the stack pointer.
    locals: i32,
    save_area: i32,
    incoming: i32,
}

impl Layout {
    pub fn new(frame: &Frame) -> Self {
        let has_frame_pointer = frame.has_frame_pointer;
        let saved = frame.written & CALLEE_SAVED & !RegisterSet(u64::from(has_frame_pointer) << RBP);
        let pushed = 8 * saved.count();
        let save_area = frame.saves_arguments.map_or(0, |_| SAVE_AREA_BYTES);
        let body = save_area + frame.local_bytes + frame.outgoing_bytes;
        let above = pushed + if has_frame_pointer { 16 } else { 8 };
        let padding = if body > 0 || frame.makes_calls || frame.is_dynamic { above % STACK_ALIGN } else { 0 };
        let drop = (body + padding) as i32;
        if has_frame_pointer {
            let save_area = -((pushed + padding + save_area) as i32);
            return Self { has_frame_pointer, saved, drop, locals: save_area, save_area, incoming: 16 };
        }
        let locals = frame.outgoing_bytes as i32;
        let (save_area, incoming) = (locals + frame.local_bytes as i32, drop + above as i32);
        Self { has_frame_pointer, saved, drop, locals, save_area, incoming }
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
        self.saved.count() > 2 || self.drop > 8 && !self.has_frame_pointer
    }
}

impl Writer<'_, '_> {
    /// Writes nothing unless it is due.
    pub(super) fn prologue(&mut self) {
        if !self.emitter.builds_frame() {
            return;
        }
        let Layout { has_frame_pointer, saved, drop, locals, incoming, .. } = self.layout;
        let mut depth = 8;
        for register in has_frame_pointer.then_some(RBP).into_iter().chain(saved) {
            self.put(Mnemonic::Push, Size::Qword, [Register::general(register, Size::Qword).into()]);
            depth += 8;
            self.emitter.unwind(&[Unwind::Saved(dwarf_number(register), depth)]);
            self.note_depth(depth);
            if has_frame_pointer && register == RBP {
                self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RSP), depth)]);
                self.put(Mnemonic::Mov, Size::Qword, [RBP_OPERAND, RSP_OPERAND]);
                self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RBP), depth)]);
            }
        }
        self.move_stack_pointer(Mnemonic::Sub, Mnemonic::Push);
        self.note_depth(depth + drop as u32);
        let area = if has_frame_pointer { LocalArea::Downwards } else { LocalArea::Upwards };
        self.emitter.stack_bytes = depth + drop as u32;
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

    /// A push or a pop moves it by one word in fewer bytes; `r10` holds no argument and no result.
    fn move_stack_pointer(&mut self, by_number: Mnemonic, by_word: Mnemonic) {
        match self.layout.drop {
            0 => {}
            8 if self.emitter.options.for_size() => self.put(by_word, Size::Qword, [Register::R10.into()]),
            drop => self.put(by_number, Size::Qword, [RSP_OPERAND, Operand::number(drop.into())]),
        }
    }

    fn save_arguments(&mut self, [integers, floats]: [u8; 2]) {
        let area = self.layout.area(FrameArea::SavedArguments);
        let at =
            |offset: u32| Operand::Memory(Memory { displacement: area.displacement + offset as i32, ..area });
        for (index, register) in (0..).zip(INTEGER_ARGUMENTS).skip(integers.into()) {
            self.put(
                Mnemonic::Mov,
                Size::Qword,
                [at(saved_integer_offset(index)), Register::general(register, Size::Qword).into()],
            );
        }
        if self.features.contains(Features::NO_SSE) {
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
        let Layout { has_frame_pointer, saved, .. } = self.layout;
        self.emitter.unwind(&[Unwind::Remember]);
        self.has_left = true;
        if !has_frame_pointer {
            self.move_stack_pointer(Mnemonic::Add, Mnemonic::Pop);
        } else if !saved.is_empty() {
            let pushed = Memory::based(Register::RBP, -8 * saved.count() as i32);
            self.put(Mnemonic::Lea, Size::Qword, [RSP_OPERAND, pushed.into()]);
        }
        for (left, register) in (1..=saved.count()).rev().zip(saved.rev()) {
            self.note_depth(8 + 8 * left);
            self.put(Mnemonic::Pop, Size::Qword, [Register::general(register, Size::Qword).into()]);
        }
        if has_frame_pointer {
            self.put(Mnemonic::Leave, Size::Qword, []);
        }
        self.emitter.unwind(&[Unwind::FrameAddress(dwarf_number(RSP), 8)]);
    }
}
