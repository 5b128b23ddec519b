//! The image's description of itself, from which `embmap` and the stack report work.
//!
//! Only addresses are settled here; every search is left to the reports. An object that describes its functions has
//! listed what each refers to, so its code's relocations are not walked again.

mod origins;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::{Diagnostics, HashMap, Name};
use embcc_obj::description::{
    self, Destination, Edge, Function, IMAGE_SECTION, ImageDescription, OBJECT_SECTION, ObjectDescription,
    ObjectTarget, Part, Region, Role, Traits, Uses,
};
use embcc_obj::{
    FormatError, Image, ImageSection, Relocation, Section, SectionFlags, SectionKind, SymbolKind, elf,
};
use embcc_targets::ExecutableFormat;
use embcc_targets::stack::StackRules;

use crate::frames::is_unwind_table;
use crate::globals::Entry;
use crate::image::Layout;
use crate::inputs::{InputObject, InputSection};
use crate::matching::Matching;
use crate::symbols::{Anchor, Definition};
use crate::{Link, Options, Strip, live, text, whole_program};

const CONSTRUCTOR_LISTS: [&[u8]; 5] =
    [b".preinit_array", b".init_array", b".fini_array", b".ctors", b".dtors"];

struct Describer<'link> {
    layout: Layout<'link>,
    matching: &'link Matching,
    /// Where the first described function of a section is.
    described: SecondaryMap<InputSection, Option<u64>>,
    /// The entry point, if the processor finds it in a vector table.
    reset: Option<u64>,
    target_numbers: HashMap<u64, usize>,
    import_numbers: HashMap<Option<Name>, usize>,
    /// For each target, the last part whose code referred to it.
    last_users: Vec<usize>,
    image: ImageDescription,
}

/// The contents of the description's section; empty if nothing will read it.
pub fn describe(layout: Layout<'_>, matching: &Matching) -> Vec<u8> {
    let link = layout.link;
    if !is_stored(link) && !link.options.make_outline {
        return Vec::new();
    }
    let (described, target_numbers, import_numbers, last_users, image) = Default::default();
    let reset = reset_address(layout);
    let mut describer =
        Describer { layout, matching, described, reset, target_numbers, import_numbers, last_users, image };
    for owner in link.inputs.in_order() {
        let file = describer.image.files.len() as u32;
        let source = describer.add_functions(owner);
        describer.image.files.push(file_name(owner, source));
        owner.sections().for_each(|(id, section)| describer.add_part(owner, id, section, file));
    }
    let mut image = describer.image;
    image.origins = origins::of_whole_program(layout);
    let named = link.symbols.globals.roots.iter().map(|name| link.symbols.named(*name));
    let named = named.filter(|definition| matches!(definition.anchor, Anchor::Section(_)));
    image.named.extend(named.filter_map(|definition| Some(layout.locate(definition, 0)?.0)));
    image.regions.extend(link.script.regions.iter().zip(&layout.addresses.regions).map(|(region, usage)| {
        Region {
            name: text(&region.name.text).into(),
            origin: usage.origin,
            length: usage.length,
            used: usage.next - usage.origin,
        }
    }));
    description::encode(&image)
}

fn reset_address(layout: Layout<'_>) -> Option<u64> {
    let link = layout.link;
    let rules =
        StackRules::of(link.target.architecture.elf_machine).filter(|rules| rules.has_vector_table)?;
    let address = match link.symbols.globals.entry {
        Entry::Address(address) => address,
        Entry::Symbol(name) | Entry::SymbolOrFirstCode(name) => layout.locate(link.symbols.named(name), 0)?.0,
        Entry::None => return None,
    };
    Some(address | rules.function_bit)
}

fn is_stored(link: Link<'_>) -> bool {
    link.format == ExecutableFormat::Elf && link.options.strip != Strip::All
}

/// Gives an image that is to hold `description` a last section for it.
pub fn make_room(link: Link<'_>, image: &mut Image<'_>, description: &[u8]) -> bool {
    image.sections.extend(is_stored(link).then_some(ImageSection {
        link: 0,
        info: 0,
        name: IMAGE_SECTION,
        kind: SectionKind::DATA,
        flags: SectionFlags::empty(),
        address: 0,
        size: description.len() as u64,
        align: 1,
        entry_size: 0,
        segment: None,
    }));
    is_stored(link)
}

/// An ELF file with the program's symbols and description, and zeros for all else.
pub fn outline(layout: Layout<'_>, description: &[u8]) -> Result<Vec<u8>, FormatError> {
    let options = Options { strip: Strip::Debug, ..layout.link.options.clone() };
    let link = Link { format: ExecutableFormat::Elf, options: &options, ..layout.link };
    let (mut image, _) = Layout { link, ..layout }.image(&mut Diagnostics::default());
    make_room(link, &mut image, description);
    let mut skeleton = elf::executable_skeleton(&image)?;
    skeleton.contents.pop().into_iter().for_each(|place| skeleton.bytes[place].copy_from_slice(description));
    Ok(skeleton.bytes)
}

