//! The segments that a loader maps.
//!
//! Permissions belong to pages, so sections that share a page share a segment and pool their permissions.
//! Neighbouring segments are then joined where that grants nothing that matters: constants go with code, but
//! nothing writable goes with what is not. With `PHDRS`, the script says which sections share a segment.

use alloc::vec::Vec;

use embcc_base::SortCompactly;
use embcc_obj::{SectionFlags, SectionKind, Segment};

use crate::Link;
use crate::addresses::{Addresses, Extent};
use crate::outputs::{OutputId, Outputs};

/// The sections that take addresses, in the order of `key`.
pub fn occupying(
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
