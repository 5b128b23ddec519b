//! C's types, which the checker asks about several times for every token.
//!
//! A [`Type`] is one word: an index into [`Types`] and six qualifier bits. Derived types are interned, so
//! the same type is nearly always the same word, and size, alignment and class are one load away.

mod bit_precise;
mod compatibility;
mod display;
mod folded;
mod identity;
mod layout;

use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::{ByteOrder, FloatFormat, HashMap, Name, Position, define_id};
use embcc_targets::{DataModel, FloatRank, IntegerRank, ScalarLayout};
use smallvec::SmallVec;

pub use self::identity::Identity;
pub use layout::{BitField, Member, MemberDeclaration, MemberId, Record, RecordId, RecordRules};

use crate::tree::LocalId;

bitflags::bitflags! {
    /// Type qualifiers. Those of an array are those of its elements.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        /// `const`.
        const CONST = 1;
        /// `volatile`.
        const VOLATILE = 2;
        /// `restrict`.
        const RESTRICT = 4;
        /// `_Atomic`.
        const ATOMIC = 8;
        /// Stored in the byte order that is not the target's, as `scalar_storage_order` has members stored.
        const REVERSED = 16;
        /// `__flash`: in the address space of code.
        const FLASH = 32;
    }
}

const QUALIFIER_BITS: u32 = 6;

/// A type with its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

macro_rules! basic_types {
    ($($index:literal $name:ident $spelling:literal,)*) => {
        impl Type {
            $(#[doc = concat!("`", $spelling, "`.")] pub const $name: Self = Self::at($index);)*
        }
        const BASIC_SPELLINGS: &[&str] = &[$($spelling),*];
    };
}

// Integers and then floats are in order of rank, and each unsigned type follows its signed one.
basic_types! {
    0 ERROR "<error>",
    1 VOID "void",
    2 BOOL "_Bool",
    3 CHAR "char",
    4 SIGNED_CHAR "signed char",
    5 UNSIGNED_CHAR "unsigned char",
    6 SHORT "short",
    7 UNSIGNED_SHORT "unsigned short",
    8 INT "int",
    9 UNSIGNED "unsigned int",
    10 LONG "long",
    11 UNSIGNED_LONG "unsigned long",
    12 LONG_LONG "long long",
    13 UNSIGNED_LONG_LONG "unsigned long long",
    14 INT128 "__int128",
    15 UNSIGNED_INT128 "unsigned __int128",
    16 FP16 "__fp16",
    17 BFLOAT16 "__bf16",
    18 FLOAT16 "_Float16",
    19 FLOAT "float",
    20 FLOAT32 "_Float32",
    21 FLOAT32X "_Float32x",
    22 DOUBLE "double",
    23 FLOAT64 "_Float64",
    24 FLOAT64X "_Float64x",
    25 LONG_DOUBLE "long double",
    26 FLOAT128 "_Float128",
    27 VOID_POINTER "void *",
}

impl Type {
    const fn at(index: u32) -> Self {
        Self(index << QUALIFIER_BITS)
    }

    /// A standard integer type.
    pub const fn integer(rank: IntegerRank, signed: bool) -> Self {
        Self::at(Self::SIGNED_CHAR.index() as u32 + 2 * rank as u32 + !signed as u32)
    }

    /// A real floating type.
    pub const fn floating(rank: FloatRank) -> Self {
        Self::at(Self::FP16.index() as u32 + rank as u32)
    }

    /// The unsigned type of the same rank as a basic or bit-precise integer type.
    pub fn unsigned_version(self) -> Self {
        Self::at(self.index() as u32 | 1).max(Self::UNSIGNED_CHAR)
    }

    /// A dense number that ignores qualifiers, for tables beside [`Types`].
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 >> QUALIFIER_BITS) as usize
    }

    /// Its qualifiers.
    #[inline]
    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_truncate(self.0 as u8)
    }

    /// The type with more qualifiers.
    #[inline]
    pub fn with(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 | u32::from(qualifiers.bits()))
    }

    /// The type with no qualifiers.
    #[inline]
    pub fn unqualified(self) -> Self {
        Self::at(self.0 >> QUALIFIER_BITS)
    }

    /// Whether it is `const`.
    #[inline]
    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    /// Whether it is `volatile`.
    #[inline]
    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    /// Whether it is `_Atomic`.
    #[inline]
    pub fn is_atomic(self) -> bool {
        self.qualifiers().contains(Qualifiers::ATOMIC)
    }

    /// Whether its bytes are stored in the order that is not the target's.
    #[inline]
    pub fn is_reversed(self) -> bool {
        self.qualifiers().contains(Qualifiers::REVERSED)
    }

    /// Whether it is `__flash`.
    #[inline]
    pub fn is_in_flash(self) -> bool {
        self.qualifiers().contains(Qualifiers::FLASH)
    }

    /// The type without some qualifiers.
    #[inline]
    pub fn without(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 & !u32::from(qualifiers.bits()))
    }

    /// Whether it is the type of something already reported as wrong.
    #[inline]
    pub fn is_error(self) -> bool {
        self.unqualified() == Self::ERROR
    }

    /// Whether it is `void`, however qualified.
    #[inline]
    pub fn is_void(self) -> bool {
        self.unqualified() == Self::VOID
    }
}

