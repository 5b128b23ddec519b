//! On some machines the linker shortens instructions, so distances in code are not final here.
//!
//! A section with such an instruction is *elastic*: its branches keep their relocations, its alignments reserve
//! the most padding that they can need, and a difference of two labels that is stored as data becomes a pair of
//! relocations. Any other use of such a distance pins the section, and the linker is not told that it may shrink.

use cranelift_entity::EntitySet;
use embcc_obj::SectionId;

use crate::evaluate::{Evaluator, Operator, Scene};
use crate::section::{Alignment, Fixup, GapKind, Place, Section};
use crate::symbols::{Definition, Symbols};
use crate::{FixupKind, Stream, Value};

/// How a machine's objects tell the linker what it may shorten.
#[derive(Clone, Copy, Debug)]
pub struct Relaxation {
    /// The relocation that follows that of an instruction that may be shortened.
    pub marker: u32,
    /// The relocation at the start of padding, whose addend is its size. Without one, padding pins its section.
    pub alignment: Option<u32>,
    /// The relocations that add to and subtract from data of 1, 2, 4 and 8 bytes. Two that are the same are
    /// written as one: it names the end, and the data holds the distance as it is here.
    pub differences: [[u32; 2]; 4],
    /// A bit that is set in the machine's kinds of fixup for such instructions.
    pub relaxable_kinds: u8,
    /// Code shrinks by multiples of this many bytes.
    pub step: u64,
}

impl Relaxation {
    pub(crate) fn marks(&self, fixup: &Fixup) -> bool {
        matches!(fixup.kind, FixupKind::Machine(kind) if kind & self.relaxable_kinds != 0)
    }

    /// Whether anything between two places of a section might change its size in the linker.
    pub(crate) fn lies_between(&self, section: &Section, one: Place, other: Place) -> bool {
        let (start, end) = (one.offset.min(other.offset), one.offset.max(other.offset));
        let following =
            &section.fixups[section.fixups.partition_point(|fixup| u64::from(fixup.offset) < start)..];
        one.gaps != other.gaps
            || following
                .iter()
                .take_while(|fixup| u64::from(fixup.offset) < end)
                .any(|fixup| self.marks(fixup))
    }
}

impl Section {
    /// If the linker will pad for the alignment that is gap `index`, the bytes to reserve for that.
    pub(crate) fn reserved_padding(&self, index: usize, alignment: Alignment) -> Option<u64> {
        let (relaxation, first_gap) = self.elastic?;
        let most = (1u64 << alignment.log2).saturating_sub(relaxation.step);
        (index >= first_gap as usize && most > 0).then_some(most)
    }
}

impl Stream {
    /// Keeps the linker from shortening the current section, which counts on the sizes of its instructions.
    pub fn pin_section(&mut self) {
        let here = self.label_here();
        self.difference(here, here);
    }
}

/// The two labels of a plain difference, with their places.
pub(crate) fn difference(symbols: &Symbols, value: Value) -> Option<[(Value, Place); 2]> {
    let Definition::Formula(formula) = symbols.definition(value.symbol.expand()?) else { return None };
    let formula = symbols.formulas[formula];
    let [left, right] =
        [formula.left, formula.right].map(|label| match symbols.definition(label.symbol.expand()?) {
            Definition::Label(place) => Some((label, place)),
            _ => None,
        });
    Some([left?, right?])
        .filter(|[left, right]| formula.operator == Operator::Subtract && left.1.section == right.1.section)
}

/// Decides which sections are elastic.
pub(crate) fn survey(stream: &mut Stream) {
    let Some(relaxation) = stream.machine.relaxation(stream.format) else { return };
    let (symbols, sections) = (&stream.symbols, &stream.sections);
    let data = sections
        .values()
        .flat_map(|section| &section.fixups)
        .filter(|fixup| matches!(fixup.kind, FixupKind::Data(_)));
    let mut harmless = EntitySet::new();
    for value in data.map(|fixup| fixup.value).chain(symbols.all_named().iter().map(|named| named.size)) {
        if let (Some(symbol), Some(_)) = (value.symbol.expand(), difference(symbols, value))
            && let Definition::Formula(formula) = symbols.definition(symbol)
        {
            harmless.insert(formula);
        }
    }
    let (mut pinned, mut evaluator) = (EntitySet::<SectionId>::new(), Evaluator::default());
    for (_, formula) in symbols.formulas.iter().filter(|(id, _)| !harmless.contains(*id)) {
        let [left, right] = [formula.left, formula.right]
            .map(|value| evaluator.evaluate(Scene { symbols, sections }, value).unwrap_or_default());
        // A sum of a distance from one section and an address in it compares addresses too.
        let [left, right] = [left, right].map(|value| value.relative_to.or(value.section));
        if let Some(section) = left.filter(|_| left == right) {
            pinned.insert(section);
        }
    }
    for (id, section) in stream.sections.iter_mut() {
        let is_exact = |kind| match kind {
            GapKind::Align(alignment) if relaxation.alignment.is_none() => {
                1 << alignment.log2 > relaxation.step
            }
            GapKind::Align(alignment) => alignment.fill.is_some() || alignment.limit != u32::MAX,
            kind => matches!(kind, GapKind::Origin { .. }),
        };
        let first = section.fixups.iter().find(|fixup| relaxation.marks(fixup)).map(|fixup| fixup.gaps);
        let is_free = |first: &u32| {
            !pinned.contains(id) && !section.gaps[*first as usize..].iter().any(|gap| is_exact(gap.kind))
        };
        section.elastic =
            first.filter(|first| section.is_code() && is_free(first)).map(|first| (relaxation, first));
    }
}
