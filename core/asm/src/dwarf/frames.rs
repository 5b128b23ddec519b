//! `.eh_frame` and `.debug_frame`: how to find each function's caller. Registers have their DWARF numbers.
//!
//! Code counts in bytes and data in bytes downwards, so that no offset has to be a multiple of anything.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use embcc_base::Position;
use gimli::SectionId;
use gimli::constants::*;

use super::points::Distance;
use crate::section::leb128;
use crate::{CodePoint, Draft, Stream, Symbol, Value};

/// What holds on a machine at the first instruction of every function.
#[derive(Clone, Copy, Debug)]
pub struct CallFrame {
    /// The column of the return address.
    pub return_address: u8,
    /// The rules, of which the first names the stack pointer.
    pub at_entry: &'static [Unwind],
}

/// A change in how the caller's frame is found.
#[derive(Clone, Copy, Debug)]
pub enum Unwind {
    /// The canonical frame address, the stack pointer before the call, is this register plus this offset.
    FrameAddress(u16, u32),
    /// The caller's value of this register is saved this many bytes below that address.
    Saved(u16, u32),
    /// It is in the register again.
    Restored(u16),
    /// The rules as they stand will be needed again, after an epilogue.
    Remember,
    /// They hold again.
    Restore,
    /// Throughout, the function handles an interrupt, and this register says where that happened.
    Interrupted(u16),
}

/// One `.cfi_*` directive within a procedure.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Address(u16, i64),
    AddressOffset(i64),
    AddressRegister(u16),
    Offset(u16, i64),
    ValueOffset(u16, i64),
    Register(u16, u16),
    Restore(u16),
    Undefined(u16),
    SameValue(u16),
    RememberState,
    RestoreState,
    Escape(u8),
    ReturnColumn(u16),
    SignalFrame,
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Address(register, offset) => write!(out, "def_cfa {register}, {offset}"),
            Self::AddressOffset(offset) => write!(out, "def_cfa_offset {offset}"),
            Self::AddressRegister(register) => write!(out, "def_cfa_register {register}"),
            Self::Offset(register, offset) => write!(out, "offset {register}, {offset}"),
            Self::ValueOffset(register, offset) => write!(out, "val_offset {register}, {offset}"),
            Self::Register(register, holder) => write!(out, "register {register}, {holder}"),
            Self::Restore(register) => write!(out, "restore {register}"),
            Self::Undefined(register) => write!(out, "undefined {register}"),
            Self::SameValue(register) => write!(out, "same_value {register}"),
            Self::RememberState => write!(out, "remember_state"),
            Self::RestoreState => write!(out, "restore_state"),
            Self::Escape(byte) => write!(out, "escape {byte}"),
            Self::ReturnColumn(register) => write!(out, "return_column {register}"),
            Self::SignalFrame => write!(out, "signal_frame"),
        }
    }
}

impl Step {
    /// The shortest way to say `rule`, where the frame's address was `address`.
    fn of(rule: Unwind, address: (u16, i64)) -> Self {
        match rule {
            Unwind::FrameAddress(register, offset) if register == address.0 => {
                Self::AddressOffset(offset.into())
            }
            Unwind::FrameAddress(register, offset) => Self::Address(register, offset.into()),
            Unwind::Saved(register, depth) => Self::Offset(register, -i64::from(depth)),
            Unwind::Restored(register) => Self::Restore(register),
            Unwind::Remember => Self::RememberState,
            Unwind::Restore => Self::RestoreState,
            Unwind::Interrupted(register) => Self::ReturnColumn(register),
        }
    }

