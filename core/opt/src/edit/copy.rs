//! Copies the body of one function into another: to inline it, or to leave its dead weight behind.
//!
//! All instructions are made first, still naming the source's values; a second sweep renames the operands,
//! and brings over just the leaves and slots that they use.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::HashMap;
use embcc_ir::{
    Block, BlockList, Content, Function, Holder, HolderData, Inst, JumpTableId, Note, Origin, Scope,
    ScopeData, SlotData, Source, SymbolId, Value, Variable, VariableData,
};

use crate::analysis::reset;

#[derive(Default)]
pub(crate) struct Copier {
    values: SecondaryMap<Value, Option<Value>>,
    blocks: SecondaryMap<Block, Option<Block>>,
    /// What the source's root scope and its first variable become.
    first_scope: usize,
    first_variable: usize,
    /// The copies of the source's blocks, in its order.
    pub(crate) new_blocks: Vec<Block>,
    /// The symbols that the next copy has in place of its source's labels.
    pub(crate) renamed_labels: HashMap<SymbolId, SymbolId>,
}

impl Copier {
    /// The same function in no more memory than it needs, with its values in layout order.
    pub(crate) fn compact(&mut self, source: &Function) -> Function {
        let mut target = Function::new(source.symbol, source.signature.clone(), source.pointer);
        let (mut inst_count, mut leaf_count) = (0, 0);
        reset(&mut self.values, source.value_count());
        for value in source.all_insts() {
            inst_count += 1;
            for &leaf in source.operands(value).iter().filter(|operand| source.block_of(**operand).is_none())
            {
                leaf_count += usize::from(self.values[leaf].replace(leaf).is_none());
            }
        }
        target.reserve(inst_count + leaf_count, leaf_count, source.order.len() - 1);
        let entry = target.entry();
        self.copy_body(source, &mut target, entry, Scope::ROOT, None);
        target.order.extend(&self.new_blocks[1..]);
        target.notes.shrink();
        target
    }

    /// Copies `source` so that it starts at the end of `entry`, inside `root`, the target's newest scope.
    /// With `arguments`, those stand for its parameters.
    pub(crate) fn copy_body(
        &mut self,
        source: &Function,
        target: &mut Function,
        entry: Block,
        root: Scope,
        arguments: Option<&[Value]>,
    ) {
        target.pointers =
            arguments.map_or(source.pointers, |_| target.pointers.with_inlined(source.pointers));
        (self.first_scope, self.first_variable) = (root.index(), target.variables.len());
        target.scopes.reserve(source.scopes.len() - 1);
        target.variables.reserve(source.variables.len());
        for scope in source.scopes.values().skip(1) {
            target.scopes.push(ScopeData { parent: self.scope(scope.parent), ..*scope });
        }
        for variable in source.variables.values() {
            target.variables.push(VariableData { origin: self.origin(variable.origin), ..*variable });
        }
        reset(&mut self.values, source.value_count());
        reset(&mut self.blocks, source.block_count());
        self.new_blocks.clear();
        for &block in &source.order {
            let copy = if block == source.entry() { entry } else { target.new_block() };
            self.blocks[block] = Some(copy);
            self.new_blocks.push(copy);
        }
        for &(label, block) in &source.labels {
            let block = self.blocks[block].unwrap_or_else(|| target.new_block());
            target.labels.push((self.symbol(label), block));
        }
        let first_copy = target.value_count();
        for (&block, &home) in source.order.iter().zip(&self.new_blocks) {
            for value in source.insts(block) {
                if let (Inst::Parameter(index), Some(arguments)) = (source.inst(value), arguments) {
                    self.values[value] = Some(arguments[*index as usize]);
                    continue;
                }
                let inst = self.inst(source, target, value);
                let copy = target.new_inst(inst, source.ty(value), self.origin(source.origin(value)));
                target.insert(copy, home, None);
                self.values[value] = Some(copy);
                if let Some(variable) = source.value_names[value].expand() {
                    target.value_names[copy] = self.variable(variable).into();
                }
            }
        }
        for copy in (first_copy..target.value_count()).map(Value::new) {
            for index in 0..target.operands(copy).len() {
                let operand = target.operands(copy)[index];
                let renamed = self.values[operand].unwrap_or_else(|| self.leaf(source, target, operand));
                target.operands_mut(copy)[index] = renamed;
            }
        }
        if !source.notes.is_empty() {
            self.copy_notes(source, target, arguments);
        }
        self.renamed_labels.clear();
    }

