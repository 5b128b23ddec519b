//! Expressions. An address such as `[table + rbx * 4 - 8]` may have its parts in any order, so every value is a
//! [`Sum`] of a number and multiples of registers, sections and external symbols.

use alloc::format;

use embcc_asm::Modifier;
use embcc_base::{FloatFormat, Name, TargetFloat};
use smallvec::SmallVec;

use super::cursor::{Cursor, Kind, integer, unquote};
use super::{Assembler, Parsed, look_up, text};
use crate::isa::{Register, modifier};

const NESTING_LIMIT: u32 = 64;
/// No instruction has a use for more, and adding is quadratic in them.
const TERM_LIMIT: usize = 16;

/// Something whose value is not a number here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    Register(Register),
    /// The start of the section with this index.
    Section(usize),
    /// A symbol that a relocation must name.
    Symbol(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Term {
    pub base: Base,
    pub factor: i64,
    /// Whether it was written with a factor, which makes a register the index rather than the base.
    pub is_scaled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sum {
    pub number: i64,
    pub terms: SmallVec<[Term; 2]>,
    /// From `wrt`.
    pub modifier: Modifier,
    /// Whether it involves a symbol that no pass has defined yet. It then counts as 0.
    pub is_unknown: bool,
}

impl Sum {
    pub fn number(number: i64) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn at(base: Base, number: i64) -> Self {
        Self {
            terms: [Term { base, factor: 1, is_scaled: false }].into_iter().collect(),
            ..Self::number(number)
        }
    }

    pub fn unknown() -> Self {
        Self { is_unknown: true, ..Self::default() }
    }

    pub fn as_number(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.number)
    }

    fn scalar(&self) -> Parsed<i64> {
        self.as_number().ok_or_else(|| "expected a number, not an address or a register".into())
    }

    /// This plus `factor` times `other`.
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        self.number = self.number.wrapping_add(other.number.wrapping_mul(factor));
        self.is_unknown |= other.is_unknown;
        if self.modifier == Modifier::NONE {
            self.modifier = other.modifier;
        }
        for term in &other.terms {
            let factor = term.factor.wrapping_mul(factor);
            match self.terms.iter_mut().find(|own| own.base == term.base) {
                Some(own) => own.factor = own.factor.wrapping_add(factor),
                None => self.terms.push(Term { factor, ..*term }),
            }
        }
        let is_unknown = self.is_unknown;
        self.terms.retain(|term| term.factor != 0 && (!is_unknown || matches!(term.base, Base::Register(_))));
        if is_unknown {
            self.number = 0;
        }
        self
    }

    fn times(&self, factor: &Self) -> Parsed<Self> {
        let start = if factor.is_unknown { Self::unknown() } else { Self::default() };
        let mut product = start.plus(self, if factor.is_unknown { 1 } else { factor.scalar()? });
        product.terms.iter_mut().for_each(|term| term.is_scaled = true);
        Ok(product)
    }
}

#[derive(Clone, Copy)]
enum Operator {
    Add(i64),
    Multiply,
    Compare(fn(i64) -> i64),
    /// `None` is a division by zero.
    Scalar(fn(i64, i64) -> Option<i64>),
}

/// Longer spellings first. A higher rank binds tighter.
#[rustfmt::skip]
const OPERATORS: &[(&str, u8, Operator)] = {
    use Operator::*;
    const SHIFT_LEFT: Operator = Scalar(|left, right| Some(left.wrapping_shl(right as u32)));
    const EQUAL: Operator = Compare(|difference| (difference == 0).into());
    const UNEQUAL: Operator = Compare(|difference| (difference != 0).into());
    &[
        ("+", 9, Add(1)), ("-", 9, Add(-1)), ("*", 10, Multiply),
        ("||", 1, Scalar(|left, right| Some((left != 0 || right != 0).into()))),
        ("^^", 2, Scalar(|left, right| Some(((left != 0) != (right != 0)).into()))),
        ("&&", 3, Scalar(|left, right| Some((left != 0 && right != 0).into()))),
        ("<<<", 8, SHIFT_LEFT), ("<<", 8, SHIFT_LEFT),
        (">>>", 8, Scalar(|left, right| Some(left.wrapping_shr(right as u32)))),
        (">>", 8, Scalar(|left, right| Some((left as u64).wrapping_shr(right as u32) as i64))),
        ("<=>", 4, Compare(i64::signum)), ("==", 4, EQUAL), ("=", 4, EQUAL), ("!=", 4, UNEQUAL), ("<>", 4, UNEQUAL),
        ("<=", 4, Compare(|difference| (difference <= 0).into())), ("<", 4, Compare(|difference| (difference < 0).into())),
        (">=", 4, Compare(|difference| (difference >= 0).into())), (">", 4, Compare(|difference| (difference > 0).into())),
        ("|", 5, Scalar(|left, right| Some(left | right))), ("^", 6, Scalar(|left, right| Some(left ^ right))),
        ("&", 7, Scalar(|left, right| Some(left & right))),
        ("//", 10, Scalar(|left, right| (right != 0).then(|| left.wrapping_div(right)))),
        ("%%", 10, Scalar(|left, right| (right != 0).then(|| left.wrapping_rem(right)))),
        ("/", 10, Scalar(|left, right| Some((left as u64).checked_div(right as u64)? as i64))),
        ("%", 10, Scalar(|left, right| Some((left as u64).checked_rem(right as u64)? as i64))),
    ]
};

