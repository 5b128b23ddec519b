//! The value and suffix of a number token. Choosing an integer's type is left to the language.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, FloatFormat, Reported, TargetFloat};
use embcc_targets::{DataModel, FloatRank, IntegerRank};

use crate::Token;

/// A decoded number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// An integer constant.
    Integer(IntegerLiteral),
    /// An integer constant with the suffix `wb`.
    BitPrecise(BitPreciseLiteral),
    /// A floating constant.
    Float(FloatLiteral),
}

/// An integer constant of any size, whose digits have been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitPreciseLiteral {
    /// 2, 8, 10 or 16.
    pub radix: u32,
    /// Whether it has the suffix `u`.
    pub is_unsigned: bool,
    /// Where its digits start and end in its spelling, not counting separators.
    pub digits: (usize, usize),
}

impl BitPreciseLiteral {
    /// The value of each digit of its spelling, the most significant first.
    pub fn digit_values(self, spelling: &[u8]) -> impl Iterator<Item = u8> {
        let digits = spelling.iter().filter(|&&byte| byte != b'\'').take(self.digits.1).skip(self.digits.0);
        digits.filter_map(move |digit| char::from(*digit).to_digit(self.radix)).map(|digit| digit as u8)
    }
}

/// An integer constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerLiteral {
    /// Its value.
    pub value: u64,
    /// The least rank that its suffix allows: `Int`, `Long` or `LongLong`.
    pub rank: IntegerRank,
    /// Whether it has the suffix `u`.
    pub is_unsigned: bool,
    /// Whether it is written in base 10.
    pub is_decimal: bool,
    /// Whether it has the suffix `i` or `j`.
    pub is_imaginary: bool,
}

/// A floating constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatLiteral {
    /// Its value, in the format of its type.
    pub value: TargetFloat,
    /// Its type.
    pub rank: FloatRank,
    /// Whether it has the suffix `i` or `j`.
    pub is_imaginary: bool,
}

/// Decodes a [`Number`](crate::TokenKind::Number) token.
#[inline]
pub fn decode_number(token: Token, model: &DataModel, context: &mut Context) -> Result<Number, Reported> {
    let text = context.names.bytes(token.name);
    // No number with a separator parses as it is, so the others pay nothing for them.
    parse(text, model)
        .or_else(
            |message| {
                if text.contains(&b'\'') { parse(&without_separators(text)?, model) } else { Err(message) }
            },
        )
        .map_err(|message| context.diagnostics.error(token, message))
}

#[cold]
fn without_separators(text: &[u8]) -> Result<Vec<u8>, String> {
    let mut is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    for window in text.windows(3) {
        is_hexadecimal &= !matches!(window[0], b'p' | b'P');
        let is_digit = |byte: u8| byte.is_ascii_digit() || is_hexadecimal && byte.is_ascii_hexdigit();
        if window[1] == b'\'' && !(is_digit(window[0]) && is_digit(window[2])) {
            return Err("a digit separator must be between two digits".into());
        }
    }
    Ok(text.iter().copied().filter(|&byte| byte != b'\'').collect())
}

