//! Statements. Dead ones are still walked, for the labels and declarations in them, but build nothing.

use alloc::vec::Vec;

use embcc_ir as ir;
use embcc_ir::{Block, Likelihood, Value};

use super::function::{Lowerer, no_value};
use super::layouts::IN_MEMORY;
use crate::tree::{BinaryOperator, Case, Comparison, ExprId, Initializer, StmtId, StmtKind, Switch};
use crate::types::Type;

/// Whether a debugger can stop at a statement. The conditions of an `if` and of a loop count by themselves.
fn does_something_itself(kind: &StmtKind) -> bool {
    use StmtKind::*;
    !matches!(
        kind,
        Block(_) | Label(_) | If { .. } | Loop { .. } | DoWhile(..) | Declare(_, Initializer::None)
    )
}

impl Lowerer<'_, '_> {
    pub fn statement(&mut self, id: StmtId) {
        let statement = &self.body[id];
        self.at(statement.position);
        if self.notes_statements && does_something_itself(&statement.kind) {
            self.start_statement(statement.position);
        }
        match statement.kind {
            StmtKind::Block(_) => self.in_scope_of(id, |this| this.statement_without_scope(id)),
            StmtKind::Declare(local, initializer) => self.declaration(local, initializer),
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Loop { condition, step, body } => self.repeat(condition, step, body, true),
            StmtKind::DoWhile(body, condition) => self.repeat(Some(condition), None, body, false),
            StmtKind::Switch(value, switch, body) => self.switch(value, &self.body[switch], body),
            StmtKind::Label(label) => {
                let is_case = self.body[label].name.is_none();
                if !is_case || self.shared.scratch.labels[label].is_some() {
                    let block = self.label_block(label);
                    self.builder.start_block(block);
                }
            }
            _ if !self.builder.is_open() => {}
            StmtKind::Expression(expr) => self.discard(expr),
            StmtKind::Goto(label) => {
                let block = self.label_block(label);
                self.jump(block);
            }
            StmtKind::ComputedGoto(pointer) => {
                let address = self.value(pointer);
                self.builder.indirect_jump(address);
            }
            StmtKind::Break => self.break_target.into_iter().for_each(|target| self.jump(target)),
            StmtKind::Continue => self.continue_target.into_iter().for_each(|target| self.jump(target)),
            StmtKind::Return(value) => {
                let value = value.map(|id| {
                    let value = self.returned_value(id);
                    self.as_passed(self.body[id].ty, value)
                });
                let value = value.filter(|value| *value != no_value());
                self.at(statement.position);
                self.check_canary();
                self.builder.return_value(&self.layout, &self.frame, value);
            }
            StmtKind::Asm(asm) => self.inline_asm(&self.body[asm]),
        }
    }

    /// Like [`statement`](Self::statement), but the locals of a block outlive it.
    pub fn statement_without_scope(&mut self, id: StmtId) {
        match self.body[id].kind {
            StmtKind::Block(statements) => {
                self.body[statements].iter().for_each(|inner| self.statement(*inner))
            }
            _ => self.statement(id),
        }
    }

    /// Runs `lower` in a scope of its own if `block` declares anything, so that its stack can be shared.
    fn in_scope_of<T>(&mut self, block: StmtId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let body = self.body;
        let declares = |id: &StmtId| matches!(body[*id].kind, StmtKind::Declare(..));
        let has_scope =
            matches!(body[block].kind, StmtKind::Block(inner) if body[inner].iter().any(declares));
        if has_scope {
            self.builder.enter_scope();
        }
        let result = lower(self);
        if has_scope {
            self.builder.leave_scope();
        }
        result
    }

    /// `({ ... })`; its value is made only if `is_wanted`. One in memory is copied out, since the object that
    /// it came from may end with the block or be changed by the rest of the expression.
    #[inline(never)]
    pub fn statement_expression(&mut self, block: StmtId, value: Option<ExprId>, is_wanted: bool) -> Value {
        let ty = value.filter(|_| is_wanted).map(|value| self.body[value].ty);
        let result = ty.filter(|ty| self.types.is(*ty, IN_MEMORY)).map(|ty| self.temporary(ty));
        self.in_scope_of(block, |this| {
            this.statement_without_scope(block);
            match (value, &result) {
                (Some(value), Some(place)) => this.evaluate_into(place, value),
                (Some(value), None) if is_wanted => return this.value(value),
                (Some(value), None) => this.discard(value),
                (None, _) => {}
            }
            result.map_or(no_value(), |place| place.address)
        })
    }

