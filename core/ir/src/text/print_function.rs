//! Prints a function, even a faulty one. A constant shows its type only where the context does not give it.

use alloc::string::String;
use core::fmt::{self, Display, Write};

use cranelift_entity::SecondaryMap;

use super::keywords::Keyword;
use super::plain_parameter;
use super::print_module::{Detail, offset, position, quoted, shows_scopes, symbol, write_attributes};
use crate::{
    Access, AccessKind, Align, AsmId, Block, CallEffects, FrameArea, Function, Inst, Likelihood, Module,
    Origin, Parameter, Place, Scope, Signature, Slot, Type, Value, Variable,
};

/// What a line of a function's text shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The function's name and signature.
    Heading,
    /// A stack slot.
    Slot(Slot),
    /// The start of a block.
    Block(Block),
    /// An instruction.
    Instruction(Value),
    /// A scope, a variable, a label or the closing brace.
    Other,
}

/// The numbers by which text knows a function's values and blocks.
#[derive(Clone, Default)]
pub struct Numbering {
    /// Only those that have a result are shown.
    pub values: SecondaryMap<Value, Option<u32>>,
    /// Of the blocks in the layout.
    pub blocks: SecondaryMap<Block, Option<u32>>,
    /// A slot without a number goes by its id.
    pub slots: SecondaryMap<Slot, Option<u32>>,
}

impl Numbering {
    /// Counts from 0 in layout order.
    pub fn of(function: &Function) -> Self {
        let mut numbering = Self::default();
        let insts = function.all_insts();
        let is_named = |value: &Value| function.ty(*value) != Type::Void;
        insts.filter(is_named).zip(0..).for_each(|(value, number)| numbering.values[value] = Some(number));
        function.order.iter().zip(0..).for_each(|(block, number)| numbering.blocks[*block] = Some(number));
        numbering
    }
}

type Lines<'a> = &'a mut dyn FnMut(Subject, fmt::Arguments<'_>);

/// Gives `line` each line of a function's text, without its ending.
pub fn print_lines(
    module: &Module,
    function: &Function,
    detail: Detail,
    numbering: &Numbering,
    line: Lines<'_>,
) {
    let Numbering { values, blocks, slots } = numbering;
    Printer { module, function, detail, values, blocks, slots }.function(line);
}

/// The text of a function, with a comment beside one instruction.
pub(crate) fn print_with_remark(
    module: &Module,
    function: &Function,
    detail: Detail,
    remark: Option<(Value, &str)>,
) -> String {
    let mut text = String::new();
    print_lines(module, function, detail, &Numbering::of(function), &mut |subject, line| {
        _ = match remark {
            Some((marked, remark)) if subject == Subject::Instruction(marked) => {
                writeln!(text, "{line} ; {remark}")
            }
            _ => writeln!(text, "{line}"),
        }
    });
    text
}

struct Printer<'ir> {
    module: &'ir Module,
    function: &'ir Function,
    detail: Detail,
    values: &'ir SecondaryMap<Value, Option<u32>>,
    blocks: &'ir SecondaryMap<Block, Option<u32>>,
    slots: &'ir SecondaryMap<Slot, Option<u32>>,
}

/// The items, with commas between them.
fn list<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |out| {
        items
            .clone()
            .enumerate()
            .try_for_each(|(index, item)| write!(out, "{}{item}", if index > 0 { ", " } else { "" }))
    })
}

/// `item`, and where the parameter of this index travels.
fn placed(item: impl Display, index: usize, parameter: Parameter) -> impl Display {
    fmt::from_fn(move |out| {
        write!(out, "{item}")?;
        match parameter.place {
            place if place == plain_parameter(index, parameter.ty).place => {}
            Place::Register(register) => write!(out, " in r{register}")?,
            Place::Stack(offset) => write!(out, " in stack {offset}")?,
        }
        parameter.copy.map_or(Ok(()), |(size, align)| write!(out, " copy {size} align {}", align.bytes()))
    })
}

fn parameters(parameters: &[Parameter]) -> impl Display {
    list(
        parameters
            .iter()
            .enumerate()
            .map(|(index, parameter)| placed(parameter.ty.word(), index, *parameter)),
    )
}

/// What follows the parameters. The results are left out if they are just a plain `implied` one.
fn signature_tail(out: &mut dyn Write, signature: &Signature, implied: Type) -> fmt::Result {
    if !signature.results.is_empty() && signature.results != [plain_parameter(0, implied)] {
        write!(out, " -> {}", parameters(&signature.results))?;
    }
    if signature.stack_bytes > 0 {
        write!(out, " stack {}", signature.stack_bytes)?;
    }
    signature.variadic.map_or(Ok(()), |[integers, floats]| write!(out, " variadic {integers} {floats}"))?;
    signature.guard.iter_names().try_for_each(|(name, _)| write!(out, " {}", name.to_ascii_lowercase()))
}

