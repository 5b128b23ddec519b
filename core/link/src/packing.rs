//! The order of sections in a built-in layout, when size matters. A user's script keeps the order of the inputs.
//!
//! Sections go by falling alignment, which leaves no padding between them. Where a global pointer shortens the
//! code that reaches data near it, the variables with the most references for their size go where it points:
//! last among those with a value, and first among the zeroed ones.

use alloc::vec::Vec;
use core::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use embcc_base::SortCompactly;
use embcc_obj::{SectionFlags, SectionKind};

use crate::Link;
use crate::contents::Contents;
use crate::inputs::InputSection;
use crate::outputs::Outputs;
use crate::symbols::Anchor;

pub fn pack(link: Link<'_>, outputs: &mut Outputs<'_>, contents: &Contents<'_>) {
    let reach = link.machine.relaxer().map_or(0, |relaxer| relaxer.global_reach());
    let references = if reach > 0 { count_references(link, outputs) } else { SecondaryMap::new() };
    for (rule, sections) in outputs.taken.iter_mut() {
        let (rule, Some(&first)) = (&link.script.rules[rule], sections.first()) else { continue };
        let Some(output) = outputs.homes[first].map(|home| &outputs.sections[home]) else { continue };
        if rule.keeps
            || !rule.order.is_empty()
            || ![&b".text"[..], b".rodata", b".data", b".bss"].contains(&output.name)
        {
            continue;
        }
        let by_alignment = |id: &InputSection| Reverse(contents.section(*id).align);
        if !output.flags.contains(SectionFlags::WRITE) {
            // Code that starts an image may rely on being the first.
            let start =
                sections.iter().position(|id| contents.section(*id).size() > 0).map_or(0, |first| first + 1);
            sections[start..].sort_compactly_by_key(by_alignment);
            continue;
        }
        sections.sort_compactly_by_key(|id| {
            Reverse((u64::from(references[*id]) << 16) / contents.section(*id).size().max(1))
        });
        let mut room = reach;
        let (mut near, mut far): (Vec<_>, Vec<_>) = sections.iter().partition(|id| {
            let left = room.checked_sub(contents.section(**id).size()).filter(|_| references[**id] > 0);
            room = left.unwrap_or(room);
            left.is_some()
        });
        near.sort_compactly_by_key(by_alignment);
        far.sort_compactly_by_key(by_alignment);
        *sections = if output.kind == SectionKind::ZEROED { [near, far] } else { [far, near] }.concat();
    }
}

/// How many relocations in code refer to each section.
fn count_references(link: Link<'_>, outputs: &Outputs<'_>) -> SecondaryMap<InputSection, u32> {
    let mut references: SecondaryMap<InputSection, u32> = SecondaryMap::new();
    for (id, section) in link.inputs.sections() {
        if outputs.homes[id].is_some() && section.flags.contains(SectionFlags::EXECUTE) {
            for relocation in &section.relocations {
                if let Anchor::Section(target) =
                    link.symbols.definition(link.inputs.owner(id), relocation.symbol).anchor
                {
                    references[target] = references[target].saturating_add(1);
                }
            }
        }
    }
    references
}
