//! An atomic update that a machine lacks becomes a loop around compare-and-exchange.

use embcc_ir::BinaryOp::{Add, And, Or, Subtract, Xor};
use embcc_ir::UnaryOp::Not;
use embcc_ir::{Access, AccessKind, AtomicOp, Condition, Inst, Likelihood, MemoryOrder, Type, Value};

use super::Rewriter;

impl Rewriter<'_> {
    pub(super) fn update_in_loop(
        &mut self,
        update: Value,
        op: AtomicOp,
        order: MemoryOrder,
        [address, operand]: [Value; 2],
    ) -> Value {
        let builder = &mut self.builder;
        let (ty, before) = (builder.function.ty(update), builder.current_block());
        let (again, after) = (builder.new_block(), builder.new_block());
        builder.function.move_tail(update, after);
        builder.move_to_end(before);
        builder.start_block(again);
        let access = Access { align: ty.natural_align(), kind: AccessKind::Atomic(MemoryOrder::Relaxed) };
        let old = builder.load(ty, address, 0, access);
        let new = match op {
            AtomicOp::Exchange => operand,
            AtomicOp::Add => builder.binary(Add, old, operand),
            AtomicOp::Subtract => builder.binary(Subtract, old, operand),
            AtomicOp::And | AtomicOp::Nand => builder.binary(And, old, operand),
            AtomicOp::Or => builder.binary(Or, old, operand),
            AtomicOp::Xor => builder.binary(Xor, old, operand),
        };
        let new = if op == AtomicOp::Nand { builder.unary(Not, ty, new) } else { new };
        let found = builder.push(Inst::AtomicCompareExchange(order, [address, old, new]), ty);
        let succeeded = builder.compare(Condition::Equal, Type::I32, found, old);
        builder.branch(succeeded, after, again, Likelihood::Likely);
        builder.function.order.push(after);
        old
    }
}
