//! `-r`: several objects as one, to be linked again.
//!
//! Global symbols are resolved, and nothing else changes: every section stays a section of its own, so no offset or
//! addend moves, and the final link can still drop or relax each one.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::Name;
use embcc_obj::{
    Binding, Format, Group, GroupId, Object, Place, Section, SectionFlags, SectionId, SectionKind, Symbol,
    SymbolId, Visibility,
};
use embcc_targets::Target;

use crate::Combined;
use crate::globals::Globals;
use crate::inputs::Inputs;

pub fn join<'data>(
    inputs: &Inputs<'data>,
    globals: &Globals,
    target: &Target,
    abi: Combined,
) -> Object<'data> {
    let mut whole = Object::new(Format { flags: abi.flags, ..Format::of(target) });
    let mut by_name: SecondaryMap<Name, Option<SymbolId>> = SecondaryMap::new();
    // In the order of loading, the copy of a COMDAT group that won comes first, and will win again.
    for owner in inputs.objects.values() {
        let part = &owner.object;
        let (first_section, first_group) = (whole.sections.len() as u32, whole.groups.len() as u32);
        let moved = |section: SectionId| SectionId::from_u32(first_section + section.as_u32());
        let mut numbers = Vec::with_capacity(part.symbols.len());
        for (id, symbol) in part.symbols.iter() {
            let place = if let Place::Section(section) = symbol.place {
                Place::Section(moved(section))
            } else {
                symbol.place
            };
            let symbol = Symbol { place, ..symbol.clone() };
            let Some(name) = globals.symbol_names[owner.symbol_number(id)] else {
                numbers.push(whole.symbols.push(symbol));
                continue;
            };
            let global = &globals.by_name[name];
            let number = *by_name[name].get_or_insert_with(|| {
                let binding = if global.is_wanted { Binding::Global } else { Binding::Weak };
                whole
                    .symbols
                    .push(Symbol { binding, ..Symbol::undefined(globals.names.bytes(name).to_vec()) })
            });
            let wins = global
                .definer
                .is_some_and(|it| core::ptr::eq(&inputs.objects[it.object], owner) && it.symbol == id);
            if wins {
                let common = globals.commons.get(&name).filter(|_| place == Place::Common);
                let (size, value) = common.copied().unwrap_or((symbol.size, symbol.value));
                whole.symbols[number] = Symbol { size, value, ..symbol };
            }
            if global.is_hidden {
                whole.symbols[number].visibility = Visibility::Hidden;
            }
            numbers.push(number);
        }
        let number = |symbol: SymbolId| numbers[symbol.as_u32() as usize];
        for group in part.groups.values() {
            whole.groups.push(Group { signature: number(group.signature), ..*group });
        }
        for mut section in part.sections.values().cloned() {
            section
                .relocations
                .iter_mut()
                .for_each(|relocation| relocation.symbol = number(relocation.symbol));
            section.group = section.group.map(|group| GroupId::from_u32(first_group + group.as_u32()));
            section.linked_to = section.linked_to.map(moved);
            whole.sections.push(section);
        }
    }
    if let Some((kind, attributes)) = abi.attributes {
        let mut sections = whole.sections.values_mut().filter(|section| section.kind == kind);
        if let Some(first) = sections.next() {
            first.data = attributes.into();
        }
        // The others keep their numbers, and nothing else.
        sections.for_each(|other| {
            *other = Section::new(&b".superseded"[..], SectionKind::DATA, SectionFlags::EXCLUDE)
        });
    }
    whole
}
