//! Every instruction, with its encodings from the shortest to the longest, and the other names that it goes by.

use embcc_targets::riscv::Features;

use super::form::{Form, forms};
use super::names::{RA, ZERO};

/// What a row may need: the flags of [`Features`], and the lack of RV64.
pub mod need {
    use super::Features;

    pub const I: u64 = 0;
    pub const M: u64 = Features::M.bits();
    pub const A: u64 = Features::A.bits();
    pub const F: u64 = Features::F.bits();
    pub const D: u64 = Features::D.bits();
    pub const C: u64 = Features::C.bits();
    pub const ZICSR: u64 = Features::ZICSR.bits();
    pub const ZIFENCEI: u64 = Features::ZIFENCEI.bits();
    pub const ZICOND: u64 = Features::ZICOND.bits();
    pub const ZBA: u64 = Features::ZBA.bits();
    pub const ZBB: u64 = Features::ZBB.bits();
    pub const ZBC: u64 = Features::ZBC.bits();
    pub const ZBKB: u64 = Features::ZBKB.bits();
    pub const ZBS: u64 = Features::ZBS.bits();
    pub const RV64: u64 = Features::RV64.bits();
    pub const RV32: u64 = 1 << 63;

    /// The needs that a processor meets.
    #[inline]
    pub fn met_by(features: u64) -> u64 {
        let implied = if features & Features::OLDER_BASE.bits() == 0 { 0 } else { ZICSR | ZIFENCEI };
        features | implied | if features & RV64 == 0 { RV32 } else { 0 }
    }
}

/// One encoding.
#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    pub mnemonic: Mnemonic,
    pub form: &'static Form,
    /// The bits that its operands leave.
    pub bits: u32,
    pub needs: u64,
}

macro_rules! table {
    ($($mnemonic:ident: $($name:literal $form:ident $bits:literal $($need:ident)+),+;)*) => {
        /// What an instruction does: the name of its uncompressed encoding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mnemonic { $($mnemonic),* }

        pub static ROWS: &[&[Row]] = &[$(&[$(Row {
            name: $name,
            mnemonic: Mnemonic::$mnemonic,
            form: &forms::$form,
            bits: $bits,
            needs: $(need::$need)|+,
        }),+]),*];
    };
}

impl Mnemonic {
    #[inline]
    pub(crate) fn rows(self) -> &'static [Row] {
        ROWS[self as usize]
    }
}

