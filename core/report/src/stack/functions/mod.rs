//! The call graph of an image, and the functions where execution can begin.
//!
//! A call has a weight, which is what its caller holds meanwhile. An address that no description covers becomes a
//! function of its own, which is foreign.

mod handlers;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{HashMap, SortCompactly};
use embcc_obj::FormatError;
use embcc_obj::description::{
    CALLBACKS, CONSTRUCTORS, Destination, Edge, Families, Frame, PASSED_DOWN, Role, Traits, Uses, with_edges,
};

use super::{Assumptions, Cause, Kind};
use crate::Program;

#[derive(Default)]
pub struct Function {
    address: u64,
    size: u64,
    frame: Frame,
    edges: Vec<Edge>,
    /// The most that it holds itself.
    pub bytes: u64,
    pub causes: Vec<Cause>,
    /// Each callee, with the weight of the call.
    pub calls: Vec<(usize, u64)>,
    /// The families of the pointers that it calls, and the weight of those calls.
    pub pointer_calls: (Families, u64),
    /// A bit for each function of the family [`PASSED_DOWN`] whose address it takes.
    pub passes_down: u32,
    /// Its own bit, if it is such a function and nothing but code takes its address.
    pub passed_as: u32,
    /// The families that may lead to it in this program.
    pub reached_through: Families,
    is_in_data: bool,
    is_assumed: bool,
    /// How many vectors lead to it.
    vectors: usize,
}

impl Function {
    fn foreign(address: u64) -> Self {
        let frame = Frame { reached_through: CALLBACKS, ..Frame::default() };
        Self { address, frame, causes: [Cause::Foreign].into(), ..Self::default() }
    }
}

pub struct Functions<'a> {
    program: &'a Program<'a>,
    /// The described ones by address, then those of shared libraries, and then the other foreign ones.
    pub all: Vec<Function>,
    described_count: usize,
    foreign: HashMap<u64, usize>,
    reset_tables: Vec<Range<u64>>,
    pub roots: Vec<(usize, Kind)>,
    /// Those that a pointer may lead to.
    pub pointed_at: Vec<usize>,
}

impl<'a> Functions<'a> {
    pub fn of(program: &'a Program<'a>, assumptions: &Assumptions) -> Result<Self, FormatError> {
        let mut all = described(program);
        let described_count = all.len();
        all.extend(program.description.imports.iter().map(|_| Function::foreign(u64::MAX)));
        let (foreign, roots, pointed_at) = Default::default();
        let reset_tables = program.reset_tables();
        let mut functions = Self { program, reset_tables, described_count, all, foreign, roots, pointed_at };
        let entry = functions.at(program.entry);
        functions.roots.push((entry, Kind::Entry));
        functions.find_handlers(entry);
        for (names, kind) in [(&assumptions.entries, Kind::Entry), (&assumptions.handlers, Kind::Handler)] {
            for name in names {
                let named = functions.named(name)?;
                functions.roots.extend(named.into_iter().map(|function| (function, kind)));
            }
        }
        functions.roots.sort_compactly();
        functions.roots.dedup_by_key(|(function, _)| *function);
        functions.find_pointers();
        let routines =
            functions.all.iter().filter(|function| function.frame.traits.contains(Traits::ROUTINE));
        let routine_bytes = routines.map(|routine| routine.frame.bytes).max().unwrap_or(0);
        (0..functions.described_count)
            .for_each(|index| functions.connect(index, entry, routine_bytes.into()));
        functions.assume(assumptions)?;
        Ok(functions)
    }

    /// The program's own functions whose addresses are taken.
    pub fn callbacks(&self) -> impl Iterator<Item = usize> {
        self.pointed_at
            .iter()
            .copied()
            .filter(|index| !self.all[*index].frame.traits.contains(Traits::LIBRARY))
            .filter(|index| !self.is_in_reset_table(self.all[*index].address))
    }

    pub fn name(&self, function: usize) -> String {
        let import = function
            .checked_sub(self.described_count)
            .and_then(|at| self.program.description.imports.get(at));
        import.cloned().unwrap_or_else(|| self.program.name_of(self.all[function].address))
    }

    fn described_at(&self, address: u64) -> Option<usize> {
        let index =
            self.all[..self.described_count].partition_point(|it| it.address <= address).checked_sub(1)?;
        (address - self.all[index].address < self.all[index].size.max(1)).then_some(index)
    }

    fn at(&mut self, pointer: u64) -> usize {
        let address = self.program.code_address(pointer);
        self.described_at(address).unwrap_or_else(|| {
            *self.foreign.entry(address).or_insert_with(|| {
                self.all.push(Function::foreign(address));
                self.all.len() - 1
            })
        })
    }

