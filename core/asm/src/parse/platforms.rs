//! The directives of Apple's assembler, and those of GNU as for Windows. They are tried before ELF's.

use alloc::format;

use embcc_obj::{Binding, ObjectFormat, SectionFlags, SectionKind, SymbolKind, Visibility};

use super::data::alignment_log2;
use super::symbols::check_undefined;
use super::{Parsed, Statement, TextError};
use crate::platform::{coff, macho};
use crate::{Modifier, SectionSpec};

/// Reads a directive of the stream's platform. False if `name` is not one.
pub(super) fn directive(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    match statement.stream.format.container {
        ObjectFormat::Elf => Ok(false),
        ObjectFormat::MachO => macho_directive(name, statement),
        ObjectFormat::Coff => coff_directive(name, statement),
    }
}

fn macho_directive(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    match name {
        b".private_extern"
        | b".weak_definition"
        | b".weak_def_can_be_hidden"
        | b".weak_reference"
        | b".no_dead_strip" => statement.list(|statement| {
            let (symbol, stream) = (statement.symbol()?, &mut *statement.stream);
            match name {
                b".no_dead_strip" => stream.keep_symbol(symbol),
                b".private_extern" => {
                    stream.set_visibility(symbol, Visibility::Hidden);
                    if stream.symbols.binding(symbol) == Binding::Local {
                        stream.set_binding(symbol, Binding::Global);
                    }
                }
                _ => stream.set_binding(symbol, Binding::Weak),
            }
            Ok(())
        })?,
        b".zerofill" => {
            let (start, segment) = (statement.offset(), statement.word());
            statement.expect(b',')?;
            let spec = macho::described(&[segment, b",", statement.word(), b",zerofill"].concat());
            let spec = spec.map_err(|message| TextError::new(start, message))?;
            if statement.eat(b',') {
                zeroed_object(statement, spec)?;
            }
        }
        b".tbss" => zeroed_object(statement, SectionSpec::named(b".tbss"))?,
        b".build_version" | b".macosx_version_min" => oldest_macos(statement, name == b".build_version")?,
        // These only permit the linker to divide sections or shorten code, or guide a disassembler.
        b".subsections_via_symbols" | b".alt_entry" | b".loh" | b".data_region" | b".end_data_region" => {
            statement.rest();
        }
        _ => {
            let Some(spec) = macho::chosen_by(name) else { return Ok(false) };
            let section = statement.stream.section_as_described(spec);
            statement.stream.switch_section(section);
        }
    }
    Ok(true)
}

/// Reads `name, size, log2 of alignment`, and defines that in another section.
fn zeroed_object(statement: &mut Statement, spec: SectionSpec) -> Parsed {
    let (start, symbol) = (statement.offset(), statement.symbol()?);
    statement.expect(b',')?;
    let size = statement.size()?;
    let log2 = if statement.eat(b',') { alignment_log2(statement, false)? } else { 0 };
    check_undefined(statement, symbol, start)?;
    let stream = &mut *statement.stream;
    let section = stream.section(spec);
    let current = core::mem::replace(&mut stream.current, section);
    stream.align(1 << log2);
    stream.define_label(symbol);
    stream.zeros(size);
    stream.current = current;
    Ok(())
}

fn oldest_macos(statement: &mut Statement, names_platform: bool) -> Parsed {
    let start = statement.offset();
    if names_platform && (statement.word() != b"macos" || !statement.eat(b',')) {
        return Err(TextError::new(start, "expected 'macos,': Apple's other systems are not supported"));
    }
    let mut version = [0; 4];
    for part in &mut version[1..] {
        *part = statement
            .number()?
            .try_into()
            .map_err(|_| TextError::new(start, "this is no version of macOS"))?;
        if !statement.eat(b',') {
            break;
        }
    }
    statement.stream.format.flags = u32::from_be_bytes(version);
    if statement.remaining().starts_with(b"sdk_version") {
        statement.rest();
    }
    Ok(())
}

fn coff_directive(name: &[u8], statement: &mut Statement) -> Parsed<bool> {
    /// The `.type` of a function.
    const FUNCTION: i64 = 32;
    match name {
        b".def" => statement.stream.parser.described_symbol = Some(statement.symbol()?),
        b".endef" => statement.stream.parser.described_symbol = None,
        // The storage class follows from `.globl`.
        b".scl" => drop(statement.number()?),
        b".type" if let Some(symbol) = statement.stream.parser.described_symbol => {
            if statement.number()? == FUNCTION {
                statement.stream.set_kind(symbol, SymbolKind::Function);
            }
        }
        b".linkonce" => {
            check_selection(statement)?;
            let stream = &mut *statement.stream;
            let name = stream.sections[stream.current].spec.name.clone();
            let key = stream.symbol(name.splitn(2, |byte| *byte == b'$').last().unwrap_or(&name));
            stream.sections[stream.current].spec.group = Some(key);
        }
        b".rva" | b".secrel32" => statement.list(|statement| {
            let modifier = if name == b".rva" { Modifier::IMAGE_OFFSET } else { Modifier::SECTION_OFFSET };
            let value = statement.expression()?;
            statement.stream.value(value.with_modifier(modifier), 4);
            Ok(())
        })?,
        _ => return Ok(false),
    }
    Ok(true)
}

/// Reads how the linker picks among COMDAT sections. Those that only add a check are as good as `discard`.
fn check_selection(statement: &mut Statement) -> Parsed {
    let start = statement.offset();
    match statement.word() {
        b"" | b"discard" | b"one_only" | b"same_size" | b"same_contents" => Ok(()),
        other => {
            Err(TextError::new(start, format!("the selection '{}' is not supported", other.escape_ascii())))
        }
    }
}

/// Reads the operands of `.section` for Mach-O.
pub(super) fn macho_section(statement: &mut Statement) -> Parsed<SectionSpec> {
    let start = statement.offset();
    macho::described(statement.rest()).map_err(|message| TextError::new(start, message))
}

/// Reads what follows the name of a COFF section: `, "flags", selection, symbol`.
pub(super) fn coff_section(statement: &mut Statement, name: &[u8]) -> Parsed<SectionSpec> {
    let mut spec = coff::named(name);
    if !statement.eat(b',') {
        return Ok(spec);
    }
    let (start, letters) = (statement.offset(), statement.string()?);
    if let Some(letter) = letters.iter().find(|letter| !b"bdrwxnDeyi".contains(letter)) {
        return Err(TextError::new(start, format!("unsupported section flag '{}'", letter.escape_ascii())));
    }
    let has_any = |wanted: &[u8]| letters.iter().any(|letter| wanted.contains(letter));
    spec.flags.set(SectionFlags::WRITE, has_any(b"w") || !has_any(b"rxy"));
    spec.flags.set(SectionFlags::EXECUTE, has_any(b"x"));
    spec.flags.set(SectionFlags::EXCLUDE, has_any(b"ne"));
    if has_any(b"D") {
        spec.flags -= SectionFlags::ALLOCATE;
    }
    spec.kind = if has_any(b"b") { SectionKind::ZEROED } else { SectionKind::DATA };
    if statement.eat(b',') {
        check_selection(statement)?;
        statement.expect(b',')?;
        spec.group = Some(statement.symbol()?);
    }
    Ok(spec)
}
