//! `-flto`: the objects of a link, compiled again as one unit.
//!
//! An object made with `-flto` has its machine code as usual, and [carries](carried) its IR besides. So any tool
//! can use it, and whatever cannot take part safely is simply linked as it is.

mod carried;
mod lines;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostics, HashMap, HashSet, Host, Position, Reported, SourceMap};
use embcc_codegen::may_call_unasked;
use embcc_ir::{Definition, Linkage, SymbolFlags, WholeUnit, merge};
use embcc_link::{Need, Part, Recompiler};
use embcc_obj::Object;

use self::carried::Carried;
pub(crate) use self::carried::carry;
use crate::translate::Unit;
use crate::{CodeOptions, Options, Source};

/// Serves one link.
pub(crate) struct WholeProgram<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    /// With whether each is a member of the built-in library.
    taken: Vec<(Carried, bool)>,
    /// The paths of the objects taken.
    pub(crate) superseded: HashSet<String>,
    pub(crate) stack_usage: Option<String>,
    pub(crate) insights: crate::Insights,
}

impl<'a> WholeProgram<'a> {
    pub(crate) fn new(host: &'a dyn Host, options: &'a Options) -> Self {
        Self {
            host,
            options,
            taken: Vec::new(),
            superseded: HashSet::default(),
            stack_usage: None,
            insights: Default::default(),
        }
    }

    /// The first object decides, and each function keeps the level of its own.
    fn merged_options(&self) -> Options {
        let (first, link) = (&self.taken[0].0, &self.options.code);
        let users = || self.taken.iter().filter(|(_, is_library)| !is_library).map(|(unit, _)| &unit.code);
        let mut options = self.options.clone();
        (options.processor.features, options.processor.elf_flags) = (first.features, first.elf_flags);
        options.processor.placement = first.placement;
        options.code = CodeOptions {
            function_sections: users().any(|code| code.function_sections),
            data_sections: users().any(|code| code.data_sections),
            debug: users().any(|code| code.debug),
            debug_level: users().filter(|code| code.debug).map(|code| code.debug_level.unwrap_or(2)).max(),
            dwarf_4: users().any(|code| code.dwarf_4),
            skipped_passes: link.skipped_passes.clone(),
            skipped_code_passes: link.skipped_code_passes,
            verify: link.verify,
            stack_usage: link.stack_usage,
            whole_program: false,
            ..first.code.clone()
        };
        options
    }
}

impl Recompiler for WholeProgram<'_> {
    fn take(&mut self, object: &Object<'_>, path: &str, is_library: bool) -> bool {
        // The code generator may come to call these routines only now, when it is too late to ask for their callees.
        let is_called_late = |name: &[u8]| may_call_unasked(name) && !name.starts_with(b"__");
        let mut exported = object.symbols.values().filter(|symbol| symbol.is_exported());
        if is_library
            && (crate::link::library::is_runtime(path) || exported.any(|symbol| is_called_late(&symbol.name)))
        {
            return false;
        }
        let Some(unit) = Carried::of(object).filter(|unit| unit.triple == self.options.target().triple)
        else {
            return false;
        };
        let fits = self.taken.first().map_or(!is_library, |(first, _)| {
            (unit.features, unit.elf_flags, unit.placement)
                == (first.features, first.elf_flags, first.placement)
                && (is_library || unit.code.can_share_unit_with(&first.code))
        });
        self.taken.extend(fits.then_some((unit, is_library)));
        self.superseded.extend(fits.then(|| path.into()));
        fits
    }

    fn recompile(
        &mut self,
        parts: &[Part<'_>],
        diagnostics: &mut Diagnostics,
    ) -> Result<Object<'static>, Reported> {
        let options = self.merged_options();
        let (mut sources, mut exposed, mut units) = (SourceMap::default(), HashSet::default(), Vec::new());
        let main_file = Source::text(self.taken[0].0.lines.main_file(), "");
        for ((Carried { mut unit, lines, code, .. }, is_library), part) in self.taken.drain(..).zip(parts) {
            lines.restore(&mut unit, &mut sources);
            if code.level != options.code.level {
                unit.functions
                    .iter()
                    .for_each(|it| _ = unit.module.symbols[it.symbol].level.get_or_insert(code.level));
            }
            meet_needs(&mut unit, part, is_library, &mut exposed);
            units.push(unit);
        }
        let whole = merge(units, &|name| exposed.contains(name), &may_call_unasked);
        let mut unit = Unit::new(self.host, &options, &main_file);
        (unit.context.sources, unit.ir) = (sources, Some(whole));
        let object = unit.object();
        let outcome = unit.conclude(object);
        (self.stack_usage, self.insights) = (outcome.stack_usage, outcome.insights);
        outcome.output.ok_or_else(|| {
            let text = outcome.messages.first().map(|message| format!("{message}")).unwrap_or_default();
            let cause = text.lines().next().unwrap_or_default();
            diagnostics
                .error(Position::NONE, format!("the program does not compile as a whole (-flto): {cause}"))
        })
    }
}

/// Edits a unit as the link needs it, and adds to `exposed` the names that must stay public.
fn meet_needs<'a>(unit: &mut WholeUnit, part: &Part<'a>, is_library: bool, exposed: &mut HashSet<&'a [u8]>) {
    let needs: HashMap<&[u8], Need> = part.iter().copied().collect();
    let (module, mut beaten) = (&mut unit.module, Vec::new());
    for id in module.symbols.keys() {
        let found = needs.get_key_value(module.symbol_name(id)).map(|(name, need)| (*name, *need));
        let symbol = &mut module.symbols[id];
        let is_declared_only = matches!(symbol.definition, Definition::None);
        let Some((name, need)) = found else {
            // Only dead code refers to it, which must not make another unit's weak reference a strong one.
            if is_declared_only && symbol.linkage == Linkage::External {
                symbol.linkage = Linkage::Weak;
            }
            continue;
        };
        match need {
            Need::Elsewhere if is_declared_only => continue,
            Need::Elsewhere => {
                beaten.push(id);
                continue;
            }
            Need::Section(section) | Need::KeptSection(section) => {
                symbol.section.get_or_insert_with(|| module.names.intern(section));
            }
            Need::Nothing | Need::Name => {}
        }
        if matches!(need, Need::KeptSection(_)) {
            symbol.flags |= SymbolFlags::USED;
        }
        // Code is put in a section to run from there, and data to be found there, which no reference shows.
        let is_placed = symbol.section.is_some();
        if is_placed && !symbol.flags.contains(SymbolFlags::ALWAYS_INLINE) {
            symbol.flags |= SymbolFlags::NO_INLINE;
        }
        let is_special =
            symbol.flags.intersects(SymbolFlags::USED | SymbolFlags::INTERRUPT | SymbolFlags::OPAQUE);
        if symbol.linkage != Linkage::Internal
            && (need == Need::Name || is_placed || is_special || !is_library && may_call_unasked(name))
        {
            exposed.insert(name);
        }
    }
    unit.withdraw(&beaten);
}
