//! Finds where each variable is at each instruction, from the notes and the allocation.
//!
//! The function is [run](Flow) symbolically, with [`Facts`] for its state. So nothing is claimed that the code does
//! not bear out, whatever the allocator did. A block's last run gives every instruction and move its [`Point`].
//!
//! An instruction that opens a statement shows the variables as they are before that statement. The notes that
//! follow take effect from the next instruction.

use alloc::sync::Arc;
use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_base::HashMap;
use embcc_ir::{Inst, Origin, Reading, Scope, Value};
use smallvec::SmallVec;

use super::facts::{Fact, Facts, Fixed, Spot};
use super::flow::Flow;
use super::script::{Event, Script, Selected, Supply};
use super::source::{Declared, Nesting, Point, Shown, Site, SourceFunction};
use crate::allocate::Schedule;
use crate::mir::Run;
use crate::{EdgeId, InstructionKind, Location, MachineBlock, MachineFunction, RegisterSet, VirtualRegister};

/// How far back statements that have no code are looked for.
const EMPTY_STATEMENT_REACH: usize = 24;

#[derive(Default)]
pub(crate) struct Tracker {
    script: Script,
    nesting: Nesting,
    facts: Facts,
    recorder: Recorder,
    flow: Flow,
}

/// What the last run makes.
#[derive(Default)]
struct Recorder {
    out: SourceFunction,
    facts: Vec<Fact>,
    indices: HashMap<Fact, usize>,
    /// For each part, the index of the fact that showed it last.
    last_shown: Vec<usize>,
    instructions: Vec<Site>,
    /// For each move its own site, and that of a jump after it.
    moves: Vec<[Site; 2]>,
    block_count: usize,
}

/// What an instruction or a move overwrites.
#[derive(Default)]
struct Writes {
    units: RegisterSet,
    spills: SmallVec<[Spot; 2]>,
    /// Whether it takes down the frame.
    leaves: bool,
}

impl Writes {
    fn add(&mut self, spot: Spot) {
        self.units |= spot.units();
        self.spills.extend(matches!(spot, Spot::Spill(_)).then_some(spot));
    }

    fn spares(&self, spot: Spot) -> bool {
        matches!(spot, Spot::Fixed(_))
            || !(self.leaves || spot.units().meets(self.units) || self.spills.contains(&spot))
    }
}

/// One run through a block.
pub(super) struct Walk<'a> {
    selected: Selected<'a>,
    code: &'a MachineFunction,
    schedule: &'a Schedule,
    script: &'a Script,
    nesting: &'a Nesting,
    pub facts: &'a mut Facts,
    recorder: &'a mut Recorder,
    /// Whether this is the block's last run.
    pub is_recording: bool,
    /// The events that are still to happen before the present instruction.
    due: Run,
    /// The scope of the last statement, and the origin of the present instruction.
    scope: Option<Scope>,
    origin: Origin,
}

impl Tracker {
    /// Replaces the site of each instruction. Those of the moves wait for [`Self::finish`].
    pub fn run(&mut self, selected: Selected<'_>, code: &mut MachineFunction, schedule: &Schedule) {
        self.script.write(selected, code);
        self.nesting.compute(&selected.function.scopes);
        let (home, count) = (Spot::Fixed(self.script.intern(Fixed::Home)), code.blocks.len());
        let Self { script, nesting, facts, recorder, flow } = self;
        let at_home = (0..).zip(&script.parts).filter(|(_, part)| part.size == 0);
        facts.all.clear();
        facts.all.extend(at_home.map(|(key, _)| Fact { key, spot: home, reading: Reading::plain(0) }));
        *recorder = Recorder {
            last_shown: alloc::vec![usize::MAX; script.parts.len()],
            instructions: alloc::vec![Site::default(); code.instructions.len()],
            moves: alloc::vec![Default::default(); code.moves.len()],
            block_count: count,
            ..Recorder::default()
        };
        recorder.out.has_statements = selected.is_optimized;
        let (due, scope, origin, is_recording) = Default::default();
        let mut walk = Walk {
            selected,
            code,
            schedule,
            script,
            nesting,
            facts,
            recorder,
            is_recording,
            due,
            scope,
            origin,
        };
        flow.run(selected.placement, code, &mut walk);
        let sites = self.recorder.instructions.iter();
        code.instructions.iter_mut().zip(sites).for_each(|(instruction, site)| instruction.origin = *site);
    }

