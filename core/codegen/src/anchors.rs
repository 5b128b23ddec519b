//! Lets one address serve several variables.
//!
//! On a machine that needs a register or a literal for each address, small variables that functions use
//! together are laid out as one *block*, and are loaded and stored at offsets from its first member.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::SortCompactly;
use embcc_ir::{
    Align, Definition, Function, Inst, Linkage, Module, SymbolFlags, SymbolId, SymbolKind, Value,
};

#[derive(Default)]
pub(crate) struct Anchors {
    /// The members of each block, in order.
    blocks: Vec<Vec<SymbolId>>,
    /// Each member's block, and its offset there.
    places: SecondaryMap<SymbolId, Option<(u32, i32)>>,
}

/// The size of a variable that may be placed at will, and whether it starts as zeros.
fn shape(module: &Module, id: SymbolId) -> Option<(u64, bool)> {
    let symbol = module.symbols.get(id)?;
    let Definition::Data(data) = &symbol.definition else { return None };
    let is_free = symbol.kind == SymbolKind::Data
        && matches!(symbol.linkage, Linkage::Internal | Linkage::External)
        && symbol.section.is_none()
        && symbol.align.bytes() <= 8
        && !symbol.flags.intersects(SymbolFlags::READ_ONLY | SymbolFlags::RETAIN);
    is_free.then(|| (data.size, data.is_zero()))
}

/// Each load or store at a symbol, with that symbol.
fn accesses(function: &Function) -> impl Iterator<Item = (Value, SymbolId)> {
    function.all_insts().filter_map(|value| {
        let (address, ..) = function.accessed(value)?;
        if let Inst::SymbolAddress(symbol) = *function.inst(address) { Some((value, symbol)) } else { None }
    })
}

impl Anchors {
    /// Fills blocks of at most `reach` bytes with the variables in the order that `functions` use them.
    pub fn plan(module: &Module, functions: &[Function], reach: u64) -> Self {
        let mut anchors = Self::default();
        // For zeroed variables and for the others: the block being filled, and its size.
        let mut open: [Option<(usize, u64)>; 2] = [None; 2];
        let mut used: Vec<SymbolId> = Vec::new();
        for function in functions {
            used.clear();
            used.extend(accesses(function).map(|(_, symbol)| symbol));
            used.retain(|id| shape(module, *id).is_some_and(|(size, _)| size <= reach / 2));
            if used.iter().all(|id| *id == used[0]) {
                continue;
            }
            for &id in &used {
                let Some((size, is_zero)) = shape(module, id).filter(|_| anchors.places[id].is_none()) else {
                    continue;
                };
                let open = &mut open[usize::from(is_zero)];
                let (block, filled) =
                    open.filter(|(_, filled)| filled + size <= reach).unwrap_or_else(|| {
                        anchors.blocks.push(Vec::new());
                        (anchors.blocks.len() - 1, 0)
                    });
                *open = Some((block, filled + size));
                anchors.blocks[block].push(id);
                anchors.places[id] = Some((block as u32, 0));
            }
        }
        for (block, members) in (0..).zip(&mut anchors.blocks) {
            // Short forms reach least far for bytes.
            members.sort_compactly_by_key(|id| (module.symbols[*id].align, shape(module, *id)));
            let mut end = 0u64;
            for &id in &*members {
                let start = end.next_multiple_of(module.symbols[id].align.bytes().into());
                anchors.places[id] = Some((block, start as i32));
                end = start + shape(module, id).map_or(0, |(size, _)| size);
            }
        }
        anchors
    }

    /// The members of the block that holds `id`, with the alignment of the whole.
    pub fn block_of(&self, module: &Module, id: SymbolId) -> Option<(&[SymbolId], Align)> {
        let members = &self.blocks[self.places[id]?.0 as usize];
        Some((members, module.symbols[*members.last()?].align))
    }

    /// Has a function reach a block's members from its start, if it uses more than one of them.
    pub fn rewrite(&self, function: &mut Function) {
        if self.blocks.is_empty() {
            return;
        }
        let place = |(value, id): (Value, SymbolId)| Some((self.places[id]?, value.index()));
        let mut found: Vec<((u32, i32), usize)> = accesses(function).filter_map(place).collect();
        found.sort_compactly();
        let blocks = found.chunk_by(|(first, _), (second, _)| first.0 == second.0);
        for &((block, start), value) in blocks.filter(|all| all[0].0 != all[all.len() - 1].0).flatten() {
            let anchor = function.leaf(Inst::SymbolAddress(self.blocks[block as usize][0]), function.pointer);
            if let Inst::Load { address, offset, .. } | Inst::Store { operands: [address, _], offset, .. } =
                function.inst_mut(Value::new(value))
                && let Some(moved) = offset.checked_add(start)
            {
                (*address, *offset) = (anchor, moved);
            }
        }
    }
}
