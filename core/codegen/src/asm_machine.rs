//! What a machine says of `asm` statements, and what it is given once their operands have places.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_ir::{AsmOperand, ConstraintKinds, InlineAsm, SymbolId, Type, Value};

use crate::{Constraint, EdgeId, Machine, Register, RegisterSet, Selector, TemplatePart, VirtualRegister};

/// What one letter of a constraint allows.
#[derive(Clone, Copy)]
pub enum Letter {
    /// One register, a whole class, or one of the [subsets](crate::RegisterFile::subsets).
    Registers(RegisterSet),
    /// Registers that the allocator cannot be asked for as a set. The last that is free is taken.
    OneOf(RegisterSet),
    /// Memory.
    Memory,
    /// The constants that pass this test.
    Numbers(fn(i64) -> bool),
    /// The address of a symbol.
    Symbol,
}

/// What a machine knows of `asm` statements.
pub trait AsmMachine: Machine {
    /// Whether `{a|b}` in a template offers two syntaxes.
    const HAS_DIALECTS: bool = false;

    /// The registers with which a pair may start.
    const PAIR_STARTS: RegisterSet = RegisterSet::EMPTY;
    /// Whether a frame pointer is only for debuggers while the stack pointer stays put, so that it may be clobbered.
    const LENDS_FRAME_POINTER: bool = false;

    /// Where the address of an operand in memory must be.
    const ADDRESS: Constraint = Constraint::Register;
    /// The signs that may follow a `%` in a template and stand for nothing.
    const EMPTY_ESCAPES: &'static [u8] = b"";

    /// The meaning of `r`, or of a letter that GCC leaves to the machine.
    fn letter(&self, letter: char) -> Option<Letter>;

    /// Whether `g` passes this number as a constant rather than in a register.
    fn is_general_constant(&self, _number: i64) -> bool {
        true
    }

    /// A register by the name that a clobber list or a register variable gives it.
    fn register_named(&self, name: &str) -> Option<Register>;

    /// The units that a name in a clobber list stands for.
    fn units_named(&self, name: &str) -> Option<RegisterSet> {
        self.register_named(name).map(RegisterSet::only)
    }

    /// The type that an operand of type `ty` has while it is in `register`, if it fits there.
    fn type_in(&self, register: Register, ty: Type) -> Option<Type>;

    /// Selects a whole instruction that moves a value between its own type and that of [`Self::type_in`].
    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister);

    /// Whether it places this operand itself, in [`Self::add_asm_ops`].
    fn keeps(&self, _operand: &AsmOperand) -> bool {
        false
    }

    /// Adds the ops that write the statement, and then go on along [`AsmStatement::next`].
    fn add_asm_ops(&self, selector: &mut Selector<'_, Self>, placed: PlacedAsm<'_>) -> Result<(), String>;

    /// Its number for the condition that follows `=@cc` in a constraint, if an output can be that.
    fn flag_named(&self, _name: &str) -> Option<u8> {
        None
    }

    /// Adds the ops that make the instruction's operand `result` 1 if such a condition holds, and else 0.
    fn read_flag(&self, _selector: &mut Selector<'_, Self>, _condition: u8, _result: u8) {}
}

/// A statement whose operands have been added to the instruction being selected.
pub struct PlacedAsm<'asm> {
    /// As the program wrote it.
    pub asm: &'asm InlineAsm,
    /// What its operands have become.
    pub statement: AsmStatement,
    /// Those that the machine [keeps](AsmMachine::keeps).
    pub kept: Vec<KeptOperand>,
}

/// An operand that the machine places itself. Its argument in the statement means nothing.
pub struct KeptOperand {
    /// Its number in the template.
    pub number: usize,
    /// What it takes.
    pub argument: Option<Value>,
    /// What it gives.
    pub result: Option<VirtualRegister>,
}

/// What one operand of a template stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmArgument {
    /// A constant.
    Number(i64),
    /// The address of a symbol, plus an offset.
    Symbol(SymbolId, i64),
    /// The register of the instruction's operand of this index.
    Register(u8),
    /// Those of the low word and of the high one.
    Pair([u8; 2]),
    /// The memory that such a register points to.
    Memory(u8),
}

/// An `asm` statement that waits only for its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AsmStatement {
    /// Its text.
    pub template: Vec<TemplatePart>,
    /// One for each of its operands.
    pub arguments: Vec<AsmArgument>,
    /// One for each label of an `asm goto`.
    pub labels: Vec<EdgeId>,
    /// Where an `asm goto` goes on when it does not jump.
    pub next: Option<EdgeId>,
}

/// The name of the condition, if a constraint asks for a condition flag.
pub(crate) fn flag_name(constraint: &str) -> Option<&str> {
    constraint.strip_prefix("=@cc")
}

/// The meanings in a constraint's first alternative, and whether it names another operand. None if the machine
/// lacks one of its letters.
pub(crate) fn meanings(machine: &impl AsmMachine, constraint: &str) -> Option<(Vec<Letter>, bool)> {
    const ANY_NUMBER: Letter = Letter::Numbers(|_| true);
    let mut all = Vec::new();
    for letter in constraint.split(',').next()?.chars() {
        match letter {
            '=' | '+' | '&' | '%' | '?' | '!' | '*' | ' ' => {}
            '0'..='9' | '[' => return Some((all, true)),
            'm' | 'o' => all.push(Letter::Memory),
            'g' | 'X' => all.extend([machine.letter('r')?, Letter::Memory, ANY_NUMBER, Letter::Symbol]),
            'i' => all.extend([ANY_NUMBER, Letter::Symbol]),
            'n' => all.push(ANY_NUMBER),
            's' => all.push(Letter::Symbol),
            'p' => all.push(machine.letter('r')?),
            _ => all.push(machine.letter(letter)?),
        }
    }
    Some((all, false))
}

/// The answer to [`embcc_ir::Abi::constraint_kinds`].
pub fn constraint_kinds(machine: &impl AsmMachine, constraint: &str) -> Option<ConstraintKinds> {
    if let Some(name) = flag_name(constraint) {
        return machine.flag_named(name).map(|_| ConstraintKinds::REGISTER);
    }
    let (letters, matches) = meanings(machine, constraint)?;
    let kinds = letters.iter().map(|letter| match letter {
        Letter::Registers(_) | Letter::OneOf(_) => ConstraintKinds::REGISTER,
        Letter::Memory => ConstraintKinds::MEMORY,
        Letter::Numbers(_) | Letter::Symbol => ConstraintKinds::IMMEDIATE,
    });
    Some(kinds.chain(matches.then_some(ConstraintKinds::REGISTER)).collect())
}
