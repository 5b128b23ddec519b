//! The tables by which Windows unwinds a frame, and the `.seh_` directives that describe them.
//!
//! `.pdata` has the bounds of each function and the place of its record in `.xdata`. A record lists what the prologue
//! does, last step first; the unwinder recognizes an epilogue by its instructions.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use embcc_asm::{Modifier, SectionId, SectionSpec, Statement, Stream, Symbol, TextError, Value, ValueSink};

use super::{Register, Size};

const VERSION: u8 = 1;
const HANDLES_EXCEPTIONS: u8 = 1;
const HANDLES_UNWINDING: u8 = 2;
const FARTHEST_FRAME_POINTER: u32 = 240;

/// A directive. Those for a prologue follow the instruction that they describe, and name registers by number.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Start(Symbol),
    Push(u8),
    /// The processor has pushed an interrupt's frame, with or without an error code.
    PushFrame(bool),
    Allocate(u32),
    /// The register points this far above the stack pointer.
    SetFrame(u8, u32),
    SaveRegister(u8, u32),
    SaveVector(u8, u32),
    EndPrologue,
    /// With what it handles.
    Handler(Symbol, u8),
    /// What follows goes behind the record, for the handler.
    HandlerData,
    End,
}

/// The function being described.
struct Open {
    section: SectionId,
    start: Symbol,
    prologue_end: Symbol,
    /// Each with the label after its instruction.
    steps: Vec<(Symbol, Step)>,
    handler: Option<(Symbol, u8)>,
    /// Its record, once that is written.
    record: Option<Symbol>,
}

pub(crate) fn note(stream: &mut Stream, step: Step) {
    if let Some(mut printer) = stream.printer() {
        return printer.line(|printer| print(printer, step));
    }
    let (section, here) = (stream.current_section(), stream.label_here());
    let mut open = match (stream.machine_state::<Option<Open>>().take(), step) {
        (None, Step::Start(_)) => {
            Open { section, start: here, prologue_end: here, steps: Vec::new(), handler: None, record: None }
        }
        (Some(_), Step::Start(_)) => return stream.error("the last '.seh_proc' has no '.seh_endproc'"),
        (None, _) => return stream.error("no '.seh_proc' is open here"),
        (Some(open), _) => open,
    };
    match step {
        Step::Start(_) => {}
        Step::EndPrologue => open.prologue_end = here,
        Step::Handler(handler, flags) => open.handler = Some((handler, flags)),
        Step::HandlerData => open.record = Some(open.write_record(stream)),
        Step::End => return open.close(stream),
        _ => open.steps.push((here, step)),
    }
    *stream.machine_state() = Some(open);
}

/// Reports a function that is still open at the end.
pub(super) fn end(stream: &mut Stream) {
    if stream.machine_state::<Option<Open>>().is_some() {
        stream.error("the last '.seh_proc' has no '.seh_endproc'");
    }
}

/// A step's operation with its four bits of information, and the operand that follows them.
fn encode(step: Step) -> (u8, Vec<u8>) {
    let near_or_far = |[near, far]: [u8; 2], bytes: u32, unit: u32| match u16::try_from(bytes / unit) {
        Ok(units) if bytes.is_multiple_of(unit) => (near, units.to_le_bytes().to_vec()),
        _ => (far, bytes.to_le_bytes().to_vec()),
    };
    match step {
        Step::Push(register) => (register << 4, Vec::new()),
        Step::Allocate(bytes @ 8..=128) => (2 | ((bytes / 8 - 1) as u8) << 4, Vec::new()),
        Step::Allocate(bytes) => near_or_far([0x01, 0x11], bytes, 8),
        Step::SaveRegister(register, offset) => {
            near_or_far([4, 5].map(|code| code | register << 4), offset, 8)
        }
        Step::SaveVector(register, offset) => {
            near_or_far([8, 9].map(|code| code | register << 4), offset, 16)
        }
        Step::PushFrame(has_code) => (10 | u8::from(has_code) << 4, Vec::new()),
        _ => (3, Vec::new()),
    }
}

fn write_offset(stream: &mut Stream, symbol: Symbol) {
    stream.value(Value::from(symbol).with_modifier(Modifier::IMAGE_OFFSET), 4);
}

impl Open {
    /// Code in `.text$name` has its tables in `.pdata$name` and `.xdata$name`.
    fn enter(&self, stream: &mut Stream, table: &[u8]) {
        let SectionSpec { name, group, .. } = stream.section_spec(self.section);
        let suffix = name.iter().position(|byte| *byte == b'$').map_or(&[][..], |start| &name[start..]);
        let spec =
            SectionSpec { name: [table, suffix].concat(), group: *group, ..SectionSpec::named(b".rodata") };
        let section = stream.named_section(spec);
        stream.switch_section(section);
        stream.align(4);
    }

