//! The notation of the table. A [`Template`] is one line of Intel's manual: an opcode, where each operand goes,
//! and the sizes it exists in. The build expands it into one [`Row`](super::row::Row) per size.

/// Sets of operands, one bit each. An operand is in several, and fits a row if it is in any that the row takes.
pub(super) mod class {
    macro_rules! bits {
        ($bit:expr; $name:ident $($rest:ident)*) => {
            pub const $name: u32 = 1 << ($bit);
            bits!($bit + 1; $($rest)*);
        };
        ($bit:expr;) => {};
    }

    bits!(0; ABSENT MEMORY TARGET
        R8 R16 R32 R64 AL AX EAX RAX R32_BUT_EAX CL DX XMM XMM0 ST ST0 SEGMENT FS GS CONTROL DEBUG
        ONE THREE SIGNED8 ANY8 ANY16 SIGNED32 ANY32 ANY64);

    /// What a sized operand may be at each integer size.
    pub const AT_SIZE: [u32; 4] = [
        MEMORY | R8 | AL | ANY8,
        MEMORY | R16 | AX | ANY16,
        MEMORY | R32 | EAX | ANY32,
        MEMORY | R64 | RAX | SIGNED32,
    ];
}

/// Where an encoding puts an operand.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// Nowhere: the opcode implies it.
    Implied,
    /// The `reg` field of the ModR/M byte.
    Reg,
    /// The `mod` and `r/m` fields, with what follows them.
    Rm,
    /// Both `reg` and `r/m`.
    RegAndRm,
    /// The `vvvv` field of a VEX prefix.
    Vex,
    /// The low three bits of the opcode.
    Opcode,
    /// The end, in as many bytes as its class needs.
    Immediate,
    /// The end, as a distance of so many bytes from the next instruction.
    Relative(u8),
    /// The end, as an address of eight bytes.
    Address,
}

/// What an operand may be, and where it goes.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub classes: u32,
    pub slot: Slot,
    /// Whether the instruction's size narrows `classes`.
    pub is_sized: bool,
}

/// The operand patterns, named as in the manual. Those without a number take the instruction's size.
#[rustfmt::skip]
pub(super) mod pattern {
    use super::Slot::{self, *};
    use super::{Pattern, class as c};

    const fn fixed(classes: u32, slot: Slot) -> Pattern { Pattern { classes, slot, is_sized: false } }
    const fn sized(classes: u32, slot: Slot) -> Pattern { Pattern { classes, slot, is_sized: true } }
    const GENERAL: u32 = c::R8 | c::R16 | c::R32 | c::R64;

    pub const NOTHING: Pattern = fixed(c::ABSENT, Implied);
    pub const R: Pattern = sized(GENERAL, Reg);
    pub const RM: Pattern = sized(GENERAL | c::MEMORY, Rm);
    pub const R_IN_RM: Pattern = sized(GENERAL, Rm);
    pub const R_TWICE: Pattern = sized(GENERAL, RegAndRm);
    pub const R_IN_OPCODE: Pattern = sized(GENERAL, Opcode);
    pub const R_IN_VEX: Pattern = sized(GENERAL, Vex);
    pub const ACC: Pattern = sized(c::AL | c::AX | c::EAX | c::RAX, Implied);
    pub const IMM: Pattern = sized(c::ANY8 | c::ANY16 | c::ANY32 | c::SIGNED32, Immediate);
    pub const M: Pattern = fixed(c::MEMORY, Rm);
    pub const R32: Pattern = fixed(c::R32, Reg);
    pub const R64: Pattern = fixed(c::R64, Reg);
    pub const R32_OR_64: Pattern = fixed(c::R32 | c::R64, Reg);
    pub const RM8: Pattern = fixed(c::R8 | c::MEMORY, Rm);
    pub const RM16: Pattern = fixed(c::R16 | c::MEMORY, Rm);
    pub const RM32: Pattern = fixed(c::R32 | c::MEMORY, Rm);
    pub const RM64: Pattern = fixed(c::R64 | c::MEMORY, Rm);
    pub const RM32_OR_64: Pattern = fixed(c::R32 | c::R64 | c::MEMORY, Rm);
    pub const R16_IN_RM: Pattern = fixed(c::R16, Rm);
    pub const R32_IN_RM: Pattern = fixed(c::R32, Rm);
    pub const R64_IN_RM: Pattern = fixed(c::R64, Rm);
    pub const NOT_EAX_IN_OPCODE: Pattern = fixed(c::R32_BUT_EAX, Opcode);
    pub const AX: Pattern = fixed(c::AX, Implied);
    pub const CL: Pattern = fixed(c::CL, Implied);
    pub const DX: Pattern = fixed(c::DX, Implied);
    pub const FS: Pattern = fixed(c::FS, Implied);
    pub const GS: Pattern = fixed(c::GS, Implied);
    pub const SREG: Pattern = fixed(c::SEGMENT, Reg);
    pub const CR: Pattern = fixed(c::CONTROL, Reg);
    pub const DR: Pattern = fixed(c::DEBUG, Reg);
    pub const X: Pattern = fixed(c::XMM, Reg);
    pub const XM: Pattern = fixed(c::XMM | c::MEMORY, Rm);
    pub const X_IN_RM: Pattern = fixed(c::XMM, Rm);
    pub const XMM0: Pattern = fixed(c::XMM0, Implied);
    pub const ST0: Pattern = fixed(c::ST0, Implied);
    pub const STI: Pattern = fixed(c::ST, Rm);
    pub const ONE: Pattern = fixed(c::ONE, Implied);
    pub const THREE: Pattern = fixed(c::THREE, Implied);
    pub const SIMM8: Pattern = fixed(c::SIGNED8, Immediate);
    pub const IMM8: Pattern = fixed(c::ANY8, Immediate);
    pub const IMM16: Pattern = fixed(c::ANY16, Immediate);
    pub const IMM64: Pattern = fixed(c::ANY64, Immediate);
    pub const REL8: Pattern = fixed(c::TARGET, Relative(1));
    pub const REL32: Pattern = fixed(c::TARGET, Relative(4));
    pub const MOFFS: Pattern = fixed(c::TARGET, Address);
}

