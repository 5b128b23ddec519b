//! Which symbols a function calls and whose addresses it takes, so that a linked image's stack can be bounded.
//!
//! Selection notes the calls and the addresses that it meets. An address counts as taken if it has more uses
//! than calls.

use alloc::vec::Vec;

use embcc_asm::description::{Traits, Uses};
use embcc_base::{HashSet, SortCompactly};
use embcc_ir::{Function, Inst, Pointers, SymbolId, Value};

use crate::select::Survey;

/// How many choices between callees are followed.
const MOST_CHOICES: usize = 32;

/// What a function does with symbols.
#[derive(Default)]
pub(crate) struct References {
    /// These three are filled by selection.
    pub addresses: Vec<Value>,
    pub calls: Vec<Value>,
    pub tail_calls: Vec<Value>,
    pub uses: Vec<(SymbolId, Uses)>,
    pub calls_pointer: bool,
    pub flow: Traits,
    pub pointers: Pointers,
    /// What aligning the stack for the arguments of its calls may add to its frame.
    pub realignment: u32,
}

impl References {
    pub fn clear(&mut self) {
        [&mut self.addresses, &mut self.calls, &mut self.tail_calls].into_iter().for_each(Vec::clear);
        self.uses.clear();
    }

    /// Turns what selection has noted into symbols.
    pub fn settle(&mut self, function: &Function, survey: &mut Survey, realignment: u32) {
        (self.calls_pointer, self.pointers, self.realignment) = (false, function.pointers, realignment);
        self.flow = flow_traits(function, !self.calls.is_empty());
        self.tail_calls.sort_compactly();
        for index in 0..self.calls.len() {
            let call = self.calls[index];
            let callee = function.operands(call)[0];
            let uses =
                if self.tail_calls.binary_search(&call).is_ok() { Uses::TAIL_CALL } else { Uses::CALL };
            match *function.inst(callee) {
                Inst::SymbolAddress(symbol) => self.uses.push((symbol, uses)),
                _ => self.follow_choices(function, callee),
            }
            let count = survey.use_count(callee);
            *count -= u8::from((1..u8::MAX).contains(count));
        }
        if self.addresses.iter().any(|address| *survey.use_count(*address) == u8::MAX) {
            recount(function, &self.addresses, survey);
        }
        for address in self.addresses.drain(..).filter(|address| *survey.use_count(*address) > 0) {
            if let Inst::SymbolAddress(symbol) = *function.inst(address) {
                self.uses.push((symbol, Uses::ADDRESS));
            }
        }
    }

    /// The optimizer may make one call of several, whose callee is then chosen at run time.
    fn follow_choices(&mut self, function: &Function, callee: Value) {
        let mut seen = heapless::Vec::<Value, MOST_CHOICES>::from_array([callee]);
        let mut next = 0;
        while let Some(&value) = seen.get(next) {
            next += 1;
            let choices = match *function.inst(value) {
                Inst::Phi { .. } => function.operands(value),
                Inst::Select(_) => &function.operands(value)[1..],
                Inst::SymbolAddress(symbol) => {
                    self.uses.push((symbol, Uses::CALL));
                    continue;
                }
                _ => {
                    self.calls_pointer = true;
                    continue;
                }
            };
            if choices.iter().any(|choice| !seen.contains(choice) && seen.push(*choice).is_err()) {
                (self.calls_pointer, self.pointers.calls_through) = (true, None);
            }
        }
    }
}

/// What the shape of a function tells. Each trait is looked for only where it can matter.
fn flow_traits(function: &Function, makes_calls: bool) -> Traits {
    let mut passed = HashSet::default();
    let loops = !function.asms.is_empty()
        && function.order.iter().any(|block| {
            passed.insert(*block);
            function.successors(*block).iter().any(|next| passed.contains(next))
        });
    let never_returns = !makes_calls
        && function.order.iter().rev().all(|block| {
            !function.successors(*block).is_empty()
                || function.insts(*block).all(|value| !matches!(function.inst(value), Inst::Return(_)))
        });
    let mut traits = Traits::empty();
    traits.set(Traits::LOOPS, loops);
    traits.set(Traits::NEVER_RETURNS, never_returns);
    traits
}

/// Selection's counts stop at 255. This finds which addresses are used other than to call them.
fn recount(function: &Function, addresses: &[Value], survey: &mut Survey) {
    addresses.iter().for_each(|address| *survey.use_count(*address) = 0);
    for user in function.all_insts() {
        let is_call = matches!(function.inst(user), Inst::Call { .. });
        function.operands(user)[usize::from(is_call)..]
            .iter()
            .for_each(|operand| *survey.use_count(*operand) = 1);
    }
}
