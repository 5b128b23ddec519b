//! Machine IR: what selection makes and allocation completes.
//!
//! An [`Instruction`] is a run of the machine's own ops, which shared code never reads, and a run of
//! [`Operand`]s, which tell the allocators all they need. Its ops stay together, so condition flags never
//! live from one instruction to the next, and any move may be put between two. Virtual registers are in SSA
//! form: a block's parameters take the place of phis, and each edge brings arguments for them.

use alloc::vec::Vec;
use core::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};
use embcc_base::define_id;
use embcc_ir::{SymbolId, Type};

use crate::debug::{Site, SourceFunction};
use crate::{Frame, Register, RegisterClass, RegisterFile, RegisterSet};

define_id! {
    /// A value that needs a register or a place in memory.
    pub struct VirtualRegister, "r"
}
define_id! {
    /// A block of machine code. Until allocation is over, ids follow the order of the code.
    pub struct MachineBlock, "block"
}
define_id! {
    /// A way from one block to another. Two blocks have at most one between them.
    pub struct EdgeId, "edge"
}
define_id! {
    /// Memory in the frame for a value that has no register.
    pub struct SpillSlot, "spill"
}

/// A run of entries in one of a function's vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// For a counting sort: takes each run's end for its count, and makes it an empty run with room for that many
    /// behind it. Gives the room of all.
    #[inline]
    pub fn share_out<'a>(runs: impl Iterator<Item = &'a mut Self>) -> usize {
        let mut total = 0;
        for run in runs {
            (*run, total) = (Self { start: total, end: total }, total + run.end);
        }
        total as usize
    }

    #[inline]
    pub fn indices(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn count(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Reads it before anything but an early result is written.
    Use,
    /// Reads it, and is shorter if the first operand, a result, gets the same register.
    ReusableUse,
    /// Writes it after all operands are read.
    Def,
    /// Writes it while operands may still be read.
    EarlyDef,
}

impl Role {
    /// Whether the operand is written.
    #[inline]
    pub fn is_def(self) -> bool {
        matches!(self, Self::Def | Self::EarlyDef)
    }
}

/// Where an operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// In any register of its class.
    Register,
    /// In one of the [subsets](RegisterFile::subsets).
    Subset(u8),
    /// In any register of its class, but the code is shorter in one of this subset.
    Rather(u8),
    /// In a register or in its spill slot.
    Anywhere,
    /// In this register; a move takes it there, or from there.
    Fixed(Register),
    /// For a use: moved into the register of the [early result](Role::EarlyDef) of this index.
    Tied(u8),
}

impl Constraint {
    /// Whether a move brings the operand to the instruction, so that the value itself may be anywhere.
    #[inline]
    pub fn is_met_by_move(self) -> bool {
        matches!(self, Self::Fixed(_) | Self::Tied(_))
    }
}

/// A value that an instruction reads or writes.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// The value.
    pub value: VirtualRegister,
    /// What is done with it.
    pub role: Role,
    /// Where it must be.
    pub constraint: Constraint,
    pub(crate) register: Register,
}

impl Operand {
    /// Stands for no register: the value is in memory.
    pub(crate) const IN_MEMORY: Register = Register::MAX;

    /// An operand that has no register yet.
    #[inline]
    pub fn new(value: VirtualRegister, role: Role, constraint: Constraint) -> Self {
        Self { value, role, constraint, register: Self::IN_MEMORY }
    }

    /// The register that it was given; none if it is in its spill slot.
    #[inline]
    pub fn register(&self) -> Option<Register> {
        (self.register != Self::IN_MEMORY).then_some(self.register)
    }
}

/// Which registers give an instruction its short encoding. Operands that a move serves do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortForm {
    /// Any, or none.
    Indifferent,
    /// All are [preferred](RegisterClass::preferred).
    Preferred,
    /// The result has the register of the first source, or of a second that is [reusable](Role::ReusableUse).
    Tied,
    /// Both.
    PreferredAndTied,
    /// Either, with a tie to either source.
    PreferredOrTied,
}

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    /// In a register.
    Register(Register),
    /// In the frame.
    Memory(SpillSlot),
    /// Nowhere: the [recipe](Code::recipes) of this index makes it.
    Constant(u32),
}

/// A copy made by an allocator. One side is a register, unless the value's class has none or it is a
/// constant that can be stored directly.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// The source.
    pub from: Location,
    /// The destination.
    pub to: Location,
    /// The value moved, for its type.
    pub value: VirtualRegister,
}

/// How to make a constant wherever it is needed.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<Op> {
    /// What the machine does.
    pub op: Op,
    /// Whether that can write straight to memory.
    pub is_storable: bool,
    /// How many more bytes it takes than a move between registers.
    pub cost: u8,
}

/// What an [`Instruction`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionKind {
    /// The machine's ops.
    Ops,
    /// No code: it only has operands, or marks the top of a block.
    Marker,
    /// Leaves by the block's only edge.
    Jump(EdgeId),
    /// An entry of [`MachineFunction::moves`].
    Move(u32),
}