/// Folders are left out, and one of our objects goes by its source alone, so that an image is the same whether it
/// was linked from sources, objects or archives.
fn file_name(owner: &InputObject<'_>, source: Option<String>) -> String {
    let origin = &owner.origin;
    let last = origin.path.rsplit(['/', '\\']).next().unwrap_or_default();
    let stated = || owner.object.symbols.values().find(|symbol| symbol.kind == SymbolKind::File);
    match (source, origin.member) {
        _ if origin.is_library() => format!("libc({last})"),
        (Some(source), _) if origin.path != whole_program::NAME => source,
        (_, Some(member)) => format!("{last}({})", text(member)),
        _ => stated()
            .and_then(|file| Some(text(&file.name).rsplit('/').next()?.into()))
            .unwrap_or_else(|| last.into()),
    }
}

impl Describer<'_> {
    /// Gives the name of the object's source, if it has just one.
    fn add_functions(&mut self, owner: &InputObject<'_>) -> Option<String> {
        let (mut numbered, mut sources) = (Vec::new(), Vec::new());
        for (id, section) in owner.sections() {
            if description::is_numbered(section) {
                numbered.push(id);
            } else if *section.name == *OBJECT_SECTION
                && let Ok(object) = description::decode::<ObjectDescription>(&section.data)
                && let Some(first) = numbered.len().checked_sub(object.section_count as usize)
            {
                let (inputs, own) = (self.layout.link.inputs, &numbered[first..]);
                if description::fingerprint(own.iter().map(|id| inputs.section(*id))) == object.fingerprint {
                    self.add_described(owner, &object, own);
                }
                sources.push(object.source);
            }
        }
        sources.pop().filter(|_| sources.is_empty())
    }

    fn add_described(
        &mut self,
        owner: &InputObject<'_>,
        object: &ObjectDescription,
        sections: &[InputSection],
    ) {
        let Layout { link, contents, .. } = self.layout;
        let at = |section, offset: u32| Definition {
            value: offset.into(),
            ..Definition::at(Anchor::Section(section))
        };
        let definition = |target: ObjectTarget| match target {
            ObjectTarget::Local(section, offset) => Some(at(*sections.get(section as usize)?, offset)),
            ObjectTarget::Relocation(section, index) => {
                let relocations = &link.inputs.section(*sections.get(section as usize)?).relocations;
                Some(*link.symbols.definition(owner, relocations.get(index as usize)?.symbol))
            }
        };
        let mut targets: Vec<Option<Option<usize>>> = alloc::vec![None; object.targets.len()];
        for (function, edges) in description::with_edges(&object.functions, &object.edges) {
            let (number, offset) = function.start;
            let Some(&section) = sections.get(number as usize) else { continue };
            let [start, end] = [offset, offset.saturating_add(function.size)]
                .map(|offset| Some(self.layout.locate(&at(section, offset), 0)?.0));
            let (Some(start), Some(end)) = (start, end) else { continue };
            self.described[section].get_or_insert(start);
            let first_edge = self.image.edges.len();
            for edge in edges.iter().filter(|edge| edge.target() < object.targets.len()) {
                let target = *targets[edge.target()]
                    .get_or_insert_with(|| self.target(&definition(object.targets[edge.target()])?, 0, 0));
                self.image.edges.extend(target.map(|target| Edge::new(target, edge.uses())));
            }
            let mut frame = function.frame;
            frame
                .traits
                .set(Traits::LIBRARY, frame.traits.contains(Traits::LIBRARY) || owner.origin.is_library());
            // Only veneers make a section longer.
            if contents.section(section).size() > link.inputs.section(section).size() {
                let rules = StackRules::of(link.target.architecture.elf_machine);
                frame.bytes = frame.bytes.saturating_add(rules.map_or(0, |rules| rules.veneer_bytes));
            }
            let (size, edge_count) =
                (end.wrapping_sub(start) as u32, (self.image.edges.len() - first_edge) as u32);
            self.image.functions.push(Function { start, size, frame, edge_count });
            self.image.pushed = [0, 1].map(|index| self.image.pushed[index].max(object.pushed[index]));
        }
    }

    /// The number of a symbol's address, with the addend that selects a place in its section and the one that is
    /// then added. None if it is undefined, or a merged constant.
    fn target(&mut self, definition: &Definition, selecting: u64, addend: u64) -> Option<usize> {
        let link = self.layout.link;
        let is_imported = definition.bound_as.is_some() && definition.anchor == Anchor::Undefined;
        if is_imported || definition.kind == SymbolKind::IndirectFunction {
            return Some(self.import(definition.bound_as.expand()));
        }
        let bound =
            link.symbols.bounds.iter().find(|bound| definition.anchor == Anchor::Computed(bound.symbol));
        let destination = match definition.anchor {
            Anchor::Section(section) => match link.inputs.section(section).flags {
                flags if flags.contains(SectionFlags::MERGE) => return None,
                flags if flags.contains(SectionFlags::EXECUTE) => Destination::Code,
                _ => Destination::Data,
            },
            Anchor::Capability(_) => return None,
            _ if bound.is_some() => Destination::Bounded,
            _ => Destination::Elsewhere,
        };
        let addend = bound.map_or(addend, |bound| u64::from(bound.is_end).wrapping_neg());
        let address = self.layout.locate(definition, selecting)?.0.wrapping_add(addend);
        let targets = &mut self.image.targets;
        let known = self.target_numbers.get(&address).filter(|known| targets[**known].1 == destination);
        Some(known.copied().unwrap_or_else(|| {
            self.target_numbers.insert(address, targets.len());
            targets.push((address, destination));
            targets.len() - 1
        }))
    }

    fn import(&mut self, name: Option<Name>) -> usize {
        let (names, image) = (&self.layout.link.symbols.globals.names, &mut self.image);
        *self.import_numbers.entry(name).or_insert_with(|| {
            image.targets.push((image.imports.len() as u64, Destination::Import));
            image.imports.push(name.map_or("(ifunc)".into(), |name| text(names.bytes(name)).into()));
            image.targets.len() - 1
        })
    }

    fn add_part(&mut self, owner: &InputObject<'_>, id: InputSection, original: &Section<'_>, file: u32) {
        let Layout { link, contents, addresses, .. } = self.layout;
        let section = contents.section(id);
        let takes_room = original.flags.contains(SectionFlags::ALLOCATE)
            && !(original.flags.contains(SectionFlags::THREAD_LOCAL) && original.kind == SectionKind::ZEROED);
        let Some(address) = addresses.inputs[id].filter(|_| takes_room && section.size() != 0) else {
            return;
        };
        let (first, is_code) = (self.image.references.len(), original.flags.contains(SectionFlags::EXECUTE));
        let is_walked = !is_unwind_table(original) && original.linked_to.is_none();
        let relocations = if is_walked { &section.relocations[..] } else { &[] };
        let undescribed = self.described[id].map_or(u64::MAX, |start| start.wrapping_sub(address));
        // A vector table may lie among functions, which list each of its handlers only once.
        let is_reset = |relocation: &&Relocation| {
            let definition = link.symbols.definition(owner, relocation.symbol);
            let target =
                self.layout.locate(definition, 0).map(|it| it.0.wrapping_add(relocation.addend as u64));
            target.map(|target| target | 1) == self.reset
        };
        let table = (if is_code && self.reset.is_some() { relocations } else { &[] }.iter())
            .filter(|it| {
                description::may_be_reset_vector(address, it.offset) && !link.machine.is_call(it.kind)
            })
            .find(is_reset)
            .map(|reset| {
                let next = self.image.functions.iter().map(|it| it.start.wrapping_sub(address));
                reset.offset..next.filter(|start| *start > reset.offset).min().unwrap_or(u64::MAX)
            });
        for relocation in if undescribed > 0 || table.is_some() { relocations } else { &[] } {
            let is_vector = table.as_ref().is_some_and(|table| table.contains(&relocation.offset));
            if !is_vector && relocation.offset >= undescribed {
                continue;
            }
            let definition = link.symbols.definition(owner, relocation.symbol);
            let is_label = !matches!(definition.kind, SymbolKind::Function | SymbolKind::Data);
            if is_code && is_label && !is_vector && definition.anchor == Anchor::Section(id) {
                continue;
            }
            // In code, an addend may make up for where the processor counts from, or reach past a variable.
            let selecting = definition.selecting_addend(relocation);
            let addend = if is_code { selecting } else { relocation.addend as u64 };
            let Some(target) = self.target(definition, selecting, addend) else { continue };
            let uses = if link.machine.is_call(relocation.kind) { Uses::CALL } else { Uses::ADDRESS };
            if is_code && uses == Uses::CALL {
                self.last_users.resize(self.image.targets.len(), usize::MAX);
                if core::mem::replace(&mut self.last_users[target], self.image.parts.len())
                    == self.image.parts.len()
                {
                    continue;
                }
            }
            self.image.references.push((relocation.offset as u32, Edge::new(target, uses)));
        }
        let (role, reference_count) =
            (self.role(owner, id, original), (self.image.references.len() - first) as u32);
        self.image.parts.push(Part { address, size: section.size(), file, role, reference_count });
    }

    fn role(&self, owner: &InputObject<'_>, id: InputSection, section: &Section<'_>) -> Role {
        let Layout { link, outputs, .. } = self.layout;
        let names = [&*section.name, outputs.homes[id].map_or(&[], |home| outputs.sections[home].name)];
        let is_vectors = |name: &[u8]| {
            let first = name.split(|byte| *byte == b'.').find(|word| !word.is_empty()).unwrap_or_default();
            first == b"intvec" || first.windows(6).any(|word| word.eq_ignore_ascii_case(b"vector"))
        };
        match () {
            () if section.flags.contains(SectionFlags::MERGE) => Role::Merged,
            () if is_vectors(&section.name) || section.name.starts_with(b".gnu.sgstubs") => Role::Vectors,
            () if names.iter().any(|name| CONSTRUCTOR_LISTS.iter().any(|list| name.starts_with(list))) => {
                Role::Constructors
            }
            () if live::is_root(link, self.matching, id, section) => Role::Kept,
            () if link.options.collect_garbage || owner.origin.is_library() => Role::Referenced,
            () => Role::Uncollected,
        }
    }
}
