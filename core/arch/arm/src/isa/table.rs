//! Every Thumb encoding of the M profile. [`row`](super::row) explains the patterns.
//!
//! The first row of a mnemonic that takes an instruction's operands encodes it, so short rows come first. The
//! first row of all that takes some bits names them, so `push` comes before `stmdb`.

use super::operands::*;
use super::row::{Row, slots};
use super::{DataType, Features};

const V6: Features = Features::empty();
const BASELINE: Features = Features::BASELINE;
const T2: Features = Features::THUMB2;
const DSP: Features = Features::DSP;
const V8: Features = Features::V8;
const MAINLINE: Features = V8.union(T2);
const FP: Features = Features::SINGLE;
const DOUBLE: Features = Features::DOUBLE;
const FPV5: Features = Features::FPV5;

macro_rules! table {
    ($($mnemonic:ident { $($needs:ident $pattern:literal $(($($types:ident)*))? [$($operand:ident)*])* })*) => {
        /// What an instruction does: its name without a condition or a suffix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mnemonic {
            $(#[doc = concat!("`", stringify!($mnemonic), "`.")] $mnemonic,)*
        }

        /// Each mnemonic with its name and rows, in order.
        pub(super) static TABLE: &[(Mnemonic, Name, &[Row])] = &[$((
            Mnemonic::$mnemonic,
            name(stringify!($mnemonic).as_bytes()),
            &[$(Row::new($needs, $pattern, &[$($(DataType::$types),*)?], &slots($pattern, [$($operand),*]))),*],
        )),*];
    };
}

/// A name in lower case, filled up with zeros so that it compares as one word.
pub(super) type Name = [u8; 8];

/// No mnemonic has eight letters, so a name that is cut short here is none of them.
pub(super) const fn name(letters: &[u8]) -> Name {
    let (mut name, mut index) = ([0; 8], 0);
    while index < letters.len() && index < name.len() {
        name[index] = letters[index].to_ascii_lowercase();
        index += 1;
    }
    name
}

impl Mnemonic {
    #[inline]
    pub(super) fn rows(self) -> &'static [Row] {
        TABLE[self as usize].2
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        str::from_utf8(&TABLE[self as usize].1).unwrap_or_default().trim_end_matches('\0')
    }
}