/// The units that an instruction destroys.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clobbers {
    /// While operands may still be read.
    pub early: RegisterSet,
    /// After that.
    pub late: RegisterSet,
}

/// The unit of allocation.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// What it is.
    pub kind: InstructionKind,
    /// Where it came from.
    pub origin: Site,
    pub(crate) first_op: u32,
    pub(crate) first_operand: u32,
    /// Indexes [`MachineFunction::clobbers`], whose entry 0 is empty.
    pub(crate) clobbers: u32,
    pub(crate) op_count: u16,
    pub(crate) operand_count: u16,
}

impl Instruction {
    pub(crate) fn bare(kind: InstructionKind, origin: Site) -> Self {
        Self { kind, origin, first_op: 0, first_operand: 0, clobbers: 0, op_count: 0, operand_count: 0 }
    }

    /// Indexes [`Code::ops`].
    #[inline]
    pub fn ops(&self) -> Range<usize> {
        self.first_op as usize..self.first_op as usize + usize::from(self.op_count)
    }

    /// Indexes [`MachineFunction::operands`].
    #[inline]
    pub fn operands(&self) -> Range<usize> {
        self.first_operand as usize..self.first_operand as usize + usize::from(self.operand_count)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub class: u8,
    /// A fixed register that it is read from, or [`Operand::IN_MEMORY`].
    pub hint: Register,
    pub home: Home,
    /// Whether it is a copy of a constant that may stay in a register. Its home is that constant's recipe.
    pub is_shared: bool,
}

/// Where a value is while it is in no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Unneeded,
    Slot(SpillSlot),
    Recipe(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockData {
    pub instructions: Run,
    /// Of [`MachineFunction::edges`].
    pub edges: Run,
    /// Of [`MachineFunction::incoming`].
    pub incoming: Run,
    /// Of [`MachineFunction::passed`].
    pub parameters: Run,
    pub frequency: u32,
    /// Whether it opens a hot loop.
    pub is_aligned: bool,
    /// Whether it ends in the function's computed jump.
    pub is_dispatch: bool,
    /// Whether it holds inline assembly, whose labels must not be defined twice.
    pub has_assembly: bool,
    /// Whether it runs before the frame is built, so that its values had best be in registers that need no saving.
    pub shuns_saved_registers: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub from: MachineBlock,
    pub to: MachineBlock,
    pub frequency: u32,
    /// Where its arguments start in [`MachineFunction::passed`].
    pub arguments: u32,
}

/// The part of a compiled function that every machine shares.
pub struct MachineFunction {
    /// The symbol that it defines.
    pub symbol: SymbolId,
    /// Its stack frame.
    pub frame: Frame,
    /// The operands of all instructions.
    pub operands: Vec<Operand>,
    /// The moves that allocation added.
    pub moves: Vec<Move>,
    /// The edges of each jump table.
    pub tables: Vec<Vec<EdgeId>>,
    /// Present if debug information is wanted.
    pub(crate) source: Option<alloc::sync::Arc<SourceFunction>>,
    pub(crate) registers: &'static RegisterFile,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) clobbers: Vec<Clobbers>,
    /// One for each instruction until allocation is over; empty unless registers are to be traded for them.
    pub(crate) short_forms: Vec<ShortForm>,
    pub(crate) recipe_traits: Vec<Recipe<()>>,
    pub(crate) values: PrimaryMap<VirtualRegister, ValueData>,
    pub(crate) blocks: PrimaryMap<MachineBlock, BlockData>,
    pub(crate) edges: PrimaryMap<EdgeId, Edge>,
    pub(crate) incoming: Vec<EdgeId>,
    /// Block parameters and edge arguments.
    pub(crate) passed: Vec<VirtualRegister>,
    /// The blocks to emit, once allocation is over.
    pub(crate) order: Vec<MachineBlock>,
    /// Symbols for the addresses of blocks, sorted by block; one whose block is gone has none.
    pub(crate) labels: Vec<(Option<MachineBlock>, SymbolId)>,
}

impl MachineFunction {
    pub(crate) fn new(registers: &'static RegisterFile) -> Self {
        Self {
            symbol: SymbolId::new(0),
            frame: Frame::default(),
            operands: Vec::new(),
            moves: Vec::new(),
            tables: Vec::new(),
            source: None,
            registers,
            instructions: Vec::new(),
            clobbers: Vec::new(),
            short_forms: Vec::new(),
            recipe_traits: Vec::new(),
            values: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            edges: PrimaryMap::new(),
            incoming: Vec::new(),
            passed: Vec::new(),
            order: Vec::new(),
            labels: Vec::new(),
        }
    }

    pub(crate) fn reset(&mut self, symbol: SymbolId) {
        self.symbol = symbol;
        self.frame.reset();
        self.operands.clear();
        self.moves.clear();
        self.tables.clear();
        self.instructions.clear();
        self.short_forms.clear();
        self.clobbers.clear();
        self.clobbers.push(Clobbers::default());
        self.recipe_traits.clear();
        self.values.clear();
        self.blocks.clear();
        self.edges.clear();
        self.incoming.clear();
        self.passed.clear();
        self.order.clear();
        self.labels.clear();
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: VirtualRegister) -> Type {
        self.values[value].ty
    }

    /// The units that an instruction reads, and those that it writes or destroys.
    pub fn traffic(&self, instruction: &Instruction) -> [RegisterSet; 2] {
        let Clobbers { early, late } = self.clobbers[instruction.clobbers as usize];
        let (operands, mut units) =
            (&self.operands[instruction.operands()], [RegisterSet::EMPTY, early | late]);
        for operand in operands {
            let placed = if let Constraint::Tied(result) = operand.constraint {
                &operands[usize::from(result)]
            } else {
                operand
            };
            if let Some(register) = placed.register() {
                units[usize::from(operand.role.is_def())] |= self.class(placed.value).units_of(register);
            }
        }
        units
    }

    /// The units of a fixed operand's register that are taken while its instruction reads, and while it writes.
    #[inline]
    pub(crate) fn fixed_units(&self, operand: &Operand, register: Register) -> (RegisterSet, RegisterSet) {
        let units = self.class(operand.value).units_of(register);
        let only_if = |holds| if holds { units } else { RegisterSet::EMPTY };
        (only_if(operand.role != Role::Def), only_if(operand.role.is_def()))
    }

    /// Where an allocated operand is.
    #[inline]
    pub fn location(&self, operand: &Operand) -> Location {
        operand.register().map_or_else(|| self.home(operand.value), Location::Register)
    }

    /// Where a value that has been given a home is while it is in no register.
    #[inline]
    pub(crate) fn home(&self, value: VirtualRegister) -> Location {
        match self.values[value].home {
            Home::Slot(slot) => Location::Memory(slot),
            Home::Recipe(recipe) => Location::Constant(recipe),
            Home::Unneeded => unreachable!("a value left its register without a spill slot"),
        }
    }

    #[inline]
    pub(crate) fn is_constant(&self, value: VirtualRegister) -> bool {
        matches!(self.values[value], ValueData { home: Home::Recipe(_), is_shared: false, .. })
    }

    #[inline]
    pub(crate) fn class(&self, value: VirtualRegister) -> &'static RegisterClass {
        &self.registers.classes[usize::from(self.values[value].class)]
    }

    /// The size of a spill slot for `value`.
    pub(crate) fn spill_bytes(&self, value: VirtualRegister) -> u32 {
        self.ty(value).natural_align().bytes().max(self.class(value).spill_bytes.into())
    }

    /// The registers of its class that this function may give to `value`.
    #[inline]
    pub(crate) fn allocatable(&self, value: VirtualRegister) -> RegisterSet {
        let class = self.class(value);
        class.allocatable & !class.touching(self.frame.reserved)
    }

    /// The registers that meet an operand's constraint, unless a move meets it.
    #[inline]
    pub(crate) fn allowed(&self, operand: &Operand) -> RegisterSet {
        match operand.constraint {
            Constraint::Subset(subset) => {
                self.allocatable(operand.value) & self.registers.subsets[usize::from(subset)]
            }
            _ => self.allocatable(operand.value),
        }
    }

    #[inline]
    pub(crate) fn instructions_of(&self, block: MachineBlock) -> &[Instruction] {
        &self.instructions[self.blocks[block].instructions.indices()]
    }

    /// The edge of the jump that a block ends with.
    pub(crate) fn final_jump(&self, block: MachineBlock) -> Option<EdgeId> {
        if let InstructionKind::Jump(edge) = self.instructions_of(block).last()?.kind {
            Some(edge)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn outgoing(&self, block: MachineBlock) -> impl Iterator<Item = EdgeId> + use<> {
        self.blocks[block].edges.indices().map(EdgeId::new)
    }

    #[inline]
    pub(crate) fn incoming(&self, block: MachineBlock) -> &[EdgeId] {
        &self.incoming[self.blocks[block].incoming.indices()]
    }

    #[inline]
    pub(crate) fn parameters(&self, block: MachineBlock) -> &[VirtualRegister] {
        &self.passed[self.blocks[block].parameters.indices()]
    }

    /// Each parameter of an edge's target, with the argument that the edge brings.
    #[inline]
    pub(crate) fn bindings(
        &self,
        edge: EdgeId,
    ) -> impl Iterator<Item = (VirtualRegister, VirtualRegister)> + '_ {
        let edge = &self.edges[edge];
        self.parameters(edge.to).iter().copied().zip(self.passed[edge.arguments as usize..].iter().copied())
    }
}

/// A compiled function: the shared part, and the ops of a machine.
pub struct Code<Op> {
    /// What every machine shares.
    pub function: MachineFunction,
    /// The ops of all instructions.
    pub ops: Vec<Op>,
    /// How to make each constant.
    pub recipes: Vec<Op>,
}
