//! The state of lowering one function, with its entry, its exit and its blocks.
//!
//! A block that nothing has jumped to is never started, so dead code is mostly never built, and straight
//! code stays in one block.

use alloc::rc::Rc;
use alloc::vec::Vec;

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_base::{Context, Position};
use embcc_ir as ir;
use embcc_ir::{Align, Block, Builder, CallLayout, Frame, Function, Inst, Likelihood, Scope, Value};

use super::Shared;
use super::condition::Targets;
use super::layouts::{IN_MEMORY, scalar_type, value_align};
use crate::dialect::StackProtection;
use crate::tree::{Body, ExprId, LabelId, LocalId};
use crate::types::{Type, Types};
use crate::unit::{FunctionDefinition, GlobalFlags, Unit};

/// Tables and stacks that each function starts empty.
#[derive(Default)]
pub(super) struct Scratch {
    pub locals: SecondaryMap<LocalId, PackedOption<Value>>,
    pub labels: SecondaryMap<LabelId, PackedOption<Block>>,
    /// The blocks that something jumps to.
    pub targeted: EntitySet<Block>,
    /// The operators of a chain that wait for their first operand.
    pub operators: Vec<ExprId>,
    /// The right operands of `&&` and `||` that wait, each with the block that it starts.
    pub conditions: Vec<(ExprId, Block, Targets)>,
    pub arguments: Vec<Value>,
}

pub(super) struct Lowerer<'a, 'abi> {
    pub builder: Builder<'a>,
    pub shared: &'a mut Shared<'abi>,
    pub context: &'a mut Context,
    pub unit: &'a Unit,
    pub types: &'a Types,
    pub body: &'a Body,
    pub layout: Rc<CallLayout>,
    pub frame: Frame,
    pub break_target: Option<Block>,
    pub continue_target: Option<Block>,
    /// What `OldValue` and `Operand` stand for.
    pub update_inputs: [Value; 2],
    /// Whether a debugger must be told where statements start, since the code may be rearranged.
    pub notes_statements: bool,
    /// The address of the stack protector's word.
    pub canary: Option<Value>,
}

/// What an expression of type `void` gives.
#[inline]
pub(super) fn no_value() -> Value {
    Value::reserved_value()
}

/// Builds a function in `memory`.
pub(super) fn lower<'f>(
    shared: &mut Shared<'_>,
    memory: &'f mut Option<Function>,
    definition: FunctionDefinition,
    body: &Body,
    unit: &Unit,
    context: &mut Context,
) -> &'f mut Function {
    let (global, types) = (&unit.globals[definition.global], &unit.types);
    let symbol = shared.symbols.define(definition.global, ir::Definition::Function, unit, context);
    shared.symbols.current_function = symbol.into();
    shared.symbols.labels.clear();
    shared.scratch.locals.clear();
    shared.scratch.labels.clear();
    shared.scratch.targeted.clear();
    for object in &body.statics {
        shared.symbols.define_object(object.global, object.data.clone(), unit, context);
        if let Some(source_types) = &mut shared.source_types {
            source_types.owners.insert(shared.symbols.global(object.global, unit, &context.names), symbol);
        }
    }

    let parameter_types = body.parameters.iter().map(|local| body[*local].ty);
    let mut layout = shared.layouts.of_function(types, global.ty, parameter_types, true);
    if global.attributes.is_secure_entry {
        layout = super::secure::entry_layout(shared.layouts.abi, layout, global, context);
    }
    let pointer = shared.symbols.module.pointer;
    let function = memory.get_or_insert_with(|| Function::new(symbol, layout.signature.clone(), pointer));
    function.reset(symbol, layout.signature.clone());
    let mut builder = Builder::new(function, types.model.byte_order);
    builder.origin.position = global.position;
    let frame = builder.receive_parameters(&layout);
    let (break_target, continue_target, update_inputs) = (None, None, [no_value(); 2]);
    let notes_statements = shared.source_types.is_some()
        && (shared.optimizing || global.flags.contains(GlobalFlags::ALWAYS_INLINE));
    let mut lowerer = Lowerer {
        notes_statements,
        canary: None,
        builder,
        shared,
        context,
        unit,
        types,
        body,
        layout,
        frame,
        break_target,
        continue_target,
        update_inputs,
    };
    let is_naked = global.flags.contains(GlobalFlags::NAKED);
    if !is_naked {
        lowerer.store_parameters();
    }
    if lowerer.shared.dialect.stack_protection != StackProtection::None {
        lowerer.place_canary(global.flags);
    }
    lowerer.statement_without_scope(definition.body);
    if is_naked {
        lowerer.end_naked_body();
    }
    lowerer.finish(definition.end);
    function
}

