//! The description of an object's functions, from which the stack of a program is bounded.
//!
//! The code generator states each function's frame and what its IR does with symbols. Any other symbol that its
//! instructions name is taken for a callee, which covers the runtime and outlined routines without a machine's help.
//! Hand-written instructions are judged by the machine's [`StackRules`]: a function holds at most the sum of what
//! they take, unless one of those is in a loop.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{HashMap, SortCompactly};
use embcc_obj::description::{
    self, CALLBACKS, Edge, Frame, Function, OBJECT_SECTION, ObjectDescription, ObjectTarget, Traits, Uses,
};
use embcc_obj::{Binding, Object, SectionFlags, SectionId, SectionKind, SymbolId, SymbolKind};
use embcc_targets::stack::{AssemblyLine, Flow, Growth, Link, StackRules};

use crate::balance::Balance;
use crate::evaluate::{Evaluator, Scene};
use crate::section::{GapKind, Place};
use crate::symbols::Definition;
use crate::{FixupKind, Statement, Stream, Symbol};

/// A section and an offset in it, after layout.
type Address = (SectionId, u64);

/// What a stream gathers if its object is to be described.
pub(crate) struct Notes {
    source: String,
    rules: &'static StackRules,
    compiled: Vec<(Symbol, Frame, Range<usize>)>,
    uses: Vec<(Symbol, Uses)>,
    written: Vec<Written>,
    /// The number of the present `asm` statement.
    statement: u32,
}

/// A hand-written instruction.
struct Written {
    place: Place,
    flow: Flow,
    growth: Growth,
    link: Link,
    statement: u32,
    target: Option<Symbol>,
}

/// Where a stream stood before a statement.
pub(crate) struct Mark {
    place: Place,
    fixups: usize,
}

impl Stream {
    /// Has an ELF object describe its functions, as coming from a source of this name.
    pub fn describe_as(&mut self, source: &str) {
        let (compiled, uses, written) = Default::default();
        self.stack_notes = StackRules::of(self.format.machine)
            .filter(|_| self.format.container == crate::ObjectFormat::Elf)
            .map(|rules| Notes { source: source.into(), rules, compiled, uses, written, statement: 0 });
    }

    /// Describes a compiled function. A naked one loses [`Traits::RUNS_ON`] if its assembly ends it.
    pub fn describe_function(&mut self, symbol: Symbol, frame: Frame) {
        if let Some(notes) = &mut self.stack_notes {
            notes.compiled.push((symbol, frame, notes.uses.len()..notes.uses.len()));
        }
    }

    /// Says that an `asm` statement starts.
    pub fn describe_statement(&mut self) {
        self.stack_notes.iter_mut().for_each(|notes| notes.statement += 1);
    }

    /// Says what the function described last does with a symbol.
    #[inline]
    pub fn describe_use(&mut self, symbol: Symbol, uses: Uses) {
        if let Some(notes) = &mut self.stack_notes
            && let Some((.., own)) = notes.compiled.last_mut()
        {
            notes.uses.push((symbol, uses));
            own.end += 1;
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { place: self.place(), fixups: self.sections[self.current].fixups.len() }
    }

    /// Notes the instruction that has been assembled since `mark`.
    pub(crate) fn note_instruction(
        &mut self,
        Mark { place, fixups }: Mark,
        mnemonic: &[u8],
        operands: &[u8],
    ) {
        let section = &self.sections[place.section];
        let Some(rules) = self.stack_notes.as_ref().map(|notes| notes.rules).filter(|_| section.is_code())
        else {
            return;
        };
        let branches = section.gaps[place.gaps as usize..]
            .iter()
            .filter(|gap| matches!(gap.kind, GapKind::Branch { .. }));
        let mut values =
            branches.map(|gap| gap.value).chain(section.fixups[fixups..].iter().map(|fixup| fixup.value));
        let target = values.find_map(|value| value.symbol.expand());
        let evaluate = &mut |text: &str| {
            let mut statement = Statement::new(text.as_bytes(), self);
            statement.expression().ok().filter(|_| statement.is_at_end())?.as_number()
        };
        let [mnemonic, operands] = [mnemonic, operands].map(String::from_utf8_lossy);
        let mut line = AssemblyLine { mnemonic: &mnemonic, operands: &operands, evaluate };
        let (flow, growth) = match (rules.effect)(&mut line) {
            // `.inst` and its kin.
            _ if mnemonic.starts_with('.') => (Flow::Next, Growth::Unknown),
            effect => effect,
        };
        let link = (rules.link)(&line);
        if let Some(notes) = &mut self.stack_notes {
            notes.written.push(Written { place, flow, growth, link, statement: notes.statement, target });
        }
    }
}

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
                false if frame.traits.contains(Traits::ROUTINE) && known.uses == Uses::ADDRESS => continue,
                true => Uses::ADDRESS,
                false => Uses::IMPLIED,
            };
            self.add_edge(symbol, uses);
        }
        frame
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
        // The parts of `.init` and `.fini` are laid end to end to make one function, which `.init9` and `.fini0` end.
        let name = &self.scene.sections[extent.start.0].spec.name;
        let is_part = name.starts_with(b".init") && name != b".init9"
            || name.starts_with(b".fini") && name != b".fini0";
        let mut flows = written.iter().rev().map(|(_, it)| it.flow);
        let ends = match flows.next() {
            Some(Flow::Jump | Flow::PointerJump | Flow::Return) => true,
            Some(Flow::Call | Flow::PointerCall) => !is_part,
            _ => false,
        };
        if ends && flows.next() != Some(Flow::Skip) {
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
