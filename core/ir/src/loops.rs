//! Natural loops and how they nest. A cycle with more than one way in is no loop.
//!
//! A block is a header if it dominates one of its predecessors. Headers are taken innermost first, and a
//! search backwards from those predecessors claims the body, stepping over loops already found.

use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};
use embcc_base::define_id;

use crate::{Block, Cfg, Dominators, Function};

define_id! {
    /// A natural loop. Its id is below that of the loop around it.
    pub struct Loop, "loop"
}

#[derive(Clone, Copy)]
struct LoopData {
    header: Block,
    parent: PackedOption<Loop>,
    /// A loop around it, or itself: a short cut towards the outermost one found so far.
    ancestor: Loop,
    depth: u32,
    /// Where its blocks start in `Loops::blocks`: its own first, then those of the loops inside.
    start: u32,
    /// How many blocks it has, with those of the loops inside.
    size: u32,
    /// While blocks are being placed, how many are its own and then where the next goes.
    cursor: u32,
}

/// The loops of a function.
#[derive(Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: Vec<PackedOption<Loop>>,
    blocks: Vec<Block>,
}

impl Loops {
    /// Describes `function` from now on.
    pub fn compute(&mut self, function: &Function, cfg: &Cfg, dominators: &Dominators) {
        self.loops.clear();
        self.innermost.clear();
        self.innermost.resize(function.block_count(), None.into());
        self.blocks.clear();
        for &header in cfg.reverse_postorder().iter().rev() {
            let latches = cfg.predecessors(header).iter().filter(|from| dominators.dominates(header, **from));
            self.blocks.extend(latches);
            if !self.blocks.is_empty() {
                self.claim_body(header, cfg);
            }
        }
        self.place_blocks(cfg);
    }

    /// Makes a loop of `header` and all that leads to the latches, which wait in `self.blocks`.
    fn claim_body(&mut self, header: Block, cfg: &Cfg) {
        let id = self.loops.next_key();
        let parent = None.into();
        self.loops.push(LoopData { header, parent, ancestor: id, depth: 1, start: 0, size: 1, cursor: 1 });
        self.innermost[header.index()] = id.into();
        while let Some(block) = self.blocks.pop() {
            match self.innermost(block).map(|found| self.outermost(found)) {
                None => {
                    self.innermost[block.index()] = id.into();
                    self.loops[id].size += 1;
                    self.loops[id].cursor += 1;
                    self.blocks.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    (self.loops[inner].parent, self.loops[inner].ancestor) = (id.into(), id);
                    self.loops[id].size += self.loops[inner].size;
                    self.blocks.extend(cfg.predecessors(self.loops[inner].header));
                }
                Some(_) => {}
            }
        }
    }

    fn outermost(&mut self, mut id: Loop) -> Loop {
        while self.loops[id].ancestor != id {
            let beyond = self.loops[self.loops[id].ancestor].ancestor;
            self.loops[id].ancestor = beyond;
            id = beyond;
        }
        id
    }

    fn place_blocks(&mut self, cfg: &Cfg) {
        let mut total = 0;
        for id in self.all().rev() {
            let LoopData { parent, size, cursor: own_blocks, .. } = self.loops[id];
            let depth = parent.expand().map_or(1, |parent| self.loops[parent].depth + 1);
            let free = parent.expand().map_or(&mut total, |parent| &mut self.loops[parent].cursor);
            let start = core::mem::replace(free, *free + size);
            self.loops[id] = LoopData { depth, start, cursor: start + own_blocks, ..self.loops[id] };
        }
        self.loops.values_mut().for_each(|data| data.cursor = data.start);
        self.blocks.resize(total as usize, Block::new(0));
        for &block in cfg.reverse_postorder() {
            if let Some(id) = self.innermost(block) {
                self.blocks[self.loops[id].cursor as usize] = block;
                self.loops[id].cursor += 1;
            }
        }
    }

    /// Every loop, each ahead of those around it.
    #[inline]
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        self.loops.keys()
    }

    /// The smallest loop that holds `block`; none for a block made since the loops were computed.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost.get(block.index())?.expand()
    }

    /// How many loops hold `block`.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id].depth)
    }

    /// The one block through which a loop is entered.
    #[inline]
    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header
    }

    /// The smallest loop around another.
    #[inline]
    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent.expand()
    }

    /// Whether `block` is in a loop or in one inside it.
    #[inline]
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let LoopData { start, size, .. } = self.loops[id];
        self.innermost(block).is_some_and(|inner| self.loops[inner].start.wrapping_sub(start) < size)
    }

    /// A loop's own blocks in reverse postorder, then those of the loops inside it.
    #[inline]
    pub fn blocks(&self, id: Loop) -> &[Block] {
        &self.blocks[self.loops[id].start as usize..][..self.loops[id].size as usize]
    }
}
