//! A branch's size depends on the distance to its target, which depends on the sizes of the branches between.
//!
//! Every branch starts in its shortest form, and sweeps over the gaps lengthen those that do not reach, until
//! nothing moves. Branches never shrink, so this ends. With alignments in between, the result depends on the order
//! in which branches are lengthened, and the order here is that of GNU as, so that it makes the same code of `-S`.
//!
//! That order can take a number of sweeps that grows with the section. So after [`PATIENT_SWEEPS`] the guesses
//! turn pessimistic, and a safety margin that doubles with each sweep bounds what remains.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::Diagnostic;
use embcc_obj::{Binding, SectionId, SymbolKind, Visibility};

use crate::evaluate::{Evaluator, Problem, Scene};
use crate::section::{Gap, GapKind, Section, leb128};
use crate::stream::{FILL_LIMIT, ZEROED_LIMIT};
use crate::symbols::{Definition, Symbols};
use crate::{Machine, Modifier, Stream, Symbol};

const PATIENT_SWEEPS: u32 = 128;
/// From this sweep on there is a margin.
const MARGIN_SWEEP: u32 = PATIENT_SWEEPS + 8;
/// Only sizes computed from expressions, such as a `.skip` over its own length, can move for this long.
const MOST_SWEEPS: u32 = MARGIN_SWEEP + 40;

/// Gives every gap its final size.
pub(crate) fn relax(stream: &mut Stream) {
    let Stream { machine, symbols, sections, errors, filled, .. } = stream;
    let mut layout = Layout { machine: *machine, symbols, sections, evaluator: Evaluator::default() };
    let mut moving: Vec<SectionId> = layout.sections.keys().collect();
    let mut problems = Vec::new();
    for sweep in 0..MOST_SWEEPS {
        problems.clear();
        let mut has_moved = false;
        moving.retain(|&section| {
            let outcome = layout.sweep(section, sweep, &mut problems);
            has_moved |= outcome.has_moved;
            outcome.has_moved || outcome.has_evaluated
        });
        if !has_moved {
            break;
        }
    }
    errors.append(&mut problems);
    for section in sections.values() {
        let limit = if section.is_zeroed() { ZEROED_LIMIT } else { FILL_LIMIT - *filled };
        if let Some(gap) = section.gaps.iter().find(|gap| gap.growth > limit) {
            errors.push(Diagnostic::error(gap.position, too_large(section)));
        } else if !section.is_zeroed() {
            *filled += section.growth(section.gaps.len() as u32);
        }
    }
}

pub(crate) fn too_large(section: &Section) -> String {
    let limit = if section.is_zeroed() { ZEROED_LIMIT } else { FILL_LIMIT };
    let name = String::from_utf8_lossy(&section.spec.name);
    format!("section '{name}' is too large: the limit for fill and padding is {limit} bytes")
}

/// Whether a branch to `symbol`, defined in the same section, can go straight there.
#[inline]
pub(crate) fn is_direct_target(symbols: &Symbols, symbol: Symbol, modifier: Modifier) -> bool {
    let Some(attributes) = symbols.attributes(symbol) else { return true };
    attributes.kind != SymbolKind::IndirectFunction
        && match attributes.binding {
            None | Some(Binding::Local) => true,
            Some(Binding::Global) => {
                modifier == Modifier::NONE || attributes.visibility != Visibility::Default
            }
            Some(Binding::Weak) => false,
        }
}

struct Layout<'stream> {
    machine: &'static dyn Machine,
    symbols: &'stream Symbols,
    sections: &'stream mut PrimaryMap<SectionId, Section>,
    evaluator: Evaluator,
}

struct Outcome {
    has_moved: bool,
    /// Whether a size came from an expression, which may involve other sections.
    has_evaluated: bool,
}

