//! A branch that cannot reach its target is made of ones that can.

use embcc_asm::Stream;

use super::Body;
use super::write::put;
use crate::isa::emit::reach;
use crate::isa::field::Fixup;
use crate::isa::{Condition, Features, Instruction, Mnemonic};

/// The instructions that stand for a branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Route {
    /// `cbz` becomes a comparison and a conditional branch.
    compares: bool,
    /// The opposite branch skips an unconditional one.
    skips: bool,
    /// The unconditional branch is a `bl`.
    pub calls: bool,
    pub size: u32,
}

impl Route {
    /// The shortest way to a target at this distance from the branch; none if it is in another function.
    pub fn find(branch: &Instruction, distance: Option<i64>, features: Features) -> Self {
        let reaches = |fixup, start: u32| {
            distance.is_some_and(|distance| reach(fixup).reaches(distance - i64::from(start)))
        };
        let (has_wide, has_thumb2) =
            (features.contains(Features::BASELINE), features.contains(Features::THUMB2));
        let mut route = Self::default();
        if branch.mnemonic != Mnemonic::B {
            if has_wide && (reaches(Fixup::Jump6, 0) || distance == Some(2)) {
                return Self { size: 2, ..route };
            }
            route.compares = !has_wide || reaches(Fixup::Jump8, 2);
            (route.skips, route.size) = (!route.compares, 2);
        }
        if route.compares || branch.condition != Condition::Always {
            if reaches(Fixup::Jump8, route.size) {
                return Self { size: route.size + 2, ..route };
            }
            if has_thumb2 && (distance.is_none() || reaches(Fixup::Jump19, 0)) {
                return Self { size: 4, ..route };
            }
            (route.skips, route.size) = (true, route.size + 2);
        }
        let is_near = reaches(Fixup::Jump11, route.size);
        Self {
            calls: !is_near && !has_wide && distance.is_some(),
            size: route.size + if is_near { 2 } else { 4 },
            ..route
        }
    }

    pub fn write(self, stream: &mut Stream, mut branch: Instruction) {
        let target = branch.value;
        if self.compares {
            put(stream, Instruction::new(Mnemonic::Cmp, [branch.operands[0], 0.into()]), false);
            branch = Instruction::branch(
                if branch.mnemonic == Mnemonic::Cbz { Condition::Eq } else { Condition::Ne },
                target,
            );
        }
        let after = self.skips.then(|| stream.new_label());
        if let Some(after) = after {
            put(stream, branch.opposite().with_value(after), false);
            branch = Instruction::branch(Condition::Always, target);
        }
        if self.calls {
            branch.mnemonic = Mnemonic::Bl;
        }
        put(stream, branch, false);
        after.inspect(|&after| stream.define_label(after));
    }
}

impl Body {
    /// The size of what stands for a branch whose label lies this far ahead of it.
    pub(crate) fn branch_size(branch: &Instruction, distance: i64, features: Features) -> u32 {
        Route::find(branch, Some(distance), features).size
    }
}

impl Instruction {
    /// The branch that is taken exactly when this one is not.
    pub(crate) fn opposite(self) -> Self {
        match self.mnemonic {
            Mnemonic::Cbz => Self { mnemonic: Mnemonic::Cbnz, ..self },
            Mnemonic::Cbnz => Self { mnemonic: Mnemonic::Cbz, ..self },
            _ => Self { condition: self.condition.inverse(), ..self },
        }
    }
}
