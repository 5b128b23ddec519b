//! DWARF 5 debug information.
//!
//! While a function is written, a label marks each change of origin and of the frame. At the end of the unit
//! `gimli` writes the entries. Line and frame tables step from label to label, and their distances are known
//! only after relaxation, which `gimli` cannot wait for; so those programs go through the stream, as
//! differences. Nothing here changes the code.

mod entries;
mod frames;
mod lines;
mod sections;
mod types;

use alloc::vec::Vec;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use embcc_asm::Symbol;
pub use embcc_asm::{CallFrame, Unwind};
use embcc_base::{PrefixMap, SourceMap};
use embcc_ir::{Function, Inst, Origin, Place, Scope, ScopeData, SymbolId, Variable, VariableData};

pub(crate) use self::entries::write_all;
pub(crate) use self::frames::write_frames;
use crate::{Extent, Frame, Options};

/// What names the places in a unit's source.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The path of the main file.
    pub path: &'a str,
    /// Every file.
    pub map: &'a SourceMap,
    /// Rewrites their paths.
    pub prefix_map: &'a PrefixMap,
}

/// Where a variable is for as long as it lives.
#[derive(Clone, Copy)]
enum Storage {
    Local(Extent),
    /// At this offset among the incoming arguments.
    Argument(u32),
}

/// What a debugger needs of an IR function once that is gone.
#[derive(Clone, Default)]
pub(crate) struct SourceFunction {
    scopes: PrimaryMap<Scope, ScopeData>,
    variables: PrimaryMap<Variable, VariableData>,
    storage: SecondaryMap<Variable, Option<Storage>>,
}

impl SourceFunction {
    pub fn of(options: &Options, function: &Function, frame: &Frame) -> Self {
        let mut storage = SecondaryMap::new();
        // The optimizer may leave a slot without the stores that would keep it up to date.
        if !options.optimizes() {
            for (slot, data) in function.slots.iter().filter(|(slot, _)| frame.used_slots.contains(*slot)) {
                data.variable
                    .into_iter()
                    .for_each(|variable| storage[variable] = Some(Storage::Local(frame.slot(slot))));
            }
            for value in function.insts(function.entry()) {
                let Inst::Parameter(index) = *function.inst(value) else { break };
                let parameter = function.signature.parameters[index as usize];
                if let (Some(variable), Some(_), Place::Stack(offset)) =
                    (function.value_names[value].expand(), parameter.copy, parameter.place)
                {
                    storage[variable] = Some(Storage::Argument(offset));
                }
            }
        }
        Self { scopes: function.scopes.clone(), variables: function.variables.clone(), storage }
    }
}

/// Where the local area lies, counted from the canonical frame address: the stack pointer before the call.
#[derive(Clone, Copy, Debug)]
pub enum LocalArea {
    /// A slot starts at this offset plus its own.
    Upwards(i32),
    /// A slot ends at this offset less its own.
    Downwards(i32),
}

/// What was noted while one function was written.
#[derive(Default)]
pub(crate) struct Trace {
    /// None for a routine that the outliner made.
    pub symbol: Option<SymbolId>,
    pub source: SourceFunction,
    /// Each change of origin. The first is at the function's start, and the last at its end.
    pub rows: Vec<(Symbol, Origin)>,
    pub unwinding: Vec<(Symbol, Unwind)>,
    pub local_area: Option<LocalArea>,
}

impl Trace {
    fn extent(&self) -> (Symbol, Symbol) {
        (self.rows[0].0, self.rows[self.rows.len() - 1].0)
    }
}
