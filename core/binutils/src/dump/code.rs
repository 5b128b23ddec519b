//! `-d`: each section of code, from one label to the next, with an instruction or some data on each line.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::iter::repeat_n;
use core::ops::Range;

use embcc_asm::{Decoded, Decoder, Syntax};
use embcc_base::{ByteOrder, SortCompactly};
use embcc_obj::elf::SectionEntry;
use embcc_obj::{FormatError, constants as elf};
use embcc_targets::machine_name;

use super::labels::Labels;
use super::source::{ReadSource, Source};
use super::{Page, Relocation, digits_of, push_digits, text_of};
use crate::names::value_of;

/// So many zeros are left out anywhere, and fewer than the second number before a label.
const SKIPPED_ZEROS: (usize, usize) = (8, 3);

pub(super) fn write(page: &mut Page, read_source: ReadSource) -> Result<(), FormatError> {
    let format = page.file.format;
    let assembler =
        page.machine.map(|machine| machine.assembler).filter(|_| format.byte_order == ByteOrder::Little);
    let Some((syntax, mut decoder)) = assembler.and_then(|it| Some((it.syntax(), it.decoder(format)?)))
    else {
        let order = if format.byte_order == ByteOrder::Big { "big-endian " } else { "" };
        let name =
            machine_name(format.machine).map_or_else(|| format!("machine {}", format.machine), String::from);
        return Err(FormatError(format!("this build of EmbCC cannot disassemble code for {order}{name}")));
    };
    let labels = Labels::of(page, &mut *decoder);
    let mut source =
        (page.asked.source || page.asked.line_numbers).then(|| Source::of(page, read_source)).transpose()?;
    for (index, section) in page.chosen_sections() {
        if section.has(elf::SHF_EXECINSTR) || page.asked.all_as_code || !page.asked.only_sections.is_empty() {
            let end = section.address.checked_add(section.size).ok_or_else(|| {
                FormatError(format!("section {} does not fit in the address space", text_of(&section.name)))
            })?;
            let mut relocations = page.relocations_of(index);
            relocations.sort_compactly_by_key(|relocation| relocation.offset);
            let used = digits_of(end);
            let address_width = (used + 1).next_multiple_of(4).min(page.digits);
            let (decoder, source, labels) = (&mut decoder, &mut source, &labels);
            let mut listing =
                Listing { page, decoder, syntax, labels, source, index, section, relocations, address_width };
            listing.section().map_err(|_| "it cannot be listed")?;
        }
    }
    Ok(())
}

/// The listing of one section.
struct Listing<'a, 'file, 'host> {
    page: &'a mut Page<'file>,
    decoder: &'a mut Box<dyn Decoder>,
    syntax: &'static Syntax,
    labels: &'a Labels<'file>,
    source: &'a mut Option<Source<'host>>,
    index: usize,
    section: &'file SectionEntry<'file>,
    /// By place.
    relocations: Vec<Relocation<'file>>,
    address_width: usize,
}

