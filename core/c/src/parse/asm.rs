//! `asm` statements and labels.
//!
//! Operand names are resolved to numbers here. What a constraint means is the back end's business, apart
//! from the letters for memory, which every machine shares.

use alloc::boxed::Box;
use alloc::string::ToString;
use alloc::vec::Vec;

use embcc_base::{Name, Position};
use embcc_pp::TokenKind;

use super::attributes::Attributes;
use super::declarator::Declarator;
use super::keywords::Keyword;
use super::specifiers::Specifiers;
use super::{Parsed, Parser};
use crate::tree::{Asm, AsmOperand, ExprId, ExprKind, StmtKind};
use crate::types::Class;
use crate::unit::{Definition, GlobalFlags};

/// GCC's limit on the operands of one statement.
const MOST_OPERANDS: usize = 30;

/// The name of each operand by number; `None` where it has none.
type OperandNames = Vec<Option<Name>>;

impl Parser<'_> {
    /// `asm("name")` after a declarator.
    #[inline(never)]
    pub(super) fn asm_label(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        self.advance();
        self.expect(TokenKind::LeftParen)?;
        attributes.edit().symbol.asm_name = Some(self.string_as_name()?);
        self.expect(TokenKind::RightParen)
    }

    /// Declares a variable that lives in the register that its label names.
    #[inline(never)]
    pub(super) fn global_register(&mut self, name: Name, specifiers: &Specifiers, declarator: &Declarator) {
        let global = self.declare_global(name, specifiers, declarator, false);
        self.unit.globals[global].flags |= GlobalFlags::REGISTER;
        self.ready.push_back(Definition::Register(global));
    }

    #[inline(never)]
    pub(super) fn asm_statement(&mut self) -> Parsed<()> {
        let position = self.advance().position;
        let mut asm = Box::<Asm>::default();
        while matches!(self.keyword, Keyword::Volatile | Keyword::Inline | Keyword::Goto) {
            asm.is_volatile |= self.keyword != Keyword::Inline;
            self.advance();
        }
        self.expect(TokenKind::LeftParen)?;
        asm.position = self.token.position;
        self.plain_text()?;
        asm.template = self.text.clone();
        asm.is_extended = self.at(TokenKind::Colon);
        let mut names = OperandNames::new();
        asm.outputs = self.asm_section(|parser| parser.asm_operand(true, &mut names))?;
        asm.inputs = self.asm_section(|parser| parser.asm_operand(false, &mut names))?;
        asm.clobbers = self.asm_section(Self::string_as_name)?;
        let ties =
            asm.outputs.iter().filter(|output| self.names().bytes(output.constraint).contains(&b'+')).count();
        names.resize(names.len() + ties, None);
        if names.len() > MOST_OPERANDS {
            self.error(position, "an 'asm' statement can have at most {} operands", &[&MOST_OPERANDS]);
        }
        asm.labels = self.asm_section(|parser| {
            let label = parser.identifier()?;
            names.push(Some(label.name));
            Ok(parser.label_named(label))
        })?;
        self.expect(TokenKind::RightParen)?;
        asm.is_volatile |= asm.outputs.is_empty();
        if asm.is_extended {
            asm.template = self.number_operands(&asm.template, &names, true, asm.position);
        }
        let asm = self.body.asms.push(*asm);
        self.push_statement(StmtKind::Asm(asm), position);
        self.expect(TokenKind::Semicolon)
    }

    /// A colon and the list after it, either of which may be absent.
    fn asm_section<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.eat(TokenKind::Colon) && !self.at(TokenKind::Colon) && !self.at(TokenKind::RightParen) {
            items.push(item(self)?);
            while self.eat(TokenKind::Comma) {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    fn asm_operand(&mut self, is_output: bool, names: &mut OperandNames) -> Parsed<AsmOperand> {
        let mut name = None;
        if self.eat(TokenKind::LeftBracket) {
            let token = self.identifier()?;
            name = Some(token.name);
            if names.contains(&name) {
                self.error(token, "two operands are named '{}'", &[&token]);
            }
            self.expect(TokenKind::RightBracket)?;
        }
        names.push(name);
        let position = self.token.position;
        self.plain_text()?;
        let constraint = self.number_operands(&self.text.clone(), names, false, position);
        self.expect(TokenKind::LeftParen)?;
        let operand = self.nested(Self::expression)?;
        self.expect(TokenKind::RightParen)?;
        if constraint.iter().any(|letter| b"=+".contains(letter)) != is_output {
            self.error(position, "outputs, and only outputs, have '=' or '+' in their constraint", &[]);
        }
        let expr = self.check_asm_operand(operand, &constraint, is_output);
        Ok(AsmOperand { constraint: self.intern(&constraint), expr })
    }

    #[inline(never)]
    fn check_asm_operand(&mut self, operand: ExprId, constraint: &[u8], is_output: bool) -> ExprId {
        let (ty, position, is_lvalue) = (self.ty(operand), self.position(operand), self.is_lvalue(operand));
        let is_memory = |letter: &u8| b"moV<>".contains(letter);
        let needs_memory = constraint.iter().any(is_memory)
            && constraint.iter().all(|letter| is_memory(letter) || b"=+&%,".contains(letter));
        if is_output && !is_lvalue {
            return self.invalid(position, "an 'asm' output must be an lvalue", &[&ty]);
        }
        if is_output && ty.is_const() && !self.class_of(operand).contains(Class::ARRAY) {
            return self.invalid(position, "E0007 something of type '{}' is read-only", &[&ty]);
        }
        if needs_memory && is_lvalue {
            if self.bit_field_width(operand).is_some() {
                return self.invalid(position, "a bit-field cannot be a memory operand", &[]);
            }
            self.note_address_taken(operand);
            // An array stands for its own bytes here, and does not decay.
            return if is_output {
                operand
            } else {
                self.node(ExprKind::Load(operand), ty.unqualified(), position)
            };
        }
        if ty.is_void() {
            return self.invalid(position, "an 'asm' operand cannot have type 'void'", &[]);
        }
        if is_output {
            return operand;
        }
        let value = self.value(operand);
        self.evaluator()
            .integer(value)
            .map_or(value, |constant| self.integer(constant, self.ty(value), position))
    }

    /// Changes each `[name]` to its operand's number; in a template, only after `%` and perhaps a letter.
    #[inline(never)]
    fn number_operands(
        &mut self,
        text: &[u8],
        names: &OperandNames,
        is_template: bool,
        position: Position,
    ) -> Vec<u8> {
        let mut numbered = Vec::with_capacity(text.len());
        let mut rest = text;
        while !rest.is_empty() {
            let (plain, precedes_name) = match rest {
                [b'[', ..] if !is_template => (0, true),
                [b'%', b'%', ..] => (2, false),
                [b'%', b'[', ..] => (1, true),
                [b'%', letter, b'[', ..] if letter.is_ascii_alphabetic() => (2, true),
                _ => (1, false),
            };
            numbered.extend_from_slice(&rest[..plain]);
            rest = &rest[plain..];
            if precedes_name {
                let end = rest.iter().position(|&byte| byte == b']').unwrap_or(rest.len());
                let name = self.intern(&rest[1..end]);
                match names.iter().position(|&candidate| candidate == Some(name)) {
                    Some(number) => numbered.extend(number.to_string().bytes()),
                    None => _ = self.error(position, "no operand is named '{}'", &[&name]),
                }
                rest = rest.get(end + 1..).unwrap_or_default();
            }
        }
        numbered
    }
}
