//! Conditions become branches directly; only where their value is wanted do the branches meet in a phi.

use embcc_ir as ir;
use embcc_ir::{Block, Condition, Likelihood, Value};
use smallvec::SmallVec;

use super::function::{Lowerer, no_value};
use super::layouts::IN_MEMORY;
use crate::builtin::Builtin;
use crate::tree::{Comparison, Conversion, ExprId, ExprKind};
use crate::types::{Class, Type};

/// Where a condition leads.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    if_true: Block,
    if_false: Block,
    likelihood: Likelihood,
}

impl Targets {
    fn swapped(self) -> Self {
        Self { if_true: self.if_false, if_false: self.if_true, likelihood: self.likelihood.opposite() }
    }
}

impl Lowerer<'_, '_> {
    /// Ends the current block, if there is one, by branching on `condition`.
    #[inline]
    pub fn condition(&mut self, condition: ExprId, if_true: Block, if_false: Block) {
        if self.builder.is_open() {
            self.branch_on(condition, Targets { if_true, if_false, likelihood: Likelihood::Unknown });
        }
    }

    fn branch_on(&mut self, mut id: ExprId, mut targets: Targets) {
        let (body, types) = (self.body, self.types);
        let waiting = self.shared.scratch.conditions.len();
        let is_condition = |id: ExprId| {
            types.is(body[id].ty, Class::INTEGER | Class::POINTER) && !types.is(body[id].ty, Class::WIDE)
        };
        loop {
            (id, targets) = match body[id].kind {
                kind @ (ExprKind::And(left, right) | ExprKind::Or(left, right)) => {
                    let middle = self.builder.new_block();
                    self.shared.scratch.conditions.push((right, middle, targets));
                    // What is expected of the whole says something of the left only if it needs both sides.
                    let keep =
                        |wanted| if targets.likelihood == wanted { wanted } else { Likelihood::Unknown };
                    if let ExprKind::And(..) = kind {
                        (left, Targets { if_true: middle, likelihood: keep(Likelihood::Likely), ..targets })
                    } else {
                        (
                            left,
                            Targets { if_false: middle, likelihood: keep(Likelihood::Unlikely), ..targets },
                        )
                    }
                }
                ExprKind::Not(operand) => (operand, targets.swapped()),
                ExprKind::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), operand, zero)
                    if body[zero].kind == ExprKind::Integer(0) && is_condition(operand) =>
                {
                    (operand, if comparison == Comparison::Equal { targets.swapped() } else { targets })
                }
                ExprKind::Convert(Conversion::ToBool, operand) if is_condition(operand) => (operand, targets),
                ExprKind::Convert(Conversion::Integer, operand)
                    if types.bits_of(body[operand].ty) <= types.bits_of(body[id].ty)
                        && is_condition(operand) =>
                {
                    (operand, targets)
                }
                ExprKind::Comma(first, second) => {
                    self.discard(first);
                    (second, targets)
                }
                ExprKind::Builtin(Builtin::Expect, arguments) => {
                    let is_likely = body.integer(types, body[arguments][1]) != Some(0);
                    let likelihood = if is_likely { Likelihood::Likely } else { Likelihood::Unlikely };
                    (body[arguments][0], Targets { likelihood, ..targets })
                }
                _ => break,
            };
        }
        let value = self.value(id);
        self.branch(value, targets.if_true, targets.if_false, targets.likelihood);
        while self.shared.scratch.conditions.len() > waiting
            && let Some((right, middle, targets)) = self.shared.scratch.conditions.pop()
        {
            if self.resume_at(middle) {
                self.branch_on(right, targets);
            }
        }
    }

    /// A comparison whose result only feeds branches and logic.
    #[inline]
    pub fn test(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.builder.compare(condition, self.scalar_type(Type::INT), left, right)
    }

    /// The value, 0 or 1, of `&&` or `||`.
    #[inline(never)]
    pub fn logical_value(&mut self, id: ExprId) -> Value {
        let ty = self.scalar_type(self.body[id].ty);
        self.choose(id, ty, |this, holds| this.builder.integer(ty, holds.into()))
    }

    /// `?:`; its value is made only if `is_wanted`.
    #[inline(never)]
    pub fn conditional(&mut self, condition: ExprId, arms: [ExprId; 2], ty: Type, is_wanted: bool) -> Value {
        let result = (is_wanted && self.types.is(ty, IN_MEMORY)).then(|| self.temporary(ty));
        let scalar = if is_wanted { self.scalar_type(ty) } else { ir::Type::Void };
        let value = self.choose(condition, scalar, |this, holds| {
            let arm = arms[usize::from(!holds)];
            match &result {
                Some(place) => this.evaluate_into(place, arm),
                None if scalar == ir::Type::Void => this.discard(arm),
                None => return this.value(arm),
            }
            no_value()
        });
        result.map_or(value, |place| place.address)
    }

    /// Builds `arm` for each outcome that `condition` can have, and joins the values of type `ty`.
    fn choose(
        &mut self,
        condition: ExprId,
        ty: ir::Type,
        mut arm: impl FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        let [if_true, if_false, end] = [(); 3].map(|()| self.builder.new_block());
        self.condition(condition, if_true, if_false);
        let mut inputs = SmallVec::<[(Block, Value); 2]>::new();
        for (block, holds) in [(if_true, true), (if_false, false)] {
            if self.resume_at(block) {
                let value = arm(self, holds);
                if self.builder.is_open() {
                    inputs.push((self.builder.current_block(), value));
                    self.jump(end);
                }
            }
        }
        self.resume_at(end);
        match inputs[..] {
            _ if ty == ir::Type::Void => no_value(),
            [] => self.builder.undefined(ty),
            [(_, only)] => only,
            _ => self.builder.phi(ty, &inputs),
        }
    }
}
