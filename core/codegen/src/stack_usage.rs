//! How much stack each function takes and what it calls: for the object's description, and for GCC's `.su` files.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::description::{self, CALLBACKS, Traits, Uses};
use embcc_base::{HashSet, LineCache, SortCompactly, SourceMap};
use embcc_ir::{Function, Inst, Module, Pointers, SymbolId, Value};

use crate::select::Survey;
use crate::{Emitter, MachineFunction};

/// How many choices between callees are followed.
const MOST_CHOICES: usize = 32;

/// One function's frame, without what its callees need.
pub(crate) struct StackUsage {
    pub function: SymbolId,
    pub bytes: u32,
    /// Whether it takes more at run time.
    pub is_dynamic: bool,
}

/// What a function does with symbols.
#[derive(Default)]
pub(crate) struct References {
    /// These three are filled by selection.
    pub addresses: Vec<Value>,
    pub calls: Vec<Value>,
    pub tail_calls: Vec<Value>,
    uses: Vec<(SymbolId, Uses)>,
    calls_pointer: bool,
    flow: Traits,
    pointers: Pointers,
    /// What aligning the stack for the arguments of its calls may add to its frame.
    realignment: u32,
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
    for user in function.order.iter().flat_map(|block| function.insts(*block)) {
        let is_call = matches!(function.inst(user), Inst::Call { .. });
        function.operands(user)[usize::from(is_call)..]
            .iter()
            .for_each(|operand| *survey.use_count(*operand) = 1);
    }
}

impl Emitter<'_> {
    /// Tells the stream of the function that has just been emitted.
    pub(crate) fn describe(&mut self) -> StackUsage {
        let MachineFunction { symbol, frame, .. } = self.function;
        let References { uses, calls_pointer, flow, pointers, realignment, .. } = &frame.references;
        let families = pointers.calls_through.filter(|families| *calls_pointer && *families != 0);
        let traits = [
            (Traits::LIBRARY, pointers.reached_through.is_some()),
            (Traits::CALLS_POINTER, *calls_pointer && families.is_none()),
            (*flow, true),
            (Traits::DYNAMIC, frame.is_dynamic),
            (Traits::INTERRUPT, frame.interrupt.is_some()),
            (Traits::HAND_WRITTEN | Traits::RUNS_ON, frame.is_naked),
        ];
        let described = description::Frame {
            bytes: self.stack_bytes + self.borrowed_bytes + realignment,
            traits: traits.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect(),
            calls_through: families.unwrap_or(0),
            reached_through: pointers.reached_through.unwrap_or(CALLBACKS),
        };
        let own = self.symbol(*symbol);
        self.stream.describe_function(own, described);
        for &(id, uses) in uses {
            let uses = if uses == Uses::TAIL_CALL && !self.tail_calls_are_jumps { Uses::CALL } else { uses };
            if let Some(symbol) = self.symbols.named_in_code(self.module, self.stream, id) {
                self.stream.describe_use(symbol, uses);
            }
        }
        StackUsage { function: *symbol, bytes: described.bytes, is_dynamic: frame.is_dynamic }
    }
}

pub(crate) fn report(usages: &[StackUsage], module: &Module, sources: &SourceMap) -> String {
    let mut cache = LineCache::default();
    let lines = usages.iter().filter_map(|&StackUsage { function, bytes, is_dynamic }| {
        let place = sources.locate_cached(&mut cache, module.symbols[function].position)?;
        let name = String::from_utf8_lossy(module.symbol_name(function));
        let kind = if is_dynamic { "dynamic" } else { "static" };
        Some(format!("{}:{}:{}:{name}\t{bytes}\t{kind}\n", place.path, place.line, place.column))
    });
    lines.collect()
}
