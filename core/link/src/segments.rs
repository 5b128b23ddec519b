//! The segments that a loader maps, and the checks that a finished layout must pass.
//!
//! Permissions belong to pages, so sections that share a page share a segment and pool their permissions.
//! Neighbouring segments are then joined where that grants nothing that matters: constants go with code, but
//! nothing writable goes with what is not. With `PHDRS`, the script says which sections share a segment.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, SortCompactly, Span};
use embcc_obj::{Format, SectionFlags, SectionKind, Segment};

use crate::addresses::{Addresses, Extent};
use crate::image::Layout;
use crate::outputs::{OutputId, Outputs};
use crate::script::{Action, Command};
use crate::{Link, text};

/// How much of a file may be padding, so that one absurd alignment or size cannot exhaust memory.
const PADDING_LIMIT: u64 = embcc_base::work_limit(256 << 20);
/// How many sections are blamed for a region that overflows.
const BLAMED_SECTIONS: usize = 5;

/// The sections that take addresses, in the order of `key`.
fn occupying(
    outputs: &Outputs<'_>,
    addresses: &Addresses,
    key: fn(&Extent) -> u64,
) -> Vec<(OutputId, Extent)> {
    let sections = outputs.in_order().filter(|id| outputs.sections[*id].takes_addresses());
    let mut sections: Vec<_> =
        sections.map(|id| (id, addresses.extent(id))).filter(|(_, it)| it.size != 0).collect();
    sections.sort_compactly_by_key(|(_, extent)| key(extent));
    sections
}

/// A segment, and the sections in it.
pub type Group = (Segment, Vec<OutputId>);

/// The segments, in address order.
pub fn group(link: Link<'_>, outputs: &Outputs<'_>, addresses: &Addresses) -> Vec<Group> {
    let page_size = link.target.architecture.page_size;
    let sections = occupying(outputs, addresses, |extent| extent.address).into_iter().map(|(id, extent)| {
        let output = &outputs.sections[id];
        let segment = Segment {
            address: extent.address,
            load_address: extent.load_address,
            file_size: if output.kind == SectionKind::ZEROED { 0 } else { extent.size },
            memory_size: extent.size,
            writable: output.flags.contains(SectionFlags::WRITE),
            executable: output.flags.contains(SectionFlags::EXECUTE),
        };
        (segment, Vec::from([id]))
    });
    let end = |segment: &Segment| segment.address.saturating_add(segment.memory_size);
    let mut groups: Vec<Group> = sections.collect();
    if !link.script.program_headers.is_empty() {
        let header = |group: &Group| outputs.sections[group.1[0]].program_header;
        groups.retain(|group| header(group).is_some());
        join(&mut groups, |first, next| header(first) == header(next));
        for group in &mut groups {
            let stated = header(group).and_then(|index| link.script.program_headers[index].rights);
            (group.0.writable, group.0.executable) = stated.unwrap_or((group.0.writable, group.0.executable));
        }
        return groups;
    }
    // A gap between two sections may be where a third is stored.
    let stored =
        groups.iter().map(|(it, _)| it).filter(|it| it.file_size != 0 && it.load_address != it.address);
    let copies: Vec<u64> = stored.map(|it| it.load_address).collect();
    let are_neighbours = |first: &Segment, next: &Segment| {
        let gap = first.load_address.saturating_add(first.file_size)..next.load_address;
        next.file_size == 0 || !copies.iter().any(|start| gap.contains(start))
    };
    join(&mut groups, |(first, _), (next, _)| {
        (end(first) - 1) / page_size == next.address / page_size && are_neighbours(first, next)
    });
    join(&mut groups, |(first, _), (next, _)| {
        let same_rights =
            first.writable == next.writable && (!first.writable || first.executable == next.executable);
        let stores_no_zeros = first.file_size == first.memory_size || next.file_size == 0;
        same_rights
            && stores_no_zeros
            && next.address.saturating_sub(end(first)) < page_size
            && are_neighbours(first, next)
    });
    groups
}

