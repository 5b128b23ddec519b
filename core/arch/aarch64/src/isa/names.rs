//! The words that stand for numbers in operands: conditions, system registers, and the operations on caches and
//! translation tables.

use super::{Condition, Register, View};

/// A kind of word. Each slot of the table takes one kind, so a symbol may have any of these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Condition,
    Barrier,
    Prefetch,
    BranchTarget,
    /// `c0` to `c15`.
    Control,
    /// The digits of a code are `op0`, `op1`, `CRn`, `CRm` and `op2`.
    System,
    /// Here and below, the first digit says instead whether the operation takes a register.
    DataCache,
    InstructionCache,
    Translation,
    TranslationCache,
}

type Names = &'static [(&'static str, u32)];

macro_rules! names {
    ($($name:ident $code:literal,)*) => { &[$((stringify!($name), $code)),*] };
}

const CONDITIONS: Names = names! {
    eq 0, ne 1, hs 2, lo 3, mi 4, pl 5, vs 6, vc 7, hi 8, ls 9, ge 10, lt 11, gt 12, le 13, al 14, nv 15, cs 2, cc 3,
};

const BARRIERS: Names = names! {
    oshld 1, oshst 2, osh 3, nshld 5, nshst 6, nsh 7, ishld 9, ishst 10, ish 11, ld 13, st 14, sy 15,
};

const PREFETCHES: Names = names! {
    pldl1keep 0, pldl1strm 1, pldl2keep 2, pldl2strm 3, pldl3keep 4, pldl3strm 5,
    plil1keep 8, plil1strm 9, plil2keep 10, plil2strm 11, plil3keep 12, plil3strm 13,
    pstl1keep 16, pstl1strm 17, pstl2keep 18, pstl2strm 19, pstl3keep 20, pstl3strm 21,
};

const BRANCH_TARGETS: Names = names! { c 1, j 2, jc 3, };

const CONTROLS: Names = names! {
    c0 0, c1 1, c2 2, c3 3, c4 4, c5 5, c6 6, c7 7, c8 8, c9 9, c10 10, c11 11, c12 12, c13 13, c14 14, c15 15,
};

