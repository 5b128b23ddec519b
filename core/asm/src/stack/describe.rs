//! After layout, divides the code into functions, and finds each one's frame and the symbols that it leads to.

use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{HashMap, SortCompactly};
use embcc_obj::description::{
    self, CALLBACKS, Edge, Frame, Function, OBJECT_SECTION, ObjectDescription, ObjectTarget, Traits, Uses,
};
use embcc_obj::{Binding, Object, SectionFlags, SectionId, SectionKind, SymbolId, SymbolKind};
use embcc_targets::stack::{Flow, Growth, Link};

use super::balance::Balance;
use super::{Notes, Written};
use crate::evaluate::{Evaluator, Scene};
use crate::section::{GapKind, Place};
use crate::symbols::Definition;
use crate::{FixupKind, Stream, Symbol};

/// A section and an offset in it, after layout.
type Address = (SectionId, u64);

/// Where a function starts.
struct Start {
    address: Address,
    /// Its index among the compiled ones.
    compiled: Option<usize>,
}

/// What is known of a symbol that functions refer to.
#[derive(Default)]
struct Referred {
    /// By the IR of the whole unit.
    uses: Uses,
    /// Once it has been looked for.
    target: Option<Option<usize>>,
    /// Its latest edge.
    edge: Option<usize>,
}

struct Describer<'a> {
    scene: Scene<'a>,
    evaluator: Evaluator,
    notes: &'a Notes,
    object: &'a Object<'a>,
    symbol_ids: &'a SecondaryMap<Symbol, PackedOption<SymbolId>>,
    section_numbers: SecondaryMap<SectionId, Option<u32>>,
    /// A relocation against each symbol that has any in code.
    relocations: SecondaryMap<SymbolId, Option<ObjectTarget>>,
    referred: HashMap<Symbol, Referred>,
    /// Where the edges of the present function start.
    first_edge: usize,
    description: ObjectDescription,
}

/// Adds the description to the object that `stream` has become.
pub(crate) fn describe(
    stream: &Stream,
    symbol_ids: &SecondaryMap<Symbol, PackedOption<SymbolId>>,
    object: &mut Object<'static>,
) {
    let Some(notes) = &stream.stack_notes else { return };
    let pushed = (notes.rules.pushed)(stream.features, stream.format.flags);
    let numbered = || object.sections.iter().filter(|(_, section)| description::is_numbered(section));
    let mut describer = Describer {
        scene: Scene { symbols: &stream.symbols, sections: &stream.sections },
        evaluator: Evaluator::default(),
        notes,
        object,
        symbol_ids,
        section_numbers: SecondaryMap::new(),
        relocations: SecondaryMap::new(),
        referred: HashMap::default(),
        first_edge: 0,
        description: ObjectDescription {
            source: notes.source.clone(),
            section_count: numbered().count() as u32,
            fingerprint: description::fingerprint(numbered().map(|(_, section)| section)),
            pushed: [pushed.by_call, pushed.by_interrupt],
            ..ObjectDescription::default()
        },
    };
    for ((id, section), number) in numbered().zip(0..) {
        describer.section_numbers[id] = Some(number);
        let relocations =
            section.relocations.iter().filter(|_| section.flags.contains(SectionFlags::EXECUTE));
        for (relocation, index) in relocations.zip(0..) {
            describer.relocations[relocation.symbol].get_or_insert(ObjectTarget::Relocation(number, index));
        }
    }
    describer.describe_all();
    let data = description::encode(&describer.description).into();
    let empty = embcc_obj::Section::new(OBJECT_SECTION, SectionKind::DATA, SectionFlags::EXCLUDE);
    object.sections.push(embcc_obj::Section { data, ..empty });
}

