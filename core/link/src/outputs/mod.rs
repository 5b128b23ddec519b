//! The output sections, in order, each with the list of what goes in it.
//!
//! The script's sections are filled by its rules, in the [`order`] that those ask for, and take their attributes from
//! what they then hold. What no rule takes are [`orphans`]. Last, each section is given its [`regions`].

mod order;
mod orphans;
mod regions;

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_base::{Diagnostics, HashMap, Reported, Span};
use embcc_obj::{SectionFlags, SectionKind};

use crate::contents::Contents;
use crate::inputs::InputSection;
use crate::live::Live;
use crate::matching::{Fate, Matching};
use crate::script::{Action, Command, OutputDescription, OutputKind, RuleId, Statement};
use crate::{Link, checked, text};

embcc_base::define_id! {
    /// An output section.
    pub struct OutputId, "output"
}

pub struct Output<'link> {
    pub name: &'link [u8],
    /// None for a section of orphans.
    pub description: Option<&'link OutputDescription>,
    /// What goes after the description's commands.
    pub orphans: Vec<InputSection>,
    pub has_inputs: bool,
    pub kind: SectionKind,
    pub flags: SectionFlags,
    /// The greatest alignment of its inputs.
    pub align: u64,
    pub entry_size: u64,
    /// Indices of the script's regions.
    pub region: Option<usize>,
    pub load_region: Option<usize>,
    /// The index of the script's program header that loads it.
    pub program_header: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Step<'link> {
    Action(&'link Action),
    Output(OutputId),
}

#[derive(Default)]
pub struct Outputs<'link> {
    pub sections: PrimaryMap<OutputId, Output<'link>>,
    pub steps: Vec<Step<'link>>,
    /// The sections that each rule takes, in order.
    pub taken: SecondaryMap<RuleId, Vec<InputSection>>,
    /// The output section of each live input section.
    pub homes: SecondaryMap<InputSection, Option<OutputId>>,
    pub by_name: HashMap<&'link [u8], OutputId>,
}

impl<'link> Output<'link> {
    fn new(name: &'link [u8], description: Option<&'link OutputDescription>) -> Self {
        Self {
            name,
            description,
            orphans: Vec::new(),
            has_inputs: false,
            kind: SectionKind::ZEROED,
            flags: SectionFlags::empty(),
            align: 1,
            entry_size: 0,
            region: None,
            load_region: None,
            program_header: None,
        }
    }

    pub fn commands(&self) -> &'link [Command] {
        self.description.map_or(&[], |description| &description.commands)
    }

    pub fn is_allocated(&self) -> bool {
        self.flags.contains(SectionFlags::ALLOCATE)
    }

    pub fn is_thread_local(&self) -> bool {
        self.flags.contains(SectionFlags::ALLOCATE | SectionFlags::THREAD_LOCAL)
    }

    /// Zeroed thread-local storage exists only in each thread's copy, so what follows may take its addresses.
    pub fn takes_addresses(&self) -> bool {
        self.is_allocated() && !(self.is_thread_local() && self.kind == SectionKind::ZEROED)
    }
}

pub fn arrange<'link>(
    link: Link<'link>,
    matching: &Matching,
    live: &Live,
    contents: &Contents<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Outputs<'link>, Reported> {
    let mut outputs = Outputs::default();
    for statement in &link.script.statements {
        outputs.steps.push(match statement {
            Statement::Action(action) => Step::Action(action),
            Statement::Output(description) => {
                let id = outputs.sections.push(Output::new(&description.name.text, Some(description)));
                outputs.by_name.entry(&description.name.text).or_insert(id);
                Step::Output(id)
            }
        });
    }
    for (id, section) in link.inputs.sections().filter(|(id, _)| live.contains(*id)) {
        match matching[id] {
            Fate::Rule(rule) => outputs.taken[rule].push(id),
            _ => outputs.adopt(id, section),
        }
    }
    for (rule, sections) in outputs.taken.iter_mut() {
        order::sort(link.inputs, &link.script.rules[rule].order, sections);
    }
    checked(diagnostics, |diagnostics| {
        outputs.homes.resize(link.inputs.section_count());
        outputs.sections.keys().for_each(|id| outputs.take_attributes(id, contents, diagnostics));
        outputs.name_regions(link, diagnostics);
        outputs.place_orphans(link);
        outputs.infer_regions(link);
        outputs.name_program_headers(link, diagnostics);
        outputs.report_orphans(link, contents, diagnostics);
        outputs.report_lost_values(link, contents, diagnostics);
        outputs.align_thread_locals();
        outputs
    })
}

