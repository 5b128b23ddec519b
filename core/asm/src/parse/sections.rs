//! The directives that choose a section.

use alloc::format;

use embcc_obj::{ObjectFormat, SectionFlags, SectionKind};

use super::expression::integer_literal;
use super::symbols::{look_up, type_name};
use super::{Parsed, Statement, TextError, platforms};
use crate::SectionSpec;
use crate::section::{FLAG_LETTERS, KIND_NAMES};

/// Reads a directive that chooses a section. False if `name` is not one.
pub(super) fn directive(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    let start = statement.offset();
    let section = match name {
        b".text" | b".data" | b".bss" | b".subsection" => {
            if !statement.is_at_end() && statement.number()? != 0 {
                return Err(TextError::new(start, "subsections are not supported"));
            }
            let stream = &mut *statement.stream;
            if name == b".subsection" { stream.current } else { stream.section(SectionSpec::named(name)) }
        }
        b".section" | b".pushsection" => {
            let (spec, stream) = (description(statement)?, &mut *statement.stream);
            if name == b".pushsection" {
                stream.parser.section_stack.push((stream.current, stream.previous));
            }
            stream.section_as_described(spec)
        }
        b".popsection" => {
            let stream = &mut *statement.stream;
            let pushed = stream.parser.section_stack.pop();
            (stream.current, stream.previous) =
                pushed.ok_or_else(|| TextError::new(0, "no '.pushsection' is open here"))?;
            return Ok(true);
        }
        b".previous" => statement.stream.previous,
        _ => return Ok(false),
    };
    statement.stream.switch_section(section);
    Ok(true)
}

/// Reads `name, "flags", @type, entry size, group, comdat, unique, number`, of which the flags say what is there.
pub(crate) fn description(statement: &mut Statement) -> Parsed<SectionSpec> {
    let container = statement.stream.format.container;
    if container == ObjectFormat::MachO {
        return platforms::macho_section(statement);
    }
    let mut spec = match statement.remaining() {
        [] | [b',', ..] => return Err(statement.unexpected("the name of a section")),
        [b'"', ..] => SectionSpec::named(&statement.string()?),
        _ => SectionSpec::named(statement.take_while(|byte| byte != b',' && !byte.is_ascii_whitespace())),
    };
    if container == ObjectFormat::Coff {
        return platforms::coff_section(statement, &spec.name);
    } else if !statement.eat(b',') {
        return Ok(spec);
    }
    let start = statement.offset();
    let letters = statement.string()?;
    let mut flags = SectionFlags::empty();
    for letter in letters.iter().filter(|&&letter| letter != b'G') {
        let flag = FLAG_LETTERS.iter().find(|(known, _)| known == letter);
        flags |= flag
            .ok_or_else(|| {
                TextError::new(start, format!("unsupported section flag '{}'", letter.escape_ascii()))
            })?
            .1;
    }
    // As in GNU as, the flags that a name implies stay unless the stated ones go beyond them.
    let ordinary = flags - SectionFlags::MERGE - SectionFlags::STRINGS - SectionFlags::RETAIN;
    spec.flags = if spec.flags.contains(ordinary) { spec.flags | flags } else { flags };
    if statement.eat(b',') {
        let start = statement.offset();
        spec.kind =
            kind(&type_name(statement)?).ok_or_else(|| TextError::new(start, "unsupported section type"))?;
    }
    if flags.contains(SectionFlags::MERGE) {
        statement.expect(b',')?;
        spec.entry_size = statement.small_number::<u32>()?.into();
    }
    if letters.contains(&b'G') {
        statement.expect(b',')?;
        spec.group = Some(statement.symbol()?);
        let start = statement.offset();
        if !statement.eat(b',') || statement.word() != b"comdat" {
            return Err(TextError::new(start, "expected ',comdat': other groups are not supported"));
        }
    }
    let start = statement.offset();
    if statement.eat(b',') && statement.word() == b"unique" && statement.eat(b',') {
        spec.unique = Some(statement.small_number()?);
    } else {
        statement.rewind(start);
    }
    Ok(spec)
}

fn kind(name: &[u8]) -> Option<SectionKind> {
    look_up(KIND_NAMES, name).or_else(|| u32::try_from(integer_literal(name)?).ok().map(SectionKind))
}
