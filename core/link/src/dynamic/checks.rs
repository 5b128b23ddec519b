//! What a loader would refuse is refused now, while the message can say why.

use alloc::format;

use embcc_base::{Diagnostic, Diagnostics, ErrorCode, Span};
use embcc_obj::SymbolKind;

use super::{Loader, Loading, MOST_STORED_COPIES, Plan, Surroundings, WORD};
use crate::inputs::PlaceNames;
use crate::{Link, text};

/// Reports what the needed libraries leave undefined and no module offers. If they need libraries that the link has
/// not read, one of those may, and nothing is known.
pub fn references_of_libraries(
    link: Link<'_>,
    Surroundings { libraries, exports, .. }: &Surroundings<'_>,
    plan: &Plan,
    diagnostics: &mut Diagnostics,
) {
    let is_asked = link.options.dynamic.checks_libraries.unwrap_or(link.options.loading != Loading::Shared);
    if !is_asked || !libraries.are_complete() {
        return;
    }
    let globals = &link.symbols.globals;
    for library in plan.tables.needed.iter().map(|index| &libraries.all[*index]) {
        for (spelling, _) in library.references().filter(|(_, is_weak)| !is_weak) {
            let name = globals.names.find(spelling);
            if name.is_some_and(|name| exports.contains(name)) || libraries.define(spelling) {
                continue;
            }
            let (spelling, span) = (text(spelling), Span::default());
            let error = if name.is_none_or(|name| globals.is_undefined(name)) {
                Diagnostic::error(span, format!("undefined symbol '{spelling}'"))
                    .about_missing(ErrorCode::UNDEFINED_SYMBOL, &spelling)
            } else {
                Diagnostic::error(
                    span,
                    format!("'{spelling}' is hidden from the shared library that needs it"),
                )
            };
            diagnostics.report(error.with_note(span, format!("referred to by {}", text(&library.name))));
        }
    }
}

/// A kernel that binds symbols itself loads one library, writes aligned words, copies variables as the file has them,
/// and knows nothing of thread-local storage or indirect functions.
pub fn rules_of_kernel(
    link: Link<'_>,
    (surroundings, loader): (&Surroundings<'_>, &dyn Loader),
    plan: &Plan,
    diagnostics: &mut Diagnostics,
) {
    let Some(only_library) = link.target.kernels_library() else { return };
    let mut refuse = |what| {
        diagnostics.error(Span::default(), format!("the loader of '{}' {what}", link.target.triple));
    };
    if link.options.loading == Loading::PositionIndependent {
        refuse("takes only programs at fixed addresses; leave out -pie".into());
    }
    for library in plan.tables.needed.iter().map(|index| &surroundings.libraries.all[*index]) {
        if library.name.rsplit(|byte| *byte == b'/').next() != Some(only_library.as_bytes()) {
            refuse(format!("loads no shared library but {only_library}, so not '{}'", text(&library.name)));
        }
    }
    let kinds = loader.relocations();
    let known = [kinds.relative, kinds.word, kinds.table_entry, kinds.copy];
    if plan.fixups.iter().any(|fixup| !known.contains(&fixup.kind)) {
        refuse("has no thread-local variables in a shared library".into());
    }
    let is_indirect = |name| link.symbols.named(name).kind == SymbolKind::IndirectFunction;
    if plan.stubs.iter().any(|stub| stub.target.bound_as.is_none())
        || surroundings.exports.names.iter().copied().any(is_indirect)
    {
        refuse("has no indirect functions (ifunc)".into());
    }
    if plan.copies_size > MOST_STORED_COPIES {
        refuse(format!(
            "cannot copy more than {} MiB of variables; compile with -fPIE",
            MOST_STORED_COPIES >> 20
        ));
    }
    let copied = plan.fixups.iter().filter(|fixup| fixup.kind == kinds.copy);
    for name in
        copied.filter_map(|fixup| Some(link.symbols.globals.names.bytes(fixup.target.bound_as.expand()?)))
    {
        if surroundings.libraries.find(name).is_some_and(|import| surroundings.libraries.is_relocated(import))
        {
            refuse(format!(
                "cannot copy '{}', which holds addresses; compile its users with -fPIE",
                text(name)
            ));
        }
    }
    let words = plan.fixups.iter().filter(|fixup| [kinds.relative, kinds.word].contains(&fixup.kind));
    let mut misaligned = words.filter(|fixup| {
        !(fixup.offset | link.inputs.section(fixup.section).align).is_multiple_of(WORD as u64)
            && fixup.section != link.symbols.globals.got
    });
    if let Some(fixup) = misaligned.next() {
        let place = PlaceNames::new(link.inputs).describe(fixup.section, fixup.offset);
        refuse(format!("writes only aligned addresses, unlike that of {place}"));
    }
}
