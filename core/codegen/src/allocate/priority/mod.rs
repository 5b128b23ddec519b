//! The allocator for optimized code.
//!
//! [`liveness`] gives each value its intervals, and [`coalesce`] joins values that would otherwise be copied
//! into *groups*. Each group starts as one [`Bundle`]. [`assign`] takes bundles long ones first, and gives
//! each a register that [`occupancy`] shows free, or evicts colder ones. A bundle that gets none is cut up by
//! [`split`], a few times at most. Wherever no bundle with a register covers a value, it is in its group's
//! spill slot, and [`resolve`] adds the moves that this implies.
//!
//! Instruction `i` reads its operands at point `2i` and writes its results at `2i + 1`. The moves before it
//! happen all at once, between `2i - 1` and `2i`. So an operand that a move takes to a fixed register need
//! only live until `2i - 1`, and a result in a fixed register needs a place of its own only from `2i + 2`:
//! neither constrains its bundle.

mod assign;
mod coalesce;
mod liveness;
mod occupancy;
mod recolor;
mod region;
mod resolve;
mod split;

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use cranelift_entity::PrimaryMap;
use embcc_base::define_id;

use self::coalesce::Groups;
use self::liveness::Liveness;
use self::occupancy::Occupancy;
use self::recolor::Recolorer;
use self::region::Region;
use self::resolve::Resolver;
use super::{OutOfRegisters, ParallelMove, Schedule};
use crate::mir::Run;
use crate::{MachineFunction, Options, Register, RegisterSet, VirtualRegister};

type Point = u32;

define_id! {
    /// Intervals of one group that get one register together.
    struct Bundle, "bundle"
}

/// The points from `from` up to but not including `to`, at which `value` is live.
#[derive(Clone, Copy, Debug)]
struct Interval {
    from: Point,
    to: Point,
    value: VirtualRegister,
}

/// An operand, with the points at which it is read or written.
#[derive(Clone, Copy, Debug)]
struct Use {
    from: Point,
    to: Point,
    operand: u32,
    frequency: u32,
}

/// What is tried next when a bundle finds no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// A whole group: evict, or else wait until all the others have had their turn.
    Whole,
    /// Keep a register in part of the function; this many such parts have been taken from the group before.
    Region(u8),
    /// Within one block: evict, or else split where registers run out.
    Local,
    /// Around one operand that needs a register: evict, or else fail.
    Minimal,
}

#[derive(Clone, Copy)]
struct BundleData {
    /// Of [`Bundles::intervals`], ascending.
    intervals: Run,
    /// Of [`Bundles::uses`], ascending.
    uses: Run,
    /// The value that stands for its group.
    group: VirtualRegister,
    allowed: RegisterSet,
    /// What its uses would cost from memory.
    benefit: u64,
    /// Its benefit for each point that it occupies. It evicts only lighter bundles.
    weight: u64,
    length: u32,
    stage: Stage,
    evictions: u8,
    register: Option<Register>,
}

#[derive(Default)]
struct Bundles {
    all: PrimaryMap<Bundle, BundleData>,
    intervals: Vec<Interval>,
    uses: Vec<Use>,
    queue: BinaryHeap<(u32, Reverse<Bundle>)>,
    /// Whether weight comes before length, so that the busiest get the registers with short encodings.
    busiest_first: bool,
}

#[derive(Default)]
pub(super) struct Priority {
    liveness: Liveness,
    groups: Groups,
    occupancy: Occupancy,
    bundles: Bundles,
    region: Region,
    recolorer: Recolorer,
    resolver: Resolver,
    victims: Vec<Bundle>,
}

impl Priority {
    /// Works out what is live where. False if so much is that this would take too long.
    pub fn analyze(&mut self, options: &Options, function: &MachineFunction) -> bool {
        self.liveness.compute(options, function)
    }

    pub fn run(
        &mut self,
        function: &mut MachineFunction,
        moves: &mut ParallelMove,
        schedule: &mut Schedule,
    ) -> Result<(), OutOfRegisters> {
        self.occupancy.reserve_fixed(function);
        let fixed = function.frame.written;
        self.groups.coalesce(function, &self.liveness);
        self.bundle_groups(function);
        while let Some((_, Reverse(bundle))) = self.bundles.queue.pop() {
            self.place(function, bundle)?;
        }
        if !function.short_forms.is_empty() {
            self.recolor(function, fixed);
        }
        self.resolve(function, moves, schedule);
        Ok(())
    }
}
