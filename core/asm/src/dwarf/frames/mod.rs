//! `.eh_frame` and `.debug_frame`: how to find each function's caller. Registers have their DWARF numbers.

mod encode;
mod step;

use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::Position;
use gimli::constants::*;

pub(crate) use self::step::Step;
use crate::section::leb128;
use crate::{CodePoint, Stream, Value};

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
}
