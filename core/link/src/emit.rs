//! The output file: a format's writer makes its skeleton, and each input section is copied to its place
//! there and relocated.
//!
//! The file is cut into one slice for each input section, so threads share nothing that they write. Errors
//! are gathered in file order, whichever thread met them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, Host, Reported, SortCompactly, Span, Warning, parallel_map};
use embcc_obj::embx::{self, Capabilities};
use embcc_obj::{
    FormatError, Image, Relocation, SectionFlags, Skeleton, SymbolKind, ThreadLocalTemplate, elf,
};
use embcc_targets::ExecutableFormat;

use crate::dynamic::{self, Placed, Route};
use crate::image::{ImageSections, Layout};
use crate::inputs::{InputSection, PlaceNames};
use crate::outputs::OutputId;
use crate::resolve::PARALLEL_THRESHOLD;
use crate::scan::{Needs, planned};
use crate::symbols::{Anchor, Definition};
use crate::{GotEntryKind, Loading, RelocationError, ThreadOffsets, Values, checked, text};

/// About how many bytes a thread takes at a time.
const BATCH_SIZE: usize = 128 << 10;
/// How many relocations that fail are described.
const LISTED_FAILURES: usize = 20;

type Batch<'file> = Vec<(InputSection, &'file mut [u8])>;

struct Failure {
    section: InputSection,
    relocation: Relocation,
    /// None if the symbol has no address.
    error: Option<RelocationError>,
}

struct Relocator<'link> {
    layout: Layout<'link>,
    needs: &'link Needs,
    thread_local: Option<ThreadLocalTemplate>,
    placed: Option<Placed<'link>>,
    /// The sections that the linker has made for a loader.
    made: Vec<(InputSection, Vec<u8>)>,
    got: u64,
    address_size: u64,
}

pub fn emit(
    layout: Layout<'_>,
    (needs, plan): (&Needs, &dynamic::Plan),
    description: &[u8],
    host: &dyn Host,
    threads: usize,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Reported> {
    let link = layout.link;
    let (mut image, numbers) = checked(diagnostics, |diagnostics| layout.image(diagnostics))?;
    let is_described = crate::describe::make_room(link, &mut image, description);
    let placed = plan.placed(layout);
    placed.inspect(|placed| placed.complete(&mut image, &numbers));
    let skeleton = skeleton(layout, &image, needs, diagnostics);
    let Skeleton { mut bytes, contents } =
        skeleton.map_err(|error| diagnostics.error(Span::default(), error.0))?;
    if let Some(place) = contents.last().filter(|_| is_described) {
        bytes[place.clone()].copy_from_slice(description);
    }
    let file_offset = |output: OutputId, address: u64| {
        let place = Some(&contents[numbers[output]?.as_u32() as usize]).filter(|place| !place.is_empty())?;
        Some(place.start + (address - layout.addresses.extent(output).address) as usize)
    };
    for filling in &layout.addresses.fillings {
        if let Some(start) = file_offset(filling.output, filling.addresses.start) {
            let place = &mut bytes[start..][..(filling.addresses.end - filling.addresses.start) as usize];
            place.iter_mut().zip(filling.pattern.iter().cycle()).for_each(|(byte, filler)| *byte = *filler);
        }
    }

    let got = layout.addresses.inputs[link.symbols.globals.got].unwrap_or(0);
    let address_size = image.format.address_size();
    let made = placed.map(|placed| placed.contents(&image, &numbers)).unwrap_or_default();
    let relocator =
        Relocator { layout, needs, placed, made, thread_local: image.thread_local, got, address_size };
    let threads = if bytes.len() < PARALLEL_THRESHOLD { 1 } else { threads };
    let batches = cut_into_batches(layout, &numbers, &file_offset, &mut bytes);
    let failures = parallel_map(host, threads, batches, || (), |(), batch| relocator.fill(batch));
    checked(diagnostics, |diagnostics| report(layout, failures.into_iter().flatten(), diagnostics))?;

    if let Some(end) = crate::build_id::place(layout).and_then(|(output, end)| file_offset(output, end)) {
        crate::build_id::seal(&mut bytes, end);
    }
    if link.format == ExecutableFormat::Embx {
        embx::seal(&mut bytes);
        let refused = |refusal| format!("the layout does not make a valid EMBX image: {refusal}");
        embx::check_layout(&bytes).map_err(|refusal| diagnostics.error(Span::default(), refused(refusal)))?;
    }
    Ok(bytes)
}

fn skeleton(
    layout: Layout<'_>,
    image: &Image<'_>,
    needs: &Needs,
    diagnostics: &mut Diagnostics,
) -> Result<Skeleton, FormatError> {
    let link = layout.link;
    match (link.format, link.target.architecture.embx_machine, link.options.capabilities) {
        (ExecutableFormat::Elf, _, None) => elf::executable_skeleton(image),
        (ExecutableFormat::Elf, _, Some(_)) => Err(
            "only an EMBX image can declare capabilities; choose an '-emblink' target, or give embld --embx"
                .into(),
        ),
        (ExecutableFormat::Embx, None, _) => {
            Err(FormatError(format!("{} has no EMBX format", link.target.triple)))
        }
        (ExecutableFormat::Embx, Some(machine), stated) => {
            if image
                .segments
                .iter()
                .any(|segment| segment.address != segment.load_address && segment.file_size != 0)
            {
                return Err("an EMBX image cannot store a section away from where it runs".into());
            }
            let declared = stated.unwrap_or(needs.capabilities);
            for name in Capabilities(needs.capabilities.0 & !declared.0).names() {
                let message = format!("the program uses the capability '{name}', which no --cap declares");
                diagnostics.report(Diagnostic::warning(Warning::Linker, Span::default(), message));
            }
            embx::skeleton(image, machine, declared)
        }
    }
}

fn cut_into_batches<'file>(
    layout: Layout<'_>,
    numbers: &ImageSections,
    file_offset: &impl Fn(OutputId, u64) -> Option<usize>,
    mut rest: &'file mut [u8],
) -> Vec<Batch<'file>> {
    let stored =
        numbers.keys().filter_map(|id| Some((file_offset(id, layout.addresses.extent(id).address)?, id)));
    let mut stored: Vec<(usize, OutputId)> = stored.collect();
    stored.sort_compactly();
    let (mut batches, mut batch) = (Vec::new(), Batch::new());
    let (mut position, mut batch_start) = (0, 0);
    for (_, output) in stored {
        for input in layout.outputs.inputs(output) {
            let Some(start) = layout.addresses.inputs[input].and_then(|address| file_offset(output, address))
            else {
                continue;
            };
            let size = layout.contents.section(input).data.len();
            let (place, after) = core::mem::take(&mut rest)[start - position..].split_at_mut(size);
            (rest, position) = (after, start + size);
            batch.push((input, place));
            if position - batch_start >= BATCH_SIZE {
                batches.push(core::mem::take(&mut batch));
                batch_start = position;
            }
        }
    }
    batches.push(batch);
    batches
}

