//! What NASM's names mean in the instruction table, and the encodings that the table has no use for: those that
//! 64-bit mode dropped, and a few where NASM picks other bytes than GNU as. These are tried first.

use alloc::borrow::Cow;

use crate::isa::names::mnemonics_named;
use crate::isa::parse::predicate_in_name;
use crate::isa::row::{Row, rows_of};
use crate::isa::template::flag::{self, *};
use crate::isa::template::pattern::*;
use crate::isa::template::sizes::*;
use crate::isa::template::{Template, ext, op};
use crate::isa::{Condition, Mnemonic, Size};

use super::Width;

const WL: u8 = W | L;

#[rustfmt::skip]
pub(super) static OUTSIDE_64_BIT_MODE: &[(&str, &[Template])] = &[
    ("inc", &[op(WL, 0x40, &[R_IN_OPCODE])]), ("dec", &[op(WL, 0x48, &[R_IN_OPCODE])]),
    ("push", &[op(L, 0x50, &[R_IN_OPCODE]), op(L, 0x6a, &[SIMM8]).with(DEFAULT), op(L, 0x68, &[IMM]).with(DEFAULT),
               ext(L, 0xff, 6, &[RM]).with(DEFAULT), op(N, 0x0fa0, &[FS]), op(N, 0x0fa8, &[GS])]),
    ("pop", &[op(L, 0x58, &[R_IN_OPCODE]), ext(L, 0x8f, 0, &[RM]).with(DEFAULT), op(N, 0x0fa1, &[FS]), op(N, 0x0fa9, &[GS])]),
    ("pushf", &[op(L, 0x9c, &[]).with(DEFAULT)]), ("popf", &[op(L, 0x9d, &[]).with(DEFAULT)]),
    ("pusha", &[op(WL, 0x60, &[]).with(DEFAULT)]), ("popa", &[op(WL, 0x61, &[]).with(DEFAULT)]),
    ("jmp", &[ext(WL, 0xff, 4, &[RM]).with(DEFAULT)]), ("call", &[ext(WL, 0xff, 2, &[RM]).with(DEFAULT)]),
    ("ret", &[op(L, 0xc3, &[]), op(L, 0xc2, &[IMM16])]),
    ("mov", &[op(N, 0x0f20, &[R32_IN_RM, CR]), op(N, 0x0f22, &[CR, R32_IN_RM]), op(N, 0x0f21, &[R32_IN_RM, DR]),
              op(N, 0x0f23, &[DR, R32_IN_RM])]),
    ("xchg", &[op(L, 0x90, &[ACC, ACC])]),
    ("sgdt", &[ext(N, 0x0f01, 0, &[M])]), ("sidt", &[ext(N, 0x0f01, 1, &[M])]),
    ("lgdt", &[ext(N, 0x0f01, 2, &[M])]), ("lidt", &[ext(N, 0x0f01, 3, &[M])]),
    ("les", &[op(WL, 0xc4, &[R, M])]), ("lds", &[op(WL, 0xc5, &[R, M])]), ("bound", &[op(WL, 0x62, &[R, M])]),
    ("arpl", &[op(W, 0x63, &[RM, R]).with(NO_66)]), ("into", &[op(N, 0xce, &[])]), ("salc", &[op(N, 0xd6, &[])]),
    ("daa", &[op(N, 0x27, &[])]), ("das", &[op(N, 0x2f, &[])]), ("aaa", &[op(N, 0x37, &[])]), ("aas", &[op(N, 0x3f, &[])]),
    ("aam", &[op(N, 0xd40a, &[]), op(N, 0xd4, &[IMM8])]), ("aad", &[op(N, 0xd50a, &[]), op(N, 0xd5, &[IMM8])]),
    ("jcxz", &[op(N, 0xe3, &[REL8])]),
];

#[rustfmt::skip]
pub(super) static IN_ANY_MODE: &[(&str, &[Template])] = &[
    ("xchg", &[op(W | Q, 0x90, &[ACC, R_IN_OPCODE]), op(W | Q, 0x90, &[R_IN_OPCODE, ACC]), op(L, 0x90, &[ACC, NOT_EAX_IN_OPCODE]),
               op(L, 0x90, &[NOT_EAX_IN_OPCODE, ACC]), op(BWLQ, 0x86, &[R, RM])]),
    ("int", &[op(N, 0xcd, &[IMM8])]),  ("int1", &[op(N, 0xf1, &[])]), ("jecxz", &[op(N, 0xe3, &[REL8])]),
    ("cbw", &[op(W, 0x98, &[])]), ("cwde", &[op(L, 0x98, &[])]), ("cwd", &[op(W, 0x99, &[])]), ("cdq", &[op(L, 0x99, &[])]),
    ("ret", &[op(W, 0xc3, &[]), op(W, 0xc2, &[IMM16])]),
    ("iret", &[op(W, 0xcf, &[])]), ("sysret", &[op(N, 0x0f07, &[])]), ("sysexit", &[op(N, 0x0f35, &[])]),
    ("ljmp", &[ext(Q, 0xff, 5, &[M]).with(DEFAULT)]), ("lcall", &[ext(Q, 0xff, 3, &[M]).with(DEFAULT)]),
    ("rdrand", &[ext(WLQ, 0x0fc7, 6, &[R_IN_RM])]), ("rdseed", &[ext(WLQ, 0x0fc7, 7, &[R_IN_RM])]),
    ("sldt", &[ext(Q, 0x0f00, 0, &[R_IN_RM]).with(NO_REX_W)]),
    ("lar", &[op(WLQ, 0x0f02, &[R, RM16])]), ("lsl", &[op(WLQ, 0x0f03, &[R, RM16])]),
    ("movmskps", &[op(N, 0x0f50, &[R64, X_IN_RM]).with(REX_W)]), ("movmskpd", &[op(N, 0x660f50, &[R64, X_IN_RM]).with(REX_W)]),
    ("pextrw", &[op(N, 0x660fc5, &[R64, X_IN_RM, IMM8]).with(REX_W)]),
    ("pinsrw", &[op(N, 0x660fc4, &[X, R64_IN_RM, IMM8]).with(REX_W)]),
    ("extractps", &[op(N, 0x660f3a17, &[R64_IN_RM, X, IMM8]).with(REX_W)]),
    ("invpcid", &[op(N, 0x660f3882, &[R64, M]).with(REX_W)]),
    ("movnti", &[op(L, 0x0fc3, &[M, R]).with(NO_66)]),
    ("adcx", &[op(L, 0x660f38f6, &[R, RM]).with(NO_66)]), ("adox", &[op(L, 0xf30f38f6, &[R, RM]).with(NO_66)]),
    ("fadd", &[op(N, 0xdec1, &[])]), ("fmul", &[op(N, 0xdec9, &[])]), ("fsub", &[op(N, 0xdee9, &[])]),
    ("fsubr", &[op(N, 0xdee1, &[])]), ("fdiv", &[op(N, 0xdef9, &[])]), ("fdivr", &[op(N, 0xdef1, &[])]),
];

