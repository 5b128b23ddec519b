//! The finished layout as an [`Image`], which a file format's writer takes: sections, segments, the entry
//! point and the symbol table.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::{Diagnostic, Diagnostics, Name, Span, Warning};
use embcc_obj::{
    Binding, Format, FormatError, Image, ImageSection, Place, SectionFlags, SectionId, SectionKind, Segment,
    Symbol, SymbolKind, ThreadLocalTemplate, Visibility, elf,
};
use embcc_targets::ExecutableFormat;

use crate::addresses::Addresses;
use crate::contents::Contents;
use crate::evaluate::Base;
use crate::globals::Entry;
use crate::outputs::{OutputId, Outputs};
use crate::symbols::{Anchor, Definition};
use crate::{Link, Strip, layout_checks, segments};

/// Everything that is known once addresses are.
#[derive(Clone, Copy)]
pub struct Layout<'link> {
    pub link: Link<'link>,
    pub outputs: &'link Outputs<'link>,
    pub contents: &'link Contents<'link>,
    pub addresses: &'link Addresses,
}

/// The number in the image of each output section that is not empty.
pub type ImageSections = SecondaryMap<OutputId, Option<SectionId>>;

impl<'link> Layout<'link> {
    /// The address of a definition and its output section; none if it is undefined or was removed.
    /// `addend` is what [`Definition::selecting_addend`] gives, and is not part of the result.
    #[inline]
    pub fn locate(&self, definition: &Definition, addend: u64) -> Option<(u64, Option<OutputId>)> {
        match definition.anchor {
            Anchor::Undefined => None,
            Anchor::Absolute | Anchor::Capability(_) => Some((definition.value, None)),
            Anchor::Section(section) => {
                let (section, offset) =
                    self.contents.locate(section, definition.value.wrapping_add(addend))?;
                let address = self.addresses.inputs[section]?.wrapping_add(offset).wrapping_sub(addend);
                Some((address, self.outputs.homes[section]))
            }
            Anchor::Computed(name) => self.addresses.symbols[name].map(|value| {
                (value.number, if let Base::Section(output) = value.base { Some(output) } else { None })
            }),
        }
    }

    pub fn image(&self, diagnostics: &mut Diagnostics) -> (Image<'link>, ImageSections) {
        let link = self.link;
        let (mut segments, mut holders) = (Vec::new(), SecondaryMap::new());
        for (segment, members) in segments::group(link, self.outputs, self.addresses) {
            members.into_iter().for_each(|id| holders[id] = Some(segments.len()));
            segments.push(segment);
        }
        layout_checks::check(*self, &segments, diagnostics);
        let (mut sections, mut numbers) = (Vec::new(), ImageSections::new());
        for id in self.outputs.in_order().filter(|id| self.addresses.extent(*id).size != 0) {
            numbers[id] = Some(SectionId::from_u32(sections.len() as u32));
            sections.push(self.section(id, holders[id], &segments));
        }
        let mut image = Image {
            format: Format { flags: link.flags, ..Format::of(link.target) },
            entry: self.entry(&sections, diagnostics),
            page_size: link.target.architecture.page_size,
            thread_local: thread_local_template(&sections),
            sections,
            segments,
            maps_headers: match &link.script.program_headers[..] {
                [] => self.addresses.uses_headers_size,
                stated => stated.iter().any(|header| header.maps_headers),
            },
            executable_stack: link
                .options
                .executable_stack
                .unwrap_or_else(|| self.needs_executable_stack(diagnostics)),
            symbols: Vec::new(),
            is_movable: false,
            views: Vec::new(),
        };
        if link.format == ExecutableFormat::Elf && link.options.strip != Strip::All {
            image.symbols =
                self.symbol_table(&numbers, image.thread_local.map_or(0, |template| template.address));
        }
        (image, numbers)
    }