impl Relocator<'_> {
    fn fill(&self, batch: Batch<'_>) -> Vec<Failure> {
        let mut failures = Vec::new();
        for (id, place) in batch {
            if id == self.layout.link.symbols.globals.got {
                self.fill_got(place);
            } else if let Some((_, bytes)) = self.made.iter().find(|(made, _)| *made == id) {
                place.copy_from_slice(bytes);
            } else {
                place.copy_from_slice(&self.layout.contents.section(id).data);
                self.relocate(id, place, &mut failures);
            }
        }
        failures
    }

    fn fill_got(&self, table: &mut [u8]) {
        for ((definition, kind), place) in
            self.needs.got_entries.iter().zip(table.chunks_mut(self.address_size as usize))
        {
            let (address, output) = self.layout.locate(definition, 0).unwrap_or_default();
            let offsets = || self.thread_offsets(definition, address, output).unwrap_or_default();
            let value = match kind {
                GotEntryKind::Address => {
                    let stand_in = self.placed.and_then(|placed| placed.stand_in(definition));
                    self.layout.link.machine.address_entry(stand_in.unwrap_or(address))
                }
                GotEntryKind::ThreadPointerOffset => offsets().from_thread_pointer,
                GotEntryKind::BlockOffset => offsets().in_block,
                _ => 0,
            };
            self.layout.link.target.data_model.byte_order.write(place, value.into());
        }
    }

    #[inline]
    fn thread_offsets(
        &self,
        definition: &Definition,
        address: u64,
        output: Option<OutputId>,
    ) -> Option<ThreadOffsets> {
        if definition.kind == SymbolKind::ThreadLocal && definition.anchor == Anchor::Absolute {
            return Some(ThreadOffsets { in_block: address, from_thread_pointer: address });
        }
        let template = self.thread_local.as_ref()?;
        // A script's symbol in a thread-local section marks the template, not a variable.
        let is_variable = matches!(definition.anchor, Anchor::Section(_));
        (is_variable && self.layout.outputs.sections[output?].is_thread_local()).then(|| {
            let in_block = address.wrapping_sub(template.address);
            let block = self.layout.link.machine.thread_block_offset(template.memory_size, template.align);
            // A library's code adds these to the address of its block, wherever that is.
            let block = if self.layout.link.options.loading == Loading::Shared { 0 } else { block };
            ThreadOffsets { in_block, from_thread_pointer: in_block.wrapping_add_signed(block) }
        })
    }

    fn relocate(&self, id: InputSection, code: &mut [u8], failures: &mut Vec<Failure>) {
        let Layout { link, contents, addresses, .. } = self.layout;
        let section = contents.section(id);
        if section.relocations.is_empty() {
            return;
        }
        let (start, is_loaded) =
            (addresses.inputs[id].unwrap_or(0), section.flags.contains(SectionFlags::ALLOCATE));
        // Debugging information about removed code gets an address that no code has: not 0 where firmware may start,
        // nor where a pair of zeros would end a list.
        let tombstone: u64 = match &*link.inputs.section(id).name {
            b".debug_ranges" | b".debug_loc" => 1,
            name if name.starts_with(b".debug") && self.address_size == 4 => u32::MAX.into(),
            _ => 0,
        };
        for (relocation, definition, route) in planned(link, link.inputs.owner(id), section) {
            let mut values = Values {
                place: start + relocation.offset,
                got: self.got,
                is_loaded,
                is_64_bit: self.address_size == 8,
                ..Values::default()
            };
            // Code that was folded away is described by what stands in for it.
            let is_gone =
                !is_loaded && matches!(definition.anchor, Anchor::Section(own) if contents.is_folded(own));
            match self.layout.locate(definition, definition.selecting_addend(relocation)).filter(|_| !is_gone)
            {
                Some((address, output)) => {
                    (values.symbol, values.symbol_size) = (address, definition.size);
                    values.is_function = definition.kind == SymbolKind::Function;
                    values.thread_local = self.thread_offsets(definition, address, output);
                }
                None if !is_loaded => {
                    (values.symbol, values.is_missing) =
                        (tombstone.wrapping_sub(relocation.addend as u64), true);
                }
                None if definition.anchor == Anchor::Undefined => values.is_missing = true,
                None => {
                    failures.push(Failure { section: id, relocation: *relocation, error: None });
                    continue;
                }
            }
            if let Some(placed) = self.placed.as_ref().filter(|_| is_loaded) {
                if definition.bound_as.is_some() && route == Route::Loader {
                    continue;
                }
                placed
                    .stand_in(definition)
                    .inspect(|address| (values.symbol, values.is_missing) = (*address, false));
            }
            let index =
                if let Route::Table(kind) = route { self.needs.got_index(definition, kind) } else { None };
            values.got_entry = index.map(|index| self.got + u64::from(index) * self.address_size);
            if let Err(error) = link.machine.apply(code, relocation, &values) {
                failures.push(Failure { section: id, relocation: *relocation, error: Some(error) });
            }
        }
    }
}

