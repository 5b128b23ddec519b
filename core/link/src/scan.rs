//! One pass over the relocations of the running program, before any address is known: it finds the entries
//! of the global offset table, the capabilities that the code needs, and every reference that leads nowhere.
//!
//! Only live sections are read, so dead code may mention what it likes.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, ErrorCode, HashMap, Span};
use embcc_obj::embx::Capabilities;
use embcc_obj::{Binding, Relocation, Section, SectionFlags, SymbolKind};

use crate::contents::Contents;
use crate::globals::Entry;
use crate::inputs::{InputObject, InputSection, PlaceNames};
use crate::live::Live;
use crate::symbols::{Anchor, Definition};
use crate::{GotEntryKind, Link, Plan, text};

/// How many references to one symbol are listed.
const LISTED_REFERENCES: usize = 10;

#[derive(Default)]
pub struct Needs {
    pub got_entries: Vec<(Definition, GotEntryKind)>,
    got_indices: HashMap<(Anchor, u64, GotEntryKind), u32>,
    pub capabilities: Capabilities,
}

impl Needs {
    pub fn got_index(&self, definition: &Definition, kind: GotEntryKind) -> Option<u32> {
        self.got_indices.get(&(definition.anchor, definition.value, kind)).copied()
    }

    fn add_got_entry(&mut self, definition: &Definition, kind: GotEntryKind) {
        self.got_indices.entry((definition.anchor, definition.value, kind)).or_insert_with(|| {
            self.got_entries.push((*definition, kind));
            self.got_entries.len() as u32 - 1
        });
    }
}

/// The relocations of a section that count, each with its symbol and the table entry that it needs.
#[inline]
pub fn planned<'link>(
    link: Link<'link>,
    owner: &'link InputObject<'link>,
    section: &'link Section<'link>,
) -> impl Iterator<Item = (&'link Relocation, &'link Definition, Option<GotEntryKind>)> {
    let is_loaded = section.flags.contains(SectionFlags::ALLOCATE);
    let mut rewritten = 0..0;
    section.relocations.iter().filter_map(move |relocation| {
        if rewritten.contains(&relocation.offset) {
            return None;
        }
        let definition = link.symbols.definition(owner, relocation.symbol);
        let is_in_image = matches!(definition.anchor, Anchor::Section(_));
        let mut entry = None;
        match if is_loaded { link.machine.plan(&section.data, relocation, is_in_image) } else { Plan::Direct }
        {
            Plan::Direct => {}
            Plan::Indirect(kind) => entry = Some(kind),
            Plan::RewritesUpTo(end) => rewritten = relocation.offset..end,
        }
        Some((relocation, definition, entry))
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Undefined,
    Discarded,
    Indirect,
}

pub fn scan(
    link: Link<'_>,
    live: &Live,
    contents: &mut Contents<'_>,
    diagnostics: &mut Diagnostics,
) -> Needs {
    let mut needs = Needs::default();
    let mut faults: BTreeMap<(Fault, &[u8]), Vec<_>> = BTreeMap::new();
    for owner in link.inputs.in_order() {
        for (id, _) in owner
            .sections()
            .filter(|(id, section)| section.flags.contains(SectionFlags::ALLOCATE) && live.contains(*id))
        {
            for (relocation, definition, entry) in planned(link, owner, contents.section(id)) {
                if let Some(kind) = entry {
                    needs.add_got_entry(definition, kind);
                }
                let fault = match definition.anchor {
                    Anchor::Undefined if owner.object.symbols[relocation.symbol].binding != Binding::Weak => {
                        Fault::Undefined
                    }
                    Anchor::Section(section) if !live.contains(section) => Fault::Discarded,
                    Anchor::Capability(mask) => {
                        needs.capabilities |= Capabilities(mask);
                        continue;
                    }
                    _ if definition.kind == SymbolKind::IndirectFunction => Fault::Indirect,
                    _ => continue,
                };
                let name = owner.object.symbol_name(relocation.symbol);
                faults.entry((fault, name)).or_default().push((id, relocation.offset));
            }
        }
    }
    let mut places = PlaceNames::new(link.inputs);
    for ((fault, name), references) in faults {
        diagnostics.report(describe(fault, name, &references, &mut places));
    }
    if let Entry::Symbol(name) = link.symbols.globals.entry
        && link.symbols.named(name).anchor == Anchor::Undefined
    {
        let name = link.symbols.globals.names.text(name);
        let error = Diagnostic::error(
            Span::default(),
            format!("undefined symbol '{name}', which is the entry point"),
        );
        diagnostics.report(error.about_missing(ErrorCode::UNDEFINED_SYMBOL, &name));
    }

    if !needs.got_entries.is_empty() {
        let (got, align) = (link.symbols.globals.got, embcc_obj::Format::of(link.target).address_size());
        let data = alloc::vec![0; needs.got_entries.len() * align as usize].into();
        let empty = link.inputs.section(got);
        contents.replace(got, Section { data, align, ..Section::new(&[][..], empty.kind, empty.flags) });
    }
    needs
}

fn describe(
    fault: Fault,
    name: &[u8],
    references: &[(InputSection, u64)],
    places: &mut PlaceNames<'_>,
) -> Diagnostic {
    let name = text(name);
    let message = match fault {
        Fault::Undefined => format!("undefined symbol '{name}'"),
        Fault::Discarded => format!("'{name}' is in a section that was discarded"),
        Fault::Indirect => format!("'{name}' is an indirect function (ifunc), which is not supported"),
    };
    let mut referrers: Vec<String> =
        references.iter().map(|&(section, offset)| places.describe(section, offset)).collect();
    referrers.dedup();
    let mut diagnostic = Diagnostic::error(Span::default(), message);
    if matches!(fault, Fault::Undefined) {
        diagnostic = diagnostic.about_missing(ErrorCode::UNDEFINED_SYMBOL, &name);
    }
    for referrer in referrers.iter().take(LISTED_REFERENCES) {
        diagnostic = diagnostic.with_note(Span::default(), format!("referred to by {referrer}"));
    }
    match referrers.len().saturating_sub(LISTED_REFERENCES) {
        0 => diagnostic,
        more => diagnostic.with_note(Span::default(), format!("and from {more} more places")),
    }
}
