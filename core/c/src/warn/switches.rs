//! Switches on an enumeration whose cases are not its constants.

use alloc::vec::Vec;

use embcc_base::{Name, Position, SortCompactly, Span, Warning};

use super::Analysis;
use crate::tree::{ExprId, StmtKind, Switch};
use crate::types::EnumerationId;

impl Analysis<'_> {
    pub(super) fn check_switches(&mut self) {
        let body = self.body;
        for statement in body.stmts.values().take_while(|_| !body.switches.is_empty()) {
            if let StmtKind::Switch(value, switch, _) = statement.kind {
                self.check_switch(value, &body[switch], statement.position);
            }
        }
    }

    /// The enumeration that a switch is on.
    pub(super) fn switched_enumeration(&self, value: ExprId) -> Option<EnumerationId> {
        self.enumeration_of(self.ty(self.written(value)))
    }

    /// The constants of an enumeration that no case takes.
    pub(super) fn unhandled(
        &self,
        value: ExprId,
        id: EnumerationId,
        switch: &Switch,
    ) -> impl Iterator<Item = Name> {
        let is_handled = move |constant: i128| {
            let constant = self.types().wrap(self.ty(value), constant);
            switch
                .cases
                .get(switch.cases.partition_point(|case| case.high < constant))
                .is_some_and(|case| case.low <= constant)
        };
        let values = self.types().enumeration(id).values.iter();
        values
            .filter(move |(name, constant)| {
                !is_handled(*constant) && !self.facts.excused_enumerators.contains(name)
            })
            .map(|&(name, _)| name)
    }

    fn check_switch(&mut self, value: ExprId, switch: &Switch, position: Position) {
        let span = Span { start: position, length: "switch".len() as u32 };
        if switch.default.is_none() {
            self.warn(Warning::SwitchDefault, span, format_args!("the switch has no 'default'"));
        }
        let Some(id) = self.switched_enumeration(value).filter(|_| self.constant(value).is_none()) else {
            return;
        };
        let warning = if switch.default.is_none() && self.wants(Warning::Switch) {
            Warning::Switch
        } else {
            Warning::SwitchEnum
        };
        let missing: Vec<_> = self.unhandled(value, id, switch).take_while(|_| self.wants(warning)).collect();
        if !missing.is_empty() {
            let (listed, others) = missing.split_at(missing.len().min(3));
            let listed = listed.iter().map(|&name| self.text(name)).collect::<Vec<_>>().join("', '");
            let others =
                if others.is_empty() { "".into() } else { alloc::format!(" and {} more", others.len()) };
            self.warn(warning, span, format_args!("the switch has no case for '{listed}'{others}"));
        }
        let types = self.types();
        let mut constants: Vec<_> = types
            .enumeration(id)
            .values
            .iter()
            .map(|&(_, constant)| types.wrap(self.ty(value), constant))
            .collect();
        constants.sort_compactly();
        for case in switch.cases.iter().filter(|case| constants.binary_search(&case.low).is_err()) {
            let ty = self.shown(self.ty(self.written(value)));
            self.warn(
                Warning::Switch,
                case.position,
                format_args!("'{ty}' has no constant with the value {}", case.low),
            );
        }
    }
}
