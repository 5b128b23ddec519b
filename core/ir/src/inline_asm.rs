//! Inline assembly, kept as the programmer wrote it until the code generator fills in its operands.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Type;

/// One `asm` statement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlineAsm {
    /// The text, with GCC's `%` escapes unless it is basic.
    pub template: Vec<u8>,
    /// Whether it is the form without colons, whose text is taken as it stands.
    pub is_basic: bool,
    /// Whether it was declared `volatile`, or has no outputs.
    pub is_volatile: bool,
    /// The outputs, then the inputs, as the template numbers them.
    pub operands: Vec<AsmOperand>,
    /// Registers by name, `cc` and `memory`.
    pub clobbers: Vec<String>,
    /// The names of an `asm goto`'s labels.
    pub labels: Vec<String>,
}

impl InlineAsm {
    /// Whether it must stay even if its results are not used.
    pub fn has_side_effects(&self) -> bool {
        self.is_volatile
            || self.clobbers.iter().any(|clobber| clobber == "memory")
            || self.operands.iter().any(|operand| operand.kind == AsmOperandKind::MemoryOutput)
    }

    /// The types of its results, in order.
    pub fn result_types(&self) -> impl Iterator<Item = Type> + '_ {
        self.operands.iter().filter(|operand| operand.kind.gives_result()).map(|operand| operand.ty)
    }
}

/// One operand of an `asm` statement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AsmOperand {
    /// The name in brackets.
    pub name: Option<String>,
    /// The constraint as written, `=`, `+` and `&` included.
    pub constraint: String,
    /// The register of a local register variable.
    pub register: Option<String>,
    /// How it is passed.
    pub kind: AsmOperandKind,
    /// The type of the value; for memory, of the object if that is a scalar and else `Void`.
    pub ty: Type,
}

/// How an operand is passed. One whose constraint allows anything but memory is passed as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AsmOperandKind {
    /// Takes a value.
    Input,
    /// Gives a result.
    Output,
    /// Takes a value and gives a result.
    InputOutput,
    /// Takes the address of memory that is read.
    MemoryInput,
    /// Takes the address of memory that is written, and perhaps read.
    MemoryOutput,
}

impl AsmOperandKind {
    /// Whether the instruction has an argument for it.
    pub fn takes_argument(self) -> bool {
        self != Self::Output
    }

    /// Whether the instruction has a result for it.
    pub fn gives_result(self) -> bool {
        matches!(self, Self::Output | Self::InputOutput)
    }
}

/// A step that a front end writes as inline assembly, in the words that a machine [gives](crate::Abi::spell).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmStep<'a> {
    /// Copies the register of this number to operand 0.
    Read(u8),
    /// Copies operand 0 to the register of this number.
    Write(u8),
    /// Sets the operand of an index to a number below 256, keeping any flags that are outputs.
    Set(usize, usize),
    /// Jumps to a label.
    Jump(&'a str),
    /// Waits until the branches before it are decided.
    SpeculationBarrier,
    /// Makes the processor fetch the instructions that have been stored.
    SynchronizeInstructions,
}

/// A register that a program may keep for a variable of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedRegister {
    /// By the machine's numbering.
    pub number: u8,
    /// Whether it holds other values unless it is [reserved](crate::Module::reserved_registers).
    pub is_allocatable: bool,
}

bitflags::bitflags! {
    /// What a constraint allows.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ConstraintKinds: u8 {
        /// A register, or the place of the operand that a digit or a name in brackets refers to.
        const REGISTER = 1;
        /// Memory.
        const MEMORY = 2;
        /// A constant.
        const IMMEDIATE = 4;
    }
}
