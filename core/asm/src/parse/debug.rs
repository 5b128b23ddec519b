//! The directives for debuggers and unwinders: `.file`, `.loc` and `.cfi_*`.

use alloc::format;
use alloc::string::String;

use gimli::constants::{DW_CFA_GNU_window_save, DW_EH_PE_omit, DwEhPe};

use super::{Parsed, Parser, Statement, TextError};
use crate::dwarf::{Pointer, Step};
use crate::{CodePoint, LineFlags, LineRow, Value};

/// The line table lists every number up to the highest.
const FILE_LIMIT: u32 = 1 << 16;

/// Reads one of them. False if `name` is none.
pub(super) fn directive(name: &[u8], statement: &mut Statement, start: usize) -> Parsed<bool> {
    match name {
        b".file" => file(statement)?,
        b".loc" => location(statement, start)?,
        _ if let Some(name) = name.strip_prefix(b".cfi_") => return frame_directive(name, statement, start),
        _ => return Ok(false),
    }
    Ok(true)
}

impl Parser<'_, '_> {
    /// Gives the instruction that comes next a row, if the assembly is its own source.
    pub(super) fn describe_instruction(&mut self, statement: &mut Statement) {
        let stream = &mut *statement.stream;
        let (Some(own), Some(sources)) = (&stream.dwarf.described_assembly, &self.sources) else { return };
        let Some((path, line)) = sources.line(&mut self.lines, stream.position) else { return };
        if stream.tables.lines.files.is_empty() {
            stream.source_file(&own.clone());
        }
        let (point, file) = (CodePoint::at(stream.place()), stream.source_file(path));
        let is_same =
            |last: &LineRow| (last.point.section, last.file, last.line) == (point.section, file, line);
        if !stream.tables.lines.rows.last().is_some_and(is_same) {
            let flags = LineFlags { is_statement: true, ends_prologue: false };
            stream.add_line(LineRow { point, file, line, column: 0, flags });
        }
    }
}

fn starts_with_digit(statement: &Statement) -> bool {
    statement.remaining().first().is_some_and(u8::is_ascii_digit)
}

fn file(statement: &mut Statement) -> Parsed {
    // An `asm` statement has no say in the table of its unit.
    if !starts_with_digit(statement) || !statement.is_in_file() {
        statement.rest();
        return Ok(());
    }
    let (start, number) = (statement.offset(), statement.small_number::<u32>()?);
    if number > FILE_LIMIT {
        return Err(TextError::new(start, format!("files are numbered up to {FILE_LIMIT}")));
    }
    let first = statement.string()?;
    let name = statement.remaining().starts_with(b"\"").then(|| statement.string()).transpose()?;
    // A checksum or the source itself may follow.
    statement.rest();
    let stream = &mut *statement.stream;
    if stream.dwarf.described_assembly.take().is_some() || stream.tables.lines.files.is_empty() {
        (stream.tables.lines, stream.dwarf.version) = (Default::default(), 4);
        stream.dwarf.debug_frames |= !stream.dwarf.unwind_tables;
    }
    let table = &mut stream.tables.lines;
    let path = match name {
        Some(name) if number == 0 => {
            table.folder = Some(first);
            name
        }
        Some(name) if name.starts_with(b"/") || first.is_empty() || table.folder.as_ref() == Some(&first) => {
            name
        }
        Some(name) => [&first[..], b"/", &name].concat(),
        None => first,
    };
    table.files.insert(number, path);
    stream.dwarf.version = if number == 0 { 5 } else { stream.dwarf.version };
    Ok(())
}

fn location(statement: &mut Statement, start: usize) -> Parsed {
    let (file, line) = (statement.small_number()?, statement.small_number()?);
    let column = if starts_with_digit(statement) { statement.small_number::<u32>()? } else { 0 };
    let mut ends_prologue = false;
    while !statement.is_at_end() {
        let option = statement.offset();
        match statement.word() {
            b"prologue_end" => ends_prologue = true,
            b"basic_block" | b"epilogue_begin" => {}
            b"is_stmt" => statement.stream.tables.lines.is_between_statements = statement.number()? == 0,
            b"isa" | b"discriminator" => _ = statement.number()?,
            // Views are not numbered, but GCC's location lists refer to their symbols.
            b"view" if statement.remaining().starts_with(b".") => {
                let view = statement.symbol()?;
                statement.stream.define_alias(view, Value::default());
            }
            b"view" => _ = statement.number()?,
            _ => {
                statement.rewind(option);
                return Err(statement.unexpected("an option of '.loc'"));
            }
        }
    }
    if statement.is_in_file() {
        let (stream, column) = (&mut *statement.stream, column.try_into().unwrap_or(0));
        if !stream.tables.lines.files.contains_key(&file) || stream.dwarf.described_assembly.is_some() {
            return Err(TextError::new(start, format!("no '.file' has the number {file}")));
        }
        let flags = LineFlags { is_statement: !stream.tables.lines.is_between_statements, ends_prologue };
        stream.add_line(LineRow { point: CodePoint::at(stream.place()), file, line, column, flags });
    }
    Ok(())
}

