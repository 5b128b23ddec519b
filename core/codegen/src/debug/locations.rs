//! The expressions by which a debugger finds a variable.

use embcc_asm::{Draft, Stretch};
use embcc_base::{ByteOrder, SortCompactly};
use embcc_ir::{Definition, Linkage, Reading, SymbolId, SymbolKind, Variable};
use gimli::constants::*;
use smallvec::SmallVec;

use super::entries::Writer;
use super::facts::{Fact, Fixed, Spot};
use super::rows::Residence;
use super::source::Storage;
use super::{Described, LocalArea};
use crate::Register;

/// A place among a function's rows: twice the index of one, and one more for just after its first byte.
type Moment = u32;

fn moments(residence: &Residence) -> [Moment; 2] {
    [2 * residence.rows.start, 2 * residence.rows.end + u32::from(residence.shown.is_brief())]
}

fn operation(out: &mut Draft, opcode: DwOp) -> &mut Draft {
    out.bytes(&[opcode.0]);
    out
}

/// An operation that has a short form for each number below 32.
fn numbered(out: &mut Draft, [short, long]: [DwOp; 2], number: u64) {
    if number < 32 { out.bytes(&[short.0 + number as u8]) } else { operation(out, long).unsigned(number) }
}

/// Adds what a register holds, plus `offset`.
fn push_register(out: &mut Draft, register: u16, offset: i64) {
    numbered(out, [DW_OP_breg0, DW_OP_bregx], register.into());
    out.signed(offset);
}

pub(super) fn push_number(out: &mut Draft, number: i64) {
    match u64::try_from(number) {
        Ok(number) => numbered(out, [DW_OP_lit0, DW_OP_constu], number),
        Err(_) => operation(out, DW_OP_consts).signed(number),
    }
}

/// Turns what is on top of the stack into the value that `reading` makes of it.
fn read(out: &mut Draft, reading: Reading) {
    if let (Some(is_signed), unused @ 1..) =
        (reading.is_signed, out.address_size.saturating_sub(reading.bytes))
    {
        for shift in [DW_OP_shl, if is_signed { DW_OP_shra } else { DW_OP_shr }] {
            push_number(out, 8 * i64::from(unused));
            operation(out, shift);
        }
    }
    if reading.addend != 0 {
        push_number(out, reading.addend.into());
        operation(out, DW_OP_plus);
    }
}

/// What an expression that has been written stands for.
#[derive(PartialEq)]
enum Found {
    /// The place that holds the value.
    Place,
    /// The value itself, on top of the stack.
    Value,
}

