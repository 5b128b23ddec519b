//! Turns the constraints of an `asm` statement into operands.
//!
//! A 64-bit integer arrives as two words, and gets an even register and the next, as `ldrd` and `%H` expect.
//! A value whose constraint asks for the other kind of register is moved across in an instruction of its own.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_codegen::{Constraint, RegisterSet, Role, VirtualRegister, parse_template, referenced_operand};
use embcc_ir::{AsmOperand, AsmOperandKind, Block, InlineAsm, Type, Value};
use embcc_targets::arm::Features;

use super::{Selection, fixed_address};
use crate::codegen::op::{Asm, AsmArgument, Constant, Index, Op};
use crate::constraints::{self, Bank};
use crate::isa::{Mnemonic, Register};
use crate::registers::{FRAME_POINTER, GENERAL, IP, LOW, LOW_SUBSET, S0, SINGLES};

const MOST_OPERANDS: usize = 30;

/// Where one operand of the statement goes.
#[derive(Clone, Copy)]
enum Plan {
    Constant(AsmArgument),
    Memory,
    /// For a pair, a fixed register is the first of two.
    Register {
        place: Constraint,
        is_float: bool,
    },
    /// The place of the output of this index.
    SameAs(usize),
}

struct Planned<'asm> {
    declared: &'asm AsmOperand,
    plan: Plan,
    /// One for each word.
    arguments: &'asm [Value],
    results: Vec<VirtualRegister>,
}

/// The units of a register, by any of its names.
fn units_named(name: &str) -> Result<RegisterSet, String> {
    match Register::named(name.to_ascii_lowercase().as_bytes()) {
        Some(Register::General(number)) => Ok(RegisterSet::only(number)),
        Some(Register::Single(number)) => Ok(RegisterSet::only(S0 + number)),
        Some(Register::Double(number)) => Ok(RegisterSet(3 << (S0 + 2 * number))),
        None => Err(format!("unknown register name '{name}' in 'asm'")),
    }
}

fn is_pair(operand: &AsmOperand) -> bool {
    operand.ty == Type::I64
        && !matches!(operand.kind, AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput)
}

/// The units that an operand takes, from its first.
fn units_from(first: u8, operand: &AsmOperand) -> RegisterSet {
    RegisterSet(if operand.ty.bytes() == 8 { 3 } else { 1 } << first)
}

