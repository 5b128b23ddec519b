//! Says what became of a loop that unrolling looked at.

use alloc::format;

use embcc_ir::observer::{Decision, Remark, Topic};
use embcc_ir::{Function, Origin};

use super::Extent;
use crate::unit::Unit;

/// A loop that was unrolled.
#[derive(Clone, Copy)]
pub(super) struct Unrolled {
    /// How often its test was reached.
    pub(super) length: u32,
    pub(super) copies: u32,
    /// Of one copy.
    pub(super) cost: u32,
}

/// Why a loop was not.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    Shape,
    NoCounter,
    Body,
    /// It may test more than `most` times, which is all that a body of this `cost` allows.
    Length {
        cost: u32,
        most: u32,
    },
}

pub(super) fn verdict(
    function: &Function,
    unit: &Unit<'_>,
    origin: Origin,
    extent: Extent,
    verdict: Result<Unrolled, Obstacle>,
) {
    unit.options.watcher.explain(unit.module, function, |tell| {
        let (reason, detail) = match (verdict, extent) {
            (Ok(Unrolled { length, cost, .. }), Extent::Whole) => {
                ("whole", format!("its test runs {length} times, so copies of size {cost} replace it"))
            }
            (Ok(Unrolled { length, copies, cost }), Extent::Partial) => {
                ("partly", format!("its {length} iterations of size {cost} run {} to a test", copies + 1))
            }
            // The attempt at the whole loop has given the reason.
            (Err(_), Extent::Partial) => return,
            (Err(Obstacle::Shape), _) => {
                ("shape", "it holds another loop, or has several ways in or round".into())
            }
            (Err(Obstacle::NoCounter), _) => ("no-counter", "no counter in it starts from a constant".into()),
            (Err(Obstacle::Body), _) => (
                "body",
                "its body is too large, does nothing, or does more than compute, load and store".into(),
            ),
            (Err(Obstacle::Length { cost, most }), _) => (
                "length",
                format!("it is not known to end within {most} tests, the limit for a body of size {cost}"),
            ),
        };
        let decision = if verdict.is_ok() { Decision::Unrolled } else { Decision::NotUnrolled };
        tell(Remark { decision, topic: Topic::Loop, origin, reason, detail });
    });
}
