//! `.ARM.attributes` says which processor an object needs and which ABI it follows, as numbered tags.
//!
//! Only the numbers of the `aeabi` vendor that hold for a whole file are kept.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use embcc_obj::SectionKind;
use embcc_targets::arm::Features;

pub(crate) const SECTION_NAME: &[u8] = b".ARM.attributes";
pub(crate) const SECTION_KIND: SectionKind = SectionKind(embcc_obj::constants::SHT_ARM_ATTRIBUTES);
const VENDOR: &[u8] = b"aeabi\0";
const WHOLE_FILE: u8 = 1;

macro_rules! tags {
    ($($constant:ident $number:literal $name:literal)*) => {
        $(pub(crate) const $constant: u32 = $number;)*
        /// What follows `Tag_` in assembly text.
        pub(crate) const TAG_NAMES: &[(&str, u32)] = &[$(($name, $constant)),*];
    };
}

tags! {
    ARCHITECTURE 6 "CPU_arch"
    PROFILE 7 "CPU_arch_profile"
    ARM_CODE 8 "ARM_ISA_use"
    THUMB_CODE 9 "THUMB_ISA_use"
    FLOAT_UNIT 10 "FP_arch"
    WCHAR_SIZE 18 "ABI_PCS_wchar_t"
    DENORMALS 20 "ABI_FP_denormal"
    FLOAT_EXCEPTIONS 21 "ABI_FP_exceptions"
    FLOAT_MODEL 23 "ABI_FP_number_model"
    ALIGNMENT_NEEDED 24 "ABI_align_needed"
    ALIGNMENT_KEPT 25 "ABI_align_preserved"
    ENUM_SIZE 26 "ABI_enum_size"
    FLOAT_PRECISION 27 "ABI_HardFP_use"
    FLOAT_ARGUMENTS 28 "ABI_VFP_args"
    UNALIGNED_ACCESS 34 "CPU_unaligned_access"
    DSP_EXTENSION 46 "DSP_extension"
}

/// Whether a tag's value is text. The value of tag 32 is a number and then text.
pub(crate) fn holds_text(tag: u32) -> bool {
    matches!(tag, 4 | 5 | 32) || tag > 32 && tag % 2 == 1
}

/// Values by tag. A tag that is absent has the value 0.
#[derive(Clone, Default)]
pub(crate) struct Attributes(pub BTreeMap<u32, u32>);

impl Attributes {
    /// What any code for a processor says.
    pub fn of_processor(features: Features) -> Self {
        let has = |wanted| features.contains(wanted);
        let (architecture, thumb) = match (has(Features::V8), has(Features::THUMB2)) {
            (false, false) => (12, 1),
            (false, true) => (if has(Features::DSP) { 13 } else { 10 }, 2),
            (true, is_mainline) => (16 + u32::from(is_mainline), 3),
        };
        Self(BTreeMap::from([
            (ARCHITECTURE, architecture),
            (PROFILE, b'M'.into()),
            (THUMB_CODE, thumb),
            (FLOAT_UNIT, if has(Features::FPV5) { 8 } else { 6 * u32::from(has(Features::SINGLE)) }),
            (DSP_EXTENSION, has(Features::V8 | Features::DSP).into()),
        ]))
    }

    /// What compiled C adds to that.
    pub fn of_c(features: Features) -> Self {
        let has = |wanted| features.contains(wanted);
        Self(BTreeMap::from([
            (WCHAR_SIZE, 4),
            (DENORMALS, 1),
            (FLOAT_EXCEPTIONS, 1),
            (FLOAT_MODEL, 3),
            (ALIGNMENT_NEEDED, 1),
            (ALIGNMENT_KEPT, 1),
            (ENUM_SIZE, 1),
            (FLOAT_PRECISION, (has(Features::SINGLE) && !has(Features::DOUBLE)).into()),
            (FLOAT_ARGUMENTS, has(Features::HARD_FLOAT).into()),
            (UNALIGNED_ACCESS, has(Features::UNALIGNED).into()),
        ]))
    }

    /// The contents of the section.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut tags = Vec::new();
        for mut number in self.0.iter().filter(|entry| *entry.1 != 0).flat_map(|(tag, value)| [*tag, *value])
        {
            while number >= 0x80 {
                tags.push(number as u8 | 0x80);
                number >>= 7;
            }
            tags.push(number as u8);
        }
        let inner = tags.len() as u32 + 5;
        let outer = inner + 4 + VENDOR.len() as u32;
        [b"A", &outer.to_le_bytes()[..], VENDOR, &[WHOLE_FILE], &inner.to_le_bytes(), &tags].concat()
    }
}