table! {
    Lui: "c.lui" C_HIGH 0x6001 C, "lui" HIGH 0x00000037 I;
    Auipc: "auipc" HIGH 0x00000017 I;
    Jal: "c.j" C_JUMP 0xa001 C, "c.jal" C_LINK 0x2001 C RV32, "jal" LINK 0x0000006f I;
    Jalr: "c.jr" C_JUMP_TO 0x8002 C, "c.jalr" C_LINK_TO 0x9002 C, "jalr" LOAD 0x00000067 I;
    Beq: "c.beqz" C_TEST 0xc001 C, "beq" COMPARE 0x00000063 I;
    Bne: "c.bnez" C_TEST 0xe001 C, "bne" COMPARE 0x00001063 I;
    Blt: "blt" COMPARE 0x00004063 I;
    Bge: "bge" COMPARE 0x00005063 I;
    Bltu: "bltu" COMPARE 0x00006063 I;
    Bgeu: "bgeu" COMPARE 0x00007063 I;
    Lb: "lb" LOAD 0x00000003 I;
    Lh: "lh" LOAD 0x00001003 I;
    Lbu: "lbu" LOAD 0x00004003 I;
    Lhu: "lhu" LOAD 0x00005003 I;
    Lwu: "lwu" LOAD 0x00006003 RV64;
    Lw: "c.lw" C_LOAD_4 0x4000 C, "c.lwsp" C_RELOAD_4 0x4002 C, "lw" LOAD 0x00002003 I;
    Ld: "c.ld" C_LOAD_8 0x6000 C RV64, "c.ldsp" C_RELOAD_8 0x6002 C RV64, "ld" LOAD 0x00003003 RV64;
    Sb: "sb" STORE 0x00000023 I;
    Sh: "sh" STORE 0x00001023 I;
    Sw: "c.sw" C_STORE_4 0xc000 C, "c.swsp" C_SPILL_4 0xc002 C, "sw" STORE 0x00002023 I;
    Sd: "c.sd" C_STORE_8 0xe000 C RV64, "c.sdsp" C_SPILL_8 0xe002 C RV64, "sd" STORE 0x00003023 RV64;
    Addi: "c.mv" C_COPY_FIRST 0x8002 C, "c.li" C_CONSTANT 0x4001 C, "c.addi" C_STEP 0x0001 C,
        "c.addi16sp" C_STACK_STEP 0x6101 C, "c.addi4spn" C_STACK_ADDRESS 0x0000 C, "c.nop" BARE 0x0001 C,
        "addi" IMMEDIATE 0x00000013 I;
    Slti: "slti" IMMEDIATE 0x00002013 I;
    Sltiu: "sltiu" IMMEDIATE 0x00003013 I;
    Xori: "xori" IMMEDIATE 0x00004013 I;
    Ori: "ori" IMMEDIATE 0x00006013 I;
    Andi: "c.andi" C_MASK 0x8801 C, "andi" IMMEDIATE 0x00007013 I;
    Slli: "c.slli" C_LEFT_32 0x0002 C RV32, "c.slli" C_LEFT_64 0x0002 C RV64,
        "slli" SHIFT_32 0x00001013 RV32, "slli" SHIFT_64 0x00001013 RV64;
    Srli: "c.srli" C_RIGHT_32 0x8001 C RV32, "c.srli" C_RIGHT_64 0x8001 C RV64,
        "srli" SHIFT_32 0x00005013 RV32, "srli" SHIFT_64 0x00005013 RV64;
    Srai: "c.srai" C_RIGHT_32 0x8401 C RV32, "c.srai" C_RIGHT_64 0x8401 C RV64,
        "srai" SHIFT_32 0x40005013 RV32, "srai" SHIFT_64 0x40005013 RV64;
    Add: "c.add" C_ADD 0x9002 C, "c.add" C_ADD_SWAPPED 0x9002 C, "c.mv" C_COPY_SECOND 0x8002 C,
        "c.mv" C_COPY_FIRST 0x8002 C, "add" MARKABLE 0x00000033 I;
    Sub: "c.sub" C_PAIR 0x8c01 C, "sub" REGISTERS 0x40000033 I;
    Xor: "c.xor" C_PAIR 0x8c21 C, "c.xor" C_SWAPPED 0x8c21 C, "xor" REGISTERS 0x00004033 I;
    Or: "c.or" C_PAIR 0x8c41 C, "c.or" C_SWAPPED 0x8c41 C, "or" REGISTERS 0x00006033 I;
    And: "c.and" C_PAIR 0x8c61 C, "c.and" C_SWAPPED 0x8c61 C, "and" REGISTERS 0x00007033 I;
    Sll: "sll" REGISTERS 0x00001033 I;
    Slt: "slt" REGISTERS 0x00002033 I;
    Sltu: "sltu" REGISTERS 0x00003033 I;
    Srl: "srl" REGISTERS 0x00005033 I;
    Sra: "sra" REGISTERS 0x40005033 I;
    Addiw: "c.addiw" C_STEP_WORD 0x2001 C RV64, "addiw" IMMEDIATE 0x0000001b RV64;
    Slliw: "slliw" SHIFT_32 0x0000101b RV64;
    Srliw: "srliw" SHIFT_32 0x0000501b RV64;
    Sraiw: "sraiw" SHIFT_32 0x4000501b RV64;
    Addw: "c.addw" C_PAIR 0x9c21 C RV64, "c.addw" C_SWAPPED 0x9c21 C RV64, "addw" REGISTERS 0x0000003b RV64;
    Subw: "c.subw" C_PAIR 0x9c01 C RV64, "subw" REGISTERS 0x4000003b RV64;
    Sllw: "sllw" REGISTERS 0x0000103b RV64;
    Srlw: "srlw" REGISTERS 0x0000503b RV64;
    Sraw: "sraw" REGISTERS 0x4000503b RV64;

    Fence: "fence" FENCE 0x0000000f I;
    FenceTso: "fence.tso" BARE 0x8330000f I;
    FenceI: "fence.i" BARE 0x0000100f ZIFENCEI;
    Ecall: "ecall" BARE 0x00000073 I;
    Ebreak: "c.ebreak" BARE 0x9002 C, "ebreak" BARE 0x00100073 I;
    Unimp: "c.unimp" BARE 0x0000 C, "unimp" BARE 0xc0001073 I;
    Sret: "sret" BARE 0x10200073 I;
    Mret: "mret" BARE 0x30200073 I;
    Dret: "dret" BARE 0x7b200073 I;
    Wfi: "wfi" BARE 0x10500073 I;
    SfenceVma: "sfence.vma" SOURCES 0x12000073 I;
    Csrrw: "csrrw" CONTROL 0x00001073 ZICSR;
    Csrrwi: "csrrwi" CONTROL_BITS 0x00005073 ZICSR;
    Csrrs: "csrrs" CONTROL 0x00002073 ZICSR;
    Csrrsi: "csrrsi" CONTROL_BITS 0x00006073 ZICSR;
    Csrrc: "csrrc" CONTROL 0x00003073 ZICSR;
    Csrrci: "csrrci" CONTROL_BITS 0x00007073 ZICSR;

    Mul: "mul" REGISTERS 0x02000033 M;
    Mulh: "mulh" REGISTERS 0x02001033 M;
    Mulhsu: "mulhsu" REGISTERS 0x02002033 M;
    Mulhu: "mulhu" REGISTERS 0x02003033 M;
    Div: "div" REGISTERS 0x02004033 M;
    Divu: "divu" REGISTERS 0x02005033 M;
    Rem: "rem" REGISTERS 0x02006033 M;
    Remu: "remu" REGISTERS 0x02007033 M;
    Mulw: "mulw" REGISTERS 0x0200003b M RV64;
    Divw: "divw" REGISTERS 0x0200403b M RV64;
    Divuw: "divuw" REGISTERS 0x0200503b M RV64;
    Remw: "remw" REGISTERS 0x0200603b M RV64;
    Remuw: "remuw" REGISTERS 0x0200703b M RV64;

    CzeroEqz: "czero.eqz" REGISTERS 0x0e005033 ZICOND;
    CzeroNez: "czero.nez" REGISTERS 0x0e007033 ZICOND;

    Sh1add: "sh1add" REGISTERS 0x20002033 ZBA;
    Sh2add: "sh2add" REGISTERS 0x20004033 ZBA;
    Sh3add: "sh3add" REGISTERS 0x20006033 ZBA;
    AddUw: "add.uw" REGISTERS 0x0800003b ZBA RV64;
    Sh1addUw: "sh1add.uw" REGISTERS 0x2000203b ZBA RV64;
    Sh2addUw: "sh2add.uw" REGISTERS 0x2000403b ZBA RV64;
    Sh3addUw: "sh3add.uw" REGISTERS 0x2000603b ZBA RV64;
    SlliUw: "slli.uw" SHIFT_64 0x0800101b ZBA RV64;
    Andn: "andn" REGISTERS 0x40007033 ZBB, "andn" REGISTERS 0x40007033 ZBKB;
    Orn: "orn" REGISTERS 0x40006033 ZBB, "orn" REGISTERS 0x40006033 ZBKB;
    Xnor: "xnor" REGISTERS 0x40004033 ZBB, "xnor" REGISTERS 0x40004033 ZBKB;
    Rol: "rol" REGISTERS 0x60001033 ZBB, "rol" REGISTERS 0x60001033 ZBKB;
    Ror: "ror" REGISTERS 0x60005033 ZBB, "ror" REGISTERS 0x60005033 ZBKB;
    Rori: "rori" SHIFT_32 0x60005013 ZBB RV32, "rori" SHIFT_64 0x60005013 ZBB RV64,
        "rori" SHIFT_32 0x60005013 ZBKB RV32, "rori" SHIFT_64 0x60005013 ZBKB RV64;
    Rolw: "rolw" REGISTERS 0x6000103b ZBB RV64, "rolw" REGISTERS 0x6000103b ZBKB RV64;
    Rorw: "rorw" REGISTERS 0x6000503b ZBB RV64, "rorw" REGISTERS 0x6000503b ZBKB RV64;
    Roriw: "roriw" SHIFT_32 0x6000501b ZBB RV64, "roriw" SHIFT_32 0x6000501b ZBKB RV64;
    Rev8: "rev8" UNARY 0x69805013 ZBB RV32, "rev8" UNARY 0x6b805013 ZBB RV64,
        "rev8" UNARY 0x69805013 ZBKB RV32, "rev8" UNARY 0x6b805013 ZBKB RV64;
    Clz: "clz" UNARY 0x60001013 ZBB;
    Ctz: "ctz" UNARY 0x60101013 ZBB;
    Cpop: "cpop" UNARY 0x60201013 ZBB;
    SextB: "sext.b" UNARY 0x60401013 ZBB;
    SextH: "sext.h" UNARY 0x60501013 ZBB;
    OrcB: "orc.b" UNARY 0x28705013 ZBB;
    Clzw: "clzw" UNARY 0x6000101b ZBB RV64;
    Ctzw: "ctzw" UNARY 0x6010101b ZBB RV64;
    Cpopw: "cpopw" UNARY 0x6020101b ZBB RV64;
    ZextH: "zext.h" UNARY 0x08004033 ZBB RV32, "zext.h" UNARY 0x0800403b ZBB RV64;
    Min: "min" REGISTERS 0x0a004033 ZBB;
    Minu: "minu" REGISTERS 0x0a005033 ZBB;
    Max: "max" REGISTERS 0x0a006033 ZBB;
    Maxu: "maxu" REGISTERS 0x0a007033 ZBB;
    Clmul: "clmul" REGISTERS 0x0a001033 ZBC;
    Clmulr: "clmulr" REGISTERS 0x0a002033 ZBC;
    Clmulh: "clmulh" REGISTERS 0x0a003033 ZBC;
    Pack: "pack" REGISTERS 0x08004033 ZBKB;
    Packh: "packh" REGISTERS 0x08007033 ZBKB;
    Packw: "packw" REGISTERS 0x0800403b ZBKB RV64;
    Brev8: "brev8" UNARY 0x68705013 ZBKB;
    Zip: "zip" UNARY 0x08f01013 ZBKB RV32;
    Unzip: "unzip" UNARY 0x08f05013 ZBKB RV32;
    Bclr: "bclr" REGISTERS 0x48001033 ZBS;
    Bclri: "bclri" SHIFT_32 0x48001013 ZBS RV32, "bclri" SHIFT_64 0x48001013 ZBS RV64;
    Bext: "bext" REGISTERS 0x48005033 ZBS;
    Bexti: "bexti" SHIFT_32 0x48005013 ZBS RV32, "bexti" SHIFT_64 0x48005013 ZBS RV64;
    Binv: "binv" REGISTERS 0x68001033 ZBS;
    Binvi: "binvi" SHIFT_32 0x68001013 ZBS RV32, "binvi" SHIFT_64 0x68001013 ZBS RV64;
    Bset: "bset" REGISTERS 0x28001033 ZBS;
    Bseti: "bseti" SHIFT_32 0x28001013 ZBS RV32, "bseti" SHIFT_64 0x28001013 ZBS RV64;

    LrW: "lr.w" RESERVE 0x1000202f A;
    ScW: "sc.w" ATOMIC 0x1800202f A;
    AmoswapW: "amoswap.w" ATOMIC 0x0800202f A;
    AmoaddW: "amoadd.w" ATOMIC 0x0000202f A;
    AmoxorW: "amoxor.w" ATOMIC 0x2000202f A;
    AmoandW: "amoand.w" ATOMIC 0x6000202f A;
    AmoorW: "amoor.w" ATOMIC 0x4000202f A;
    AmominW: "amomin.w" ATOMIC 0x8000202f A;
    AmomaxW: "amomax.w" ATOMIC 0xa000202f A;
    AmominuW: "amominu.w" ATOMIC 0xc000202f A;
    AmomaxuW: "amomaxu.w" ATOMIC 0xe000202f A;
    LrD: "lr.d" RESERVE 0x1000302f A RV64;
    ScD: "sc.d" ATOMIC 0x1800302f A RV64;
    AmoswapD: "amoswap.d" ATOMIC 0x0800302f A RV64;
    AmoaddD: "amoadd.d" ATOMIC 0x0000302f A RV64;
    AmoxorD: "amoxor.d" ATOMIC 0x2000302f A RV64;
    AmoandD: "amoand.d" ATOMIC 0x6000302f A RV64;
    AmoorD: "amoor.d" ATOMIC 0x4000302f A RV64;
    AmominD: "amomin.d" ATOMIC 0x8000302f A RV64;
    AmomaxD: "amomax.d" ATOMIC 0xa000302f A RV64;
    AmominuD: "amominu.d" ATOMIC 0xc000302f A RV64;
    AmomaxuD: "amomaxu.d" ATOMIC 0xe000302f A RV64;

    Flw: "c.flw" CF_LOAD_4 0x6000 C F RV32, "c.flwsp" CF_RELOAD_4 0x6002 C F RV32,
        "flw" FLOAT_LOAD 0x00002007 F;
    Fsw: "c.fsw" CF_STORE_4 0xe000 C F RV32, "c.fswsp" CF_SPILL_4 0xe002 C F RV32,
        "fsw" FLOAT_STORE 0x00002027 F;
    FmaddS: "fmadd.s" FUSED 0x00000043 F;
    FmsubS: "fmsub.s" FUSED 0x00000047 F;
    FnmsubS: "fnmsub.s" FUSED 0x0000004b F;
    FnmaddS: "fnmadd.s" FUSED 0x0000004f F;
    FaddS: "fadd.s" ARITHMETIC 0x00000053 F;
    FsubS: "fsub.s" ARITHMETIC 0x08000053 F;
    FmulS: "fmul.s" ARITHMETIC 0x10000053 F;
    FdivS: "fdiv.s" ARITHMETIC 0x18000053 F;
    FsqrtS: "fsqrt.s" ROUNDED 0x58000053 F;
    FsgnjS: "fsgnj.s" FLOATS 0x20000053 F;
    FsgnjnS: "fsgnjn.s" FLOATS 0x20001053 F;
    FsgnjxS: "fsgnjx.s" FLOATS 0x20002053 F;
    FminS: "fmin.s" FLOATS 0x28000053 F;
    FmaxS: "fmax.s" FLOATS 0x28001053 F;
    FleS: "fle.s" FLOAT_TEST 0xa0000053 F;
    FltS: "flt.s" FLOAT_TEST 0xa0001053 F;
    FeqS: "feq.s" FLOAT_TEST 0xa0002053 F;
    FcvtWS: "fcvt.w.s" TO_INTEGER 0xc0000053 F;
    FcvtSW: "fcvt.s.w" FROM_INTEGER 0xd0000053 F;
    FcvtWuS: "fcvt.wu.s" TO_INTEGER 0xc0100053 F;
    FcvtSWu: "fcvt.s.wu" FROM_INTEGER 0xd0100053 F;
    FcvtLS: "fcvt.l.s" TO_INTEGER 0xc0200053 F RV64;
    FcvtSL: "fcvt.s.l" FROM_INTEGER 0xd0200053 F RV64;
    FcvtLuS: "fcvt.lu.s" TO_INTEGER 0xc0300053 F RV64;
    FcvtSLu: "fcvt.s.lu" FROM_INTEGER 0xd0300053 F RV64;
    FclassS: "fclass.s" FLOAT_BITS 0xe0001053 F;
    FmvXW: "fmv.x.w" FLOAT_BITS 0xe0000053 F;
    FmvWX: "fmv.w.x" BITS_FLOAT 0xf0000053 F;

    Fld: "c.fld" CF_LOAD_8 0x2000 C D, "c.fldsp" CF_RELOAD_8 0x2002 C D, "fld" FLOAT_LOAD 0x00003007 D;
    Fsd: "c.fsd" CF_STORE_8 0xa000 C D, "c.fsdsp" CF_SPILL_8 0xa002 C D, "fsd" FLOAT_STORE 0x00003027 D;
    FmaddD: "fmadd.d" FUSED 0x02000043 D;
    FmsubD: "fmsub.d" FUSED 0x02000047 D;
    FnmsubD: "fnmsub.d" FUSED 0x0200004b D;
    FnmaddD: "fnmadd.d" FUSED 0x0200004f D;
    FaddD: "fadd.d" ARITHMETIC 0x02000053 D;
    FsubD: "fsub.d" ARITHMETIC 0x0a000053 D;
    FmulD: "fmul.d" ARITHMETIC 0x12000053 D;
    FdivD: "fdiv.d" ARITHMETIC 0x1a000053 D;
    FsqrtD: "fsqrt.d" ROUNDED 0x5a000053 D;
    FsgnjD: "fsgnj.d" FLOATS 0x22000053 D;
    FsgnjnD: "fsgnjn.d" FLOATS 0x22001053 D;
    FsgnjxD: "fsgnjx.d" FLOATS 0x22002053 D;
    FminD: "fmin.d" FLOATS 0x2a000053 D;
    FmaxD: "fmax.d" FLOATS 0x2a001053 D;
    FleD: "fle.d" FLOAT_TEST 0xa2000053 D;
    FltD: "flt.d" FLOAT_TEST 0xa2001053 D;
    FeqD: "feq.d" FLOAT_TEST 0xa2002053 D;
    FcvtWD: "fcvt.w.d" TO_INTEGER 0xc2000053 D;
    FcvtDW: "fcvt.d.w" FROM_SMALL 0xd2000053 D;
    FcvtWuD: "fcvt.wu.d" TO_INTEGER 0xc2100053 D;
    FcvtDWu: "fcvt.d.wu" FROM_SMALL 0xd2100053 D;
    FcvtLD: "fcvt.l.d" TO_INTEGER 0xc2200053 D RV64;
    FcvtDL: "fcvt.d.l" FROM_INTEGER 0xd2200053 D RV64;
    FcvtLuD: "fcvt.lu.d" TO_INTEGER 0xc2300053 D RV64;
    FcvtDLu: "fcvt.d.lu" FROM_INTEGER 0xd2300053 D RV64;
    FclassD: "fclass.d" FLOAT_BITS 0xe2001053 D;
    FmvXD: "fmv.x.d" FLOAT_BITS 0xe2000053 D RV64;
    FmvDX: "fmv.d.x" BITS_FLOAT 0xf2000053 D RV64;
    FcvtSD: "fcvt.s.d" ROUNDED 0x40100053 D;
    FcvtDS: "fcvt.d.s" WIDENED 0x42000053 D;
}

