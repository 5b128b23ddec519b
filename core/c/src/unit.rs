//! What outlives a function: the unit's types, functions, static objects and strings, and their definitions.
//!
//! A later declaration can still change a [`Global`]'s linkage and attributes, so read those once the
//! parser has handed on its last [`Definition`].

use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Name, OptLevel, Position, define_id};
pub use embcc_ir::Visibility;
use embcc_targets::DataModel;

use crate::tree::{LabelId, StmtId};
use crate::types::{Class, Type, Types};

define_id! {
    /// A [`Global`].
    pub struct GlobalId, "global"
}

define_id! {
    /// A [`StringLiteral`]. Equal literals of one element size share an id.
    pub struct StringId, "string"
}

define_id! {
    /// A [`Typedef`].
    pub struct TypedefId, "typedef"
}

/// For a debugger: the `typedef` name among the specifiers that something was declared with.
pub type Spelling = PackedOption<TypedefId>;

/// The tables of one translation unit.
pub struct Unit {
    /// Every type.
    pub types: Types,
    /// Every function and object of static or thread storage, used or not, in order of first declaration.
    pub globals: PrimaryMap<GlobalId, Global>,
    /// Every string literal, used or not.
    pub strings: PrimaryMap<StringId, StringLiteral>,
    /// The `typedef` names at file scope, and for a debugger the others too.
    pub typedefs: PrimaryMap<TypedefId, Typedef>,
    /// What `symver` gives: each global, with a name that has a version.
    pub versions: Vec<(GlobalId, Name)>,
}

/// A `typedef` name.
#[derive(Clone, Copy, Debug)]
pub struct Typedef {
    /// The name.
    pub name: Name,
    /// What it stands for.
    pub ty: Type,
    /// How that was written.
    pub spelling: Spelling,
    /// Whether this is the program's first declaration of it at file scope.
    pub is_global: bool,
}

impl Unit {
    /// A unit that declares nothing.
    pub fn new(model: &DataModel) -> Self {
        Self {
            types: Types::new(model),
            globals: PrimaryMap::new(),
            strings: PrimaryMap::new(),
            typedefs: PrimaryMap::new(),
            versions: Vec::new(),
        }
    }
}

/// The contents of a string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StringLiteral {
    /// Its bytes in the target's order, with the terminator.
    pub bytes: Name,
    /// The size, and so the alignment, of one element.
    pub element_size: u8,
}

/// Which declarations of a name mean the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// A `static` local or a compound literal. Its name need not be unique in the unit.
    None,
    /// Those of this unit.
    Internal,
    /// Those of every unit.
    External,
}

