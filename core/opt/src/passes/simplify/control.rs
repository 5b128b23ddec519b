//! Phis, calls and terminators, and which blocks the walk can still reach.

use core::iter;

use embcc_ir::{Block, CallEffects, Inst, Parameter, SignatureId, UnaryOp, Value};
use smallvec::SmallVec;

use super::{CALL_KIND, Simplifier, pack};
use crate::analysis::fold;
use crate::edit::{Cursor, Edit};

/// How many of the phis before it a phi is compared with.
const TWIN_PHI_LIMIT: usize = 8;

/// How many inputs a phi may have for an operation to be folded into it.
const FOLDED_INPUT_LIMIT: usize = 8;

/// What the walk has made of a block.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Progress {
    #[default]
    Ahead,
    Dead,
    Live,
    /// Live, and its terminator has lost edges.
    Cut,
}

impl Simplifier<'_> {
    /// Whether the current block can be reached. Its phis lose the inputs of dead edges.
    pub(super) fn enter_block(&mut self) -> bool {
        let (block, progress) = (self.block, &mut self.scratch.progress);
        if !self.has_cut_edges {
            progress[block] = Progress::Live;
            return true;
        }
        let target_of = |from: Block| self.function.successors(from).first().copied();
        let is_live = |from: &Block| match progress[*from] {
            Progress::Ahead => !self.graph.dominators.dominates(block, *from),
            Progress::Cut => target_of(*from) == Some(block),
            known => known == Progress::Live,
        };
        let predecessors = self.graph.cfg.predecessors(block);
        let is_reached = predecessors.iter().any(is_live);
        let is_dead = |from: &&Block| progress[**from] != Progress::Ahead && !is_live(from);
        self.scratch.dead_edges.clear();
        self.scratch.dead_edges.extend(predecessors.iter().filter(is_dead));
        self.scratch.dead_edges.sort_unstable();
        progress[block] = if is_reached { Progress::Live } else { Progress::Dead };
        let mut cursor = Cursor::over(self.function, block);
        while let Some(phi) = cursor.next_phi(self.function).filter(|_| !self.scratch.dead_edges.is_empty()) {
            self.function
                .retain_phi_inputs(phi, |from| self.scratch.dead_edges.binary_search(&from).is_err());
        }
        is_reached
    }

    fn cut_edges(&mut self, terminator: Inst) {
        self.function.set_terminator(self.block, terminator);
        self.scratch.progress[self.block] = Progress::Cut;
        self.has_cut_edges = true;
    }

    pub(super) fn phi(&mut self, phi: Value) -> Option<Value> {
        let function = &*self.function;
        let (ty, inputs) = (function.ty(phi), function.operands(phi));
        let is_undefined = |input: &Value| *function.inst(*input) == Inst::Undefined;
        let mut defined = inputs.iter().copied().filter(|input| *input != phi && !is_undefined(input));
        let Some(first) = defined.next() else { return Some(self.function.leaf(Inst::Undefined, ty)) };
        let is_available = function.block_of(first).is_none_or(|home| {
            let is_met = self.scratch.progress[home] != Progress::Ahead && !inputs.iter().any(is_undefined);
            home != self.block && (is_met || self.graph.dominators.dominates(home, self.block))
        });
        if is_available && defined.all(|input| input == first) {
            return Some(first);
        }
        self.scratch.facts.bits.note(function, phi);
        let earlier = iter::successors(function.previous(phi), |other| function.previous(*other));
        earlier.take(TWIN_PHI_LIMIT).find(|other| function.phi_inputs(*other).eq(function.phi_inputs(phi)))
    }

    pub(super) fn call(&mut self, call: Value) -> Option<Value> {
        let callee = self.function.direct_callee(call)?;
        if let Some(result) = self.library_call(call, callee) {
            return Some(result);
        }
        let summary = self.unit.summaries[callee];
        let Inst::Call { signature, effects, .. } = self.function.inst_mut(call) else { return None };
        if *effects != CallEffects::ReturnsTwice && summary.effects < *effects {
            (*effects, self.has_changed) = (summary.effects, true);
        }
        let (effects, signature) = (*effects, *signature);
        self.drop_arguments(call, signature, summary.ignored_parameters);
        let terminator = self.function.terminator(self.block);
        if summary.never_returns
            && self.function.next(call).is_some_and(|next| self.inst(next) != Inst::Unreachable)
        {
            while let Some(next) = self.function.next(call).filter(|next| *next != terminator) {
                self.function.remove(next);
            }
            self.cut_edges(Inst::Unreachable);
            return None;
        }
        let (signature, operands, ty) =
            (&self.function.signatures[signature], self.function.operands(call), self.function.ty(call));
        let is_by_value = signature.parameters.iter().all(|parameter| parameter.copy.is_none());
        if effects != CallEffects::None
            || signature.results.len() != 1
            || operands.len() > 3
            || !is_by_value
            || !self.may_share
        {
            return None;
        }
        let padded = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        let key = pack([CALL_KIND, operands.len() as u8, ty as u8], padded);
        self.twin(key, false).or_else(|| self.scratch.numbers.insert(key, call).and(None))
    }

    fn drop_arguments(&mut self, call: Value, signature: SignatureId, ignored: u32) {
        for index in (0..u32::BITS - ignored.leading_zeros())
            .filter(|index| ignored >> index & 1 != 0)
            .map(|index| index as usize)
        {
            if let Some(&Parameter { ty, copy: None, .. }) =
                self.function.signatures[signature].parameters.get(index)
            {
                let undefined = self.function.leaf(Inst::Undefined, ty);
                self.has_changed |=
                    core::mem::replace(&mut self.function.operands_mut(call)[index + 1], undefined)
                        != undefined;
            }
        }
    }

    /// Does an operation on the inputs of a phi that nothing else uses, if it costs nothing on any of them:
    /// each is a constant, or a comparison that only has to be turned round.
    pub(super) fn fold_into_phi(&mut self, value: Value) -> Option<Value> {
        let (function, inst) = (&*self.function, self.inst(value));
        let phi = *function
            .operands(value)
            .first()
            .filter(|phi| matches!(function.inst(**phi), Inst::Phi { .. }))?;
        let block = function
            .block_of(phi)
            .filter(|block| self.has_one_use(phi) && !self.graph.is_cycle_head(*block))?;
        let result_for = |input: u128| {
            fold(
                function,
                value,
                |operand| if operand == phi { Some(input) } else { function.as_bits(operand) },
            )
        };
        let mut inputs: SmallVec<[(Block, Result<u128, Inst>); FOLDED_INPUT_LIMIT]> = SmallVec::new();
        for (from, input) in function.phi_inputs(phi) {
            let folded = match (function.as_bits(input), *function.inst(input)) {
                _ if inputs.len() == FOLDED_INPUT_LIMIT
                    || matches!(inst, Inst::Unary(UnaryOp::IsConstant, _)) =>
                {
                    return None;
                }
                (Some(bits), _) => Ok(result_for(bits)?),
                (_, Inst::Compare(condition, operands))
                    if function.ty(value).is_integer() && function.block_of(input) == Some(from) =>
                {
                    match (result_for(0)?, result_for(1)?) {
                        (0, 1) => Err(Inst::Compare(condition, operands)),
                        (1, 0) => Err(Inst::Compare(condition.inverse()?, operands)),
                        _ => return None,
                    }
                }
                _ => return None,
            };
            inputs.push((from, folded));
        }
        let ty = function.ty(value);
        let folded_phi = self.function.add_phi(block, ty);
        for (from, folded) in inputs {
            let input = match folded {
                Ok(bits) => self.function.constant(ty, bits),
                Err(comparison) => self.function.add_before(comparison, ty, self.function.terminator(from)),
            };
            self.scratch.facts.bits.note(self.function, input);
            self.function.add_phi_input(folded_phi, from, input);
        }
        self.scratch.facts.bits.note(self.function, folded_phi);
        Some(folded_phi)
    }

    pub(super) fn branch(&mut self, branch: Value) {
        while let Inst::Branch { condition, mut targets, mut likelihood } = self.inst(branch) {
            if let Some(holds) = self.truth_of(condition) {
                return self.cut_edges(Inst::Jump(targets[usize::from(!holds)]));
            }
            let Some((simpler, is_opposite)) = self.simpler_condition(condition).filter(|_| self.fuel > 0)
            else {
                return;
            };
            if is_opposite {
                (targets, likelihood) = ([targets[1], targets[0]], likelihood.opposite());
            }
            // The new condition's other user, the old condition, is about to go.
            self.scratch.uses[simpler] += u32::from(!self.has_one_use(condition));
            *self.function.inst_mut(branch) = Inst::Branch { condition: simpler, targets, likelihood };
            (self.fuel, self.has_changed) = (self.fuel - 1, true);
        }
    }

    pub(super) fn switch(&mut self, switch: Value) {
        let Inst::Switch(selector, table) = self.inst(switch) else { return };
        let (low, high) = self.signed_range(selector);
        if low == high || self.inst(selector) == Inst::Undefined {
            self.cut_edges(Inst::Jump(self.function.jump_tables[table].target_for(low)));
        }
    }
}
