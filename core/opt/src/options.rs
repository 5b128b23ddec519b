//! What the optimizer is asked to do.

use alloc::vec::Vec;

use embcc_base::OptLevel;
use embcc_ir::observer::Watcher;
use embcc_ir::{MachineTraits, Module, SymbolId};

/// The settings for one unit.
#[derive(Clone, Debug)]
pub struct Options {
    /// What to aim for.
    pub level: OptLevel,
    /// The passes to leave out.
    pub skipped: Vec<Pass>,
    /// Whether to check each function as it arrives and after every pass.
    pub verify: bool,
    /// What the machine does cheaply.
    pub machine: MachineTraits,
    /// Who is told of each pass and decision.
    pub watcher: Watcher,
}

impl Options {
    /// What to aim for in one function.
    pub(crate) fn level_of(&self, module: &Module, function: SymbolId) -> OptLevel {
        module.symbols[function].level_in(self.level)
    }
}

macro_rules! passes {
    ($($(#[doc = $doc:literal])* $variant:ident $name:literal,)*) => {
        /// A transformation of one function, or of a whole unit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pass {
            $($(#[doc = $doc])* $variant,)*
        }

        impl Pass {
            pub(crate) const ALL: &[(Self, &str)] = &[$((Self::$variant, $name)),*];

            /// What it does.
            pub fn summary(self) -> &'static str {
                [$(concat!($($doc),*)),*][self as usize].trim_start()
            }
        }
    };
}

passes! {
    /// Drops stores to private variables that nothing reads, and loads of those that are always zero.
    UnusedData "unused-data",
    /// Spares an internal function the result that no call uses.
    UnusedResults "unused-results",
    /// Keeps a private table of small numbers in a narrower type.
    NarrowTables "narrow-tables",
    /// Turns stack slots into values.
    Promote "promote",
    /// Replaces calls by the bodies of their callees.
    Inline "inline",
    /// Folds constants, applies identities, and shares equal computations.
    Simplify "simplify",
    /// Simplifies, and also reuses what memory is known to hold.
    Loads "loads",
    /// Simplifies, and also trades plain operations for cheaper ones that are harder to reason about.
    Strength "strength",
    /// Removes instructions whose results are not needed.
    DeadCode "dead-code",
    /// Removes stores that nothing reads.
    DeadStores "dead-stores",
    /// Merges blocks and bypasses empty ones.
    Branches "branches",
    /// Sends an edge past a test whose outcome is known on it.
    ThreadJumps "thread-jumps",
    /// Turns a switch that chooses constants into a load.
    SwitchTables "switch-tables",
    /// Joins neighbouring tests of one value.
    MergeTests "merge-tests",
    /// Turns a last call of the function itself into a loop.
    TailRecursion "tail-recursion",
    /// Replaces a short loop by copies of its body.
    Unroll "unroll",
    /// Counts in the width of an address.
    WidenCounters "widen-counters",
    /// Moves a loop's test to its end.
    RotateLoops "rotate-loops",
    /// Moves what does not change out of loops.
    Hoist "hoist",
    /// Moves a store out of a loop that only overwrites it.
    SinkStores "sink-stores",
    /// Lets several iterations of a tiny loop share one test.
    UnrollPartly "unroll-partly",
    /// Steps addresses in place of computing them from a counter.
    ReduceCounters "reduce-counters",
    /// Gives accesses at large offsets a nearer base.
    ShareBases "share-bases",
    /// Steps a pointer where an access can do it.
    StepAddresses "step-addresses",
    /// Replaces short branches by selections.
    Selects "selects",
    /// Moves computations towards their uses.
    Sink "sink",
    /// Does ahead of a branch what both of its arms begin with.
    MergeHeads "merge-heads",
    /// Lets blocks that end alike share their ending.
    MergeTails "merge-tails",
}

impl Pass {
    /// The pass of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, known)| *known == name).map(|(pass, _)| *pass)
    }

    /// The names of all passes.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.iter().map(|(_, name)| *name)
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