/// The first two are not registers: `msr` writes a number to them.
const SYSTEM: Names = names! {
    daifset 0x03406, daifclr 0x03407,
    nzcv 0x33420, daif 0x33421, fpcr 0x33440, fpsr 0x33441, currentel 0x30422, spsel 0x30420, pan 0x30423,
    uao 0x30424, dit 0x33425, ssbs 0x33426, midr_el1 0x30000, mpidr_el1 0x30005, revidr_el1 0x30006,
    aidr_el1 0x31007, ctr_el0 0x33001, dczid_el0 0x33007, clidr_el1 0x31001, ccsidr_el1 0x31000,
    csselr_el1 0x32000, isr_el1 0x30c10, rndr 0x33240, rndrrs 0x33241, sctlr_el1 0x30100, sctlr_el2 0x34100,
    sctlr_el3 0x36100, actlr_el1 0x30101, actlr_el2 0x34101, actlr_el3 0x36101, ttbr0_el1 0x30200,
    ttbr0_el2 0x34200, ttbr0_el3 0x36200, tcr_el1 0x30202, tcr_el2 0x34202, tcr_el3 0x36202, mair_el1 0x30a20,
    mair_el2 0x34a20, mair_el3 0x36a20, amair_el1 0x30a30, amair_el2 0x34a30, amair_el3 0x36a30,
    vbar_el1 0x30c00, vbar_el2 0x34c00, vbar_el3 0x36c00, rvbar_el1 0x30c01, rvbar_el2 0x34c01,
    rvbar_el3 0x36c01, rmr_el1 0x30c02, rmr_el2 0x34c02, rmr_el3 0x36c02, esr_el1 0x30520, esr_el2 0x34520,
    esr_el3 0x36520, far_el1 0x30600, far_el2 0x34600, far_el3 0x36600, afsr0_el1 0x30510, afsr0_el2 0x34510,
    afsr0_el3 0x36510, afsr1_el1 0x30511, afsr1_el2 0x34511, afsr1_el3 0x36511, elr_el1 0x30401,
    elr_el2 0x34401, elr_el3 0x36401, spsr_el1 0x30400, spsr_el2 0x34400, spsr_el3 0x36400, tpidr_el1 0x30d04,
    tpidr_el2 0x34d02, tpidr_el3 0x36d02, ttbr1_el1 0x30201, ttbr1_el2 0x34201, contextidr_el1 0x30d01,
    contextidr_el2 0x34d01, cpacr_el1 0x30102, cptr_el2 0x34112, cptr_el3 0x36112, par_el1 0x30740,
    tpidr_el0 0x33d02, tpidrro_el0 0x33d03, sp_el0 0x30410, sp_el1 0x34410, sp_el2 0x36410, spsr_irq 0x34430,
    spsr_fiq 0x34433, spsr_abt 0x34431, spsr_und 0x34432, hcr_el2 0x34110, hstr_el2 0x34113, hacr_el2 0x34117,
    hpfar_el2 0x34604, vttbr_el2 0x34210, vtcr_el2 0x34212, vpidr_el2 0x34000, vmpidr_el2 0x34005,
    mdcr_el2 0x34111, dacr32_el2 0x34300, ifsr32_el2 0x34501, fpexc32_el2 0x34530, scr_el3 0x36110,
    mdcr_el3 0x36131, sder32_el3 0x36111, zcr_el1 0x30120, zcr_el2 0x34120, zcr_el3 0x36120, disr_el1 0x30c11,
    id_aa64pfr0_el1 0x30040, id_aa64pfr1_el1 0x30041, id_aa64dfr0_el1 0x30050, id_aa64dfr1_el1 0x30051,
    id_aa64afr0_el1 0x30054, id_aa64afr1_el1 0x30055, id_aa64isar0_el1 0x30060, id_aa64isar1_el1 0x30061,
    id_aa64isar2_el1 0x30062, id_aa64mmfr0_el1 0x30070, id_aa64mmfr1_el1 0x30071, id_aa64mmfr2_el1 0x30072,
    id_aa64zfr0_el1 0x30044, id_pfr0_el1 0x30010, id_pfr1_el1 0x30011, id_dfr0_el1 0x30012, mvfr0_el1 0x30030,
    mvfr1_el1 0x30031, mvfr2_el1 0x30032, cntfrq_el0 0x33e00, cntpct_el0 0x33e01, cntvct_el0 0x33e02,
    cntkctl_el1 0x30e10, cnthctl_el2 0x34e10, cntvoff_el2 0x34e03, cntp_tval_el0 0x33e20,
    cntp_ctl_el0 0x33e21, cntp_cval_el0 0x33e22, cntv_tval_el0 0x33e30, cntv_ctl_el0 0x33e31,
    cntv_cval_el0 0x33e32, cnthp_tval_el2 0x34e20, cnthp_ctl_el2 0x34e21, cnthp_cval_el2 0x34e22,
    cnthv_tval_el2 0x34e30, cnthv_ctl_el2 0x34e31, cnthv_cval_el2 0x34e32, cntps_tval_el1 0x37e20,
    cntps_ctl_el1 0x37e21, cntps_cval_el1 0x37e22, apiakeylo_el1 0x30210, apiakeyhi_el1 0x30211,
    apibkeylo_el1 0x30212, apibkeyhi_el1 0x30213, apdakeylo_el1 0x30220, apdakeyhi_el1 0x30221,
    apdbkeylo_el1 0x30222, apdbkeyhi_el1 0x30223, apgakeylo_el1 0x30230, apgakeyhi_el1 0x30231,
    mdscr_el1 0x20022, mdccsr_el0 0x23010, mdccint_el1 0x20020, oslar_el1 0x20104, oslsr_el1 0x20114,
    osdlr_el1 0x20134, dbgdtr_el0 0x23040, dspsr_el0 0x33450,
    dlr_el0 0x33451, dbgclaimset_el1 0x20786, dbgclaimclr_el1 0x20796,
    dbgbvr0_el1 0x20004, dbgbvr1_el1 0x20014, dbgbvr2_el1 0x20024, dbgbvr3_el1 0x20034, dbgbvr4_el1 0x20044,
    dbgbvr5_el1 0x20054, dbgbcr0_el1 0x20005, dbgbcr1_el1 0x20015, dbgbcr2_el1 0x20025, dbgbcr3_el1 0x20035,
    dbgbcr4_el1 0x20045, dbgbcr5_el1 0x20055, dbgwvr0_el1 0x20006, dbgwvr1_el1 0x20016, dbgwvr2_el1 0x20026,
    dbgwvr3_el1 0x20036, dbgwcr0_el1 0x20007, dbgwcr1_el1 0x20017, dbgwcr2_el1 0x20027, dbgwcr3_el1 0x20037,
    pmcr_el0 0x339c0, pmcntenset_el0 0x339c1, pmcntenclr_el0 0x339c2, pmovsclr_el0 0x339c3,
    pmovsset_el0 0x339e3, pmswinc_el0 0x339c4, pmselr_el0 0x339c5, pmceid0_el0 0x339c6, pmceid1_el0 0x339c7,
    pmccntr_el0 0x339d0, pmccfiltr_el0 0x33ef7, pmxevtyper_el0 0x339d1, pmxevcntr_el0 0x339d2,
    pmuserenr_el0 0x339e0, pmintenset_el1 0x309e1, pmintenclr_el1 0x309e2, pmevcntr0_el0 0x33e80,
    pmevcntr1_el0 0x33e81, pmevcntr2_el0 0x33e82, pmevcntr3_el0 0x33e83, pmevcntr4_el0 0x33e84,
    pmevcntr5_el0 0x33e85, pmevtyper0_el0 0x33ec0, pmevtyper1_el0 0x33ec1, pmevtyper2_el0 0x33ec2,
    pmevtyper3_el0 0x33ec3, pmevtyper4_el0 0x33ec4, pmevtyper5_el0 0x33ec5, icc_pmr_el1 0x30460,
    icc_iar0_el1 0x30c80, icc_iar1_el1 0x30cc0, icc_eoir0_el1 0x30c81, icc_eoir1_el1 0x30cc1,
    icc_hppir0_el1 0x30c82, icc_hppir1_el1 0x30cc2, icc_bpr0_el1 0x30c83, icc_bpr1_el1 0x30cc3,
    icc_dir_el1 0x30cb1, icc_rpr_el1 0x30cb3, icc_sgi0r_el1 0x30cb7, icc_sgi1r_el1 0x30cb5,
    icc_asgi1r_el1 0x30cb6, icc_ctlr_el1 0x30cc4, icc_sre_el1 0x30cc5, icc_igrpen0_el1 0x30cc6,
    icc_igrpen1_el1 0x30cc7, icc_ap0r0_el1 0x30c84, icc_ap1r0_el1 0x30c90, icc_sre_el2 0x34c95,
    icc_sre_el3 0x36cc5, icc_ctlr_el3 0x36cc4, icc_igrpen1_el3 0x36cc7, ich_hcr_el2 0x34cb0,
    ich_vtr_el2 0x34cb1, ich_misr_el2 0x34cb2, ich_eisr_el2 0x34cb3, ich_elrsr_el2 0x34cb5,
    ich_vmcr_el2 0x34cb7, ich_ap0r0_el2 0x34c80, ich_ap1r0_el2 0x34c90, ich_lr0_el2 0x34cc0,
    ich_lr1_el2 0x34cc1, ich_lr2_el2 0x34cc2, ich_lr3_el2 0x34cc3,
};

