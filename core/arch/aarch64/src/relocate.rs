//! The relocations of AArch64.
//!
//! Each type measures something about its symbol, takes a part of that, and fills a field. Where a thread-local
//! variable is in the program itself, the sequences that call for its address become a constant offset.

use embcc_base::ByteOrder;
use embcc_link::{Applied, Demand, GotEntryKind, Machine, Plan, RelocationError, Values, Veneer};
use embcc_obj::constants::*;
use embcc_obj::{Object, Relocation, Section};

use crate::isa::field::{Field, NO_OPERATION};

/// The linker's view of AArch64.
#[derive(Clone, Copy, Debug)]
pub struct Relocator;

/// What a type starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Symbol,
    /// The address of its entry in the global offset table.
    Entry,
    /// Its distance from the thread pointer.
    Thread,
    /// The address of an entry that holds that distance.
    ThreadEntry,
    /// Its offset in a thread's block.
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    /// Less the address of the place.
    Distance,
    /// The distance between the two pages.
    Pages,
    /// Less the address of the global offset table.
    InTable,
    /// Less the address of that table's page.
    InTablePage,
    /// So many bits from this one.
    Bits(u32, u32),
    /// All from this bit upwards.
    Above(u32),
}

#[derive(Clone, Copy)]
enum Shape {
    /// So many bytes.
    Data(usize),
    In(Field),
    /// The instruction is replaced by these bits first.
    Into(u32, Field),
    /// The instruction is replaced by one that does nothing.
    Dropped,
}

const MOVZ_X0_HIGH: u32 = 0xd2a0_0000;
const MOVK_X0: u32 = 0xf280_0000;
/// `mrs x1, tpidr_el0; add x0, x1, x0`.
const ADD_THREAD_POINTER: [u32; 2] = [0xd53b_d041, 0x8b00_0020];
const VENEER: Veneer = Veneer {
    // `ldr x16, .+8; br x16`.
    code: &[0x50, 0x00, 0x00, 0x58, 0x00, 0x02, 0x1f, 0xd6],
    address_size: 8,
    address_kind: R_AARCH64_ABS64,
    call_addend: 0,
    address_addend: |call, _| call.addend,
};

macro_rules! types {
    ($($name:ident $source:ident $part:expr, $shape:expr;)*) => {
        fn meaning(kind: u32) -> Option<(Source, Part, Shape)> {
            use {Field::*, Part::*, Shape::*};
            const LOW: Part = Bits(0, 12);
            match kind {
                $($name => Some((Source::$source, $part, $shape)),)*
                _ => None,
            }
        }

        fn name_of(kind: u32) -> Option<&'static str> {
            embcc_link::relocation_names!(kind, R_AARCH64_NONE R_AARCH64_COPY R_AARCH64_GLOB_DAT R_AARCH64_JUMP_SLOT
                R_AARCH64_RELATIVE R_AARCH64_IRELATIVE R_AARCH64_TLSLD_ADR_PAGE21 $($name)*)
        }
    };
}

