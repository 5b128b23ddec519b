//! The graph analyses of the function at hand, each computed only when needed and kept until edges change.
//!
//! A pass that removes an edge just rewrites the terminator and calls [`Graph::invalidate`]. Blocks and phi
//! inputs that are left over go at the next [`Graph::refresh`].

use cranelift_entity::SecondaryMap;
use embcc_ir::{Block, Cfg, Dominators, Function, Loops};

use crate::edit::Cursor;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Computed {
    #[default]
    Nothing,
    Cfg,
    Dominators,
    Loops,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) cfg: Cfg,
    pub(crate) dominators: Dominators,
    pub(crate) loops: Loops,
    computed: Computed,
    is_predecessor: SecondaryMap<Block, bool>,
}

impl Graph {
    pub(crate) fn invalidate(&mut self) {
        self.computed = Computed::Nothing;
    }

    /// Brings `cfg` up to date, and removes what can no longer be reached.
    pub(crate) fn refresh(&mut self, function: &mut Function) {
        if self.computed >= Computed::Cfg {
            return;
        }
        self.computed = Computed::Cfg;
        self.cfg.compute(function);
        for index in 0..function.order.len() {
            let block = function.order[index];
            if self.cfg.is_reachable(block) {
                self.prune_phis(function, block);
                continue;
            }
            while let Some(value) = function.first(block) {
                function.remove(value);
            }
        }
        function.order.retain(|block| self.cfg.is_reachable(*block));
    }

    fn prune_phis(&mut self, function: &mut Function, block: Block) {
        let predecessors = self.cfg.predecessors(block);
        let mut cursor = Cursor::over(function, block);
        while let Some(phi) = cursor.next_phi(function) {
            if function.operands(phi).len() != predecessors.len() {
                predecessors.iter().for_each(|from| self.is_predecessor[*from] = true);
                function.retain_phi_inputs(phi, |from| self.is_predecessor[from]);
                predecessors.iter().for_each(|from| self.is_predecessor[*from] = false);
            }
        }
    }

    pub(crate) fn need_dominators(&mut self, function: &mut Function) {
        self.refresh(function);
        if self.computed < Computed::Dominators {
            self.computed = Computed::Dominators;
            self.dominators.compute(function, &self.cfg);
        }
    }

    pub(crate) fn need_loops(&mut self, function: &mut Function) {
        self.need_dominators(function);
        if self.computed < Computed::Loops {
            self.computed = Computed::Loops;
            self.loops.compute(function, &self.cfg, &self.dominators);
        }
    }

    /// Whether an edge that closes a cycle leads to `block`.
    #[inline]
    pub(crate) fn is_cycle_head(&self, block: Block) -> bool {
        self.cfg.predecessors(block).last().is_some_and(|from| self.cfg.rank(*from) >= self.cfg.rank(block))
    }

    pub(crate) fn has_cycle(&self) -> bool {
        self.cfg.reverse_postorder().iter().any(|block| self.is_cycle_head(*block))
    }

    #[inline]
    pub(crate) fn only_predecessor(&self, block: Block) -> Option<Block> {
        if let [only] = self.cfg.predecessors(block) { Some(*only) } else { None }
    }
}
