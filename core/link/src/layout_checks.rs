//! What a finished layout must pass: its sections lie apart, in the address space and in their regions, and the file
//! stays within its limits. Where something is too large, its largest parts are named.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, SortCompactly, Span};
use embcc_obj::{Format, SectionFlags, SectionKind, Segment};

use crate::addresses::Extent;
use crate::image::Layout;
use crate::outputs::OutputId;
use crate::script::{Action, Command};
use crate::segments::occupying;
use crate::text;

/// How much of a file may be padding, so that one absurd alignment or size cannot exhaust memory.
const PADDING_LIMIT: u64 = embcc_base::work_limit(256 << 20);
/// How many sections are blamed for a region that overflows.
const BLAMED_SECTIONS: usize = 5;

pub fn check(layout: Layout<'_>, segments: &[Segment], diagnostics: &mut Diagnostics) {
    let Layout { link, outputs, addresses, .. } = layout;
    let address_limit = if Format::of(link.target).is_64_bit { u64::MAX - 1 } else { 1 << 32 };
    let end = |extent: Extent| extent.end().max(extent.load_address.saturating_add(extent.size));
    if let Some(id) = outputs.in_order().find(|id| end(addresses.extent(*id)) > address_limit) {
        let message =
            format!("section {} does not fit in the address space", text(outputs.sections[id].name));
        diagnostics.error(Span::default(), message);
        return;
    }
    let mut stored = occupying(outputs, addresses, |it| it.load_address);
    stored.retain(|(id, _)| outputs.sections[*id].kind != SectionKind::ZEROED);
    check_overlaps(layout, &stored, diagnostics);
    check_rights(layout, segments, diagnostics);
    check_stored_size(layout, &stored, diagnostics);
    check_padding(layout, segments, diagnostics);
    check_regions(layout, diagnostics);
}

/// Two sections that overlap both where they run and where they are stored are reported once.
fn check_overlaps(layout: Layout<'_>, stored: &[(OutputId, Extent)], diagnostics: &mut Diagnostics) {
    let Layout { outputs, addresses, .. } = layout;
    let overlay = |id: OutputId| outputs.sections[id].description.and_then(|it| it.overlay);
    let mut reported = Vec::new();
    let mut check = |sections: &[(OutputId, Extent)], start: fn(&Extent) -> u64, place: &str| {
        let describe = |id: OutputId, it: Extent| {
            format!("{} ({:#x} to {:#x})", text(outputs.sections[id].name), start(&it), start(&it) + it.size)
        };
        for &[(first_id, first), (next_id, next)] in sections.array_windows() {
            let is_meant = overlay(first_id).is_some() && overlay(first_id) == overlay(next_id);
            if start(&next) < start(&first) + first.size
                && !is_meant
                && !reported.contains(&(first_id, next_id))
            {
                reported.push((first_id, next_id));
                let (first, next) = (describe(first_id, first), describe(next_id, next));
                diagnostics.error(Span::default(), format!("sections {first} and {next} overlap{place}"));
            }
        }
    };
    check(&occupying(outputs, addresses, |it| it.address), |it| it.address, "");
    check(stored, |it| it.load_address, " where they are stored");
}

fn check_rights(
    Layout { link, outputs, .. }: Layout<'_>,
    segments: &[Segment],
    diagnostics: &mut Diagnostics,
) {
    let has_both = |segment: &Segment| segment.writable && segment.executable;
    if link.script.is_default && !link.options.has_memories() && segments.iter().any(has_both) {
        let mut sections = outputs.in_order().map(|id| &outputs.sections[id]);
        let fault = match sections.find(|it| it.flags.contains(SectionFlags::WRITE | SectionFlags::EXECUTE)) {
            Some(culprit) => format!("section {} is both writable and executable", text(culprit.name)),
            None => "code and writable data would share a page".into(),
        };
        diagnostics.error(Span::default(), format!("{fault}, which needs a linker script"));
    }
}

