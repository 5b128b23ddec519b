//! Writes the procedures of a unit, and what they have in common, once the distances in their code are known.

use alloc::vec::Vec;

use gimli::SectionId;
use gimli::constants::*;

use super::{Common, FrameTable, Pointer, Procedure, Step};
use crate::dwarf::points::Distance;
use crate::{CodePoint, Draft, Stream, Symbol};

const CODE_ENCODING: DwEhPe = DwEhPe(DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0);

impl Stream {
    pub(in crate::dwarf) fn write_frame_tables(&mut self) {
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

impl Pointer {
    fn write(self, out: &mut Draft) {
        let size = self.size(out.address_size).unwrap_or(4);
        out.blank(self.value, size, self.encoding.application() == DW_EH_PE_pcrel);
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
