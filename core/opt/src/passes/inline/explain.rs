//! Says why each call was inlined or was not.

use alloc::format;
use alloc::string::String;

use embcc_ir::observer::{Decision, Remark, Topic};
use embcc_ir::{Definition, Function, SymbolFlags, SymbolId, Value};

use super::{objection, size_limit};
use crate::analysis::{Graph, Inspect};
use crate::unit::Unit;

fn remark(
    function: &Function,
    call: Value,
    callee: SymbolId,
    is_inlined: bool,
    why: (&'static str, String),
) -> Remark {
    let decision = if is_inlined { Decision::Inlined } else { Decision::NotInlined };
    Remark {
        decision,
        topic: Topic::Symbol(callee),
        origin: function.origin(call),
        reason: why.0,
        detail: why.1,
    }
}

/// Explains the direct calls that are not among `possible`, which is in the order of the code.
pub(super) fn impossible(function: &Function, unit: &Unit<'_>, possible: &[(Value, SymbolId)]) {
    unit.options.watcher.explain(unit.module, function, |tell| {
        let mut possible = possible.iter().peekable();
        for call in function.all_insts().filter(|value| possible.next_if(|(call, _)| call == value).is_none())
        {
            let Some(callee) = function.direct_callee(call) else { continue };
            let (symbol, summary) = (&unit.module.symbols[callee], unit.summaries[callee]);
            let (reason, detail) = match symbol.definition {
                Definition::Alias(_) => ("alias", "it is another name for a function"),
                Definition::None | Definition::Data(_) => ("no-body", "its body is not in this unit"),
                _ if symbol.flags.intersects(SymbolFlags::NO_INLINE | SymbolFlags::OPAQUE) => {
                    ("forbidden", "an attribute or an option forbids it")
                }
                _ if symbol.is_replaceable() => ("weak", "another definition may take its place"),
                _ if summary.may_resume => ("returns-twice", "it calls a function that returns twice"),
                _ if !summary.can_be_inlined => {
                    ("own-frame", "it uses its own frame, its variable arguments or a computed goto")
                }
                _ if unit.body(callee).is_none() => ("recursive", "it leads back to its caller"),
                _ => ("signature", "the call's arguments do not match its parameters"),
            };
            tell(remark(function, call, callee, false, (reason, detail.into())));
        }
    });
}

/// Explains the verdict on a possible call: the `growth` that inlining it brings, if it is inlined.
pub(super) fn verdict(
    function: &Function,
    graph: &Graph,
    unit: &Unit<'_>,
    (call, callee): (Value, SymbolId),
    caller_size: u32,
    growth: Option<u32>,
) {
    unit.options.watcher.explain(unit.module, function, |tell| {
        let has = |symbol: SymbolId, flag| unit.module.symbols[symbol].flags.contains(flag);
        let (summary, cost) = (unit.summaries[callee], function.cost(call));
        let (size, limit) = (summary.size, size_limit(function, graph, unit, call, callee, caller_size));
        let figures = format!("size {size}, limit {limit}, of which the call itself is {cost}");
        let why = match (growth, objection(function, unit, callee)) {
            (Some(_), _) if has(callee, SymbolFlags::ALWAYS_INLINE) => {
                ("always-inline", format!("it is always_inline; size {size}"))
            }
            (None, _) if has(callee, SymbolFlags::ALWAYS_INLINE) => (
                "too-large",
                format!("size {size} in a caller of {caller_size} is too much even for always_inline"),
            ),
            (Some(_), _) if has(function.symbol, SymbolFlags::FLATTEN) => {
                ("flatten", format!("its caller is flattened; size {size}"))
            }
            (Some(folded), _) if folded < size => {
                ("constant-arguments", format!("constant arguments shrink it to {folded}; {figures}"))
            }
            (Some(_), _) if summary.has_one_use => ("only-use", format!("this is its only use; size {size}")),
            (Some(_), _) => ("small", format!("it is small; {figures}")),
            (None, Some((reason, detail))) => (reason, detail.into()),
            (None, None) => {
                ("too-large", format!("it is too large; {figures}; the caller has size {caller_size}"))
            }
        };
        tell(remark(function, call, callee, growth.is_some(), why));
    });
}
