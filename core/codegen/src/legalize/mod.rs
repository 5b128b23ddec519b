//! Rewrites a function, still as IR, into the instructions that its machine selects.
//!
//! Afterwards no integer is wider than a word, no slot is aligned more strictly than the stack, no memory is
//! copied or filled in one instruction, and arguments passed by copy are in place before their call. Every
//! switch that remains has no cases: its value, a word known to be in range, indexes its targets.

mod arithmetic;
mod memory;
mod runtime;
mod switch;
mod wide;

use alloc::vec::Vec;

use cranelift_entity::EntityRef;
use embcc_ir::{Abi, Align, Block, Builder, Cfg, Function, Inst, Module, Type, Value};

pub(crate) use self::runtime::Routine;
use crate::{Machine, Options, Refusal};

#[derive(Default)]
pub(crate) struct Legalizer {
    blocks: Vec<Block>,
    cfg: Cfg,
}

/// A builder ahead of the instruction to rewrite, and what is known of the machine.
struct Rewriter<'a> {
    builder: Builder<'a>,
    options: &'a Options,
    abi: &'a dyn Abi,
    word: Type,
    copy_type: &'a dyn Fn(u64, Align) -> Type,
    has_aliases: bool,
}

impl Legalizer {
    pub fn run<M: Machine>(
        &mut self,
        machine: &M,
        options: &Options,
        module: &Module,
        function: &mut Function,
    ) -> Result<(), Refusal> {
        let (abi, word, copy_type) =
            (machine.abi(), machine.word(), &|bytes, align| machine.copy_type(bytes, align));
        let builder = Builder::new(function, module.byte_order);
        let mut rewriter = Rewriter { builder, options, abi, word, copy_type, has_aliases: false };
        rewriter.realign_slots(Align::of(machine.stack_align().into()));
        // The order is made anew, so that the blocks that a rewrite adds follow the one they came from.
        self.blocks.clear();
        self.blocks.append(&mut rewriter.builder.function.order);
        for &block in &self.blocks {
            rewriter.builder.function.order.push(block);
            let mut cursor = rewriter.builder.function.first(block);
            while let Some(value) = cursor {
                let function = &*rewriter.builder.function;
                cursor = function.next(value);
                match *function.inst(value) {
                    Inst::Unary(..) | Inst::Binary(..) | Inst::AtomicUpdate(..)
                        if !machine.supports(function, value) =>
                    {
                        rewriter.expand(value)?;
                    }
                    Inst::MemoryCopy(access, operands) => rewriter.copy_memory(value, access, operands),
                    Inst::MemoryFill(access, operands) => rewriter.fill_memory(value, access, operands),
                    Inst::Call { signature, .. } if function.signatures[signature].stack_bytes > 0 => {
                        rewriter.copy_arguments(value, signature);
                    }
                    Inst::Switch(subject, table) => rewriter.lower_switch(value, subject, table),
                    _ => {}
                }
            }
        }
        if rewriter.has_aliases {
            rewriter.builder.function.resolve_aliases();
        }
        let function = &*rewriter.builder.function;
        let integers = (0..function.value_count())
            .map(|index| function.ty(Value::new(index)))
            .filter(|ty| ty.is_integer());
        let mut widest = integers.max().unwrap_or(word);
        while let Some(half) = Type::integer(u64::from(widest.bytes() / 2)).filter(|_| widest > word) {
            self.cfg.compute(rewriter.builder.function);
            wide::split(&mut rewriter.builder, &self.cfg, widest, half, module.byte_order)?;
            widest = half;
        }
        Ok(())
    }
}

impl Rewriter<'_> {
    fn replace(&mut self, value: Value, replacement: Value) {
        self.builder.function.replace(value, replacement);
        self.has_aliases = true;
    }
}