impl Listing<'_, '_, '_> {
    fn address(&self, offset: usize) -> u64 {
        self.section.address.wrapping_add(offset as u64)
    }

    /// The offset of an address that is ahead, but no more than `limit`.
    fn offset(&self, address: Option<u64>, limit: usize) -> usize {
        address.map_or(limit, |address| address.wrapping_sub(self.section.address).min(limit as u64) as usize)
    }

    fn section(&mut self) -> fmt::Result {
        let (asked, labels) = (self.page.asked, &self.labels.sections[self.index].labels);
        let Range { mut start, end } = asked.offsets_in(self.section);
        let (mut has_heading, mut wanted_end) = (false, if asked.only_symbols.is_empty() { end } else { 0 });
        while start < end {
            let address = self.address(start);
            let next = labels.get(labels.partition_point(|label| label.address <= address));
            let mut stop = self.offset(next.map(|label| label.address), end);
            let here = self.labels.before(self.index, address);
            if let Some(label) =
                here.iter().find(|label| asked.only_symbols.iter().any(|it| *it == label.name))
            {
                wanted_end = if label.size == 0 {
                    stop
                } else {
                    self.offset(label.address.checked_add(label.size), end)
                };
            }
            if start < wanted_end {
                if !core::mem::replace(&mut has_heading, true) {
                    writeln!(self.page.text, "\nDisassembly of section {}:", text_of(&self.section.name))?;
                }
                stop = stop.min(wanted_end);
                let digits = self.page.digits;
                write!(self.page.text, "\n{address:0digits$x} ")?;
                self.labels.write_name(self.page.text, self.index, address)?;
                self.page.text.push_str(":\n");
                let label = here.first().filter(|label| label.address == address);
                if let Some(label) = label.filter(|label| label.kind == elf::STT_FUNC && asked.line_numbers) {
                    writeln!(self.page.text, "{}():", label.name)?;
                }
                let is_variable = here.first().is_some_and(|label| label.kind == elf::STT_OBJECT);
                self.piece(start..stop, is_variable && !asked.all_as_code)?;
            }
            start = stop;
        }
        Ok(())
    }

    /// What lies between two labels.
    fn piece(&mut self, Range { mut start, end }: Range<usize>, is_variable: bool) -> fmt::Result {
        let (data, marks) = (&*self.section.data, &self.labels.sections[self.index].marks);
        self.decoder.restart();
        self.source.iter_mut().for_each(Source::restart);
        while start < end {
            let address = self.address(start);
            let zeros = data[start..end]
                .iter()
                .take_while(|byte| **byte == 0 && !self.page.asked.shows_zeros)
                .count();
            let is_last = start + zeros == end;
            let length = if zeros >= SKIPPED_ZEROS.0 || is_last && zeros < SKIPPED_ZEROS.1 {
                self.page.text.push_str("\t...\n");
                if is_last { zeros } else { zeros & !3 }
            } else {
                let (before, after) = marks.split_at(marks.partition_point(|mark| mark.0 <= address));
                let is_code = !is_variable && before.last().is_none_or(|mark| mark.1);
                // An instruction may straddle the last address that is asked for, but not a label or a mark.
                let reach = if self.page.asked.stop == Some(self.address(end)) { data.len() } else { end };
                let stop = self.offset(after.first().map(|mark| mark.0), reach);
                self.line(&data[start..stop], address, is_code)?
            };
            if self.page.asked.relocations {
                for relocation in within(&self.relocations, address, length) {
                    let (kind, value) = self.page.describe(relocation, "", 1);
                    writeln!(self.page.text, "\t\t\t{:x}: {kind}\t{value}", relocation.offset)?;
                }
            }
            start += length;
        }
        Ok(())
    }

    /// Lists what starts `bytes`, and gives its length.
    fn line(&mut self, bytes: &[u8], address: u64, is_code: bool) -> Result<usize, fmt::Error> {
        let decoded = if is_code {
            self.source.iter_mut().try_for_each(|it| it.write(self.page, self.index, address))?;
            self.decoder.decode(bytes, address)
        } else {
            self.decoder.restart();
            let fits = |size: &usize| *size <= bytes.len() && address.is_multiple_of(*size as u64);
            Decoded::new([4, 2].into_iter().find(fits).unwrap_or(1), None)
        };
        let bytes = &bytes[..decoded.length.min(bytes.len())];
        let (unit, room) = self.decoder.grouping(decoded.length);
        let unit = match unit {
            2.. if !is_code => bytes.len(),
            _ if bytes.len().is_multiple_of(unit) => unit,
            _ => 1,
        };
        let (shown, rest) =
            bytes.split_at(if self.page.asked.is_wide { bytes.len() } else { room.min(bytes.len()) });
        self.start_line(address, shown, unit);
        if !self.page.asked.hides_bytes {
            let missing = room.saturating_sub(shown.len()).div_ceil(unit);
            self.page.text.extend(repeat_n(' ', missing * (2 * unit + 1)).chain(['\t']));
        }
        match &decoded.text {
            Some(text) => self.instruction(text, &decoded, address)?,
            None => self.data(bytes, if is_code { unit } else { bytes.len() }),
        }
        self.page.text.push('\n');
        for (index, more) in rest.chunks(room).enumerate().filter(|_| !self.page.asked.hides_bytes) {
            self.start_line(address.wrapping_add((room * (index + 1)) as u64), more, unit);
            self.page.text.push('\n');
        }
        Ok(bytes.len())
    }

    fn start_line(&mut self, address: u64, bytes: &[u8], unit: usize) {
        let (text, digits) = (&mut *self.page.text, digits_of(address).max(1));
        text.extend(repeat_n(' ', self.address_width.saturating_sub(digits)));
        push_digits(text, address, digits);
        text.push_str(":\t");
        for group in bytes.chunks(unit).filter(|_| !self.page.asked.hides_bytes) {
            group.iter().rev().for_each(|byte| push_digits(text, (*byte).into(), 2));
            text.push(' ');
        }
    }

    fn data(&mut self, bytes: &[u8], unit: usize) {
        self.page.text.push_str(match unit {
            _ if unit == usize::from(self.syntax.word_size) => ".word",
            4 => ".long",
            2 => ".short",
            _ => ".byte",
        });
        for (index, group) in bytes.chunks(unit).enumerate() {
            let separator = if index == 0 { "\t" } else { ", " };
            self.page.text.extend([separator, "0x"]);
            push_digits(self.page.text, ByteOrder::Little.read(group) as u64, 2 * unit);
        }
    }

    fn instruction(&mut self, written: &str, decoded: &Decoded, address: u64) -> fmt::Result {
        let (file, text) = (self.page.file, &mut *self.page.text);
        // In an object, the bits of a field that waits for the linker say nothing of where it leads.
        let waiting = within(&self.relocations, address, 1).iter().filter(|_| file.is_relocatable());
        let waiting = waiting.filter_map(|relocation| Some((relocation.symbol?, relocation.addend))).next();
        if let Some(target) = decoded.target {
            text.push_str(written.trim_end_matches(|letter| !matches!(letter, ' ' | '\t')));
            match waiting.map(|(symbol, addend)| (symbol, value_of(file, symbol).wrapping_add_signed(addend)))
            {
                Some((symbol, target)) => match symbol.section {
                    Some(section) => self.labels.write_address(text, section, target),
                    None => write!(text, "{target:x} <{}>", text_of(&symbol.name)),
                },
                None => self.labels.write_address(text, self.index, target),
            }?;
        } else {
            text.push_str(written);
        }
        // The instruction before may be the one that waits, and then it leads to itself.
        let waits = |reached: &u64| {
            !within(&self.relocations, address, decoded.length).is_empty()
                || reached.wrapping_add(4) == address
        };
        match decoded.reaches.filter(|reached| !file.is_relocatable() || !waits(reached)) {
            Some(reached) => {
                text.extend(["        ", &text_of(self.syntax.comment), " "]);
                self.labels.write_address(text, self.index, reached)
            }
            None => Ok(()),
        }
    }
}

/// The relocations of so many bytes.
fn within<'a, 'file>(all: &'a [Relocation<'file>], address: u64, length: usize) -> &'a [Relocation<'file>] {
    let rest = &all[all.partition_point(|relocation| relocation.offset < address)..];
    &rest[..rest.partition_point(|relocation| relocation.offset - address < length as u64)]
}
