//! Names that are declared and never used.
//!
//! Every mention of a local has left a node, even in an operand that was dropped, so counting nodes finds them
//! without a walk. A mention is no use if all that happens is a store whose value is thrown away.

use alloc::vec;
use alloc::vec::Vec;

use embcc_base::{SortCompactly, Warning};

use super::Analysis;
use crate::tree::{ExprKind, Local, LocalId, StmtKind};
use crate::types::Class;
use crate::unit::{Global, GlobalFlags, GlobalId, Linkage};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// False for the parameters of a mere prototype.
    pub is_declared: bool,
    mentions: u32,
    stores: u32,
}

impl Analysis<'_> {
    pub(super) fn check_locals(&mut self, function: GlobalId) {
        let usages = self.count_usages();
        self.report_shadows(&usages);
        // A naked function's assembly finds its parameters in registers.
        if !self.unit.globals[function].flags.contains(GlobalFlags::NAKED) {
            let last_parameter = self.body.parameters.iter().max().copied();
            for (local, &usage) in self.body.locals.keys().zip(&usages) {
                if usage.is_declared && usage.mentions == usage.stores {
                    self.report_local(local, usage, Some(local) <= last_parameter);
                }
            }
        }
        self.check_labels();
        let mut typedefs: Vec<_> = self.facts.unused_typedefs.drain().collect();
        typedefs.sort_compactly_by_key(|&(_, order)| order);
        for ((name, position), _) in typedefs {
            let (name, span) = self.named(name, position);
            self.warn(Warning::UnusedLocalTypedefs, span, format_args!("the type '{name}' is never used"));
        }
    }

    fn count_usages(&self) -> Vec<Usage> {
        let mut usages = vec![Usage::default(); self.body.locals.len()];
        let declared = self.body.stmts.values().filter_map(|statement| match statement.kind {
            StmtKind::Declare(local, _) => Some(local),
            _ => None,
        });
        for local in declared.chain(self.body.parameters.iter().copied()) {
            usages[local.as_u32() as usize].is_declared = true;
        }
        for expr in self.body.exprs.values() {
            if let ExprKind::Local(local) = expr.kind {
                usages[local.as_u32() as usize].mentions += 1;
            }
        }
        for &expr in &self.facts.discarded {
            if let ExprKind::Assign(place, _) = self.body[self.last_operand(expr)].kind
                && let ExprKind::Local(local) = self.body[self.whole(place)].kind
            {
                usages[local.as_u32() as usize].stores += 1;
            }
        }
        usages
    }

    fn report_local(&mut self, local: LocalId, usage: Usage, is_parameter: bool) {
        let Local { name: Some(name), position, ty, asm_register, .. } = self.body[local] else { return };
        let is_set = usage.stores > 0;
        if self.facts.advice_at((Some(name), position)).may_be_unused
            || self.facts.excused_types.contains(&ty.unqualified())
            || (is_set && (ty.is_volatile() || asm_register.is_some()))
        {
            return;
        }
        let (warning, kind) = match (is_parameter, is_set) {
            (true, false) => (Warning::UnusedParameter, "parameter"),
            (true, true) => (Warning::UnusedButSetParameter, "parameter"),
            (false, false) => (Warning::UnusedVariable, "variable"),
            (false, true) => (Warning::UnusedButSetVariable, "variable"),
        };
        let ((name, span), fault) =
            (self.named(name, position), if is_set { "set but never read" } else { "never used" });
        self.warn(warning, span, format_args!("the {kind} '{name}' is {fault}"));
    }

    fn check_labels(&mut self) {
        if self.body.labels.values().all(|label| label.name.is_none()) {
            return;
        }
        let mut is_used = vec![false; self.body.labels.len()];
        let gotos = self.body.stmts.values().filter_map(|statement| match statement.kind {
            StmtKind::Goto(label) => Some(label),
            _ => None,
        });
        let others = self.body.asms.values().flat_map(|asm| &asm.labels).chain(&self.facts.excused_labels);
        gotos.chain(others.copied()).for_each(|label| is_used[label.as_u32() as usize] = true);
        for (label, is_used) in self.body.labels.values().zip(is_used) {
            if let Some(name) = label.name.filter(|_| !is_used && !label.is_address_taken) {
                let (name, span) = self.named(name, label.position);
                self.warn(Warning::UnusedLabel, span, format_args!("the label '{name}' is never used"));
            }
        }
    }

    /// The unit, at its end.
    pub fn unit(&mut self) {
        let is_needed =
            GlobalFlags::REFERENCED | GlobalFlags::USED | GlobalFlags::UNUSED | GlobalFlags::INLINE;
        for global in self.unit.globals.values() {
            let &Global { name: Some(name), position, ty, linkage, flags, ref attributes, .. } = global
            else {
                continue;
            };
            if linkage == Linkage::External
                || flags.intersects(is_needed)
                || attributes.alias.is_some()
                || attributes.constructor.or(attributes.destructor).is_some()
                || ty.is_volatile()
                || self.facts.excused_types.contains(&ty.unqualified())
            {
                continue;
            }
            let (warning, kind) = match self.types().is(ty, Class::FUNCTION) {
                true => (Warning::UnusedFunction, "static function"),
                false if linkage == Linkage::None || !ty.is_const() => {
                    (Warning::UnusedVariable, "static variable")
                }
                // A header offers its constants to all who include it.
                false if self.context.sources.file_of(position).is_some_and(|file| file.as_u32() > 0) => {
                    continue;
                }
                false => (Warning::UnusedConstVariable, "static constant"),
            };
            let (name, span) = self.named(name, position);
            self.warn(warning, span, format_args!("the {kind} '{name}' is never used"));
        }
    }
}
