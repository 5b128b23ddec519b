//! Every x86-64 encoding that EmbCC knows, in the notation of [`super::template`].
//!
//! Within a mnemonic the first row that fits wins, so shorter encodings come first. Where two rows give the same
//! bytes, the decoder takes the earlier.

use super::template::flag::*;
use super::template::pattern::*;
use super::template::sizes::*;
use super::template::{Template, ext, op};

macro_rules! instructions {
    ($($mnemonic:ident $($name:literal)+ => $templates:expr;)*) => {
        /// What an instruction does, by Intel's name for it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mnemonic { $(#[doc = concat!("AT&T:", $(" `", $name, "`"),+)] $mnemonic,)* }

        /// Each mnemonic with its AT&T names, the usual one first, and its encodings.
        pub(super) const TABLE: &[(Mnemonic, &[&str], &[Template])] =
            &[$((Mnemonic::$mnemonic, &[$($name),+], &$templates),)*];
    };
}

/// The shapes that several mnemonics share.
#[rustfmt::skip]
mod family {
    use super::*;

    pub const fn plain(opcode: u32) -> [Template; 1] { [op(N, opcode, &[])] }
    pub const fn prefix(opcode: u32) -> [Template; 1] { [op(N, opcode, &[]).with(PREFIX)] }
    pub const fn string(sizes: u8, opcode: u32) -> [Template; 1] { [op(sizes, opcode, &[]).with(STRING)] }
    pub const fn unary(opcode: u32, digit: u8) -> [Template; 1] { [ext(BWLQ, opcode, digit, &[RM])] }
    pub const fn load(opcode: u32) -> [Template; 1] { [op(WLQ, opcode, &[R, RM])] }
    pub const fn address(opcode: u32) -> [Template; 1] { [op(WLQ, opcode, &[R, M])] }
    pub const fn memory(opcode: u32, digit: u8) -> [Template; 1] { [ext(N, opcode, digit, &[M])] }
    pub const fn memory64(opcode: u32, digit: u8) -> [Template; 1] { [ext(N, opcode, digit, &[M]).with(REX_W)] }
    pub const fn table(digit: u8) -> [Template; 1] { [ext(Q, 0x0f01, digit, &[M]).with(NO_REX_W)] }
    pub const fn selector(opcode: u32, digit: u8) -> [Template; 1] { [ext(W, opcode, digit, &[RM]).with(NO_66)] }
    pub const fn short_jump(opcode: u32) -> [Template; 1] { [op(N, opcode, &[REL8])] }
    pub const fn stack(opcode: u32) -> [Template; 2] { [op(Q, opcode, &[]).with(NO_REX_W | DEFAULT), op(W, opcode, &[])] }
    pub const fn system_return(opcode: u32) -> [Template; 2] { [op(L, opcode, &[]).with(DEFAULT), op(Q, opcode, &[])] }
    pub const fn far(digit: u8) -> [Template; 2] {
        [ext(L, 0xff, digit, &[M]).with(INDIRECT | DEFAULT), ext(W | Q, 0xff, digit, &[M]).with(INDIRECT)]
    }
    pub const fn register(opcode: u32, digit: u8) -> [Template; 2] {
        [ext(N, opcode, digit, &[R32_IN_RM]), ext(N, opcode, digit, &[R64_IN_RM]).with(REX_W)]
    }
    pub const fn store_selector(opcode: u32, digit: u8) -> [Template; 2] {
        [ext(WLQ, opcode, digit, &[R_IN_RM]), ext(W, opcode, digit, &[M]).with(NO_66)]
    }
    pub const fn arithmetic(digit: u8) -> [Template; 5] {
        let base = digit as u32 * 8;
        [op(BWLQ, base, &[RM, R]), ext(WLQ, 0x83, digit, &[RM, SIMM8]), op(BWLQ, base + 2, &[R, RM]),
         op(BWLQ, base + 4, &[ACC, IMM]), ext(BWLQ, 0x80, digit, &[RM, IMM])]
    }
    pub const fn shift(digit: u8) -> [Template; 4] {
        [ext(BWLQ, 0xd0, digit, &[RM, ONE]), ext(BWLQ, 0xc0, digit, &[RM, IMM8]), ext(BWLQ, 0xd2, digit, &[RM, CL]),
         ext(BWLQ, 0xd0, digit, &[RM])]
    }
    pub const fn double_shift(opcode: u32) -> [Template; 3] {
        [op(WLQ, opcode, &[RM, R, IMM8]), op(WLQ, opcode + 1, &[RM, R, CL]), op(WLQ, opcode + 1, &[RM, R])]
    }
    pub const fn bit_test(opcode: u32, digit: u8) -> [Template; 2] {
        [op(WLQ, opcode, &[RM, R]), ext(WLQ, 0x0fba, digit, &[RM, IMM8])]
    }
    pub const fn vex_binary(opcode: u32) -> [Template; 1] { [op(LQ, opcode, &[R, R_IN_VEX, RM]).vex()] }
    pub const fn vex_counted(opcode: u32) -> [Template; 1] { [op(LQ, opcode, &[R, RM, R_IN_VEX]).vex()] }
    pub const fn lowest_bit(digit: u8) -> [Template; 1] { [ext(LQ, 0x0f38f3, digit, &[R_IN_VEX, RM]).vex()] }