/// Sets of sizes, named by their AT&T suffixes.
pub(super) mod sizes {
    use crate::isa::Size;

    pub const B: u8 = 1 << Size::Byte as u8;
    pub const W: u8 = 1 << Size::Word as u8;
    pub const L: u8 = 1 << Size::Dword as u8;
    pub const Q: u8 = 1 << Size::Qword as u8;
    pub const T: u8 = 1 << Size::Tbyte as u8;
    /// The mnemonic takes no suffix.
    pub const N: u8 = 1 << Size::None as u8;
    pub const LQ: u8 = L | Q;
    pub const WLQ: u8 = W | LQ;
    pub const BWL: u8 = B | W | L;
    pub const BWLQ: u8 = B | WLQ;
}

/// What else there is to know about an encoding.
pub(super) mod flag {
    /// It has REX.W whatever its size.
    pub const REX_W: u16 = 1;
    /// It is 64 bits wide without REX.W.
    pub const NO_REX_W: u16 = 1 << 1;
    /// It is 16 bits wide without the operand-size prefix.
    pub const NO_66: u16 = 1 << 2;
    /// It is the size meant when neither suffix nor operands say.
    pub const DEFAULT: u16 = 1 << 3;
    /// The condition is added to the opcode and to the name.
    pub const CONDITIONAL: u16 = 1 << 4;
    /// The mnemonic's first two rows are the short and long forms of a branch, and layout chooses.
    pub const RELAXED: u16 = 1 << 5;
    /// AT&T writes a star before its operand.
    pub const INDIRECT: u16 = 1 << 6;
    /// AT&T may spell out its implied string operands.
    pub const STRING: u16 = 1 << 7;
    /// It is a prefix, and another instruction may follow on its line.
    pub const PREFIX: u16 = 1 << 8;
    /// Its size is that of a float in memory, with the suffixes `s`, `l` and `t`.
    pub const X87_FLOAT: u16 = 1 << 9;
    /// Its size is that of an integer in memory, with the suffixes `s`, `l` and `ll`.
    pub const X87_INTEGER: u16 = 1 << 10;
    /// AT&T calls it by the name of its reverse: `fsub` for `fsubr` and so on.
    pub const MISNAMED: u16 = 1 << 11;
    /// `fwait` precedes it.
    pub const WAIT: u16 = 1 << 12;
    /// Set by the build: it has the operand-size prefix.
    pub const HAS_66: u16 = 1 << 13;
    /// Set by the build: it takes a byte register, which may demand or forbid REX.
    pub const BYTE_REGISTER: u16 = 1 << 14;
    /// Set by the build: it has a mandatory prefix, or VEX.
    pub const MANDATORY_PREFIX: u16 = 1 << 15;
    /// The flags that the encoder passes over with one test.
    pub const UNUSUAL: u16 = WAIT | HAS_66 | MANDATORY_PREFIX | BYTE_REGISTER | CONDITIONAL;
}

#[derive(Clone, Copy)]
pub(super) struct Template {
    pub sizes: u8,
    /// Written as in the manual, with any mandatory prefix. Among several sizes, all but bytes add one.
    pub opcode: u32,
    /// The `/n` of the manual: what fills the `reg` field if no operand does.
    pub digit: u8,
    pub operands: [Pattern; 3],
    pub flags: u16,
    /// Whether a VEX prefix stands for the opcode's own prefix, its escape and REX.
    pub has_vex: bool,
}

impl Template {
    pub const fn with(self, flags: u16) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub const fn vex(self) -> Self {
        Self { has_vex: true, ..self }
    }
}

/// An encoding whose opcode is extended by `digit`.
pub(super) const fn ext(sizes: u8, opcode: u32, digit: u8, patterns: &[Pattern]) -> Template {
    let mut operands = [pattern::NOTHING; 3];
    operands.split_at_mut(patterns.len()).0.copy_from_slice(patterns);
    Template { sizes, opcode, digit, operands, flags: 0, has_vex: false }
}

/// An encoding.
pub(super) const fn op(sizes: u8, opcode: u32, patterns: &[Pattern]) -> Template {
    ext(sizes, opcode, 0, patterns)
}