impl Layout<'_> {
    /// Sizes the gaps of a section in order. Sweep 0 only gives them first addresses.
    fn sweep(&mut self, id: SectionId, sweep: u32, problems: &mut Vec<Diagnostic>) -> Outcome {
        let mut outcome = Outcome { has_moved: sweep == 0, has_evaluated: false };
        let (mut old_growth, mut growth) = (0u64, 0u64);
        for index in 0..self.sections[id].gaps.len() {
            let gap = &self.sections[id].gaps[index];
            let (address, old_size) = (gap.offset.wrapping_add(growth), gap.growth - old_growth);
            let shift = growth.wrapping_sub(old_growth) as i64;
            old_growth = gap.growth;
            let size = match gap.kind {
                GapKind::Branch { is_longest: true, .. } => old_size,
                GapKind::Branch { code, form, .. } => {
                    let forms = self.machine.branch_forms(code);
                    let mut form = usize::from(form);
                    if sweep > 0 {
                        let distance = self.distance(id, index, address, shift, sweep);
                        if forms[form].target_align > 1
                            && !self.is_aligned(id, index, forms[form].target_align)
                        {
                            form = (form + 1).min(forms.len() - 1);
                        }
                        while form + 1 < forms.len()
                            && !distance.is_some_and(|distance| forms[form].reaches(distance))
                        {
                            form += 1;
                        }
                    }
                    let is_longest = form + 1 == forms.len();
                    self.sections[id].gaps[index].kind =
                        GapKind::Branch { code, form: form as u8, is_longest };
                    u64::from(forms[form].size)
                }
                GapKind::Align(alignment) => match self.sections[id].reserved_padding(index, alignment) {
                    Some(most) => most + (address.wrapping_neg() & ((1 << alignment.log2) - most - 1)),
                    None => alignment.padding(address),
                },
                _ if sweep == 0 => 0,
                _ => {
                    outcome.has_evaluated = true;
                    let gap = *gap;
                    let size = self.computed_size(id, gap, address, old_size).and_then(|size| {
                        let has_time = size == old_size || sweep + 1 < MOST_SWEEPS;
                        if has_time {
                            Ok(size)
                        } else {
                            Err("this size depends on itself, and never settles")
                        }
                    });
                    size.unwrap_or_else(|problem| {
                        problems.push(Diagnostic::error(gap.position, problem));
                        old_size
                    })
                }
            };
            outcome.has_moved |= size != old_size;
            growth = growth.saturating_add(size);
            self.sections[id].gaps[index].growth = growth;
        }
        self.evaluator.forget();
        outcome
    }

    /// How far the target of gap `index` is taken to be from its `address`, if no relocation is needed to reach it.
    /// What follows the gap has yet to move by `shift`.
    #[inline]
    fn distance(&mut self, id: SectionId, index: usize, address: u64, shift: i64, sweep: u32) -> Option<i64> {
        let section = &self.sections[id];
        let gap = &section.gaps[index];
        let symbol = gap.value.symbol.expand()?;
        let Definition::Label(place) = self.symbols.definition(symbol) else {
            let scene = Scene { symbols: self.symbols, sections: self.sections };
            let target = self.evaluator.evaluate(scene, gap.value).ok().filter(|_| sweep < MARGIN_SWEEP)?;
            let is_direct = is_direct_target(self.symbols, target.symbol?, gap.value.modifier);
            let is_here = target.section == Some(id) && target.relative_to.is_none();
            return (is_direct && is_here).then(|| target.offset().wrapping_sub(address as i64));
        };
        if place.section != id || !is_direct_target(self.symbols, symbol, gap.value.modifier) {
            return None;
        }
        let mut distance = section.address(place).wrapping_sub(address) as i64;
        if place.gaps as usize > index {
            // An alignment on the way may absorb the shift; assuming otherwise may lengthen a branch for nothing.
            let region = section.gaps.get(place.gaps as usize).map_or(section.regions, |next| next.region);
            let will_shift = shift < 0 || region == gap.region || sweep >= PATIENT_SWEEPS;
            distance = if will_shift { distance.wrapping_add(shift) } else { distance.max(1) };
        }
        let distance = distance.wrapping_add(gap.value.addend);
        let margin = sweep.checked_sub(MARGIN_SWEEP).map_or(0, |doublings| 1 << doublings);
        Some(distance.saturating_add(if distance < 0 { -margin } else { margin }))
    }

    /// Whether the target of gap `index` is a multiple of `align` in the present layout.
    fn is_aligned(&mut self, id: SectionId, index: usize, align: u8) -> bool {
        let scene = Scene { symbols: self.symbols, sections: self.sections };
        let target = self.evaluator.evaluate(scene, self.sections[id].gaps[index].value);
        target.is_ok_and(|target| {
            let attributes = target.symbol.and_then(|symbol| self.symbols.attributes(symbol));
            let is_function = attributes.is_some_and(|attributes| attributes.kind == SymbolKind::Function);
            let bit = if is_function { self.machine.syntax().function_bit } else { 0 };
            (target.offset() | i64::from(bit)) % i64::from(align) == 0
        })
    }

    fn computed_size(
        &mut self,
        id: SectionId,
        gap: Gap,
        address: u64,
        old_size: u64,
    ) -> Result<u64, Problem> {
        let scene = Scene { symbols: self.symbols, sections: self.sections };
        let value = self.evaluator.evaluate(scene, gap.value)?;
        let number = value.as_number().ok_or("expression is not a number");
        match gap.kind {
            GapKind::Origin { .. } => {
                let is_here = value.section == Some(id) && value.relative_to.is_none();
                let target = if is_here { value.offset() } else { number? };
                let size = u64::try_from(target).ok().and_then(|target| target.checked_sub(address));
                size.ok_or("'.org' cannot move backwards")
            }
            GapKind::Leb128 { is_signed } => Ok(leb128(number?, is_signed, old_size as usize).len() as u64),
            _ => u64::try_from(number?).map_err(|_| "size is negative"),
        }
    }
}
