//! One instruction, and its way into a stream as bytes or as text.

use alloc::format;
use core::fmt;

use embcc_asm::{Encoded, FixupKind, Stream, Value, ValueSink};
use embcc_targets::avr::Features;

use super::field::{self, Field, Part, Unit, scatter};
use super::machine::{RELAXABLE, WRAPS};
use super::table::{DESTINATION, Mnemonic, Operand, Row, SOURCE};

/// A number, or some bits of an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Immediate {
    pub value: Value,
    pub part: Part,
}

impl<T: Into<Value>> From<T> for Immediate {
    fn from(value: T) -> Self {
        Self { value: value.into(), part: Part::WHOLE }
    }
}

impl Immediate {
    pub fn number(number: impl Into<i64>) -> Self {
        Value::number(number.into()).into()
    }

    #[inline]
    pub fn as_number(self) -> Option<i64> {
        self.value.as_number().map(|number| self.part.of(number))
    }

    /// Writes it as an operand.
    pub fn print(self, out: &mut impl ValueSink) -> fmt::Result {
        let Part { byte, is_negated, unit } = self.part;
        let wrappers = [
            (unit == Unit::Words && byte.is_some()).then_some("pm_"),
            byte.map(|byte| ["lo8(", "hi8(", "hh8(", "hhi8("][usize::from(byte)]),
            is_negated.then_some("-("),
            (unit == Unit::Words && byte.is_none()).then_some("pm("),
            (unit == Unit::Callable).then_some("gs("),
        ];
        let mut wrappers = wrappers.into_iter().flatten();
        wrappers.clone().try_for_each(|text| out.write_str(text))?;
        out.write_value(self.value)?;
        wrappers.try_for_each(|text| out.write_str(if text.ends_with('(') { ")" } else { "" }))
    }

    /// Fills a field of what is written next, or leaves that to a fixup. `bytes` starts at the instruction.
    pub fn place(self, stream: &mut Stream, field: Field, bytes: &mut [u8], is_relaxable: bool) {
        if let Some(number) = self.as_number() {
            if field.store(number, bytes).is_err() {
                let (least, most) = field.range().into_inner();
                let kind =
                    if field.is_distance() || field == Field::Far { "an even number" } else { "a number" };
                stream.error(format!("expected {kind} from {least} to {most}, not {number}"));
            }
            return;
        }
        let Some(kind) = field::relocation(field, self.part) else {
            return stream.error("no relocation can put this part of an address in this field");
        };
        let wraps = if field == Field::Near && is_small(stream) { WRAPS } else { 0 };
        let kind = FixupKind::Machine(kind as u8 | wraps | if is_relaxable { RELAXABLE } else { 0 });
        stream.fixup(
            embcc_asm::Field { offset: if field == Field::Address { 2 } else { 0 }, kind, bias: 0 },
            self.value,
        );
    }
}

fn is_small(stream: &Stream) -> bool {
    stream.features & Features::SMALL.bits() != 0
}

/// An instruction. The fields that its mnemonic lacks are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    /// The register that it changes or tests.
    pub first: u8,
    /// A register that it only reads, or the number of a bit.
    pub second: u8,
    /// The low register of the address of a load or a store.
    pub pointer: u8,
    /// A number that stands for the target of a relative jump is its distance.
    pub immediate: Immediate,
}

impl Instruction {
    #[inline]
    pub fn new(mnemonic: Mnemonic, first: u8, second: u8) -> Self {
        Self { mnemonic, first, second, pointer: 0, immediate: Immediate::default() }
    }

    #[inline]
    pub fn bare(mnemonic: Mnemonic) -> Self {
        Self::new(mnemonic, 0, 0)
    }

    #[inline]
    pub fn with(self, immediate: impl Into<Immediate>) -> Self {
        Self { immediate: immediate.into(), ..self }
    }

    #[inline]
    pub fn with_number(self, number: impl Into<i64>) -> Self {
        self.with(Immediate::number(number))
    }

    #[inline]
    pub fn through(self, pointer: u8) -> Self {
        Self { pointer, ..self }
    }

    /// The first word without the immediate, if the row can hold the registers.
    pub(super) fn encode(&self, row: &Row) -> Option<u16> {
        row.operands.iter().try_fold(row.bits, |bits, operand| {
            let (register, registers, mask) = match *operand {
                Operand::First(registers, mask) => (self.first, registers, mask),
                Operand::Second(registers, mask) => (self.second, registers, mask),
                Operand::Twice => {
                    return Some(
                        bits | scatter(self.first.into(), DESTINATION) | scatter(self.first.into(), SOURCE),
                    );
                }
                Operand::Bit(mask) => return Some(bits | scatter(self.second.into(), mask)),
                Operand::Number(_) => return Some(bits),
                Operand::Pointer(own, _) | Operand::Displaced(own) => {
                    return (own == self.pointer).then_some(bits);
                }
            };
            let (lowest, step, count) = registers.range();
            let index =
                register.checked_sub(lowest).filter(|index| index % step == 0 && index / step < count)?;
            Some(bits | scatter((index / step).into(), mask))
        })
    }

    pub(super) fn print(&self, row: &Row, out: &mut impl ValueSink) -> fmt::Result {
        out.write_str(self.mnemonic.name())?;
        for (index, operand) in row.operands.iter().enumerate() {
            out.write_str(if index == 0 { "\t" } else { ", " })?;
            match (*operand, self.immediate.as_number()) {
                (Operand::First(..) | Operand::Twice, _) => write!(out, "r{}", self.first),
                (Operand::Second(..), _) => write!(out, "r{}", self.second),
                (Operand::Bit(_), _) => write!(out, "{}", self.second),
                (Operand::Pointer(_, text), _) => out.write_str(text),
                (Operand::Number(field), Some(distance)) if field.is_distance() => {
                    write!(out, ".{:+}", distance - 2)
                }
                (Operand::Number(_), _) => self.immediate.print(out),
                (Operand::Displaced(pointer), _) => {
                    out.write_str(if pointer == 28 { "Y+" } else { "Z+" })?;
                    self.immediate.print(out)
                }
            }?;
        }
        Ok(())
    }

    /// Writes it, and lets the linker shorten it.
    pub fn emit(&self, stream: &mut Stream) {
        self.emit_as(stream, true);
    }

    pub fn emit_as(&self, stream: &mut Stream, may_shrink: bool) {
        if matches!(self.mnemonic, Mnemonic::Jmp | Mnemonic::Call) && is_small(stream) {
            let mnemonic = if self.mnemonic == Mnemonic::Jmp { Mnemonic::Rjmp } else { Mnemonic::Rcall };
            if self.immediate.as_number().is_some() {
                return stream.error(format!("this processor has no '{}'", self.mnemonic.name()));
            }
            return Self { mnemonic, ..*self }.emit(stream);
        }
        let Some((row, bits)) = self.mnemonic.rows().iter().find_map(|row| Some((row, self.encode(row)?)))
        else {
            return stream.error(format!("internal compiler error: cannot encode {self:?}"));
        };
        if let Some(mut printer) = stream.printer() {
            return printer.line(|out| self.print(row, out));
        }
        let mut bytes = u32::from(bits).to_le_bytes();
        if let Some(field) = row.field() {
            let may_shrink =
                may_shrink && field == Field::Far && stream.features & Features::RELAX.bits() != 0;
            self.immediate.place(stream, field, &mut bytes, may_shrink);
        }
        let mut encoded = Encoded::default();
        encoded.push_low_bytes(u32::from_le_bytes(bytes).into(), self.mnemonic.size());
        stream.instruction(&encoded);
    }
}
