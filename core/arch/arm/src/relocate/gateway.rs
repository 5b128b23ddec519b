//! TrustZone lets non-secure code enter secure code only at an `sg` instruction.
//!
//! A compiler marks an entry function by giving it a second symbol with a prefix. Its own symbol is moved to a
//! gateway in `.gnu.sgstubs`, and the import library tells the non-secure program where the gateways are.

use alloc::vec::Vec;

use embcc_base::{HashMap, HashSet};
use embcc_obj::constants::R_ARM_THM_JUMP24;
use embcc_obj::{
    Binding, Format, Object, Place, Relocation, Section, SectionFlags, SectionKind, Symbol, SymbolKind,
};

pub(crate) const ENTRY_PREFIX: &[u8] = b"__acle_se_";
/// `sg`, then `b.w` with the addend of a branch.
const GATEWAY: [u8; 8] = [0x7f, 0xe9, 0x7f, 0xe9, 0xff, 0xf7, 0xfe, 0xbf];
/// The unit in which memory is made callable from the non-secure state.
const REGION_ALIGNMENT: u64 = 32;

pub(super) fn add_gateways(object: &mut Object<'_>) {
    let exported = || object.symbols.iter().filter(|(_, symbol)| symbol.is_exported());
    let marked: HashMap<_, _> =
        exported().filter_map(|(id, symbol)| Some((symbol.name.strip_prefix(ENTRY_PREFIX)?, id))).collect();
    if marked.is_empty() {
        return;
    }
    // An entry whose two symbols differ has a gateway already.
    let entries = exported().filter_map(|(id, symbol)| {
        let body = *marked.get(&*symbol.name)?;
        ((symbol.place, symbol.value) == (object.symbols[body].place, object.symbols[body].value))
            .then_some((id, body))
    });
    let entries: Vec<_> = entries.collect();
    drop(marked);
    let flags = SectionFlags::ALLOCATE | SectionFlags::EXECUTE | SectionFlags::RETAIN;
    let mut section = Section::new(&b".gnu.sgstubs"[..], SectionKind::DATA, flags);
    // Nothing else may share the last unit, where any word that looked like `sg` would be a way in.
    let mut code = GATEWAY.repeat(entries.len());
    code.resize(code.len().next_multiple_of(REGION_ALIGNMENT as usize), 0);
    (section.align, section.data) = (REGION_ALIGNMENT, code.into());
    let (place, size) = (Place::Section(object.sections.next_key()), GATEWAY.len() as u64);
    for ((entry, body), offset) in entries.into_iter().zip((0..).step_by(GATEWAY.len())) {
        let symbol = &mut object.symbols[entry];
        (symbol.place, symbol.value, symbol.size) = (place, offset | 1, size);
        section.relocations.push(Relocation {
            offset: offset + 4,
            kind: R_ARM_THM_JUMP24,
            symbol: body,
            addend: 0,
        });
    }
    if !section.relocations.is_empty() {
        object.format.addends_in_place = true;
        object.sections.push(section);
    }
}

/// An object that defines each gateway of an image as an absolute address.
pub(super) fn import_library(image: &[Symbol<'_>], format: Format) -> Object<'static> {
    let exported = || {
        image.iter().filter(|symbol| symbol.binding != Binding::Local && symbol.kind == SymbolKind::Function)
    };
    let marked: HashSet<_> = exported().filter_map(|symbol| symbol.name.strip_prefix(ENTRY_PREFIX)).collect();
    let mut library = Object::new(format);
    for symbol in exported().filter(|symbol| marked.contains(&*symbol.name)) {
        let Symbol { binding, kind, value, size, .. } = *symbol;
        let place = Place::Absolute;
        library.symbols.push(Symbol {
            binding,
            kind,
            place,
            value,
            size,
            ..Symbol::undefined(symbol.name.to_vec())
        });
    }
    library
}