fn check_stored_size(layout: Layout<'_>, stored: &[(OutputId, Extent)], diagnostics: &mut Diagnostics) {
    let size: u64 = stored.iter().fold(0, |sum, (_, extent)| sum.saturating_add(extent.size));
    if let Some(limit) = layout.link.options.stored_limit.filter(|limit| size > *limit) {
        let message = format!("the program stores {size} bytes, which is {} past --rom-limit", size - limit);
        let error = Diagnostic::error(Span::default(), message);
        diagnostics.report(with_blame(error, layout, stored.iter().map(|it| it.0)));
    }
}

fn check_padding(layout: Layout<'_>, segments: &[Segment], diagnostics: &mut Diagnostics) {
    let Layout { outputs, contents, addresses, .. } = layout;
    let unloaded =
        outputs.sections.iter().filter(|(_, it)| !it.is_allocated() && it.kind != SectionKind::ZEROED);
    let sizes =
        unloaded.map(|(id, _)| addresses.extent(id).size).chain(segments.iter().map(|it| it.file_size));
    let stored = sizes.fold(0, u64::saturating_add);
    let supplied = || {
        outputs.in_order().flat_map(|id| outputs.inputs(id)).map(|it| contents.section(it).data.len() as u64)
    };
    if stored > PADDING_LIMIT && stored.saturating_sub(supplied().sum()) > PADDING_LIMIT {
        let message =
            format!("the output would hold more than {} MiB of padding and zeros", PADDING_LIMIT >> 20);
        diagnostics.error(Span::default(), message);
    }
}

fn check_regions(layout: Layout<'_>, diagnostics: &mut Diagnostics) {
    let Layout { link, outputs, addresses, .. } = layout;
    for (index, (region, usage)) in link.script.regions.iter().zip(&addresses.regions).enumerate() {
        let used = usage.next - usage.origin;
        if used <= usage.length {
            continue;
        }
        let (name, length, excess) = (text(&region.name.text), usage.length, used - usage.length);
        let message =
            format!("region '{name}' overflows by {excess} bytes: it has {length} and needs {used}");
        let occupants = outputs.sections.iter().filter(|(_, output)| {
            output.region == Some(index)
                || output.load_region == Some(index) && output.kind != SectionKind::ZEROED
        });
        diagnostics.report(with_blame(
            Diagnostic::error(region.name.span, message),
            layout,
            occupants.map(|it| it.0),
        ));
    }
}

/// Lists the largest parts of `occupants`: input sections, and the space that the script leaves between them.
fn with_blame(
    diagnostic: Diagnostic,
    layout: Layout<'_>,
    occupants: impl Iterator<Item = OutputId>,
) -> Diagnostic {
    let Layout { link, outputs, contents, addresses } = layout;
    let mut parts = Vec::new();
    for id in occupants {
        let mut unfilled = addresses.extent(id).size;
        for input in outputs.inputs(id) {
            let size = contents.section(input).size();
            unfilled = unfilled.saturating_sub(size);
            parts.push((size, id, Some(input)));
        }
        let moves_location = |command: &Command| matches!(command, Command::Action(Action::MoveLocation(_)));
        if outputs.sections[id].commands().iter().any(moves_location) {
            parts.push((unfilled, id, None));
        }
    }
    parts.retain(|(size, ..)| *size != 0);
    parts.sort_compactly_by_key(|(size, ..)| core::cmp::Reverse(*size));
    parts.into_iter().take(BLAMED_SECTIONS).fold(diagnostic, |diagnostic, (size, id, input)| {
        let what = match input {
            Some(input) => {
                format!("{} of {}", text(&link.inputs.section(input).name), link.inputs.owner(input).origin)
            }
            None => format!("space that the script leaves in {}", text(outputs.sections[id].name)),
        };
        diagnostic.with_note(Span::default(), format!("{size} bytes are {what}"))
    })
}
