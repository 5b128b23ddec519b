//! Lowers a switch: runs of close cases become jump tables or bit tests, and a binary search finds the run.

use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::SortCompactly;
use embcc_ir::{
    BinaryOp, Block, Case, Condition, Extension, Inst, JumpTable, JumpTableId, Likelihood, Type, Value,
};

use super::Rewriter;

/// Fewer cases than this are compared one by one.
const FEWEST_IN_TABLE: usize = 4;
/// Entries may be as small as 16 bits, and must reach past the table and a far jump for each of them.
const MOST_IN_TABLE: u128 = 8192;
/// Up to this many clusters are tried in turn rather than searched.
const MOST_IN_TURN: usize = 3;

type Arm = (Case, Block);

struct Lowering<'a, 'function> {
    rewriter: &'a mut Rewriter<'function>,
    subject: Value,
    default: Block,
    /// Every edge made to one of the switch's targets, as target and source.
    edges: Vec<(Block, Block)>,
}

/// How many values lie from the first arm to the last.
fn span(arms: &[Arm]) -> u128 {
    u128::from(arms[arms.len() - 1].0.high.abs_diff(arms[0].0.low)) + 1
}

impl Rewriter<'_> {
    pub(super) fn lower_switch(&mut self, switch: Value, subject: Value, table: JumpTableId) {
        self.builder.move_before(switch);
        let origin = self.builder.current_block();
        self.builder.function.remove(switch);
        self.builder.move_to_end(origin);
        let JumpTable { targets, cases } = core::mem::take(&mut self.builder.function.jump_tables[table]);
        let mut arms: Vec<Arm> = Vec::new();
        for (case, &target) in
            cases.into_iter().zip(&targets[1..]).filter(|(_, target)| **target != targets[0])
        {
            match arms.last_mut() {
                Some((last, same)) if *same == target && last.high + 1 == case.low => last.high = case.high,
                _ => arms.push((case, target)),
            }
        }
        let sparseness = match self.options {
            options if options.no_jump_tables => 0,
            options if options.for_size() => 3,
            _ => 8,
        };
        let clusters = cluster(&arms, sparseness, self.index());
        let mut lowering = Lowering { rewriter: self, subject, default: targets[0], edges: Vec::new() };
        lowering.search(&clusters);
        let mut edges = lowering.edges;
        edges.sort_compactly();
        edges.dedup();
        edges.chunk_by(|first, second| first.0 == second.0).for_each(|edges| self.mend_phis(origin, edges));
    }

    /// Makes the phis of one target take from each of its new predecessors what they took from `origin`.
    fn mend_phis(&mut self, origin: Block, edges: &[(Block, Block)]) {
        let (function, (target, first)) = (&mut *self.builder.function, edges[0]);
        for phi in function.phis(target).collect::<Vec<Value>>() {
            let Some((_, value)) = function.phi_inputs(phi).find(|(from, _)| *from == origin) else {
                continue;
            };
            edges[1..].iter().for_each(|(_, from)| function.add_phi_input(phi, *from, value));
        }
        // Sorted by id, `origin` comes first if it is still a predecessor.
        function.rename_predecessor(target, origin, first);
    }
}

/// Groups arms into runs that have a case for at least one value in `sparseness`, or that one word of bits
/// can test. Every other arm stands alone.
fn cluster(arms: &[Arm], sparseness: u128, word: Type) -> Vec<&[Arm]> {
    let is_dense = |run: &[Arm]| span(run) <= MOST_IN_TABLE.min(sparseness * run.len() as u128);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in 0..arms.len() {
        let mut run = index..index + 1;
        let may_join = |before: &mut Range<usize>, end| {
            is_dense(&arms[before.start..end]) || fits_bit_test(&arms[before.start..end], word)
        };
        while let Some(before) = runs.pop_if(|before| may_join(before, run.end)) {
            run.start = before.start;
        }
        runs.push(run);
    }
    let is_worth_it = |run: &[Arm]| run.len() >= if fits_bit_test(run, word) { 3 } else { FEWEST_IN_TABLE };
    runs.into_iter()
        .map(|run| &arms[run])
        .flat_map(|run| run.chunks(if is_worth_it(run) { run.len() } else { 1 }))
        .collect()
}

fn fits_bit_test(arms: &[Arm], word: Type) -> bool {
    span(arms) <= word.bits().into() && arms.iter().all(|(_, target)| *target == arms[0].1)
}

