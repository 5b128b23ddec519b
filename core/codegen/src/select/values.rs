//! The virtual register of each IR value, and what a machine may ask about its uses before folding it.
//!
//! Constants get no instruction at all: they are made from a recipe wherever they are needed.

use cranelift_entity::EntityRef;
use embcc_ir::{Inst, Type, Value};

use crate::mir::{Home, ValueData};
use crate::{Machine, Operand, Recipe, Selector, VirtualRegister};

/// How many earlier constants a new one is compared with.
const MOST_COMPARED: usize = 64;

impl<M: Machine> Selector<'_, M> {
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
    pub(super) fn is_used(&self, value: Value) -> bool {
        self.survey.values[value.index()].uses > 0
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

    /// Whether `value` is a plain load that only one instruction uses and that may happen as late as now.
    #[inline]
    pub fn can_fold_load(&self, value: Value) -> bool {
        let facts = &self.survey.values[value.index()];
        facts.uses == 1
            && facts.epoch == self.survey.values[self.root.index()].epoch
            && !facts.is_needed
            && matches!(self.function.inst(value), Inst::Load { .. })
    }
}
