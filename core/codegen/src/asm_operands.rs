//! Turns the constraints of an `asm` statement into operands.
//!
//! Each operand is planned first: a constant, memory by way of a register that holds its address, or a register.
//! A value whose constraint asks for the other kind of register is moved across in an instruction of its own.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_ir::{
    AsmOperand, AsmOperandKind, BinaryOp, Block, ConstraintKinds, InlineAsm, Inst, SymbolId, Type, Value,
};

use crate::{
    Constraint, EdgeId, Machine, Register, RegisterSet, Role, Selector, TemplatePart, VirtualRegister,
    parse_template, referenced_operand,
};

/// As in GCC.
const MOST_OPERANDS: usize = 30;

/// What one letter of a constraint allows.
#[derive(Clone, Copy)]
pub enum Letter {
    /// One register, a whole class, or one of the [subsets](crate::RegisterFile::subsets).
    Registers(RegisterSet),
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

    /// The meaning of `r`, or of a letter that GCC leaves to the machine.
    fn letter(&self, letter: char) -> Option<Letter>;

    /// Whether `g` passes this number as a constant rather than in a register.
    fn is_general_constant(&self, _number: i64) -> bool {
        true
    }

    /// A register by the name that a clobber list or a register variable gives it.
    fn register_named(&self, name: &str) -> Option<Register>;

    /// The type that an operand of type `ty` has while it is in `register`, if it fits there.
    fn type_in(&self, register: Register, ty: Type) -> Option<Type>;

    /// Selects a whole instruction that moves a value between its own type and that of [`Self::type_in`].
    fn transfer(&self, selector: &mut Selector<'_, Self>, to: VirtualRegister, from: VirtualRegister);

    /// Whether it places this operand itself, in [`Self::add_asm_ops`].
    fn keeps(&self, _operand: &AsmOperand) -> bool {
        false
    }

    /// Adds the ops that write the statement. They must end with a jump along [`AsmStatement::next`].
    fn add_asm_ops(
        &self,
        selector: &mut Selector<'_, Self>,
        asm: &InlineAsm,
        statement: AsmStatement,
        kept: &[KeptOperand],
    ) -> Result<(), String>;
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

/// The meanings in a constraint's first alternative, and whether it names another operand. None if the machine
/// lacks one of its letters.
fn meanings(machine: &impl AsmMachine, constraint: &str) -> Option<(Vec<Letter>, bool)> {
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
    let (letters, matches) = meanings(machine, constraint)?;
    let kinds = letters.iter().map(|letter| match letter {
        Letter::Registers(_) => ConstraintKinds::REGISTER,
        Letter::Memory => ConstraintKinds::MEMORY,
        Letter::Numbers(_) | Letter::Symbol => ConstraintKinds::IMMEDIATE,
    });
    Some(kinds.chain(matches.then_some(ConstraintKinds::REGISTER)).collect())
}

#[derive(Clone, Copy)]
enum Plan {
    Kept,
    Constant(AsmArgument),
    Memory,
    /// With the type that it has in that kind of register.
    Register(Constraint, Type),
}

struct Planned<'asm> {
    declared: &'asm AsmOperand,
    plan: Plan,
    /// The output whose place it shares.
    same_as: Option<usize>,
    argument: Option<Value>,
    result: Option<VirtualRegister>,
}

impl<M: AsmMachine> Selector<'_, M> {
    /// Selects the statement `value`. `targets` are those of an `asm goto`.
    pub fn asm_statement(&mut self, machine: &M, value: Value, asm: &InlineAsm, targets: &[Block]) {
        if let Err(message) = self.try_asm_statement(machine, value, asm, targets) {
            self.refuse(message);
        }
    }

