//! A call from flash to RAM is farther than `bl` reaches. It goes to a veneer that holds the whole address.

use embcc_link::Veneer;
use embcc_obj::Object;
use embcc_obj::constants::R_ARM_ABS32;

use super::address;
use crate::attributes::{ARCHITECTURE, Architecture, Attributes};

/// `ldr.w pc, [pc]`.
const WITH_THUMB2: &[u8] = &[0xdf, 0xf8, 0x00, 0xf0];
/// `push {r0, r1}; ldr r0, [pc, #4]; str r0, [sp, #4]; pop {r0, pc}`, which changes no register.
const WITHOUT_THUMB2: &[u8] = &[0x03, 0xb4, 0x01, 0x48, 0x01, 0x90, 0x01, 0xbd];
/// A branch's addend makes up for the processor counting from this far ahead.
const PC_OFFSET: i64 = 4;

/// The kind that the processor of `object` can run.
pub(super) fn for_object(object: &Object<'_>) -> Veneer {
    let architecture = Attributes::of_object(object)
        .and_then(|attributes| Architecture::numbered(attributes.get(ARCHITECTURE)));
    let has_thumb2 = architecture.is_some_and(|architecture| architecture.has_thumb2);
    Veneer {
        code: if has_thumb2 { WITH_THUMB2 } else { WITHOUT_THUMB2 },
        address_size: 4,
        address_kind: R_ARM_ABS32,
        call_addend: -PC_OFFSET,
        // A label that is not a function's has no Thumb bit of its own.
        address_addend: |call, values| call.addend + PC_OFFSET + i64::from(address(call, values) & 1 == 0),
    }
}
