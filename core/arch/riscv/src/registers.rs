//! The registers as the allocator knows them: `x0` to `x31`, then `f0` to `f31`.
//!
//! `t1` is never allocated, so that any instruction or move can reach a far address through it.

use embcc_codegen::{CallFrame, RegisterClass, RegisterFile, RegisterSet, Unwind};
use embcc_ir::Type;
use embcc_targets::riscv::Features;

pub(crate) use crate::isa::names::{A0, F0, RA, S0, SP, T0, T1 as SCRATCH, TP, ZERO};

pub(crate) const FA0: u8 = F0 + A0;
pub(crate) const INTEGERS: RegisterSet = RegisterSet(0xffff_ffe0 & !(1 << SCRATCH));
pub(crate) const FLOATS: RegisterSet = RegisterSet(0xffff_ffff << F0);
/// `s0` to `s11`.
pub(crate) const SAVED_INTEGERS: RegisterSet = RegisterSet(0x0ffc_0300);
const SAVED_FLOATS: RegisterSet = RegisterSet(SAVED_INTEGERS.0 << F0);
/// What a far call, or a routine that saves or restores registers, may change: `ra`, and `t0` to `t2`.
pub(crate) const DESTROYED_ON_THE_WAY: RegisterSet = RegisterSet(1 << RA | 7 << T0);
/// Those that every compressed instruction can name.
const POPULAR: u64 = 0xff00;
/// The subset for the target of a tail call, which must outlive the epilogue. A jump through `t0` would be
/// predicted as a return.
pub(crate) const TAIL_CALL_SUBSET: u8 = 0;
const TAIL_CALL_TARGETS: RegisterSet = RegisterSet(INTEGERS.0 & !SAVED_INTEGERS.0 & !(1 << T0));

/// The features that decide the registers. The bits of an index of [`FILES`] stand for them.
const DECIDING: [Features; 6] =
    [Features::RV64, Features::E_ABI, Features::F, Features::D, Features::SINGLE_ABI, Features::DOUBLE_ABI];
const COUNT: usize = 1 << DECIDING.len();

const fn features_at(index: usize) -> Features {
    let (mut features, mut bit) = (Features::empty(), 0);
    while bit < DECIDING.len() {
        if index >> bit & 1 != 0 {
            features = features.union(DECIDING[bit]);
        }
        bit += 1;
    }
    features
}

const fn classes(features: Features) -> [RegisterClass; 2] {
    let integers = if features.contains(Features::E_ABI) { INTEGERS.0 & 0xffff } else { INTEGERS.0 };
    let floats = match (features.float_bytes(), features.abi_float_bytes()) {
        (0, _) => 0,
        // A call would keep only half of each saved register.
        (8, 4) => FLOATS.0 & !SAVED_FLOATS.0,
        _ => FLOATS.0,
    };
    [
        RegisterClass {
            allocatable: RegisterSet(integers),
            preferred: RegisterSet(POPULAR),
            order: &[],
            units: 1,
            widest: word(features),
            // A whole register, so that an extension that took no code survives.
            spill_bytes: features.word_bytes() as u8,
        },
        RegisterClass {
            allocatable: RegisterSet(floats),
            preferred: RegisterSet(POPULAR << F0),
            order: &[],
            units: 1,
            widest: if features.contains(Features::D) { Type::F64 } else { Type::F32 },
            spill_bytes: 4,
        },
    ]
}

const fn file_at(index: usize) -> RegisterFile {
    let features = features_at(index);
    let integers =
        if features.contains(Features::E_ABI) { SAVED_INTEGERS.0 & 0xffff } else { SAVED_INTEGERS.0 };
    RegisterFile {
        classes: &CLASSES[index],
        subsets: &[TAIL_CALL_TARGETS],
        callee_saved: RegisterSet(integers | if features.abi_float_bytes() > 0 { SAVED_FLOATS.0 } else { 0 }),
        frame_pointer: RegisterSet::only(S0),
    }
}

/// An array of what an expression gives for each index.
macro_rules! tabulate {
    ($index:ident => $entry:expr) => {{
        const FIRST: usize = 0;
        let mut table = [const {
            let $index = FIRST;
            $entry
        }; COUNT];
        let mut $index = 1;
        while $index < COUNT {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}

static CLASSES: [[RegisterClass; 2]; COUNT] = tabulate!(index => classes(features_at(index)));
static FILES: [RegisterFile; COUNT] = tabulate!(index => file_at(index));

pub(crate) fn file(features: Features) -> &'static RegisterFile {
    &FILES
        [DECIDING.iter().rev().fold(0, |index, feature| 2 * index + usize::from(features.contains(*feature)))]
}

/// Every register that the processor has, but for those with a fixed purpose.
pub(crate) fn present(features: Features) -> RegisterSet {
    let integers = if features.contains(Features::E) { INTEGERS.0 & 0xffff } else { INTEGERS.0 };
    RegisterSet(integers | 1 << RA | 1 << SCRATCH | if features.contains(Features::F) { FLOATS.0 } else { 0 })
}

/// The type that fills an integer register.
#[inline]
pub(crate) const fn word(features: Features) -> Type {
    if features.contains(Features::RV64) { Type::I64 } else { Type::I32 }
}

pub(crate) const CALL_FRAME: CallFrame =
    CallFrame { return_address: RA, at_entry: &[Unwind::FrameAddress(SP as u16, 0)] };
