//! The relocations of AVR, and the shorter calls that known addresses allow.
//!
//! Data lies at 0x800000 in ELF files, which 16 bits of an address leave out. A pointer to a function counts
//! words, so it reaches 128 KiB. On a larger chip each function whose address is taken gets a `jmp` in the table
//! that other machines have for addresses, and the pointer is to that if the function itself is too far.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::ByteOrder;
use embcc_link::{
    Applied, Combined, Conflict, GotEntryKind, Machine, Plan, Relaxer, RelocationError, Rewrite, Role, Site,
    Values, relocated_bytes, relocation_names,
};
use embcc_obj::constants::*;
use embcc_obj::{Binding, Object, Relocation, Symbol, SymbolKind};
use embcc_targets::Choices;
use embcc_targets::avr::{DATA_ORIGIN, LARGE_ARCHITECTURE, SMALL_ARCHITECTURE, chip_with_core};

use crate::isa::Mnemonic;
use crate::isa::field::{self, Field, Unit};

/// The linker's view of AVR.
#[derive(Clone, Copy, Debug)]
pub struct Relocator;

/// Added to a kind of relocation that may lead to a `jmp`. No file holds these kinds, or the next.
const BY_JUMP: u32 = 0x100;
/// Store and subtract an address, in as many bytes as are added to the kind.
const SET: u32 = 0x200;
const SUBTRACT: u32 = 0x300;
/// A relative jump that may go round the end of the flash.
const WRAPPING: u32 = 0x400;

const POINTER_REACH: u64 = 1 << 17;

fn architecture(object: &Object<'_>) -> u32 {
    object.format.flags & EF_AVR_ARCH
}

/// Gives a relocation a symbol of its own, so many bytes from that which it has.
fn displace(object: &mut Object<'_>, relocation: &mut Relocation, by: i64) {
    let original = &object.symbols[relocation.symbol];
    let symbol = Symbol {
        binding: Binding::Local,
        kind: SymbolKind::Unknown,
        place: original.place,
        value: original.value.wrapping_add_signed(by),
        ..Symbol::undefined(&b".L"[..])
    };
    (relocation.symbol, relocation.addend) = (object.symbols.push(symbol), 0);
}

