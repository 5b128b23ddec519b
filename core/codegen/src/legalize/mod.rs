//! Rewrites a function, still as IR, into the instructions that its machine selects.
//!
//! Afterwards every type fits a register, no slot is aligned more strictly than the stack, no memory is
//! copied or filled in one instruction, and arguments passed by copy are in place before their call. Every
//! switch that remains has no cases: its value, a word known to be in range, indexes its targets.

mod atomic;
mod float;
mod integer;
mod memory;
mod narrow;
mod runtime;
mod switch;
mod wide;

use alloc::format;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
use embcc_ir::{Abi, Align, Block, Builder, Cfg, Function, Inst, Module, Slot, Type, UnaryOp, Value};

pub(crate) use self::runtime::Routine;
use self::runtime::Stem;
pub use self::runtime::{may_call_unasked, routine_name};
use crate::{Machine, Options, Refusal};

#[derive(Default)]
pub(crate) struct Legalizer {
    blocks: Vec<Block>,
    cfg: Cfg,
    narrower: narrow::Narrower,
}

/// A builder ahead of the instruction to rewrite, and what is known of the machine.
struct Rewriter<'a> {
    builder: Builder<'a>,
    options: &'a Options,
    abi: &'a dyn Abi,
    runtime_abi: &'a dyn Abi,
    byte_order: ByteOrder,
    word: Type,
    favours_bytes: bool,
    copy_type: &'a dyn Fn(u64, Align) -> Type,
    has_float: &'a dyn Fn(Type) -> bool,
    pairs_accesses: bool,
    has_aliases: bool,
    /// The slots that all expansions [share](Self::share_temporaries).
    temporaries: Vec<Slot>,
}

impl Legalizer {
    pub fn run<M: Machine>(
        &mut self,
        machine: &M,
        options: &Options,
        module: &Module,
        function: &mut Function,
    ) -> Result<(), Refusal> {
        if [Type::F64, Type::F80].iter().any(|ty| machine.forbids(*ty).is_some()) {
            refuse_forbidden_floats(machine, function)?;
        }
        let mut rewriter = Rewriter {
            builder: Builder::new(function, module.byte_order),
            options,
            abi: machine.abi(),
            runtime_abi: machine.runtime_abi(),
            byte_order: module.byte_order,
            word: machine.word(),
            favours_bytes: machine.favours_bytes(),
            copy_type: &|bytes, align| machine.copy_type(bytes, align),
            has_float: &|ty| machine.has_float(ty),
            pairs_accesses: machine.pairs_accesses(),
            has_aliases: false,
            temporaries: Vec::new(),
        };
        rewriter.realign_slots(Align::of(machine.stack_align().into()));
        self.rewrite_all(machine, &mut rewriter, true)?;
        if [Type::F32, Type::F64, Type::F128].iter().any(|ty| !machine.has_float(*ty)) {
            rewriter.retype_soft_floats();
        }
        let function = &*rewriter.builder.function;
        let types = function.values().map(|value| function.ty(value));
        let mut widest = types.filter(|ty| ty.is_integer()).max().unwrap_or(Type::Void);
        while let Some(half) = Type::integer((widest.bytes() / 2).into()).filter(|_| widest > rewriter.word) {
            self.cfg.compute(rewriter.builder.function);
            wide::split(
                &mut rewriter.builder,
                &self.cfg,
                widest,
                half,
                module.byte_order,
                machine.has_asm_pairs(),
            )?;
            self.remove_unreachable(rewriter.builder.function);
            self.rewrite_all(machine, &mut rewriter, false)?;
            widest = half;
        }
        if machine.favours_bytes() {
            self.cfg.compute(rewriter.builder.function);
            self.remove_unreachable(rewriter.builder.function);
            self.narrower.run(&mut rewriter.builder, &self.cfg, module.byte_order);
        }
        Ok(())
    }

    /// Splitting passes over such blocks, so their integers are still wide.
    fn remove_unreachable(&self, function: &mut Function) {
        function.order.retain(|block| self.cfg.is_reachable(*block));
    }

    /// Makes the order anew, so that the blocks that a rewrite adds follow the one they came from.
    fn rewrite_all<M: Machine>(
        &mut self,
        machine: &M,
        rewriter: &mut Rewriter<'_>,
        is_first: bool,
    ) -> Result<(), Refusal> {
        self.blocks.clear();
        self.blocks.append(&mut rewriter.builder.function.order);
        let mut done = 0;
        for &block in &self.blocks {
            rewriter.builder.function.order.push(block);
            while let Some(&block) = rewriter.builder.function.order.get(done) {
                rewriter.rewrite_block(machine, block, is_first)?;
                done += 1;
            }
        }
        if core::mem::take(&mut rewriter.has_aliases) {
            rewriter.builder.function.resolve_aliases();
        }
        Ok(())
    }
}

