//! Which built-in header a source has forgotten or misspelt.
//!
//! No list says what each header declares. The headers that could hold an unknown name are preprocessed, with
//! the unit's own options, and the smallest that declares it is named.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, ErrorCode, HashMap, Host, Position, SourceMap, nearest};
use embcc_pp::TextForm;

use crate::link::system_library::advice_on_file;
use crate::translate::{Unit, library_of};
use crate::{MacroOption, Options, PreprocessorOptions, Product, Source, translate};

/// No more names than this are looked up for one unit.
const MOST_SEARCHES: usize = 20;
/// Makes the headers show every name that they have.
const WIDEST_FEATURE_MACRO: &str = "_GNU_SOURCE";

impl Unit<'_> {
    /// Adds advice on headers to the diagnostics about unknown names.
    pub(crate) fn advise_on_headers(&mut self) {
        if self.options.preprocessor.no_built_in_headers {
            return;
        }
        let [mut search, mut wider_search] = [None, Some(WIDEST_FEATURE_MACRO)].map(|feature_macro| Search {
            host: self.host,
            options: self.options,
            feature_macro,
            texts: HashMap::default(),
        });
        let (sources, diagnostics) = (&self.context.sources, self.context.diagnostics.all_mut());
        for diagnostic in
            diagnostics.iter_mut().filter(|diagnostic| diagnostic.subject.is_some()).take(MOST_SEARCHES)
        {
            let (name, span) = (diagnostic.subject.clone().unwrap_or_default(), diagnostic.span);
            if diagnostic.code == Some(ErrorCode::NO_SUCH_HEADER)
                && self.options.system_library.is_none()
                && let Some(advice) = crate::platforms::advice_on_headers(self.options.target())
                    .or_else(|| advice_on_file(self.host, &self.options.processor, &name))
            {
                *diagnostic = diagnostic.clone().with_note(Position::NONE, advice);
            } else if diagnostic.code == Some(ErrorCode::NO_SUCH_HEADER) {
                let headers = library_of(self.options.target()).headers().map(|(header, _)| header);
                if let Some(header) =
                    nearest(name.as_bytes(), headers).filter(|_| span.length as usize == name.len() + 2)
                {
                    *diagnostic = diagnostic.clone().with_guess(format!("<{header}>"));
                }
            } else if let Some(header) = search.header_declaring(&name) {
                let advised = Diagnostic { fix: None, ..diagnostic.clone() }
                    .with_note(Position::NONE, format!("'{name}' is declared in <{header}>"));
                *diagnostic = match place_for_include(sources, span.start) {
                    Some((position, line_end)) => {
                        advised.with_fix(position, format!("#include <{header}>{line_end}"))
                    }
                    None => advised,
                };
            } else if let Some(header) = wider_search.header_declaring(&name) {
                let note = format!(
                    "'{name}' is declared in <{header}> if {WIDEST_FEATURE_MACRO} is defined before the first #include"
                );
                *diagnostic = Diagnostic { fix: None, ..diagnostic.clone() }.with_note(Position::NONE, note);
            }
        }
    }
}

struct Search<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    feature_macro: Option<&'static str>,
    /// The declarations and the macros of the headers tried so far.
    texts: HashMap<&'static str, [Vec<u8>; 2]>,
}

impl Search<'_> {
    fn header_declaring(&mut self, name: &str) -> Option<&'static str> {
        let library = library_of(self.options.target());
        let mentions = |text: &str| {
            text.contains(name) && words(text.as_bytes()).any(|(word, _)| word == name.as_bytes())
        };
        let (parts, headers): (Vec<_>, Vec<_>) =
            library.headers().partition(|(header, _)| header.starts_with("bits/"));
        let mut candidates: Vec<_> = headers.iter().filter(|(_, file)| mentions(&file.source())).collect();
        // It may come from a shared part, or be pasted together by a macro.
        if parts.iter().any(|(_, file)| mentions(&file.source()))
            || (candidates.is_empty() && library.member_defining(name.as_bytes()).is_some())
        {
            candidates = headers.iter().collect();
        }
        let sized = candidates.into_iter().filter_map(|&(header, _)| {
            let [declarations, macros] = self.texts(header);
            let is_declared = words(declarations).any(|(word, depth)| depth == 0 && word == name.as_bytes());
            let is_defined = macros
                .split(|&byte| byte == b'\n')
                .any(|line| words(line).nth(1).is_some_and(|(word, _)| word == name.as_bytes()));
            // The headers in folders are the system's, and the others mostly the standard's.
            (is_declared || is_defined)
                .then_some(((header.contains('/'), declarations.len() + macros.len()), header))
        });
        sized.min().map(|(_, header)| header)
    }

    fn texts(&mut self, header: &'static str) -> &[Vec<u8>; 2] {
        self.texts.entry(header).or_insert_with(|| {
            let mut macros = self.options.preprocessor.macros.clone();
            macros.extend(self.feature_macro.map(|name| MacroOption::Define(name.into())));
            let options = Options {
                preprocessor: PreprocessorOptions { macros, ..Default::default() },
                ..self.options.clone()
            };
            let source = Source::text("probe.c", format!("#include <{header}>\n"));
            [TextForm::Plain, TextForm::Macros].map(|form| {
                translate(self.host, &options, &source, Product::Preprocessed(form))
                    .output
                    .unwrap_or_default()
            })
        })
    }
}

/// The words of C text, each with how many brackets enclose it.
fn words(text: &[u8]) -> impl Iterator<Item = (&[u8], i32)> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = text.chunk_by(move |left, right| is_in_word(left) && is_in_word(right));
    let with_depth = runs.scan(0, |depth, run| {
        *depth += i32::from(b"({".contains(&run[0])) - i32::from(b")}".contains(&run[0]));
        Some((run, *depth))
    });
    with_depth.filter(move |(run, _)| is_in_word(&run[0]))
}

/// Where a new `#include` goes for a use at `position`, and how that file ends its lines.
fn place_for_include(sources: &SourceMap, position: Position) -> Option<(Position, &'static str)> {
    let file = sources.file_of(position)?;
    let (text, start) = (sources.text(file), sources.start(file).0);
    let before = &text[..(sources.resolve(position.into()).start.0 - start) as usize];
    // The first `#include` comes after the macros that choose what headers declare, unless it is conditional.
    let mut lines = before.split_inclusive(|&byte| byte == b'\n');
    let skipped: usize =
        lines.clone().take_while(|line| !line.starts_with(b"#include")).map(<[u8]>::len).sum();
    let has_include =
        lines.find(|line| line.starts_with(b"#i")).is_some_and(|line| line.starts_with(b"#include"));
    let is_crlf = text.split(|&byte| byte == b'\n').next()?.ends_with(b"\r");
    Some((
        Position(start + if has_include { skipped as u32 } else { 0 }),
        if is_crlf { "\r\n" } else { "\n" },
    ))
}