    fn encode(self, out: &mut Vec<u8>) {
        let mut put = |opcode: u8, unsigned: &[i64], signed: Option<i64>| {
            out.push(opcode);
            out.extend(unsigned.iter().flat_map(|number| leb128(*number, false, 0)));
            out.extend(signed.into_iter().flat_map(|number| leb128(number.wrapping_neg(), true, 0)));
        };
        match self {
            Self::Address(register, offset @ 0..) => put(DW_CFA_def_cfa.0, &[register.into(), offset], None),
            Self::Address(register, offset) => put(DW_CFA_def_cfa_sf.0, &[register.into()], Some(offset)),
            Self::AddressOffset(offset @ 0..) => put(DW_CFA_def_cfa_offset.0, &[offset], None),
            Self::AddressOffset(offset) => put(DW_CFA_def_cfa_offset_sf.0, &[], Some(offset)),
            Self::AddressRegister(register) => put(DW_CFA_def_cfa_register.0, &[register.into()], None),
            Self::Offset(register @ ..64, offset @ ..=0) => {
                put(DW_CFA_offset.0 | register as u8, &[offset.wrapping_neg()], None)
            }
            Self::Offset(register, offset) => {
                put(DW_CFA_offset_extended_sf.0, &[register.into()], Some(offset))
            }
            Self::ValueOffset(register, offset) => {
                put(DW_CFA_val_offset_sf.0, &[register.into()], Some(offset))
            }
            Self::Register(register, holder) => {
                put(DW_CFA_register.0, &[register.into(), holder.into()], None)
            }
            Self::Restore(register @ ..64) => put(DW_CFA_restore.0 | register as u8, &[], None),
            Self::Restore(register) => put(DW_CFA_restore_extended.0, &[register.into()], None),
            Self::Undefined(register) => put(DW_CFA_undefined.0, &[register.into()], None),
            Self::SameValue(register) => put(DW_CFA_same_value.0, &[register.into()], None),
            Self::RememberState => put(DW_CFA_remember_state.0, &[], None),
            Self::RestoreState => put(DW_CFA_restore_state.0, &[], None),
            Self::Escape(byte) => put(byte, &[], None),
            Self::ReturnColumn(_) | Self::SignalFrame => {}
        }
    }
}

/// An address in `.eh_frame`, in one of its encodings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pointer {
    pub encoding: DwEhPe,
    pub value: Value,
}

impl Pointer {
    /// None if the encoding is not supported.
    pub fn size(self, address_size: u8) -> Option<u8> {
        let sizes = [Some(address_size), None, Some(2), Some(4), Some(8)];
        sizes
            .get(usize::from(self.encoding.0 & 7))?
            .filter(|_| [DW_EH_PE_absptr, DW_EH_PE_pcrel].contains(&self.encoding.application()))
    }

    fn write(self, out: &mut Draft) {
        let size = self.size(out.address_size).unwrap_or(4);
        out.blank(self.value, size, self.encoding.application() == DW_EH_PE_pcrel);
    }
}

/// What procedures can share.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Common {
    /// Whether the machine's rules at entry are left out.
    is_simple: bool,
    is_signal: bool,
    return_address: u16,
    pub personality: Option<Pointer>,
    handlers_encoding: Option<DwEhPe>,
}

pub(crate) struct Procedure {
    pub extent: [CodePoint; 2],
    pub common: Common,
    pub handlers: Option<Pointer>,
    pub position: Position,
    steps: Range<usize>,
}

#[derive(Default)]
pub(crate) struct FrameTable {
    pub open: Option<Procedure>,
    /// The register and the offset that give the frame's address now, and those remembered.
    pub address: (u16, i64),
    remembered: Vec<(u16, i64)>,
    procedures: Vec<Procedure>,
    /// Each point where the rules change, with the bytes of `program` that say how.
    steps: Vec<(CodePoint, Range<u32>)>,
    program: Vec<u8>,
}

const CODE_ENCODING: DwEhPe = DwEhPe(DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0);

impl Stream {
    /// What holds at the entry of every function, if the machine says.
    pub fn call_frame(&self) -> Option<CallFrame> {
        self.machine.call_frame()
    }

    /// Says how the caller is found at each point of a function.
    pub fn describe_frame(
        &mut self,
        extent: [CodePoint; 2],
        rules: impl Iterator<Item = (CodePoint, Unwind)>,
    ) {
        if self.text.is_some() && !self.dwarf.unwind_tables && core::mem::take(&mut self.dwarf.debug_frames) {
            self.annotate(extent[0], format_args!(".cfi_sections .debug_frame"));
        }
        self.annotate(extent[0], format_args!(".cfi_startproc"));
        self.open_procedure(extent[0], false);
        for (point, rule) in rules {
            let address = self.tables.frames.address;
            if !matches!(rule, Unwind::FrameAddress(register, offset) if (register, offset.into()) == address)
            {
                self.add_step(point, Step::of(rule, address));
            }
            // Debuggers show no source in a signal frame. Below any other, they look just before the return address.
            if let Unwind::Interrupted(register) = rule {
                let number = Vec::from_iter(leb128(register.into(), false, 0));
                let length = number.len() as u8 + 2;
                let plus_one =
                    [&[DW_CFA_val_expression.0][..], &number, &[length, DW_OP_bregx.0], &number, &[1]];
                plus_one.concat().into_iter().for_each(|byte| self.add_step(point, Step::Escape(byte)));
            }
        }
        self.close_procedure(extent[1]);
        self.annotate(extent[1], format_args!(".cfi_endproc"));
    }

