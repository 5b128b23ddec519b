//! Section 3.2.3 of the ABI: which scalars carry a value, if it is not left in memory.
//!
//! Apple's variant is what Clang does there, which keeps to an early revision.

use embcc_ir::{AbiType, Aggregate, AggregateKind, Leaf, LeafKind, Type};
use smallvec::{SmallVec, smallvec};

/// A piece that has no place yet. Its type says which kind of register it needs.
pub(super) struct Carrier {
    pub offset: u32,
    pub size: u32,
    pub ty: Type,
}

pub(super) type Carriers = SmallVec<[Carrier; 2]>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Padding,
    Integer,
    Sse,
    SseUpper,
    X87,
    X87Upper,
    Memory,
}

impl Class {
    fn merge(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Padding, class) | (class, Self::Padding) => class,
            (Self::Memory, _) | (_, Self::Memory) => Self::Memory,
            (Self::Integer, _) | (_, Self::Integer) => Self::Integer,
            (Self::X87 | Self::X87Upper, _) | (_, Self::X87 | Self::X87Upper) => Self::Memory,
            _ => Self::Sse,
        }
    }
}

/// The carriers of a value; none if its class is memory.
pub(super) fn carriers(ty: &AbiType, is_apple: bool) -> Option<Carriers> {
    let whole = |offset: u32, ty: Type| Carrier { offset, size: ty.bytes(), ty };
    Some(match *ty {
        AbiType::Scalar(Type::Void, _) => Carriers::new(),
        AbiType::Scalar(Type::I128, _) => smallvec![whole(0, Type::I64), whole(8, Type::I64)],
        // The ABI does not ask for the extension to 32 bits, but Clang's callees rely on it.
        AbiType::Scalar(ty @ (Type::I8 | Type::I16), _) => {
            smallvec![Carrier { ty: Type::I32, ..whole(0, ty) }]
        }
        AbiType::Scalar(ty, _) => smallvec![whole(0, ty)],
        AbiType::Aggregate(ref aggregate) if is_complex_x87(aggregate) => {
            smallvec![whole(0, Type::F80), whole(16, Type::F80)]
        }
        AbiType::Aggregate(ref aggregate) => match classes(aggregate, is_apple)? {
            [Class::X87, Class::X87Upper] => smallvec![whole(0, Type::F80)],
            [Class::Sse, Class::SseUpper] => smallvec![whole(0, Type::F128)],
            [Class::Integer, Class::X87Upper] if is_apple => {
                eightbyte_carriers([Class::Integer, Class::Sse], 16)?
            }
            classes => eightbyte_carriers(classes, aggregate.size as u32)?,
        },
    })
}

/// How many integer and SSE registers an argument needs; none if it must go on the stack.
pub(super) fn argument_registers(carriers: &Carriers) -> Option<[u8; 2]> {
    let floats = carriers.iter().filter(|carrier| carrier.ty.is_float()).count();
    let uses_x87 = carriers.iter().any(|carrier| carrier.ty == Type::F80);
    (!uses_x87).then_some([(carriers.len() - floats) as u8, floats as u8])
}

fn is_complex_x87(aggregate: &Aggregate) -> bool {
    aggregate.kind == AggregateKind::Complex
        && aggregate.leaves.first().is_some_and(|leaf| leaf.kind == LeafKind::Scalar(Type::F80))
}

fn classes(aggregate: &Aggregate, is_apple: bool) -> Option<[Class; 2]> {
    if aggregate.size > 16 {
        return None;
    }
    let mut classes = [Class::Padding; 2];
    for leaf in aggregate.leaves.iter().filter(|leaf| leaf.size > 0 && !(is_apple && leaf.only_pads)) {
        let covered = classes.iter_mut().take((leaf.offset + leaf.size).div_ceil(8) as usize);
        for (class, own) in covered.skip(leaf.offset as usize / 8).zip(leaf_classes(leaf, is_apple)) {
            *class = class.merge(own);
        }
    }
    Some(classes)
}

fn leaf_classes(leaf: &Leaf, is_apple: bool) -> [Class; 2] {
    match leaf.kind {
        LeafKind::BitField => [Class::Integer; 2],
        _ if !leaf.offset.is_multiple_of(leaf.size.next_power_of_two()) => [Class::Memory; 2],
        LeafKind::Scalar(Type::F80) => [Class::X87, Class::X87Upper],
        LeafKind::Scalar(ty) if ty.is_integer() => [Class::Integer; 2],
        // As in GCC, which has no register mode for a vector of one floating-point number.
        LeafKind::Vector(element) if element.is_float() && leaf.size < 2 * element.bytes() => {
            [Class::Memory; 2]
        }
        LeafKind::Vector(Type::I64) if leaf.size == 8 && is_apple => [Class::Integer; 2],
        LeafKind::Vector(_) if leaf.size < 8 => [Class::Integer; 2],
        LeafKind::Scalar(_) | LeafKind::Vector(_) => [Class::Sse, Class::SseUpper],
    }
}

fn eightbyte_carriers(classes: [Class; 2], total: u32) -> Option<Carriers> {
    let mut carriers = Carriers::new();
    for (class, offset) in classes.into_iter().zip([0, 8]) {
        let size = total.saturating_sub(offset).min(8);
        carriers.push(match class {
            Class::Padding => continue,
            Class::Integer => Carrier { offset, size, ty: if size > 4 { Type::I64 } else { Type::I32 } },
            Class::Sse | Class::SseUpper if size <= 4 => Carrier { offset, size, ty: Type::F32 },
            Class::Sse | Class::SseUpper => Carrier { offset, size, ty: Type::F64 },
            Class::X87 | Class::X87Upper | Class::Memory => return None,
        });
    }
    Some(carriers)
}
