//! Putting one value in the place of another.
//!
//! There are no use lists. A pass [replaces](Function::replace) a value by leaving an alias behind, and one sweep
//! then mends every operand.

use crate::{Function, Inst, Value};

impl Function {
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
        for value in self.values() {
            if self.block_of(value).is_some() {
                self.resolve_operands(value);
            }
        }
    }
}
