//! Debug information. Nothing here changes the code.
//!
//! | When | What | Where |
//! |---|---|---|
//! | registers are allocated | The IR's notes are followed through the machine code, and each instruction gets a *view* of where the variables are. | [`script`], [`facts`], [`flow`], [`track`] |
//! | code is tidied and written | An instruction takes its view along in its [`Site`]. A mark is left at each change of site and of the frame. | [`source`], [`trace`], [`rows`] |
//! | the unit ends | Lines and entries are written; the assembler encodes them. | [`lines`], [`entries`], [`types`], [`locations`] |

mod entries;
mod facts;
mod flow;
mod lines;
mod locations;
mod rows;
mod script;
mod source;
mod trace;
mod track;
mod types;

pub use embcc_asm::{CallFrame, Unwind};
use embcc_base::SourceMap;

pub(crate) use self::entries::write_all;
pub(crate) use self::script::Selected;
pub use self::source::Site;
pub(crate) use self::source::SourceFunction;
pub(crate) use self::trace::{Described, Trace};
pub(crate) use self::track::Tracker;
use crate::RegisterSet;

/// What names the places in a unit's source.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The path of the main file.
    pub path: &'a str,
    /// Every file.
    pub map: &'a SourceMap,
}

/// How much a debugger is told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugDetail {
    /// Nothing.
    #[default]
    None,
    /// How to find each function's caller.
    Frames,
    /// Lines, functions and inlined calls too.
    Lines,
    /// Types and variables too.
    Variables,
}

/// Where the local area lies, counted from the canonical frame address: the stack pointer before the call.
#[derive(Clone, Copy, Debug)]
pub enum LocalArea {
    /// A slot starts at this offset plus its own.
    Upwards(i32),
    /// A slot ends at this offset less its own.
    Downwards(i32),
    /// As `Upwards`, for a debugger that computes that address wrongly and so gets a list of where it is.
    UpwardsOfListed(i32),
}

/// The registers that may not hold what the allocation says, in the code from one mark to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubt {
    /// Before its first instruction.
    pub at_start: RegisterSet,
    /// Anywhere else.
    pub later: RegisterSet,
}
