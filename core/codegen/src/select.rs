//! The frame around a machine's instruction selection.
//!
//! Instructions are visited backwards, and one is selected only if it has an effect or a later one asked for
//! its [value](Selector::input). So a machine folds an operand into its user simply by not asking for it.
//! Constants get no instruction at all: they are made from a recipe wherever they are needed.

use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_ir::{Block, CallEffects, FrameArea, Function, Inst, Origin, Place, Signature, Type, Value};

use crate::callees::Destroyed;
use crate::mir::{BlockData, Clobbers, Edge, Home, Run, ValueData};
use crate::placement::{ENTRY_FREQUENCY, Placement};
use crate::{
    Code, Constraint, EdgeId, Frame, Instruction, InstructionKind, Machine, MachineBlock, MachineFunction,
    Operand, Options, Recipe, Refusal, RegisterSet, Role, VirtualRegister,
};

/// How many earlier constants a new one is compared with.
const MOST_COMPARED: usize = 64;

#[derive(Clone, Copy, Default)]
struct ValueFacts {
    register: PackedOption<VirtualRegister>,
    /// Changes at each block and after each instruction with an effect; 0 until the survey has passed it.
    epoch: u32,
    uses: u8,
    /// How many of those are as the address of a load or a store.
    address_uses: u8,
    /// Whether it must be selected: it has an effect, or its value was asked for.
    is_needed: bool,
}

#[derive(Clone, Copy, Default)]
struct BlockFacts {
    placed: PackedOption<MachineBlock>,
    /// The edge between it and the block being looked at.
    edge: PackedOption<EdgeId>,
}

/// What selection knows of a function before it starts.
#[derive(Default)]
pub(crate) struct Survey {
    values: Vec<ValueFacts>,
    blocks: SecondaryMap<Block, BlockFacts>,
    /// Whether anything may point into the frame.
    exposes_frame: bool,
    has_calls: bool,
    reads_return_address: bool,
    /// Each constant that is shared, with its recipe.
    dear_constants: Vec<(VirtualRegister, usize)>,
}

/// A machine's view of the function being selected. It builds one instruction at a time: operands and ops in
/// any order, then [`finish`](Self::finish).
pub struct Selector<'a, M: Machine> {
    /// The IR.
    pub function: &'a Function,
    /// Its unit.
    pub module: &'a embcc_ir::Module,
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
    (module, destroyed): (&embcc_ir::Module, &Destroyed),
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
    let frame = &mut code.function.frame;
    frame.has_frame_pointer |=
        (options.frame_pointer || !options.optimizes()) && !frame.is_naked || frame.is_dynamic;
    // Apple's tools follow the chain of frames.
    frame.has_frame_pointer |=
        survey.has_calls && options.addressing.format == embcc_asm::ObjectFormat::MachO && !frame.is_naked;
    if machine.pushes_arguments() {
        (frame.outgoing_bytes, frame.outgoing_align) = Default::default();
    }
    frame.has_frame_pointer |= !machine.has_stack_offsets()
        && (survey.exposes_frame
            || survey.reads_return_address
            || function.signature.stack_bytes > 0
            || function.signature.variadic.is_some())
        && !frame.is_naked;
    frame.has_frame_pointer |= frame.outgoing_align.bytes() > machine.stack_align();
    if frame.has_frame_pointer {
        frame.reserved = machine.registers().frame_pointer;
    }
    frame.reserved |= RegisterSet(module.reserved_registers);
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

impl Survey {
    /// What selection made of a value.
    pub(crate) fn register(&self, value: Value) -> Option<VirtualRegister> {
        self.values[value.index()].register.expand()
    }

    /// Counts uses, and notes what the function needs of its frame.
    fn take_stock(&mut self, function: &Function, placement: &Placement, frame: &mut Frame) {
        self.values.clear();
        self.values.resize(function.value_count(), ValueFacts::default());
        (self.exposes_frame, self.has_calls, self.reads_return_address) = Default::default();
        self.dear_constants.clear();
        let mut epoch = 0;
        for &block in &placement.order {
            epoch += 1;
            for value in function.insts(block) {
                for &operand in function.operands(value) {
                    let facts = &mut self.values[operand.index()];
                    facts.uses = facts.uses.saturating_add(1);
                    if facts.epoch == 0 {
                        self.note_early_use(function, operand, frame);
                    }
                }
                if let Inst::Load { address, .. } | Inst::Store { operands: [address, _], .. } =
                    *function.inst(value)
                {
                    let facts = &mut self.values[address.index()];
                    facts.address_uses = facts.address_uses.saturating_add(1);
                }
                let facts = &mut self.values[value.index()];
                facts.epoch = epoch;
                if function.has_side_effects(value) {
                    facts.is_needed = true;
                    epoch += 1;
                }
                self.note_frame_needs(function, value, frame);
            }
        }
    }

