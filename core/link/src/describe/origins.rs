//! After `-flto`, all code is in one object. The file that each symbol came from is found by its name among the
//! objects that were superseded.

use alloc::vec::Vec;

use embcc_base::{HashMap, SortCompactly};
use embcc_obj::{Binding, Symbol};

use crate::image::Layout;
use crate::inputs::{InputObject, InputSection};
use crate::symbols::Definition;
use crate::whole_program;

/// Each symbol's address, and the place of its file among the inputs.
pub(super) fn of_whole_program(layout: Layout<'_>) -> Vec<(u64, u32)> {
    let inputs = layout.link.inputs;
    let Some(whole) = inputs.in_order().find(|owner| owner.origin.path == whole_program::NAME) else {
        return Vec::new();
    };
    let mut superseded: HashMap<&[u8], Vec<Namesake>> = HashMap::default();
    for (owner, file) in inputs.in_order().zip(0..) {
        if owner.sections().all(|(id, _)| inputs.is_superseded(id)) {
            let first_section = owner.sections().next().map(|(id, _)| id);
            for symbol in owner.object.symbols.values().filter(|symbol| symbol.size != 0) {
                let rank = (symbol.binding == Binding::Local, symbol.binding == Binding::Weak, first_section);
                superseded.entry(&symbol.name).or_default().push(Namesake { rank, size: symbol.size, file });
            }
        }
    }
    let located = |(symbol, file)| Some((layout.locate(&Definition::of(whole, symbol), 0)?.0, file));
    pair(whole, &mut superseded).into_iter().filter_map(located).collect()
}

/// A symbol of an object that `-flto` has superseded.
struct Namesake {
    /// The order in which namesakes get their names in the whole: the public one first, and then by object.
    rank: (bool, bool, Option<InputSection>),
    size: u64,
    file: u32,
}

/// The file that each symbol of the whole program came from. Namesakes have been given rising numbers there, so they
/// are paired in order; if some are gone, by size.
fn pair<'a>(
    whole: &'a InputObject<'_>,
    superseded: &mut HashMap<&[u8], Vec<Namesake>>,
) -> Vec<(&'a Symbol<'a>, u32)> {
    let numbered = |name: &'a [u8]| {
        let (stem, number) = core::str::from_utf8(name).ok()?.rsplit_once('.')?;
        Some((stem.as_bytes(), number.parse::<u32>().ok()?))
    };
    let symbols = whole.object.symbols.values().filter(|symbol| symbol.size != 0).map(|symbol| {
        let name = &*symbol.name;
        (numbered(name).filter(|_| !superseded.contains_key(name)).unwrap_or((name, 0)), symbol)
    });
    let (mut symbols, mut origins) = (Vec::from_iter(symbols), Vec::new());
    symbols.sort_compactly_by_key(|(key, _)| *key);
    for group in symbols.chunk_by(|(first, _), (second, _)| first.0 == second.0) {
        let Some(namesakes) = superseded.get_mut(group[0].0.0) else { continue };
        namesakes.sort_compactly_by_key(|namesake| namesake.rank);
        namesakes.dedup_by(|later, first| !later.rank.0 && !first.rank.0);
        for (index, (_, symbol)) in group.iter().enumerate() {
            let mut alike = namesakes.iter().filter(|it| namesakes.len() == 1 || it.size == symbol.size);
            let namesake = match namesakes.len() == group.len() {
                true => namesakes.get(index),
                false => alike.next().filter(|_| alike.next().is_none()),
            };
            origins.extend(namesake.map(|namesake| (*symbol, namesake.file)));
        }
    }
    origins
}
