//! How source-level arguments become the scalars of a [`Signature`].
//!
//! A front end describes a function as a [`Prototype`]. The machine's [`Abi`] assigns each value its
//! [`Passing`], and [`CallLayout`] derives the signature from that. The optimizer then sees the pieces of
//! a small structure as ordinary values, and the code generator only follows the places it is given.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Align, AsmStep, Builder, ConstraintKinds, FixedRegister, Type, Value};

/// What a front end needs from a machine.
pub trait Abi: Sync {
    /// The type of addresses.
    fn pointer(&self) -> Type;

    /// The calling convention.
    fn assign(&self, prototype: &Prototype) -> Assignment;

    /// The variants of it that a function may ask for.
    fn conventions(&self) -> Conventions {
        Conventions::default()
    }

    /// Whether a call without a prototype in scope is made as a variadic one.
    fn is_variadic_without_prototype(&self) -> bool {
        true
    }

    /// Initializes the `va_list` at address `list` inside a variadic function.
    fn build_va_start(&self, builder: &mut Builder<'_>, list: Value);

    /// Advances the `va_list` at address `list`, and gives the address of the argument that it passed.
    fn build_va_arg(&self, builder: &mut Builder<'_>, list: Value, ty: &AbiType) -> Value;

    /// What an `asm` constraint allows; none if the machine does not know it.
    fn constraint_kinds(&self, constraint: &str) -> Option<ConstraintKinds>;

    /// The register of this name, if no prologue, call or instruction needs it for anything else.
    fn fixed_register(&self, name: &str) -> Option<FixedRegister>;

    /// Whether stored instructions must be made visible range by range, by the runtime's `__clear_cache`.
    fn clears_cache_by_range(&self) -> bool {
        false
    }

    /// How many bytes such a register holds.
    fn fixed_register_bytes(&self) -> u64 {
        self.pointer().bytes().into()
    }

    /// An `asm` template for a step.
    fn spell(&self, step: AsmStep<'_>) -> String;
}

bitflags::bitflags! {
    /// How a function departs from the machine's usual calling convention.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Convention: u8 {
        /// Floating-point values travel as integers do.
        const SOFT_FLOAT = 1;
        /// They travel in floating-point registers.
        const HARD_FLOAT = 1 << 1;
        /// It is not trusted: a call shows it nothing but the arguments, and assumes nothing of what it leaves.
        const NON_SECURE = 1 << 2;
        /// Its caller is not trusted, likewise. Only the definition has this; trusted code calls it as usual.
        const SECURE_ENTRY = 1 << 3;
        /// That of Windows, on a system that has another.
        const MICROSOFT = 1 << 6;
        /// That of System V, likewise.
        const SYSTEM_V = 1 << 7;
    }
}

impl Convention {
    /// Those under which the other side of a call is not trusted.
    pub const GUARDED: Self = Self::NON_SECURE.union(Self::SECURE_ENTRY);
    /// Those under which other registers than usual survive a call.
    pub const FOREIGN: Self = Self::MICROSOFT.union(Self::SYSTEM_V);
}

/// The variants of a machine's calling convention.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// All that a function may ask for.
    pub offered: Convention,
    /// Those that change nothing.
    pub usual: Convention,
}

/// How a narrow integer widens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Extension {
    /// With zeros; also for whatever is not an integer, but for [`AbiType::HALF`].
    Zero,
    /// With its sign.
    Sign,
}

/// A source type, as far as calling conventions care.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AbiType {
    /// Handled as a value; `Void` for a function without a result.
    Scalar(Type, Extension),
    /// Handled by its address.
    Aggregate(Arc<Aggregate>),
}

impl AbiType {
    /// No result.
    pub const VOID: Self = Self::Scalar(Type::Void, Extension::Zero);
    /// A floating-point number of 16 bits, whose value is the low part of a NaN. Most conventions take it for an `F32`.
    pub const HALF: Self = Self::Scalar(Type::F32, Extension::Sign);
}

/// A structure, a union, a complex number, a vector or a wide integer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Aggregate {
    /// Which of those it is.
    pub kind: AggregateKind,
    /// In bytes.
    pub size: u64,
    /// Its alignment.
    pub align: Align,
    /// The strictest alignment among its members, which leaves out what the whole asks for.
    pub member_align: Align,
    /// Every scalar inside it, at any depth, in declaration order. Empty above [`Self::LEAF_LIMIT`].
    pub leaves: Vec<Leaf>,
    /// What it holds that the leaves do not tell.
    pub unseen: Unseen,
}

impl Aggregate {
    /// No convention looks inside an aggregate larger than this.
    pub const LEAF_LIMIT: u64 = 64;
}