impl<'function> Selection<'_, 'function> {
    pub(super) fn inline_asm(&mut self, value: Value, asm: &'function InlineAsm, targets: &[Block]) {
        if let Err(message) = self.try_inline_asm(value, asm, targets) {
            self.refuse(message);
        }
    }

    fn try_inline_asm(
        &mut self,
        value: Value,
        asm: &'function InlineAsm,
        targets: &[Block],
    ) -> Result<(), String> {
        let template = parse_template(asm, false)?;
        let mut clobbers = RegisterSet::EMPTY;
        for name in asm.clobbers.iter().filter(|name| !matches!(name.as_str(), "cc" | "memory" | "vfpcc")) {
            clobbers |= units_named(name)? & self.usable_units();
        }
        if self.frame().is_dynamic && clobbers.contains(FRAME_POINTER) {
            return Err("this 'asm' cannot clobber 'r7', which is the function's frame pointer".into());
        }
        let operands = self.plan_operands(value, asm, clobbers)?;
        let shared_plan = |operand: &Planned<'_>| match operand.plan {
            Plan::SameAs(output) => operands[output].plan,
            own => own,
        };
        let mut inputs = Vec::new();
        for operand in &operands {
            let words = operand.arguments.iter();
            inputs.push(match shared_plan(operand) {
                Plan::Constant(_) => Vec::new(),
                plan => words
                    .map(|word| {
                        self.input_in_bank(*word, matches!(plan, Plan::Register { is_float: true, .. }))
                    })
                    .collect(),
            });
        }
        let (mut arguments, mut crossings) = (Vec::<AsmArgument>::new(), Vec::new());
        for (index, (operand, inputs)) in operands.iter().zip(inputs).enumerate() {
            let (place, is_float) = match shared_plan(operand) {
                Plan::Register { place, is_float } => (place, is_float),
                Plan::Constant(constant) => {
                    arguments.push(constant);
                    continue;
                }
                Plan::Memory | Plan::SameAs(_) => {
                    arguments.push(AsmArgument::Memory(self.in_register(inputs[0], Role::Use)));
                    continue;
                }
            };
            let is_tied =
                operands.iter().any(|other| matches!(other.plan, Plan::SameAs(output) if output == index));
            let is_early = is_tied || !inputs.is_empty() || operand.declared.constraint.contains('&');
            let mut indices: Vec<Index> = Vec::new();
            let owner = if let Plan::SameAs(output) = operand.plan { &operands[output] } else { operand };
            for word in 0..1 + usize::from(is_pair(owner.declared)) {
                let place = if let Constraint::Fixed(first) = place {
                    Constraint::Fixed(first + word as u8)
                } else {
                    place
                };
                let output = match (operand.results.get(word), operand.plan) {
                    (Some(&result), _) => {
                        let mut register = result;
                        if operand.declared.ty.is_float() != is_float {
                            register = self.temporary(if is_float { Type::F32 } else { Type::I32 });
                            crossings.push((result, register));
                        }
                        Some(self.operand(register, if is_early { Role::EarlyDef } else { Role::Def }, place))
                    }
                    (_, Plan::SameAs(output)) => match arguments[output] {
                        AsmArgument::Register(index) => Some(index),
                        AsmArgument::Pair(indices) => Some(indices[word]),
                        _ => None,
                    },
                    _ => None,
                };
                let read_from = output.filter(|_| !place.is_met_by_move()).map_or(place, Constraint::Tied);
                let input = inputs.get(word).map(|input| self.operand(*input, Role::Use, read_from));
                indices.extend(output.or(input));
            }
            arguments
                .push(indices[..].try_into().map_or(AsmArgument::Register(indices[0]), AsmArgument::Pair));
        }
        let labels = targets.iter().skip(1).map(|target| self.edge_to(*target)).collect();
        self.op(Op::Asm(Box::new(Asm { template, arguments, labels })));
        targets.first().map(|next| Op::Jump(self.edge_to(*next))).into_iter().for_each(|jump| self.op(jump));
        self.clobber(clobbers, RegisterSet::EMPTY);
        self.finish();
        crossings.into_iter().for_each(|(result, crossed)| self.apply(Mnemonic::Vmov, result, &[crossed]));
        Ok(())
    }

    fn usable_units(&self) -> RegisterSet {
        if self.features.contains(Features::SINGLE) { GENERAL | SINGLES } else { GENERAL }
    }

    fn input_in_bank(&mut self, word: Value, is_float: bool) -> VirtualRegister {
        let input = self.input(word);
        if self.ty(word).is_float() == is_float {
            return input;
        }
        let crossed = self.temporary(if is_float { Type::F32 } else { Type::I32 });
        self.apply(Mnemonic::Vmov, crossed, &[input]);
        crossed
    }

    fn plan_operands(
        &mut self,
        value: Value,
        asm: &'function InlineAsm,
        clobbers: RegisterSet,
    ) -> Result<Vec<Planned<'function>>, String> {
        if asm.operands.len() > MOST_OPERANDS {
            return Err(format!("an 'asm' has at most {MOST_OPERANDS} operands"));
        }
        let mut taken = self.check_register_variables(asm, clobbers)?;
        let (mut unread, mut result_count) = (self.function.operands(value), 0);
        let mut planned: Vec<Planned<'function>> = Vec::new();
        for declared in &asm.operands {
            let (words, ty) = if is_pair(declared) { (2, Type::I32) } else { (1, declared.ty) };
            let arguments;
            (arguments, unread) = unread.split_at(words * usize::from(declared.kind.takes_argument()));
            let indices = result_count..result_count + words * usize::from(declared.kind.gives_result());
            result_count = indices.end;
            let result = |index: usize| match self.used_result(value, index) {
                Some(result) => self.output(result),
                None => self.temporary(ty),
            };
            let results = indices.map(result).collect();
            let impossible = || {
                format!(
                    "operand {} of this 'asm' cannot meet the constraint '{}'",
                    planned.len(),
                    declared.constraint
                )
            };
            let plan = self.plan(asm, declared, arguments, &planned, &mut taken).ok_or_else(impossible)?;
            planned.push(Planned { declared, plan, arguments, results });
        }
        Ok(planned)
    }

    /// Gives the units that are not free for other operands.
    fn check_register_variables(
        &mut self,
        asm: &InlineAsm,
        clobbers: RegisterSet,
    ) -> Result<RegisterSet, String> {
        let frame_pointer = RegisterSet::only(FRAME_POINTER);
        let reserved = if self.frame().is_dynamic { frame_pointer } else { RegisterSet::EMPTY };
        let [mut read, mut written] = [clobbers | reserved | !self.usable_units(); 2];
        for operand in &asm.operands {
            let Some(name) = &operand.register else { continue };
            let units = units_from(units_named(name)?.next().unwrap_or(0), operand);
            for (taken, applies) in
                [(&mut read, operand.kind.takes_argument()), (&mut written, operand.kind.gives_result())]
            {
                if applies && taken.meets(units) {
                    return Err(format!("an operand of this 'asm' needs '{name}', which is already taken"));
                } else if applies {
                    *taken |= units;
                }
            }
        }
        Ok(read | written | frame_pointer)
    }

    fn plan(
        &self,
        asm: &InlineAsm,
        operand: &AsmOperand,
        arguments: &[Value],
        earlier: &[Planned<'_>],
        taken: &mut RegisterSet,
    ) -> Option<Plan> {
        let allowed = constraints::Constraint::parse(&operand.constraint, self.features)?;
        if matches!(operand.kind, AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput) {
            return Some(Plan::Memory);
        } else if allowed.matches {
            let reference = operand.constraint.trim_start_matches(|c: char| c != '[' && !c.is_ascii_digit());
            let (index, _) = referenced_operand(asm, reference.as_bytes()).ok()?;
            let output = earlier
                .get(index)
                .filter(|output| output.arguments.is_empty() && operand.kind == AsmOperandKind::Input)?;
            let is_alike = output.declared.ty == operand.ty
                || output.declared.ty.is_integer() && operand.ty.is_integer()
                || output.declared.ty.bytes().max(operand.ty.bytes()) <= 4;
            return (is_alike && matches!(output.plan, Plan::Register { .. })).then_some(Plan::SameAs(index));
        } else if let Some(constant) = self.constant_operand(arguments, &allowed)
            && operand.kind == AsmOperandKind::Input
            && operand.register.is_none()
        {
            return Some(Plan::Constant(constant));
        }
        let named = operand.register.as_deref().and_then(|name| units_named(name).ok()?.next());
        let is_float = named.map_or(allowed.bank == Some(Bank::Float), |first| first >= S0);
        let is_wide = operand.ty.bytes() > 4;
        if is_wide && operand.ty != if is_float { Type::F64 } else { Type::I64 } {
            return None;
        }
        let mut fixed = |mut candidates: RegisterSet| {
            let first = candidates.find(|first| !taken.meets(units_from(*first, operand)))?;
            *taken |= units_from(first, operand);
            Some(Constraint::Fixed(first))
        };
        let even = RegisterSet(0x555);
        let place = match (named, allowed.bank?) {
            (Some(first), _) if is_float && is_wide && first % 2 == 1 => return None,
            (Some(first), _) => Constraint::Fixed(first),
            (_, Bank::Float) => Constraint::Register,
            (_, Bank::High) if is_wide => fixed(even & !LOW)?,
            (_, Bank::High) => fixed(RegisterSet::only(IP)).or_else(|| fixed(GENERAL & !LOW))?,
            (_, Bank::General) if is_wide && self.has_thumb2() => fixed(even)?,
            _ if is_wide => fixed(even & LOW)?,
            (_, Bank::Low) => Constraint::Subset(LOW_SUBSET),
            (_, Bank::General) => Constraint::Register,
        };
        Some(Plan::Register { place, is_float })
    }

    fn constant_operand(
        &self,
        arguments: &[Value],
        allowed: &constraints::Constraint<'_>,
    ) -> Option<AsmArgument> {
        let readings = match *arguments {
            [low, high] => [i64::from(self.word(low)?) | i64::from(self.word(high)?) << 32; 2],
            [only] => match fixed_address(self.function, only) {
                Some(Constant::Symbol(symbol, offset)) => {
                    return allowed.allows_symbols().then_some(AsmArgument::Symbol(symbol, offset));
                }
                // A narrow value has lost its sign on the way here, so either reading will do.
                _ => [(self.word(only)? as i32).into(), self.function.as_integer(only)?],
            },
            _ => return None,
        };
        readings.into_iter().find(|number| allowed.allows_number(*number as i32)).map(AsmArgument::Number)
    }
}
