//! The body of a function: one vector of instructions, and the tables that those refer to.
//!
//! This file has the storage, and what can be asked of one instruction. `blocks` chains the instructions, `edges`
//! joins the blocks, `leaves` interns constants and addresses, and `aliases` replaces values.

mod aliases;
mod blocks;
mod edges;
mod entities;
mod leaves;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::slice;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, ListPool, PrimaryMap, SecondaryMap};
use embcc_base::HashMap;
use serde::{Deserialize, Serialize};

pub use self::entities::{
    AsmId, Block, Case, InlinedCall, JumpTable, JumpTableId, Origin, Scope, ScopeData, SignatureId, Slot,
    SlotData, Value, Variable, VariableData, WideId,
};
use crate::{
    AccessKind, CallEffects, Extension, InlineAsm, Inst, Notes, Pointers, Signature, SymbolId, Type,
    ValueList,
};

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
    pub notes: Notes,
    /// The signatures of its calls.
    pub signatures: PrimaryMap<SignatureId, Arc<Signature>>,
    /// Its inline assembly.
    pub asms: PrimaryMap<AsmId, Arc<InlineAsm>>,
    /// The targets of its switches, indirect jump and `asm goto`s.
    pub jump_tables: PrimaryMap<JumpTableId, JumpTable>,
    /// Symbols that stand for the addresses of blocks. If the block is gone, the symbol is still defined.
    pub labels: Vec<(SymbolId, Block)>,
    /// Where its calls through pointers may lead.
    pub pointers: Pointers,
    /// The pool behind every [`ValueList`].
    pub value_pool: ListPool<Value>,
    /// The pool behind every `BlockList`.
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
            pointers: Pointers::default(),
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
        self.pointers = Pointers::default();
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

    /// Every value so far, leaves and removed instructions included. The function may change meanwhile.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.nodes.len()).map(Value::new)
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

    /// The function that a call names; none for another instruction.
    #[inline]
    pub fn direct_callee(&self, value: Value) -> Option<SymbolId> {
        let Inst::Call { .. } = self.inst(value) else { return None };
        let Inst::SymbolAddress(callee) = *self.inst(self.operands(value)[0]) else { return None };
        Some(callee)
    }

    /// The address, the offset and the type of a load or a store.
    #[inline]
    pub fn accessed(&self, value: Value) -> Option<(Value, i32, Type)> {
        match *self.inst(value) {
            Inst::Load { address, offset, .. } => Some((address, offset, self.ty(value))),
            Inst::Store { operands: [address, stored], offset, .. } => {
                Some((address, offset, self.ty(stored)))
            }
            _ => None,
        }
    }

    /// Has a load or a store reach the same bytes from `base`, which lies `distance` beyond its address.
    pub fn rebase(&mut self, access: Value, base: Value, distance: i32) {
        if let Inst::Load { address, offset, .. } | Inst::Store { operands: [address, _], offset, .. } =
            self.inst_mut(access)
        {
            (*address, *offset) = (base, offset.wrapping_sub(distance));
        }
    }

    /// Whether an instruction must stay even if its value is not used.
    #[inline]
    pub fn has_side_effects(&self, value: Value) -> bool {
        match self.inst(value) {
            Inst::Load { access, .. } => !access.is_plain() && access.kind != AccessKind::Program,
            Inst::Call { effects, .. } => *effects > CallEffects::Reads,
            Inst::Asm(asm, _) => self.asms[*asm].has_side_effects(),
            Inst::Parameter(_) | Inst::Phi { .. } | Inst::ExtraResult(..) => false,
            Inst::StackSave | Inst::ReturnAddress(_) => false,
            inst => !inst.is_pure() && !inst.is_leaf(),
        }
    }

    /// For a parameter or the result of a call, how its sender [widened](crate::Parameter::widened) it.
    #[inline]
    pub fn promised_extension(&self, value: Value) -> Option<(Type, Extension)> {
        match *self.inst(value) {
            Inst::Parameter(index) => self.signature.parameters[index as usize].widened,
            Inst::Call { signature, .. } => self.signatures[signature].results.first()?.widened,
            _ => None,
        }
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

    /// A new list.
    #[inline]
    pub fn value_list(&mut self, values: &[Value]) -> ValueList {
        ValueList::from_slice(values, &mut self.value_pool)
    }
}
