//! A branch's size depends on the distance to its target, which depends on the sizes of the branches between.
//!
//! Every branch starts in its shortest form, and sweeps over the gaps lengthen those that do not reach, until
//! nothing moves. Branches never shrink, so this ends; real code takes a handful of sweeps. A chain in which
//! each sweep lengthens just one more branch would take quadratic time, so after [`PATIENT_SWEEPS`] all the
//! branches of a section that still moves take their longest form.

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

const PATIENT_SWEEPS: u32 = 40;
/// Only sizes computed from expressions, such as a `.skip` over its own length, can move for this long.
const MOST_SWEEPS: u32 = 64;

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
            moving.clear();
            break;
        }
    }
    errors.append(&mut problems);
    for (id, section) in sections.iter() {
        let growth = section.growth(section.gaps.len() as u32);
        *filled = filled.saturating_add(if section.is_zeroed() { 0 } else { growth });
        if moving.first() == Some(&id) {
            let name = String::from_utf8_lossy(&section.spec.name);
            let message = format!("sizes in section '{name}' depend on each other and never settle");
            errors.push(Diagnostic::error(section.position, message));
        } else if growth > ZEROED_LIMIT || (growth > 0 && *filled > FILL_LIMIT) {
            return errors.push(Diagnostic::error(section.position, too_large(section)));
        }
    }
}

pub(crate) fn too_large(section: &Section) -> String {
    let limit = if section.is_zeroed() { ZEROED_LIMIT } else { FILL_LIMIT };
    let name = String::from_utf8_lossy(&section.spec.name);
    format!("section '{name}' is too large: the limit for fill and padding is {limit} bytes")
}

/// Whether a branch to `symbol`, defined in the same section, can go straight there.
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

#[derive(Default)]
struct Outcome {
    has_moved: bool,
    /// Whether a size came from an expression, which may involve other sections.
    has_evaluated: bool,
}

impl Layout<'_> {
    /// Sizes the gaps of a section in order. Sweep 0 only gives them first addresses.
    fn sweep(&mut self, id: SectionId, sweep: u32, problems: &mut Vec<Diagnostic>) -> Outcome {
        let mut outcome = Outcome::default();
        let (mut old_growth, mut growth) = (0u64, 0u64);
        for index in 0..self.sections[id].gaps.len() {
            let mut gap = self.sections[id].gaps[index];
            let address = gap.offset.wrapping_add(growth);
            let old_size = gap.growth - old_growth;
            let size = match gap.kind {
                GapKind::Branch { code, form } => {
                    let forms = self.machine.branch_forms(code);
                    let mut form = usize::from(form);
                    if sweep > 0 && form + 1 < forms.len() {
                        let shift = growth.wrapping_sub(old_growth) as i64;
                        let distance =
                            self.distance(id, index, address, shift).filter(|_| sweep < PATIENT_SWEEPS);
                        let reaches = |form: usize| {
                            let range = i64::from(forms[form].backward)..=i64::from(forms[form].forward);
                            distance.is_some_and(|distance| range.contains(&distance))
                        };
                        while form + 1 < forms.len() && !reaches(form) {
                            form += 1;
                        }
                        gap.kind = GapKind::Branch { code, form: form as u8 };
                    }
                    u64::from(forms[form].size)
                }
                GapKind::Align(alignment) => alignment.padding(address),
                _ if sweep == 0 => 0,
                _ => {
                    outcome.has_evaluated = true;
                    self.computed_size(id, gap, address, old_size).unwrap_or_else(|problem| {
                        problems.push(Diagnostic::error(gap.position, problem));
                        old_size
                    })
                }
            };
            outcome.has_moved |= size != old_size || sweep == 0;
            old_growth = gap.growth;
            growth = growth.saturating_add(size);
            let stored = &mut self.sections[id].gaps[index];
            (stored.growth, stored.kind) = (growth, gap.kind);
        }
        self.evaluator.forget();
        outcome
    }

    /// How far the target of gap `index` is from its `address`, if no relocation is needed to reach it. What
    /// follows the gap has yet to move by `shift`.
    #[inline]
    fn distance(&mut self, id: SectionId, index: usize, address: u64, shift: i64) -> Option<i64> {
        let section = &self.sections[id];
        let gap = &section.gaps[index];
        let symbol = gap.value.symbol.expand()?;
        let Definition::Label(place) = self.symbols.definition(symbol) else {
            let scene = Scene { symbols: self.symbols, sections: self.sections };
            let target = self.evaluator.evaluate(scene, gap.value).ok()?;
            let is_direct = is_direct_target(self.symbols, target.symbol?, gap.value.modifier);
            let is_here = target.section == Some(id) && target.relative_to.is_none();
            return (is_direct && is_here).then(|| target.offset().wrapping_sub(address as i64));
        };
        if place.section != id || !is_direct_target(self.symbols, symbol, gap.value.modifier) {
            return None;
        }
        let distance = (section.address(place).wrapping_sub(address) as i64).wrapping_add(gap.value.addend);
        if place.gaps as usize <= index {
            return Some(distance);
        }
        // An alignment on the way may absorb the shift; assuming otherwise would lengthen branches for nothing.
        let region = section.gaps.get(place.gaps as usize).map_or(section.regions, |next| next.region);
        Some(if shift < 0 || region == gap.region { distance.wrapping_add(shift) } else { distance.max(0) })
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
