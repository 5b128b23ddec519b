//! What each symbol of each object stands for, once resolution has chosen the definitions.
//!
//! The answers are worked out once and kept in one vector, so that following a relocation is one load.
//! Names that nothing defines may still be the linker's: the bounds of a section, or a capability.

use alloc::vec::Vec;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::{HashSet, Name};
use embcc_obj::embx::Capabilities;
use embcc_obj::{Place, Relocation, Symbol, SymbolId, SymbolKind};

use crate::Options;
use crate::dynamic::Surroundings;
use crate::globals::Globals;
use crate::inputs::{InputObject, InputSection, Inputs};
use crate::script::Script;

/// A relocation against this prefix and a capability's name declares that capability.
const CAPABILITY_PREFIX: &[u8] = b"__embx_needs_";

/// What a symbol's value is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Anchor {
    #[default]
    Undefined,
    Absolute,
    Section(InputSection),
    /// The value that the layout gives this name.
    Computed(Name),
    /// Zero; a reference asks for the capabilities in this mask.
    Capability(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub anchor: Anchor,
    pub value: u64,
    pub size: u64,
    pub kind: SymbolKind,
    /// Its name, if a loader decides what that means.
    pub bound_as: PackedOption<Name>,
}

/// What tells one definition from another.
pub type Identity = (Anchor, u64, PackedOption<Name>);

impl Definition {
    pub fn at(anchor: Anchor) -> Self {
        Self { anchor, value: 0, size: 0, kind: SymbolKind::Unknown, bound_as: None.into() }
    }

    pub fn identity(&self) -> Identity {
        (self.anchor, self.value, self.bound_as)
    }

    pub fn of(owner: &InputObject<'_>, symbol: &Symbol<'_>) -> Self {
        let anchor = match symbol.place {
            Place::Section(section) => Anchor::Section(owner.input_section(section)),
            Place::Absolute => Anchor::Absolute,
            Place::Undefined | Place::Common => return Self::at(Anchor::Undefined),
        };
        Self { value: symbol.value, size: symbol.size, kind: symbol.kind, ..Self::at(anchor) }
    }

    /// The part of a relocation's addend that selects a string or a constant of a mergeable section. A named
    /// symbol selects one by itself, and its addend may point anywhere.
    #[inline]
    pub fn selecting_addend(&self, relocation: &Relocation) -> u64 {
        if self.kind == SymbolKind::Section { relocation.addend as u64 } else { 0 }
    }
}

/// A symbol for the start or the end of an output section.
pub struct Bound {
    pub symbol: Name,
    pub section: Vec<u8>,
    pub is_end: bool,
}

pub struct Symbols {
    pub globals: Globals,
    pub bounds: Vec<Bound>,
    by_name: SecondaryMap<Name, Definition>,
    by_number: Vec<Definition>,
}

impl Symbols {
    pub fn bind(
        inputs: &Inputs<'_>,
        globals: Globals,
        script: &Script,
        (options, surroundings): (&Options, Option<&Surroundings>),
    ) -> Self {
        let mut by_name = SecondaryMap::with_default(Definition::at(Anchor::Undefined));
        by_name.resize(globals.names.count());
        let mut bounds = Vec::new();
        for (name, global) in globals.by_name.iter() {
            let spelling = globals.names.bytes(name);
            if global.is_scripted {
                by_name[name] = Definition::at(Anchor::Computed(name));
            } else if let Some(definer) = global.definer {
                let owner = &inputs.objects[definer.object];
                by_name[name] = Definition::of(owner, &owner.object.symbols[definer.symbol]);
            } else if let Some(needed) =
                spelling.strip_prefix(CAPABILITY_PREFIX).and_then(Capabilities::named)
            {
                by_name[name] = Definition::at(Anchor::Capability(needed.0));
            } else if global.is_mentioned {
                bounds.extend(parse_bound(name, spelling, script.is_default));
            }
        }
        retain_existing(&mut bounds, inputs, script);
        for bound in &bounds {
            by_name[bound.symbol] = Definition::at(Anchor::Computed(bound.symbol));
        }
        surroundings.inspect(|surroundings| surroundings.bind(options, (inputs, &globals), &mut by_name));
        let symbols = inputs
            .objects
            .values()
            .flat_map(|owner| owner.object.symbols.values().map(move |symbol| (owner, symbol)));
        let mut by_number = Vec::with_capacity(globals.symbol_names.len());
        by_number.extend(symbols.zip(&globals.symbol_names).map(|((owner, symbol), name)| {
            name.map_or_else(|| Definition::of(owner, symbol), |name| by_name[name])
        }));
        Self { globals, bounds, by_name, by_number }
    }

    #[inline]
    pub fn definition(&self, owner: &InputObject<'_>, symbol: SymbolId) -> &Definition {
        &self.by_number[owner.symbol_number(symbol)]
    }

    pub fn named(&self, name: Name) -> &Definition {
        &self.by_name[name]
    }

    /// What an object defines `name` as, even if a script overrides it.
    pub fn objects_definition(&self, inputs: &Inputs<'_>, name: Name) -> Option<Definition> {
        let definer = self.globals.by_name[name].definer?;
        let owner = &inputs.objects[definer.object];
        Some(Definition::of(owner, &owner.object.symbols[definer.symbol]))
    }

    pub fn names(&self) -> impl Iterator<Item = Name> + use<> {
        (0..self.globals.names.count()).map(Name::new)
    }
}

/// `__start_X` and `__stop_X` bound the section `X`. In the default layout `__X_start` and `__X_end`
/// bound `.X`.
fn parse_bound(symbol: Name, spelling: &[u8], is_default_layout: bool) -> Option<Bound> {
    let bound = |prefix: &[u8], name: Option<&[u8]>, is_end| {
        name.map(|name| Bound { symbol, section: [prefix, name].concat(), is_end })
    };
    let inner = spelling.strip_prefix(b"__")?;
    let dotted = Some(inner).filter(|_| is_default_layout);
    (bound(b"", inner.strip_prefix(b"start_"), false))
        .or_else(|| bound(b"", inner.strip_prefix(b"stop_"), true))
        .or_else(|| bound(b".", dotted?.strip_suffix(b"_start"), false))
        .or_else(|| bound(b".", dotted?.strip_suffix(b"_end"), true))
}

fn retain_existing(bounds: &mut Vec<Bound>, inputs: &Inputs<'_>, script: &Script) {
    let is_in_script = |bound: &Bound| script.outputs().any(|output| output.name.text == bound.section);
    if !bounds.iter().all(is_in_script) {
        let names: HashSet<&[u8]> = inputs.sections().map(|(_, section)| &*section.name).collect();
        bounds.retain(|bound| names.contains(&*bound.section) || is_in_script(bound));
    }
}
