//! Assembly in NASM's syntax, for all three modes of the processor.
//!
//! In this language the size of a line may depend on any later one: `add eax, length` is short if `length` turns
//! out small, and the preprocessor may test `$`. So the whole text is read again and again, each pass taking from
//! the last the values that it has not met yet, until none changes. Those passes only count bytes. One more then
//! writes them to a [`Stream`], and only its errors are reported.

mod cursor;
mod data;
mod directives;
mod encode;
mod expression;
mod flat;
mod operand;
mod output;
mod preprocessor;
mod rows;
mod select;
mod symbols;
#[cfg(test)]
mod tests;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Assembled, Dialect, ReadFile, Request, Stream};
use embcc_base::{Context, Diagnostic, FileId, HashMap, Position, Reported, work_limit};
use embcc_obj::Object;

use self::output::Output;
use self::preprocessor::Preprocessor;
use self::symbols::Symbols;

const PASS_LIMIT: u32 = 200;
/// How many bytes of text macros, repetitions and included files may add, in all passes together.
const WORK_LIMIT: u64 = work_limit(128 << 20);
/// What a line or a macro call counts for besides its text.
const STEP_COST: usize = 16;
const ERROR_LIMIT: usize = 100;

/// A result, or the message for the present line.
type Parsed<T = ()> = Result<T, String>;

pub(super) const DIALECT: Dialect = Dialect {
    object: |context, request| Assembler::run(context, request, false).map(|(object, _)| object),
    flat_binary: |context, request| {
        let (object, output) = Assembler::run(context, request, true)?;
        output.image(&object).map_err(|message| context.diagnostics.error(Position::NONE, message))
    },
};

/// The processor's mode, or the size of an operand or an address, in bytes.
type Width = u8;

/// What lasts from pass to pass.
struct Assembler<'a, 'reader> {
    context: &'a mut Context,
    read_file: &'a mut ReadFile<'reader>,
    /// By the name in the source.
    files: HashMap<Vec<u8>, FileId>,
    symbols: Symbols,
    output: Output,
    pass: Pass,
    work: u64,
    /// Set by an error after which nothing more is read.
    is_stopped: bool,
}

/// What each pass starts afresh.
#[derive(Default)]
struct Pass {
    preprocessor: Preprocessor,
    mode: Width,
    /// `default rel`.
    prefers_relative: bool,
    /// The label that those with a leading dot belong to.
    scope: Vec<u8>,
    /// What `__SECT__` returns to: the last section that was named outside brackets.
    last_section: usize,
    structure: Option<directives::Structure>,
    position: Position,
    errors: usize,
}

impl<'a, 'reader> Assembler<'a, 'reader> {
    fn run<'request: 'a>(
        context: &'a mut Context,
        request: Request<'request, 'reader>,
        is_flat: bool,
    ) -> Result<(Object<'static>, Output), Reported> {
        let Request { file, prelude, read_file, format } = request;
        let prelude = context.sources.add("<command line>".into(), prelude.as_bytes().to_vec().into());
        let files: Vec<_> = [file].into_iter().chain(prelude).collect();
        let mut assembler = Self {
            context,
            read_file,
            files: HashMap::default(),
            symbols: Symbols::default(),
            output: Output::new(is_flat),
            pass: Pass::default(),
            work: 0,
            is_stopped: false,
        };
        for pass in 1.. {
            assembler.read_all(&files, None)?;
            let Some((name, position)) = assembler.symbols.end_pass() else { break };
            if pass == PASS_LIMIT {
                let message = format!("the value of '{name}' still changes after {PASS_LIMIT} passes");
                return Err(assembler.context.diagnostics.error(position, message));
            }
        }
        let placed = assembler.output.place_sections();
        placed.map_err(|message| assembler.context.diagnostics.error(Position::NONE, message))?;
        assembler.read_all(&files, Some(Stream::for_object(&super::Assembler, format)))?;
        let Self { context, mut output, pass, .. } = assembler;
        match output
            .stream
            .take()
            .filter(|_| pass.errors == 0)
            .ok_or(Reported)?
            .finish(&mut context.diagnostics)?
        {
            Assembled::Object(mut object) => {
                output.describe_sections(&mut object);
                Ok((object, output))
            }
            Assembled::Text(_) => Err(Reported),
        }
    }

    /// One pass. The last of `files` is read first.
    fn read_all(&mut self, files: &[FileId], stream: Option<Stream>) -> Result<(), Reported> {
        self.pass = Pass { mode: if self.output.is_flat { 2 } else { 8 }, ..Pass::default() };
        self.output.begin_pass(stream);
        for &file in files {
            self.pass.position = self.context.sources.start(file);
            let opened = self.open(file);
            self.check(opened, b"");
        }
        let mut line = Vec::new();
        while !self.is_stopped && self.next_line(&mut line) {
            let result = self.preprocess(&line);
            self.check(result, &line);
        }
        if let Some(structure) = self.pass.structure.take().filter(|_| !self.is_stopped) {
            self.pass.position = structure.position;
            self.check(Err("this structure never ends".into()), b"");
        }
        if self.is_stopped { Err(Reported) } else { Ok(()) }
    }

    /// Reports the error of a line, if this pass is the last.
    fn check(&mut self, result: Parsed, line: &[u8]) {
        let Err(mut message) = result else { return };
        if self.output.stream.is_none() && !self.is_stopped {
            return;
        }
        if self.pass.preprocessor.is_in_macro() && !line.is_empty() {
            let line = line.trim_ascii();
            message += &format!(" (in '{}', which this expands to)", text(&line[..line.len().min(80)]));
        }
        self.pass.errors += 1;
        if self.pass.errors <= ERROR_LIMIT {
            self.context.diagnostics.error(self.pass.position, message);
        }
        if self.pass.errors == ERROR_LIMIT && !self.is_stopped {
            let message = self.stop("too many errors; the rest is not read".into());
            self.context.diagnostics.error(self.pass.position, message);
        }
    }

    fn warn(&mut self, message: String) {
        if self.output.stream.is_some() {
            self.context.diagnostics.report(Diagnostic::warning(
                embcc_base::Warning::Assembler,
                self.pass.position,
                message,
            ));
        }
    }

    /// Makes `message` the last error.
    fn stop(&mut self, message: String) -> String {
        self.is_stopped = true;
        message
    }

    /// Counts `count` steps on `length` bytes of text that the source has not spelt out.
    fn spend(&mut self, length: usize, count: u64) -> Parsed {
        self.work = self.work.saturating_add(((length + STEP_COST) as u64).saturating_mul(count));
        if self.work > WORK_LIMIT {
            return Err(self.stop(format!(
                "macros, repetitions and included files expand to more than {WORK_LIMIT} bytes"
            )));
        }
        Ok(())
    }

    /// The file that `%include` or `incbin` names. Each is read once.
    fn find_file(&mut self, name: &[u8]) -> Parsed<FileId> {
        if let Some(&file) = self.files.get(name) {
            return Ok(file);
        }
        let (path, bytes) = (self.read_file)(&text(name)).map_err(|message| self.stop(message))?;
        let file = self.context.sources.add_included(&path, bytes.into(), self.pass.position, false);
        let file = file.ok_or_else(|| self.stop(format!("'{path}' is too large")))?;
        self.files.insert(name.to_vec(), file);
        Ok(file)
    }
}

fn text(bytes: &[u8]) -> alloc::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// The item of `table` that `word` names, in any case.
fn look_up<Item: Copy>(table: &[(&str, Item)], word: &[u8]) -> Option<Item> {
    table.iter().find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes())).map(|&(_, item)| item)
}
