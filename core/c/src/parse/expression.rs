//! Expressions, from the comma down to the postfix operators.
//!
//! Binary operators are read by precedence climbing, so a chain of them is a loop, and an operand with no
//! operator after it costs three calls and not fifteen.

use embcc_base::Position;
use embcc_pp::{Standard, Token, TokenKind};

use super::keywords::Keyword;
use super::{Parsed, Parser};
use crate::tree::{BinaryOperator, Comparison, ComplexPart, ExprId, ExprKind, UnaryOperator};
use crate::types::{Class, Type};

#[derive(Clone, Copy)]
enum Infix {
    Arithmetic(BinaryOperator),
    Comparison(Comparison),
    And,
    Or,
}

/// A binary operator and its precedence, from 1 for the loosest.
#[inline]
fn infix(kind: TokenKind) -> Option<(Infix, u8)> {
    Some(match kind {
        TokenKind::PipePipe => (Infix::Or, 1),
        TokenKind::AmpersandAmpersand => (Infix::And, 2),
        TokenKind::Pipe => (Infix::Arithmetic(BinaryOperator::Or), 3),
        TokenKind::Caret => (Infix::Arithmetic(BinaryOperator::Xor), 4),
        TokenKind::Ampersand => (Infix::Arithmetic(BinaryOperator::And), 5),
        TokenKind::EqualEqual => (Infix::Comparison(Comparison::Equal), 6),
        TokenKind::BangEqual => (Infix::Comparison(Comparison::NotEqual), 6),
        TokenKind::Less => (Infix::Comparison(Comparison::Less), 7),
        TokenKind::LessEqual => (Infix::Comparison(Comparison::LessOrEqual), 7),
        TokenKind::Greater => (Infix::Comparison(Comparison::Greater), 7),
        TokenKind::GreaterEqual => (Infix::Comparison(Comparison::GreaterOrEqual), 7),
        TokenKind::LessLess => (Infix::Arithmetic(BinaryOperator::ShiftLeft), 8),
        TokenKind::GreaterGreater => (Infix::Arithmetic(BinaryOperator::ShiftRight), 8),
        TokenKind::Plus => (Infix::Arithmetic(BinaryOperator::Add), 9),
        TokenKind::Minus => (Infix::Arithmetic(BinaryOperator::Subtract), 9),
        TokenKind::Star => (Infix::Arithmetic(BinaryOperator::Multiply), 10),
        TokenKind::Slash => (Infix::Arithmetic(BinaryOperator::Divide), 10),
        TokenKind::Percent => (Infix::Arithmetic(BinaryOperator::Remainder), 10),
        _ => return None,
    })
}

/// The operator of a compound assignment.
#[inline]
fn compound_operator(kind: TokenKind) -> Option<BinaryOperator> {
    Some(match kind {
        TokenKind::PlusEqual => BinaryOperator::Add,
        TokenKind::MinusEqual => BinaryOperator::Subtract,
        TokenKind::StarEqual => BinaryOperator::Multiply,
        TokenKind::SlashEqual => BinaryOperator::Divide,
        TokenKind::PercentEqual => BinaryOperator::Remainder,
        TokenKind::AmpersandEqual => BinaryOperator::And,
        TokenKind::PipeEqual => BinaryOperator::Or,
        TokenKind::CaretEqual => BinaryOperator::Xor,
        TokenKind::LessLessEqual => BinaryOperator::ShiftLeft,
        TokenKind::GreaterGreaterEqual => BinaryOperator::ShiftRight,
        _ => return None,
    })
}