fn join(groups: &mut Vec<Group>, belong_together: impl Fn(&Group, &Group) -> bool) {
    groups.dedup_by(|next_group, first_group| {
        let joins = belong_together(first_group, next_group);
        let ((first, members), (next, more)) = (first_group, next_group);
        let offset = next.address - first.address;
        let is_stored_alike =
            next.file_size == 0 || next.load_address == first.load_address.wrapping_add(offset);
        if joins && is_stored_alike {
            if next.file_size != 0 {
                first.file_size = first.file_size.max(offset.saturating_add(next.file_size));
            }
            first.memory_size = first.memory_size.max(offset.saturating_add(next.memory_size));
            first.writable |= next.writable;
            first.executable |= next.executable;
            members.append(more);
        }
        joins && is_stored_alike
    });
}

pub fn check(layout: Layout<'_>, segments: &[Segment], diagnostics: &mut Diagnostics) {
    let Layout { link, outputs, addresses, .. } = layout;
    let mut error = |message| _ = diagnostics.error(Span::default(), message);
    let name = |id: OutputId| text(outputs.sections[id].name);
    let address_limit = if Format::of(link.target).is_64_bit { u64::MAX - 1 } else { 1 << 32 };
    for id in outputs.in_order() {
        let extent = addresses.extent(id);
        if extent.end().max(extent.load_address.saturating_add(extent.size)) > address_limit {
            return error(format!("section {} does not fit in the address space", name(id)));
        }
    }
    let mut overlaps = Vec::new();
    let mut check_overlap = |sections: &[(OutputId, Extent)], start: fn(&Extent) -> u64, place: &str| {
        for &[(first_id, first), (next_id, next)] in sections.array_windows() {
            let overlay = |id: OutputId| outputs.sections[id].description.and_then(|it| it.overlay);
            let is_meant = overlay(first_id).is_some() && overlay(first_id) == overlay(next_id);
            if start(&next) < start(&first) + first.size
                && !is_meant
                && !overlaps.contains(&(first_id, next_id))
            {
                overlaps.push((first_id, next_id));
                let describe = |id, it: Extent| {
                    format!("{} ({:#x} to {:#x})", name(id), start(&it), start(&it) + it.size)
                };
                error(format!(
                    "sections {} and {} overlap{place}",
                    describe(first_id, first),
                    describe(next_id, next)
                ));
            }
        }
    };
    check_overlap(&occupying(outputs, addresses, |it| it.address), |it| it.address, "");
    let mut stored = occupying(outputs, addresses, |it| it.load_address);
    stored.retain(|(id, _)| outputs.sections[*id].kind != SectionKind::ZEROED);
    check_overlap(&stored, |it| it.load_address, " where they are stored");

    if link.script.is_default
        && link.options.board.is_none()
        && segments.iter().any(|segment| segment.writable && segment.executable)
    {
        let both = SectionFlags::WRITE | SectionFlags::EXECUTE;
        let culprit = outputs.in_order().find(|id| outputs.sections[*id].flags.contains(both));
        error(match culprit {
            Some(id) => {
                format!("section {} is both writable and executable, which needs a linker script", name(id))
            }
            None => "code and writable data would share a page, which needs a linker script".into(),
        });
    }
    let stored_size: u64 = stored.iter().fold(0, |sum, (_, extent)| sum.saturating_add(extent.size));
    if let Some(limit) = link.options.stored_limit.filter(|limit| stored_size > *limit) {
        let message = format!(
            "the program stores {stored_size} bytes, which is {} past --rom-limit",
            stored_size - limit
        );
        diagnostics.report(with_blame(
            Diagnostic::error(Span::default(), message),
            layout,
            stored.iter().map(|it| it.0),
        ));
    }
    check_padding(layout, segments, diagnostics);
    check_regions(layout, diagnostics);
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
