//! The walk that has a machine select a function's instructions, and the means to build each.
//!
//! Instructions are visited backwards, and one is selected only if it has an effect or a later one asked for
//! its [value](Selector::input). So a machine folds an operand into its user simply by not asking for it.
//! `survey` goes first; `values`, `calls` and `patterns` have more of the [`Selector`]'s methods.

mod calls;
mod dispatch;
mod patterns;
mod survey;
mod values;

use alloc::string::String;

use cranelift_entity::EntityRef;
use embcc_ir::{Block, Function, Inst, Module, Origin, Place, Value};

pub use self::calls::Callee;
pub use self::patterns::Anchor;
pub(crate) use self::survey::Survey;
use crate::callees::Destroyed;
use crate::mir::{Clobbers, Run};
use crate::placement::{ENTRY_FREQUENCY, Placement};
use crate::{
    Code, Constraint, EdgeId, Frame, Instruction, InstructionKind, Machine, MachineBlock, MachineFunction,
    Operand, Options, Refusal, RegisterSet, Role, VirtualRegister,
};

/// A machine's view of the function being selected. It builds one instruction at a time: operands and ops in
/// any order, then [`finish`](Self::finish).
pub struct Selector<'a, M: Machine> {
    /// The IR.
    pub function: &'a Function,
    /// Its unit.
    pub module: &'a Module,
    /// How to compile it.
    pub options: &'a Options,
    /// The machine.
    pub machine: &'a M,
    destroyed: &'a Destroyed,
    survey: &'a mut Survey,
    code: &'a mut Code<M::Op>,
    /// The IR instruction being selected.
    root: Value,
    first_op: usize,
    first_operand: usize,
    clobbers: u32,
    refusal: Option<Refusal>,
}

pub(crate) fn run<M: Machine>(
    machine: &M,
    options: &Options,
    (module, destroyed): (&Module, &Destroyed),
    function: &Function,
    placement: &Placement,
    survey: &mut Survey,
    code: &mut Code<M::Op>,
) -> Result<(), Refusal> {
    code.function.reset(function.symbol);
    code.ops.clear();
    code.recipes.clear();
    survey.take_stock(function, placement, &mut code.function.frame);
    survey.copy_graph(function, placement, &mut code.function);
    survey.plan_frame(machine, options, module, &function.signature, &mut code.function.frame);
    let root = Value::new(0);
    let (first_op, first_operand, clobbers, refusal) = Default::default();
    let mut selector = Selector {
        function,
        module,
        options,
        machine,
        destroyed,
        survey,
        code,
        root,
        first_op,
        first_operand,
        clobbers,
        refusal,
    };
    placement.order.iter().for_each(|block| selector.pass_phis(placement, *block));
    for (index, block) in placement.order.iter().enumerate().rev() {
        selector.select_block(placement, *block, MachineBlock::new(index));
    }
    let refusal = selector.refusal;
    let MachineFunction { instructions, blocks, .. } = &mut code.function;
    instructions.reverse();
    for Run { start, end } in blocks.values_mut().map(|block| &mut block.instructions) {
        (*start, *end) = (instructions.len() as u32 - *end, instructions.len() as u32 - *start);
    }
    refusal.map_or(Ok(()), Err)
}

