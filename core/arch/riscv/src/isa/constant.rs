//! The instructions that put a constant in a register.
//!
//! Thirty-two bits take `lui` and an addition. A wider constant is a narrower one, shifted left, plus twelve bits.

use smallvec::SmallVec;

use super::Instruction;
use super::Mnemonic::{Addi, Addiw, Lui, Slli, Srli};
use super::form::{LOW, split};
use super::names::ZERO;

type Sequence = SmallVec<[Instruction; 2]>;

/// The shortest sequence that is known. On RV32 only the low half of `value` counts.
pub fn load_constant(register: u8, value: i64, is_64_bit: bool) -> Sequence {
    let value = if is_64_bit { value } else { (value as i32).into() };
    let mut best = Sequence::new();
    build(register, value, is_64_bit, &mut best);
    if best.len() > 2 && value > 0 {
        // Leading zeros may be shifted in, whatever falls out at the other end.
        let zeros = value.leading_zeros();
        for filler in [(1 << zeros) - 1, 0] {
            let mut other = Sequence::new();
            build(register, value << zeros | filler, true, &mut other);
            other.push(Instruction::new(Srli, register, register, ZERO).with(zeros.into()));
            if other.len() < best.len() {
                best = other;
            }
        }
    }
    best
}

fn build(register: u8, value: i64, is_64_bit: bool, sequence: &mut Sequence) {
    let step = |mnemonic, source, number| Instruction::new(mnemonic, register, source, ZERO).with(number);
    let (high, low) = split(value);
    let addition = if LOW.fits(value) {
        return sequence.push(step(Addi, ZERO, value));
    } else if i32::try_from(value).is_ok() {
        sequence.push(step(Lui, ZERO, high));
        if is_64_bit { Addiw } else { Addi }
    } else {
        let rest = value.wrapping_sub(low);
        let mut shift = rest.trailing_zeros();
        // `lui` brings twelve zeros of its own.
        if !LOW.fits(rest >> shift) && i32::try_from(rest >> (shift - 12)).is_ok() {
            shift -= 12;
        }
        build(register, rest >> shift, true, sequence);
        sequence.push(step(Slli, register, shift.into()));
        Addi
    };
    sequence.extend((low != 0).then(|| step(addition, register, low)));
}
