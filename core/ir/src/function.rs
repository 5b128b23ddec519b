//! A function: its instructions, the blocks that order them, and its stack slots and scopes.
//!
//! Instructions sit in one vector and are chained into blocks, so that any can be inserted, moved or
//! removed in constant time. There are no use lists: a pass [replaces](Function::replace) a value by
//! leaving an alias behind, and one sweep then mends every operand.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{iter, slice};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, ListPool, PrimaryMap, SecondaryMap};
use embcc_base::{HashMap, Name, Position, define_id};
use serde::{Deserialize, Serialize};

use crate::{
    Align, BlockList, CallEffects, InlineAsm, Inst, Signature, SourceType, SymbolId, Type, ValueList,
};

define_id! {
    /// An instruction, and the value that it defines.
    #[derive(Serialize, Deserialize)]
    pub struct Value, "v"
}
define_id! {
    /// A basic block.
    #[derive(Serialize, Deserialize)]
    pub struct Block, "b"
}
define_id! {
    /// A stack slot.
    #[derive(Serialize, Deserialize)]
    pub struct Slot, "s"
}
define_id! {
    /// A lexical block, or the body of an inlined call.
    #[derive(Serialize, Deserialize)]
    pub struct Scope, "scope"
}
define_id! {
    /// A variable of the source program.
    #[derive(Serialize, Deserialize)]
    pub struct Variable, "variable"
}
define_id! {
    /// An entry of [`Function::signatures`].
    #[derive(Serialize, Deserialize)]
    pub struct SignatureId, "signature"
}
define_id! {
    /// An entry of [`Function::asms`].
    #[derive(Serialize, Deserialize)]
    pub struct AsmId, "asm"
}
define_id! {
    /// An entry of [`Function::jump_tables`]. Each belongs to one instruction.
    #[derive(Serialize, Deserialize)]
    pub struct JumpTableId, "table"
}
define_id! {
    /// A constant of more than 64 bits.
    #[derive(Serialize, Deserialize)]
    pub struct WideId, "wide"
}

impl Scope {
    /// The function's outermost scope.
    pub const ROOT: Self = Self(0);
}

/// Where an instruction came from. The position never influences the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Its place in the source.
    pub position: Position,
    /// Its innermost scope, whose ancestors give the inlining chain.
    pub scope: Scope,
}

impl Default for Origin {
    fn default() -> Self {
        Self { position: Position::NONE, scope: Scope::ROOT }
    }
}

/// A node in the tree of scopes. A parent's id is below its children's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ScopeData {
    /// The scope around it; the root is its own parent.
    pub parent: Scope,
    /// Set for the outermost scope of an inlined function.
    pub inlined: Option<InlinedCall>,
}

/// A call that was inlined.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct InlinedCall {
    /// The function that was called.
    pub callee: SymbolId,
    /// Where it was called.
    pub position: Position,
}

/// A variable's name, for people. It never influences the code.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct VariableData {
    /// In the module's interner.
    pub name: Name,
    /// Where it is declared.
    pub origin: Origin,
    /// Its type, if the module describes it.
    pub ty: Option<SourceType>,
    /// Whether it is a parameter of its function.
    pub is_parameter: bool,
    /// Whether its slot holds its address rather than itself.
    pub is_indirect: bool,
    /// Whether only [notes](crate::Note) say where it is.
    pub is_noted: bool,
    /// Set if it is not the program's own, but holds the size in bytes of this array of variable length.
    pub measures: Option<SourceType>,
}

/// Memory in the frame.
///
/// Slots share their bytes unless one's scope contains the other's. So a pass must neither move an access
/// out of the slot's scope, nor rely on what the slot held before its scope was last entered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SlotData {
    /// In bytes.
    pub size: u64,
    /// Its alignment.
    pub align: Align,
    /// While it lives.
    pub scope: Scope,
    /// The variable that it holds.
    pub variable: Option<Variable>,
    /// Whether it must lie above the others, where an overrun of any of them reaches it.
    pub is_canary: bool,
}

/// The values from `low` to `high`, both sign-extended and both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The first value.
    pub low: i64,
    /// The last value.
    pub high: i64,
}

