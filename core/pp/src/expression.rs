//! The expression of an `#if`, evaluated in 64 bits while it is read, by precedence climbing.

use alloc::format;

use embcc_base::{Reported, Warning};

use crate::{Encoding, Number, Preprocessor, Standard, Token, TokenKind, decode_character, decode_number};

/// How deeply parentheses and unary and conditional operators may nest.
const MAX_DEPTH: u32 = 256;

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    token: Token,
    depth: u32,
    /// What messages call the whole.
    whole: &'static str,
}

impl Preprocessor<'_> {
    pub(crate) fn evaluate_condition(&mut self, directive: Token) -> Result<bool, Reported> {
        let token = self.next_token();
        if token.kind == TokenKind::End {
            return Err(self.error(directive, format!("#{} with no expression", self.shown(directive))));
        }
        Ok(self.evaluate_from(token, "#if")?.bits != 0)
    }

    /// The value of the tokens of `parameter`, which have been expanded; `None` if it is negative.
    pub(crate) fn evaluate_tokens(
        &mut self,
        parameter: Token,
        tokens: &[Token],
    ) -> Result<Option<u64>, Reported> {
        let floor = self.expander.pending.len();
        self.expander.pending.push(Token::new(TokenKind::End, parameter.position));
        self.expander.pending.extend(tokens.iter().rev().map(Token::painted));
        let first = self.next_token();
        let value = self.evaluate_from(first, "#embed parameter");
        self.expander.pending.truncate(floor);
        value.map(|value| (value.is_unsigned || value.bits >> 63 == 0).then_some(value.bits))
    }

    fn evaluate_from(&mut self, token: Token, whole: &'static str) -> Result<Value, Reported> {
        let mut evaluator = Evaluator { preprocessor: self, token, depth: 0, whole };
        let value = evaluator.binary(0, true)?;
        match evaluator.token.kind {
            TokenKind::End => Ok(value),
            _ => Err(evaluator.unexpected("an operator")),
        }
    }
}

const CONDITIONAL: u8 = 2;

/// How tightly a binary operator binds; 0 for other tokens.
fn precedence(kind: TokenKind) -> u8 {
    use TokenKind::*;
    match kind {
        Comma => 1,
        Question => CONDITIONAL,
        PipePipe => 3,
        AmpersandAmpersand => 4,
        Pipe => 5,
        Caret => 6,
        Ampersand => 7,
        EqualEqual | BangEqual => 8,
        Less | Greater | LessEqual | GreaterEqual => 9,
        LessLess | GreaterGreater => 10,
        Plus | Minus => 11,
        Star | Slash | Percent => 12,
        _ => 0,
    }
}

impl Evaluator<'_, '_> {
    fn advance(&mut self) -> Token {
        core::mem::replace(&mut self.token, self.preprocessor.next_token())
    }

    fn unexpected(&mut self, wanted: &str) -> Reported {
        let message = match self.token.kind {
            TokenKind::End => format!("expected {wanted} before the end of the {}", self.whole),
            _ => format!(
                "expected {wanted} before '{}' in {}",
                self.preprocessor.shown(self.token),
                self.whole
            ),
        };
        self.preprocessor.error(self.token, message)
    }

    fn skip(&mut self, kind: TokenKind) -> Result<(), Reported> {
        if self.token.kind != kind {
            return Err(self.unexpected(&format!("'{}'", kind.spelling())));
        }
        self.advance();
        Ok(())
    }

