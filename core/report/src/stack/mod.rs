//! The worst-case depth of a program's stack.
//!
//! `functions` makes a call graph of the image's description and finds where execution can begin. `depth` finds
//! the heaviest path from each of those. Whatever cannot be bounded is a `Cause`, which makes every caller
//! unbounded too.

mod depth;
mod functions;
mod render;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use embcc_base::SortCompactly;
use embcc_obj::FormatError;

use self::depth::Depths;
use self::functions::Functions;
use crate::Program;

/// What the user knows and the image does not tell.
#[derive(Clone, Debug, Default)]
pub struct Assumptions {
    /// Functions that start a stack of their own, as threads do.
    pub entries: Vec<String>,
    /// Functions that interrupt others.
    pub handlers: Vec<String>,
    /// Functions with the most that they take, with all that they call.
    pub depths: Vec<(String, u64)>,
    /// Functions with all that their pointers can lead to.
    pub callees: Vec<(String, Vec<String>)>,
    /// Functions that never run on these stacks, although their addresses are taken.
    pub ignored: Vec<String>,
    /// How many handlers can be active at once, if not all.
    pub nesting: Option<usize>,
}

/// Why a function has no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Recursion,
    IndirectCall,
    Alloca,
    Foreign,
    SetsStack,
    GrowsInLoop,
}

/// How execution comes to begin at a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Entry,
    Handler,
    /// The library's handler for what the program does not handle, which never returns to it.
    LastResort,
    /// Its address is taken, and no known call leads to it.
    Uncalled,
}

/// A cause, with a way to it from a root. For recursion, that ends with a whole turn.
struct Obstacle {
    cause: Cause,
    function: String,
    path: Vec<String>,
}

/// A function where execution begins.
struct Root {
    name: String,
    kind: Kind,
    /// How many times it can be on the stack at once.
    activations: usize,
    /// What is pushed before it starts.
    pushed: u64,
    /// The deepest that is known, with `pushed`.
    bytes: u64,
    /// Each function on the way there, with what it adds if that is known.
    path: Vec<(String, Option<u64>)>,
    /// Empty if `bytes` is a bound.
    obstacles: Vec<Obstacle>,
    /// How many more there are.
    unlisted: usize,
}

/// The depth of each root, and of all together.
pub struct Report {
    /// By kind, and then the deepest first.
    roots: Vec<Root>,
    /// How many handlers are added to the deepest entry.
    nesting: usize,
    /// The deepest that is known.
    total: u64,
}

impl Report {
    /// Analyses a program.
    pub fn of(program: &Program<'_>, assumptions: &Assumptions) -> Result<Self, FormatError> {
        program.require_description("bound the stack")?;
        let mut functions = Functions::of(program, assumptions)?;
        let callers = assumptions.callees.iter().map(|(caller, _)| Ok((caller, functions.named(caller)?)));
        let callers = callers.collect::<Result<Vec<_>, FormatError>>()?;
        let ignored = assumptions.ignored.iter().map(|name| functions.named(name));
        let ignored = ignored.collect::<Result<Vec<_>, _>>()?.concat();
        let mut depths = Depths::new(&functions);
        let pushed = [Kind::Entry, Kind::Handler, Kind::LastResort].map(|kind| functions.pushed_before(kind));
        let roots = functions
            .roots
            .iter()
            .map(|&(function, kind)| depths.root(function, kind, pushed[kind as usize]));
        let mut roots: Vec<Root> = roots.collect();
        let uncalled: Vec<usize> =
            functions.callbacks().filter(|it| !depths.has_reached(*it) && !ignored.contains(it)).collect();
        roots.extend(uncalled.into_iter().map(|function| depths.root(function, Kind::Uncalled, 0)));
        roots.sort_compactly_by_key(|root| (root.kind, Reverse(root.bytes)));
        if let Some((caller, _)) =
            callers.iter().find(|(_, named)| !named.iter().any(|it| depths.has_reached(*it)))
        {
            return Err(FormatError(format!(
                "--stack-calls names '{caller}', which no known call reaches; if it was inlined, name its callers"
            )));
        }

        let mut report = Self { roots, nesting: assumptions.nesting.unwrap_or(usize::MAX), total: 0 };
        report.nesting = report.nesting.min(report.handlers().count());
        report.total = report.worst_case().map(|root| root.bytes).fold(0, u64::saturating_add);
        Ok(report)
    }

    /// The deepest first, each as often as it can be active.
    fn handlers(&self) -> impl Iterator<Item = &Root> {
        let handlers = self.roots.iter().filter(|root| root.kind == Kind::Handler);
        handlers.flat_map(|root| core::iter::repeat_n(root, root.activations))
    }

    /// What the total is the sum of.
    fn worst_case(&self) -> impl Iterator<Item = &Root> {
        self.roots.iter().take(1).chain(self.handlers().take(self.nesting))
    }

    /// The roots that can be on the stack in the worst case.
    fn counted(&self) -> impl Iterator<Item = &Root> {
        self.roots
            .iter()
            .filter(|root| root.kind == Kind::Entry || root.kind == Kind::Handler && self.nesting > 0)
    }

    /// The most that the program's stack can hold; none if that has no bound.
    pub fn bound(&self) -> Option<u64> {
        self.counted().all(|root| root.obstacles.is_empty()).then_some(self.total)
    }
}
