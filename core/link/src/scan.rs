//! One pass over the relocations of the running program, before any address is known: it finds the entries
//! of the global offset table, the capabilities that the code needs, and every reference that leads nowhere.
//!
//! Only live sections are read, so dead code may mention what it likes.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, ErrorCode, HashMap, Span, Warning};
use embcc_obj::embx::Capabilities;
use embcc_obj::{Binding, Relocation, Section, SectionFlags, SymbolKind};
use embcc_targets::ExecutableFormat;

use crate::contents::Contents;
use crate::dynamic::{self, Route, route};
use crate::globals::Entry;
use crate::inputs::{InputObject, InputSection, PlaceNames};
use crate::live::Live;
use crate::symbols::{Anchor, Definition, Identity};
use crate::{GotEntryKind, Link, Plan, text};

/// How many references to one symbol are listed.
const LISTED_REFERENCES: usize = 10;

#[derive(Default)]
pub struct Needs {
    pub got_entries: Vec<(Definition, GotEntryKind)>,
    got_indices: HashMap<(Identity, GotEntryKind), u32>,
    pub capabilities: Capabilities,
}

/// One pair of entries serves all of a module's own thread-local variables.
fn subject(definition: &Definition, kind: GotEntryKind) -> Definition {
    if kind == GotEntryKind::OwnModule { Definition::at(Anchor::Absolute) } else { *definition }
}

impl Needs {
    pub fn got_index(&self, definition: &Definition, kind: GotEntryKind) -> Option<u32> {
        self.got_indices.get(&(subject(definition, kind).identity(), kind)).copied()
    }

    fn add_got_entry(&mut self, definition: &Definition, kind: GotEntryKind) {
        let definition = subject(definition, kind);
        self.got_indices.entry((definition.identity(), kind)).or_insert_with(|| {
            let index = self.got_entries.len() as u32;
            self.got_entries.extend([kind].into_iter().chain(kind.second()).map(|kind| (definition, kind)));
            index
        });
    }
}

/// The relocations of a section that count, each with its symbol and how it reaches that.
#[inline]
pub fn planned<'link>(
    link: Link<'link>,
    owner: &'link InputObject<'link>,
    section: &'link Section<'link>,
) -> impl Iterator<Item = (&'link Relocation, &'link Definition, Route)> {
    let is_loaded = section.flags.contains(SectionFlags::ALLOCATE);
    let (mut rewritten, loader) = (0..0, link.loader().map(|(_, loader)| loader));
    section.relocations.iter().filter_map(move |relocation| {
        if rewritten.contains(&relocation.offset) {
            return None;
        }
        let definition = link.symbols.definition(owner, relocation.symbol);
        if !is_loaded {
            return Some((relocation, definition, Route::Direct));
        }
        let routed = loader.and_then(|loader| route(link, loader, section, relocation, definition));
        let is_in_image = matches!(definition.anchor, Anchor::Section(_));
        let route =
            routed.unwrap_or_else(|| match link.machine.plan(&section.data, relocation, is_in_image) {
                Plan::Direct => Route::Direct,
                Plan::Indirect(kind) => Route::Table(kind),
                Plan::RewritesUpTo(end) => {
                    rewritten = relocation.offset..end;
                    Route::Direct
                }
            });
        Some((relocation, definition, route))
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Undefined,
    Discarded,
    Indirect,
    Fixed,
}

pub fn scan(
    link: Link<'_>,
    live: &Live,
    contents: &mut Contents<'_>,
    diagnostics: &mut Diagnostics,
) -> (Needs, dynamic::Plan) {
    let (mut needs, mut plan) = (Needs::default(), dynamic::Plan::default());
    let mut faults: BTreeMap<(Fault, &[u8]), Vec<_>> = BTreeMap::new();
    for owner in link.inputs.in_order() {
        for (id, _) in owner
            .sections()
            .filter(|(id, section)| section.flags.contains(SectionFlags::ALLOCATE) && live.contains(*id))
        {
            for (relocation, definition, route) in planned(link, owner, contents.section(id)) {
                if let Route::Table(kind) = route {
                    needs.add_got_entry(definition, kind);
                }
                let binding = || owner.object.symbols[relocation.symbol].binding;
                if link.surroundings.is_some() {
                    plan.note(link, (id, relocation), (definition, binding()), route);
                }
                let fault = match definition.anchor {
                    _ if route == Route::Impossible => Fault::Fixed,
                    Anchor::Undefined if definition.bound_as.is_none() && binding() != Binding::Weak => {
                        Fault::Undefined
                    }
                    Anchor::Section(section) if !live.contains(section) => Fault::Discarded,
                    Anchor::Capability(mask) => {
                        needs.capabilities |= Capabilities(mask);
                        continue;
                    }
                    _ if definition.kind == SymbolKind::IndirectFunction && link.surroundings.is_none() => {
                        Fault::Indirect
                    }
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
    check_entry(link, diagnostics);

    if !needs.got_entries.is_empty() {
        let (got, align) = (link.symbols.globals.got, embcc_obj::Format::of(link.target).address_size());
        let data = alloc::vec![0; needs.got_entries.len() * align as usize].into();
        let empty = link.inputs.section(got);
        contents.replace(got, Section { data, align, ..Section::new(&[][..], empty.kind, empty.flags) });
    }
    plan.finish(link, (live, &needs), contents, diagnostics);
    (needs, plan)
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
        Fault::Indirect => format!("'{name}' is an indirect function (ifunc), which needs --libc=system"),
        Fault::Fixed => {
            format!("'{name}' is used by code that is not position independent; compile with -fPIC")
        }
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

/// An entry point that nobody named may be missing, as with GNU ld: build systems try a compiler with `-nostdlib`.
fn check_entry(link: Link<'_>, diagnostics: &mut Diagnostics) {
    let entry = link.symbols.globals.entry;
    let (Entry::Symbol(name) | Entry::SymbolOrFirstCode(name)) = entry else { return };
    if link.symbols.named(name).anchor != Anchor::Undefined {
        return;
    }
    let name = link.symbols.globals.names.text(name);
    if matches!(entry, Entry::Symbol(_)) || link.format == ExecutableFormat::Embx {
        let message = format!("undefined symbol '{name}', which is the entry point");
        let error = Diagnostic::error(Span::default(), message);
        diagnostics.report(error.about_missing(ErrorCode::UNDEFINED_SYMBOL, &name));
    } else if link.script.is_default && !link.options.has_memories() {
        let message = format!("nothing defines '{name}', so the program starts at its first code");
        diagnostics.report(Diagnostic::warning(Warning::Linker, Span::default(), message));
    }
}
