//! What the machine-independent assembler asks of x86-64: syntax, padding, branch forms and relocation types.

use embcc_asm::{
    BranchForm, Field, FixupKind, Machine, Modifier, ModifierSpelling, ObjectFormat, Reference, SectionFlags,
    Statement, Stream, Syntax, TextError, Translation,
};
use embcc_obj::{Relocation, constants as elf};

use super::encode::trailer_field;
use super::row::rows_at;
use super::{Instruction, Mnemonic, Size};
use crate::registers;

/// The x86-64 [`Machine`], for [`embcc_asm::Stream::for_object`] and [`embcc_asm::Stream::for_text`].
#[derive(Clone, Copy, Debug)]
pub struct Assembler;

macro_rules! modifiers {
    ($($(#[$meaning:meta])* $number:literal $constant:ident $name:literal $is_thread_local:literal,)*) => {
        /// The `@` suffixes of symbols.
        pub mod modifier {
            $($(#[$meaning])* pub const $constant: super::Modifier = super::Modifier($number);)*
        }

        const MODIFIERS: &[ModifierSpelling] = &[$(ModifierSpelling {
            name: $name,
            is_thread_local: $is_thread_local,
            is_void_if_local: $number == modifier::PLT.0,
        }),*];
    };
}

modifiers! {
    /// Its entry in the procedure linkage table.
    1 PLT "PLT" false,
    /// Its slot in the GOT, counted from the instruction.
    2 GOTPCREL "GOTPCREL" false,
    /// Its slot in the GOT, counted from the GOT.
    3 GOT "GOT" false,
    /// Its distance from the GOT.
    4 GOTOFF "GOTOFF" false,
    /// Its distance from the thread pointer.
    5 TPOFF "tpoff" true,
    /// A slot in the GOT that holds its distance from the thread pointer.
    6 GOTTPOFF "gottpoff" true,
    /// Its distance from its module's thread-local block.
    7 DTPOFF "dtpoff" true,
    /// The argument with which `__tls_get_addr` finds it.
    8 TLSGD "tlsgd" true,
    /// The argument with which `__tls_get_addr` finds its module's block.
    9 TLSLD "tlsld" true,
    /// In Mach-O, a slot that holds the address of its descriptor.
    10 TLVP "TLVP" true,
}

static SYNTAX: Syntax = Syntax {
    comment: b"#",
    separator: b';',
    type_sigil: '@',
    word_size: 2,
    align_counts_bytes: true,
    modifiers: MODIFIERS,
    modifiers_in_parentheses: false,
    mapping_symbols: None,
    function_bit: 0,
};

embcc_asm::fixup_kinds! {
    /// The fields that are not plain data.
    pub(super) enum Fixup {
        /// Sign-extended to 64 bits.
        Signed32,
        Branch8,
        Branch32,
        /// The displacement of an address based on `rip`.
        Relative32,
        /// The same, in an instruction that the linker may rewrite.
        RewritableLoad,
        RewritableLoadWithRex,
    }
}

impl From<Fixup> for FixupKind {
    fn from(fixup: Fixup) -> Self {
        Self::Machine(fixup as u8)
    }
}

/// The branch code of `jmp`. Those below it are the conditions of `jcc`.
const ALWAYS: u16 = 16;

pub(super) fn branch_code(instruction: &Instruction) -> u16 {
    if instruction.mnemonic == Mnemonic::Jmp { ALWAYS } else { instruction.condition as u16 }
}

const fn short_and_long(long_size: u8) -> [BranchForm; 2] {
    let long = BranchForm { size: long_size, backward: i32::MIN, forward: i32::MAX, target_align: 1 };
    [BranchForm { size: 2, backward: -126, forward: 129, target_align: 1 }, long]
}

/// The no-op of each length from 1, as the processors' manuals recommend.
const NOPS: [&[u8]; 11] = [
    b"\x90",
    b"\x66\x90",
    b"\x0f\x1f\x00",
    b"\x0f\x1f\x40\x00",
    b"\x0f\x1f\x44\x00\x00",
    b"\x66\x0f\x1f\x44\x00\x00",
    b"\x0f\x1f\x80\x00\x00\x00\x00",
    b"\x0f\x1f\x84\x00\x00\x00\x00\x00",
    b"\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
    b"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
    b"\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
];

/// Padding that would take this many of the longest no-op starts with a jump over itself.
const NOPS_WORTH_A_JUMP: usize = 8;

impl Machine for Assembler {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn decoder(&self, _: embcc_obj::Format) -> Option<alloc::boxed::Box<dyn embcc_asm::Decoder>> {
        Some(alloc::boxed::Box::new(super::decode::Disassembler::default()))
    }

    fn call_frame(&self) -> Option<embcc_asm::CallFrame> {
        Some(registers::CALL_FRAME)
    }

    fn dwarf_register_named(&self, name: &[u8]) -> Option<u16> {
        let general = (0..registers::XMM0).map(|number| super::Register::general(number, super::Size::Qword));
        let mut all = general.chain((0..16).map(super::Register::xmm));
        let unit = all.position(|register| register.name().as_bytes() == name);
        unit.map(|unit| registers::dwarf_number(unit as u8))
            .or((name == b"rip").then_some(registers::CALL_FRAME.return_address.into()))
    }

    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError> {
        super::parse::instruction(statement)
    }

    fn parse_directive(&self, name: &[u8], statement: &mut Statement) -> Result<bool, TextError> {
        if let (Some(name), ObjectFormat::Coff) =
            (name.strip_prefix(b".seh_"), statement.stream.format.container)
        {
            return super::unwind::parse(name, statement);
        }
        // These ask for what is the only mode anyway.
        Ok(name == b".code64" || name == b".att_syntax" && matches!(statement.word(), b"" | b"prefix"))
    }

    fn end(&self, stream: &mut Stream) {
        super::unwind::end(stream);
    }

    fn translate(
        &self,
        container: ObjectFormat,
        section: (&[u8], SectionFlags),
        relocation: &Relocation,
    ) -> Option<Translation> {
        super::translate::relocation(container, section, relocation)
    }

    fn nasm(&self) -> Option<embcc_asm::Dialect> {
        Some(super::nasm::DIALECT)
    }

    fn write_nops(&self, _features: u64, mut bytes: &mut [u8]) {
        if bytes.len() >= NOPS_WORTH_A_JUMP * NOPS.len() {
            let forms = self.branch_forms(ALWAYS);
            let form = usize::from(bytes.len() > forms[0].forward as usize);
            let (jump, rest) = bytes.split_at_mut(usize::from(forms[form].size));
            let field = self.encode_branch(ALWAYS, form, jump);
            embcc_base::ByteOrder::Little.write(&mut jump[usize::from(field.offset)..], rest.len() as u128);
            bytes = rest;
        }
        for nop in bytes.chunks_mut(NOPS.len()) {
            nop.copy_from_slice(NOPS[nop.len() - 1]);
        }
    }

    fn branch_forms(&self, code: u16) -> &'static [BranchForm] {
        if code == ALWAYS { &const { short_and_long(5) } } else { &const { short_and_long(6) } }
    }

    fn encode_branch(&self, code: u16, form: usize, bytes: &mut [u8]) -> Field {
        let row = &rows_at(if code == ALWAYS { Mnemonic::Jmp } else { Mnemonic::Jcc }, Size::None)[form];
        bytes[..2].copy_from_slice(&(row.opcode as u16).to_le_bytes());
        bytes[usize::from(row.opcode_length) - 1] += (code % ALWAYS) as u8;
        trailer_field(row.opcode_length, &row.trailers[0], row)
    }

    fn is_relative(&self, kind: u8) -> bool {
        kind != Fixup::Signed32 as u8
    }

    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool {
        if kind == Fixup::Branch8 as u8 {
            bytes[0] = value as u8;
            i8::try_from(value).is_ok()
        } else {
            bytes[..4].copy_from_slice(&(value as i32).to_le_bytes());
            i32::try_from(value).is_ok()
        }
    }

    fn relocation(&self, reference: Reference) -> Option<u32> {
        let (size, fixup) = match reference.kind {
            FixupKind::Data(size) => (size, None),
            FixupKind::Machine(kind) => match Fixup::ALL[usize::from(kind)] {
                Fixup::Branch8 => (1, None),
                fixup => (4, Some(fixup)),
            },
        };
        let wanted = match (reference.modifier, fixup, reference.is_to_section) {
            (modifier::PLT, _, true) => Modifier::NONE,
            // A branch to the very start of a named symbol may have to go through the PLT.
            (Modifier::NONE, Some(Fixup::Branch32), false) if reference.addend == -4 => modifier::PLT,
            (wanted, ..) => wanted,
        };
        Some(match (wanted, size, reference.is_relative, fixup) {
            (modifier::PLT, 4, true, _) => elf::R_X86_64_PLT32,
            (Modifier::NONE, _, false, Some(Fixup::Signed32)) => elf::R_X86_64_32S,
            (Modifier::NONE, 1, false, _) => elf::R_X86_64_8,
            (Modifier::NONE, 2, false, _) => elf::R_X86_64_16,
            (Modifier::NONE, 4, false, _) => elf::R_X86_64_32,
            (Modifier::NONE, 8, false, _) => elf::R_X86_64_64,
            (Modifier::NONE, 1, true, _) => elf::R_X86_64_PC8,
            (Modifier::NONE, 2, true, _) => elf::R_X86_64_PC16,
            (Modifier::NONE, 4, true, _) => elf::R_X86_64_PC32,
            (Modifier::NONE, 8, true, _) => elf::R_X86_64_PC64,
            (modifier::GOTPCREL, _, _, Some(Fixup::RewritableLoad)) => elf::R_X86_64_GOTPCRELX,
            (modifier::GOTPCREL, _, _, Some(Fixup::RewritableLoadWithRex)) => elf::R_X86_64_REX_GOTPCRELX,
            (modifier::GOTPCREL, 4, ..) => elf::R_X86_64_GOTPCREL,
            (modifier::GOT, 4, false, _) => elf::R_X86_64_GOT32,
            (modifier::GOT, 8, false, _) => elf::R_X86_64_GOT64,
            (modifier::GOTOFF, 8, false, _) => elf::R_X86_64_GOTOFF64,
            (modifier::TPOFF, 4, false, _) => elf::R_X86_64_TPOFF32,
            (modifier::TPOFF, 8, false, _) => elf::R_X86_64_TPOFF64,
            (modifier::DTPOFF, 4, false, _) => elf::R_X86_64_DTPOFF32,
            (modifier::DTPOFF, 8, false, _) => elf::R_X86_64_DTPOFF64,
            (modifier::GOTTPOFF, 4, true, _) => elf::R_X86_64_GOTTPOFF,
            (modifier::TLSGD, 4, true, _) => elf::R_X86_64_TLSGD,
            (modifier::TLSLD, 4, true, _) => elf::R_X86_64_TLSLD,
            (modifier::TLVP, 4, true, _) => elf::R_X86_64_GOTPC32_TLSDESC,
            _ => return None,
        })
    }
}
