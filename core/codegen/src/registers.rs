//! A machine's registers, as the allocators see them.
//!
//! Occupancy is counted in *units*, at most 64 of them. A register is named by its first unit and covers as
//! many as its class says, so that pairs and overlapping floating-point registers need no special case.

use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use embcc_ir::Type;

/// A physical register: the number of its first unit.
pub type Register = u8;

/// A set of registers, or of units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet(pub u64);

impl RegisterSet {
    /// No register.
    pub const EMPTY: Self = Self(0);

    /// The set of these registers.
    pub const fn of(registers: &[Register]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < registers.len() {
            bits |= 1 << registers[index];
            index += 1;
        }
        Self(bits)
    }

    /// The set of one register.
    #[inline]
    pub const fn only(register: Register) -> Self {
        Self(1 << (register & 63))
    }

    /// Whether it holds `register`.
    #[inline]
    pub const fn contains(self, register: Register) -> bool {
        self.0 >> (register & 63) & 1 != 0
    }

    /// Whether it holds nothing.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it shares a member with `other`.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// How many members it has.
    #[inline]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }
}

impl Iterator for RegisterSet {
    type Item = Register;

    #[inline]
    fn next(&mut self) -> Option<Register> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as Register);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

impl DoubleEndedIterator for RegisterSet {
    fn next_back(&mut self) -> Option<Register> {
        let highest = self.0.checked_ilog2()? as Register;
        self.0 ^= 1 << highest;
        Some(highest)
    }
}

impl Not for RegisterSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign_method:ident) => {
        impl $trait for RegisterSet {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign_trait for RegisterSet {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitAnd bitand, BitAndAssign bitand_assign);

/// Registers that can hold the same values.
#[derive(Debug)]
pub struct RegisterClass {
    /// Those that may be allocated. If there are none, the class's values always live in memory.
    pub allocatable: RegisterSet,
    /// Those that give shorter encodings, and so are taken first.
    pub preferred: RegisterSet,
    /// Among equally good ones, these are taken first and in this order; then the lowest.
    pub order: &'static [Register],
    /// How many units each covers.
    pub units: u8,
    /// The type that fills one.
    pub widest: Type,
    /// The least size of a spill slot.
    pub spill_bytes: u8,
}

impl RegisterClass {
    /// The units that `register` covers.
    #[inline]
    pub fn units_of(&self, register: Register) -> RegisterSet {
        RegisterSet(((1 << self.units) - 1) << (register & 63))
    }

    /// The units that any of `registers` covers.
    #[inline]
    pub fn covered_by(&self, registers: RegisterSet) -> RegisterSet {
        RegisterSet((1..self.units).fold(registers.0, |all, shift| all | registers.0 << shift))
    }

    /// The registers that would cover any of `units`.
    #[inline]
    pub fn touching(&self, units: RegisterSet) -> RegisterSet {
        RegisterSet((1..self.units).fold(units.0, |all, shift| all | units.0 >> shift))
    }
}

/// All the registers of a machine.
#[derive(Debug)]
pub struct RegisterFile {
    /// Indexed by a virtual register's class.
    pub classes: &'static [RegisterClass],
    /// Indexed by [`Constraint::Subset`](crate::Constraint::Subset).
    pub subsets: &'static [RegisterSet],
    /// The units that a function must restore before it returns.
    pub callee_saved: RegisterSet,
    /// The units that are not allocated in a function that keeps a frame pointer.
    pub frame_pointer: RegisterSet,
}

impl RegisterFile {
    /// The best of some free registers: one that costs no saving, given the units `used` so far, and then one
    /// with short encodings.
    #[inline]
    pub(crate) fn choose(
        &self,
        class: &RegisterClass,
        free: RegisterSet,
        used: RegisterSet,
    ) -> Option<Register> {
        let narrow = |set: RegisterSet, wish: RegisterSet| if set.meets(wish) { set & wish } else { set };
        let cheap = narrow(narrow(free, !self.callee_saved), !class.touching(self.callee_saved & !used));
        let mut best = narrow(cheap, class.preferred);
        class.order.iter().copied().find(|register| best.contains(*register)).or_else(|| best.next())
    }
}
