//! A slot is the place of one operand in an encoding: what the operand may be, and which bits it fills.
//!
//! Only encoding says what is allowed. Decoding reads the bits as they come, and its result counts only if it
//! encodes to them again.

use super::field::{
    Fixup, expand_float, expand_immediate, float_immediate, gather, modified_immediate, scatter,
};
use super::{Features, Indexing, Instruction, Operand, Register, Shift, Vocabulary};

/// Sets of general registers, a bit for each.
pub(super) const ONLY_SP: u16 = 1 << 13;
pub(super) const ONLY_PC: u16 = 1 << 15;
pub(super) const NOT_PC: u16 = !ONLY_PC;
pub(super) const ORDINARY: u16 = !(ONLY_SP | ONLY_PC);

/// What an operand may be. The pattern's letters give its fields, in the order named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// One of a set of general registers. A set of one needs no field.
    General(u16),
    /// An ordinary register, or `sp` if the next operand is too.
    SumDestination,
    /// An ordinary register that fills two fields.
    Repeated,
    Writeback(u16),
    /// A register of either size, then the bit that says which.
    Float,
    /// The same in a load or store, which needs no double-precision arithmetic.
    Transferred,
    Single,
    Double,
    /// The single after the previous operand.
    NextSingle,
    /// `scale` times the field, plus `least`.
    Number {
        scale: u8,
        least: u8,
    },
    /// A number that is 0 if left out.
    OptionalNumber,
    Modified,
    /// Sixteen bits, or a half of an address.
    Halfword,
    /// A shift's amount from 1 to this; 32 is written as 0.
    Amount(u8),
    /// A shift or none: its amount, then its type.
    AnyShift,
    /// A shift of this type by at most so much. Only `lsl` may be left out.
    OneShift(Shift, u8),
    /// `ror` by whole bytes, or nothing.
    Rotation,
    /// A bit-field's width, which follows its lowest bit and is written as its highest.
    FieldEnd,
    FieldWidth,
    /// How many of so many bits follow the binary point.
    Fraction(u8),
    FloatNumber,
    FloatZero,
    /// A base from a set, an offset in units of `scale`, then either no bits, U, or P, U and W.
    Memory {
        bases: u16,
        scale: u8,
    },
    /// A base from a set, an index, then how much more than `least` it is shifted.
    Indexed {
        bases: u16,
        least: u8,
    },
    /// At least `fewest` of a set of registers.
    List {
        allowed: u16,
        fewest: u8,
    },
    /// Low registers, among them the previous operand.
    ListWithBase,
    ListOfOne(u16),
    /// The first floating-point register, the bit for its size, and the number of words.
    Range,
    Target(Fixup),
    Word(Vocabulary),
    Block,
}

/// A [`Kind`] with the masks of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub kind: Kind,
    pub masks: [u32; 3],
    /// Where the first field's upper bits go, if they are not above its others.
    pub upper: u32,
}

/// An encoding in the making.
#[derive(Clone, Copy, Default)]
pub(super) struct Fields {
    pub bits: u32,
    filled: u32,
    /// What its operands ask of the processor.
    pub needs: Features,
    pub fixup: Option<Fixup>,
}

impl Fields {
    /// Fills a field, and gives what is left of `value`. Two operands that share a field must agree.
    #[inline]
    fn put(&mut self, value: u32, mask: u32) -> Option<u32> {
        let (bits, rest) = scatter(value, mask);
        let agrees = (self.bits ^ bits) & self.filled & mask == 0;
        (self.bits, self.filled) = (self.bits | bits, self.filled | mask);
        agrees.then_some(rest)
    }
}

#[inline]
fn member(set: u16, number: u8) -> Option<u32> {
    let is_member = u32::from(set).unbounded_shr(number.into()) & 1 != 0;
    is_member.then_some(if set.is_power_of_two() { 0 } else { number.into() })
}

fn member_numbered(set: u16, field: u32) -> u8 {
    (if set.is_power_of_two() { set.trailing_zeros() } else { field }) as u8
}

