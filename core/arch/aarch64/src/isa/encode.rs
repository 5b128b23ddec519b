//! An instruction's way into a stream: as bits, or as text.

use alloc::format;
use core::fmt::Write;

use embcc_asm::{FixupKind, Stream, Value, ValueSink};
use embcc_targets::aarch64::Features;

use super::field::Field;
use super::slot::Fitting;
use super::{Instruction, modifier, print};

/// Set in the kind of a fixup that takes only the lowest twelve bits of a number.
pub(super) const IS_LOW_PART: u8 = 0x80;

pub(super) struct Encoding {
    pub bits: u32,
    pub fixup: Option<Field>,
    pub needs: Features,
}

/// The encoding by the first row that fits.
#[inline]
pub(super) fn encode(instruction: &Instruction) -> Option<Encoding> {
    instruction.mnemonic.rows().iter().find_map(|row| {
        let Fitting { bits, fixup, .. } = Fitting::of(instruction, row.bits, row.sizes, row.slots)?;
        Some(Encoding { bits, fixup, needs: row.needs })
    })
}

/// Whether some row fits.
pub fn is_encodable(instruction: &Instruction) -> bool {
    encode(instruction).is_some()
}

fn fixup(stream: &mut Stream, field: Field, value: Value) {
    let is_low_part = matches!(value.modifier, modifier::LOW | modifier::APPLE_LOW);
    let kind = FixupKind::Machine(field as u8 | if is_low_part { IS_LOW_PART } else { 0 });
    stream.fixup(embcc_asm::Field { offset: 0, kind, bias: 0 }, value);
}

#[inline]
pub(super) fn write_bits(stream: &mut Stream, bits: u32) {
    stream.instruction_bits(bits.into(), 4, 4);
}

#[inline]
pub fn emit(stream: &mut Stream, instruction: &Instruction) {
    if let Some(mut printer) = stream.printer() {
        return printer.line(|printer| print::write(printer, instruction));
    }
    let Some(encoding) = encode(instruction) else {
        return stream.error(format!("internal compiler error: cannot encode {instruction:?}"));
    };
    encoding.fixup.into_iter().for_each(|field| fixup(stream, field, instruction.value));
    write_bits(stream, encoding.bits);
}

/// Tells the linker that the next instruction calls through the descriptor of a thread-local variable.
pub fn mark_descriptor_call(stream: &mut Stream, variable: Value) {
    match stream.printer() {
        Some(mut printer) => {
            printer.line(|text| text.write_str(".tlsdesccall\t").and(text.write_value(variable)))
        }
        None => fixup(stream, Field::Call, variable.with_modifier(modifier::DESCRIPTOR_CALL)),
    }
}
