//! GNU assembly text, parsed into a [`Stream`] in one pass, unless it needs [`foresight`].
//!
//! [`input`] cuts a stack of files and expansions into statements. Each statement is labels followed by an
//! assignment, a directive, a macro call or an instruction, which goes to the machine. An error ends only its
//! own statement.

mod conditional;
mod data;
mod debug;
mod expression;
mod foresight;
mod input;
mod macros;
mod platforms;
mod sections;
mod statement;
mod symbols;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_base::saved::IS_UTF_16;
use embcc_base::{Context, Diagnostic, FileId, HashMap, LineCache, Position, SourceMap, SourceText, Warning};
use embcc_obj::SectionId;

use self::conditional::Conditional;
use self::input::{Frame, Origin};
pub(crate) use self::sections::description as section_description;
pub use self::statement::{Statement, TextError};
use crate::{Stream, Symbol};

/// After this many errors the rest of the text is not read.
const ERROR_LIMIT: usize = 100;

/// Finds the file that `.include` or `.incbin` names, and gives its path and bytes, or else the whole message.
pub type ReadFile<'reader> = dyn FnMut(&str) -> Result<(String, Vec<u8>), String> + 'reader;

type Parsed<T = ()> = Result<T, TextError>;

/// What one piece of text leaves for the next: an `asm` statement may use the macros and labels of another.
#[derive(Default)]
pub(crate) struct State {
    /// By name in lower case.
    macros: HashMap<Vec<u8>, Arc<macros::Macro>>,
    /// What `\@` stands for.
    macro_calls: u32,
    /// How many bytes macros, repetitions and included files have added.
    expanded: u64,
    numeric_labels: BTreeMap<u64, NumericLabel>,
    /// The current and previous section at each open `.pushsection`.
    section_stack: Vec<(SectionId, SectionId)>,
    next_label_is_function: bool,
    /// Each `.symver`: a symbol's name, and its name with a version.
    versions: Vec<[Vec<u8>; 2]>,
    /// The symbol of an open `.def`.
    described_symbol: Option<Symbol>,
    is_in_file: bool,
    /// Whether `.altmacro` is in force.
    has_alternate_macros: bool,
    foresight: foresight::Foresight,
}

#[derive(Default)]
struct NumericLabel {
    backward: Option<Symbol>,
    /// The next definition, once something has referred to it, and where that was.
    forward: Option<(Symbol, Position)>,
}

impl State {
    /// The errors that only the end of all text reveals.
    pub fn loose_ends(&self) -> impl Iterator<Item = Diagnostic> {
        self.numeric_labels.iter().filter_map(|(number, label)| {
            Some(Diagnostic::error(label.forward?.1, format!("no label '{number}' follows '{number}f'")))
        })
    }
}

impl Stream {
    fn read_file(&mut self, context: &mut Context, file: FileId, read_file: &mut ReadFile) {
        let (text, start) = (context.sources.text(file).clone(), context.sources.start(file));
        let errors = Parser::run(self, text, start, Some(&mut context.sources), read_file);
        self.errors
            .extend(errors.into_iter().map(|(position, message)| Diagnostic::error(position, message)));
    }

    /// Assembles the text of an `asm` statement, or copies it if this stream makes text. Problems that only
    /// layout reveals are reported by [`Stream::finish`], at the position last set.
    pub fn assemble_text(&mut self, text: &[u8]) -> Result<(), Vec<TextError>> {
        let mut refuse = |name: &str| Err(format!("an asm statement cannot read the file '{name}'"));
        let errors = Parser::run(self, text.to_vec().into(), Position(0), None, &mut refuse);
        let locate = |(position, message): (Position, _)| TextError { offset: position.0 as usize, message };
        if errors.is_empty() { Ok(()) } else { Err(errors.into_iter().map(locate).collect()) }
    }
}

struct Parser<'run, 'reader> {
    /// Absent for an `asm` statement, whose positions are offsets in its text.
    sources: Option<&'run mut SourceMap>,
    lines: LineCache,
    read_file: &'run mut ReadFile<'reader>,
    frames: Vec<Frame>,
    conditionals: Vec<Conditional>,
    /// Where the statement being parsed comes from.
    origin: Origin,
    errors: Vec<(Position, String)>,
}

impl<'run, 'reader> Parser<'run, 'reader> {
    fn run(
        stream: &mut Stream,
        text: SourceText,
        start: Position,
        sources: Option<&'run mut SourceMap>,
        read_file: &'run mut ReadFile<'reader>,
    ) -> Vec<(Position, String)> {
        if let Some(mut printer) = stream.printer() {
            printer.verbatim(&text);
            stream.section_is_printed = false;
            return Vec::new();
        }
        stream.parser.is_in_file = sources.is_some();
        let origin = Origin::Source(start);
        let (frames, conditionals, errors) = (Vec::new(), Vec::new(), Vec::new());
        let mut parser =
            Self { sources, lines: LineCache::default(), read_file, frames, conditionals, origin, errors };
        match Frame::file(text, origin, 0) {
            Some(frame) => parser.frames.push(frame),
            None => parser.errors.push((start, format!("the file {IS_UTF_16}"))),
        }
        let earlier_errors = stream.errors.len();
        let mut text = Vec::new();
        let is_apple = stream.format.container == crate::ObjectFormat::MachO;
        let syntax = if is_apple { stream.machine.apple_syntax() } else { stream.machine.syntax() };
        while parser.next_statement(syntax, &mut text) {
            stream.parser.foresight.statements = stream.parser.foresight.statements.wrapping_add(1);
            let mut statement = Statement::new(&text, stream);
            if let Err(error) = parser.statement(&mut statement) {
                parser.report(error, &text);
            }
            if stream.parser.foresight.is_surveying() {
                parser.errors.clear();
                stream.errors.clear();
            } else if parser.errors.len() + stream.errors.len() - earlier_errors >= ERROR_LIMIT {
                parser
                    .errors
                    .push((parser.origin.position(0), "too many errors; the rest is not read".into()));
                break;
            }
        }
        parser.errors
    }