    pub const fn waiting(template: [Template; 1]) -> [Template; 1] { [template[0].with(WAIT)] }
    pub const fn real(size: u8, opcode: u32, digit: u8) -> Template { ext(size, opcode, digit, &[M]).with(X87_FLOAT | NO_REX_W) }
    pub const fn integer(size: u8, opcode: u32, digit: u8) -> Template {
        ext(size, opcode, digit, &[M]).with(X87_INTEGER | NO_REX_W | NO_66)
    }
    pub const fn x87_integer(digit: u8) -> [Template; 2] { [integer(W, 0xde, digit), integer(L, 0xda, digit)] }
    /// The form without an operand works on `st(1)`.
    pub const fn on_st1(opcode: u32, digit: u8) -> Template { op(N, opcode << 8 | 0xc1 | (digit as u32) << 3, &[]) }
    /// With `st(i)` as the destination, subtraction and division trade digits with their reverses.
    const fn into_sti(digit: u8) -> (u8, u16) { if digit < 4 { (digit, 0) } else { (digit ^ 1, MISNAMED) } }
    pub const fn x87_arithmetic(digit: u8) -> [Template; 5] {
        let (other, flags) = into_sti(digit);
        [ext(N, 0xd8, digit, &[ST0, STI]), ext(N, 0xdc, other, &[STI, ST0]).with(flags), ext(N, 0xd8, digit, &[STI]),
         real(L, 0xd8, digit), real(Q, 0xdc, digit)]
    }
    pub const fn x87_popping(digit: u8) -> [Template; 3] {
        let (digit, flags) = into_sti(digit);
        [ext(N, 0xde, digit, &[STI, ST0]).with(flags), ext(N, 0xde, digit, &[STI]).with(flags), on_st1(0xde, digit).with(flags)]
    }
    pub const fn x87_compare(digit: u8) -> [Template; 4] {
        [ext(N, 0xd8, digit, &[STI]), on_st1(0xd8, digit), real(L, 0xd8, digit), real(Q, 0xdc, digit)]
    }
    pub const fn x87_register(opcode: u32, digit: u8) -> [Template; 2] { [ext(N, opcode, digit, &[STI]), on_st1(opcode, digit)] }
    pub const fn x87_to_flags(opcode: u32, digit: u8) -> [Template; 3] {
        [ext(N, opcode, digit, &[ST0, STI]), ext(N, opcode, digit, &[STI]), on_st1(opcode, digit)]
    }
    pub const fn x87_move(opcode: u32, digit: u8) -> [Template; 1] { [ext(N, opcode, digit, &[ST0, STI])] }
    pub const fn x87_status(flags: u16) -> [Template; 3] {
        [op(N, 0xdfe0, &[AX]).with(flags), op(N, 0xdfe0, &[]).with(flags), ext(N, 0xdd, 7, &[M]).with(flags)]
    }

    pub const fn sse(opcode: u32) -> [Template; 1] { [op(N, opcode, &[X, XM])] }
    pub const fn sse_imm(opcode: u32) -> [Template; 1] { [op(N, opcode, &[X, XM, IMM8])] }
    pub const fn sse_store(opcode: u32) -> [Template; 1] { [op(N, opcode, &[M, X])] }
    pub const fn sse_mask(opcode: u32) -> [Template; 1] { [op(N, opcode, &[R32_OR_64, X_IN_RM])] }
    pub const fn sse_move(load: u32, store: u32) -> [Template; 2] { [op(N, load, &[X, XM]), op(N, store, &[XM, X])] }
    pub const fn sse_half(load: u32) -> [Template; 2] { [op(N, load, &[X, M]), op(N, load + 1, &[M, X])] }
    pub const fn sse_blend(opcode: u32) -> [Template; 2] { [op(N, opcode, &[X, XM, XMM0]), op(N, opcode, &[X, XM])] }
    pub const fn sse_shift(opcode: u32, by_number: u32, digit: u8) -> [Template; 2] {
        [op(N, opcode, &[X, XM]), ext(N, by_number, digit, &[X_IN_RM, IMM8])]
    }
    pub const fn from_integer(opcode: u32) -> [Template; 2] { [op(L, opcode, &[X, RM]).with(DEFAULT), op(Q, opcode, &[X, RM])] }
    pub const fn to_integer(opcode: u32) -> [Template; 1] { [op(LQ, opcode, &[R, XM])] }
}

use family::*;

