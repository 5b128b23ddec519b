//! Writes a function that has been laid out, as ordinary instructions, tables and literals.

use alloc::vec::Vec;

use embcc_asm::{Stream, Symbol, Value};
use embcc_base::Position;

use super::{Body, Item, ItemKind};
use crate::isa::directives::set_syntax;
use crate::isa::emit::{features, select_and_write, write};
use crate::isa::machine::State;
use crate::isa::{Condition, Features, Flags, Instruction, Mnemonic, Operand, Register};

impl Body {
    /// Writes the function with its pools.
    pub fn write(mut self, stream: &mut Stream) {
        let features = features(stream);
        self.settle(features);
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

pub(super) fn put(stream: &mut Stream, instruction: Instruction, is_in_block: bool) {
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
