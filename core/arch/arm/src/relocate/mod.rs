//! The relocations of Arm, for a static executable on a processor that runs only Thumb code.
//!
//! A function's symbol has its lowest bit set, which an address keeps and a branch drops. Addends come in the
//! relocated bytes, and are read out once, before anything needs them.

mod abi;
mod gateway;
mod veneer;

pub(crate) use gateway::ENTRY_PREFIX;

use embcc_base::ByteOrder;
use embcc_link::{Applied, Combined, Conflict, GotEntryKind, Machine, Plan, RelocationError, Values};
use embcc_obj::constants::*;
use embcc_obj::{Object, Relocation, Section};

use crate::isa::field::{Fixup, RELOCATIONS, read_instruction, write_instruction};

/// The linker's view of Arm.
#[derive(Clone, Copy, Debug)]
pub struct Relocator;

/// What a relocation fills.
#[derive(Clone, Copy)]
enum Shape {
    Nothing,
    /// So many bits, in as many bytes as they need.
    Data(u32),
    /// An instruction's field, and whether that holds a distance.
    Instruction(Fixup, bool),
}

/// Tells `bl` from `blx`, which would leave Thumb state.
const STAYS_IN_THUMB: u32 = 1 << 12;
/// A `b` over a `nop`: four bytes that do nothing on any processor.
const SKIP: u32 = 0xe000_bf00;

/// The types with the ABI's names, and the bits that those for data fill.
#[rustfmt::skip]
const TYPES: &[(u32, &str, Option<u32>)] = &[
    (R_ARM_NONE, "R_ARM_NONE", Some(0)), (R_ARM_V4BX, "R_ARM_V4BX", Some(0)),
    (R_ARM_ABS32, "R_ARM_ABS32", Some(32)), (R_ARM_REL32, "R_ARM_REL32", Some(32)),
    (R_ARM_ABS16, "R_ARM_ABS16", Some(16)), (R_ARM_ABS8, "R_ARM_ABS8", Some(8)),
    (R_ARM_TARGET1, "R_ARM_TARGET1", Some(32)), (R_ARM_TARGET2, "R_ARM_TARGET2", Some(32)),
    (R_ARM_PREL31, "R_ARM_PREL31", Some(31)), (R_ARM_GOTOFF, "R_ARM_GOTOFF32", Some(32)),
    (R_ARM_GOTPC, "R_ARM_BASE_PREL", Some(32)), (R_ARM_GOT32, "R_ARM_GOT_BREL", Some(32)),
    (R_ARM_GOT_PREL, "R_ARM_GOT_PREL", Some(32)), (R_ARM_TLS_LE32, "R_ARM_TLS_LE32", Some(32)),
    (R_ARM_TLS_IE32, "R_ARM_TLS_IE32", Some(32)), (R_ARM_TLS_LDO32, "R_ARM_TLS_LDO32", Some(32)),
    (R_ARM_THM_PC22, "R_ARM_THM_CALL", None), (R_ARM_THM_JUMP24, "R_ARM_THM_JUMP24", None),
    (R_ARM_THM_JUMP19, "R_ARM_THM_JUMP19", None), (R_ARM_THM_PC11, "R_ARM_THM_JUMP11", None),
    (R_ARM_THM_PC9, "R_ARM_THM_JUMP8", None), (R_ARM_THM_JUMP6, "R_ARM_THM_JUMP6", None),
    (R_ARM_THM_PC8, "R_ARM_THM_PC8", None), (R_ARM_THM_PC12, "R_ARM_THM_PC12", None),
    (R_ARM_THM_ALU_PREL_11_0, "R_ARM_THM_ALU_PREL_11_0", None),
    (R_ARM_THM_MOVW_ABS_NC, "R_ARM_THM_MOVW_ABS_NC", None), (R_ARM_THM_MOVT_ABS, "R_ARM_THM_MOVT_ABS", None),
    (R_ARM_THM_MOVW_PREL_NC, "R_ARM_THM_MOVW_PREL_NC", None), (R_ARM_THM_MOVT_PREL, "R_ARM_THM_MOVT_PREL", None),
    (R_ARM_PC24, "R_ARM_PC24", None), (R_ARM_CALL, "R_ARM_CALL", None), (R_ARM_JUMP24, "R_ARM_JUMP24", None),
    (R_ARM_MOVW_ABS_NC, "R_ARM_MOVW_ABS_NC", None), (R_ARM_MOVT_ABS, "R_ARM_MOVT_ABS", None),
    (R_ARM_SBREL32, "R_ARM_SBREL32", None), (R_ARM_TLS_GD32, "R_ARM_TLS_GD32", None),
    (R_ARM_TLS_LDM32, "R_ARM_TLS_LDM32", None),
];

