//! Which blocks run, how often, and in what order they should stand.
//!
//! Without optimization the order is the source's. With it, rules of thumb weigh each edge; the weights
//! give frequencies by Wu and Larus's method, one loop depth at a time; and the order is a reverse
//! postorder that follows the heaviest edge, with rarely run blocks moved to the end. When size matters it
//! follows the shorter arm of each branch instead.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{
    Block, Cfg, Condition, Dominators, Function, Inst, Likelihood, Loop, Loops, Module, SymbolFlags,
};

use crate::Options;
use crate::mir::Run;

/// The frequency of a function's entry.
pub(crate) const ENTRY_FREQUENCY: u32 = 1 << 12;
/// Probabilities are fractions of this.
const CERTAIN: u64 = 1 << 20;
/// No loop is assumed to go round more often than this.
const MOST_ITERATIONS: u64 = 32;
/// Loops deeper than this are taken to run once, which bounds the number of passes.
const DEEPEST_LOOP: u32 = 6;

/// One distinct successor of a block.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub to: Block,
    probability: u32,
}

#[derive(Clone, Copy, Default)]
struct BlockFacts {
    exits: Run,
    /// In units of which the entry has [`CERTAIN`].
    mass: u64,
    /// For a loop's header, how often it runs for each entry, in units of [`CERTAIN`].
    iterations: u64,
    /// Every path from it ends in a call that does not return or is seldom made.
    is_doomed: bool,
    /// Some path to it takes no rare edge.
    is_usual: bool,
    is_visited: bool,
    /// How many instructions it dominates; only known when size matters.
    dominated: u32,
    /// Its index in the order.
    position: u32,
    /// Its index in `exits` while its predecessor's are being listed.
    listed_at: u32,
}

#[derive(Default)]
pub(crate) struct Placement {
    /// The reachable blocks, in the order to emit them.
    pub order: Vec<Block>,
    facts: SecondaryMap<Block, BlockFacts>,
    exits: Vec<Exit>,
    cfg: Cfg,
    dominators: Dominators,
    loops: Loops,
    stack: Vec<(Block, u32)>,
    is_weighed: bool,
}

impl Placement {
    pub fn compute(&mut self, options: &Options, module: &Module, function: &Function) {
        self.facts.clear();
        self.facts.resize(function.block_count());
        self.exits.clear();
        self.order.clear();
        self.is_weighed = options.optimizes();
        function.order.iter().for_each(|block| self.list_exits(function, *block));
        if !self.is_weighed {
            self.walk(function.entry());
            self.order.clear();
            self.order.extend(function.order.iter().filter(|block| self.facts[**block].is_visited));
            return;
        }
        self.cfg.compute(function);
        self.dominators.compute(function, &self.cfg);
        self.loops.compute(function, &self.cfg, &self.dominators);
        for index in (0..self.cfg.reverse_postorder().len()).rev() {
            self.weigh_exits(module, function, self.cfg.reverse_postorder()[index]);
        }
        let deepest = self.loops.all().map(|id| self.loops.depth(self.loops.header(id))).max().unwrap_or(0);
        (0..=deepest.min(DEEPEST_LOOP)).rev().for_each(|depth| self.spread_mass(depth));
        if options.for_size() {
            self.put_short_arms_first(function);
        }
        self.walk(function.entry());
        self.order.reverse();
        if !options.for_size() {
            self.sink_rare_blocks();
        }
        (0..).zip(&self.order).for_each(|(position, block)| self.facts[*block].position = position);
    }

    pub fn exits(&self, block: Block) -> &[Exit] {
        &self.exits[self.facts[block].exits.indices()]
    }

    /// The block's place in a reverse postorder. Unoptimized, all are alike.
    pub fn rank(&self, block: Block) -> u32 {
        if self.is_weighed { self.cfg.rank(block) } else { 0 }
    }

    pub fn frequency(&self, block: Block) -> u32 {
        Self::mass_as_frequency(self.facts[block].mass)
    }

    pub fn exit_frequency(&self, block: Block, exit: &Exit) -> u32 {
        Self::mass_as_frequency(self.facts[block].mass * u64::from(exit.probability) / CERTAIN)
    }

    /// Whether `block` heads a loop that goes round often.
    pub fn opens_hot_loop(&self, block: Block) -> bool {
        let facts = &self.facts[block];
        self.is_weighed && facts.iterations >= 4 * CERTAIN && facts.mass >= 2 * CERTAIN
    }