    /// Once the moves are instructions and the frame is laid out.
    pub fn finish(&mut self, function: &embcc_ir::Function, code: &mut MachineFunction) -> SourceFunction {
        let Recorder { out, mut facts, moves, block_count, .. } = core::mem::take(&mut self.recorder);
        for (block, data) in &code.blocks {
            let mut after_move = None;
            for instruction in &mut code.instructions[data.instructions.indices()] {
                match (instruction.kind, after_move) {
                    (InstructionKind::Move(index), _) => {
                        (instruction.origin, after_move) =
                            (moves[index as usize][0], Some(moves[index as usize][1]))
                    }
                    (_, Some(site)) if block.index() >= block_count => instruction.origin = site,
                    _ => {}
                }
            }
        }
        for fact in &mut facts {
            if let Spot::Spill(slot) = fact.spot {
                fact.spot = Spot::Fixed(self.script.intern(Fixed::In(code.frame.spill_slot(slot).into())));
            }
        }
        let placed = |fixed: &Fixed| match *fixed {
            Fixed::SlotAddress(slot) if code.frame.used_slots.contains(slot) => {
                Fixed::AddressOf(code.frame.slot(slot).into())
            }
            other => other,
        };
        facts.shrink_to_fit();
        let (parts, fixed) = (self.script.parts.clone(), self.script.fixed.iter().map(placed).collect());
        SourceFunction {
            declared: Arc::new(Declared { parts, fixed, facts, ..Declared::of(function, &code.frame) }),
            ..out
        }
    }
}

