//! The section `.eh_frame_hdr`: the descriptions of `.eh_frame`, sorted by address for an unwinder to search.

use alloc::vec::Vec;

use embcc_base::SortCompactly;

use crate::Link;
use crate::contents::Contents;
use crate::frames::is_unwind_table;
use crate::image::Layout;
use crate::inputs::InputSection;
use crate::live::Live;

/// The version; then the encodings of the address of `.eh_frame`, of the count, and of the pairs.
const HEADER: [u8; 4] = [1, 0x1b, 0x03, 0x3b];
/// Where in a description the address of its code is.
const CODE_FIELD: u64 = 8;

/// Each description: its table, its offset there, and the number of the relocation for its code.
pub fn descriptions(link: Link<'_>, live: &Live, contents: &Contents<'_>) -> Vec<(InputSection, u64, usize)> {
    let mut found = Vec::new();
    for (id, _) in
        link.inputs.sections().filter(|(id, section)| is_unwind_table(section) && live.contains(*id))
    {
        let (table, mut start) = (contents.section(id), 0);
        while let Some(length) =
            table.data.get(start..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it))
        {
            let is_description = length != 0 && table.data.get(start + 4..start + 8) != Some(&[0; 4]);
            let code = table.relocations.binary_search_by_key(&(start as u64 + CODE_FIELD), |it| it.offset);
            found.extend(code.ok().filter(|_| is_description).map(|code| (id, start as u64, code)));
            start += 4 + length as usize;
        }
    }
    found
}

pub fn size(count: usize) -> usize {
    if count == 0 { 0 } else { HEADER.len() + 8 + 8 * count }
}

/// The index, which is at `address`.
pub fn write(layout: Layout<'_>, descriptions: &[(InputSection, u64, usize)], address: u64) -> Vec<u8> {
    let Some(table) = descriptions.first().and_then(|(section, ..)| layout.outputs.homes[*section]) else {
        return Vec::new();
    };
    let pair = |&(section, offset, code): &(InputSection, u64, usize)| {
        let relocation = &layout.contents.section(section).relocations[code];
        let definition = layout.link.symbols.definition(layout.link.inputs.owner(section), relocation.symbol);
        let (code, _) = layout.locate(definition, 0).unwrap_or_default();
        [code.wrapping_add_signed(relocation.addend), layout.addresses.inputs[section].unwrap_or(0) + offset]
    };
    let mut pairs = Vec::from_iter(descriptions.iter().map(pair));
    pairs.sort_compactly();
    let start = layout.addresses.extent(table).address.wrapping_sub(address + HEADER.len() as u64);
    let distances = pairs.iter().flatten().map(|place| place.wrapping_sub(address));
    let words = [start, pairs.len() as u64].into_iter().chain(distances);
    HEADER.into_iter().chain(words.flat_map(|word| (word as u32).to_le_bytes())).collect()
}