impl Writer<'_> {
    /// Gives a function's open entry the canonical frame address as its base.
    pub(super) fn add_frame_base(&mut self, function: &Described) {
        let (mut out, addresses) = (self.spare_draft(), &function.frame_addresses);
        if addresses.is_empty() {
            self.entries.expression(DW_AT_frame_base, operation(&mut out, DW_OP_call_frame_cfa));
        } else {
            self.entries.begin_locations(DW_AT_frame_base);
            let ends = addresses.iter().skip(1).map(|(point, ..)| *point).chain([function.extent()[1]]);
            for (&(start, register, depth), end) in
                addresses.iter().zip(ends).filter(|(it, end)| it.0 != *end)
            {
                out.clear();
                push_register(&mut out, register, depth.into());
                self.entries.add_location([start, end].into(), &out);
            }
            self.entries.end_locations();
        }
        self.drafts.push(out);
    }

    /// Adds the address of memory in the frame.
    pub(super) fn push_address(&self, out: &mut Draft, function: &Described, storage: Storage) -> Option<()> {
        let offset = match (storage, function.local_area?) {
            (Storage::Argument(offset), _) => i64::from(offset) + i64::from(self.machine.arguments_offset),
            (Storage::Local { start, .. }, LocalArea::Upwards(base) | LocalArea::UpwardsOfListed(base)) => {
                i64::from(base) + i64::from(start)
            }
            (Storage::Local { end, .. }, LocalArea::Downwards(base)) => i64::from(base) - i64::from(end),
        };
        operation(out, DW_OP_fbreg).signed(offset);
        Some(())
    }

    /// Adds the address of a variable that has memory of its own.
    fn push_home(&self, out: &mut Draft, function: &Described, variable: Variable) -> Option<()> {
        let (storage, align) = function.declared.storage[variable]?;
        self.push_address(out, function, storage)?;
        if let Some(align) = align {
            operation(out, DW_OP_plus_uconst).unsigned((align.bytes() - 1).into());
            push_number(out, -i64::from(align.bytes()));
            operation(out, DW_OP_and);
        }
        if function.declared.variables[variable].is_indirect {
            operation(out, DW_OP_deref_size).bytes(&[self.module.pointer.bytes() as u8]);
        }
        Some(())
    }

    /// Adds the address of a symbol. One that this object does not define must not be asked of the linker.
    pub(super) fn push_symbol(&mut self, out: &mut Draft, id: SymbolId) -> Option<()> {
        let symbol = self.module.symbols.get(id)?;
        let is_here = matches!(symbol.definition, Definition::Data(_) | Definition::Function);
        if !is_here || symbol.linkage == Linkage::InlineOnly {
            return None;
        }
        let address = self.symbols.get(self.module, self.entries.stream, id);
        if symbol.kind == SymbolKind::ThreadLocal {
            let offset = embcc_asm::Value::from(address).with_modifier(self.machine.thread_offset?);
            operation(out, DW_OP_const4u).value(offset, 4);
            operation(out, DW_OP_form_tls_address);
        } else {
            operation(out, DW_OP_addr).address(address.into());
        }
        Some(())
    }

    /// Gives the open entry the location of a variable, which is its own memory or else in `residences`.
    pub(super) fn add_location(
        &mut self,
        function: &Described,
        variable: Variable,
        residences: &[Residence],
    ) {
        let mut out = self.spare_draft();
        if !residences.is_empty() {
            self.add_list(&mut out, function, variable, residences);
        } else if !function.declared.variables[variable].is_noted
            && self.push_home(&mut out, function, variable).is_some()
        {
            self.entries.expression(DW_AT_location, &out);
        }
        self.drafts.push(out);
    }

    fn spare_draft(&mut self) -> Draft {
        let mut draft = self.drafts.pop().unwrap_or_else(|| Draft::new(self.entries.stream));
        draft.clear();
        draft
    }

    /// Sweeps over residences that are in the order of their starts. Those of different parts may overlap.
    fn add_list(
        &mut self,
        out: &mut Draft,
        function: &Described,
        variable: Variable,
        mut residences: &[Residence],
    ) {
        let mut current: SmallVec<[(Fact, Moment); 4]> = SmallVec::new();
        let (mut piece, mut is_open, mut now) = (self.spare_draft(), false, 0);
        loop {
            current.retain(|(_, end)| *end > now);
            while let Some(next) = residences.first().filter(|next| moments(next)[0] <= now) {
                current.push((function.declared.facts[next.shown.fact()], moments(next)[1]));
                residences = &residences[1..];
            }
            let changes =
                current.iter().map(|(_, end)| *end).chain(residences.first().map(|next| moments(next)[0]));
            let Some(then) = changes.min() else { break };
            current.sort_compactly_by_key(|(fact, _)| function.declared.parts[fact.key as usize].offset);
            out.clear();
            // What holds only from the middle of an instruction is left out.
            if now % 2 == 0 && self.push_parts([out, &mut piece], function, variable, &current).is_some() {
                if !core::mem::replace(&mut is_open, true) {
                    self.entries.begin_locations(DW_AT_location);
                }
                let [start, end] = [now, then].map(|moment| function.rows[moment as usize / 2].point);
                self.entries.add_location(Stretch { start, end, reaches_into_end: then % 2 == 1 }, out);
            }
            now = if now % 2 == 0 { then } else { then.min(now + 1) };
        }
        if is_open {
            self.entries.end_locations();
        }
        self.drafts.push(piece);
    }

    /// None if no part is found. Each is tried in `own` first.
    fn push_parts(
        &mut self,
        [out, own]: [&mut Draft; 2],
        function: &Described,
        variable: Variable,
        facts: &[(Fact, Moment)],
    ) -> Option<()> {
        let (mut done, mut total) = (0, 0);
        for &(fact, _) in facts {
            let part = function.declared.parts[fact.key as usize];
            let size = u32::from(part.size).min(part.variable_size.saturating_sub(part.offset));
            if part.size == 0 {
                return self.push_home(out, function, variable);
            }
            let is_whole = size == part.variable_size;
            let is_indirect = function.declared.variables[variable].is_indirect;
            own.clear();
            let Some(found) = self.push_fact(own, function, fact, size, is_indirect) else { continue };
            if is_indirect {
                return (is_whole && found == Found::Value).then(|| out.append(own));
            }
            if part.offset > done {
                operation(out, DW_OP_piece).unsigned((part.offset - done).into());
            }
            out.append(own);
            if found == Found::Value {
                operation(out, DW_OP_stack_value);
            }
            let (last, written) = self.last_piece(fact, size);
            if !is_whole || written {
                operation(out, DW_OP_piece).unsigned(last.into());
            }
            (done, total) = (part.offset + size, part.variable_size);
        }
        if done < total {
            operation(out, DW_OP_piece).unsigned((total - done).into());
        }
        (done > 0).then_some(())
    }

    /// The size of the last piece of a part of `size` bytes, and whether others come before that.
    fn last_piece(&self, fact: Fact, size: u32) -> (u32, bool) {
        match fact.spot {
            Spot::Register { unit_bytes, .. } if fact.reading.is_plain() && size > unit_bytes.into() => {
                (unit_bytes.into(), true)
            }
            _ => (size, false),
        }
    }

    /// Adds the number that `count` units hold together. A debugger may read more than a unit where it is asked
    /// for one, so all but the highest are masked.
    fn push_units(&self, out: &mut Draft, first: Register, count: u8, unit_bytes: u8) {
        push_register(out, (self.machine.dwarf_register)(first + count.max(1) - 1), 0);
        for unit in (first..first + count).rev().skip(1) {
            push_number(out, 8 * i64::from(unit_bytes));
            push_register(operation(out, DW_OP_shl), (self.machine.dwarf_register)(unit), 0);
            push_number(out, (1 << (8 * unit_bytes)) - 1);
            out.bytes(&[DW_OP_and.0, DW_OP_or.0]);
        }
    }

    /// Adds a part of `size` bytes. Unless it `needs_value`, that may be the place that holds it.
    fn push_fact(
        &mut self,
        out: &mut Draft,
        function: &Described,
        fact: Fact,
        size: u32,
        needs_value: bool,
    ) -> Option<Found> {
        let Fact { spot, reading, .. } = fact;
        let (is_placed, fits) = (reading.is_plain() && !needs_value, size <= out.address_size.into());
        let fixed = match spot {
            Spot::Register { first, unit_bytes, .. } if is_placed => {
                for unit in first..first + size.div_ceil(unit_bytes.into()) as u8 {
                    if unit != first {
                        operation(out, DW_OP_piece).unsigned(unit_bytes.into());
                    }
                    numbered(out, [DW_OP_reg0, DW_OP_regx], (self.machine.dwarf_register)(unit).into());
                }
                return Some(Found::Place);
            }
            Spot::Register { first, unit_bytes, .. } if fits => {
                self.push_units(out, first, reading.bytes.div_ceil(unit_bytes), unit_bytes);
                None
            }
            Spot::Fixed(index) => Some(function.declared.fixed[index as usize]),
            _ => return None,
        };
        match fixed {
            None => {}
            Some(Fixed::In(storage)) if is_placed && self.module.byte_order == ByteOrder::Little => {
                return self.push_address(out, function, storage).map(|()| Found::Place);
            }
            Some(Fixed::Number(number)) if !fits && is_placed => {
                let bytes = &mut [0; 16][..size as usize];
                self.module.byte_order.write(bytes, i128::from(number) as u128);
                operation(out, DW_OP_implicit_value).unsigned(size.into());
                out.bytes(bytes);
                return Some(Found::Place);
            }
            _ if !fits => return None,
            Some(Fixed::In(storage)) => {
                self.push_address(out, function, storage)?;
                operation(out, DW_OP_deref_size).bytes(&[reading.bytes]);
            }
            Some(Fixed::Number(number)) => push_number(out, number),
            // A pointer that is narrower than an address need not count code in bytes.
            Some(Fixed::SymbolAddress(symbol))
                if size < out.address_size.into()
                    && self.module.symbols.get(symbol)?.kind == SymbolKind::Function =>
            {
                return None;
            }
            Some(Fixed::SymbolAddress(symbol)) => self.push_symbol(out, symbol)?,
            Some(Fixed::AddressOf(storage)) => self.push_address(out, function, storage)?,
            Some(Fixed::SlotAddress(_) | Fixed::Home) => return None,
        }
        read(out, reading);
        Some(Found::Value)
    }
}