impl Walk<'_> {
    /// Gives `arrive` the facts on each way out.
    pub fn block(
        &mut self,
        block: MachineBlock,
        at_bottom: &mut Vec<Fact>,
        mut arrive: impl FnMut(MachineBlock, &Facts),
    ) {
        let (code, events) = (self.code, self.script.blocks[block.index()]);
        (self.due, self.scope) = (Run { start: events.start, end: events.start }, None);
        let mut has_moved = false;
        for index in code.blocks[block].instructions.indices() {
            let instruction = &code.instructions[index];
            let root = Value::new(instruction.origin.number().unwrap_or(0));
            (self.due.end, self.origin) =
                (self.due.end.max(self.script.due[root]), self.selected.function.origin(root));
            self.run_moves(self.schedule.before[index], instruction.kind == InstructionKind::Ops);
            if let InstructionKind::Jump(edge) = instruction.kind {
                self.run_moves(self.schedule.along[edge], false);
                has_moved = true;
            }
            self.run_instruction(index, root);
        }
        self.due.end = events.end;
        self.catch_up(events.end);
        let has_choice = code.blocks[block].edges.count() > 1;
        if has_choice {
            at_bottom.clone_from(&self.facts.all);
        }
        for edge in code.outgoing(block) {
            if has_choice {
                self.facts.all.clone_from(at_bottom);
            }
            let moves = self.schedule.along[edge];
            if !has_moved && !moves.is_empty() {
                self.run_moves(moves, false);
                let site = self.start(&Writes::default(), false);
                self.recorder.moves[moves.end as usize - 1][1] = site;
            }
            self.pass_arguments(edge);
            arrive(code.edges[edge].to, self.facts);
        }
    }

    fn spot(&self, location: Location, value: VirtualRegister) -> Option<Spot> {
        let class = self.code.class(value);
        let unit_bytes = class.widest.bytes() as u8 / class.units;
        match location {
            Location::Register(first) => Some(Spot::Register { first, units: class.units, unit_bytes }),
            Location::Memory(slot) => Some(Spot::Spill(slot)),
            Location::Constant(_) => None,
        }
    }

    fn whole(&self, value: VirtualRegister) -> Reading {
        Reading::plain(self.code.ty(value).bytes() as u8)
    }

    fn run_moves(&mut self, moves: Run, may_wait: bool) {
        for index in moves.indices() {
            let crate::Move { from, to, value } = self.code.moves[index];
            let (Some(spot), mut writes) = (self.spot(to, value), Writes::default()) else { continue };
            writes.add(spot);
            self.recorder.moves[index][0] = self.start(&writes, may_wait);
            match (from, self.spot(from, value)) {
                (_, Some(source)) => self.facts.copy(source, spot, self.whole(value).bytes),
                (Location::Constant(recipe), _) => {
                    self.hold_constant(self.script.key_of_recipe(self.code, recipe), spot, value)
                }
                _ => {}
            }
            self.facts.overwrite(writes.units, &writes.spills);
            self.facts.commit();
        }
    }

    fn hold_constant(&mut self, key: u32, spot: Spot, value: VirtualRegister) {
        if self.script.constants.contains_key(&key) {
            self.facts.pending.push(Fact { key, spot, reading: self.whole(value) });
        }
    }

    fn run_instruction(&mut self, index: usize, root: Value) {
        let (code, instruction) = (self.code, &self.code.instructions[index]);
        let clobbers = code.clobbers[instruction.clobbers as usize];
        let results = code.operands[instruction.operands()].iter().filter(|operand| operand.role.is_def());
        let results: SmallVec<[(VirtualRegister, Spot); 2]> = results
            .filter_map(|result| Some((result.value, self.spot(code.location(result), result.value)?)))
            .collect();
        let leaves = matches!(self.selected.function.inst(root), Inst::Return(_));
        let mut writes = Writes { units: clobbers.early | clobbers.late, leaves, ..Writes::default() };
        results.iter().for_each(|(_, spot)| writes.add(*spot));
        if instruction.kind != InstructionKind::Marker {
            self.recorder.instructions[index] = self.start(&writes, false);
        }
        self.facts.overwrite(writes.units, &writes.spills);
        for (value, spot) in results {
            let key = self.script.key_of(code, value);
            if code.values[value].is_shared {
                self.hold_constant(key, spot, value);
            } else if self.script.watched.contains(value) {
                self.facts.pending.push(Fact { key, spot, reading: self.whole(value) });
                self.facts.copy(Spot::Awaited(key), spot, u8::MAX);
                if self.facts.pending.len() > 1 {
                    self.facts.overwrite(RegisterSet::EMPTY, &[Spot::Awaited(key)]);
                }
            }
            self.facts.commit();
        }
    }

    /// Each parameter is where its argument is. So is a variable that equals a constant argument.
    fn pass_arguments(&mut self, edge: EdgeId) {
        let (code, script) = (self.code, self.script);
        for (parameter, argument) in code.bindings(edge) {
            let (source, whole, first) =
                (script.key_of(code, argument), self.whole(parameter), self.facts.pending.len());
            self.facts.derive(script.key_of(code, parameter), source, |_| Some(whole));
            let Some(constant) = script.constants.get(&source) else { continue };
            for index in first..self.facts.pending.len() {
                self.facts.copy(Spot::Fixed(*constant), self.facts.pending[index].spot, whole.bytes);
            }
        }
        code.bindings(edge).for_each(|(parameter, _)| self.facts.forget(script.key_of(code, parameter)));
        self.facts.commit();
    }

    /// Lets the events happen that are due before an instruction, and gives its site.
    fn start(&mut self, writes: &Writes, may_wait: bool) -> Site {
        if !self.is_recording {
            self.catch_up(self.due.end);
            return Site::default();
        }
        let events = &self.script.events[self.due.indices()];
        let opened =
            events.iter().rposition(|event| matches!(event, Event::Statement(_))).map_or(0, |last| last + 1);
        self.catch_up(if opened > 0 { self.due.start + opened as u32 } else { self.due.end });
        let site = self.record(&events[..opened], writes, may_wait && self.due.is_empty());
        self.catch_up(self.due.end);
        site
    }

    #[inline]
    fn catch_up(&mut self, end: u32) {
        let Self { script, facts, .. } = self;
        for index in core::mem::replace(&mut self.due.start, end)..end {
            match script.events[index as usize] {
                // What is out of scope has no value, and would only pile up.
                Event::Statement(Origin { scope, .. }) if self.scope.replace(scope) != Some(scope) => {
                    facts.all.retain(|fact| {
                        let part = script.parts.get(fact.key as usize).filter(|part| part.size > 0);
                        let variable = part.and_then(|part| part.variable.expand());
                        let own =
                            variable.map(|variable| self.selected.function.variables[variable].origin.scope);
                        own.is_none_or(|own| self.nesting.contains(own, scope))
                    });
                }
                Event::Statement(_) => {}
                Event::Binding { part: key, supply, reading } => {
                    match supply {
                        Supply::Nothing => {}
                        Supply::Fixed(index) => {
                            facts.pending.push(Fact { key, spot: Spot::Fixed(index), reading })
                        }
                        Supply::Key(source) => {
                            facts.derive(key, source, |inner| reading.after(inner));
                            if facts.pending.is_empty() && source as usize >= script.parts.len() {
                                facts.pending.push(Fact { key, spot: Spot::Awaited(source), reading });
                            } else if script.is_last_use(source, index) {
                                facts.forget(source);
                            }
                        }
                    }
                    facts.forget(key);
                    facts.commit();
                }
            }
        }
    }

    /// `opening` ends with the statement that starts here, if one does.
    fn record(&mut self, opening: &[Event], writes: &Writes, may_wait: bool) -> Site {
        let recorder = &mut *self.recorder;
        let view = recorder.view(self.script, self.facts, writes, self.selected.unsafe_units);
        let (out, mut origin) = (&mut recorder.out, self.origin);
        let first = out.statements.len();
        // An earlier statement starts here too, unless its scope has ended or a variable in that has changed.
        let mut changed: SmallVec<[Scope; 8]> = SmallVec::new();
        for event in opening.iter().rev().take(EMPTY_STATEMENT_REACH) {
            match *event {
                Event::Statement(own) => {
                    origin = if out.statements.len() == first { own } else { origin };
                    let has_changed = changed.iter().any(|scope| self.nesting.contains(*scope, own.scope));
                    if !has_changed && self.nesting.contains(own.scope, origin.scope) {
                        out.statements.insert(first, own.position);
                    }
                }
                Event::Binding { part, .. } => {
                    let variable = self.script.parts[part as usize].variable;
                    changed.extend(
                        variable.map(|variable| self.selected.function.variables[variable].origin.scope),
                    );
                }
            }
        }
        let statements =
            if opening.is_empty() { Run::default() } else { Run::new(first, out.statements.len()) };
        let point =
            Point { scope: origin.scope, view, statements, may_wait: may_wait && !opening.is_empty() };
        if out.points.last() != Some(&point) {
            out.points.push(point);
        }
        Site::numbered(origin.position, out.points.len() - 1)
    }
}

