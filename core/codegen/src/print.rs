//! Machine IR as text, for people. It is never read back.
//!
//! Shared code cannot read a machine's ops, so each is shown as the machine declares it. The operands follow in the
//! order in which the ops count them: `%5` is a virtual register, and `r3` a register by the machine's numbering.

use alloc::vec::Vec;
use core::fmt::{self, Debug, Display};

use embcc_ir::Origin;
use embcc_ir::observer::LineSink;

use crate::{
    Code, Constraint, EdgeId, Instruction, InstructionKind, Location, MachineBlock, Move, Operand, Role,
    VirtualRegister,
};

/// Gives `line` each line of a function's blocks.
pub(crate) fn print<Op: Debug>(code: &Code<Op>, line: LineSink<'_>) {
    let function = &code.function;
    let is_allocated = !function.order.is_empty();
    let printer = Printer { code, is_allocated };
    let order: Vec<MachineBlock> =
        if is_allocated { function.order.clone() } else { function.blocks.keys().collect() };
    for block in order {
        let data = &function.blocks[block];
        let parameters = if is_allocated { &[] } else { function.parameters(block) };
        let parameters = printer.values(parameters.iter().copied());
        let opening = if function.frame.opening == Some(block) { ", builds the frame" } else { "" };
        line(Origin::default(), format_args!("{block}{parameters}: ; frequency {}{opening}", data.frequency));
        let instructions = &function.instructions[data.instructions.indices()];
        for instruction in instructions {
            line(
                instruction.origin.origin(),
                format_args!("    {}", fmt::from_fn(|out| printer.instruction(out, instruction))),
            );
        }
        if !matches!(instructions.last(), Some(Instruction { kind: InstructionKind::Jump(_), .. })) {
            for edge in function.outgoing(block) {
                line(Origin::default(), format_args!("    {edge} -> {}", printer.target(edge)));
            }
        }
    }
}

struct Printer<'a, Op> {
    code: &'a Code<Op>,
    is_allocated: bool,
}

impl<Op: Debug> Printer<'_, Op> {
    fn instruction(&self, out: &mut fmt::Formatter<'_>, instruction: &Instruction) -> fmt::Result {
        let function = &self.code.function;
        match instruction.kind {
            InstructionKind::Jump(edge) => return write!(out, "jump {}", self.target(edge)),
            InstructionKind::Move(index) => {
                let Move { from, to, value } = function.moves[index as usize];
                return write!(
                    out,
                    "move %{} to {} from {}",
                    value.as_u32(),
                    self.location(to),
                    self.location(from)
                );
            }
            InstructionKind::Marker => write!(out, "marker")?,
            InstructionKind::Ops => {
                for (index, op) in self.code.ops[instruction.ops()].iter().enumerate() {
                    write!(out, "{}{op:?}", if index > 0 { " then " } else { "" })?;
                }
            }
        }
        for (index, operand) in function.operands[instruction.operands()].iter().enumerate() {
            write!(out, "{}", if index > 0 { ", " } else { " with " })?;
            self.operand(out, operand)?;
        }
        Ok(())
    }

    fn operand(&self, out: &mut fmt::Formatter<'_>, operand: &Operand) -> fmt::Result {
        let (function, value) = (&self.code.function, operand.value);
        let role = match operand.role {
            Role::Use | Role::ReusableUse => "use",
            Role::Def => "def",
            Role::EarlyDef => "early def",
        };
        write!(out, "{role} %{}", value.as_u32())?;
        match (operand.register(), operand.constraint) {
            (Some(register), _) | (_, Constraint::Fixed(register)) => write!(out, " in r{register}")?,
            (_, Constraint::Tied(result)) => write!(out, " tied to {result}")?,
            _ if self.is_allocated => write!(out, " in memory")?,
            _ => {}
        }
        if function.is_constant(value) {
            write!(out, " = {}", self.location(function.home(value)))
        } else {
            Ok(())
        }
    }

    fn location(&self, location: Location) -> impl Display {
        fmt::from_fn(move |out| match location {
            Location::Register(register) => write!(out, "r{register}"),
            Location::Memory(slot) => write!(out, "{slot}"),
            Location::Constant(recipe) => write!(out, "{:?}", self.code.recipes[recipe as usize]),
        })
    }

    /// Where an edge leads, and until allocation what it brings there.
    fn target(&self, edge: EdgeId) -> impl Display {
        let function = &self.code.function;
        let bindings = (!self.is_allocated).then(|| function.bindings(edge)).into_iter().flatten();
        let arguments = self.values(bindings.map(|(_, argument)| argument));
        fmt::from_fn(move |out| write!(out, "{}{arguments}", function.edges[edge].to))
    }

    /// A list in parentheses, unless it is empty.
    fn values(&self, values: impl Iterator<Item = VirtualRegister>) -> impl Display {
        let (function, values) = (&self.code.function, Vec::from_iter(values));
        fmt::from_fn(move |out| {
            for (index, &value) in values.iter().enumerate() {
                write!(out, "{}%{}", if index > 0 { ", " } else { "(" }, value.as_u32())?;
                if function.is_constant(value) {
                    write!(out, " = {}", self.location(function.home(value)))?;
                }
            }
            if values.is_empty() { Ok(()) } else { write!(out, ")") }
        })
    }
}