    fn section(&self, id: OutputId, holder: Option<usize>, segments: &[Segment]) -> ImageSection<'link> {
        let (output, extent) = (&self.outputs.sections[id], self.addresses.extent(id));
        let nearest = segments.partition_point(|segment| segment.address <= extent.address).checked_sub(1);
        let holds = |index: &usize| extent.address - segments[*index].address <= segments[*index].memory_size;
        ImageSection {
            name: output.name,
            kind: output.kind,
            flags: output.flags,
            address: extent.address,
            size: extent.size,
            // A stated address may be less aligned than the section's contents would like.
            align: 1 << (extent.align | extent.address).trailing_zeros(),
            entry_size: output.entry_size,
            link: 0,
            info: 0,
            segment: holder
                .or(nearest
                    .filter(|index| output.is_thread_local() && !output.takes_addresses() && holds(index))),
        }
    }

    fn entry(&self, sections: &[ImageSection<'_>], diagnostics: &mut Diagnostics) -> u64 {
        let address_of = |name| self.locate(self.link.symbols.named(name), 0).map(|(address, _)| address);
        match self.link.symbols.globals.entry {
            Entry::Address(address) => address,
            Entry::Symbol(name) => address_of(name).unwrap_or_else(|| {
                let name = self.link.symbols.globals.names.text(name);
                diagnostics.error(
                    Span::default(),
                    format!("the entry point '{name}' is in a section that was discarded"),
                );
                0
            }),
            Entry::None => 0,
            Entry::SymbolOrFirstCode(name) => {
                let first_code =
                    sections.iter().find(|section| section.flags.contains(SectionFlags::EXECUTE));
                address_of(name).or(first_code.map(|section| section.address)).unwrap_or(0)
            }
        }
    }

    fn needs_executable_stack(&self, diagnostics: &mut Diagnostics) -> bool {
        let asking = self.link.inputs.sections().find(|(_, section)| {
            section.flags.contains(SectionFlags::EXECUTE) && *section.name == *elf::STACK_NOTE
        });
        if let Some((id, _)) = asking {
            let message = format!("{} needs an executable stack", self.link.inputs.owner(id).origin);
            diagnostics.report(Diagnostic::warning(Warning::Linker, Span::default(), message));
        }
        asking.is_some()
    }

    /// The file that `--out-implib` asks for.
    pub fn import_library(&self) -> Result<Vec<u8>, FormatError> {
        let link = self.link;
        let (symbols, format) = (self.symbol_table(&ImageSections::new(), 0), Format::of(link.target));
        let library = link.machine.import_library(&symbols, Format { flags: link.flags, ..format });
        elf::write_object(
            &library.ok_or_else(|| FormatError(format!("{} has no import libraries", link.target.triple)))?,
        )
    }

    /// A definition as a symbol of the image, if it is in the image.
    fn placed_symbol(
        &self,
        (name, definition): (&'link [u8], &Definition),
        (binding, visibility): (Binding, Visibility),
        numbers: &ImageSections,
        thread_local_start: u64,
    ) -> Option<Symbol<'link>> {
        let (address, output) = self.locate(definition, 0)?;
        let Definition { kind, mut size, .. } = *definition;
        // Relaxation may have shortened it.
        if kind == SymbolKind::Function && matches!(definition.anchor, Anchor::Section(_)) {
            size = self.locate(definition, size)?.0.wrapping_add(size).wrapping_sub(address);
        }
        let is_offset = kind == SymbolKind::ThreadLocal && output.is_some();
        let value = if is_offset { address.wrapping_sub(thread_local_start) } else { address };
        let place = output.and_then(|output| numbers[output]).map_or(Place::Absolute, Place::Section);
        Some(Symbol { name: name.into(), binding, kind, visibility, place, value, size })
    }

    pub fn global_symbol(
        &self,
        name: Name,
        numbers: &ImageSections,
        thread_local_start: u64,
    ) -> Option<Symbol<'link>> {
        let symbols = self.link.symbols;
        let named = (symbols.globals.names.bytes(name), symbols.named(name));
        self.placed_symbol(named, self.linkage(name), numbers, thread_local_start)
    }

    /// Each object's local symbols, without the assembler's own labels, and then the global ones.
    fn symbol_table(&self, numbers: &ImageSections, thread_local_start: u64) -> Vec<Symbol<'link>> {
        let is_listed = |symbol: &&Symbol| {
            symbol.binding == Binding::Local
                && symbol.kind != SymbolKind::Section
                && !symbol.name.is_empty()
                && !symbol.name.starts_with(b".L")
        };
        let mut table = Vec::new();
        for owner in self.link.inputs.in_order() {
            for symbol in owner.object.symbols.values().filter(is_listed) {
                let (named, linkage) =
                    ((&*symbol.name, &Definition::of(owner, symbol)), (Binding::Local, symbol.visibility));
                table.extend(self.placed_symbol(named, linkage, numbers, thread_local_start));
            }
        }
        let names = self.link.symbols.names();
        table.extend(names.filter_map(|name| self.global_symbol(name, numbers, thread_local_start)));
        table
    }

    fn linkage(&self, name: Name) -> (Binding, Visibility) {
        let global = &self.link.symbols.globals.by_name[name];
        match global.definer.filter(|_| !global.is_scripted) {
            _ if global.is_hidden => (Binding::Local, Visibility::Hidden),
            Some(definer) => {
                let symbol = &self.link.inputs.objects[definer.object].object.symbols[definer.symbol];
                (symbol.binding, symbol.visibility)
            }
            None => (Binding::Global, Visibility::Default),
        }
    }
}

fn thread_local_template(sections: &[ImageSection<'_>]) -> Option<ThreadLocalTemplate> {
    let flags = SectionFlags::ALLOCATE | SectionFlags::THREAD_LOCAL;
    let parts = || sections.iter().enumerate().filter(|(_, section)| section.flags.contains(flags));
    let (first_section, first) = parts().min_by_key(|(_, section)| section.address)?;
    let mut template =
        ThreadLocalTemplate { first_section, address: first.address, file_size: 0, memory_size: 0, align: 1 };
    for (_, section) in parts() {
        let end = section.address - template.address + section.size;
        if section.kind != SectionKind::ZEROED {
            template.file_size = template.file_size.max(end);
        }
        template.memory_size = template.memory_size.max(end);
        template.align = template.align.max(section.align);
    }
    Some(template)
}
