//! What the machine-independent assembler asks of RISC-V: syntax, padding, branch forms and relocation types.

use embcc_asm::{
    BranchForm, FixupKind, Machine, Modifier, ModifierSpelling, Reference, Relaxation, Statement, Stream,
    Syntax, TextError, Value,
};
use embcc_obj::Format;
use embcc_obj::constants::*;
use embcc_targets::riscv::Features;

use super::form::{self, Field, Layout, split};
use super::names::ZERO;
use super::table::need;
use super::{Instruction, Mnemonic, directives, encode};
use crate::registers;

/// The RISC-V [`Machine`], for [`Stream::for_object`] and [`Stream::for_text`].
#[derive(Clone, Copy, Debug)]
pub struct Assembler;

macro_rules! modifiers {
    ($($(#[$meaning:meta])* $number:literal $constant:ident $name:literal $field:ident $is_thread_local:literal
        $($relocation:ident)+,)*) => {
        /// The `%` operators.
        pub mod modifier {
            $($(#[$meaning])* pub const $constant: super::Modifier = super::Modifier($number);)*
        }

        /// `@plt` comes last, and means nothing.
        const SPELLINGS: &[ModifierSpelling] = &[
            $(ModifierSpelling { name: $name, is_thread_local: $is_thread_local, is_void_if_local: false },)*
            ModifierSpelling { name: "plt", is_thread_local: false, is_void_if_local: true },
        ];

        /// The field that each suits, and its relocation there and in a store.
        const USES: &[(Field, &[u32])] = &[$((Field::$field, &[$($relocation),+])),*];
    };
}

modifiers! {
    /// The upper part of an address.
    1 HIGH "hi" Upper false R_RISCV_HI20,
    /// The lower part of an address.
    2 LOW "lo" Low false R_RISCV_LO12_I R_RISCV_LO12_S,
    /// The upper part of a distance.
    3 RELATIVE_HIGH "pcrel_hi" Upper false R_RISCV_PCREL_HI20,
    /// The lower part of the distance that the instruction at this label begins.
    4 RELATIVE_LOW "pcrel_lo" Low false R_RISCV_PCREL_LO12_I R_RISCV_PCREL_LO12_S,
    /// The upper part of the distance to its slot in the GOT.
    5 ENTRY_HIGH "got_pcrel_hi" Upper false R_RISCV_GOT_HI20,
    /// The upper part of its distance from the thread pointer.
    6 THREAD_HIGH "tprel_hi" Upper true R_RISCV_TPREL_HI20,
    /// The lower part of its distance from the thread pointer.
    7 THREAD_LOW "tprel_lo" Low true R_RISCV_TPREL_LO12_I R_RISCV_TPREL_LO12_S,
    /// Marks the addition of the thread pointer.
    8 THREAD_ADD "tprel_add" Mark true R_RISCV_TPREL_ADD,
    /// The upper part of the distance to a slot in the GOT that holds its distance from the thread pointer.
    9 THREAD_ENTRY_HIGH "tls_ie_pcrel_hi" Upper true R_RISCV_TLS_GOT_HI20,
}

pub(super) fn modifier_name(modifier: Modifier) -> Option<&'static str> {
    Some(SPELLINGS[usize::from(modifier.0.checked_sub(1)?)].name)
}

pub(super) fn modifier_named(name: &[u8], field: Field) -> Option<Modifier> {
    let mut known = SPELLINGS.iter().zip(USES);
    let index = known.position(|(spelling, uses)| spelling.name.as_bytes() == name && uses.0 == field)?;
    Some(Modifier(index as u8 + 1))
}

static SYNTAX: Syntax = Syntax {
    comment: b"#",
    separator: b';',
    type_sigil: '@',
    word_size: 4,
    align_counts_bytes: false,
    modifiers: SPELLINGS,
    modifiers_in_parentheses: false,
    mapping_symbols: None,
    function_bit: 0,
};

/// Set in the kind of a fixup whose instruction the linker may shorten.
const RELAXABLE: u8 = 0x80;

impl Field {
    fn of(kind: u8) -> Self {
        Self::ALL[usize::from(kind & !RELAXABLE)]
    }

    /// For a field that holds a distance: how, and the relocation that fills it.
    fn distance(self) -> Option<(&'static Layout, u32)> {
        Some(match self {
            Self::Branch => (&form::BRANCH, R_RISCV_BRANCH),
            Self::Jump => (&form::JUMP, R_RISCV_JAL),
            Self::ShortBranch => (&form::SHORT_BRANCH, R_RISCV_RVC_BRANCH),
            Self::ShortJump => (&form::SHORT_JUMP, R_RISCV_RVC_JUMP),
            Self::Call => (&form::UPPER, R_RISCV_CALL_PLT),
            Self::Low | Self::StoreLow | Self::Upper | Self::Mark => return None,
        })
    }
}

/// Says that a field of the instruction written next holds `value`.
pub(super) fn fixup(stream: &mut Stream, field: Field, value: Value) {
    let may_shrink = field == Field::Call || value.modifier != Modifier::NONE;
    let is_relaxable = may_shrink && stream.features & Features::RELAX.bits() != 0;
    let kind = FixupKind::Machine(field as u8 | if is_relaxable { RELAXABLE } else { 0 });
    stream.fixup(embcc_asm::Field { offset: 0, kind, bias: 0 }, value);
}

/// A branch or a `jal`, packed for the assembler: two registers, which of [`BRANCHES`] it is, and a bit if it can
/// be compressed. A `jal` has its link register first.
#[derive(Clone, Copy)]
pub(super) struct Branch(pub u16);

/// Each is beside its opposite.
const BRANCHES: [Mnemonic; 7] = {
    use Mnemonic::*;
    [Beq, Bne, Blt, Bge, Bltu, Bgeu, Jal]
};

impl Mnemonic {
    /// The branch that is taken exactly when this one is not.
    pub fn opposite(self) -> Self {
        BRANCHES[..6].iter().position(|known| *known == self).map_or(self, |index| BRANCHES[index ^ 1])
    }
}

impl Branch {
    const COMPRESSIBLE: u16 = 1 << 13;

    #[inline]
    pub fn of(instruction: &Instruction, features: u64) -> Option<Self> {
        let index = BRANCHES.iter().position(|known| *known == instruction.mnemonic)?;
        let [rd, rs1, rs2, _] = instruction.registers.map(u16::from);
        let flag = if encode(instruction, features)?.0.size() == 2 { Self::COMPRESSIBLE } else { 0 };
        Some(Self(rd | rs1 | rs2 << 5 | (index as u16) << 10 | flag))
    }

    fn instruction(self) -> Instruction {
        match BRANCHES[usize::from(self.0 >> 10 & 7)] {
            Mnemonic::Jal => Instruction::new(Mnemonic::Jal, self.0 as u8, ZERO, ZERO),
            branch => Instruction::new(branch, ZERO, self.0 as u8, (self.0 >> 5) as u8),
        }
    }
}

const fn reaching(size: u8, bits: u32) -> BranchForm {
    BranchForm { size, backward: -(1 << bits), forward: (1 << bits) - 2, target_align: 1 }
}

static JUMP_FORMS: [BranchForm; 2] = [reaching(2, 11), reaching(4, 20)];
/// The last is the opposite branch, over a `jal`.
static BRANCH_FORMS: [BranchForm; 3] = [reaching(2, 8), reaching(4, 12), reaching(8, 20)];

/// A zero byte if the count is odd, then a compressed no-op if one is needed, then whole ones.
pub fn write_nops(bytes: &mut [u8]) {
    let (head, words) = bytes.as_rchunks_mut::<4>();
    words.fill([0x13, 0, 0, 0]);
    head.fill(0);
    if let [.., low, _] = head {
        *low = 1;
    }
}

impl Machine for Assembler {
    fn syntax(&self) -> &'static Syntax {
        &SYNTAX
    }

    fn decoder(&self, format: embcc_obj::Format) -> Option<alloc::boxed::Box<dyn embcc_asm::Decoder>> {
        Some(alloc::boxed::Box::new(super::decode::Disassembler::new(format.is_64_bit)))
    }

    fn call_frame(&self) -> Option<embcc_asm::CallFrame> {
        Some(registers::CALL_FRAME)
    }

    fn dwarf_register_named(&self, name: &[u8]) -> Option<u16> {
        super::names::register_named(name).map(u16::from)
    }

    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError> {
        super::parse::instruction(statement)
    }

    fn parse_directive(&self, name: &[u8], statement: &mut Statement) -> Result<bool, TextError> {
        directives::parse(name, statement)
    }

    fn begin(&self, stream: &mut Stream) {
        directives::begin(stream);
    }

    fn end(&self, stream: &mut Stream) {
        directives::end(stream);
    }

    fn write_nops(&self, _features: u64, bytes: &mut [u8]) {
        write_nops(bytes);
    }

    fn branch_forms(&self, code: u16) -> &'static [BranchForm] {
        let is_jump = BRANCHES[usize::from(code >> 10 & 7)] == Mnemonic::Jal;
        &(if is_jump { &JUMP_FORMS[..] } else { &BRANCH_FORMS })
            [usize::from(code & Branch::COMPRESSIBLE == 0)..]
    }

    fn encode_branch(&self, code: u16, _form: usize, bytes: &mut [u8]) -> embcc_asm::Field {
        let put = |instruction: Instruction, place: &mut [u8]| {
            let features = if place.len() == 2 { need::C } else { 0 };
            let (row, bits) = encode(&instruction, features).expect("a branch has each of its forms");
            place.copy_from_slice(&bits.to_le_bytes()[..place.len()]);
            FixupKind::Machine(row.form.layout.field.map_or(0, |field| field as u8))
        };
        let branch = Branch(code).instruction();
        let (offset, kind) = if bytes.len() < 8 {
            (0, put(branch, bytes))
        } else {
            put(Instruction { mnemonic: branch.mnemonic.opposite(), ..branch }.with(8), &mut bytes[..4]);
            (4, put(Instruction::new(Mnemonic::Jal, ZERO, ZERO, ZERO), &mut bytes[4..]))
        };
        embcc_asm::Field { offset, kind, bias: 0 }
    }

    fn is_relative(&self, kind: u8) -> bool {
        Field::of(kind).distance().is_some()
    }

    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool {
        let layout = match Field::of(kind) {
            Field::Call => {
                let (high, low) = split(value);
                form::UPPER.store(high, bytes);
                form::LOW.store(low, &mut bytes[4..]);
                return (high << 12) + low == value;
            }
            Field::StoreLow => &form::STORE_LOW,
            field => field.distance().map_or(&form::LOW, |(layout, _)| layout),
        };
        layout.store(value, bytes);
        layout.fits(value)
    }

    fn relocation(&self, reference: Reference) -> Option<u32> {
        let uses = reference.modifier.0.checked_sub(1).and_then(|index| USES.get(usize::from(index)));
        match (reference.kind, uses) {
            (FixupKind::Data(4), None) if reference.is_relative => Some(R_RISCV_32_PCREL),
            (FixupKind::Data(4), None) => Some(R_RISCV_32),
            (FixupKind::Data(8), None) if !reference.is_relative => Some(R_RISCV_64),
            (FixupKind::Data(_), _) => None,
            (FixupKind::Machine(kind), None) => Field::of(kind).distance().map(|(_, relocation)| relocation),
            (FixupKind::Machine(_), Some(_)) if reference.is_relative => None,
            (FixupKind::Machine(kind), Some((suited, relocations))) => match Field::of(kind) {
                Field::StoreLow => relocations.get(1).copied(),
                field => (field == *suited).then_some(relocations[0]),
            },
        }
    }

    fn relaxation(&self, format: Format) -> Option<Relaxation> {
        let is_compressed = Features::of_object(format.flags, format.is_64_bit).contains(Features::C);
        Some(Relaxation {
            marker: R_RISCV_RELAX,
            alignment: Some(R_RISCV_ALIGN),
            differences: [0, 1, 2, 3].map(|log2| [R_RISCV_ADD8 + log2, R_RISCV_SUB8 + log2]),
            relaxable_kinds: RELAXABLE,
            step: if is_compressed { 2 } else { 4 },
        })
    }
}