    /// A leaf is met for the first time, or a value ahead of its definition, which selection will reach first.
    fn note_early_use(&mut self, function: &Function, value: Value, frame: &mut Frame) {
        let facts = &mut self.values[value.index()];
        (facts.epoch, facts.is_needed) = (u32::MAX, true);
        if let Inst::SlotAddress(slot) = *function.inst(value) {
            frame.used_slots.insert(slot);
            self.exposes_frame = true;
        } else if let Inst::SymbolAddress(_) = function.inst(value) {
            frame.references.addresses.push(value);
        }
    }

    /// How many operands are `value`, up to 255.
    #[inline]
    pub(crate) fn use_count(&mut self, value: Value) -> &mut u8 {
        &mut self.values[value.index()].uses
    }

    #[inline]
    fn note_frame_needs(&mut self, function: &Function, value: Value, frame: &mut Frame) {
        match *function.inst(value) {
            Inst::Call { signature, effects, .. } => {
                let signature = &function.signatures[signature];
                self.has_calls = true;
                frame.references.calls.push(value);
                frame.returns_twice |= effects == CallEffects::ReturnsTwice;
                if signature.stack_bytes > 0 {
                    frame.outgoing_bytes = frame.outgoing_bytes.max(signature.stack_bytes);
                    let copies = signature.parameters.iter().filter_map(|parameter| parameter.copy);
                    frame.outgoing_align =
                        copies.fold(frame.outgoing_align, |all, (_, align)| all.max(align));
                }
                self.exposes_frame |= frame.returns_twice;
                return;
            }
            Inst::StackAllocate(..) | Inst::StackRestore(_) => frame.is_dynamic = true,
            Inst::ReturnAddress(0) => return self.reads_return_address = true,
            Inst::SaveContext(_) => (frame.returns_twice, frame.has_frame_pointer) = (true, true),
            Inst::FrameAddress(FrameArea::FramePointer(_)) | Inst::ReturnAddress(1..) => {
                frame.has_frame_pointer = true
            }
            Inst::FrameAddress(FrameArea::SavedArguments) => {
                frame.saves_arguments = function.signature.variadic
            }
            _ => return,
        }
        self.exposes_frame = true;
    }

    fn copy_graph(&mut self, function: &Function, placement: &Placement, out: &mut MachineFunction) {
        self.blocks.clear();
        for &block in &placement.order {
            let data = BlockData {
                frequency: placement.frequency(block),
                is_aligned: placement.opens_hot_loop(block),
                ..BlockData::default()
            };
            self.blocks[block].placed = out.blocks.push(data).into();
        }
        for (index, &block) in placement.order.iter().enumerate() {
            let (from, first) = (MachineBlock::new(index), out.edges.len());
            for exit in placement.exits(block) {
                let Some(to) = self.blocks[exit.to].placed.expand() else { continue };
                out.edges.push(Edge {
                    from,
                    to,
                    frequency: placement.exit_frequency(block, exit),
                    arguments: 0,
                });
                out.blocks[to].incoming.end += 1;
            }
            out.blocks[from].edges = Run::new(first, out.edges.len());
        }
        let mut total = 0;
        for incoming in out.blocks.values_mut().map(|block| &mut block.incoming) {
            (*incoming, total) = (Run { start: total, end: total }, total + incoming.end);
        }
        out.incoming.resize(out.edges.len(), EdgeId::new(0));
        for (id, edge) in &out.edges {
            let incoming = &mut out.blocks[edge.to].incoming;
            out.incoming[incoming.end as usize] = id;
            incoming.end += 1;
        }
        out.labels.extend(
            function.labels.iter().map(|&(symbol, block)| (self.blocks[block].placed.expand(), symbol)),
        );
        out.labels.sort_unstable();
    }
}