    pub(crate) fn open_procedure(&mut self, start: CodePoint, is_simple: bool) {
        let (Some(machine), table) = (self.machine.call_frame(), &mut self.tables.frames) else { return };
        if let [Unwind::FrameAddress(register, offset), ..] = *machine.at_entry {
            table.address = (register, if is_simple { 0 } else { offset.into() });
        }
        table.remembered.clear();
        let (return_address, first) = (machine.return_address.into(), table.steps.len());
        let common = Common {
            is_simple,
            is_signal: false,
            return_address,
            personality: None,
            handlers_encoding: None,
        };
        let (extent, position) = ([start; 2], self.position);
        table.open = Some(Procedure { extent, common, handlers: None, position, steps: first..first });
    }

    pub(crate) fn add_step(&mut self, point: CodePoint, step: Step) {
        self.annotate(point, format_args!(".cfi_{step}"));
        let FrameTable { open: Some(procedure), address, remembered, steps, program, .. } =
            &mut self.tables.frames
        else {
            return;
        };
        match step {
            Step::Address(register, offset) => *address = (register, offset),
            Step::AddressOffset(offset) => address.1 = offset,
            Step::AddressRegister(register) => address.0 = register,
            Step::RememberState => remembered.push(*address),
            Step::RestoreState => *address = remembered.pop().unwrap_or(*address),
            Step::ReturnColumn(register) => procedure.common.return_address = register,
            Step::SignalFrame => procedure.common.is_signal = true,
            _ => {}
        }
        let start = program.len() as u32;
        step.encode(program);
        match steps[procedure.steps.start..].last_mut() {
            Some((last, bytes)) if *last == point => bytes.end = program.len() as u32,
            _ => steps.push((point, start..program.len() as u32)),
        }
    }

    pub(crate) fn close_procedure(&mut self, end: CodePoint) {
        let table = &mut self.tables.frames;
        if let Some(mut procedure) = table.open.take() {
            (procedure.extent[1], procedure.steps.end) = (end, table.steps.len());
            procedure.common.handlers_encoding = procedure.handlers.map(|handlers| handlers.encoding);
            table.procedures.push(procedure);
        }
    }

    pub(super) fn write_frame_tables(&mut self) {
        let table = core::mem::take(&mut self.tables.frames);
        if let Some(procedure) = &table.open {
            self.set_position(procedure.position);
            self.error("this '.cfi_startproc' has no '.cfi_endproc'");
        }
        let wanted = [
            (self.dwarf.unwind_tables, SectionId::EhFrame),
            (self.dwarf.debug_frames, SectionId::DebugFrame),
        ];
        for (is_wanted, section) in wanted {
            if is_wanted && self.text.is_none() && !table.procedures.is_empty() {
                self.enter_dwarf_section(section);
                self.align_section(self.format.address_size());
                let (start, out) = (self.label_here(), Draft::new(self));
                let mut writer =
                    Writer { stream: self, is_loaded: section == SectionId::EhFrame, start, out };
                let mut commons: Vec<(Common, usize)> = Vec::new();
                for procedure in &table.procedures {
                    // A unit has only a few kinds.
                    let known = commons.iter().rev().take(8).find(|(common, _)| *common == procedure.common);
                    let offset = known.map(|(_, offset)| *offset).unwrap_or_else(|| {
                        commons.push((procedure.common, writer.out.size()));
                        writer.common(procedure.common)
                    });
                    writer.procedure(&table, procedure, offset);
                }
                let out = writer.out;
                self.write_draft(out);
            }
        }
    }
}