    #[inline(never)]
    fn if_chain(&mut self, first: StmtId) {
        let end = self.builder.new_block();
        let mut next = Some(first);
        while let Some(id) = next {
            let StmtKind::If { condition, then, otherwise } = self.body[id].kind else {
                self.statement(id);
                break;
            };
            let if_true = self.builder.new_block();
            let if_false = if otherwise.is_some() { self.builder.new_block() } else { end };
            self.start_statement(self.body[id].position);
            self.condition(condition, if_true, if_false);
            self.resume_at(if_true);
            self.statement(then);
            if otherwise.is_some() {
                self.jump(end);
                self.resume_at(if_false);
            }
            next = otherwise;
        }
        self.resume_at(end);
    }

    /// A loop, with its test at the bottom so that a round takes one branch.
    #[inline(never)]
    fn repeat(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId, tests_first: bool) {
        let known = condition.map_or(Some(1), |condition| self.body.integer(self.types, condition));
        let [top, next, test, end] = [(); 4].map(|()| self.builder.new_block());
        if tests_first && known.is_none_or(|value| value == 0) {
            self.jump(test);
        }
        // `do ... while (0)` is no loop. Any other may be entered at a label, even from dead code.
        let may_repeat = known != Some(0) && (self.builder.is_open() || self.can_enter(test));
        if may_repeat {
            self.builder.start_block(top);
        }
        let outer = (self.break_target.replace(end), self.continue_target.replace(next));
        self.statement(body);
        (self.break_target, self.continue_target) = outer;
        if self.resume_at(next)
            && let Some(step) = step
        {
            self.start_statement(self.body[step].position);
            self.discard(step);
        }
        self.resume_at(test);
        match (condition, known) {
            (Some(condition), None) => {
                self.start_statement(self.body[condition].position);
                self.condition(condition, top, end)
            }
            (_, Some(0)) => {}
            _ => self.jump(top),
        }
        self.resume_at(end);
    }

    fn can_enter(&self, test: Block) -> bool {
        self.shared.scratch.targeted.contains(test) || !self.body.labels.is_empty()
    }

    #[inline(never)]
    fn switch(&mut self, value: ExprId, switch: &Switch, body: StmtId) {
        let end = self.builder.new_block();
        if self.builder.is_open() {
            let position = self.builder.origin.position;
            let controlling = self.value(value);
            self.at(position);
            self.dispatch(self.body[value].ty, controlling, switch, end);
        }
        let outer = self.break_target.replace(end);
        self.statement(body);
        self.break_target = outer;
        self.resume_at(end);
    }

    #[inline(never)]
    fn dispatch(&mut self, source_type: Type, value: Value, switch: &Switch, end: Block) {
        let ty = self.builder.function.ty(value);
        let default = |this: &mut Self| switch.default.map_or(end, |label| this.label_block(label));
        if let Some(bits) = self.builder.function.as_bits(value) {
            let distance = |from: i128, to: u128| ty.zero_extend(to.wrapping_sub(from as u128));
            let found = switch
                .cases
                .iter()
                .find(|case| distance(case.low, bits) <= distance(case.low, case.high as u128));
            let target = if let Some(case) = found { self.label_block(case.label) } else { default(self) };
            return self.jump(target);
        }
        let default = default(self);
        if self.types.size_of(source_type) > 8 {
            let unsigned = self.types.plain(source_type).unsigned_version();
            for case in &switch.cases {
                let [low, span] =
                    [case.low, case.high.wrapping_sub(case.low)].map(|bound| self.number(unsigned, bound));
                let distance = self.binary(BinaryOperator::Subtract, unsigned, value, low);
                let is_within = self.compare(Comparison::LessOrEqual, unsigned, Type::INT, distance, span);
                let (target, next) = (self.label_block(case.label), self.builder.new_block());
                self.branch(is_within, target, next, Likelihood::Unknown);
                self.resume_at(next);
            }
            return self.jump(default);
        }
        let bounds = |case: &Case| ir::Case { low: case.low as i64, high: case.high as i64 };
        let cases: Vec<_> =
            switch.cases.iter().map(|case| (bounds(case), self.label_block(case.label))).collect();
        self.shared.scratch.targeted.insert(default);
        self.builder.switch(value, default, cases);
    }
}
