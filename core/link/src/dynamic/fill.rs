//! What a [`Plan`] becomes once addresses are known: the contents of the parts, and headers that point at them.

use alloc::vec::Vec;

use embcc_base::Name;
use embcc_obj::{Binding, Image, SectionFlags, SectionKind, Symbol, SymbolKind, View, constants as elf};

use super::tags::Value;
use super::{
    Fixup, Loader, Loading, PARTS, Part, Plan, RESERVED_SLOTS, Surroundings, WORD, put, unwind_index,
};
use crate::image::{ImageSections, Layout};
use crate::inputs::InputSection;
use crate::symbols::{Anchor, Definition};

/// The output section after the last that only the loader writes.
const END_OF_PROTECTED: &[u8] = b".relro_end";

/// A plan in its layout.
#[derive(Clone, Copy)]
pub struct Placed<'link> {
    plan: &'link Plan,
    layout: Layout<'link>,
    surroundings: &'link Surroundings<'link>,
    loader: &'link dyn Loader,
}

impl Plan {
    /// `None` for a plain program.
    pub fn placed<'link>(&'link self, layout: Layout<'link>) -> Option<Placed<'link>> {
        layout.link.loader().map(|(surroundings, loader)| Placed { plan: self, layout, surroundings, loader })
    }
}

impl<'link> Placed<'link> {
    fn address(&self, part: Part) -> u64 {
        self.layout.addresses.inputs[self.surroundings.part(part)].unwrap_or(0)
    }

    /// The address of the stub or the copy that code uses for a definition, if it has one.
    pub fn stand_in(&self, definition: &Definition) -> Option<u64> {
        if definition.bound_as.is_none() && definition.kind != SymbolKind::IndirectFunction {
            return None;
        }
        let copy = definition.bound_as.expand().and_then(|name| self.plan.copies.get(&name));
        let (shared_size, stub_size) = self.loader.stub_sizes();
        let stub = self.plan.stub_numbers.get(&definition.identity());
        (copy.map(|offset| self.address(Part::Copies) + offset))
            .or(stub.map(|number| self.address(Part::Stubs) + (shared_size + number * stub_size) as u64))
    }

    /// The contents of the parts that depend on addresses.
    pub fn contents(&self, image: &Image<'_>, numbers: &ImageSections) -> Vec<(InputSection, Vec<u8>)> {
        let thread_local_start = image.thread_local.map_or(0, |template| template.address);
        let mut relocations = Vec::new();
        self.plan
            .fixups
            .iter()
            .for_each(|fixup| self.write_fixup(&mut relocations, fixup, thread_local_start));
        let index =
            unwind_index::write(self.layout, &self.plan.descriptions, self.address(Part::UnwindIndex));
        let others = [
            (Part::Relocations, relocations),
            (Part::UnwindIndex, index),
            (Part::Tags, self.tags()),
            (Part::Symbols, self.symbols(numbers, thread_local_start)),
        ];
        let parts =
            self.stubs().into_iter().chain(others).map(|(part, bytes)| (self.surroundings.part(part), bytes));
        parts.filter(|(section, _)| self.layout.contents.section(*section).size() != 0).collect()
    }

    fn write_relocation(
        &self,
        bytes: &mut Vec<u8>,
        place: u64,
        (kind, name): (u32, Option<Name>),
        addend: u64,
    ) {
        let symbol = name.map_or(0, |name| self.plan.tables.numbers[&name]);
        put(bytes, &[(WORD, place), (4, kind.into()), (4, symbol), (WORD, addend)]);
    }

    fn write_fixup(&self, bytes: &mut Vec<u8>, fixup: &Fixup, thread_local_start: u64) {
        let &Fixup { section, offset, mut kind, target, addends: (selecting, addend) } = fixup;
        let (kinds, place) =
            (self.loader.relocations(), self.layout.addresses.inputs[section].unwrap_or(0) + offset);
        let (address, output) = self.layout.locate(&target, selecting).unwrap_or_default();
        let known = match target.bound_as.expand() {
            Some(_) => 0,
            None if kind == kinds.module => 0,
            None if kind == kinds.relative => self.stand_in(&target).unwrap_or(address),
            None => address.wrapping_sub(thread_local_start),
        };
        // Only now is it known that a script's symbol is a plain number, which the word holds already.
        if kind == kinds.relative
            && matches!(target.anchor, Anchor::Computed(name) if output.is_none() && self.is_number(name))
        {
            kind = 0;
        }
        self.write_relocation(
            bytes,
            place,
            (kind, target.bound_as.expand()),
            known.wrapping_add_signed(addend),
        );
    }

    /// The symbols of the built-in layout are all addresses.
    fn is_number(&self, name: Name) -> bool {
        let script = self.layout.link.script;
        !script.is_default || !script.provides(name)
    }

    fn stubs(&self) -> [(Part, Vec<u8>); 3] {
        let (start, table, kinds) =
            (self.address(Part::Stubs), self.address(Part::StubSlots), self.loader.relocations());
        let (mut code, mut slots, mut relocations) = (Vec::new(), Vec::new(), Vec::new());
        self.loader.write_shared_stub(&mut code, start, table);
        put(&mut slots, &[(WORD, self.address(Part::Tags))]);
        slots.resize(RESERVED_SLOTS * WORD, 0);
        for (stub, number) in self.plan.stubs.iter().zip(0..) {
            let slot = table + slots.len() as u64;
            put(&mut slots, &[(WORD, self.loader.write_stub(&mut code, start, number, slot))]);
            match stub.target.bound_as.expand() {
                name @ Some(_) => self.write_relocation(&mut relocations, slot, (kinds.stub_slot, name), 0),
                None => {
                    let (resolver, _) = self.layout.locate(&stub.target, 0).unwrap_or_default();
                    self.write_relocation(&mut relocations, slot, (kinds.indirect, None), resolver);
                }
            }
        }
        [(Part::Stubs, code), (Part::StubSlots, slots), (Part::StubRelocations, relocations)]
    }