    /// Among the block at this position and those ahead of each loop around it, the position of the one that
    /// runs least.
    pub fn coldest_above(&self, position: usize) -> usize {
        let outwards =
            core::iter::successors(self.loops.innermost(self.order[position]), |id| self.loops.parent(*id));
        let ahead = outwards
            .filter_map(|id| self.dominators.parent(self.loops.header(id)))
            .map(|block| &self.facts[block]);
        let coldest = ahead.fold(&self.facts[self.order[position]], |best, next| {
            if 2 * next.mass < best.mass { next } else { best }
        });
        coldest.position as usize
    }

    /// The position of the nearest block that dominates those at `positions`.
    pub fn common_dominator(&self, positions: impl Iterator<Item = usize>) -> usize {
        self.dominator_of(positions.map(|position| self.order[position]))
            .map_or(0, |block| self.facts[block].position as usize)
    }

    /// The nearest block that dominates all of `blocks`.
    pub fn dominator_of(&self, blocks: impl Iterator<Item = Block>) -> Option<Block> {
        blocks.reduce(|all, block| self.dominators.common_dominator(all, block))
    }

    /// Has the successor that dominates least code placed first, so that the branch past it is short.
    fn put_short_arms_first(&mut self, function: &Function) {
        for &block in self.dominators.preorder().iter().rev() {
            self.facts[block].dominated += function.insts(block).count() as u32;
            let dominated = self.facts[block].dominated;
            self.dominators.parent(block).inspect(|parent| self.facts[*parent].dominated += dominated);
        }
        for &block in self.dominators.preorder() {
            if let [second, first] = &mut self.exits[self.facts[block].exits.indices()]
                && self.facts[second.to].dominated < self.facts[first.to].dominated
            {
                core::mem::swap(first, second);
            }
        }
    }

    fn mass_as_frequency(mass: u64) -> u32 {
        (mass / (CERTAIN / u64::from(ENTRY_FREQUENCY))).clamp(1, 1 << 30) as u32
    }

    /// Lists each successor once, weighted by how often it is named.
    fn list_exits(&mut self, function: &Function, block: Block) {
        let start = self.exits.len();
        for &to in function.successors(block) {
            let listed_at = self.facts[to].listed_at as usize;
            match self.exits.get_mut(listed_at) {
                Some(exit) if listed_at >= start && exit.to == to => {
                    exit.probability = (exit.probability + 1).min(4)
                }
                _ => {
                    self.facts[to].listed_at = self.exits.len() as u32;
                    self.exits.push(Exit { to, probability: 1 });
                }
            }
        }
        self.facts[block].exits = Run::new(start, self.exits.len());
    }

    /// Turns a block's exits into probabilities, lightest first. Its forward successors are done already.
    fn weigh_exits(&mut self, module: &Module, function: &Function, block: Block) {
        let run = self.facts[block].exits.indices();
        let terminator = function.last(block).map(|last| *function.inst(last));
        let innermost = self.loops.innermost(block);
        let mut total = 0;
        for index in run.clone() {
            let Exit { to, probability: count } = self.exits[index];
            let leaves_loop = innermost.is_some_and(|id| !self.loops.contains(id, to));
            let weight = match terminator {
                _ if self.facts[to].is_doomed => 1,
                Some(Inst::Branch {
                    targets,
                    likelihood: likelihood @ (Likelihood::Likely | Likelihood::Unlikely),
                    ..
                }) => {
                    if (to == targets[0]) == (likelihood == Likelihood::Likely) {
                        2048
                    } else {
                        16
                    }
                }
                _ if leaves_loop => 64,
                Some(Inst::Branch { condition, targets, .. }) => {
                    guess_weight(function, condition, to == targets[0], to)
                }
                _ => 1024 * count,
            };
            self.exits[index].probability = weight;
            total += u64::from(weight);
        }
        let exits = &mut self.exits[run];
        exits
            .iter_mut()
            .for_each(|exit| exit.probability = (u64::from(exit.probability) * CERTAIN / total) as u32);
        // Among equals, the one named first must come last, to be placed first.
        exits.reverse();
        exits.sort_by_key(|exit| exit.probability);
        let ends_badly = match terminator {
            Some(Inst::Unreachable) => true,
            _ => !exits.is_empty() && exits.iter().all(|exit| self.facts[exit.to].is_doomed),
        };
        self.facts[block].is_doomed = ends_badly || calls_cold_function(module, function, block);
    }

