//! What `-E` writes: text that reads back as the same tokens on the same lines.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, FileId, Interner, LineCache, Name, Position, SortCompactly, SourceMap};

use crate::macros::{Form, Item, Macro, Role};
use crate::quoted::quote;
use crate::scan::{Syntax, scan};
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind, predefined};

/// A longer gap than this takes a line marker instead of empty lines.
const MAX_EMPTY_LINES: u32 = 8;

/// What `-E` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextForm {
    /// Tokens and line markers.
    WithLineMarkers,
    /// `-P`: tokens alone.
    Plain,
    /// `-dM`: the macros defined at the end of the unit.
    Macros,
}

impl Preprocessor<'_> {
    /// Preprocesses the rest of the unit to text.
    pub fn text(&mut self, form: TextForm) -> Vec<u8> {
        if form == TextForm::Macros {
            self.discard_tokens();
            return self.macro_listing();
        }
        let has_markers = form == TextForm::WithLineMarkers;
        let mut printer = Printer { has_markers, syntax: self.syntax, ..Printer::default() };
        let main = self.includers.first().map_or(&self.lexer, |main| &main.0).position();
        printer.start_line(main, &self.context.sources);
        loop {
            let token = self.next_token();
            if !self.kept_directives.is_empty() {
                for (position, line) in core::mem::take(&mut self.kept_directives) {
                    printer.print_line(position, &line, &self.context.sources);
                }
            }
            if token.kind == TokenKind::End {
                break;
            }
            printer.print(token, self.context);
        }
        printer.end_line();
        printer.text
    }

    /// A line of `#define` for each macro that is defined now.
    pub fn macro_listing(&mut self) -> Vec<u8> {
        for name in predefined::candidate_names(&self.options) {
            self.context.names.intern(name.as_bytes());
        }
        let mut lines = Vec::new();
        for name in (0..self.context.names.count() as u32).map(Name::from_u32) {
            if let Some(id) = self.macro_named(name)
                && !matches!(self.macros[id].form, Form::Builtin(_) | Form::Poisoned)
            {
                lines.push(self.define_line(name, &self.macros[id]));
            }
        }
        lines.sort_compactly();
        lines.concat()
    }

    pub(crate) fn define_line(&self, name: Name, definition: &Macro) -> Vec<u8> {
        let (names, parameters) = (&self.context.names, self.macros.parameters(definition));
        let mut line = [b"#define ", names.bytes(name)].concat();
        if matches!(definition.form, Form::Function | Form::Variadic) {
            let is_variadic = definition.form == Form::Variadic;
            let shown = |name: &Name| {
                if is_variadic && *name == self.known.va_args { &[] } else { names.bytes(*name) }
            };
            line.push(b'(');
            line.extend(parameters.iter().map(shown).collect::<Vec<_>>().join(&b','));
            line.extend(if is_variadic { "...)" } else { ")" }.bytes());
        }
        line.push(b' ');
        spell_items(self.macros.body(definition), parameters, names, &mut line);
        line.push(b'\n');
        line
    }
}

