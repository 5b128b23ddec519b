//! How the whole unit uses each symbol: what is called once, what is never written, and what stays private.

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_base::OptLevel;
use embcc_ir::{Definition, Inst, Linkage, Module, SymbolFlags, SymbolId, SymbolKind};

use super::liveness::{data_references, is_root};
use super::{Bodies, Summaries};
use crate::analysis::{Aliases, Graph, Inspect, Usage};

/// Completes the summaries, and marks internal data that nothing writes as read-only.
pub(super) fn survey(
    module: &mut Module,
    bodies: &Bodies,
    summaries: &mut Summaries,
    live: &EntitySet<SymbolId>,
    level: OptLevel,
) {
    let (mut aliases, mut graph) = (Aliases::default(), Graph::default());
    let mut usages: SecondaryMap<SymbolId, Usage> = SecondaryMap::new();
    let mut use_counts: SecondaryMap<SymbolId, u32> = SecondaryMap::new();
    let mut is_address_taken: SecondaryMap<SymbolId, bool> = SecondaryMap::new();
    for function in bodies.values().flatten() {
        graph.cfg.compute(function);
        aliases.compute(function, &graph.cfg);
        for value in function.values() {
            if let Inst::SymbolAddress(symbol) = *function.inst(value) {
                usages[symbol].escapes |= aliases.usage(value).escapes;
                usages[symbol].is_written |= aliases.usage(value).is_written;
            }
        }
        for user in function.placed() {
            for (index, operand) in function.operands(user).iter().enumerate() {
                if let Inst::SymbolAddress(symbol) = *function.inst(*operand) {
                    let is_call = index == 0 && matches!(function.inst(user), Inst::Call { .. });
                    summaries[symbol].is_called |= is_call;
                    is_address_taken[symbol] |= !is_call;
                    // What an inline-only body calls may come to be called from many places, or none.
                    let is_plain_call =
                        is_call && module.symbols[function.symbol].linkage != Linkage::InlineOnly;
                    use_counts[symbol] += if is_plain_call { 1 } else { 2 };
                }
            }
        }
    }
    for (id, symbol) in module.symbols.iter().filter(|(id, _)| live.contains(*id)) {
        for target in data_references(symbol) {
            (usages[target].escapes, is_address_taken[target]) = (true, true);
            use_counts[target] += 2;
            if let Definition::Alias(_) = symbol.definition {
                (summaries[id].is_aliased, summaries[target].is_aliased) = (true, true);
            }
        }
    }
    for (id, symbol) in &mut module.symbols {
        let is_own =
            symbol.linkage == Linkage::Internal && !is_root(symbol, level) && level != OptLevel::None;
        summaries[id].has_one_use = is_own && use_counts[id] == 1;
        summaries[id].calls = use_counts[id];
        summaries[id].is_only_called = is_own
            && !is_address_taken[id]
            && !summaries[id].is_unoptimized
            && !symbol.flags.contains(SymbolFlags::OPAQUE);
        // The content of a named section may be put there, or looked for there, by other means.
        let is_data = symbol.kind == SymbolKind::Data
            && matches!(symbol.definition, Definition::Data(_))
            && symbol.section.is_none();
        summaries[id].is_private = is_own && is_data && !usages[id].escapes;
        if summaries[id].is_private && !usages[id].is_written && !is_large_and_blank(&symbol.definition) {
            symbol.flags |= SymbolFlags::READ_ONLY;
            summaries[id].is_constant = true;
        }
    }
}

/// Zeroed data takes no room in the file unless it is read-only.
fn is_large_and_blank(definition: &Definition) -> bool {
    matches!(definition, Definition::Data(data) if data.size > 64 + 2 * data.bytes.len() as u64 && data.references.is_empty())
}