    fn report(&mut self, TextError { offset, mut message }: TextError, statement: &[u8]) {
        if let Origin::Expansion(_) = self.origin {
            let shown = statement.trim_ascii();
            let shown = String::from_utf8_lossy(&shown[..shown.len().min(80)]).replace('\t', " ");
            message += &format!(" (in '{shown}', which this expands to)");
        }
        self.errors.push((self.origin.position(offset), message));
    }

    fn statement(&mut self, statement: &mut Statement) -> Parsed {
        // MinGW's gcc starts its comments so.
        if statement.remaining().starts_with(b"/")
            && statement.stream.format.container == crate::ObjectFormat::Coff
        {
            return Ok(());
        }
        let is_skipping = self.is_skipping();
        loop {
            let start = statement.offset();
            if self.sources.is_some() {
                statement.stream.set_position(self.origin.position(start));
            }
            match statement.label() {
                Some(_) if is_skipping => {}
                Some(label) => symbols::define_label(statement, &label, start)?,
                None => break,
            }
        }
        let start = statement.offset();
        if !is_skipping && (statement.is_at_end() || symbols::assignment(statement)?) {
            return statement.expect_end();
        }
        let mut name = statement::Keyword::new();
        let word = statement.keyword(&mut name);
        if self.conditional(word, statement, start)? || is_skipping {
            return Ok(());
        }
        if word.is_empty() {
            return Err(statement.unexpected("a label, a directive or an instruction"));
        }
        let machine = statement.stream.machine;
        let (mark, operands) = (statement.stream.mark(), statement.remaining());
        if let Some(definition) = statement.stream.parser.macros.get(word).cloned() {
            self.call_macro(&definition, statement, start)?;
        } else if !word.starts_with(b".") {
            statement.rewind(start);
            self.describe_instruction(statement);
            machine.parse_instruction(statement)?;
            statement.stream.note_instruction(mark, word, operands);
        } else if word.starts_with(b".ins") && machine.parse_directive(word, statement)? {
            statement.stream.note_instruction(mark, word, operands);
        } else if !(platforms::directive(word, statement)?
            || data::directive(word, statement)?
            || symbols::directive(word, statement)?
            || sections::directive(word, statement)?
            || debug::directive(word, statement, start)?
            || self.macro_directive(word, statement, start)?
            || self.directive(word, statement, start)?
            || machine.parse_directive(word, statement)?)
        {
            let name = String::from_utf8_lossy(word);
            return Err(TextError::new(start, format!("unknown or unsupported directive '{name}'")));
        }
        statement.expect_end()
    }

    /// The directives about the text itself. False if `name` is none of them.
    fn directive(&mut self, name: &[u8], statement: &mut Statement, start: usize) -> Parsed<bool> {
        match name {
            b".include" => self.include(statement)?,
            b".incbin" => {
                let (_, bytes) = self.read_named_file(statement)?;
                data::included_bytes(statement, &bytes)?;
            }
            b".err" | b".error" | b".warning" => {
                let text = if statement.is_at_end() { name.to_vec() } else { statement.string()? };
                let message = String::from_utf8_lossy(&text).into_owned();
                if name != b".warning" {
                    return Err(TextError::new(start, message));
                }
                let stream = &mut *statement.stream;
                stream.warnings.push(Diagnostic::warning(Warning::Assembler, stream.position, message));
            }
            b".end" => self.frames.clear(),
            b".ident" | b".addrsig" | b".addrsig_sym" | b".extern" | b".list" | b".nolist" | b".title"
            | b".func" | b".endfunc" | b".sbttl" | b".psize" | b".eject" => drop(statement.rest()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn read_named_file(&mut self, statement: &mut Statement) -> Parsed<(String, Vec<u8>)> {
        let start = statement.offset();
        let name = statement.string()?;
        (self.read_file)(&String::from_utf8_lossy(&name)).map_err(|message| TextError::new(start, message))
    }

    fn include(&mut self, statement: &mut Statement) -> Parsed {
        let start = statement.offset();
        let (path, bytes) = self.read_named_file(statement)?;
        let (text, site) = (SourceText::from(bytes), self.origin.position(start));
        let added = self.sources.as_mut().and_then(|sources| {
            let file = sources.add_included(&path, text.clone(), site, false)?;
            Some(sources.start(file))
        });
        let origin = added.map_or(Origin::Expansion(site), Origin::Source);
        let frame = Frame::file(text, origin, self.conditionals.len());
        self.enter(
            frame.ok_or_else(|| TextError::new(start, format!("{path} {IS_UTF_16}")))?,
            statement,
            start,
        )
    }
}