/// Another spelling of an instruction, with some of its operands implied.
pub struct Alias {
    pub name: &'static str,
    pub mnemonic: Mnemonic,
    pub syntax: &'static str,
    /// `rd` and `rs1`, unless the syntax gives them.
    pub registers: [u8; 2],
    /// The immediate, unless the syntax gives it.
    pub number: i16,
}

impl Alias {
    /// What it needs beyond its mnemonic: only RV32 has the upper halves of the counters.
    pub fn needs(&self) -> u64 {
        if (0xc80..=0xc82).contains(&self.number) { need::RV32 } else { need::I }
    }
}

macro_rules! aliases {
    ($($name:literal $syntax:literal $mnemonic:ident $([$rd:ident $rs1:ident])? $(= $number:literal)?,)*) => {
        &[$(Alias {
            name: $name,
            mnemonic: Mnemonic::$mnemonic,
            syntax: $syntax,
            registers: [ZERO $(| $rd)?, ZERO $(| $rs1)?],
            number: 0 $(| $number)?,
        }),*]
    };
}

/// The aliases that are printed, the narrowest first.
pub static PREFERRED_ALIASES: &[Alias] = aliases! {
    "nop" "" Addi, "li" "di" Addi, "mv" "ds" Addi, "not" "ds" Xori = -1, "neg" "dt" Sub, "negw" "dt" Subw,
    "sext.w" "ds" Addiw, "seqz" "ds" Sltiu = 1, "snez" "dt" Sltu, "sltz" "ds" Slt, "sgtz" "dt" Slt,
    "beqz" "sp" Beq, "bnez" "sp" Bne, "bgez" "sp" Bge, "blez" "tp" Bge, "bltz" "sp" Blt, "bgtz" "tp" Blt,
    "j" "p" Jal, "jal" "p" Jal [RA ZERO], "ret" "" Jalr [ZERO RA], "jr" "s" Jalr, "jalr" "s" Jalr [RA ZERO],
    "fence" "" Fence = 0xff, "sfence.vma" "" SfenceVma, "sfence.vma" "s" SfenceVma,
    "csrr" "dc" Csrrs, "csrw" "cs" Csrrw, "csrs" "cs" Csrrs, "csrc" "cs" Csrrc,
    "csrwi" "cz" Csrrwi, "csrsi" "cz" Csrrsi, "csrci" "cz" Csrrci,
    "fmv.s" "DU" FsgnjS, "fneg.s" "DU" FsgnjnS, "fabs.s" "DU" FsgnjxS,
    "fmv.d" "DU" FsgnjD, "fneg.d" "DU" FsgnjnD, "fabs.d" "DU" FsgnjxD,
};