/// What follows `wrt`.
const REFERENCES: &[(&str, Modifier)] = &[
    ("..sym", Modifier::NONE),
    ("..plt", modifier::PLT),
    ("..got", modifier::GOT),
    ("..gotoff", modifier::GOTOFF),
    ("..gottpoff", modifier::GOTTPOFF),
];

const FLOAT_FUNCTIONS: &[(&str, FloatFormat)] =
    &[("float32", FloatFormat::Binary32), ("float64", FloatFormat::Binary64)];

impl Operator {
    fn apply(self, left: Sum, right: &Sum) -> Parsed<Sum> {
        Ok(match self {
            Self::Add(_) if left.terms.len() + right.terms.len() > TERM_LIMIT => {
                return Err(format!("an expression can add at most {TERM_LIMIT} addresses and registers"));
            }
            Self::Add(sign) => left.plus(right, sign),
            Self::Multiply if left.terms.is_empty() => right.times(&left)?,
            Self::Multiply => left.times(right)?,
            _ if left.is_unknown || right.is_unknown => Sum::unknown(),
            Self::Compare(judge) => Sum::number(judge(left.plus(right, -1).scalar()?)),
            Self::Scalar(work) => {
                Sum::number(work(left.scalar()?, right.scalar()?).ok_or("division by zero")?)
            }
        })
    }
}

/// The middle of `__?name?__` or `__name__`.
pub(super) fn reserved_name(token: &[u8]) -> Option<&[u8]> {
    let middle = token.strip_prefix(b"__")?.strip_suffix(b"__")?;
    Some(middle.strip_prefix(b"?").and_then(|middle| middle.strip_suffix(b"?")).unwrap_or(middle))
}

/// Reads a floating-point constant with its sign, if one is next.
pub(super) fn float(cursor: &mut Cursor, format: FloatFormat) -> Option<TargetFloat> {
    let mut after = *cursor;
    let is_negative = !after.eat("+") && after.eat("-");
    let (kind, token) = after.peek();
    let value = match reserved_name(token) {
        Some(b"Infinity") => TargetFloat::infinity(format),
        Some(b"NaN" | b"QNaN") => TargetFloat::quiet_nan(format, 0),
        _ if kind == Kind::Number && integer(token).is_none() && !token.iter().all(u8::is_ascii_digit) => {
            let digits = text(token).replace('_', "");
            let lacks_exponent =
                digits.starts_with("0x") && digits.contains('.') && !digits.contains(['p', 'P']);
            TargetFloat::parse(format, &(digits + if lacks_exponent { "p0" } else { "" }))?
        }
        _ => return None,
    };
    after.advance(token.len());
    *cursor = after;
    Some(if is_negative { -value } else { value })
}

pub(super) fn register_named(name: &[u8]) -> Option<Register> {
    match name {
        [b's' | b'S', b't' | b'T', digit @ b'0'..=b'7'] => Some(Register::x87(digit - b'0')),
        _ => Register::named(name)
            .filter(|&register| register != Register::RIP && register != Register::x87(0)),
    }
}

