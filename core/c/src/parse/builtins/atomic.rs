//! The `__atomic_` and `__sync_` builtins.
//!
//! Their many spellings come down to five operations on an unsigned integer of the object's size. Values of
//! other types are converted to that, or reached through a pointer that is. Where there is no such integer,
//! the runtime does the work.

use alloc::vec::Vec;

use embcc_base::{Position, Warning};
use embcc_ir::AtomicOp;

use super::form::{Atomic, Passing};
use super::table::Row;
use crate::builtin::Builtin;
use crate::parse::Parser;
use crate::tree::{BinaryOperator, Comparison, ExprId, ExprKind, UnaryOperator};
use crate::types::{Class, Qualifiers, Type};

const RELEASE: i128 = 3;
const ACQUIRE_AND_RELEASE: i128 = 4;
const SEQUENTIALLY_CONSISTENT: i128 = 5;

/// The object of an atomic operation.
#[derive(Clone, Copy)]
struct Object {
    /// Points to it as a `word`.
    pointer: ExprId,
    ty: Type,
    /// The unsigned integer of its size.
    word: Type,
}

impl Parser<'_> {
    /// `None` if the arguments do not suit the operation.
    pub(super) fn expand_atomic(
        &mut self,
        atomic: Atomic,
        arguments: &[ExprId],
        position: Position,
    ) -> Option<ExprId> {
        let order_index = match atomic {
            Atomic::ThreadFence | Atomic::SignalFence => 0,
            Atomic::Load(Passing::ByValue) | Atomic::TestAndSet | Atomic::Clear | Atomic::Release => 1,
            Atomic::Exchange(Passing::ByPointer) | Atomic::CompareAndSwap(_) => 3,
            Atomic::CompareExchange(_) => 4,
            Atomic::IsLockFree => return Some(self.is_lock_free(arguments[0], position)),
            _ => 2,
        };
        // An order that is not constant must be taken as the strongest.
        let order_at = |index: usize| {
            let written = self.evaluator().integer(*arguments.get(index)?);
            written.filter(|order| (0..SEQUENTIALLY_CONSISTENT).contains(order))
        };
        let written = match (atomic, order_at(order_index)) {
            // One order serves both outcomes.
            (Atomic::CompareExchange(_), Some(success)) => {
                order_at(order_index + 1).map(|failure| match success {
                    RELEASE if failure != 0 => ACQUIRE_AND_RELEASE,
                    _ => success.max(failure),
                })
            }
            (_, written) => written,
        };
        let order =
            written.unwrap_or(if atomic == Atomic::Release { RELEASE } else { SEQUENTIALLY_CONSISTENT });
        self.discard(arguments.get(order_index..).unwrap_or_default());
        let order = self.integer(order, Type::INT, position);
        if let Atomic::ThreadFence | Atomic::SignalFence = atomic {
            let fence =
                if atomic == Atomic::ThreadFence { Builtin::ThreadFence } else { Builtin::SignalFence };
            return Some(self.builtin(fence, &[order], Type::VOID, position));
        }

        let is_flag = matches!(atomic, Atomic::TestAndSet | Atomic::Clear);
        let target = self.types().pointee(self.ty(arguments[0]));
        if !matches!(atomic, Atomic::Load(_))
            && target.is_some_and(|ty| ty.qualifiers().contains(Qualifiers::CONST))
        {
            self.warn(
                Warning::DiscardedQualifiers,
                position,
                "this atomic operation changes a 'const' object",
                &[],
            );
        }
        let Some(object) = self.atomic_object(arguments[0], is_flag) else {
            return self.generic_routine(atomic, arguments, order);
        };
        let Object { pointer, word, .. } = object;
        let types = self.types();
        if matches!(atomic, Atomic::Modify(..))
            && types.is(object.ty, Class::BIT_PRECISE)
            && types.bits_of(object.ty) < types.bits_of(word)
        {
            let template =
                "atomic arithmetic on '{}' would carry into its padding; use an operator such as '+='";
            self.error(position, template, &[&object.ty]);
        }
        Some(match atomic {
            Atomic::Load(passing) => {
                let old = self.builtin(Builtin::AtomicLoad, &[pointer, order], word, position);
                self.give_word(object, old, passing, arguments[1])?
            }
            Atomic::Store(passing) => {
                let new = self.take_word(object, arguments[1], passing)?;
                self.builtin(Builtin::AtomicStore, &[pointer, new, order], Type::VOID, position)
            }
            Atomic::Clear | Atomic::Release => {
                let zero = self.zero(word, position);
                self.builtin(Builtin::AtomicStore, &[pointer, zero, order], Type::VOID, position)
            }
            Atomic::TestAndSet => {
                let one = self.integer(1, word, position);
                self.builtin(
                    Builtin::AtomicUpdate(AtomicOp::Exchange),
                    &[pointer, one, order],
                    word,
                    position,
                )
            }
            Atomic::Exchange(passing) => {
                let new = self.take_word(object, arguments[1], passing)?;
                let old = self.builtin(
                    Builtin::AtomicUpdate(AtomicOp::Exchange),
                    &[pointer, new, order],
                    word,
                    position,
                );
                self.give_word(object, old, passing, arguments[order_index - 1])?
            }
            Atomic::Modify(operator, gives_new) => {
                let operand = self.take_word(object, arguments[1], Passing::ByValue)?;
                let operand = if gives_new { self.stable(operand) } else { operand };
                let old =
                    self.builtin(Builtin::AtomicUpdate(operator), &[pointer, operand, order], word, position);
                let result = if gives_new { self.combine(operator, old, operand, position) } else { old };
                self.convert(result, object.ty)
            }
            Atomic::CompareAndSwap(gives_success) => {
                let (expected, new) = (
                    self.take_word(object, arguments[1], Passing::ByValue)?,
                    self.take_word(object, arguments[2], Passing::ByValue)?,
                );
                let expected = self.stable(expected);
                let old = self.builtin(
                    Builtin::AtomicCompareExchange,
                    &[pointer, expected, new, order],
                    word,
                    position,
                );
                if gives_success {
                    self.compare(Comparison::Equal, old, expected, position)
                } else {
                    self.convert(old, object.ty)
                }
            }
            Atomic::CompareExchange(passing) => {
                self.discard(&arguments[3..4]);
                let expected_pointer = self.stable(arguments[1]);
                let expected_place = self.word_place(object, expected_pointer)?;
                let new = self.take_word(object, arguments[2], passing)?;
                let (new, expected) = (self.stable(new), self.stable(expected_place));
                let old = self.builtin(
                    Builtin::AtomicCompareExchange,
                    &[pointer, expected, new, order],
                    word,
                    position,
                );
                let old = self.stable(old);
                let (succeeded, write_back) = (
                    self.compare(Comparison::Equal, old, expected, position),
                    self.assign(expected_place, old, position),
                );
                let zero = self.zero(Type::INT, position);
                let failure = self.comma(write_back, zero, position);
                self.logical(ExprKind::Or, succeeded, failure, position)
            }
            Atomic::ThreadFence | Atomic::SignalFence | Atomic::IsLockFree => return None,
        })
    }

    /// Calls libatomic's routine for an object whose size no integer has.
    fn generic_routine(&mut self, atomic: Atomic, arguments: &[ExprId], order: ExprId) -> Option<ExprId> {
        let (name, prototype) = match atomic {
            Atomic::Load(Passing::ByPointer) => ("__atomic_load", "vzppi"),
            Atomic::Store(Passing::ByPointer) => ("__atomic_store", "vzppi"),
            Atomic::Exchange(Passing::ByPointer) => ("__atomic_exchange", "vzpppi"),
            Atomic::CompareExchange(Passing::ByPointer) => ("__atomic_compare_exchange", "bzpppii"),
            _ => return None,
        };
        let position = self.position(order);
        let (pointers, rest) = arguments.split_at(prototype.matches('p').count());
        let pointers: Vec<_> = pointers.iter().map(|pointer| self.value(*pointer)).collect();
        let types = self.types();
        let size_at = |pointer: &ExprId| {
            types.pointee(self.ty(*pointer)).filter(|ty| types.is_complete(*ty)).map(|ty| types.size_of(ty))
        };
        let size = size_at(&pointers[0]).filter(|size| *size > 0)?;
        if pointers.iter().any(|pointer| size_at(pointer) != Some(size)) {
            return None;
        }
        let mut passed = Vec::from([self.integer(size.into(), self.types().size_type, position)]);
        passed.extend(pointers.into_iter().map(|pointer| self.convert(pointer, Type::VOID_POINTER)));
        if let [is_weak, _, _] = *rest {
            self.discard(&[is_weak]);
            passed.extend([self.integer(SEQUENTIALLY_CONSISTENT, Type::INT, position); 2]);
        } else {
            passed.push(order);
        }
        Some(self.call_routine(name.as_bytes(), Row::library(prototype), &passed, position))
    }

    fn is_lock_free(&mut self, size: ExprId, position: Position) -> ExprId {
        let size = self.stable(size);
        let widest = self.types().model.widest_atomic;
        let sizes = [1, 2, 4, 8, 16].into_iter().filter(|&size| size <= widest);
        let never = self.zero(Type::INT, position);
        sizes.fold(never, |earlier, candidate| {
            let candidate = self.integer(candidate.into(), Type::INT, position);
            let matches = self.compare(Comparison::Equal, size, candidate, position);
            self.logical(ExprKind::Or, earlier, matches, position)
        })
    }

    fn atomic_object(&mut self, pointer: ExprId, is_flag: bool) -> Option<Object> {
        let pointer = self.value(pointer);
        let types = self.types();
        let ty = types
            .pointee(self.ty(pointer))
            .map(|pointee| if is_flag { Type::UNSIGNED_CHAR } else { pointee.unqualified() })?;
        let size = types.size_of(ty);
        let word = types
            .integer_of_size(size, false)
            .filter(|&word| types.is_complete(ty) && types.size_of(word) == size)?;
        let pointer_type = self.unit.types.pointer_to(word);
        Some(Object { pointer: self.convert(pointer, pointer_type), ty, word })
    }

    /// What a pointer to something of the object's size points to, as a word.
    fn word_place(&mut self, object: Object, pointer: ExprId) -> Option<ExprId> {
        let pointer = self.value(pointer);
        self.types().pointee(self.ty(pointer)).filter(|&pointee| {
            pointee.is_void() || self.types().size_of(pointee) == self.types().size_of(object.word)
        })?;
        let pointer = self.convert(pointer, self.ty(object.pointer));
        Some(self.dereference(pointer, self.position(pointer)))
    }

    fn take_word(&mut self, object: Object, argument: ExprId, passing: Passing) -> Option<ExprId> {
        if passing == Passing::ByPointer {
            return self.word_place(object, argument).map(|place| self.value(place));
        }
        let value = self
            .types()
            .is(object.ty, Class::INTEGER | Class::POINTER)
            .then(|| self.cast(argument, object.ty, self.position(argument)))?;
        Some(self.convert(value, object.word))
    }

    /// Gives a word as the result, or stores it through `destination`.
    fn give_word(
        &mut self,
        object: Object,
        word: ExprId,
        passing: Passing,
        destination: ExprId,
    ) -> Option<ExprId> {
        if passing == Passing::ByPointer {
            return self
                .word_place(object, destination)
                .map(|place| self.assign(place, word, self.position(word)));
        }
        self.types().is(object.ty, Class::INTEGER | Class::POINTER).then(|| self.convert(word, object.ty))
    }

    /// The value that an atomic modification stored.
    fn combine(&mut self, operator: AtomicOp, old: ExprId, operand: ExprId, position: Position) -> ExprId {
        let binary = match operator {
            AtomicOp::Exchange => return operand,
            AtomicOp::Add => BinaryOperator::Add,
            AtomicOp::Subtract => BinaryOperator::Subtract,
            AtomicOp::And | AtomicOp::Nand => BinaryOperator::And,
            AtomicOp::Or => BinaryOperator::Or,
            AtomicOp::Xor => BinaryOperator::Xor,
        };
        let result = self.binary(binary, old, operand, position);
        self.unary((operator == AtomicOp::Nand).then_some(UnaryOperator::Complement), result, position)
    }
}
