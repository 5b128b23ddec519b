//! The names of registers, of control and status registers, and of rounding modes.

use alloc::format;
use alloc::string::String;

pub const ZERO: u8 = 0;
pub const RA: u8 = 1;
pub const SP: u8 = 2;
pub const GP: u8 = 3;
pub const TP: u8 = 4;
pub const T0: u8 = 5;
pub const T1: u8 = 6;
pub const S0: u8 = 8;
pub const A0: u8 = 10;
/// The floating-point registers are numbered on from the integer ones.
pub const F0: u8 = 32;

#[rustfmt::skip]
pub const REGISTERS: [&str; 64] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

/// By their numbers; two are reserved.
pub const ROUNDING_MODES: [&str; 8] = ["rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"];

/// By the value of the `aq` and `rl` bits.
pub const ORDERINGS: [&str; 4] = ["", ".rl", ".aq", ".aqrl"];

/// The members of a fence's set, from the highest bit.
pub const FENCE_LETTERS: &[u8; 4] = b"iorw";

/// A decimal number without leading zeros.
fn decimal(digits: &[u8]) -> Option<u8> {
    let is_plain = matches!(digits, [b'0'] | [b'1'..=b'9', ..]);
    str::from_utf8(digits).ok().filter(|_| is_plain)?.parse().ok()
}

pub fn register_named(name: &[u8]) -> Option<u8> {
    match name {
        b"fp" => Some(S0),
        [file @ (b'x' | b'f'), digits @ ..] if let Some(number @ ..32) = decimal(digits) => {
            Some(number + if *file == b'f' { F0 } else { 0 })
        }
        _ => REGISTERS.iter().position(|known| known.as_bytes() == name).map(|number| number as u8),
    }
}

/// Runs of registers with consecutive numbers. Of two names for one number, the first is printed.
#[rustfmt::skip]
const CONTROL_RUNS: &[(u16, &str)] = &[
    (0x001, "fflags frm fcsr"), (0xc00, "cycle time instret"), (0xc80, "cycleh timeh instreth"),
    (0x100, "sstatus"), (0x104, "sie stvec scounteren"), (0x10a, "senvcfg"), (0x14d, "stimecmp"),
    (0x140, "sscratch sepc scause stval sip"), (0x15d, "stimecmph"), (0x180, "satp"), (0x5a8, "scontext"),
    (0x300, "mstatus misa medeleg mideleg mie mtvec mcounteren"), (0x30a, "menvcfg"), (0x310, "mstatush"),
    (0x31a, "menvcfgh"), (0x320, "mcountinhibit"), (0x340, "mscratch mepc mcause mtval mip"),
    (0x34a, "mtinst mtval2"), (0x747, "mseccfg"), (0x757, "mseccfgh"), (0x7a0, "tselect tdata1 tdata2 tdata3"),
    (0x7a4, "tinfo tcontrol"),
    (0x7a8, "mcontext"), (0x7b0, "dcsr dpc dscratch0 dscratch1"), (0xb00, "mcycle"), (0xb02, "minstret"),
    (0xb80, "mcycleh"), (0xb82, "minstreth"), (0xf11, "mvendorid marchid mimpid mhartid mconfigptr"),
    (0x143, "sbadaddr"), (0x180, "sptbr"), (0x343, "mbadaddr"), (0x7b2, "dscratch"),
];

/// Numbered registers: what precedes and follows the index, the number that index 0 has, and the indices.
const CONTROL_FAMILIES: &[(&str, &str, u16, [u16; 2])] = &[
    ("pmpcfg", "", 0x3a0, [0, 15]),
    ("pmpaddr", "", 0x3b0, [0, 63]),
    ("mhpmevent", "", 0x320, [3, 31]),
    ("mhpmcounter", "", 0xb00, [3, 31]),
    ("mhpmcounter", "h", 0xb80, [3, 31]),
    ("hpmcounter", "", 0xc00, [3, 31]),
    ("hpmcounter", "h", 0xc80, [3, 31]),
];

fn single_control_registers() -> impl Iterator<Item = (u16, &'static str)> {
    CONTROL_RUNS.iter().flat_map(|(first, names)| (*first..).zip(names.split(' ')))
}

pub fn control_register_named(name: &[u8]) -> Option<u16> {
    let single = single_control_registers().find(|(_, known)| known.as_bytes() == name);
    single.map(|(number, _)| number).or_else(|| {
        CONTROL_FAMILIES.iter().find_map(|&(prefix, suffix, base, [first, last])| {
            let index = decimal(name.strip_prefix(prefix.as_bytes())?.strip_suffix(suffix.as_bytes())?)?;
            (first..=last).contains(&index.into()).then_some(base + u16::from(index))
        })
    })
}

/// Its name, or else its number.
pub fn control_register_name(number: u16) -> String {
    let in_family = CONTROL_FAMILIES.iter().find_map(|&(prefix, suffix, base, [first, last])| {
        (base + first..=base + last).contains(&number).then(|| format!("{prefix}{}{suffix}", number - base))
    });
    let single = || single_control_registers().find(|known| known.0 == number).map(|known| known.1.into());
    in_family.or_else(single).unwrap_or_else(|| format!("{number:#x}"))
}
