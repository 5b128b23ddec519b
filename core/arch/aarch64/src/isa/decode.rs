//! Bits back into an instruction. Each slot of a row says what it would have to hold, and the row names the bits
//! if that reading encodes to them again. Of several such rows, the alias with the fewest operands wins.

use alloc::string::String;

use embcc_asm::{Decoded, Decoder, Value};

use super::encode::encode;
use super::field::Field;
use super::memory::Access;
use super::names::{Family, STATE_FIELDS};
use super::slot::{Fitting, Slot, require};
use super::table::{Row, TABLE};
use super::{Indexing, Instruction, Mnemonic, Operand, Register, Shift, View, print, suffix};

/// The bits of the major opcode that no operand reaches.
const CLASS: u32 = 0x1c00_0000;
/// The bits that the suffix of an atomic instruction may clear.
const ACCESS_SIZE: u32 = 3 << 30;
const SCALARS: [View; 5] = [View::B, View::H, View::S, View::D, View::Q];

#[derive(Default)]
pub(super) struct Disassembler {
    /// The register that the instruction before has loaded with a page, and that page.
    page: Option<(u8, u64)>,
}

impl Decoder for Disassembler {
    fn decode(&mut self, bytes: &[u8], address: u64) -> Decoded {
        let page = self.page.take();
        let Some(reading) = bytes.first_chunk().and_then(|word| decode(u32::from_le_bytes(*word))) else {
            return Decoded::new(4, None);
        };
        let (instruction, mut text) = (reading.instruction, String::with_capacity(32));
        let mut decoded = Decoded::new(4, print::write(&mut text, &instruction).ok().map(|()| text));
        decoded.target = reading.target.map(|field| {
            let origin = if field == Field::Page { address & !0xfff } else { address };
            origin.wrapping_add_signed(instruction.value.addend)
        });
        match (instruction.mnemonic, instruction.operands) {
            (Mnemonic::Adrp, [Operand::Register(to), ..]) => {
                self.page = decoded.target.map(|page| (to.number, page))
            }
            (_, [_, Operand::Base(base, Indexing::Offset), offset, Operand::None, _])
            | (
                Mnemonic::Add,
                [_, Operand::Register(Register { number: base, .. }), offset, Operand::None, _],
            ) => {
                decoded.reaches = page.filter(|page| page.0 == base).and_then(|(_, page)| match offset {
                    Operand::None => Some(page),
                    Operand::Number(offset) => Some(page.wrapping_add_signed(offset.into())),
                    _ => None,
                });
            }
            _ => {}
        }
        decoded
    }

    fn restart(&mut self) {
        self.page = None;
    }

    fn grouping(&self, _: usize) -> (usize, usize) {
        (4, 4)
    }
}

fn decode(bits: u32) -> Option<Reading> {
    let rank = |reading: &Reading| {
        use Mnemonic::*;
        (reading.count, matches!(reading.instruction.mnemonic, Sbfm | Bfm | Ubfm | Rev64))
    };
    let mut best: Option<Reading> = None;
    for &(mnemonic, _, rows) in TABLE {
        for row in rows.iter().filter(|row| row.bits & !bits == 0) {
            let sizes = if row.sizes.is_empty() { &[(View::X, 0)] } else { row.sizes };
            for &(view, size) in sizes {
                if size & !ACCESS_SIZE & !bits == 0
                    && ((row.bits | size) ^ bits) & CLASS == 0
                    && let Some(reading) = Reading::of(bits, mnemonic, row, (view, size))
                    && best.as_ref().is_none_or(|best| rank(&reading) < rank(best))
                    && encode(&reading.instruction).is_some_and(|encoding| encoding.bits == bits)
                {
                    best = Some(reading);
                }
            }
        }
    }
    best
}

/// One attempt to read some bits by a row, with one view of its registers.
struct Reading {
    bits: u32,
    view: View,
    instruction: Instruction,
    /// How many operands it has.
    count: usize,
    target: Option<Field>,
}