    fn try_asm_statement(
        &mut self,
        machine: &M,
        value: Value,
        asm: &InlineAsm,
        targets: &[Block],
    ) -> Result<(), String> {
        let (template, operands) =
            (parse_template(asm, M::HAS_DIALECTS)?, self.plan_operands(machine, value, asm)?);
        let clobbers = self.checked_clobbers(machine, asm, &operands)?;
        let inputs: Vec<_> = operands.iter().map(|operand| self.asm_input(machine, operand)).collect();
        let (mut arguments, mut crossings, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (operand, input)) in operands.iter().zip(inputs).enumerate() {
            let (constraint, ty) = match operand.plan {
                Plan::Kept => {
                    kept.push(KeptOperand {
                        number: index,
                        argument: operand.argument,
                        result: operand.result,
                    });
                    arguments.push(AsmArgument::Number(0));
                    continue;
                }
                Plan::Constant(constant) => {
                    arguments.push(constant);
                    continue;
                }
                Plan::Memory => (Constraint::Register, machine.word()),
                Plan::Register(constraint, ty) => (constraint, ty),
            };
            let is_early = input.is_some()
                || operand.declared.constraint.contains('&')
                || operands.iter().any(|other| other.same_as == Some(index));
            let output = match (operand.result, operand.same_as.map(|output| arguments[output])) {
                (Some(result), _) => {
                    let register = if ty == operand.declared.ty { result } else { self.temporary(ty) };
                    crossings.extend((register != result).then_some((result, register)));
                    Some(self.operand(
                        register,
                        if is_early { Role::EarlyDef } else { Role::Def },
                        constraint,
                    ))
                }
                (_, Some(AsmArgument::Register(index))) => Some(index),
                _ => None,
            };
            let source = output.filter(|_| !constraint.is_met_by_move()).map_or(constraint, Constraint::Tied);
            let input = input.map(|input| self.operand(input, Role::Use, source));
            let place = output.or(input).unwrap_or(0);
            let is_memory = matches!(operand.plan, Plan::Memory);
            arguments.push(if is_memory { AsmArgument::Memory(place) } else { AsmArgument::Register(place) });
        }
        let mut edges = targets.iter().map(|target| self.edge_to(*target));
        let (next, labels) = (edges.next(), edges.collect());
        machine.add_asm_ops(self, asm, AsmStatement { template, arguments, labels, next }, &kept)?;
        self.clobber(clobbers, RegisterSet::EMPTY);
        self.finish();
        crossings.into_iter().for_each(|(to, from)| machine.transfer(self, to, from));
        Ok(())
    }

