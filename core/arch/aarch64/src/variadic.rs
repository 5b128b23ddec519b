//! `va_start` and `va_arg`.
//!
//! The prologue stores the argument registers that no name has taken, the floating-point ones below the others.
//! A `va_list` has the top of each part, a negative offset from that top, and a pointer to the arguments on the
//! stack. Apple's is that pointer alone.

use embcc_codegen::ArgumentCursor;
use embcc_ir::{
    AbiType, Access, Align, BinaryOp, Builder, Condition, Extension, FrameArea, Inst, Likelihood, Type, Value,
};
use embcc_targets::aarch64::Features;

use crate::abi::{ARGUMENT_REGISTERS, Shape};

/// Where a list keeps the top and the offset of one kind of register, and how far apart those are saved.
struct Bank {
    top: i64,
    offset: i64,
    stride: u32,
}

const BANKS: [Bank; 2] = [Bank { top: 8, offset: 24, stride: 8 }, Bank { top: 16, offset: 28, stride: 16 }];
const OFFSET: Access = Access::plain(Align::of(4));
const POINTER: Access = Access::plain(Align::of(8));
const ON_STACK: ArgumentCursor = ArgumentCursor::new(0, POINTER.align);

/// How many bytes the saved integer and floating-point registers take, if so many of each have names.
pub fn saved_bytes(features: Features, [integers, floats]: [u8; 2]) -> [u32; 2] {
    let floats =
        if features.contains(Features::GENERAL_REGISTERS_ONLY) { ARGUMENT_REGISTERS } else { floats };
    [(integers, 0), (floats, 1)]
        .map(|(named, bank)| u32::from(ARGUMENT_REGISTERS - named) * BANKS[bank].stride)
}

pub fn start(features: Features, builder: &mut Builder<'_>, list: Value) {
    let signature = builder.function.signature.clone();
    ON_STACK.start(builder, list, FrameArea::IncomingArguments, signature.stack_bytes);
    if features.contains(Features::APPLE) {
        return;
    }
    let sizes @ [integers, floats] = saved_bytes(features, signature.variadic.unwrap_or_default());
    let area = builder.push(Inst::FrameAddress(FrameArea::SavedArguments), Type::I64);
    for ((bank, size), top) in BANKS.iter().zip(sizes).zip([floats + integers.next_multiple_of(16), floats]) {
        let top = builder.binary_with(BinaryOp::Add, area, top.into());
        let offset = builder.integer(Type::I32, -i64::from(size));
        builder.store(list, bank.top, top, POINTER);
        builder.store(list, bank.offset, offset, OFFSET);
    }
}

pub fn next_argument(features: Features, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
    let shape = Shape::of(ty, features.contains(Features::APPLE));
    let address = match features.contains(Features::APPLE) || shape.size == 0 {
        true => next_on_stack(builder, list, shape),
        false => next_anywhere(builder, list, shape),
    };
    if shape.is_by_reference {
        return ON_STACK.referent(builder, address);
    }
    // An attribute may have asked for more alignment than the argument was given.
    if ty.layout().1.bytes() > shape.align.max(8) {
        ON_STACK.aligned_copy(builder, address, ty)
    } else {
        address
    }
}

fn next_anywhere(builder: &mut Builder<'_>, list: Value, shape: Shape) -> Value {
    let bank = &BANKS[usize::from(shape.element.is_some())];
    let [has_some, has_enough, on_stack, join] = [(); 4].map(|()| builder.new_block());
    let (mut offset, zero) =
        (builder.load(Type::I32, list, bank.offset, OFFSET), builder.integer(Type::I32, 0));
    let is_negative = builder.compare(Condition::SignedLess, Type::I32, offset, zero);
    builder.branch(is_negative, has_some, on_stack, Likelihood::Unknown);

    builder.start_block(has_some);
    if shape.is_even_pair() {
        offset = builder.align_up(offset, Align::of(16));
    }
    let next = builder.binary_with(BinaryOp::Add, offset, (shape.register_count() * bank.stride).into());
    builder.store(list, bank.offset, next, OFFSET);
    let fits = if shape.register_count() == 1 {
        builder.integer(Type::I32, 1)
    } else {
        builder.compare(Condition::SignedLessOrEqual, Type::I32, next, zero)
    };
    builder.branch(fits, has_enough, on_stack, Likelihood::Unknown);

    builder.start_block(has_enough);
    let (top, offset) = (
        builder.load(Type::I64, list, bank.top, POINTER),
        builder.resize(offset, Type::I64, Extension::Sign),
    );
    let saved = builder.binary(BinaryOp::Add, top, offset);
    let in_registers = gathered(builder, saved, shape);
    builder.jump(join);

    builder.start_block(on_stack);
    let from_stack = next_on_stack(builder, list, shape);
    builder.start_block(join);
    builder.phi(Type::I64, &[(has_enough, in_registers), (on_stack, from_stack)])
}

/// The address of a value whose registers were saved from `saved` on. Floats lie apart there.
fn gathered(builder: &mut Builder<'_>, saved: Value, shape: Shape) -> Value {
    let element =
        shape.element.filter(|bytes| *bytes < shape.size).and_then(|bytes| Type::integer(bytes.into()));
    let Some(element) = element.filter(|element| *element != Type::I128) else { return saved };
    let whole = builder.new_slot(shape.size.into(), Align::of(16), None);
    for index in 0..shape.register_count() {
        let part = builder.load(element, saved, (16 * index).into(), POINTER);
        builder.store(whole, (element.bytes() * index).into(), part, Access::plain(element.natural_align()));
    }
    whole
}

fn next_on_stack(builder: &mut Builder<'_>, list: Value, shape: Shape) -> Value {
    let align = if shape.size > 0 { Align::of(shape.align.into()) } else { Align::BYTE };
    ON_STACK.take(builder, list, shape.size.into(), align)
}