impl Reading {
    fn of(bits: u32, mnemonic: Mnemonic, row: &Row, (view, size): (View, u32)) -> Option<Self> {
        let mut reading =
            Self { bits, view, instruction: Instruction::new(mnemonic, []), count: 0, target: None };
        row.slots.iter().try_for_each(|slot| reading.slot(*slot, size))?;
        (Fitting::of(&reading.instruction, row.bits, row.sizes, row.slots)?.bits == bits).then_some(reading)
    }

    fn field(&self, at: u8, width: u8) -> u32 {
        self.bits >> at & ((1 << width) - 1)
    }

    fn signed(&self, at: u8, width: u8) -> i32 {
        (self.bits << (32 - at - width)) as i32 >> (32 - width)
    }

    fn push(&mut self, operand: Operand) -> Option<()> {
        *self.instruction.operands.get_mut(self.count)? = operand;
        self.count += 1;
        Some(())
    }

    fn register_at(&self, view: View, at: u8) -> Register {
        view.of(self.field(at, 5) as u8)
    }

    fn register(&mut self, view: View, at: u8) -> Option<()> {
        self.push(self.register_at(view, at).into())
    }

    fn number_or_stack(&self, at: u8) -> u8 {
        Some(self.field(at, 5) as u8).filter(|number| *number < 31).unwrap_or(Register::STACK)
    }

    fn number(&mut self, number: u32) -> Option<()> {
        self.push(Operand::Number(number as i32))
    }

    /// A number, and its left shift unless that is 0.
    fn shifted(&mut self, number: u32, by: u32) -> Option<()> {
        self.number(number)?;
        if by == 0 { Some(()) } else { self.push(Operand::Shift(Shift::Lsl, Some(by as u8))) }
    }

    fn value(&mut self, operand: Operand, number: i64) -> Option<()> {
        self.instruction.value = Value::number(number);
        self.push(operand)
    }

    fn name(&mut self, family: Family, code: u32) -> Option<()> {
        family.name(code).and_then(|_| self.push(Operand::Name(family, code)))
    }

    /// The lane whose size and index are in `imm5`.
    fn lane(&mut self, at: u8) -> Option<()> {
        let (position, scale) = (self.field(16, 5), self.field(16, 5).trailing_zeros());
        let register = self.register_at(*SCALARS.get(scale as usize)?, at);
        self.push(Operand::Lane(register, (position >> (scale + 1)) as u8))
    }

    fn system_code(&self) -> u32 {
        self.field(19, 2) << 16 | self.field(16, 3) << 12 | self.field(8, 8) << 4 | self.field(5, 3)
    }

