//! Statements, apart from [blocks](super::block) and [`switch`](super::switch).
//!
//! Each rule pushes any number of statements on a shared stack, from which blocks collect them. So a label
//! is just one more statement, and neither runs of labels nor `else if` chains make the parser recurse.

use embcc_base::{Position, Reported, Warning};
use embcc_pp::{Standard, TokenKind};

use super::attributes::{Attributes, Subject};
use super::check::Purpose;
use super::function::Function;
use super::jumps::Guard;
use super::keywords::Keyword;
use super::{Parsed, Parser};
use crate::tree::{ExprId, List, Stmt, StmtId, StmtKind};
use crate::types::{Qualifiers, Type};

impl Parser<'_> {
    #[inline]
    pub(super) fn add_statement(&mut self, kind: StmtKind, position: Position) -> StmtId {
        self.body.stmts.push(Stmt { kind, position })
    }

    #[inline]
    pub(super) fn push_statement(&mut self, kind: StmtKind, position: Position) -> StmtId {
        let statement = self.add_statement(kind, position);
        self.statements.push(statement);
        statement
    }

    /// Collects the statements pushed since there were `start`.
    pub(super) fn block_from(&mut self, start: usize, position: Position) -> StmtId {
        let list = List::append(&mut self.body.stmt_lists, self.statements[start..].iter().copied());
        self.statements.truncate(start);
        self.add_statement(StmtKind::Block(list), position)
    }

    /// Opens the scope that a statement has from C99 on, and gives the depth to return to.
    #[inline]
    pub(super) fn open_statement_scope(&mut self) -> u32 {
        let depth = self.scopes.depth();
        if self.is_at_least(Standard::C99) {
            self.scopes.open();
        }
        depth
    }

    /// Reads something in a statement's scope, and gives it as one block.
    #[inline(always)]
    pub(super) fn scoped(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<StmtId> {
        let (start, guard, position) = (self.statements.len(), self.jumps.current, self.token.position);
        let depth = self.scopes.depth();
        if self.at(TokenKind::LeftBrace) || self.is_at_least(Standard::C99) {
            self.scopes.open();
        }
        let outcome = self.nested(rule);
        self.leave_guards(guard);
        outcome?;
        self.scopes.close_to(depth);
        Ok(self.block_from(start, position))
    }

    /// `secondary-block`: the statement that another controls.
    pub(super) fn secondary_block(&mut self) -> Parsed<StmtId> {
        if self.at(TokenKind::LeftBrace) {
            return self.compound_statement();
        }
        self.scoped(|parser| {
            while parser.at(TokenKind::LeftBracket) && parser.attributed_item()? || parser.label()? {}
            if parser.leading.get().is_some() && parser.at(TokenKind::Semicolon) {
                parser.extension(parser.token, "attributes alone as the body of a statement");
                return parser.declaration();
            }
            parser.leading = Attributes::default();
            parser.statement_attributes()?;
            parser.unlabeled_statement()
        })
    }

    /// `label`, if there is one.
    #[inline]
    pub(super) fn label(&mut self) -> Parsed<bool> {
        let keyword = self.keyword;
        match keyword {
            Keyword::Case | Keyword::Default => self.case_labels()?,
            Keyword::None if self.at(TokenKind::Identifier) && self.peek().kind == TokenKind::Colon => {
                self.define_label(self.token);
                self.advance();
                self.advance();
                self.label_attributes()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(never)]
    fn label_attributes(&mut self) -> Parsed<()> {
        let mut attributes = Attributes::default();
        self.attribute_specifiers(&mut attributes)?;
        self.place_attributes(Subject::LABEL, &attributes);
        self.advise_on_label(&attributes);
        Ok(())
    }

    /// `unlabeled-statement`.
    pub(super) fn unlabeled_statement(&mut self) -> Parsed<()> {
        let statement = match self.keyword {
            Keyword::If => self.if_statement()?,
            Keyword::Switch => self.switch_statement()?,
            Keyword::While => self.while_statement()?,
            Keyword::Do => self.do_statement()?,
            Keyword::For => self.for_statement()?,
            Keyword::Goto | Keyword::Break | Keyword::Continue => return self.jump_statement(),
            Keyword::Return => return self.return_statement(),
            Keyword::Asm => return self.asm_statement(),
            Keyword::Else => {
                if !self.recovery.has_skipped {
                    self.error(self.token, "'else' without a previous 'if'", &[]);
                }
                return Err(Reported);
            }
            _ if self.at(TokenKind::LeftBrace) => self.compound_statement()?,
            _ => return self.expression_statement(),
        };
        self.statements.push(statement);
        Ok(())
    }

    fn expression_statement(&mut self) -> Parsed<()> {
        if !self.at(TokenKind::Semicolon) {
            let position = self.token.position;
            let value = self.expression_value()?;
            self.analysis().discarded(value);
            self.push_statement(StmtKind::Expression(value), position);
        }
        self.expect(TokenKind::Semicolon)
    }

    fn controlling_expression(&mut self) -> Parsed<ExprId> {
        let expr = self.expression()?;
        self.analyse(|analysis| analysis.tested(expr));
        Ok(self.condition(expr))
    }

    #[inline(never)]
    pub(super) fn parenthesized(&mut self, rule: fn(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        let position = self.token.position;
        Ok(self.statement_head(rule)?.unwrap_or_else(|| self.erroneous(position)))
    }

    #[inline(never)]
    fn if_statement(&mut self) -> Parsed<StmtId> {
        let depth = self.open_statement_scope();
        let first = self.if_clause()?;
        let mut last = Some(first);
        while let Some(open) = last
            && self.eat_keyword(Keyword::Else)
        {
            let is_chained = self.keyword == Keyword::If;
            let fallthrough = self.jumps.fallthrough.take();
            let next = if is_chained { self.if_clause()? } else { self.secondary_block()? };
            self.jumps.fallthrough = self.jumps.fallthrough.or(fallthrough);
            if let StmtKind::If { otherwise, .. } = &mut self.body.stmts[open].kind {
                *otherwise = Some(next);
            }
            last = is_chained.then_some(next);
        }
        self.scopes.close_to(depth);
        Ok(first)
    }

    fn if_clause(&mut self) -> Parsed<StmtId> {
        let position = self.advance().position;
        let condition = self.parenthesized(Self::controlling_expression)?;
        let then = self.secondary_block()?;
        Ok(self.add_statement(StmtKind::If { condition, then, otherwise: None }, position))
    }

    fn loop_body(&mut self) -> Parsed<StmtId> {
        let here = Some(self.jumps.current);
        let outer = (self.jumps.break_to, self.jumps.continue_to);
        (self.jumps.break_to, self.jumps.continue_to) = (here, here);
        let body = self.secondary_block();
        self.stop_fallthrough();
        (self.jumps.break_to, self.jumps.continue_to) = outer;
        body
    }

    #[inline(never)]
    fn while_statement(&mut self) -> Parsed<StmtId> {
        let position = self.advance().position;
        let depth = self.open_statement_scope();
        let condition = Some(self.parenthesized(Self::controlling_expression)?);
        let body = self.loop_body()?;
        self.scopes.close_to(depth);
        Ok(self.add_statement(StmtKind::Loop { condition, step: None, body }, position))
    }

    #[inline(never)]
    fn do_statement(&mut self) -> Parsed<StmtId> {
        let position = self.advance().position;
        let body = self.loop_body()?;
        if !self.eat_keyword(Keyword::While) {
            return Err(if self.recovery.has_skipped { Reported } else { self.expected("'while'") });
        }
        let depth = self.open_statement_scope();
        let condition = self.parenthesized(Self::controlling_expression)?;
        self.scopes.close_to(depth);
        self.expect(TokenKind::Semicolon)?;
        Ok(self.add_statement(StmtKind::DoWhile(body, condition), position))
    }

    #[inline(never)]
    fn for_statement(&mut self) -> Parsed<StmtId> {
        self.scoped(|parser| {
            let position = parser.advance().position;
            let (condition, step) = parser.statement_head(Self::for_clauses)?.unwrap_or_default();
            let body = parser.loop_body()?;
            parser.push_statement(StmtKind::Loop { condition, step, body }, position);
            Ok(())
        })
    }

    /// Pushes the first clause, and gives the other two.
    #[inline(never)]
    fn for_clauses(&mut self) -> Parsed<(Option<ExprId>, Option<ExprId>)> {
        self.maybe_extension(Self::first_clause)?;
        let condition =
            if self.at(TokenKind::Semicolon) { None } else { Some(self.controlling_expression()?) };
        self.expect(TokenKind::Semicolon)?;
        let step = if self.at(TokenKind::RightParen) { None } else { Some(self.expression_value()?) };
        step.into_iter().for_each(|step| self.analysis().discarded(step));
        Ok((condition, step))
    }

    fn first_clause(&mut self) -> Parsed<()> {
        if !self.at_declaration() && !self.at_unknown_type() && !self.at_standard_attribute() {
            return self.expression_statement();
        }
        let start = self.token;
        self.since(Standard::C99, start, "a declaration in 'for'");
        if !self.is_at_least(Standard::C99) {
            self.scopes.open();
        }
        self.declaration()?;
        if self.is_pedantic() && !self.scopes.declares_only_locals() {
            self.since(Standard::C23, start, "declaring in 'for' what is not an automatic variable");
        }
        Ok(())
    }

    /// `goto`, `break` or `continue`.
    #[inline(never)]
    fn jump_statement(&mut self) -> Parsed<()> {
        let (keyword, token) = (self.keyword, self.advance());
        let position = token.position;
        if keyword != Keyword::Goto {
            let (kind, target, enclosing) = match keyword {
                Keyword::Break => (StmtKind::Break, self.jumps.break_to, "a loop or switch"),
                _ => (StmtKind::Continue, self.jumps.continue_to, "a loop"),
            };
            match target {
                Some(target) => self.cross_guards(self.jumps.current, target, position),
                None => self.misplaced(token, enclosing),
            }
            self.push_statement(kind, position);
        } else if self.eat(TokenKind::Star) {
            self.extension(token, "'goto *'");
            let target = self.expression()?;
            let ty = self.unit.types.pointer_to(Type::VOID.with(Qualifiers::CONST));
            let target = self.convert_as_if_assigned(target, ty, Purpose::Assignment);
            self.push_statement(StmtKind::ComputedGoto(target), position);
        } else {
            let name = self.identifier()?;
            let label = self.label_named(name);
            self.push_goto(label, position);
        }
        self.expect(TokenKind::Semicolon)
    }

    #[inline(never)]
    fn return_statement(&mut self) -> Parsed<()> {
        let position = self.advance().position;
        let value = if self.at(TokenKind::Semicolon) { None } else { Some(self.expression_value()?) };
        self.push_return(value, position);
        self.expect(TokenKind::Semicolon)
    }

    #[inline(never)]
    fn push_return(&mut self, value: Option<ExprId>, position: Position) {
        let Some(Function { name, result, .. }) = self.function else { return };
        let mut value = match value {
            Some(value) if result.is_void() => {
                if !self.ty(value).is_void() {
                    self.violation(
                        Warning::ReturnMismatch,
                        position,
                        "'{}' returns 'void', but this is a value of type '{}'",
                        &[&name, &self.ty(value)],
                    );
                } else {
                    self.extension(position, "returning an expression of type 'void'");
                }
                self.push_statement(StmtKind::Expression(value), position);
                None
            }
            Some(value) => Some(self.convert_as_if_assigned(value, result, Purpose::Return)),
            None if result.is_void() || !self.is_at_least(Standard::C99) => None,
            None => {
                self.violation(
                    Warning::ReturnMismatch,
                    position,
                    "'{}' returns '{}', but there is no value here",
                    &[&name, &result],
                );
                None
            }
        };
        value.into_iter().for_each(|value| self.analysis().returned(value));
        if self.jumps.current != Guard::NONE {
            value = value.map(|value| self.saved_before_exit(value));
            self.cross_guards(self.jumps.current, Guard::NONE, position);
        }
        self.push_statement(StmtKind::Return(value), position);
    }

    /// Works out a value now, since exit code will run before it is used.
    pub(super) fn saved_before_exit(&mut self, value: ExprId) -> ExprId {
        let pending = self.pending.len();
        let value = self.stable(value);
        self.run_pending(pending);
        value
    }
}