fn register(statement: &mut Statement) -> Parsed<u16> {
    statement.eat(b'%');
    let start = statement.offset();
    let name = statement.word().to_ascii_lowercase();
    statement.stream.machine.dwarf_register_named(&name).map_or_else(
        || {
            statement.rewind(start);
            statement.small_number().map_err(|_| TextError::new(start, "expected a register or its number"))
        },
        Ok,
    )
}

fn register_and_offset(statement: &mut Statement) -> Parsed<(u16, i64)> {
    let register = register(statement)?;
    statement.expect(b',')?;
    Ok((register, statement.number()?))
}

fn pointer(statement: &mut Statement) -> Parsed<Option<Pointer>> {
    let (start, encoding) = (statement.offset(), DwEhPe(statement.small_number()?));
    if encoding == DW_EH_PE_omit {
        return Ok(None);
    }
    statement.expect(b',')?;
    let pointer = Pointer { encoding, value: statement.expression()? };
    pointer.size(0).map(|_| Some(pointer)).ok_or_else(|| TextError::new(start, "unsupported encoding"))
}

/// Outside a procedure, as in the `asm` statement of a function, the directives say nothing.
fn frame_directive(name: &[u8], statement: &mut Statement, start: usize) -> Parsed<bool> {
    let point = CodePoint::at(statement.stream.place());
    let frames = &statement.stream.tables.frames;
    let (address_offset, section) =
        (frames.address.1, frames.open.as_ref().map(|open| open.extent[0].section));
    if section.is_some_and(|section| section != point.section || name == b"startproc") {
        let name = String::from_utf8_lossy(name);
        return Err(TextError::new(
            start,
            format!("'.cfi_{name}' is outside the procedure that is still open"),
        ));
    }
    let mut for_each = |read: fn(&mut Statement) -> Parsed<Step>| {
        statement.list(|statement| read(statement).map(|step| statement.stream.add_step(point, step)))
    };
    let step = match name {
        b"restore" => return for_each(|it| register(it).map(Step::Restore)).map(|()| true),
        b"undefined" => return for_each(|it| register(it).map(Step::Undefined)).map(|()| true),
        b"escape" => return for_each(|it| Ok(Step::Escape(it.number()? as u8))).map(|()| true),
        b"def_cfa" => {
            register_and_offset(statement).map(|(register, offset)| Step::Address(register, offset))?
        }
        b"def_cfa_register" => Step::AddressRegister(register(statement)?),
        b"def_cfa_offset" => Step::AddressOffset(statement.number()?),
        b"adjust_cfa_offset" => Step::AddressOffset(address_offset.wrapping_add(statement.number()?)),
        b"offset" | b"rel_offset" | b"val_offset" => match (name, register_and_offset(statement)?) {
            (b"offset", (register, offset)) => Step::Offset(register, offset),
            (b"val_offset", (register, offset)) => Step::ValueOffset(register, offset),
            (_, (register, offset)) => Step::Offset(register, offset.wrapping_sub(address_offset)),
        },
        b"register" => {
            let first = register(statement)?;
            statement.expect(b',')?;
            Step::Register(first, register(statement)?)
        }
        b"same_value" => Step::SameValue(register(statement)?),
        b"return_column" => Step::ReturnColumn(register(statement)?),
        b"remember_state" => Step::RememberState,
        b"restore_state" => Step::RestoreState,
        b"signal_frame" => Step::SignalFrame,
        b"window_save" | b"negate_ra_state" => Step::Escape(DW_CFA_GNU_window_save.0),
        _ => return procedure_directive(name, statement, point),
    };
    statement.stream.add_step(point, step);
    Ok(true)
}

fn procedure_directive(name: &[u8], statement: &mut Statement, point: CodePoint) -> Parsed<bool> {
    match name {
        b"startproc" => {
            let is_simple = statement.word() == b"simple";
            statement.stream.open_procedure(point, is_simple);
        }
        b"endproc" => statement.stream.close_procedure(point),
        b"personality" | b"lsda" => {
            let pointer = pointer(statement)?;
            if let Some(open) = &mut statement.stream.tables.frames.open {
                *(if name == b"lsda" { &mut open.handlers } else { &mut open.common.personality }) = pointer;
            }
        }
        b"sections" => {
            let (mut unwind_tables, mut debug_frames) = (false, false);
            statement.list(|statement| {
                let name = statement.name()?;
                unwind_tables |= *name == *b".eh_frame";
                debug_frames |= *name == *b".debug_frame";
                Ok(())
            })?;
            if statement.is_in_file() {
                let options = &mut statement.stream.dwarf;
                (options.unwind_tables, options.debug_frames) = (unwind_tables, debug_frames);
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}
