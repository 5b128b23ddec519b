//! Turns the constraints of an `asm` statement into operands.
//!
//! Each operand is planned first: a constant, memory by way of a register that holds its address, or a register.
//! A value whose constraint asks for the other kind of register is moved across in an instruction of its own.
//! Where a machine [has pairs](Machine::has_asm_pairs), an integer of two words arrives as both, and gets two
//! neighbouring registers. The allocator knows nothing of those, so they are chosen here.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_ir::{AsmOperand, AsmOperandKind, BinaryOp, Block, InlineAsm, Inst, Type, Value};

use crate::asm_machine::{flag_name, meanings};
use crate::inline_asm::parse_template;
use crate::{
    AsmArgument, AsmMachine, AsmStatement, Constraint, KeptOperand, Letter, PlacedAsm, Register, RegisterSet,
    Role, Selector, TemplatePart, VirtualRegister, referenced_operand,
};

/// As in GCC.
const MOST_OPERANDS: usize = 30;

#[derive(Clone, Copy)]
enum Plan {
    Kept,
    /// An output that says whether the condition of this number holds.
    Flag(u8),
    Constant(AsmArgument),
    Memory,
    /// With the type that it has in that kind of register.
    Register(Constraint, Type),
    /// This register and the next.
    Pair(Register),
}

struct Planned<'asm> {
    declared: &'asm AsmOperand,
    plan: Plan,
    /// The output whose place it shares.
    same_as: Option<usize>,
    /// One for each word, as are the results.
    arguments: &'asm [Value],
    results: Vec<VirtualRegister>,
}

impl Planned<'_> {
    /// Where each word goes, and as what.
    fn places<M: AsmMachine>(&self, machine: &M) -> Vec<(Constraint, Type)> {
        match self.plan {
            Plan::Kept | Plan::Flag(_) | Plan::Constant(_) => Vec::new(),
            Plan::Memory => [(M::ADDRESS, machine.abi().pointer())].into(),
            Plan::Register(constraint, ty) => [(constraint, ty)].into(),
            Plan::Pair(first) => {
                [first, first + 1].map(|register| (Constraint::Fixed(register), machine.word())).into()
            }
        }
    }
}

impl<'function, M: AsmMachine> Selector<'function, M> {
    /// Selects the statement `value`. `targets` are those of an `asm goto`.
    pub fn asm_statement(&mut self, machine: &M, value: Value, asm: &'function InlineAsm, targets: &[Block]) {
        if let Err(message) = self.try_asm_statement(machine, value, asm, targets) {
            self.refuse(message);
        }
    }

