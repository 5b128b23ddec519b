//! The functions of `<math.h>` that have one right answer, which the compiler can work out for the library.

use crate::TargetFloat;

type Mathematical = fn(TargetFloat) -> Option<TargetFloat>;

const MATHEMATICAL: [(&str, Mathematical); 5] = [
    ("sqrt", square_root),
    ("trunc", |value| whole(value, |_| false)),
    ("floor", |value| whole(value, |fraction| value.is_negative() && !fraction.is_zero())),
    ("ceil", |value| whole(value, |fraction| !value.is_negative() && !fraction.is_zero())),
    ("round", |value| whole(value, |fraction| !fraction.is_zero() && fraction.exponent() == -1)),
];

fn mathematical(name: &[u8]) -> Option<Mathematical> {
    let is_named = |stem: &str| matches!(name.strip_prefix(stem.as_bytes()), Some(b"" | b"f" | b"l"));
    MATHEMATICAL.iter().find(|(stem, _)| is_named(stem)).map(|(_, function)| *function)
}

/// Whether the library's function of this name is one of them.
pub fn is_known(name: &[u8]) -> bool {
    mathematical(name).is_some()
}

/// What that function gives, if `value` is finite and in its domain.
pub fn apply(name: &[u8], value: TargetFloat) -> Option<TargetFloat> {
    mathematical(name).filter(|_| !value.is_nan() && !value.is_infinite())?(value)
}

/// Drops the fraction, and moves away from zero if `goes_up` says so of its magnitude.
fn whole(value: TargetFloat, goes_up: impl Fn(TargetFloat) -> bool) -> Option<TargetFloat> {
    let Ok(integer) = value.abs().to_integer(value.format.precision(), false) else { return Some(value) };
    let float = |integer| TargetFloat::from_integer(value.format, integer, false);
    let magnitude = float(integer + u128::from(goes_up(value.abs() - float(integer))));
    Some(if value.is_negative() { -magnitude } else { magnitude })
}

/// Finds the root bit by bit, with enough bits to round it once.
fn square_root(value: TargetFloat) -> Option<TargetFloat> {
    if value.is_zero() || value.is_negative() {
        return value.is_zero().then_some(value);
    }
    let precision = value.format.precision() as i32;
    let scale = (value.exponent() - precision + 1) & !1;
    let significand = value.scaled(-scale).to_integer(u128::BITS, false).ok()?;
    let (mut root, mut remainder, extra_bits) = (0u128, 0u128, precision / 2 + 3);
    for place in (-extra_bits..=precision / 2).rev() {
        remainder = remainder << 2 | if place < 0 { 0 } else { significand >> (2 * place) & 3 };
        let trial = root << 2 | 1;
        root <<= 1;
        if remainder >= trial {
            (root, remainder) = (root | 1, remainder - trial);
        }
    }
    let rounded = TargetFloat::from_integer(value.format, root | u128::from(remainder != 0), false);
    Some(rounded.scaled(scale / 2 - extra_bits))
}
