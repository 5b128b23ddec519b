//! Replaces calls by the bodies of their callees.
//!
//! Callees are already optimized, so their sizes are real. A call is inlined if the body is hardly larger
//! than the call, or somewhat larger when optimizing for speed, or if it is the callee's only use. The calls
//! that come in with a body were judged there, and are not looked at again.

mod explain;

use alloc::vec::Vec;

use embcc_base::OptLevel;
use embcc_ir::{Access, Block, Function, InlinedCall, Inst, ScopeData, SymbolFlags, SymbolId, Type, Value};
use smallvec::SmallVec;

use crate::analysis::{Graph, Inspect, Specializer};
use crate::edit::{Copier, Edit, TailMover};
use crate::unit::{Summary, Unit};

/// How much a call may grow when optimizing for speed: as a rule, and if the callee is declared `inline`.
const GROWTH_LIMITS: [u32; 2] = [12, 50];
/// What each argument that is the address of a slot or a symbol is expected to save.
const ADDRESS_BONUS: u32 = 3;
/// A function of this size stands a fair chance of being inlined in many places.
pub(crate) const SMALL_SIZE: u32 = 50;
/// No larger function is copied in the hope that constant arguments will shrink it.
const SPECIALIZED_SIZE_LIMIT: u32 = 200;
/// A caller of at most this size is likely to be inlined itself.
const WRAPPER_SIZE: u32 = 16;
/// A caller stops growing at this size; for callees with no other use, at a quarter of it.
const CALLER_SIZE_LIMIT: u32 = 16_000;
/// Past these sizes of callee and caller even `always_inline` is not obeyed, for each level may double the code.
const FORCED_SIZE_LIMITS: [u32; 2] = [50_000, 1_000_000];
/// The bytes of slots that any caller accepts; a larger frame may also double.
const FRAME_LIMIT: u64 = 400;

#[derive(Default)]
pub(crate) struct Inliner {
    chosen: Vec<(Value, SymbolId)>,
    placements: Vec<(Block, Block)>,
    specializer: Specializer,
    mover: TailMover,
    /// The callees whose only use was inlined.
    pub(crate) consumed: Vec<SymbolId>,
}

impl Inliner {
    pub(crate) fn run(
        &mut self,
        function: &mut Function,
        graph: &mut Graph,
        unit: &Unit<'_>,
        copier: &mut Copier,
    ) -> bool {
        self.choose(function, graph, unit);
        if self.chosen.is_empty() {
            return false;
        }
        let value_count = function.value_count();
        let (first_label, end) = unit.summaries[function.symbol].spare_labels;
        let mut spare_labels = (first_label..end).map(SymbolId::from_u32);
        // Last first, so that splitting a block moves each instruction once.
        while let Some((call, callee)) = self.chosen.pop() {
            if let Some(body) = unit.body(callee) {
                copier
                    .renamed_labels
                    .extend(body.labels.iter().map(|(label, _)| *label).zip(&mut spare_labels));
                self.inline(function, call, body, unit.summaries[callee], copier);
            }
        }
        self.mover.finish(function, value_count);
        function.place_blocks(&mut self.placements);
        function.resolve_aliases();
        graph.invalidate();
        true
    }

    fn choose(&mut self, function: &mut Function, graph: &mut Graph, unit: &Unit<'_>) {
        let is_possible = |call: Value| {
            let callee = function.direct_callee(call)?;
            let (Inst::Call { signature, .. }, body) = (*function.inst(call), unit.body(callee)?) else {
                return None;
            };
            let signature = &function.signatures[signature];
            let is_alike = signature.parameters == body.signature.parameters
                && signature.results == body.signature.results;
            (is_alike && unit.summaries[callee].can_be_inlined).then_some((call, callee))
        };
        self.chosen.extend(function.all_insts().filter_map(is_possible));
        explain::impossible(function, unit, &self.chosen);
        if self.chosen.is_empty() {
            return;
        }
        graph.need_loops(function);
        let own = unit.summaries[function.symbol];
        let mut size = own.size;
        self.chosen.retain(|&(call, callee)| {
            let summary = unit.summaries[callee];
            let growth = match unit.body(callee) {
                _ if unit.module.symbols[callee].flags.contains(SymbolFlags::ALWAYS_INLINE) => {
                    Some(summary.size)
                        .filter(|&own| own <= FORCED_SIZE_LIMITS[0] && size <= FORCED_SIZE_LIMITS[1])
                }
                Some(_)
                    if unit.module.symbols[function.symbol].flags.contains(SymbolFlags::FLATTEN)
                        && !summary.is_unoptimized
                        && size < CALLER_SIZE_LIMIT =>
                {
                    Some(summary.size)
                }
                Some(body) if objection(function, unit, callee).is_none() => {
                    let limit = size_limit(function, graph, unit, call, callee, size);
                    let has_constants =
                        function.operands(call).iter().any(|argument| function.as_bits(*argument).is_some());
                    Some(summary.size).filter(|size| *size <= limit).or_else(|| {
                        let is_promising = has_constants && summary.size <= SPECIALIZED_SIZE_LIMIT;
                        is_promising.then(|| self.specializer.size_at(function, call, body, limit))?
                    })
                }
                _ => None,
            };
            explain::verdict(function, graph, unit, (call, callee), size, growth);
            if let Some(growth) = growth {
                size = size.saturating_add(growth);
                self.consumed.extend(summary.has_one_use.then_some(callee));
            }
            growth.is_some()
        });
    }

