//! What may stand in each place of a row, and which bits it becomes.
//!
//! A row's slots take the operands from left to right, most of them one each. The first register that may have
//! several views fixes the *row's view*, which gives the size bits; later slots must agree with it.

use embcc_asm::Modifier;

use super::constant::{float_immediate, halfword_encoding, mask_encoding};
use super::field::Field;
use super::memory::Access;
use super::names::{Family, STATE_FIELDS};
use super::{Instruction, Operand, Register, Shift, View, modifier, suffix};

/// The views that a register may have, with the bits that each sets.
pub type Sizes = &'static [(View, u32)];

/// A number in a slot is the position of its field's lowest bit, unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// A register of the row's view.
    Same(u8),
    /// The same, where 31 means the stack pointer.
    SameOrStack(u8),
    /// The same, as both sources.
    Twice,
    /// An even register and the next.
    Pair(u8),
    /// A register with views and bits of its own.
    Other(Sizes, u8),
    /// A scalar as wide as the row's lanes times two to this power.
    Scalar(u8, u8),
    /// A general register that holds one of the row's lanes.
    Carrier(u8),
    /// The same, for `dup`, which puts the size in `imm5`.
    Broadcast,
    /// `v1.d[1]`.
    UpperHalf(u8),
    /// A lane whose size and index go in `imm5`. Its size is the row's, or fixes it.
    Lane(u8),
    /// A lane that is extended into the row's general register: with its sign, or else as `umov` does.
    ExtendedLane {
        is_signed: bool,
    },
    /// The lane that `ins` reads.
    SourceLane,
    /// So many vectors in braces. With none, any number, which sets the opcode of `ld1`.
    List(Option<u8>),
    /// One lane in braces.
    ListedLane,
    /// A number of so many bits.
    Unsigned(u8, u8),
    /// The number of a bit of the row's view.
    BitNumber(u8),
    /// That of `tbz`.
    TestedBit,
    /// The number of `add`, with its shift.
    Arithmetic {
        is_negated: bool,
    },
    /// The number of `and`.
    Mask {
        is_inverted: bool,
    },
    /// Sixteen bits and their shift.
    Halfword,
    /// A whole number that `movz` or `movn` can make.
    Moved {
        is_inverted: bool,
    },
    /// The count of `lsl`.
    LeftShift,
    /// The count of `lsr` and `asr`.
    RightShift,
    /// The position and the width of a bit-field that is written.
    Inserted,
    /// Those of one that is read.
    Extracted,
    /// An optional shift of the last register, up to this one.
    Shifted(Shift),
    /// The last register, with its extension.
    Extended,
    /// The count of a vector's shift.
    LaneShift {
        is_left: bool,
    },
    /// The number of `movi` and `mvni`, with its shift.
    LaneNumber,
    /// The number of `fmov`.
    Float,
    /// `#0` or `#0.0`.
    Zero,
    /// A word, or for a barrier and a prefetch a number of so many bits.
    Named(Family, u8, u8),
    /// A condition whose opposite is encoded.
    Opposite,
    /// The register of `mrs` and `msr`.
    System,
    /// A part of the processor's state.
    StateField,
    /// An operation of `sys` by name, with its register if it takes one.
    Operation(Family),
    /// A label.
    Target(Field),
    Memory(Access),
    /// Takes no operand: the branch's condition.
    ConditionSuffix,
    /// Takes no operand: the size of an atomic access, and the bits that acquire and release, if it can.
    AtomicSuffix(u32, u32),
}

/// One attempt to fit an instruction to a row.
pub struct Fitting<'a> {
    instruction: &'a Instruction,
    sizes: Sizes,
    taken: usize,
    pub view: Option<View>,
    /// The size of the vectors in a list.
    pub listed_bytes: i64,
    pub bits: u32,
    /// The field that waits for the instruction's value.
    pub fixup: Option<Field>,
}

/// Nothing, unless `condition` holds.
#[inline]
pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// `op0` to `op2`, from the digits of a code.
fn system_fields(code: u32) -> u32 {
    (code >> 16) << 19 | (code >> 12 & 7) << 16 | (code >> 4 & 0xff) << 8 | (code & 7) << 5
}

impl<'a> Fitting<'a> {
    #[inline]
    pub fn of(instruction: &'a Instruction, bits: u32, sizes: Sizes, slots: &[Slot]) -> Option<Self> {
        let mut fitting =
            Self { instruction, sizes, taken: 0, view: None, listed_bytes: 0, bits, fixup: None };
        for slot in slots {
            let bits = fitting.slot(*slot)?;
            fitting.bits |= bits;
        }
        (fitting.peek() == Operand::None).then_some(fitting)
    }