    /// Brings over no leaf and no slot, since those would be numbered.
    fn copy_notes(&self, source: &Function, target: &mut Function, arguments: Option<&[Value]>) {
        target.notes.reserve_for(&source.notes, target.value_count());
        let first_holder = target.notes.holders.len();
        let holder = |holder: Holder| Holder::new(first_holder + holder.index());
        for data in source.notes.holders.values() {
            // Inlined, an argument that was passed by reference is in memory that nothing need keep up to date.
            let is_by_reference =
                |id: &Variable| source.variables[*id].is_indirect && source.variables[*id].is_parameter;
            let variable = data.variable.expand().filter(|id| arguments.is_none() || !is_by_reference(id));
            target
                .notes
                .holders
                .push(HolderData { variable: variable.map(|id| self.variable(id)).into(), ..*data });
        }
        let rename = |content: Content| {
            let content = source.simplified(content, |value| self.values[value].is_some());
            let renamed = match content.source {
                Source::Value(value) => self.values[value].map_or(Source::Unknown, Source::Value),
                Source::Argument(index) if let Some(arguments) = arguments => {
                    Source::Value(arguments[index as usize])
                }
                Source::Holder(other) => Source::Holder(holder(other)),
                Source::Symbol(symbol) => Source::Symbol(self.symbol(symbol)),
                other => other,
            };
            Content { source: renamed, ..content }
        };
        for (&block, &home) in source.order.iter().zip(&self.new_blocks) {
            let mut copy = target.first(home);
            for value in source.insts(block) {
                let Some(place) = copy else { break };
                for note in source.notes.before(value) {
                    let note = match note {
                        Note::Statement(origin) => Note::Statement(self.origin(origin)),
                        Note::Binding(own, content) => Note::Binding(holder(own), rename(content)),
                    };
                    target.notes.add(place, note);
                }
                if self.values[value] == copy {
                    copy = target.next(place);
                }
            }
        }
    }

    /// After `source` was inlined: says that the slots among its `arguments` are its parameters of those types
    /// that live in memory.
    pub(crate) fn name_arguments(&self, source: &Function, target: &mut Function, arguments: &[Value]) {
        for value in source.insts(source.entry()).filter(|_| !source.variables.is_empty()) {
            let Inst::Parameter(index) = *source.inst(value) else { break };
            if let Some(own) = source.value_names[value].expand().filter(|id| !source.variables[*id].is_noted)
                && let Inst::SlotAddress(slot) = *target.inst(arguments[index as usize])
                && target.slots[slot].variable.is_none()
            {
                target.slots[slot].variable = Some(self.variable(own));
                target.variables[self.variable(own)].is_indirect = false;
            }
        }
    }

    fn symbol(&self, symbol: SymbolId) -> SymbolId {
        self.renamed_labels.get(&symbol).copied().unwrap_or(symbol)
    }

    fn scope(&self, scope: Scope) -> Scope {
        Scope::new(self.first_scope + scope.index())
    }

    fn variable(&self, variable: Variable) -> Variable {
        Variable::new(self.first_variable + variable.index())
    }

    fn origin(&self, origin: Origin) -> Origin {
        Origin { scope: self.scope(origin.scope), ..origin }
    }

    fn block(&self, block: Block) -> Block {
        self.blocks[block].expect("edges join blocks of the function")
    }

    fn leaf(&mut self, source: &Function, target: &mut Function, leaf: Value) -> Value {
        let ty = source.ty(leaf);
        let copy = match (*source.inst(leaf), source.as_bits(leaf)) {
            (_, Some(bits)) => target.constant(ty, bits),
            (Inst::SlotAddress(slot), _) => {
                let slot = source.slots[slot];
                let variable = slot.variable.map(|variable| self.variable(variable));
                let slot = target.slots.push(SlotData { scope: self.scope(slot.scope), variable, ..slot });
                target.leaf(Inst::SlotAddress(slot), ty)
            }
            (Inst::SymbolAddress(symbol), _) => target.leaf(Inst::SymbolAddress(self.symbol(symbol)), ty),
            (inst, _) => target.leaf(inst, ty),
        };
        *self.values[leaf].insert(copy)
    }

    fn table(&self, source: &Function, target: &mut Function, table: JumpTableId) -> JumpTableId {
        let mut table = source.jump_tables[table].clone();
        table.targets.iter_mut().for_each(|block| *block = self.block(*block));
        target.jump_tables.push(table)
    }

    /// An instruction with all that it refers to brought over, except its operands.
    #[inline]
    fn inst(&self, source: &Function, target: &mut Function, value: Value) -> Inst {
        let mut inst = *source.inst(value);
        match &mut inst {
            Inst::Phi { values, blocks } => {
                let sources = source.phi_inputs(value).map(|(from, _)| self.block(from));
                *blocks = BlockList::from_iter(sources, &mut target.block_pool);
                *values = target.value_list(source.operands(value));
            }
            Inst::Call { signature, operands, .. } => {
                *signature = target.signatures.push(source.signatures[*signature].clone());
                *operands = target.value_list(source.operands(value));
            }
            Inst::Asm(asm, operands) | Inst::AsmGoto(asm, operands, _) => {
                *asm = target.asms.push(source.asms[*asm].clone());
                *operands = target.value_list(source.operands(value));
            }
            Inst::Return(results) => *results = target.value_list(source.operands(value)),
            Inst::Jump(block) => *block = self.block(*block),
            Inst::Branch { targets, .. } => *targets = targets.map(|block| self.block(block)),
            _ => {}
        }
        if let Inst::Switch(_, table) | Inst::IndirectJump(_, table) | Inst::AsmGoto(_, _, table) = &mut inst
        {
            *table = self.table(source, target, *table);
        }
        inst
    }
}
