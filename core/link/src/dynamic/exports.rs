//! Which symbols other modules see, and which the loader binds because another module may define them.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, SecondaryMap};
use embcc_base::Name;
use embcc_obj::{SymbolKind, Visibility, constants as elf};

use super::{Libraries, Loading, SelfBinding, Surroundings, split_version};
use crate::Options;
use crate::globals::Globals;
use crate::inputs::{Inputs, Origin};
use crate::script::{Pattern, Script};
use crate::symbols::{Anchor, Definition};

#[derive(Default)]
pub struct Exports {
    pub names: Vec<Name>,
    is_exported: SecondaryMap<Name, bool>,
}

impl Exports {
    pub fn choose(
        options: &Options,
        script: &Script,
        (inputs, globals): (&Inputs<'_>, &Globals),
        libraries: &Libraries<'_>,
    ) -> Self {
        let mut exports = Self::default();
        let patterns =
            Vec::from_iter(options.dynamic.exported.iter().map(|text| Pattern::new(text.as_bytes())));
        let is_private = |origin: &Origin| {
            let is_named = |name: &str| name == "ALL" || origin.path.rsplit('/').next() == Some(name);
            origin.is_library() && options.loading == Loading::Shared
                || origin.member.is_some()
                    && options.dynamic.private_archives.iter().any(|name| is_named(name))
        };
        for (name, global) in globals.by_name.iter().filter(|_| options.loading.is_dynamic()) {
            let spelling = globals.names.bytes(name);
            let origin = global.definer.map(|definer| &inputs.objects[definer.object].origin);
            let is_ours = origin.map_or(global.is_scripted, |origin| !is_private(origin));
            if is_ours
                && !global.is_hidden
                && (options.loading == Loading::Shared
                    || options.dynamic.exports_all
                    || global.is_mentioned_by_library
                    || patterns.iter().any(|pattern| pattern.matches(spelling))
                    || libraries.find(spelling).is_some())
                && !script.versions.is_local(split_version(spelling).0, globals.version_of(inputs, name))
            {
                exports.names.push(name);
                exports.is_exported[name] = true;
            }
        }
        exports
    }

    pub fn contains(&self, name: Name) -> bool {
        self.is_exported[name]
    }
}

impl Surroundings<'_> {
    /// Marks the definitions that the loader binds, and gives those from libraries their kind and size.
    pub fn bind(
        &self,
        options: &Options,
        (inputs, globals): (&Inputs<'_>, &Globals),
        definitions: &mut SecondaryMap<Name, Definition>,
    ) {
        let is_shared = options.loading == Loading::Shared;
        for name in (0..globals.names.count()).map(Name::new).filter(|_| options.loading.is_dynamic()) {
            let (global, definition) = (&globals.by_name[name], &mut definitions[name]);
            let is_bound = match (definition.anchor, self.libraries.find(globals.names.bytes(name))) {
                _ if global.is_hidden => false,
                (Anchor::Undefined, Some(import)) => {
                    let symbol = self.libraries.symbol(import);
                    definition.size = symbol.size;
                    definition.kind = match symbol.kind {
                        elf::STT_FUNC | elf::STT_GNU_IFUNC => SymbolKind::Function,
                        elf::STT_TLS => SymbolKind::ThreadLocal,
                        elf::STT_NOTYPE => SymbolKind::Unknown,
                        _ => SymbolKind::Data,
                    };
                    true
                }
                (Anchor::Undefined, None) if global.is_wanted => {
                    is_shared && !options.dynamic.forbids_undefined
                }
                (Anchor::Undefined, None) => options.loading.is_movable(),
                _ if !is_shared || !self.exports.contains(name) => false,
                _ => {
                    let symbol =
                        global.definer.map(|it| &inputs.objects[it.object].object.symbols[it.symbol]);
                    let is_code =
                        matches!(definition.kind, SymbolKind::Function | SymbolKind::IndirectFunction);
                    symbol.is_some_and(|symbol| symbol.visibility == Visibility::Default)
                        && match options.dynamic.self_binding {
                            SelfBinding::Private => true,
                            SelfBinding::Functions => !is_code,
                            SelfBinding::All => false,
                        }
                }
            };
            definition.bound_as = is_bound.then_some(name).into();
        }
    }
}
