//! What a function is made of besides instructions: the ids of its parts, and its scopes, variables, slots and
//! jump tables.

use alloc::vec::Vec;

use embcc_base::{Name, Position, define_id};
use serde::{Deserialize, Serialize};

use crate::{Align, SourceType, SymbolId};

define_id! {
    /// An instruction, and the value that it defines.
    #[derive(Serialize, Deserialize)]
    pub struct Value, "v"
}
define_id! {
    /// A basic block.
    #[derive(Serialize, Deserialize)]
    pub struct Block, "b"
}
define_id! {
    /// A stack slot.
    #[derive(Serialize, Deserialize)]
    pub struct Slot, "s"
}
define_id! {
    /// A lexical block, or the body of an inlined call.
    #[derive(Serialize, Deserialize)]
    pub struct Scope, "scope"
}
define_id! {
    /// A variable of the source program.
    #[derive(Serialize, Deserialize)]
    pub struct Variable, "variable"
}
define_id! {
    /// An entry of [`Function::signatures`].
    #[derive(Serialize, Deserialize)]
    pub struct SignatureId, "signature"
}
define_id! {
    /// An entry of [`Function::asms`].
    #[derive(Serialize, Deserialize)]
    pub struct AsmId, "asm"
}
define_id! {
    /// An entry of [`Function::jump_tables`]. Each belongs to one instruction.
    #[derive(Serialize, Deserialize)]
    pub struct JumpTableId, "table"
}
define_id! {
    /// A constant of more than 64 bits.
    #[derive(Serialize, Deserialize)]
    pub struct WideId, "wide"
}

impl Scope {
    /// The function's outermost scope.
    pub const ROOT: Self = Self(0);
}

/// Where an instruction came from. The position never influences the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Its place in the source.
    pub position: Position,
    /// Its innermost scope, whose ancestors give the inlining chain.
    pub scope: Scope,
}

impl Default for Origin {
    fn default() -> Self {
        Self { position: Position::NONE, scope: Scope::ROOT }
    }
}

/// A node in the tree of scopes. A parent's id is below its children's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScopeData {
    /// The scope around it; the root is its own parent.
    pub parent: Scope,
    /// Set for the outermost scope of an inlined function.
    pub inlined: Option<InlinedCall>,
}

/// A call that was inlined.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct InlinedCall {
    /// The function that was called.
    pub callee: SymbolId,
    /// Where it was called.
    pub position: Position,
}

/// A variable's name, for people. It never influences the code.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct VariableData {
    /// In the module's interner.
    pub name: Name,
    /// Where it is declared.
    pub origin: Origin,
    /// Its type, if the module describes it.
    pub ty: Option<SourceType>,
    /// Whether it is a parameter of its function.
    pub is_parameter: bool,
    /// Whether its slot holds its address rather than itself.
    pub is_indirect: bool,
    /// Whether only [notes](crate::Note) say where it is.
    pub is_noted: bool,
    /// Set if it is not the program's own, but holds the size in bytes of this array of variable length.
    pub measures: Option<SourceType>,
}

impl VariableData {
    /// One of which nothing is known but its name and where it is declared.
    pub fn new(name: Name, origin: Origin) -> Self {
        Self {
            name,
            origin,
            ty: None,
            is_parameter: false,
            is_indirect: false,
            is_noted: false,
            measures: None,
        }
    }
}

/// Memory in the frame.
///
/// Slots share their bytes unless one's scope contains the other's. So a pass must neither move an access
/// out of the slot's scope, nor rely on what the slot held before its scope was last entered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SlotData {
    /// In bytes.
    pub size: u64,
    /// Its alignment.
    pub align: Align,
    /// While it lives.
    pub scope: Scope,
    /// The variable that it holds.
    pub variable: Option<Variable>,
    /// Whether it must lie above the others, where an overrun of any of them reaches it.
    pub is_canary: bool,
}

/// The values from `low` to `high`, both sign-extended and both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The first value.
    pub low: i64,
    /// The last value.
    pub high: i64,
}

/// The targets of a terminator that has any number of them. A block may stand in it more than once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JumpTable {
    /// For a switch: the default, then one for each case.
    pub targets: Vec<Block>,
    /// For a switch: disjoint and ascending.
    pub cases: Vec<Case>,
}

impl JumpTable {
    /// Where a switch goes for a sign-extended value.
    pub fn target_for(&self, value: i64) -> Block {
        let index = self.cases.partition_point(|case| case.high < value);
        self.targets[if self.cases.get(index).is_some_and(|case| case.low <= value) { index + 1 } else { 0 }]
    }
}
