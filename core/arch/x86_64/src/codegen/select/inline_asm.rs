//! Turns the constraints of an `asm` statement into operands.
//!
//! x87 operands are pushed before the statement and popped after it. A value whose constraint asks for the
//! other kind of register is moved across in an instruction of its own.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_codegen::{Constraint, RegisterSet, Role, VirtualRegister, parse_template, referenced_operand};
use embcc_ir::{AsmOperand, AsmOperandKind, Block, InlineAsm, Type, Value};

use super::{Selection, address};
use crate::codegen::op::{Anchor, Argument, Asm, Op, size_of};
use crate::constraints::Constraint as Allowed;
use crate::isa::{Condition, Mnemonic, Register, Size};
use crate::registers::{FILE, GENERAL, RBP, RSP, SSE, ST0, ST1, XMM0};

/// As in GCC.
const MOST_OPERANDS: usize = 30;
const X87: RegisterSet = RegisterSet::of(&[ST0, ST1]);
const HARMLESS_CLOBBERS: [&str; 6] = ["cc", "memory", "flags", "fpsr", "fpcr", "dirflag"];

/// Where one operand of the statement goes.
#[derive(Clone, Copy)]
enum Plan {
    Constant(Argument),
    Memory(Value),
    /// With the type that it has in that kind of register.
    Register(Constraint, Type),
    /// The place of the output of this index.
    SameAs(usize),
    /// This deep in the x87 stack.
    X87(u8),
    Flag(Condition),
}

struct Planned<'asm> {
    declared: &'asm AsmOperand,
    plan: Plan,
    argument: Option<Value>,
    result: Option<VirtualRegister>,
}

/// The allocator's number for a register named as in a clobber list.
fn register_named(name: &str) -> Result<u8, String> {
    let register = Register::named(name.trim_start_matches('%').as_bytes());
    let number = register.and_then(|register| match (register.as_general(), register.as_xmm()) {
        (Some((number, _)), _) => Some(number),
        (_, Some(number)) => Some(XMM0 + number),
        _ => (register == Register::x87(register.number())).then(|| ST0 + register.number()),
    });
    number.ok_or_else(|| format!("unknown register name '{name}' in 'asm'"))
}

impl Selection<'_, '_> {
    pub(super) fn inline_asm(&mut self, value: Value, asm: &InlineAsm, targets: &[Block]) {
        let checked = parse_template(asm, true).and_then(|template| {
            let (operands, clobbers) = (self.plan_operands(value, asm)?, self.clobbers(asm)?);
            self.check_fixed_registers(&operands, clobbers)?;
            Ok((template, operands, clobbers))
        });
        let (template, operands, clobbers) = match checked {
            Ok(checked) => checked,
            Err(message) => return self.refuse(message),
        };
        let inputs: Vec<Option<VirtualRegister>> =
            operands.iter().map(|operand| self.register_input(operand, &operands)).collect();
        let x87_depth = |operand: &Planned<'_>| match operand.shared_plan(&operands) {
            Plan::X87(depth) => Some(depth),
            _ => None,
        };
        let mut pushed: Vec<&Planned<'_>> =
            operands.iter().filter(|operand| operand.argument.and(x87_depth(operand)).is_some()).collect();
        pushed.sort_by_key(|operand| x87_depth(operand));
        pushed
            .iter()
            .rev()
            .filter_map(|operand| operand.argument)
            .for_each(|argument| self.push_x87(argument));

