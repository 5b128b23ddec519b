//! How each relocation reaches a symbol whose address the linker may not know.

use embcc_base::Name;
use embcc_obj::{Binding, Relocation, Section, SectionFlags, SymbolKind};

use super::{Demand, Fixup, Loader, Loading, Part, Plan, Stub, WORD};
use crate::inputs::InputSection;
use crate::scan::Needs;
use crate::symbols::{Anchor, Definition};
use crate::{GotEntryKind, Link};

/// How a relocation reaches its symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Direct,
    Table(GotEntryKind),
    /// Through a stub, which jumps to where the loader says.
    Stub,
    /// The loader writes the word.
    Loader,
    /// The program has a copy of a library's variable, or a stub that passes for a library's function.
    StandIn,
    /// The code is not position independent, and must be.
    Impossible,
}

/// Whether the program must use its stubs even where a loader could write an address. A kernel that binds symbols
/// itself never takes a stub for a function's address, so the program would have two addresses for one function.
fn prefers_stubs(link: Link<'_>) -> bool {
    link.options.loading == Loading::Dynamic && link.target.kernels_library().is_some()
}

/// `None` if the relocation is like one in a static program.
pub fn route(
    link: Link<'_>,
    loader: &dyn Loader,
    section: &Section<'_>,
    relocation: &Relocation,
    definition: &Definition,
) -> Option<Route> {
    let loading = link.options.loading;
    let (is_bound, is_shared) = (definition.bound_as.is_some(), loading == Loading::Shared);
    let moves = loading.is_movable() && matches!(definition.anchor, Anchor::Section(_) | Anchor::Computed(_));
    let stand_in = match (definition.kind, definition.size) {
        _ if is_shared => Route::Impossible,
        (SymbolKind::Function, _) | (SymbolKind::Data | SymbolKind::Unknown, 1..) => Route::StandIn,
        _ => Route::Impossible,
    };
    Some(match loader.demand(relocation.kind) {
        Demand::Nothing => return None,
        Demand::Table(kind) if is_bound || is_shared && kind != GotEntryKind::Address => Route::Table(kind),
        Demand::ThreadOffset if is_bound || is_shared => Route::Impossible,
        Demand::Call if is_bound => Route::Stub,
        Demand::Word if is_bound && definition.kind == SymbolKind::Function && prefers_stubs(link) => {
            stand_in
        }
        Demand::Word if (is_bound || moves) && section.flags.contains(SectionFlags::WRITE) => Route::Loader,
        Demand::Word | Demand::Address if moves || is_bound && loading.is_movable() => Route::Impossible,
        Demand::Word | Demand::Address | Demand::Distance if is_bound => stand_in,
        // The loader moves the place and not the number.
        Demand::Distance if loading.is_movable() && definition.anchor == Anchor::Absolute => {
            Route::Impossible
        }
        _ => return None,
    })
}

impl Plan {
    /// Notes what a live relocation needs. `binding` is that of the symbol in the relocation's own object.
    pub fn note(
        &mut self,
        link: Link<'_>,
        (section, relocation): (InputSection, &Relocation),
        (target, binding): (&Definition, Binding),
        route: Route,
    ) {
        let Some((_, loader)) = link.loader() else { return };
        let name = target.bound_as.expand();
        if let Some(name) = name {
            self.use_symbol(name, binding != Binding::Weak);
        } else if target.kind == SymbolKind::IndirectFunction {
            self.add_stub(target, true);
        }
        match (route, name) {
            (Route::Stub, _) => self.add_stub(target, false),
            (Route::StandIn, _) if target.kind == SymbolKind::Function => self.add_stub(target, true),
            (Route::StandIn, Some(name)) => self.add_copy(link, name),
            (Route::Loader, _) => {
                let kind =
                    if name.is_some() { loader.relocations().word } else { loader.relocations().relative };
                let addends = (target.selecting_addend(relocation), relocation.addend);
                self.fixups.push(Fixup {
                    section,
                    offset: relocation.offset,
                    kind,
                    target: *target,
                    addends,
                });
            }
            (Route::Table(GotEntryKind::ThreadPointerOffset), _) => self.has_static_thread_locals = true,
            _ => {}
        }
    }

    pub(super) fn has_stub_for_address(&self, target: &Definition) -> bool {
        self.stub_numbers.get(&target.identity()).is_some_and(|number| self.stubs[*number].is_address)
    }

    fn use_symbol(&mut self, name: Name, is_strong: bool) {
        *self.is_strong.entry(name).or_insert_with(|| {
            self.used.push(name);
            false
        }) |= is_strong;
    }

    fn add_stub(&mut self, target: &Definition, is_address: bool) {
        let number = *self.stub_numbers.entry(target.identity()).or_insert(self.stubs.len());
        match self.stubs.get_mut(number) {
            Some(stub) => stub.is_address |= is_address,
            None => self.stubs.push(Stub { target: *target, is_address }),
        }
    }

    /// The loader fills the copy, and the library then uses it too, by any of the variable's names.
    fn add_copy(&mut self, link: Link<'_>, name: Name) {
        let (Some((surroundings, loader)), names) = (link.loader(), &link.symbols.globals.names) else {
            return;
        };
        let libraries = &surroundings.libraries;
        let Some(import) = libraries.find(names.bytes(name)).filter(|_| !self.copies.contains_key(&name))
        else {
            return;
        };
        let (target, align) = (*link.symbols.named(name), libraries.alignment(import));
        let offset = crate::align_up(self.copies_size, align);
        (self.copies_size, self.copies_align) =
            (offset.saturating_add(target.size), self.copies_align.max(align));
        let aliases = libraries.aliases(import).filter_map(|alias| names.find(alias));
        for alias in aliases.filter(|alias| link.symbols.named(*alias).bound_as.is_some()).chain([name]) {
            self.copies.insert(alias, offset);
            self.use_symbol(alias, false);
        }
        let (section, kind) = (surroundings.part(Part::Copies), loader.relocations().copy);
        self.fixups.push(Fixup { section, offset, kind, target, addends: (0, 0) });
    }

    /// Has the loader write those entries of the global offset table that the linker cannot.
    pub(super) fn add_table_fixups(&mut self, link: Link<'_>, needs: &Needs) {
        let Some((_, loader)) = link.loader() else { return };
        let (kinds, loading) = (loader.relocations(), link.options.loading);
        for (index, &(target, entry)) in needs.got_entries.iter().enumerate() {
            let is_bound = target.bound_as.is_some();
            let is_in_image = matches!(target.anchor, Anchor::Section(_) | Anchor::Computed(_));
            let kind = match entry {
                GotEntryKind::Address if self.has_stub_for_address(&target) && prefers_stubs(link) => {
                    continue;
                }
                GotEntryKind::Address if is_bound => kinds.table_entry,
                GotEntryKind::Address if is_in_image && loading.is_movable() => kinds.relative,
                GotEntryKind::ThreadPointerOffset if is_bound || loading == Loading::Shared => {
                    kinds.thread_offset
                }
                GotEntryKind::Module | GotEntryKind::OwnModule => kinds.module,
                GotEntryKind::BlockOffset if is_bound => kinds.block_offset,
                GotEntryKind::Descriptor => kinds.descriptor,
                _ => continue,
            };
            let (section, offset) = (link.symbols.globals.got, (index * WORD) as u64);
            self.fixups.push(Fixup { section, offset, kind, target, addends: (0, 0) });
        }
    }
}
