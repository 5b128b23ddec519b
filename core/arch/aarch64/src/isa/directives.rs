//! The directives of AArch64 assembly.

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::fmt::Write;

use embcc_asm::{Statement, Stream, TextError};
use embcc_targets::aarch64::{EXTENSIONS, Features};

use super::encode::write_bits;
use super::parse::{Parsed, lower_case};
use super::{Register, mark_descriptor_call};

/// What the entries of a literal pool are aligned to at most.
pub(super) const POOL_ALIGN: u8 = 8;

#[derive(Default)]
pub(super) struct State {
    /// From `.req`, in lower case.
    pub register_names: BTreeMap<String, Register>,
}

/// Reads one of them. False if `name` is none.
pub(super) fn parse(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    let start = statement.offset();
    match name {
        b".arch" | b".cpu" | b".arch_extension" => {
            let (old, text) =
                (Features::from_bits_retain(statement.stream.features), lower_case(statement.rest()));
            let new =
                if name == b".arch_extension" { old.with_extension(&text) } else { Features::named(&text) };
            let new = new.map_err(|message| TextError::new(start, message))?;
            statement.stream.features =
                ((old - Features::INSTRUCTION_SET) | (new & Features::INSTRUCTION_SET)).bits();
        }
        b".xword" | b".dword" => statement.integers(8)?,
        b".inst" => statement.list(|statement| {
            let (start, bits) = (statement.offset(), u32::try_from(statement.number()?));
            let bits = bits.map_err(|_| TextError::new(start, "an instruction has 32 bits"))?;
            statement.stream.align_after_data();
            write_bits(statement.stream, bits);
            Ok(())
        })?,
        b".ltorg" | b".pool" => statement.stream.write_pool(POOL_ALIGN),
        b".tlsdesccall" => {
            let variable = statement.expression()?;
            mark_descriptor_call(statement.stream, variable);
        }
        b".unreq" => {
            let word = lower_case(statement.word());
            let known = statement.stream.machine_state::<State>().register_names.remove(&word);
            known.ok_or_else(|| TextError::new(start, "no '.req' has defined this name"))?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Printed text names the extensions that it may use.
pub(super) fn begin(stream: &mut Stream) {
    let features = Features::from_bits_retain(stream.features);
    let mut present = EXTENSIONS.iter().filter(|extension| features.contains(extension.1));
    if let Some(mut printer) = stream.printer() {
        printer.line(|text| {
            text.write_str(".arch\tarmv8-a")
                .and(present.try_for_each(|extension| write!(text, "+{}", extension.0)))
        });
    }
}
