//! `switch` and its labels.
//!
//! The cases are gathered in any order while the body is read, and sorted and compared once it ends.

use embcc_base::{SortCompactly, Warning};
use embcc_pp::TokenKind;

use super::jumps::Guard;
use super::keywords::Keyword;
use super::report::DEFINED_HERE;
use super::{Parsed, Parser};
use crate::tree::{Case, ExprId, LabelId, StmtId, StmtKind, Switch, SwitchId};
use crate::types::{Class, Type};

/// A `switch` whose body is being read.
pub(super) struct OpenSwitch {
    /// The promoted type of its value.
    ty: Type,
    guard: Guard,
    targets: Switch,
}

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn switch_statement(&mut self) -> Parsed<StmtId> {
        let position = self.advance().position;
        let depth = self.open_statement_scope();
        let value = self.parenthesized(Self::expression_value)?;
        let value = self.open_switch(value);
        let outer = self.jumps.break_to.replace(self.jumps.current);
        let body = self.secondary_block();
        self.stop_fallthrough();
        self.jumps.break_to = outer;
        let kind = StmtKind::Switch(value, self.close_switch(), body?);
        self.scopes.close_to(depth);
        Ok(self.add_statement(kind, position))
    }

    #[inline(never)]
    fn open_switch(&mut self, value: ExprId) -> ExprId {
        let value = self.promote(value);
        let mut ty = self.ty(value);
        if !self.types().is(ty, Class::INTEGER) {
            self.error(self.position(value), "a switch needs an integer, not '{}'", &[&ty]);
            ty = Type::LONG_LONG;
        }
        self.jumps.switches.push(OpenSwitch { ty, guard: self.jumps.current, targets: Switch::default() });
        value
    }

    /// A run of `case` and `default` labels, which mark one point.
    #[inline(never)]
    pub(super) fn case_labels(&mut self) -> Parsed<()> {
        let position = self.token.position;
        let label = self.add_label(None, position);
        self.jumps.fallthrough = None;
        if let Some(switch) = self.jumps.switches.last() {
            self.cross_guards(switch.guard, self.jumps.current, position);
        }
        self.push_statement(StmtKind::Label(label), position);
        while matches!(self.keyword, Keyword::Case | Keyword::Default) {
            self.case_label(label)?;
        }
        Ok(())
    }

    fn case_label(&mut self, label: LabelId) -> Parsed<()> {
        let (is_default, keyword) = (self.keyword == Keyword::Default, self.advance());
        let (mut low, mut high) = (None, None);
        if !is_default {
            low = self.integer_constant_expression("a case label")?;
            high = self.range_end(low, "a case label")?;
        }
        self.expect(TokenKind::Colon)?;
        let Some(&mut OpenSwitch { ty, ref mut targets, .. }) = self.jumps.switches.last_mut() else {
            self.misplaced(keyword, "a switch");
            return Ok(());
        };
        let (types, position) = (&self.unit.types, keyword.position);
        if let (Some(low), Some(high)) = (low, high) {
            let (low, high) = (types.wrap(ty, low), types.wrap(ty, high));
            let is_empty = if types.is_signed(ty) { low > high } else { low as u128 > high as u128 };
            if is_empty {
                self.warn(Warning::EmptyRange, position, "the case range is empty", &[]);
            } else {
                targets.cases.push(Case { low, high, label, position });
            }
        } else if is_default && let Some(earlier) = targets.default.replace(label) {
            self.error_with_note(
                keyword,
                "a switch can have only one 'default'",
                &[],
                (self.body[earlier].position, DEFINED_HERE),
            );
        }
        Ok(())
    }

    /// Ends the innermost switch: sorts its cases, and reports any that overlap.
    #[inline(never)]
    fn close_switch(&mut self) -> SwitchId {
        let (ty, mut targets) =
            self.jumps.switches.pop().map_or((Type::INT, Switch::default()), |open| (open.ty, open.targets));
        // Flipping the top bit orders unsigned 128-bit values, which alone can look negative, as signed ones.
        let flip = if self.types().is_signed(ty) { 0 } else { i128::MIN };
        targets.cases.sort_compactly_by_key(|case| case.low ^ flip);
        for pair in targets.cases.windows(2).filter(|pair| pair[0].high ^ flip >= pair[1].low ^ flip) {
            let note = (pair[0].position, "the other case is here");
            self.error_with_note(pair[1].position, "duplicate case value {}", &[&pair[1].low], note);
        }
        self.body.switches.push(targets)
    }
}
