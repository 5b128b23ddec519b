//! What an object says of the processor and the ABI that it needs, and what a link's objects add up to.
//!
//! The ABI is in ELF's flags, and must be the same in all code. The instruction set is a string in
//! `.riscv.attributes`, and a program needs every extension that any of its objects does.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::BuildAttributes;
use embcc_link::{Combined, Conflict};
use embcc_obj::{Object, SectionKind};
use embcc_targets::Choices;
use embcc_targets::riscv::Features;

pub(crate) const KIND: SectionKind = SectionKind(embcc_obj::constants::SHT_RISCV_ATTRIBUTES);
pub(crate) const ARCHITECTURE_TAG: u8 = 5;
pub(crate) const STACK_ALIGN_TAG: u8 = 4;

/// The contents of the section, for the ABI of `features`.
pub(crate) fn write(features: Features, architecture: &str) -> Vec<u8> {
    let mut tags = BuildAttributes::default();
    tags.number(STACK_ALIGN_TAG.into(), features.stack_align());
    tags.text(ARCHITECTURE_TAG.into(), architecture);
    tags.into_section(b"riscv")
}

/// It is the only attribute that is a string.
fn architecture_of<'object>(object: &'object Object<'_>) -> Option<&'object str> {
    let data = &object.sections.values().find(|section| section.kind == KIND)?.data;
    let tag = data.windows(3).position(|bytes| bytes == [ARCHITECTURE_TAG, b'r', b'v'])?;
    core::ffi::CStr::from_bytes_until_nul(&data[tag + 1..]).ok()?.to_str().ok()
}

pub(crate) fn choices_behind(objects: &[&Object<'_>]) -> Option<Choices> {
    objects.iter().find_map(|object| {
        let architecture = architecture_of(object).filter(|text| Features::parse(text).is_ok())?;
        let abi = Features::of_object(object.format.flags, object.format.is_64_bit).abi_name();
        Some(Choices { architecture: Some(architecture.into()), abi: Some(abi.into()), ..Choices::default() })
    })
}

pub(crate) fn combine(objects: &[&Object<'_>]) -> Result<Combined, Conflict> {
    let (mut first, mut all, mut foreign) = (None, Features::empty(), None);
    for (index, object) in objects.iter().enumerate().filter(|(_, object)| object.has_code()) {
        let own = Features::of_object(object.format.flags, object.format.is_64_bit);
        let pair = [*first.get_or_insert((index, own.abi_name())), (index, own.abi_name())];
        if pair[0].1 != pair[1].1 {
            return Err(Conflict(pair.map(|(index, abi)| (index, format!("has the ABI {abi}"))).into()));
        }
        all |= own;
        match architecture_of(object).map(|text| Features::parse(text).map_err(|_| text)) {
            Some(Ok(stated)) => all |= stated,
            // It has extensions that are unknown here, so it says more than their sum could.
            Some(Err(text)) => foreign = Some(text),
            None => {}
        }
    }
    let attributes = write(all, foreign.unwrap_or(&all.architecture_string()));
    Ok(Combined { flags: all.elf_flags(), attributes: Some((KIND, attributes)) })
}
