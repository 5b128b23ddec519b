//! Identical code folding: sections of code with the same bytes and the same references are kept once.
//!
//! C lets a program compare the addresses of functions, so a section is folded away only if nothing but calls
//! refers to it. Folding callees makes their callers equal, so rounds repeat while they find anything.

use alloc::vec::Vec;

use cranelift_entity::EntitySet;
use embcc_base::{HashMap, SortCompactly};
use embcc_obj::{Relocation, Section, SectionFlags, SymbolKind};

use crate::Link;
use crate::contents::Contents;
use crate::frames::{Frames, is_unwind_table};
use crate::inputs::InputSection;
use crate::live::Live;
use crate::matching::{Fate, Matching};
use crate::symbols::Anchor;

const MOST_ROUNDS: usize = 8;

/// A relocation's offset, type and addend, and where its symbol is: none for the section itself.
type Reference = (u64, u32, i64, Option<Anchor>, u64, bool);

pub fn fold(link: Link<'_>, matching: &Matching, frames: &Frames, live: &Live, contents: &mut Contents<'_>) {
    let (significant, described) = survey(link, frames, live);
    let is_candidate = |(id, section): &(InputSection, &Section<'_>)| {
        live.contains(*id)
            && section.flags == SectionFlags::ALLOCATE | SectionFlags::EXECUTE
            && section.name.starts_with(b".text.")
            && !section.data.is_empty()
            && !described.contains(*id)
            && matches!(matching[*id], Fate::Rule(rule) if !link.script.rules[rule].keeps)
    };
    let mut candidates: Vec<_> = link.inputs.sections().filter(is_candidate).collect();
    // The first of its kind stays.
    candidates.sort_compactly_by_key(|(id, _)| !significant.contains(*id));
    for _ in 0..MOST_ROUNDS {
        let (mut kept, count) = (HashMap::default(), candidates.len());
        candidates.retain(|&(id, section)| {
            let references =
                section.relocations.iter().map(|relocation| reference(link, contents, id, relocation));
            let key = (matching[id], section.align, &*section.data, Vec::from_iter(references));
            let home = *kept.entry(key).or_insert(id);
            let stays = home == id || significant.contains(id);
            if !stays {
                contents.fold(id, home);
            }
            stays
        });
        if candidates.len() == count {
            break;
        }
    }
}

fn reference(
    link: Link<'_>,
    contents: &Contents<'_>,
    id: InputSection,
    relocation: &Relocation,
) -> Reference {
    let definition = link.symbols.definition(link.inputs.owner(id), relocation.symbol);
    let is_function = definition.kind == SymbolKind::Function;
    let selecting = definition.selecting_addend(relocation);
    let (anchor, value) = (definition.anchor, definition.value.wrapping_add(selecting));
    let (anchor, value) = match anchor {
        // A function that takes its own address is never folded away, but must not stand in for another either.
        Anchor::Section(section) if section == id && !takes_address(link, id, relocation) => (None, value),
        Anchor::Section(section) if let Some((home, value)) = contents.locate(section, value) => {
            (Some(Anchor::Section(home)), value)
        }
        _ => (Some(anchor), value),
    };
    (
        relocation.offset,
        relocation.kind,
        relocation.addend.wrapping_sub(selecting as i64),
        anchor,
        value,
        is_function,
    )
}

/// Whether a relocation in the section `id` does more than call, or reach a label in that section.
fn takes_address(link: Link<'_>, id: InputSection, relocation: &Relocation) -> bool {
    let definition = link.symbols.definition(link.inputs.owner(id), relocation.symbol);
    let is_label = !matches!(definition.kind, SymbolKind::Function | SymbolKind::Section);
    !(link.machine.is_call(relocation.kind) || is_label && definition.anchor == Anchor::Section(id))
}

/// The sections whose addresses may be compared, and those that others describe to an unwinder.
fn survey(
    link: Link<'_>,
    frames: &Frames,
    live: &Live,
) -> (EntitySet<InputSection>, EntitySet<InputSection>) {
    let (mut significant, mut described) = (EntitySet::new(), EntitySet::new());
    let mut note = |anchor| {
        if let Anchor::Section(section) = anchor {
            significant.insert(section);
        }
    };
    link.symbols.globals.roots.iter().for_each(|name| note(link.symbols.named(*name).anchor));
    frames.for_each_dependency(|code, _| _ = described.insert(code));
    for (id, section) in link.inputs.sections().filter(|(id, _)| live.contains(*id)) {
        let owner = link.inputs.owner(id);
        described.extend(section.linked_to.map(|linked| owner.input_section(linked)));
        if section.flags.contains(SectionFlags::ALLOCATE) && !is_unwind_table(section) {
            let taking = section.relocations.iter().filter(|relocation| takes_address(link, id, relocation));
            taking.for_each(|relocation| note(link.symbols.definition(owner, relocation.symbol).anchor));
        }
    }
    (significant, described)
}
