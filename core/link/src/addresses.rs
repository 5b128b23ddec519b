//! The address of everything, found by walking the script with a location counter.
//!
//! An expression may use a value that comes later, such as the size of a section not yet placed. It then
//! reads what the previous pass found, and passes repeat until two agree. Only the last pass's errors count.
//! The default layout looks ahead for nothing, and takes one pass.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::SecondaryMap;
use embcc_base::{Diagnostic, Diagnostics, Name, Reported, Span};
use embcc_obj::{Format, SectionFlags, SectionKind, elf};
use embcc_targets::ExecutableFormat;

use crate::contents::Contents;
use crate::evaluate::{Base, Value};
use crate::inputs::InputSection;
use crate::outputs::{Output, OutputId, Outputs, Step};
use crate::script::{Action, Command, Expression, Fill, OutputKind};
use crate::{Link, align_up, checked, segments, text};

const PASS_LIMIT: u32 = 16;

/// Where an output section is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    pub address: u64,
    pub load_address: u64,
    pub size: u64,
    pub align: u64,
}

impl Extent {
    pub fn end(self) -> u64 {
        self.address.saturating_add(self.size)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RegionUse {
    pub origin: u64,
    pub length: u64,
    /// The first free address.
    pub next: u64,
}

/// Bytes that the script puts in an output section: a pattern, repeated over some addresses.
#[derive(Clone, PartialEq, Eq)]
pub struct Filling {
    pub output: OutputId,
    pub addresses: Range<u64>,
    pub pattern: Pattern,
}

type Pattern = smallvec::SmallVec<[u8; 8]>;

#[derive(Default, PartialEq)]
pub struct Addresses {
    pub outputs: SecondaryMap<OutputId, Option<Extent>>,
    pub inputs: SecondaryMap<InputSection, Option<u64>>,
    /// The symbols that the script assigns, and the bounds of sections.
    pub symbols: SecondaryMap<Name, Option<Value>>,
    pub regions: Vec<RegionUse>,
    pub fillings: Vec<Filling>,
    /// Whether the script left room for the file's headers.
    pub uses_headers_size: bool,
}

impl Addresses {
    pub fn extent(&self, output: OutputId) -> Extent {
        self.outputs[output].unwrap_or_default()
    }
}

/// One walk over the script.
pub struct Pass<'pass> {
    pub link: Link<'pass>,
    pub outputs: &'pass Outputs<'pass>,
    pub contents: &'pass Contents<'pass>,
    pub previous: Option<&'pass Addresses>,
    pub found: Addresses,
    pub headers_size: u64,
    pub location: u64,
    /// The section being filled, or else the last that took addresses.
    pub section: Option<OutputId>,
    pub is_inside_section: bool,
    pub has_looked_ahead: bool,
    /// For no region and then for each, how far the last section there is stored from where it runs.
    load_distances: Vec<u64>,
    /// If the last section was in an overlay, its index among those.
    overlay_slot: Option<usize>,
    errors: Vec<Diagnostic>,
}

pub fn assign(
    link: Link<'_>,
    outputs: &Outputs<'_>,
    contents: &Contents<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Addresses, Reported> {
    let (addresses, errors) = settle(link, outputs, contents);
    checked(diagnostics, |diagnostics| errors.into_iter().for_each(|error| _ = diagnostics.report(error)))?;
    Ok(addresses)
}

/// The addresses, with the errors that count if they turn out to be the final ones.
pub fn settle(
    link: Link<'_>,
    outputs: &Outputs<'_>,
    contents: &Contents<'_>,
) -> (Addresses, Vec<Diagnostic>) {
    let has_thread_locals = outputs.sections.values().any(Output::is_thread_local);
    let notes = outputs.sections.values().filter(|output| output.kind == embcc_obj::SectionKind::NOTE);
    let views = if link.surroundings.is_some() { crate::dynamic::MOST_VIEWS + notes.count() } else { 0 };
    let size_of_headers = |segments: usize| match link.format {
        ExecutableFormat::Elf => {
            elf::headers_size(Format::of(link.target), segments + views, has_thread_locals)
        }
        ExecutableFormat::Embx => 0,
    };
    // Two segments is the usual count. The room only ever grows, so that it cannot oscillate.
    let (mut previous, mut headers_size) = (None, size_of_headers(2));
    for _ in 0..PASS_LIMIT {
        let mut pass = Pass {
            link,
            outputs,
            contents,
            previous: previous.as_ref(),
            found: Addresses::default(),
            headers_size,
            location: 0,
            section: None,
            is_inside_section: false,
            has_looked_ahead: false,
            load_distances: alloc::vec![link.options.load_offset.unwrap_or(0).wrapping_neg(); link.script.regions.len() + 1],
            overlay_slot: None,
            errors: Vec::new(),
        };
        pass.walk();
        let Pass { found, has_looked_ahead, errors, .. } = pass;
        let needed = size_of_headers(segments::group(link, outputs, &found).len());
        if found.uses_headers_size && needed > headers_size {
            headers_size = needed;
        } else if !has_looked_ahead || previous.as_ref() == Some(&found) {
            return (found, errors);
        }
        previous = Some(found);
    }
    let message =
        format!("the script's addresses depend on themselves, and do not settle in {PASS_LIMIT} passes");
    (previous.unwrap_or_default(), alloc::vec![Diagnostic::error(Span::default(), message)])
}

impl Pass<'_> {
    fn walk(&mut self) {
        self.found.inputs.resize(self.link.inputs.section_count());
        for region in &self.link.script.regions {
            let (origin, length) = (self.number(&region.origin), self.number(&region.length));
            self.found.regions.push(RegionUse { origin, length, next: origin });
        }
        for step in &self.outputs.steps {
            match *step {
                Step::Action(action) => self.act(action),
                Step::Output(output) => self.place(output),
            }
        }
        for bound in &self.link.symbols.bounds {
            if let Some(&output) = self.outputs.by_name.get(&*bound.section) {
                let extent = self.found.extent(output);
                let number = if bound.is_end { extent.end() } else { extent.address };
                self.found.symbols[bound.symbol] = Some(Value { number, base: Base::Section(output) });
            }
        }
    }

    fn value(&mut self, expression: &Expression) -> Option<Value> {
        self.evaluate(expression).map_err(|error| self.errors.push(error)).ok()
    }

    fn number(&mut self, expression: &Expression) -> u64 {
        self.value(expression).map_or(0, |value| value.number)
    }

    fn alignment(&mut self, expression: &Expression) -> u64 {
        let align = self.number(expression).max(1);
        if !align.is_power_of_two() {
            self.errors.push(Diagnostic::error(
                expression.span,
                format!("the alignment {align} is not a power of two"),
            ));
        }
        1 << align.ilog2()
    }

    /// Inside a section, a plain number that is assigned counts from the section's start.
    fn assigned_value(&mut self, expression: &Expression) -> Option<Value> {
        let value = self.value(expression)?;
        Some(match self.section {
            Some(section) if self.is_inside_section && value.base == Base::Number => Value {
                number: self.found.extent(section).address.wrapping_add(value.number),
                base: Base::Section(section),
            },
            _ => value,
        })
    }

    fn act(&mut self, action: &Action) {
        match action {
            Action::Assert(expression) => _ = self.value(expression),
            Action::Assign(assignment) => {
                let global = &self.link.symbols.globals.by_name[assignment.symbol];
                let is_open = global.is_scripted
                    && global.definer.is_none()
                    && self.found.symbols[assignment.symbol].is_none();
                if !assignment.is_provided || is_open {
                    let value = self.assigned_value(&assignment.value);
                    self.found.symbols[assignment.symbol] =
                        value.or(Some(Value { number: 0, base: Base::Absolute }));
                }
            }
            Action::MoveLocation(expression) => match self.assigned_value(expression) {
                Some(Value { number, .. }) if self.is_inside_section && number < self.location => {
                    let message =
                        format!("the location cannot move back from {:#x} to {number:#x}", self.location);
                    self.errors.push(Diagnostic::error(expression.span, message));
                }
                value => self.location = value.map_or(self.location, |value| value.number),
            },
        }
    }

    fn place(&mut self, id: OutputId) {
        let output = &self.outputs.sections[id];
        let description = output.description;
        let (outer_location, outer_section) = (self.location, self.section);
        let stated_align =
            description.and_then(|it| it.align.as_ref()).map_or(1, |align| self.alignment(align));
        let input_align =
            description.and_then(|it| it.input_align.as_ref()).map(|align| self.alignment(align));
        let align = stated_align.max(input_align.unwrap_or(output.align));

        if let Some(region) = output.region {
            self.location = self.found.regions[region].next;
        }
        let unaligned = self.location;
        let stated_address = self.stated_address(output);
        let address = match stated_address {
            Some(address) => align_up(address, stated_align),
            // Vendors mark out the heap and the stack with `(COPY)` sections, for their symbols' sake.
            None if output.is_allocated()
                || description.is_some_and(|it| it.kind == Some(OutputKind::NotAllocated)) =>
            {
                align_up(unaligned, align)
            }
            None => 0,
        };
        let distance_slot = output.region.map_or(0, |region| region + 1);
        let stated_load_address = description.and_then(|it| it.load_address.as_ref());
        self.found.outputs[id] = Some(Extent { address, load_address: address, size: 0, align });
        let load_address = match (stated_load_address, output.load_region) {
            (Some(expression), _) => self.number(expression),
            (None, Some(region)) if output.region != Some(region) => {
                let next = self.found.regions[region].next;
                // The built-in start-up code copies orphans together with the data that they follow.
                if description.map_or(self.link.script.is_default, |it| it.aligns_load_address) {
                    next.wrapping_add(address.wrapping_sub(unaligned))
                } else {
                    align_up(next, stated_align)
                }
            }
            (None, None) if stated_address.is_none() && output.is_allocated() => {
                // An overlay's members are stored end to end, which leaves the distance unaligned.
                let align = if self.overlay_slot == Some(distance_slot) { align } else { 1 };
                align_up(address.wrapping_add(self.load_distances[distance_slot]), align)
            }
            _ => address,
        };
        self.found.outputs[id] = Some(Extent { address, load_address, size: 0, align });

        (self.location, self.section, self.is_inside_section) = (address, Some(id), true);
        self.fill(id, input_align);
        self.is_inside_section = false;
        let size = self.location - address;
        self.found.outputs[id] = Some(Extent { address, load_address, size, align });

        // A section with nothing in it leaves no trace but that of its commands. The built-in scripts mark places with
        // some, and others count on `.data`, which GNU as gives to every object.
        let has_commands = output.commands().iter().any(|command| !matches!(command, Command::Inputs(_)));
        let is_counted_on = self.link.script.is_default || output.name == b".data";
        let is_present =
            output.has_inputs || size > 0 || is_counted_on && (has_commands || stated_load_address.is_some());
        if !output.takes_addresses() || !(is_present || has_commands) {
            (self.location, self.section) = (outer_location, outer_section);
            return;
        }
        if is_present {
            self.load_distances[distance_slot] = load_address.wrapping_sub(address);
        }
        self.overlay_slot = description.and_then(|it| it.overlay).map(|_| distance_slot);
        if let Some(region) = output.region {
            self.occupy(region, output, address, size);
        }
        if let Some(region) = output.load_region.filter(|region| output.region != Some(*region))
            && output.kind != SectionKind::ZEROED
        {
            self.occupy(region, output, load_address, size);
        }
    }

    fn stated_address(&mut self, output: &Output<'_>) -> Option<u64> {
        let from_command_line = match output.name {
            b".text" if !self.link.script.is_default => self.link.options.text_address,
            b".data" if !self.link.script.is_default => self.link.options.data_address,
            name => self.link.options.section_address(name),
        };
        from_command_line.or_else(|| Some(self.number(output.description?.address.as_ref()?)))
    }

    fn occupy(&mut self, region: usize, output: &Output<'_>, address: u64, size: u64) {
        let usage = &mut self.found.regions[region];
        if address < usage.origin {
            let (section, region) = (text(output.name), text(&self.link.script.regions[region].name.text));
            let message = format!("section {section} starts at {address:#x}, below its region '{region}'");
            self.errors.push(Diagnostic::error(
                output.description.map_or_else(Span::default, |it| it.name.span),
                message,
            ));
        }
        usage.next = usage.next.max(address.saturating_add(size));
    }

    fn fill(&mut self, id: OutputId, input_align: Option<u64>) {
        let outputs = self.outputs;
        let output = &outputs.sections[id];
        let mut padding = match output.description.and_then(|description| description.fill.as_ref()) {
            Some(fill) => self.pattern(fill),
            None if output.flags.contains(SectionFlags::EXECUTE) => self.link.machine.code_padding().into(),
            None => Pattern::new(),
        };
        for command in output.commands() {
            let start = self.location;
            match command {
                Command::Inputs(rule) => self.place_inputs(id, &outputs.taken[*rule], input_align, &padding),
                Command::Fill(fill) => padding = self.pattern(fill),
                Command::Action(action) => {
                    self.act(action);
                    self.fill_from(start, id, &padding);
                }
                Command::Data(size, value) => {
                    let mut bytes = Pattern::from_elem(0, usize::from(*size));
                    self.link.target.data_model.byte_order.write(&mut bytes, self.number(value).into());
                    self.location = start.saturating_add(u64::from(*size));
                    self.fill_from(start, id, &bytes);
                }
            }
        }
        self.place_inputs(id, &output.orphans, input_align, &padding);
    }

    fn place_inputs(
        &mut self,
        output: OutputId,
        inputs: &[InputSection],
        align: Option<u64>,
        padding: &Pattern,
    ) {
        for &input in inputs {
            let (section, start) = (self.contents.section(input), self.location);
            self.location = align_up(start, align.unwrap_or(section.align));
            self.fill_from(start, output, padding);
            self.found.inputs[input] = Some(self.location);
            self.location = self.location.saturating_add(section.size());
        }
    }

    fn pattern(&mut self, fill: &Fill) -> Pattern {
        self.number(&fill.value).to_be_bytes()[8 - usize::from(fill.size)..].into()
    }

    fn fill_from(&mut self, start: u64, output: OutputId, pattern: &Pattern) {
        if start != self.location && !pattern.is_empty() {
            self.found.fillings.push(Filling {
                output,
                addresses: start..self.location,
                pattern: pattern.clone(),
            });
        }
    }
}
