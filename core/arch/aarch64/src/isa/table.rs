//! The instructions: for each mnemonic its rows, of which the first that fits is used.
//!
//! A row has the fixed bits, the views of its registers, its [slots](Slot), and any extension that it needs. An
//! alias is a row like any other, so code is printed as it was asked for.

use embcc_targets::aarch64::Features;

use super::field::Field;
use super::memory::Access;
use super::names::Family;
use super::slot::Sizes;
use super::slot::Slot::{self, *};
use super::{Shift, View};

pub struct Row {
    pub bits: u32,
    pub sizes: Sizes,
    pub slots: &'static [Slot],
    pub needs: Features,
}

macro_rules! sizes {
    ($($name:ident { $($view:ident $bits:expr),* })*) => { $(const $name: Sizes = &[$((View::$view, $bits)),*];)* };
}

const FULL: u32 = 1 << 30;

sizes! {
    NONE {}
    W { W 0 }
    X { X 0 }
    H { H 0 }
    S { S 0 }
    D { D 0 }
    EITHER { W 0, X 0 }
    INTEGER { W 0, X 1 << 31 }
    FIELD { W 0, X 1 << 31 | 1 << 22 }
    WORDS { W 2 << 30, X 3 << 30 }
    SIGNED { W 1 << 22, X 0 }
    MOVED { W 0, X FULL }
    ANY { W 2 << 30, X 3 << 30, B 0x0400_0000, H 0x4400_0000, S 0x8400_0000, D 0xc400_0000, Q 0x0480_0000 }
    PAIRS { W 0, X 2 << 30, S 0x0400_0000, D 0x4400_0000, Q 0x8400_0000 }
    LITERALS { W 0, X 1 << 30, S 0x0400_0000, D 0x4400_0000, Q 0x8400_0000 }
    FLOAT { S 0, D 1 << 22 }
    HALF_BYTES { V8B 0 }
    WHOLE_BYTES { V16B 0 }
    BYTES { V8B 0, V16B FULL }
    LANES { V8B 0, V16B FULL, V4H 1 << 22, V8H FULL | 1 << 22, V2S 2 << 22, V4S FULL | 2 << 22, V2D FULL | 3 << 22 }
    NARROW_LANES { V8B 0, V16B FULL, V4H 1 << 22, V8H FULL | 1 << 22, V2S 2 << 22, V4S FULL | 2 << 22 }
    MANY_LANES { V8B 0, V16B FULL, V4H 1 << 22, V8H FULL | 1 << 22, V4S FULL | 2 << 22 }
    FLOAT_LANES { V2S 0, V4S FULL, V2D FULL | 1 << 22 }
    LENGTHS { V8B 0, V16B FULL, V4H 0, V8H FULL, V2S 0, V4S FULL, V2D FULL }
    ONE_LANE { B 0, H 0, S 0, D 0 }
    LISTED_LANE { B 0, H 1 << 14, S 1 << 15, D 1 << 15 | 1 << 10 }
    LISTED { V8B 0, V16B FULL, V4H 1 << 10, V8H FULL | 1 << 10, V2S 2 << 10, V4S FULL | 2 << 10, V1D 3 << 10,
        V2D FULL | 3 << 10 }
    INTERLEAVED { V8B 0, V16B FULL, V4H 1 << 10, V8H FULL | 1 << 10, V2S 2 << 10, V4S FULL | 2 << 10,
        V2D FULL | 3 << 10 }
    FILLED { V8B 0xe000, V16B FULL | 0xe000, V4H 0x8000, V8H FULL | 0x8000, V2S 0, V4S FULL, D 0x2000_e000,
        V2D FULL | 0x2000_e000 }
    INVERTED { V4H 0x8000, V8H FULL | 0x8000, V2S 0, V4S FULL }
}

const RD: Slot = Same(0);
const RN: Slot = Same(5);
const RM: Slot = Same(16);
const RA: Slot = Same(10);
const RD_SP: Slot = SameOrStack(0);
const RN_SP: Slot = SameOrStack(5);
const WN: Slot = Other(W, 5);
const WM: Slot = Other(W, 16);
const NUMBER: Slot = Arithmetic { is_negated: false };
const NEGATED: Slot = Arithmetic { is_negated: true };
const MASK: Slot = Mask { is_inverted: false };
const NOT_MASK: Slot = Mask { is_inverted: true };
const SHIFT: Slot = Shifted(Shift::Asr);
const TURN: Slot = Shifted(Shift::Ror);
const WHEN: Slot = Named(Family::Condition, 12, 0);
const FLAGS: Slot = Unsigned(0, 4);
const CODE: Slot = Unsigned(5, 16);
const BARRIER: Slot = Named(Family::Barrier, 8, 4);
const HINT: Slot = Named(Family::Prefetch, 0, 5);
const CN: Slot = Named(Family::Control, 12, 0);
const CM: Slot = Named(Family::Control, 8, 0);
const BARE: Slot = Memory(Access::Bare);
const NINE: Slot = Memory(Access::Unscaled);
const VECTORS: Slot = Memory(Access::Structure { is_whole: true });
const ELEMENT: Slot = Memory(Access::Structure { is_whole: false });
const SIZE: Slot = AtomicSuffix(0, 0);
const ORDER: Slot = AtomicSuffix(1 << 23, 1 << 22);
const RELEASE: Slot = AtomicSuffix(0, 1 << 22);
const SWAP_ORDER: Slot = AtomicSuffix(1 << 22, 1 << 15);
const LITERAL: Slot = Target(Field::Literal);