    fn try_asm_statement(
        &mut self,
        machine: &M,
        value: Value,
        asm: &'function InlineAsm,
        targets: &[Block],
    ) -> Result<(), String> {
        let template = parse_template(asm, M::HAS_DIALECTS, M::EMPTY_ESCAPES)?;
        let is_lent = M::LENDS_FRAME_POINTER && !self.frame().is_dynamic;
        let lent = if is_lent { machine.registers().frame_pointer } else { RegisterSet::EMPTY };
        let reserved = self.frame().reserved & !lent;
        let clobbers = clobbers(machine, asm, reserved)?;
        let operands = self.plan_operands(machine, value, asm, clobbers)?;
        check_fixed_registers(machine, &operands, clobbers | reserved)?;
        check_flags(&operands, &template, targets)?;
        let inputs: Vec<_> = operands.iter().map(|operand| self.asm_inputs(machine, operand)).collect();
        let (mut arguments, mut crossings, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (operand, inputs)) in operands.iter().zip(inputs).enumerate() {
            let is_early = !inputs.is_empty()
                || operand.declared.constraint.contains('&')
                || operands.iter().any(|other| other.same_as == Some(number));
            let mut indices = [0; 2];
            for (word, (constraint, ty)) in operand.places(machine).into_iter().enumerate() {
                let output =
                    match (operand.results.get(word), operand.same_as.map(|output| arguments[output])) {
                        (Some(&result), _) => {
                            let is_direct = ty == word_type(machine, operand.declared);
                            let register = if is_direct { result } else { self.temporary(ty) };
                            crossings.extend((!is_direct).then_some((result, register)));
                            Some(self.operand(
                                register,
                                if is_early { Role::EarlyDef } else { Role::Def },
                                constraint,
                            ))
                        }
                        (_, Some(AsmArgument::Register(index))) => Some(index),
                        (_, Some(AsmArgument::Pair(indices))) => Some(indices[word]),
                        _ => None,
                    };
                let source =
                    output.filter(|_| !constraint.is_met_by_move()).map_or(constraint, Constraint::Tied);
                let input = inputs.get(word).map(|input| self.operand(*input, Role::Use, source));
                indices[word] = output.or(input).unwrap_or(0);
            }
            arguments.push(match operand.plan {
                Plan::Kept => {
                    let (argument, result) =
                        (operand.arguments.first().copied(), operand.results.first().copied());
                    kept.push(KeptOperand { number, argument, result });
                    AsmArgument::Number(0)
                }
                Plan::Flag(_) => AsmArgument::Number(0),
                Plan::Constant(constant) => constant,
                Plan::Memory => AsmArgument::Memory(indices[0]),
                Plan::Register(..) => AsmArgument::Register(indices[0]),
                Plan::Pair(_) => AsmArgument::Pair(indices),
            });
        }
        let mut edges = targets.iter().map(|target| self.edge_to(*target));
        let (next, labels) = (edges.next(), edges.collect());
        let statement = AsmStatement { template, arguments, labels, next };
        machine.add_asm_ops(self, PlacedAsm { asm, statement, kept })?;
        for operand in &operands {
            if let (Plan::Flag(condition), &[result]) = (operand.plan, &operand.results[..]) {
                let result = self.in_register(result, Role::Def);
                machine.read_flag(self, condition, result);
            }
        }
        self.clobber(clobbers, RegisterSet::EMPTY);
        self.finish();
        crossings.into_iter().for_each(|(to, from)| machine.transfer(self, to, from));
        Ok(())
    }

