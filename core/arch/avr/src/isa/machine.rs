//! What the machine-independent assembler asks of AVR. A fixup's kind is its relocation.

use core::fmt::Write;

use embcc_asm::{
    BranchForm, FixupKind, Machine, Reference, Relaxation, Statement, Stream, Syntax, TextError, Value,
};
use embcc_obj::Format;
use embcc_obj::constants::*;

use super::field::{self, Field, Part};
use super::{Immediate, parse};
use crate::registers::call_frame;

/// The AVR [`Machine`], for [`Stream::for_object`] and [`Stream::for_text`].
#[derive(Clone, Copy, Debug)]
pub struct Assembler {
    /// Whether return addresses have three bytes.
    pub is_large: bool,
}

/// Set in the kind of a fixup whose instruction the linker may shorten.
pub(super) const RELAXABLE: u8 = 0x80;
/// Set in that of a relative jump that may go round the end of the flash.
pub(super) const WRAPS: u8 = 0x40;

static SYNTAX: Syntax = Syntax {
    comment: b";",
    separator: b'$',
    type_sigil: '@',
    word_size: 2,
    align_counts_bytes: false,
    modifiers: &[],
    modifiers_in_parentheses: false,
    mapping_symbols: None,
    function_bit: 0,
};

fn meaning(kind: u8) -> Option<(Field, Part)> {
    field::meaning((kind & !(RELAXABLE | WRAPS)).into())
}

impl Machine for Assembler {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn decoder(&self, _: embcc_obj::Format) -> Option<alloc::boxed::Box<dyn embcc_asm::Decoder>> {
        Some(alloc::boxed::Box::new(super::decode::Disassembler))
    }

    fn call_frame(&self) -> Option<embcc_asm::CallFrame> {
        Some(if self.is_large { call_frame::<3>() } else { call_frame::<2>() })
    }

    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError> {
        parse::instruction(statement)
    }

    fn parse_directive(&self, _name: &[u8], _statement: &mut Statement) -> Result<bool, TextError> {
        Ok(false)
    }

    fn parse_integers(&self, statement: &mut Statement, size: u8) -> Option<Result<(), TextError>> {
        (size <= 2).then(|| parse::data(statement, size))
    }

    /// Addresses of code count words.
    fn write_code_address(&self, stream: &mut Stream, address: Value, size: u8) {
        let address =
            Immediate { value: Value { addend: 2 * address.addend, ..address }, part: Part::FUNCTION };
        match stream.printer() {
            Some(mut printer) => {
                printer.line(|out| out.write_str(".word\t").and_then(|()| address.print(out)))
            }
            None => {
                address.place(stream, Field::Data(2), &mut [0; 2], false);
                stream.zeros(2);
            }
        }
        stream.zeros(size.saturating_sub(2).into());
    }

    fn code_address_unit(&self) -> u8 {
        2
    }

    fn begin(&self, stream: &mut Stream) {
        if let Some(mut printer) = stream.printer() {
            for (name, number) in parse::PREDEFINED {
                printer.line(|out| write!(out, "{name} = {number}"));
            }
        }
    }

    fn write_nops(&self, _features: u64, bytes: &mut [u8]) {
        bytes.fill(0);
    }

    /// GNU as lengthens no branch here, so `-S` must say which forms it means, and the compiler chooses them.
    fn branch_forms(&self, _code: u16) -> &'static [BranchForm] {
        &[]
    }

    fn encode_branch(&self, _code: u16, _form: usize, _bytes: &mut [u8]) -> embcc_asm::Field {
        unreachable!("no branch is left to the assembler")
    }

    fn is_relative(&self, kind: u8) -> bool {
        meaning(kind).is_some_and(|(field, _)| field.is_distance())
    }

    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool {
        let value = if kind & WRAPS == 0 { value } else { field::shorter_way_round(value) };
        meaning(kind).is_some_and(|(field, part)| field.store(part.of(value), bytes).is_ok())
    }

    fn relocation(&self, reference: Reference) -> Option<u32> {
        match reference.kind {
            FixupKind::Machine(kind) => (reference.is_relative == self.is_relative(kind))
                .then_some((kind & !(RELAXABLE | WRAPS)).into()),
            FixupKind::Data(size) if reference.is_relative => (size == 4).then_some(R_AVR_32_PCREL),
            FixupKind::Data(size) => field::relocation(Field::Data(size), Part::WHOLE),
        }
    }

    /// The marker is one that GNU ld passes over.
    fn relaxation(&self, _format: Format) -> Option<Relaxation> {
        Some(Relaxation {
            marker: R_AVR_NONE,
            alignment: None,
            differences: [R_AVR_DIFF8, R_AVR_DIFF16, R_AVR_DIFF32, R_AVR_DIFF32].map(|kind| [kind; 2]),
            relaxable_kinds: RELAXABLE,
            step: 2,
        })
    }
}