types! {
    R_AARCH64_ABS64 Symbol Whole, Data(8);
    R_AARCH64_ABS32 Symbol Whole, Data(4);
    R_AARCH64_ABS16 Symbol Whole, Data(2);
    R_AARCH64_PREL64 Symbol Distance, Data(8);
    R_AARCH64_PREL32 Symbol Distance, Data(4);
    R_AARCH64_PREL16 Symbol Distance, Data(2);
    R_AARCH64_GOTREL64 Symbol InTable, Data(8);
    R_AARCH64_GOTREL32 Symbol InTable, Data(4);
    R_AARCH64_JUMP26 Symbol Distance, In(Jump);
    R_AARCH64_CALL26 Symbol Distance, In(Call);
    R_AARCH64_CONDBR19 Symbol Distance, In(Branch);
    R_AARCH64_TSTBR14 Symbol Distance, In(Test);
    R_AARCH64_LD_PREL_LO19 Symbol Distance, In(Literal);
    R_AARCH64_ADR_PREL_LO21 Symbol Distance, In(Near);
    R_AARCH64_ADR_PREL_PG_HI21 Symbol Pages, In(Page);
    R_AARCH64_ADD_ABS_LO12_NC Symbol LOW, In(Addend);
    R_AARCH64_LDST8_ABS_LO12_NC Symbol LOW, In(Offset1);
    R_AARCH64_LDST16_ABS_LO12_NC Symbol LOW, In(Offset2);
    R_AARCH64_LDST32_ABS_LO12_NC Symbol LOW, In(Offset4);
    R_AARCH64_LDST64_ABS_LO12_NC Symbol LOW, In(Offset8);
    R_AARCH64_LDST128_ABS_LO12_NC Symbol LOW, In(Offset16);
    R_AARCH64_MOVW_UABS_G0 Symbol Whole, In(Halfword);
    R_AARCH64_MOVW_UABS_G0_NC Symbol Bits(0, 16), In(Halfword);
    R_AARCH64_MOVW_UABS_G1 Symbol Above(16), In(Halfword);
    R_AARCH64_MOVW_UABS_G1_NC Symbol Bits(16, 16), In(Halfword);
    R_AARCH64_MOVW_UABS_G2 Symbol Above(32), In(Halfword);
    R_AARCH64_MOVW_UABS_G2_NC Symbol Bits(32, 16), In(Halfword);
    R_AARCH64_MOVW_UABS_G3 Symbol Above(48), In(Halfword);

    R_AARCH64_ADR_GOT_PAGE Entry Pages, In(Page);
    R_AARCH64_LD64_GOT_LO12_NC Entry LOW, In(Offset8);
    R_AARCH64_LD64_GOTPAGE_LO15 Entry InTablePage, In(Offset8);
    R_AARCH64_LD64_GOTOFF_LO15 Entry InTable, In(Offset8);
    R_AARCH64_GOT_LD_PREL19 Entry Distance, In(Literal);

    R_AARCH64_TLSLE_ADD_TPREL_HI12 Thread Above(12), In(Addend);
    R_AARCH64_TLSLE_ADD_TPREL_LO12 Thread Whole, In(Addend);
    R_AARCH64_TLSLE_ADD_TPREL_LO12_NC Thread LOW, In(Addend);
    R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC Thread LOW, In(Offset1);
    R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC Thread LOW, In(Offset2);
    R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC Thread LOW, In(Offset4);
    R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC Thread LOW, In(Offset8);
    R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC Thread LOW, In(Offset16);
    R_AARCH64_TLSLE_MOVW_TPREL_G0 Thread Whole, In(Halfword);
    R_AARCH64_TLSLE_MOVW_TPREL_G0_NC Thread Bits(0, 16), In(Halfword);
    R_AARCH64_TLSLE_MOVW_TPREL_G1 Thread Above(16), In(Halfword);
    R_AARCH64_TLSLE_MOVW_TPREL_G1_NC Thread Bits(16, 16), In(Halfword);
    R_AARCH64_TLSLE_MOVW_TPREL_G2 Thread Above(32), In(Halfword);
    R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 ThreadEntry Pages, In(Page);
    R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC ThreadEntry LOW, In(Offset8);
    R_AARCH64_TLSIE_LD_GOTTPREL_PREL19 ThreadEntry Distance, In(Literal);
    R_AARCH64_TLSDESC_ADR_PAGE21 Thread Above(16), Into(MOVZ_X0_HIGH, Halfword);
    R_AARCH64_TLSDESC_LD64_LO12 Thread Bits(0, 16), Into(MOVK_X0, Halfword);
    R_AARCH64_TLSDESC_ADD_LO12 Thread Whole, Dropped;
    R_AARCH64_TLSDESC_CALL Thread Whole, Dropped;
    R_AARCH64_TLSGD_ADR_PAGE21 Thread Above(16), Into(MOVZ_X0_HIGH, Halfword);
    R_AARCH64_TLSGD_ADD_LO12_NC Thread Bits(0, 16), Into(MOVK_X0, Halfword);
    R_AARCH64_TLS_DTPREL Block Whole, Data(8);
}

