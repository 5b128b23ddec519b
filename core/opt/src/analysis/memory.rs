//! What memory is known to hold at a point, from earlier loads and stores.
//!
//! Every write makes a new *state* of memory, and so does every block where different states meet. An
//! access leaves a record of its value and its state under its address. A dominating record still holds if
//! a search back through the states, from here to its own, meets no write that may touch it.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::HashMap;
use embcc_ir::{Block, Function, Value};

use super::{Aliases, Graph, Location, reset};
use crate::edit::clear_table;
use crate::unit::Unit;

/// How many states one search may visit.
const SEARCH_LIMIT: usize = 100;
/// How many records of one address are tried for the end of a block.
const RECORD_LIMIT: usize = 24;

#[derive(Clone, Copy)]
enum Cause {
    /// An instruction, after another state.
    Write(Value, u32),
    /// The start of a block.
    Meeting(Block),
}

/// That some bytes held a value at some point.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) value: Value,
    pub(crate) block: Block,
    state: u32,
    /// The previous record of the address, and the nearest one that dominates this; counted from 1.
    earlier: u32,
    outer: u32,
}

/// The bytes asked about, with what is needed to tell which writes touch them.
#[derive(Clone, Copy)]
pub(crate) struct Query<'pass> {
    pub(crate) function: &'pass Function,
    pub(crate) graph: &'pass Graph,
    pub(crate) unit: &'pass Unit<'pass>,
    pub(crate) location: &'pass Location,
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) aliases: Aliases,
    /// The cause of each state, and the last search that visited it.
    states: Vec<(Cause, u32)>,
    /// The states at the start and at the end of each block.
    block_states: SecondaryMap<Block, [u32; 2]>,
    /// The state that a write makes; 0 for other instructions.
    state_after: SecondaryMap<Value, u32>,
    current: u32,
    searches: u32,
    pending: Vec<u32>,
    records: Vec<Record>,
    newest: HashMap<(Value, i64), u32>,
}

impl Memory {
    pub(crate) fn start(&mut self, function: &Function, graph: &Graph, unit: &Unit<'_>) {
        self.aliases.compute(function, &graph.cfg);
        self.states.clear();
        self.records.clear();
        self.searches = 0;
        clear_table(&mut self.newest, function);
        reset(&mut self.state_after, function.value_count());
        for &block in graph.cfg.reverse_postorder() {
            let mut incoming = graph.cfg.predecessors(block).iter().map(|from| self.block_states[*from][1]);
            let common = incoming
                .next()
                .filter(|first| !graph.is_cycle_head(block) && incoming.all(|state| state == *first));
            let start = common.unwrap_or_else(|| self.new_state(Cause::Meeting(block)));
            let mut state = start;
            for value in function.insts(block).filter(|value| Aliases::may_write(function, unit, *value)) {
                state = self.new_state(Cause::Write(value, state));
                self.state_after[value] = state;
            }
            self.block_states[block] = [start, state];
        }
    }

    fn new_state(&mut self, cause: Cause) -> u32 {
        self.states.push((cause, 0));
        self.states.len() as u32 - 1
    }

    /// Moves to the start of `block`.
    pub(crate) fn enter(&mut self, block: Block) {
        self.current = self.block_states[block][0];
    }

    /// Moves past an instruction.
    #[inline]
    pub(crate) fn pass(&mut self, value: Value) {
        if self.state_after[value] != 0 {
            self.current = self.state_after[value];
        }
    }

    fn record(&self, number: u32) -> Option<Record> {
        self.records.get((number as usize).wrapping_sub(1)).copied()
    }

    fn dominating(&self, graph: &Graph, block: Block, mut number: u32) -> u32 {
        while let Some(record) =
            self.record(number).filter(|record| !graph.dominators.dominates(record.block, block))
        {
            number = record.outer;
        }
        number
    }

    /// Notes that `location` holds `value` here. Blocks must come in the preorder of the dominator tree.
    pub(crate) fn remember(
        &mut self,
        graph: &Graph,
        block: Block,
        location: &Location,
        value: Value,
    ) -> Record {
        let earlier =
            self.newest.insert((location.base, location.offset), self.records.len() as u32 + 1).unwrap_or(0);
        let outer = self.dominating(graph, block, earlier);
        let record = Record { value, block, state: self.current, earlier, outer };
        self.records.push(record);
        record
    }

    fn newest(&self, location: &Location) -> u32 {
        self.newest.get(&(location.base, location.offset)).copied().unwrap_or(0)
    }

    /// What was last loaded from the address or stored there, if the bytes asked about are still the same.
    pub(crate) fn content(&mut self, query: Query<'_>, block: Block) -> Option<Value> {
        let Query { function, graph, location, .. } = query;
        let record = self.record(self.dominating(graph, block, self.newest(location)))?;
        self.survives(query, [record.state, self.current]).then(|| function.resolve(record.value))
    }

    /// As [`content`](Self::content), for the end of any block, once all have been walked.
    pub(crate) fn content_at_end(&mut self, query: Query<'_>, block: Block) -> Option<Value> {
        let Query { function, graph, location, .. } = query;
        let records =
            core::iter::successors(self.record(self.newest(location)), |record| self.record(record.earlier));
        let record =
            records.take(RECORD_LIMIT).find(|record| graph.dominators.dominates(record.block, block))?;
        let span = [record.state, self.block_states[block][1]];
        self.survives(query, span).then(|| function.resolve(record.value))
    }

    /// Whether another access has left a record of `location`.
    pub(crate) fn is_shared(&self, location: &Location) -> bool {
        self.record(self.newest(location)).is_some_and(|record| record.earlier != 0)
    }

    /// Whether the bytes are the same at `record` as at the start of `block`, which dominates it.
    pub(crate) fn is_same_since(&mut self, query: Query<'_>, block: Block, record: Record) -> bool {
        self.survives(query, [self.block_states[block][0], record.state])
    }

    fn survives(&mut self, query: Query<'_>, [old, new]: [u32; 2]) -> bool {
        let Query { function, graph, unit, location } = query;
        self.searches += 1;
        self.states[old as usize].1 = self.searches;
        self.pending.clear();
        self.pending.push(new);
        for _ in 0..SEARCH_LIMIT {
            let Some(state) = self.pending.pop() else { return true };
            let (cause, last_search) = &mut self.states[state as usize];
            match *cause {
                _ if core::mem::replace(last_search, self.searches) == self.searches => {}
                Cause::Write(write, previous) => {
                    let touch = function.block_of(write).map(|_| self.aliases.writes(function, unit, write));
                    if touch.is_some_and(|touch| self.aliases.overlaps(function, unit, &touch, location)) {
                        return false;
                    }
                    self.pending.push(previous);
                }
                Cause::Meeting(block) => match graph.cfg.predecessors(block) {
                    many if many.len() > SEARCH_LIMIT => return false,
                    few => self.pending.extend(few.iter().map(|from| self.block_states[*from][1])),
                },
            }
        }
        false
    }
}