    /// Reads operators that bind more tightly than `floor`. Only a `live` division by zero is an error.
    fn binary(&mut self, floor: u8, live: bool) -> Result<Value, Reported> {
        if self.depth == MAX_DEPTH {
            return Err(self
                .preprocessor
                .error(self.token, format!("#if is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let mut left = self.unary(live)?;
        while let level = precedence(self.token.kind)
            && level > floor
        {
            let operator = self.advance();
            let truth = left.bits != 0;
            left = match operator.kind {
                TokenKind::Question => {
                    let then = self.binary(0, live && truth)?;
                    self.skip(TokenKind::Colon)?;
                    let otherwise = self.binary(CONDITIONAL - 1, live && !truth)?;
                    let bits = if truth { then.bits } else { otherwise.bits };
                    Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
                }
                TokenKind::PipePipe => (self.binary(level, live && !truth)?.bits != 0 || truth).into(),
                TokenKind::AmpersandAmpersand => {
                    (self.binary(level, live && truth)?.bits != 0 && truth).into()
                }
                kind => {
                    let right = self.binary(level, live)?;
                    if live && right.bits == 0 && matches!(kind, TokenKind::Slash | TokenKind::Percent) {
                        return Err(self.preprocessor.error(operator, "division by zero in #if"));
                    }
                    let (result, overflows) = apply(kind, left, right);
                    if live && kind == TokenKind::Comma {
                        self.preprocessor.extension(operator, "the comma operator in #if");
                    } else if live && overflows {
                        self.preprocessor.violation(Warning::Overflow, operator, "overflow in #if".into());
                    }
                    result
                }
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<Value, Reported> {
        let Self { preprocessor, token, .. } = self;
        let model = preprocessor.options.data_model;
        let value = match token.kind {
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let operator = self.advance().kind;
                let operand = self.binary(u8::MAX, live)?;
                return Ok(match operator {
                    TokenKind::Minus => Value { bits: operand.bits.wrapping_neg(), ..operand },
                    TokenKind::Tilde => Value { bits: !operand.bits, ..operand },
                    TokenKind::Bang => (operand.bits == 0).into(),
                    _ => operand,
                });
            }
            TokenKind::LeftParen => {
                self.advance();
                let value = self.binary(0, live)?;
                return self.skip(TokenKind::RightParen).map(|()| value);
            }
            TokenKind::Number => match decode_number(*token, model, preprocessor.context)? {
                Number::Integer(integer) if !integer.is_imaginary => {
                    preprocessor.note_number(*token);
                    let is_large = integer.value >> 63 != 0;
                    if is_large && integer.is_decimal && !integer.is_unsigned {
                        let message = "the constant is so large that it is unsigned".into();
                        preprocessor.violation(Warning::ImplicitlyUnsignedLiteral, *token, message);
                    }
                    Value { bits: integer.value, is_unsigned: integer.is_unsigned || is_large }
                }
                Number::BitPrecise(literal) => {
                    let bits = literal
                        .digit_values(preprocessor.context.names.bytes(token.name))
                        .try_fold(0u64, |bits, digit| {
                            bits.checked_mul(literal.radix.into())?.checked_add(digit.into())
                        });
                    let bits =
                        bits.ok_or_else(|| preprocessor.error(*token, "the constant is too large for #if"))?;
                    Value { bits, is_unsigned: literal.is_unsigned || bits >> 63 != 0 }
                }
                _ => return Err(preprocessor.error(*token, "#if takes only integer constants")),
            },
            TokenKind::Character => {
                let character = decode_character(*token, model, preprocessor.context)?;
                preprocessor.note_quoted(*token);
                let is_unsigned = match character.encoding {
                    Encoding::Plain => false,
                    Encoding::Wide => !model.wchar_is_signed,
                    _ => true,
                };
                Value { bits: character.value as u64, is_unsigned }
            }
            TokenKind::Identifier if token.name == preprocessor.known.defined => self.defined()?.into(),
            TokenKind::Identifier => {
                let has_keywords = preprocessor.options.standard >= Standard::C23;
                let spelling = token.spelling(&preprocessor.context.names);
                let (is_true, is_false) =
                    (has_keywords && spelling == b"true", has_keywords && spelling == b"false");
                if live && !is_true && !is_false {
                    preprocessor.note_undefined(*token);
                }
                is_true.into()
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(value)
    }

    fn defined(&mut self) -> Result<bool, Reported> {
        let preprocessor = &mut *self.preprocessor;
        let first = preprocessor.next_unexpanded();
        let has_parentheses = first.kind == TokenKind::LeftParen;
        let name = if has_parentheses { preprocessor.next_unexpanded() } else { first };
        if name.kind != TokenKind::Identifier {
            return Err(preprocessor.error(name, "'defined' takes an identifier"));
        }
        if has_parentheses {
            let close = preprocessor.next_unexpanded();
            preprocessor.expect(close, TokenKind::RightParen, "after the operand of 'defined'")?;
        }
        Ok(preprocessor.is_defined(name.name))
    }
}

/// The result, and whether it overflows. Arithmetic wraps, and division by zero gives zero.
fn apply(operator: TokenKind, left: Value, right: Value) -> (Value, bool) {
    use TokenKind::*;
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let widen = |bits: u64, is_unsigned| if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) };
    let (a, b) = (widen(left.bits, is_unsigned), widen(right.bits, is_unsigned));
    let result = match operator {
        Comma => return (right, false),
        EqualEqual => return ((a == b).into(), false),
        BangEqual => return ((a != b).into(), false),
        Less => return ((a < b).into(), false),
        Greater => return ((a > b).into(), false),
        LessEqual => return ((a <= b).into(), false),
        GreaterEqual => return ((a >= b).into(), false),
        LessLess | GreaterGreater => {
            // A negative count shifts the other way.
            let (value, count) = (widen(left.bits, left.is_unsigned), widen(right.bits, right.is_unsigned));
            let distance = count.abs().min(64);
            let bits =
                if (operator == LessLess) == (count >= 0) { value << distance } else { value >> distance };
            return (Value { bits: bits as u64, ..left }, false);
        }
        Pipe => a | b,
        Caret => a ^ b,
        Ampersand => a & b,
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b).unwrap_or(0),
        _ => a.checked_rem(b).unwrap_or(0),
    };
    (Value { bits: result as u64, is_unsigned }, !is_unsigned && i64::try_from(result).is_err())
}