    #[inline]
    pub fn peek(&self) -> Operand {
        self.instruction.operands.get(self.taken).copied().unwrap_or(Operand::None)
    }

    #[inline]
    pub fn take(&mut self) -> Operand {
        let operand = self.peek();
        self.taken += 1;
        operand
    }

    #[inline]
    pub fn register(&mut self) -> Option<Register> {
        if let Operand::Register(register) = self.take() { Some(register) } else { None }
    }

    /// Takes a number that is known.
    #[inline]
    pub fn number(&mut self) -> Option<i64> {
        match self.take() {
            Operand::Number(number) => Some(number.into()),
            Operand::Value if !self.is_symbolic() => Some(self.instruction.value.addend),
            _ => None,
        }
    }

    #[inline]
    fn is_symbolic(&self) -> bool {
        self.instruction.value.symbol.is_some() || self.instruction.value.modifier != Modifier::NONE
    }

    /// Takes the next operand for `field`, if it is not known yet and suits the field.
    #[inline]
    pub fn waits(&mut self, field: Field) -> bool {
        let modifier = self.instruction.value.modifier;
        let waits = self.peek() == Operand::Value
            && self.is_symbolic()
            && (modifier == Modifier::NONE || modifier::relocation(modifier, field).is_some());
        if waits {
            (self.fixup, self.taken) = (Some(field), self.taken + 1);
        }
        waits
    }

    #[inline]
    fn below(&mut self, limit: u32) -> Option<u32> {
        u32::try_from(self.number()?).ok().filter(|number| *number < limit)
    }

    /// Takes a number of the row's width, signed or not.
    fn word(&mut self, is_inverted: bool) -> Option<u64> {
        let (number, width) = (self.number()?, self.width());
        require(width == 64 || matches!(number >> 32, 0 | -1))?;
        Some((if is_inverted { !number } else { number }) as u64 & u64::MAX >> (64 - width))
    }

    #[inline]
    fn width(&self) -> u32 {
        self.view.map_or(64, View::bits)
    }

    /// Takes `lsl` and its amount, if they are next.
    fn left_shift(&mut self) -> Option<u32> {
        let Operand::Shift(Shift::Lsl, Some(amount)) = self.peek() else { return None };
        self.taken += 1;
        Some(amount.into())
    }

    /// The shift of a value that waits: the one that its modifier implies, which may be written too.
    fn implied_shift(&mut self) -> Option<u32> {
        let modifier = self.instruction.value.modifier;
        let implied = modifier::shift(modifier).into();
        Some(self.left_shift().unwrap_or(implied))
            .filter(|shift| *shift == implied || modifier == Modifier::NONE)
    }

    #[inline]
    fn agree(&mut self, view: View) -> Option<()> {
        if self.view.is_none() {
            self.bits |= self.sizes.iter().find(|size| size.0 == view)?.1;
        }
        require(*self.view.get_or_insert(view) == view)
    }

    /// Takes a register of the row's view. `special` is the one that 31 means here.
    #[inline]
    fn same(&mut self, special: u8) -> Option<u32> {
        let register = self.register()?;
        self.agree(register.view)?;
        (register.number < 31 || register.number == special).then_some(register.number.min(31).into())
    }

    fn of_view(&mut self, is_right: impl FnOnce(View) -> bool) -> Option<u32> {
        let Register { view, number } = self.register()?;
        (is_right(view) && number != Register::STACK).then_some(number.into())
    }

    fn carrier(&mut self) -> Option<u32> {
        let wanted = if self.width() == 64 { View::X } else { View::W };
        self.of_view(|view| view == wanted)
    }

    /// Takes a lane, and gives its register, the logarithm of its size, and `imm5`.
    fn lane(&mut self) -> Option<(Register, u32, u32)> {
        let Operand::Lane(register, index) = self.take() else { return None };
        let scale = register.view.scale();
        (scale < 4 && index < 16 >> scale).then_some((register, scale, (2 * u32::from(index) + 1) << scale))
    }

    /// The position and the width of a bit-field.
    fn bit_field(&mut self) -> Option<(u32, u32)> {
        let position = self.below(self.width())?;
        Some((position, self.below(self.width() - position + 1).filter(|width| *width > 0)?))
    }

    fn named(&mut self, family: Family) -> Option<u32> {
        if let Operand::Name(own, code) = self.take() { (own == family).then_some(code) } else { None }
    }

