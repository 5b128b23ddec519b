//! Gives loops a block of their own to enter by, for what is computed once for each entry.

use alloc::vec::Vec;

use embcc_ir::{Block, Function, Loop};

use super::{Cursor, Edit};
use crate::analysis::{Graph, Inspect};

/// Adds a preheader to each loop that `is_wanted` and has none, and says whether there was any. The graph's loops
/// are up to date afterwards.
pub(crate) fn add_preheaders(
    function: &mut Function,
    graph: &mut Graph,
    is_wanted: impl Fn(&Graph, Loop) -> bool,
) -> bool {
    graph.need_loops(function);
    let mut placements = Vec::new();
    for id in graph.loops.all() {
        if is_wanted(graph, id) && graph.preheader(function, id).is_none() {
            placements.extend(add_preheader(function, graph, id));
        }
    }
    let has_changed = !placements.is_empty();
    if has_changed {
        function.place_blocks(&mut placements);
        graph.invalidate();
        graph.need_loops(function);
    }
    has_changed
}

/// Gives the block that the new one is to follow, and the new one.
fn add_preheader(function: &mut Function, graph: &Graph, id: Loop) -> Option<(Block, Block)> {
    let (header, block) = (graph.loops.header(id), function.new_block());
    let anchor = graph.entries(id).next_back()?;
    function.end_with_jump(block, header, function.origin(function.terminator(anchor)));
    let only_entry = graph.only_entry(id);
    let mut cursor = Cursor::over(function, header);
    while let Some(phi) = cursor.next_phi(function) {
        let input = only_entry.map(|from| function.on_edge(phi, from, header)).unwrap_or_else(|| {
            let merged = function.add_phi(block, function.ty(phi));
            function.inherit_name(merged, phi);
            for from in graph.entries(id) {
                function.add_phi_input(merged, from, function.on_edge(phi, from, header));
            }
            merged
        });
        function.add_phi_input(phi, block, input);
    }
    graph.entries(id).for_each(|from| function.retarget(from, header, block));
    Some((anchor, block))
}
