//! `#include`: the search for a header, and the stack of open files.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ErrorCode, Interner, Position, Span, saved, work_limit};

use crate::conditional::Conditional;
use crate::headers::HeaderId;
use crate::lexer::Lexer;
use crate::token::spell;
use crate::{MacroOption, Preprocessor, Token, TokenKind};

const MAX_INCLUDE_DEPTH: usize = 200;
/// Files that each include the next twice would otherwise take exponential time within that depth.
const MAX_INCLUSIONS: u64 = work_limit(1 << 18);

/// What is known about the file being read, or one that waits for a file it includes.
pub(crate) struct OpenFile {
    pub header: HeaderId,
    /// Where `#include_next` goes on, if the file was found along the search path.
    next_folder: Option<usize>,
    pub first_token: Position,
    pub conditionals: Vec<Conditional>,
}

impl OpenFile {
    pub fn new(header: HeaderId) -> Self {
        Self { header, next_folder: None, first_token: Position::NONE, conditionals: Vec::new() }
    }
}

pub(crate) struct HeaderName {
    pub name: String,
    pub is_angled: bool,
}

impl HeaderName {
    pub fn parse(text: &[u8]) -> Option<Self> {
        let ([b'<', name @ .., b'>'] | [b'"', name @ .., b'"']) = text else { return None };
        (!name.is_empty())
            .then(|| Self { name: String::from_utf8_lossy(name).into(), is_angled: text[0] == b'<' })
    }

    pub fn from_tokens(tokens: &[Token], names: &Interner) -> Option<Self> {
        let mut text = Vec::new();
        spell(tokens, names, &mut text);
        Self::parse(&text).filter(|header| header.is_angled || tokens.len() == 1)
    }
}

pub(crate) fn joined(folder: &str, name: &str) -> String {
    [folder, if folder.is_empty() || folder.ends_with('/') { "" } else { "/" }, name].concat()
}

/// The result of a search.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    header: HeaderId,
    next_folder: Option<usize>,
    is_system: bool,
}