const fn at(scale: u8) -> Slot {
    Memory(Access::Any(Some(scale)))
}

macro_rules! table {
    ($($mnemonic:ident $($bits:literal $sizes:ident [$($slot:expr),*] $(+$need:ident)?),+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mnemonic { $($mnemonic),* }

        /// Each mnemonic with its name, whose case does not matter, and its rows.
        pub static TABLE: &[(Mnemonic, &str, &[Row])] = &[$((Mnemonic::$mnemonic, stringify!($mnemonic), &[$(Row {
            bits: $bits,
            sizes: $sizes,
            slots: &[$($slot),*],
            needs: Features::empty()$(.union(Features::$need))?,
        }),+])),*];
    };
}

table! {
    // Arithmetic.
    Add 0x1100_0000 INTEGER [RD_SP, RN_SP, NUMBER], 0x0b00_0000 INTEGER [RD, RN, RM, SHIFT],
        0x0b20_0000 INTEGER [RD_SP, RN_SP, Extended], 0x5100_0000 INTEGER [RD_SP, RN_SP, NEGATED],
        0x0e20_8400 LANES [RD, RN, RM], 0x5ee0_8400 D [RD, RN, RM];
    Adds 0x3100_0000 INTEGER [RD, RN_SP, NUMBER], 0x2b00_0000 INTEGER [RD, RN, RM, SHIFT],
        0x2b20_0000 INTEGER [RD, RN_SP, Extended], 0x7100_0000 INTEGER [RD, RN_SP, NEGATED];
    Sub 0x5100_0000 INTEGER [RD_SP, RN_SP, NUMBER], 0x4b00_0000 INTEGER [RD, RN, RM, SHIFT],
        0x4b20_0000 INTEGER [RD_SP, RN_SP, Extended], 0x1100_0000 INTEGER [RD_SP, RN_SP, NEGATED],
        0x2e20_8400 LANES [RD, RN, RM], 0x7ee0_8400 D [RD, RN, RM];
    Subs 0x7100_0000 INTEGER [RD, RN_SP, NUMBER], 0x6b00_0000 INTEGER [RD, RN, RM, SHIFT],
        0x6b20_0000 INTEGER [RD, RN_SP, Extended], 0x3100_0000 INTEGER [RD, RN_SP, NEGATED];
    Cmp 0x7100_001f INTEGER [RN_SP, NUMBER], 0x6b00_001f INTEGER [RN, RM, SHIFT],
        0x6b20_001f INTEGER [RN_SP, Extended], 0x3100_001f INTEGER [RN_SP, NEGATED];
    Cmn 0x3100_001f INTEGER [RN_SP, NUMBER], 0x2b00_001f INTEGER [RN, RM, SHIFT],
        0x2b20_001f INTEGER [RN_SP, Extended], 0x7100_001f INTEGER [RN_SP, NEGATED];
    Neg 0x4b00_03e0 INTEGER [RD, RM, SHIFT], 0x2e20_b800 LANES [RD, RN];
    Negs 0x6b00_03e0 INTEGER [RD, RM, SHIFT];
    Adc 0x1a00_0000 INTEGER [RD, RN, RM];
    Adcs 0x3a00_0000 INTEGER [RD, RN, RM];
    Sbc 0x5a00_0000 INTEGER [RD, RN, RM];
    Sbcs 0x7a00_0000 INTEGER [RD, RN, RM];
    Ngc 0x5a00_03e0 INTEGER [RD, RM];
    Ngcs 0x7a00_03e0 INTEGER [RD, RM];
    Mul 0x1b00_7c00 INTEGER [RD, RN, RM], 0x0e20_9c00 NARROW_LANES [RD, RN, RM];
    Mneg 0x1b00_fc00 INTEGER [RD, RN, RM];
    Madd 0x1b00_0000 INTEGER [RD, RN, RM, RA];
    Msub 0x1b00_8000 INTEGER [RD, RN, RM, RA];
    Smull 0x9b20_7c00 X [RD, WN, WM];
    Umull 0x9ba0_7c00 X [RD, WN, WM];
    Smnegl 0x9b20_fc00 X [RD, WN, WM];
    Umnegl 0x9ba0_fc00 X [RD, WN, WM];
    Smaddl 0x9b20_0000 X [RD, WN, WM, RA];
    Umaddl 0x9ba0_0000 X [RD, WN, WM, RA];
    Smsubl 0x9b20_8000 X [RD, WN, WM, RA];
    Umsubl 0x9ba0_8000 X [RD, WN, WM, RA];
    Smulh 0x9b40_7c00 X [RD, RN, RM];
    Umulh 0x9bc0_7c00 X [RD, RN, RM];
    Sdiv 0x1ac0_0c00 INTEGER [RD, RN, RM];
    Udiv 0x1ac0_0800 INTEGER [RD, RN, RM];

    // Moves.
    Mov 0x2a00_03e0 INTEGER [RD, RM], 0x5280_0000 INTEGER [RD, Moved { is_inverted: false }],
        0x1280_0000 INTEGER [RD, Moved { is_inverted: true }], 0x3200_03e0 INTEGER [RD_SP, MASK],
        0x1100_0000 INTEGER [RD_SP, RN_SP], 0x0ea0_1c00 BYTES [RD, Twice],
        0x4e00_1c00 ONE_LANE [Lane(0), Carrier(5)], 0x6e00_0400 ONE_LANE [Lane(0), SourceLane],
        0x0e00_3c00 MOVED [RD, Lane(5)], 0x5e00_0400 ONE_LANE [RD, Lane(5)];
    Movz 0x5280_0000 INTEGER [RD, Halfword];
    Movn 0x1280_0000 INTEGER [RD, Halfword];
    Movk 0x7280_0000 INTEGER [RD, Halfword];
    Adr 0x1000_0000 X [RD, Target(Field::Near)];
    Adrp 0x9000_0000 X [RD, Target(Field::Page)];

    // Logic.
    And 0x0a00_0000 INTEGER [RD, RN, RM, TURN], 0x1200_0000 INTEGER [RD_SP, RN, MASK], 0x0e20_1c00 BYTES [RD, RN, RM];
    Ands 0x6a00_0000 INTEGER [RD, RN, RM, TURN], 0x7200_0000 INTEGER [RD, RN, MASK];
    Orr 0x2a00_0000 INTEGER [RD, RN, RM, TURN], 0x3200_0000 INTEGER [RD_SP, RN, MASK], 0x0ea0_1c00 BYTES [RD, RN, RM],
        0x0f00_1400 INVERTED [RD, LaneNumber];
    Eor 0x4a00_0000 INTEGER [RD, RN, RM, TURN], 0x5200_0000 INTEGER [RD_SP, RN, MASK], 0x2e20_1c00 BYTES [RD, RN, RM];
    Bic 0x0a20_0000 INTEGER [RD, RN, RM, TURN], 0x1200_0000 INTEGER [RD_SP, RN, NOT_MASK],
        0x0e60_1c00 BYTES [RD, RN, RM], 0x2f00_1400 INVERTED [RD, LaneNumber];
    Bics 0x6a20_0000 INTEGER [RD, RN, RM, TURN], 0x7200_0000 INTEGER [RD, RN, NOT_MASK];
    Orn 0x2a20_0000 INTEGER [RD, RN, RM, TURN], 0x0ee0_1c00 BYTES [RD, RN, RM];
    Eon 0x4a20_0000 INTEGER [RD, RN, RM, TURN];
    Tst 0x6a00_001f INTEGER [RN, RM, TURN], 0x7200_001f INTEGER [RN, MASK];
    Mvn 0x2a20_03e0 INTEGER [RD, RM, TURN], 0x2e20_5800 BYTES [RD, RN];

    // Shifts and bit-fields.
    Lsl 0x5300_0000 FIELD [RD, RN, LeftShift], 0x1ac0_2000 INTEGER [RD, RN, RM];
    Lsr 0x5300_0000 FIELD [RD, RN, RightShift], 0x1ac0_2400 INTEGER [RD, RN, RM];
    Asr 0x1300_0000 FIELD [RD, RN, RightShift], 0x1ac0_2800 INTEGER [RD, RN, RM];
    Ror 0x1380_0000 FIELD [RD, Twice, BitNumber(10)], 0x1ac0_2c00 INTEGER [RD, RN, RM];
    Lslv 0x1ac0_2000 INTEGER [RD, RN, RM];
    Lsrv 0x1ac0_2400 INTEGER [RD, RN, RM];
    Asrv 0x1ac0_2800 INTEGER [RD, RN, RM];
    Rorv 0x1ac0_2c00 INTEGER [RD, RN, RM];
    Extr 0x1380_0000 FIELD [RD, RN, RM, BitNumber(10)];
    Sbfm 0x1300_0000 FIELD [RD, RN, BitNumber(16), BitNumber(10)];
    Bfm 0x3300_0000 FIELD [RD, RN, BitNumber(16), BitNumber(10)];
    Ubfm 0x5300_0000 FIELD [RD, RN, BitNumber(16), BitNumber(10)];
    Sbfiz 0x1300_0000 FIELD [RD, RN, Inserted];
    Bfi 0x3300_0000 FIELD [RD, RN, Inserted];
    Ubfiz 0x5300_0000 FIELD [RD, RN, Inserted];
    Bfc 0x3300_03e0 FIELD [RD, Inserted];
    Sbfx 0x1300_0000 FIELD [RD, RN, Extracted];
    Bfxil 0x3300_0000 FIELD [RD, RN, Extracted];
    Ubfx 0x5300_0000 FIELD [RD, RN, Extracted];
    Sxtb 0x1300_1c00 FIELD [RD, WN];
    Sxth 0x1300_3c00 FIELD [RD, WN];
    Sxtw 0x9340_7c00 X [RD, WN];
    Uxtb 0x5300_1c00 EITHER [RD, WN];
    Uxth 0x5300_3c00 EITHER [RD, WN];
    Uxtw 0xd340_7c00 X [RD, WN];
    Rbit 0x5ac0_0000 INTEGER [RD, RN], 0x2e60_5800 BYTES [RD, RN];
    Rev16 0x5ac0_0400 INTEGER [RD, RN], 0x0e20_1800 BYTES [RD, RN];
    Rev32 0xdac0_0800 X [RD, RN], 0x2e20_0800 BYTES [RD, RN];
    Rev64 0xdac0_0c00 X [RD, RN], 0x0e20_0800 NARROW_LANES [RD, RN];
    Rev 0x5ac0_0800 W [RD, RN], 0xdac0_0c00 X [RD, RN];
    Clz 0x5ac0_1000 INTEGER [RD, RN];
    Cls 0x5ac0_1400 INTEGER [RD, RN];
    Crc32b 0x1ac0_4000 W [RD, RN, RM] +CRC;
    Crc32h 0x1ac0_4400 W [RD, RN, RM] +CRC;
    Crc32w 0x1ac0_4800 W [RD, RN, RM] +CRC;
    Crc32x 0x9ac0_4c00 W [RD, RN, Other(X, 16)] +CRC;
    Crc32cb 0x1ac0_5000 W [RD, RN, RM] +CRC;
    Crc32ch 0x1ac0_5400 W [RD, RN, RM] +CRC;
    Crc32cw 0x1ac0_5800 W [RD, RN, RM] +CRC;
    Crc32cx 0x9ac0_5c00 W [RD, RN, Other(X, 16)] +CRC;

    // Conditions.
    Csel 0x1a80_0000 INTEGER [RD, RN, RM, WHEN];
    Csinc 0x1a80_0400 INTEGER [RD, RN, RM, WHEN];
    Csinv 0x5a80_0000 INTEGER [RD, RN, RM, WHEN];
    Csneg 0x5a80_0400 INTEGER [RD, RN, RM, WHEN];
    Cinc 0x1a80_0400 INTEGER [RD, Twice, Opposite];
    Cinv 0x5a80_0000 INTEGER [RD, Twice, Opposite];
    Cneg 0x5a80_0400 INTEGER [RD, Twice, Opposite];
    Cset 0x1a9f_07e0 INTEGER [RD, Opposite];
    Csetm 0x5a9f_03e0 INTEGER [RD, Opposite];
    Ccmp 0x7a40_0000 INTEGER [RN, RM, FLAGS, WHEN], 0x7a40_0800 INTEGER [RN, Unsigned(16, 5), FLAGS, WHEN];
    Ccmn 0x3a40_0000 INTEGER [RN, RM, FLAGS, WHEN], 0x3a40_0800 INTEGER [RN, Unsigned(16, 5), FLAGS, WHEN];

    // Branches.
    B 0x1400_0000 NONE [Target(Field::Jump)];
    Bl 0x9400_0000 NONE [Target(Field::Call)];
    Bcond 0x5400_0000 NONE [Target(Field::Branch), ConditionSuffix];
    Cbz 0x3400_0000 INTEGER [RD, Target(Field::Branch)];
    Cbnz 0x3500_0000 INTEGER [RD, Target(Field::Branch)];
    Tbz 0x3600_0000 EITHER [RD, TestedBit, Target(Field::Test)];
    Tbnz 0x3700_0000 EITHER [RD, TestedBit, Target(Field::Test)];
    Br 0xd61f_0000 X [RN];
    Blr 0xd63f_0000 X [RN];
    Ret 0xd65f_03c0 NONE [], 0xd65f_0000 X [RN];

    // Loads and stores.
    Ldr 0x3840_0000 ANY [RD, Memory(Access::Any(None))], 0x1800_0000 LITERALS [RD, LITERAL];
    Str 0x3800_0000 ANY [RD, Memory(Access::Any(None))];
    Ldrb 0x3840_0000 W [RD, at(0)];
    Strb 0x3800_0000 W [RD, at(0)];
    Ldrh 0x7840_0000 W [RD, at(1)];
    Strh 0x7800_0000 W [RD, at(1)];
    Ldrsb 0x3880_0000 SIGNED [RD, at(0)];
    Ldrsh 0x7880_0000 SIGNED [RD, at(1)];
    Ldrsw 0xb880_0000 X [RD, at(2)], 0x9800_0000 X [RD, LITERAL];
    Prfm 0xf880_0000 NONE [HINT, at(3)], 0xd800_0000 NONE [HINT, LITERAL];
    Ldur 0x3840_0000 ANY [RD, NINE];
    Stur 0x3800_0000 ANY [RD, NINE];
    Ldurb 0x3840_0000 W [RD, NINE];
    Sturb 0x3800_0000 W [RD, NINE];
    Ldurh 0x7840_0000 W [RD, NINE];
    Sturh 0x7800_0000 W [RD, NINE];
    Ldursb 0x3880_0000 SIGNED [RD, NINE];
    Ldursh 0x7880_0000 SIGNED [RD, NINE];
    Ldursw 0xb880_0000 X [RD, NINE];
    Prfum 0xf880_0000 NONE [HINT, NINE];
    Ldtr 0x3840_0800 WORDS [RD, NINE, SIZE];
    Sttr 0x3800_0800 WORDS [RD, NINE, SIZE];
    Ldtrsb 0x3880_0800 SIGNED [RD, NINE];
    Ldtrsh 0x7880_0800 SIGNED [RD, NINE];
    Ldtrsw 0xb880_0800 X [RD, NINE];
    Ldp 0x2840_0000 PAIRS [RD, RA, Memory(Access::Pair(None))];
    Stp 0x2800_0000 PAIRS [RD, RA, Memory(Access::Pair(None))];
    Ldpsw 0x6840_0000 X [RD, RA, Memory(Access::Pair(Some(2)))];
    Ldnp 0x2840_0000 PAIRS [RD, RA, Memory(Access::StreamedPair)];
    Stnp 0x2800_0000 PAIRS [RD, RA, Memory(Access::StreamedPair)];

    // Atomic accesses.
    Ldar 0x08df_fc00 WORDS [RD, BARE, SIZE];
    Stlr 0x089f_fc00 WORDS [RD, BARE, SIZE];
    Ldapr 0x38bf_c000 WORDS [RD, BARE, SIZE] +RCPC;
    Ldxr 0x085f_7c00 WORDS [RD, BARE, SIZE];
    Ldaxr 0x085f_fc00 WORDS [RD, BARE, SIZE];
    Stxr 0x0800_7c00 WORDS [WM, RD, BARE, SIZE];
    Stlxr 0x0800_fc00 WORDS [WM, RD, BARE, SIZE];
    Ldxp 0x087f_0000 WORDS [RD, RA, BARE];
    Ldaxp 0x087f_8000 WORDS [RD, RA, BARE];
    Stxp 0x0820_0000 WORDS [WM, RD, RA, BARE];
    Stlxp 0x0820_8000 WORDS [WM, RD, RA, BARE];
    Clrex 0xd503_3f5f NONE [], 0xd503_305f NONE [Unsigned(8, 4)];
    Cas 0x08a0_7c00 WORDS [RM, RD, BARE, SWAP_ORDER] +LSE;
    Casp 0x0820_7c00 MOVED [Pair(16), Pair(0), BARE, SWAP_ORDER] +LSE;
    Swp 0x3820_8000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldadd 0x3820_0000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldclr 0x3820_1000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldeor 0x3820_2000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldset 0x3820_3000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldsmax 0x3820_4000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldsmin 0x3820_5000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldumax 0x3820_6000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Ldumin 0x3820_7000 WORDS [RM, RD, BARE, ORDER] +LSE;
    Stadd 0x3820_001f WORDS [RM, BARE, RELEASE] +LSE;
    Stclr 0x3820_101f WORDS [RM, BARE, RELEASE] +LSE;
    Steor 0x3820_201f WORDS [RM, BARE, RELEASE] +LSE;
    Stset 0x3820_301f WORDS [RM, BARE, RELEASE] +LSE;
    Stsmax 0x3820_401f WORDS [RM, BARE, RELEASE] +LSE;
    Stsmin 0x3820_501f WORDS [RM, BARE, RELEASE] +LSE;
    Stumax 0x3820_601f WORDS [RM, BARE, RELEASE] +LSE;
    Stumin 0x3820_701f WORDS [RM, BARE, RELEASE] +LSE;

    // The system.
    Svc 0xd400_0001 NONE [CODE];
    Hvc 0xd400_0002 NONE [CODE];
    Smc 0xd400_0003 NONE [CODE];
    Brk 0xd420_0000 NONE [CODE];
    Hlt 0xd440_0000 NONE [CODE];
    Udf 0x0000_0000 NONE [Unsigned(0, 16)];
    Eret 0xd69f_03e0 NONE [];
    Drps 0xd6bf_03e0 NONE [];
    Mrs 0xd520_0000 X [RD, System];
    Msr 0xd500_0000 X [System, RD], 0xd500_001f NONE [StateField, Unsigned(8, 4)];
    Dsb 0xd503_309f NONE [BARRIER];
    Dmb 0xd503_30bf NONE [BARRIER];
    Isb 0xd503_3fdf NONE [], 0xd503_30df NONE [BARRIER];
    Ssbb 0xd503_309f NONE [];
    Pssbb 0xd503_349f NONE [];
    Dc 0xd508_0000 NONE [Operation(Family::DataCache)];
    Ic 0xd508_0000 NONE [Operation(Family::InstructionCache)];
    At 0xd508_0000 NONE [Operation(Family::Translation)];
    Tlbi 0xd508_0000 NONE [Operation(Family::TranslationCache)];
    Sys 0xd508_0000 X [Unsigned(16, 3), CN, CM, Unsigned(5, 3), RD],
        0xd508_001f NONE [Unsigned(16, 3), CN, CM, Unsigned(5, 3)];
    Sysl 0xd528_0000 X [RD, Unsigned(16, 3), CN, CM, Unsigned(5, 3)];
    Hint 0xd503_201f NONE [Unsigned(5, 7)];
    Nop 0xd503_201f NONE [];
    Yield 0xd503_203f NONE [];
    Wfe 0xd503_205f NONE [];
    Wfi 0xd503_207f NONE [];
    Sev 0xd503_209f NONE [];
    Sevl 0xd503_20bf NONE [];
    Dgh 0xd503_20df NONE [];
    Xpaclri 0xd503_20ff NONE [];
    Pacia1716 0xd503_211f NONE [];
    Pacib1716 0xd503_215f NONE [];
    Autia1716 0xd503_219f NONE [];
    Autib1716 0xd503_21df NONE [];
    Esb 0xd503_221f NONE [];
    Csdb 0xd503_229f NONE [];
    Paciasp 0xd503_233f NONE [];
    Pacibsp 0xd503_237f NONE [];
    Autiasp 0xd503_23bf NONE [];
    Autibsp 0xd503_23ff NONE [];
    Paciaz 0xd503_231f NONE [];
    Pacibz 0xd503_235f NONE [];
    Autiaz 0xd503_239f NONE [];
    Autibz 0xd503_23df NONE [];
    Bti 0xd503_241f NONE [], 0xd503_241f NONE [Named(Family::BranchTarget, 6, 0)];

    // Floating point.
    Fmov 0x1e20_4000 FLOAT [RD, RN], 0x1e20_1000 FLOAT [RD, Float], 0x1e27_0000 S [RD, WN],
        0x9e67_0000 D [RD, Other(X, 5)], 0x1e26_0000 W [RD, Other(S, 5)], 0x9e66_0000 X [RD, Other(D, 5)],
        0x1e27_03e0 S [RD, Zero], 0x9e67_03e0 D [RD, Zero], 0x9eaf_0000 X [UpperHalf(0), RN],
        0x9eae_0000 X [RD, UpperHalf(5)];
    Fabs 0x1e20_c000 FLOAT [RD, RN], 0x0ea0_f800 FLOAT_LANES [RD, RN];
    Fneg 0x1e21_4000 FLOAT [RD, RN], 0x2ea0_f800 FLOAT_LANES [RD, RN];
    Fsqrt 0x1e21_c000 FLOAT [RD, RN], 0x2ea1_f800 FLOAT_LANES [RD, RN];
    Frintn 0x1e24_4000 FLOAT [RD, RN];
    Frintp 0x1e24_c000 FLOAT [RD, RN];
    Frintm 0x1e25_4000 FLOAT [RD, RN];
    Frintz 0x1e25_c000 FLOAT [RD, RN];
    Frinta 0x1e26_4000 FLOAT [RD, RN];
    Frintx 0x1e27_4000 FLOAT [RD, RN];
    Frinti 0x1e27_c000 FLOAT [RD, RN];
    Fcvt 0x1e22_c000 D [RD, Other(S, 5)], 0x1e62_4000 S [RD, Other(D, 5)], 0x1e23_c000 H [RD, Other(FLOAT, 5)],
        0x1ee2_4000 S [RD, Other(H, 5)], 0x1ee2_c000 D [RD, Other(H, 5)];
    Fmul 0x1e20_0800 FLOAT [RD, RN, RM], 0x2e20_dc00 FLOAT_LANES [RD, RN, RM];
    Fdiv 0x1e20_1800 FLOAT [RD, RN, RM], 0x2e20_fc00 FLOAT_LANES [RD, RN, RM];
    Fadd 0x1e20_2800 FLOAT [RD, RN, RM], 0x0e20_d400 FLOAT_LANES [RD, RN, RM];
    Fsub 0x1e20_3800 FLOAT [RD, RN, RM], 0x0ea0_d400 FLOAT_LANES [RD, RN, RM];
    Fmax 0x1e20_4800 FLOAT [RD, RN, RM];
    Fmin 0x1e20_5800 FLOAT [RD, RN, RM];
    Fmaxnm 0x1e20_6800 FLOAT [RD, RN, RM];
    Fminnm 0x1e20_7800 FLOAT [RD, RN, RM];
    Fnmul 0x1e20_8800 FLOAT [RD, RN, RM];
    Fabd 0x7ea0_d400 FLOAT [RD, RN, RM];
    Frecpe 0x5ea1_d800 FLOAT [RD, RN], 0x0ea1_d800 FLOAT_LANES [RD, RN];
    Frecps 0x5e20_fc00 FLOAT [RD, RN, RM], 0x0e20_fc00 FLOAT_LANES [RD, RN, RM];
    Frsqrte 0x7ea1_d800 FLOAT [RD, RN], 0x2ea1_d800 FLOAT_LANES [RD, RN];
    Frsqrts 0x5ea0_fc00 FLOAT [RD, RN, RM], 0x0ea0_fc00 FLOAT_LANES [RD, RN, RM];
    Fmadd 0x1f00_0000 FLOAT [RD, RN, RM, RA];
    Fmsub 0x1f00_8000 FLOAT [RD, RN, RM, RA];
    Fnmadd 0x1f20_0000 FLOAT [RD, RN, RM, RA];
    Fnmsub 0x1f20_8000 FLOAT [RD, RN, RM, RA];
    Fmla 0x0e20_cc00 FLOAT_LANES [RD, RN, RM];
    Fmls 0x0ea0_cc00 FLOAT_LANES [RD, RN, RM];
    Fcmp 0x1e20_2000 FLOAT [RN, RM], 0x1e20_2008 FLOAT [RN, Zero];
    Fcmpe 0x1e20_2010 FLOAT [RN, RM], 0x1e20_2018 FLOAT [RN, Zero];
    Fccmp 0x1e20_0400 FLOAT [RN, RM, FLAGS, WHEN];
    Fccmpe 0x1e20_0410 FLOAT [RN, RM, FLAGS, WHEN];
    Fcsel 0x1e20_0c00 FLOAT [RD, RN, RM, WHEN];
    Scvtf 0x1e22_0000 FLOAT [RD, Other(INTEGER, 5)], 0x5e21_d800 FLOAT [RD, RN];
    Ucvtf 0x1e23_0000 FLOAT [RD, Other(INTEGER, 5)], 0x7e21_d800 FLOAT [RD, RN];
    Fcvtzs 0x1e38_0000 INTEGER [RD, Other(FLOAT, 5)], 0x5ea1_b800 FLOAT [RD, RN];
    Fcvtzu 0x1e39_0000 INTEGER [RD, Other(FLOAT, 5)], 0x7ea1_b800 FLOAT [RD, RN];
    Fcvtns 0x1e20_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtnu 0x1e21_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtas 0x1e24_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtau 0x1e25_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtps 0x1e28_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtpu 0x1e29_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtms 0x1e30_0000 INTEGER [RD, Other(FLOAT, 5)];
    Fcvtmu 0x1e31_0000 INTEGER [RD, Other(FLOAT, 5)];

    // Vectors: moves, logic, and the arithmetic of string routines.
    Movi 0x0f00_0400 FILLED [RD, LaneNumber];
    Mvni 0x2f00_0400 INVERTED [RD, LaneNumber];
    Dup 0x0e00_0c00 LENGTHS [RD, Broadcast], 0x0e00_0400 LENGTHS [RD, Lane(5)], 0x5e00_0400 ONE_LANE [RD, Lane(5)];
    Ins 0x4e00_1c00 ONE_LANE [Lane(0), Carrier(5)], 0x6e00_0400 ONE_LANE [Lane(0), SourceLane];
    Umov 0x0e00_3c00 MOVED [RD, ExtendedLane { is_signed: false }];
    Smov 0x0e00_2c00 MOVED [RD, ExtendedLane { is_signed: true }];
    Ld1 0x0c40_0000 LISTED [List(None), VECTORS], 0x0d40_0000 LISTED_LANE [ListedLane, ELEMENT];
    St1 0x0c00_0000 LISTED [List(None), VECTORS], 0x0d00_0000 LISTED_LANE [ListedLane, ELEMENT];
    Ld1r 0x0d40_c000 LISTED [List(Some(1)), ELEMENT];
    Ld2 0x0c40_8000 INTERLEAVED [List(Some(2)), VECTORS];
    St2 0x0c00_8000 INTERLEAVED [List(Some(2)), VECTORS];
    Ld3 0x0c40_4000 INTERLEAVED [List(Some(3)), VECTORS];
    St3 0x0c00_4000 INTERLEAVED [List(Some(3)), VECTORS];
    Ld4 0x0c40_0000 INTERLEAVED [List(Some(4)), VECTORS];
    St4 0x0c00_0000 INTERLEAVED [List(Some(4)), VECTORS];
    Ext 0x6e00_0000 WHOLE_BYTES [RD, RN, RM, Unsigned(11, 4)], 0x2e00_0000 HALF_BYTES [RD, RN, RM, Unsigned(11, 3)];
    Zip1 0x0e00_3800 LANES [RD, RN, RM];
    Zip2 0x0e00_7800 LANES [RD, RN, RM];
    Uzp1 0x0e00_1800 LANES [RD, RN, RM];
    Uzp2 0x0e00_5800 LANES [RD, RN, RM];
    Trn1 0x0e00_2800 LANES [RD, RN, RM];
    Trn2 0x0e00_6800 LANES [RD, RN, RM];
    Not 0x2e20_5800 BYTES [RD, RN];
    Bsl 0x2e60_1c00 BYTES [RD, RN, RM];
    Bit 0x2ea0_1c00 BYTES [RD, RN, RM];
    Bif 0x2ee0_1c00 BYTES [RD, RN, RM];
    Cnt 0x0e20_5800 BYTES [RD, RN];
    Abs 0x0e20_b800 LANES [RD, RN];
    Cmeq 0x2e20_8c00 LANES [RD, RN, RM], 0x0e20_9800 LANES [RD, RN, Unsigned(0, 0)];
    Cmtst 0x0e20_8c00 LANES [RD, RN, RM];
    Cmgt 0x0e20_3400 LANES [RD, RN, RM];
    Cmge 0x0e20_3c00 LANES [RD, RN, RM];
    Cmhi 0x2e20_3400 LANES [RD, RN, RM];
    Cmhs 0x2e20_3c00 LANES [RD, RN, RM];
    Cmlt 0x0e20_a800 LANES [RD, RN, Unsigned(0, 0)];
    Cmle 0x2e20_9800 LANES [RD, RN, Unsigned(0, 0)];
    Smax 0x0e20_6400 NARROW_LANES [RD, RN, RM];
    Smin 0x0e20_6c00 NARROW_LANES [RD, RN, RM];
    Umax 0x2e20_6400 NARROW_LANES [RD, RN, RM];
    Umin 0x2e20_6c00 NARROW_LANES [RD, RN, RM];
    Addp 0x0e20_bc00 LANES [RD, RN, RM];
    Umaxp 0x2e20_a400 NARROW_LANES [RD, RN, RM];
    Uminp 0x2e20_ac00 NARROW_LANES [RD, RN, RM];
    Addv 0x0e31_b800 MANY_LANES [Scalar(0, 0), RN];
    Umaxv 0x2e30_a800 MANY_LANES [Scalar(0, 0), RN];
    Uminv 0x2e31_a800 MANY_LANES [Scalar(0, 0), RN];
    Uaddlv 0x2e30_3800 MANY_LANES [Scalar(0, 1), RN];
    Shl 0x0f00_5400 LENGTHS [RD, RN, LaneShift { is_left: true }], 0x5f00_5400 D [RD, RN, LaneShift { is_left: true }];
    Sshr 0x0f00_0400 LENGTHS [RD, RN, LaneShift { is_left: false }], 0x5f00_0400 D [RD, RN, LaneShift { is_left: false }];
    Ushr 0x2f00_0400 LENGTHS [RD, RN, LaneShift { is_left: false }], 0x7f00_0400 D [RD, RN, LaneShift { is_left: false }];
}

impl Mnemonic {
    #[inline]
    pub(super) fn rows(self) -> &'static [Row] {
        TABLE[self as usize].2
    }

    /// The slots of all its rows.
    pub(super) fn slots(self) -> impl Iterator<Item = &'static Slot> {
        self.rows().iter().flat_map(|row| row.slots)
    }
}
