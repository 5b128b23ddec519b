//! The SSA intermediate representation: what a front end builds, the optimizer rewrites and the code
//! generator consumes.
//!
//! A [`Module`] holds a unit's symbols and data. A [`Function`] stands apart from it, so that each can be
//! compiled as soon as it is built, or on another thread. Every [`Inst`] defines at most one [`Value`],
//! and the value is the instruction's id. Constants and addresses are *leaves*: interned, and in no block.
//!
//! A front end keeps every variable in a stack [`Slot`] and leaves promotion to the optimizer. It lowers
//! calls through the machine's [`Abi`] while it builds, so the IR itself has scalars only. A pointer is
//! an integer of the pointer's width. This crate knows no source language and no machine.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod builder;
mod calls;
mod cfg;
mod content;
mod dominators;
pub mod evaluate;
mod function;
mod inline_asm;
mod inst;
mod loops;
mod merge;
mod module;
mod notes;
pub mod observer;
mod pointers;
mod source_types;
pub mod text;
mod traits;
mod types;
mod verify;

pub use abi::{
    Abi, AbiType, Aggregate, AggregateKind, Assignment, CallLayout, Convention, Conventions, Extension, Leaf,
    LeafKind, Parameter, Passing, Piece, Place, Prototype, Signature, Unseen,
};
pub use builder::Builder;
pub use calls::Frame;
pub use cfg::Cfg;
pub use content::{Content, Reading, Source};
pub use dominators::Dominators;
pub use function::{
    AsmId, Block, Case, Function, InlinedCall, JumpTable, JumpTableId, Origin, Scope, ScopeData, SignatureId,
    Slot, SlotData, Value, Variable, VariableData, WideId,
};
pub use inline_asm::{AsmOperand, AsmOperandKind, AsmStep, ConstraintKinds, FixedRegister, InlineAsm};
pub use inst::{
    Access, AccessKind, AtomicOp, BinaryOp, BlockList, CallEffects, Condition, FrameArea, Inst, Likelihood,
    MemoryOrder, UnaryOp, ValueList,
};
pub use loops::{Loop, Loops};
pub use merge::{WholeUnit, merge};
pub use module::{
    Data, DataReference, Definition, Forbidden, Linkage, Module, Symbol, SymbolFlags, SymbolId, SymbolKind,
    ThreadModel, TopLevelAsm, Visibility,
};
pub use notes::{Holder, HolderData, Note, Notes};
pub use pointers::Pointers;
pub use source_types::{
    Encoding, Qualifier, SourceMember, SourceSymbol, SourceType, SourceTypeData, SourceUnit,
};
pub use traits::MachineTraits;
pub use types::{Align, Type};
pub use verify::{VerifyError, verify};
