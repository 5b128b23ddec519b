//! The relocations of RISC-V, for a static executable.
//!
//! The lower part of a distance names the instruction with the upper part rather than the target. By the time it
//! is applied, relaxation has turned it into one of the kinds that stand alone.

use embcc_link::{
    Applied, Combined, Conflict, GotEntryKind, Machine, Plan, Relaxer, RelocationError, ThreadOffsets,
    Values, relocated_bytes,
};
use embcc_obj::constants::*;
use embcc_obj::{Object, Relocation};

use crate::isa::form::{self, Layout, split};

/// The linker's view of RISC-V.
#[derive(Clone, Copy, Debug)]
pub struct Relocator;

/// The lower part of the distance to the symbol, in an I-type and an S-type instruction. No file holds these.
pub(crate) const DISTANCE_LOW: [u32; 2] = [256, 257];
/// The lower part of the distance to the symbol's entry, for its address and for its thread offset.
pub(crate) const ENTRY_LOW: [u32; 2] = [258, 259];

impl Machine for Relocator {
    fn relocation_name(&self, kind: u32) -> Option<&'static str> {
        embcc_link::relocation_names!(kind, R_RISCV_NONE R_RISCV_32 R_RISCV_64 R_RISCV_RELATIVE R_RISCV_COPY R_RISCV_JUMP_SLOT
            R_RISCV_TLS_DTPREL32 R_RISCV_TLS_DTPREL64 R_RISCV_BRANCH R_RISCV_JAL R_RISCV_CALL R_RISCV_CALL_PLT
            R_RISCV_GOT_HI20 R_RISCV_TLS_GOT_HI20 R_RISCV_TLS_GD_HI20 R_RISCV_PCREL_HI20 R_RISCV_PCREL_LO12_I
            R_RISCV_PCREL_LO12_S R_RISCV_HI20 R_RISCV_LO12_I R_RISCV_LO12_S R_RISCV_TPREL_HI20
            R_RISCV_TPREL_LO12_I R_RISCV_TPREL_LO12_S R_RISCV_TPREL_ADD R_RISCV_ADD8 R_RISCV_ADD16 R_RISCV_ADD32
            R_RISCV_ADD64 R_RISCV_SUB6 R_RISCV_SUB8 R_RISCV_SUB16 R_RISCV_SUB32 R_RISCV_SUB64 R_RISCV_SET6
            R_RISCV_SET8 R_RISCV_SET16 R_RISCV_SET32 R_RISCV_ALIGN R_RISCV_RVC_BRANCH R_RISCV_RVC_JUMP
            R_RISCV_RVC_LUI R_RISCV_RELAX R_RISCV_32_PCREL R_RISCV_PLT32 R_RISCV_SET_ULEB128 R_RISCV_SUB_ULEB128
            R_RISCV_TLSDESC_HI20)
    }

    fn plan(&self, _code: &[u8], relocation: &Relocation, _is_in_image: bool) -> Plan {
        match relocation.kind {
            kind if kind == R_RISCV_GOT_HI20 || kind == ENTRY_LOW[0] => Plan::Indirect(GotEntryKind::Address),
            kind if kind == R_RISCV_TLS_GOT_HI20 || kind == ENTRY_LOW[1] => {
                Plan::Indirect(GotEntryKind::ThreadPointerOffset)
            }
            _ => Plan::Direct,
        }
    }

    fn apply(&self, code: &mut [u8], relocation: &Relocation, values: &Values) -> Applied {
        let mut field = Field { bytes: relocated_bytes(code, relocation)?, values, is_distance: false };
        let address = values.got_entry.unwrap_or(values.symbol).wrapping_add_signed(relocation.addend);
        let (target, distance) = (field.signed(address), field.signed(address.wrapping_sub(values.place)));
        let thread = |choose: fn(ThreadOffsets) -> u64| {
            let offsets = values.thread_offsets()?;
            Ok((choose(offsets) as i64).wrapping_add(relocation.addend))
        };
        let from_thread_pointer = thread(|offsets| offsets.from_thread_pointer);
        let in_block = thread(|offsets| offsets.in_block.wrapping_sub(0x800));
        match relocation.kind {
            R_RISCV_NONE | R_RISCV_RELAX | R_RISCV_TPREL_ADD => Ok(()),
            R_RISCV_TPREL_HI20 => field.upper(from_thread_pointer?),
            R_RISCV_TPREL_LO12_I => field.lower(&form::LOW, from_thread_pointer?),
            R_RISCV_TPREL_LO12_S => field.lower(&form::STORE_LOW, from_thread_pointer?),
            R_RISCV_TLS_DTPREL32 => field.update(32, |_| in_block.unwrap_or(0) as u64),
            R_RISCV_TLS_DTPREL64 => field.update(64, |_| in_block.unwrap_or(0) as u64),
            R_RISCV_TLS_GOT_HI20 => from_thread_pointer.and_then(|_| field.relative().upper(distance)),
            kind if ENTRY_LOW.contains(&kind) => field.lower(&form::LOW, distance),
            R_RISCV_TLS_GD_HI20 | R_RISCV_TLSDESC_HI20 => Err(RelocationError::Unsupported),
            _ if values.thread_local.is_some() && values.is_loaded => {
                Err(RelocationError::ThreadLocalMismatch)
            }

            R_RISCV_32 => field
                .check(target, [i32::MIN.into(), u32::MAX.into()])
                .and_then(|()| field.update(32, |_| address)),
            R_RISCV_32_PCREL | R_RISCV_PLT32 => {
                field.relative().check(distance, [i32::MIN.into(), i32::MAX.into()])?;
                field.update(32, |_| distance as u64)
            }
            R_RISCV_64 => field.update(64, |_| address),
            kind @ R_RISCV_ADD8..=R_RISCV_ADD64 => {
                field.update(8 << (kind - R_RISCV_ADD8), |old| old.wrapping_add(address))
            }
            kind @ R_RISCV_SUB8..=R_RISCV_SUB64 => {
                field.update(8 << (kind - R_RISCV_SUB8), |old| old.wrapping_sub(address))
            }
            kind @ R_RISCV_SET8..=R_RISCV_SET32 => field.update(8 << (kind - R_RISCV_SET8), |_| address),
            R_RISCV_SET6 => field.update(6, |_| address),
            R_RISCV_SUB6 => field.update(6, |old| old.wrapping_sub(address)),
            R_RISCV_SET_ULEB128 => field.update_leb128(|_| address),
            R_RISCV_SUB_ULEB128 => field.update_leb128(|old| old.wrapping_sub(address)),

            R_RISCV_HI20 => field.upper(target),
            R_RISCV_RVC_LUI => field.whole(&form::SIX_NOT_ZERO, 2, split(target).0),
            R_RISCV_LO12_I => field.lower(&form::LOW, target),
            R_RISCV_LO12_S => field.lower(&form::STORE_LOW, target),
            R_RISCV_PCREL_HI20 | R_RISCV_GOT_HI20 => field.relative().upper(distance),
            kind if kind == DISTANCE_LOW[0] => field.lower(&form::LOW, distance),
            kind if kind == DISTANCE_LOW[1] => field.lower(&form::STORE_LOW, distance),
            R_RISCV_BRANCH => field.relative().whole(&form::BRANCH, 4, distance),
            R_RISCV_JAL => field.relative().whole(&form::JUMP, 4, distance),
            R_RISCV_RVC_BRANCH => field.relative().whole(&form::SHORT_BRANCH, 2, distance),
            R_RISCV_RVC_JUMP => field.relative().whole(&form::SHORT_JUMP, 2, distance),
            R_RISCV_CALL | R_RISCV_CALL_PLT => {
                field.relative().upper(distance)?;
                Field { bytes: &mut field.bytes[4..], ..field }.lower(&form::LOW, distance)
            }
            R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S | R_RISCV_ALIGN => {
                Err(RelocationError::UnexpectedCode)
            }
            _ => Err(RelocationError::Unsupported),
        }
    }

    /// The block starts at the thread pointer.
    fn thread_block_offset(&self, _size: u64, _align: u64) -> i64 {
        0
    }

    fn is_call(&self, kind: u32) -> bool {
        matches!(kind, R_RISCV_CALL | R_RISCV_CALL_PLT)
    }

    /// Zeros are an illegal instruction at any alignment.
    fn code_padding(&self) -> &'static [u8] {
        &[0]
    }

    fn combine(&self, objects: &[&Object<'_>]) -> Result<Combined, Conflict> {
        crate::attributes::combine(objects)
    }

    fn choices_behind(&self, objects: &[&Object<'_>]) -> Option<embcc_targets::Choices> {
        crate::attributes::choices_behind(objects)
    }

    fn relaxer(&self) -> Option<&dyn Relaxer> {
        Some(self)
    }
}

/// The bytes from a relocated place to the end of its section.
struct Field<'a> {
    bytes: &'a mut [u8],
    values: &'a Values,
    is_distance: bool,
}