    fn write_record(&self, stream: &mut Stream) -> Symbol {
        let codes: Vec<_> = self.steps.iter().rev().map(|(label, step)| (*label, encode(*step))).collect();
        let slots: usize = codes.iter().map(|(_, (_, operand))| 1 + operand.len() / 2).sum();
        let frame = self.steps.iter().find_map(|(_, step)| match *step {
            Step::SetFrame(register, offset) => Some(register | offset as u8),
            _ => None,
        });
        let write_place = |stream: &mut Stream, label| {
            let distance = stream.difference(label, self.start);
            stream.value(distance, 1);
        };
        self.enter(stream, b".xdata");
        let record = stream.label_here();
        stream.bytes(&[VERSION | self.handler.map_or(0, |(_, flags)| flags << 3)]);
        write_place(stream, self.prologue_end);
        stream.value(Value::number(slots as i64), 1);
        stream.bytes(&[frame.unwrap_or(0)]);
        for (label, (operation, operand)) in codes {
            write_place(stream, label);
            stream.bytes(&[operation]);
            stream.bytes(&operand);
        }
        stream.align(4);
        self.handler.into_iter().for_each(|(handler, _)| write_offset(stream, handler));
        record
    }

    fn close(self, stream: &mut Stream) {
        stream.switch_section(self.section);
        let end = stream.label_here();
        let record = self.record.unwrap_or_else(|| self.write_record(stream));
        self.enter(stream, b".pdata");
        [self.start, end, record].into_iter().for_each(|symbol| write_offset(stream, symbol));
        stream.switch_section(self.section);
    }
}

fn print(sink: &mut impl ValueSink, step: Step) -> fmt::Result {
    let general = |number| Register::general(number, Size::Qword).name();
    match step {
        Step::Start(function) => {
            sink.write_str(".seh_proc\t").and_then(|()| sink.write_value(function.into()))
        }
        Step::Push(register) => write!(sink, ".seh_pushreg\t%{}", general(register)),
        Step::Allocate(bytes) => write!(sink, ".seh_stackalloc\t{bytes}"),
        Step::SetFrame(register, offset) => write!(sink, ".seh_setframe\t%{}, {offset}", general(register)),
        Step::SaveVector(register, offset) => write!(sink, ".seh_savexmm\t%xmm{register}, {offset}"),
        Step::EndPrologue => sink.write_str(".seh_endprologue"),
        // The rest come only from text, which is copied as it stands.
        _ => sink.write_str(".seh_endproc"),
    }
}

/// Reads the operands of `.seh_NAME`. False if there is no such directive.
pub(super) fn parse(name: &[u8], statement: &mut Statement) -> Result<bool, TextError> {
    let step = match name {
        b"proc" => Step::Start(statement.symbol()?),
        b"pushreg" => Step::Push(register(statement, false)?),
        b"pushframe" => Step::PushFrame(matches!(statement.rest(), b"code" | b"@code")),
        b"stackalloc" => Step::Allocate(multiple(statement, 8, u32::MAX)?),
        b"setframe" => Step::SetFrame(
            register_and_comma(statement, false)?,
            multiple(statement, 16, FARTHEST_FRAME_POINTER)?,
        ),
        b"savereg" => {
            Step::SaveRegister(register_and_comma(statement, false)?, multiple(statement, 8, u32::MAX)?)
        }
        b"savexmm" => {
            Step::SaveVector(register_and_comma(statement, true)?, multiple(statement, 16, u32::MAX)?)
        }
        b"endprologue" => Step::EndPrologue,
        b"handler" => Step::Handler(statement.symbol()?, handled(statement)?),
        b"handlerdata" => Step::HandlerData,
        b"endproc" => Step::End,
        _ => return Ok(false),
    };
    note(statement.stream, step);
    Ok(true)
}

fn register(statement: &mut Statement, is_vector: bool) -> Result<u8, TextError> {
    let start = statement.offset();
    statement.eat(b'%');
    let number = Register::named(statement.word()).and_then(|register| match is_vector {
        true => register.as_xmm(),
        false => register.as_general().filter(|(_, size)| *size == Size::Qword).map(|(number, _)| number),
    });
    number.ok_or_else(|| {
        TextError::new(start, format!("expected {} register", if is_vector { "an SSE" } else { "a 64-bit" }))
    })
}

fn register_and_comma(statement: &mut Statement, is_vector: bool) -> Result<u8, TextError> {
    let number = register(statement, is_vector)?;
    statement.expect(b',').map(|()| number)
}

fn multiple(statement: &mut Statement, unit: u32, most: u32) -> Result<u32, TextError> {
    let start = statement.offset();
    let number = u32::try_from(statement.number()?)
        .ok()
        .filter(|number| number.is_multiple_of(unit) && *number <= most);
    number.ok_or_else(|| TextError::new(start, format!("expected a multiple of {unit} from 0 to {most}")))
}

/// Reads `, @except, @unwind`, or one of them.
fn handled(statement: &mut Statement) -> Result<u8, TextError> {
    let mut flags = 0;
    while flags == 0 || !statement.is_at_end() {
        statement.expect(b',')?;
        statement.expect(b'@')?;
        let start = statement.offset();
        flags |= match statement.word() {
            b"except" => HANDLES_EXCEPTIONS,
            b"unwind" => HANDLES_UNWINDING,
            _ => return Err(TextError::new(start, "expected 'except' or 'unwind'")),
        };
    }
    Ok(flags)
}
