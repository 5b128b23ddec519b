//! How much stack each function takes, in the form of GCC's `.su` files.

use alloc::format;
use alloc::string::String;

use embcc_base::{LineCache, SourceMap};
use embcc_ir::{Module, SymbolId};

/// One function's frame, without what its callees need.
pub(crate) struct StackUsage {
    pub function: SymbolId,
    pub bytes: u32,
    /// Whether it takes more at run time.
    pub is_dynamic: bool,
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
