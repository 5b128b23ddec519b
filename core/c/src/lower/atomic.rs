//! `_Atomic` objects and the atomic built-ins.
//!
//! Integers and pointers have instructions. Any other object passes through a temporary: as an integer of its
//! size if the machine has atomics that wide, and else by the runtime, which takes a lock.

use alloc::format;

use embcc_ir as ir;
use embcc_ir::{Access, AccessKind, AtomicOp, Condition, Inst, Likelihood, MemoryOrder, Value};

use super::builtin::Arguments;
use super::function::{Lowerer, no_value};
use super::layouts::EMULATED;
use super::place::Place;
use crate::builtin::Builtin;
use crate::tree::{BinaryOperator, ExprId, ExprKind};
use crate::types::Type;

const ORDER: MemoryOrder = MemoryOrder::SequentiallyConsistent;
/// `__ATOMIC_SEQ_CST`.
const ORDER_ARGUMENT: i64 = 5;

fn atomic_access(ty: ir::Type, order: MemoryOrder) -> Access {
    Access { align: ty.natural_align(), kind: AccessKind::Atomic(order) }
}

impl Lowerer<'_, '_> {
    pub fn atomic_builtin(
        &mut self,
        builtin: Builtin,
        result: ir::Type,
        object: Option<Type>,
        values: Arguments,
        order: i128,
    ) -> Value {
        if let Some(word) =
            object.filter(|word| self.types.size_of(*word) > self.types.model.widest_atomic.into())
        {
            return self.sized_routine(builtin, word, values, order);
        }
        let order = match order {
            0 => MemoryOrder::Relaxed,
            1 | 2 => MemoryOrder::Acquire,
            3 => MemoryOrder::Release,
            4 => MemoryOrder::AcquireRelease,
            _ => ORDER,
        };
        let [address, operand, desired, _] = values;
        let inst = match builtin {
            Builtin::AtomicLoad => {
                return self.builder.load(result, address, 0, atomic_access(result, order));
            }
            Builtin::AtomicStore => {
                self.builder.store(
                    address,
                    0,
                    operand,
                    atomic_access(self.builder.function.ty(operand), order),
                );
                return no_value();
            }
            Builtin::AtomicCompareExchange => Inst::AtomicCompareExchange(order, [address, operand, desired]),
            Builtin::AtomicUpdate(op) => Inst::AtomicUpdate(op, order, [address, operand]),
            Builtin::ThreadFence => Inst::Fence(order),
            _ => Inst::Fence(MemoryOrder::Relaxed),
        };
        let value = self.builder.push(inst, result);
        if result == ir::Type::Void { no_value() } else { value }
    }

    /// Calls libatomic's routine for an integer that is too wide for the machine.
    fn sized_routine(
        &mut self,
        builtin: Builtin,
        word: Type,
        [address, operand, desired, _]: Arguments,
        order: i128,
    ) -> Value {
        let size = self.types.size_of(word);
        let name = |stem: &str| format!("__atomic_{stem}_{size}");
        let int = |this: &mut Self, value: i128| (Type::INT, this.number(Type::INT, value));
        let (object, order) = ((Type::VOID_POINTER, address), int(self, order));
        let (stem, result) = match builtin {
            Builtin::AtomicLoad => return self.call_runtime(&name("load"), word, &[object, order]),
            Builtin::AtomicCompareExchange => {
                let (expected, strongest) = (self.in_memory(word, operand), int(self, ORDER_ARGUMENT.into()));
                let arguments =
                    [object, (Type::VOID_POINTER, expected.address), (word, desired), strongest, strongest];
                self.call_runtime(&name("compare_exchange"), Type::BOOL, &arguments);
                return self.load(&expected);
            }
            Builtin::AtomicUpdate(op) => {
                let stems = [
                    "exchange",
                    "fetch_add",
                    "fetch_sub",
                    "fetch_and",
                    "fetch_or",
                    "fetch_xor",
                    "fetch_nand",
                ];
                (stems[op as usize], word)
            }
            _ => ("store", Type::VOID),
        };
        self.call_runtime(&name(stem), result, &[object, (word, operand), order])
    }

    /// The integer type by which an atomic object is accessed without a lock.
    fn lock_free_type(&self, place: &Place) -> Option<ir::Type> {
        let size = self.types.size_of(place.ty);
        ir::Type::integer(size).filter(|_| size <= self.types.model.widest_atomic.into())
    }