/// Names in the table that only AT&T's syntax has.
#[rustfmt::skip]
const FOREIGN_NAMES: &[&str] = &[
    "movabs", "movzb", "movzw", "movsb", "movsw", "movsl", "cbtw", "cwtl", "cwtd", "cltd", "cltq",
    "cqto", "lcall", "ljmp", "lret", "data16", "addr32", "rex64", "movs", "cmps", "stos", "lods", "scas", "ins", "outs",
    "notrack",
];
/// These take a last letter for their size.
#[rustfmt::skip]
const SIZED_BY_NAME: &[&str] =
    &["movs", "cmps", "stos", "lods", "scas", "ins", "outs", "pushf", "popf", "pusha", "popa", "iret", "retf", "ret"];

fn is_among(names: &[&str], name: &[u8]) -> bool {
    names.iter().any(|known| known.as_bytes() == name)
}

/// A name of the table, and the size that the written name adds to it.
pub(super) fn readings(name: &[u8]) -> impl Iterator<Item = (&[u8], Option<Size>)> {
    let name = if name == b"retn" { b"ret" } else { name };
    let sized = name.split_last().and_then(|(letter, stem)| {
        let size = Size::INTEGERS[b"bwdq".iter().position(|known| known == letter)?];
        is_among(SIZED_BY_NAME, stem).then_some((stem, Some(size)))
    });
    sized.into_iter().chain((!is_among(FOREIGN_NAMES, name)).then_some((name, None)))
}

/// The encodings of `name` that `mode` has, best first.
pub(super) fn rows_named(name: &[u8], mode: Width) -> impl Iterator<Item = (Cow<'static, Row>, Condition)> {
    let own = OUTSIDE_64_BIT_MODE.iter().filter(move |_| mode != 8).chain(IN_ANY_MODE);
    let templates =
        own.filter(move |(known, _)| known.as_bytes() == name).flat_map(|(_, templates)| *templates);
    let own = templates.flat_map(|template| {
        let sizes = Size::ALL.into_iter().filter(|&size| template.sizes >> size as u8 & 1 != 0);
        sizes.map(|size| (Cow::Owned(Row::expand(Mnemonic::Nop, template, size)), Condition::Overflow))
    });
    // The table's row for these has the prefix of their size built in.
    let is_replaced = is_among(&["cbw", "cwde", "cwd", "cdq", "rdrand", "rdseed"], name);
    let shared = mnemonics_named(name).filter(move |_| !is_replaced);
    let shared = shared.flat_map(|(mnemonic, condition)| {
        rows_of(mnemonic).iter().map(move |row| (Cow::Borrowed(row), condition))
    });
    let needs_64_bits =
        |row: &Row| row.rex != 0 || row.size == Size::Qword && !row.has(X87_FLOAT | X87_INTEGER);
    own.chain(shared).filter(move |(row, _)| mode == 8 || !needs_64_bits(row))
}

#[derive(Clone, Copy)]
pub(super) enum Prefix {
    Byte(u8),
    OperandWidth(Width),
    AddressWidth(Width),
}

pub(super) fn prefix_named(name: &[u8]) -> Option<Prefix> {
    let width = |digits| super::look_up(&[("16", 2), ("32", 4), ("64", 8)], digits);
    match name {
        [b'o', digits @ ..] => width(digits).map(Prefix::OperandWidth),
        [b'a', digits @ ..] => width(digits).map(Prefix::AddressWidth),
        b"data16" => None,
        _ => {
            let row = &rows_of(mnemonics_named(name).next()?.0)[0];
            row.has(flag::PREFIX).then_some(Prefix::Byte(row.opcode as u8))
        }
    }
}

/// Whether a word in lower case starts an instruction in any mode.
pub(super) fn is_instruction(name: &[u8]) -> bool {
    let is_known = |name| {
        mnemonics_named(name).next().is_some()
            || OUTSIDE_64_BIT_MODE.iter().chain(IN_ANY_MODE).any(|(known, _)| known.as_bytes() == name)
    };
    readings(name).any(|(name, _)| is_known(name))
        || prefix_named(name).is_some()
        || predicate_in_name(name).is_some()
}