fn parse(text: &[u8], model: &DataModel) -> Result<Number, String> {
    let (radix, prefix) = match text {
        [b'0', b'x' | b'X', next, ..] if next.is_ascii_hexdigit() || *next == b'.' => (16, 2),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    let end = skip_digits(text, prefix, radix);
    match (radix, text.get(end)) {
        (8 | 10, Some(b'.' | b'e' | b'E')) | (16, Some(b'.' | b'p' | b'P')) => {
            parse_float(text, end, radix, model).map(Number::Float)
        }
        _ if let Some(is_unsigned) = bit_precise_sign(&text[end..]) => {
            for digit in text[prefix..end].chunks(1) {
                parse_integer(digit, b"", radix)?;
            }
            Ok(Number::BitPrecise(BitPreciseLiteral { radix, is_unsigned, digits: (prefix, end) }))
        }
        _ => parse_integer(&text[prefix..end], &text[end..], radix).map(Number::Integer),
    }
}

/// If the suffix has `wb`, whether it has `u` too.
fn bit_precise_sign(suffix: &[u8]) -> Option<bool> {
    let (width, is_unsigned) = match suffix {
        [b'u' | b'U', rest @ ..] | [rest @ .., b'u' | b'U'] => (rest, true),
        _ => (suffix, false),
    };
    matches!(width, b"wb" | b"WB").then_some(is_unsigned)
}

fn skip_digits(text: &[u8], start: usize, radix: u32) -> usize {
    let is_digit = |byte: &&u8| byte.is_ascii_digit() || radix == 16 && byte.is_ascii_hexdigit();
    start + text[start..].iter().take_while(is_digit).count()
}

fn parse_integer(digits: &[u8], suffix: &[u8], radix: u32) -> Result<IntegerLiteral, String> {
    let mut value = 0u64;
    for digit in digits.iter().map(|byte| char::from(*byte)) {
        let base = if radix == 2 { "binary" } else { "octal" };
        let digit =
            digit.to_digit(radix).ok_or_else(|| format!("invalid digit '{digit}' in {base} constant"))?;
        let next = value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into()));
        value = next.ok_or("integer constant is too large for any integer type")?;
    }
    let (mut rank, mut is_unsigned, mut is_imaginary) = (IntegerRank::Int, false, false);
    let mut rest = suffix;
    while let [first, tail @ ..] = rest {
        rest = tail;
        match first {
            b'u' | b'U' if !is_unsigned => is_unsigned = true,
            b'i' | b'I' | b'j' | b'J' if !is_imaginary => is_imaginary = true,
            b'l' | b'L' if rank == IntegerRank::Int => match tail.strip_prefix(&[*first]) {
                Some(after) => (rank, rest) = (IntegerRank::LongLong, after),
                None => rank = IntegerRank::Long,
            },
            _ => return Err(invalid_suffix(suffix, "integer")),
        }
    }
    Ok(IntegerLiteral { value, rank, is_unsigned, is_decimal: radix == 10, is_imaginary })
}

/// `end` is where the digits before the point stop.
fn parse_float(text: &[u8], mut end: usize, radix: u32, model: &DataModel) -> Result<FloatLiteral, String> {
    if text[end] == b'.' {
        end = skip_digits(text, end + 1, radix);
    }
    let exponent_letter = if radix == 16 { b'p' } else { b'e' };
    if text.get(end).map(u8::to_ascii_lowercase) == Some(exponent_letter) {
        let digits = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        end = skip_digits(text, digits, 10);
        if end == digits {
            return Err("exponent has no digits".into());
        }
    } else if radix == 16 {
        return Err("hexadecimal floating constant has no exponent".into());
    }
    let (digits, suffix) = text.split_at(end);
    let (is_imaginary, type_suffix) = match suffix {
        [b'i' | b'I' | b'j' | b'J', rest @ ..] | [rest @ .., b'i' | b'I' | b'j' | b'J'] => (true, rest),
        _ => (false, suffix),
    };
    let rank = match type_suffix {
        b"f" | b"F" => FloatRank::Float,
        b"" | b"d" | b"D" => FloatRank::Double,
        b"l" | b"L" => FloatRank::LongDouble,
        b"bf16" | b"BF16" => FloatRank::BFloat16,
        b"f16" | b"F16" => FloatRank::Float16,
        b"f32" | b"F32" => FloatRank::Float32,
        b"f32x" | b"F32x" => FloatRank::Float32x,
        b"f64" | b"F64" => FloatRank::Float64,
        b"f64x" | b"F64x" => FloatRank::Float64x,
        b"w" | b"W" if model.long_double.1 == FloatFormat::Extended80 => FloatRank::LongDouble,
        b"f128" | b"F128" | b"q" | b"Q" => FloatRank::Float128,
        _ => return Err(invalid_suffix(suffix, "floating")),
    };
    let rank = if type_suffix.is_empty() { model.unsuffixed_float } else { rank };
    let (_, format) = model.floating(rank).ok_or_else(|| {
        format!("the floating suffix '{}' is not supported on this target", String::from_utf8_lossy(suffix))
    })?;
    let value = str::from_utf8(digits).ok().and_then(|digits| TargetFloat::parse(format, digits));
    Ok(FloatLiteral { value: value.ok_or("floating constant has no digits")?, rank, is_imaginary })
}

fn invalid_suffix(suffix: &[u8], kind: &str) -> String {
    format!("invalid suffix '{}' on {kind} constant", String::from_utf8_lossy(suffix))
}
