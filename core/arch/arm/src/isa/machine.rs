//! What the machine-independent assembler asks of Thumb: syntax, padding, branch forms and relocation types.

use alloc::vec::Vec;

use embcc_asm::{
    BranchForm, Field, FixupKind, Machine, Modifier, ModifierSpelling, Reference, Statement, Stream,
    SymbolKind, Syntax, TextError,
};
use embcc_base::{HashMap, Position};
use embcc_obj::constants as elf;

use super::field::{Fixup, write_instruction};
use super::select::{Setting, select};
use super::{Features, Instruction, Mnemonic, Register, Width, directives, emit};
use crate::attributes::Attributes;
use crate::registers;

/// The Thumb [`Machine`], for [`Stream::for_object`] and [`Stream::for_text`].
#[derive(Clone, Copy, Debug)]
pub struct Assembler;

/// What a stream remembers between statements.
#[derive(Default)]
pub(super) struct State {
    /// The conditions that the open IT block has left, as the processor keeps them; 0 outside one.
    pub block: u8,
    /// Where that block was opened.
    pub block_position: Option<Position>,
    /// From `.syntax`. Without it, only the `asm` statements of Thumb-2 are in unified syntax, as in GCC.
    pub is_unified: Option<bool>,
    /// From `.req`, in lower case.
    pub register_names: HashMap<Vec<u8>, Register>,
    /// From `.eabi_attribute`.
    pub attributes: Attributes,
    /// The processor of the compiled functions, if there are any. Their `asm` statements may name another.
    pub compiled_for: Option<Features>,
}

/// The suffixes of symbols.
pub mod modifier {
    /// `(tpoff)`: its distance from the thread pointer.
    pub const TPOFF: super::Modifier = super::Modifier(1);
}

/// Each suffix, whether its symbol is thread-local, and its relocation.
const MODIFIERS: [(&str, bool, u32); 7] = [
    ("tpoff", true, elf::R_ARM_TLS_LE32),
    ("gottpoff", true, elf::R_ARM_TLS_IE32),
    ("tlsldo", true, elf::R_ARM_TLS_LDO32),
    ("target1", false, elf::R_ARM_TARGET1),
    ("target2", false, elf::R_ARM_TARGET2),
    ("prel31", false, elf::R_ARM_PREL31),
    ("plt", false, elf::R_ARM_NONE),
];
const PLT: Modifier = Modifier(7);

const fn spelling(index: usize) -> ModifierSpelling {
    let (name, is_thread_local, relocation) = MODIFIERS[index];
    ModifierSpelling { name, is_thread_local, is_void_if_local: relocation == elf::R_ARM_NONE }
}

static SYNTAX: Syntax = Syntax {
    comment: b"@",
    separator: b';',
    type_sigil: '%',
    word_size: 4,
    align_counts_bytes: false,
    modifiers: &[spelling(0), spelling(1), spelling(2), spelling(3), spelling(4), spelling(5), spelling(6)],
    modifiers_in_parentheses: true,
    mapping_symbols: Some(["$t", "$d"]),
    function_bit: 1,
};

fn fixup_of(kind: FixupKind) -> Option<Fixup> {
    match kind {
        FixupKind::Data(_) => None,
        FixupKind::Machine(kind) => Some(Fixup::ALL[usize::from(kind)]),
    }
}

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
        match super::Register::named(name)? {
            super::Register::General(number) => Some(number.into()),
            super::Register::Single(number) => Some(registers::dwarf_number(registers::S0 + number)),
            super::Register::Double(number) => Some(256 + u16::from(number)),
        }
    }

    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError> {
        super::parse::instruction(statement)
    }

    fn parse_directive(&self, name: &[u8], statement: &mut Statement) -> Result<bool, TextError> {
        directives::parse(name, statement)
    }

    fn default_align_log2(&self) -> u8 {
        2
    }

    fn begin(&self, stream: &mut Stream) {
        directives::begin(stream);
    }

    fn end(&self, stream: &mut Stream) {
        directives::end(stream);
    }

    fn write_nops(&self, features: u64, bytes: &mut [u8]) {
        let setting = Setting { features: Features::from_bits_retain(features), is_in_block: false };
        let (odd, mut rest) = bytes.split_at_mut(bytes.len() % 2);
        odd.fill(0);
        while !rest.is_empty() {
            let is_wide = rest.len() % 4 == 0 && setting.features.contains(Features::THUMB2);
            let width = if is_wide { Width::Wide } else { Width::Narrow };
            let nop = select(&mut Instruction { width, ..Instruction::new(Mnemonic::Nop, []) }, setting);
            let (nop, place) = (nop.expect("every processor has a nop"), rest);
            let (place, after) = place.split_at_mut(nop.row.size.into());
            write_instruction(nop.fields.bits, place);
            rest = after;
        }
    }

    fn branch_forms(&self, code: u16) -> &'static [BranchForm] {
        emit::branch_forms(code)
    }

    fn encode_branch(&self, code: u16, _form: usize, bytes: &mut [u8]) -> Field {
        emit::encode_branch(code, bytes)
    }

    fn is_relative(&self, kind: u8) -> bool {
        Fixup::ALL[usize::from(kind)].is_relative()
    }

    /// A 16-bit `adr` cannot make an odd address, and is then an error.
    fn makes_address(&self, field: FixupKind) -> bool {
        matches!(fixup_of(field), Some(Fixup::Address12 | Fixup::Load8))
    }

    fn distance_origin(&self, field: FixupKind, offset: u32) -> u32 {
        if fixup_of(field).is_some_and(Fixup::counts_from_word) { offset & !3 } else { offset }
    }

    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool {
        Fixup::ALL[usize::from(kind)].store(value, bytes)
    }

    fn store_addend(&self, kind: u8, addend: i64, bytes: &mut [u8]) -> bool {
        Fixup::ALL[usize::from(kind)].store_addend(addend, bytes)
    }

    /// The linker needs a function's symbol for its Thumb bit, and an instruction has little room for an offset.
    fn keeps_symbol(&self, field: FixupKind, symbol: SymbolKind) -> bool {
        symbol == SymbolKind::Function || fixup_of(field).is_some()
    }

    fn relocation(&self, reference: Reference) -> Option<u32> {
        let Reference { kind, modifier, is_relative, .. } = reference;
        if !matches!(modifier, Modifier::NONE | PLT) {
            return (kind == FixupKind::Data(4)).then_some(MODIFIERS[usize::from(modifier.0) - 1].2);
        }
        match (kind, is_relative) {
            (FixupKind::Data(1), false) => Some(elf::R_ARM_ABS8),
            (FixupKind::Data(2), false) => Some(elf::R_ARM_ABS16),
            (FixupKind::Data(4), false) => Some(elf::R_ARM_ABS32),
            (FixupKind::Data(4), true) => Some(elf::R_ARM_REL32),
            _ => {
                let wanted = (fixup_of(kind)?, is_relative);
                super::field::RELOCATIONS
                    .iter()
                    .find(|entry| (entry.1, entry.2) == wanted)
                    .map(|entry| entry.0)
            }
        }
    }
}
