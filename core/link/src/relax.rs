//! Relaxation: code that was written for any address is shortened once addresses are known, which moves them.
//!
//! Each round lays out the program, asks the machine for the best form of every relocated instruction, and
//! rebuilds the sections from their originals. A form that an alignment puts out of reach grows back and never
//! shrinks again, so the rounds end; the last has changed no length, and so saw the final addresses.

use alloc::vec::Vec;

use embcc_obj::{Format, Relocation, Section, SectionFlags};

use crate::contents::{Contents, Piece};
use crate::image::Layout;
use crate::inputs::InputSection;
use crate::outputs::Outputs;
use crate::symbols::Anchor;
use crate::{Link, addresses};

/// After this many rounds nothing shrinks any more.
const SHRINKING_ROUNDS: u32 = 16;

/// A machine's part in relaxation.
pub trait Relaxer {
    /// What a type of relocation means to relaxation.
    fn role(&self, kind: u32) -> Role;

    /// The symbol whose value a register holds throughout the program.
    fn global_pointer(&self) -> &'static [u8];

    /// How many bytes an instruction reaches on either side of that value.
    fn global_reach(&self) -> u64;

    /// Fills `bytes` with instructions that do nothing.
    fn write_padding(&self, bytes: &mut [u8]);

    /// The best form for the code at a site, unless that is the original.
    fn rewrite(&self, site: &Site<'_>) -> Option<Rewrite>;
}

/// What a relocation means to relaxation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Allows the instruction of the relocation before it to be shortened.
    Marker,
    /// Stands at as many bytes of padding as its addend says, which align to the next power of two.
    Alignment,
    /// Begins an address that followers complete.
    Leader,
    /// Its symbol is the place of its leader, whose target it shares.
    Follower,
    /// None of those.
    Other,
}

/// A relocated instruction, under the present layout.
pub struct Site<'a> {
    /// The original bytes, from the instruction to the end of its section.
    pub code: &'a [u8],
    /// That of its object.
    pub format: Format,
    /// The type of its relocation.
    pub kind: u32,
    /// Whether it has a [marker](Role::Marker).
    pub is_marked: bool,
    /// A rewrite must not be shorter than this.
    pub least_length: u8,
    /// Its address.
    pub place: u64,
    /// The address of its symbol, plus the addend.
    pub target: u64,
    /// How many bytes of the symbol lie from there on.
    pub target_size: u64,
    /// For a follower: the type that its leader has been given, and the leader's address.
    pub leader: Option<(u32, u64)>,
    /// The value of [`Relaxer::global_pointer`], if the program has one.
    pub global_pointer: Option<u64>,
}

/// New code for a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// How many bytes it replaces.
    pub old_length: u8,
    /// How many it has: up to four.
    pub length: u8,
    /// Those bytes, the first in the lowest bits.
    pub bits: u32,
    /// The type of its relocation.
    pub kind: u32,
    /// Added to the relocation's addend.
    pub bias: i64,
}

struct Entry {
    /// A follower has its leader's symbol, and the sum of both addends.
    relocation: Relocation,
    role: Role,
    is_marked: bool,
    /// The index of a follower's leader.
    leader: Option<usize>,
    least_length: u8,
    rewrite: Option<Rewrite>,
}

/// A section of code, with its relocations in order and without the markers.
struct Elastic {
    id: InputSection,
    entries: Vec<Entry>,
}

