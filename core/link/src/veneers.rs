//! Two things can be decided only from addresses, and both change addresses: the order of the sections that
//! describe others, and which calls are too far for their instruction.
//!
//! So addresses are assigned until neither changes. A veneer goes at the end of its caller's section, where it is
//! in reach however the layout moves. Veneers are never taken back, so this ends.

use alloc::vec::Vec;

use embcc_base::{Diagnostics, Reported, SortCompactly};
use embcc_obj::{Section, SectionFlags, SymbolKind};

use crate::addresses::{self, Addresses};
use crate::contents::Contents;
use crate::image::Layout;
use crate::inputs::InputSection;
use crate::outputs::Outputs;
use crate::{Link, Values};

/// The final addresses.
pub fn settle(
    link: Link<'_>,
    outputs: &mut Outputs<'_>,
    contents: &mut Contents<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Addresses, Reported> {
    let mut addresses = addresses::assign(link, outputs, contents, diagnostics)?;
    if sort_descriptions(link, outputs, &addresses) {
        addresses = addresses::assign(link, outputs, contents, diagnostics)?;
    }
    while link.machine.has_veneers() {
        let layout = Layout { link, outputs, contents, addresses: &addresses };
        let placed = outputs.in_order().flat_map(|output| outputs.inputs(output));
        let lengthened: Vec<_> = placed.filter_map(|id| Some((id, with_veneers(layout, id)?))).collect();
        if lengthened.is_empty() {
            break;
        }
        for (id, section) in lengthened {
            if let Some(home) = outputs.homes[id] {
                outputs.sections[home].align = outputs.sections[home].align.max(section.align);
            }
            contents.replace(id, section);
        }
        addresses = addresses::assign(link, outputs, contents, diagnostics)?;
    }
    Ok(addresses)
}

/// Puts sections that are linked to others in the order of those. False if they were.
fn sort_descriptions(link: Link<'_>, outputs: &mut Outputs<'_>, addresses: &Addresses) -> bool {
    let described = |id: &InputSection| {
        addresses.inputs[link.inputs.owner(*id).input_section(link.inputs.section(*id).linked_to?)]
    };
    let orphans = outputs.sections.values_mut().map(|output| &mut output.orphans);
    let mut has_changed = false;
    for list in outputs.taken.values_mut().chain(orphans) {
        if list.iter().all(|id| described(id).is_some()) && !list.is_sorted_by_key(described) {
            list.sort_compactly_by_key(described);
            has_changed = true;
        }
    }
    has_changed
}

/// A section with veneers for its calls that do not reach, if it has any.
fn with_veneers(layout: Layout<'_>, id: InputSection) -> Option<Section<'static>> {
    let (link, start) = (layout.link, layout.addresses.inputs[id]?);
    let (owner, section) = (link.inputs.owner(id), layout.contents.section(id));
    if !section.flags.contains(SectionFlags::EXECUTE) {
        return None;
    }
    let calls = section.relocations.iter().enumerate().filter_map(|(index, relocation)| {
        let definition = link.symbols.definition(owner, relocation.symbol);
        let (symbol, _) = layout.locate(definition, definition.selecting_addend(relocation))?;
        let is_function = definition.kind == SymbolKind::Function;
        let values =
            Values { place: start.wrapping_add(relocation.offset), symbol, is_function, ..Values::default() };
        link.machine.needs_veneer(&section.data, relocation, &values).then_some((index, values))
    });
    let calls: Vec<_> = calls.collect();
    (!calls.is_empty()).then(|| {
        let (data, relocations) = (section.data.to_vec().into(), section.relocations.clone());
        let empty = Section::new(&[][..], section.kind, section.flags);
        let mut lengthened = Section { data, relocations, align: section.align, ..empty };
        link.machine.add_veneers(&owner.object, &mut lengthened, &calls);
        lengthened
    })
}