define_id! {
    /// A [`Signature`].
    pub struct SignatureId, "signature"
}

define_id! {
    /// An [`Enumeration`].
    pub struct EnumerationId, "enumeration"
}

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// Stands for a mistake that has been reported. No definition that is handed on holds it.
    Error,
    /// `void`.
    Void,
    /// `_Bool`.
    Bool,
    /// A standard or extended integer type.
    Integer,
    /// `_BitInt` of this width.
    BitInt(u32),
    /// An enumerated type, which has the size and sign of its underlying type.
    Enumeration(EnumerationId),
    /// A real floating type.
    Float(FloatFormat),
    /// A real and then an imaginary part of this integer or floating type.
    Complex(Type),
    /// A GNU vector: its element type and a count that is a power of two.
    Vector(Type, u32),
    /// A pointer to this type.
    Pointer(Type),
    /// `nullptr_t`, which is held as a pointer and points to nothing.
    NullPointer,
    /// An array. The element is unqualified here; [`Types::element`] gives it the array's qualifiers.
    Array(Type, Length),
    /// A function.
    Function(SignatureId),
    /// A structure or union.
    Record(RecordId),
}

/// How long an array is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// `[]`.
    Unknown,
    /// So many elements.
    Fixed(u64),
    /// Known at run time: this local holds the whole array's size in bytes.
    Variable(LocalId),
    /// `[*]`.
    Unspecified,
}

/// What a function takes and gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Unqualified.
    pub result: Type,
    /// Adjusted and unqualified; empty without a prototype.
    pub parameters: SmallVec<[Type; 6]>,
    /// Whether the parameters end in `...`.
    pub is_variadic: bool,
    /// False for `f()` and for old-style definitions.
    pub has_prototype: bool,
    /// What `pcs` and `cmse_nonsecure_call` ask for.
    pub convention: embcc_ir::Convention,
}

/// An enumerated type.
#[derive(Clone, Debug)]
pub struct Enumeration {
    /// Its tag.
    pub tag: Option<Name>,
    /// Where it was defined, or else first named.
    pub position: Position,
    /// The integer type that it is compatible with; `None` while incomplete.
    pub underlying: Option<Type>,
    /// Whether the underlying type was written, which completes the type before its constants are known.
    pub is_fixed: bool,
    /// Its constants, in order.
    pub values: Vec<(Name, i128)>,
}