    pub fn named(&mut self, name: &str) -> Result<Vec<usize>, FormatError> {
        if let Some(import) = self.program.description.imports.iter().position(|import| import == name) {
            return Ok([self.described_count + import].into());
        }
        let mut addresses = self.program.addresses_named(name)?;
        addresses.retain(|address| {
            self.described_at(*address).is_some()
                || self.program.section_at(*address).is_none_or(|section| section.is_code)
                || self.foreign.contains_key(&self.program.code_address(*address))
        });
        if addresses.is_empty() {
            return Err(FormatError(format!("'{name}' is not a function")));
        }
        Ok(addresses.into_iter().map(|address| self.at(address)).collect())
    }

    fn has_name(&self, function: usize, is_listed: impl Fn(&str) -> bool) -> bool {
        self.program.symbols_at(self.all[function].address).iter().any(|symbol| is_listed(&symbol.name))
    }

    /// The function whose start an edge leads to. Other addresses in code are labels.
    fn started_by(&mut self, edge: Edge) -> Option<usize> {
        let (pointer, destination) = self.program.description.targets[edge.target()];
        let address =
            Some(self.program.code_address(pointer)).filter(|_| destination == Destination::Code)?;
        let is_start = match self.described_at(address) {
            Some(index) => self.all[index].address == address,
            None => !self.program.symbols_at(address).is_empty(),
        };
        is_start.then(|| self.at(address))
    }

    fn is_in_reset_table(&self, address: u64) -> bool {
        self.reset_tables.iter().any(|table| table.contains(&address))
    }

    /// Each edge that is not a described function's, or is one from a table in code, with the role of its part.
    fn loose_edges(&self) -> Vec<(Edge, Role)> {
        let mut edges = Vec::new();
        for entry @ (part, _) in &self.program.parts {
            edges.extend(self.program.references_of(entry).iter().map(|(offset, edge)| {
                let is_vector = self.is_in_reset_table(part.address.wrapping_add((*offset).into()));
                (*edge, if is_vector { Role::Vectors } else { part.role })
            }));
        }
        edges
    }

    fn find_pointers(&mut self) {
        let loose = self.loose_edges().into_iter().map(|(edge, role)| (edge, role, None));
        let mut edges: Vec<_> = loose.collect();
        for index in (0..self.described_count).filter(|index| !self.is_among_vectors(*index)) {
            edges.extend(self.all[index].edges.iter().map(|edge| (*edge, Role::Referenced, Some(index))));
        }
        edges.retain(|(edge, role, _)| edge.uses().contains(Uses::ADDRESS) && *role != Role::Vectors);
        let mut bits = (0..u32::BITS).map(|bit| 1 << bit);
        for (edge, role, taker) in edges {
            let Some(index) = self.started_by(edge) else { continue };
            let function = &mut self.all[index];
            function.reached_through |=
                if role == Role::Constructors { CONSTRUCTORS } else { function.frame.reached_through };
            function.is_in_data |= taker.is_none();
            if function.frame.reached_through == PASSED_DOWN && function.passed_as == 0 {
                function.passed_as = bits.next().unwrap_or(0);
            }
            let bit = function.passed_as;
            taker.into_iter().for_each(|taker| self.all[taker].passes_down |= bit);
        }
        self.all
            .iter_mut()
            .filter(|function| function.is_in_data)
            .for_each(|function| function.passed_as = 0);
        self.pointed_at = (0..self.all.len()).filter(|index| self.all[*index].reached_through != 0).collect();
    }