    /// Sends a unit of mass into each loop of `depth`, or into the entry, and sees how much comes round.
    fn spread_mass(&mut self, depth: u32) {
        let inside = |block: &&Block| self.loops.depth(**block) >= depth;
        self.cfg.reverse_postorder().iter().filter(inside).for_each(|block| self.facts[*block].mass = 0);
        let is_source = |block: Block| match self.loops.innermost(block) {
            Some(id) => self.loops.depth(block) == depth && self.loops.header(id) == block,
            None => self.cfg.rank(block) == 0,
        };
        for &block in self.cfg.reverse_postorder().iter().filter(inside) {
            let facts = &mut self.facts[block];
            facts.mass = match is_source(block) {
                true => CERTAIN,
                false => ((facts.mass * (facts.iterations.max(CERTAIN) >> 10)) >> 10).min(CERTAIN << 20),
            };
            let BlockFacts { mass, exits, .. } = *facts;
            for exit in &self.exits[exits.indices()] {
                let flow = mass * u64::from(exit.probability) / CERTAIN;
                if self.cfg.rank(exit.to) > self.cfg.rank(block) {
                    self.facts[exit.to].mass += flow;
                } else if is_source(exit.to) && self.is_inside(self.loops.innermost(exit.to), block) {
                    self.facts[exit.to].iterations += flow;
                }
            }
        }
        for header in self.loops.all().map(|id| self.loops.header(id)).filter(|header| is_source(*header)) {
            let leaving = CERTAIN.saturating_sub(self.facts[header].iterations);
            self.facts[header].iterations = CERTAIN * CERTAIN / leaving.max(CERTAIN / MOST_ITERATIONS);
        }
    }

    fn is_inside(&self, id: Option<Loop>, block: Block) -> bool {
        id.is_some_and(|id| self.loops.contains(id, block))
    }

    /// Lists the reachable blocks in postorder.
    fn walk(&mut self, entry: Block) {
        self.facts[entry].is_visited = true;
        self.stack.push((entry, self.facts[entry].exits.start));
        while let Some((block, next)) = self.stack.last_mut() {
            if *next == self.facts[*block].exits.end {
                self.order.push(*block);
                self.stack.pop();
                continue;
            }
            let to = self.exits[*next as usize].to;
            *next += 1;
            if !core::mem::replace(&mut self.facts[to].is_visited, true) {
                self.stack.push((to, self.facts[to].exits.start));
            }
        }
    }

    fn sink_rare_blocks(&mut self) {
        self.facts[self.order[0]].is_usual = true;
        for &block in &self.order {
            let BlockFacts { exits, is_usual, .. } = self.facts[block];
            let exits = &self.exits[exits.indices()];
            let heaviest = exits.last().map_or(0, |exit| exit.probability);
            for exit in exits.iter().filter(|exit| is_usual && exit.probability >= heaviest / 64) {
                self.facts[exit.to].is_usual = true;
            }
        }
        self.order.sort_by_key(|block| !self.facts[*block].is_usual);
    }
}

/// Values are seldom equal or negative, and a range check before a jump table seldom fails.
fn guess_weight(function: &Function, condition: embcc_ir::Value, if_true: bool, to: Block) -> u32 {
    if function.last(to).is_some_and(|last| matches!(function.inst(last), Inst::Switch(..))) {
        return 4096;
    }
    let likely_outcome = match *function.inst(condition) {
        Inst::Compare(Condition::Equal | Condition::FloatEqual | Condition::FloatUnordered, _) => false,
        Inst::Compare(Condition::NotEqual | Condition::FloatNotEqual | Condition::FloatOrdered, _) => true,
        Inst::Compare(order, [_, right]) if order.is_signed() && function.as_integer(right) == Some(0) => {
            matches!(order, Condition::SignedGreater | Condition::SignedGreaterOrEqual)
        }
        _ => return 1024,
    };
    if likely_outcome == if_true { 1280 } else { 768 }
}

fn calls_cold_function(module: &Module, function: &Function, block: Block) -> bool {
    let mut callees =
        function.insts(block).filter_map(|call| module.symbols.get(function.direct_callee(call)?));
    callees.any(|callee| callee.flags.contains(SymbolFlags::COLD))
}