bitflags::bitflags! {
    /// The standard's categories of types, as a set so that one test covers several.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Class: u32 {
        /// An integer type, `_Bool` and complete enumerations included.
        const INTEGER = 1;
        /// A real floating type.
        const FLOAT = 1 << 1;
        /// A complex type.
        const COMPLEX = 1 << 2;
        /// A pointer.
        const POINTER = 1 << 3;
        /// A GNU vector.
        const VECTOR = 1 << 4;
        /// An array.
        const ARRAY = 1 << 5;
        /// A function.
        const FUNCTION = 1 << 6;
        /// A structure or union.
        const RECORD = 1 << 7;
        /// A signed integer type.
        const SIGNED = 1 << 8;
        /// An object type whose size is known, if only at run time.
        const COMPLETE = 1 << 9;
        /// A variably modified type.
        const VARIABLY_MODIFIED = 1 << 10;
        /// A floating type of 16 bits, which is computed with as `float`.
        const HALF = 1 << 16;
        /// A `_BitInt`.
        const BIT_PRECISE = 1 << 17;
        /// A `_BitInt` that is wider than `long long`.
        const WIDE = 1 << 18;
        /// An array whose own length is known, though ISO C takes it to be variable.
        const FOLDED_LENGTH = 1 << 24;
        /// Such an array, or a type derived from one.
        const HAS_FOLDED_LENGTH = 1 << 25;

        /// An integer or real floating type.
        const REAL = Self::INTEGER.bits() | Self::FLOAT.bits();
        /// A real or complex type.
        const ARITHMETIC = Self::REAL.bits() | Self::COMPLEX.bits();
        /// An arithmetic or pointer type.
        const SCALAR = Self::ARITHMETIC.bits() | Self::POINTER.bits();
    }
}

#[derive(Clone, Copy)]
struct Entry {
    kind: TypeKind,
    size: u64,
    align: u32,
    class: Class,
    /// How many derivations deep the type is, which bounds every walk over it.
    depth: u16,
    /// The type itself, the one that it gives another alignment, or an earlier one of the same tag and contents.
    plain: Type,
    /// The pointers to it and to its `const` version, or `ERROR` until they are asked for.
    pointers: [Type; 2],
}

impl core::ops::Index<SignatureId> for Types {
    type Output = Signature;

    #[inline]
    fn index(&self, id: SignatureId) -> &Signature {
        &self.signatures[id]
    }
}

/// Every type of a unit.
pub struct Types {
    /// The target's sizes and signs.
    pub model: DataModel,
    /// `size_t`.
    pub size_type: Type,
    /// `ptrdiff_t`.
    pub difference_type: Type,
    /// `nullptr_t`.
    pub null_pointer_type: Type,
    entries: Vec<Entry>,
    derived: HashMap<TypeKind, Type>,
    functions: HashMap<Signature, Type>,
    signatures: PrimaryMap<SignatureId, Signature>,
    enumerations: PrimaryMap<EnumerationId, Enumeration>,
    records: PrimaryMap<RecordId, Record>,
    members: PrimaryMap<MemberId, Member>,
    members_by_name: HashMap<(RecordId, Name), MemberId>,
    /// Realigned types made while their plain type was incomplete.
    awaiting_completion: Vec<Type>,
}

impl Types {
    /// The basic types of a target.
    pub fn new(model: &DataModel) -> Self {
        let mut types = Self {
            model: model.clone(),
            size_type: Type::integer(model.size_rank, false),
            difference_type: Type::integer(model.size_rank, true),
            null_pointer_type: Type::ERROR,
            entries: Vec::with_capacity(128),
            derived: HashMap::default(),
            functions: HashMap::default(),
            signatures: PrimaryMap::new(),
            enumerations: PrimaryMap::new(),
            records: PrimaryMap::new(),
            members: PrimaryMap::new(),
            members_by_name: HashMap::default(),
            awaiting_completion: Vec::new(),
        };
        let byte = model.integer(IntegerRank::Char);
        let quad = ScalarLayout { size: 16, align: model.biggest_alignment };
        let signed = Class::INTEGER | Class::SIGNED;
        types.add_scalar(TypeKind::Error, byte, Class::empty());
        types.add(TypeKind::Void, 1, 1, Class::empty(), 0);
        types.add_scalar(TypeKind::Bool, byte, Class::INTEGER);
        types.add_scalar(TypeKind::Integer, byte, if model.char_is_signed { signed } else { Class::INTEGER });
        for layout in
            [byte, model.short, model.int, model.long, model.long_long, model.int128.unwrap_or(quad)]
        {
            types.add_scalar(TypeKind::Integer, layout, signed);
            types.add_scalar(TypeKind::Integer, layout, Class::INTEGER);
        }
        for rank in FloatRank::ALL {
            let (layout, format) = model.floating(rank).unwrap_or(model.long_double);
            let half = if format.bits() == 16 { Class::HALF } else { Class::empty() };
            types.add_scalar(TypeKind::Float(format), layout, Class::FLOAT | half);
        }
        types.pointer_to(Type::VOID);
        let ScalarLayout { size, align } = model.pointer;
        types.null_pointer_type =
            types.add(TypeKind::NullPointer, size.into(), align.into(), Class::POINTER | Class::COMPLETE, 0);
        types
    }

