//! Lets accesses whose offsets are too large for an instruction share one nearer base.
//!
//! The nearer base is computed as soon as the old one is known. Sinking then takes it towards its uses.

use alloc::vec::Vec;

use embcc_ir::{BinaryOp, Function, Inst, Value};

use crate::analysis::Inspect;
use crate::unit::Unit;

/// How many accesses make a register worth holding.
const LEAST_SHARERS: usize = 3;

#[derive(Default)]
pub(crate) struct BaseSharer {
    /// Each with its base and its offset.
    far_accesses: Vec<(Value, i32, Value)>,
}

impl BaseSharer {
    pub(crate) fn run(&mut self, function: &mut Function, unit: &Unit<'_>) -> bool {
        let reach = 1i64 << unit.options.machine.offset_bits;
        let as_far = |access: Value| {
            let (address, offset, _) = function.accessed(access)?;
            (i64::from(offset) >= reach && !function.inst(address).is_leaf())
                .then_some((address, offset, access))
        };
        self.far_accesses.clear();
        self.far_accesses.extend(function.placed().filter_map(as_far));
        self.far_accesses.sort_unstable();
        let (mut rest, mut has_changed) = (&self.far_accesses[..], false);
        while let Some(&(base, start, _)) = rest.first() {
            // A round distance is cheaper to add, and keeps offsets aligned.
            let start = start & !((reach / 16).max(1) - 1) as i32;
            let count =
                rest.partition_point(|&(same, offset, _)| same == base && i64::from(offset - start) < reach);
            let sharers;
            (sharers, rest) = rest.split_at(count);
            if count < LEAST_SHARERS {
                continue;
            }
            let is_opening = |value: &Value| {
                matches!(function.inst(*value), Inst::Phi { .. } | Inst::Parameter(_) | Inst::ExtraResult(..))
            };
            let mut following = core::iter::successors(function.next(base), |value| function.next(*value));
            let Some(place) = following.find(|value| !is_opening(value)) else { continue };
            let distance = function.constant(function.pointer, start as u128);
            let nearer =
                function.add_before(Inst::Binary(BinaryOp::Add, [base, distance]), function.pointer, place);
            sharers.iter().for_each(|&(.., access)| function.rebase(access, nearer, start));
            has_changed = true;
        }
        has_changed
    }
}