/// The fields of a floating-point register: the number of its first single, and whether it is a double.
fn float_fields(register: Register) -> Option<[u32; 3]> {
    match register {
        Register::General(_) => None,
        Register::Single(number) => Some([number.into(), 0, 0]),
        Register::Double(number) => Some([u32::from(number) * 2, 1, 0]),
    }
}

fn shift_amount(shift: Shift, amount: u8) -> Option<u32> {
    let allowed = match shift {
        Shift::Lsl => 0..=31,
        Shift::Lsr | Shift::Asr => 1..=32,
        Shift::Ror => 1..=31,
        Shift::Rrx => 0..=0,
    };
    allowed.contains(&amount).then_some(u32::from(amount) % 32)
}

impl Slot {
    /// Encodes operand `index` of an instruction, if it is one that this slot takes.
    #[inline]
    pub fn encode(&self, instruction: &Instruction, index: usize, fields: &mut Fields) -> Option<()> {
        let [first, second, third] = self.values(instruction, index, fields)?;
        let rest = fields.put(first, self.masks[0])?;
        if self.upper | self.masks[1] | self.masks[2] == 0 {
            return (rest | second | third == 0).then_some(());
        }
        let rest = fields.put(rest, self.upper)? | fields.put(second, self.masks[1])?;
        (rest | fields.put(third, self.masks[2])? == 0).then_some(())
    }