impl Preprocessor<'_> {
    /// Opens the main file, and above it a file of `#define`s for the command line.
    pub(crate) fn start(&mut self) {
        self.read_from(self.file.header, Position::NONE, false);
        let crate::Options { macros, macro_files, forced_includes, .. } = self.options;
        if self.stopped || macros.is_empty() && macro_files.is_empty() && forced_includes.is_empty() {
            return;
        }
        let mut text = String::new();
        for option in macros {
            let (directive, (name, body)) = match option {
                MacroOption::Define(macro_) => ("#define ", macro_.split_once('=').unwrap_or((macro_, "1"))),
                MacroOption::Undefine(name) => ("#undef ", (name.as_str(), "")),
            };
            // An empty comment keeps a final backslash from joining two options.
            let [name, body] = [name, body].map(|part| part.lines().next().unwrap_or(""));
            text.extend([directive, name, " ", body, if body.ends_with('\\') { "/**/\n" } else { "\n" }]);
        }
        let header = self.headers.add("<command line>", text.into_bytes().into(), &self.options);
        self.enter(Found { header, next_folder: None, is_system: false }, Position::NONE);
        self.floor = 1;
        for name in macro_files {
            self.discard_tokens();
            self.include_from_command_line(name);
            self.discard_tokens();
        }
        self.floor = 0;
    }

    /// Reads to the end, for the sake of the directives.
    pub(crate) fn discard_tokens(&mut self) {
        while self.next_token().kind != TokenKind::End {}
    }

    fn include_from_command_line(&mut self, name: &str) {
        let found = self.search(name, Some(""), 0, Span::default());
        self.include(found, name, Span::default());
    }

    pub(crate) fn include_directive(&mut self, is_next: bool) {
        let bookmark = self.lexer.bookmark();
        let first = self.lex();
        let written =
            if first.kind == TokenKind::End { None } else { self.lexer.header_name(first.position) };
        let mut span = Span { start: first.position, length: self.lexer.position().0 - first.position.0 };
        let name = if let Some(text) = written {
            self.expect_line_end("include");
            HeaderName::parse(&text)
        } else {
            self.lexer.return_to(bookmark);
            span = first.span();
            HeaderName::from_tokens(&self.rest_of_line(Self::next_token), &self.context.names)
        };
        self.finish_directive();
        let Some(name) = name else {
            self.error(span, "#include takes \"FILENAME\" or <FILENAME>");
            return;
        };
        let mut found = self.find_header(&name, is_next, span);
        if found.is_none() && self.options.expects_generated_headers {
            let header = self.headers.stand_in(&name.name);
            found = Some(Found { header, next_folder: None, is_system: name.is_angled });
        }
        self.include(found, &name.name, span);
    }

    pub(crate) fn find_header(&mut self, header: &HeaderName, is_next: bool, span: Span) -> Option<Found> {
        let (folder, first) = match self.file.next_folder {
            Some(next) if is_next => (None, next),
            _ if header.is_angled => (None, self.headers.first_angled),
            _ => (Some(String::from(self.headers[self.file.header].folder())), 0),
        };
        self.search(&header.name, folder.as_deref(), first, span)
    }

    /// Looks in `nearby`, then along the search path from the folder numbered `first`.
    fn search(&mut self, name: &str, nearby: Option<&str>, first: usize, span: Span) -> Option<Found> {
        let is_absolute = name.starts_with('/');
        let within_system = self.context.sources.is_system(span.start);
        if let Some(folder) = if is_absolute { Some("") } else { nearby } {
            let header = self.open(folder, name, span);
            if header.is_some() || is_absolute {
                let next_folder = (!is_absolute).then_some(0);
                return header.map(|header| Found { header, next_folder, is_system: within_system });
            }
        }
        (first..self.headers.folders.len()).find_map(|index| {
            let folder = &self.headers.folders[index];
            let is_system = folder.is_system || within_system;
            let header = self.open(folder.path, name, span)?;
            Some(Found { header, next_folder: Some(index + 1), is_system })
        })
    }

    fn open(&mut self, folder: &str, name: &str, span: Span) -> Option<HeaderId> {
        let path = joined(folder, name);
        self.headers.open(&path, self.host, &self.options).unwrap_or_else(|error| {
            self.stop(span, format!("{path}: {error}"));
            None
        })
    }

    /// Starts reading a header, unless it would add nothing.
    fn include(&mut self, found: Option<Found>, name: &str, span: Span) {
        let Some(found) = found else {
            self.stop(span, format!("{name}: No such file or directory"));
            return self
                .context
                .diagnostics
                .amend_last(span, |error| error.about_missing(ErrorCode::NO_SUCH_HEADER, name));
        };
        let header = &mut self.headers[found.header];
        if !core::mem::replace(&mut header.was_included, true) {
            header.is_system = found.is_system;
        }
        let is_guarded = header.guard.is_some_and(|guard| self.is_defined(guard));
        if self.stopped || is_guarded || self.headers.is_once(found.header, self.host) {
            return;
        }
        if self.includers.len() == MAX_INCLUDE_DEPTH {
            return self.stop(span, format!("#include is nested more than {MAX_INCLUDE_DEPTH} deep"));
        }
        self.enter(found, span.start);
    }

    fn enter(&mut self, found: Found, included_at: Position) {
        let file = OpenFile { next_folder: found.next_folder, ..OpenFile::new(found.header) };
        let includer = (
            core::mem::replace(&mut self.lexer, Lexer::exhausted()),
            core::mem::replace(&mut self.file, file),
        );
        self.includers.push(includer);
        self.read_from(found.header, included_at, found.is_system);
    }

    /// Points the lexer at the start of a file.
    fn read_from(&mut self, header: HeaderId, included_at: Position, is_system: bool) {
        let header = &self.headers[header];
        let text = header.text.clone();
        if saved::text_start(&text).is_none() {
            return self.stop(included_at, format!("{} {}", header.path, saved::IS_UTF_16));
        }
        let Some(id) = self.context.sources.add_included(&header.path, text.clone(), included_at, is_system)
        else {
            return self.stop(included_at, "the unit's source is larger than 2 GiB");
        };
        if u64::from(id.as_u32()) > MAX_INCLUSIONS {
            return self
                .stop(included_at, format!("the unit includes files more than {MAX_INCLUSIONS} times"));
        }
        self.lexer = Lexer::new(text, self.context.sources.start(id), self.syntax);
        let shared = self.options.shared_headers.filter(|_| header.is_shared);
        self.lexer.replay = shared.and_then(|shared| shared.replay(&header.path, self.syntax)).map(Box::new);
        self.file.first_token = self.lexer.peek(self.context).position;
    }

    /// Returns to the including file; `false` at the end of the unit.
    #[inline(never)]
    pub(crate) fn leave_file(&mut self) -> bool {
        self.report_open_conditionals();
        let may_leave = self.includers.len() > self.floor;
        let Some(includer) = self.includers.pop_if(|_| may_leave) else { return false };
        (self.lexer, self.file) = includer;
        while self.includers.is_empty()
            && !self.stopped
            && let Some(name) = self.forced_includes.split_off_first()
        {
            self.include_from_command_line(name);
        }
        true
    }
}
