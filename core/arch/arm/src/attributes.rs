//! `.ARM.attributes` says which processor an object needs and which ABI it follows, as numbered tags.
//!
//! Only the numbers of the `aeabi` vendor that hold for a whole file are kept.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use embcc_asm::BuildAttributes;
use embcc_obj::{Object, SectionKind};
use embcc_targets::arm::Features;

pub(crate) const SECTION_NAME: &[u8] = b".ARM.attributes";
pub(crate) const SECTION_KIND: SectionKind = SectionKind(embcc_obj::constants::SHT_ARM_ATTRIBUTES);
const VENDOR: &[u8] = b"aeabi";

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
    OPTIMIZATION_GOAL 30 "ABI_optimization_goals"
    UNALIGNED_ACCESS 34 "CPU_unaligned_access"
    DSP_EXTENSION 46 "DSP_extension"
}

/// Whether a tag's value is text. The value of tag 32 is a number and then text.
pub(crate) fn holds_text(tag: u32) -> bool {
    matches!(tag, 4 | 5 | 32) || tag > 32 && tag % 2 == 1
}

/// What a value of [`ARCHITECTURE`] says of an M-profile processor.
#[derive(Clone, Copy)]
pub(crate) struct Architecture {
    is_v8: bool,
    pub has_thumb2: bool,
    has_dsp: bool,
}

impl Architecture {
    pub fn numbered(number: u32) -> Option<Self> {
        let (is_v8, has_thumb2, has_dsp) = (number >= 16, matches!(number, 10 | 13 | 17), number == 13);
        matches!(number, 10..=13 | 16 | 17).then_some(Self { is_v8, has_thumb2, has_dsp })
    }

    pub fn number(self) -> u32 {
        match self {
            Self { is_v8: true, .. } => 16 + u32::from(self.has_thumb2),
            Self { has_dsp: true, .. } => 13,
            Self { has_thumb2: true, .. } => 10,
            _ => 12,
        }
    }

    /// What `-march` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self { is_v8: true, has_thumb2: true, .. } => "armv8-m.main",
            Self { is_v8: true, .. } => "armv8-m.base",
            Self { has_dsp: true, .. } => "armv7e-m",
            Self { has_thumb2: true, .. } => "armv7-m",
            _ => "armv6-m",
        }
    }

    /// The least that runs the code of both.
    pub fn joined(self, other: Self) -> Self {
        Self {
            is_v8: self.is_v8 | other.is_v8,
            has_thumb2: self.has_thumb2 | other.has_thumb2,
            has_dsp: self.has_dsp | other.has_dsp,
        }
    }
}

/// Values by tag. A tag that is absent has the value 0.
#[derive(Clone, Default)]
pub(crate) struct Attributes(pub BTreeMap<u32, u32>);

impl Attributes {
    /// What any code for a processor says.
    pub fn of_processor(features: Features) -> Self {
        let has = |wanted| features.contains(wanted);
        let architecture = Architecture {
            is_v8: has(Features::V8),
            has_thumb2: has(Features::THUMB2),
            has_dsp: has(Features::DSP),
        };
        let thumb = if architecture.is_v8 { 3 } else { 1 + u32::from(architecture.has_thumb2) };
        Self(BTreeMap::from([
            (ARCHITECTURE, architecture.number()),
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
            (WCHAR_SIZE, if has(Features::SHORT_WCHAR) { 2 } else { 4 }),
            (DENORMALS, 1),
            (FLOAT_EXCEPTIONS, 1),
            (FLOAT_MODEL, 3),
            (ALIGNMENT_NEEDED, 1),
            (ALIGNMENT_KEPT, 1),
            (ENUM_SIZE, if has(Features::WIDE_ENUMS) { 2 } else { 1 }),
            (FLOAT_PRECISION, (has(Features::SINGLE) && !has(Features::DOUBLE)).into()),
            (FLOAT_ARGUMENTS, has(Features::HARD_FLOAT).into()),
            (UNALIGNED_ACCESS, has(Features::UNALIGNED).into()),
        ]))
    }

    /// What an object says; none if its section is damaged.
    pub fn of_object(object: &Object<'_>) -> Option<Self> {
        let mut attributes = Self::default();
        for section in object.sections.values().filter(|section| section.kind == SECTION_KIND) {
            let mut vendors = section.data.strip_prefix(BuildAttributes::VERSION)?;
            while !vendors.is_empty() {
                let after_name = take_sized(&mut vendors, 0)?.strip_prefix(VENDOR);
                let mut scopes = after_name.and_then(|rest| rest.strip_prefix(b"\0")).unwrap_or_default();
                while let Some(&scope) = scopes.first() {
                    let tags = take_sized(&mut scopes, 1)?;
                    if scope == BuildAttributes::WHOLE_FILE {
                        attributes.read_tags(tags)?;
                    }
                }
            }
        }
        Some(attributes)
    }

    fn read_tags(&mut self, mut tags: &[u8]) -> Option<()> {
        while !tags.is_empty() {
            let tag = take_number(&mut tags)?;
            if !holds_text(tag) {
                self.0.insert(tag, take_number(&mut tags)?);
                continue;
            }
            if tag == 32 {
                take_number(&mut tags)?;
            }
            tags = &tags[tags.iter().position(|byte| *byte == 0)? + 1..];
        }
        Some(())
    }

    pub fn get(&self, tag: u32) -> u32 {
        self.0.get(&tag).copied().unwrap_or(0)
    }

    /// The contents of the section.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut tags = BuildAttributes::default();
        self.0.iter().filter(|(_, value)| **value != 0).for_each(|(tag, value)| tags.number(*tag, *value));
        tags.into_section(VENDOR)
    }
}

/// Takes a record whose size, its own header included, follows `lead` bytes, and gives what follows the size.
fn take_sized<'data>(bytes: &mut &'data [u8], lead: usize) -> Option<&'data [u8]> {
    let size = u32::from_le_bytes(*bytes.get(lead..)?.first_chunk()?);
    bytes.split_off(..usize::try_from(size).ok()?)?.get(lead + 4..)
}

fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let digits = bytes.split_off(..=bytes.iter().position(|byte| *byte < 0x80)?)?;
    digits
        .iter()
        .rev()
        .try_fold(0u32, |number, digit| Some(number.checked_mul(128)? | u32::from(digit & 0x7f)))
}