        let (mut arguments, mut crossings) = (Vec::new(), Vec::new());
        for (index, (operand, input)) in operands.iter().zip(inputs).enumerate() {
            let is_tied =
                operands.iter().any(|other| matches!(other.plan, Plan::SameAs(output) if output == index));
            let argument = self.add_operand(operand, input, is_tied, &operands, &arguments, &mut crossings);
            arguments.push((argument, size_of(operand.declared.ty)));
        }
        let labels = targets.iter().skip(1).map(|target| self.edge_to(*target)).collect();
        let flags: Vec<_> = operands
            .iter()
            .zip(&arguments)
            .map(|(operand, (argument, _))| (operand.plan, *argument))
            .collect();
        self.op(Op::Asm(Box::new(Asm { template, arguments, labels })));
        for (plan, argument) in flags {
            if let (Plan::Flag(condition), Argument::Operand(index, _)) = (plan, argument) {
                self.op(Op::Set(condition, index));
                self.binary(
                    Mnemonic::Movzx8,
                    Size::Dword,
                    Argument::Operand(index, Size::Dword),
                    Argument::Operand(index, Size::Byte),
                );
            }
        }
        for depth in 0..2 {
            let results = operands
                .iter()
                .filter(|operand| x87_depth(operand) == Some(depth))
                .filter_map(|operand| operand.result);
            results.for_each(|result| self.pop_x87_into(result));
        }
        // The statement itself pops an input that is also an output, or whose register it clobbers.
        for operand in pushed {
            if matches!(operand.plan, Plan::X87(depth) if operand.result.is_none() && !clobbers.contains(ST0 + depth))
            {
                self.discard_x87();
            }
        }
        targets.first().map(|next| Op::Jump(self.edge_to(*next))).into_iter().for_each(|jump| self.op(jump));
        self.clobber(clobbers & (GENERAL | SSE), RegisterSet::EMPTY);
        self.finish();
        for (result, crossed, size) in crossings {
            self.reinterpret(result, crossed, size);
            self.finish();
        }
    }

    fn plan_operands<'asm>(
        &mut self,
        value: Value,
        asm: &'asm InlineAsm,
    ) -> Result<Vec<Planned<'asm>>, String> {
        if asm.operands.len() > MOST_OPERANDS {
            return Err(format!("an 'asm' has at most {MOST_OPERANDS} operands"));
        }
        let mut arguments = self.function.operands(value).iter().copied();
        let mut planned: Vec<Planned<'asm>> = Vec::new();
        for declared in &asm.operands {
            let argument = declared.kind.takes_argument().then(|| arguments.next()).flatten();
            let index = planned.iter().filter(|earlier| earlier.result.is_some()).count();
            let result = declared.kind.gives_result().then(|| match self.used_result(value, index) {
                Some(result) => self.output(result),
                None => self.temporary(declared.ty),
            });
            let impossible = || {
                format!(
                    "operand {} of this 'asm' cannot meet the constraint '{}'",
                    planned.len(),
                    declared.constraint
                )
            };
            let plan = self.plan(asm, declared, argument, &planned)?.ok_or_else(impossible)?;
            planned.push(Planned { declared, plan, argument, result });
        }
        Ok(planned)
    }

    fn plan(
        &self,
        asm: &InlineAsm,
        operand: &AsmOperand,
        argument: Option<Value>,
        earlier: &[Planned<'_>],
    ) -> Result<Option<Plan>, String> {
        let Some(allowed) = Allowed::parse(&operand.constraint) else { return Ok(None) };
        if matches!(operand.kind, AsmOperandKind::MemoryInput | AsmOperandKind::MemoryOutput) {
            return Ok(argument.map(Plan::Memory));
        } else if allowed.flag {
            let name = operand.constraint.split_once("@cc").map_or("", |(_, name)| name);
            return Ok(Condition::named(name.as_bytes())
                .filter(|_| operand.ty.is_integer() && argument.is_none())
                .map(Plan::Flag));
        } else if allowed.matches {
            let (output, _) = referenced_operand(
                asm,
                operand.constraint.trim_start_matches(|c| c != '[' && !char::is_ascii_digit(&c)).as_bytes(),
            )?;
            let is_alike = |output: &Planned<'_>| match output.plan {
                Plan::X87(_) => operand.ty == Type::F80,
                Plan::Register(_, ty) => {
                    output.argument.is_none() && in_registers_like(operand.ty, ty).is_some()
                }
                _ => false,
            };
            return Ok(earlier
                .get(output)
                .filter(|output| output.result.is_some() && is_alike(output))
                .map(|_| Plan::SameAs(output)));
        }
        let constant = argument
            .filter(|_| operand.kind == AsmOperandKind::Input)
            .and_then(|argument| self.constant_operand(argument, &allowed));
        if constant.is_some() && operand.register.is_none() {
            return Ok(constant.map(Plan::Constant));
        }
        let registers = operand
            .register
            .as_deref()
            .map(register_named)
            .transpose()?
            .map_or(allowed.registers, RegisterSet::only);
        if operand.ty == Type::F80 {
            let is_taken = |depth: u8| {
                argument.is_some()
                    && earlier.iter().any(|other| {
                        other.argument.is_some()
                            && matches!(other.shared_plan(earlier), Plan::X87(taken) if taken == depth)
                    })
            };
            return Ok((registers & X87)
                .map(|register| register - ST0)
                .find(|depth| !is_taken(*depth))
                .map(Plan::X87));
        }
        let prefers_sse = registers.meets(SSE) && (operand.ty.is_float() || !registers.meets(GENERAL));
        let (class, like) =
            if prefers_sse { (SSE, Type::F64) } else { (GENERAL | RegisterSet::only(RSP), Type::I64) };
        let constraint = match FILE.subsets.iter().position(|subset| *subset == registers & class) {
            Some(subset) => Some(Constraint::Subset(subset as u8)),
            None if (registers & class).count() > 8 => Some(Constraint::Register),
            None => (registers & class).next().map(Constraint::Fixed),
        };
        Ok(constraint
            .zip(in_registers_like(operand.ty, like))
            .map(|(constraint, ty)| Plan::Register(constraint, ty)))
    }

    fn constant_operand(&self, argument: Value, allowed: &Allowed) -> Option<Argument> {
        if let Some((Anchor::Symbol(symbol), offset)) = address::fixed(self.function, argument) {
            return allowed.symbols.then_some(Argument::Symbol(symbol, offset));
        }
        // The value has lost its sign on the way here, so either reading will do.
        let readings = [self.function.as_integer(argument)?, self.function.as_bits(argument)? as i64];
        readings
            .into_iter()
            .find(|number| allowed.integers.as_ref().is_some_and(|range| range.contains(number)))
            .map(Argument::Number)
    }

    fn clobbers(&self, asm: &InlineAsm) -> Result<RegisterSet, String> {
        let is_register = |name: &&String| {
            !HARMLESS_CLOBBERS.contains(&name.as_str()) && !name.trim_start_matches('%').starts_with("mm")
        };
        asm.clobbers
            .iter()
            .filter(is_register)
            .try_fold(RegisterSet::EMPTY, |all, name| Ok(all | RegisterSet::only(register_named(name)?)))
    }

    fn check_fixed_registers(
        &mut self,
        operands: &[Planned<'_>],
        clobbers: RegisterSet,
    ) -> Result<(), String> {
        let frame_pointer = RegisterSet(u64::from(self.frame().has_frame_pointer) << RBP);
        if clobbers.meets(frame_pointer) {
            return Err("this 'asm' cannot clobber 'rbp', which is the function's frame pointer".into());
        }
        let [mut read, mut written] = [clobbers | frame_pointer | RegisterSet::only(RSP); 2];
        for operand in operands {
            let Plan::Register(Constraint::Fixed(register), _) = operand.shared_plan(operands) else {
                continue;
            };
            let is_tied = matches!(operand.plan, Plan::SameAs(_));
            if operand.argument.is_some() && read.contains(register)
                || operand.result.is_some() && !is_tied && written.contains(register)
            {
                let name = if register < XMM0 {
                    Register::general(register, Size::Qword)
                } else {
                    Register::xmm(register - XMM0)
                }
                .name();
                return Err(format!("an operand of this 'asm' needs '{name}', which is already taken"));
            }
            read |= RegisterSet(u64::from(operand.argument.is_some()) << register);
            written |= RegisterSet(u64::from(operand.result.is_some()) << register);
        }
        Ok(())
    }

    /// The register that an operand is read from, moved to the right kind if need be.
    fn register_input(&mut self, operand: &Planned<'_>, all: &[Planned<'_>]) -> Option<VirtualRegister> {
        let (Plan::Register(_, like), Some(argument)) = (operand.shared_plan(all), operand.argument) else {
            return None;
        };
        let (input, ty) = (self.input(argument), in_registers_like(self.ty(argument), like)?);
        if ty == self.ty(argument) {
            return Some(input);
        }
        let crossed = self.temporary(ty);
        self.reinterpret(crossed, input, size_of(ty));
        self.finish();
        Some(crossed)
    }

    fn add_operand(
        &mut self,
        operand: &Planned<'_>,
        input: Option<VirtualRegister>,
        is_tied: bool,
        all: &[Planned<'_>],
        earlier: &[(Argument, Size)],
        crossings: &mut Vec<(VirtualRegister, VirtualRegister, Size)>,
    ) -> Argument {
        let (constraint, ty) = match operand.shared_plan(all) {
            Plan::Constant(constant) => return constant,
            Plan::Memory(address) => return Argument::Memory(self.address(address, 0)),
            Plan::X87(depth) => return Argument::Register(Register::x87(depth)),
            Plan::Register(constraint, ty) => (constraint, ty),
            Plan::Flag(_) | Plan::SameAs(_) => (Constraint::Register, operand.declared.ty),
        };
        let is_early = is_tied || input.is_some() || operand.declared.constraint.contains('&');
        let output = match (operand.result, operand.plan) {
            (Some(result), _) => {
                let register = if ty == operand.declared.ty { result } else { self.temporary(ty) };
                crossings.extend((register != result).then_some((result, register, size_of(ty))));
                Some(self.operand(register, if is_early { Role::EarlyDef } else { Role::Def }, constraint))
            }
            (_, Plan::SameAs(output)) => match earlier[output].0 {
                Argument::Operand(index, _) => Some(index),
                _ => None,
            },
            _ => None,
        };
        let read_from = output.filter(|_| !constraint.is_met_by_move()).map_or(constraint, Constraint::Tied);
        let input = input.map(|input| self.operand(input, Role::Use, read_from));
        let size = size_of(if ty.is_integer() && operand.declared.ty.is_integer() {
            operand.declared.ty
        } else {
            ty
        });
        output.or(input).map_or(Argument::None, |index| Argument::Operand(index, size))
    }
}

impl Planned<'_> {
    /// Its own plan, or that of the output whose place it shares.
    fn shared_plan(&self, all: &[Self]) -> Plan {
        if let Plan::SameAs(output) = self.plan { all[output].plan } else { self.plan }
    }
}

/// The type with the bits of `ty` that lives in the same kind of register as `like`.
fn in_registers_like(ty: Type, like: Type) -> Option<Type> {
    match (ty, like.is_float()) {
        (Type::F80, _) => None,
        _ if ty.is_float() == like.is_float() => Some(ty),
        (Type::I32, _) => Some(Type::F32),
        (Type::I64, _) => Some(Type::F64),
        (Type::F32, _) => Some(Type::I32),
        (Type::F64, _) => Some(Type::I64),
        _ => None,
    }
}
