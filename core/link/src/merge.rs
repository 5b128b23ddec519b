//! Equal strings and constants, stored once.
//!
//! Mergeable sections that go to the same place and have the same shape form a pool. Each is cut into its
//! entries, those that garbage collection found no use for are dropped, and the rest are looked up in the
//! pool's table. The pool's bytes then replace its first section, and the others become empty. When size matters, a
//! string that is the end of another takes no room of its own.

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
    /// No less than the size of its bytes.
    size: u64,
    entries: Vec<&'link [u8]>,
    numbers: HashMap<&'link [u8], u32>,
    /// Until the entries are laid out, each piece leads to the number of one.
    members: Vec<(InputSection, Vec<Piece>)>,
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
            pools.push(Pool {
                home: id,
                size: 0,
                entries: Vec::new(),
                numbers: HashMap::default(),
                members: Vec::new(),
            });
            pools.len() - 1
        });
        let pool = &mut pools[number];
        if pool.size + section.size() * section.align < POOL_SIZE_LIMIT {
            let pieces = pool.add(section, live.needed_places(id));
            pool.members.push((id, pieces));
            contents.replace(id, with_bytes(section, Vec::new()));
        }
    }
    for pool in pools {
        let first = link.inputs.section(pool.home);
        let is_text = first.flags.contains(SectionFlags::STRINGS) && first.align <= first.entry_size;
        let (bytes, offsets) =
            pool.lay_out(first.align as usize, is_text && link.options.shrinks(link.options.share_strings));
        for (id, mut pieces) in pool.members {
            pieces
                .iter_mut()
                .filter(|piece| piece.to != Piece::REMOVED)
                .for_each(|piece| piece.to = offsets[piece.to as usize]);
            contents.redirect(id, pool.home, pieces);
        }
        if !bytes.is_empty() {
            contents.replace(pool.home, with_bytes(first, bytes));
        }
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
        *self.numbers.entry(entry).or_insert_with(|| {
            self.size += entry.len().next_multiple_of(align) as u64;
            self.entries.push(entry);
            self.entries.len() as u32 - 1
        })
    }

    /// The pool's bytes, and the offset of each entry.
    fn lay_out(&self, align: usize, shares_ends: bool) -> (Vec<u8>, Vec<u32>) {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        if shares_ends {
            // Read backwards and in falling order, a string follows one that it is the end of.
            let backwards = |number: usize| self.entries[number].iter().rev();
            order.sort_unstable_by(|left, right| backwards(*right).cmp(backwards(*left)));
        }
        let (mut bytes, mut offsets) = (Vec::with_capacity(self.size as usize), alloc::vec![0; order.len()]);
        for number in order {
            let entry = self.entries[number];
            if !(shares_ends && bytes.ends_with(entry)) {
                bytes.resize(bytes.len().next_multiple_of(align), 0);
                bytes.extend_from_slice(entry);
            }
            offsets[number] = (bytes.len() - entry.len()) as u32;
        }
        (bytes, offsets)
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