/// The aliases that are only read.
pub static OTHER_ALIASES: &[Alias] = aliases! {
    "move" "ds" Addi, "zext.b" "ds" Andi = 0xff, "sgt" "dts" Slt, "sgtu" "dts" Sltu,
    "bgt" "tsp" Blt, "ble" "tsp" Bge, "bgtu" "tsp" Bltu, "bleu" "tsp" Bgeu,
    "jr" "o" Jalr, "jr" "si" Jalr, "jalr" "ds" Jalr, "jalr" "dsi" Jalr, "jalr" "o" Jalr [RA ZERO],
    "jalr" "si" Jalr [RA ZERO], "pause" "" Fence = 0x10, "scall" "" Ecall, "sbreak" "" Ebreak,
    "add" "dstx" Add, "add" "dsi" Addi, "and" "dsi" Andi, "or" "dsi" Ori, "xor" "dsi" Xori, "slt" "dsi" Slti,
    "sltu" "dsi" Sltiu, "sll" "dsi" Slli, "srl" "dsi" Srli, "sra" "dsi" Srai,
    "addw" "dsi" Addiw, "sllw" "dsi" Slliw, "srlw" "dsi" Srliw, "sraw" "dsi" Sraiw, "zext.w" "ds" AddUw,
    "ror" "dsi" Rori, "rorw" "dsi" Roriw, "bclr" "dsi" Bclri, "bext" "dsi" Bexti, "binv" "dsi" Binvi, "bset" "dsi" Bseti,
    "csrw" "cz" Csrrwi, "csrs" "cz" Csrrsi, "csrc" "cz" Csrrci,
    "csrrw" "dcz" Csrrwi, "csrrs" "dcz" Csrrsi, "csrrc" "dcz" Csrrci,
    "rdcycle" "d" Csrrs = 0xc00, "rdtime" "d" Csrrs = 0xc01, "rdinstret" "d" Csrrs = 0xc02,
    "rdcycleh" "d" Csrrs = 0xc80, "rdtimeh" "d" Csrrs = 0xc81, "rdinstreth" "d" Csrrs = 0xc82,
    "frflags" "d" Csrrs = 1, "frrm" "d" Csrrs = 2, "frcsr" "d" Csrrs = 3, "frsr" "d" Csrrs = 3,
    "fsflags" "ds" Csrrw = 1, "fsrm" "ds" Csrrw = 2, "fscsr" "ds" Csrrw = 3, "fssr" "ds" Csrrw = 3,
    "fsflags" "s" Csrrw = 1, "fsrm" "s" Csrrw = 2, "fscsr" "s" Csrrw = 3, "fssr" "s" Csrrw = 3,
    "fsflagsi" "dz" Csrrwi = 1, "fsrmi" "dz" Csrrwi = 2, "fsflagsi" "z" Csrrwi = 1, "fsrmi" "z" Csrrwi = 2,
    "fgt.s" "dTS" FltS, "fge.s" "dTS" FleS, "fgt.d" "dTS" FltD, "fge.d" "dTS" FleD,
    "fmv.x.s" "dS" FmvXW, "fmv.s.x" "Ds" FmvWX,
};