impl Describer<'_> {
    fn address(&self, place: Place) -> Address {
        (place.section, self.scene.sections[place.section].address(place))
    }

    fn address_of(&mut self, symbol: Symbol) -> Option<Address> {
        if let Definition::Label(place) = self.scene.symbols.definition(symbol) {
            return Some(self.address(place));
        }
        let value = self.evaluator.evaluate(self.scene, symbol.into()).ok()?;
        Some((value.section?, value.offset() as u64))
    }

    /// Compiled functions, and outside those each place where hand-written code may be entered.
    fn starts(&mut self, written: &[(Address, &Written)]) -> Vec<Start> {
        let mut candidates = Vec::new();
        for (index, (symbol, ..)) in self.notes.compiled.iter().enumerate() {
            let size = self.symbol_ids[*symbol].expand().map_or(0, |id| self.object.symbols[id].size);
            let start = self.address_of(*symbol).map(|address| Start { address, compiled: Some(index) });
            candidates.extend(start.map(|start| (start, size, true)));
        }
        let symbols = self.scene.symbols;
        let entries = symbols.all_named().iter().filter(|named| {
            named.kind == SymbolKind::Function || symbols.binding(named.symbol) != Binding::Local
        });
        let called = written.iter().filter(|(_, it)| it.flow == Flow::Call).filter_map(|(_, it)| it.target);
        for symbol in entries.map(|named| named.symbol).chain(called) {
            let address =
                self.address_of(symbol).filter(|(section, _)| self.scene.sections[*section].is_code());
            candidates.extend(address.map(|address| (Start { address, compiled: None }, 0, true)));
        }
        candidates.extend(
            written.iter().map(|(address, _)| (Start { address: *address, compiled: None }, 0, false)),
        );
        candidates.sort_compactly_by_key(|(start, size, _)| {
            (start.address, !size, start.compiled.is_none(), start.compiled)
        });

        let (mut starts, mut compiled_end) = (Vec::<Start>::new(), None);
        for (start, size, is_entry) in candidates {
            let last = starts.last().filter(|last| last.address.0 == start.address.0);
            let is_covered = Some(start.address) < compiled_end
                || last.is_some_and(|last| {
                    last.address == start.address || !is_entry && last.compiled.is_none()
                });
            if !is_covered {
                compiled_end = Some((start.address.0, start.address.1.saturating_add(size)));
                starts.push(start);
            }
        }
        starts
    }

    fn describe_all(&mut self) {
        let notes = self.notes;
        let mut written: Vec<_> = notes.written.iter().map(|it| (self.address(it.place), it)).collect();
        written.sort_compactly_by_key(|(address, _)| *address);
        for (symbol, uses) in &notes.uses {
            self.referred.entry(*symbol).or_default().uses |= *uses;
        }
        let starts = self.starts(&written);
        for (index, start) in starts.iter().enumerate() {
            let (section, offset) = start.address;
            let next = starts.get(index + 1).filter(|next| next.address.0 == section);
            let end = next.map_or(self.object.sections[section].size(), |next| next.address.1);
            let Some(number) = self.section_numbers[section].filter(|_| offset <= end) else { continue };
            let [first, last] = [offset, end].map(|at| written.partition_point(|it| it.0 < (section, at)));
            self.first_edge = self.description.edges.len();
            let frame = self.function(start, end, &written[first..last]);
            self.description.functions.push(Function {
                start: (number, offset as u32),
                size: (end - offset) as u32,
                frame,
                edge_count: (self.description.edges.len() - self.first_edge) as u32,
            });
        }
    }

    fn function(&mut self, start: &Start, end: u64, written: &[(Address, &Written)]) -> Frame {
        let (notes, by_call) = (self.notes, self.description.pushed[0]);
        let traits = if written.is_empty() { Traits::OPAQUE } else { Traits::HAND_WRITTEN | Traits::RUNS_ON };
        let mut frame = Frame { traits, reached_through: CALLBACKS, ..Frame::default() };
        if let Some((_, stated, uses)) = start.compiled.map(|index| &notes.compiled[index]) {
            frame = *stated;
            notes.uses[uses.clone()].iter().for_each(|(symbol, uses)| self.add_edge(*symbol, *uses));
        }
        frame.bytes = match frame.traits.contains(Traits::ROUTINE) {
            true => frame.bytes + by_call,
            false => frame.bytes.max(by_call),
        };
        self.add_written(&mut frame, start.address..(start.address.0, end), written);

        self.add_mentioned(start, end, frame.traits);
        frame
    }

    /// Adds edges to the other symbols that a function's bytes name.
    fn add_mentioned(&mut self, start: &Start, end: u64, traits: Traits) {
        let section = &self.scene.sections[start.address.0];
        let [first, last] = [start.address.1, end].map(|at| {
            let fixups =
                section.fixups.partition_point(|it| u64::from(it.offset) + section.growth(it.gaps) < at);
            (fixups, section.gaps.partition_point(|gap| gap.offset + gap.growth <= at))
        });
        let fields = section.fixups[first.0..last.0]
            .iter()
            .map(|it| (it.value, matches!(it.kind, FixupKind::Data(_))));
        let branches =
            section.gaps[first.1..last.1].iter().filter(|gap| matches!(gap.kind, GapKind::Branch { .. }));
        for (value, is_data) in fields.chain(branches.map(|gap| (gap.value, false))) {
            let symbols = self.scene.symbols;
            let Some(symbol) = value.symbol.expand().filter(|symbol| symbols.attributes(*symbol).is_some())
            else {
                continue;
            };
            let known = self.referred.entry(symbol).or_default();
            // A literal may serve a neighbour, and a routine runs what its callers have listed.
            let uses = match is_data || start.compiled.is_none() {
                _ if known.edge >= Some(self.first_edge) || symbols.is_temporary(symbol) => continue,
                true if start.compiled.is_some() && known.uses.contains(Uses::ADDRESS) => continue,
                false if traits.contains(Traits::ROUTINE) && known.uses == Uses::ADDRESS => continue,
                true => Uses::ADDRESS,
                false => Uses::IMPLIED,
            };
            self.add_edge(symbol, uses);
        }
    }

    fn add_written(&mut self, frame: &mut Frame, extent: Range<Address>, written: &[(Address, &Written)]) {
        let (mut last_growth, mut balance) = (None, Balance::new());
        let is_hand_written = frame.traits.contains(Traits::HAND_WRITTEN);
        if is_hand_written {
            frame.traits |= Traits::NEVER_RETURNS;
        }
        for (index, &(address, &Written { flow, growth, link, statement, target, .. })) in
            written.iter().enumerate()
        {
            match growth {
                Growth::NONE | Growth::Releases(_) => {}
                Growth::Bytes(bytes) | Growth::Reaches(bytes) => {
                    (frame.bytes, last_growth) = (frame.bytes.saturating_add(bytes), Some(address))
                }
                Growth::Unknown => frame.traits |= Traits::SETS_STACK,
            }
            let within = target.and_then(|target| self.address_of(target)).filter(|to| extent.contains(to));
            if balance.step(address.1, (flow, growth, link), within.map(|to| to.1)) {
                frame.traits |= Traits::JUMPS_TO_POINTER;
            }
            if flow == Flow::Return || link != Link::Untouched {
                frame.traits -= Traits::NEVER_RETURNS;
            }
            // A loop of the compiler's may repeat a statement that leaves something on the stack.
            let ends_statement = written.get(index + 1).is_none_or(|(_, next)| next.statement != statement);
            if ends_statement && frame.traits.contains(Traits::LOOPS) && balance.holds_any() {
                frame.traits |= Traits::GROWS_IN_LOOP;
            }
            match (flow, target, within) {
                (Flow::PointerCall, ..) | (Flow::Call, None, _) => frame.traits |= Traits::CALLS_POINTER,
                (Flow::PointerJump, ..) | (Flow::Jump, None, _) => frame.traits |= Traits::JUMPS_TO_POINTER,
                (Flow::Call, Some(target), _) => self.add_edge(target, Uses::CALL),
                (Flow::Jump | Flow::Branch, _, Some(to)) if Some(to) <= last_growth => {
                    frame.traits |= Traits::GROWS_IN_LOOP
                }
                (Flow::Jump | Flow::Branch, Some(target), None) => self.add_edge(target, Uses::JUMP),
                (_, Some(target), None) => self.add_edge(target, Uses::ADDRESS),
                _ => {}
            }
        }
        if is_ended_by(written, &self.scene.sections[extent.start.0].spec.name) {
            frame.traits -= Traits::RUNS_ON;
        }
    }

    fn add_edge(&mut self, symbol: Symbol, uses: Uses) {
        let target = match self.referred.get(&symbol).and_then(|known| known.target) {
            Some(target) => target,
            None => self.find_target(symbol).map(|target| {
                self.description.targets.push(target);
                self.description.targets.len() - 1
            }),
        };
        let (known, edges) = (self.referred.entry(symbol).or_default(), &mut self.description.edges);
        known.target = Some(target);
        match (target, known.edge.filter(|edge| *edge >= self.first_edge)) {
            (Some(target), Some(edge)) => edges[edge] = Edge::new(target, edges[edge].uses() | uses),
            (Some(target), None) => {
                known.edge = Some(edges.len());
                edges.push(Edge::new(target, uses));
            }
            (None, _) => {}
        }
    }

    fn find_target(&mut self, symbol: Symbol) -> Option<ObjectTarget> {
        let named = self.evaluator.evaluate(self.scene, symbol.into()).ok()?.symbol?;
        let relocation = [symbol, named].into_iter().find_map(|symbol| {
            let id = self.symbol_ids[symbol].expand()?;
            self.relocations[id].filter(|_| self.object.symbols[id].binding != Binding::Local)
        });
        relocation.or_else(|| {
            let (section, offset) = self.address_of(symbol)?;
            let is_merged = self.object.sections[section].flags.contains(SectionFlags::MERGE);
            Some(ObjectTarget::Local(
                self.section_numbers[section].filter(|_| !is_merged)?,
                offset.try_into().ok()?,
            ))
        })
    }
}

/// Whether control never passes the last of these instructions, in a section of this name.
fn is_ended_by(written: &[(Address, &Written)], section: &[u8]) -> bool {
    // The parts of `.init` and `.fini` are laid end to end to make one function, which `.init9` and `.fini0` end.
    let is_part = section.starts_with(b".init") && section != b".init9"
        || section.starts_with(b".fini") && section != b".fini0";
    let mut flows = written.iter().rev().map(|(_, it)| it.flow);
    let ends = match flows.next() {
        Some(Flow::Jump | Flow::PointerJump | Flow::Return) => true,
        Some(Flow::Call | Flow::PointerCall) => !is_part,
        _ => false,
    };
    ends && flows.next() != Some(Flow::Skip)
}