    #[inline]
    fn slot(&mut self, slot: Slot) -> Option<u32> {
        let (width, scale) = (self.width(), self.view.map_or(0, View::scale));
        Some(match slot {
            Slot::Same(at) => self.same(Register::ZERO)? << at,
            Slot::SameOrStack(at) => self.same(Register::STACK)? << at,
            Slot::Twice => self.same(Register::ZERO)? * (1 << 16 | 1 << 5),
            Slot::Pair(at) => {
                let (first, second) = (self.same(Register::ZERO)?, self.same(Register::ZERO)?);
                require(first % 2 == 0 && second == first + 1).map(|()| first << at)?
            }
            Slot::Other(sizes, at) => {
                let Operand::Register(Register { view, .. }) = self.peek() else { return None };
                sizes.iter().find(|size| size.0 == view)?.1 | self.of_view(|_| true)? << at
            }
            // The vector that fixes the row's view comes after it.
            Slot::Scalar(at, power) => {
                let Operand::Register(vector) = self.instruction.operands[self.taken + 1] else {
                    return None;
                };
                let wanted = vector.view.scale() + u32::from(power);
                self.of_view(|view| !view.is_general() && !view.is_vector() && view.scale() == wanted)? << at
            }
            Slot::Carrier(at) => self.carrier()? << at,
            Slot::Broadcast => self.carrier()? << 5 | 1 << (16 + scale),
            Slot::UpperHalf(at) => u32::from(self.lane().filter(|lane| lane.2 == 0b11000)?.0.number) << at,
            Slot::Lane(at) => {
                let (register, own, position) = self.lane()?;
                if self.view.is_some() {
                    require(own == scale)?
                } else {
                    self.agree(register.view)?
                }
                position << 16 | u32::from(register.number) << at
            }
            Slot::ExtendedLane { is_signed } => {
                let (register, own, position) = self.lane()?;
                require(if is_signed { own < scale } else { (own == 3) == (scale == 3) })?;
                position << 16 | u32::from(register.number) << 5
            }
            Slot::SourceLane => {
                let (register, _, position) = self.lane().filter(|lane| lane.1 == scale)?;
                (position >> (scale + 1) << scale) << 11 | u32::from(register.number) << 5
            }
            Slot::List(wanted) => {
                let Operand::List(first, count @ 1..=4) = self.take() else { return None };
                self.agree(first.view)?;
                self.listed_bytes = first.view.vector_bytes() * i64::from(count);
                let opcode = match wanted {
                    Some(wanted) => require(wanted == count).map(|()| 0)?,
                    None => [7, 10, 6, 2][usize::from(count - 1)],
                };
                opcode << 12 | u32::from(first.number)
            }
            Slot::ListedLane => {
                let Operand::ListedLane(register, index) = self.take() else { return None };
                self.agree(register.view)?;
                let byte = Some(u32::from(index) << register.view.scale()).filter(|byte| *byte < 16)?;
                (byte >> 3) << 30 | (byte & 7) << 10 | u32::from(register.number)
            }
            Slot::Unsigned(at, bits) => self.below(1 << bits)? << at,
            Slot::BitNumber(at) => self.below(width)? << at,
            Slot::TestedBit => self.below(width).map(|bit| (bit >> 5) << 31 | (bit & 31) << 19)?,
            Slot::Arithmetic { is_negated: false } if self.waits(Field::Addend) => {
                u32::from(self.implied_shift().filter(|shift| matches!(shift, 0 | 12))? == 12) << 22
            }
            Slot::Arithmetic { is_negated } => {
                let number = self.number()?;
                let number = if width == 32 && number >> 31 == 1 { (number as i32).into() } else { number };
                let number = u32::try_from(if is_negated { number.checked_neg()? } else { number }).ok()?;
                match self.left_shift() {
                    None | Some(0) if number < 1 << 12 => number << 10,
                    Some(12) if number < 1 << 12 => 1 << 22 | number << 10,
                    None if number & !0xff_f000 == 0 => 1 << 22 | number >> 2,
                    _ => return None,
                }
            }
            Slot::Mask { is_inverted } => mask_encoding(self.word(is_inverted)?, width)? << 10,
            Slot::Halfword => {
                let (number, shift) = match self.waits(Field::Halfword) {
                    true => (0, self.implied_shift()?),
                    false => (self.below(1 << 16)?, self.left_shift().unwrap_or(0)),
                };
                require(shift % 16 == 0 && shift < width).map(|()| shift << 17 | number << 5)?
            }
            Slot::Moved { is_inverted: false } if self.waits(Field::Halfword) => {
                self.implied_shift().filter(|shift| shift % 16 == 0 && *shift < width)? << 17
            }
            Slot::Moved { is_inverted } => halfword_encoding(self.word(is_inverted)?)? << 5,
            Slot::LeftShift => {
                self.below(width).map(|by| ((width - by) % width) << 16 | (width - 1 - by) << 10)?
            }
            Slot::RightShift => self.below(width)? << 16 | (width - 1) << 10,
            Slot::Inserted => {
                self.bit_field().map(|(at, bits)| ((width - at) % width) << 16 | (bits - 1) << 10)?
            }
            Slot::Extracted => self.bit_field().map(|(at, bits)| at << 16 | (at + bits - 1) << 10)?,
            Slot::Shifted(last) => match self.take() {
                Operand::None => 0,
                Operand::Shift(shift, Some(by)) if shift <= last && u32::from(by) < width => {
                    (shift as u32) << 22 | u32::from(by) << 10
                }
                _ => return None,
            },
            Slot::Extended => self.extended()?,
            Slot::LaneShift { is_left: true } => (width + self.below(width)?) << 16,
            Slot::LaneShift { is_left: false } => {
                (2 * width - self.below(width + 1).filter(|by| *by > 0)?) << 16
            }
            Slot::LaneNumber => self.lane_number()?,
            Slot::Float => {
                require(self.take() == Operand::Float)?;
                float_immediate(self.instruction.value.addend as u64)? << 13
            }
            Slot::Zero if self.peek() == Operand::Float => {
                require(self.take() == Operand::Float && self.instruction.value.addend == 0).map(|()| 0)?
            }
            Slot::Zero => self.below(1)?,
            Slot::Named(_, at, bits @ 1..) if matches!(self.peek(), Operand::Number(_)) => {
                self.below(1 << bits)? << at
            }
            Slot::Named(family, at, _) => self.named(family)? << at,
            Slot::Opposite => (self.named(Family::Condition).filter(|code| *code < 14)? ^ 1) << 12,
            Slot::System => system_fields(self.named(Family::System).filter(|code| code >> 16 >= 2)?),
            Slot::StateField => {
                let code = self.named(Family::System)?;
                system_fields(STATE_FIELDS.iter().find(|field| field.0 == code)?.1)
            }
            Slot::Operation(family) => {
                let code = self.named(family)?;
                system_fields(code & 0xffff)
                    | if code >> 16 == 1 { self.of_view(|view| view == View::X)? } else { 31 }
            }
            Slot::Target(field) if self.waits(field) => 0,
            Slot::Target(field) => field.encode(self.number()?)?,
            Slot::Memory(access) => self.memory(access)?,
            Slot::ConditionSuffix => self.instruction.suffix.into(),
            Slot::AtomicSuffix(acquire, release) => self.atomic_suffix(acquire, release)?,
        })
    }

