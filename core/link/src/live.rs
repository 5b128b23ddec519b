//! Garbage collection: which sections the program can reach.
//!
//! A worklist follows relocations from the roots: the entry, what the command line and the script name, and
//! the sections that ask to be kept. Some sections also keep others that they do not refer to, and those
//! edges are gathered first. Sections that take no memory are kept but not followed, so that debugging
//! information holds nothing alive. The library's members are always collected; without `--gc-sections`
//! every other section is a root.

use alloc::vec::Vec;

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_base::{HashMap, Name};
use embcc_obj::{GroupId, Relocation, Section, SectionFlags, SectionKind};

use crate::Link;
use crate::frames::{Frames, is_unwind_table};
use crate::inputs::{InputObject, InputSection};
use crate::matching::{Fate, Matching};
use crate::symbols::{Anchor, Definition};

#[derive(Default)]
pub struct Live {
    sections: EntitySet<InputSection>,
    /// The sections that are live as a whole, rather than because something refers to a part.
    whole: EntitySet<InputSection>,
    /// The places in mergeable sections that are referred to, sorted.
    merge_references: Vec<(InputSection, u64)>,
}

impl Live {
    #[inline]
    pub fn contains(&self, section: InputSection) -> bool {
        self.sections.contains(section)
    }

    /// The places in a mergeable section that are needed, ascending; `None` if all are.
    pub fn needed_places(&self, section: InputSection) -> Option<&[(InputSection, u64)]> {
        let rest = &self.merge_references[self.merge_references.partition_point(|place| place.0 < section)..];
        (!self.whole.contains(section)).then(|| &rest[..rest.partition_point(|place| place.0 == section)])
    }
}

/// Something that a section keeps alive without a relocation of its own.
#[derive(Clone, Copy)]
enum Edge {
    Section(InputSection),
    Reference(Relocation),
}

struct Marker<'link> {
    link: Link<'link>,
    matching: &'link Matching,
    live: Live,
    unvisited: Vec<InputSection>,
    mergeable: EntitySet<InputSection>,
    /// The sections that each bound symbol keeps, until it is first reached.
    bounded: HashMap<Name, Vec<InputSection>>,
}

pub fn mark(link: Link<'_>, matching: &Matching, frames: &Frames) -> Live {
    let (mergeable, bounded) = (EntitySet::new(), HashMap::default());
    let mut marker =
        Marker { link, matching, live: Live::default(), unvisited: Vec::new(), mergeable, bounded };
    let is_collected = |owner: &InputObject<'_>| link.options.collect_garbage || owner.origin.is_library();
    for owner in link.inputs.in_order().filter(|owner| !is_collected(owner)) {
        for (id, section) in owner.sections() {
            if section.linked_to.is_none_or(|linked| matching[owner.input_section(linked)] != Fate::Discarded)
            {
                marker.keep_whole(id);
            }
        }
    }
    if !link.inputs.in_order().any(is_collected) {
        return marker.live;
    }

    let mut edges: Vec<(InputSection, Edge)> = Vec::new();
    frames.for_each_dependency(|code, relocation| edges.push((code, Edge::Reference(*relocation))));
    link.inputs.in_order().for_each(|owner| marker.survey(owner, &mut edges));
    edges.sort_by_key(|(from, _)| *from);
    marker.keep_whole(link.symbols.globals.got);
    for &name in
        link.symbols.globals.roots.iter().chain(link.surroundings.iter().flat_map(|it| &it.exports.names))
    {
        marker.reach(link.symbols.named(name), 0);
        link.symbols.objects_definition(link.inputs, name).inspect(|definition| marker.reach(definition, 0));
    }
    while let Some(id) = marker.unvisited.pop() {
        let (owner, section) = (link.inputs.owner(id), link.inputs.section(id));
        if !section.flags.contains(SectionFlags::ALLOCATE) || is_unwind_table(section) {
            continue;
        }
        section.relocations.iter().for_each(|relocation| marker.follow(owner, relocation));
        let own_edges = edges[edges.partition_point(|(from, _)| *from < id)..].iter();
        for (_, edge) in own_edges.take_while(|(from, _)| *from == id) {
            match edge {
                Edge::Section(section) => marker.keep_whole(*section),
                Edge::Reference(relocation) => marker.follow(owner, relocation),
            }
        }
    }
    marker.live.merge_references.sort_unstable();
    marker.live
}

/// Whether a section stays although nothing refers to it.
pub fn is_root(link: Link<'_>, matching: &Matching, id: InputSection, section: &Section<'_>) -> bool {
    const KINDS: [SectionKind; 4] =
        [SectionKind::NOTE, SectionKind::INIT_ARRAY, SectionKind::FINI_ARRAY, SectionKind::PREINIT_ARRAY];
    matches!(matching[id], Fate::Rule(rule) if link.script.rules[rule].keeps)
        || section.flags.contains(SectionFlags::RETAIN)
        || !section.flags.contains(SectionFlags::ALLOCATE) && section.linked_to.is_none()
        || KINDS.contains(&section.kind)
        || is_unwind_table(section)
}

impl Marker<'_> {
    /// Finds an object's roots and edges.
    fn survey(&mut self, owner: &InputObject<'_>, edges: &mut Vec<(InputSection, Edge)>) {
        let mut group_leaders: SecondaryMap<GroupId, Option<InputSection>> = SecondaryMap::new();
        for (id, section) in owner.sections() {
            if is_root(self.link, self.matching, id, section) {
                self.keep_whole(id);
            }
            if section.flags.contains(SectionFlags::MERGE) {
                self.mergeable.insert(id);
            }
            if let Some(linked) = section.linked_to {
                edges.push((owner.input_section(linked), Edge::Section(id)));
            }
            if let Some(group) = section.group.filter(|_| section.flags.contains(SectionFlags::ALLOCATE)) {
                let leader = *group_leaders[group].get_or_insert(id);
                if leader != id {
                    edges.extend([(leader, Edge::Section(id)), (id, Edge::Section(leader))]);
                }
            }
            for bound in self.link.symbols.bounds.iter().filter(|bound| *bound.section == *section.name) {
                self.bounded.entry(bound.symbol).or_default().push(id);
            }
        }
    }

    #[inline]
    fn follow(&mut self, owner: &InputObject<'_>, relocation: &Relocation) {
        let definition = self.link.symbols.definition(owner, relocation.symbol);
        self.reach(definition, definition.selecting_addend(relocation));
    }

    #[inline]
    fn reach(&mut self, definition: &Definition, addend: u64) {
        match definition.anchor {
            Anchor::Section(section) => {
                if self.mergeable.contains(section) {
                    self.live.merge_references.push((section, definition.value.wrapping_add(addend)));
                }
                self.keep(section);
            }
            Anchor::Computed(name) => {
                self.bounded.remove(&name).into_iter().flatten().for_each(|section| self.keep_whole(section));
            }
            Anchor::Undefined | Anchor::Absolute | Anchor::Capability(_) => {}
        }
    }

    fn keep_whole(&mut self, section: InputSection) {
        self.live.whole.insert(section);
        self.keep(section);
    }

    #[inline]
    fn keep(&mut self, section: InputSection) {
        if !self.live.contains(section) && self.matching[section] != Fate::Discarded {
            self.live.sections.insert(section);
            self.unvisited.push(section);
        }
    }
}