impl<'a, M: Machine> Selector<'a, M> {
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

    /// The virtual register that holds `value`, which will therefore be computed.
    #[inline]
    pub fn input(&mut self, value: Value) -> VirtualRegister {
        match self.survey.values[value.index()].register.expand() {
            Some(register) => register,
            None => self.first_input(value),
        }
    }

    fn first_input(&mut self, value: Value) -> VirtualRegister {
        let mut source = value;
        while let Some(operand) = self.machine.same_register(self.function, source) {
            source = operand;
        }
        let known = self.survey.values[source.index()].register.expand();
        let register = known.unwrap_or_else(|| match self.machine.recipe(self.function, source) {
            Some(recipe) => self.constant(self.function.ty(source), recipe),
            None => {
                self.survey.values[source.index()].is_needed = true;
                self.output(source)
            }
        });
        self.survey.values[source.index()].register = register.into();
        self.survey.values[value.index()].register = register.into();
        register
    }

    /// The virtual register that the instruction of `value` must define.
    #[inline]
    pub fn output(&mut self, value: Value) -> VirtualRegister {
        self.survey.values[value.index()].register.expand().unwrap_or_else(|| {
            let register = self.temporary(self.function.ty(value));
            self.survey.values[value.index()].register = register.into();
            register
        })
    }

    /// The virtual register of an earlier instruction that the one being built computes as well, so that it
    /// is not selected. Nothing between the two may use it.
    pub fn take_over(&mut self, value: Value) -> VirtualRegister {
        self.survey.values[value.index()].is_needed = false;
        self.output(value)
    }

    /// A new virtual register.
    #[inline]
    pub fn temporary(&mut self, ty: Type) -> VirtualRegister {
        let (class, hint) = (self.machine.class_of(ty), Operand::IN_MEMORY);
        self.code.function.values.push(ValueData { ty, class, hint, home: Home::Unneeded, is_shared: false })
    }

    /// The type of a virtual register.
    pub fn type_of(&self, register: VirtualRegister) -> Type {
        self.code.function.ty(register)
    }

    /// A virtual register that is made from `recipe` wherever it is needed.
    pub fn constant(&mut self, ty: Type, recipe: Recipe<M::Op>) -> VirtualRegister {
        if recipe.cost > 0 && self.options.for_size() {
            self.shared_constant(ty, recipe)
        } else {
            self.new_constant(ty, recipe)
        }
    }

    /// The same, but when optimizing, equal constants are one, so that a register may keep it.
    pub fn shared_constant(&mut self, ty: Type, recipe: Recipe<M::Op>) -> VirtualRegister {
        if self.options.optimizes() {
            let is_equal = |(known, index): &&(VirtualRegister, usize)| {
                self.code.recipes[*index] == recipe.op && self.type_of(*known) == ty
            };
            if let Some((known, _)) =
                self.survey.dear_constants.iter().rev().take(MOST_COMPARED).find(is_equal)
            {
                return *known;
            }
            self.survey.dear_constants.push((self.code.function.values.next_key(), self.code.recipes.len()));
        }
        self.new_constant(ty, recipe)
    }

    fn new_constant(&mut self, ty: Type, Recipe { op, is_storable, cost }: Recipe<M::Op>) -> VirtualRegister {
        let register = self.temporary(ty);
        self.code.function.values[register].home = Home::Recipe(self.code.recipes.len() as u32);
        self.code.recipes.push(op);
        self.code.function.recipe_traits.push(Recipe { op: (), is_storable, cost });
        register
    }

    /// Whether any instruction uses `value`.
    #[inline]
    fn is_used(&self, value: Value) -> bool {
        self.survey.values[value.index()].uses > 0
    }

    /// The instruction being selected.
    pub fn root(&self) -> Value {
        self.root
    }

