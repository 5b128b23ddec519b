//! Expressions, with GNU as's own precedence. What is known is folded at once, since `.if` and the choice of an
//! encoding cannot wait; the rest becomes a formula for layout to settle.

use alloc::format;
use alloc::string::String;

use super::{Parsed, Statement, TextError};
use crate::evaluate::Operator::{self, *};
use crate::section::Place;
use crate::symbols::Definition;
use crate::{Modifier, Symbol, Value};

const NESTING_LIMIT: u32 = 64;
/// How many aliases are followed to find a label early. Layout follows any number.
const ALIAS_LIMIT: usize = 8;

/// Longer spellings first. A higher rank binds tighter.
#[rustfmt::skip]
const OPERATORS: &[(&[u8], Operator, u8)] = &[
    (b"+", Add, 4), (b"-", Subtract, 4), (b"||", LogicalOr, 1), (b"&&", LogicalAnd, 2),
    (b"<<", ShiftLeft, 6), (b">>", ShiftRight, 6), (b"*", Multiply, 6), (b"/", Divide, 6), (b"%", Remainder, 6),
    (b"==", Equal, 3), (b"!=", NotEqual, 3), (b"<>", NotEqual, 3), (b"<=", LessOrEqual, 3), (b">=", GreaterOrEqual, 3),
    (b"<", Less, 3), (b">", Greater, 3), (b"|", Or, 5), (b"&", And, 5), (b"^", Xor, 5), (b"!", OrNot, 5),
];

/// The value of an integer literal. C's suffixes are allowed, for the sake of headers shared with C.
pub(super) fn integer_literal(word: &[u8]) -> Option<u128> {
    let word = core::str::from_utf8(word).ok()?.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u128::from_str_radix(digits, radix).ok()
}

