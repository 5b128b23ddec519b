//! Primary expressions: names, literals, parentheses and `_Generic`.
//!
//! The preprocessor's crate decodes the spellings of literals; this file gives them their types.

use alloc::vec::Vec;

use embcc_base::{Name, Position, Span, Warning};
use embcc_pp::{
    Encoding, IntegerLiteral, Number, Standard, TokenKind, decode_character, decode_number, decode_string,
};
use embcc_targets::IntegerRank;
use smallvec::SmallVec;

use super::keywords::Keyword;
use super::scope::{Meaning, Namespace};
use super::suggestions::Role;
use super::{Parsed, Parser};
use crate::constant::Real;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Length, Qualifiers, Type};
use crate::unit::{GlobalFlags, GlobalId, Linkage, StringLiteral};

impl Parser<'_> {
    /// `primary-expression`.
    #[inline]
    pub(super) fn primary_expression(&mut self) -> Parsed<ExprId> {
        match self.token.kind {
            TokenKind::Identifier if self.keyword == Keyword::None => {
                match self.scopes.meaning(self.token.name) {
                    Meaning::Local(local) => {
                        let position = self.advance().position;
                        self.count_variable_operand();
                        Ok(self.local_place(local, position))
                    }
                    Meaning::Undeclared => self.undeclared_identifier(),
                    Meaning::Type(ty) if !ty.is_error() => Err(self.expected("an expression")),
                    _ => {
                        let token = self.advance();
                        Ok(self.named(token.name, token.span()))
                    }
                }
            }
            TokenKind::Number => Ok(self.number()),
            TokenKind::LeftParen => {
                self.advance();
                let inner = if self.at(TokenKind::LeftBrace) {
                    self.statement_expression()?
                } else {
                    self.nested(Self::expression)?
                };
                self.expect(TokenKind::RightParen)?;
                Ok(inner)
            }
            _ => self.rare_primary_expression(),
        }
    }

    #[inline(never)]
    fn rare_primary_expression(&mut self) -> Parsed<ExprId> {
        let position = self.token.position;
        if self.is_pedantic() {
            self.note_keyword();
        }
        match (self.token.kind, self.keyword) {
            (_, Keyword::Nullptr) => {
                self.advance();
                self.count_variable_operand();
                Ok(self.zero(self.types().null_pointer_type, position))
            }
            (TokenKind::String, _) => Ok(self.string_literal()),
            (TokenKind::Character, _) => Ok(self.character_constant()),
            (_, Keyword::Generic) => self.nested(Self::generic_selection),
            (_, keyword @ (Keyword::True | Keyword::False)) => {
                self.advance();
                Ok(self.integer((keyword == Keyword::True).into(), Type::BOOL, position))
            }
            (_, Keyword::FunctionName) => {
                if self.function.is_none() {
                    self.extension(position, "'__func__' outside a function");
                }
                self.advance();
                self.count_variable_operand();
                Ok(self.function_name(position))
            }
            _ => Err(self.expected("an expression")),
        }
    }

    /// `__func__`.
    pub(super) fn function_name(&mut self, position: Position) -> ExprId {
        self.text = self.function.map_or(Vec::new(), |function| self.names().bytes(function.name).to_vec());
        self.string_of_text(Type::CHAR.with(Qualifiers::CONST), position)
    }

    /// What a declared ordinary identifier designates.
    #[inline(never)]
    pub(super) fn named(&mut self, name: Name, span: Span) -> ExprId {
        let position = span.start;
        match self.scopes.meaning(name) {
            Meaning::Local(local) => self.local_place(local, position),
            Meaning::Global(global) => {
                self.count_variable_operand();
                if self.unit.globals[global].linkage == Linkage::Internal {
                    self.note_static(global, position);
                }
                let place = self.global_place(global, self.visible_type(global, name), position);
                self.analysis().designated(name, span, place);
                place
            }
            Meaning::Underspecified => {
                self.invalid(span, "'{}' cannot be used in its own initializer", &[&name])
            }
            Meaning::VariableArray(pointer) => {
                self.count_variable_operand();
                let pointer = self.local_value(pointer, position);
                self.dereference(pointer, position)
            }
            Meaning::Enumerator(index) => {
                self.analyse_mention(name, span);
                let (value, ty) = self.scopes.enumerators[index as usize];
                self.integer(value, ty, position)
            }
            _ => {
                self.note_damage();
                self.erroneous(position)
            }
        }
    }

    pub(super) fn global_place(&mut self, global: GlobalId, ty: Type, position: Position) -> ExprId {
        let flags = &mut self.unit.globals[global].flags;
        *flags |= GlobalFlags::REFERENCED;
        self.body.calls_returns_twice |= flags.contains(GlobalFlags::RETURNS_TWICE);
        self.node(ExprKind::Global(global), ty, position)
    }

    #[inline(never)]
    fn undeclared_identifier(&mut self) -> Parsed<ExprId> {
        let token = self.advance();
        let (operands, effect) = (self.forms.variable_operands, self.forms.effect);
        if let Some(builtin) = self.builtin_expression(token)? {
            (self.forms.variable_operands, self.forms.effect) = (operands, effect);
            return Ok(builtin);
        }
        if self.at(TokenKind::LeftParen) {
            self.declare_implicitly(token);
        } else {
            if !core::mem::take(&mut self.recovery.has_lost_name) {
                self.undeclared(token, Role::Value);
            }
            self.scopes.bind_outermost(Namespace::Ordinary, token.name, Meaning::Error);
        }
        Ok(self.named(token.name, token.span()))
    }

    #[inline(never)]
    fn number(&mut self) -> ExprId {
        let token = self.advance();
        let position = token.position;
        // Most numbers are a few decimal digits, which every `int` holds.
        let digits = self.names().bytes(token.name);
        if matches!(digits, [_] | [b'1'..=b'9', ..])
            && digits.len() < 5
            && digits.iter().all(u8::is_ascii_digit)
        {
            let value = digits.iter().fold(0u16, |value, digit| value * 10 + u16::from(digit - b'0'));
            return self.node(ExprKind::Integer(value.into()), Type::INT, position);
        }
        let (value, ty, is_imaginary) =
            match decode_number(token, &self.unit.types.model, self.preprocessor.context) {
                Err(_) => return self.erroneous(position),
                Ok(Number::Integer(literal)) => (
                    Real::Integer(literal.value.into()),
                    self.integer_type(literal, position),
                    literal.is_imaginary,
                ),
                Ok(Number::BitPrecise(literal)) => {
                    self.preprocessor.note_number(token);
                    return self.bit_precise_constant(token, literal);
                }
                Ok(Number::Float(literal)) => {
                    self.count_variable_operand();
                    (Real::Float(literal.value), Type::floating(literal.rank), literal.is_imaginary)
                }
            };
        self.preprocessor.note_number(token);
        let literal = self.real(value, ty, position);
        if !is_imaginary {
            return literal;
        }
        let zero = self.zero(ty, position);
        self.complex(zero, literal, position)
    }

    /// The first type that an integer constant's form allows and that holds its value.
    fn integer_type(&mut self, literal: IntegerLiteral, position: Position) -> Type {
        let types = self.types();
        let holds =
            |ty: Type| literal.value >> (types.bits_of(ty) - 1) >> u32::from(!types.is_signed(ty)) == 0;
        for rank in [IntegerRank::Int, IntegerRank::Long, IntegerRank::LongLong]
            .into_iter()
            .filter(|&rank| rank >= literal.rank)
        {
            let (signed, unsigned) = (Type::integer(rank, true), Type::integer(rank, false));
            if !literal.is_unsigned && holds(signed) {
                return signed;
            }
            // Before there was `long long`, a large decimal constant was `unsigned long`.
            let is_widest = rank == IntegerRank::Long && !self.is_at_least(Standard::C99);
            if (literal.is_unsigned || !literal.is_decimal || is_widest) && holds(unsigned) {
                return unsigned;
            }
        }
        self.violation(
            Warning::ImplicitlyUnsignedLiteral,
            position,
            "the constant is so large that it is unsigned",
            &[],
        );
        Type::UNSIGNED_LONG_LONG
    }

    /// The type of a code unit.
    fn unit_type(&self, encoding: Encoding) -> Type {
        let model = &self.types().model;
        match encoding {
            Encoding::Utf8 if self.is_at_least(Standard::C23) => Type::UNSIGNED_CHAR,
            Encoding::Plain | Encoding::Utf8 => Type::CHAR,
            Encoding::Utf16 => Type::integer(model.int16_rank(), false),
            Encoding::Utf32 => Type::integer(model.int32_rank, false),
            Encoding::Wide => Type::integer(model.wchar_rank, model.wchar_is_signed),
        }
    }

    fn character_constant(&mut self) -> ExprId {
        let token = self.advance();
        let Ok(literal) = decode_character(token, &self.unit.types.model, self.preprocessor.context) else {
            return self.erroneous(token.position);
        };
        self.preprocessor.note_quoted(token);
        let ty = match literal.encoding {
            Encoding::Plain => Type::INT,
            Encoding::Utf8 => Type::UNSIGNED_CHAR,
            encoding => self.unit_type(encoding),
        };
        self.integer(literal.value.into(), ty, token.position)
    }

    /// Decodes adjacent string literals into `text`, and gives their encoding.
    pub(super) fn concatenate_strings(&mut self) -> Encoding {
        let mut tokens = SmallVec::<[_; 4]>::new();
        let mut encoding = Encoding::Plain;
        while self.at(TokenKind::String) {
            let token = self.advance();
            let own = Encoding::of(token, self.names());
            if encoding == Encoding::Plain {
                encoding = own;
            } else if own != Encoding::Plain && own != encoding {
                self.error(token, "string literals with different prefixes cannot be joined", &[]);
            }
            self.preprocessor.note_quoted(token);
            tokens.push(token);
        }
        self.text.clear();
        for token in tokens {
            // A bad escape has been reported, and the text without it serves for checking the rest.
            _ = decode_string(
                token,
                encoding,
                &self.unit.types.model,
                self.preprocessor.context,
                &mut self.text,
            );
        }
        encoding
    }

    /// Reads string literals without a prefix into `text`.
    #[inline(never)]
    pub(super) fn plain_text(&mut self) -> Parsed<()> {
        let first = self.token;
        if !self.at(TokenKind::String) {
            return Err(self.expected("a string literal"));
        }
        if !matches!(self.concatenate_strings(), Encoding::Plain | Encoding::Utf8) {
            self.error(first, "a wide string literal is not allowed here", &[]);
        }
        Ok(())
    }

    fn string_literal(&mut self) -> ExprId {
        let position = self.token.position;
        let encoding = self.concatenate_strings();
        self.count_variable_operand();
        let unit = self.unit_type(encoding);
        if self.is_pedantic() {
            self.preprocessor
                .note_string_length(position, self.text.len() as u64 / self.types().size_of(unit));
        }
        self.string_of_text(unit, position)
    }

    /// The string literal whose code units are in `text`.
    pub(super) fn string_of_text(&mut self, element: Type, position: Position) -> ExprId {
        let element_size = self.types().size_of(element);
        self.text.resize(self.text.len() + element_size as usize, 0);
        let literal = StringLiteral {
            bytes: self.preprocessor.context.names.intern(&self.text),
            element_size: element_size as u8,
        };
        let string = *self.strings.entry(literal).or_insert_with(|| self.unit.strings.push(literal));
        let ty = self.unit.types.array_of(element, Length::Fixed(self.text.len() as u64 / element_size));
        self.node(ExprKind::String(string), ty, position)
    }

    /// `generic-selection`.
    #[inline(never)]
    fn generic_selection(&mut self) -> Parsed<ExprId> {
        let keyword = self.advance();
        self.expect(TokenKind::LeftParen)?;
        let controlling =
            self.unevaluated(|parser| parser.assignment_expression().map(|expr| parser.value(expr)))?;
        let (mut chosen, mut default) = (None, None);
        let mut seen = Vec::new();
        while self.eat(TokenKind::Comma) {
            let position = self.token.position;
            let ty = if self.eat_keyword(Keyword::Default) { None } else { Some(self.type_name()?) };
            self.expect(TokenKind::Colon)?;
            let is_chosen = ty.map(|ty| self.types().compatible(ty, self.ty(controlling)));
            let expr = match is_chosen {
                Some(true) => self.assignment_expression()?,
                _ => self.unevaluated(Self::assignment_expression)?,
            };
            self.check_association(ty, &seen, position);
            seen.push(ty);
            match is_chosen {
                None => default = Some(expr),
                Some(true) => chosen = Some(expr),
                Some(false) => {}
            }
        }
        if seen.is_empty() {
            return Err(self.expected("','"));
        }
        self.expect(TokenKind::RightParen)?;
        let ty = self.ty(controlling);
        Ok(chosen
            .or(default)
            .filter(|_| !ty.is_error())
            .unwrap_or_else(|| self.invalid(keyword, "no association matches '{}'", &[&ty])))
    }

    /// Checks the type of an association, which is `None` for `default`, against those before it.
    #[inline(never)]
    fn check_association(&mut self, ty: Option<Type>, earlier: &[Option<Type>], position: Position) {
        if ty.is_some_and(|ty| self.types().is(ty, Class::HAS_FOLDED_LENGTH)) {
            self.extension(
                position,
                "an association with a length that is not an integer constant expression",
            );
        }
        let types = self.types();
        match ty {
            None if earlier.contains(&None) => {
                self.error(position, "'_Generic' can have only one 'default'", &[])
            }
            Some(ty) if !types.is_complete(ty) || types.is(ty, Class::VARIABLY_MODIFIED) => self.error(
                position,
                "an association needs a complete type of constant size, not '{}'",
                &[&ty],
            ),
            Some(ty)
                if earlier
                    .iter()
                    .flatten()
                    .any(|&other| !other.is_error() && types.compatible(ty, other)) =>
            {
                self.error(position, "two associations match '{}'", &[&ty])
            }
            _ => return,
        };
    }
}
