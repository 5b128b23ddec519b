//! Calls. Arguments are evaluated from left to right, and the builder cuts them up as the ABI asks.

use embcc_ir::{CallEffects, Inst, Value};
use smallvec::SmallVec;

use super::function::{Lowerer, no_value};
use crate::tree::{ExprId, ExprKind};
use crate::types::Type;
use crate::unit::{Global, GlobalFlags};

impl<'a> Lowerer<'a, '_> {
    #[inline(never)]
    pub fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Value {
        let first = self.shared.scratch.arguments.len();
        let address = self.value(callee);
        for argument in arguments {
            let value = self.value(*argument);
            let value = self.as_passed(self.body[*argument].ty, value);
            self.shared.scratch.arguments.push(value);
        }
        self.at(self.body[id].position);
        let result = self
            .shared
            .optimizing
            .then(|| self.library_call(id, callee, address, arguments, first))
            .flatten();
        let result = result.unwrap_or_else(|| self.plain_call(callee, address, arguments, first));
        self.shared.scratch.arguments.truncate(first);
        self.as_received(self.body[id].ty, result)
    }

    /// The function that a callee names directly.
    #[inline]
    pub fn direct_callee(&self, callee: ExprId) -> Option<&'a Global> {
        let ExprKind::Address(place) = self.body[callee].kind else { return None };
        let ExprKind::Global(id) = self.body[place].kind else { return None };
        Some(&self.unit.globals[id])
    }

    /// Calls `address` with the scratch arguments from `first` on.
    #[inline(never)]
    pub fn plain_call(
        &mut self,
        callee: ExprId,
        address: Value,
        arguments: &[ExprId],
        first: usize,
    ) -> Value {
        let (body, types) = (self.body, self.types);
        let function = types.pointee(body[callee].ty).unwrap_or(Type::ERROR);
        let layout =
            self.shared.layouts.of_function(types, function, arguments.iter().map(|id| body[*id].ty), false);
        if layout.signature.guard.intersects(embcc_ir::Convention::GUARDED) {
            self.guard_arguments(&layout, callee, arguments, first);
        }
        let flags = self.direct_callee(callee).map_or(GlobalFlags::empty(), |global| global.flags);
        let effects = match flags {
            _ if flags.contains(GlobalFlags::RETURNS_TWICE) => CallEffects::ReturnsTwice,
            _ if flags.contains(GlobalFlags::NO_RETURN) => CallEffects::Any,
            _ if flags.contains(GlobalFlags::CONST) => CallEffects::None,
            _ if flags.contains(GlobalFlags::PURE) => CallEffects::Reads,
            _ => CallEffects::Any,
        };
        let result = self.builder.call(&layout, address, &self.shared.scratch.arguments[first..], effects);
        if flags.contains(GlobalFlags::NO_RETURN) {
            self.builder.terminate(Inst::Unreachable);
        }
        result.unwrap_or(no_value())
    }

    /// Calls a function of the compiler's runtime.
    pub fn call_runtime(&mut self, name: &str, result: Type, arguments: &[(Type, Value)]) -> Value {
        let (types, values): (_, SmallVec<[Value; 8]>) =
            arguments.iter().map(|&(ty, value)| (ty, self.as_passed(ty, value))).unzip();
        let layout = self.shared.layouts.of_shape(self.types, (result, types, None, Default::default()));
        let symbol = self.shared.symbols.named(name.as_bytes(), false);
        let address = self.builder.symbol_address(symbol);
        let value = self.builder.call(&layout, address, &values, CallEffects::Any);
        value.map_or(no_value(), |value| self.as_received(result, value))
    }
}
