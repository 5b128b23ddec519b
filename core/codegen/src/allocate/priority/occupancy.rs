//! Which register units are taken at which points, and by whom.
//!
//! Points are cut into chunks of 64, and each unit has one word of bits for each chunk. So most questions are
//! a few ANDs, and nothing is ever sorted or rebalanced.

use alloc::vec::Vec;
use core::iter;

use super::{Bundle, Interval, Point};
use crate::{Constraint, MachineFunction, RegisterSet};

const NONE: u32 = u32::MAX;

/// One unit during one chunk.
#[derive(Clone, Copy)]
struct Cell {
    taken: u64,
    /// The part of `taken` that fixed operands and clobbers account for.
    reserved: u64,
    /// The newest entry of [`Occupancy::claims`].
    claims: u32,
}

struct Claim {
    points: u64,
    bundle: Bundle,
    before: u32,
}

#[derive(Default)]
pub(super) struct Occupancy {
    cells: Vec<Cell>,
    claims: Vec<Claim>,
    unit_count: usize,
    all_units: RegisterSet,
}

/// Each chunk that the points from `from` to `to` touch, with their bits in it.
#[inline]
fn chunks(from: Point, to: Point) -> impl Iterator<Item = (usize, u64)> {
    (from / 64..to.div_ceil(64)).map(move |chunk| {
        let low = u64::MAX << from.saturating_sub(chunk * 64);
        (chunk as usize, low & u64::MAX >> (chunk * 64 + 64).saturating_sub(to))
    })
}

impl Occupancy {
    /// Starts afresh, with nothing taken but what instructions fix or destroy.
    pub fn reserve_fixed(&mut self, function: &mut MachineFunction) {
        let classes = function.registers.classes.iter();
        self.all_units =
            classes.fold(RegisterSet::EMPTY, |all, class| all | class.covered_by(class.allocatable));
        self.unit_count = 64 - self.all_units.0.leading_zeros() as usize;
        self.claims.clear();
        self.cells.clear();
        let size = (2 * function.instructions.len()).div_ceil(64) * self.unit_count;
        self.cells.resize(size, Cell { taken: 0, reserved: 0, claims: NONE });
        for (index, instruction) in function.instructions.iter().enumerate() {
            let clobbers = function.clobbers[instruction.clobbers as usize];
            let (mut reading, mut writing) = (clobbers.early, clobbers.early | clobbers.late);
            for position in instruction.operands() {
                let operand = function.operands[position];
                let Constraint::Fixed(register) = operand.constraint else { continue };
                function.operands[position].register = register;
                let (read, written) = function.fixed_units(&operand, register);
                (reading, writing) = (reading | read, writing | written);
            }
            function.frame.written |= reading | writing;
            for unit in (reading | writing) & self.all_units {
                let cell = &mut self.cells[index / 32 * self.unit_count + usize::from(unit)];
                cell.reserved |= (u64::from(reading.contains(unit)) | u64::from(writing.contains(unit)) << 1)
                    << (index % 32 * 2);
                cell.taken = cell.reserved;
            }
        }
    }

    #[inline]
    fn row(&self, chunk: usize) -> &[Cell] {
        &self.cells[chunk * self.unit_count..][..self.unit_count]
    }

    /// Those of `units` that are taken at any point from `from` to `to`.
    #[inline]
    pub fn taken_between(&self, from: Point, to: Point, units: RegisterSet) -> RegisterSet {
        let mut free = units & self.all_units;
        for (chunk, points) in chunks(from, to) {
            let row = self.row(chunk);
            for unit in free {
                free.0 &= !(u64::from(row[usize::from(unit)].taken & points != 0) << unit);
            }
        }
        units & !free
    }

    /// Those of `units` that are taken in any of `intervals`.
    pub fn taken_in(&self, intervals: &[Interval], units: RegisterSet) -> RegisterSet {
        let mut free = units;
        for interval in intervals {
            free &= !self.taken_between(interval.from, interval.to, free);
            if free.is_empty() {
                break;
            }
        }
        units & !free
    }

    /// The first and the last point from `from` to `to` at which any of `units` is taken.
    pub fn first_and_last_taken(&self, from: Point, to: Point, units: RegisterSet) -> Option<(Point, Point)> {
        let taken = |(chunk, points): (usize, u64)| {
            let bits = units.fold(0, |all, unit| all | self.row(chunk)[usize::from(unit)].taken) & points;
            (bits != 0)
                .then(|| (chunk as Point * 64 + bits.trailing_zeros(), chunk as Point * 64 + bits.ilog2()))
        };
        chunks(from, to).filter_map(taken).reduce(|(first, _), (_, last)| (first, last))
    }

    /// Shows `visit` each bundle that holds any of `units` in any of `intervals`, perhaps more than once. False
    /// if `visit` says so, or if something fixed is in the way.
    pub fn all_holders(
        &self,
        intervals: &[Interval],
        units: RegisterSet,
        mut visit: impl FnMut(Bundle) -> bool,
    ) -> bool {
        intervals.iter().flat_map(|interval| chunks(interval.from, interval.to)).all(|(chunk, points)| {
            units.map(|unit| &self.row(chunk)[usize::from(unit)]).filter(|cell| cell.taken & points != 0).all(
                |cell| {
                    let newest = self.claims.get(cell.claims as usize);
                    let mut claims = iter::successors(newest, |claim| self.claims.get(claim.before as usize));
                    cell.reserved & points == 0
                        && claims.all(|claim| claim.points & points == 0 || visit(claim.bundle))
                },
            )
        })
    }

    pub fn claim(&mut self, intervals: &[Interval], units: RegisterSet, bundle: Bundle) {
        for (chunk, points) in intervals.iter().flat_map(|interval| chunks(interval.from, interval.to)) {
            for unit in units {
                let cell = &mut self.cells[chunk * self.unit_count + usize::from(unit)];
                cell.taken |= points;
                match self.claims.get_mut(cell.claims as usize) {
                    Some(newest) if newest.bundle == bundle => newest.points |= points,
                    _ => {
                        let before = core::mem::replace(&mut cell.claims, self.claims.len() as u32);
                        self.claims.push(Claim { points, bundle, before });
                    }
                }
            }
        }
    }

    pub fn give_up(&mut self, intervals: &[Interval], units: RegisterSet) {
        for (chunk, points) in intervals.iter().flat_map(|interval| chunks(interval.from, interval.to)) {
            for unit in units {
                let cell = &mut self.cells[chunk * self.unit_count + usize::from(unit)];
                cell.taken &= !points;
                // The claims that remain are chained anew, so that evictions do not lengthen the chain.
                let mut next = core::mem::replace(&mut cell.claims, NONE);
                while let Some(claim) = self.claims.get_mut(next as usize) {
                    let own = core::mem::replace(&mut next, claim.before);
                    claim.points &= !points;
                    if claim.points != 0 {
                        claim.before = core::mem::replace(&mut cell.claims, own);
                    }
                }
            }
        }
    }
}