impl Rewriter<'_> {
    #[inline]
    fn rewrite_block<M: Machine>(
        &mut self,
        machine: &M,
        block: Block,
        is_first: bool,
    ) -> Result<(), Refusal> {
        let mut cursor = self.builder.function.first(block);
        while let Some(value) = cursor {
            let function = &*self.builder.function;
            cursor = function.next(value);
            if lacks(machine, function, value) {
                // What takes its place may be lacking too.
                let (previous, slot_count) = (function.previous(value), function.slots.len());
                self.expand(value)?;
                self.share_temporaries(slot_count);
                cursor = previous.map_or(self.builder.function.first(block), |previous| {
                    self.builder.function.next(previous)
                });
                continue;
            }
            match *function.inst(value) {
                Inst::MemoryCopy(access, operands) => self.copy_memory(value, access, operands),
                Inst::MemoryFill(access, operands) => self.fill_memory(value, access, operands),
                Inst::Call { signature, .. }
                    if is_first
                        && !machine.pushes_arguments()
                        && function.signatures[signature].stack_bytes > 0 =>
                {
                    self.copy_arguments(value, signature, machine.bytes_lent_to_callees());
                }
                Inst::Switch(subject, table)
                    if function.jump_tables[table].targets.len()
                        == function.jump_tables[table].cases.len() + 1 =>
                {
                    self.lower_switch(value, subject, table);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn expand(&mut self, value: Value) -> Result<(), Refusal> {
        self.builder.move_before(value);
        self.builder.function.resolve_operands(value);
        let (inst, ty) = (*self.builder.function.inst(value), self.builder.function.ty(value));
        let replacement = match inst {
            Inst::Unary(op, operand) if ty.is_float() || self.builder.function.ty(operand).is_float() => {
                self.expand_float_unary(op, operand, ty)
            }
            Inst::Unary(op, operand) => self.expand_unary(op, operand, ty),
            Inst::Binary(op, operands) if ty.is_float() => self.expand_float_binary(op, operands, ty),
            Inst::Binary(op, operands) => self.expand_binary(op, operands, ty),
            Inst::Compare(condition, operands) => self.compare_floats(condition, operands, ty),
            Inst::AtomicUpdate(op, order, operands) => Some(self.update_in_loop(value, op, order, operands)),
            Inst::AtomicCompareExchange(_, operands) => {
                self.call_runtime(Stem::COMPARE_EXCHANGE, &operands, ty)
            }
            Inst::Load { address, offset, access } => {
                Some(self.load_in_parts(ty, address, offset.into(), access))
            }
            Inst::Store { operands: [address, stored], offset, access } => {
                self.store_in_parts(address, offset.into(), stored, access);
                self.builder.function.remove(value);
                return Ok(());
            }
            _ => None,
        };
        let position = self.builder.origin.position;
        let refusal =
            || Refusal { position, message: format!("this machine cannot compute {inst:?} as {ty:?}") };
        self.replace(value, replacement.ok_or_else(refusal)?);
        Ok(())
    }

    fn replace(&mut self, value: Value, replacement: Value) {
        self.builder.function.replace(value, replacement);
        self.has_aliases = true;
    }
}

fn refuse_forbidden_floats(machine: &impl Machine, function: &Function) -> Result<(), Refusal> {
    for value in function.all_insts() {
        let mut types = function.operands(value).iter().chain([&value]).map(|value| function.ty(*value));
        if let Some(reason) = types.find_map(|ty| machine.forbids(ty)) {
            return Err(Refusal { position: function.origin(value).position, message: reason.into() });
        }
    }
    Ok(())
}

/// Whether an instruction must be built from others.
#[inline]
fn lacks<M: Machine>(machine: &M, function: &Function, value: Value) -> bool {
    let is_soft = |value: Value| function.ty(value).is_float() && !machine.has_float(function.ty(value));
    let is_misaligned = |value: Value, align: Align| {
        let ty = function.ty(value);
        align < ty.natural_align()
            && (ty.is_float() || ty <= machine.word())
            && !machine.can_access(ty, align)
    };
    match *function.inst(value) {
        Inst::Unary(op, operand) if is_soft(value) || is_soft(operand) => op != UnaryOp::Reinterpret,
        Inst::Binary(_, [operand, _]) | Inst::Compare(_, [operand, _]) if is_soft(operand) => true,
        Inst::Compare(_, [operand, _]) if function.ty(operand) == Type::F128 => {
            !machine.supports(function, value)
        }
        Inst::Unary(..) | Inst::Binary(..) | Inst::AtomicUpdate(..) | Inst::AtomicCompareExchange(..) => {
            !machine.supports(function, value)
        }
        Inst::Load { access, .. } => is_misaligned(value, access.align),
        Inst::Store { operands: [_, stored], access, .. } => is_misaligned(stored, access.align),
        _ => false,
    }
}