    /// Calls `name(size, object, buffers..., orders...)`, with an order for each buffer.
    fn atomic_by_runtime(&mut self, name: &str, result: Type, place: &Place, buffers: &[Value]) -> Value {
        let size =
            self.builder.integer(self.scalar_type(self.types.size_type), self.types.size_of(place.ty) as i64);
        let order = self.builder.integer(self.scalar_type(Type::INT), ORDER_ARGUMENT);
        let mut arguments =
            alloc::vec![(self.types.size_type, size), (Type::VOID_POINTER, self.address_of(place))];
        arguments.extend(buffers.iter().map(|buffer| (Type::VOID_POINTER, *buffer)));
        arguments.extend(buffers.iter().map(|_| (Type::INT, order)));
        self.call_runtime(name, result, &arguments)
    }

    /// A temporary that holds what an atomic object held.
    fn atomic_copy(&mut self, place: &Place) -> Place {
        let copy = self.temporary(place.ty);
        if let Some(ty) = self.lock_free_type(place) {
            let bits = self.builder.load(ty, place.address, place.offset, atomic_access(ty, ORDER));
            self.builder.store(copy.address, 0, bits, copy.access());
        } else {
            self.atomic_by_runtime("__atomic_load", Type::VOID, place, &[copy.address]);
        }
        copy
    }

    /// The bits of a value, as the integer type `bits`.
    fn as_integer(&mut self, ty: Type, value: Value, bits: ir::Type) -> Value {
        if self.scalar_type(ty) == bits {
            return value;
        }
        let memory = self.in_memory(ty, value);
        self.builder.load(bits, memory.address, 0, memory.access())
    }

    pub fn atomic_load(&mut self, place: &Place) -> Value {
        let ty = self.scalar_type(place.ty);
        if self.lock_free_type(place) == Some(ty) {
            return self.builder.load(ty, place.address, place.offset, atomic_access(ty, ORDER));
        }
        let copy = self.atomic_copy(place);
        self.load(&copy)
    }

    pub fn atomic_store(&mut self, place: &Place, value: Value) {
        if let Some(ty) = self.lock_free_type(place) {
            let bits = self.as_integer(place.ty, value, ty);
            self.builder.store(place.address, place.offset, bits, atomic_access(ty, ORDER));
        } else {
            let source = self.in_memory(place.ty, value);
            self.atomic_by_runtime("__atomic_store", Type::VOID, place, &[source.address]);
        }
    }

    /// The old and the new value of an `Update` of an atomic object.
    #[inline(never)]
    pub fn atomic_update(&mut self, place: &Place, operand: Value, result: ExprId) -> [Value; 2] {
        let lock_free = self.lock_free_type(place);
        let address = self.address_of(place);
        if let Some((op, right)) = self.update_instruction(result)
            && !self.types.is(place.ty, EMULATED)
            && let Some(ty) = lock_free.filter(|ty| *ty == self.scalar_type(place.ty))
        {
            let right = self.updated(right, no_value(), operand);
            let old = self.builder.push(Inst::AtomicUpdate(op, ORDER, [address, right]), ty);
            return [old, self.updated(result, old, operand)];
        }
        let expected = self.atomic_copy(place);
        let [retry, done] = [(); 2].map(|()| self.builder.new_block());
        self.builder.start_block(retry);
        let old = self.load(&expected);
        let new = self.updated(result, old, operand);
        let succeeded = if let Some(ty) = lock_free {
            let wanted = self.builder.load(ty, expected.address, 0, expected.access());
            let desired = self.as_integer(place.ty, new, ty);
            let found = self.builder.push(Inst::AtomicCompareExchange(ORDER, [address, wanted, desired]), ty);
            self.builder.store(expected.address, 0, found, expected.access());
            self.test(Condition::Equal, found, wanted)
        } else {
            let desired = self.in_memory(place.ty, new);
            self.atomic_by_runtime(
                "__atomic_compare_exchange",
                Type::BOOL,
                place,
                &[expected.address, desired.address],
            )
        };
        self.branch(succeeded, done, retry, Likelihood::Likely);
        self.resume_at(done);
        [old, new]
    }

    /// The one instruction that does an update, with its operand, if `result` is a bare operator.
    fn update_instruction(&self, result: ExprId) -> Option<(AtomicOp, ExprId)> {
        let ExprKind::Binary(operator, left, right) = self.body[result].kind else { return None };
        let op = match operator {
            BinaryOperator::Add => AtomicOp::Add,
            BinaryOperator::Subtract => AtomicOp::Subtract,
            BinaryOperator::And => AtomicOp::And,
            BinaryOperator::Or => AtomicOp::Or,
            BinaryOperator::Xor => AtomicOp::Xor,
            _ => return None,
        };
        let operands = (self.body[left].kind, self.body[right].kind);
        matches!(operands, (ExprKind::OldValue, ExprKind::Operand | ExprKind::Integer(_)))
            .then_some((op, right))
    }
}
