//! A function as finished instructions that are not yet written, so that they can still be compared and moved.
//!
//! A machine that is [`Listed`] makes a [`Listing`] first and writes it afterwards. In between, the
//! [outliner](crate::Outliner) may read it through [`Effects`], which is all that it knows of an instruction.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hash::Hash;

use embcc_asm::{Stream, Symbol};
use embcc_base::Position;

use crate::{Code, Emitter, Machine, RegisterSet, Unwind};

/// One entry of a [`Listing`].
#[derive(Debug)]
pub enum Line<I> {
    /// An instruction.
    Instruction(I),
    /// A place that code may jump to.
    Label(Symbol),
    /// A place that nothing in the function jumps to. It has no effect on the code.
    Mark(Symbol),
    /// The text of an `asm` statement.
    Assembly(Box<(Vec<u8>, Position)>),
    /// An instruction that goes on at one of these labels.
    Table(Box<(I, Vec<Symbol>)>),
}

impl<I> Line<I> {
    /// Writes it, on a machine whose instructions need nothing of their neighbours.
    #[inline]
    pub fn write(&self, stream: &mut Stream, write_instruction: impl FnOnce(&mut Stream, &I)) {
        match self {
            Self::Instruction(instruction) => write_instruction(stream, instruction),
            Self::Table(table) => write_instruction(stream, &table.0),
            Self::Label(label) | Self::Mark(label) => stream.define_label(*label),
            Self::Assembly(assembly) => {
                let section = stream.current_section();
                stream.set_position(assembly.1);
                crate::assemble(stream, &assembly.0);
                stream.switch_section(section);
            }
        }
    }

    pub(crate) fn map<J>(self, convert: impl FnOnce(I) -> J) -> Line<J> {
        match self {
            Self::Instruction(instruction) => Line::Instruction(convert(instruction)),
            Self::Label(label) => Line::Label(label),
            Self::Mark(label) => Line::Mark(label),
            Self::Assembly(text) => Line::Assembly(text),
            Self::Table(table) => Line::Table(Box::new((convert(table.0), table.1))),
        }
    }
}

/// The code of one function.
#[derive(Debug)]
pub struct Listing<I> {
    /// In order.
    pub lines: Vec<Line<I>>,
    /// How many of those build the frame.
    pub prologue: usize,
    /// Whether the prologue saves the return address.
    pub saves_link: bool,
    /// Whether it may be written in one piece with its neighbours, with which it then shares literals.
    pub may_join: bool,
}

impl<I> Default for Listing<I> {
    fn default() -> Self {
        Self { lines: Vec::new(), prologue: 0, saves_link: false, may_join: false }
    }
}

impl<I> Listing<I> {
    /// Adds an instruction.
    #[inline]
    pub fn push(&mut self, instruction: I) {
        self.lines.push(Line::Instruction(instruction));
    }

    /// Defines a label here.
    #[inline]
    pub fn label(&mut self, label: Symbol) {
        self.lines.push(Line::Label(label));
    }

    /// Defines a label that only debugging information refers to.
    pub fn mark(&mut self, label: Symbol) {
        self.lines.push(Line::Mark(label));
    }

    /// What defines a new such label here, for [`Emitter::locate_with`] and [`Emitter::unwind_with`].
    #[inline]
    pub fn marker(&mut self) -> impl FnOnce(&mut Stream) -> Symbol {
        |stream| {
            let label = stream.new_label();
            self.mark(label);
            label
        }
    }

    /// Defines a new label here.
    pub fn label_here(&mut self, stream: &mut Stream) -> Symbol {
        let label = stream.new_label();
        self.label(label);
        label
    }

    /// Starts the emitter's [next block](Emitter::next_block) here.
    #[inline]
    pub fn start_block<'unit>(
        &mut self,
        emitter: &mut Emitter<'unit>,
    ) -> Option<&'unit [crate::Instruction]> {
        emitter.next_block_with(|_, label| self.label(label))
    }

    /// Says that what is added next comes from `instruction`, unless that makes no code.
    #[inline]
    pub fn locate(&mut self, emitter: &mut Emitter<'_>, instruction: &crate::Instruction) {
        if instruction.kind != crate::InstructionKind::Marker {
            emitter.locate_with(instruction.origin, self.marker());
        }
    }

    /// Adds the text of an `asm` statement.
    pub fn assembly(&mut self, text: Vec<u8>, position: Position) {
        self.lines.push(Line::Assembly(Box::new((text, position))));
    }

    /// Adds an instruction that goes on at one of `targets`.
    pub fn table(&mut self, instruction: I, targets: Vec<Symbol>) {
        self.lines.push(Line::Table(Box::new((instruction, targets))));
    }
}