/// The targets of a terminator that has any number of them. A block may stand in it more than once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JumpTable {
    /// For a switch: the default, then one for each case.
    pub targets: Vec<Block>,
    /// For a switch: disjoint and ascending.
    pub cases: Vec<Case>,
}

impl JumpTable {
    /// Where a switch goes for a sign-extended value.
    pub fn target_for(&self, value: i64) -> Block {
        let index = self.cases.partition_point(|case| case.high < value);
        self.targets[if self.cases.get(index).is_some_and(|case| case.low <= value) { index + 1 } else { 0 }]
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Node {
    inst: Inst,
    ty: Type,
    block: PackedOption<Block>,
    previous: PackedOption<Value>,
    next: PackedOption<Value>,
    origin: Origin,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct BlockEnds {
    first: PackedOption<Value>,
    last: PackedOption<Value>,
}

/// The body of one function.
#[derive(Clone, Serialize, Deserialize)]
pub struct Function {
    /// The symbol that it defines.
    pub symbol: SymbolId,
    /// How it is called.
    pub signature: Arc<Signature>,
    /// The type of addresses.
    pub pointer: Type,
    /// Its blocks in source order. The first is the entry, which has no predecessor.
    pub order: Vec<Block>,
    /// Its stack slots. One whose address is never used takes no room.
    pub slots: PrimaryMap<Slot, SlotData>,
    /// Its scopes.
    pub scopes: PrimaryMap<Scope, ScopeData>,
    /// Its named variables, if the front end was asked for them.
    pub variables: PrimaryMap<Variable, VariableData>,
    /// The variable that a value is the content of.
    pub value_names: SecondaryMap<Value, PackedOption<Variable>>,
    /// Where its statements start and what its variables hold, if the front end was asked.
    pub notes: crate::Notes,
    /// The signatures of its calls.
    pub signatures: PrimaryMap<SignatureId, Arc<Signature>>,
    /// Its inline assembly.
    pub asms: PrimaryMap<AsmId, Arc<InlineAsm>>,
    /// The targets of its switches, indirect jump and `asm goto`s.
    pub jump_tables: PrimaryMap<JumpTableId, JumpTable>,
    /// Symbols that stand for the addresses of blocks. If the block is gone, the symbol is still defined.
    pub labels: Vec<(SymbolId, Block)>,
    /// Where its calls through pointers may lead.
    pub pointers: crate::Pointers,
    /// The pool behind every [`ValueList`].
    pub value_pool: ListPool<Value>,
    /// The pool behind every [`BlockList`].
    pub block_pool: ListPool<Block>,
    nodes: PrimaryMap<Value, Node>,
    blocks: PrimaryMap<Block, BlockEnds>,
    wide_constants: PrimaryMap<WideId, u128>,
    #[serde(skip)]
    wide_ids: HashMap<u128, WideId>,
    #[serde(skip)]
    leaves: HashMap<(u32, u64), Value>,
}

/// Evaluates to the operands of `$inst` as a slice, shared or mutable.
macro_rules! operands_of {
    ($inst:expr, $one:path, $list:ident => $pooled:expr) => {
        match $inst {
            Inst::Alias(value)
            | Inst::ExtraResult(value, _)
            | Inst::Unary(_, value)
            | Inst::Load { address: value, .. }
            | Inst::StackAllocate(_, value)
            | Inst::StackRestore(value)
            | Inst::SaveContext(value)
            | Inst::ResumeContext(value)
            | Inst::Branch { condition: value, .. }
            | Inst::Switch(value, _)
            | Inst::IndirectJump(value, _) => $one(value),
            Inst::Binary(_, operands)
            | Inst::Compare(_, operands)
            | Inst::Store { operands, .. }
            | Inst::AtomicUpdate(_, _, operands) => operands,
            Inst::Select(operands)
            | Inst::MemoryCopy(_, operands)
            | Inst::MemoryFill(_, operands)
            | Inst::AtomicCompareExchange(_, operands) => operands,
            Inst::Phi { values: $list, .. }
            | Inst::Call { operands: $list, .. }
            | Inst::Asm(_, $list)
            | Inst::AsmGoto(_, $list, _)
            | Inst::Return($list) => $pooled,
            _ => Default::default(),
        }
    };
}

impl Function {
    /// A function with an empty entry block.
    pub fn new(symbol: SymbolId, signature: Arc<Signature>, pointer: Type) -> Self {
        let mut function = Self {
            symbol,
            signature: signature.clone(),
            pointer,
            order: Vec::new(),
            slots: PrimaryMap::new(),
            scopes: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            value_names: SecondaryMap::new(),
            notes: Default::default(),
            signatures: PrimaryMap::new(),
            asms: PrimaryMap::new(),
            jump_tables: PrimaryMap::new(),
            labels: Vec::new(),
            pointers: crate::Pointers::default(),
            value_pool: ListPool::new(),
            block_pool: ListPool::new(),
            nodes: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            wide_constants: PrimaryMap::new(),
            wide_ids: HashMap::default(),
            leaves: HashMap::default(),
        };
        function.reset(symbol, signature);
        function
    }

    /// Starts another function in the same memory.
    pub fn reset(&mut self, symbol: SymbolId, signature: Arc<Signature>) {
        self.symbol = symbol;
        self.signature = signature;
        self.pointers = crate::Pointers::default();
        self.order.clear();
        self.slots.clear();
        self.scopes.clear();
        self.variables.clear();
        self.value_names.clear();
        self.notes.clear();
        self.signatures.clear();
        self.asms.clear();
        self.jump_tables.clear();
        self.labels.clear();
        self.value_pool.clear();
        self.block_pool.clear();
        self.nodes.clear();
        self.blocks.clear();
        self.wide_constants.clear();
        self.wide_ids.clear();
        // Clearing costs the table's capacity, which one huge function must not charge to all that follow.
        if self.leaves.capacity() > 1024 {
            self.leaves = HashMap::default();
        }
        self.leaves.clear();
        self.scopes.push(ScopeData { parent: Scope::ROOT, inlined: None });
        let entry = self.new_block();
        self.order.push(entry);
    }

    /// Makes room for exactly this many more values, of which `leaves` are leaves, and blocks.
    pub fn reserve(&mut self, values: usize, leaves: usize, blocks: usize) {
        self.nodes.reserve_exact(values);
        self.leaves.reserve(leaves);
        self.blocks.reserve_exact(blocks);
        self.order.reserve_exact(blocks);
    }

    /// The entry block.
    #[inline]
    pub fn entry(&self) -> Block {
        self.order[0]
    }

    /// One more than the highest value id.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.nodes.len()
    }

    /// One more than the highest block id.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The instruction that defines `value`.
    #[inline]
    pub fn inst(&self, value: Value) -> &Inst {
        &self.nodes[value].inst
    }

    /// The instruction, to change in place. A leaf is shared and must stay as it is.
    #[inline]
    pub fn inst_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.nodes[value].inst
    }

    /// The type of `value`.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.nodes[value].ty
    }