impl Recorder {
    /// Shows each part in the spot that is likely to last longest.
    fn view(&mut self, script: &Script, facts: &Facts, writes: &Writes, unsafe_units: RegisterSet) -> Run {
        let start = self.out.shown.len();
        let of_parts =
            &facts.all[..facts.all.partition_point(|fact| (fact.key as usize) < script.parts.len())];
        for own in of_parts.chunk_by(|one, other| one.key == other.key) {
            let last = &mut self.last_shown[own[0].key as usize];
            let is_real = |fact: &&Fact| {
                !matches!(fact.spot, Spot::Awaited(_)) && !fact.spot.units().meets(unsafe_units)
            };
            let cost = |fact: &Fact| (!writes.spares(fact.spot), self.facts.get(*last) != Some(fact));
            let best =
                own.iter().filter(is_real).map(|fact| (cost(fact), fact)).min_by_key(|(cost, _)| *cost);
            let Some(((is_brief, is_new), fact)) =
                best.filter(|_| script.parts[own[0].key as usize].variable.is_some())
            else {
                continue;
            };
            if is_new {
                *last = *self.indices.entry(*fact).or_insert_with(|| {
                    self.facts.push(*fact);
                    self.facts.len() - 1
                });
            }
            self.out.shown.push(Shown::new(*last, is_brief));
        }
        let (shown, previous) =
            (&mut self.out.shown, self.out.points.last().map_or(Run::default(), |point| point.view));
        if shown[previous.indices()] == shown[start..] {
            shown.truncate(start);
            return previous;
        }
        Run::new(start, shown.len())
    }
}