impl<'link> Outputs<'link> {
    /// The input sections of an output section, in order.
    pub fn inputs(&self, id: OutputId) -> impl Iterator<Item = InputSection> {
        let output = &self.sections[id];
        let ruled = output.commands().iter().flat_map(|command| match command {
            Command::Inputs(rule) => &self.taken[*rule][..],
            _ => &[],
        });
        ruled.chain(&output.orphans).copied()
    }

    pub fn in_order(&self) -> impl Iterator<Item = OutputId> {
        self.steps.iter().filter_map(|step| if let Step::Output(id) = step { Some(*id) } else { None })
    }

    fn take_attributes(&mut self, id: OutputId, contents: &Contents<'_>, diagnostics: &mut Diagnostics) {
        let any =
            SectionFlags::ALLOCATE | SectionFlags::WRITE | SectionFlags::EXECUTE | SectionFlags::THREAD_LOCAL;
        let every = SectionFlags::MERGE | SectionFlags::STRINGS;
        let inputs: Vec<InputSection> = self.inputs(id).collect();
        let output = &mut self.sections[id];
        let mut has_shared_data = false;
        for input in inputs {
            self.homes[input] = Some(id);
            let section = contents.section(input);
            if !core::mem::replace(&mut output.has_inputs, true) {
                (output.kind, output.flags, output.entry_size) =
                    (section.kind, section.flags & every, section.entry_size);
            }
            if section.kind != output.kind {
                output.kind = SectionKind::DATA;
            }
            if section.entry_size != output.entry_size {
                (output.entry_size, output.flags) = (0, output.flags - every);
            }
            output.flags = (output.flags - (every - section.flags)) | (section.flags & any);
            output.align = output.align.max(section.align);
            has_shared_data |= section.size() != 0 && !section.flags.contains(SectionFlags::THREAD_LOCAL);
        }
        if output.is_thread_local() && has_shared_data {
            let message = format!("section {} mixes thread-local and ordinary data", text(output.name));
            diagnostics.error(
                output.description.map_or_else(Span::default, |description| description.name.span),
                message,
            );
        }
        let has_data = output.commands().iter().any(|command| matches!(command, Command::Data(..)));
        if has_data && output.kind == SectionKind::ZEROED {
            output.kind = SectionKind::DATA;
        }
        if !output.has_inputs {
            output.flags =
                if has_data { SectionFlags::ALLOCATE } else { SectionFlags::ALLOCATE | SectionFlags::WRITE };
        }
        match output.description.and_then(|description| description.kind) {
            Some(OutputKind::NotLoaded) => output.kind = SectionKind::ZEROED,
            Some(OutputKind::ReadOnly) => output.flags -= SectionFlags::WRITE,
            Some(OutputKind::NotAllocated) => output.flags -= SectionFlags::ALLOCATE,
            None => {}
        }
    }

    /// A script of the user's may mean to drop them; a built-in one is not what the user asked for.
    fn report_lost_values(&self, link: Link<'_>, contents: &Contents<'_>, diagnostics: &mut Diagnostics) {
        let is_zeroed =
            |id: &OutputId| link.script.is_default && self.sections[*id].kind == SectionKind::ZEROED;
        for input in self.sections.keys().filter(is_zeroed).flat_map(|id| self.inputs(id)) {
            let (section, origin) = (contents.section(input), &link.inputs.owner(input).origin);
            if !section.relocations.is_empty() || section.data.iter().any(|byte| *byte != 0) {
                let name = text(&section.name);
                let message =
                    format!("{origin}: section {name} is never loaded, so its initial values would be lost");
                diagnostics.error(Span::default(), message);
            }
        }
    }

    /// Offsets in a thread's block are those in the template, so the template starts as aligned as the block.
    fn align_thread_locals(&mut self) {
        let sections: Vec<_> = self.in_order().filter(|id| self.sections[*id].is_thread_local()).collect();
        if let Some(align) = sections.iter().map(|id| self.sections[*id].align).max() {
            self.sections[sections[0]].align = align;
        }
    }
}