    #[inline]
    fn values(&self, instruction: &Instruction, index: usize, fields: &mut Fields) -> Option<[u32; 3]> {
        let neighbour = |index: usize| instruction.operands.get(index).copied().unwrap_or(Operand::None);
        let previous = || neighbour(index.wrapping_sub(1));
        let value = match (self.kind, instruction.operands[index]) {
            (Kind::General(set), Operand::Register(Register::General(number)))
            | (Kind::Writeback(set), Operand::Writeback(Register::General(number))) => member(set, number)?,
            (Kind::SumDestination, Operand::Register(Register::General(number))) => {
                member(if neighbour(index + 1) == Register::SP.into() { NOT_PC } else { ORDINARY }, number)?
            }
            (Kind::Repeated, Operand::Register(Register::General(number))) => {
                return member(ORDINARY, number).map(|field| [field, field, 0]);
            }
            (Kind::Float | Kind::Transferred, Operand::Register(register)) => {
                if self.kind == Kind::Float && matches!(register, Register::Double(_)) {
                    fields.needs |= Features::DOUBLE;
                }
                return float_fields(register);
            }
            (Kind::Single, Operand::Register(Register::Single(number))) => number.into(),
            (Kind::Double, Operand::Register(Register::Double(number))) => u32::from(number) * 2,
            (Kind::NextSingle, Operand::Register(Register::Single(number))) => {
                (previous() == Register::Single(number.checked_sub(1)?).into()).then_some(0)?
            }
            (_, Operand::Immediate(number)) => self.number(number as u32, previous())?,
            (
                Kind::OptionalNumber | Kind::AnyShift | Kind::Rotation | Kind::OneShift(Shift::Lsl, _),
                Operand::None,
            ) => 0,
            (Kind::AnyShift, Operand::Shift(shift, amount)) => {
                return Some([shift_amount(shift, amount)?, (shift as u32).min(3), 0]);
            }
            (Kind::OneShift(wanted, most), Operand::Shift(shift, amount))
                if shift == wanted && amount <= most =>
            {
                shift_amount(shift, amount)?
            }
            (Kind::Rotation, Operand::Shift(Shift::Ror, amount)) if amount % 8 == 0 => u32::from(amount) / 8,
            (Kind::FloatNumber, Operand::Float(bits)) => float_immediate(bits)?,
            (Kind::FloatZero, Operand::Float(0)) => 0,
            (Kind::Memory { bases, scale }, Operand::Memory(base, offset, indexing)) => {
                let (magnitude, adds, scale) =
                    (offset.unsigned_abs(), u32::from(offset >= 0), u32::from(scale));
                let mode = match (self.masks[2].count_ones(), indexing) {
                    (0, Indexing::Offset) if offset >= 0 => 0,
                    (1, Indexing::Offset) => adds,
                    // With bytes for units, a plain positive offset here would mean an unprivileged access.
                    (3, Indexing::Offset) if offset < 0 || scale > 1 => 4 | adds << 1,
                    (3, Indexing::Before) => 5 | adds << 1,
                    (3, Indexing::After) => 1 | adds << 1,
                    _ => return None,
                };
                return (magnitude & (scale - 1) == 0).then_some([
                    member(bases, base)?,
                    magnitude / scale,
                    mode,
                ]);
            }
            (Kind::Indexed { bases, least }, Operand::Indexed(base, index, amount)) => {
                return Some([
                    member(bases, base)?,
                    member(ORDINARY, index)?,
                    amount.checked_sub(least)?.into(),
                ]);
            }
            (Kind::List { allowed, fewest }, Operand::List(list)) => {
                let is_allowed = list & !allowed == 0 && list.count_ones() >= fewest.into();
                is_allowed.then(|| gather(list.into(), allowed.into()))?
            }
            (Kind::ListWithBase, Operand::List(list)) => match previous() {
                Operand::Register(base) if list >> (base.number() & 15) & 1 != 0 => list.into(),
                _ => return None,
            },
            (Kind::ListOfOne(set), Operand::List(list)) if list.is_power_of_two() => {
                member(set, list.trailing_zeros() as u8)?
            }
            (Kind::Range, Operand::Range(first, count)) => {
                let [start, is_double, _] = float_fields(first)?;
                let words = u32::from(count) << is_double;
                return (count > 0 && start + words <= 32).then_some([start, is_double, words]);
            }
            (Kind::Word(Vocabulary::Barrier), Operand::None) => 15,
            (Kind::Word(wanted), Operand::Word(vocabulary, number)) if vocabulary == wanted => {
                if vocabulary.prefix().is_none() {
                    fields.needs |= vocabulary.words().find(|word| word.1 == number)?.2;
                }
                u32::from(if vocabulary == Vocabulary::ReadSpecial { number & 0xff } else { number })
            }
            (Kind::Block, Operand::Block(state)) => {
                let is_valid =
                    state & 15 != 0 && (state < 0xe0 || state < 0xf0 && (state & 15).is_power_of_two());
                is_valid.then_some(state.into())?
            }
            (kind, operand) => {
                fields.fixup = Some(match (kind, operand) {
                    (Kind::Target(fixup), Operand::Target) => fixup,
                    (Kind::Halfword, Operand::Lower16) => Fixup::Lower16,
                    (Kind::Halfword, Operand::Upper16) => Fixup::Upper16,
                    (Kind::Halfword, Operand::Pending) => Fixup::Immediate16,
                    (Kind::Modified, Operand::Pending) => Fixup::Modified,
                    (Kind::Number { scale: 1, .. } | Kind::OptionalNumber, Operand::Pending)
                        if self.masks[0] == 0xff =>
                    {
                        Fixup::Immediate8
                    }
                    _ => return None,
                });
                0
            }
        };
        Some([value, 0, 0])
    }

    /// The field for `#number`.
    fn number(&self, number: u32, previous: Operand) -> Option<u32> {
        match (self.kind, previous) {
            (Kind::Number { scale, least }, _) => {
                let above = number.checked_sub(least.into())?;
                (above & u32::from(scale - 1) == 0).then(|| above >> scale.trailing_zeros())
            }
            (Kind::OptionalNumber | Kind::Halfword | Kind::Word(Vocabulary::Barrier), _) => Some(number),
            (Kind::Modified, _) => modified_immediate(number),
            (Kind::Amount(most), _) => (1..=most.into()).contains(&number).then_some(number % 32),
            (Kind::FieldEnd | Kind::FieldWidth, Operand::Immediate(lowest)) => {
                let highest = number.checked_sub(1)?.checked_add(lowest as u32).filter(|bit| *bit < 32)?;
                Some(if self.kind == Kind::FieldEnd { highest } else { number - 1 })
            }
            (Kind::Fraction(size), _) => u32::from(size).checked_sub(number),
            _ => None,
        }
    }

