//! What the machine-independent assembler asks of AArch64: syntax, padding, fixups and relocation types.

use embcc_asm::{
    BranchForm, CallFrame, FixupKind, Machine, Modifier, ObjectFormat, Reference, SectionFlags, Statement,
    Stream, Syntax, TextError, Translation, Unwind,
};
use embcc_obj::Relocation;
use embcc_obj::constants::*;

use super::encode::IS_LOW_PART;
use super::field::Field;
use super::{directives, modifier, parse};
use crate::registers::{LINK, STACK_POINTER, dwarf_number, unit_named};

/// The AArch64 [`Machine`], for [`Stream::for_object`] and [`Stream::for_text`].
#[derive(Clone, Copy, Debug)]
pub struct Assembler;

static SYNTAX: Syntax = Syntax {
    comment: b"//",
    separator: b';',
    type_sigil: '%',
    word_size: 4,
    align_counts_bytes: false,
    modifiers: modifier::SPELLINGS,
    modifiers_in_parentheses: false,
    mapping_symbols: Some(["$x", "$d"]),
    function_bit: 0,
};

static APPLE_SYNTAX: Syntax = Syntax { comment: b";", separator: b'\n', ..SYNTAX };

fn field_of(kind: u8) -> Field {
    Field::ALL[usize::from(kind & !IS_LOW_PART)]
}

impl Machine for Assembler {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn decoder(&self, _: embcc_obj::Format) -> Option<alloc::boxed::Box<dyn embcc_asm::Decoder>> {
        Some(alloc::boxed::Box::new(super::decode::Disassembler::default()))
    }

    fn apple_syntax(&self) -> &'static Syntax {
        &APPLE_SYNTAX
    }

    fn translate(
        &self,
        _: ObjectFormat,
        _: (&[u8], SectionFlags),
        relocation: &Relocation,
    ) -> Option<Translation> {
        super::translate::relocation(relocation)
    }

    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError> {
        parse::instruction(statement)
    }

    fn parse_directive(&self, name: &[u8], statement: &mut Statement) -> Result<bool, TextError> {
        directives::parse(name, statement)
    }

    fn call_frame(&self) -> Option<CallFrame> {
        Some(CallFrame { return_address: LINK, at_entry: &[Unwind::FrameAddress(STACK_POINTER as u16, 0)] })
    }

    fn dwarf_register_named(&self, name: &[u8]) -> Option<u16> {
        unit_named(str::from_utf8(name).ok()?).map(dwarf_number)
    }

    fn instruction_align(&self) -> u64 {
        4
    }

    fn begin(&self, stream: &mut Stream) {
        directives::begin(stream);
    }

    fn end(&self, stream: &mut Stream) {
        stream.write_all_pools(directives::POOL_ALIGN);
    }

    fn write_nops(&self, _features: u64, bytes: &mut [u8]) {
        let (head, words) = bytes.as_rchunks_mut();
        head.fill(0);
        words.fill(super::field::NO_OPERATION);
    }

    /// Every branch has one size, so none is ever given to [`Stream::branch`].
    fn branch_forms(&self, _code: u16) -> &'static [BranchForm] {
        &[]
    }

    fn encode_branch(&self, _code: u16, _form: usize, _bytes: &mut [u8]) -> embcc_asm::Field {
        unreachable!("no branch has forms")
    }

    fn is_relative(&self, kind: u8) -> bool {
        field_of(kind).is_relative()
    }

    /// Only the linker knows which page an instruction is on.
    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool {
        let value = if kind & IS_LOW_PART == 0 { value } else { value & 0xfff };
        field_of(kind) != Field::Page
            && bytes.first_chunk_mut().is_some_and(|word| field_of(kind).store(value, word))
    }

    fn relocation(&self, reference: Reference) -> Option<u32> {
        match reference.kind {
            FixupKind::Data(size @ 2..) if reference.modifier == Modifier::NONE => {
                let widest = if reference.is_relative { R_AARCH64_PREL64 } else { R_AARCH64_ABS64 };
                Some(widest + 3 - size.ilog2())
            }
            FixupKind::Data(_) => None,
            FixupKind::Machine(kind) if reference.is_relative != field_of(kind).is_relative() => None,
            FixupKind::Machine(kind) => modifier::relocation(reference.modifier, field_of(kind)),
        }
    }
}