/// Each register to which `msr` can write a number, with the code that it has there.
pub(super) const STATE_FIELDS: [(u32, u32); 7] = [
    (0x03406, 0x03406),
    (0x03407, 0x03407),
    (0x30420, 0x00405),
    (0x30423, 0x00404),
    (0x30424, 0x00403),
    (0x33425, 0x03402),
    (0x33426, 0x03401),
];

const DATA_CACHE: Names = names! {
    ivac 0x10761, isw 0x10762, csw 0x107a2, cisw 0x107e2, zva 0x13741, cvac 0x137a1, cvau 0x137b1,
    civac 0x137e1, cvap 0x137c1, cvadp 0x137d1,
};

const INSTRUCTION_CACHE: Names = names! {
    ialluis 0x00710, iallu 0x00750, ivau 0x13751,
};

const TRANSLATION: Names = names! {
    s1e1r 0x10780, s1e1w 0x10781, s1e0r 0x10782, s1e0w 0x10783, s1e2r 0x14780, s1e2w 0x14781, s12e1r 0x14784,
    s12e1w 0x14785, s12e0r 0x14786, s12e0w 0x14787, s1e3r 0x16780, s1e3w 0x16781,
};

const TRANSLATION_CACHE: Names = names! {
    vmalle1 0x00870, vmalle1is 0x00830, vae1 0x10871, vae1is 0x10831, aside1 0x10872, aside1is 0x10832,
    vaae1 0x10873, vaae1is 0x10833, vale1 0x10875, vale1is 0x10835, vaale1 0x10877, vaale1is 0x10837,
    ipas2e1 0x14841, ipas2e1is 0x14801, ipas2le1 0x14845, ipas2le1is 0x14805, alle2 0x04870, alle2is 0x04830,
    vae2 0x14871, vae2is 0x14831, alle1 0x04874, alle1is 0x04834, vale2 0x14875, vale2is 0x14835,
    vmalls12e1 0x04876, vmalls12e1is 0x04836, alle3 0x06870, alle3is 0x06830, vae3 0x16871, vae3is 0x16831,
    vale3 0x16875, vale3is 0x16835,
};