impl Parser<'_> {
    /// `expression`.
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment_expression()?;
        while self.at(TokenKind::Comma) {
            let position = self.advance().position;
            let right = self.nested(Self::assignment_expression)?;
            let result = self.comma_operator(left, right, position);
            self.analyse_always(|analysis| analysis.comma(left, result));
            left = result;
        }
        Ok(left)
    }

    #[inline(never)]
    fn comma_operator(&mut self, left: ExprId, right: ExprId, position: Position) -> ExprId {
        self.forms.effect = position;
        // In C89 only an lvalue decays, which `sizeof` can tell.
        let stays_array = self.facts.unevaluated > 0
            && !self.is_at_least(Standard::C99)
            && self.class_of(right).contains(Class::ARRAY)
            && !self.is_lvalue(right);
        if stays_array { right } else { self.comma(left, right, position) }
    }

    pub(super) fn expression_value(&mut self) -> Parsed<ExprId> {
        let expr = self.expression()?;
        Ok(self.value(expr))
    }

    /// `assignment-expression`.
    pub(super) fn assignment_expression(&mut self) -> Parsed<ExprId> {
        let left = self.conditional_expression()?;
        let operator = compound_operator(self.token.kind);
        if operator.is_none() && !self.at(TokenKind::Equal) {
            return Ok(left);
        }
        let Token { kind, position, .. } = self.advance();
        let right = self.nested(Self::assignment_expression)?;
        self.forms.effect = position;
        let Some(operator) = operator else {
            let result = self.assign(left, right, position);
            self.analyse(|analysis| analysis.assignment(left, right, result));
            return Ok(result);
        };
        self.analyse(|analysis| analysis.updating(kind, left, right));
        Ok(self.update(operator, left, right, false, position))
    }

    /// `conditional-expression`.
    #[inline]
    pub(super) fn conditional_expression(&mut self) -> Parsed<ExprId> {
        let mut first = self.cast_expression()?;
        if infix(self.token.kind).is_some() {
            first = self.binary_operators(first, 0)?;
        }
        if self.at(TokenKind::Question) {
            self.nested(|parser| parser.conditional_branches(first))
        } else {
            Ok(first)
        }
    }

    #[inline(never)]
    fn conditional_branches(&mut self, first: ExprId) -> Parsed<ExprId> {
        let (position, pending) = (self.advance().position, self.pending.len());
        let (condition, then) = if self.at(TokenKind::Colon) {
            self.extension(position, "'?:' without a middle operand");
            let first = self.promote_bit_field(first);
            let first = self.stable(first);
            (first, first)
        } else {
            self.analyse(|analysis| analysis.tested(first));
            (first, self.skipped_if(first, Some(false), Self::expression)?)
        };
        self.expect(TokenKind::Colon)?;
        let otherwise = self.skipped_if(first, Some(true), Self::conditional_expression)?;
        let result = self.conditional(condition, then, otherwise, position);
        if self.is_literal(result) {
            self.note_folding(result, &[condition, then, otherwise]);
        }
        Ok(self.after_pending(pending, result))
    }

    /// Applies to `left` each following operator that binds tighter than `floor`.
    #[inline(never)]
    fn binary_operators(&mut self, mut left: ExprId, floor: u8) -> Parsed<ExprId> {
        while let Some((operator, precedence)) =
            infix(self.token.kind).filter(|&(_, precedence)| precedence > floor)
        {
            let token @ Token { position, .. } = self.advance();
            let deciding =
                matches!(operator, Infix::And | Infix::Or).then_some(matches!(operator, Infix::Or));
            let right = self.skipped_if(left, deciding, |parser| {
                parser.nested(|parser| {
                    let right = parser.cast_expression()?;
                    match infix(parser.token.kind) {
                        Some((_, next)) if next > precedence => parser.binary_operators(right, precedence),
                        _ => Ok(right),
                    }
                })
            })?;
            let result = match operator {
                Infix::Arithmetic(operator) => self.binary(operator, left, right, position),
                Infix::Comparison(comparison) => self.compare(comparison, left, right, position),
                Infix::And => self.logical(ExprKind::And, left, right, position),
                Infix::Or => self.logical(ExprKind::Or, left, right, position),
            };
            self.analyse_infix(token, left, right, result);
            left = result;
        }
        Ok(left)
    }

    /// `constant-expression`, where `what` must be an integer. `None` if it is not, which has been reported.
    #[inline(never)]
    pub(super) fn integer_constant_expression(&mut self, what: &str) -> Parsed<Option<i128>> {
        let operands = self.forms.variable_operands;
        let expr = self.nested(Self::conditional_expression)?;
        let value = self.value(expr);
        Ok(self.integer_constant(value, what).inspect(|_| self.check_constant_form(value, operands)))
    }

    /// The end of a range that starts at `first`, which is that again unless `...` follows.
    pub(super) fn range_end(&mut self, first: Option<i128>, what: &str) -> Parsed<Option<i128>> {
        if !self.eat(TokenKind::Ellipsis) {
            return Ok(first);
        }
        self.extension(self.previous, "ranges");
        self.integer_constant_expression(what)
    }

    /// `cast-expression`, with `unary-expression`.
    pub(super) fn cast_expression(&mut self) -> Parsed<ExprId> {
        use TokenKind::*;
        let kind = self.token.kind;
        match kind {
            Identifier if self.keyword == Keyword::None => self.postfix_expression(),
            LeftParen if self.at_parenthesized_type() => self.cast_or_compound_literal(),
            Star | Ampersand | Plus | Minus | Tilde | Bang | PlusPlus | MinusMinus => self.prefix_operator(),
            AmpersandAmpersand => self.label_address(),
            _ => match self.keyword {
                Keyword::Extension => self.extension_operator(),
                Keyword::Real | Keyword::Imaginary => self.prefix_operator(),
                Keyword::Sizeof | Keyword::Alignof => self.nested(Self::sizeof_or_alignof),
                _ => self.postfix_expression(),
            },
        }
    }

    fn at_parenthesized_type(&mut self) -> bool {
        self.at(TokenKind::LeftParen) && {
            let next = self.peek();
            self.keyword_of(next).starts_literal_type() || self.is_typedef_name(next)
        }
    }

    #[inline(never)]
    fn extension_operator(&mut self) -> Parsed<ExprId> {
        self.maybe_extension(|parser| parser.nested(Self::cast_expression))
    }

    #[inline(never)]
    fn cast_or_compound_literal(&mut self) -> Parsed<ExprId> {
        let (position, pending) = (self.token.position, self.pending.len());
        let literal = self.literal_type()?;
        if self.at(TokenKind::LeftBrace) {
            return self.postfix_operators(|parser| parser.compound_literal(literal, pending, position));
        }
        let (operands, nodes) = (self.forms.variable_operands, self.body.exprs.len());
        let operand = self.nested(Self::cast_expression)?;
        let is_lone = self.forms.variable_operands == operands.wrapping_add(1)
            && (self.body.exprs.len() == nodes + 1 || self.body[operand].kind.is_place());
        let operand = self.value(operand);
        let is_to_integer = self.types().is(literal.ty, Class::INTEGER);
        if is_to_integer
            && is_lone
            && self.is_literal(operand)
            && self.class_of(operand).contains(Class::FLOAT)
        {
            // An integer constant expression may cast a floating constant.
            self.forms.variable_operands = operands;
        }
        let result = self.cast(operand, literal.ty, position);
        if self.is_literal(result) && self.has_variable_operands(operands) {
            self.note_irregular(result);
        }
        if !is_to_integer {
            self.count_variable_operand();
        }
        if self.in_static_initializer {
            // A constant cast to a variably modified type does not need its sizes.
            self.pending.truncate(pending);
        }
        self.analyse_always(|analysis| analysis.cast(operand, result, position));
        Ok(self.after_pending(pending, result))
    }

    #[inline(never)]
    fn prefix_operator(&mut self) -> Parsed<ExprId> {
        let (keyword, token @ Token { kind, position, .. }) = (self.keyword, self.advance());
        let operand = self.nested(Self::cast_expression)?;
        let result = match (kind, keyword) {
            (TokenKind::Star, _) => self.dereference(operand, position),
            (TokenKind::Ampersand, _) => self.address_of(operand, position),
            (TokenKind::Plus, _) => self.unary(None, operand, position),
            (TokenKind::Minus, _) => self.unary(Some(UnaryOperator::Negate), operand, position),
            (TokenKind::Tilde, _) => self.unary(Some(UnaryOperator::Complement), operand, position),
            (TokenKind::Bang, _) => self.not(operand, position),
            (_, Keyword::Real) => self.part(operand, ComplexPart::Real, position),
            (_, Keyword::Imaginary) => self.part(operand, ComplexPart::Imaginary, position),
            _ => self.increment(kind, operand, false, position),
        };
        if self.is_literal(result) {
            self.note_folding(result, &[operand]);
            // A `+` makes no node, and yet a floating constant after it is not the operand of a cast.
            if self.class_of(result).contains(Class::FLOAT) {
                self.count_variable_operand();
            }
        }
        self.analyse(|analysis| analysis.prefix(token, operand, result));
        Ok(result)
    }

    #[inline(never)]
    fn increment(&mut self, kind: TokenKind, place: ExprId, gives_old: bool, position: Position) -> ExprId {
        let operator =
            if kind == TokenKind::PlusPlus { BinaryOperator::Add } else { BinaryOperator::Subtract };
        let one = self.integer(1, Type::INT, position);
        self.forms.effect = position;
        if self.is_pedantic() && self.class_of(place).contains(Class::COMPLEX) {
            self.extension(position, "'++' and '--' on complex values");
        }
        self.update(operator, place, one, gives_old, position)
    }

    #[inline(never)]
    fn label_address(&mut self) -> Parsed<ExprId> {
        let position = self.advance().position;
        let name = self.identifier()?;
        if self.function.is_none() {
            return Ok(self.invalid(name, "the label '{}' is outside any function", &[&name]));
        }
        self.extension(position, "the address of a label");
        let label = self.label_named(name);
        self.body.labels[label].is_address_taken = true;
        Ok(self.node(ExprKind::LabelAddress(label), Type::VOID_POINTER, position))
    }

    #[inline(never)]
    fn sizeof_or_alignof(&mut self) -> Parsed<ExprId> {
        if self.is_pedantic() {
            self.note_keyword();
        }
        let (is_sizeof, keyword, pending) =
            (self.keyword == Keyword::Sizeof, self.advance(), self.pending.len());
        let outer = (self.in_static_initializer, self.is_measuring, self.forms.effect);
        (self.in_static_initializer, self.is_measuring) = (false, true);
        let operand = self.unevaluated_unless(
            |parser, &operand| {
                is_sizeof
                    && (parser.types().is_variable_array(parser.ty(operand))
                        || parser.types().has_folded_size(parser.ty(operand)))
            },
            |parser| parser.measured_operand(keyword.position, pending),
        );
        (self.in_static_initializer, self.is_measuring, _) = outer;
        Ok(self.measure(operand?, is_sizeof, self.forms.effect != outer.2, keyword, pending))
    }

    #[inline(always)]
    fn measured_operand(&mut self, position: Position, pending: usize) -> Parsed<ExprId> {
        if !self.at_parenthesized_type() {
            return self.cast_expression();
        }
        let literal = self.literal_type()?;
        match self.at(TokenKind::LeftBrace) {
            true => self.postfix_operators(|parser| parser.compound_literal(literal, pending, position)),
            // Only its type is read.
            false => Ok(self.node(ExprKind::Error, literal.ty, position)),
        }
    }

    #[inline(never)]
    fn measure(
        &mut self,
        operand: ExprId,
        is_sizeof: bool,
        has_effects: bool,
        keyword: Token,
        pending: usize,
    ) -> ExprId {
        let ty = self.type_of_operand(operand, has_effects, if is_sizeof { "sizeof" } else { "_Alignof" });
        let is_measurable = self.types().is(ty, Class::COMPLETE | Class::FUNCTION)
            || ty.is_void()
            || (!is_sizeof && self.types().is(ty, Class::ARRAY));
        if !(is_sizeof && (self.types().is_variable_array(ty) || self.types().has_folded_size(ty))) {
            self.pending.truncate(pending);
        }
        if !is_measurable || ty.is_error() {
            return self.invalid(
                keyword,
                "E0005 '{}' cannot apply to the incomplete type '{}'",
                &[&keyword, &ty],
            );
        }
        if self.is_pedantic() {
            let is_standard = !keyword.spelling(self.names()).starts_with(b"__");
            if !self.types().is_complete(ty) {
                self.extension(keyword, "measuring 'void', a function or an array of unknown length");
            } else if !is_sizeof && is_standard && self.body[operand].kind != ExprKind::Error {
                self.extension(keyword, "the alignment of an expression");
            }
        }
        let result = match is_sizeof {
            true => {
                let size = self.size_expression(ty, keyword.position);
                if self.types().has_folded_size(ty) {
                    self.count_variable_operand();
                    self.note_irregular(size);
                }
                self.analysis().measured(operand, size);
                size
            }
            false => {
                self.integer(self.alignment_of(operand).into(), self.types().size_type, keyword.position)
            }
        };
        self.after_pending(pending, result)
    }

    /// `postfix-expression`.
    #[inline]
    fn postfix_expression(&mut self) -> Parsed<ExprId> {
        self.postfix_operators(Self::primary_expression)
    }

    /// Reads an operand and the postfix operators after it. Each deepens the tree without recursion here.
    #[inline(always)]
    fn postfix_operators(&mut self, operand: impl FnOnce(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        use TokenKind::*;
        let outer = core::mem::replace(&mut self.deepest, self.nesting);
        let mut expr = operand(self)?;
        while matches!(self.token.kind, Arrow | Dot | LeftParen | LeftBracket | PlusPlus | MinusMinus) {
            self.reach_depth(self.deepest + 1)?;
            expr = self.postfix_operator(expr)?;
        }
        self.deepest = self.deepest.max(outer);
        Ok(expr)
    }

    #[inline(never)]
    pub(super) fn postfix_operator(&mut self, operand: ExprId) -> Parsed<ExprId> {
        let Token { kind, position, .. } = self.advance();
        Ok(match kind {
            TokenKind::Arrow | TokenKind::Dot => {
                let name = self.identifier()?;
                let member = self.member_access(operand, kind == TokenKind::Arrow, name, position);
                self.analysis().designated(name.name, name.span(), member);
                member
            }
            TokenKind::LeftParen => {
                let start = self.argument_expression_list()?;
                self.forms.effect = position;
                if self.is_thorough() {
                    self.analyse_call(operand, start);
                }
                self.call(operand, start, self.position(operand))
            }
            TokenKind::LeftBracket => {
                let index = self.nested(Self::expression)?;
                self.expect(TokenKind::RightBracket)?;
                let element = self.subscript(operand, index, position);
                self.analyse(|analysis| analysis.subscript(operand, index, element));
                element
            }
            _ => self.increment(kind, operand, true, position),
        })
    }

    /// Stacks the arguments up to and past `)`, and gives where they start.
    #[inline]
    pub(super) fn argument_expression_list(&mut self) -> Parsed<usize> {
        let start = self.arguments.len();
        let mut is_more = !self.at(TokenKind::RightParen);
        while is_more {
            let argument = self.nested(Self::assignment_expression)?;
            self.arguments.push(argument);
            is_more = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightParen)?;
        Ok(start)
    }
}