impl Shape {
    fn of(kind: u32) -> Option<Self> {
        match RELOCATIONS.iter().find(|entry| entry.0 == kind) {
            Some(&(_, fixup, is_relative)) => Some(Self::Instruction(fixup, is_relative)),
            None => match TYPES.iter().find(|entry| entry.0 == kind)?.2? {
                0 => Some(Self::Nothing),
                bits => Some(Self::Data(bits)),
            },
        }
    }

    /// The bytes that it takes up at `offset`.
    fn range(self, offset: u64) -> Option<core::ops::Range<usize>> {
        let size = match self {
            Self::Nothing => 0,
            Self::Data(bits) => bits.div_ceil(8) as usize,
            Self::Instruction(fixup, _) => fixup.size(),
        };
        let start = usize::try_from(offset).ok()?;
        Some(start..start.checked_add(size)?)
    }
}

/// The distance between two addresses, which wrap around at 32 bits.
fn distance(to: u64, from: u64) -> i64 {
    (to.wrapping_sub(from) as i32).into()
}

/// The symbol plus the addend, with the bit of a Thumb function.
fn address(relocation: &Relocation, values: &Values) -> u64 {
    let thumb_bit = u64::from(values.is_function) & values.symbol;
    (values.symbol - thumb_bit).wrapping_add_signed(relocation.addend) | thumb_bit
}

fn branch_distance(relocation: &Relocation, values: &Values) -> i64 {
    distance(address(relocation, values) & !1, values.place)
}

fn fill_data(place: &mut [u8], bits: u32, relocation: &Relocation, values: &Values) -> Applied {
    let target = address(relocation, values);
    let entry = values.got_entry.unwrap_or(0).wrapping_add_signed(relocation.addend);
    let is_thread_local = matches!(relocation.kind, R_ARM_TLS_LE32 | R_ARM_TLS_IE32 | R_ARM_TLS_LDO32);
    if values.is_loaded && !values.is_missing && is_thread_local != values.thread_local.is_some() {
        return Err(RelocationError::ThreadLocalMismatch);
    }
    let offsets = values.thread_local.unwrap_or_default();
    let value = match relocation.kind {
        R_ARM_REL32 | R_ARM_TARGET2 => distance(target, values.place),
        R_ARM_PREL31 if values.is_missing => 0,
        R_ARM_PREL31 => distance(target, values.place),
        R_ARM_GOTOFF => distance(target, values.got),
        R_ARM_GOTPC => distance(values.got, values.place) + relocation.addend,
        R_ARM_GOT32 => distance(entry, values.got),
        R_ARM_GOT_PREL | R_ARM_TLS_IE32 => distance(entry, values.place),
        R_ARM_TLS_LE32 => distance(offsets.from_thread_pointer, 0) + relocation.addend,
        R_ARM_TLS_LDO32 => distance(offsets.in_block, 0) + relocation.addend,
        _ => distance(target, 0),
    };
    let half = 1 << (bits - 1);
    let kept = if bits == 31 { u32::from(place[3] & 0x80) << 24 } else { 0 };
    RelocationError::check(value, -half..=if bits == 31 { half - 1 } else { 2 * half - 1 }, bits == 31)?;
    ByteOrder::Little.write(place, (value as u32 & u32::MAX >> (32 - bits) | kept).into());
    Ok(())
}