bitflags::bitflags! {
    /// What specifiers and attributes say of a [`Global`], and what has been seen of it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct GlobalFlags: u64 {
        /// A function body, an initializer or an alias has been seen.
        const DEFINED = 1;
        /// It has a tentative definition.
        const TENTATIVE = 1 << 1;
        /// An expression names it.
        const REFERENCED = 1 << 2;
        /// `_Thread_local`.
        const THREAD_LOCAL = 1 << 3;
        /// Some declaration says `inline`.
        const INLINE = 1 << 4;
        /// Some declaration at file scope has `extern` or lacks `inline`.
        const DECLARED_NOT_ONLY_INLINE = 1 << 5;
        /// Some declaration has `inline` without `extern`, or the definition lacks `inline`.
        const DECLARED_NOT_EXTERN_INLINE = 1 << 6;
        /// `gnu_inline`, or the dialect's `inline` means that.
        const GNU_INLINE = 1 << 7;
        /// `always_inline`.
        const ALWAYS_INLINE = 1 << 8;
        /// `noinline` or `noipa`.
        const NO_INLINE = 1 << 9;
        /// `noipa`: callers may assume nothing from the body.
        const NO_IPA = 1 << 10;
        /// `_Noreturn` or `noreturn`.
        const NO_RETURN = 1 << 11;
        /// `returns_twice`, which `setjmp` and its kin have by name.
        const RETURNS_TWICE = 1 << 12;
        /// `const`.
        const CONST = 1 << 13;
        /// `pure`.
        const PURE = 1 << 14;
        /// It is a variable in the register that its `asm` label names.
        const REGISTER = 1 << 15;
        /// `weakref`: its symbol is weak unless something else refers to it.
        const WEAK_REFERENCE = 1 << 16;
        /// `ifunc`: it is an alias of the function that chooses its code.
        const INDIRECT = 1 << 17;
        /// `flatten`.
        const FLATTEN = 1 << 18;
        /// `retain`.
        const RETAIN = 1 << 19;
        /// Its inline body passes on its unnamed arguments, so calls go to the external definition.
        const FORWARDS_ARGUMENTS = 1 << 20;
        /// `dllimport`.
        const IMPORTED = 1 << 21;
        /// `dllexport`.
        const EXPORTED = 1 << 22;
        /// `selectany`.
        const PICK_ANY = 1 << 23;
        /// `stack_protect`.
        const PROTECTED = 1 << 24;
        /// `no_stack_protector`.
        const UNPROTECTED = 1 << 25;
        /// `cold`.
        const COLD = 1 << 26;
        /// `weak`.
        const WEAK = 1 << 27;
        /// `used`: it is emitted though nothing refers to it.
        const USED = 1 << 28;
        /// `unused`.
        const UNUSED = 1 << 29;
        /// `common`, or a tentative definition under `-fcommon`; cleared if there is an initializer.
        const COMMON = 1 << 30;
        /// `nocommon`.
        const NO_COMMON = 1 << 31;
        /// It was declared by being called.
        const IMPLICIT = 1 << 32;
        /// It has the name of a library function, such as `abs`, whose calls the parser expands.
        const EXPANDED_INLINE = 1 << 33;
        /// `naked`.
        const NAKED = 1 << 34;
        /// `interrupt`.
        const INTERRUPT = 1 << 35;
        /// `interrupt("supervisor")`.
        const SUPERVISOR = 1 << 36;
        /// `signal`.
        const SIGNAL = 1 << 37;
        /// `progmem`.
        const PROGRAM_MEMORY = 1 << 38;
    }
}

/// A function, or an object of static or thread storage.
#[derive(Clone, Debug)]
pub struct Global {
    /// `None` for a compound literal or another object that the parser made.
    pub name: Option<Name>,
    /// Its definition, or else its first declaration.
    pub position: Position,
    /// The composite of every declaration so far.
    pub ty: Type,
    /// How the type was written at its position.
    pub spelling: Spelling,
    /// Its linkage.
    pub linkage: Linkage,
    /// Its specifiers and simple attributes.
    pub flags: GlobalFlags,
    /// Its other attributes.
    pub attributes: SymbolAttributes,
}

/// The attributes of a [`Global`] that have a value.
#[derive(Clone, Copy, Debug, Default)]
pub struct SymbolAttributes {
    /// The symbol that `asm("name")` gives it.
    pub asm_name: Option<Name>,
    /// `section`.
    pub section: Option<Name>,
    /// The symbol that `alias` makes it another name for.
    pub alias: Option<Name>,
    /// The text of `error` or `warning`, and whether it is the first.
    pub complaint: Option<(Name, bool)>,
    /// `aligned` or `_Alignas`.
    pub align: Option<u32>,
    /// `visibility`.
    pub visibility: Option<Visibility>,
    /// `tls_model`.
    pub thread_model: Option<embcc_ir::ThreadModel>,
    /// The priority of a `constructor`; [`DEFAULT_PRIORITY`] if it gives none.
    pub constructor: Option<u16>,
    /// The priority of a `destructor`, likewise.
    pub destructor: Option<u16>,
    /// What `optimize` or its pragma asks for.
    pub level: Option<OptLevel>,
    /// `cmse_nonsecure_entry`.
    pub is_secure_entry: bool,
}