    /// `size` has the bits that the view sets.
    fn slot(&mut self, slot: Slot, size: u32) -> Option<()> {
        let (view, width, scale) = (self.view, self.view.bits(), self.view.scale());
        let (rotation, last_bit) = (self.field(16, 6), self.field(10, 6));
        let carrier = if width == 64 { View::X } else { View::W };
        match slot {
            Slot::Same(at) => self.register(view, at),
            Slot::SameOrStack(at) => self.push(view.of(self.number_or_stack(at)).into()),
            Slot::Twice => self.register(view, 5),
            Slot::Pair(at) => {
                self.register(view, at)?;
                self.push(view.of(self.field(at, 5) as u8 | 1).into())
            }
            Slot::Other(sizes, at) => {
                self.register(sizes.iter().rfind(|size| size.1 & !self.bits == 0)?.0, at)
            }
            Slot::Scalar(at, power) => self.register(*SCALARS.get(scale as usize + usize::from(power))?, at),
            Slot::Carrier(at) => self.register(carrier, at),
            Slot::Broadcast => self.register(carrier, 5),
            Slot::UpperHalf(at) => self.push(Operand::Lane(self.register_at(View::D, at), 1)),
            Slot::Lane(at) => self.lane(at),
            Slot::ExtendedLane { .. } => self.lane(5),
            Slot::SourceLane => {
                self.push(Operand::Lane(self.register_at(view, 5), (self.field(11, 4) >> scale) as u8))
            }
            Slot::List(count) => {
                let by_opcode = [7, 10, 6, 2].into_iter().zip(1..).find(|it| it.0 == self.field(12, 4));
                self.push(Operand::List(self.register_at(view, 0), count.or(by_opcode.map(|it| it.1))?))
            }
            Slot::ListedLane => {
                let byte = self.field(30, 1) << 3 | self.field(10, 3);
                self.push(Operand::ListedLane(self.register_at(view, 0), (byte >> scale) as u8))
            }
            Slot::Unsigned(at, bits) => self.number(self.field(at, bits)),
            Slot::BitNumber(at) => self.number(self.field(at, 6)),
            Slot::TestedBit => self.number(self.field(31, 1) << 5 | self.field(19, 5)),
            // These spell what another mnemonic says more plainly.
            Slot::Arithmetic { is_negated: true } | Slot::Mask { is_inverted: true } => None,
            Slot::Arithmetic { .. } => self.shifted(self.field(10, 12), 12 * self.field(22, 1)),
            Slot::Mask { .. } => self.value(Operand::Value, (self.mask()? >> (64 - width)) as i64),
            Slot::Halfword => self.shifted(self.field(5, 16), 16 * self.field(21, 2)),
            Slot::Moved { is_inverted } => {
                let number = i64::from(self.field(5, 16)) << (16 * self.field(21, 2));
                self.value(Operand::Value, if is_inverted { !number } else { number })
            }
            Slot::LeftShift => self.number((width - 1).checked_sub(last_bit)?),
            Slot::RightShift => self.number(rotation),
            Slot::Inserted => {
                require(last_bit < rotation)?;
                self.number(width.checked_sub(rotation)?).and_then(|()| self.number(last_bit + 1))
            }
            Slot::Extracted => {
                self.number(rotation).and_then(|()| self.number(last_bit.checked_sub(rotation)? + 1))
            }
            Slot::Shifted(_) => match (self.field(22, 2), last_bit) {
                (0, 0) => Some(()),
                (shift, by) => self.push(Operand::Shift(Shift::ALL[shift as usize].0, Some(by as u8))),
            },
            Slot::Extended => {
                self.register(if self.field(13, 2) == 3 { carrier } else { View::W }, 16)?;
                self.push(Operand::Shift(
                    self.extension(),
                    Some(self.field(10, 3) as u8).filter(|by| *by > 0),
                ))
            }
            Slot::LaneShift { is_left: true } => self.number(self.field(16, 7).checked_sub(width)?),
            Slot::LaneShift { is_left: false } => self.number((2 * width).checked_sub(self.field(16, 7))?),
            Slot::LaneNumber => match self.field(16, 3) << 5 | self.field(5, 5) {
                byte if width == 64 => {
                    let bytes = core::array::from_fn(|index| (byte >> index & 1) as u8 * 0xff);
                    self.value(Operand::Value, i64::from_le_bytes(bytes))
                }
                byte => self.shifted(byte, 8 * self.field(13, 2) % width),
            },
            Slot::Float => {
                let exponent = if self.field(19, 1) == 1 { 0x3fc0 } else { 0x4000 };
                self.value(
                    Operand::Float,
                    i64::from(self.field(20, 1) << 15 | exponent | self.field(13, 6)) << 48,
                )
            }
            Slot::Zero => self.value(Operand::Float, 0),
            Slot::Named(family, at, bits) => {
                let code = self.field(at, if family == Family::BranchTarget { 2 } else { bits.max(4) });
                self.name(family, code).or_else(|| self.number(code))
            }
            Slot::Opposite => self.name(Family::Condition, self.field(12, 4) ^ 1),
            Slot::System => self.name(Family::System, self.system_code()),
            Slot::StateField => {
                let code = self.system_code() & !0xf0;
                self.name(Family::System, STATE_FIELDS.iter().find(|field| field.1 == code)?.0)
            }
            Slot::Operation(family) => {
                let code = self.system_code() & 0xffff;
                self.name(family, code)
                    .or_else(|| self.name(family, code | 1 << 16).and_then(|()| self.register(View::X, 0)))
            }
            Slot::Target(field) => {
                self.target = Some(field);
                self.value(Operand::Value, field.distance(self.bits))
            }
            Slot::Memory(access) => self.memory(access),
            Slot::ConditionSuffix => {
                self.instruction.suffix = self.field(0, 4) as u8;
                Some(())
            }
            Slot::AtomicSuffix(acquire, release) => {
                let flag = |bit: u32, flag: u8| if self.bits & bit == 0 { 0 } else { flag };
                let narrow = [suffix::BYTE, suffix::HALFWORD, 0, 0][self.field(30, 2) as usize];
                self.instruction.suffix = flag(acquire, suffix::ACQUIRE)
                    | flag(release, suffix::RELEASE)
                    | if size >> 31 == 1 { narrow } else { 0 };
                Some(())
            }
        }
    }