bitflags::bitflags! {
    /// Members of an [`Aggregate`] that keep some conventions from passing it in floating-point registers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Unseen: u8 {
        /// A union, or a pointer.
        const UNION_OR_POINTER = 1;
        /// An array of length 0.
        const EMPTY_ARRAY = 1 << 1;
        /// An array without a length.
        const FLEXIBLE_ARRAY = 1 << 2;
    }
}

/// The kinds of [`Aggregate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AggregateKind {
    /// A structure or a union.
    Record,
    /// A complex number, with two leaves.
    Complex,
    /// A vector, with one leaf.
    Vector,
    /// An integer that is wider than any scalar, with a leaf for each 64 bits.
    Integer,
}

/// A scalar inside an aggregate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    /// Its first byte.
    pub offset: u32,
    /// How many bytes it covers.
    pub size: u32,
    /// What it is.
    pub kind: LeafKind,
    /// Whether it is a bit-field without a name.
    pub only_pads: bool,
}

/// The kinds of [`Leaf`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LeafKind {
    /// An integer, a pointer or a floating-point number. One of 16 bits is an `F32` of two bytes.
    Scalar(Type),
    /// The bytes that a bit-field of non-zero width touches.
    BitField,
    /// A whole vector with elements of this type.
    Vector(Type),
}

/// A function's type, or for a variadic call the types of the arguments given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    /// After the default promotions, where those apply.
    pub parameters: Vec<AbiType>,
    /// What is returned.
    pub result: AbiType,
    /// For a variadic function, how many parameters have names. A call without a prototype in scope may
    /// [count as](Abi::is_variadic_without_prototype) variadic with all of them named.
    pub named: Option<u32>,
    /// What its attributes ask for.
    pub convention: Convention,
}

impl Prototype {
    /// Each parameter, and whether it has a name.
    pub fn parameters_with_naming(&self) -> impl Iterator<Item = (&AbiType, bool)> {
        (0..).zip(&self.parameters).map(|(index, ty)| (ty, self.named.is_none_or(|named| index < named)))
    }
}

/// Where a scalar travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// In a register, by the machine's own numbering.
    Register(u8),
    /// At this offset in the argument area.
    Stack(u32),
}

/// Part of a source-level value, carried by one scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The first byte carried. For a scalar, bytes count from the least significant.
    pub offset: u32,
    /// How many bytes are carried. The carrier may be wider.
    pub size: u32,
    /// The carrier's type.
    pub ty: Type,
    /// Where it travels.
    pub place: Place,
}

/// How one source-level value travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    /// In pieces; in none if it is empty.
    Pieces(SmallVec<[Piece; 2]>),
    /// An aggregate argument, copied to this offset in the argument area.
    StackCopy(u32),
    /// An aggregate argument whose first bytes travel in pieces. The rest is copied to this offset.
    Split(SmallVec<[Piece; 2]>, u32),
    /// In memory that the caller provides, whose address travels here.
    Reference(Place),
}

/// A calling convention's answer for one [`Prototype`].
#[derive(Clone, Debug)]
pub struct Assignment {
    /// One for each parameter.
    pub parameters: Vec<Passing>,
    /// For the result.
    pub result: Passing,
    /// Where a function hands back the address of a result passed by reference.
    pub returned_address: Option<Place>,
    /// The size of the argument area.
    pub stack_bytes: u32,
    /// How many integer and floating-point argument registers are taken.
    pub registers_used: [u8; 2],
}

/// A parameter or a result of a [`Signature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    /// The value's type.
    pub ty: Type,
    /// Where it travels.
    pub place: Place,
    /// If set, the value is an address: the call copies that many bytes from it to the place, and the
    /// callee gets the address of the copy.
    pub copy: Option<(u32, Align)>,
    /// If set, the sender has widened the value from that type. Only some conventions let a receiver rely on it.
    pub widened: Option<(Type, Extension)>,
}

/// A function as the machine calls it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    /// What it takes.
    pub parameters: Vec<Parameter>,
    /// What it gives.
    pub results: Vec<Parameter>,
    /// The size of the argument area.
    pub stack_bytes: u32,
    /// For a variadic function, how many integer and floating-point argument registers are taken.
    pub variadic: Option<[u8; 2]>,
    /// The part of its convention that the places do not express: [`Convention::GUARDED`] or
    /// [`Convention::FOREIGN`].
    pub guard: Convention,
}

/// All that is needed to call a function or to define it. Worth caching for each function type.
#[derive(Clone, Debug)]
pub struct CallLayout {
    /// The source-level view.
    pub prototype: Prototype,
    /// How each value travels.
    pub assignment: Assignment,
    /// The machine-level view.
    pub signature: Arc<Signature>,
}

