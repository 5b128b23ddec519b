//! The operators that ask for part of an address, or for something other than the address: ELF's `:lo12:name`,
//! and Apple's `name@PAGEOFF`. Both kinds give ELF's relocation types.

use embcc_asm::{Modifier, ModifierSpelling};
use embcc_obj::constants::*;

use super::field::Field;

/// Each row: the constant, the spelling, the amount of the shift that it implies, what its symbol is, and its
/// relocation in each field that it suits.
macro_rules! modifiers {
    ($($constant:ident $name:literal $shift:literal $symbol:ident { $($field:ident $kind:ident),* })*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Index { $($constant),* }
        $(#[doc = concat!("`", $name, "`.")] pub const $constant: Modifier = Modifier(Index::$constant as u8 + 1);)*

        pub(super) const SPELLINGS: &[ModifierSpelling] = &[$(ModifierSpelling {
            name: $name,
            is_thread_local: matches!(Symbol::$symbol, Symbol::ThreadLocal),
            is_void_if_local: matches!(Symbol::$symbol, Symbol::Address),
        }),*];
        const USES: &[(u8, &[(Field, u32)])] = &[$(($shift, &[$((Field::$field, $kind)),*])),*];
    };
}

enum Symbol {
    /// Only its address matters, so its section may stand for it.
    Address,
    Named,
    ThreadLocal,
}

modifiers! {
    APPLE_PAGE "PAGE" 0 Address { Page R_AARCH64_ADR_PREL_PG_HI21 }
    APPLE_LOW "PAGEOFF" 0 Address { Addend R_AARCH64_ADD_ABS_LO12_NC, Offset1 R_AARCH64_LDST8_ABS_LO12_NC,
        Offset2 R_AARCH64_LDST16_ABS_LO12_NC, Offset4 R_AARCH64_LDST32_ABS_LO12_NC,
        Offset8 R_AARCH64_LDST64_ABS_LO12_NC, Offset16 R_AARCH64_LDST128_ABS_LO12_NC }
    APPLE_ENTRY_PAGE "GOTPAGE" 0 Named { Page R_AARCH64_ADR_GOT_PAGE }
    APPLE_ENTRY_LOW "GOTPAGEOFF" 0 Named { Offset8 R_AARCH64_LD64_GOT_LO12_NC }
    APPLE_DESCRIPTOR_PAGE "TLVPPAGE" 0 ThreadLocal { Page R_AARCH64_TLSDESC_ADR_PAGE21 }
    APPLE_DESCRIPTOR_LOW "TLVPPAGEOFF" 0 ThreadLocal { Offset8 R_AARCH64_TLSDESC_LD64_LO12 }

    LOW "lo12" 0 Address { Addend R_AARCH64_ADD_ABS_LO12_NC, Offset1 R_AARCH64_LDST8_ABS_LO12_NC,
        Offset2 R_AARCH64_LDST16_ABS_LO12_NC, Offset4 R_AARCH64_LDST32_ABS_LO12_NC,
        Offset8 R_AARCH64_LDST64_ABS_LO12_NC, Offset16 R_AARCH64_LDST128_ABS_LO12_NC }
    PAGE "pg_hi21" 0 Address { Page R_AARCH64_ADR_PREL_PG_HI21 }
    ENTRY "got" 0 Named { Page R_AARCH64_ADR_GOT_PAGE, Literal R_AARCH64_GOT_LD_PREL19 }
    ENTRY_LOW "got_lo12" 0 Named { Offset8 R_AARCH64_LD64_GOT_LO12_NC }
    ENTRY_IN_TABLE "gotpage_lo15" 0 Named { Offset8 R_AARCH64_LD64_GOTPAGE_LO15 }
    GROUP_0 "abs_g0" 0 Named { Halfword R_AARCH64_MOVW_UABS_G0 }
    GROUP_0_CUT "abs_g0_nc" 0 Named { Halfword R_AARCH64_MOVW_UABS_G0_NC }
    GROUP_1 "abs_g1" 16 Named { Halfword R_AARCH64_MOVW_UABS_G1 }
    GROUP_1_CUT "abs_g1_nc" 16 Named { Halfword R_AARCH64_MOVW_UABS_G1_NC }
    GROUP_2 "abs_g2" 32 Named { Halfword R_AARCH64_MOVW_UABS_G2 }
    GROUP_2_CUT "abs_g2_nc" 32 Named { Halfword R_AARCH64_MOVW_UABS_G2_NC }
    GROUP_3 "abs_g3" 48 Named { Halfword R_AARCH64_MOVW_UABS_G3 }
    THREAD_HIGH "tprel_hi12" 12 ThreadLocal { Addend R_AARCH64_TLSLE_ADD_TPREL_HI12 }
    THREAD_LOW "tprel_lo12" 0 ThreadLocal { Addend R_AARCH64_TLSLE_ADD_TPREL_LO12 }
    THREAD_LOW_CUT "tprel_lo12_nc" 0 ThreadLocal { Addend R_AARCH64_TLSLE_ADD_TPREL_LO12_NC,
        Offset1 R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC, Offset2 R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC,
        Offset4 R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC, Offset8 R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC }
    THREAD_GROUP_0_CUT "tprel_g0_nc" 0 ThreadLocal { Halfword R_AARCH64_TLSLE_MOVW_TPREL_G0_NC }
    THREAD_GROUP_1 "tprel_g1" 16 ThreadLocal { Halfword R_AARCH64_TLSLE_MOVW_TPREL_G1 }
    THREAD_ENTRY "gottprel" 0 ThreadLocal { Page R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21,
        Literal R_AARCH64_TLSIE_LD_GOTTPREL_PREL19 }
    THREAD_ENTRY_LOW "gottprel_lo12" 0 ThreadLocal { Offset8 R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC }
    DESCRIPTOR "tlsdesc" 0 ThreadLocal { Page R_AARCH64_TLSDESC_ADR_PAGE21 }
    DESCRIPTOR_LOW "tlsdesc_lo12" 0 ThreadLocal { Offset8 R_AARCH64_TLSDESC_LD64_LO12, Addend R_AARCH64_TLSDESC_ADD_LO12 }
    DESCRIPTOR_CALL "tlsdesccall" 0 ThreadLocal { Call R_AARCH64_TLSDESC_CALL }
}

/// The spelling of one that is written between colons, ahead of its expression.
pub(super) fn prefix(modifier: Modifier) -> Option<&'static str> {
    (modifier.0 >= LOW.0).then(|| SPELLINGS[usize::from(modifier.0 - 1)].name)
}

pub(super) fn with_prefix(name: &str) -> Option<Modifier> {
    (LOW.0..DESCRIPTOR_CALL.0).map(Modifier).find(|modifier| prefix(*modifier) == Some(name))
}

/// How far the instruction must shift what the modifier gives.
pub(super) fn shift(modifier: Modifier) -> u8 {
    modifier.0.checked_sub(1).map_or(0, |index| USES[usize::from(index)].0)
}

pub(super) fn relocation(modifier: Modifier, field: Field) -> Option<u32> {
    const PLAIN: &[(Field, u32)] = &[
        (Field::Jump, R_AARCH64_JUMP26),
        (Field::Call, R_AARCH64_CALL26),
        (Field::Branch, R_AARCH64_CONDBR19),
        (Field::Test, R_AARCH64_TSTBR14),
        (Field::Literal, R_AARCH64_LD_PREL_LO19),
        (Field::Near, R_AARCH64_ADR_PREL_LO21),
        (Field::Page, R_AARCH64_ADR_PREL_PG_HI21),
    ];
    let uses = modifier.0.checked_sub(1).map_or(PLAIN, |index| USES[usize::from(index)].1);
    uses.iter().find(|(own, _)| *own == field).map(|(_, kind)| *kind)
}