/// A word as the processor reads it.
pub(crate) fn signed(word: u64, is_64_bit: bool) -> i64 {
    if is_64_bit { word as i64 } else { (word as i32).into() }
}

impl Field<'_> {
    fn signed(&self, word: u64) -> i64 {
        signed(word, self.values.is_64_bit)
    }

    fn relative(&mut self) -> &mut Self {
        self.is_distance = true;
        self
    }

    fn first(&mut self, count: usize) -> Result<&mut [u8], RelocationError> {
        self.bytes.get_mut(..count).ok_or(RelocationError::OutsideSection)
    }

    /// A jump to a missing weak function is never made, so it need not reach.
    fn check(&self, value: i64, [minimum, maximum]: [i64; 2]) -> Applied {
        if self.values.is_missing {
            Ok(())
        } else {
            RelocationError::check(value, minimum..=maximum, self.is_distance)
        }
    }

    fn whole(&mut self, layout: &Layout, size: usize, value: i64) -> Applied {
        self.check(value, layout.range())?;
        layout.store(value, self.first(size)?);
        if layout.fits(value) || self.values.is_missing {
            Ok(())
        } else {
            Err(RelocationError::UnexpectedCode)
        }
    }

    fn upper(&mut self, value: i64) -> Applied {
        if self.values.is_64_bit {
            self.check(value, [i32::MIN, i32::MAX].map(|end| i64::from(end) - 0x800))?;
        }
        self.first(4).map(|bytes| form::UPPER.store(split(value).0, bytes))
    }

    fn lower(&mut self, layout: &Layout, value: i64) -> Applied {
        self.first(4).map(|bytes| layout.store(value, bytes))
    }

    /// Changes the low `bits` of a number.
    fn update(&mut self, bits: u32, change: impl FnOnce(u64) -> u64) -> Applied {
        let (order, bytes) = (embcc_base::ByteOrder::Little, self.first(bits.div_ceil(8) as usize)?);
        let (old, mask) = (order.read(bytes) as u64, u64::MAX >> (64 - bits));
        order.write(bytes, (old & !mask | change(old) & mask).into());
        Ok(())
    }

    /// The number keeps its length, so the first of a pair of changes may wrap round.
    fn update_leb128(&mut self, change: impl FnOnce(u64) -> u64) -> Applied {
        let length = self.bytes.iter().take(10).take_while(|byte| **byte >= 0x80).count() + 1;
        let bytes = self.first(length)?;
        let mut number = change(bytes.iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)));
        for byte in bytes {
            (*byte, number) = (*byte & 0x80 | number as u8 & 0x7f, number >> 7);
        }
        Ok(())
    }
}