pub const FULL_BARRIER: u32 = 11;
pub const LOAD_BARRIER: u32 = 9;
pub const THREAD_POINTER: u32 = 0x33d02;

impl Family {
    pub(super) fn names(self) -> Names {
        match self {
            Self::Condition => CONDITIONS,
            Self::Barrier => BARRIERS,
            Self::Prefetch => PREFETCHES,
            Self::BranchTarget => BRANCH_TARGETS,
            Self::Control => CONTROLS,
            Self::System => SYSTEM,
            Self::DataCache => DATA_CACHE,
            Self::InstructionCache => INSTRUCTION_CACHE,
            Self::Translation => TRANSLATION,
            Self::TranslationCache => TRANSLATION_CACHE,
        }
    }

    /// The code of a word in lower case.
    pub(super) fn code(self, word: &str) -> Option<u32> {
        let known = self.names().iter().find(|(name, _)| *name == word).map(|(_, code)| *code);
        known.or_else(|| numbered_register(word).filter(|_| self == Self::System))
    }

    pub(super) fn name(self, code: u32) -> Option<&'static str> {
        self.names().iter().find(|(_, own)| *own == code).map(|(name, _)| *name)
    }
}

/// Any system register, written as in `s3_0_c1_c0_0`.
fn numbered_register(word: &str) -> Option<u32> {
    let mut parts = word.split('_');
    let code =
        [("s", 4), ("", 8), ("c", 16), ("c", 16), ("", 8)].iter().try_fold(0, |code, (prefix, limit)| {
            let digit =
                parts.next()?.strip_prefix(prefix)?.parse::<u32>().ok().filter(|digit| digit < limit)?;
            Some(code << 4 | digit)
        });
    code.filter(|_| parts.next().is_none())
}

impl Condition {
    /// The condition of a word in lower case.
    pub fn named(word: &str) -> Option<Self> {
        Family::Condition.code(word).map(|code| Self(code as u8))
    }
}

impl Register {
    /// The register of a word in lower case. A vector without an arrangement counts as `q`.
    pub fn named(word: &str) -> Option<Self> {
        let (view, number) = match word {
            "sp" => (View::X, Self::STACK),
            "wsp" => (View::W, Self::STACK),
            "xzr" => (View::X, Self::ZERO),
            "wzr" => (View::W, Self::ZERO),
            "ip0" => (View::X, 16),
            "ip1" => (View::X, 17),
            "fp" => (View::X, 29),
            "lr" => (View::X, 30),
            _ => {
                let (letter, digits) = word.split_at_checked(1)?;
                let view = if letter == "v" { View::Q } else { View::named(letter)? };
                let is_plain = matches!(digits.as_bytes(), [b'0'..=b'9'] | [b'1'..=b'3', b'0'..=b'9']);
                (
                    view,
                    digits
                        .parse()
                        .ok()
                        .filter(|number| is_plain && *number < 32 - u8::from(view.is_general()))?,
                )
            }
        };
        Some(view.of(number))
    }
}

impl View {
    pub(super) fn named(spelling: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, own)| *own == spelling).map(|(view, _)| *view)
    }
}
