//! Objects say which ABI they follow, in their flags and in a section of attributes. The machine checks that they
//! agree and says what holds for them all, and that one description replaces the many.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostics, Reported, Span};
use embcc_obj::{Section, SectionKind};

use crate::contents::Contents;
use crate::inputs::Inputs;
use crate::live::Live;
use crate::{Combined, Conflict, Link, Machine};

pub fn combine(
    machine: &dyn Machine,
    inputs: &Inputs<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Combined, Reported> {
    let owners: Vec<_> = inputs.in_order().filter(|owner| !owner.origin.is_linker()).collect();
    let objects: Vec<_> = owners.iter().map(|owner| &owner.object).collect();
    machine.combine(&objects).map_err(|Conflict(parties)| {
        let claims: Vec<_> =
            parties.iter().map(|(index, claim)| format!("{} {claim}", owners[*index].origin)).collect();
        diagnostics.error(Span::default(), claims.join(", but "))
    })
}

/// Leaves the combined attributes in the first section of their kind, and nothing in the others.
pub fn replace_attributes(
    link: Link<'_>,
    (kind, mut bytes): (SectionKind, Vec<u8>),
    live: &Live,
    contents: &mut Contents<'_>,
) {
    for (id, section) in
        link.inputs.sections().filter(|(id, section)| section.kind == kind && live.contains(*id))
    {
        let data = core::mem::take(&mut bytes).into();
        contents.replace(id, Section { data, ..Section::new(&[][..], kind, section.flags) });
    }
}
