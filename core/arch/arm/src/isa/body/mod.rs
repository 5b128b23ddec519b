//! A compiled function needs decisions that no assembler makes: where its IT blocks and literal pools go,
//! whether `cbz` and `tbb` reach, and what to do with a branch that does not.
//!
//! They depend on distances, yet `-S` must print them. So a function is collected whole, [laid out](layout)
//! with sizes that may be too large but are never too small, and only then written as ordinary instructions.

mod branch;
mod layout;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::ops::Range;

use embcc_asm::{Stream, Symbol, Value};
use embcc_base::{HashMap, Position};

use super::directives::set_syntax;
use super::emit::{features, select_and_write, write};
use super::machine::State;
use super::pool::Literal;
use super::row::Encoding;
use super::{Condition, Features, Flags, Instruction, Mnemonic, Operand, Register};

/// The instructions of one function, held back until all are known. It keeps its memory for the next.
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
    is_laid_out: bool,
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

    /// Decides the layout; nothing may be added afterwards. True if some branch goes so far that it must be a
    /// `bl`, which only ARMv6-M resorts to: the function must then have saved `lr`, and keep nothing in it.
    pub fn lay_out(&mut self, stream: &Stream) -> bool {
        self.is_laid_out = true;
        self.settle(features(stream))
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.items.clear();
        self.labels.clear();
        self.literal_numbers.clear();
        self.marks.clear();
        self.texts.clear();
        self.cases.clear();
        (self.open_block, self.is_laid_out) = (None, false);
    }

    /// Writes the function with its pools, and forgets it.
    pub fn write(&mut self, stream: &mut Stream) {
        if !self.is_laid_out {
            self.lay_out(stream);
        }
        let features = features(stream);
        stream.machine_state::<State>().compiled_for = Some(features);
        // As in GCC, the user's text starts out in divided syntax on a processor without Thumb-2.
        let is_divided_outside = !features.contains(Features::THUMB2);
        if is_divided_outside {
            set_syntax(stream, true);
        }
        let entry_labels: Vec<Symbol> = self.pools.entries.iter().map(|_| stream.new_label()).collect();
        let mut pools = self.pools.placed.iter().peekable();
        let mut marks = self.marks.iter().peekable();
        for index in 0..=self.items.len() {
            if let Some(pool) = pools.next_if(|pool| pool.before == index) {
                let after = pool.needs_branch.then(|| stream.new_label());
                after.inspect(|&after| put(stream, Instruction::branch(Condition::Always, after), false));
                stream.align(4);
                for entry in pool.entries.clone() {
                    self.pools.entries[entry].literal.write(stream, entry_labels[entry]);
                }
                after.inspect(|&after| stream.define_label(after));
            }
            while let Some((_, label)) = marks.next_if(|mark| mark.0 == index) {
                stream.define_label(*label);
            }
            if let Some(item) = self.items.get(index) {
                self.write_item(stream, item, &entry_labels, features);
            }
        }
        // The pool of an `ldr =` in an `asm` statement would otherwise wait for the section's end.
        if self.texts.iter().any(|(text, _)| text.contains(&b'=')) {
            embcc_codegen::assemble(stream, b".ltorg");
        }
        if is_divided_outside {
            set_syntax(stream, false);
        }
        self.clear();
    }

    fn write_item(&self, stream: &mut Stream, item: &Item, entry_labels: &[Symbol], features: Features) {
        match item.kind {
            ItemKind::Plain(Some(encoding)) => write(stream, &item.instruction, encoding),
            ItemKind::Plain(None) => put(stream, item.instruction, item.is_in_block),
            ItemKind::Branch(target) => self.route(item, target, features).write(stream, item.instruction),
            ItemKind::Load { entry, .. } => {
                let mut load = item.instruction.with_value(entry_labels[entry as usize]);
                load.operands[1] = Operand::Target;
                put(stream, load, item.is_in_block);
            }
            ItemKind::Label(label) => stream.define_label(label),
            ItemKind::Assembly(index) => write_assembly(stream, &self.texts[index], features),
            ItemKind::Table { ref cases, has_halfwords } => {
                let cases = &self.cases[cases.clone()];
                self.write_table(stream, item.instruction.operands[0], cases, has_halfwords, features);
            }
            ItemKind::Relay { .. } if item.size == 0 => {}
            ItemKind::Relay { label, target } => {
                stream.define_label(label);
                self.route(item, target, features).write(stream, item.instruction);
            }
        }
    }

    fn write_table(
        &self,
        stream: &mut Stream,
        index: Operand,
        cases: &[usize],
        has_halfwords: bool,
        features: Features,
    ) {
        let Operand::Register(register) = index else { return };
        let has_instruction = features.contains(Features::THUMB2);
        if has_instruction {
            let mnemonic = if has_halfwords { Mnemonic::Tbh } else { Mnemonic::Tbb };
            put(
                stream,
                Instruction::new(mnemonic, [Operand::indexed(Register::PC, register, has_halfwords.into())]),
                false,
            );
        } else {
            let double = Instruction::new(Mnemonic::Lsl, [index, index, 1.into()]).with_flags(Flags::Set);
            let load = if has_halfwords { Mnemonic::Ldrh } else { Mnemonic::Ldrb };
            let steps = [
                double,
                Instruction::new(Mnemonic::Add, [index, Register::PC.into()]),
                Instruction::new(load, [index, Operand::memory(register, 4)]),
                double,
                Instruction::new(Mnemonic::Add, [Register::PC.into(), index]),
            ];
            steps[usize::from(!has_halfwords)..].iter().for_each(|step| put(stream, *step, false));
        }
        let table = stream.new_label();
        stream.define_label(table);
        for case in cases {
            let relay = &self.items[*case];
            let target = match relay.kind {
                ItemKind::Relay { label, .. } if relay.size > 0 => label.into(),
                _ => relay.instruction.value,
            };
            // `add pc` counts from one halfword into the table.
            let distance = stream.scaled_difference(target, table, 2).plus(-i64::from(!has_instruction));
            stream.value(distance, 1 + u8::from(has_halfwords));
        }
        if !has_halfwords && cases.len() % 2 == 1 {
            stream.value(Value::number(0), 1);
        }
    }
}

fn put(stream: &mut Stream, instruction: Instruction, is_in_block: bool) {
    if let Err(message) = select_and_write(stream, instruction, is_in_block) {
        stream.error(message);
    }
}

fn write_assembly(stream: &mut Stream, (text, position): &(Vec<u8>, Position), features: Features) {
    let outer = stream.position();
    set_syntax(stream, features.contains(Features::THUMB2));
    stream.set_position(*position);
    embcc_codegen::assemble(stream, text);
    stream.set_position(outer);
    set_syntax(stream, true);
}