    fn add_scalar(&mut self, kind: TypeKind, layout: ScalarLayout, class: Class) {
        self.add(kind, layout.size.into(), layout.align.into(), class | Class::COMPLETE, 0);
    }

    fn add(&mut self, kind: TypeKind, size: u64, align: u32, class: Class, depth: u16) -> Type {
        let plain = Type::at(self.entries.len() as u32);
        self.entries.push(Entry { kind, size, align, class, depth, plain, pointers: [Type::ERROR; 2] });
        plain
    }

    /// Interns a type that is derived from `base`.
    fn derive(&mut self, kind: TypeKind, base: Type, size: u64, align: u32, class: Class) -> Type {
        if let Some(&known) = self.derived.get(&kind) {
            return known;
        }
        let base = self.entry(base);
        let class = class | (base.class & (Class::VARIABLY_MODIFIED | Class::HAS_FOLDED_LENGTH));
        let ty = self.add(kind, size, align, class, base.depth.saturating_add(1));
        self.derived.insert(kind, ty);
        ty
    }

    #[inline]
    fn entry(&self, ty: Type) -> &Entry {
        &self.entries[ty.index()]
    }

    /// The pointer to a type.
    #[inline]
    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        match self.entry(pointee).pointers.get(usize::from(pointee.qualifiers().bits())) {
            Some(&pointer) if pointer != Type::ERROR => pointer,
            _ => self.intern_pointer(pointee),
        }
    }

    fn intern_pointer(&mut self, pointee: Type) -> Type {
        if pointee.is_error() {
            return Type::ERROR;
        }
        let ScalarLayout { size, align } = self.model.pointer;
        let class = Class::POINTER | Class::COMPLETE;
        let pointer = self.derive(TypeKind::Pointer(pointee), pointee, size.into(), align.into(), class);
        let cache = &mut self.entries[pointee.index()].pointers;
        if let Some(slot) = cache.get_mut(usize::from(pointee.qualifiers().bits())) {
            *slot = pointer;
        }
        pointer
    }

    /// The array of a complete type. The caller checks its size against [`Self::largest_object`].
    pub fn array_of(&mut self, element: Type, length: Length) -> Type {
        let (size, class) = match length {
            Length::Unknown => (0, Class::empty()),
            Length::Fixed(count) => (self.size_of(element).saturating_mul(count), Class::COMPLETE),
            Length::Variable(_) | Length::Unspecified => (0, Class::COMPLETE | Class::VARIABLY_MODIFIED),
        };
        let kind = TypeKind::Array(element.unqualified(), length);
        self.derive(kind, element, size, self.entry(element).align, class | Class::ARRAY)
            .with(element.qualifiers())
    }

    /// The complex type whose parts have a real type.
    pub fn complex_of(&mut self, part: Type) -> Type {
        let (size, align) = (2 * self.size_of(part), self.align_of(part));
        self.derive(TypeKind::Complex(part), part, size, align, Class::COMPLEX | Class::COMPLETE)
    }

    /// The vector of `count` elements of a real type.
    pub fn vector_of(&mut self, element: Type, count: u32) -> Type {
        let size = self.size_of(element) * u64::from(count);
        let align = size.next_power_of_two().min(self.model.biggest_alignment.into()) as u32;
        self.derive(TypeKind::Vector(element, count), element, size, align, Class::VECTOR | Class::COMPLETE)
    }

    /// The function type with a signature.
    pub fn function(&mut self, signature: Signature) -> Type {
        if let Some(&known) = self.functions.get(&signature) {
            return known;
        }
        let result = self.entry(signature.result);
        let depth = signature.parameters.iter().map(|&ty| self.depth(ty)).fold(result.depth, u16::max);
        let class = Class::FUNCTION | (result.class & Class::VARIABLY_MODIFIED);
        let kind = TypeKind::Function(self.signatures.push(signature.clone()));
        let ty = self.add(kind, 1, 1, class, depth.saturating_add(1));
        self.functions.insert(signature, ty);
        ty
    }

    /// A type that differs from `ty` only in alignment, as `typedef` with `aligned` makes.
    pub fn realigned(&mut self, ty: Type, align: u32) -> Type {
        if ty.is_error() || ty.is_void() {
            return ty;
        }
        let realigned = Type::at(self.entries.len() as u32);
        self.entries.push(Entry { align, pointers: [Type::ERROR; 2], ..*self.entry(ty) });
        if !self.is_complete(ty) {
            self.awaiting_completion.push(realigned);
        }
        realigned.with(ty.qualifiers())
    }

    /// A new, incomplete enumerated type.
    pub fn declare_enumeration(&mut self, tag: Option<Name>, position: Position) -> Type {
        let id = self.enumerations.push(Enumeration {
            tag,
            position,
            underlying: None,
            is_fixed: false,
            values: Vec::new(),
        });
        self.add(TypeKind::Enumeration(id), 0, 1, Class::empty(), 0)
    }

    /// Adds a constant to an enumerated type.
    pub fn add_enumerator(&mut self, ty: Type, name: Name, value: i128) {
        if let TypeKind::Enumeration(id) = self.kind(ty) {
            self.enumerations[id].values.push((name, value));
        }
    }

    /// Gives an enumerated type the underlying type that is written for it.
    pub fn fix_enumeration(&mut self, ty: Type, underlying: Type, position: Position) {
        if let TypeKind::Enumeration(id) = self.kind(ty) {
            self.enumerations[id].is_fixed = true;
            self.complete_enumeration(ty, underlying, position);
        }
    }

    /// Gives an enumerated type its underlying type.
    pub fn complete_enumeration(&mut self, ty: Type, underlying: Type, position: Position) {
        if let TypeKind::Enumeration(id) = self.kind(ty) {
            self.enumerations[id].underlying = Some(underlying);
            self.enumerations[id].position = position;
            let Entry { size, align, class, .. } = *self.entry(underlying);
            self.complete(ty, size, align, class);
        }
    }

    fn complete(&mut self, ty: Type, size: u64, align: u32, class: Class) {
        self.entries[ty.index()] = Entry { size, align, class, ..*self.entry(ty) };
        for realigned in &self.awaiting_completion {
            let entry = &mut self.entries[realigned.index()];
            if entry.plain == ty {
                (entry.size, entry.align, entry.class) = (size, align.max(entry.align), class);
            }
        }
    }

    /// What a type is made of.
    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entry(ty).kind
    }

    /// The categories that a type is in.
    #[inline]
    pub fn class(&self, ty: Type) -> Class {
        self.entry(ty).class
    }

    /// Whether a type is in any of these categories.
    #[inline]
    pub fn is(&self, ty: Type, class: Class) -> bool {
        self.class(ty).intersects(class)
    }

    /// Whether it is a signed integer type.
    #[inline]
    pub fn is_signed(&self, ty: Type) -> bool {
        self.is(ty, Class::SIGNED)
    }

    /// Whether it is an object type of known size.
    #[inline]
    pub fn is_complete(&self, ty: Type) -> bool {
        self.is(ty, Class::COMPLETE)
    }

    /// Whether its size is known only at run time.
    #[inline]
    pub fn is_variable_array(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(_, Length::Variable(_) | Length::Unspecified))
    }

    /// The size in bytes: 1 for `void` and functions, 0 where it is unknown or variable.
    #[inline]
    pub fn size_of(&self, ty: Type) -> u64 {
        self.entry(ty).size
    }

    /// The size of a scalar in bits, or the width of a `_BitInt`.
    #[inline]
    pub fn bits_of(&self, ty: Type) -> u32 {
        if let TypeKind::BitInt(width) = self.kind(ty) {
            width
        } else {
            (self.size_of(ty) as u32).wrapping_mul(8)
        }
    }

    /// The alignment in bytes.
    #[inline]
    pub fn align_of(&self, ty: Type) -> u32 {
        let &Entry { size, align, .. } = self.entry(ty);
        let is_one_access =
            ty.is_atomic() && size.is_power_of_two() && size <= 16 && !self.is(ty, Class::ARRAY);
        if is_one_access { align.max((size as u32).min(self.model.biggest_alignment.into())) } else { align }
    }

    /// The greatest size of any object.
    pub fn largest_object(&self) -> u64 {
        (1 << (self.bits_of(self.difference_type) - 1)) - 1
    }

    /// How many derivations deep a type is.
    pub fn depth(&self, ty: Type) -> u16 {
        self.entry(ty).depth
    }

    /// The type without qualifiers or a changed alignment.
    #[inline]
    pub fn plain(&self, ty: Type) -> Type {
        self.entry(ty).plain
    }

    /// What a pointer points to.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    /// The element of an array or vector, or the part of a complex type; any other type is its own.
    #[inline]
    pub fn element(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) | TypeKind::Complex(element) => {
                element.with(ty.qualifiers())
            }
            _ => ty,
        }
    }

    /// What an array, or an array of arrays, is made of; any other type is its own.
    #[inline]
    pub fn innermost_element(&self, mut ty: Type) -> Type {
        while self.is(ty, Class::ARRAY) {
            ty = self.element(ty);
        }
        ty
    }

    /// The format of a real floating type.
    #[inline]
    pub fn float_format(&self, ty: Type) -> Option<FloatFormat> {
        if let TypeKind::Float(format) = self.kind(ty) { Some(format) } else { None }
    }

    /// The signature of a function, or of the function that a pointer points to.
    #[inline]
    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        match self.kind(self.pointee(ty).unwrap_or(ty)) {
            TypeKind::Function(id) => Some(&self.signatures[id]),
            _ => None,
        }
    }

    /// An enumerated type's details.
    pub fn enumeration(&self, id: EnumerationId) -> &Enumeration {
        &self.enumerations[id]
    }

    /// The narrowest integer type of at least `bytes` bytes, preferring `int` and then the lower rank.
    pub fn integer_of_size(&self, bytes: u64, signed: bool) -> Option<Type> {
        let widest = if self.model.int128.is_some() { Type::INT128 } else { Type::LONG_LONG };
        let all = [Type::SIGNED_CHAR, Type::INT, Type::SHORT, Type::LONG, Type::LONG_LONG, widest];
        let ty =
            all.into_iter().filter(|&ty| self.size_of(ty) >= bytes).min_by_key(|&ty| self.size_of(ty))?;
        Some(if signed { ty } else { ty.unsigned_version() })
    }

    /// How many of a real or pointer type's bytes are not padding.
    #[inline]
    pub fn value_bytes(&self, ty: Type) -> usize {
        self.float_format(ty).map_or(self.size_of(ty) as usize, |format| format.bits() as usize / 8)
    }

    /// The order in which an object of this type holds its bytes.
    #[inline]
    pub fn byte_order(&self, ty: Type) -> ByteOrder {
        let is_little = (self.model.byte_order == ByteOrder::Little) != ty.is_reversed();
        if is_little { ByteOrder::Little } else { ByteOrder::Big }
    }

    /// Reduces a value to an integer or pointer type's range, extending by its sign to 128 bits.
    #[inline]
    pub fn wrap(&self, ty: Type, value: i128) -> i128 {
        let spare = 128u32.saturating_sub(self.bits_of(ty)) & 127;
        if self.is_signed(ty) { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
    }
}
