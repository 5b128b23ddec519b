//! What a machine contributes to code generation.

use alloc::boxed::Box;

use embcc_asm::Stream;
use embcc_ir::{Abi, Align, Function, MachineTraits, Type, Value};

use crate::unit::Unit;
use crate::{
    Code, Emitter, Frame, Options, Outliner, Recipe, RegisterFile, RegisterSet, Selector, ShortForm,
    UnitCompiler,
};

/// An instruction set with its calling convention.
pub trait Machine: Copy + Send + Sync + 'static {
    /// One step of an instruction, or the recipe of a constant. It names operands by their index.
    type Op: core::fmt::Debug + PartialEq + Send;

    /// Its calling convention.
    fn abi(&self) -> &dyn Abi;

    /// The calling convention of the compiler runtime.
    fn runtime_abi(&self) -> &dyn Abi {
        self.abi()
    }

    /// Whether the local area's offsets go towards lower addresses.
    fn counts_locals_downwards(&self, _frame: &crate::Frame) -> bool {
        false
    }

    /// Whether a linker drops a call to a missing weak function, and a jump too, which then runs into what follows it.
    fn skips_missing_callees(&self) -> bool {
        false
    }

    /// Whether it honours [`Frame::interrupt`](crate::Frame::interrupt).
    fn has_interrupt_functions(&self) -> bool {
        true
    }

    /// Every unit that a function must save before writing it, those that cost nothing to save included.
    fn saved_registers(&self) -> RegisterSet {
        self.registers().callee_saved
    }

    /// Whether its prologue may stand in the middle of a function: it then destroys no register that holds a value.
    fn can_delay_frame(&self) -> bool {
        true
    }

    /// Its assembler.
    fn assembler(&self) -> &'static dyn embcc_asm::Machine;

    /// What it does cheaply.
    fn traits(&self) -> MachineTraits;

    /// Its registers.
    fn registers(&self) -> &'static RegisterFile;

    /// The index of the register class that holds values of a type.
    fn class_of(&self, ty: Type) -> u8;

    /// The widest integer that a register holds. Wider ones are split before selection.
    fn word(&self) -> Type;

    /// The sections that list the constructors, and the destructors, that have no priority.
    fn function_lists(&self) -> [&'static str; 2] {
        [".init_array", ".fini_array"]
    }

    /// The symbols that a unit names without using them, so that a link adds the start-up code that it needs.
    fn start_up_requests(&self, _module: &embcc_ir::Module) -> alloc::vec::Vec<&'static str> {
        alloc::vec::Vec::new()
    }

    /// Whether narrower integers take less code. They are then used wherever they will do, so a shift must take any
    /// count that a word's does, and the runtime's comparisons give a byte.
    fn favours_bytes(&self) -> bool {
        false
    }

    /// Whether a call pushes its arguments, copies included, so that the frame has no area for them.
    fn pushes_arguments(&self) -> bool {
        false
    }

    /// How much of the area for outgoing arguments a function may write although it takes none there.
    fn bytes_lent_to_callees(&self) -> u32 {
        0
    }

    /// Whether the frame can be reached from the stack pointer. If not, any function with one keeps a frame pointer.
    fn has_stack_offsets(&self) -> bool {
        true
    }

    /// The widest type in which to copy memory that has `bytes` left, at an address of this alignment.
    fn copy_type(&self, bytes: u64, align: Align) -> Type;

    /// Whether two loads, or two stores, of neighbouring places can become one instruction.
    fn pairs_accesses(&self) -> bool {
        false
    }

    /// The alignment of functions and hot loops, in bytes.
    fn code_align(&self, options: &Options) -> u64;

    /// The alignment of the stack pointer at a call, in bytes.
    fn stack_align(&self) -> u32;

    /// Whether registers hold this floating-point type. If not, it becomes an integer that the runtime works on.
    fn has_float(&self, ty: Type) -> bool;

    /// Why no value of a floating-point type may exist at all, if an option forbids the registers that it needs.
    fn forbids(&self, _ty: Type) -> Option<&'static str> {
        None
    }

    /// Whether one load or store can move a value whose address is less aligned than its size.
    fn can_access(&self, ty: Type, align: Align) -> bool;

    /// Whether it takes this unary, binary or atomic instruction as it stands, or for a wide integer split in
    /// halves. If not, shared code builds it from simpler ones or calls the runtime. A wide multiplication
    /// splits into one that gives an upper half, so a machine that supports the first must have the second.
    fn supports(&self, function: &Function, value: Value) -> bool;

    /// Whether an operand of an `asm` may take two registers. It then has two arguments or two results.
    fn has_asm_pairs(&self) -> bool {
        false
    }

    /// The operand of a conversion that needs no code, because the operand's register already holds the result.
    fn same_register(&self, function: &Function, value: Value) -> Option<Value>;

    /// How to make a value again wherever it is needed. Every leaf has a recipe.
    fn recipe(&self, function: &Function, value: Value) -> Option<Recipe<Self::Op>>;

    /// Chooses instructions for one IR instruction, and for any of its operands that it folds in.
    fn select(&self, selector: &mut Selector<'_, Self>, value: Value);

    /// What the registers of an instruction with these ops, or of a constant with this recipe, must be for it
    /// to be two bytes shorter.
    fn short_form(&self, _ops: &[Self::Op]) -> ShortForm {
        ShortForm::Indifferent
    }

    /// The units that building and taking down this frame may leave changed.
    fn destroyed_by_frame(&self, _frame: &Frame) -> RegisterSet {
        !RegisterSet::EMPTY
    }

    /// If an address costs more than an offset from another, how far short loads and stores reach.
    fn anchor_reach(&self) -> Option<u64> {
        None
    }

    /// About how many bytes of code a load or a store at this offset from a register takes. Only the
    /// differences matter.
    fn access_bytes(&self, _ty: Type, _offset: i32) -> i32 {
        0
    }

    /// An outliner, if the machine is [`Listed`](crate::Listed).
    fn outliner(&self) -> Option<Outliner<Self::Op>> {
        None
    }

    /// DWARF's number for a unit of its registers.
    fn dwarf_register(&self, unit: crate::Register) -> u16 {
        unit.into()
    }

    /// How far above the canonical frame address the arguments on the stack start.
    fn dwarf_arguments_offset(&self) -> u8 {
        0
    }

    /// What gives a thread-local symbol's offset in its block, in four bytes, if a debugger can use that.
    fn dwarf_thread_offset(&self) -> Option<embcc_asm::Modifier> {
        None
    }

    /// The units whose contents may differ from what the allocation says, through work done on the written code.
    fn changed_after_allocation(&self, _options: &Options) -> RegisterSet {
        RegisterSet::EMPTY
    }

    /// Writes a function, from its prologue to its last instruction.
    fn emit(&self, emitter: &mut Emitter<'_>, code: &Code<Self::Op>);
}

/// A [`Machine`] as the driver sees it.
pub trait Backend: Send + Sync {
    /// What a front end needs.
    fn abi(&self) -> &dyn Abi;

    /// What the optimizer needs.
    fn traits(&self) -> MachineTraits;

    /// What the assembler needs.
    fn assembler(&self) -> &'static dyn embcc_asm::Machine;

    /// What in a function that was read from text cannot be this machine's.
    fn misfit(&self, function: &Function) -> Option<&'static str>;

    /// Starts a unit that is written to `stream`.
    fn unit_compiler(&self, options: Options, stream: Stream) -> Box<dyn UnitCompiler>;
}

impl<M: Machine> Backend for M {
    fn abi(&self) -> &dyn Abi {
        Machine::abi(self)
    }

    fn traits(&self) -> MachineTraits {
        Machine::traits(self)
    }

    fn assembler(&self) -> &'static dyn embcc_asm::Machine {
        Machine::assembler(self)
    }

    fn misfit(&self, function: &Function) -> Option<&'static str> {
        crate::misfit::find(self, function)
    }

    fn unit_compiler(&self, options: Options, stream: Stream) -> Box<dyn UnitCompiler> {
        Box::new(Unit::new(*self, options, stream))
    }
}