fn spell_items(mut items: &[Item], parameters: &[Name], names: &Interner, line: &mut Vec<u8>) {
    while let Some(item) = items.split_off_first() {
        if item.pastes_to_previous {
            line.extend(b" ##");
        }
        if item.token.has(flag::SPACE_BEFORE) {
            line.push(b' ');
        }
        line.extend(item.token.spelling(names));
        match item.role {
            Role::Stringized => line.extend(names.bytes(parameters[usize::from(item.index)])),
            Role::Optional | Role::StringizedOptional => {
                line.extend(if item.role == Role::Optional { "(" } else { "__VA_OPT__(" }.bytes());
                spell_items(
                    items.split_off(..usize::from(item.index)).unwrap_or(&[]),
                    parameters,
                    names,
                    line,
                );
                line.push(b')');
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Printer {
    text: Vec<u8>,
    has_markers: bool,
    syntax: Syntax,
    lines: LineCache,
    /// The files that a reader of the markers takes to be open, outermost first.
    files: Vec<FileId>,
    /// Where a reader takes the current line to be.
    path: String,
    line: u32,
    /// The last token, if it is on the current line, and where its spelling starts in `text`.
    previous: Option<(Token, usize)>,
}

impl Printer {
    fn print(&mut self, token: Token, context: &Context) {
        let spelling = match token.kind {
            TokenKind::PragmaEnd => return self.end_line(),
            TokenKind::Pragma => b"#pragma",
            _ => token.spelling(&context.names),
        };
        let is_spaced = match self.previous {
            Some((previous, start)) if token.kind != TokenKind::Pragma && !token.has(flag::LINE_START) => {
                token.has(flag::SPACE_BEFORE) || self.would_join(previous, start, spelling)
            }
            _ => {
                self.start_line(token.position, &context.sources);
                // A `#` out of a macro must not read back as a directive.
                let is_stray_hash = token.kind == TokenKind::Hash && token.position.is_expanded();
                is_stray_hash || token.has(flag::SPACE_BEFORE) && token.kind != TokenKind::Pragma
            }
        };
        if is_spaced {
            self.text.push(b' ');
        }
        self.previous = Some((token, self.text.len()));
        self.text.extend_from_slice(spelling);
    }

    fn print_line(&mut self, position: Position, line: &[u8], sources: &SourceMap) {
        self.start_line(position, sources);
        self.text.extend_from_slice(line);
        self.line = self.line.wrapping_add(1);
    }

    /// Whether `next`, written right after `previous`, would change how either is read.
    fn would_join(&mut self, previous: Token, start: usize, next: &[u8]) -> bool {
        let end = self.text.len();
        match previous.kind {
            TokenKind::Pragma => return true,
            TokenKind::Dot if next == b"." => return true,
            // In assembly, `\name` is a macro's parameter and `'a` a character.
            TokenKind::Other if self.syntax.assembler => return false,
            _ => {}
        }
        self.text.extend_from_slice(next);
        let joins = scan(&self.text[start..], self.syntax).1 != end - start;
        self.text.truncate(end);
        joins
    }

    fn end_line(&mut self) {
        if let Some((last, _)) = self.previous.take() {
            // A stray backslash would splice the next line on.
            if last.kind == TokenKind::Other && self.text.ends_with(b"\\") {
                self.text.extend(b"/**/");
            }
            self.text.push(b'\n');
            self.line = self.line.wrapping_add(1);
        }
    }

    /// Starts the output line for the source line of `position`.
    fn start_line(&mut self, position: Position, sources: &SourceMap) {
        self.end_line();
        if !self.has_markers {
            return;
        }
        let Some(file) = sources.file_of(position) else { return };
        if self.files.last() != Some(&file) {
            self.change_file(position, sources);
        }
        self.move_to(position, "", sources);
    }

    /// Writes the markers that leave and enter files on the way to `position`.
    fn change_file(&mut self, position: Position, sources: &SourceMap) {
        let mut chain: Vec<Position> = sources.include_chain(position).collect();
        chain.reverse();
        chain.push(position);
        let files: Vec<FileId> = chain.iter().filter_map(|position| sources.file_of(*position)).collect();
        let shared = files.iter().zip(&self.files).take_while(|(new, old)| new == old).count();
        while self.files.len() > shared.max(1)
            && let Some(left) = self.files.pop()
        {
            self.move_to(sources.included_at(left), " 2", sources);
        }
        for depth in shared.max(1)..files.len() {
            self.move_to(chain[depth - 1], "", sources);
            self.move_to(sources.start(files[depth]), " 1", sources);
        }
        self.files = files;
    }

    fn move_to(&mut self, position: Position, marker_flag: &str, sources: &SourceMap) {
        let Some((path, line)) = sources.line(&mut self.lines, position) else { return };
        match line.checked_sub(self.line) {
            Some(gap @ ..=MAX_EMPTY_LINES) if marker_flag.is_empty() && path == self.path => {
                self.text.extend(core::iter::repeat_n(b'\n', gap as usize));
            }
            _ => {
                self.text.extend(format!("# {line} ").bytes());
                quote(path, &mut self.text);
                self.text.extend(marker_flag.bytes());
                self.text.extend(if sources.is_system(position) { " 3\n" } else { "\n" }.bytes());
                self.path = path.into();
            }
        }
        self.line = line;
    }
}
