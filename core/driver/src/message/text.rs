//! Diagnostics as text: a first line in GCC's form, which editors parse, then the excerpt and the notes.

use alloc::string::String;
use alloc::{format, vec};
use core::fmt;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use embcc_base::Severity;

use super::{Edit, Message, Place, printable};

/// How messages are written.
#[derive(Clone, Copy)]
pub(crate) struct Printer {
    /// Stands where the place would, in a message that has none.
    pub(crate) program: &'static str,
    pub(crate) colour: bool,
    /// Whether each edit also gets a line for tools to read.
    pub(crate) lists_edits: bool,
}

struct Kind {
    word: &'static str,
    level: Level<'static>,
    colour: AnsiColor,
}

const ERROR: Kind = Kind { word: "error", level: Level::ERROR, colour: AnsiColor::BrightRed };
const WARNING: Kind = Kind { word: "warning", level: Level::WARNING, colour: AnsiColor::Yellow };
const NOTE: Kind = Kind { word: "note", level: Level::NOTE, colour: AnsiColor::BrightGreen };

impl Printer {
    pub(crate) fn render(self, message: &Message) -> String {
        let (kind, prefix) = match message.severity {
            Severity::Error => (ERROR, "-Werror="),
            Severity::Warning => (WARNING, "-W"),
            Severity::Note => (NOTE, ""),
        };
        let mut title = message.text.clone();
        title.extend(message.code.map(|code| format!(" [{code}]")));
        title.extend(message.option.map(|option| format!(" [{prefix}{option}]")));
        // An edit is shown in the excerpt if it is on the same line, and else in a note.
        let shares_excerpt = |edit: &&Edit| {
            message
                .place
                .as_ref()
                .is_some_and(|place| (place.line, &place.excerpt) == (edit.place.line, &edit.place.excerpt))
        };
        let near = message.edit.as_ref().filter(shares_excerpt);
        let mut text = self.paragraph(kind, message.place.as_ref(), &title, near);
        text.extend(
            message.notes.iter().map(|note| self.paragraph(NOTE, note.place.as_ref(), &note.text, None)),
        );
        if let Some(edit) = &message.edit {
            text.extend(near.is_none().then(|| self.paragraph(NOTE, Some(&edit.place), &advice(edit), None)));
            text.extend(self.lists_edits.then(|| line_for_tools(edit)));
        }
        text
    }

    fn paragraph(self, kind: Kind, place: Option<&Place>, text: &str, edit: Option<&Edit>) -> String {
        let [bold, coloured] = [Style::new(), kind.colour.on_default()]
            .map(|style| if self.colour { style.bold() } else { Style::new() });
        let origin = match place {
            Some(place) => format!("{}:{}:{}", printable(&place.path), place.line, place.column),
            None => self.program.into(),
        };
        let mut paragraph =
            format!("{bold}{origin}:{bold:#} {coloured}{}:{coloured:#} {}\n", kind.word, printable(text));
        if let Some(place) = place.filter(|place| !place.excerpt.is_empty()) {
            let mark = |kind: AnnotationKind, place: &Place| kind.span(place.underlined.clone());
            let caret = mark(AnnotationKind::Primary, place);
            let marks = match edit {
                None => vec![caret],
                Some(edit) if edit.place.underlined == place.underlined => vec![caret.label(advice(edit))],
                Some(edit) => vec![caret, mark(AnnotationKind::Context, &edit.place).label(advice(edit))],
            };
            let snippet = Snippet::source(&place.excerpt).line_start(place.line as usize).annotations(marks);
            let renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
            let excerpt = renderer.render(&[Group::with_level(kind.level).element(snippet)]);
            // The renderer opens with an empty gutter line, which would part the excerpt from its first line.
            paragraph.extend(excerpt.lines().skip(1).flat_map(|line| [line, "\n"]));
        }
        paragraph
    }
}

fn advice(edit: &Edit) -> String {
    format!(
        "{} '{}'",
        if edit.bytes.is_empty() { "insert" } else { "write" },
        printable(edit.text.trim_end())
    )
}

/// The form of GCC's and Clang's `-fdiagnostics-parseable-fixits`.
fn line_for_tools(edit: &Edit) -> String {
    let quoted = |text: &str| -> String {
        let escaped = text.bytes().map(|byte| match byte {
            b'\\' | b'"' | b'\t' | b'\n' => format!("{}", byte.escape_ascii()),
            b' '..=b'~' => char::from(byte).into(),
            _ => format!("\\{byte:03o}"),
        });
        escaped.collect()
    };
    let Place { path, line, column, length, .. } = &edit.place;
    format!(
        "fix-it:\"{}\":{{{line}:{column}-{line}:{}}}:\"{}\"\n",
        quoted(path),
        column + length,
        quoted(&edit.text)
    )
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(
            Printer { program: "embcc", colour: false, lists_edits: false }.render(self).trim_end(),
        )
    }
}