    fn connect(&mut self, index: usize, entry: usize, routine_bytes: u64) {
        let program = self.program;
        let Function { address, size, frame: Frame { bytes, traits, calls_through, .. }, .. } =
            self.all[index];
        let (bytes, mut calls) = (u64::from(bytes), Vec::new());
        let after_jump = bytes.saturating_sub(program.description.pushed[0].into());
        let mut pointer_weight = bytes;
        for edge in core::mem::take(&mut self.all[index].edges) {
            let ((target, destination), uses) = (program.description.targets[edge.target()], edge.uses());
            let is_implied = uses.contains(Uses::IMPLIED)
                && matches!(destination, Destination::Code | Destination::Import);
            if !is_implied && !uses.intersects(Uses::CALL | Uses::JUMP | Uses::TAIL_CALL) {
                continue;
            }
            let is_imported = destination == Destination::Import;
            let callee = if is_imported { self.described_count + target as usize } else { self.at(target) };
            let builds_frame = |name: &str| {
                program.rules.iter().flat_map(|it| it.frame_routines).any(|start| name.starts_with(start))
            };
            match uses {
                // A label of its own, or a routine whose bytes it has counted.
                Uses::IMPLIED if callee == index || self.has_name(callee, builds_frame) => {}
                // A reset, or the way from a trap to its handler.
                Uses::JUMP if callee == entry || index == entry && self.is_handler_by_itself(callee) => {}
                _ if is_implied || uses.contains(Uses::CALL) => calls.push((callee, bytes)),
                _ if uses.contains(Uses::JUMP) => calls.push((callee, after_jump)),
                _ => calls.push((callee, 0)),
            }
            // Its calls through pointers may have moved into a routine that has a frame.
            if self.all[callee].frame.traits.contains(Traits::ROUTINE) {
                pointer_weight = bytes + routine_bytes;
            }
        }
        if traits.contains(Traits::RUNS_ON) {
            let end = address.saturating_add(size);
            let following = program.parts.get(program.parts.partition_point(|(part, _)| part.address < end));
            let next =
                following.filter(|_| program.part_at(end).is_none()).map_or(end, |(part, _)| part.address);
            calls.push((self.at(next), after_jump));
        }
        // With -flto, the library's compiled functions may have the program's assembly in them.
        let is_trusted = traits.contains(Traits::LIBRARY | Traits::HAND_WRITTEN);
        let starts_stack = is_trusted || index == entry && !traits.contains(Traits::LIBRARY);
        let causes = [
            (
                Cause::IndirectCall,
                traits.contains(Traits::CALLS_POINTER)
                    || traits.contains(Traits::JUMPS_TO_POINTER) && !is_trusted,
            ),
            (Cause::Alloca, traits.contains(Traits::DYNAMIC)),
            (Cause::Foreign, traits.contains(Traits::OPAQUE)),
            (Cause::SetsStack, traits.contains(Traits::SETS_STACK) && !starts_stack),
            (Cause::GrowsInLoop, traits.contains(Traits::GROWS_IN_LOOP)),
        ];
        let function = &mut self.all[index];
        function.causes = causes.into_iter().filter_map(|(cause, holds)| holds.then_some(cause)).collect();
        (function.bytes, function.calls, function.pointer_calls) =
            (bytes, calls, (calls_through, pointer_weight));
    }

    fn assume(&mut self, assumptions: &Assumptions) -> Result<(), FormatError> {
        for (caller, callees) in &assumptions.callees {
            let callees =
                callees.iter().map(|name| self.named(name)).collect::<Result<Vec<_>, _>>()?.concat();
            for index in self.named(caller)? {
                let function = &mut self.all[index];
                function.causes.retain(|cause| *cause != Cause::IndirectCall);
                function.pointer_calls.0 &= !CALLBACKS;
                function.calls.extend(callees.iter().map(|callee| (*callee, function.pointer_calls.1)));
            }
        }
        for (name, bytes) in &assumptions.depths {
            for index in self.named(name)? {
                let function = &mut self.all[index];
                let own = function.frame.bytes;
                if *bytes < own.into() {
                    return Err(FormatError(format!(
                        "--stack-assume gives '{name}' {bytes} bytes, but its own frame takes {own}"
                    )));
                }
                (function.causes, function.calls, function.pointer_calls) = Default::default();
                (function.bytes, function.is_assumed) = (*bytes, true);
            }
        }
        Ok(())
    }
}

/// By address. Functions that were folded into one have the worst of each.
fn described(program: &Program<'_>) -> Vec<Function> {
    let mut all = Vec::from_iter(with_edges(&program.description.functions, &program.description.edges));
    all.sort_compactly_by_key(|(function, _)| function.start);
    let merged = all.chunk_by(|(first, _), (second, _)| first.start == second.start).map(|equals| {
        let mut merged = Function { address: equals[0].0.start, ..Function::default() };
        let is_empty = equals.iter().all(|(function, _)| function.size == 0);
        for (function, edges) in equals.iter().filter(|(function, _)| is_empty || function.size != 0) {
            let (frame, more) = (&mut merged.frame, function.frame);
            (merged.size, frame.bytes) = (merged.size.max(function.size.into()), frame.bytes.max(more.bytes));
            frame.traits |= more.traits;
            frame.calls_through |= more.calls_through;
            frame.reached_through |= more.reached_through;
            merged.edges.extend_from_slice(edges);
        }
        merged
    });
    merged.collect()
}
