//! Equal strings and constants, stored once.
//!
//! Mergeable sections that go to the same place and have the same shape form a pool. Each is cut into its
//! entries, those that garbage collection found no use for are dropped, and the rest are looked up in the
//! pool's table. The pool's bytes then replace its first section, and the others become empty.

use alloc::vec::Vec;

use embcc_base::HashMap;
use embcc_obj::{Section, SectionFlags};

use crate::Link;
use crate::contents::{Contents, Piece};
use crate::inputs::InputSection;
use crate::live::Live;
use crate::matching::{Fate, Matching};

/// Every entry is aligned as its section is, so merging sections aligned further would mostly add padding.
const ALIGNMENT_LIMIT: u64 = 64;
/// A pool takes no more sections once it is this large, which keeps its offsets within 32 bits.
const POOL_SIZE_LIMIT: u64 = 1 << 31;

struct Pool<'link> {
    home: InputSection,
    bytes: Vec<u8>,
    offsets: HashMap<&'link [u8], u32>,
}

pub fn merge<'link>(link: Link<'link>, matching: &Matching, live: &Live, contents: &mut Contents<'link>) {
    let mut pools: Vec<Pool<'link>> = Vec::new();
    let mut pool_numbers = HashMap::default();
    for (id, section) in
        link.inputs.sections().filter(|(id, section)| live.contains(*id) && is_mergeable(section))
    {
        let orphan_name = if matching[id] == Fate::Orphan { &*section.name } else { &[] };
        let key = (matching[id], orphan_name, section.flags, section.entry_size, section.align);
        let number = *pool_numbers.entry(key).or_insert_with(|| {
            pools.push(Pool { home: id, bytes: Vec::new(), offsets: HashMap::default() });
            pools.len() - 1
        });
        let pool = &mut pools[number];
        if pool.bytes.len() as u64 + section.size() * section.align < POOL_SIZE_LIMIT {
            contents.redirect(id, pool.home, pool.add(section, live.needed_places(id)));
            contents.replace(id, with_bytes(section, Vec::new()));
        }
    }
    for Pool { home, bytes, .. } in pools.into_iter().filter(|pool| !pool.bytes.is_empty()) {
        contents.replace(home, with_bytes(link.inputs.section(home), bytes));
    }
}

fn with_bytes(original: &Section<'_>, bytes: Vec<u8>) -> Section<'static> {
    let align = if bytes.is_empty() { 1 } else { original.align };
    let empty = Section::new(&[][..], original.kind, original.flags);
    Section { data: bytes.into(), align, entry_size: original.entry_size, ..empty }
}

/// Any section that fails this is linked whole, which is always right.
fn is_mergeable(section: &Section<'_>) -> bool {
    let (size, entry_size) = (section.data.len() as u64, section.entry_size);
    let is_terminated = || section.data[(size - entry_size) as usize..].iter().all(|byte| *byte == 0);
    section.flags & (SectionFlags::MERGE | SectionFlags::WRITE) == SectionFlags::MERGE
        && section.relocations.is_empty()
        && section.align <= ALIGNMENT_LIMIT
        && size != 0
        && size.is_multiple_of(entry_size)
        && (!section.flags.contains(SectionFlags::STRINGS) || is_terminated())
}

impl<'link> Pool<'link> {
    fn add(&mut self, section: &'link Section<'_>, mut needed: Option<&[(InputSection, u64)]>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut start = 0;
        while start < section.data.len() {
            let entry = first_entry(section, &section.data[start..]);
            let end = start + entry.len();
            // A place at or past the end of the section counts for the last entry.
            let limit = if end == section.data.len() { u64::MAX } else { end as u64 - 1 };
            let is_needed = needed.as_mut().is_none_or(|places| {
                let count = places.iter().take_while(|place| place.1 <= limit).count();
                *places = &places[count..];
                count != 0
            });
            let to = if is_needed { self.intern(entry, section.align as usize) } else { Piece::REMOVED };
            pieces.push(Piece { from: start as u32, to });
            start = end;
        }
        pieces
    }

    fn intern(&mut self, entry: &'link [u8], align: usize) -> u32 {
        *self.offsets.entry(entry).or_insert_with(|| {
            let offset = self.bytes.len().next_multiple_of(align);
            self.bytes.resize(offset, 0);
            self.bytes.extend_from_slice(entry);
            offset as u32
        })
    }
}

fn first_entry<'data>(section: &Section<'_>, rest: &'data [u8]) -> &'data [u8] {
    let width = section.entry_size as usize;
    let units_before_last = match width {
        _ if !section.flags.contains(SectionFlags::STRINGS) => Some(0),
        1 => memchr::memchr(0, rest),
        _ => rest.chunks(width).position(|character| character.iter().all(|byte| *byte == 0)),
    };
    units_before_last.map_or(rest, |count| &rest[..(count + 1) * width])
}