impl Statement<'_> {
    /// Reads an expression.
    pub fn expression(&mut self) -> Parsed<Value> {
        self.operations(0, 0)
    }

    /// Reads an expression whose value is known already.
    pub fn number(&mut self) -> Parsed<i64> {
        self.number_by(Self::expression)
    }

    pub(super) fn number_by(&mut self, read: fn(&mut Self) -> Parsed<Value>) -> Parsed<i64> {
        let start = self.offset();
        read(self)?.as_number().ok_or_else(|| TextError::new(start, "expected a number that is known here"))
    }

    /// The same, for one that must fit a narrower type.
    pub fn small_number<Number: TryFrom<i64>>(&mut self) -> Parsed<Number> {
        let start = self.offset();
        Number::try_from(self.number()?).map_err(|_| TextError::new(start, "this number is out of range"))
    }

    /// The same, for a number of bytes.
    pub(super) fn size(&mut self) -> Parsed<u64> {
        let start = self.offset();
        u64::try_from(self.number()?).map_err(|_| TextError::new(start, "size is negative"))
    }

    /// Reads operands joined by operators of a rank above `floor`.
    fn operations(&mut self, floor: u8, depth: u32) -> Parsed<Value> {
        let mut left = self.operand(depth)?;
        while !matches!(self.remaining(), [] | [b',' | b'(' | b')', ..])
            && let Some(&(spelling, operator, rank)) =
                OPERATORS.iter().find(|row| self.remaining().starts_with(row.0))
            && rank > floor
        {
            let start = self.offset();
            self.advance(spelling.len());
            let right = self.operations(rank, depth)?;
            left = self.combine(operator, left, right, start)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: u32) -> Parsed<Value> {
        let start = self.offset();
        if depth > NESTING_LIMIT {
            return Err(TextError::new(start, format!("expression nests more than {NESTING_LIMIT} deep")));
        }
        let (operator, left) = match self.remaining().first() {
            Some(b'+') => (Add, 0),
            Some(b'-') => (Subtract, 0),
            Some(b'~') => (Xor, -1),
            Some(b'!') => (Equal, 0),
            Some(b'(') => {
                self.advance(1);
                let inner = self.operations(0, depth + 1)?;
                self.expect(b')')?;
                return self.modified(inner);
            }
            _ => return self.primary(),
        };
        self.advance(1);
        let operand = self.operand(depth + 1)?;
        let result = self.combine(operator, Value::number(left), operand, start)?;
        if operator == Equal { self.combine(And, result, Value::number(1), start) } else { Ok(result) }
    }

    fn primary(&mut self) -> Parsed<Value> {
        let start = self.offset();
        let symbol = match self.remaining().first() {
            Some(b'\'') => return Ok(Value::number(i64::from(self.character_constant()?))),
            Some(b'0'..=b'9') => match self.word() {
                [digits @ .., direction @ (b'b' | b'f')] if digits.iter().all(u8::is_ascii_digit) => {
                    self.numeric_label(digits, *direction == b'f', start)?
                }
                word => return literal(word, start).map(|number| Value::number(number as i64)),
            },
            _ => match &*self.name().map_err(|_| self.unexpected("an expression"))? {
                b"." => {
                    let here = self.stream.new_label();
                    self.stream.define_label(here);
                    here
                }
                name => self.stream.symbol(name),
            },
        };
        let value = self.modified(symbol.into())?;
        let constant =
            self.alias(symbol).filter(|alias| alias.symbol.is_none() && value.modifier == Modifier::NONE);
        Ok(constant.unwrap_or(value))
    }

    /// Reads the `@` suffix of `value`, if it has one.
    fn modified(&mut self, value: Value) -> Parsed<Value> {
        let start = self.offset();
        let syntax = self.stream.machine.syntax();
        if !self.eat(if syntax.modifiers_in_parentheses { b'(' } else { b'@' }) {
            return Ok(value);
        }
        let (word, modifiers) = (self.word(), syntax.modifiers);
        if syntax.modifiers_in_parentheses {
            self.expect(b')')?;
        }
        match modifiers.iter().position(|modifier| word.eq_ignore_ascii_case(modifier.name.as_bytes())) {
            Some(_) if value.symbol.is_none() => {
                Err(TextError::new(start, "only a symbol can have an '@' suffix"))
            }
            Some(index) => Ok(value.with_modifier(Modifier(index as u8 + 1))),
            None => {
                Err(TextError::new(start, format!("unsupported suffix '@{}'", String::from_utf8_lossy(word))))
            }
        }
    }

    fn numeric_label(&mut self, digits: &[u8], is_forward: bool, start: usize) -> Parsed<Symbol> {
        let number = label_number(digits, start)?;
        let stream = &mut *self.stream;
        let label = stream.parser.numeric_labels.entry(number).or_default();
        if is_forward {
            return Ok(label.forward.get_or_insert_with(|| (stream.symbols.anonymous(), stream.position)).0);
        }
        label
            .backward
            .ok_or_else(|| TextError::new(start, format!("no label '{number}' precedes '{number}b'")))
    }

    /// What `symbol` has been set to, if it has.
    fn alias(&self, symbol: Symbol) -> Option<Value> {
        let Definition::Formula(formula) = self.stream.symbols.definition(symbol) else { return None };
        let formula = &self.stream.symbols.formulas[formula];
        (formula.operator == Add && formula.right == Value::default()).then_some(formula.left)
    }

    /// The label that `value` is counted from, and its offset without the gaps.
    fn place(&self, mut value: Value) -> Option<(Place, i64)> {
        for _ in 0..ALIAS_LIMIT {
            let symbol = value.symbol.expand().filter(|_| value.modifier == Modifier::NONE)?;
            if let Definition::Label(place) = self.stream.symbols.definition(symbol) {
                return Some((place, value.addend.wrapping_add(place.offset as i64)));
            }
            value = self.alias(symbol)?.plus(value.addend);
        }
        None
    }

    fn combine(&mut self, operator: Operator, left: Value, right: Value, start: usize) -> Parsed<Value> {
        let fold = |left, right| {
            operator.apply(left, right).map(Value::number).map_err(|why| TextError::new(start, why))
        };
        match (operator, left.as_number(), right.as_number()) {
            (_, Some(left), Some(right)) => return fold(left, right),
            (Add, Some(left), None) => return Ok(right.plus(left)),
            (Add, None, Some(right)) => return Ok(left.plus(right)),
            (Subtract, None, Some(right)) => return Ok(left.plus(right.wrapping_neg())),
            _ => {}
        }
        if let (true, Some((one, left)), Some((other, right))) =
            (operator.compares_addresses(), self.place(left), self.place(right))
            && (one.section, one.gaps) == (other.section, other.gaps)
            && self.stream.machine.relaxation(self.stream.format).is_none_or(|relaxation| {
                !relaxation.lies_between(&self.stream.sections[one.section], one, other)
            })
        {
            return fold(left, right);
        }
        if right.modifier != Modifier::NONE
            || left.modifier != Modifier::NONE && !matches!(operator, Add | Subtract)
        {
            return Err(TextError::new(
                start,
                "a symbol with an '@' suffix cannot take part in this operation",
            ));
        }
        Ok(self.stream.defer(operator, left, right).with_modifier(left.modifier))
    }
}

fn literal(word: &[u8], start: usize) -> Parsed<u64> {
    let number = integer_literal(word).and_then(|number| u64::try_from(number).ok());
    number.ok_or_else(|| {
        TextError::new(start, format!("'{}' is not a 64-bit integer", String::from_utf8_lossy(word)))
    })
}

pub(super) fn label_number(digits: &[u8], start: usize) -> Parsed<u64> {
    let number = core::str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| TextError::new(start, "the number of this label is too large"))
}