struct Writer<'a> {
    stream: &'a mut Stream,
    /// Whether the section is `.eh_frame`.
    is_loaded: bool,
    start: Symbol,
    out: Draft,
}

impl Writer<'_> {
    /// Gives the offset of the entry.
    fn common(&mut self, common: Common) -> usize {
        let (offset, length, out) = (self.out.size(), self.out.open_length(), &mut self.out);
        out.integer(if self.is_loaded { 0 } else { u32::MAX.into() }, 4);
        // Version 1 has a byte for the column of the return address, and version 3 a LEB128.
        out.bytes(&[if common.return_address < 0x80 { 1 } else { 3 }]);
        let letters = [
            (b'z', self.is_loaded),
            (b'P', self.is_loaded && common.personality.is_some()),
            (b'L', self.is_loaded && common.handlers_encoding.is_some()),
            (b'R', self.is_loaded),
            (b'S', common.is_signal),
        ];
        out.string(&Vec::from_iter(letters.iter().filter(|(_, holds)| *holds).map(|(letter, _)| *letter)));
        out.unsigned(1);
        out.signed(-1);
        out.unsigned(common.return_address.into());
        if self.is_loaded {
            let mut data = Draft::new(self.stream);
            if let Some(personality) = common.personality {
                data.bytes(&[personality.encoding.0]);
                personality.write(&mut data);
            }
            common.handlers_encoding.into_iter().chain([CODE_ENCODING]).for_each(|it| data.bytes(&[it.0]));
            out.unsigned(data.size() as u64);
            out.append(&data);
        }
        let at_entry = self.stream.machine.call_frame().filter(|_| !common.is_simple);
        for rule in at_entry.iter().flat_map(|frame| frame.at_entry) {
            Step::of(*rule, (u16::MAX, 0)).encode(&mut out.bytes);
        }
        self.close(length);
        offset
    }

    fn procedure(&mut self, table: &FrameTable, procedure: &Procedure, common: usize) {
        let (length, [mut at, end]) = (self.out.open_length(), procedure.extent);
        let (start, out) = (self.stream.label_at(at).into(), &mut self.out);
        if self.is_loaded {
            out.integer((length - common) as u64, 4);
            Pointer { encoding: CODE_ENCODING, value: start }.write(out);
        } else {
            out.offset_in(self.start, common);
            out.address(start);
        }
        self.distance([at, end], if self.is_loaded { 4 } else { self.out.address_size });
        if self.is_loaded {
            let size = procedure.handlers.and_then(|handlers| handlers.size(self.out.address_size));
            self.out.unsigned(size.unwrap_or(0).into());
            procedure.handlers.into_iter().for_each(|handlers| handlers.write(&mut self.out));
        }
        for (point, bytes) in table.steps[procedure.steps.clone()].iter().filter(|(point, _)| *point != end) {
            self.advance([core::mem::replace(&mut at, *point), *point]);
            self.out.bytes(&table.program[bytes.start as usize..bytes.end as usize]);
        }
        self.close(length);
    }

    fn advance(&mut self, points: [CodePoint; 2]) {
        let (opcode, size) = match self.stream.distance(points[0], points[1]) {
            Distance::Exactly(0) => return,
            Distance::Exactly(bytes @ ..0x40) => {
                return self.out.bytes(&[DW_CFA_advance_loc.0 | bytes as u8]);
            }
            Distance::Exactly(..0x100) | Distance::AtMost(..0x100) => (DW_CFA_advance_loc1, 1),
            Distance::Exactly(..0x1_0000) | Distance::AtMost(..0x1_0000) => (DW_CFA_advance_loc2, 2),
            _ => (DW_CFA_advance_loc4, 4),
        };
        self.out.bytes(&[opcode.0]);
        self.distance(points, size);
    }

    fn distance(&mut self, points: [CodePoint; 2], size: u8) {
        match self.stream.distance(points[0], points[1]) {
            Distance::Exactly(bytes) => self.out.integer(bytes, size),
            Distance::AtMost(_) => self.out.difference(self.stream, points, size),
        }
    }

    fn close(&mut self, length: usize) {
        let padded = self.out.size().next_multiple_of(self.out.address_size.into());
        self.out.bytes.resize(padded, DW_CFA_nop.0);
        self.out.close_length(length);
    }
}
