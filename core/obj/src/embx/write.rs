//! An [`Image`] as an EMBX file, in the specification's reference layout.
//!
//! Checksums cover the contents, so writing takes two steps: [`skeleton`], and once it is filled, [`seal`].

use alloc::vec;

use super::{
    ABI_VERSION, BUILD_ID, Capabilities, CapabilityEntry, HEADER_CHECKSUM, Header, MAGIC, SegmentEntry,
    TYPE_APPLICATION, VERSION_MAJOR, build_id, checksum,
};
use crate::{FormatError, Image, Skeleton};

/// Writes all of an image but its contents and checksums. Sections outside every segment get no place.
pub fn skeleton(
    image: &Image<'_>,
    machine: u16,
    capabilities: Capabilities,
) -> Result<Skeleton, FormatError> {
    let segment_count = u16::try_from(image.segments.len())
        .map_err(|_| FormatError::from("the program has more segments than EMBX can describe"))?;
    let capability_count = capabilities.ids().count();
    let capability_offset = Header::SIZE + image.segments.len() * SegmentEntry::SIZE;
    let tables_end = capability_offset + capability_count * CapabilityEntry::SIZE;
    let (offsets, image_size) = image.segment_offsets(tables_end as u64)?;

    let mut bytes = vec![0; image_size as usize];
    let header = Header {
        magic: MAGIC,
        version_major: VERSION_MAJOR,
        header_size: Header::SIZE as u32,
        binary_type: TYPE_APPLICATION,
        machine,
        abi_version: ABI_VERSION,
        entry: image.entry,
        segment_offset: Header::SIZE as u32,
        segment_count,
        segment_stride: SegmentEntry::SIZE as u16,
        capability_offset: if capability_count == 0 { 0 } else { capability_offset as u32 },
        capability_count: capability_count as u16,
        capability_stride: CapabilityEntry::SIZE as u16,
        image_size,
        ..Header::default()
    };
    header.write(&mut bytes);
    let places = bytes[Header::SIZE..].chunks_mut(SegmentEntry::SIZE);
    for ((segment, &file_offset), place) in image.segments.iter().zip(&offsets).zip(places) {
        let write = if segment.writable { SegmentEntry::WRITE } else { 0 };
        let execute = if segment.executable { SegmentEntry::EXECUTE } else { 0 };
        let entry = SegmentEntry {
            kind: SegmentEntry::LOAD,
            flags: SegmentEntry::READ | write | execute,
            address: segment.address,
            file_offset,
            file_size: segment.file_size,
            memory_size: segment.memory_size,
            align: image.page_size,
            ..SegmentEntry::default()
        };
        entry.write(place);
    }
    for (id, place) in capabilities.ids().zip(bytes[capability_offset..].chunks_mut(CapabilityEntry::SIZE)) {
        CapabilityEntry { id, ..CapabilityEntry::default() }.write(place);
    }
    let contents = image.sections.iter().map(|section| {
        image.loaded_offset(section, &offsets).map_or(0..0, |offset| section.contents_at(offset))
    });
    Ok(Skeleton { bytes, contents: contents.collect() })
}

/// Fills in the segments' checksums, the build id and the header's checksum, each of which covers the last.
pub fn seal(file: &mut [u8]) {
    let Some(header) = Header::read(file) else { return };
    for index in 0..usize::from(header.segment_count) {
        let offset = Header::SIZE + index * SegmentEntry::SIZE;
        if let Some(entry) = file.get(offset..).and_then(SegmentEntry::read)
            && let Some(checksum) = entry.payload(file).map(checksum)
        {
            SegmentEntry { checksum, ..entry }.write(&mut file[offset..]);
        }
    }
    let id = build_id(file);
    file[BUILD_ID].copy_from_slice(&id);
    let sum = checksum(&file[..HEADER_CHECKSUM.start]);
    file[HEADER_CHECKSUM].copy_from_slice(&sum.to_le_bytes());
}