    /// Beside the stack pointer, `lsl` stands for the extension that changes nothing.
    fn extended(&mut self) -> Option<u32> {
        let (register, is_wide) = (self.register()?, self.width() == 64);
        let (extension, by) = match self.take() {
            Operand::None => (2 + u32::from(is_wide), 0),
            Operand::Shift(Shift::Lsl, Some(by)) => (2 + u32::from(is_wide), by),
            Operand::Shift(shift, by) => (shift.extension()?, by.unwrap_or(0)),
            _ => return None,
        };
        let view = if is_wide && extension & 3 == 3 { View::X } else { View::W };
        require(register.view == view && register.number != Register::STACK && by <= 4)?;
        Some(u32::from(register.number) << 16 | extension << 13 | u32::from(by) << 10)
    }

    /// A lane of 64 bits takes a bit for each of its bytes.
    fn lane_number(&mut self) -> Option<u32> {
        let byte = if self.width() == 64 {
            let bytes = self.number()?.to_le_bytes();
            require(bytes.iter().all(|byte| matches!(byte, 0 | 0xff)))?;
            bytes.iter().rfold(0, |bits, byte| bits << 1 | u32::from(byte & 1))
        } else {
            let (byte, shift) = (self.below(256)?, self.left_shift().unwrap_or(0));
            require(shift % 8 == 0 && shift < self.width())?;
            self.bits |= shift << 10;
            byte
        };
        Some((byte >> 5) << 16 | (byte & 31) << 5)
    }

    fn atomic_suffix(&mut self, acquire: u32, release: u32) -> Option<u32> {
        let given = self.instruction.suffix;
        if given >= suffix::BYTE {
            require(self.view == Some(View::W) && self.bits >> 31 == 1)?;
            self.bits = self.bits & !(3 << 30) | u32::from(given >= suffix::HALFWORD) << 30;
        }
        let asked = |flag: u8, bit: u32| if given & flag == 0 { Some(0) } else { (bit != 0).then_some(bit) };
        Some(asked(suffix::ACQUIRE, acquire)? | asked(suffix::RELEASE, release)?)
    }
}