/// The priority of constructors and destructors that name none.
pub const DEFAULT_PRIORITY: u16 = u16::MAX;

impl Global {
    /// The name of its symbol.
    pub fn symbol(&self) -> Option<Name> {
        self.attributes.asm_name.or(self.name)
    }

    /// Whether it is for another unit to define, as far as this one has been read.
    pub fn is_foreign(&self) -> bool {
        self.linkage == Linkage::External && !self.flags.contains(GlobalFlags::DEFINED)
    }

    /// Whether its body is only for inlining, so that the symbol is another unit's to define.
    pub fn is_inline_definition(&self) -> bool {
        let defines_symbol = if self.flags.contains(GlobalFlags::GNU_INLINE) {
            GlobalFlags::DECLARED_NOT_EXTERN_INLINE
        } else {
            GlobalFlags::DECLARED_NOT_ONLY_INLINE
        };
        self.linkage == Linkage::External
            && self.flags.contains(GlobalFlags::INLINE)
            && !self.flags.contains(defines_symbol)
    }

    /// The alignment that an object is defined with, or is taken to have if it is another unit's.
    pub fn align(&self, types: &Types) -> u32 {
        let large = u32::from(types.model.large_array_alignment);
        // Objects in a named section are often meant to form one table, which padding would break.
        let is_large_array = types.is(self.ty, Class::ARRAY)
            && types.size_of(self.ty) >= large.into()
            && self.attributes.section.is_none();
        let natural = types.align_of(self.ty).max(if is_large_array { large } else { 1 });
        let is_own = self.flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE);
        let least = if is_own { types.align_of(self.ty) } else { 1 };
        self.attributes.align.map_or(natural, |asked| asked.max(least))
    }
}

/// Something that the unit defines.
#[derive(Clone, Debug)]
pub enum Definition {
    /// A function, whose tree is the parser's body until the next definition is asked for.
    Function(FunctionDefinition),
    /// An object. Tentative definitions come last.
    Object(ObjectDefinition),
    /// A global register variable.
    Register(GlobalId),
    /// `asm` at file scope: its text and where that is.
    Asm(Vec<u8>, Position),
}

/// The definition of a function. An `extern inline` one in GNU's sense may be followed by another.
#[derive(Clone, Copy, Debug)]
pub struct FunctionDefinition {
    /// The function.
    pub global: GlobalId,
    /// Its statements. Those of `main` end by returning 0.
    pub body: StmtId,
    /// Its closing brace.
    pub end: Position,
}

/// The definition of an object of static or thread storage.
#[derive(Clone, Debug)]
pub struct ObjectDefinition {
    /// The object.
    pub global: GlobalId,
    /// What it starts as.
    pub data: StaticData,
}

/// The initial contents of an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StaticData {
    /// In bytes. It exceeds the type's size where a flexible array member is initialized.
    pub size: u64,
    /// The first bytes, which cover every relocation and are zero under each. The rest is zero.
    pub bytes: Vec<u8>,
    /// Disjoint, in ascending order of offset.
    pub relocations: Vec<Relocation>,
}

/// An address within [`StaticData`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// Where it goes.
    pub offset: u64,
    /// In bytes: a pointer's size, except for a difference of labels.
    pub size: u8,
    /// What it is the address of.
    pub target: AddressTarget,
    /// What is added to that.
    pub addend: i64,
}

impl Relocation {
    /// The offset just past it.
    pub fn end(&self) -> u64 {
        self.offset + u64::from(self.size)
    }
}

/// Something whose address is known when the program is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressTarget {
    /// A function or object.
    Global(GlobalId),
    /// A string literal.
    String(StringId),
    /// A label of the enclosing function.
    Label(LabelId),
    /// The first label's address less the second's.
    LabelDifference(LabelId, LabelId),
}