    fn inline(
        &mut self,
        function: &mut Function,
        call: Value,
        body: &Function,
        summary: Summary,
        copier: &mut Copier,
    ) {
        let (Some(block), origin) = (function.block_of(call), function.origin(call)) else { return };
        let inlined = Some(InlinedCall { callee: body.symbol, position: origin.position });
        let scope = function.scopes.push(ScopeData { parent: origin.scope, inlined });
        let mut arguments: SmallVec<[Value; 8]> = function.operands(call)[1..].into();
        for (argument, parameter) in arguments.iter_mut().zip(&body.signature.parameters) {
            let Some((size, align)) = parameter.copy else { continue };
            let address = function.new_slot(size.into(), align, scope, None);
            let size = function.constant(function.pointer, size.into());
            function.add_before(
                Inst::MemoryCopy(Access::plain(align), [address, *argument, size]),
                Type::Void,
                call,
            );
            *argument = address;
        }
        let saved_stack =
            summary.allocates_stack.then(|| function.add_before(Inst::StackSave, function.pointer, call));
        let mut results: SmallVec<[(Value, usize); 2]> = SmallVec::new();
        results.extend((function.ty(call) != Type::Void).then_some((call, 0)));
        while let Some(next) = function.next(call)
            && let Inst::ExtraResult(_, index) = *function.inst(next)
        {
            results.push((next, index as usize));
            function.remove(next);
        }
        let (rest, following) = (function.new_block(), function.next(call).expect("a call is no terminator"));
        self.mover.move_tail(function, following, rest);
        function.remove(call);
        // The body starts a block of its own, which splitting this one again leaves alone.
        let entry = function.new_block();
        function.end_with_jump(block, entry, origin);
        if let Some(saved) = saved_stack {
            function.add_before(Inst::StackRestore(saved), Type::Void, following);
        }
        copier.copy_body(body, function, entry, scope, Some(&arguments));
        copier.name_arguments(body, function, &arguments);
        let phis: SmallVec<[Value; 2]> =
            results.iter().map(|(result, _)| function.add_phi(rest, function.ty(*result))).collect();
        for &copy in &copier.new_blocks {
            let terminator = function.terminator(copy);
            if let Inst::Return(_) = function.inst(terminator) {
                for (phi, (_, index)) in phis.iter().zip(&results) {
                    function.add_phi_input(*phi, copy, function.operands(terminator)[*index]);
                }
                function.set_terminator(copy, Inst::Jump(rest));
            }
        }
        results.iter().zip(phis).for_each(|((result, _), phi)| function.replace(*result, phi));
        self.placements.extend([(block, rest), (block, entry)]);
        self.placements.extend(copier.new_blocks.windows(2).map(|pair| (pair[0], pair[1])));
    }
}

/// What speaks against inlining `callee`, apart from its size: in a word, and for people.
fn objection(function: &Function, unit: &Unit<'_>, callee: SymbolId) -> Option<(&'static str, &'static str)> {
    let (own, summary) = (unit.summaries[function.symbol], unit.summaries[callee]);
    let section = unit.module.symbols[callee].section;
    if unit.options.level == OptLevel::None || summary.is_unoptimized {
        Some(("unoptimized", "it or its caller is not optimized"))
    } else if own.may_resume {
        Some(("returns-twice", "its caller calls a function that returns twice"))
    } else if unit.module.symbols[function.symbol].flags.contains(SymbolFlags::NAKED) {
        Some(("naked", "its caller has no frame, and saves no registers"))
    } else if summary.allocates_stack {
        Some(("alloca", "it allocates stack as it runs"))
    } else if summary.frame_bytes > FRAME_LIMIT.max(own.frame_bytes) {
        Some(("large-frame", "its variables would more than double its caller's frame"))
    } else if section.is_some() && section != unit.module.symbols[function.symbol].section {
        Some(("section", "it must run from another section than its caller"))
    } else {
        None
    }
}

/// How large a body is worth putting in the place of `call`.
fn size_limit(
    function: &Function,
    graph: &Graph,
    unit: &Unit<'_>,
    call: Value,
    callee: SymbolId,
    caller_size: u32,
) -> u32 {
    let (own, flags) = (unit.summaries[function.symbol], unit.module.symbols[callee].flags);
    let is_for_speed = unit.options.level == OptLevel::Speed;
    let block = function.block_of(call).expect("a call is in a block");
    let is_cold =
        flags.contains(SymbolFlags::COLD) || *function.inst(function.terminator(block)) == Inst::Unreachable;
    let mut growth = 0;
    if is_for_speed && !is_cold && caller_size <= CALLER_SIZE_LIMIT {
        let is_address = |argument: &&Value| {
            matches!(function.inst(**argument), Inst::SlotAddress(_) | Inst::SymbolAddress(_))
        };
        growth = GROWTH_LIMITS[usize::from(flags.contains(SymbolFlags::INLINE_HINT))]
            << u32::from(graph.loops.depth(block) > 0);
        growth += ADDRESS_BONUS * function.operands(call)[1..].iter().filter(is_address).count() as u32;
    }
    // A small caller is worth more if it stays small enough to be inlined itself.
    let is_wrapper =
        is_for_speed && own.can_be_inlined && !own.has_one_use && own.is_called && own.size <= WRAPPER_SIZE;
    if unit.summaries[callee].has_one_use && !is_wrapper {
        growth = growth.max((CALLER_SIZE_LIMIT / 4).saturating_sub(caller_size));
    }
    // If every call is inlined the body goes, which pays for a share of each copy.
    if let Summary { is_only_called: true, calls: calls @ 2.., .. } = unit.summaries[callee]
        && unit.options.level == OptLevel::Size
    {
        growth = (function.cost(call) + 1) / (calls - 1);
    }
    function.cost(call) + growth
}
