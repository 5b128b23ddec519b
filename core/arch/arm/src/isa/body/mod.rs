//! A compiled function needs decisions that no assembler makes: where its IT blocks and literal pools go,
//! whether `cbz` and `tbb` reach, and what to do with a branch that does not.
//!
//! They depend on distances, yet `-S` must print them. So a function is collected whole, [laid out](layout)
//! with sizes that may be too large but are never too small, and only then written as ordinary instructions.

mod branch;
mod layout;
#[cfg(test)]
mod tests;
mod write;

use alloc::vec::Vec;
use core::ops::Range;

use embcc_asm::{Stream, Symbol};
use embcc_base::{HashMap, Position};

use super::emit::features;
use super::pool::Literal;
use super::row::Encoding;
use super::{Condition, Instruction, Mnemonic, Operand};

/// The instructions of one function, held back until all are known.
#[derive(Default)]
pub struct Body {
    items: Vec<Item>,
    /// The index of each label among the items.
    labels: HashMap<Symbol, u32>,
    /// The `it` of the block that the next instruction may join.
    open_block: Option<usize>,
    literal_numbers: HashMap<Literal, u32>,
    /// Labels that nothing branches to, each with the item that follows it.
    marks: Vec<(usize, Symbol)>,
    texts: Vec<(Vec<u8>, Position)>,
    /// For each entry of each table, the item that may relay it.
    cases: Vec<usize>,
    pools: layout::Pools,
}

struct Item {
    kind: ItemKind,
    instruction: Instruction,
    is_in_block: bool,
    /// Whether no pool may come between it and the item before.
    is_attached: bool,
    address: u32,
    size: u32,
}

enum ItemKind {
    /// An instruction whose size is settled once it is selected.
    Plain(Option<Encoding>),
    /// `b`, `cbz` or `cbnz`, with the item that it leads to if that is in this function.
    Branch(Option<u32>),
    /// A load of the literal with this number, from this entry of the pools.
    Load {
        literal: u32,
        entry: u32,
    },
    Label(Symbol),
    /// The text with this index.
    Assembly(usize),
    /// A jump through these cases, and the table that follows it.
    Table {
        cases: Range<usize>,
        has_halfwords: bool,
    },
    /// A label and a branch after a table, for a target that the table cannot reach. Unused, it has no size.
    Relay {
        label: Symbol,
        target: Option<u32>,
    },
}

impl Body {
    fn add(&mut self, kind: ItemKind, instruction: Instruction, is_in_block: bool) {
        let is_attached = is_in_block || matches!(kind, ItemKind::Relay { .. });
        self.items.push(Item { kind, instruction, is_in_block, is_attached, address: 0, size: 0 });
    }

    fn add_marker(&mut self, kind: ItemKind) {
        self.open_block = None;
        self.add(kind, Instruction::new(Mnemonic::Nop, []), false);
    }

    /// Adds an instruction. A conditional one gets its `it`, a [literal](Instruction::literal) its pool, and a
    /// branch whatever it needs to reach its label; for `cbz` and `cbnz` that may change the flags.
    pub fn push(&mut self, instruction: Instruction) {
        let is_branch = matches!(instruction.mnemonic, Mnemonic::B | Mnemonic::Cbz | Mnemonic::Cbnz);
        let is_in_block = instruction.condition != Condition::Always && !is_branch;
        if is_in_block {
            self.join_block(instruction.condition);
        }
        if !is_in_block || instruction.ends_block() {
            self.open_block = None;
        }
        let kind = if is_branch {
            ItemKind::Branch(None)
        } else if instruction.operands[1] == Operand::Literal {
            let fresh = self.literal_numbers.len() as u32;
            ItemKind::Load {
                literal: *self.literal_numbers.entry(Literal::of(&instruction)).or_insert(fresh),
                entry: 0,
            }
        } else {
            ItemKind::Plain(None)
        };
        self.add(kind, instruction, is_in_block);
    }

    fn join_block(&mut self, condition: Condition) {
        let condition = condition as u8;
        if let Some(it) = self.open_block
            && let Operand::Block(state) = &mut self.items[it].instruction.operands[0]
            && *state >> 5 == condition >> 1
            && *state & 1 == 0
        {
            let end = state.trailing_zeros();
            *state = *state & !(1 << end) | (condition & 1) << end | 1 << (end - 1);
        } else {
            self.open_block = Some(self.items.len());
            self.add(
                ItemKind::Plain(None),
                Instruction::new(Mnemonic::It, [Operand::Block(condition << 4 | 8)]),
                false,
            );
        }
    }

    /// Defines a label here.
    pub fn label(&mut self, label: Symbol) {
        self.labels.insert(label, self.items.len() as u32);
        self.add_marker(ItemKind::Label(label));
    }

    /// Defines a label that only debugging information refers to. It has no effect on the code.
    pub fn mark(&mut self, label: Symbol) {
        self.marks.push((self.items.len(), label));
    }

    /// Adds the text of an `asm` statement. As in GCC, it is taken to make at most 4 bytes for each statement.
    pub fn assembly(&mut self, text: Vec<u8>, position: Position) {
        self.add_marker(ItemKind::Assembly(self.texts.len()));
        self.texts.push((text, position));
    }

    /// Jumps to `targets[index]`; the index must be in range. Without Thumb-2 the register must be a low one,
    /// and it and the flags are changed.
    pub fn table_branch(&mut self, stream: &mut Stream, index: Operand, targets: &[Symbol]) {
        let cases = self.cases.len()..self.cases.len() + targets.len();
        self.open_block = None;
        self.add(
            ItemKind::Table { cases, has_halfwords: false },
            Instruction::new(Mnemonic::Tbb, [index]),
            false,
        );
        let mut relays = HashMap::default();
        for &target in targets {
            let relay = *relays.entry(target).or_insert_with(|| {
                let kind = ItemKind::Relay { label: stream.new_label(), target: None };
                self.add(kind, Instruction::branch(Condition::Always, target), false);
                self.items.len() - 1
            });
            self.cases.push(relay);
        }
    }

    /// Whether some branch goes so far that it must be a `bl`, which only ARMv6-M resorts to. The function must then
    /// have saved `lr`, and keep nothing in it.
    pub fn has_far_branch(mut self, stream: &Stream) -> bool {
        self.settle(features(stream))
    }
}