bitflags::bitflags! {
    /// What a call destroys on its way, even if the callee keeps everything.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Linkage: u8 {
        /// The register for the return address.
        const LINK = 1;
        /// The register through which a far call or a linker's veneer goes.
        const SCRATCH = 1 << 1;
        /// The flags that describe a result.
        const RESULT_FLAGS = 1 << 2;
        /// The carry and overflow flags.
        const CARRY_FLAGS = 1 << 3;
        /// All flags.
        const FLAGS = Self::RESULT_FLAGS.bits() | Self::CARRY_FLAGS.bits();
    }
}

/// Where an instruction leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    /// To the next.
    #[default]
    Next,
    /// To a function, and then to the next.
    Call,
    /// To a label or to the next.
    Branch(Symbol),
    /// To a label, or for good to another function.
    Jump(Symbol),
    /// Out of the function.
    Leave,
    /// To a label whose address is taken.
    Computed,
}

/// What must be the same in another place for an instruction to work there, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// Nothing but the ordinary registers.
    #[default]
    None,
    /// It reads the stack pointer.
    Stack,
    /// It moves the stack pointer, or names the link register.
    Frame,
    /// It must stay where it is.
    Place,
}

impl Bond {
    /// That of an instruction that is not tied to its place.
    #[inline]
    pub fn of(needs_frame: bool, reads_stack_pointer: bool) -> Self {
        match (needs_frame, reads_stack_pointer) {
            (true, _) => Self::Frame,
            (_, true) => Self::Stack,
            _ => Self::None,
        }
    }
}

/// What shared code may know of an instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    /// Its usual size in a linked program.
    pub bytes: u8,
    /// The size of the literal that it loads, which lies beside the code.
    pub literal_bytes: u8,
    /// Where it leads.
    pub flow: Flow,
    /// What ties it to its place.
    pub bond: Bond,
    /// What it may read.
    pub reads: Linkage,
    /// What nothing later may expect it to keep.
    pub destroys: Linkage,
    /// The integer registers that it may write, apart from those that any call destroys.
    pub writes: RegisterSet,
}

/// How a machine enters and leaves shared routines.
#[derive(Clone, Copy, Debug)]
pub struct Transfers {
    /// Whether a plain jump reaches any function.
    pub has_far_jump: bool,
    /// Within this distance a call or a jump takes two bytes; 0 if none does.
    pub near_reach: u32,
    /// A routine that makes calls saves the link register, and with it one of these that it does not write.
    pub companions: RegisterSet,
    /// The size of the code that does so, restores both and returns.
    pub frame_bytes: u8,
}

/// Instructions, each with the change that it makes to the way to the caller's frame.
pub type Unwound<I> = Vec<(I, Vec<Unwind>)>;

/// A machine whose code can be held back as a [`Listing`].
pub trait Listed: Machine {
    /// What a line holds.
    type Instruction: Copy + Eq + Hash + Send;

    /// Lists a function, from its prologue to its last instruction. Nothing is written to the stream.
    fn list(&self, emitter: &mut Emitter<'_>, code: &Code<Self::Op>) -> Listing<Self::Instruction>;

    /// Writes the lines of one function, or of several that [may join](Listing::may_join).
    fn write(&self, stream: &mut Stream, lines: impl Iterator<Item = Line<Self::Instruction>>);

    /// Writes a function that need not be held back.
    fn list_and_write(&self, emitter: &mut Emitter<'_>, code: &Code<Self::Op>) {
        let lines = self.list(emitter, code).lines;
        self.write(emitter.stream, lines.into_iter());
    }

    /// What an instruction does.
    fn effects(&self, instruction: &Self::Instruction) -> Effects;

    /// How routines are reached.
    fn transfers(&self) -> Transfers;

    /// A call of `routine`.
    fn call(&self, routine: Symbol) -> Self::Instruction;

    /// What goes where `call` does and stays there, on a machine that [can](Transfers::has_far_jump).
    fn jump_for(&self, call: Self::Instruction) -> Self::Instruction;

    /// A jump to a label of the same function.
    fn jump(&self, label: Symbol) -> Self::Instruction;

    /// A branch or a jump, to another label.
    fn retargeted(&self, branch: Self::Instruction, label: Symbol) -> Self::Instruction;

    /// The branch to `label` that is taken exactly when this one is not.
    fn opposite(&self, branch: Self::Instruction, label: Symbol) -> Self::Instruction;

    /// Whether a branch that has been taken would be taken again at once.
    fn can_repeat(&self, _branch: &Self::Instruction) -> bool {
        true
    }

    /// The size of the code for a branch or a jump whose label lies this far ahead of it.
    fn branch_bytes(&self, branch: &Self::Instruction, distance: i32) -> u32;

    /// The return of a routine that has no frame.
    fn plain_return(&self) -> Self::Instruction;

    /// The start and the end of a routine that makes calls, given one of the [`Transfers::companions`].
    fn routine_frame(&self, companion: u8) -> [Unwound<Self::Instruction>; 2];
}
