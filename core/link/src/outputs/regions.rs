//! Which regions of `MEMORY` and which segment of `PHDRS` each output section is in: those that it names, or else what
//! follows from its neighbours and its attributes.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::Diagnostics;
use embcc_obj::{SectionFlags, SectionKind};

use super::{Output, Outputs};
use crate::script::{ProgramHeader, Word};
use crate::{Link, text};

impl<'link> Outputs<'link> {
    pub(super) fn name_regions(&mut self, link: Link<'_>, diagnostics: &mut Diagnostics) {
        let mut find = |name: &Option<Word>| {
            let Word { text: name, span } = name.as_ref()?;
            let region = link.script.region_named(name);
            if region.is_none() {
                diagnostics.error(*span, format!("there is no memory region '{}'", text(name)));
            }
            region
        };
        for output in self.sections.values_mut() {
            if let Some(description) = output.description {
                (output.region, output.load_region) =
                    (find(&description.region), find(&description.load_region));
            }
        }
    }

    /// A section with neither a region nor an address takes the region that it is stored in, the first whose
    /// attributes suit it, or the last one used. Unless it says, it is stored where the one before it is.
    pub(super) fn infer_regions(&mut self, link: Link<'_>) {
        let mut previous = (None, None);
        for id in self.in_order().collect::<Vec<_>>() {
            let output = &mut self.sections[id];
            let has_address = output.description.is_some_and(|description| description.address.is_some())
                || link.options.section_address(output.name).is_some();
            let has_load_address =
                output.description.is_some_and(|description| description.load_address.is_some());
            if has_address || !output.is_allocated() {
                continue;
            }
            if output.region.is_none() {
                let suiting = link.script.regions.iter().position(|region| suits(&region.attributes, output));
                output.region = output.load_region.or(suiting.filter(|_| output.has_inputs)).or(previous.0);
            }
            if output.load_region.is_none() && !has_load_address && output.region == previous.0 {
                output.load_region = previous.1;
            }
            previous = (output.region, output.load_region);
        }
    }

    /// A section that names no segment goes where the one before it does; those before the first that names one go
    /// with that.
    pub(super) fn name_program_headers(&mut self, link: Link<'_>, diagnostics: &mut Diagnostics) {
        let headers = &link.script.program_headers;
        let named = |output: &Output<'link>| {
            output.description.map(|it| &it.segments).filter(|names| !names.is_empty())
        };
        let order: Vec<_> = self.in_order().collect();
        let mut names = order.iter().find_map(|id| named(&self.sections[*id]));
        for id in order {
            let output = &mut self.sections[id];
            for Word { text: name, span } in named(output).into_iter().flatten() {
                if name != b"NONE" && headers.iter().all(|header| header.name.text != *name) {
                    diagnostics.error(*span, format!("there is no segment '{}' in PHDRS", text(name)));
                }
            }
            names = named(output).or(names);
            let is_named = |header: &ProgramHeader| {
                names.is_none_or(|names| names.iter().any(|name| name.text == header.name.text))
            };
            output.program_header = headers.iter().position(|header| header.is_loaded && is_named(header));
        }
    }
}

/// Whether a region with these letters takes such a section.
fn suits(attributes: &[u8], output: &Output<'_>) -> bool {
    let (mut wanted, mut is_negated) = (false, false);
    for letter in attributes {
        let has = match letter {
            b'r' => !output.flags.contains(SectionFlags::WRITE),
            b'w' => output.flags.contains(SectionFlags::WRITE),
            b'x' => output.flags.contains(SectionFlags::EXECUTE),
            b'a' => true,
            b'i' | b'l' => output.kind != SectionKind::ZEROED,
            _ => {
                is_negated = !is_negated;
                false
            }
        };
        if has && is_negated {
            return false;
        }
        wanted |= has;
    }
    wanted
}
