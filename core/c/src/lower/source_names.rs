//! Tells a debugger of a function's variables and of where its statements start. Nothing here builds code.

use embcc_base::Position;
use embcc_ir::{Content, HolderData, Inst, Note, Origin, Value, VariableData};

use super::function::Lowerer;
use crate::builtin::Builtin;
use crate::tree::{ExprKind, Initializer, LocalId};
use crate::types::Class;

impl Lowerer<'_, '_> {
    /// Says that a statement starts, or a clause of a loop.
    #[inline]
    pub fn start_statement(&mut self, position: Position) {
        if self.notes_statements {
            self.builder.note(Note::Statement(Origin { position, ..self.builder.origin }));
        }
    }

    /// Says that a local is at `address`: a slot, or the parameter that points to it.
    pub fn name_for_debugger(&mut self, id: LocalId, address: Value, is_indirect: bool) {
        let (local, function) = (&self.body[id], &mut *self.builder.function);
        let (Some(source_types), Some(name)) = (&mut self.shared.source_types, local.name) else { return };
        let variable = function.variables.push(VariableData {
            name: self.shared.symbols.module.names.intern(self.context.names.bytes(name)),
            origin: Origin { position: local.position, ..self.builder.origin },
            ty: source_types.of_local(self.unit, local.ty, local.spelling, function.symbol),
            is_parameter: self.body.parameters.contains(&id),
            is_indirect,
            is_noted: false,
            measures: None,
        });
        if let Inst::SlotAddress(slot) = *function.inst(address) {
            return function.slots[slot].variable = Some(variable);
        }
        function.value_names[address] = variable.into();
        if let Inst::Parameter(index) = *function.inst(address)
            && function.signature.parameters[index as usize].copy.is_none()
        {
            function.variables[variable].is_indirect = true;
            let (variable, ty) = (variable.into(), function.pointer);
            let holder = function.notes.holders.push(HolderData {
                variable,
                offset: 0,
                variable_size: ty.bytes(),
                ty,
            });
            self.builder.note(Note::Binding(holder, Content::of(address, ty)));
        }
    }

    /// The local that has just been declared may be the pointer that stands for an array of variable length.
    pub fn name_variable_array(&mut self, id: LocalId, initializer: Initializer) {
        let (local, function) = (&self.body[id], &mut *self.builder.function);
        if let (Some(source_types), Initializer::Value(memory)) = (&mut self.shared.source_types, initializer)
            && matches!(self.body[memory].kind, ExprKind::Builtin(Builtin::Alloca, _))
            && let Some(array) =
                self.types.pointee(local.ty).filter(|ty| self.types.is(*ty, Class::VARIABLY_MODIFIED))
            && let Some((_, variable)) = function.variables.last_mut().filter(|_| local.name.is_some())
        {
            variable.ty = source_types.of_local(self.unit, array, local.spelling, function.symbol);
            variable.is_indirect = true;
        }
    }

    /// At the end of the function, says which slots hold the sizes of its arrays.
    pub fn name_array_sizes(&mut self) {
        let (Some(source_types), function) = (&mut self.shared.source_types, &mut *self.builder.function)
        else {
            return;
        };
        for (array, size) in source_types.variable_arrays.drain(..) {
            if let Some(address) = self.shared.scratch.locals[size].expand()
                && let Inst::SlotAddress(slot) = *function.inst(address)
            {
                function.slots[slot].variable = Some(function.variables.push(VariableData {
                    name: self.shared.symbols.module.names.intern(b"sizeof"),
                    origin: Origin::default(),
                    ty: None,
                    is_parameter: false,
                    is_indirect: false,
                    is_noted: false,
                    measures: Some(array),
                }));
            }
        }
    }
}
