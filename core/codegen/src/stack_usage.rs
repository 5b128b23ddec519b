//! How much stack each function takes and what it calls: for the object's description, and for GCC's `.su` files.

use alloc::format;
use alloc::string::String;

use embcc_asm::description::{self, CALLBACKS, Traits, Uses};
use embcc_base::{LineCache, SourceMap};
use embcc_ir::{Module, SymbolId};

use crate::references::References;
use crate::{Emitter, MachineFunction};

/// One function's frame, without what its callees need.
pub(crate) struct StackUsage {
    pub function: SymbolId,
    pub bytes: u32,
    /// Whether it takes more at run time.
    pub is_dynamic: bool,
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
