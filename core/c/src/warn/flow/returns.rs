//! Functions that end without their value, that return though they should not, or that cannot end.

use alloc::format;

use embcc_base::{Diagnostic, ErrorCode, Warning};

use super::{BlockId, Event, Graph};
use crate::unit::{FunctionDefinition, GlobalFlags};
use crate::warn::Analysis;

impl Analysis<'_> {
    pub(super) fn check_returns(&mut self, graph: &Graph, definition: FunctionDefinition) {
        let function = &self.unit.globals[definition.global];
        let (Some(name), Some(signature), Some(&last)) =
            (function.name, self.types().signature(function.ty), graph.order.last())
        else {
            return;
        };
        let reaches_end = graph.blocks[last].is_reachable;
        let first_return = || {
            graph
                .reachable_events()
                .find_map(|event| if let Event::Return(position) = event { Some(position) } else { None })
        };
        let exit = || first_return().or(reaches_end.then_some(definition.end));
        if function.flags.contains(GlobalFlags::NO_RETURN) {
            if let Some(position) = exit().filter(|_| self.text(name) != "main") {
                let name = self.text(name).into_owned();
                self.warn(
                    Warning::InvalidNoreturn,
                    position,
                    format_args!("'{name}' is declared 'noreturn', but can return here"),
                );
            }
        } else if reaches_end && !signature.result.is_void() && self.text(name) != "main" {
            let message = format!("'{}' can end without returning a value", self.text(name));
            self.report(Diagnostic {
                code: Some(ErrorCode::NO_RETURN),
                ..Diagnostic::warning(Warning::ReturnType, definition.end, message)
            });
        }

        let recursion = |block: BlockId| {
            graph
                .events(block)
                .iter()
                .find_map(|&event| if let Event::Recursion(position) = event { Some(position) } else { None })
        };
        // The call of a body that is only for inlining goes to another unit's function.
        if let Some(position) = graph
            .reachable()
            .find_map(recursion)
            .filter(|_| !function.is_inline_definition() && exit().is_some())
        {
            let is_entered = graph.search(|block| recursion(block).is_none());
            if !graph.reachable().any(|block| {
                is_entered[block] && recursion(block).is_none() && graph.successors(block).is_empty()
            }) {
                let name = self.text(name).into_owned();
                self.warn(
                    Warning::InfiniteRecursion,
                    position,
                    format_args!("every path through '{name}' calls it again"),
                );
            }
        }
    }
}
