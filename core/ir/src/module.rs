//! A unit's symbols and data. Function bodies travel apart from it.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::{ByteOrder, Interner, Name, OptLevel, Position, define_id};
use serde::{Deserialize, Serialize};

use crate::{Align, SourceUnit, Type};

define_id! {
    /// A symbol of a [`Module`].
    #[derive(Serialize, Deserialize)]
    pub struct SymbolId, "symbol"
}

/// Everything in a unit but the bodies of its functions.
#[derive(Clone, Serialize, Deserialize)]
pub struct Module {
    /// The type of addresses.
    pub pointer: Type,
    /// The order of bytes in memory.
    pub byte_order: ByteOrder,
    /// The names of symbols, sections and variables.
    pub names: Interner,
    /// A later declaration may change a symbol's linkage, so that is final only at the end of the unit.
    pub symbols: PrimaryMap<SymbolId, Symbol>,
    /// Assembly outside any function, in source order.
    pub assembly: Vec<TopLevelAsm>,
    /// A bit for each register that code must leave alone, by the machine's numbering.
    pub reserved_registers: u64,
    /// The functions that no call may be left to once the unit is optimized.
    #[serde(skip)]
    pub forbidden: BTreeMap<SymbolId, Forbidden>,
    /// Empty unless the front end was asked for debug information.
    pub source: SourceUnit,
}

impl Module {
    /// An empty unit.
    pub fn new(pointer: Type, byte_order: ByteOrder) -> Self {
        Self {
            pointer,
            byte_order,
            names: Interner::default(),
            symbols: PrimaryMap::new(),
            assembly: Vec::new(),
            reserved_registers: 0,
            forbidden: BTreeMap::new(),
            source: SourceUnit::default(),
        }
    }

    /// A symbol's name in the object file; empty if it has none.
    pub fn symbol_name(&self, symbol: SymbolId) -> &[u8] {
        self.symbols[symbol].name.map_or(&[], |name| self.names.bytes(name))
    }
}

/// How the calls of a function are reported.
#[derive(Clone, Debug)]
pub struct Forbidden {
    /// Whether a call is an error, and not a warning.
    pub is_error: bool,
    /// What the programmer says of it.
    pub reason: String,
}

/// Assembly outside any function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TopLevelAsm {
    /// Its text.
    pub text: Vec<u8>,
    /// Where it stands.
    pub position: Position,
}

/// Something with an address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Symbol {
    /// Its name in the object file. Only an internal symbol may lack one, and no two definitions share one.
    pub name: Option<Name>,
    /// What it is the address of.
    pub kind: SymbolKind,
    /// Who can refer to it.
    pub linkage: Linkage,
    /// ELF's visibility.
    pub visibility: Visibility,
    /// What is known of it.
    pub flags: SymbolFlags,
    /// For a function, the least alignment asked for.
    pub align: Align,
    /// For a thread-local object, the model asked for; a quicker one may be used.
    pub thread_model: ThreadModel,
    /// The section asked for.
    pub section: Option<Name>,
    /// The priority with which it runs before `main`; 65535 if none was given.
    pub constructor: Option<u16>,
    /// The priority with which it runs at exit; 65535 if none was given.
    pub destructor: Option<u16>,
    /// For a function, the level that it asks for in place of the unit's.
    pub level: Option<OptLevel>,
    /// Where it is declared.
    pub position: Position,
    /// What this unit defines it as.
    pub definition: Definition,
}

impl Symbol {
    /// Starts a name that does not get the prefix which the object format gives to C's names.
    pub const UNPREFIXED: u8 = 1;

    /// A symbol that is not defined yet.
    pub fn new(name: Option<Name>, kind: SymbolKind, linkage: Linkage) -> Self {
        Self {
            name,
            kind,
            linkage,
            visibility: Visibility::Default,
            flags: SymbolFlags::empty(),
            align: Align::BYTE,
            thread_model: ThreadModel::default(),
            section: None,
            constructor: None,
            destructor: None,
            level: None,
            position: Position::NONE,
            definition: Definition::None,
        }
    }

    /// A nameless constant that the compiler has made, and that goes if nothing refers to it.
    pub fn constant(data: Data, align: Align) -> Self {
        Self {
            flags: SymbolFlags::READ_ONLY | SymbolFlags::DISCARDABLE,
            align,
            definition: Definition::Data(data),
            ..Self::new(None, SymbolKind::Data, Linkage::Internal)
        }
    }

    /// Whether this unit has a definition of it, if only one for inlining.
    #[inline]
    pub fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::None)
    }

    /// The level at which a function is compiled in a unit of level `usual`. A naked one has no frame to keep its
    /// variables in, so it is always optimized a little.
    #[inline]
    pub fn level_in(&self, usual: OptLevel) -> OptLevel {
        match self.level.unwrap_or(usual) {
            OptLevel::None if self.flags.contains(SymbolFlags::NAKED) => OptLevel::Basic,
            level => level,
        }
    }

    /// Whether a definition that does something else may take the place of this unit's.
    #[inline]
    pub fn is_replaceable(&self) -> bool {
        self.linkage == Linkage::Weak || self.flags.contains(SymbolFlags::INTERPOSABLE)
    }
}