/// What a type needs of a loader.
pub(crate) fn demand(kind: u32) -> Demand {
    match (kind, meaning(kind)) {
        (R_AARCH64_ABS64, _) => Demand::Word,
        (R_AARCH64_TLSGD_ADR_PAGE21 | R_AARCH64_TLSGD_ADD_LO12_NC, _) => Demand::Table(GotEntryKind::Module),
        (R_AARCH64_TLSDESC_ADR_PAGE21..=R_AARCH64_TLSDESC_CALL, _) => Demand::Table(GotEntryKind::Descriptor),
        (
            _,
            Some((Source::Symbol, _, Shape::In(Field::Jump | Field::Call | Field::Branch | Field::Test))),
        ) => Demand::Call,
        (_, Some((Source::Symbol, Part::Whole, _) | (Source::Symbol, _, Shape::In(Field::Halfword)))) => {
            Demand::Address
        }
        (_, Some((Source::Symbol, ..))) => Demand::Distance,
        (_, Some((Source::Entry, ..))) => Demand::Table(GotEntryKind::Address),
        (_, Some((Source::ThreadEntry, ..))) => Demand::Table(GotEntryKind::ThreadPointerOffset),
        (_, Some((Source::Thread, ..))) => Demand::ThreadOffset,
        (_, Some((Source::Block, ..)) | None) => Demand::Nothing,
    }
}

fn measure(source: Source, part: Part, addend: i64, values: &Values) -> Result<i64, RelocationError> {
    let start = match source {
        Source::Symbol | Source::Entry if values.thread_local.is_some() && values.is_loaded => {
            return Err(RelocationError::ThreadLocalMismatch);
        }
        Source::Symbol => values.symbol,
        // The addend would belong in the entry, and the table has one entry for each symbol.
        Source::Entry | Source::ThreadEntry => {
            values.got_entry.filter(|_| addend == 0).ok_or(RelocationError::Unsupported)?
        }
        Source::Thread => values.thread_offsets()?.from_thread_pointer,
        Source::Block => values.thread_offsets()?.in_block,
    };
    let (whole, page) = (start.wrapping_add_signed(addend), |address: u64| address & !0xfff);
    let value = match part {
        Part::Whole => whole,
        Part::Distance => whole.wrapping_sub(values.place),
        Part::Pages => page(whole).wrapping_sub(page(values.place)),
        Part::InTable => whole.wrapping_sub(values.got),
        Part::InTablePage => whole.wrapping_sub(page(values.got)),
        Part::Bits(first, count) => whole >> first & ((1 << count) - 1),
        Part::Above(first) => whole >> first,
    };
    Ok(value as i64)
}

/// What a relocation is to store.
struct Measured {
    value: i64,
    is_distance: bool,
    /// Whether it comes from the address of an undefined weak symbol.
    is_null: bool,
}

impl Measured {
    fn fill_data(self, following: &mut [u8], size: usize) -> Applied {
        if size < 8 && !self.is_null {
            let half = 1i64 << (8 * size - 1);
            let most = if self.is_distance { half - 1 } else { 2 * half - 1 };
            RelocationError::check(self.value, -half..=most, self.is_distance)?;
        }
        let place = following.get_mut(..size).ok_or(RelocationError::OutsideSection)?;
        ByteOrder::Little.write(place, self.value as u128);
        Ok(())
    }

    fn fill_instruction(self, following: &mut [u8], shape: Shape) -> Applied {
        let Self { value, is_distance, is_null } = self;
        let word: &mut [u8; 4] = following.first_chunk_mut().ok_or(RelocationError::OutsideSection)?;
        let (bits, field) = match shape {
            // As the ABI says, a branch to an undefined weak symbol goes to the next instruction.
            Shape::In(Field::Jump | Field::Call | Field::Branch | Field::Test) if is_null => {
                (NO_OPERATION, None)
            }
            // Its address must be 0 however far away that is, so the instruction becomes `mov`.
            Shape::In(field @ (Field::Page | Field::Near)) if is_null && field.encode(value).is_none() => {
                ((MOVZ_X0_HIGH | u32::from(word[0] & 31)).to_le_bytes(), None)
            }
            Shape::In(field) => (*word, Some(field)),
            Shape::Into(bits, field) => (bits.to_le_bytes(), Some(field)),
            Shape::Data(_) | Shape::Dropped => (NO_OPERATION, None),
        };
        *word = bits;
        let Some(field) = field else { return Ok(()) };
        RelocationError::check(value, field.range(), is_distance)?;
        field.store(value, word).then_some(()).ok_or(RelocationError::Misaligned)
    }
}