impl CallLayout {
    /// Lays out `prototype` by a machine's convention.
    pub fn new(abi: &dyn Abi, prototype: Prototype) -> Self {
        let assignment = abi.assign(&prototype);
        let address = |place: Place| Parameter { ty: abi.pointer(), place, copy: None, widened: None };
        let carrier = |ty: &AbiType, piece: &Piece| {
            let widened = match *ty {
                AbiType::Scalar(own, how) if own.is_integer() && own < piece.ty => Some((own, how)),
                _ => None,
            };
            Parameter { ty: piece.ty, widened, ..address(piece.place) }
        };
        let mut signature = Signature {
            stack_bytes: assignment.stack_bytes,
            variadic: prototype.named.map(|_| assignment.registers_used),
            guard: prototype.convention & (Convention::GUARDED | Convention::FOREIGN),
            ..Signature::default()
        };
        match &assignment.result {
            Passing::Pieces(pieces) => {
                signature.results.extend(pieces.iter().map(|piece| carrier(&prototype.result, piece)))
            }
            Passing::Reference(place) => signature.parameters.push(address(*place)),
            Passing::StackCopy(_) | Passing::Split(..) => {}
        }
        signature.results.extend(assignment.returned_address.map(address));
        let copied = |offset: u32, size: u64, align: Align| Parameter {
            copy: Some((size as u32, align)),
            ..address(Place::Stack(offset))
        };
        for (ty, passing) in prototype.parameters.iter().zip(&assignment.parameters) {
            match passing {
                Passing::Pieces(pieces) => {
                    signature.parameters.extend(pieces.iter().map(|piece| carrier(ty, piece)))
                }
                Passing::Split(pieces, offset) => {
                    signature.parameters.extend(pieces.iter().map(|piece| carrier(ty, piece)));
                    let (_, size, align) = ty.remainder(pieces, abi.pointer());
                    signature.parameters.push(copied(*offset, size, align));
                }
                Passing::Reference(place) => signature.parameters.push(address(*place)),
                Passing::StackCopy(offset) => {
                    let (size, align) = ty.layout();
                    signature.parameters.push(copied(*offset, size, align));
                }
            }
        }
        // Code that is not trusted may not have widened what it sends.
        for (guard, received) in [
            (Convention::NON_SECURE, &mut signature.results),
            (Convention::SECURE_ENTRY, &mut signature.parameters),
        ] {
            if prototype.convention.contains(guard) {
                received.iter_mut().for_each(|value| value.widened = None);
            }
        }
        Self { prototype, assignment, signature: Arc::new(signature) }
    }
}

impl AbiType {
    /// The offset, the size and the least alignment of what follows the pieces of a [`Passing::Split`].
    pub(crate) fn remainder(&self, pieces: &[Piece], word: Type) -> (u32, u64, Align) {
        let ((size, align), offset) = (self.layout(), pieces.iter().map(|piece| piece.size).sum::<u32>());
        (offset, size - u64::from(offset), align.min(word.natural_align()))
    }

    /// If it is a float, or is filled by up to four like floats or vectors of 8 or 16 bytes, the kind and the
    /// size of those. Vectors are alike whatever their elements are.
    pub fn homogeneous_element(&self) -> Option<(LeafKind, u32)> {
        let Aggregate { size, leaves, unseen, .. } = match self {
            Self::Scalar(ty, _) => return ty.is_float().then_some((LeafKind::Scalar(*ty), ty.bytes())),
            Self::Aggregate(aggregate) => &**aggregate,
        };
        let mut elements = leaves.iter().filter(|leaf| leaf.size > 0).map(|leaf| match leaf.kind {
            LeafKind::Scalar(ty) if ty.is_float() => Some((leaf.kind, leaf.size)),
            LeafKind::Vector(_) if matches!(leaf.size, 8 | 16) => {
                Some((LeafKind::Vector(Type::I8), leaf.size))
            }
            _ => None,
        });
        let first @ (_, bytes) = elements.next()??;
        let is_filled = |offset: u64| leaves.iter().any(|leaf| u64::from(leaf.offset) == offset);
        let is_homogeneous = elements.all(|element| element == Some(first))
            && !unseen.intersects(Unseen::EMPTY_ARRAY | Unseen::FLEXIBLE_ARRAY)
            && *size <= u64::from(4 * bytes)
            && (0..*size).step_by(bytes as usize).all(is_filled);
        is_homogeneous.then_some(first)
    }

    /// Whether it is an aggregate that holds nothing but padding.
    pub fn is_only_padding(&self) -> bool {
        let Self::Aggregate(whole) = self else { return false };
        whole.size <= Aggregate::LEAF_LIMIT && whole.leaves.iter().all(|leaf| leaf.only_pads)
    }

    /// Its size, and an aggregate's alignment or a scalar's natural one.
    pub fn layout(&self) -> (u64, Align) {
        match self {
            Self::Scalar(Type::Void, _) => (0, Align::BYTE),
            Self::Scalar(ty, _) => (ty.natural_align().bytes().into(), ty.natural_align()),
            Self::Aggregate(aggregate) => (aggregate.size, aggregate.align),
        }
    }
}
