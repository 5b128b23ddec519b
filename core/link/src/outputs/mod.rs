//! The output sections, in order, each with the list of what goes in it.
//!
//! The script's sections are filled by its rules. A section that no rule takes is an orphan: it joins the
//! output section of its own name, which is made if need be and put after the last section of its kind, as
//! GNU ld does.

use alloc::format;
use alloc::vec::Vec;
use core::cmp::Ordering;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_base::{Diagnostic, Diagnostics, HashMap, Reported, SortCompactly, Span, Warning};
use embcc_obj::{SectionFlags, SectionKind};

use crate::contents::Contents;
use crate::inputs::{InputSection, Inputs};
use crate::live::Live;
use crate::matching::{Fate, Matching};
use crate::script::{
    Action, Command, OutputDescription, OutputKind, ProgramHeader, RuleId, SortKey, Statement, Word,
};
use crate::{Link, OrphanHandling, checked, text};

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
        if let Fate::Rule(rule) = matching[id] {
            outputs.taken[rule].push(id);
            continue;
        }
        // Thread-local storage must be contiguous, whatever its sections are called.
        let name: &[u8] = match (section.flags.contains(SectionFlags::THREAD_LOCAL), section.kind) {
            (true, SectionKind::ZEROED) => b".tbss",
            (true, _) => b".tdata",
            (false, _) if *section.name == *b"COMMON" => b".bss",
            (false, _) => &section.name,
        };
        let output =
            *outputs.by_name.entry(name).or_insert_with(|| outputs.sections.push(Output::new(name, None)));
        outputs.sections[output].orphans.push(id);
    }
    for (rule, sections) in outputs.taken.iter_mut() {
        let keys = &link.script.rules[rule].order;
        if !keys.is_empty() {
            sections.sort_compactly_by(|left, right| {
                keys.iter().fold(Ordering::Equal, |order, key| {
                    order.then_with(|| compare(link.inputs, *key, *left, *right))
                })
            });
        }
    }
    checked(diagnostics, |diagnostics| {
        outputs.homes.resize(link.inputs.section_count());
        outputs.sections.keys().for_each(|id| outputs.take_attributes(id, contents, diagnostics));
        outputs.name_regions(link, diagnostics);
        outputs.place_orphans();
        outputs.infer_regions(link);
        outputs.name_program_headers(link, diagnostics);
        outputs.report_orphans(link, contents, diagnostics);
        outputs.report_lost_values(link, contents, diagnostics);
        outputs.align_thread_locals();
        outputs
    })
}

fn compare(inputs: &Inputs<'_>, key: SortKey, left: InputSection, right: InputSection) -> Ordering {
    let file = |section| {
        let origin = &inputs.owner(section).origin;
        (&origin.path, origin.member)
    };
    let (left_section, right_section) = (inputs.section(left), inputs.section(right));
    match key {
        SortKey::FileName => file(left).cmp(&file(right)),
        SortKey::Name => left_section.name.cmp(&right_section.name),
        SortKey::Alignment => right_section.align.cmp(&left_section.align),
        SortKey::InitPriority => init_priority(&left_section.name).cmp(&init_priority(&right_section.name)),
    }
}

/// The number that ends a name. `.ctors` and `.dtors` run backwards, so their numbers count down.
fn init_priority(name: &[u8]) -> u32 {
    const LOWEST: u32 = 65535;
    let suffix = name.rsplit(|byte| *byte == b'.').next().and_then(|digits| str::from_utf8(digits).ok());
    match suffix.and_then(|digits| digits.parse::<u32>().ok()) {
        Some(number) if name.starts_with(b".ctors") || name.starts_with(b".dtors") => {
            LOWEST.saturating_sub(number)
        }
        Some(number) => number,
        None => LOWEST + 1,
    }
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

    fn name_regions(&mut self, link: Link<'_>, diagnostics: &mut Diagnostics) {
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

    fn place_orphans(&mut self) {
        let mut anchors: [Option<(usize, OutputId)>; Class::Unallocated as usize] = Default::default();
        for (index, step) in self.steps.iter().enumerate() {
            if let Step::Output(id) = *step
                && let Some(anchor) =
                    self.sections[id].class().and_then(|class| anchors.get_mut(class as usize))
            {
                *anchor = Some((index, id));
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

    /// A section with neither a region nor an address takes the region that it is stored in, the first whose
    /// attributes suit it, or the last one used. Unless it says, it is stored where the one before it is.
    fn infer_regions(&mut self, link: Link<'_>) {
        let mut previous = (None, None);
        for id in self.in_order().collect::<Vec<_>>() {
            let output = &mut self.sections[id];
            let has_address = output.description.is_some_and(|description| description.address.is_some());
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
    fn name_program_headers(&mut self, link: Link<'_>, diagnostics: &mut Diagnostics) {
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

    fn report_orphans(&self, link: Link<'_>, contents: &Contents<'_>, diagnostics: &mut Diagnostics) {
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
