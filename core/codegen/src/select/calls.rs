//! The operands of calls and returns. A signature gives every value its place, so no convention is needed here.

use cranelift_entity::EntityRef;
use embcc_ir::{Inst, Parameter, Place, Signature, SymbolId, Type, Value};

use crate::{Constraint, Machine, RegisterSet, Role, Selector};

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function by its name.
    Symbol(SymbolId),
    /// The address in the instruction's operand of this index.
    Operand(u8),
}

impl<'a, M: Machine> Selector<'a, M> {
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
            && !self.may_be_skipped(call)
            && !self.survey.exposes_frame
            && self.code.function.frame.is_ordinary();
        let is_wanted =
            self.options.optimizes() && !self.options.frame_pointer && !self.options.no_tail_calls;
        (is_possible && is_wanted).then(|| {
            self.survey.values[call.index()].is_needed = false;
            self.code.function.frame.references.tail_calls.push(call);
            self.code.function.frame.destroyed_by_tail_calls |= self.destroyed_by(call);
            (call, &**signature)
        })
    }

    /// Whether a linker may drop a call, which must then never become a jump.
    #[inline]
    fn may_be_skipped(&self, call: Value) -> bool {
        let is_optional = |id| {
            self.module
                .symbols
                .get(id)
                .is_some_and(|symbol| symbol.linkage == embcc_ir::Linkage::Weak && !symbol.is_defined())
        };
        self.machine.skips_missing_callees()
            && matches!(*self.function.inst(self.function.operands(call)[0]), Inst::SymbolAddress(id) if is_optional(id))
    }

    /// The arguments that a call must store, each with its offset among the outgoing ones.
    #[inline]
    pub fn stack_arguments<'s>(
        &self,
        call: Value,
        signature: &'s Signature,
    ) -> impl Iterator<Item = (i32, Value)> + use<'a, 's, M> {
        let arguments = signature.parameters.iter().zip(&self.function.operands(call)[1..]);
        arguments.filter_map(|(parameter, argument)| match *parameter {
            Parameter { place: Place::Stack(offset), copy: None, .. } => Some((offset as i32, *argument)),
            _ => None,
        })
    }

    /// Adds the operands that a call reads: the arguments in registers, and an address that meets `constraint`.
    #[inline]
    pub fn read_call(&mut self, call: Value, signature: &Signature, constraint: Constraint) -> Callee {
        let operands = self.function.operands(call);
        self.read_in_registers(&signature.parameters, &operands[1..]);
        if let Inst::SymbolAddress(symbol) = *self.function.inst(operands[0]) {
            self.code.function.frame.has_optional_call |= self.may_be_skipped(call);
            return Callee::Symbol(symbol);
        }
        let address = self.input(operands[0]);
        Callee::Operand(self.operand(address, Role::Use, constraint))
    }

    /// Adds the operands of a return.
    #[inline]
    pub fn read_results(&mut self, value: Value) {
        let function = self.function;
        self.read_in_registers(&function.signature.results, function.operands(value));
    }

    /// Adds to the instruction being built those of a call's arguments or a return's values that go in registers.
    #[inline]
    pub fn read_in_registers(&mut self, places: &[Parameter], values: &[Value]) {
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

    /// Says that the instruction being built makes this call, which destroys at most the units `all` and at
    /// least the units `always`.
    pub fn clobber_by_call(&mut self, call: Value, all: RegisterSet, always: RegisterSet) {
        self.clobber(RegisterSet::EMPTY, self.destroyed_by(call) & all | always);
    }

    fn destroyed_by(&self, call: Value) -> RegisterSet {
        self.function
            .direct_callee(call)
            .and_then(|callee| self.destroyed[callee])
            .unwrap_or(!RegisterSet::EMPTY)
    }

    /// Where among the incoming arguments a parameter lies that is selected, and so has no register.
    pub fn parameter_offset(&self, index: u32) -> i32 {
        match self.function.signature.parameters[index as usize].place {
            Place::Stack(offset) => offset as i32,
            Place::Register(_) => unreachable!("a parameter in a register needs no instruction"),
        }
    }

    /// The size of the area for outgoing arguments. It stays at the bottom of the stack, so memory that is
    /// allocated there goes just above it.
    pub fn outgoing_area(&mut self) -> i32 {
        let align = self.machine.stack_align();
        self.frame().outgoing_bytes.next_multiple_of(align) as i32
    }
}
