//! Calls of the compiler runtime, under libgcc's names.
//!
//! Functions are compiled in parallel and cannot add to the module, so a routine's symbol id is made from
//! the routine itself, far above the module's own.

use alloc::string::String;

use embcc_ir::{AbiType, CallEffects, CallLayout, Extension, Prototype, SymbolId, Type, Value};

use super::Rewriter;

const FIRST_SYMBOL: u32 = 0xff00_0000;

/// A routine's name, with `<` for the mode of its operand and `>` for that of its result, `#` for
/// the result's size and `$` for its suffix in `<math.h>`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stem(u8);

macro_rules! stems {
    ($($constant:ident $name:literal)*) => {
        const STEM_NAMES: &[&str] = &[$($name),*];
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum StemIndex { $($constant),* }
        impl Stem { $(pub const $constant: Self = Self(StemIndex::$constant as u8);)* }
    };
}

stems! {
    COPY "memcpy" COPY_FROM_PROGRAM "memcpy_P"
    FILL "memset"
    COMPARE_EXCHANGE "__sync_val_compare_and_swap_#"
    SQUARE_ROOT "sqrt$"
    ADD "__add>3"
    SUBTRACT "__sub>3"
    MULTIPLY "__mul>3"
    DIVIDE "__div>3"
    UNSIGNED_DIVIDE "__udiv>3"
    REMAINDER "__mod>3"
    UNSIGNED_REMAINDER "__umod>3"
    SHIFT_LEFT "__ashl>3"
    SHIFT_RIGHT "__ashr>3"
    UNSIGNED_SHIFT_RIGHT "__lshr>3"
    LEADING_ZEROS "__clz<2"
    TRAILING_ZEROS "__ctz<2"
    SWAP_BYTES "__bswap<2"
    EQUAL "__eq<2"
    LESS "__le<2"
    GREATER "__ge<2"
    UNORDERED "__unord<2"
    EXTEND "__extend<>2"
    TRUNCATE "__trunc<>2"
    SIGNED_TO_FLOAT "__float<>"
    UNSIGNED_TO_FLOAT "__floatun<>"
    FLOAT_TO_SIGNED "__fix<>"
    FLOAT_TO_UNSIGNED "__fixuns<>"
}

/// Whether code may call a routine of this name although the program does not. Machines rename routines and add
/// their own, but keep to the names that C reserves, and `abort` where there is no instruction that traps.
pub fn may_call_unasked(name: &[u8]) -> bool {
    let is_stem = |stem: &&str| match stem.strip_suffix('$') {
        Some(stem) => matches!(name.strip_prefix(stem.as_bytes()), Some(b"" | b"f" | b"l")),
        None => name == stem.as_bytes(),
    };
    name.starts_with(b"__") || name == b"abort" || STEM_NAMES.iter().any(is_stem)
}

/// For each [`Type`]: GCC's name for its mode, its size, and its suffix in `<math.h>`.
const SPELLINGS: [[&str; 3]; 10] = [
    ["", "", ""],
    ["qi", "1", ""],
    ["hi", "2", ""],
    ["si", "4", ""],
    ["di", "8", ""],
    ["ti", "16", ""],
    ["sf", "4", "f"],
    ["df", "8", ""],
    ["xf", "16", "l"],
    ["tf", "16", "l"],
];

/// A stem, an operand type and a result type, a byte each.
#[derive(Clone, Copy)]
pub(crate) struct Routine([u8; 3]);

impl Routine {
    pub fn from_symbol(id: SymbolId) -> Option<Self> {
        let [stem, from, to, _] = id.as_u32().checked_sub(FIRST_SYMBOL)?.to_le_bytes();
        Some(Self([stem, from, to]))
    }

    pub fn name(self) -> String {
        let [stem, from, to] = self.0.map(usize::from);
        let ([operand, ..], [result, size, suffix]) = (SPELLINGS[from], SPELLINGS[to]);
        STEM_NAMES[stem].replace('<', operand).replace('>', result).replace('#', size).replace('$', suffix)
    }
}

/// libgcc's name for the routine of the runtime that `id` stands for; none for any other id.
pub fn routine_name(id: SymbolId) -> Option<String> {
    let is_known = |Routine([stem, from, to]): &Routine| {
        usize::from(*stem) < STEM_NAMES.len() && usize::from(*from.max(to)) < SPELLINGS.len()
    };
    Routine::from_symbol(id).filter(is_known).map(Routine::name)
}

impl Rewriter<'_> {
    /// C's `int`.
    pub(super) fn int(&self) -> Type {
        self.index().clamp(Type::I16, Type::I32)
    }

    /// The type that indexes a table.
    pub(super) fn index(&self) -> Type {
        self.word.min(self.builder.function.pointer)
    }

    pub(super) fn call_runtime(&mut self, stem: Stem, arguments: &[Value], result: Type) -> Option<Value> {
        let scalar = |ty: Type| AbiType::Scalar(ty, Extension::Zero);
        let function = &*self.builder.function;
        let parameters = arguments.iter().map(|argument| scalar(function.ty(*argument))).collect();
        let abi = if stem == Stem::SQUARE_ROOT { self.abi } else { self.runtime_abi };
        let layout = CallLayout::new(
            abi,
            Prototype { parameters, result: scalar(result), named: None, convention: Default::default() },
        );
        let number = u32::from_le_bytes([stem.0, function.ty(arguments[0]) as u8, result as u8, 0]);
        let callee = self.builder.symbol_address(SymbolId::from_u32(FIRST_SYMBOL + number));
        self.builder.call(&layout, callee, arguments, CallEffects::Any)
    }
}
