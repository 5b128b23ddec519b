//! The section `.dynamic`, from which a loader finds everything else.

use alloc::vec::Vec;

use embcc_base::Name;
use embcc_obj::constants::*;

use super::symbol_tables::SYMBOL_SIZE;
use super::{Loading, Part, Plan, RELOCATION_SIZE, SelfBinding};
use crate::Link;
use crate::inputs::InputSection;
use crate::live::Live;
use crate::symbols::Anchor;

pub type Tag = (u32, Value);

#[derive(Clone, Copy)]
pub enum Value {
    Number(u64),
    Symbol(Name),
    /// Of the output section that holds this one.
    Start(InputSection),
    Size(InputSection),
}

pub fn choose(link: Link<'_>, live: &Live, plan: &mut Plan) -> Vec<Tag> {
    let Some((surroundings, _)) = link.loader() else { return Vec::new() };
    let (options, loading, tables) = (&link.options.dynamic, link.options.loading, &mut plan.tables);
    let libraries = tables.needed.iter().map(|index| (DT_NEEDED, &*surroundings.libraries.all[*index].name));
    let own_name = options.own_name.iter().map(|name| (DT_SONAME, name.as_bytes()));
    let run_path = options.run_paths.join(":");
    let run_path = (!run_path.is_empty())
        .then_some((if options.shares_run_paths { DT_RPATH } else { DT_RUNPATH }, run_path.as_bytes()));
    let texts = libraries.chain(own_name).chain(run_path);
    let mut tags = Vec::from_iter(texts.map(|(tag, text)| (tag, Value::Number(tables.strings.add(text)))));

    for (tag, name) in [(DT_INIT, "_init"), (DT_FINI, "_fini")] {
        let is_live = |name: &Name| matches!(link.symbols.named(*name).anchor, Anchor::Section(it) if live.contains(it));
        let name = link.symbols.globals.names.find(name.as_bytes()).filter(is_live);
        tags.extend(name.map(|name| (tag, Value::Symbol(name))));
    }
    for (name, start, size) in [
        (".preinit_array", DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ),
        (".init_array", DT_INIT_ARRAY, DT_INIT_ARRAYSZ),
        (".fini_array", DT_FINI_ARRAY, DT_FINI_ARRAYSZ),
    ] {
        let mut sections =
            link.inputs.sections().filter(|(_, section)| section.name.starts_with(name.as_bytes()));
        if let Some((id, _)) = sections.find(|(id, _)| live.contains(*id)) {
            tags.extend([(start, Value::Start(id)), (size, Value::Size(id))]);
        }
    }

    let start = |part| Value::Start(surroundings.part(part));
    let (size, number) =
        (|part| Value::Size(surroundings.part(part)), |number: usize| Value::Number(number as u64));
    let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
    let flags = bit(options.binds_now, DF_BIND_NOW)
        | bit(options.self_binding == SelfBinding::All && loading == Loading::Shared, DF_SYMBOLIC)
        | bit(plan.has_static_thread_locals && loading == Loading::Shared, DF_STATIC_TLS);
    let more_flags = options.flags
        | bit(options.binds_now, DF_1_NOW)
        | bit(loading == Loading::PositionIndependent, DF_1_PIE);
    let groups: [(bool, &[Tag]); 11] = [
        (true, &[(DT_HASH, start(Part::Hash)), (DT_GNU_HASH, start(Part::GnuHash))]),
        (true, &[(DT_STRTAB, start(Part::Strings)), (DT_STRSZ, size(Part::Strings))]),
        (true, &[(DT_SYMTAB, start(Part::Symbols)), (DT_SYMENT, number(SYMBOL_SIZE))]),
        (loading != Loading::Shared, &[(DT_DEBUG, number(0))]),
        (
            !plan.stubs.is_empty(),
            &[
                (DT_PLTGOT, start(Part::StubSlots)),
                (DT_PLTRELSZ, size(Part::StubRelocations)),
                (DT_PLTREL, number(DT_RELA as usize)),
                (DT_JMPREL, start(Part::StubRelocations)),
            ],
        ),
        (
            !plan.fixups.is_empty(),
            &[
                (DT_RELA, start(Part::Relocations)),
                (DT_RELASZ, size(Part::Relocations)),
                (DT_RELAENT, number(RELOCATION_SIZE)),
            ],
        ),
        (flags != 0, &[(DT_FLAGS, number(flags as usize))]),
        (more_flags != 0, &[(DT_FLAGS_1, number(more_flags as usize))]),
        (tables.has_versions(), &[(DT_VERSYM, start(Part::SymbolVersions))]),
        (
            tables.defined_version_count != 0,
            &[
                (DT_VERDEF, start(Part::DefinedVersions)),
                (DT_VERDEFNUM, number(tables.defined_version_count)),
            ],
        ),
        (
            !tables.needed_versions.is_empty(),
            &[
                (DT_VERNEED, start(Part::NeededVersions)),
                (DT_VERNEEDNUM, number(tables.needed_versions.len())),
            ],
        ),
    ];
    tags.extend(groups.into_iter().filter(|(is_wanted, _)| *is_wanted).flat_map(|(_, group)| group));
    tags.push((DT_NULL, number(0)));
    tags
}