table! {
    // Arithmetic and logic
    Addw { T2 "11110i100000nnnn 0iiiddddiiiiiiii" [D_SUM N_ANY NUMBER] }
    Subw { T2 "11110i101010nnnn 0iiiddddiiiiiiii" [D_SUM N_ANY NUMBER] }
    Add {
        V6 "~00110 ddd iiiiiiii" [D D NUMBER]
        V6 "~0001110 iii nnn ddd" [D N NUMBER]
        V6 "~0001100 mmm nnn ddd" [D N M]
        V6 "01000100 d mmmm ddd" [D_ANY D_ANY M_ANY]
        V6 "01000100 d mmmm ddd" [D_ANY M_ANY D_ANY]
        V6 "101100000 iiiiiii" [SP SP WORDS]
        V6 "10101 ddd iiiiiiii" [D SP WORDS]
        V6 "10100 ddd iiiiiiii" [D PC WORDS]
        T2 "11110i01000Snnnn 0iiiddddiiiiiiii" [D_SUM N_SP MODIFIED]
        T2 "11110i100000nnnn 0iiiddddiiiiiiii" [D_SUM N_ANY NUMBER]
        T2 "11101011000Snnnn 0iiiddddiikkmmmm" [D_SUM N_SP M SHIFT]
    }
    Sub {
        V6 "~00111 ddd iiiiiiii" [D D NUMBER]
        V6 "~0001111 iii nnn ddd" [D N NUMBER]
        V6 "~0001101 mmm nnn ddd" [D N M]
        V6 "101100001 iiiiiii" [SP SP WORDS]
        T2 "11110i01101Snnnn 0iiiddddiiiiiiii" [D_SUM N_SP MODIFIED]
        T2 "11110i101010nnnn 0iiiddddiiiiiiii" [D_SUM N_ANY NUMBER]
        T2 "11101011101Snnnn 0iiiddddiikkmmmm" [D_SUM N_SP M SHIFT]
    }
    Adr {
        V6 "10100 ddd iiiiiiii" [D LOAD8]
        T2 "11110i10i0i01111 0iiiddddiiiiiiii" [D ADDRESS12]
    }
    Adc {
        V6 "~0100000101 mmm ddd" [D D M]
        V6 "~0100000101 mmm ddd" [D M D]
        T2 "11110i01010Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101011010Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Sbc {
        V6 "~0100000110 mmm ddd" [D D M]
        T2 "11110i01011Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101011011Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Rsb {
        V6 "~0100001001 nnn ddd" [D N ZERO]
        T2 "11110i01110Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101011110Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Neg {
        V6 "~0100001001 nnn ddd" [D N]
        T2 "11110001110Snnnn 0000dddd00000000" [D N]
    }
    And {
        V6 "~0100000000 mmm ddd" [D D M]
        V6 "~0100000000 mmm ddd" [D M D]
        T2 "11110i00000Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101010000Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Bic {
        V6 "~0100001110 mmm ddd" [D D M]
        T2 "11110i00001Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101010001Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Orr {
        V6 "~0100001100 mmm ddd" [D D M]
        V6 "~0100001100 mmm ddd" [D M D]
        T2 "11110i00010Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101010010Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Orn {
        T2 "11110i00011Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101010011Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Eor {
        V6 "~0100000001 mmm ddd" [D D M]
        V6 "~0100000001 mmm ddd" [D M D]
        T2 "11110i00100Snnnn 0iiiddddiiiiiiii" [D N MODIFIED]
        T2 "11101010100Snnnn 0iiiddddiikkmmmm" [D N M SHIFT]
    }
    Cmp {
        V6 "00101 nnn iiiiiiii" [N NUMBER]
        V6 "0100001010 mmm nnn" [N M]
        V6 "01000101 n mmmm nnn" [N_SP M_SP]
        T2 "11110i011011nnnn 0iii1111iiiiiiii" [N_SP MODIFIED]
        T2 "111010111011nnnn 0iii1111iikkmmmm" [N_SP M SHIFT]
    }
    Cmn {
        V6 "0100001011 mmm nnn" [N M]
        T2 "11110i010001nnnn 0iii1111iiiiiiii" [N_SP MODIFIED]
        T2 "111010110001nnnn 0iii1111iikkmmmm" [N_SP M SHIFT]
    }
    Tst {
        V6 "0100001000 mmm nnn" [N M]
        T2 "11110i000001nnnn 0iii1111iiiiiiii" [N MODIFIED]
        T2 "111010100001nnnn 0iii1111iikkmmmm" [N M SHIFT]
    }
    Teq {
        T2 "11110i001001nnnn 0iii1111iiiiiiii" [N MODIFIED]
        T2 "111010101001nnnn 0iii1111iikkmmmm" [N M SHIFT]
    }

    // Moves and shifts
    Movw { BASELINE "11110i100100IIII 0iiiddddiiiiiiii" [D HALFWORD] }
    Mov {
        V6 "01000110 d mmmm ddd" [D_ANY M_ANY]
        V6 "~!0000000000 mmm ddd" [D M]
        V6 "~00100 ddd iiiiiiii" [D NUMBER]
        T2 "11101010010S1111 0000dddd0000mmmm" [D M]
        T2 "1110101001001111 0000dddd0000mmmm" [D_SP M]
        T2 "1110101001001111 0000dddd0000mmmm" [D M_SP]
        T2 "11110i00010S1111 0iiiddddiiiiiiii" [D MODIFIED]
        BASELINE "11110i100100IIII 0iiiddddiiiiiiii" [D HALFWORD]
    }
    Movt { BASELINE "11110i101100IIII 0iiiddddiiiiiiii" [D HALFWORD] }
    Mvn {
        V6 "~0100001111 mmm ddd" [D M]
        T2 "11110i00011S1111 0iiiddddiiiiiiii" [D MODIFIED]
        T2 "11101010011S1111 0iiiddddiikkmmmm" [D M SHIFT]
    }
    Lsl {
        V6 "~00000 iiiii mmm ddd" [D M UP_TO_31]
        V6 "~0100000010 mmm ddd" [D D M]
        T2 "11101010010S1111 0iiiddddii00mmmm" [D M UP_TO_31]
        T2 "11111010000Snnnn 1111dddd0000mmmm" [D N M]
    }
    Lsr {
        V6 "~00001 iiiii mmm ddd" [D M UP_TO_32]
        V6 "~0100000011 mmm ddd" [D D M]
        T2 "11101010010S1111 0iiiddddii01mmmm" [D M UP_TO_32]
        T2 "11111010001Snnnn 1111dddd0000mmmm" [D N M]
    }
    Asr {
        V6 "~00010 iiiii mmm ddd" [D M UP_TO_32]
        V6 "~0100000100 mmm ddd" [D D M]
        T2 "11101010010S1111 0iiiddddii10mmmm" [D M UP_TO_32]
        T2 "11111010010Snnnn 1111dddd0000mmmm" [D N M]
    }
    Ror {
        V6 "~0100000111 mmm ddd" [D D M]
        T2 "11101010010S1111 0iiiddddii11mmmm" [D M UP_TO_31]
        T2 "11111010011Snnnn 1111dddd0000mmmm" [D N M]
    }
    Rrx { T2 "11101010010S1111 0000dddd0011mmmm" [D M] }

    // Bits, bytes and saturation
    Sxth {
        V6 "1011001000 mmm ddd" [D M]
        T2 "1111101000001111 1111dddd10iimmmm" [D M ROTATION]
    }
    Sxtb {
        V6 "1011001001 mmm ddd" [D M]
        T2 "1111101001001111 1111dddd10iimmmm" [D M ROTATION]
    }
    Uxth {
        V6 "1011001010 mmm ddd" [D M]
        T2 "1111101000011111 1111dddd10iimmmm" [D M ROTATION]
    }
    Uxtb {
        V6 "1011001011 mmm ddd" [D M]
        T2 "1111101001011111 1111dddd10iimmmm" [D M ROTATION]
    }
    Rev {
        V6 "1011101000 mmm ddd" [D M]
        T2 "111110101001nnnn 1111dddd1000mmmm" [D M_TWICE]
    }
    Rev16 {
        V6 "1011101001 mmm ddd" [D M]
        T2 "111110101001nnnn 1111dddd1001mmmm" [D M_TWICE]
    }
    Revsh {
        V6 "1011101011 mmm ddd" [D M]
        T2 "111110101001nnnn 1111dddd1011mmmm" [D M_TWICE]
    }
    Rbit { T2 "111110101001nnnn 1111dddd1010mmmm" [D M_TWICE] }
    Clz { T2 "111110101011nnnn 1111dddd1000mmmm" [D M_TWICE] }
    Bfc { T2 "1111001101101111 0iiiddddii0kkkkk" [D NUMBER FIELD_END] }
    Bfi { T2 "111100110110nnnn 0iiiddddii0kkkkk" [D N NUMBER FIELD_END] }
    Sbfx { T2 "111100110100nnnn 0iiiddddii0kkkkk" [D N NUMBER FIELD_WIDTH] }
    Ubfx { T2 "111100111100nnnn 0iiiddddii0kkkkk" [D N NUMBER FIELD_WIDTH] }
    Ssat {
        T2 "111100110000nnnn 0iiiddddii0kkkkk" [D K_FROM_1 N LSL]
        T2 "111100110010nnnn 0iiiddddii0kkkkk" [D K_FROM_1 N ASR_31]
    }
    Usat {
        T2 "111100111000nnnn 0iiiddddii0kkkkk" [D K N LSL]
        T2 "111100111010nnnn 0iiiddddii0kkkkk" [D K N ASR_31]
    }

    // Multiplication and division
    Mul {
        V6 "~0100001101 nnn ddd" [D N D]
        V6 "~0100001101 nnn ddd" [D D N]
        T2 "111110110000nnnn 1111dddd0000mmmm" [D N M]
    }
    Mla { T2 "111110110000nnnn aaaadddd0000mmmm" [D N M A] }
    Mls { T2 "111110110000nnnn aaaadddd0001mmmm" [D N M A] }
    Smull { T2 "111110111000nnnn aaaadddd0000mmmm" [A D N M] }
    Umull { T2 "111110111010nnnn aaaadddd0000mmmm" [A D N M] }
    Smlal { T2 "111110111100nnnn aaaadddd0000mmmm" [A D N M] }
    Umlal { T2 "111110111110nnnn aaaadddd0000mmmm" [A D N M] }
    Sdiv { BASELINE "111110111001nnnn 1111dddd1111mmmm" [D N M] }
    Udiv { BASELINE "111110111011nnnn 1111dddd1111mmmm" [D N M] }

    // Loads and stores
    Ldr {
        V6 "01101 iiiii nnn ttt" [T AT_WORDS]
        V6 "0101100 mmm nnn ttt" [T INDEXED]
        V6 "10011 ttt iiiiiiii" [T STACK]
        V6 "01001 ttt iiiiiiii" [T PC_WORDS]
        V6 "01001 ttt iiiiiiii" [T LOAD8]
        T2 "111110001101nnnn ttttiiiiiiiiiiii" [T_ANY AT_BYTES]
        T2 "111110000101nnnn tttt1uuuiiiiiiii" [T_ANY AT_BYTES]
        T2 "111110000101nnnn tttt000000iimmmm" [T_ANY INDEXED]
        T2 "11111000u1011111 ttttiiiiiiiiiiii" [T_ANY PC_BYTES]
        T2 "11111000u1011111 ttttiiiiiiiiiiii" [T_ANY LOAD12]
    }
    Ldrh {
        V6 "10001 iiiii nnn ttt" [T AT_HALVES]
        V6 "0101101 mmm nnn ttt" [T INDEXED]
        T2 "111110001011nnnn ttttiiiiiiiiiiii" [T AT_BYTES]
        T2 "111110000011nnnn tttt1uuuiiiiiiii" [T AT_BYTES]
        T2 "111110000011nnnn tttt000000iimmmm" [T INDEXED]
        T2 "11111000u0111111 ttttiiiiiiiiiiii" [T PC_BYTES]
        T2 "11111000u0111111 ttttiiiiiiiiiiii" [T LOAD12]
    }
    Ldrb {
        V6 "01111 iiiii nnn ttt" [T AT_BYTES]
        V6 "0101110 mmm nnn ttt" [T INDEXED]
        T2 "111110001001nnnn ttttiiiiiiiiiiii" [T AT_BYTES]
        T2 "111110000001nnnn tttt1uuuiiiiiiii" [T AT_BYTES]
        T2 "111110000001nnnn tttt000000iimmmm" [T INDEXED]
        T2 "11111000u0011111 ttttiiiiiiiiiiii" [T PC_BYTES]
        T2 "11111000u0011111 ttttiiiiiiiiiiii" [T LOAD12]
    }
    Ldrsh {
        V6 "0101111 mmm nnn ttt" [T INDEXED]
        T2 "111110011011nnnn ttttiiiiiiiiiiii" [T AT_BYTES]
        T2 "111110010011nnnn tttt1uuuiiiiiiii" [T AT_BYTES]
        T2 "111110010011nnnn tttt000000iimmmm" [T INDEXED]
        T2 "11111001u0111111 ttttiiiiiiiiiiii" [T PC_BYTES]
        T2 "11111001u0111111 ttttiiiiiiiiiiii" [T LOAD12]
    }
    Ldrsb {
        V6 "0101011 mmm nnn ttt" [T INDEXED]
        T2 "111110011001nnnn ttttiiiiiiiiiiii" [T AT_BYTES]
        T2 "111110010001nnnn tttt1uuuiiiiiiii" [T AT_BYTES]
        T2 "111110010001nnnn tttt000000iimmmm" [T INDEXED]
        T2 "11111001u0011111 ttttiiiiiiiiiiii" [T PC_BYTES]
        T2 "11111001u0011111 ttttiiiiiiiiiiii" [T LOAD12]
    }
    Str {
        V6 "01100 iiiii nnn ttt" [T AT_WORDS]
        V6 "0101000 mmm nnn ttt" [T INDEXED]
        V6 "10010 ttt iiiiiiii" [T STACK]
        T2 "111110001100nnnn ttttiiiiiiiiiiii" [T_SP AT_BYTES]
        T2 "111110000100nnnn tttt1uuuiiiiiiii" [T_SP AT_BYTES]
        T2 "111110000100nnnn tttt000000iimmmm" [T_SP INDEXED]
    }
    Strh {
        V6 "10000 iiiii nnn ttt" [T AT_HALVES]
        V6 "0101001 mmm nnn ttt" [T INDEXED]
        T2 "111110001010nnnn ttttiiiiiiiiiiii" [T AT_BYTES]
        T2 "111110000010nnnn tttt1uuuiiiiiiii" [T AT_BYTES]
        T2 "111110000010nnnn tttt000000iimmmm" [T INDEXED]
    }
    Strb {
        V6 "01110 iiiii nnn ttt" [T AT_BYTES]
        V6 "0101010 mmm nnn ttt" [T INDEXED]
        T2 "111110001000nnnn ttttiiiiiiiiiiii" [T AT_BYTES]
        T2 "111110000000nnnn tttt1uuuiiiiiiii" [T AT_BYTES]
        T2 "111110000000nnnn tttt000000iimmmm" [T INDEXED]
    }
    Pld {
        T2 "111110001001nnnn 1111iiiiiiiiiiii" [AT_BYTES]
        T2 "111110000001nnnn 11111uuuiiiiiiii" [AT_BYTES]
        T2 "111110000001nnnn 1111000000iimmmm" [INDEXED]
        T2 "11111000u0011111 1111iiiiiiiiiiii" [PC_BYTES]
        T2 "11111000u0011111 1111iiiiiiiiiiii" [LOAD12]
    }
    Pli {
        T2 "111110011001nnnn 1111iiiiiiiiiiii" [AT_BYTES]
        T2 "111110010001nnnn 11111uuuiiiiiiii" [AT_BYTES]
        T2 "111110010001nnnn 1111000000iimmmm" [INDEXED]
        T2 "11111001u0011111 1111iiiiiiiiiiii" [PC_BYTES]
        T2 "11111001u0011111 1111iiiiiiiiiiii" [LOAD12]
    }
    Ldrt { T2 "111110000101nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Ldrht { T2 "111110000011nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Ldrbt { T2 "111110000001nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Ldrsht { T2 "111110010011nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Ldrsbt { T2 "111110010001nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Strt { T2 "111110000100nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Strht { T2 "111110000010nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Strbt { T2 "111110000000nnnn tttt1110iiiiiiii" [T AT_BYTES] }
    Ldrd {
        T2 "1110100uu1u1nnnn ttttddddiiiiiiii" [T D AT_WORDS]
        T2 "11101001u1011111 ttttddddiiiiiiii" [T D PC_WORDS]
        T2 "11101001u1011111 ttttddddiiiiiiii" [T D LOAD_WORDS]
    }
    Strd { T2 "1110100uu1u0nnnn ttttddddiiiiiiii" [T D AT_WORDS] }
    Push {
        V6 "1011010 i iiiiiiii" [LOW_AND_LR]
        T2 "1110100100101101 0i0iiiiiiiiiiiii" [STORED]
        T2 "1111100001001101 tttt110100000100" [ONE_STORED]
    }
    Pop {
        V6 "1011110 i iiiiiiii" [LOW_AND_PC]
        T2 "1110100010111101 ii0iiiiiiiiiiiii" [LOADED]
        T2 "1111100001011101 tttt101100000100" [ONE_LOADED]
    }
    Ldm {
        V6 "11001 nnn iiiiiiii" [N_BACK LOW]
        V6 "11001 nnn iiiiiiii" [N LOW_WITH_BASE]
        T2 "111010001011nnnn ii0iiiiiiiiiiiii" [N_BACK LOADED]
        T2 "111010001001nnnn ii0iiiiiiiiiiiii" [N_SP LOADED]
        T2 "111110000101nnnn tttt101100000100" [N_BACK ONE_LOADED]
        T2 "111110001101nnnn tttt000000000000" [N_SP ONE_LOADED]
    }
    Stm {
        V6 "11000 nnn iiiiiiii" [N_BACK LOW]
        T2 "111010001010nnnn 0i0iiiiiiiiiiiii" [N_BACK STORED]
        T2 "111010001000nnnn 0i0iiiiiiiiiiiii" [N_SP STORED]
        T2 "111110000100nnnn tttt101100000100" [N_BACK ONE_STORED]
        T2 "111110001100nnnn tttt000000000000" [N_SP ONE_STORED]
    }
    Ldmdb {
        T2 "111010010011nnnn ii0iiiiiiiiiiiii" [N_BACK LOADED]
        T2 "111010010001nnnn ii0iiiiiiiiiiiii" [N_SP LOADED]
        T2 "111110000101nnnn tttt110100000100" [N_BACK ONE_LOADED]
        T2 "111110000101nnnn tttt110000000100" [N_SP ONE_LOADED]
    }
    Stmdb {
        T2 "111010010010nnnn 0i0iiiiiiiiiiiii" [N_BACK STORED]
        T2 "111010010000nnnn 0i0iiiiiiiiiiiii" [N_SP STORED]
        T2 "111110000100nnnn tttt110100000100" [N_BACK ONE_STORED]
        T2 "111110000100nnnn tttt110000000100" [N_SP ONE_STORED]
    }

    // Exclusive and ordered accesses
    Ldrex { BASELINE "111010000101nnnn tttt1111iiiiiiii" [T AT_WORDS] }
    Strex { BASELINE "111010000100nnnn ttttddddiiiiiiii" [D T AT_WORDS] }
    Ldrexb { BASELINE "111010001101nnnn tttt111101001111" [T AT_BYTES] }
    Strexb { BASELINE "111010001100nnnn tttt11110100dddd" [D T AT_BYTES] }
    Ldrexh { BASELINE "111010001101nnnn tttt111101011111" [T AT_BYTES] }
    Strexh { BASELINE "111010001100nnnn tttt11110101dddd" [D T AT_BYTES] }
    Ldab { V8 "111010001101nnnn tttt111110001111" [T AT_BYTES] }
    Stlb { V8 "111010001100nnnn tttt111110001111" [T AT_BYTES] }
    Ldah { V8 "111010001101nnnn tttt111110011111" [T AT_BYTES] }
    Stlh { V8 "111010001100nnnn tttt111110011111" [T AT_BYTES] }
    Lda { V8 "111010001101nnnn tttt111110101111" [T AT_BYTES] }
    Stl { V8 "111010001100nnnn tttt111110101111" [T AT_BYTES] }
    Ldaexb { V8 "111010001101nnnn tttt111111001111" [T AT_BYTES] }
    Stlexb { V8 "111010001100nnnn tttt11111100dddd" [D T AT_BYTES] }
    Ldaexh { V8 "111010001101nnnn tttt111111011111" [T AT_BYTES] }
    Stlexh { V8 "111010001100nnnn tttt11111101dddd" [D T AT_BYTES] }
    Ldaex { V8 "111010001101nnnn tttt111111101111" [T AT_BYTES] }
    Stlex { V8 "111010001100nnnn tttt11111110dddd" [D T AT_BYTES] }
    Clrex { BASELINE "1111001110111111 1000111100101111" [] }

    // Branches
    B {
        V6 "1101 cccc iiiiiiii" [JUMP8]
        V6 "11100 iiiiiiiiiii" [JUMP11]
        T2 "11110icccciiiiii 10i0iiiiiiiiiiii" [JUMP19]
        BASELINE "11110iiiiiiiiiii 10i1iiiiiiiiiiii" [JUMP24]
    }
    Bl { V6 "11110iiiiiiiiiii 11i1iiiiiiiiiiii" [CALL] }
    Bx { V6 "010001110 mmmm 000" [M_ANY] }
    Blx { V6 "010001111 mmmm 000" [M_SP] }
    Cbz { BASELINE "!101100i1 iiiii nnn" [N JUMP6] }
    Cbnz { BASELINE "!101110i1 iiiii nnn" [N JUMP6] }
    Tbb { T2 "111010001101nnnn 111100000000mmmm" [BYTE_TABLE] }
    Tbh { T2 "111010001101nnnn 111100000001mmmm" [HALF_TABLE] }
    It { T2 "!10111111 iiiiiiii" [BLOCK] }

    // System
    Nop {
        T2 "1011111100000000" []
        V6 "0100011011000000" []
        T2 "1111001110101111 1000000000000000" []
    }
    Yield {
        V6 "1011111100010000" []
        T2 "1111001110101111 1000000000000001" []
    }
    Wfe {
        V6 "1011111100100000" []
        T2 "1111001110101111 1000000000000010" []
    }
    Wfi {
        V6 "1011111100110000" []
        T2 "1111001110101111 1000000000000011" []
    }
    Sev {
        V6 "1011111101000000" []
        T2 "1111001110101111 1000000000000100" []
    }
    Csdb { T2 "1111001110101111 1000000000010100" [] }
    Dbg { T2 "1111001110101111 100000001111iiii" [NUMBER] }
    Dsb { V6 "1111001110111111 100011110100iiii" [BARRIER] }
    Dmb { V6 "1111001110111111 100011110101iiii" [BARRIER] }
    Isb { V6 "1111001110111111 100011110110iiii" [BARRIER] }
    Svc { V6 "11011111 iiiiiiii" [NUMBER] }
    Bkpt { V6 "10111110 iiiiiiii" [OPTIONAL] }
    Udf {
        V6 "11011110 iiiiiiii" [OPTIONAL]
        T2 "111101111111iiii 1010iiiiiiiiiiii" [OPTIONAL]
    }
    Cpsie { V6 "!10110110011000 ii" [MASKS] }
    Cpsid { V6 "!10110110011100 ii" [MASKS] }
    Mrs { V6 "1111001111101111 1000ddddiiiiiiii" [D READ_SPECIAL] }
    Msr { V6 "111100111000nnnn 1000iiiiiiiiiiii" [WRITTEN_SPECIAL N] }

    // TrustZone
    Sg { V8 "1110100101111111 1110100101111111" [] }
    Bxns { V8 "010001110 mmmm 100" [M] }
    Blxns { V8 "010001111 mmmm 100" [M] }
    Tt { V8 "111010000100nnnn 1111dddd00000000" [D N_SP] }
    Ttt { V8 "111010000100nnnn 1111dddd01000000" [D N_SP] }
    Tta { V8 "111010000100nnnn 1111dddd10000000" [D N_SP] }
    Ttat { V8 "111010000100nnnn 1111dddd11000000" [D N_SP] }
    Vlldm { MAINLINE "111011000011nnnn 0000101000000000" [N_SP] }
    Vlstm { MAINLINE "111011000010nnnn 0000101000000000" [N_SP] }

    // The DSP extension
    Sxtb16 { DSP "1111101000101111 1111dddd10iimmmm" [D M ROTATION] }
    Uxtb16 { DSP "1111101000111111 1111dddd10iimmmm" [D M ROTATION] }
    Sxtah { DSP "111110100000nnnn 1111dddd10iimmmm" [D N M ROTATION] }
    Uxtah { DSP "111110100001nnnn 1111dddd10iimmmm" [D N M ROTATION] }
    Sxtab16 { DSP "111110100010nnnn 1111dddd10iimmmm" [D N M ROTATION] }
    Uxtab16 { DSP "111110100011nnnn 1111dddd10iimmmm" [D N M ROTATION] }
    Sxtab { DSP "111110100100nnnn 1111dddd10iimmmm" [D N M ROTATION] }
    Uxtab { DSP "111110100101nnnn 1111dddd10iimmmm" [D N M ROTATION] }
    Pkhbt { DSP "111010101100nnnn 0iiiddddii00mmmm" [D N M LSL] }
    Pkhtb {
        DSP "111010101100nnnn 0iiiddddii10mmmm" [D N M ASR_32]
        DSP "111010101100nnnn 0000dddd0000mmmm" [D M N]
    }
    Ssat16 { DSP "111100110010nnnn 0000dddd0000kkkk" [D K_FROM_1 N] }
    Usat16 { DSP "111100111010nnnn 0000dddd0000kkkk" [D K N] }
    Qadd { DSP "111110101000nnnn 1111dddd1000mmmm" [D M N] }
    Qdadd { DSP "111110101000nnnn 1111dddd1001mmmm" [D M N] }
    Qsub { DSP "111110101000nnnn 1111dddd1010mmmm" [D M N] }
    Qdsub { DSP "111110101000nnnn 1111dddd1011mmmm" [D M N] }
    Sel { DSP "111110101010nnnn 1111dddd1000mmmm" [D N M] }
    Sadd8 { DSP "111110101000nnnn 1111dddd0000mmmm" [D N M] }
    Sadd16 { DSP "111110101001nnnn 1111dddd0000mmmm" [D N M] }
    Sasx { DSP "111110101010nnnn 1111dddd0000mmmm" [D N M] }
    Ssub8 { DSP "111110101100nnnn 1111dddd0000mmmm" [D N M] }
    Ssub16 { DSP "111110101101nnnn 1111dddd0000mmmm" [D N M] }
    Ssax { DSP "111110101110nnnn 1111dddd0000mmmm" [D N M] }
    Qadd8 { DSP "111110101000nnnn 1111dddd0001mmmm" [D N M] }
    Qadd16 { DSP "111110101001nnnn 1111dddd0001mmmm" [D N M] }
    Qasx { DSP "111110101010nnnn 1111dddd0001mmmm" [D N M] }
    Qsub8 { DSP "111110101100nnnn 1111dddd0001mmmm" [D N M] }
    Qsub16 { DSP "111110101101nnnn 1111dddd0001mmmm" [D N M] }
    Qsax { DSP "111110101110nnnn 1111dddd0001mmmm" [D N M] }
    Shadd8 { DSP "111110101000nnnn 1111dddd0010mmmm" [D N M] }
    Shadd16 { DSP "111110101001nnnn 1111dddd0010mmmm" [D N M] }
    Shasx { DSP "111110101010nnnn 1111dddd0010mmmm" [D N M] }
    Shsub8 { DSP "111110101100nnnn 1111dddd0010mmmm" [D N M] }
    Shsub16 { DSP "111110101101nnnn 1111dddd0010mmmm" [D N M] }
    Shsax { DSP "111110101110nnnn 1111dddd0010mmmm" [D N M] }
    Uadd8 { DSP "111110101000nnnn 1111dddd0100mmmm" [D N M] }
    Uadd16 { DSP "111110101001nnnn 1111dddd0100mmmm" [D N M] }
    Uasx { DSP "111110101010nnnn 1111dddd0100mmmm" [D N M] }
    Usub8 { DSP "111110101100nnnn 1111dddd0100mmmm" [D N M] }
    Usub16 { DSP "111110101101nnnn 1111dddd0100mmmm" [D N M] }
    Usax { DSP "111110101110nnnn 1111dddd0100mmmm" [D N M] }
    Uqadd8 { DSP "111110101000nnnn 1111dddd0101mmmm" [D N M] }
    Uqadd16 { DSP "111110101001nnnn 1111dddd0101mmmm" [D N M] }
    Uqasx { DSP "111110101010nnnn 1111dddd0101mmmm" [D N M] }
    Uqsub8 { DSP "111110101100nnnn 1111dddd0101mmmm" [D N M] }
    Uqsub16 { DSP "111110101101nnnn 1111dddd0101mmmm" [D N M] }
    Uqsax { DSP "111110101110nnnn 1111dddd0101mmmm" [D N M] }
    Uhadd8 { DSP "111110101000nnnn 1111dddd0110mmmm" [D N M] }
    Uhadd16 { DSP "111110101001nnnn 1111dddd0110mmmm" [D N M] }
    Uhasx { DSP "111110101010nnnn 1111dddd0110mmmm" [D N M] }
    Uhsub8 { DSP "111110101100nnnn 1111dddd0110mmmm" [D N M] }
    Uhsub16 { DSP "111110101101nnnn 1111dddd0110mmmm" [D N M] }
    Uhsax { DSP "111110101110nnnn 1111dddd0110mmmm" [D N M] }
    Smulbb { DSP "111110110001nnnn 1111dddd0000mmmm" [D N M] }
    Smlabb { DSP "111110110001nnnn aaaadddd0000mmmm" [D N M A] }
    Smlalbb { DSP "111110111100nnnn aaaadddd1000mmmm" [A D N M] }
    Smulbt { DSP "111110110001nnnn 1111dddd0001mmmm" [D N M] }
    Smlabt { DSP "111110110001nnnn aaaadddd0001mmmm" [D N M A] }
    Smlalbt { DSP "111110111100nnnn aaaadddd1001mmmm" [A D N M] }
    Smultb { DSP "111110110001nnnn 1111dddd0010mmmm" [D N M] }
    Smlatb { DSP "111110110001nnnn aaaadddd0010mmmm" [D N M A] }
    Smlaltb { DSP "111110111100nnnn aaaadddd1010mmmm" [A D N M] }
    Smultt { DSP "111110110001nnnn 1111dddd0011mmmm" [D N M] }
    Smlatt { DSP "111110110001nnnn aaaadddd0011mmmm" [D N M A] }
    Smlaltt { DSP "111110111100nnnn aaaadddd1011mmmm" [A D N M] }
    Smuad { DSP "111110110010nnnn 1111dddd0000mmmm" [D N M] }
    Smlad { DSP "111110110010nnnn aaaadddd0000mmmm" [D N M A] }
    Smuadx { DSP "111110110010nnnn 1111dddd0001mmmm" [D N M] }
    Smladx { DSP "111110110010nnnn aaaadddd0001mmmm" [D N M A] }
    Smulwb { DSP "111110110011nnnn 1111dddd0000mmmm" [D N M] }
    Smlawb { DSP "111110110011nnnn aaaadddd0000mmmm" [D N M A] }
    Smulwt { DSP "111110110011nnnn 1111dddd0001mmmm" [D N M] }
    Smlawt { DSP "111110110011nnnn aaaadddd0001mmmm" [D N M A] }
    Smusd { DSP "111110110100nnnn 1111dddd0000mmmm" [D N M] }
    Smlsd { DSP "111110110100nnnn aaaadddd0000mmmm" [D N M A] }
    Smusdx { DSP "111110110100nnnn 1111dddd0001mmmm" [D N M] }
    Smlsdx { DSP "111110110100nnnn aaaadddd0001mmmm" [D N M A] }
    Smmul { DSP "111110110101nnnn 1111dddd0000mmmm" [D N M] }
    Smmla { DSP "111110110101nnnn aaaadddd0000mmmm" [D N M A] }
    Smmulr { DSP "111110110101nnnn 1111dddd0001mmmm" [D N M] }
    Smmlar { DSP "111110110101nnnn aaaadddd0001mmmm" [D N M A] }
    Smmls { DSP "111110110110nnnn aaaadddd0000mmmm" [D N M A] }
    Smmlsr { DSP "111110110110nnnn aaaadddd0001mmmm" [D N M A] }
    Usad8 { DSP "111110110111nnnn 1111dddd0000mmmm" [D N M] }
    Usada8 { DSP "111110110111nnnn aaaadddd0000mmmm" [D N M A] }
    Smlald { DSP "111110111100nnnn aaaadddd1100mmmm" [A D N M] }
    Smlaldx { DSP "111110111100nnnn aaaadddd1101mmmm" [A D N M] }
    Smlsld { DSP "111110111101nnnn aaaadddd1100mmmm" [A D N M] }
    Smlsldx { DSP "111110111101nnnn aaaadddd1101mmmm" [A D N M] }
    Umaal { DSP "111110111110nnnn aaaadddd0110mmmm" [A D N M] }

    // Floating point
    Vmla { FP "111011100d00NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vmls { FP "111011100d00NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vnmls { FP "111011100d01NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vnmla { FP "111011100d01NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vmul { FP "111011100d10NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vnmul { FP "111011100d10NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vadd { FP "111011100d11NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vsub { FP "111011100d11NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vdiv { FP "111011101d00NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vfnms { FP "111011101d01NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vfnma { FP "111011101d01NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vfma { FP "111011101d10NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vfms { FP "111011101d10NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vabs { FP "111011101d110000 DDDD101z11m0MMMM" [FD FM] }
    Vneg { FP "111011101d110001 DDDD101z01m0MMMM" [FD FM] }
    Vsqrt { FP "111011101d110001 DDDD101z11m0MMMM" [FD FM] }
    Vcmp {
        FP "111011101d110100 DDDD101z01m0MMMM" [FD FM]
        FP "111011101d110101 DDDD101z01000000" [FD FLOAT_ZERO]
    }
    Vcmpe {
        FP "111011101d110100 DDDD101z11m0MMMM" [FD FM]
        FP "111011101d110101 DDDD101z11000000" [FD FLOAT_ZERO]
    }
    Vmov {
        FP "111011101d110000 DDDD101z01m0MMMM" [FD FM]
        FP "111011101d11iiii DDDD101z0000iiii" [FD FLOAT_NUMBER]
        FP "111011100000MMMM tttt1010m0010000" [SM T]
        FP "111011100001MMMM tttt1010m0010000" [T SM]
        FP "111011000100aaaa tttt101100m1MMMM" [DM T A]
        FP "111011000101aaaa tttt101100m1MMMM" [T A DM]
        FP "111011000100aaaa tttt101000m1MMMM" [SM NEXT_SINGLE T A]
        FP "111011000101aaaa tttt101000m1MMMM" [T A SM NEXT_SINGLE]
    }
    Vcvt {
        FP "111011101d111000 DDDD101z11m0MMMM" (F32 S32) [FD SM]
        FP "111011101d111000 DDDD101z01m0MMMM" (F32 U32) [FD SM]
        FP "111011101d111101 DDDD101z11m0MMMM" (S32 F32) [SD FM]
        FP "111011101d111100 DDDD101z11m0MMMM" (U32 F32) [SD FM]
        DOUBLE "111011101d110111 DDDD101011m0MMMM" (F64 F32) [DD SM]
        DOUBLE "111011101d110111 DDDD101111m0MMMM" (F32 F64) [SD DM]
        FP "111011101d111010 DDDD101z01i0IIII" (F32 S16) [FD FD FRACTION_16]
        FP "111011101d111011 DDDD101z01i0IIII" (F32 U16) [FD FD FRACTION_16]
        FP "111011101d111010 DDDD101z11i0IIII" (F32 S32) [FD FD FRACTION_32]
        FP "111011101d111011 DDDD101z11i0IIII" (F32 U32) [FD FD FRACTION_32]
        FP "111011101d111110 DDDD101z01i0IIII" (S16 F32) [FD FD FRACTION_16]
        FP "111011101d111111 DDDD101z01i0IIII" (U16 F32) [FD FD FRACTION_16]
        FP "111011101d111110 DDDD101z11i0IIII" (S32 F32) [FD FD FRACTION_32]
        FP "111011101d111111 DDDD101z11i0IIII" (U32 F32) [FD FD FRACTION_32]
    }
    Vcvtr {
        FP "111011101d111101 DDDD101z01m0MMMM" (S32 F32) [SD FM]
        FP "111011101d111100 DDDD101z01m0MMMM" (U32 F32) [SD FM]
    }
    Vcvtb {
        FP "111011101d110010 DDDD101z01m0MMMM" (F32 F16) [FD SM]
        FP "111011101d110011 DDDD101z01m0MMMM" (F16 F32) [SD FM]
    }
    Vcvtt {
        FP "111011101d110010 DDDD101z11m0MMMM" (F32 F16) [FD SM]
        FP "111011101d110011 DDDD101z11m0MMMM" (F16 F32) [SD FM]
    }
    Vcvta {
        FPV5 "!111111101d111100 DDDD101z11m0MMMM" (S32 F32) [SD FM]
        FPV5 "!111111101d111100 DDDD101z01m0MMMM" (U32 F32) [SD FM]
    }
    Vcvtn {
        FPV5 "!111111101d111101 DDDD101z11m0MMMM" (S32 F32) [SD FM]
        FPV5 "!111111101d111101 DDDD101z01m0MMMM" (U32 F32) [SD FM]
    }
    Vcvtp {
        FPV5 "!111111101d111110 DDDD101z11m0MMMM" (S32 F32) [SD FM]
        FPV5 "!111111101d111110 DDDD101z01m0MMMM" (U32 F32) [SD FM]
    }
    Vcvtm {
        FPV5 "!111111101d111111 DDDD101z11m0MMMM" (S32 F32) [SD FM]
        FPV5 "!111111101d111111 DDDD101z01m0MMMM" (U32 F32) [SD FM]
    }
    Vrinta { FPV5 "!111111101d111000 DDDD101z01m0MMMM" [FD FM] }
    Vrintn { FPV5 "!111111101d111001 DDDD101z01m0MMMM" [FD FM] }
    Vrintp { FPV5 "!111111101d111010 DDDD101z01m0MMMM" [FD FM] }
    Vrintm { FPV5 "!111111101d111011 DDDD101z01m0MMMM" [FD FM] }
    Vrintr { FPV5 "111011101d110110 DDDD101z01m0MMMM" [FD FM] }
    Vrintz { FPV5 "111011101d110110 DDDD101z11m0MMMM" [FD FM] }
    Vrintx { FPV5 "111011101d110111 DDDD101z01m0MMMM" [FD FM] }
    Vseleq { FPV5 "!111111100d00NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vselvs { FPV5 "!111111100d01NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vselge { FPV5 "!111111100d10NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vselgt { FPV5 "!111111100d11NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vmaxnm { FPV5 "!111111101d00NNNN DDDD101zn0m0MMMM" [FD FN FM] }
    Vminnm { FPV5 "!111111101d00NNNN DDDD101zn1m0MMMM" [FD FN FM] }
    Vmrs {
        FP "111011101111iiii tttt101000010000" [T FLOAT_SPECIAL]
        FP "111011101111iiii tttt101000010000" [CONDITION_FLAGS FLOAT_SPECIAL]
    }
    Vmsr { FP "111011101110iiii tttt101000010000" [FLOAT_SPECIAL T] }
    Vldr {
        FP "11101101ud01nnnn DDDD101ziiiiiiii" [TRANSFERRED AT_WORDS]
        FP "11101101ud011111 DDDD101ziiiiiiii" [TRANSFERRED PC_WORDS]
        FP "11101101ud011111 DDDD101ziiiiiiii" [TRANSFERRED LOAD_WORDS]
    }
    Vstr { FP "11101101ud00nnnn DDDD101ziiiiiiii" [TRANSFERRED AT_WORDS] }
    Vpush { FP "111011010d101101 DDDD101ziiiiiiii" [RANGE] }
    Vpop { FP "111011001d111101 DDDD101ziiiiiiii" [RANGE] }
    Vldm {
        FP "111011001d01nnnn DDDD101ziiiiiiii" [N_SP RANGE]
        FP "111011001d11nnnn DDDD101ziiiiiiii" [N_BACK RANGE]
    }
    Vldmdb { FP "111011010d11nnnn DDDD101ziiiiiiii" [N_BACK RANGE] }
    Vstm {
        FP "111011001d00nnnn DDDD101ziiiiiiii" [N_SP RANGE]
        FP "111011001d10nnnn DDDD101ziiiiiiii" [N_BACK RANGE]
    }
    Vstmdb { FP "111011010d10nnnn DDDD101ziiiiiiii" [N_BACK RANGE] }

    // Coprocessors
    Cdp { T2 "11101110kkkknnnn ddddppppiii0mmmm" [COPROCESSOR K CD CN CM OPTIONAL] }
    Mcr { T2 "11101110kkk0nnnn ttttppppiii1mmmm" [COPROCESSOR K T CN CM OPTIONAL] }
    Mrc {
        T2 "11101110kkk1nnnn ttttppppiii1mmmm" [COPROCESSOR K T CN CM OPTIONAL]
        T2 "11101110kkk1nnnn ttttppppiii1mmmm" [COPROCESSOR K CONDITION_FLAGS CN CM OPTIONAL]
    }
    Mcrr { T2 "111011000100aaaa ttttppppkkkkmmmm" [COPROCESSOR K T A CM] }
    Mrrc { T2 "111011000101aaaa ttttppppkkkkmmmm" [COPROCESSOR K T A CM] }
    Stc { T2 "1110110uu0u0nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Stcl { T2 "1110110uu1u0nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Ldc { T2 "1110110uu0u1nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Ldcl { T2 "1110110uu1u1nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Cdp2 { T2 "11111110kkkknnnn ddddppppiii0mmmm" [COPROCESSOR K CD CN CM OPTIONAL] }
    Mcr2 { T2 "11111110kkk0nnnn ttttppppiii1mmmm" [COPROCESSOR K T CN CM OPTIONAL] }
    Mrc2 {
        T2 "11111110kkk1nnnn ttttppppiii1mmmm" [COPROCESSOR K T CN CM OPTIONAL]
        T2 "11111110kkk1nnnn ttttppppiii1mmmm" [COPROCESSOR K CONDITION_FLAGS CN CM OPTIONAL]
    }
    Mcrr2 { T2 "111111000100aaaa ttttppppkkkkmmmm" [COPROCESSOR K T A CM] }
    Mrrc2 { T2 "111111000101aaaa ttttppppkkkkmmmm" [COPROCESSOR K T A CM] }
    Stc2 { T2 "1111110uu0u0nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Stc2l { T2 "1111110uu1u0nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Ldc2 { T2 "1111110uu0u1nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
    Ldc2l { T2 "1111110uu1u1nnnn ddddppppiiiiiiii" [COPROCESSOR CD AT_WORDS] }
}