instructions! {
    // Moves.
    Movabs "movabs" => [op(Q, 0xb8, &[R_IN_OPCODE, IMM64]), op(BWLQ, 0xa0, &[ACC, MOFFS]), op(BWLQ, 0xa2, &[MOFFS, ACC])];
    Mov "mov" => [
        op(BWLQ, 0x88, &[RM, R]), op(BWLQ, 0x8a, &[R, RM]),
        op(B, 0xb0, &[R_IN_OPCODE, IMM]), op(W | L, 0xb8, &[R_IN_OPCODE, IMM]), ext(BWLQ, 0xc6, 0, &[RM, IMM]),
        op(Q, 0xb8, &[R_IN_OPCODE, IMM64]),
        op(W | L, 0x8c, &[R_IN_RM, SREG]), op(Q, 0x8c, &[R_IN_RM, SREG]).with(NO_REX_W), op(W, 0x8c, &[M, SREG]).with(NO_66),
        op(W, 0x8e, &[SREG, RM]).with(NO_66), op(LQ, 0x8e, &[SREG, R_IN_RM]).with(NO_REX_W),
        op(Q, 0x0f20, &[R_IN_RM, CR]).with(NO_REX_W), op(Q, 0x0f22, &[CR, R_IN_RM]).with(NO_REX_W),
        op(Q, 0x0f21, &[R_IN_RM, DR]).with(NO_REX_W), op(Q, 0x0f23, &[DR, R_IN_RM]).with(NO_REX_W),
    ];
    Movzx8 "movzb" "movzx" => [op(WLQ, 0x0fb6, &[R, RM8])];
    Movzx16 "movzw" "movzx" => [op(LQ, 0x0fb7, &[R, RM16])];
    Movsx8 "movsb" "movsx" => [op(WLQ, 0x0fbe, &[R, RM8])];
    Movsx16 "movsw" "movsx" => [op(LQ, 0x0fbf, &[R, RM16])];
    Movsx32 "movsl" "movsx" "movsxd" => [op(Q, 0x63, &[R, RM32])];
    Movbe "movbe" => [op(WLQ, 0x0f38f0, &[R, M]), op(WLQ, 0x0f38f1, &[M, R])];
    Movnti "movnti" => [op(LQ, 0x0fc3, &[M, R])];
    Lea "lea" => address(0x8d); Lss "lss" => address(0x0fb2); Lfs "lfs" => address(0x0fb4); Lgs "lgs" => address(0x0fb5);
    Cmovcc "cmov" => [op(WLQ, 0x0f40, &[R, RM]).with(CONDITIONAL)];
    Setcc "set" => [op(N, 0x0f90, &[RM8]).with(CONDITIONAL)];
    Push "push" => [
        op(W | Q, 0x50, &[R_IN_OPCODE]).with(NO_REX_W | DEFAULT), op(W | Q, 0x6a, &[SIMM8]).with(NO_REX_W | DEFAULT),
        op(W | Q, 0x68, &[IMM]).with(NO_REX_W | DEFAULT), ext(W | Q, 0xff, 6, &[RM]).with(NO_REX_W | DEFAULT),
        op(Q, 0x0fa0, &[FS]).with(NO_REX_W), op(Q, 0x0fa8, &[GS]).with(NO_REX_W),
    ];
    Pop "pop" => [
        op(W | Q, 0x58, &[R_IN_OPCODE]).with(NO_REX_W | DEFAULT), ext(W | Q, 0x8f, 0, &[RM]).with(NO_REX_W | DEFAULT),
        op(Q, 0x0fa1, &[FS]).with(NO_REX_W), op(Q, 0x0fa9, &[GS]).with(NO_REX_W),
    ];
    Pushf "pushf" => stack(0x9c); Popf "popf" => stack(0x9d); Leave "leave" => [op(N | Q, 0xc9, &[]).with(NO_REX_W)];
    Enter "enter" => [op(N, 0xc8, &[IMM16, IMM8])];
    Nop "nop" => [op(N, 0x90, &[]), ext(W | Q, 0x0f1f, 0, &[RM]), ext(L, 0x0f1f, 0, &[RM]).with(DEFAULT)];

    // Exchanges and atomics. The one-byte exchange of eax with itself would be a nop, and leave the high half.
    Xchg "xchg" => [
        op(Q, 0x90, &[ACC, ACC]).with(NO_REX_W), op(W | Q, 0x90, &[ACC, R_IN_OPCODE]), op(W | Q, 0x90, &[R_IN_OPCODE, ACC]),
        op(L, 0x90, &[ACC, NOT_EAX_IN_OPCODE]), op(L, 0x90, &[NOT_EAX_IN_OPCODE, ACC]),
        op(BWLQ, 0x86, &[RM, R]), op(BWLQ, 0x86, &[R, M]),
    ];
    Xadd "xadd" => [op(BWLQ, 0x0fc0, &[RM, R])];
    Cmpxchg "cmpxchg" => [op(BWLQ, 0x0fb0, &[RM, R])];
    Cmpxchg8b "cmpxchg8b" => memory(0x0fc7, 1);
    Cmpxchg16b "cmpxchg16b" => memory64(0x0fc7, 1);
    Lfence "lfence" => plain(0x0faee8); Mfence "mfence" => plain(0x0faef0); Sfence "sfence" => plain(0x0faef8);
    Pause "pause" => plain(0xf390);

    // Arithmetic.
    Add "add" => arithmetic(0); Or "or" => arithmetic(1); Adc "adc" => arithmetic(2); Sbb "sbb" => arithmetic(3);
    And "and" => arithmetic(4); Sub "sub" => arithmetic(5); Xor "xor" => arithmetic(6); Cmp "cmp" => arithmetic(7);
    Inc "inc" => unary(0xfe, 0); Dec "dec" => unary(0xfe, 1); Not "not" => unary(0xf6, 2); Neg "neg" => unary(0xf6, 3);
    Mul "mul" => unary(0xf6, 4); Div "div" => unary(0xf6, 6); Idiv "idiv" => unary(0xf6, 7);
    Test "test" => [op(BWLQ, 0x84, &[RM, R]), op(BWLQ, 0xa8, &[ACC, IMM]), ext(BWLQ, 0xf6, 0, &[RM, IMM]), op(BWLQ, 0x84, &[R, M])];
    Imul "imul" => [
        op(WLQ, 0x0faf, &[R, RM]), op(WLQ, 0x6b, &[R, RM, SIMM8]), op(WLQ, 0x69, &[R, RM, IMM]),
        op(WLQ, 0x6b, &[R_TWICE, SIMM8]), op(WLQ, 0x69, &[R_TWICE, IMM]), ext(BWLQ, 0xf6, 5, &[RM]),
    ];
    Adcx "adcx" => [op(LQ, 0x660f38f6, &[R, RM])];
    Adox "adox" => [op(LQ, 0xf30f38f6, &[R, RM])];
    Cbw "cbtw" "cbw" => plain(0x6698); Cwde "cwtl" "cwde" => plain(0x98); Cwd "cwtd" "cwd" => plain(0x6699);
    Cdq "cltd" "cdq" => plain(0x99);
    Cdqe "cltq" "cdqe" => [op(N, 0x98, &[]).with(REX_W)];
    Cqo "cqto" "cqo" => [op(N, 0x99, &[]).with(REX_W)];
    Clc "clc" => plain(0xf8); Stc "stc" => plain(0xf9); Cmc "cmc" => plain(0xf5); Cld "cld" => plain(0xfc);
    Std "std" => plain(0xfd); Sahf "sahf" => plain(0x9e); Lahf "lahf" => plain(0x9f); Xlat "xlatb" "xlat" => plain(0xd7);

    // Bits.
    Rol "rol" => shift(0); Ror "ror" => shift(1); Rcl "rcl" => shift(2); Rcr "rcr" => shift(3);
    Shl "shl" "sal" => shift(4); Shr "shr" => shift(5); Sar "sar" => shift(7);
    Shld "shld" => double_shift(0x0fa4); Shrd "shrd" => double_shift(0x0fac);
    Bt "bt" => bit_test(0x0fa3, 4); Bts "bts" => bit_test(0x0fab, 5); Btr "btr" => bit_test(0x0fb3, 6);
    Btc "btc" => bit_test(0x0fbb, 7);
    Bsf "bsf" => load(0x0fbc); Bsr "bsr" => load(0x0fbd); Popcnt "popcnt" => load(0xf30fb8);
    Tzcnt "tzcnt" => load(0xf30fbc); Lzcnt "lzcnt" => load(0xf30fbd);
    Bswap "bswap" => [op(LQ, 0x0fc8, &[R_IN_OPCODE])];
    Crc32 "crc32" => [op(BWL, 0xf20f38f0, &[R32, RM]), op(B | Q, 0xf20f38f0, &[R64, RM]).with(REX_W)];

    // BMI1 and BMI2.
    Andn "andn" => vex_binary(0x0f38f2); Mulx "mulx" => vex_binary(0xf20f38f6);
    Pdep "pdep" => vex_binary(0xf20f38f5); Pext "pext" => vex_binary(0xf30f38f5);
    Bextr "bextr" => vex_counted(0x0f38f7); Bzhi "bzhi" => vex_counted(0x0f38f5); Sarx "sarx" => vex_counted(0xf30f38f7);
    Shlx "shlx" => vex_counted(0x660f38f7); Shrx "shrx" => vex_counted(0xf20f38f7);
    Blsr "blsr" => lowest_bit(1); Blsmsk "blsmsk" => lowest_bit(2); Blsi "blsi" => lowest_bit(3);
    Rorx "rorx" => [op(LQ, 0xf20f3af0, &[R, RM, IMM8]).vex()];

    // Control.
    Jmp "jmp" => [
        op(N, 0xeb, &[REL8]).with(RELAXED), op(N, 0xe9, &[REL32]), ext(Q, 0xff, 4, &[RM]).with(NO_REX_W | INDIRECT),
    ];
    Jcc "j" => [op(N, 0x70, &[REL8]).with(CONDITIONAL | RELAXED), op(N, 0x0f80, &[REL32]).with(CONDITIONAL)];
    Call "call" => [op(N | Q, 0xe8, &[REL32]).with(NO_REX_W), ext(Q, 0xff, 2, &[RM]).with(NO_REX_W | INDIRECT)];
    Ret "ret" => [op(N | Q, 0xc3, &[]).with(NO_REX_W), op(N | Q, 0xc2, &[IMM16]).with(NO_REX_W)];
    Loopne "loopne" "loopnz" => short_jump(0xe0); Loope "loope" "loopz" => short_jump(0xe1);
    Loop "loop" => short_jump(0xe2); Jrcxz "jrcxz" => short_jump(0xe3); Jecxz "jecxz" => short_jump(0x67e3);
    CallFar "lcall" => far(3); JmpFar "ljmp" => far(5);
    Retf "lret" "retf" => [
        op(L, 0xcb, &[]).with(DEFAULT), op(W | Q, 0xcb, &[]), op(L, 0xca, &[IMM16]).with(DEFAULT), op(W | Q, 0xca, &[IMM16]),
    ];
    Ud1 "ud1" => load(0x0fb9);
    Ud2 "ud2" "ud2a" => plain(0x0f0b); Endbr64 "endbr64" => plain(0xf30f1efa); Endbr32 "endbr32" => plain(0xf30f1efb);

    // Strings and prefixes.
    Movs "movs" => string(BWLQ, 0xa4); Cmps "cmps" => string(BWLQ, 0xa6); Stos "stos" => string(BWLQ, 0xaa);
    Lods "lods" => string(BWLQ, 0xac); Scas "scas" => string(BWLQ, 0xae); Ins "ins" => string(BWL, 0x6c);
    Outs "outs" => string(BWL, 0x6e);
    Lock "lock" => prefix(0xf0); Rep "rep" "repe" "repz" => prefix(0xf3); Repne "repne" "repnz" => prefix(0xf2);
    Data16 "data16" => prefix(0x66); Addr32 "addr32" => prefix(0x67); Rex64 "rex64" => plain(0x48);
    Cs "cs" => prefix(0x2e); Ds "ds" "notrack" => prefix(0x3e); Es "es" => prefix(0x26); Ss "ss" => prefix(0x36);
    Fs "fs" => prefix(0x64); Gs "gs" => prefix(0x65);

    // System.
    In "in" => [op(BWL, 0xe4, &[ACC, IMM8]), op(BWL, 0xec, &[ACC, DX]), op(BWL, 0xe4, &[IMM8]), op(BWL, 0xec, &[DX])];
    Out "out" => [op(BWL, 0xe6, &[IMM8, ACC]), op(BWL, 0xee, &[DX, ACC]), op(BWL, 0xe6, &[IMM8]), op(BWL, 0xee, &[DX])];
    Int3 "int3" => plain(0xcc);
    Int "int" => [op(N, 0xcc, &[THREE]), op(N, 0xcd, &[IMM8])];
    Iret "iret" => system_return(0xcf); Sysret "sysret" => system_return(0x0f07);
    Sysexit "sysexit" => system_return(0x0f35);
    Syscall "syscall" => plain(0x0f05); Sysenter "sysenter" => plain(0x0f34); Hlt "hlt" => plain(0xf4);
    Cli "cli" => plain(0xfa); Sti "sti" => plain(0xfb); Clts "clts" => plain(0x0f06); Invd "invd" => plain(0x0f08);
    Wbinvd "wbinvd" => plain(0x0f09); Wrmsr "wrmsr" => plain(0x0f30); Rdtsc "rdtsc" => plain(0x0f31);
    Rdmsr "rdmsr" => plain(0x0f32); Rdpmc "rdpmc" => plain(0x0f33); Cpuid "cpuid" => plain(0x0fa2);
    Rsm "rsm" => plain(0x0faa); Emms "emms" => plain(0x0f77); Wbnoinvd "wbnoinvd" => plain(0xf30f09);
    Monitor "monitor" => plain(0x0f01c8); Mwait "mwait" => plain(0x0f01c9); Clac "clac" => plain(0x0f01ca);
    Stac "stac" => plain(0x0f01cb); Xgetbv "xgetbv" => plain(0x0f01d0); Xsetbv "xsetbv" => plain(0x0f01d1);
    Serialize "serialize" => plain(0x0f01e8); Rdpkru "rdpkru" => plain(0x0f01ee);
    Wrpkru "wrpkru" => plain(0x0f01ef); Swapgs "swapgs" => plain(0x0f01f8); Rdtscp "rdtscp" => plain(0x0f01f9);
    Sgdt "sgdt" => table(0); Sidt "sidt" => table(1); Lgdt "lgdt" => table(2); Lidt "lidt" => table(3);
    Lldt "lldt" => selector(0x0f00, 2); Ltr "ltr" => selector(0x0f00, 3); Verr "verr" => [ext(N, 0x0f00, 4, &[RM16])];
    Verw "verw" => [ext(N, 0x0f00, 5, &[RM16])]; Lmsw "lmsw" => selector(0x0f01, 6);
    Sldt "sldt" => store_selector(0x0f00, 0); Str "str" => store_selector(0x0f00, 1);
    Smsw "smsw" => store_selector(0x0f01, 4);
    Lar "lar" => [op(W | L, 0x0f02, &[R, RM])];
    Lsl "lsl" => [op(W | L, 0x0f03, &[R, RM])];
    Invpcid "invpcid" => [op(N, 0x660f3882, &[R64, M])];
    Rdpid "rdpid" => [ext(N, 0xf30fc7, 7, &[R64_IN_RM])];
    Rdfsbase "rdfsbase" => register(0xf30fae, 0); Rdgsbase "rdgsbase" => register(0xf30fae, 1);
    Wrfsbase "wrfsbase" => register(0xf30fae, 2); Wrgsbase "wrgsbase" => register(0xf30fae, 3);
    Rdrand "rdrand" => [ext(N, 0x660fc7, 6, &[R16_IN_RM]), register(0x0fc7, 6)[0], register(0x0fc7, 6)[1]];
    Rdseed "rdseed" => [ext(N, 0x660fc7, 7, &[R16_IN_RM]), register(0x0fc7, 7)[0], register(0x0fc7, 7)[1]];
    Invlpg "invlpg" => memory(0x0f01, 7); Fxsave "fxsave" => memory(0x0fae, 0); Fxrstor "fxrstor" => memory(0x0fae, 1);
    Ldmxcsr "ldmxcsr" => memory(0x0fae, 2); Stmxcsr "stmxcsr" => memory(0x0fae, 3); Xsave "xsave" => memory(0x0fae, 4);
    Xrstor "xrstor" => memory(0x0fae, 5); Xsaveopt "xsaveopt" => memory(0x0fae, 6);
    Clflush "clflush" => memory(0x0fae, 7); Clwb "clwb" => memory(0x660fae, 6);
    Clflushopt "clflushopt" => memory(0x660fae, 7); Xrstors "xrstors" => memory(0x0fc7, 3);
    Xsavec "xsavec" => memory(0x0fc7, 4); Xsaves "xsaves" => memory(0x0fc7, 5);
    Prefetchnta "prefetchnta" => memory(0x0f18, 0); Prefetcht0 "prefetcht0" => memory(0x0f18, 1);
    Prefetcht1 "prefetcht1" => memory(0x0f18, 2); Prefetcht2 "prefetcht2" => memory(0x0f18, 3);
    Prefetch "prefetch" => memory(0x0f0d, 0); Prefetchw "prefetchw" => memory(0x0f0d, 1);
    Fxsave64 "fxsave64" "fxsaveq" => memory64(0x0fae, 0); Fxrstor64 "fxrstor64" "fxrstorq" => memory64(0x0fae, 1);
    Xsave64 "xsave64" => memory64(0x0fae, 4); Xrstor64 "xrstor64" => memory64(0x0fae, 5);
    Xsaveopt64 "xsaveopt64" => memory64(0x0fae, 6); Xrstors64 "xrstors64" => memory64(0x0fc7, 3);
    Xsavec64 "xsavec64" => memory64(0x0fc7, 4); Xsaves64 "xsaves64" => memory64(0x0fc7, 5);

    // Virtual machines.
    Vmcall "vmcall" => plain(0x0f01c1); Vmlaunch "vmlaunch" => plain(0x0f01c2); Vmresume "vmresume" => plain(0x0f01c3);
    Vmxoff "vmxoff" => plain(0x0f01c4); Vmfunc "vmfunc" => plain(0x0f01d4); Vmxon "vmxon" => memory(0xf30fc7, 6);
    Vmclear "vmclear" => memory(0x660fc7, 6); Vmptrld "vmptrld" => memory(0x0fc7, 6); Vmptrst "vmptrst" => memory(0x0fc7, 7);
    Vmread "vmread" => [op(Q, 0x0f78, &[RM, R]).with(NO_REX_W)];
    Vmwrite "vmwrite" => [op(Q, 0x0f79, &[R, RM]).with(NO_REX_W)];
    Invept "invept" => [op(N, 0x660f3880, &[R64, M])];
    Invvpid "invvpid" => [op(N, 0x660f3881, &[R64, M])];
    Vmrun "vmrun" => plain(0x0f01d8); Vmmcall "vmmcall" => plain(0x0f01d9); Vmload "vmload" => plain(0x0f01da);
    Vmsave "vmsave" => plain(0x0f01db); Stgi "stgi" => plain(0x0f01dc); Clgi "clgi" => plain(0x0f01dd);
    Invlpga "invlpga" => plain(0x0f01df);

    // x87.
    Fld "fld" => [ext(N, 0xd9, 0, &[STI]), real(L, 0xd9, 0), real(Q, 0xdd, 0), real(T, 0xdb, 5)];
    Fst "fst" => [ext(N, 0xdd, 2, &[STI]), real(L, 0xd9, 2), real(Q, 0xdd, 2)];
    Fstp "fstp" => [ext(N, 0xdd, 3, &[STI]), real(L, 0xd9, 3), real(Q, 0xdd, 3), real(T, 0xdb, 7)];
    Fild "fild" => [integer(W, 0xdf, 0), integer(L, 0xdb, 0), integer(Q, 0xdf, 5)];
    Fist "fist" => [integer(W, 0xdf, 2), integer(L, 0xdb, 2)];
    Fistp "fistp" => [integer(W, 0xdf, 3), integer(L, 0xdb, 3), integer(Q, 0xdf, 7)];
    Fisttp "fisttp" => [integer(W, 0xdf, 1), integer(L, 0xdb, 1), integer(Q, 0xdd, 1)];
    Fadd "fadd" => x87_arithmetic(0); Fmul "fmul" => x87_arithmetic(1); Fsub "fsub" => x87_arithmetic(4);
    Fsubr "fsubr" => x87_arithmetic(5); Fdiv "fdiv" => x87_arithmetic(6); Fdivr "fdivr" => x87_arithmetic(7);
    Faddp "faddp" => x87_popping(0); Fmulp "fmulp" => x87_popping(1); Fsubp "fsubp" => x87_popping(4);
    Fsubrp "fsubrp" => x87_popping(5); Fdivp "fdivp" => x87_popping(6); Fdivrp "fdivrp" => x87_popping(7);
    Fiadd "fiadd" => x87_integer(0); Fimul "fimul" => x87_integer(1); Ficom "ficom" => x87_integer(2);
    Ficomp "ficomp" => x87_integer(3); Fisub "fisub" => x87_integer(4); Fisubr "fisubr" => x87_integer(5);
    Fidiv "fidiv" => x87_integer(6); Fidivr "fidivr" => x87_integer(7);
    Fcom "fcom" => x87_compare(2); Fcomp "fcomp" => x87_compare(3);
    Fxch "fxch" => x87_register(0xd9, 1); Fucom "fucom" => x87_register(0xdd, 4);
    Fucomp "fucomp" => x87_register(0xdd, 5);
    Fucomi "fucomi" => x87_to_flags(0xdb, 5); Fcomi "fcomi" => x87_to_flags(0xdb, 6);
    Fucomip "fucomip" "fucompi" => x87_to_flags(0xdf, 5); Fcomip "fcomip" "fcompi" => x87_to_flags(0xdf, 6);
    Fcmovb "fcmovb" "fcmovnae" => x87_move(0xda, 0); Fcmove "fcmove" => x87_move(0xda, 1);
    Fcmovbe "fcmovbe" "fcmovna" => x87_move(0xda, 2); Fcmovu "fcmovu" => x87_move(0xda, 3);
    Fcmovnb "fcmovnb" "fcmovae" => x87_move(0xdb, 0); Fcmovne "fcmovne" => x87_move(0xdb, 1);
    Fcmovnbe "fcmovnbe" "fcmova" => x87_move(0xdb, 2); Fcmovnu "fcmovnu" => x87_move(0xdb, 3);
    Ffree "ffree" => [ext(N, 0xdd, 0, &[STI])];
    Ffreep "ffreep" => [ext(N, 0xdf, 0, &[STI])];
    Fnop "fnop" => plain(0xd9d0); Fchs "fchs" => plain(0xd9e0); Fabs "fabs" => plain(0xd9e1);
    Ftst "ftst" => plain(0xd9e4); Fxam "fxam" => plain(0xd9e5); Fld1 "fld1" => plain(0xd9e8);
    Fldl2t "fldl2t" => plain(0xd9e9); Fldl2e "fldl2e" => plain(0xd9ea); Fldpi "fldpi" => plain(0xd9eb);
    Fldlg2 "fldlg2" => plain(0xd9ec); Fldln2 "fldln2" => plain(0xd9ed); Fldz "fldz" => plain(0xd9ee);
    F2xm1 "f2xm1" => plain(0xd9f0); Fyl2x "fyl2x" => plain(0xd9f1); Fptan "fptan" => plain(0xd9f2);
    Fpatan "fpatan" => plain(0xd9f3); Fxtract "fxtract" => plain(0xd9f4); Fprem1 "fprem1" => plain(0xd9f5);
    Fdecstp "fdecstp" => plain(0xd9f6); Fincstp "fincstp" => plain(0xd9f7); Fprem "fprem" => plain(0xd9f8);
    Fyl2xp1 "fyl2xp1" => plain(0xd9f9); Fsqrt "fsqrt" => plain(0xd9fa); Fsincos "fsincos" => plain(0xd9fb);
    Frndint "frndint" => plain(0xd9fc); Fscale "fscale" => plain(0xd9fd); Fsin "fsin" => plain(0xd9fe);
    Fcos "fcos" => plain(0xd9ff); Fucompp "fucompp" => plain(0xdae9); Fcompp "fcompp" => plain(0xded9);
    Fnclex "fnclex" => plain(0xdbe2); Fninit "fninit" => plain(0xdbe3); Fwait "fwait" "wait" => plain(0x9b);
    Fbld "fbld" => memory(0xdf, 4); Fbstp "fbstp" => memory(0xdf, 6); Fldenv "fldenv" => memory(0xd9, 4);
    Fldcw "fldcw" => memory(0xd9, 5); Fnstenv "fnstenv" => memory(0xd9, 6); Fnstcw "fnstcw" => memory(0xd9, 7);
    Frstor "frstor" => memory(0xdd, 4); Fnsave "fnsave" => memory(0xdd, 6);
    Fnstsw "fnstsw" => x87_status(0);
    Fstsw "fstsw" => x87_status(WAIT);
    Fclex "fclex" => waiting(plain(0xdbe2));
    Finit "finit" => waiting(plain(0xdbe3));
    Fstenv "fstenv" => waiting(memory(0xd9, 6));
    Fstcw "fstcw" => waiting(memory(0xd9, 7));
    Fsave "fsave" => waiting(memory(0xdd, 6));

    // SSE moves.
    Movups "movups" => sse_move(0x0f10, 0x0f11); Movupd "movupd" => sse_move(0x660f10, 0x660f11);
    Movss "movss" => sse_move(0xf30f10, 0xf30f11); Movsd "movsd" => sse_move(0xf20f10, 0xf20f11);
    Movaps "movaps" => sse_move(0x0f28, 0x0f29); Movapd "movapd" => sse_move(0x660f28, 0x660f29);
    Movdqa "movdqa" => sse_move(0x660f6f, 0x660f7f); Movdqu "movdqu" => sse_move(0xf30f6f, 0xf30f7f);
    Movq "movq" => [
        op(N, 0xf30f7e, &[X, XM]), op(N, 0x660fd6, &[XM, X]),
        op(N, 0x660f6e, &[X, RM64]).with(REX_W), op(N, 0x660f7e, &[RM64, X]).with(REX_W),
    ];
    Movd "movd" => [
        op(N, 0x660f6e, &[X, RM32]), op(N, 0x660f7e, &[RM32, X]),
        op(N, 0x660f6e, &[X, R64_IN_RM]).with(REX_W), op(N, 0x660f7e, &[R64_IN_RM, X]).with(REX_W),
    ];
    Movlps "movlps" => sse_half(0x0f12); Movlpd "movlpd" => sse_half(0x660f12); Movhps "movhps" => sse_half(0x0f16);
    Movhpd "movhpd" => sse_half(0x660f16);
    Movhlps "movhlps" => [op(N, 0x0f12, &[X, X_IN_RM])];
    Movlhps "movlhps" => [op(N, 0x0f16, &[X, X_IN_RM])];
    Maskmovdqu "maskmovdqu" => [op(N, 0x660ff7, &[X, X_IN_RM])];
    Lddqu "lddqu" => [op(N, 0xf20ff0, &[X, M])];
    Movntdqa "movntdqa" => [op(N, 0x660f382a, &[X, M])];
    Movntps "movntps" => sse_store(0x0f2b); Movntpd "movntpd" => sse_store(0x660f2b);
    Movntdq "movntdq" => sse_store(0x660fe7);
    Movmskps "movmskps" => sse_mask(0x0f50); Movmskpd "movmskpd" => sse_mask(0x660f50);
    Pmovmskb "pmovmskb" => sse_mask(0x660fd7);
    Movddup "movddup" => sse(0xf20f12); Movsldup "movsldup" => sse(0xf30f12); Movshdup "movshdup" => sse(0xf30f16);
    Pextrw "pextrw" => [op(N, 0x660fc5, &[R32_OR_64, X_IN_RM, IMM8]), op(N, 0x660f3a15, &[RM32, X, IMM8])];
    Pextrb "pextrb" => [op(N, 0x660f3a14, &[RM32_OR_64, X, IMM8])];
    Pextrd "pextrd" => [op(N, 0x660f3a16, &[RM32, X, IMM8])];
    Pextrq "pextrq" => [op(N, 0x660f3a16, &[RM64, X, IMM8]).with(REX_W)];
    Extractps "extractps" => [op(N, 0x660f3a17, &[RM32_OR_64, X, IMM8])];
    Pinsrb "pinsrb" => [op(N, 0x660f3a20, &[X, RM32_OR_64, IMM8])];
    Pinsrw "pinsrw" => [op(N, 0x660fc4, &[X, RM32_OR_64, IMM8])];
    Pinsrd "pinsrd" => [op(N, 0x660f3a22, &[X, RM32, IMM8])];
    Pinsrq "pinsrq" => [op(N, 0x660f3a22, &[X, RM64, IMM8]).with(REX_W)];

    // SSE floating point.
    Sqrtps "sqrtps" => sse(0x0f51); Sqrtpd "sqrtpd" => sse(0x660f51); Sqrtss "sqrtss" => sse(0xf30f51);
    Sqrtsd "sqrtsd" => sse(0xf20f51); Addps "addps" => sse(0x0f58); Addpd "addpd" => sse(0x660f58);
    Addss "addss" => sse(0xf30f58); Addsd "addsd" => sse(0xf20f58); Mulps "mulps" => sse(0x0f59);
    Mulpd "mulpd" => sse(0x660f59); Mulss "mulss" => sse(0xf30f59); Mulsd "mulsd" => sse(0xf20f59);
    Subps "subps" => sse(0x0f5c); Subpd "subpd" => sse(0x660f5c); Subss "subss" => sse(0xf30f5c);
    Subsd "subsd" => sse(0xf20f5c); Minps "minps" => sse(0x0f5d); Minpd "minpd" => sse(0x660f5d);
    Minss "minss" => sse(0xf30f5d); Minsd "minsd" => sse(0xf20f5d); Divps "divps" => sse(0x0f5e);
    Divpd "divpd" => sse(0x660f5e); Divss "divss" => sse(0xf30f5e); Divsd "divsd" => sse(0xf20f5e);
    Maxps "maxps" => sse(0x0f5f); Maxpd "maxpd" => sse(0x660f5f); Maxss "maxss" => sse(0xf30f5f);
    Maxsd "maxsd" => sse(0xf20f5f);
    Andps "andps" => sse(0x0f54); Andpd "andpd" => sse(0x660f54); Andnps "andnps" => sse(0x0f55);
    Andnpd "andnpd" => sse(0x660f55); Orps "orps" => sse(0x0f56); Orpd "orpd" => sse(0x660f56);
    Xorps "xorps" => sse(0x0f57); Xorpd "xorpd" => sse(0x660f57); Unpcklps "unpcklps" => sse(0x0f14);
    Unpcklpd "unpcklpd" => sse(0x660f14); Unpckhps "unpckhps" => sse(0x0f15); Unpckhpd "unpckhpd" => sse(0x660f15);
    Rsqrtps "rsqrtps" => sse(0x0f52); Rsqrtss "rsqrtss" => sse(0xf30f52); Rcpps "rcpps" => sse(0x0f53);
    Rcpss "rcpss" => sse(0xf30f53); Ucomiss "ucomiss" => sse(0x0f2e); Ucomisd "ucomisd" => sse(0x660f2e);
    Comiss "comiss" => sse(0x0f2f); Comisd "comisd" => sse(0x660f2f); Addsubps "addsubps" => sse(0xf20fd0);
    Addsubpd "addsubpd" => sse(0x660fd0); Haddps "haddps" => sse(0xf20f7c); Haddpd "haddpd" => sse(0x660f7c);
    Hsubps "hsubps" => sse(0xf20f7d); Hsubpd "hsubpd" => sse(0x660f7d); Cvtps2pd "cvtps2pd" => sse(0x0f5a);
    Cvtpd2ps "cvtpd2ps" => sse(0x660f5a); Cvtss2sd "cvtss2sd" => sse(0xf30f5a); Cvtsd2ss "cvtsd2ss" => sse(0xf20f5a);
    Cvtdq2ps "cvtdq2ps" => sse(0x0f5b); Cvtps2dq "cvtps2dq" => sse(0x660f5b); Cvttps2dq "cvttps2dq" => sse(0xf30f5b);
    Cvttpd2dq "cvttpd2dq" => sse(0x660fe6); Cvtdq2pd "cvtdq2pd" => sse(0xf30fe6); Cvtpd2dq "cvtpd2dq" => sse(0xf20fe6);
    Cvtsi2ss "cvtsi2ss" => from_integer(0xf30f2a); Cvtsi2sd "cvtsi2sd" => from_integer(0xf20f2a);
    Cvttss2si "cvttss2si" => to_integer(0xf30f2c); Cvttsd2si "cvttsd2si" => to_integer(0xf20f2c);
    Cvtss2si "cvtss2si" => to_integer(0xf30f2d); Cvtsd2si "cvtsd2si" => to_integer(0xf20f2d);
    Cmpps "cmpps" => sse_imm(0x0fc2); Cmppd "cmppd" => sse_imm(0x660fc2); Cmpss "cmpss" => sse_imm(0xf30fc2);
    Cmpsd "cmpsd" => sse_imm(0xf20fc2); Shufps "shufps" => sse_imm(0x0fc6); Shufpd "shufpd" => sse_imm(0x660fc6);
    Roundps "roundps" => sse_imm(0x660f3a08); Roundpd "roundpd" => sse_imm(0x660f3a09);
    Roundss "roundss" => sse_imm(0x660f3a0a); Roundsd "roundsd" => sse_imm(0x660f3a0b);
    Blendps "blendps" => sse_imm(0x660f3a0c); Blendpd "blendpd" => sse_imm(0x660f3a0d);
    Insertps "insertps" => sse_imm(0x660f3a21); Dpps "dpps" => sse_imm(0x660f3a40); Dppd "dppd" => sse_imm(0x660f3a41);
    Pblendvb "pblendvb" => sse_blend(0x660f3810); Blendvps "blendvps" => sse_blend(0x660f3814);
    Blendvpd "blendvpd" => sse_blend(0x660f3815);

    // SSE integers.
    Punpcklbw "punpcklbw" => sse(0x660f60); Punpcklwd "punpcklwd" => sse(0x660f61);
    Punpckldq "punpckldq" => sse(0x660f62); Packsswb "packsswb" => sse(0x660f63); Pcmpgtb "pcmpgtb" => sse(0x660f64);
    Pcmpgtw "pcmpgtw" => sse(0x660f65); Pcmpgtd "pcmpgtd" => sse(0x660f66); Packuswb "packuswb" => sse(0x660f67);
    Punpckhbw "punpckhbw" => sse(0x660f68); Punpckhwd "punpckhwd" => sse(0x660f69);
    Punpckhdq "punpckhdq" => sse(0x660f6a); Packssdw "packssdw" => sse(0x660f6b);
    Punpcklqdq "punpcklqdq" => sse(0x660f6c); Punpckhqdq "punpckhqdq" => sse(0x660f6d);
    Pcmpeqb "pcmpeqb" => sse(0x660f74); Pcmpeqw "pcmpeqw" => sse(0x660f75); Pcmpeqd "pcmpeqd" => sse(0x660f76);
    Paddq "paddq" => sse(0x660fd4); Pmullw "pmullw" => sse(0x660fd5); Psubusb "psubusb" => sse(0x660fd8);
    Psubusw "psubusw" => sse(0x660fd9); Pminub "pminub" => sse(0x660fda); Pand "pand" => sse(0x660fdb);
    Paddusb "paddusb" => sse(0x660fdc); Paddusw "paddusw" => sse(0x660fdd); Pmaxub "pmaxub" => sse(0x660fde);
    Pandn "pandn" => sse(0x660fdf); Pavgb "pavgb" => sse(0x660fe0); Pavgw "pavgw" => sse(0x660fe3);
    Pmulhuw "pmulhuw" => sse(0x660fe4); Pmulhw "pmulhw" => sse(0x660fe5); Psubsb "psubsb" => sse(0x660fe8);
    Psubsw "psubsw" => sse(0x660fe9); Pminsw "pminsw" => sse(0x660fea); Por "por" => sse(0x660feb);
    Paddsb "paddsb" => sse(0x660fec); Paddsw "paddsw" => sse(0x660fed); Pmaxsw "pmaxsw" => sse(0x660fee);
    Pxor "pxor" => sse(0x660fef); Pmuludq "pmuludq" => sse(0x660ff4); Pmaddwd "pmaddwd" => sse(0x660ff5);
    Psadbw "psadbw" => sse(0x660ff6); Psubb "psubb" => sse(0x660ff8); Psubw "psubw" => sse(0x660ff9);
    Psubd "psubd" => sse(0x660ffa); Psubq "psubq" => sse(0x660ffb); Paddb "paddb" => sse(0x660ffc);
    Paddw "paddw" => sse(0x660ffd); Paddd "paddd" => sse(0x660ffe); Pshufb "pshufb" => sse(0x660f3800);
    Phaddw "phaddw" => sse(0x660f3801); Phaddd "phaddd" => sse(0x660f3802); Phaddsw "phaddsw" => sse(0x660f3803);
    Pmaddubsw "pmaddubsw" => sse(0x660f3804); Phsubw "phsubw" => sse(0x660f3805); Phsubd "phsubd" => sse(0x660f3806);
    Phsubsw "phsubsw" => sse(0x660f3807); Psignb "psignb" => sse(0x660f3808); Psignw "psignw" => sse(0x660f3809);
    Psignd "psignd" => sse(0x660f380a); Pmulhrsw "pmulhrsw" => sse(0x660f380b); Ptest "ptest" => sse(0x660f3817);
    Pabsb "pabsb" => sse(0x660f381c); Pabsw "pabsw" => sse(0x660f381d); Pabsd "pabsd" => sse(0x660f381e);
    Pmovsxbw "pmovsxbw" => sse(0x660f3820); Pmovsxbd "pmovsxbd" => sse(0x660f3821);
    Pmovsxbq "pmovsxbq" => sse(0x660f3822); Pmovsxwd "pmovsxwd" => sse(0x660f3823);
    Pmovsxwq "pmovsxwq" => sse(0x660f3824); Pmovsxdq "pmovsxdq" => sse(0x660f3825); Pmuldq "pmuldq" => sse(0x660f3828);
    Pcmpeqq "pcmpeqq" => sse(0x660f3829); Packusdw "packusdw" => sse(0x660f382b); Pmovzxbw "pmovzxbw" => sse(0x660f3830);
    Pmovzxbd "pmovzxbd" => sse(0x660f3831); Pmovzxbq "pmovzxbq" => sse(0x660f3832);
    Pmovzxwd "pmovzxwd" => sse(0x660f3833); Pmovzxwq "pmovzxwq" => sse(0x660f3834);
    Pmovzxdq "pmovzxdq" => sse(0x660f3835); Pcmpgtq "pcmpgtq" => sse(0x660f3837); Pminsb "pminsb" => sse(0x660f3838);
    Pminsd "pminsd" => sse(0x660f3839); Pminuw "pminuw" => sse(0x660f383a); Pminud "pminud" => sse(0x660f383b);
    Pmaxsb "pmaxsb" => sse(0x660f383c); Pmaxsd "pmaxsd" => sse(0x660f383d); Pmaxuw "pmaxuw" => sse(0x660f383e);
    Pmaxud "pmaxud" => sse(0x660f383f); Pmulld "pmulld" => sse(0x660f3840); Phminposuw "phminposuw" => sse(0x660f3841);
    Aesimc "aesimc" => sse(0x660f38db); Aesenc "aesenc" => sse(0x660f38dc); Aesenclast "aesenclast" => sse(0x660f38dd);
    Aesdec "aesdec" => sse(0x660f38de); Aesdeclast "aesdeclast" => sse(0x660f38df);
    Pshufd "pshufd" => sse_imm(0x660f70); Pshufhw "pshufhw" => sse_imm(0xf30f70); Pshuflw "pshuflw" => sse_imm(0xf20f70);
    Pblendw "pblendw" => sse_imm(0x660f3a0e); Palignr "palignr" => sse_imm(0x660f3a0f);
    Mpsadbw "mpsadbw" => sse_imm(0x660f3a42); Pclmulqdq "pclmulqdq" => sse_imm(0x660f3a44);
    Pcmpestrm "pcmpestrm" => sse_imm(0x660f3a60); Pcmpestri "pcmpestri" => sse_imm(0x660f3a61);
    Pcmpistrm "pcmpistrm" => sse_imm(0x660f3a62); Pcmpistri "pcmpistri" => sse_imm(0x660f3a63);
    Aeskeygenassist "aeskeygenassist" => sse_imm(0x660f3adf);
    Psrlw "psrlw" => sse_shift(0x660fd1, 0x660f71, 2); Psrld "psrld" => sse_shift(0x660fd2, 0x660f72, 2);
    Psrlq "psrlq" => sse_shift(0x660fd3, 0x660f73, 2); Psraw "psraw" => sse_shift(0x660fe1, 0x660f71, 4);
    Psrad "psrad" => sse_shift(0x660fe2, 0x660f72, 4); Psllw "psllw" => sse_shift(0x660ff1, 0x660f71, 6);
    Pslld "pslld" => sse_shift(0x660ff2, 0x660f72, 6); Psllq "psllq" => sse_shift(0x660ff3, 0x660f73, 6);
    Psrldq "psrldq" => [ext(N, 0x660f73, 3, &[X_IN_RM, IMM8])];
    Pslldq "pslldq" => [ext(N, 0x660f73, 7, &[X_IN_RM, IMM8])];
}
