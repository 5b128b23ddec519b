//! The entries of the unit, its functions, their scopes and their variables.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_asm::{Stream, Symbol};
use embcc_base::{Name, Position};
use embcc_ir::{
    Definition, Linkage, Module, Scope, SourceSymbol, SourceType, SourceTypeData, SymbolId, SymbolKind,
};
use gimli::constants::*;
use gimli::write::{
    Address, AttributeValue, Dwarf, Expression, LineProgram, Range, RangeList, Unit, UnitEntryId,
};
use gimli::{Encoding, Format};

use super::lines::{Lines, write_sequence};
use super::sections::{self, address};
use super::{CallFrame, LocalArea, Sources, Storage, Trace, frames};
use crate::symbols::Symbols;

pub(super) struct Entries<'a> {
    pub module: &'a Module,
    pub unit: Unit,
    pub types: PrimaryMap<SourceType, UnitEntryId>,
    lines: Lines<'a>,
    described: SecondaryMap<SymbolId, Option<&'a SourceSymbol>>,
    /// The entry of each function with code, and of each that was inlined.
    functions: SecondaryMap<SymbolId, Option<UnitEntryId>>,
    abstracts: SecondaryMap<SymbolId, Option<UnitEntryId>>,
}

pub(crate) fn write_all(
    module: &Module,
    sources: Sources<'_>,
    traces: &[Trace],
    call_frame: Option<CallFrame>,
    symbols: &mut Symbols,
    stream: &mut Stream,
) {
    let address_size = module.pointer.bytes() as u8;
    let encoding = Encoding { address_size, format: Format::Dwarf32, version: 5 };
    let (unit, lines) = (Unit::new(encoding, LineProgram::none()), Lines::new(sources, encoding));
    let (types, described, functions, abstracts) = Default::default();
    let mut entries = Entries { module, unit, types, lines, described, functions, abstracts };
    module.source.symbols.iter().for_each(|source| entries.described[source.symbol] = Some(source));
    entries.describe_unit(sources, traces);
    entries.add_types();
    traces.iter().for_each(|trace| entries.add_function(trace));
    for source in module
        .source
        .symbols
        .iter()
        .filter(|source| matches!(module.symbols[source.symbol].definition, Definition::Data(_)))
    {
        entries.add_object(source, symbols.get(module, stream, source.symbol));
    }
    let rows: Vec<_> = traces.iter().map(|trace| entries.lines.rows(trace)).collect();
    let (mut dwarf, mut written) = (Dwarf::new(), sections::empty(module.byte_order));
    entries.unit.line_program = entries.lines.header;
    dwarf.units.add(entries.unit);
    if let Err(error) = dwarf.write(&mut written) {
        return stream.error(format!("cannot write debug information: {error}"));
    }
    sections::write(stream, &mut written, |stream| {
        traces.iter().zip(&rows).for_each(|(trace, rows)| write_sequence(stream, trace, rows, address_size));
    });
    frames::write_frames(module, traces, call_frame, stream);
}