pub fn relax(link: Link<'_>, outputs: &Outputs<'_>, contents: &mut Contents<'_>) {
    let Some(relaxer) = link.machine.relaxer() else { return };
    // Assembly may have instructions in a section that is not marked as code.
    let is_code = |section: &Section<'_>| {
        let has_follower = || section.relocations.iter().any(|it| relaxer.role(it.kind) == Role::Follower);
        section.flags.contains(SectionFlags::ALLOCATE)
            && (section.flags.contains(SectionFlags::EXECUTE) || has_follower())
    };
    let placed = link.inputs.sections().filter(|(id, section)| {
        outputs.homes[*id].is_some() && is_code(section) && !contents.section(*id).relocations.is_empty()
    });
    let mut sections: Vec<Elastic> = placed.map(|(id, _)| Elastic::new(link, relaxer, id)).collect();
    sections.iter().for_each(|section| section.rebuild(link, relaxer, contents));
    for round in 0.. {
        let (addresses, _) = addresses::settle(link, outputs, contents);
        let layout = Layout { link, outputs, contents, addresses: &addresses };
        let name = link.symbols.globals.names.find(relaxer.global_pointer());
        let global_pointer =
            name.and_then(|name| layout.locate(link.symbols.named(name), 0)).map(|found| found.0);
        let changes: Vec<Change> = sections
            .iter_mut()
            .map(|section| section.choose(layout, relaxer, global_pointer, round))
            .collect();
        for (section, _) in sections.iter().zip(&changes).filter(|(_, change)| **change != Change::None) {
            section.rebuild(link, relaxer, contents);
        }
        if !changes.contains(&Change::Lengths) {
            break;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Bytes,
    Lengths,
}

fn saving(rewrite: Option<Rewrite>) -> u8 {
    rewrite.map_or(0, |rewrite| rewrite.old_length - rewrite.length)
}

impl Elastic {
    fn new(link: Link<'_>, relaxer: &dyn Relaxer, id: InputSection) -> Self {
        let mut relocations = link.inputs.section(id).relocations.clone();
        relocations.sort_by_key(|relocation| relocation.offset);
        let mut entries: Vec<Entry> = Vec::with_capacity(relocations.len());
        for relocation in relocations {
            match (relaxer.role(relocation.kind), entries.last_mut()) {
                (Role::Marker, Some(last)) if last.relocation.offset == relocation.offset => {
                    last.is_marked = !link.options.keep_long_code
                }
                (role, _) => entries.push(Entry {
                    relocation,
                    role,
                    is_marked: false,
                    leader: None,
                    least_length: 0,
                    rewrite: None,
                }),
            }
        }
        for index in 0..entries.len() {
            let own = entries[index].relocation;
            let label = link.symbols.definition(link.inputs.owner(id), own.symbol);
            if entries[index].role == Role::Follower && label.anchor == Anchor::Section(id) {
                let selecting = label.selecting_addend(&own);
                let offset = label.value.wrapping_add(selecting);
                let first = entries.partition_point(|entry| entry.relocation.offset < offset);
                let mut there =
                    (first..entries.len()).take_while(|other| entries[*other].relocation.offset == offset);
                if let Some(leader) = there.find(|other| entries[*other].role == Role::Leader) {
                    let Relocation { symbol, addend, .. } = entries[leader].relocation;
                    let addend = addend.wrapping_add(own.addend).wrapping_sub(selecting as i64);
                    (entries[index].relocation, entries[index].leader) =
                        (Relocation { symbol, addend, ..own }, Some(leader));
                }
            }
        }
        Self { id, entries }
    }

    /// Chooses every entry's form anew, followers last.
    fn choose(
        &mut self,
        layout: Layout<'_>,
        relaxer: &dyn Relaxer,
        global_pointer: Option<u64>,
        round: u32,
    ) -> Change {
        let (link, id) = (layout.link, self.id);
        let (owner, code) = (link.inputs.owner(id), &link.inputs.section(id).data);
        let address_of = |entry: &Entry| {
            let offset = layout.contents.locate(id, entry.relocation.offset).map_or(0, |(_, offset)| offset);
            layout.addresses.inputs[id].unwrap_or(0).wrapping_add(offset)
        };
        let mut change = Change::None;
        let count = self.entries.len();
        for (index, is_follower) in
            [false, true].into_iter().flat_map(|pass| (0..count).map(move |index| (index, pass)))
        {
            let entry = &self.entries[index];
            if entry.leader.is_some() != is_follower
                || !(entry.is_marked || is_follower || entry.role == Role::Leader)
            {
                continue;
            }
            let Entry { relocation, is_marked, rewrite: old, .. } = *entry;
            let definition = link.symbols.definition(owner, relocation.symbol);
            let symbol = layout
                .locate(definition, definition.selecting_addend(&relocation))
                .map_or(0, |found| found.0);
            let leader = entry.leader.map(|leader| &self.entries[leader]);
            let floor = if round < SHRINKING_ROUNDS { 0 } else { old.map_or(u8::MAX, |old| old.length) };
            let rewrite = relaxer.rewrite(&Site {
                code: usize::try_from(relocation.offset)
                    .ok()
                    .and_then(|offset| code.get(offset..))
                    .unwrap_or_default(),
                format: owner.object.format,
                kind: relocation.kind,
                is_marked,
                least_length: entry.least_length.max(floor),
                place: address_of(entry),
                target: symbol.wrapping_add_signed(relocation.addend),
                target_size: definition.size.saturating_sub(relocation.addend.max(0) as u64),
                leader: leader.map(|leader| {
                    (leader.rewrite.map_or(leader.relocation.kind, |new| new.kind), address_of(leader))
                }),
                global_pointer,
            });
            let entry = &mut self.entries[index];
            if saving(rewrite) < saving(old) {
                entry.least_length = rewrite.map_or(u8::MAX, |rewrite| rewrite.length);
            }
            if rewrite != old {
                change =
                    change.max(if saving(rewrite) == saving(old) { Change::Bytes } else { Change::Lengths });
                entry.rewrite = rewrite;
            }
        }
        change
    }

    /// An entry that makes no sense is left as it is, to be reported when it is applied.
    fn rebuild(&self, link: Link<'_>, relaxer: &dyn Relaxer, contents: &mut Contents<'_>) {
        let original = link.inputs.section(self.id);
        let (mut data, mut relocations) = (Vec::with_capacity(original.data.len()), Vec::new());
        let (mut pieces, mut copied) = (alloc::vec![Piece { from: 0, to: 0 }], 0);
        for &Entry { relocation, role, rewrite, .. } in &self.entries {
            let Some(before) =
                usize::try_from(relocation.offset).ok().and_then(|end| original.data.get(copied..end))
            else {
                relocations.push(Relocation { offset: u32::MAX.into(), ..relocation });
                continue;
            };
            data.extend_from_slice(before);
            copied += before.len();
            let (start, reserved) = (data.len(), u32::try_from(relocation.addend).unwrap_or(u32::MAX));
            let moved = Relocation { offset: start as u64, ..relocation };
            let padding = (start as u64).wrapping_neg() & ((u64::from(reserved) + 1).next_power_of_two() - 1);
            match rewrite {
                Some(Rewrite { old_length, length, bits, kind, bias }) => {
                    data.extend_from_slice(&bits.to_le_bytes()[..length.into()]);
                    relocations.push(Relocation { kind, addend: moved.addend.wrapping_add(bias), ..moved });
                    copied += usize::from(old_length);
                }
                None if role == Role::Alignment
                    && (padding..=(original.data.len() - copied) as u64).contains(&reserved.into()) =>
                {
                    data.resize(start + padding as usize, 0);
                    relaxer.write_padding(&mut data[start..]);
                    copied += reserved as usize;
                }
                None => relocations.push(moved),
            }
            if pieces.last().is_some_and(|last| (last.from - last.to) as usize != copied - data.len()) {
                pieces.push(Piece { from: copied as u32, to: data.len() as u32 });
            }
        }
        data.extend_from_slice(&original.data[copied..]);
        let empty = Section::new(&[][..], original.kind, original.flags);
        contents.replace(self.id, Section { data: data.into(), relocations, align: original.align, ..empty });
        contents.redirect(self.id, self.id, pieces);
    }
}