/// How code finds a thread-local object, from the most general way to the quickest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ThreadModel {
    /// By a call, since its module may be loaded at any time.
    #[default]
    Dynamic,
    /// At a distance from the thread pointer that the GOT holds.
    InitialExec,
    /// At a constant distance from the thread pointer.
    LocalExec,
}

impl ThreadModel {
    /// GCC's names for them.
    pub const NAMES: &[(&[&str], Self)] = &[
        (&["global-dynamic", "local-dynamic"], Self::Dynamic),
        (&["initial-exec"], Self::InitialExec),
        (&["local-exec"], Self::LocalExec),
    ];
}

/// What a symbol is the address of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolKind {
    /// A function.
    Function,
    /// An object.
    Data,
    /// An object of which each thread has a copy.
    ThreadLocal,
    /// A block inside this function, which defines it through [`Function::labels`](crate::Function::labels).
    Label(SymbolId),
}

impl SymbolKind {
    /// Whether it is the address of instructions.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Function | Self::Label(_))
    }
}

/// Who can refer to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linkage {
    /// This unit.
    Internal,
    /// Any unit.
    External,
    /// Any unit. Another definition may take its place, and without any its address is 0.
    Weak,
    /// Zeroed data that the linker merges with other definitions.
    Common,
    /// A function defined in another unit, whose body here is only for inlining.
    InlineOnly,
}

/// ELF's symbol visibilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "ELF defines them")]
pub enum Visibility {
    #[default]
    Default,
    Internal,
    Hidden,
    Protected,
}

bitflags::bitflags! {
    /// What is known of a symbol.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    pub struct SymbolFlags: u32 {
        /// Kept, unchanged, although nothing seems to refer to it.
        const USED = 1 << 0;
        /// Dropped even without optimization if it is internal and nothing refers to it.
        const DISCARDABLE = 1 << 1;
        /// Data that is never written.
        const READ_ONLY = 1 << 2;
        /// Read-only data that may share its address with equal data, as a string literal may.
        const MERGEABLE = 1 << 3;
        /// Declared `inline`.
        const INLINE_HINT = 1 << 4;
        /// Inlined at every level.
        const ALWAYS_INLINE = 1 << 5;
        /// Never inlined.
        const NO_INLINE = 1 << 6;
        /// Never inlined, and its callers learn nothing from its body.
        const OPAQUE = 1 << 7;
        /// Its calls are inlined wherever that is possible.
        const FLATTEN = 1 << 16;
        /// The linker keeps its section although nothing refers to it.
        const RETAIN = 1 << 17;
        /// A function of a shared library, for which another module may supply one that does something else.
        const INTERPOSABLE = 1 << 26;
        /// Unless this unit defines it, it comes from a DLL.
        const IMPORTED = 1 << 27;
        /// A DLL that holds it offers it to others.
        const EXPORTED = 1 << 28;
        /// Data that several units may define, of which the linker keeps one.
        const PICK_ANY = 1 << 29;
        /// An alias of a function that a loader calls, once, for the address of the real one (`ifunc`).
        const INDIRECT = 1 << 25;
        /// Seldom called.
        const COLD = 1 << 8;
        /// A function with no prologue and no epilogue.
        const NAKED = 1 << 9;
        /// A function that the processor itself calls, and that must leave every register as it was.
        const INTERRUPT = 1 << 10;
        /// With [`Self::INTERRUPT`]: it runs at a kernel's privilege rather than the highest.
        const SUPERVISOR = 1 << 11;
        /// With [`Self::INTERRUPT`]: where the function must let other interrupts in itself, it does not.
        const MASKED = 1 << 20;
        /// Data in the address space of code.
        const PROGRAM = 1 << 21;
        /// A function of [`embcc_base::exact_text`], or of [`embcc_base::exact_math`] for `float` or `double`, with
        /// its standard meaning.
        const STANDARD = 1 << 30;
    }
}

/// What a unit defines a symbol as.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Definition {
    /// Nothing: it is defined elsewhere, or was dropped.
    None,
    /// A [`Function`](crate::Function).
    Function,
    /// An object.
    Data(Data),
    /// Another name for a symbol.
    Alias(SymbolId),
}

/// The first content of an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Data {
    /// In bytes.
    pub size: u64,
    /// The first bytes; the rest are zero, and so are those under a reference.
    pub bytes: Vec<u8>,
    /// Ascending and disjoint.
    pub references: Vec<DataReference>,
}

impl Data {
    /// Whether it holds nothing but zeros.
    pub fn is_zero(&self) -> bool {
        self.references.is_empty() && self.bytes.iter().all(|byte| *byte == 0)
    }
}

/// An address in an object: `symbol - minus + addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataReference {
    /// Where it is stored.
    pub offset: u64,
    /// How many bytes it takes.
    pub size: u8,
    /// What it points at.
    pub symbol: SymbolId,
    /// For the distance between two labels, the other one.
    pub minus: Option<SymbolId>,
    /// Added to the address.
    pub addend: i64,
}
