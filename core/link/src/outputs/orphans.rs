//! Sections that no rule of the script takes. As in GNU ld, each joins the output section of its own name, which is
//! made if need be and put after the usual section of its kind, or else the last.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, SortCompactly, Span, Warning};
use embcc_obj::{Section, SectionFlags, SectionKind};

use super::{Output, OutputId, Outputs, Step};
use crate::contents::Contents;
use crate::inputs::InputSection;
use crate::script::Action;
use crate::{Link, OrphanHandling, text};

/// The kinds that orphans are placed by, in their usual order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Code,
    Constants,
    ThreadData,
    ThreadZeros,
    Data,
    Zeros,
    Unallocated,
}

/// For each [`Class`] that takes memory.
const USUAL_NAMES: [&[u8]; 6] = [b".text", b".rodata", b".tdata", b".tbss", b".data", b".bss"];

impl Output<'_> {
    /// An empty section is judged by its name, since the script still means that kind to go there.
    fn class(&self) -> Option<Class> {
        let is_zeroed = self.kind == SectionKind::ZEROED;
        Some(match self.name {
            _ if self.has_inputs && !self.is_allocated() => Class::Unallocated,
            _ if self.is_thread_local() && is_zeroed => Class::ThreadZeros,
            _ if self.is_thread_local() => Class::ThreadData,
            // It may hold nothing but functions that run from RAM.
            b".data" => Class::Data,
            _ if self.has_inputs && is_zeroed => Class::Zeros,
            _ if self.has_inputs && self.flags.contains(SectionFlags::WRITE) => Class::Data,
            _ if self.flags.contains(SectionFlags::EXECUTE) => Class::Code,
            _ if self.has_inputs => Class::Constants,
            b".text" => Class::Code,
            b".rodata" => Class::Constants,
            b".bss" => Class::Zeros,
            _ => return None,
        })
    }
}

impl<'link> Outputs<'link> {
    pub(super) fn adopt(&mut self, id: InputSection, section: &'link Section<'_>) {
        // Thread-local storage must be contiguous, whatever its sections are called.
        let name: &[u8] = match (section.flags.contains(SectionFlags::THREAD_LOCAL), section.kind) {
            (true, SectionKind::ZEROED) => b".tbss",
            (true, _) => b".tdata",
            (false, _) if *section.name == *b"COMMON" => b".bss",
            (false, _) => &section.name,
        };
        let output = *self.by_name.entry(name).or_insert_with(|| self.sections.push(Output::new(name, None)));
        self.sections[output].orphans.push(id);
    }

    pub(super) fn place_orphans(&mut self, link: Link<'_>) {
        let mut anchors: [Option<(usize, OutputId)>; Class::Unallocated as usize] = Default::default();
        for (index, step) in self.steps.iter().enumerate() {
            if let Step::Output(id) = *step
                && let Some(anchor) =
                    self.sections[id].class().and_then(|class| anchors.get_mut(class as usize))
            {
                *anchor = Some((index, id));
            }
        }
        // The usual section of a kind comes first, whatever it holds: with `*(.text) *(.rodata*)` that may be no code.
        for (index, step) in self.steps.iter().enumerate().rev().filter(|_| !link.script.is_default) {
            if let Step::Output(id) = *step
                && let Some(class) = USUAL_NAMES.iter().position(|name| *name == self.sections[id].name)
            {
                anchors[class] = Some((index, id));
            }
        }
        let is_output = |step: &Step<'_>| matches!(step, Step::Output(_));
        // Symbols that follow a section belong to it, until the location moves on.
        let ends_section =
            |step: &Step<'_>| is_output(step) || matches!(step, Step::Action(Action::MoveLocation(_)));
        let find_from = |start: usize, found: &dyn Fn(&Step<'_>) -> bool| {
            self.steps[start..].iter().position(found).map_or(self.steps.len(), |distance| start + distance)
        };
        let mut orphans: Vec<(usize, Class, OutputId)> = Vec::new();
        for id in self.sections.keys() {
            let output = &self.sections[id];
            let (None, Some(class)) = (output.description, output.class()) else { continue };
            let position =
                match anchors.get(..=class as usize).map(|anchors| anchors.iter().rev().flatten().next()) {
                    // It stands apart, and moves nothing.
                    _ if link.options.section_address(output.name).is_some() => self.steps.len(),
                    Some(Some(&(index, anchor))) => {
                        let regions = (self.sections[anchor].region, self.sections[anchor].load_region);
                        (self.sections[id].region, self.sections[id].load_region) = regions;
                        find_from(index + 1, &ends_section)
                    }
                    Some(None) => find_from(0, &is_output),
                    None => self.steps.len(),
                };
            orphans.push((position, class, id));
        }
        orphans.sort_compactly();
        let mut orphans = orphans.into_iter().peekable();
        for (index, step) in core::mem::take(&mut self.steps).into_iter().map(Some).chain([None]).enumerate()
        {
            while let Some((.., id)) = orphans.next_if(|(position, ..)| *position == index) {
                self.steps.push(Step::Output(id));
            }
            self.steps.extend(step);
        }
    }

    pub(super) fn report_orphans(
        &self,
        link: Link<'_>,
        contents: &Contents<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        let orphans = self.sections.values().flat_map(|output| output.orphans.iter().copied());
        for orphan in orphans.filter(|_| link.options.orphans != OrphanHandling::Place) {
            let (section, origin) = (contents.section(orphan), &link.inputs.owner(orphan).origin);
            if section.size() != 0 && section.flags.contains(SectionFlags::ALLOCATE) {
                let message = format!(
                    "the script does not place section {} of {origin}",
                    text(&link.inputs.section(orphan).name)
                );
                diagnostics.report(match link.options.orphans {
                    OrphanHandling::Error => Diagnostic::error(Span::default(), message),
                    _ => Diagnostic::warning(Warning::Linker, Span::default(), message),
                });
            }
        }
    }
}
