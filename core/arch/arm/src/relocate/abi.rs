//! Which objects may be linked together, and the attributes and flags of the result.

use alloc::string::String;
use alloc::vec;

use embcc_link::{Combined, Conflict};
use embcc_obj::Object;
use embcc_obj::constants::{EF_ARM_ABI_FLOAT_HARD, EF_ARM_ABI_FLOAT_SOFT, EF_ARM_EABI_VER5};
use embcc_targets::Choices;

use crate::attributes::*;

/// The value of [`FLOAT_ARGUMENTS`] for code that passes no floating-point values.
const EITHER_WAY: u32 = 3;

pub(super) fn combine(objects: &[&Object<'_>]) -> Result<Combined, Conflict> {
    let all = merged(objects)?;
    let float_abi = if all.get(FLOAT_ARGUMENTS) == 1 { EF_ARM_ABI_FLOAT_HARD } else { EF_ARM_ABI_FLOAT_SOFT };
    Ok(Combined { flags: EF_ARM_EABI_VER5 | float_abi, attributes: Some((SECTION_KIND, all.to_bytes())) })
}

pub(super) fn choices_behind(objects: &[&Object<'_>]) -> Option<Choices> {
    let all = merged(objects).ok()?;
    let is_hard = all.get(FLOAT_ARGUMENTS) == 1;
    Some(Choices {
        architecture: Some(Architecture::numbered(all.get(ARCHITECTURE))?.name().into()),
        float_abi: Some(if is_hard { "hard" } else { "soft" }.into()),
        // The least unit: every other has its instructions and its registers.
        fpu: is_hard.then(|| "fpv4-sp-d16".into()),
        ..Choices::default()
    })
}

fn merged(objects: &[&Object<'_>]) -> Result<Attributes, Conflict> {
    let mut all = Attributes::default();
    // The first object that passes floating-point values, and whether it does so in their own registers.
    let mut float_abi: Option<(usize, bool)> = None;
    let (mut architecture, mut has_double, mut keeps_alignment) = (None, false, true);
    for (index, object) in objects.iter().enumerate() {
        let alone = |claim: &str| Conflict(vec![(index, claim.into())]);
        let own = Attributes::of_object(object).ok_or_else(|| alone("has damaged build attributes"))?;
        if matches!(u8::try_from(own.get(PROFILE)), Ok(b'A' | b'R' | b'S'))
            || own.get(ARM_CODE) != 0 && own.get(THUMB_CODE) == 0
        {
            return Err(alone("is not for an M-profile processor"));
        }
        if own.get(FLOAT_MODEL) != 0 && own.get(FLOAT_ARGUMENTS) != EITHER_WAY {
            let is_hard = own.get(FLOAT_ARGUMENTS) == 1;
            let (first, first_is_hard) = *float_abi.get_or_insert((index, is_hard));
            if is_hard != first_is_hard {
                return Err(Conflict(vec![
                    (first, float_claim(first_is_hard)),
                    (index, float_claim(is_hard)),
                ]));
            }
        }
        if let Some(needed) = Architecture::numbered(own.get(ARCHITECTURE)) {
            architecture = Some(architecture.map_or(needed, |so_far| needed.joined(so_far)));
        }
        has_double |= own.get(FLOAT_UNIT) != 0 && own.get(FLOAT_PRECISION) != 1 && own.get(FLOAT_MODEL) != 0;
        keeps_alignment &= own.get(ALIGNMENT_KEPT) != 0 || own.0.is_empty();
        // For nearly every tag, a greater value asks for more.
        for (tag, value) in own.0 {
            all.0.entry(tag).and_modify(|so_far| *so_far = value.max(*so_far)).or_insert(value);
        }
    }
    let is_hard = float_abi.is_some_and(|(_, is_hard)| is_hard);
    all.0.insert(FLOAT_ARGUMENTS, is_hard.into());
    all.0.extend(architecture.map(|architecture| (ARCHITECTURE, architecture.number())));
    all.0.extend(has_double.then_some((FLOAT_PRECISION, 0)));
    all.0.retain(|tag, _| *tag != OPTIMIZATION_GOAL && (*tag != ALIGNMENT_KEPT || keeps_alignment));
    Ok(all)
}

fn float_claim(is_hard: bool) -> String {
    match is_hard {
        true => "passes floating-point values in floating-point registers (-mfloat-abi=hard)".into(),
        false => "passes floating-point values in general registers (-mfloat-abi=soft or softfp)".into(),
    }
}
