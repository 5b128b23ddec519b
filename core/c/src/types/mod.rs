//! C's types, which the checker asks about several times for every token.
//!
//! A [`Type`] is one word that indexes the table in this file. Derived types are interned, so the same type is
//! nearly always the same word, and size, alignment and class are one load away.

mod bit_precise;
mod compatibility;
mod display;
mod enumeration;
mod folded;
mod handle;
mod identity;
mod kind;
mod layout;

use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::{ByteOrder, FloatFormat, HashMap, Name};
use embcc_targets::{DataModel, FloatRank, IntegerRank, ScalarLayout};

pub use self::enumeration::{Enumeration, EnumerationId};
pub use self::handle::{Qualifiers, Type};
pub use self::identity::Identity;
pub use self::kind::{Class, Length, Signature, SignatureId, TypeKind};
pub use self::layout::{BitField, Member, MemberDeclaration, MemberId, Record, RecordId, RecordRules};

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
        let align = size.next_power_of_two().min(self.model.largest_vector_alignment.into()) as u32;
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
        low_bits_extended(value, self.bits_of(ty), self.is_signed(ty))
    }
}

/// The low `count` bits of a value, extended with its sign or with zeros.
#[inline]
pub(crate) fn low_bits_extended(value: i128, count: u32, is_signed: bool) -> i128 {
    let spare = 128u32.saturating_sub(count) & 127;
    if is_signed { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
}
