//! The objects that take part in a link, with their sections and symbols numbered across all of them, so
//! that later phases keep what they learn in flat vectors.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use cranelift_entity::{EntityRef, PrimaryMap};
use embcc_base::HashMap;
use embcc_obj::{Object, Place, Section, SectionId, SymbolId, SymbolKind};

use crate::{Machine, text};

embcc_base::define_id! {
    /// An object of the link, numbered in the order of loading.
    pub struct ObjectId, "object"
}

embcc_base::define_id! {
    /// A section of any object.
    pub struct InputSection, "input"
}

/// The file or archive member that an object came from.
pub struct Origin<'data> {
    pub path: String,
    pub member: Option<&'data [u8]>,
    /// Its place on the command line. The library and the linker's own object come after all.
    pub position: usize,
}

impl Origin<'_> {
    pub const LIBRARY_POSITION: usize = usize::MAX - 1;

    pub fn linker() -> Self {
        Self { path: "<linker>".into(), member: None, position: usize::MAX }
    }

    pub fn is_linker(&self) -> bool {
        self.position > Self::LIBRARY_POSITION
    }

    pub fn is_library(&self) -> bool {
        self.position == Self::LIBRARY_POSITION
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.path)?;
        self.member.map_or(Ok(()), |member| write!(formatter, "({})", text(member)))
    }
}

pub struct InputObject<'data> {
    pub origin: Origin<'data>,
    pub object: Object<'data>,
    first_section: u32,
    first_symbol: usize,
}

impl<'data> InputObject<'data> {
    #[inline]
    pub fn input_section(&self, section: SectionId) -> InputSection {
        InputSection(self.first_section + section.as_u32())
    }

    /// The number of one of its symbols among those of all objects.
    #[inline]
    pub fn symbol_number(&self, symbol: SymbolId) -> usize {
        self.first_symbol + symbol.index()
    }

    pub fn sections(&self) -> impl Iterator<Item = (InputSection, &Section<'data>)> {
        self.object.sections.iter().map(|(id, section)| (self.input_section(id), section))
    }
}

#[derive(Default)]
pub struct Inputs<'data> {
    pub objects: PrimaryMap<ObjectId, InputObject<'data>>,
    /// The objects in the order that their sections are laid out.
    order: Vec<ObjectId>,
    owners: PrimaryMap<InputSection, ObjectId>,
    /// Whether each section is in a COMDAT group of which an earlier copy was kept, or has been compiled again.
    superseded: Vec<bool>,
    symbol_count: usize,
}

impl<'data> Inputs<'data> {
    pub fn add(
        &mut self,
        origin: Origin<'data>,
        object: Object<'data>,
        is_superseded: impl Fn(&Section<'_>) -> bool,
    ) -> ObjectId {
        let id = self.objects.next_key();
        let (first_section, first_symbol) = (self.owners.len() as u32, self.symbol_count);
        for section in object.sections.values() {
            self.owners.push(id);
            self.superseded.push(is_superseded(section));
        }
        self.symbol_count += object.symbols.len();
        self.order.push(id);
        self.objects.push(InputObject { origin, object, first_section, first_symbol })
    }

    /// Leaves out all of an object's sections.
    pub fn supersede(&mut self, id: ObjectId) {
        self.objects[id].sections().for_each(|(section, _)| self.superseded[section.index()] = true);
    }

    /// Puts members where their archives stand on the command line, once all are loaded.
    pub fn settle_order(&mut self) {
        self.order.sort_by_key(|id| self.objects[*id].origin.position);
    }

    /// Moves the addends that objects keep in their sections' bytes into their relocations.
    pub fn read_addends(&mut self, machine: &dyn Machine) {
        let objects = self.objects.values_mut().map(|owner| &mut owner.object);
        let objects = objects.filter(|object| object.format.addends_in_place);
        for Section { data, relocations, .. } in objects.flat_map(|object| object.sections.values_mut()) {
            for relocation in relocations {
                relocation.addend = machine.addend_in_place(data, relocation).unwrap_or(0);
            }
        }
    }

    pub fn in_order(&self) -> impl Iterator<Item = &InputObject<'data>> {
        self.order.iter().map(|id| &self.objects[*id])
    }

    /// Every section, in the order of layout.
    pub fn sections(&self) -> impl Iterator<Item = (InputSection, &Section<'data>)> {
        self.in_order().flat_map(InputObject::sections)
    }

    pub fn section_count(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub fn owner(&self, section: InputSection) -> &InputObject<'data> {
        &self.objects[self.owners[section]]
    }

    #[inline]
    pub fn section(&self, section: InputSection) -> &Section<'data> {
        let owner = self.owner(section);
        &owner.object.sections[SectionId::from_u32(section.0 - owner.first_section)]
    }

    #[inline]
    pub fn is_superseded(&self, section: InputSection) -> bool {
        self.superseded[section.index()]
    }
}

/// Names places in sections for messages, indexing an object's symbols when it is first asked about.
pub struct PlaceNames<'link> {
    inputs: &'link Inputs<'link>,
    indexes: HashMap<ObjectId, Vec<(InputSection, u64, SymbolId)>>,
}

impl<'link> PlaceNames<'link> {
    pub fn new(inputs: &'link Inputs<'link>) -> Self {
        Self { inputs, indexes: HashMap::default() }
    }

    /// Such as `a.o, in function 'main'`.
    pub fn describe(&mut self, section: InputSection, offset: u64) -> String {
        let owner = self.inputs.owner(section);
        let index = self.indexes.entry(self.inputs.owners[section]).or_insert_with(|| {
            let sized = owner.object.symbols.iter().filter_map(|(id, symbol)| match symbol.place {
                Place::Section(section) if symbol.size != 0 => {
                    Some((owner.input_section(section), symbol.value, id))
                }
                _ => None,
            });
            let mut index: Vec<_> = sized.collect();
            index.sort_unstable();
            index
        });
        let before = &index[..index.partition_point(|entry| (entry.0, entry.1) <= (section, offset))];
        let nearest =
            before.last().filter(|entry| entry.0 == section).map(|entry| &owner.object.symbols[entry.2]);
        match nearest.filter(|symbol| offset - symbol.value < symbol.size) {
            Some(symbol) => {
                let kind = if symbol.kind == SymbolKind::Function { "function" } else { "variable" };
                format!("{}, in {kind} '{}'", owner.origin, text(&symbol.name))
            }
            None => format!(
                "{}, in section {}+{offset:#x}",
                owner.origin,
                text(&self.inputs.section(section).name)
            ),
        }
    }
}
