//! `va_start` and `va_arg`, built as ordinary IR so that the optimizer sees through them.
//!
//! A variadic function's prologue stores the argument registers in a save area. A `va_list` holds one
//! cursor into its integer part, one into its SSE part, and one into the arguments on the stack.

use embcc_codegen::ArgumentCursor;
use embcc_ir::{
    AbiType, Access, Align, BinaryOp, Builder, Condition, Extension, FrameArea, Inst, Likelihood, Type, Value,
};

use super::classify::{Carriers, argument_registers, carriers};
use super::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS};

pub(crate) const SAVE_AREA_BYTES: u32 = saved_float_offset(FLOAT_ARGUMENTS);

pub(crate) const fn saved_integer_offset(index: u8) -> u32 {
    8 * index as u32
}

pub(crate) const fn saved_float_offset(index: u8) -> u32 {
    saved_integer_offset(INTEGER_ARGUMENTS.len() as u8) + 16 * index as u32
}

/// The members of a `va_list` that belong to one kind of register.
struct Bank {
    cursor: i64,
    stride: i64,
    end: i64,
}

const BANKS: [Bank; 2] = [
    Bank { cursor: 0, stride: 8, end: saved_float_offset(0) as i64 },
    Bank { cursor: 4, stride: 16, end: SAVE_AREA_BYTES as i64 },
];
const ON_STACK: ArgumentCursor = ArgumentCursor::new(8, WORD_ACCESS.align);
const SAVE_AREA: i64 = 16;
const CURSOR_ACCESS: Access = Access::plain(Align::of(4));
const WORD_ACCESS: Access = Access::plain(Align::of(8));

pub(super) fn start(builder: &mut Builder<'_>, list: Value) {
    let signature = builder.function.signature.clone();
    let [integers, floats] = signature.variadic.unwrap_or_default();
    for (bank, offset) in BANKS.iter().zip([saved_integer_offset(integers), saved_float_offset(floats)]) {
        let offset = builder.integer(Type::I32, offset.into());
        builder.store(list, bank.cursor, offset, CURSOR_ACCESS);
    }
    ON_STACK.start(builder, list, FrameArea::IncomingArguments, signature.stack_bytes);
    let saved = builder.push(Inst::FrameAddress(FrameArea::SavedArguments), Type::I64);
    builder.store(list, SAVE_AREA, saved, WORD_ACCESS);
}

pub(super) fn next_argument(builder: &mut Builder<'_>, list: Value, ty: &AbiType, is_apple: bool) -> Value {
    let Some((carriers, counts)) =
        carriers(ty, is_apple).and_then(|all| argument_registers(&all).map(|counts| (all, counts)))
    else {
        return next_on_stack(builder, list, ty);
    };
    let (on_stack, join) = (builder.new_block(), builder.new_block());
    for (bank, count) in BANKS.iter().zip(counts).filter(|(_, count)| *count > 0) {
        let cursor = builder.load(Type::I32, list, bank.cursor, CURSOR_ACCESS);
        let last = builder.integer(Type::I32, bank.end - bank.stride * i64::from(count));
        let fits = builder.compare(Condition::UnsignedLessOrEqual, Type::I32, cursor, last);
        let next = builder.new_block();
        builder.branch(fits, next, on_stack, Likelihood::Unknown);
        builder.start_block(next);
    }
    let from_registers = (next_in_registers(builder, list, ty, &carriers), builder.current_block());
    builder.jump(join);
    builder.start_block(on_stack);
    let from_stack = next_on_stack(builder, list, ty);
    builder.start_block(join);
    builder.phi(Type::I64, &[(from_registers.1, from_registers.0), (on_stack, from_stack)])
}

fn next_in_registers(builder: &mut Builder<'_>, list: Value, ty: &AbiType, carriers: &Carriers) -> Value {
    let (size, align) = ty.layout();
    let area = builder.load(Type::I64, list, SAVE_AREA, WORD_ACCESS);
    let take = |builder: &mut Builder<'_>, carrier: Type| {
        let bank = &BANKS[usize::from(carrier.is_float())];
        let cursor = builder.load(Type::I32, list, bank.cursor, CURSOR_ACCESS);
        let advanced = builder.binary_with(BinaryOp::Add, cursor, bank.stride);
        builder.store(list, bank.cursor, advanced, CURSOR_ACCESS);
        let cursor = builder.resize(cursor, Type::I64, Extension::Zero);
        builder.binary(BinaryOp::Add, area, cursor)
    };
    if let [only] = &carriers[..]
        && u64::from(only.size) == size
    {
        return take(builder, only.ty);
    }
    let gathered = builder.new_slot(size.next_multiple_of(8), align.max(WORD_ACCESS.align), None);
    for carrier in carriers {
        let saved = take(builder, carrier.ty);
        let value = builder.load(carrier.ty, saved, 0, WORD_ACCESS);
        builder.store(gathered, carrier.offset.into(), value, WORD_ACCESS);
    }
    gathered
}

fn next_on_stack(builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
    let (size, align) = ty.layout();
    ON_STACK.take(builder, list, size, align)
}