    /// Whether only one instruction uses `value`, and only once.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.survey.values[value.index()].uses == 1
    }

    /// Whether `value` serves only as the address of loads and stores.
    #[inline]
    pub fn is_only_an_address(&self, value: Value) -> bool {
        let facts = &self.survey.values[value.index()];
        facts.uses == facts.address_uses
    }

    /// Whether `value` is in the block being selected, so that folding it adds no work to a loop.
    #[inline]
    pub fn is_local(&self, value: Value) -> bool {
        self.function.block_of(value) == self.function.block_of(self.root)
    }

    /// Whether the instruction being selected is expected to run more often than its function is called.
    pub fn runs_repeatedly(&self) -> bool {
        let placed =
            self.function.block_of(self.root).and_then(|block| self.survey.blocks[block].placed.expand());
        placed.is_some_and(|block| self.code.function.blocks[block].frequency > ENTRY_FREQUENCY)
    }

    /// Whether `value` is a plain load that only one instruction uses and that may happen as late as now.
    #[inline]
    pub fn can_fold_load(&self, value: Value) -> bool {
        let facts = &self.survey.values[value.index()];
        facts.uses == 1
            && facts.epoch == self.survey.values[self.root.index()].epoch
            && !facts.is_needed
            && matches!(self.function.inst(value), Inst::Load { .. })
    }

    /// If the return being selected only passes on the results of the call before it, and the frame is dead
    /// by then, takes over that call and gives it.
    pub fn take_tail_call(&mut self) -> Option<(Value, &'a Signature)> {
        let function = self.function;
        let returned = function.operands(self.root);
        let mut earlier =
            core::iter::successors(function.previous(self.root), |value| function.previous(*value));
        let call = earlier.find(|value| !matches!(function.inst(*value), Inst::ExtraResult(..)))?;
        let Inst::Call { signature, .. } = *function.inst(call) else { return None };
        let signature = &function.signatures[signature];
        let passes_on = signature.results.starts_with(&function.signature.results)
            && returned
                .iter()
                .enumerate()
                .all(|(index, value)| self.used_result(call, index) == Some(*value))
            && signature.results[returned.len()..].iter().all(|unused| unused.ty != Type::F80);
        let is_possible = passes_on
            && signature.stack_bytes == 0
            && signature.guard.is_empty()
            && !self.survey.exposes_frame
            && self.code.function.frame.is_ordinary();
        (is_possible
            && self.options.optimizes()
            && !self.options.frame_pointer
            && !self.options.no_tail_calls)
            .then(|| {
                self.survey.values[call.index()].is_needed = false;
                self.code.function.frame.references.tail_calls.push(call);
                self.code.function.frame.destroyed_by_tail_calls |= self.destroyed_by(call);
                (call, &**signature)
            })
    }

    /// Adds to the instruction being built those of a call's arguments or a return's values that go in registers.
    #[inline]
    pub fn read_in_registers(&mut self, places: &[embcc_ir::Parameter], values: &[Value]) {
        for (parameter, value) in places.iter().zip(values) {
            if let Place::Register(register) = parameter.place {
                let value = self.input(*value);
                self.operand(value, Role::Use, Constraint::Fixed(register));
            }
        }
    }

    /// Adds the results of a call that are used to the instruction being built.
    #[inline]
    pub fn receive_results(&mut self, call: Value, signature: &Signature) {
        for (index, result) in signature.results.iter().enumerate() {
            if let (Some(value), Place::Register(register)) = (self.used_result(call, index), result.place) {
                let value = self.output(value);
                self.operand(value, Role::Def, Constraint::Fixed(register));
            }
        }
        self.code.function.frame.makes_calls = true;
    }

    /// The result of this index of a call or an `asm`, if it is used.
    pub fn used_result(&self, value: Value, index: usize) -> Option<Value> {
        let function = self.function;
        let index_of = |result: Value| match *function.inst(result) {
            Inst::ExtraResult(_, index) => Some(index as usize),
            _ => (result == value).then_some(0),
        };
        let following = core::iter::successors(Some(value), |value| function.next(*value));
        let mut results = following.map_while(|result| Some((result, index_of(result)?)));
        results.find(|(result, own)| *own == index && self.is_used(*result)).map(|(result, _)| result)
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

    /// Says that the instruction being built makes this call, which destroys at most the units `all` and at
    /// least the units `always`.
    pub fn clobber_by_call(&mut self, call: Value, all: RegisterSet, always: RegisterSet) {
        self.clobber(RegisterSet::EMPTY, self.destroyed_by(call) & all | always);
    }

    fn destroyed_by(&self, call: Value) -> RegisterSet {
        match *self.function.inst(self.function.operands(call)[0]) {
            Inst::SymbolAddress(callee) => self.destroyed[callee],
            _ => None,
        }
        .unwrap_or(!RegisterSet::EMPTY)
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