fn report(layout: Layout<'_>, mut failures: impl Iterator<Item = Failure>, diagnostics: &mut Diagnostics) {
    let link = layout.link;
    let mut places = PlaceNames::new(link.inputs);
    for Failure { section, relocation, error } in failures.by_ref().take(LISTED_FAILURES) {
        let symbol = text(link.inputs.owner(section).object.symbol_name(relocation.symbol));
        let kind = link
            .machine
            .relocation_name(relocation.kind)
            .map_or_else(|| format!("type {}", relocation.kind), String::from);
        let problem = match error {
            None => "has no address to use: no output section holds what the symbol names".into(),
            Some(RelocationError::Unsupported) => "is not supported".into(),
            Some(RelocationError::OutsideSection) => "lies outside its section; the file is damaged".into(),
            Some(RelocationError::UnexpectedCode) => {
                "is not in the instructions that the ABI prescribes".into()
            }
            Some(RelocationError::Misaligned) => "needs a target that is better aligned".into(),
            Some(RelocationError::ThreadLocalMismatch) => {
                "disagrees with the definition on whether it is thread-local".into()
            }
            Some(RelocationError::OutOfRange { is_distance, value, minimum, maximum }) => {
                let what = if is_distance { "distance" } else { "value" };
                format!(
                    "is out of range: the {what} is {value}, and the limit is {}",
                    if value < minimum { minimum } else { maximum }
                )
            }
        };
        let diagnostic =
            Diagnostic::error(Span::default(), format!("relocation {kind} against '{symbol}' {problem}"));
        let place = places.describe(section, relocation.offset);
        diagnostics.report(diagnostic.with_note(Span::default(), format!("referred to by {place}")));
    }
    if let more @ 1.. = failures.count() {
        diagnostics.error(Span::default(), format!("{more} more relocations cannot be applied"));
    }
}
