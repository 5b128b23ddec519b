//! Calls between secure code and code that it does not trust.
//!
//! The two have separate stacks, so everything must travel in registers. The code generator clears the registers
//! that carry nothing; the padding inside those that do is cleared here, where the types are known.

use alloc::format;
use alloc::rc::Rc;

use embcc_base::{Context, Diagnostic, Position, Warning};
use embcc_ir::{self as ir, Abi, Access, Align, BinaryOp, CallLayout, Convention, Passing, Prototype, Value};

use super::function::Lowerer;
use super::layouts::value_align;
use super::padding::used_bits;
use crate::tree::ExprId;
use crate::types::{Class, Type};
use crate::unit::{Global, Linkage};

/// Reports what cannot cross under `attribute`.
fn check(layout: &CallLayout, attribute: &str, position: Position, context: &mut Context) {
    let problem = if layout.prototype.named.is_some() {
        "be variadic"
    } else if layout.signature.stack_bytes > 0 {
        "take arguments on the stack"
    } else if matches!(layout.assignment.result, Passing::Reference(_)) {
        "return its result in memory"
    } else {
        return;
    };
    context.diagnostics.error(position, format!("a '{attribute}' function cannot {problem}"));
}

/// The layout of the definition of a function that has `cmse_nonsecure_entry`.
#[cold]
pub(super) fn entry_layout(
    abi: &dyn Abi,
    usual: Rc<CallLayout>,
    global: &Global,
    context: &mut Context,
) -> Rc<CallLayout> {
    if global.linkage != Linkage::External {
        let message = "'cmse_nonsecure_entry' is ignored for a static function";
        context.diagnostics.report(Diagnostic::warning(Warning::Attributes, global.position, message));
        return usual;
    }
    check(&usual, "cmse_nonsecure_entry", global.position, context);
    let convention = usual.prototype.convention | Convention::SECURE_ENTRY;
    Rc::new(CallLayout::new(abi, Prototype { convention, ..usual.prototype.clone() }))
}

impl Lowerer<'_, '_> {
    /// Prepares the scratch arguments from `first` on for a non-secure function.
    #[cold]
    pub(super) fn guard_arguments(
        &mut self,
        layout: &CallLayout,
        callee: ExprId,
        arguments: &[ExprId],
        first: usize,
    ) {
        check(layout, "cmse_nonsecure_call", self.body[callee].position, self.context);
        for (index, argument) in (first..).zip(arguments) {
            let value = self.shared.scratch.arguments[index];
            self.shared.scratch.arguments[index] = self.without_padding(self.body[*argument].ty, value);
        }
    }

    /// The operand of `return`, as the caller may see it.
    #[inline]
    pub(super) fn returned_value(&mut self, operand: ExprId) -> Value {
        let value = self.value(operand);
        if !self.layout.signature.guard.intersects(Convention::GUARDED) {
            value
        } else {
            self.without_padding(self.body[operand].ty, value)
        }
    }

    /// `value`, or if it is a record with padding, a copy in which that is zero.
    #[cold]
    fn without_padding(&mut self, ty: Type, value: Value) -> Value {
        let size = self.types.size_of(ty);
        if !self.types.is(ty, Class::RECORD) || size > ir::Aggregate::LEAF_LIMIT {
            return value;
        }
        let used = used_bits(self.types, ty);
        if used.iter().all(|bits| *bits == u8::MAX) {
            return value;
        }
        let (copy, access) =
            (self.builder.new_slot(size, value_align(self.types, ty), None), Access::plain(Align::BYTE));
        for (offset, bits) in (0..).zip(used) {
            let byte = self.builder.load(ir::Type::I8, value, offset, access);
            let byte = self.builder.binary_with(BinaryOp::And, byte, bits.into());
            self.builder.store(copy, offset, byte, access);
        }
        copy
    }
}
