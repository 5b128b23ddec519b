//! Microsoft's calling convention, with MinGW's rules for the types that Microsoft's compiler lacks.
//!
//! Every argument takes one slot of 8 bytes, or else goes by reference. The first four slots travel in registers, but
//! have their room on the stack all the same, so a `va_list` is a plain pointer. As in GCC, a record of nothing but
//! padding is not returned, and takes no slot on the stack.

use embcc_codegen::ArgumentCursor;
use embcc_ir::{
    AbiType, AggregateKind, Align, Assignment, Builder, Convention, FrameArea, Leaf, LeafKind, Passing,
    Piece, Place, Prototype, Type, Value,
};

use crate::registers::{RAX, RCX, RDX, XMM0};

pub(crate) const ARGUMENTS: [u8; 4] = [RCX, RDX, 8, 9];
/// What a caller always leaves for the arguments in registers.
pub(crate) const HOME_BYTES: u32 = SLOT * ARGUMENTS.len() as u32;
const SLOT: u32 = 8;
const CURSOR: ArgumentCursor = ArgumentCursor::new(0, Align::of(SLOT as u64));

/// The type that carries a value in a slot; none if it goes by reference.
fn carrier(ty: &AbiType) -> Option<Type> {
    match (ty, ty.layout().0) {
        _ if *ty == AbiType::HALF => Some(Type::I32),
        (AbiType::Scalar(float @ (Type::F32 | Type::F64), _), _) => Some(*float),
        (_, 1 | 2 | 4) => Some(Type::I32),
        (_, 8) => Some(Type::I64),
        _ => None,
    }
}

/// As in GCC, a vector of one floating-point number goes by reference although it would fit.
fn argument_carrier(ty: &AbiType) -> Option<Type> {
    let is_lone_float = |leaf: &Leaf| matches!(leaf.kind, LeafKind::Vector(lane) if lane.is_float() && lane.bytes() == leaf.size);
    match ty {
        AbiType::Aggregate(vector)
            if vector.kind == AggregateKind::Vector && vector.leaves.iter().any(is_lone_float) =>
        {
            None
        }
        _ => carrier(ty),
    }
}

fn whole(ty: &AbiType, carrier: Type, place: Place) -> Piece {
    Piece { offset: 0, size: ty.layout().0 as u32, ty: carrier, place }
}

fn assign_result(ty: &AbiType) -> Passing {
    let carrier = match ty {
        _ if *ty == AbiType::VOID || ty.is_only_padding() => return Passing::Pieces(Default::default()),
        AbiType::Scalar(Type::I128, _) => Some(Type::F128),
        AbiType::Aggregate(vector) if (vector.kind, vector.size) == (AggregateKind::Vector, 16) => {
            Some(Type::F128)
        }
        _ => carrier(ty),
    };
    carrier.map_or(Passing::Reference(Place::Register(RCX)), |carrier| {
        let register = if carrier.is_float() { XMM0 } else { RAX };
        Passing::Pieces([whole(ty, carrier, Place::Register(register))].into_iter().collect())
    })
}

pub(super) fn assign(prototype: &Prototype) -> Assignment {
    let result = assign_result(&prototype.result);
    let by_reference = matches!(result, Passing::Reference(_));
    let mut slots = u32::from(by_reference);
    let assign_parameter = |(ty, is_named): (&AbiType, bool)| {
        let (slot, carrier) = (slots, argument_carrier(ty));
        let register = ARGUMENTS.get(slot as usize).copied();
        if register.is_none() && carrier.is_some() && ty.is_only_padding() && is_named {
            return Passing::Pieces(Default::default());
        }
        slots += 1;
        let place = register.map_or(Place::Stack(SLOT * slot), Place::Register);
        let Some(carrier) = carrier else { return Passing::Reference(place) };
        let place =
            if carrier.is_float() && register.is_some() { Place::Register(XMM0 + slot as u8) } else { place };
        Passing::Pieces([whole(ty, carrier, place)].into_iter().collect())
    };
    let parameters = prototype.parameters_with_naming().map(assign_parameter).collect();
    let bytes = SLOT * slots;
    // On Windows every frame that calls has the room of the first four, and a last call can pass on its own.
    let is_foreign = prototype.convention.contains(Convention::MICROSOFT);
    Assignment {
        parameters,
        result,
        returned_address: by_reference.then_some(Place::Register(RAX)),
        stack_bytes: if bytes > HOME_BYTES || is_foreign { bytes.max(HOME_BYTES) } else { 0 },
        registers_used: [(bytes.min(HOME_BYTES) / SLOT) as u8, 0],
    }
}

pub(super) fn start_list(builder: &mut Builder<'_>, list: Value) {
    let signature = &builder.function.signature;
    let named = signature.stack_bytes.max(SLOT * u32::from(signature.variadic.unwrap_or_default()[0]));
    CURSOR.start(builder, list, FrameArea::SavedArguments, named);
}

pub(super) fn next_argument(builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value {
    let slot = CURSOR.take(builder, list, SLOT.into(), Align::BYTE);
    if argument_carrier(ty).is_some() { slot } else { CURSOR.referent(builder, slot) }
}