fn access(access: Access, usual: Align) -> impl Display {
    fmt::from_fn(move |out| {
        if access.align != usual {
            write!(out, " align {}", access.align.bytes())?;
        }
        match access.kind {
            AccessKind::Plain => Ok(()),
            AccessKind::Program => write!(out, " program"),
            AccessKind::VolatileProgram => write!(out, " volatile_program"),
            AccessKind::Volatile => write!(out, " volatile"),
            AccessKind::Atomic(order) => write!(out, " atomic {}", order.word()),
        }
    })
}

impl Printer<'_> {
    fn function(&self, line: Lines<'_>) {
        let function = self.function;
        line(Subject::Heading, format_args!("{} {{", fmt::from_fn(|out| self.heading(out))));
        self.declarations(line);
        for &block in &function.order {
            line(Subject::Block(block), format_args!("{}:", self.block(block)));
            for value in function.insts(block) {
                let inst = fmt::from_fn(|out| {
                    if let Some(number) = self.values[value].filter(|_| function.ty(value) != Type::Void) {
                        write!(out, "%{number} = {} ", function.ty(value).word())?;
                    }
                    self.inst(out, value, block)
                });
                let (origin, name) =
                    (self.origin(function.origin(value)), self.name(function.value_names[value].expand()));
                line(Subject::Instruction(value), format_args!("    {inst}{origin}{name}"));
            }
        }
        line(Subject::Other, format_args!("}}"));
    }

    fn heading(&self, out: &mut dyn Write) -> fmt::Result {
        let Function { symbol: id, signature, .. } = self.function;
        write!(out, "function {}({})", symbol(self.module, *id), parameters(&signature.parameters))?;
        signature_tail(out, signature, Type::Void)?;
        write_attributes(out, self.module, *id, self.detail)
    }

    fn declarations(&self, line: Lines<'_>) {
        let Self { module, function, detail, .. } = *self;
        if shows_scopes(function, detail) {
            for (id, scope) in function.scopes.iter().skip(1) {
                let inlined = fmt::from_fn(|out| {
                    let Some(call) = scope.inlined else { return Ok(()) };
                    write!(out, " inlines {}{}", symbol(module, call.callee), position(call.position, detail))
                });
                line(Subject::Other, format_args!("    {id} = scope within {}{inlined}", scope.parent));
            }
        }
        for (id, variable) in function.variables.iter().filter(|_| detail == Detail::Origins) {
            let name = quoted(module.names.bytes(variable.name));
            line(Subject::Other, format_args!("    {id} = variable {name}{}", self.origin(variable.origin)));
        }
        for (id, slot) in &function.slots {
            let is_nested = slot.scope != Scope::ROOT;
            let scope =
                fmt::from_fn(|out| if is_nested { write!(out, " within {}", slot.scope) } else { Ok(()) });
            let (number, size, align, name) =
                (self.slot(id), slot.size, slot.align.bytes(), self.name(slot.variable));
            let canary = if slot.is_canary { " canary" } else { "" };
            line(
                Subject::Slot(id),
                format_args!("    ${number} = slot {size} align {align}{canary}{scope}{name}"),
            );
        }
        for &(label, block) in &function.labels {
            line(Subject::Other, format_args!("    {} = label {}", symbol(module, label), self.block(block)));
        }
    }

    fn origin(&self, origin: Origin) -> impl Display {
        fmt::from_fn(move |out| {
            write!(out, "{}", position(origin.position, self.detail))?;
            let is_shown = self.detail == Detail::Origins && origin.scope != Scope::ROOT;
            if is_shown { write!(out, " within {}", origin.scope) } else { Ok(()) }
        })
    }

    fn name(&self, variable: Option<Variable>) -> impl Display {
        let variable = variable.filter(|_| self.detail == Detail::Origins);
        fmt::from_fn(move |out| variable.map_or(Ok(()), |variable| write!(out, " holds {variable}")))
    }

    fn slot(&self, slot: Slot) -> u32 {
        self.slots[slot].unwrap_or(slot.as_u32())
    }

    fn block(&self, block: Block) -> impl Display {
        fmt::from_fn(move |out| match self.blocks[block] {
            Some(number) => write!(out, "b{number}"),
            None => write!(out, "gone"),
        })
    }

    fn blocks(&self, blocks: &[Block]) -> impl Display {
        list(blocks.iter().map(|block| self.block(*block)))
    }

    /// An operand in a place where a constant is taken to have type `implied`.
    fn operand(&self, value: Value, implied: Type) -> impl Display {
        fmt::from_fn(move |out| {
            let (inst, ty) = (*self.function.inst(value), self.function.ty(value));
            match (inst, self.values[value]) {
                (_, Some(number)) => return write!(out, "%{number}"),
                (Inst::SymbolAddress(id), _) => return write!(out, "{}", symbol(self.module, id)),
                (Inst::SlotAddress(slot), _) => return write!(out, "${}", self.slot(slot)),
                _ if !inst.is_leaf() => return write!(out, "%gone"),
                _ if ty != implied => write!(out, "{} ", ty.word())?,
                _ => {}
            }
            match (ty, self.function.as_bits(value)) {
                (_, None) => write!(out, "undefined"),
                (_, Some(bits)) if ty.is_integer() => write!(out, "{}", ty.sign_extend(bits)),
                (Type::F32, Some(bits)) if f32::from_bits(bits as u32).is_finite() => {
                    write!(out, "{:?}", f32::from_bits(bits as u32))
                }
                (Type::F64, Some(bits)) if f64::from_bits(bits as u64).is_finite() => {
                    write!(out, "{:?}", f64::from_bits(bits as u64))
                }
                (_, Some(bits)) => write!(out, "{bits:#x}"),
            }
        })
    }

    fn inst(&self, out: &mut dyn Write, value: Value, block: Block) -> fmt::Result {
        let function = self.function;
        let (ty, operands, targets) =
            (function.ty(value), function.operands(value), function.successors(block));
        let typed = |operand: Value| self.operand(operand, Type::Void);
        let address = |operand: Value| self.operand(operand, function.pointer);
        let same = |operand: Value| self.operand(operand, ty);
        match *function.inst(value) {
            Inst::Parameter(index) => write!(out, "parameter {index}"),
            Inst::Phi { .. } => {
                write!(out, "phi")?;
                function.phi_inputs(value).enumerate().try_for_each(|(index, (from, input))| {
                    write!(out, "{} {}: {}", if index > 0 { "," } else { "" }, self.block(from), same(input))
                })
            }
            Inst::ExtraResult(first, index) => write!(out, "result {index} of {}", typed(first)),
            Inst::Unary(op, operand) => write!(out, "{} {}", op.word(), same(operand)),
            Inst::Binary(op, [left, right]) => write!(out, "{} {}, {}", op.word(), same(left), same(right)),
            Inst::Compare(condition, [left, right]) => {
                write!(
                    out,
                    "{} {}, {}",
                    condition.word(),
                    typed(left),
                    self.operand(right, function.ty(left))
                )
            }
            Inst::Select([test, first, second]) => {
                write!(out, "select {}, {}, {}", typed(test), same(first), same(second))
            }
            Inst::ThreadLocalAddress(id) => write!(out, "thread_local_address {}", symbol(self.module, id)),
            Inst::FrameAddress(FrameArea::FramePointer(level)) => write!(out, "frame_pointer {level}"),
            Inst::FrameAddress(FrameArea::IncomingArguments) => write!(out, "incoming_arguments"),
            Inst::FrameAddress(FrameArea::OutgoingArguments) => write!(out, "outgoing_arguments"),
            Inst::FrameAddress(FrameArea::SavedArguments) => write!(out, "saved_arguments"),
            Inst::Load { address: base, offset: distance, access: how } => {
                write!(
                    out,
                    "load {}{}{}",
                    address(base),
                    offset(distance.into()),
                    access(how, ty.natural_align())
                )
            }
            Inst::Store { operands: [base, stored], offset: distance, access: how } => {
                let how = access(how, function.ty(stored).natural_align());
                write!(out, "store {}{}, {}{how}", address(base), offset(distance.into()), typed(stored))
            }
            Inst::MemoryCopy(how, [to, from, size]) => {
                write!(
                    out,
                    "copy {}, {}, {}{}",
                    address(to),
                    address(from),
                    address(size),
                    access(how, Align::BYTE)
                )
            }
            Inst::MemoryFill(how, [to, byte, size]) => {
                let byte = self.operand(byte, Type::I8);
                write!(out, "fill {}, {byte}, {}{}", address(to), address(size), access(how, Align::BYTE))
            }
            Inst::AtomicUpdate(op, order, [at, operand]) => {
                write!(out, "atomic {} {} {}, {}", op.word(), order.word(), address(at), same(operand))
            }
            Inst::AtomicCompareExchange(order, [at, expected, desired]) => {
                write!(
                    out,
                    "compare_exchange {} {}, {}, {}",
                    order.word(),
                    address(at),
                    same(expected),
                    same(desired)
                )
            }
            Inst::Fence(order) => write!(out, "fence {}", order.word()),
            Inst::StackAllocate(align, size) => {
                write!(out, "stack_allocate {} align {}", address(size), align.bytes())
            }
            Inst::StackSave => write!(out, "stack_save"),
            Inst::StackRestore(saved) => write!(out, "stack_restore {}", address(saved)),
            Inst::ReturnAddress(level) => write!(out, "return_address {level}"),
            Inst::SaveContext(buffer) => write!(out, "save_context {}", address(buffer)),
            Inst::ResumeContext(buffer) => write!(out, "resume_context {}", address(buffer)),
            Inst::Trap => write!(out, "trap"),
            Inst::Call { signature, effects, .. } => {
                let signature = &function.signatures[signature];
                let arguments = operands.iter().skip(1).zip(&signature.parameters).enumerate();
                let arguments = arguments
                    .map(|(index, (argument, parameter))| placed(typed(*argument), index, *parameter));
                write!(
                    out,
                    "call {}({})",
                    list(operands.iter().take(1).map(|callee| address(*callee))),
                    list(arguments)
                )?;
                signature_tail(out, signature, ty)?;
                if effects == CallEffects::Any { Ok(()) } else { write!(out, " {}", effects.word()) }
            }
            Inst::Asm(asm, _) => self.asm(out, asm, operands),
            Inst::AsmGoto(asm, ..) => {
                self.asm(out, asm, operands)?;
                write!(out, " goto ({})", self.blocks(targets))
            }
            Inst::Jump(target) => write!(out, "jump {}", self.block(target)),
            Inst::Branch { condition, targets, likelihood } => {
                write!(out, "branch {}, {}", typed(condition), self.blocks(&targets))?;
                if likelihood == Likelihood::Unknown { Ok(()) } else { write!(out, " {}", likelihood.word()) }
            }
            Inst::Switch(selector, table) => {
                let table = &function.jump_tables[table];
                write!(
                    out,
                    "switch {}, {}",
                    typed(selector),
                    self.blocks(&table.targets[..table.targets.len().min(1)])
                )?;
                table.cases.iter().zip(table.targets.iter().skip(1)).try_for_each(|(case, target)| {
                    write!(out, ", {}", case.low)?;
                    if case.high != case.low {
                        write!(out, " to {}", case.high)?;
                    }
                    write!(out, ": {}", self.block(*target))
                })
            }
            Inst::IndirectJump(to, _) => {
                write!(out, "indirect_jump {} ({})", address(to), self.blocks(targets))
            }
            Inst::Return(_) if operands.is_empty() => write!(out, "return"),
            Inst::Return(_) => {
                let implied = |index: usize| {
                    function.signature.results.get(index).map_or(Type::Void, |result| result.ty)
                };
                let results =
                    operands.iter().enumerate().map(|(index, result)| self.operand(*result, implied(index)));
                write!(out, "return {}", list(results))
            }
            Inst::Unreachable => write!(out, "unreachable"),
            misplaced => write!(out, "{misplaced:?}"),
        }
    }

    fn asm(&self, out: &mut dyn Write, asm: AsmId, arguments: &[Value]) -> fmt::Result {
        let asm = &self.function.asms[asm];
        let (basic, volatile) =
            (if asm.is_basic { " basic" } else { "" }, if asm.is_volatile { " volatile" } else { "" });
        write!(out, "asm{basic}{volatile} {} (", quoted(&asm.template))?;
        let mut arguments = arguments.iter();
        for (index, operand) in asm.operands.iter().enumerate() {
            let (comma, constraint) =
                (if index > 0 { ", " } else { "" }, quoted(operand.constraint.as_bytes()));
            write!(out, "{comma}{} {} {constraint}", operand.kind.word(), operand.ty.word())?;
            for (word, text) in [("name", &operand.name), ("register", &operand.register)] {
                text.as_ref().map_or(Ok(()), |text| write!(out, " {word} {}", quoted(text.as_bytes())))?;
            }
            if let Some(argument) = operand.kind.takes_argument().then(|| arguments.next()).flatten() {
                write!(out, " {}", self.operand(*argument, operand.ty))?;
            }
        }
        write!(out, ")")?;
        for (word, names) in [("clobbers", &asm.clobbers), ("labels", &asm.labels)] {
            if !names.is_empty() {
                write!(out, " {word} ({})", list(names.iter().map(|name| quoted(name.as_bytes()))))?;
            }
        }
        Ok(())
    }
}
