//! The shorter code that known addresses allow.
//!
//! A call becomes a `jal` or a compressed jump. The upper part of an address goes away if the address is near
//! zero or near the global pointer, and its users then count from there.

use embcc_link::{Relaxer, Rewrite, Role, Site};
use embcc_obj::constants::*;
use embcc_targets::riscv::Features;

use crate::isa::Mnemonic::{Jal, Jalr, Lui};
use crate::isa::form::{LOW, split};
use crate::isa::names::{GP, ZERO};
use crate::isa::{self, Instruction};
use crate::relocate::{DISTANCE_LOW, ENTRY_LOW, Relocator, signed};

/// Compilers use one upper part for all the words of a scalar, though its symbol may have no size.
const WIDEST_SCALAR: u64 = 16;
const BASE_SHIFT: u32 = 15;

impl Relaxer for Relocator {
    fn role(&self, kind: u32) -> Role {
        match kind {
            R_RISCV_RELAX => Role::Marker,
            R_RISCV_ALIGN => Role::Alignment,
            R_RISCV_PCREL_HI20 | R_RISCV_GOT_HI20 | R_RISCV_TLS_GOT_HI20 => Role::Leader,
            R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S => Role::Follower,
            _ => Role::Other,
        }
    }

    fn global_pointer(&self) -> &'static [u8] {
        b"__global_pointer$"
    }

    fn global_reach(&self) -> u64 {
        0x800
    }

    fn write_padding(&self, bytes: &mut [u8]) {
        isa::write_nops(bytes);
    }

    fn rewrite(&self, site: &Site<'_>) -> Option<Rewrite> {
        let code = Code { site, features: Features::of_object(site.format.flags, site.format.is_64_bit) };
        let bits = u32::from_le_bytes(*site.code.first_chunk()?);
        let same = Rewrite { old_length: 4, length: 4, bits, kind: site.kind, bias: 0 };
        let destination = (bits >> 7) as u8;
        let is_store = usize::from(matches!(site.kind, R_RISCV_LO12_S | R_RISCV_PCREL_LO12_S));
        let absolute_low = [R_RISCV_LO12_I, R_RISCV_LO12_S][is_store];
        let rebased = |(base, address): (u8, u64)| Rewrite {
            bits: bits & !(31 << BASE_SHIFT) | u32::from(base) << BASE_SHIFT,
            kind: absolute_low,
            bias: address.wrapping_neg() as i64,
            ..same
        };
        match (site.kind, site.leader) {
            (R_RISCV_HI20 | R_RISCV_PCREL_HI20, _)
                if site.is_marked && site.least_length == 0 && code.has_base_throughout() =>
            {
                Some(Rewrite { length: 0, kind: R_RISCV_NONE, ..same })
            }
            (R_RISCV_HI20, _) if site.is_marked => {
                let short =
                    Instruction::new(Lui, destination, ZERO, ZERO).with(split(code.signed(site.target)).0);
                code.encode(short, [R_RISCV_RVC_LUI, R_RISCV_HI20], 4)
                    .filter(|_| code.is_in_reach(site.target))
            }
            // On RV64 a missing symbol's zero is out of reach from 2 GiB.
            (R_RISCV_PCREL_HI20, _)
                if !code.is_in_reach(site.target.wrapping_sub(site.place))
                    && code.is_in_reach(site.target) =>
            {
                let (_, bits) = isa::encode(&Instruction::new(Lui, destination, ZERO, ZERO), 0)?;
                Some(Rewrite { bits, kind: R_RISCV_HI20, ..same })
            }
            (R_RISCV_LO12_I | R_RISCV_LO12_S, _) if site.is_marked => code.base_for(site.target).map(rebased),
            (R_RISCV_CALL | R_RISCV_CALL_PLT, _) if site.is_marked => {
                let (_, second) =
                    isa::decode(site.code.get(4..)?, 0).filter(|(_, second)| second.mnemonic == Jalr)?;
                let distance = code.signed(site.target.wrapping_sub(site.place));
                let jump = Instruction::new(Jal, second.registers[0], ZERO, ZERO).with(distance);
                code.encode(jump, [R_RISCV_RVC_JUMP, R_RISCV_JAL], 8)
            }
            (_, Some((R_RISCV_NONE, _))) => code.base_for(site.target).map(rebased),
            (_, Some((R_RISCV_HI20, _))) => Some(Rewrite { kind: absolute_low, ..same }),
            (_, Some((leader, leader_place))) => {
                let kind = match leader {
                    R_RISCV_GOT_HI20 => ENTRY_LOW[0],
                    R_RISCV_TLS_GOT_HI20 => ENTRY_LOW[1],
                    _ => DISTANCE_LOW[is_store],
                };
                Some(Rewrite { kind, bias: site.place.wrapping_sub(leader_place) as i64, ..same })
            }
            _ => None,
        }
    }
}

struct Code<'a> {
    site: &'a Site<'a>,
    /// Those of the site's object.
    features: Features,
}

impl Code<'_> {
    fn signed(&self, word: u64) -> i64 {
        signed(word, self.site.format.is_64_bit)
    }

    /// Whether an upper and a lower part can make `word`.
    fn is_in_reach(&self, word: u64) -> bool {
        !self.site.format.is_64_bit || i32::try_from(word.wrapping_add(0x800) as i64).is_ok()
    }

    /// A register from which twelve bits reach `address`, and what it holds.
    fn base_for(&self, address: u64) -> Option<(u8, u64)> {
        let mut bases = [(ZERO, 0)].into_iter().chain(self.site.global_pointer.map(|value| (GP, value)));
        bases.find(|(_, value)| LOW.fits(self.signed(address.wrapping_sub(*value))))
    }

    /// Whether every lower part that may share the site's upper part can do without it.
    fn has_base_throughout(&self) -> bool {
        let Site { target, target_size, .. } = *self.site;
        let first = self.base_for(target);
        first.is_some() && first == self.base_for(target.wrapping_add(target_size.max(WIDEST_SCALAR) - 1))
    }

    /// The shortest encoding that the site allows, with the relocation for a compressed and for a whole one.
    fn encode(&self, instruction: Instruction, [short, whole]: [u32; 2], old_length: u8) -> Option<Rewrite> {
        let features = if self.site.least_length > 2 { self.features - Features::C } else { self.features };
        let (row, bits) =
            isa::encode(&instruction, features.bits()).filter(|_| self.site.least_length <= 4)?;
        let length = row.size();
        Some(Rewrite { old_length, length, bits, kind: if length == 2 { short } else { whole }, bias: 0 })
    }
}