impl Entries<'_> {
    fn describe_unit(&mut self, sources: Sources<'_>, traces: &[Trace]) {
        let (root, text) =
            (self.unit.root(), |text: &str| AttributeValue::String(text.replace('\0', "").into()));
        self.set(root, DW_AT_producer, text(concat!("EmbCC ", env!("CARGO_PKG_VERSION"))));
        self.set(root, DW_AT_language, AttributeValue::Language(DW_LANG_C11));
        self.set(root, DW_AT_name, text(&sources.prefix_map.apply(sources.path)));
        self.set(root, DW_AT_comp_dir, text("."));
        self.set(root, DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        self.set_ranges(root, &traces.iter().map(Trace::extent).collect::<Vec<_>>());
    }

    fn add_function(&mut self, trace: &Trace) {
        let Some(symbol) = trace.symbol else { return };
        let Some(entry) = self.add_subprogram(symbol) else { return };
        let ((start, end), mut frame_base) = (trace.extent(), Expression::new());
        frame_base.op(DW_OP_call_frame_cfa);
        self.set(entry, DW_AT_low_pc, AttributeValue::Address(address(start)));
        self.set(entry, DW_AT_high_pc, AttributeValue::Address(address(end)));
        self.set(entry, DW_AT_frame_base, AttributeValue::Exprloc(frame_base));
        self.functions[symbol] = Some(entry);
        let scopes = self.add_scopes(trace, entry);
        for (id, variable) in &trace.source.variables {
            let Some(scope) = scopes[variable.origin.scope] else { continue };
            let entry = self
                .unit
                .add(scope, if variable.is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable });
            self.set_name(entry, Some(variable.name));
            self.set_type(entry, variable.ty);
            self.set_line(entry, [DW_AT_decl_file, DW_AT_decl_line], variable.origin.position);
            let offset = match (trace.source.storage[id], trace.local_area) {
                (Some(Storage::Argument(offset)), Some(_)) => i64::from(offset),
                (Some(Storage::Local(slot)), Some(LocalArea::Upwards(base))) => {
                    i64::from(base) + i64::from(slot.start)
                }
                (Some(Storage::Local(slot)), Some(LocalArea::Downwards(base))) => {
                    i64::from(base) - i64::from(slot.end)
                }
                _ => continue,
            };
            let mut location = Expression::new();
            location.op_fbreg(offset);
            if variable.is_indirect {
                location.op_deref();
            }
            self.set(entry, DW_AT_location, AttributeValue::Exprloc(location));
        }
    }

    /// An entry with the name and the result of a function.
    fn add_subprogram(&mut self, symbol: SymbolId) -> Option<UnitEntryId> {
        let (source, entry) = (self.described[symbol]?, self.unit.add(self.unit.root(), DW_TAG_subprogram));
        self.describe(entry, source);
        if let Some(SourceTypeData::Function { result, parameters, .. }) =
            source.ty.map(|ty| &self.module.source.types[ty])
        {
            self.set_type(entry, *result);
            self.set_flag(entry, DW_AT_prototyped, parameters.is_some());
        }
        Some(entry)
    }

    /// Gives the entry of each scope that has code.
    fn add_scopes(
        &mut self,
        trace: &Trace,
        function: UnitEntryId,
    ) -> SecondaryMap<Scope, Option<UnitEntryId>> {
        let scopes = &trace.source.scopes;
        let mut ranges: SecondaryMap<Scope, Vec<(Symbol, Symbol)>> = SecondaryMap::new();
        for (&(start, origin), &(end, _)) in trace.rows.iter().zip(&trace.rows[1..]) {
            let outwards = core::iter::successors(Some(origin.scope), |scope| Some(scopes[*scope].parent));
            for scope in outwards.take_while(|scope| *scope != Scope::ROOT) {
                match ranges[scope].last_mut() {
                    Some((_, last)) if *last == start => *last = end,
                    _ => ranges[scope].push((start, end)),
                }
            }
        }
        let mut entries = SecondaryMap::new();
        entries[Scope::ROOT] = Some(function);
        for (scope, data) in scopes.iter().filter(|(scope, _)| !ranges[*scope].is_empty()) {
            let inlined =
                data.inlined.and_then(|call| Some((self.abstract_function(call.callee)?, call.position)));
            let tag = if inlined.is_some() { DW_TAG_inlined_subroutine } else { DW_TAG_lexical_block };
            let entry = self.unit.add(entries[data.parent].unwrap_or(function), tag);
            self.set_ranges(entry, &ranges[scope]);
            if let Some((callee, position)) = inlined {
                self.set(entry, DW_AT_abstract_origin, AttributeValue::UnitRef(callee));
                self.set_line(entry, [DW_AT_call_file, DW_AT_call_line], position);
            }
            entries[scope] = Some(entry);
        }
        entries
    }

    fn abstract_function(&mut self, symbol: SymbolId) -> Option<UnitEntryId> {
        if self.abstracts[symbol].is_none() {
            let entry = self.add_subprogram(symbol)?;
            self.set(entry, DW_AT_inline, AttributeValue::Inline(DW_INL_inlined));
            self.abstracts[symbol] = Some(entry);
        }
        self.abstracts[symbol]
    }

    fn add_object(&mut self, source: &SourceSymbol, symbol: Symbol) {
        let parent = source.owner.and_then(|owner| self.functions[owner]).unwrap_or(self.unit.root());
        let entry = self.unit.add(parent, DW_TAG_variable);
        self.describe(entry, source);
        self.set_type(entry, source.ty);
        if self.module.symbols[source.symbol].kind == SymbolKind::Data {
            let mut location = Expression::new();
            location.op_addr(address(symbol));
            self.set(entry, DW_AT_location, AttributeValue::Exprloc(location));
        }
    }

    fn describe(&mut self, entry: UnitEntryId, source: &SourceSymbol) {
        let symbol = &self.module.symbols[source.symbol];
        self.set_name(entry, Some(source.name));
        self.set_flag(entry, DW_AT_external, symbol.linkage != Linkage::Internal);
        self.set_line(entry, [DW_AT_decl_file, DW_AT_decl_line], symbol.position);
    }

    fn set_ranges(&mut self, entry: UnitEntryId, ranges: &[(Symbol, Symbol)]) {
        let ranges =
            ranges.iter().map(|&(start, end)| Range::StartEnd { begin: address(start), end: address(end) });
        let list = self.unit.ranges.add(RangeList(ranges.collect()));
        self.set(entry, DW_AT_ranges, AttributeValue::RangeListRef(list));
    }

    fn set_line(
        &mut self,
        entry: UnitEntryId,
        [file_attribute, line_attribute]: [DwAt; 2],
        position: Position,
    ) {
        if let Some((_, file, line)) = self.lines.locate(position) {
            self.set(entry, file_attribute, AttributeValue::FileIndex(Some(file)));
            self.set_number(entry, line_attribute, line.into());
        }
    }

    pub(super) fn set_name(&mut self, entry: UnitEntryId, name: Option<Name>) {
        name.into_iter().for_each(|name| {
            self.set(entry, DW_AT_name, AttributeValue::String(self.module.names.bytes(name).to_vec()))
        });
    }

    pub(super) fn set_number(&mut self, entry: UnitEntryId, attribute: DwAt, number: u64) {
        self.set(entry, attribute, AttributeValue::Udata(number));
    }

    pub(super) fn set_flag(&mut self, entry: UnitEntryId, attribute: DwAt, holds: bool) {
        if holds {
            self.set(entry, attribute, AttributeValue::FlagPresent);
        }
    }

    pub(super) fn set(&mut self, entry: UnitEntryId, attribute: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry).set(attribute, value);
    }
}