    fn plan_operands(
        &mut self,
        machine: &M,
        value: Value,
        asm: &'function InlineAsm,
        clobbers: RegisterSet,
    ) -> Result<Vec<Planned<'function>>, String> {
        if asm.operands.len() > MOST_OPERANDS {
            return Err(format!("an 'asm' has at most {MOST_OPERANDS} operands"));
        }
        let mut taken = clobbers | self.frame().reserved;
        for operand in &asm.operands {
            let named = operand.register.as_deref().and_then(|name| machine.register_named(name));
            named.into_iter().for_each(|first| taken |= units_from(first, word_count(machine, operand)));
        }
        let (mut unread, mut result_count) = (self.function.operands(value), 0);
        let mut planned: Vec<Planned<'function>> = Vec::new();
        for (number, declared) in asm.operands.iter().enumerate() {
            let (text, words) = (&declared.constraint, usize::from(word_count(machine, declared)));
            let impossible = || format!("operand {number} of this 'asm' cannot meet the constraint '{text}'");
            let arguments;
            (arguments, unread) = unread.split_at(words * usize::from(declared.kind.takes_argument()));
            let indices = result_count..result_count + words * usize::from(declared.kind.gives_result());
            result_count = indices.end;
            let results = indices.map(|index| match self.used_result(value, index) {
                Some(result) => self.output(result),
                None => self.temporary(word_type(machine, declared)),
            });
            let results = results.collect();
            let special = match flag_name(text) {
                Some(name) => {
                    let fits = declared.ty.is_integer() && declared.ty <= machine.word();
                    Some(Plan::Flag(machine.flag_named(name).filter(|_| fits).ok_or_else(impossible)?))
                }
                None => machine.keeps(declared).then_some(Plan::Kept),
            };
            if let Some(plan) = special {
                planned.push(Planned { declared, plan, same_as: None, arguments, results });
                continue;
            }
            let (letters, matches) = meanings(machine, text).ok_or_else(impossible)?;
            let (plan, same_as) = if matches {
                let reference = text.trim_start_matches(|next: char| next != '[' && !next.is_ascii_digit());
                let (index, _) = referenced_operand(asm, reference.as_bytes())?;
                let output = planned.get(index).filter(|output| may_share(machine, output, declared));
                (output.map(|output| output.plan), Some(index))
            } else if matches!(declared.kind, AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput) {
                (Some(Plan::Memory), None)
            } else if let Some(name) = &declared.register {
                (
                    in_register(
                        machine,
                        declared,
                        machine.register_named(name).ok_or_else(|| unknown(name))?,
                    ),
                    None,
                )
            } else {
                let constant = self.plan_constant(machine, declared, arguments, &letters);
                (constant.or_else(|| plan_register(machine, declared, &letters, &mut taken)), None)
            };
            planned.push(Planned {
                declared,
                plan: plan.ok_or_else(impossible)?,
                same_as,
                arguments,
                results,
            });
        }
        Ok(planned)
    }

    fn plan_constant(
        &self,
        machine: &M,
        operand: &AsmOperand,
        words: &[Value],
        letters: &[Letter],
    ) -> Option<Plan> {
        // Position-independent code names a symbol only for a template that will take nothing else.
        let shuns_symbols = self.options.addressing.is_position_independent()
            && !operand.constraint.contains('X')
            && letters.iter().any(|letter| !matches!(letter, Letter::Symbol | Letter::Numbers(_)));
        let constant = letters.iter().find_map(|letter| match (words, *letter) {
            (_, Letter::Symbol) if shuns_symbols => None,
            (&[only], _) => self.asm_constant(only, *letter),
            (&[low, high], Letter::Numbers(allows)) => {
                let high = self.function.as_integer(high)?.unbounded_shl(machine.word().bits());
                Some(high | self.function.as_bits(low)? as i64)
                    .filter(|it| allows(*it))
                    .map(AsmArgument::Number)
            }
            _ => None,
        })?;
        let is_too_wide = operand.constraint.contains('g')
            && matches!(constant, AsmArgument::Number(number) if !machine.is_general_constant(number));
        (operand.kind == AsmOperandKind::Input && !is_too_wide).then_some(Plan::Constant(constant))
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

    /// The registers that an operand is read from, moved to the right kind if need be.
    fn asm_inputs(&mut self, machine: &M, operand: &Planned<'_>) -> Vec<VirtualRegister> {
        let words = operand.arguments.iter().zip(operand.places(machine));
        let inputs = words.map(|(&argument, (_, ty))| {
            let input = self.input(argument);
            if machine.class_of(ty) == machine.class_of(self.function.ty(argument)) {
                return input;
            }
            let crossed = self.temporary(ty);
            machine.transfer(self, crossed, input);
            crossed
        });
        inputs.collect()
    }
}

fn word_count(machine: &impl AsmMachine, operand: &AsmOperand) -> u8 {
    let is_wide = operand.ty.is_integer() && operand.ty > machine.word();
    let is_memory = matches!(operand.kind, AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput);
    1 + u8::from(machine.has_asm_pairs() && is_wide && !is_memory)
}

fn word_type(machine: &impl AsmMachine, operand: &AsmOperand) -> Type {
    if word_count(machine, operand) == 1 { operand.ty } else { machine.word() }
}

fn units_from(first: Register, count: u8) -> RegisterSet {
    RegisterSet(((1 << count) - 1) << first)
}

/// Whether `input` may have the place of `output`.
fn may_share(machine: &impl AsmMachine, output: &Planned<'_>, input: &AsmOperand) -> bool {
    let (given, wanted) = (input.ty, output.declared.ty);
    let fits = given == wanted
        || given.is_integer() && wanted.is_integer()
        || given.bytes().max(wanted.bytes()) <= machine.word().bytes();
    (output.declared.kind, input.kind) == (AsmOperandKind::Output, AsmOperandKind::Input)
        && !matches!(output.plan, Plan::Kept | Plan::Flag(_))
        && fits
}

fn in_register<M: AsmMachine>(machine: &M, operand: &AsmOperand, first: Register) -> Option<Plan> {
    if word_count(machine, operand) == 1 {
        return Some(Plan::Register(Constraint::Fixed(first), machine.type_in(first, operand.ty)?));
    }
    let holds_word = |register| machine.type_in(register, machine.word()) == Some(machine.word());
    (holds_word(first) && holds_word(first + 1)).then_some(Plan::Pair(first))
}