impl<M: Machine> Selector<'_, M> {
    /// Turns a block's phis into its parameters and the arguments of its incoming edges.
    fn pass_phis(&mut self, placement: &Placement, block: Block) {
        let function = self.function;
        let count = function.phis(block).count();
        let Some(placed) = self.survey.blocks[block].placed.expand().filter(|_| count > 0) else { return };
        let out = &mut self.code.function;
        let first = out.passed.len();
        out.blocks[placed].parameters = Run::new(first, first + count);
        let incoming = out.blocks[placed].incoming;
        for (position, &edge) in out.incoming[incoming.indices()].iter().enumerate() {
            out.edges[edge].arguments = (first + (position + 1) * count) as u32;
            self.survey.blocks[placement.order[out.edges[edge].from.index()]].edge = edge.into();
        }
        out.passed.resize(first + (incoming.count() + 1) * count, VirtualRegister::new(0));
        for (position, phi) in function.phis(block).enumerate() {
            self.code.function.passed[first + position] = self.output(phi);
            for (from, value) in function.phi_inputs(phi) {
                let edge = self.survey.blocks[from].edge.map(|edge| self.code.function.edges[edge]);
                if let Some(edge) = edge.filter(|edge| edge.to == placed) {
                    self.code.function.passed[edge.arguments as usize + position] = self.input(value);
                }
            }
        }
    }

    /// Appends a block's instructions, last first.
    fn select_block(&mut self, placement: &Placement, block: Block, placed: MachineBlock) {
        let function = self.function;
        for (exit, edge) in placement.exits(block).iter().zip(self.code.function.outgoing(placed)) {
            self.survey.blocks[exit.to].edge = edge.into();
        }
        let start = self.code.function.instructions.len();
        let mut cursor = function.last(block);
        while let Some(value) = cursor {
            cursor = function.previous(value);
            self.root = value;
            if self.survey.values[value.index()].is_needed {
                let first = self.code.function.instructions.len();
                self.select_needed(value, placed);
                self.code.function.instructions[first..].reverse();
            }
        }
        if block == function.entry() {
            self.code.function.frame.position = self.origin().position;
            self.receive_register_parameters();
        }
        self.finish_as(InstructionKind::Marker);
        self.code.function.blocks[placed].instructions =
            Run::new(start, self.code.function.instructions.len());
    }

    #[inline]
    fn select_needed(&mut self, value: Value, placed: MachineBlock) {
        match *self.function.inst(value) {
            Inst::Phi { .. } => {}
            Inst::Parameter(index) if self.register_of_parameter(index).is_some() => {}
            Inst::ExtraResult(source, _) => self.survey.values[source.index()].is_needed = true,
            Inst::Jump(target) => self.finish_as(InstructionKind::Jump(self.edge_to(target))),
            Inst::Unreachable => self.finish_as(InstructionKind::Marker),
            // Needed because its use stands ahead of it: asking for it now passes the need on, if it has no code.
            Inst::Unary(..) | Inst::Binary(..) | Inst::FrameAddress(_) if !self.has_own_register(value) => {}
            inst @ (Inst::IndirectJump(..) | Inst::Asm(..) | Inst::AsmGoto(..)) => {
                let block = &mut self.code.function.blocks[placed];
                *(if matches!(inst, Inst::IndirectJump(..)) {
                    &mut block.is_dispatch
                } else {
                    &mut block.has_assembly
                }) = true;
                self.machine.select(self, value);
            }
            _ => self.machine.select(self, value),
        }
    }

    fn has_own_register(&mut self, value: Value) -> bool {
        let register = self.input(value);
        !self.code.function.is_constant(register)
            && self.machine.same_register(self.function, value).is_none()
    }

    fn register_of_parameter(&self, index: u32) -> Option<u8> {
        match self.function.signature.parameters[index as usize].place {
            Place::Register(register) => Some(register),
            Place::Stack(_) => None,
        }
    }

    /// Adds the parameters that arrive in registers to the instruction being built.
    fn receive_register_parameters(&mut self) {
        let function = self.function;
        for value in function.insts(function.entry()) {
            let Inst::Parameter(index) = *function.inst(value) else { break };
            if let (true, Some(register)) = (self.is_used(value), self.register_of_parameter(index)) {
                let value = self.output(value);
                self.operand(value, Role::Def, Constraint::Fixed(register));
            }
        }
        self.finish_as(InstructionKind::Marker);
    }

    /// The instruction being selected.
    pub fn root(&self) -> Value {
        self.root
    }

    /// Whether the instruction being selected is expected to run more often than its function is called.
    pub fn runs_repeatedly(&self) -> bool {
        let placed =
            self.function.block_of(self.root).and_then(|block| self.survey.blocks[block].placed.expand());
        placed.is_some_and(|block| self.code.function.blocks[block].frequency > ENTRY_FREQUENCY)
    }

    /// The edge from the block being selected to one of its successors.
    #[inline]
    pub fn edge_to(&self, target: Block) -> EdgeId {
        self.survey.blocks[target].edge.expect("a successor of the block being selected has an edge")
    }

    /// The index of a new entry of [`MachineFunction::tables`].
    pub fn new_table(&mut self, targets: &[Block]) -> u32 {
        let edges = targets.iter().map(|target| self.edge_to(*target)).collect();
        self.code.function.tables.push(edges);
        self.code.function.tables.len() as u32 - 1
    }

    /// The function's frame, which is not laid out yet.
    pub fn frame(&mut self) -> &mut Frame {
        &mut self.code.function.frame
    }

    /// Refuses the function because of the instruction being selected.
    #[cold]
    pub fn refuse(&mut self, message: impl Into<String>) {
        self.refusal = Some(Refusal { position: self.origin().position, message: message.into() });
    }

    /// Adds an operand to the instruction being built, and gives its index.
    #[inline]
    pub fn operand(&mut self, value: VirtualRegister, role: Role, constraint: Constraint) -> u8 {
        let out = &mut self.code.function;
        if let (Constraint::Fixed(register), false) = (constraint, role.is_def()) {
            out.values[value].hint = register;
        }
        out.operands.push(Operand::new(value, role, constraint));
        (out.operands.len() - 1 - self.first_operand) as u8
    }

    /// Adds an op to the instruction being built.
    #[inline]
    pub fn op(&mut self, op: M::Op) {
        self.code.ops.push(op);
    }

    /// Says which units the instruction being built destroys: `early` ones while its operands are still read.
    pub fn clobber(&mut self, early: RegisterSet, late: RegisterSet) {
        self.clobbers = self.code.function.clobbers.len() as u32;
        self.code.function.clobbers.push(Clobbers { early, late });
        self.code.function.frame.written |= early | late;
    }

    /// Completes the instruction being built.
    #[inline]
    pub fn finish(&mut self) {
        self.finish_as(InstructionKind::Ops);
    }

    /// The same, if it has an op or an operand.
    #[inline]
    pub fn finish_if_begun(&mut self) {
        if (self.first_op, self.first_operand) != (self.code.ops.len(), self.code.function.operands.len()) {
            self.finish();
        }
    }

    fn finish_as(&mut self, kind: InstructionKind) {
        let instruction = Instruction {
            kind,
            origin: match self.options.follows_notes(self.function) {
                true => crate::Site::numbered(self.origin().position, self.root.index()),
                false => self.origin().into(),
            },
            first_op: self.first_op as u32,
            first_operand: self.first_operand as u32,
            clobbers: core::mem::take(&mut self.clobbers),
            op_count: (self.code.ops.len() - self.first_op) as u16,
            operand_count: (self.code.function.operands.len() - self.first_operand) as u16,
        };
        self.code.function.instructions.push(instruction);
        (self.first_op, self.first_operand) = (self.code.ops.len(), self.code.function.operands.len());
    }

    #[inline]
    fn origin(&self) -> Origin {
        self.function.origin(self.root)
    }
}
