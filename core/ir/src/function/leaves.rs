//! Constants and the addresses of symbols and slots.
//!
//! Each is interned, so that equal leaves are one value and comparing ids compares them.

use crate::{Align, Function, Inst, Origin, Scope, SlotData, Type, Value, Variable, WideId};

impl Function {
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

    /// The address of a new slot.
    pub fn new_slot(&mut self, size: u64, align: Align, scope: Scope, variable: Option<Variable>) -> Value {
        let slot = self.slots.push(SlotData { size, align, scope, variable, is_canary: false });
        self.leaf(Inst::SlotAddress(slot), self.pointer)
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