/// Prefers the kind of register that the value is in already. Those chosen here are added to `taken`.
fn plan_register<M: AsmMachine>(
    machine: &M,
    operand: &AsmOperand,
    letters: &[Letter],
    taken: &mut RegisterSet,
) -> Option<Plan> {
    let (count, unavailable) = (word_count(machine, operand), *taken | machine.registers().frame_pointer);
    let is_free = |first: &Register| !unavailable.meets(units_from(*first, count));
    let plans = letters.iter().filter_map(|letter| match *letter {
        Letter::Registers(registers) | Letter::OneOf(registers) if count > 1 => {
            in_register(machine, operand, (registers & M::PAIR_STARTS).find(is_free)?)
        }
        Letter::OneOf(registers) => in_register(machine, operand, registers.rev().find(is_free)?),
        Letter::Registers(mut registers) => {
            let subset = machine.registers().subsets.iter().position(|subset| *subset == registers);
            let first = registers.next()?;
            let whole = if registers.is_empty() { Constraint::Fixed(first) } else { Constraint::Register };
            let constraint = subset.map_or(whole, |subset| Constraint::Subset(subset as u8));
            Some(Plan::Register(constraint, machine.type_in(first, operand.ty)?))
        }
        _ => None,
    });
    let plan = plans
        .min_by_key(|plan| matches!(plan, Plan::Register(_, ty) if ty.is_float() != operand.ty.is_float()))?;
    *taken |= fixed_units(machine, plan);
    Some(plan)
}

fn fixed_units(machine: &impl AsmMachine, plan: Plan) -> RegisterSet {
    match plan {
        Plan::Pair(first) => units_from(first, 2),
        Plan::Register(Constraint::Fixed(first), ty) => {
            units_from(first, machine.registers().classes[usize::from(machine.class_of(ty))].units)
        }
        _ => RegisterSet::EMPTY,
    }
}

fn clobbers(
    machine: &impl AsmMachine,
    asm: &InlineAsm,
    reserved: RegisterSet,
) -> Result<RegisterSet, String> {
    let mut names = asm.clobbers.iter().filter(|name| !matches!(name.as_str(), "cc" | "memory"));
    names.try_fold(RegisterSet::EMPTY, |all, name| match machine.units_named(name) {
        None => Err(unknown(name)),
        Some(units) if units.meets(reserved) => {
            Err(format!("this 'asm' cannot clobber '{name}', which is the frame pointer or is reserved"))
        }
        Some(units) => Ok(all | units),
    })
}

/// A flag is read once the statement has run to its end, and has no register until then.
fn check_flags(operands: &[Planned<'_>], template: &[TemplatePart], targets: &[Block]) -> Result<(), String> {
    let is_flag = |operand: &Planned<'_>| matches!(operand.plan, Plan::Flag(_));
    if !targets.is_empty() && operands.iter().any(is_flag) {
        return Err("an 'asm goto' cannot give a condition flag".into());
    }
    template.iter().try_for_each(|part| match *part {
        TemplatePart::Operand(number, _) if is_flag(&operands[number]) => {
            Err(format!("the 'asm' template refers to operand {number}, which is a condition flag"))
        }
        _ => Ok(()),
    })
}

/// No register may be wanted twice.
fn check_fixed_registers(
    machine: &impl AsmMachine,
    operands: &[Planned<'_>],
    taken: RegisterSet,
) -> Result<(), String> {
    let [mut read, mut written] = [taken; 2];
    for operand in operands {
        let (units, kind) = (fixed_units(machine, operand.plan), operand.declared.kind);
        for (is_used, taken) in [(kind.takes_argument(), &mut read), (kind.gives_result(), &mut written)] {
            if is_used && taken.meets(units) {
                let owner = operand.same_as.map_or(operand, |output| &operands[output]);
                let name = owner.declared.register.as_ref().unwrap_or(&owner.declared.constraint);
                return Err(format!("an operand of this 'asm' needs '{name}', which is already taken"));
            } else if is_used {
                *taken |= units;
            }
        }
    }
    Ok(())
}

fn unknown(name: &str) -> String {
    format!("unknown register name '{name}' in 'asm'")
}