    /// Changes the type of an instruction that is not a leaf.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.nodes[value].ty = ty;
    }

    /// Where `value` came from.
    #[inline]
    pub fn origin(&self, value: Value) -> Origin {
        self.nodes[value].origin
    }

    /// Changes where `value` came from.
    #[inline]
    pub fn set_origin(&mut self, value: Value, origin: Origin) {
        self.nodes[value].origin = origin;
    }

    /// The block that holds `value`; none for a leaf or a removed instruction.
    #[inline]
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.nodes[value].block.expand()
    }

    /// The values that an instruction reads.
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        operands_of!(&self.nodes[value].inst, slice::from_ref, list => list.as_slice(&self.value_pool))
    }

    /// The values that an instruction reads, to change in place.
    #[inline]
    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.nodes[value].inst;
        operands_of!(inst, slice::from_mut, list => list.as_mut_slice(&mut self.value_pool))
    }

    /// Whether an instruction must stay even if its value is not used.
    #[inline]
    pub fn has_side_effects(&self, value: Value) -> bool {
        match self.inst(value) {
            Inst::Load { access, .. } => !access.is_plain() && access.kind != crate::AccessKind::Program,
            Inst::Call { effects, .. } => *effects > CallEffects::Reads,
            Inst::Asm(asm, _) => self.asms[*asm].has_side_effects(),
            Inst::Parameter(_) | Inst::Phi { .. } | Inst::ExtraResult(..) => false,
            Inst::StackSave | Inst::ReturnAddress(_) => false,
            inst => !inst.is_pure() && !inst.is_leaf(),
        }
    }

    /// For a parameter or the result of a call, how its sender [widened](crate::Parameter::widened) it.
    #[inline]
    pub fn promised_extension(&self, value: Value) -> Option<(Type, crate::Extension)> {
        match *self.inst(value) {
            Inst::Parameter(index) => self.signature.parameters[index as usize].widened,
            Inst::Call { signature, .. } => self.signatures[signature].results.first()?.widened,
            _ => None,
        }
    }

    /// The call that a block ends with, if the function then does nothing but return its result, or return nothing.
    pub fn call_before_return(&self, block: Block) -> Option<Value> {
        let mut last = self.last(block)?;
        let call = self.previous(last).filter(|call| matches!(self.inst(*call), Inst::Call { .. }))?;
        if let Inst::Jump(exit) = *self.inst(last) {
            last = self.insts(exit).nth(self.phis(exit).count())?;
        }
        let is_result = |value: Value| {
            value == call
                || self.block_of(value) == self.block_of(last)
                    && self.block_of(last) != Some(block)
                    && self.phi_inputs(value).any(|input| input == (block, call))
        };
        let passes_on =
            |results: &[Value]| results.len() <= 1 && results.iter().all(|result| is_result(*result));
        (matches!(self.inst(last), Inst::Return(_)) && passes_on(self.operands(last))).then_some(call)
    }

    /// The value of an integer constant of at most 64 bits, sign-extended.
    #[inline]
    pub fn as_integer(&self, value: Value) -> Option<i64> {
        if let Inst::Integer(integer) = *self.inst(value) { Some(integer) } else { None }
    }

    /// The bits of any constant, zero-extended.
    #[inline]
    pub fn as_bits(&self, value: Value) -> Option<u128> {
        match *self.inst(value) {
            Inst::Integer(integer) => Some(self.ty(value).zero_extend(integer as u128)),
            Inst::Float(bits) => Some(bits.into()),
            Inst::Wide(wide) => Some(self.wide_constants[wide]),
            _ => None,
        }
    }

    /// The constant of type `ty` that has the low bits of `bits`.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        let inst = match ty {
            Type::I8 => Inst::Integer((bits as i8).into()),
            Type::I16 => Inst::Integer((bits as i16).into()),
            Type::I32 => Inst::Integer((bits as i32).into()),
            Type::I64 => Inst::Integer(bits as i64),
            Type::F32 => Inst::Float((bits as u32).into()),
            Type::F64 => Inst::Float(bits as u64),
            _ => Inst::Wide(self.wide_constant(ty.zero_extend(bits))),
        };
        self.leaf(inst, ty)
    }

    fn wide_constant(&mut self, bits: u128) -> WideId {
        *self.wide_ids.entry(bits).or_insert_with(|| self.wide_constants.push(bits))
    }

    /// Makes the tables that find leaves, which are not stored, or whose symbols have been renumbered.
    pub(crate) fn index_leaves(&mut self) {
        self.wide_ids = self.wide_constants.iter().map(|(id, bits)| (*bits, id)).collect();
        let leaves = self.nodes.iter().filter(|(_, node)| node.inst.is_leaf());
        self.leaves = leaves.map(|(value, node)| (leaf_key(&node.inst, node.ty), value)).collect();
    }

    /// The one value of a leaf.
    pub fn leaf(&mut self, inst: Inst, ty: Type) -> Value {
        let key = leaf_key(&inst, ty);
        if let Some(value) = self.leaves.get(&key) {
            return *value;
        }
        let value = self.new_inst(inst, ty, Origin::default());
        self.leaves.insert(key, value);
        value
    }

    /// A new instruction, in no block yet.
    #[inline]
    pub fn new_inst(&mut self, inst: Inst, ty: Type, origin: Origin) -> Value {
        self.nodes.push(Node {
            inst,
            ty,
            block: None.into(),
            previous: None.into(),
            next: None.into(),
            origin,
        })
    }

    /// A new block, not yet in [`order`](Self::order).
    #[inline]
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockEnds::default())
    }

    /// A new list.
    #[inline]
    pub fn value_list(&mut self, values: &[Value]) -> ValueList {
        ValueList::from_slice(values, &mut self.value_pool)
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first(&self, block: Block) -> Option<Value> {
        self.blocks[block].first.expand()
    }

    /// The last instruction of a block: its terminator, once it is complete.
    #[inline]
    pub fn last(&self, block: Block) -> Option<Value> {
        self.blocks[block].last.expand()
    }

    /// The instruction after `value` in its block.
    #[inline]
    pub fn next(&self, value: Value) -> Option<Value> {
        self.nodes[value].next.expand()
    }

    /// The instruction before `value` in its block.
    #[inline]
    pub fn previous(&self, value: Value) -> Option<Value> {
        self.nodes[value].previous.expand()
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        iter::successors(self.first(block), |value| self.next(*value))
    }

    /// The phis of a block.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + '_ {
        self.insts(block).take_while(|value| matches!(self.inst(*value), Inst::Phi { .. }))
    }

    /// Each predecessor of a phi's block with the value that it brings; nothing for another instruction.
    #[inline]
    pub fn phi_inputs(&self, phi: Value) -> impl Iterator<Item = (Block, Value)> + '_ {
        let (blocks, values): (&[Block], &[Value]) = match self.inst(phi) {
            Inst::Phi { values, blocks } => {
                (blocks.as_slice(&self.block_pool), values.as_slice(&self.value_pool))
            }
            _ => (&[], &[]),
        };
        iter::zip(blocks.iter().copied(), values.iter().copied())
    }

    /// Gives a phi one more input.
    pub fn add_phi_input(&mut self, phi: Value, from: Block, value: Value) {
        if let Inst::Phi { values, blocks } = &mut self.nodes[phi].inst {
            values.push(value, &mut self.value_pool);
            blocks.push(from, &mut self.block_pool);
        }
    }

    /// A new phi, in no block yet.
    pub fn new_phi(&mut self, ty: Type, origin: Origin) -> Value {
        self.new_inst(Inst::Phi { values: ValueList::new(), blocks: BlockList::new() }, ty, origin)
    }

    /// Keeps the inputs of a phi that come from blocks that `keep` accepts.
    pub fn retain_phi_inputs(&mut self, phi: Value, mut keep: impl FnMut(Block) -> bool) {
        let Inst::Phi { values, blocks } = &mut self.nodes[phi].inst else { return };
        let (inputs, sources) =
            (values.as_mut_slice(&mut self.value_pool), blocks.as_mut_slice(&mut self.block_pool));
        let mut kept = 0;
        for index in 0..inputs.len() {
            (inputs[kept], sources[kept]) = (inputs[index], sources[index]);
            kept += usize::from(keep(sources[index]));
        }
        values.truncate(kept, &mut self.value_pool);
        blocks.truncate(kept, &mut self.block_pool);
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn rename_predecessor(&mut self, block: Block, old: Block, new: Block) {
        let mut cursor = self.first(block);
        while let Some(Node { inst: Inst::Phi { blocks, .. }, next, .. }) =
            cursor.map(|phi| &mut self.nodes[phi])
        {
            let blocks = blocks.as_mut_slice(&mut self.block_pool);
            blocks.iter_mut().filter(|from| **from == old).for_each(|from| *from = new);
            cursor = next.expand();
        }
    }

    /// The targets of a block's terminator. One may stand there more than once.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        match self.last(block).map(|last| self.inst(last)) {
            Some(Inst::Jump(target)) => slice::from_ref(target),
            Some(Inst::Branch { targets, .. }) => targets,
            Some(Inst::Switch(_, table) | Inst::IndirectJump(_, table) | Inst::AsmGoto(_, _, table)) => {
                &self.jump_tables[*table].targets
            }
            _ => &[],
        }
    }

    /// The targets of a block's terminator, to change in place.
    #[inline]
    pub fn successors_mut(&mut self, block: Block) -> &mut [Block] {
        match self.last(block).map(|last| &mut self.nodes[last].inst) {
            Some(Inst::Jump(target)) => slice::from_mut(target),
            Some(Inst::Branch { targets, .. }) => targets,
            Some(Inst::Switch(_, table) | Inst::IndirectJump(_, table) | Inst::AsmGoto(_, _, table)) => {
                &mut self.jump_tables[*table].targets
            }
            _ => &mut [],
        }
    }

    /// Puts an instruction that is in no block into `block`: ahead of `before`, or else at the end. It
    /// follows any notes there.
    #[inline]
    pub fn insert(&mut self, value: Value, block: Block, before: Option<Value>) {
        let link = match before {
            Some(next) => &mut self.nodes[next].previous,
            None => &mut self.blocks[block].last,
        };
        let previous = core::mem::replace(link, value.into());
        match previous.expand() {
            Some(previous) => self.nodes[previous].next = value.into(),
            None => self.blocks[block].first = value.into(),
        }
        let node = &mut self.nodes[value];
        (node.block, node.previous, node.next) = (block.into(), previous, before.into());
        if !self.notes.is_empty() {
            self.notes.adopt(value, block, before);
        }
    }

    /// Takes an instruction out of its block, if it is in one. [`next`](Self::next) still gives what
    /// followed it, so that a walk can go on.
    #[inline]
    pub fn remove(&mut self, value: Value) {
        if !self.notes.is_empty() {
            self.pass_notes_on(value);
        }
        let Node { previous, next, .. } = self.nodes[value];
        let Some(block) = self.nodes[value].block.take() else { return };
        match previous.expand() {
            Some(previous) => self.nodes[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next.expand() {
            Some(next) => self.nodes[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Moves `first` and all after it in its block to the end of `to`. If that moves a terminator, the
    /// phis of its targets learn of their new predecessor.
    pub fn move_tail(&mut self, first: Value, to: Block) {
        let Some(from) = self.block_of(first) else { return };
        let mut cursor = Some(first);
        while let Some(value) = cursor {
            cursor = self.next(value);
            self.move_with_notes(value, to);
        }
        for index in 0..self.successors(to).len() {
            self.rename_predecessor(self.successors(to)[index], from, to);
        }
    }

    /// Removes `value` and makes it an alias of `replacement`, which inherits its name if it has none.
    #[inline]
    pub fn replace(&mut self, value: Value, replacement: Value) {
        self.remove(value);
        self.nodes[value].inst = Inst::Alias(replacement);
        self.inherit_name(replacement, value);
    }

    /// Makes `heir` the content of the variable that `value` is the content of, unless it has a name already.
    #[inline]
    pub fn inherit_name(&mut self, heir: Value, value: Value) {
        let name = self.value_names[value];
        if name.is_some() && self.value_names[heir].is_none() && !self.inst(heir).is_leaf() {
            self.value_names[heir] = name;
        }
    }

    /// The value at the end of a chain of aliases.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Inst::Alias(target) = *self.inst(value) {
            value = target;
        }
        value
    }

    /// Makes the operands of one instruction name no alias, and shortens the chains that they did name.
    #[inline]
    pub fn resolve_operands(&mut self, value: Value) {
        if self.operands(value).iter().any(|operand| matches!(self.inst(*operand), Inst::Alias(_))) {
            self.rewrite_aliased_operands(value);
        }
    }

    fn rewrite_aliased_operands(&mut self, value: Value) {
        for index in 0..self.operands(value).len() {
            let mut link = self.operands(value)[index];
            let target = self.resolve(link);
            while let Inst::Alias(next) = &mut self.nodes[link].inst {
                link = core::mem::replace(next, target);
            }
            self.operands_mut(value)[index] = target;
        }
    }

    /// Makes no operand in any block name an alias.
    pub fn resolve_aliases(&mut self) {
        for index in 0..self.nodes.len() {
            if self.nodes[Value::new(index)].block.is_some() {
                self.resolve_operands(Value::new(index));
            }
        }
    }
}

/// A leaf's kind and type, and its payload: cheaper to hash than the instruction.
#[inline]
fn leaf_key(inst: &Inst, ty: Type) -> (u32, u64) {
    let (kind, payload) = match *inst {
        Inst::Integer(integer) => (0, integer as u64),
        Inst::Float(bits) => (0, bits),
        Inst::Wide(wide) => (0, wide.as_u32().into()),
        Inst::SymbolAddress(symbol) => (1, symbol.as_u32().into()),
        Inst::SlotAddress(slot) => (2, slot.as_u32().into()),
        _ => (3, 0),
    };
    (kind << 8 | ty as u32, payload)
}
