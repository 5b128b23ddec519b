//! Every instruction of the megaAVR core: its spelling, its fixed bits, and where its operands go.

use self::Operand::*;
use self::Registers::*;
use super::field::{DISPLACEMENT, Field};

/// The registers that an operand can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registers {
    Any,
    /// `r16` to `r31`.
    Upper,
    /// `r16` to `r23`.
    Middle,
    Even,
    /// `r24`, `r26`, `r28` and `r30`.
    Top,
}

impl Registers {
    /// The first of them, the distance between two, and how many there are.
    pub fn range(self) -> (u8, u8, u8) {
        [(0, 1, 32), (16, 1, 16), (16, 1, 8), (0, 2, 16), (24, 2, 4)][self as usize]
    }
}

/// One operand. A mask shows the bits that it fills, from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The instruction's first register.
    First(Registers, u16),
    /// Its second, which it only reads.
    Second(Registers, u16),
    /// The first register, standing for both of another instruction.
    Twice,
    /// The number of a bit, kept in place of the second register.
    Bit(u16),
    /// The immediate.
    Number(Field),
    /// A pointer register, spelled exactly so.
    Pointer(u8, &'static str),
    /// A pointer register plus the immediate.
    Displaced(u8),
}

/// One encoding.
#[derive(Debug)]
pub struct Row {
    pub bits: u16,
    pub operands: &'static [Operand],
}

pub const DESTINATION: u16 = 0x01f0;
pub const SOURCE: u16 = 0x020f;

const RD: Operand = First(Any, DESTINATION);
const RR: Operand = Second(Any, SOURCE);
/// What a store stores.
const RS: Operand = Second(Any, DESTINATION);
const RU: Operand = First(Upper, 0x00f0);
const RM: Operand = First(Middle, 0x0070);
const K8: Operand = Number(Field::Byte);
const K7: Operand = Number(Field::Branch);
const B: Operand = Bit(0x0007);
const X: Operand = Pointer(26, "X");
const Y: Operand = Pointer(28, "Y");
const Z: Operand = Pointer(30, "Z");
const X_UP: Operand = Pointer(26, "X+");
const Y_UP: Operand = Pointer(28, "Y+");
const Z_UP: Operand = Pointer(30, "Z+");
const X_DOWN: Operand = Pointer(26, "-X");
const Y_DOWN: Operand = Pointer(28, "-Y");
const Z_DOWN: Operand = Pointer(30, "-Z");

const _: () = assert!(DISPLACEMENT & (DESTINATION | 0x8208) == 0);

macro_rules! table {
    ($($mnemonic:ident $name:literal $($bits:literal [$($operand:expr),*])+,)*) => {
        /// What an instruction does. Those that step a pointer share a spelling with those that do not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mnemonic { $($mnemonic),* }

        /// In the order of [`Mnemonic`].
        pub static TABLE: &[(Mnemonic, &str, &[Row])] = &[
            $((Mnemonic::$mnemonic, $name, &[$(Row { bits: $bits, operands: &[$($operand),*] }),+])),*
        ];
    };
}