fn fill_instruction(
    place: &mut [u8],
    (fixup, is_relative): (Fixup, bool),
    relocation: &Relocation,
    values: &Values,
) -> Applied {
    if values.thread_local.is_some() {
        return Err(RelocationError::ThreadLocalMismatch);
    }
    let is_branch = fixup.is_relative() && !fixup.counts_from_word();
    // As the ABI says, a branch to an undefined weak symbol goes to the next instruction.
    if is_branch && values.is_missing {
        write_instruction(SKIP, place);
        return Ok(());
    }
    let value = match is_relative {
        true if is_branch => branch_distance(relocation, values),
        true if fixup.counts_from_word() => distance(address(relocation, values), values.place & !3),
        true => distance(address(relocation, values), values.place),
        false => distance(address(relocation, values), 0),
    };
    RelocationError::check(value, fixup.range(), is_relative)?;
    if fixup == Fixup::Call {
        write_instruction(read_instruction(place) | STAYS_IN_THUMB, place);
    }
    fixup.store(value, place).then_some(()).ok_or(RelocationError::Misaligned)
}

impl Machine for Relocator {
    fn relocation_name(&self, kind: u32) -> Option<&'static str> {
        TYPES.iter().find(|entry| entry.0 == kind).map(|entry| entry.1)
    }

    fn addend_in_place(&self, code: &[u8], relocation: &Relocation) -> Option<i64> {
        let shape = Shape::of(relocation.kind)?;
        let place = code.get(shape.range(relocation.offset)?)?;
        match shape {
            Shape::Nothing => None,
            Shape::Data(bits) => {
                Some(((ByteOrder::Little.read(place) as i32) << (32 - bits) >> (32 - bits)).into())
            }
            Shape::Instruction(fixup, _) => Some(fixup.addend(read_instruction(place))),
        }
    }

    fn plan(&self, _code: &[u8], relocation: &Relocation, _is_in_image: bool) -> Plan {
        match relocation.kind {
            R_ARM_GOT32 | R_ARM_GOT_PREL => Plan::Indirect(GotEntryKind::Address),
            R_ARM_TLS_IE32 => Plan::Indirect(GotEntryKind::ThreadPointerOffset),
            _ => Plan::Direct,
        }
    }

    fn apply(&self, code: &mut [u8], relocation: &Relocation, values: &Values) -> Applied {
        let shape = Shape::of(relocation.kind).ok_or(RelocationError::Unsupported)?;
        let place = shape.range(relocation.offset).and_then(|range| code.get_mut(range));
        let place = place.ok_or(RelocationError::OutsideSection)?;
        match shape {
            Shape::Nothing => Ok(()),
            Shape::Data(bits) => fill_data(place, bits, relocation, values),
            Shape::Instruction(fixup, is_relative) => {
                fill_instruction(place, (fixup, is_relative), relocation, values)
            }
        }
    }

    /// The block follows two words that the thread pointer points to.
    fn thread_block_offset(&self, _size: u64, align: u64) -> i64 {
        align.max(8) as i64
    }

    fn is_call(&self, kind: u32) -> bool {
        matches!(kind, R_ARM_THM_PC22 | R_ARM_THM_JUMP24)
    }

    fn code_padding(&self) -> &'static [u8] {
        &[0]
    }

    fn prepare(&self, object: &mut Object<'_>) {
        gateway::add_gateways(object);
    }

    fn combine(&self, objects: &[&Object<'_>]) -> Result<Combined, Conflict> {
        abi::combine(objects)
    }

    fn choices_behind(&self, objects: &[&Object<'_>]) -> Option<embcc_targets::Choices> {
        abi::choices_behind(objects)
    }

    fn has_veneers(&self) -> bool {
        true
    }

    fn needs_veneer(&self, code: &[u8], relocation: &Relocation, values: &Values) -> bool {
        let Some(Shape::Instruction(fixup @ (Fixup::Call | Fixup::Jump24 | Fixup::Jump19), _)) =
            Shape::of(relocation.kind)
        else {
            return false;
        };
        let to_end = (code.len() as u64).checked_sub(relocation.offset.saturating_add(4));
        to_end.is_some_and(|to_end| to_end < *fixup.range().end() as u64)
            && !fixup.range().contains(&branch_distance(relocation, values))
    }

    fn add_veneers(&self, object: &Object<'_>, section: &mut Section<'_>, calls: &[(usize, Values)]) {
        veneer::for_object(object).append(self, section, calls);
    }

    fn import_library(
        &self,
        image: &[embcc_obj::Symbol<'_>],
        format: embcc_obj::Format,
    ) -> Option<Object<'static>> {
        Some(gateway::import_library(image, format))
    }
}