impl Assembler<'_, '_> {
    pub(super) fn expression(&mut self, cursor: &mut Cursor) -> Parsed<Sum> {
        self.symbols.last_used = None;
        let sum = self.choice(cursor, 0)?;
        if !cursor.eat_word("wrt") {
            return Ok(sum);
        }
        let modifier = cursor.keyword(REFERENCES);
        let modifier = modifier
            .ok_or_else(|| cursor.unexpected("'..plt', '..got', '..gotoff', '..gottpoff' or '..sym'"))?;
        match self.symbols.last_used.take() {
            _ if self.output.is_flat => Err("a flat binary has no use for 'wrt'".into()),
            _ if sum.is_unknown => Ok(sum),
            Some((name, value)) if !value.terms.is_empty() => {
                Ok(Sum { modifier, ..sum.plus(&value, -1).plus(&Sum::at(Base::Symbol(name), 0), 1) })
            }
            _ => Err("'wrt' must follow a label or an external symbol".into()),
        }
    }

    pub(super) fn number(&mut self, cursor: &mut Cursor) -> Parsed<i64> {
        self.expression(cursor)?.scalar()
    }

    pub(super) fn count(&mut self, cursor: &mut Cursor) -> Parsed<u64> {
        let number = self.number(cursor)?;
        u64::try_from(number).map_err(|_| format!("the count {number} is negative"))
    }

    fn choice(&mut self, cursor: &mut Cursor, depth: u32) -> Parsed<Sum> {
        let condition = self.operations(cursor, 0, depth)?;
        if !cursor.eat_word("?") {
            return Ok(condition);
        }
        let if_true = self.choice(cursor, depth + 1)?;
        cursor.expect(":")?;
        let if_false = self.choice(cursor, depth + 1)?;
        Ok(match condition.scalar()? {
            _ if condition.is_unknown => condition,
            0 => if_false,
            _ => if_true,
        })
    }

    /// Reads operands joined by operators of a rank above `floor`.
    fn operations(&mut self, cursor: &mut Cursor, floor: u8, depth: u32) -> Parsed<Sum> {
        let mut left = self.signed_operand(cursor, depth)?;
        while !matches!(cursor.rest, [] | [b',' | b']', ..])
            && let Some(&(spelling, rank, operator)) =
                OPERATORS.iter().find(|(spelling, ..)| cursor.rest.starts_with(spelling.as_bytes()))
            && rank > floor
        {
            cursor.advance(spelling.len());
            left = operator.apply(left, &self.operations(cursor, rank, depth + 1)?)?;
        }
        Ok(left)
    }

    fn signed_operand(&mut self, cursor: &mut Cursor, depth: u32) -> Parsed<Sum> {
        if depth > NESTING_LIMIT {
            return Err(format!("expression nests more than {NESTING_LIMIT} deep"));
        }
        let (operator, left) = match cursor.rest.first() {
            Some(b'+') => (Operator::Add(1), 0),
            Some(b'-') => (Operator::Add(-1), 0),
            Some(b'~') => (Operator::Scalar(|_, right| Some(!right)), 0),
            Some(b'!') => (Operator::Scalar(|_, right| Some((right == 0).into())), 0),
            Some(b'(') => {
                cursor.advance(1);
                let inner = self.choice(cursor, depth + 1)?;
                return cursor.expect(")").map(|()| inner);
            }
            _ => return self.primary(cursor),
        };
        cursor.advance(1);
        operator.apply(Sum::number(left), &self.signed_operand(cursor, depth + 1)?)
    }

    #[inline(never)]
    fn primary(&mut self, cursor: &mut Cursor) -> Parsed<Sum> {
        if let Some(token) = cursor.take(Kind::Number) {
            let number = integer(token).ok_or_else(|| format!("'{}' is not a 64-bit integer", text(token)));
            number.map(Sum::number)
        } else if let Some(token) = cursor.take(Kind::String) {
            match unquote(token)? {
                bytes if bytes.len() > 8 => Err("a character constant has at most 8 bytes".into()),
                bytes => Ok(Sum::number(embcc_base::ByteOrder::Little.read(&bytes) as i64)),
            }
        } else if let Some(name) = cursor.take(Kind::Name) {
            if let Some(format) = reserved_name(name).and_then(|name| look_up(FLOAT_FUNCTIONS, name)) {
                cursor.expect("(")?;
                let value =
                    float(cursor, format).ok_or_else(|| cursor.unexpected("a floating-point number"))?;
                return cursor.expect(")").map(|()| Sum::number(value.bits as i64));
            }
            register_named(name)
                .map_or_else(|| self.value_of(name), |register| Ok(Sum::at(Base::Register(register), 0)))
        } else if cursor.eat("$$") {
            Ok(self.output.section_start())
        } else if cursor.eat("$") {
            Ok(self.output.line_start.clone())
        } else {
            Err(cursor.unexpected("an expression"))
        }
    }
}