    /// The operand that `bits` hold.
    pub fn decode(&self, bits: u32, previous: Operand) -> Operand {
        let [first, second, third] = self.masks.map(|mask| gather(bits, mask));
        let first = first | gather(bits, self.upper) << self.masks[0].count_ones();
        let (small, number) = (first as u8, |value: u32| Operand::Immediate(value as i32));
        let float = if second == 1 { Register::Double(small / 2) } else { Register::Single(small) };
        let nonzero = if small == 0 { 32 } else { small };
        match self.kind {
            Kind::General(set) => Register::General(member_numbered(set, first)).into(),
            Kind::SumDestination | Kind::Repeated => Register::General(small).into(),
            Kind::Writeback(set) => Operand::Writeback(Register::General(member_numbered(set, first))),
            Kind::Float | Kind::Transferred | Kind::Single => float.into(),
            Kind::Double => Register::Double(small / 2).into(),
            Kind::NextSingle => match previous {
                Operand::Register(Register::Single(before @ 0..31)) => Register::Single(before + 1).into(),
                _ => Operand::None,
            },
            Kind::Number { scale, least } => number(first * u32::from(scale) + u32::from(least)),
            Kind::OptionalNumber | Kind::Halfword => number(first),
            Kind::Modified => number(expand_immediate(first)),
            Kind::Amount(_) => number(nonzero.into()),
            Kind::AnyShift if (first, second) == (0, 3) => Operand::Shift(Shift::Rrx, 0),
            Kind::AnyShift | Kind::OneShift(Shift::Lsl, _) | Kind::Rotation if first | second == 0 => {
                Operand::None
            }
            Kind::AnyShift => Operand::Shift(Shift::ALL[second as usize].0, nonzero),
            Kind::OneShift(shift, _) => Operand::Shift(shift, nonzero),
            Kind::Rotation => Operand::Shift(Shift::Ror, small * 8),
            Kind::FieldEnd => match previous {
                Operand::Immediate(lowest) => Operand::Immediate(first as i32 + 1 - lowest),
                _ => Operand::None,
            },
            Kind::FieldWidth => number(first + 1),
            Kind::Fraction(size) => Operand::Immediate(i32::from(size) - first as i32),
            Kind::FloatNumber => Operand::Float(expand_float(first)),
            Kind::FloatZero => Operand::Float(0),
            Kind::Memory { bases, scale } => {
                let (adds, indexing) = match (self.masks[2].count_ones(), third & 5) {
                    (0, _) => (true, Indexing::Offset),
                    (1, _) => (third == 1, Indexing::Offset),
                    (_, 5) => (third & 2 != 0, Indexing::Before),
                    (_, 1) => (third & 2 != 0, Indexing::After),
                    _ => (third & 2 != 0, Indexing::Offset),
                };
                let offset = second as i32 * i32::from(scale);
                Operand::Memory(member_numbered(bases, first), if adds { offset } else { -offset }, indexing)
            }
            Kind::Indexed { least, .. } => Operand::Indexed(small, second as u8, third as u8 + least),
            Kind::List { allowed, .. } => Operand::List(scatter(first, allowed.into()).0 as u16),
            Kind::ListWithBase => Operand::List(first as u16),
            Kind::ListOfOne(_) => Operand::List(1 << first),
            Kind::Range => Operand::Range(float, (third >> second) as u8),
            Kind::Target(_) => Operand::Target,
            Kind::Word(vocabulary @ Vocabulary::ReadSpecial) => {
                Operand::Word(vocabulary, first as u16 | 0x800)
            }
            Kind::Word(vocabulary) => Operand::Word(vocabulary, first as u16),
            Kind::Block => Operand::Block(small),
        }
    }
}