    fn plan_operands<'asm>(
        &mut self,
        machine: &M,
        value: Value,
        asm: &'asm InlineAsm,
    ) -> Result<Vec<Planned<'asm>>, String> {
        if asm.operands.len() > MOST_OPERANDS {
            return Err(format!("an 'asm' has at most {MOST_OPERANDS} operands"));
        }
        let mut arguments = self.function.operands(value).iter().copied();
        let mut planned: Vec<Planned<'asm>> = Vec::new();
        for (number, declared) in asm.operands.iter().enumerate() {
            let text = &declared.constraint;
            let impossible = || format!("operand {number} of this 'asm' cannot meet the constraint '{text}'");
            let argument = declared.kind.takes_argument().then(|| arguments.next()).flatten();
            let index = planned.iter().filter(|earlier| earlier.result.is_some()).count();
            let result = declared.kind.gives_result().then(|| match self.used_result(value, index) {
                Some(result) => self.output(result),
                None => self.temporary(declared.ty),
            });
            if machine.keeps(declared) {
                planned.push(Planned { declared, plan: Plan::Kept, same_as: None, argument, result });
                continue;
            }
            let (letters, matches) = meanings(machine, text).ok_or_else(impossible)?;
            let (plan, same_as) = if matches {
                let reference = text.trim_start_matches(|next: char| next != '[' && !next.is_ascii_digit());
                let (index, _) = referenced_operand(asm, reference.as_bytes())?;
                let output =
                    planned.get(index).filter(|output| output.declared.kind == AsmOperandKind::Output);
                let plan = output.filter(|_| result.is_none()).map(|output| output.plan);
                (plan.filter(|plan| !matches!(plan, Plan::Kept)), Some(index))
            } else {
                let named = declared.register.as_deref().map(|name| named_register(machine, name));
                (self.plan(machine, declared, argument, &letters, named.transpose()?), None)
            };
            planned.push(Planned { declared, plan: plan.ok_or_else(impossible)?, same_as, argument, result });
        }
        Ok(planned)
    }

    fn plan(
        &self,
        machine: &M,
        operand: &AsmOperand,
        argument: Option<Value>,
        letters: &[Letter],
        named: Option<Register>,
    ) -> Option<Plan> {
        match (operand.kind, argument, named) {
            (AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput, ..) => return Some(Plan::Memory),
            (_, _, Some(register)) => {
                let ty = machine.type_in(register, operand.ty)?;
                return Some(Plan::Register(Constraint::Fixed(register), ty));
            }
            (AsmOperandKind::Input, Some(argument), _) => {
                let constant = letters.iter().find_map(|letter| self.asm_constant(argument, *letter));
                let is_too_wide = operand.constraint.contains('g')
                    && matches!(constant, Some(AsmArgument::Number(number)) if !machine.is_general_constant(number));
                if let Some(constant) = constant.filter(|_| !is_too_wide) {
                    return Some(Plan::Constant(constant));
                }
            }
            _ => {}
        }
        let plans = letters.iter().filter_map(|letter| {
            let Letter::Registers(mut registers) = *letter else { return None };
            let subset = machine.registers().subsets.iter().position(|subset| *subset == registers);
            let first = registers.next()?;
            let whole = if registers.is_empty() { Constraint::Fixed(first) } else { Constraint::Register };
            Some((
                subset.map_or(whole, |subset| Constraint::Subset(subset as u8)),
                machine.type_in(first, operand.ty)?,
            ))
        });
        let best = plans.min_by_key(|(_, ty)| ty.is_float() != operand.ty.is_float());
        best.map(|(constraint, ty)| Plan::Register(constraint, ty))
    }

    fn asm_constant(&self, value: Value, letter: Letter) -> Option<AsmArgument> {
        let function = self.function;
        let (base, offset) = match *function.inst(value) {
            Inst::Binary(BinaryOp::Add, [base, offset]) => (base, function.as_integer(offset)?),
            _ => (value, 0),
        };
        match (letter, *function.inst(base)) {
            (Letter::Symbol, Inst::SymbolAddress(symbol)) => Some(AsmArgument::Symbol(symbol, offset)),
            (Letter::Numbers(allows), _) => {
                // The value has lost its sign on the way here, so either reading will do.
                let readings = [function.as_integer(value)?, function.as_bits(value)? as i64];
                readings.into_iter().find(|number| allows(*number)).map(AsmArgument::Number)
            }
            _ => None,
        }
    }

    /// The units in the clobber list, provided that no register is wanted twice.
    fn checked_clobbers(
        &mut self,
        machine: &M,
        asm: &InlineAsm,
        operands: &[Planned<'_>],
    ) -> Result<RegisterSet, String> {
        let (reserved, mut clobbers) = (self.frame().reserved, RegisterSet::EMPTY);
        for name in asm.clobbers.iter().filter(|name| !matches!(name.as_str(), "cc" | "memory")) {
            clobbers |= RegisterSet::only(named_register(machine, name)?);
            if clobbers.meets(reserved) {
                return Err(format!(
                    "this 'asm' cannot clobber '{name}', which is the function's frame pointer"
                ));
            }
        }
        let [mut read, mut written] = [clobbers | reserved; 2];
        for operand in operands {
            let Plan::Register(Constraint::Fixed(register), _) = operand.plan else { continue };
            for (is_used, taken) in
                [(operand.argument.is_some(), &mut read), (operand.result.is_some(), &mut written)]
            {
                if is_used && taken.contains(register) {
                    let owner = operand.same_as.map_or(operand, |output| &operands[output]);
                    let name = owner.declared.register.as_ref().unwrap_or(&owner.declared.constraint);
                    return Err(format!("an operand of this 'asm' needs '{name}', which is already taken"));
                }
                *taken |= RegisterSet(u64::from(is_used) << register);
            }
        }
        Ok(clobbers)
    }

    /// The register that an operand is read from, moved to the right kind if need be.
    fn asm_input(&mut self, machine: &M, operand: &Planned<'_>) -> Option<VirtualRegister> {
        let argument =
            operand.argument.filter(|_| !matches!(operand.plan, Plan::Constant(_) | Plan::Kept))?;
        let input = self.input(argument);
        match operand.plan {
            Plan::Register(_, ty) if machine.class_of(ty) != machine.class_of(self.function.ty(argument)) => {
                let crossed = self.temporary(ty);
                machine.transfer(self, crossed, input);
                Some(crossed)
            }
            _ => Some(input),
        }
    }
}

fn named_register(machine: &impl AsmMachine, name: &str) -> Result<Register, String> {
    machine.register_named(name).ok_or_else(|| format!("unknown register name '{name}' in 'asm'"))
}
