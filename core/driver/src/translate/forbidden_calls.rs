//! The attributes `error` and `warning`: a call is reported only if it is still there after optimization.

use alloc::format;
use alloc::string::String;

use embcc_base::{Diagnostic, Diagnostics, Warning};
use embcc_ir::{Function, Inst, Module};

/// Reports the calls in a function that is about to become code.
pub(crate) fn report(module: &Module, function: &Function, diagnostics: &mut Diagnostics) {
    if module.forbidden.is_empty() {
        return;
    }
    for call in function.order.iter().flat_map(|block| function.insts(*block)) {
        let Inst::Call { .. } = function.inst(call) else { continue };
        let Inst::SymbolAddress(callee) = *function.inst(function.operands(call)[0]) else { continue };
        let Some(forbidden) = module.forbidden.get(&callee) else { continue };
        let (name, position) =
            (String::from_utf8_lossy(module.symbol_name(callee)), function.origin(call).position);
        let message = format!("'{name}' is called: {}", forbidden.reason);
        diagnostics.report(match forbidden.is_error {
            true => Diagnostic::error(position, message),
            false => Diagnostic::warning(Warning::AttributeWarning, position, message),
        });
    }
}