/// `add x0, ...; bl __tls_get_addr; nop` must end with the thread pointer added in place of the call.
fn replace_thread_call(following: &mut [u8]) -> Applied {
    match following.as_chunks_mut::<4>().0 {
        [_, call @ [.., 0x94..=0x97], last @ NO_OPERATION, ..] => {
            [*call, *last] = ADD_THREAD_POINTER.map(u32::to_le_bytes);
            Ok(())
        }
        _ => Err(RelocationError::UnexpectedCode),
    }
}

impl Machine for Relocator {
    fn relocation_name(&self, kind: u32) -> Option<&'static str> {
        name_of(kind)
    }

    fn plan(&self, _code: &[u8], relocation: &Relocation, _is_in_image: bool) -> Plan {
        match meaning(relocation.kind) {
            Some((Source::Entry, ..)) => Plan::Indirect(GotEntryKind::Address),
            Some((Source::ThreadEntry, ..)) => Plan::Indirect(GotEntryKind::ThreadPointerOffset),
            _ if relocation.kind == R_AARCH64_TLSGD_ADD_LO12_NC => {
                Plan::RewritesUpTo(relocation.offset.saturating_add(8))
            }
            _ => Plan::Direct,
        }
    }

    fn apply(&self, code: &mut [u8], relocation: &Relocation, values: &Values) -> Applied {
        if relocation.kind == R_AARCH64_NONE {
            return Ok(());
        }
        let kind = match (relocation.kind, values.got_entry) {
            (R_AARCH64_TLSDESC_CALL, Some(_)) => return Ok(()),
            (R_AARCH64_TLSDESC_ADR_PAGE21 | R_AARCH64_TLSGD_ADR_PAGE21, Some(_)) => {
                R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21
            }
            (R_AARCH64_TLSDESC_LD64_LO12, Some(_)) => R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
            (R_AARCH64_TLSDESC_ADD_LO12 | R_AARCH64_TLSGD_ADD_LO12_NC, Some(entry)) => {
                let to_entry = Relocation { kind: R_AARCH64_ADD_ABS_LO12_NC, ..*relocation };
                return self.apply(code, &to_entry, &Values { symbol: entry, ..Values::default() });
            }
            (kind, _) => kind,
        };
        let (source, part, shape) = meaning(kind).ok_or(RelocationError::Unsupported)?;
        let (value, is_distance) =
            (measure(source, part, relocation.addend, values)?, matches!(part, Part::Distance | Part::Pages));
        let following = usize::try_from(relocation.offset).ok().and_then(|offset| code.get_mut(offset..));
        let following = following.ok_or(RelocationError::OutsideSection)?;
        if relocation.kind == R_AARCH64_TLSGD_ADD_LO12_NC {
            replace_thread_call(following)?;
        }
        let measured =
            Measured { value, is_distance, is_null: values.is_missing && source == Source::Symbol };
        match shape {
            Shape::Data(size) => measured.fill_data(following, size),
            _ => measured.fill_instruction(following, shape),
        }
    }

    /// The block follows two words that the thread pointer points to.
    fn thread_block_offset(&self, _size: u64, align: u64) -> i64 {
        align.max(16) as i64
    }

    fn loader(&self) -> Option<&dyn embcc_link::Loader> {
        Some(self)
    }

    fn is_call(&self, kind: u32) -> bool {
        matches!(kind, R_AARCH64_CALL26 | R_AARCH64_JUMP26)
    }

    fn code_padding(&self) -> &'static [u8] {
        &NO_OPERATION
    }

    fn has_veneers(&self) -> bool {
        true
    }

    fn needs_veneer(&self, code: &[u8], relocation: &Relocation, values: &Values) -> bool {
        let reaches = |distance: u64| Field::Call.range().contains(&(distance as i64));
        self.is_call(relocation.kind)
            && reaches((code.len() as u64).wrapping_sub(relocation.offset))
            && !reaches(values.symbol.wrapping_add_signed(relocation.addend).wrapping_sub(values.place))
    }

    fn add_veneers(&self, _object: &Object<'_>, section: &mut Section<'_>, calls: &[(usize, Values)]) {
        VENEER.append(self, section, calls);
    }
}