impl Machine for Relocator {
    fn relocation_name(&self, kind: u32) -> Option<&'static str> {
        relocation_names!(kind & !BY_JUMP, R_AVR_NONE R_AVR_32 R_AVR_7_PCREL R_AVR_13_PCREL R_AVR_16 R_AVR_16_PM
            R_AVR_LO8_LDI R_AVR_HI8_LDI R_AVR_HH8_LDI R_AVR_LO8_LDI_NEG R_AVR_HI8_LDI_NEG R_AVR_HH8_LDI_NEG
            R_AVR_LO8_LDI_PM R_AVR_HI8_LDI_PM R_AVR_HH8_LDI_PM R_AVR_LO8_LDI_PM_NEG R_AVR_HI8_LDI_PM_NEG
            R_AVR_HH8_LDI_PM_NEG R_AVR_CALL R_AVR_LDI R_AVR_6 R_AVR_6_ADIW R_AVR_MS8_LDI R_AVR_MS8_LDI_NEG
            R_AVR_LO8_LDI_GS R_AVR_HI8_LDI_GS R_AVR_8 R_AVR_8_LO8 R_AVR_8_HI8 R_AVR_8_HLO8 R_AVR_LDS_STS_16
            R_AVR_PORT6 R_AVR_PORT5 R_AVR_32_PCREL)
    }

    /// A difference names its end and holds its length. It becomes a pair, of which each end moves by itself.
    fn prepare(&self, object: &mut Object<'_>) {
        let is_large = architecture(object) == LARGE_ARCHITECTURE;
        let is_small = architecture(object) == SMALL_ARCHITECTURE;
        for id in object.sections.keys() {
            let (mut relocations, mut added) =
                (core::mem::take(&mut object.sections[id].relocations), Vec::new());
            for relocation in &mut relocations {
                let is_callable =
                    field::meaning(relocation.kind).is_some_and(|(_, part)| part.unit == Unit::Callable);
                if is_large && is_callable {
                    relocation.kind += BY_JUMP;
                    if object.symbols[relocation.symbol].kind == SymbolKind::Section {
                        displace(object, relocation, relocation.addend);
                    }
                } else if is_small && relocation.kind == R_AVR_13_PCREL {
                    relocation.kind = WRAPPING;
                } else if let R_AVR_DIFF8..=R_AVR_DIFF32 = relocation.kind {
                    let size = 1 << (relocation.kind - R_AVR_DIFF8);
                    let place = usize::try_from(relocation.offset)
                        .ok()
                        .and_then(|at| object.sections[id].data.get(at..)?.get(..size));
                    let length = place.map_or(0, |bytes| ByteOrder::Little.read(bytes) as i64);
                    let mut start = Relocation { kind: SUBTRACT + size as u32, ..*relocation };
                    displace(object, &mut start, relocation.addend.wrapping_sub(length));
                    relocation.kind = SET + size as u32;
                    added.push(start);
                }
            }
            relocations.append(&mut added);
            object.sections[id].relocations = relocations;
        }
    }

    fn plan(&self, _code: &[u8], relocation: &Relocation, is_in_image: bool) -> Plan {
        let may_jump = relocation.kind & !0xff == BY_JUMP && is_in_image && relocation.addend == 0;
        if may_jump { Plan::Indirect(GotEntryKind::Address) } else { Plan::Direct }
    }

    fn address_entry(&self, address: u64) -> u64 {
        let mut jump = u32::from(Mnemonic::Jmp.rows()[0].bits).to_le_bytes();
        // What is not code is never reached through its entry.
        Field::Far.store(address as i64, &mut jump).map_or(0, |()| u32::from_le_bytes(jump).into())
    }

    fn apply(&self, code: &mut [u8], relocation: &Relocation, values: &Values) -> Applied {
        let bytes = relocated_bytes(code, relocation)?;
        let symbol = values.got_entry.filter(|_| values.symbol >= POINTER_REACH).unwrap_or(values.symbol);
        let address = symbol.wrapping_add_signed(relocation.addend) as i64;
        let distance = address.wrapping_sub(values.place as i64);
        match relocation.kind {
            R_AVR_NONE => return Ok(()),
            WRAPPING => {
                RelocationError::check(address, 0..=field::SMALL_FLASH - 1, false)?;
                return Field::Near.store(field::shorter_way_round(distance), bytes);
            }
            R_AVR_32_PCREL => return Field::Data(4).store(distance, bytes),
            kind if matches!(kind & !0xff, SET | SUBTRACT) => {
                let place = bytes.get_mut(..(kind & 7) as usize).ok_or(RelocationError::OutsideSection)?;
                let old = ByteOrder::Little.read(place) as i64;
                ByteOrder::Little
                    .write(place, if kind >= SUBTRACT { old.wrapping_sub(address) } else { address } as u128);
                return Ok(());
            }
            _ => {}
        }
        let (field, part) = field::meaning(relocation.kind & !BY_JUMP).ok_or(RelocationError::Unsupported)?;
        let is_data = symbol >> 23 == u64::from(DATA_ORIGIN >> 23);
        let value = match field {
            _ if field.is_distance() && values.is_missing => 2,
            _ if field.is_distance() => distance,
            _ if part.unit == Unit::Callable => {
                RelocationError::check(address, 0..=POINTER_REACH as i64 - 1, false)?;
                part.of(address)
            }
            Field::Data(2) if is_data || !values.is_loaded => address & 0xffff,
            _ => part.of(address),
        };
        field.store(value, bytes)
    }

    fn thread_block_offset(&self, _size: u64, _align: u64) -> i64 {
        0
    }

    fn choices_behind(&self, objects: &[&Object<'_>]) -> Option<Choices> {
        let chip = objects.iter().find_map(|object| chip_with_core(architecture(object)))?;
        Some(Choices { mcu: Some(chip), ..Choices::default() })
    }

    fn is_call(&self, kind: u32) -> bool {
        matches!(kind, R_AVR_CALL | R_AVR_13_PCREL | WRAPPING)
    }

    fn code_padding(&self) -> &'static [u8] {
        &[0]
    }

    /// Return addresses have three bytes in some code and two in the rest.
    fn combine(&self, objects: &[&Object<'_>]) -> Result<Combined, Conflict> {
        let mut kinds =
            objects.iter().enumerate().filter(|(_, it)| it.has_code()).map(|(at, it)| (at, architecture(it)));
        let Some(first) = kinds.next() else { return Ok(Combined::default()) };
        match kinds.find(|other| other.1 != first.1) {
            Some(other) => {
                Err(Conflict([first, other].map(|(at, kind)| (at, format!("is for avr{kind}"))).into()))
            }
            None => Ok(Combined { flags: first.1, attributes: None }),
        }
    }

    fn relaxer(&self) -> Option<&dyn Relaxer> {
        Some(self)
    }
}

impl Relaxer for Relocator {
    fn role(&self, kind: u32) -> Role {
        if kind == R_AVR_NONE { Role::Marker } else { Role::Other }
    }

    fn global_pointer(&self) -> &'static [u8] {
        b""
    }

    fn global_reach(&self) -> u64 {
        0
    }

    fn write_padding(&self, bytes: &mut [u8]) {
        bytes.fill(0);
    }

    fn rewrite(&self, site: &Site<'_>) -> Option<Rewrite> {
        let is_call = u16::from_le_bytes(*site.code.first_chunk::<4>()?.first_chunk()?)
            == Mnemonic::Call.rows()[0].bits;
        let bits = if is_call { Mnemonic::Rcall } else { Mnemonic::Rjmp }.rows()[0].bits.into();
        let reaches = Field::Near.range().contains(&(site.target.wrapping_sub(site.place) as i64));
        (site.kind == R_AVR_CALL && site.is_marked && site.least_length <= 2 && reaches).then_some(Rewrite {
            old_length: 4,
            length: 2,
            bits,
            kind: R_AVR_13_PCREL,
            bias: 0,
        })
    }
}
