//! The order that `SORT` and its kin give the sections of one rule. Equal ones keep that of the inputs.

use core::cmp::Ordering;

use embcc_base::SortCompactly;

use crate::inputs::{InputSection, Inputs};
use crate::script::SortKey;

/// The first of `keys` is the main one.
pub(super) fn sort(inputs: &Inputs<'_>, keys: &[SortKey], sections: &mut [InputSection]) {
    if !keys.is_empty() {
        sections.sort_compactly_by(|left, right| {
            let mut orders = keys.iter().map(|key| compare(inputs, *key, *left, *right));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
    }
}

fn compare(inputs: &Inputs<'_>, key: SortKey, left: InputSection, right: InputSection) -> Ordering {
    let file = |section| {
        let origin = &inputs.owner(section).origin;
        (&origin.path, origin.member)
    };
    let (left_section, right_section) = (inputs.section(left), inputs.section(right));
    match key {
        SortKey::FileName => file(left).cmp(&file(right)),
        SortKey::Name => left_section.name.cmp(&right_section.name),
        SortKey::Alignment => right_section.align.cmp(&left_section.align),
        SortKey::InitPriority => init_priority(&left_section.name).cmp(&init_priority(&right_section.name)),
    }
}

/// The number that ends a name. `.ctors` and `.dtors` run backwards, so their numbers count down.
fn init_priority(name: &[u8]) -> u32 {
    const LOWEST: u32 = 65535;
    let suffix = name.rsplit(|byte| *byte == b'.').next().and_then(|digits| str::from_utf8(digits).ok());
    match suffix.and_then(|digits| digits.parse::<u32>().ok()) {
        Some(number) if name.starts_with(b".ctors") || name.starts_with(b".dtors") => {
            LOWEST.saturating_sub(number)
        }
        Some(number) => number,
        None => LOWEST + 1,
    }
}
