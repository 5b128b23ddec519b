//! The names by which the table lists operands. Each is a kind of operand and the letters of its fields; a
//! letter that a pattern lacks is a field that holds only zero.

use super::field::Fixup;
use super::row::Letters;
use super::slot::{Kind, NOT_PC, ONLY_PC, ONLY_SP, ORDINARY};
use super::{Shift, Vocabulary};

macro_rules! operands {
    ($($name:ident $letters:literal $kind:expr;)*) => {
        $(pub(super) const $name: Letters = { use Kind::*; ($kind, $letters) };)*
    };
}

const STORABLE: u16 = ORDINARY;
const LOADABLE: u16 = !ONLY_SP;

operands! {
    A "a" General(ORDINARY);
    D "d" General(ORDINARY);
    M "m" General(ORDINARY);
    N "n" General(ORDINARY);
    T "t" General(ORDINARY);
    D_SP "d" General(NOT_PC);
    M_SP "m" General(NOT_PC);
    N_SP "n" General(NOT_PC);
    T_SP "t" General(NOT_PC);
    D_ANY "d" General(u16::MAX);
    M_ANY "m" General(u16::MAX);
    N_ANY "n" General(u16::MAX);
    T_ANY "t" General(u16::MAX);
    SP "" General(ONLY_SP);
    PC "" General(ONLY_PC);
    D_SUM "d" SumDestination;
    M_TWICE "mn" Repeated;
    N_BACK "n" Writeback(NOT_PC);

    FD "dz" Float;
    FM "mz" Float;
    FN "nz" Float;
    SD "d" Single;
    SM "m" Single;
    DD "d" Double;
    DM "m" Double;
    NEXT_SINGLE "" NextSingle;
    TRANSFERRED "dz" Transferred;
    RANGE "dzi" Range;

    ZERO "" Number { scale: 1, least: 0 };
    NUMBER "i" Number { scale: 1, least: 0 };
    WORDS "i" Number { scale: 4, least: 0 };
    K "k" Number { scale: 1, least: 0 };
    K_FROM_1 "k" Number { scale: 1, least: 1 };
    OPTIONAL "i" OptionalNumber;
    MODIFIED "i" Modified;
    HALFWORD "i" Halfword;
    UP_TO_31 "i" Amount(31);
    UP_TO_32 "i" Amount(32);
    FIELD_END "k" FieldEnd;
    FIELD_WIDTH "k" FieldWidth;
    FRACTION_16 "i" Fraction(16);
    FRACTION_32 "i" Fraction(32);
    FLOAT_NUMBER "i" FloatNumber;
    FLOAT_ZERO "" FloatZero;

    SHIFT "ik" AnyShift;
    LSL "i" OneShift(Shift::Lsl, 31);
    ASR_31 "i" OneShift(Shift::Asr, 31);
    ASR_32 "i" OneShift(Shift::Asr, 32);
    ROTATION "i" Rotation;

    AT_BYTES "niu" Memory { bases: NOT_PC, scale: 1 };
    AT_HALVES "niu" Memory { bases: NOT_PC, scale: 2 };
    AT_WORDS "niu" Memory { bases: NOT_PC, scale: 4 };
    STACK "niu" Memory { bases: ONLY_SP, scale: 4 };
    PC_BYTES "niu" Memory { bases: ONLY_PC, scale: 1 };
    PC_WORDS "niu" Memory { bases: ONLY_PC, scale: 4 };
    INDEXED "nmi" Indexed { bases: NOT_PC, least: 0 };
    BYTE_TABLE "nm" Indexed { bases: !ONLY_SP, least: 0 };
    HALF_TABLE "nm" Indexed { bases: !ONLY_SP, least: 1 };

    LOW "i" List { allowed: 0xff, fewest: 1 };
    LOW_AND_LR "i" List { allowed: 0x40ff, fewest: 1 };
    LOW_AND_PC "i" List { allowed: 0x80ff, fewest: 1 };
    LOW_WITH_BASE "i" ListWithBase;
    STORED "i" List { allowed: STORABLE, fewest: 2 };
    LOADED "i" List { allowed: LOADABLE, fewest: 2 };
    ONE_STORED "t" ListOfOne(STORABLE);
    ONE_LOADED "t" ListOfOne(LOADABLE);

    JUMP6 "" Target(Fixup::Jump6);
    JUMP8 "" Target(Fixup::Jump8);
    JUMP11 "" Target(Fixup::Jump11);
    JUMP19 "" Target(Fixup::Jump19);
    JUMP24 "" Target(Fixup::Jump24);
    CALL "" Target(Fixup::Call);
    LOAD8 "" Target(Fixup::Load8);
    LOAD12 "" Target(Fixup::Load12);
    LOAD_WORDS "" Target(Fixup::LoadWords);
    ADDRESS12 "" Target(Fixup::Address12);

    BLOCK "i" Block;
    BARRIER "i" Word(Vocabulary::Barrier);
    MASKS "i" Word(Vocabulary::InterruptMasks);
    READ_SPECIAL "i" Word(Vocabulary::ReadSpecial);
    WRITTEN_SPECIAL "i" Word(Vocabulary::WrittenSpecial);
    FLOAT_SPECIAL "i" Word(Vocabulary::FloatSpecial);
    CONDITION_FLAGS "t" Word(Vocabulary::ConditionFlags);
    COPROCESSOR "p" Word(Vocabulary::Coprocessor);
    CD "d" Word(Vocabulary::CoprocessorRegister);
    CM "m" Word(Vocabulary::CoprocessorRegister);
    CN "n" Word(Vocabulary::CoprocessorRegister);
}