impl Lowerer<'_, '_> {
    fn store_parameters(&mut self) {
        for (index, &id) in self.body.parameters.iter().enumerate() {
            let (local, value) = (&self.body[id], self.frame.parameters[index]);
            if self.types.is(local.ty, IN_MEMORY) && local.align <= value_align(self.types, local.ty).bytes()
            {
                self.shared.scratch.locals[id] = value.into();
                let is_indirect = !self.shared.optimizing
                    && matches!(self.layout.assignment.parameters[index], ir::Passing::Reference(_));
                let place = if is_indirect { self.keep_address(value) } else { value };
                self.name_for_debugger(id, place, is_indirect);
            } else {
                self.at(local.position);
                let (place, value) = (self.local_place(id), self.as_received(local.ty, value));
                self.initialize(&place, value);
            }
        }
    }

    /// A slot where a debugger finds the address of an argument that was passed by reference.
    fn keep_address(&mut self, address: Value) -> Value {
        let pointer = self.shared.symbols.module.pointer;
        let slot = self.builder.new_slot(pointer.bytes().into(), pointer.natural_align(), None);
        self.builder.store(slot, 0, address, ir::Access::plain(pointer.natural_align()));
        slot
    }

    /// Its own assembly returns, and finds the arguments where the caller left them.
    fn end_naked_body(&mut self) {
        let is_used = |id: &&_| self.shared.scratch.locals[**id].is_some();
        if let Some(&id) = self.body.parameters.iter().find(is_used) {
            self.context
                .diagnostics
                .error(self.body[id].position, "a naked function cannot use its parameters");
        }
        if self.builder.is_open() {
            self.builder.terminate(Inst::Unreachable);
        }
    }

    fn finish(mut self, end: Position) {
        self.at(end);
        self.start_statement(end);
        self.name_array_sizes();
        self.check_canary();
        if self.builder.is_open() {
            self.builder.return_value(&self.layout, &self.frame, None);
        }
        for id in self.body.labels.keys() {
            if let Some(symbol) = self.shared.symbols.labels[id].expand() {
                let block = self.label_block(id);
                self.builder.define_label(symbol, block);
            }
            // The label is inside a statement expression that is never evaluated.
            if let Some(block) = self.shared.scratch.labels[id].expand()
                && self.builder.function.first(block).is_none()
            {
                self.builder.start_block(block);
                self.builder.terminate(Inst::Unreachable);
            }
        }
        self.builder.finish();
    }

    /// Gives the coming instructions their position.
    #[inline]
    pub fn at(&mut self, position: Position) {
        self.builder.origin.position = position;
    }

    #[inline]
    pub fn scalar_type(&self, ty: Type) -> ir::Type {
        scalar_type(self.types, ty)
    }

    #[inline]
    pub fn pointer(&self) -> ir::Type {
        self.builder.function.pointer
    }

    /// Gives a local a slot in the current scope.
    pub fn declare(&mut self, id: LocalId) -> Value {
        let local = &self.body[id];
        let address =
            self.builder.new_slot(self.types.size_of(local.ty), Align::of(local.align.into()), None);
        self.shared.scratch.locals[id] = address.into();
        self.name_for_debugger(id, address, false);
        address
    }

    /// The address of a local. One that has no declaration lives as long as the function.
    #[inline]
    pub fn local_address(&mut self, id: LocalId) -> Value {
        self.shared.scratch.locals[id].expand().unwrap_or_else(|| {
            let scope = core::mem::replace(&mut self.builder.origin.scope, Scope::ROOT);
            let address = self.declare(id);
            self.builder.origin.scope = scope;
            address
        })
    }

    pub fn label_block(&mut self, id: LabelId) -> Block {
        self.shared.scratch.labels[id].expand().unwrap_or_else(|| {
            let block = self.builder.new_block();
            self.shared.scratch.labels[id] = block.into();
            block
        })
    }

    #[inline]
    pub fn jump(&mut self, target: Block) {
        if self.builder.is_open() {
            self.shared.scratch.targeted.insert(target);
            self.builder.jump(target);
        }
    }

    #[inline]
    pub fn branch(&mut self, condition: Value, if_not_zero: Block, if_zero: Block, likelihood: Likelihood) {
        match self.builder.function.as_bits(condition) {
            Some(bits) => self.jump(if bits == 0 { if_zero } else { if_not_zero }),
            None => {
                self.shared.scratch.targeted.insert(if_not_zero);
                self.shared.scratch.targeted.insert(if_zero);
                self.builder.terminate(Inst::Branch {
                    condition,
                    targets: [if_not_zero, if_zero],
                    likelihood,
                });
            }
        }
    }

    /// Goes on at a block that only earlier code can jump to; `false` if control cannot be here.
    #[inline]
    pub fn resume_at(&mut self, block: Block) -> bool {
        if self.shared.scratch.targeted.contains(block) {
            self.builder.start_block(block);
        }
        self.builder.is_open()
    }
}
