//! C's types as the IR and the calling convention see them, each worked out once.

use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_base::{HashMap, HashSet};
use embcc_ir as ir;
use embcc_ir::{
    Abi, AbiType, Aggregate, AggregateKind, Align, CallLayout, Convention, Extension, Leaf, LeafKind,
    Prototype, Unseen,
};
use smallvec::SmallVec;

use crate::types::{BitField, Class, Length, Type, TypeKind, Types};

/// The types whose values are handled by address.
pub(super) const IN_MEMORY: Class =
    Class::RECORD.union(Class::COMPLEX).union(Class::VECTOR).union(Class::ARRAY).union(Class::WIDE);

/// The types that the IR has no arithmetic for.
pub(super) const EMULATED: Class = Class::HALF.union(Class::BIT_PRECISE);

/// The IR type of a real or a pointer; `Void` for one that is handled by address.
#[inline]
pub(super) fn scalar_type(types: &Types, ty: Type) -> ir::Type {
    if types.is(ty, Class::INTEGER | Class::POINTER) && !types.is(ty, Class::WIDE) {
        ir::Type::integer(types.size_of(ty)).unwrap_or(ir::Type::Void)
    } else {
        types.float_format(ty).map_or(ir::Type::Void, ir::Type::float)
    }
}

/// The IR type as which a calling convention treats a real or a pointer.
fn passed_type(types: &Types, ty: Type) -> ir::Type {
    if types.is(ty, Class::HALF) { ir::Type::F32 } else { scalar_type(types, ty) }
}

#[inline]
pub(super) fn extension(types: &Types, ty: Type) -> Extension {
    if types.is_signed(ty) { Extension::Sign } else { Extension::Zero }
}

/// How memory that holds a value of this type is aligned.
#[inline]
pub(super) fn value_align(types: &Types, ty: Type) -> Align {
    Align::of(types.align_of(types.plain(ty)).into())
}

/// A call's result type, its argument types, how many of those are named if it is variadic, and its convention.
type CallShape = (Type, SmallVec<[Type; 8]>, Option<u32>, Convention);

pub(super) struct Layouts<'a> {
    pub abi: &'a dyn Abi,
    /// By the index of a function type whose calls are all alike.
    by_function: Vec<Option<Rc<CallLayout>>>,
    by_shape: HashMap<CallShape, Rc<CallLayout>>,
    aggregates: HashMap<Type, Arc<Aggregate>>,
}

impl<'a> Layouts<'a> {
    pub fn new(abi: &'a dyn Abi) -> Self {
        Self { abi, by_function: Vec::new(), by_shape: HashMap::default(), aggregates: HashMap::default() }
    }

    /// The layout of a call of `function`, or if `is_definition` of the function itself.
    #[inline]
    pub fn of_function(
        &mut self,
        types: &Types,
        function: Type,
        arguments: impl ExactSizeIterator<Item = Type>,
        is_definition: bool,
    ) -> Rc<CallLayout> {
        if let Some(Some(layout)) = self.by_function.get(function.index()) {
            return layout.clone();
        }
        let signature = types.signature(function);
        let named = signature.and_then(|signature| match signature.has_prototype {
            true => signature.is_variadic.then_some(signature.parameters.len()),
            false => (!is_definition && self.abi.is_variadic_without_prototype()).then_some(arguments.len()),
        });
        let result = signature.map_or(Type::VOID, |signature| signature.result);
        let convention = signature.map(|signature| signature.convention).unwrap_or_default();
        let layout =
            self.of_shape(types, (result, arguments.collect(), named.map(|count| count as u32), convention));
        if signature.is_some_and(|signature| signature.has_prototype && !signature.is_variadic) {
            self.by_function.resize(self.by_function.len().max(function.index() + 1), None);
            self.by_function[function.index()] = Some(layout.clone());
        }
        layout
    }

    pub fn of_shape(&mut self, types: &Types, mut shape: CallShape) -> Rc<CallLayout> {
        // Most functions differ only in what their pointers point to.
        for ty in core::iter::once(&mut shape.0).chain(&mut shape.1) {
            *ty = if types.is(*ty, Class::POINTER) { Type::VOID_POINTER } else { types.plain(*ty) };
        }
        if let Some(layout) = self.by_shape.get(&shape) {
            return layout.clone();
        }
        let parameters = shape.1.iter().map(|ty| self.abi_type(types, *ty)).collect();
        let prototype = Prototype {
            parameters,
            result: self.abi_type(types, shape.0),
            named: shape.2,
            convention: shape.3,
        };
        let layout = Rc::new(CallLayout::new(self.abi, prototype));
        self.by_shape.insert(shape, layout.clone());
        layout
    }