table! {
    Add "add" 0x0c00 [RD, RR], Adc "adc" 0x1c00 [RD, RR], Sub "sub" 0x1800 [RD, RR], Sbc "sbc" 0x0800 [RD, RR],
    And "and" 0x2000 [RD, RR], Eor "eor" 0x2400 [RD, RR], Or "or" 0x2800 [RD, RR], Mov "mov" 0x2c00 [RD, RR],
    Cp "cp" 0x1400 [RD, RR], Cpc "cpc" 0x0400 [RD, RR], Cpse "cpse" 0x1000 [RD, RR], Mul "mul" 0x9c00 [RD, RR],
    Lsl "lsl" 0x0c00 [Twice], Rol "rol" 0x1c00 [Twice], Tst "tst" 0x2000 [Twice], Clr "clr" 0x2400 [Twice],
    Movw "movw" 0x0100 [First(Even, 0x00f0), Second(Even, 0x000f)],
    Muls "muls" 0x0200 [RU, Second(Upper, 0x000f)],
    Mulsu "mulsu" 0x0300 [RM, Second(Middle, 0x0007)], Fmul "fmul" 0x0308 [RM, Second(Middle, 0x0007)],
    Fmuls "fmuls" 0x0380 [RM, Second(Middle, 0x0007)], Fmulsu "fmulsu" 0x0388 [RM, Second(Middle, 0x0007)],

    Cpi "cpi" 0x3000 [RU, K8], Sbci "sbci" 0x4000 [RU, K8], Subi "subi" 0x5000 [RU, K8], Ori "ori" 0x6000 [RU, K8],
    Andi "andi" 0x7000 [RU, K8], Ldi "ldi" 0xe000 [RU, K8], Ser "ser" 0xef0f [RU],
    Sbr "sbr" 0x6000 [RU, K8], Cbr "cbr" 0x7000 [RU, Number(Field::Complement)],
    Adiw "adiw" 0x9600 [First(Top, 0x0030), Number(Field::Step)],
    Sbiw "sbiw" 0x9700 [First(Top, 0x0030), Number(Field::Step)],

    Com "com" 0x9400 [RD], Neg "neg" 0x9401 [RD], Swap "swap" 0x9402 [RD], Inc "inc" 0x9403 [RD],
    Asr "asr" 0x9405 [RD], Lsr "lsr" 0x9406 [RD], Ror "ror" 0x9407 [RD], Dec "dec" 0x940a [RD],

    Ld "ld" 0x900c [RD, X] 0x8008 [RD, Y] 0x8000 [RD, Z],
    LdUp "ld" 0x900d [RD, X_UP] 0x9009 [RD, Y_UP] 0x9001 [RD, Z_UP],
    LdDown "ld" 0x900e [RD, X_DOWN] 0x900a [RD, Y_DOWN] 0x9002 [RD, Z_DOWN],
    Ldd "ldd" 0x8008 [RD, Displaced(28)] 0x8000 [RD, Displaced(30)],
    St "st" 0x920c [X, RS] 0x8208 [Y, RS] 0x8200 [Z, RS],
    StUp "st" 0x920d [X_UP, RS] 0x9209 [Y_UP, RS] 0x9201 [Z_UP, RS],
    StDown "st" 0x920e [X_DOWN, RS] 0x920a [Y_DOWN, RS] 0x9202 [Z_DOWN, RS],
    Std "std" 0x8208 [Displaced(28), RS] 0x8200 [Displaced(30), RS],
    Lds "lds" 0x9000 [RD, Number(Field::Address)], Sts "sts" 0x9200 [Number(Field::Address), RS],
    Lpm "lpm" 0x9004 [RD, Z] 0x95c8 [], LpmUp "lpm" 0x9005 [RD, Z_UP],
    Elpm "elpm" 0x9006 [RD, Z] 0x95d8 [], ElpmUp "elpm" 0x9007 [RD, Z_UP], Spm "spm" 0x95e8 [],
    Push "push" 0x920f [RS], Pop "pop" 0x900f [RD],

    In "in" 0xb000 [RD, Number(Field::Port)], Out "out" 0xb800 [Number(Field::Port), RS],
    Cbi "cbi" 0x9800 [Number(Field::LowPort), B], Sbic "sbic" 0x9900 [Number(Field::LowPort), B],
    Sbi "sbi" 0x9a00 [Number(Field::LowPort), B], Sbis "sbis" 0x9b00 [Number(Field::LowPort), B],
    Bld "bld" 0xf800 [RD, B], Bst "bst" 0xfa00 [RD, B], Sbrc "sbrc" 0xfc00 [RD, B], Sbrs "sbrs" 0xfe00 [RD, B],

    Rjmp "rjmp" 0xc000 [Number(Field::Near)], Rcall "rcall" 0xd000 [Number(Field::Near)],
    Jmp "jmp" 0x940c [Number(Field::Far)], Call "call" 0x940e [Number(Field::Far)],
    Ijmp "ijmp" 0x9409 [], Icall "icall" 0x9509 [], Eijmp "eijmp" 0x9419 [], Eicall "eicall" 0x9519 [],
    Ret "ret" 0x9508 [], Reti "reti" 0x9518 [],

    Brbs "brbs" 0xf000 [B, K7], Brbc "brbc" 0xf400 [B, K7],
    Brlo "brlo" 0xf000 [K7], Brsh "brsh" 0xf400 [K7], Brcs "brcs" 0xf000 [K7], Brcc "brcc" 0xf400 [K7],
    Breq "breq" 0xf001 [K7], Brne "brne" 0xf401 [K7], Brmi "brmi" 0xf002 [K7], Brpl "brpl" 0xf402 [K7],
    Brvs "brvs" 0xf003 [K7], Brvc "brvc" 0xf403 [K7], Brlt "brlt" 0xf004 [K7], Brge "brge" 0xf404 [K7],
    Brhs "brhs" 0xf005 [K7], Brhc "brhc" 0xf405 [K7], Brts "brts" 0xf006 [K7], Brtc "brtc" 0xf406 [K7],
    Brie "brie" 0xf007 [K7], Brid "brid" 0xf407 [K7],

    Bset "bset" 0x9408 [Bit(0x0070)], Bclr "bclr" 0x9488 [Bit(0x0070)],
    Sec "sec" 0x9408 [], Clc "clc" 0x9488 [], Sez "sez" 0x9418 [], Clz "clz" 0x9498 [],
    Sen "sen" 0x9428 [], Cln "cln" 0x94a8 [], Sev "sev" 0x9438 [], Clv "clv" 0x94b8 [],
    Ses "ses" 0x9448 [], Cls "cls" 0x94c8 [], Seh "seh" 0x9458 [], Clh "clh" 0x94d8 [],
    Set "set" 0x9468 [], Clt "clt" 0x94e8 [], Sei "sei" 0x9478 [], Cli "cli" 0x94f8 [],
    Nop "nop" 0x0000 [], Sleep "sleep" 0x9588 [], Break "break" 0x9598 [], Wdr "wdr" 0x95a8 [],
}

impl Mnemonic {
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn rows(self) -> &'static [Row] {
        TABLE[self as usize].2
    }

    /// The branch that is taken exactly when this one is not.
    pub fn opposite(self) -> Self {
        use Mnemonic::*;
        const BRANCHES: [Mnemonic; 10] = [Breq, Brne, Brlo, Brsh, Brlt, Brge, Brmi, Brpl, Brts, Brtc];
        BRANCHES.iter().position(|known| *known == self).map_or(self, |index| BRANCHES[index ^ 1])
    }

    /// The size of the instruction in bytes.
    #[inline]
    pub fn size(self) -> u8 {
        if matches!(self, Self::Lds | Self::Sts | Self::Jmp | Self::Call) { 4 } else { 2 }
    }
}

impl Row {
    /// The field of its immediate.
    pub fn field(&self) -> Option<Field> {
        self.operands.iter().find_map(|operand| match *operand {
            Number(field) => Some(field),
            Displaced(_) => Some(Field::Displacement),
            _ => None,
        })
    }
}