impl Lowering<'_, '_> {
    fn search(&mut self, clusters: &[&[Arm]]) {
        if clusters.len() > MOST_IN_TURN {
            let (below, above) = clusters.split_at(clusters.len() / 2);
            let is_below = self.compare(Condition::SignedLess, self.subject, above[0][0].0.low);
            let blocks = [self.rewriter.builder.new_block(), self.rewriter.builder.new_block()];
            self.rewriter.builder.branch(is_below, blocks[0], blocks[1], Likelihood::Unknown);
            for (block, half) in blocks.into_iter().zip([below, above]) {
                self.rewriter.builder.start_block(block);
                self.search(half);
            }
            return;
        }
        // A table settles most values, so it is tried first.
        let mut in_turn = clusters.to_vec();
        in_turn.sort_compactly_by_key(|arms| core::cmp::Reverse(arms.len()));
        in_turn.into_iter().for_each(|arms| self.test(arms));
        self.note_edge(self.default);
        self.rewriter.builder.jump(self.default);
    }

    /// Jumps to the arm of a cluster that holds the subject, or else goes on in a new block.
    fn test(&mut self, arms: &[Arm]) {
        let (Case { low, high }, target) = arms[0];
        let otherwise = self.rewriter.builder.new_block();
        if arms.len() == 1 && low == high {
            let is_equal = self.compare(Condition::Equal, self.subject, low);
            self.leave_if(is_equal, target, otherwise);
        } else {
            // A table that starts near 0 may as well start there, which saves the subtraction.
            let is_bit_test = fits_bit_test(arms, self.rewriter.index());
            let base = if !is_bit_test && (0..=2).contains(&low) { 0 } else { low };
            let index = self.rewriter.builder.binary_with(BinaryOp::Add, self.subject, base.wrapping_neg());
            let last = arms[arms.len() - 1].0.high.wrapping_sub(base);
            let is_inside = self.compare(Condition::UnsignedLessOrEqual, index, last);
            if arms.len() == 1 {
                self.leave_if(is_inside, target, otherwise);
            } else {
                let inside = self.rewriter.builder.new_block();
                self.rewriter.builder.branch(is_inside, inside, otherwise, Likelihood::Unknown);
                self.rewriter.builder.start_block(inside);
                let index = self.rewriter.builder.resize(index, self.rewriter.index(), Extension::Zero);
                let values = arms.iter().flat_map(|&(case, target)| {
                    (case.low..=case.high).map(move |value| ((value - base) as usize, target))
                });
                if is_bit_test {
                    self.test_bit(index, values.fold(0, |mask, (bit, _)| mask | 1 << bit), target);
                } else {
                    self.jump_through_table(index, last as usize + 1, values, otherwise);
                }
            }
        }
        self.rewriter.builder.start_block(otherwise);
    }

    fn test_bit(&mut self, index: Value, mask: i64, target: Block) {
        let builder = &mut self.rewriter.builder;
        let mask = builder.integer(builder.function.ty(index), mask);
        let shifted = builder.binary(BinaryOp::UnsignedShiftRight, mask, index);
        let is_set = builder.binary_with(BinaryOp::And, shifted, 1);
        self.note_edge(self.default);
        self.leave_if(is_set, target, self.default);
    }

    /// The entries that no case fills lead to `otherwise`, since those below the first may be another cluster's.
    fn jump_through_table(
        &mut self,
        index: Value,
        size: usize,
        values: impl Iterator<Item = (usize, Block)>,
        otherwise: Block,
    ) {
        let mut targets = alloc::vec![otherwise; size];
        for (entry, target) in values {
            targets[entry] = target;
            self.note_edge(target);
        }
        let table = self.rewriter.builder.function.jump_tables.push(JumpTable { targets, cases: Vec::new() });
        self.rewriter.builder.terminate(Inst::Switch(index, table));
    }

    fn compare(&mut self, condition: Condition, value: Value, with: i64) -> Value {
        let builder = &mut self.rewriter.builder;
        let with = builder.integer(builder.function.ty(value), with);
        builder.compare(condition, Type::I32, value, with)
    }

    fn leave_if(&mut self, condition: Value, target: Block, otherwise: Block) {
        self.note_edge(target);
        self.rewriter.builder.branch(condition, target, otherwise, Likelihood::Unknown);
    }

    fn note_edge(&mut self, target: Block) {
        self.edges.push((target, self.rewriter.builder.current_block()));
    }
}