    pub fn abi_type(&mut self, types: &Types, ty: Type) -> AbiType {
        if types.is(ty, Class::HALF) {
            return AbiType::HALF;
        } else if !types.is(ty, IN_MEMORY) {
            return AbiType::Scalar(scalar_type(types, ty), extension(types, ty));
        }
        let aggregate = self.aggregates.entry(types.plain(ty)).or_insert_with(|| {
            let kind = match types.kind(ty) {
                TypeKind::Complex(_) => AggregateKind::Complex,
                TypeKind::Vector(..) => AggregateKind::Vector,
                TypeKind::BitInt(_) => AggregateKind::Integer,
                _ => AggregateKind::Record,
            };
            let size = types.size_of(ty);
            let (leaves, unseen) =
                if size <= Aggregate::LEAF_LIMIT { leaves(types, ty) } else { Default::default() };
            Arc::new(Aggregate {
                kind,
                size,
                align: value_align(types, ty),
                member_align: member_align(types, ty),
                leaves,
                unseen,
            })
        });
        AbiType::Aggregate(aggregate.clone())
    }
}

fn member_align(types: &Types, aggregate: Type) -> Align {
    let TypeKind::Record(record) = types.kind(aggregate) else { return value_align(types, aggregate) };
    Align::of(types.record(record).member_align.into())
}

/// The scalars in a small aggregate, in declaration order, and what else it holds.
fn leaves(types: &Types, aggregate: Type) -> (Vec<Leaf>, Unseen) {
    let (mut leaves, mut unseen) = (Vec::new(), Unseen::empty());
    let mut pending = alloc::vec![(aggregate, 0, None::<(BitField, bool)>)];
    // Unions of unions can reach one place in exponentially many ways.
    let mut seen = HashSet::default();
    while let Some((ty, offset, bit_field)) = pending.pop() {
        let (size, element) = (types.size_of(ty) as u32, types.element(ty));
        if let Some((field, only_pads)) = bit_field {
            let start = field.start(types.byte_order(ty));
            let (first, end) = (start / 8, (start + u32::from(field.width)).div_ceil(8));
            leaves.push(Leaf {
                offset: offset + first,
                size: end - first,
                kind: LeafKind::BitField,
                only_pads,
            });
            continue;
        }
        unseen |= match types.kind(ty) {
            TypeKind::Record(record) if types.record(record).is_union => Unseen::UNION_OR_POINTER,
            TypeKind::Pointer(_) | TypeKind::NullPointer => Unseen::UNION_OR_POINTER,
            TypeKind::Array(_, Length::Unknown) => Unseen::FLEXIBLE_ARRAY,
            TypeKind::Array(..) if size == 0 => Unseen::EMPTY_ARRAY,
            _ => Unseen::empty(),
        };
        match types.kind(ty) {
            _ if size == 0 || !seen.insert((ty, offset)) => {}
            TypeKind::Record(record) => {
                let members = types.members(record).iter().rev();
                pending.extend(members.map(|member| {
                    (
                        member.ty,
                        offset + member.offset as u32,
                        member.bit_field.map(|field| (field, member.name.is_none())),
                    )
                }));
            }
            TypeKind::Array(..) | TypeKind::Complex(_) => {
                let starts = (0..size).step_by(types.size_of(element) as usize).rev();
                pending.extend(starts.map(|start| (element, offset + start, None)));
            }
            TypeKind::BitInt(_) if types.is(ty, Class::WIDE) => {
                let kind = LeafKind::Scalar(ir::Type::I64);
                leaves.extend((0..size).step_by(8).map(|start| Leaf {
                    only_pads: false,
                    offset: offset + start,
                    size: 8,
                    kind,
                }));
            }
            TypeKind::Vector(..) => leaves.push(Leaf {
                offset,
                size,
                kind: LeafKind::Vector(scalar_type(types, element)),
                only_pads: false,
            }),
            _ => leaves.push(Leaf {
                offset,
                size,
                kind: LeafKind::Scalar(passed_type(types, ty)),
                only_pads: false,
            }),
        }
    }
    (leaves, unseen)
}
