//! Counts in the width of an address, when a loop's narrow counter is extended to index memory.
//!
//! Overflow wraps, so this needs proof that the counter never does: on every way back to the header, the
//! branches passed must bound it short of the end of its range. The narrow counter is then the low part of
//! the wide one.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_ir::{BinaryOp, Block, Function, Inst, Type, UnaryOp, Value};

use crate::analysis::{Facts, Graph, Inspect, Point, Range, mask_of, reset};
use crate::edit::Edit;

/// Phi inputs are searched linearly, so a header with more predecessors than this is left alone.
const PREDECESSOR_LIMIT: usize = 16;

#[derive(Clone, Copy, Default)]
struct Counter {
    /// How the wide counter extends it.
    extension: Option<UnaryOp>,
    wide: Option<Value>,
}

#[derive(Default)]
pub(crate) struct Widener {
    facts: Facts,
    counters: SecondaryMap<Value, Counter>,
    /// Each extension of a counter plus a constant, where that sum cannot wrap.
    extensions: Vec<(Value, Value, i64)>,
    /// The counters that may wrap when read as unsigned, and as signed.
    may_wrap: SecondaryMap<Value, [bool; 2]>,
}

impl Widener {
    pub(crate) fn run(&mut self, function: &mut Function, graph: &mut Graph) -> bool {
        if !graph.has_cycle() {
            return false;
        }
        graph.need_loops(function);
        self.facts.start(function);
        self.extensions.clear();
        self.may_wrap.clear();
        reset(&mut self.counters, function.value_count());
        for &block in graph.dominators.preorder() {
            self.facts.enter(function, graph, block);
            if graph.loops.depth(block) > 0 {
                self.find_extensions(function, graph, block);
                self.check_steps(function, graph, block);
            }
        }
        let mut has_changed = false;
        for &(extension, counter, offset) in &self.extensions {
            let Inst::Unary(op, _) = *function.inst(extension) else { continue };
            if self.may_wrap[counter][usize::from(op == UnaryOp::SignExtend)]
                || *self.counters[counter].extension.get_or_insert(op) != op
            {
                continue;
            }
            let wide =
                *self.counters[counter].wide.get_or_insert_with(|| widen(function, graph, counter, op));
            let offset = function.constant(function.pointer, offset as u128);
            *function.inst_mut(extension) = Inst::Binary(BinaryOp::Add, [wide, offset]);
            has_changed = true;
        }
        has_changed
    }

    fn find_extensions(&mut self, function: &Function, graph: &Graph, block: Block) {
        for value in function.insts(block).filter(|value| function.ty(*value) == function.pointer) {
            let Inst::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), narrow) = *function.inst(value)
            else {
                continue;
            };
            let (counter, offset) = function.base_and_offset(narrow);
            let own_loop = function
                .block_of(counter)
                .and_then(|home| graph.loops.innermost(home).filter(|id| graph.loops.header(*id) == home));
            if matches!(function.inst(counter), Inst::Phi { .. })
                && function.operands(counter).len() <= PREDECESSOR_LIMIT
                && own_loop.is_some_and(|id| graph.loops.contains(id, block))
                && let range = self.facts.range(Point::inside(function, graph, block), counter)
                && has_room(function.ty(counter), range, offset)[usize::from(op == UnaryOp::SignExtend)]
            {
                self.extensions.push((value, counter, offset));
            }
        }
    }

    fn check_steps(&mut self, function: &Function, graph: &Graph, latch: Block) {
        for &header in
            function.successors(latch).iter().filter(|target| graph.dominators.dominates(**target, latch))
        {
            let is_candidate = |phi: &Value| {
                function.ty(*phi) < function.pointer && function.operands(*phi).len() <= PREDECESSOR_LIMIT
            };
            for phi in function.phis(header).filter(is_candidate) {
                let (base, step) = function.base_and_offset(function.on_edge(phi, latch, header));
                let range = self.facts.range(Point::on_edge(function, graph, latch, header), phi);
                let stays = has_room(function.ty(phi), range, step);
                self.may_wrap[phi] =
                    [0, 1].map(|reading| self.may_wrap[phi][reading] || base != phi || !stays[reading]);
            }
        }
    }
}

/// Whether a counter of type `ty` in `range` can take `offset` without wrapping, read as unsigned and as signed.
fn has_room(ty: Type, range: Range, offset: i64) -> [bool; 2] {
    let (largest, offset) = (i128::from(mask_of(ty)), i128::from(offset));
    let fits =
        |(low, high): (i128, i128), least: i128| low + offset >= least && high + offset <= least + largest;
    [fits(range.bounds[0], 0), fits(range.bounds[1], !(largest / 2))]
}

/// Makes a wide counter, of which `counter` and its steps become the low parts.
fn widen(function: &mut Function, graph: &Graph, counter: Value, extension: UnaryOp) -> Value {
    let (header, pointer) = (function.block_of(counter).expect("a phi is in a block"), function.pointer);
    let wide = function.add_phi(header, pointer);
    let inputs: Vec<_> = function.phi_inputs(counter).collect();
    let steps: Vec<_> = inputs.iter().map(|(_, input)| function.base_and_offset(*input).1).collect();
    let mut stepped: Vec<(Value, Value)> = alloc::vec![(counter, wide)];
    for ((from, input), step) in inputs.into_iter().zip(steps) {
        let wide_input = if !graph.dominators.dominates(header, from) {
            function.add_before(Inst::Unary(extension, input), pointer, function.terminator(from))
        } else if let Some((_, known)) = stepped.iter().find(|(narrow, _)| *narrow == input) {
            *known
        } else {
            let step = function.constant(pointer, step as u128);
            let sum = function.add_before(Inst::Binary(BinaryOp::Add, [wide, step]), pointer, input);
            stepped.push((input, sum));
            sum
        };
        function.add_phi_input(wide, from, wide_input);
    }
    function.move_before(counter, function.after_phis(header));
    for (narrow, wide) in stepped {
        *function.inst_mut(narrow) = Inst::Unary(UnaryOp::Truncate, wide);
    }
    wide
}
