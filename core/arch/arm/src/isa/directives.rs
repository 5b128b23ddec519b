//! The directives of Arm assembly, and what is written at the start and the end of every file.

use alloc::format;
use alloc::string::String;
use core::fmt::Write;

use embcc_asm::{SectionSpec, Statement, Stream, SymbolKind, TextError};

use super::Features;
use super::emit::{features, write_bits};
use super::machine::State;
use crate::attributes::{self, Attributes};

type Parsed<T = ()> = Result<T, TextError>;

/// They describe frames for unwinding, and no tables are made.
#[rustfmt::skip]
const UNWINDING: [&[u8]; 12] = [
    b".fnstart", b".fnend", b".cantunwind", b".save", b".vsave", b".pad", b".setfp", b".movsp", b".personality",
    b".personalityindex", b".handlerdata", b".unwind_raw",
];

/// Reads one of Arm's directives. False if `name` is not one.
pub(super) fn parse(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    let start = statement.offset();
    match name {
        b".syntax" => {
            let other = statement.unexpected("'unified' or 'divided'");
            statement.stream.machine_state::<State>().is_unified =
                match &statement.word().to_ascii_lowercase()[..] {
                    b"unified" => Some(true),
                    b"divided" => Some(false),
                    _ => return Err(other),
                };
        }
        b".thumb" | b".force_thumb" => {}
        b".code" if statement.number()? == 16 => {}
        b".code" | b".arm" => {
            return Err(TextError::new(
                0,
                "Arm state is not supported: M-profile processors run only Thumb code",
            ));
        }
        b".thumb_func" => statement.expect_function(),
        b".thumb_set" => {
            let symbol = statement.set(true)?;
            statement.stream.set_kind(symbol, SymbolKind::Function);
        }
        b".cpu" | b".arch" | b".arch_extension" | b".fpu" => {
            let text = String::from_utf8_lossy(statement.rest()).to_ascii_lowercase();
            let changed = with_processor(features(statement.stream), name, &text);
            statement.stream.features = changed.map_err(|message| TextError::new(start, message))?.bits();
        }
        b".eabi_attribute" => attribute(statement)?,
        b".ltorg" | b".pool" => statement.stream.write_pool(4),
        b".even" => statement.stream.align(2),
        b".inst" | b".inst.n" | b".inst.w" => statement.list(|statement| raw_instruction(statement, name))?,
        b".unreq" => {
            let word = statement.word().to_ascii_lowercase();
            if statement.stream.machine_state::<State>().register_names.remove(&word).is_none() {
                return Err(TextError::new(start, "no '.req' has defined this name"));
            }
        }
        _ if UNWINDING.contains(&name) => drop(statement.rest()),
        _ => return Ok(false),
    }
    Ok(true)
}

fn with_processor(old: Features, directive: &[u8], name: &str) -> Result<Features, String> {
    let (new, decided) = match directive {
        b".cpu" => (Features::of_cpu(name)?, Features::INTEGER),
        b".arch" => (Features::of_architecture(name)?, Features::INTEGER),
        b".fpu" => (Features::of_fpu(name)?, Features::FLOATING_POINT),
        _ => return old.with_extension(name),
    };
    Ok((old - decided) | new & decided)
}

fn attribute(statement: &mut Statement) -> Parsed {
    let start = statement.offset();

    let tag = match statement.remaining().starts_with(b"Tag_") {
        true => {
            // Older manuals say `align8` where newer ones say `align`.
            let name = String::from_utf8_lossy(&statement.word()[4..]).replace("align8", "align");
            let known = attributes::TAG_NAMES.iter().find(|entry| entry.0 == name);
            known
                .ok_or_else(|| TextError::new(start, format!("'Tag_{name}' is not known; give its number")))?
                .1
        }
        false => statement.small_number()?,
    };
    statement.expect(b',')?;
    if attributes::holds_text(tag) {
        statement.rest();
    } else {
        let value = statement.small_number()?;
        statement.stream.machine_state::<State>().attributes.0.insert(tag, value);
    }
    Ok(())
}

fn raw_instruction(statement: &mut Statement, directive: &[u8]) -> Parsed {
    let start = statement.offset();
    let number = statement.number()?;
    let size = match (directive, number) {
        (b".inst.n", 0..=0xffff) | (b".inst", 0..0xe800) => 2,
        (b".inst.w", 0..=0xffff_ffff) | (b".inst", 0xe800_0000..=0xffff_ffff) => 4,
        _ => return Err(TextError::new(start, "this number is not an instruction of that size")),
    };
    statement.stream.machine_state::<State>().advance_block();
    write_bits(statement.stream, number as u32, size);
    Ok(())
}

/// Says which syntax what follows is in.
pub(super) fn set_syntax(stream: &mut Stream, is_unified: bool) {
    stream.machine_state::<State>().is_unified = Some(is_unified);
    if let Some(mut printer) = stream.printer() {
        printer.line(|line| write!(line, ".syntax\t{}", if is_unified { "unified" } else { "divided" }));
    }
}

pub(super) fn begin(stream: &mut Stream) {
    let features = features(stream);
    set_syntax(stream, features.contains(Features::THUMB2));
    stream.machine_state::<State>().is_unified = None;
    if let Some(mut printer) = stream.printer() {
        printer.line(|line| write!(line, ".arch\t{}", features.architecture_name()));
        if features.contains(Features::V8 | Features::DSP) {
            printer.line(|line| line.write_str(".arch_extension\tdsp"));
        }
        printer.line(|line| write!(line, ".fpu\t{}", features.fpu_name()));
        printer.line(|line| line.write_str(".thumb"));
    }
}

pub(super) fn end(stream: &mut Stream) {
    stream.write_all_pools(4);
    let state = core::mem::take(stream.machine_state::<State>());
    if let Some(position) = state.block_position.filter(|_| state.block != 0) {
        stream.set_position(position);
        stream.error("this IT block lacks some of its instructions");
    }
    let of_c = state.compiled_for.map(Attributes::of_c).unwrap_or_default();
    if let Some(mut printer) = stream.printer() {
        for (tag, value) in of_c.0 {
            printer.line(|line| write!(line, ".eabi_attribute\t{tag}, {value}"));
        }
        return;
    }
    let mut all = Attributes::of_processor(features(stream));
    all.0.extend(state.attributes.0.into_iter().chain(of_c.0));
    let spec = SectionSpec { kind: attributes::SECTION_KIND, ..SectionSpec::named(attributes::SECTION_NAME) };
    let section = stream.section(spec);
    stream.switch_section(section);
    stream.bytes(&all.to_bytes());
}
