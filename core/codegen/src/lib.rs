//! All of code generation that no single machine owns.
//!
//! A function goes through legalization, block placement, selection by its [`Machine`],
//! register allocation, frame layout and branch clean-up, and is then written to an assembler stream.
//! `pipeline.rs` has that list. This crate knows no instruction set, and no source language.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod addressing;
mod allocate;
mod anchors;
mod asm_machine;
mod asm_operands;
mod bases;
mod block_writer;
mod branches;
mod callees;
mod constants;
mod data;
mod debug;
mod emit;
mod fall_through;
mod frame;
mod inline_asm;
mod legalize;
mod listing;
mod machine;
mod mir;
mod misfit;
mod outline;
mod output;
mod passes;
mod pipeline;
mod placement;
mod print;
mod references;
mod registers;
mod reloads;
mod returns;
mod select;
mod shrink_wrap;
mod spills;
mod stack_usage;
mod symbols;
mod tails;
mod unit;
mod variadic;

use alloc::string::String;

use embcc_base::{OptLevel, Position};

pub use addressing::{Addressing, Route};
pub use asm_machine::{
    AsmArgument, AsmMachine, AsmStatement, KeptOperand, Letter, PlacedAsm, constraint_kinds,
};
pub use block_writer::BlockWriter;
pub use debug::{CallFrame, DebugDetail, Doubt, LocalArea, Site, Sources, Unwind};
pub use emit::Emitter;
pub use frame::{Extent, Frame, Interrupt};
pub use inline_asm::{TemplatePart, assemble, referenced_operand};
pub use legalize::{may_call_unasked, routine_name};
pub use listing::{Bond, Effects, Flow, Line, Linkage, Listed, Listing, Transfers, Unwound};
pub use machine::{Backend, Machine};
pub use mir::{
    Code, Constraint, EdgeId, Instruction, InstructionKind, Location, MachineBlock, MachineFunction, Move,
    Operand, Recipe, Role, ShortForm, SpillSlot, VirtualRegister,
};
pub use outline::Outliner;
pub use passes::{Pass, Passes};
pub use registers::{Register, RegisterClass, RegisterFile, RegisterSet};
pub use select::{Anchor, Callee, Selector};
pub use unit::UnitCompiler;
pub use variadic::ArgumentCursor;

/// How to generate code for a unit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// What to spend effort on.
    pub level: OptLevel,
    /// Whether, at [`OptLevel::Size`], to save bytes even where that costs calls.
    pub smallest: bool,
    /// The passes to leave out.
    pub skipped: Passes,
    /// How symbols are reached.
    pub addressing: Addressing,
    /// Whether every function keeps a frame pointer, as it always does without optimization.
    pub frame_pointer: bool,
    /// Whether each function gets a section of its own.
    pub function_sections: bool,
    /// Whether each object gets a section of its own.
    pub data_sections: bool,
    /// Whether every switch becomes comparisons.
    pub no_jump_tables: bool,
    /// Whether a call always keeps its caller's frame.
    pub no_tail_calls: bool,
    /// How much to tell a debugger.
    pub debug: DebugDetail,
    /// Whether to check every register allocation.
    pub verify: bool,
}

impl Options {
    /// These, for a function that may ask for a level of its own.
    pub(crate) fn for_function(&self, symbol: &embcc_ir::Symbol) -> Self {
        Self { level: symbol.level_in(self.level), ..*self }
    }

    /// Whether to optimize at all.
    pub fn optimizes(&self) -> bool {
        self.level != OptLevel::None
    }

    /// Whether a byte saved matters more than a cycle.
    pub fn for_size(&self) -> bool {
        self.level == OptLevel::Size
    }

    /// Whether code may be moved out of its function, into routines that others share.
    pub fn shares_code(&self) -> bool {
        self.for_size() && self.smallest
    }

    #[inline]
    pub(crate) fn follows_notes(&self, function: &embcc_ir::Function) -> bool {
        self.debug >= DebugDetail::Lines && !function.notes.is_empty()
    }

    pub(crate) fn runs(&self, pass: Pass) -> bool {
        !self.skipped.contains(pass)
            && match pass {
                Pass::ShareTails => self.optimizes(),
                Pass::TailCalls | Pass::ShrinkWrap => self.level == OptLevel::Speed && !self.frame_pointer,
                Pass::Anchors => {
                    self.for_size() && !self.data_sections && !self.addressing.is_position_independent()
                }
                Pass::Bases | Pass::Reloads | Pass::Callees | Pass::Recolor | Pass::FallThrough => {
                    self.for_size()
                }
                Pass::Outline | Pass::Relays | Pass::SharePools => self.shares_code(),
            }
    }
}

/// Why a function cannot be compiled.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Where in the source.
    pub position: Position,
    /// What is wrong.
    pub message: String,
}