    fn tags(&self) -> Vec<u8> {
        let Layout { link, outputs, addresses, .. } = self.layout;
        let extent =
            |section| outputs.homes[section].map(|output| addresses.extent(output)).unwrap_or_default();
        let mut bytes = Vec::new();
        for &(tag, value) in &self.plan.tags {
            let value = match value {
                Value::Number(number) => number,
                Value::Symbol(name) => self.layout.locate(link.symbols.named(name), 0).unwrap_or_default().0,
                Value::Start(section) => extent(section).address,
                Value::Size(section) => extent(section).size,
            };
            put(&mut bytes, &[(WORD, tag.into()), (WORD, value)]);
        }
        bytes
    }

    fn symbols(&self, numbers: &ImageSections, thread_local_start: u64) -> Vec<u8> {
        let mut bytes = alloc::vec![0; super::symbol_tables::SYMBOL_SIZE];
        for row in &self.plan.tables.rows {
            let symbol = self.symbol(row.name, numbers, thread_local_start);
            let section = match symbol.place {
                embcc_obj::Place::Section(section) => section.as_u32() + 1,
                embcc_obj::Place::Undefined => 0,
                _ => elf::SHN_ABS.into(),
            };
            let (info, other) = embcc_obj::elf::info_and_other(&symbol);
            put(&mut bytes, &[(4, row.spelling), (1, info.into()), (1, other.into()), (2, section.into())]);
            put(&mut bytes, &[(WORD, symbol.value), (WORD, symbol.size)]);
        }
        bytes
    }

    fn symbol(&self, name: Name, numbers: &ImageSections, thread_local_start: u64) -> Symbol<'link> {
        let (symbols, plan) = (self.layout.link.symbols, self.plan);
        if let Some(own) = self.layout.global_symbol(name, numbers, thread_local_start) {
            return own;
        }
        let definition = symbols.named(name);
        let mut symbol =
            Symbol { kind: definition.kind, ..Symbol::undefined(symbols.globals.names.bytes(name)) };
        let stub = plan.stub_numbers.get(&definition.identity()).map(|number| &plan.stubs[*number]);
        let copies =
            self.layout.outputs.homes[self.surroundings.part(Part::Copies)].and_then(|it| numbers[it]);
        if let Some(section) = copies.filter(|_| plan.copies.contains_key(&name)) {
            (symbol.place, symbol.size) = (embcc_obj::Place::Section(section), definition.size);
        } else if plan.is_strong.get(&name) != Some(&true) {
            symbol.binding = Binding::Weak;
        }
        if stub.is_none_or(|stub| stub.is_address) {
            symbol.value = self.stand_in(definition).unwrap_or(0);
        }
        symbol
    }

    /// Adds what a loader and other tools read in the headers.
    pub fn complete(&self, image: &mut Image<'link>, numbers: &ImageSections) {
        let Layout { link, outputs, addresses, .. } = self.layout;
        let number = |part| Some(numbers[outputs.homes[self.surroundings.part(part)]?]?.as_u32() as usize);
        let tables = &self.plan.tables;
        for (part, .., linked) in PARTS {
            let Some(section) = number(part).map(|index| &mut image.sections[index]) else { continue };
            section.link = linked.and_then(number).map_or(0, |index| index as u32 + 1);
            section.info = match part {
                Part::Symbols => 1,
                Part::DefinedVersions => tables.defined_version_count as u32,
                Part::NeededVersions => tables.needed_versions.len() as u32,
                _ => 0,
            };
        }
        let whole = |kind: u32, first_section: usize| View {
            kind,
            first_section,
            size: image.sections[first_section].size,
        };
        let parts = [
            (elf::PT_INTERP, Part::Interpreter),
            (elf::PT_DYNAMIC, Part::Tags),
            (elf::PT_GNU_EH_FRAME, Part::UnwindIndex),
        ];
        let mut views =
            Vec::from_iter(parts.into_iter().filter_map(|(kind, part)| Some(whole(kind, number(part)?))));
        let is_note = |index: &usize| {
            image.sections[*index].kind == SectionKind::NOTE && image.sections[*index].segment.is_some()
        };
        views.extend((0..image.sections.len()).filter(is_note).map(|index| whole(elf::PT_NOTE, index)));
        let first_writable = image
            .sections
            .iter()
            .position(|it| it.flags.contains(SectionFlags::WRITE) && it.segment.is_some());
        let end = outputs.by_name.get(END_OF_PROTECTED).map(|output| addresses.extent(*output).address);
        if let Some((first_section, end)) =
            first_writable.zip(end).filter(|_| !link.options.dynamic.leaves_tables_writable)
        {
            let size = end.saturating_sub(image.sections[first_section].address);
            views.extend((size != 0).then_some(View { kind: elf::PT_GNU_RELRO, first_section, size }));
        }
        (image.views, image.is_movable) = (views, link.options.loading >= Loading::PositionIndependent);
        if !image.symbols.is_empty() {
            let foreign =
                self.plan.used.iter().filter(|name| link.symbols.named(**name).anchor == Anchor::Undefined);
            image.symbols.extend(foreign.map(|name| self.symbol(*name, numbers, 0)));
        }
    }
}
