//! A call from flash to RAM is farther than `bl` reaches. It goes to a veneer that holds the whole address.

use embcc_base::HashMap;
use embcc_link::{Machine, Values};
use embcc_obj::constants::{R_ARM_ABS32, R_ARM_NONE};
use embcc_obj::{Object, Relocation, Section};

use super::{Relocator, address};
use crate::attributes::{ARCHITECTURE, Architecture, Attributes};

/// `ldr.w pc, [pc]`.
const WITH_THUMB2: &[u16] = &[0xf8df, 0xf000];
/// `push {r0, r1}; ldr r0, [pc, #4]; str r0, [sp, #4]; pop {r0, pc}`, which changes no register.
const WITHOUT_THUMB2: &[u16] = &[0xb403, 0x4801, 0x9001, 0xbd01];
/// A branch's addend makes up for the processor counting from this far ahead.
const PC_OFFSET: i64 = 4;

pub(super) fn add_veneers(object: &Object<'_>, section: &mut Section<'_>, calls: &[(usize, Values)]) {
    let architecture = Attributes::of_object(object)
        .and_then(|attributes| Architecture::numbered(attributes.get(ARCHITECTURE)));
    let code = if architecture.is_some_and(|architecture| architecture.has_thumb2) {
        WITH_THUMB2
    } else {
        WITHOUT_THUMB2
    };
    let (bytes, mut veneers) = (section.data.to_mut(), HashMap::default());
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    section.align = section.align.max(4);
    for (index, values) in calls {
        let call = section.relocations[*index];
        let veneer = *veneers.entry((call.symbol, call.addend)).or_insert_with(|| {
            let start = bytes.len() as u64;
            bytes.extend(code.iter().chain(&[0, 0]).flat_map(|halfword| halfword.to_le_bytes()));
            // A label that is not a function's has no Thumb bit of its own.
            let addend = call.addend + PC_OFFSET + i64::from(address(&call, values) & 1 == 0);
            section.relocations.push(Relocation {
                offset: bytes.len() as u64 - 4,
                kind: R_ARM_ABS32,
                addend,
                ..call
            });
            start
        });
        let within = Values { place: call.offset, symbol: veneer, ..Values::default() };
        // If even the veneer is out of reach, the call stays as it was and is reported.
        if Relocator.apply(bytes, &Relocation { addend: -PC_OFFSET, ..call }, &within).is_ok() {
            section.relocations[*index].kind = R_ARM_NONE;
        }
    }
}