    fn extension(&self) -> Shift {
        Shift::ALL[Shift::Uxtb as usize + self.field(13, 3) as usize].0
    }

    /// The number of a logical instruction: a run of ones, repeated and turned.
    fn mask(&self) -> Option<u64> {
        let period = 1 << (self.field(22, 1) << 6 | self.field(10, 6) ^ 0x3f).checked_ilog2()?;
        let run = u64::MAX >> (63 - self.field(10, 6) % period);
        let repeated = (0..64).step_by(period as usize).fold(0, |mask, shift| mask | run << shift);
        Some(repeated.rotate_right(self.field(16, 6)))
    }

    fn memory(&mut self, access: Access) -> Option<()> {
        use Indexing::*;
        let (base, own_scale) = (self.number_or_stack(5), self.view.scale());
        let scale = |given: Option<u8>| given.map_or(own_scale, u32::from);
        let (indexing, offset) = match access {
            Access::Any(given) if self.field(24, 1) == 1 => {
                (Offset, (self.field(10, 12) << scale(given)) as i32)
            }
            Access::Any(given) if self.field(21, 1) == 1 => {
                self.push(Operand::Base(base, Offset))?;
                self.register(if self.field(13, 1) == 1 { View::X } else { View::W }, 16)?;
                return match (self.extension(), (self.field(12, 1) == 1).then_some(scale(given) as u8)) {
                    (Shift::Uxtx, None) => Some(()),
                    (Shift::Uxtx, by) => self.push(Operand::Shift(Shift::Lsl, by)),
                    (extension, by) => self.push(Operand::Shift(extension, by)),
                };
            }
            Access::Any(_) => (if self.field(11, 1) == 1 { Before } else { After }, self.signed(12, 9)),
            Access::Unscaled => (Offset, self.signed(12, 9)),
            Access::Pair(given) => (
                [Offset, After, Offset, Before][self.field(23, 2) as usize],
                self.signed(15, 7) << scale(given),
            ),
            Access::StreamedPair => (Offset, self.signed(15, 7) << own_scale),
            Access::Structure { .. } if self.field(23, 1) == 1 && self.field(16, 5) < 31 => {
                return self.push(Operand::Base(base, After)).and_then(|()| self.register(View::X, 16));
            }
            Access::Structure { is_whole } if self.field(23, 1) == 1 => match self.instruction.operands[0] {
                Operand::List(_, count) if is_whole => {
                    (After, self.view.vector_bytes() as i32 * i32::from(count))
                }
                _ => (After, 1 << own_scale),
            },
            Access::Bare | Access::Structure { .. } => (Offset, 0),
        };
        self.push(Operand::Base(base, indexing))?;
        if (indexing, offset) == (Offset, 0) { Some(()) } else { self.push(Operand::Number(offset)) }
    }
}
